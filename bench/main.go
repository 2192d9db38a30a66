// Command bench drives Wraith's engines and Playwright MCP through MCP, and prints their time, memory
// and reply size side by side. docs/benchmark.md gives the method. With an argument it runs one of
// the benchmarks of named.go instead. It may import any package, and none imports it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"wraith/internal/testapps"
)

func main() {
	runs := flag.Int("runs", 5, "how many times to run each workload; the median is shown")
	only := flag.String("only", "", "run the workloads whose names match this regular expression")
	columns := flag.String("columns", "sevro,native,cdp,"+peerName, "what to measure")
	binary := flag.String("binary", "", "a wraith binary to measure, in place of one built from this checkout")
	demo := flag.String("demo", "", "a checkout of github.com/lightpanda-io/demo, for its campfire page")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if flag.NArg() > 0 {
		err = runNamed(ctx, *binary, flag.Args())
	} else {
		err = benchmark(ctx, *runs, *only, strings.Split(*columns, ","), *binary, *demo)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func benchmark(ctx context.Context, runs int, only string, columns []string, binary, demo string) error {
	pattern, err := regexp.Compile("(?i)" + only)
	if err != nil {
		return err
	}
	chosen := workloads()
	if demo != "" {
		chosen = append(chosen, campfireWorkloads(demo)...)
	}
	chosen = slices.DeleteFunc(chosen, func(w workload) bool { return !pattern.MatchString(w.name) })
	if len(chosen) == 0 && !pattern.MatchString(callRow) || runs < 1 {
		return errors.New("nothing to run: see -only and -runs")
	}
	scratch, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	subjects, err := newSubjects(ctx, columns, binary, scratch)
	if err != nil {
		return err
	}
	sites, err := testapps.Frameworks()
	if err != nil {
		return err
	}
	pages := http.NewServeMux()
	pages.Handle("/", sites)
	if demo != "" {
		pages.Handle(campfirePath, http.FileServer(http.Dir(filepath.Join(demo, "public"))))
	}
	server := httptest.NewServer(pages)
	defer server.Close()

	results := newReport(columns)
	var failures []error
	for _, w := range chosen {
		fmt.Fprintln(os.Stderr, w.name)
		failed := map[string]bool{}
		if w.measure == nil {
			w.measure = timeVisits
		}
		// The subjects take turns, so that a change in the machine's load falls on all alike.
		for range runs {
			for _, s := range subjects {
				if failed[s.name] || w.needsScripts && s.name == "native" {
					continue
				}
				if err := w.measure(round{s, ctx, w, server.URL, scratch, results}); ctx.Err() != nil {
					return ctx.Err()
				} else if err != nil {
					failed[s.name] = true
					failures = append(failures, fmt.Errorf("%s on %s: %w", w.name, s.name, err))
				}
			}
		}
	}
	for _, s := range subjects {
		if s.name != peerName && pattern.MatchString(callRow) {
			failures = append(failures, timeCalls(ctx, s, server.URL, scratch, runs, results))
		}
	}
	results.addMeans()
	results.print(os.Stdout)
	return errors.Join(failures...)
}
