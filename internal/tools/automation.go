package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"wraith"
	"wraith/internal/script"
	"wraith/internal/snapshot"
)

// automation is what a Box keeps across calls for scripts, workflows and the timeline.
type automation struct {
	library *script.Library

	mu       sync.Mutex
	sessions map[*wraith.Session]*sessionLog
	metrics  map[string]*metric
}

// sessionLog is a session's part of the automation, under its lock.
type sessionLog struct {
	timeline  []timedCall
	recording *script.Recording
}

func newAutomation(browser *wraith.Browser) *automation {
	return &automation{
		library: script.NewLibrary(browser.DataDir()), sessions: map[*wraith.Session]*sessionLog{}, metrics: map[string]*metric{},
	}
}

// withLog runs use on the log of the call's session, if that exists.
func (c caller) withLog(use func(*sessionLog)) {
	open := c.browser.Sessions()
	at := slices.IndexFunc(open, func(s *wraith.Session) bool {
		return s.Name() == c.sessionName || c.sessionName == "" && s.Info().Active
	})
	if at < 0 {
		return
	}
	a := c.automation
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.sessions[open[at]] == nil {
		for session := range a.sessions {
			if !slices.Contains(open, session) {
				delete(a.sessions, session)
			}
		}
		a.sessions[open[at]] = new(sessionLog)
	}
	use(a.sessions[open[at]])
}

// observe runs a tool with all that watches calls: the recording, the timeline and the triggers.
func (c caller) observe(ctx context.Context, e *entry, in any) (Result, error) {
	record := c.prepareStep(ctx, e, in)
	began := time.Now()
	result, err := e.run(ctx, c, in)
	c.noteCall(e.Name, began, result, err)
	if err != nil {
		return result, err
	}
	if err := record(); err != nil {
		result.Text += "\n" + snapshot.Note(err.Error())
	}
	// The call inside a tool_call has had its triggers.
	if result.reply.NewPage && e.Name != "tool_call" && ctx.Value(triggeredKey{}) == nil {
		result.Text += c.runTriggers(ctx, result.reply.URL)
	}
	return result, nil
}

// triggeredKey marks the context of a script that a page set off, and that sets off no other.
type triggeredKey struct{}

// runTriggers runs the scripts that a URL sets off, and returns lines that say what they did.
func (c caller) runTriggers(ctx context.Context, url string) string {
	if c.find("script_run").access == denied {
		return ""
	}
	scripts, err := c.automation.library.SetOffBy(url)
	var out strings.Builder
	if err != nil {
		out.WriteString("\n" + snapshot.Note("a script could not be read: "+err.Error()))
	}
	for _, s := range scripts {
		var acted []string
		result, err := c.runScript(context.WithValue(ctx, triggeredKey{}, true), scriptRun{Script: s, acted: func(reply string) { acted = append(acted, reply) }})
		if err != nil {
			result = err.Error()
		}
		fmt.Fprintf(&out, "\n%s", snapshot.Note(fmt.Sprintf("this page set off the script %q: %s", s.Name, snapshot.Clip(result, 2000))))
		for _, reply := range acted {
			out.WriteString("\n" + reply)
		}
	}
	return out.String()
}

type progressKey struct{}

// WithProgress returns a context with which scripts and tasks report what they are doing, a line at a time.
func WithProgress(ctx context.Context, report func(line string)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

func reportProgress(ctx context.Context, line string) {
	if report, ok := ctx.Value(progressKey{}).(func(string)); ok {
		report(line)
	}
}
