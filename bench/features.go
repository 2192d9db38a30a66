package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
)

// inputGrowth is how many times the small input a large one is.
const inputGrowth = 10

// feature is a row of the table in features_table.go. Its texts are templates over a trial.
type feature struct {
	name string
	// size counts the units of the small input.
	size int
	unit string
	// engine is sevro unless set.
	engine string
	// page is what the trial's site has at /. It is open when the timing starts, unless cold is set.
	page string
	cold bool
	// before is not timed.
	before, steps []step
	// command is the one-shot command that does the same, with stdin as its input.
	command []string
	stdin   string
	// shows must be, in any case, in the last step's reply and in the command's output.
	shows string
}

// step is a tool's call, and the same through the library if that has the feature.
type step struct {
	tool, arguments string
	library         func(*trial) (fmt.Stringer, error)
	// each repeats the step for every unit of the input.
	each bool
}

// benchFeatures times every feature through every interface, on a small and a large input.
func benchFeatures(ctx context.Context, binary, scratch string, arguments []string) (failures error) {
	flags := flag.NewFlagSet("features", flag.ContinueOnError)
	only := flags.String("only", flag.Lookup("only").Value.String(), "run the features whose names match this regular expression")
	runs := flags.Int("runs", 3, "how many times to run each; the median is shown")
	if err := flags.Parse(arguments); err != nil {
		return err
	}
	pattern, err := regexp.Compile("(?i)" + *only)
	if err != nil {
		return err
	}
	chosen := slices.DeleteFunc(features(), func(f feature) bool { return !pattern.MatchString(f.name) })
	if len(chosen) == 0 || *runs < 1 {
		return errors.New("nothing to run: see -only and -runs")
	}
	services := startServices()
	defer services.close()
	fmt.Println("| feature | small input | MCP | `wraith call` | command | library | growth |\n|---|---|---|---|---|---|---|")
	for _, f := range chosen {
		var cells []timing
		for _, open := range []opener{openMCP, openCall, openCommand, openLibrary} {
			cell, err := f.measure(ctx, open, setup{binary: binary, dir: scratch, search: services.search.URL}, *runs)
			if ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				failures = errors.Join(failures, fmt.Errorf("%s: %w", f.name, err))
			}
			cells = append(cells, cell)
		}
		f.print(os.Stdout, cells)
	}
	return errors.Join(failures, services.failures)
}

// timing holds the medians of one interface in milliseconds, which are zero if it lacks the feature.
type timing struct{ small, large float64 }

func (f feature) measure(ctx context.Context, open opener, s setup, runs int) (result timing, err error) {
	s.engine = cmp.Or(f.engine, "sevro")
	if s.dir, err = os.MkdirTemp(s.dir, "feature"); err != nil {
		return result, err
	}
	defer os.RemoveAll(s.dir)
	way, err := open(ctx, f, s)
	if way == nil {
		return result, err
	}
	defer way.close()
	var medians [2]float64
	for i, size := range [...]int{f.size, f.size * inputGrowth} {
		samples := make([]float64, runs)
		for run := range samples {
			t := newTrial(ctx, f, size, s.dir)
			elapsed, err := way.time(f, t)
			t.site.Close()
			if err != nil {
				return result, fmt.Errorf("%s, %d %s: %.900w", way.name, size, f.unit, err)
			}
			samples[run] = elapsed.Seconds() * 1000
		}
		medians[i] = median(samples)
	}
	return timing{medians[0], medians[1]}, nil
}

// time runs a feature in a session of its own, and checks the result.
func (w *way) time(f feature, t *trial) (elapsed time.Duration, err error) {
	before, steps := f.before, f.steps
	if f.page != "" && !f.cold {
		before = slices.Concat([]step{openPage}, before)
	}
	if w.oneShot {
		before, steps = nil, []step{{}}
	} else {
		before = slices.Concat([]step{createSession, switchSession}, before)
		defer func() {
			_, _, closeErr := w.run(t, closeSession)
			err = cmp.Or(err, closeErr)
		}()
	}
	if _, _, err := w.run(t, before...); err != nil {
		return 0, err
	}
	reply, elapsed, err := w.run(t, steps...)
	return elapsed, cmp.Or(err, check(strings.ToLower(reply), []string{strings.ToLower(t.expand(f.shows))}, nil))
}

// run returns the last reply, and the time that the calls took.
func (w *way) run(t *trial, steps ...step) (reply string, elapsed time.Duration, err error) {
	for _, s := range steps {
		for t.I = 0; t.I == 0 || s.each && t.I < t.N; t.I++ {
			s := s
			s.arguments = t.expand(cmp.Or(s.arguments, "{}"))
			began := time.Now()
			if reply, err = w.call(t, s); err != nil {
				return "", 0, err
			}
			elapsed += time.Since(began)
		}
	}
	return reply, elapsed, nil
}

func (f feature) print(to io.Writer, cells []timing) {
	texts, growth := make([]string, len(cells)), 0.0
	for i, cell := range cells {
		if texts[i] = "–"; cell.small > 0 {
			texts[i] = shortTime(cell.small) + " / " + shortTime(cell.large)
			growth = max(growth, cell.large/cell.small/inputGrowth)
		}
	}
	fmt.Fprintf(to, "| %s | %d %s | %s | %.1f |\n", f.name, f.size, f.unit, strings.Join(texts, " | "), growth)
}

func shortTime(milliseconds float64) string {
	if milliseconds < 9.95 {
		return fmt.Sprintf("%.1f", milliseconds)
	}
	return fmt.Sprintf("%.0f", milliseconds)
}
