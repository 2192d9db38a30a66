// Package chrome is the cdp engine: Chrome, driven over the DevTools protocol. docs/chrome.md gives its
// design. It may import engine, network, host and the plain packages of web.
package chrome

import (
	"context"
	"errors"
	"io"
	"net/url"
	"time"

	"wraith/internal/engine"
	"wraith/internal/engine/chrome/devtools"
	"wraith/internal/engine/chrome/proxy"
	"wraith/internal/network/traffic"
)

// callLimit is the deadline of a call whose context has none.
const callLimit = 30 * time.Second

// Host is what the engine needs of its session. It stays the truth about cookies, web storage and
// history: a call first brings Chrome up to date with it, and writes back before it returns.
type Host interface {
	engine.Host
	proxy.Network
	Cookies() []engine.Cookie
	WholeDatabases(origin string) []engine.Database
	DatabaseRevisions() map[string]uint64
	// OfferedLogin returns what answers an origin's challenge for basic authentication, or nil.
	OfferedLogin(origin string) *url.Userinfo
	// TryElsewhere reports whether a top-level response is a block that a new connection may get past.
	TryElsewhere(url, method string, status int, header engine.Header) bool
	// CheckRedirect fails if a redirect would take along what its target must not get.
	CheckRedirect(from, to string, body []byte) error
	Traffic() *traffic.Monitor
	// SaveDownload saves a file that came from url, and reports it.
	SaveDownload(tab engine.TabID, url, name string, content io.Reader)
}

// Engine is a session's browser context in the shared Chrome.
type Engine struct {
	browser  *Browser
	host     Host
	settings engine.Settings

	visit *visit // nil until first use, and after Chrome has crashed
}

var _ engine.Engine = (*Engine)(nil)

// NewEngine returns an engine that starts nothing until it is used.
func (b *Browser) NewEngine(host Host, settings engine.Settings) *Engine {
	return &Engine{browser: b, host: host, settings: settings}
}

// Name implements engine.Engine.
func (*Engine) Name() string { return "cdp" }

// Capabilities implements engine.Engine.
func (*Engine) Capabilities() engine.Capabilities {
	return engine.Capabilities{JavaScript: true, Screenshots: engine.FullPageScreenshots, Layout: true, Cookies: true}
}

// SetCookies implements engine.Engine.
func (e *Engine) SetCookies(ctx context.Context, cookies []engine.Cookie) error {
	e.host.SetCookies(cookies)
	if e.visit == nil {
		return nil
	}
	return e.visit.syncCookies(ctx)
}

// AwaitClose returns when a person has closed every window of a visible Chrome. Meanwhile it keeps
// the Host up to date, since they may quit Chrome altogether.
func (e *Engine) AwaitClose(ctx context.Context) error {
	v, seen := e.visit, map[*tab]bool{}
	defer func() {
		for t := range seen {
			t.saveLastPage()
		}
	}()
	for saved := 0; v != nil && !v.chrome.ended(); {
		closed := false
		moment, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
		// A new page ends the wait early, since a window takes its history with it.
		_ = v.await(moment, func() (bool, time.Time) {
			commits := 0
			for _, t := range v.tabs {
				commits, seen[t] = commits+t.commits, true
			}
			moved := commits != saved
			saved, closed = commits, len(v.tabs) == 0
			return moved || closed, time.Time{}
		})
		cancel()
		if v.writeBack(ctx); closed || ctx.Err() != nil {
			break
		}
	}
	return ctx.Err()
}

// Close writes back to the Host, and ends the browser context.
func (e *Engine) Close() error {
	if e.visit == nil {
		return nil
	}
	err := e.visit.close()
	e.visit = nil
	e.browser.release()
	return err
}

// ready returns the engine's browser context. It reports a crash of Chrome once, and then starts anew.
func (e *Engine) ready(ctx context.Context) (*visit, error) {
	if e.visit != nil && e.visit.chrome.ended() {
		_ = e.Close() // there is nothing left to end
		e.host.Report(engine.Event{Kind: engine.Crashed, Tab: engine.FirstTab, Text: chromeEnded})
	}
	if e.visit != nil {
		return e.visit, nil
	}
	chrome, err := e.browser.acquire(ctx)
	if err != nil {
		return nil, err
	}
	if e.visit, err = newVisit(ctx, chrome, e.host, e.settings); err != nil {
		e.browser.release()
	}
	return e.visit, err
}

const chromeEnded = "Chrome ended unexpectedly. Cookies, storage and history are kept: reload the page to go on"

// call does work on a tab, until a dialog, a crash or the deadline interrupts it.
func (e *Engine) call(ctx context.Context, id engine.TabID, work func(context.Context, *tab) error) error {
	if _, has := ctx.Deadline(); !has {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, callLimit)
		defer cancel()
	}
	v, err := e.ready(ctx)
	if err == nil {
		err = v.call(ctx, id, work)
	}
	if err == nil {
		return nil
	}
	if v != nil && v.chrome.ended() {
		_ = e.Close() // there is nothing left to end
		return engine.ErrCrashed.With(chromeEnded)
	}
	if refusal, ok := errors.AsType[*devtools.Error](err); ok {
		return engine.ErrRefused.With("Chrome refused (%s): take a new snapshot and try again", refusal.Message)
	}
	if errors.Is(err, devtools.ErrClosed) {
		return engine.ErrGone.With("the page or its frame has closed: take a new snapshot")
	}
	return err
}

// read is call for work that does not run the page.
func (e *Engine) read(ctx context.Context, id engine.TabID, work func(context.Context, *tab) error) error {
	err := e.call(ctx, id, work)
	if errors.Is(err, context.DeadlineExceeded) {
		return engine.ErrTimeout.With("Chrome did not answer in time: try again, or reload the page")
	}
	return err
}

// run is call for work that runs the page. It waits for the page to settle.
func (e *Engine) run(ctx context.Context, id engine.TabID, work func(context.Context, *tab) error) (engine.Outcome, error) {
	return e.resume(ctx, id, func(ctx context.Context, t *tab) error {
		if err := t.begin(ctx); err != nil {
			return err
		}
		return work(ctx, t)
	})
}

// resume is run, but goes on waiting for what the last call caused.
func (e *Engine) resume(ctx context.Context, id engine.TabID, work func(context.Context, *tab) error) (engine.Outcome, error) {
	var outcome engine.Outcome
	var began bool
	err := e.call(ctx, id, func(ctx context.Context, t *tab) error {
		began = true
		t.locked(func() { t.activity++ }) // no earlier view holds
		if err := work(ctx, t); err != nil {
			return err
		}
		return t.settle(ctx)
	})
	if !began || e.visit == nil {
		return outcome, notBegun(err)
	}
	switch {
	case errors.Is(err, engine.ErrDialogOpen):
		outcome.Dialog, err = e.visit.openDialog(), nil
	case errors.Is(err, context.DeadlineExceeded):
		outcome.TimedOut, err = true, e.visit.stopNavigation(id)
	case errors.Is(err, context.Canceled):
		_ = e.visit.stopNavigation(id) // the caller has gone
	}
	outcome.Open = e.visit.openRequests(id)
	e.visit.writeBack(ctx)
	return outcome, err
}

func notBegun(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return engine.ErrTimeout.With("Chrome did not open the tab in time: try again")
	}
	return err
}
