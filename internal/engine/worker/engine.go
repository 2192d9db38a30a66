package worker

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"wraith/internal/engine"
	"wraith/internal/web/weburl"
)

const (
	// minMoveTime is what a navigation that changes workers gets when its call has run out of time, and
	// idleMoveTime what it gets between calls. The page loads on after either.
	minMoveTime  = 200 * time.Millisecond
	idleMoveTime = 2 * time.Second
	// maxMoves bounds the changes of worker in one call, for sites that send a tab back and forth.
	maxMoves = 20
)

// Engine implements engine.Engine with a remote for each top-level site.
type Engine struct {
	pool     *Pool
	host     engine.Host
	settings atomic.Pointer[engine.Settings]

	// turn is held through a call, and through a move that a page makes between calls.
	turn       chan struct{}
	background sync.WaitGroup
	life       context.Context
	end        context.CancelFunc

	mu      sync.Mutex
	tabs    map[engine.TabID]*tab
	remotes map[*remote]bool
}

// tab says where a tab's page runs, or how it will come to run.
type tab struct {
	remote *remote
	// move is a navigation that left its worker, and has yet to reach the next.
	move *engine.Navigation
	// loaded says that a call has ended well since the page began to load. Only such a page is loaded
	// again when its worker is lost, since any other may be what killed it.
	loaded bool
	revive bool
	view   *engine.View // the last one
}

func newEngine(pool *Pool, host engine.Host, settings engine.Settings) *Engine {
	e := &Engine{
		pool: pool, host: host,
		turn: make(chan struct{}, 1), tabs: map[engine.TabID]*tab{}, remotes: map[*remote]bool{},
	}
	e.settings.Store(&settings)
	e.life, e.end = context.WithCancel(context.Background())
	return e
}

// Name implements engine.Engine.
func (*Engine) Name() string { return "sevro" }

// Capabilities implements engine.Engine.
func (*Engine) Capabilities() engine.Capabilities {
	return engine.Capabilities{JavaScript: true, Screenshots: engine.FullPageScreenshots, Layout: true, Cookies: true}
}

// Navigate implements engine.Engine.
func (e *Engine) Navigate(ctx context.Context, tab engine.TabID, to engine.Navigation) (engine.Outcome, error) {
	return perform[engine.Outcome](ctx, e, callNavigate, tab, to)
}

// Snapshot implements engine.Engine. A View that the worker's engine gave before is not sent again.
func (e *Engine) Snapshot(ctx context.Context, tab engine.TabID) (*engine.View, error) {
	view, err := perform[*engine.View](ctx, e, callSnapshot, tab, nil)
	if err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	t := e.tab(tab)
	if t.view = cmp.Or(view, t.view); t.view == nil {
		return nil, engine.ErrGone.With("the tab has closed")
	}
	return t.view, nil
}

// Execute implements engine.Engine.
func (e *Engine) Execute(ctx context.Context, tab engine.TabID, action engine.Action) (engine.Outcome, error) {
	// A worker's word on which origin a frame has is not enough to send it a secret.
	if action.Origin != "" && !e.wasSent(tab, action.Origin) {
		return engine.Outcome{}, engine.ErrBlocked.With("the tab has loaded no document of %s", action.Origin)
	}
	switch action.Kind {
	case engine.Emulate:
		e.settings.Store(action.Settings)
	case engine.CloseTab:
		defer e.forget(tab)
	case engine.RereadStorage:
	default:
		return perform[engine.Outcome](ctx, e, callExecute, tab, action)
	}
	e.mu.Lock()
	runs := e.tab(tab).remote != nil
	e.mu.Unlock()
	if !runs {
		return engine.Outcome{}, nil // none of these is worth starting a worker for
	}
	return perform[engine.Outcome](ctx, e, callExecute, tab, action)
}

func (e *Engine) wasSent(id engine.TabID, origin string) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	r := e.tab(id).remote
	return r != nil && r.claims.origins[origin]
}

func (e *Engine) forget(id engine.TabID) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.tab(id).dropMove()
	delete(e.tabs, id)
	e.retireUnused()
}

// Query implements engine.Engine.
func (e *Engine) Query(ctx context.Context, tab engine.TabID, query engine.Query) (engine.Answer, error) {
	return perform[engine.Answer](ctx, e, callQuery, tab, query)
}

// Evaluate implements engine.Engine.
func (e *Engine) Evaluate(ctx context.Context, tab engine.TabID, code string) (engine.Outcome, error) {
	return perform[engine.Outcome](ctx, e, callEvaluate, tab, code)
}

// Source implements engine.Engine.
func (e *Engine) Source(ctx context.Context, tab engine.TabID) (string, error) {
	return perform[string](ctx, e, callSource, tab, nil)
}

// URL implements engine.Engine.
func (e *Engine) URL(ctx context.Context, tab engine.TabID) (string, error) {
	return perform[string](ctx, e, callURL, tab, nil)
}

// Screenshot implements engine.Engine.
func (e *Engine) Screenshot(ctx context.Context, tab engine.TabID, shot engine.Shot) ([]byte, error) {
	return perform[[]byte](ctx, e, callScreenshot, tab, shot)
}

// SetCookies implements engine.Engine. Workers hold no cookies.
func (e *Engine) SetCookies(_ context.Context, cookies []engine.Cookie) error {
	e.host.SetCookies(cookies)
	return nil
}

// Close implements engine.Engine. It returns once the workers have ended.
func (e *Engine) Close() error {
	e.end()
	e.turn <- struct{}{}
	e.mu.Lock()
	for id, t := range e.tabs {
		t.dropMove()
		delete(e.tabs, id)
	}
	e.retireUnused()
	e.mu.Unlock()
	<-e.turn
	e.background.Wait()
	return nil
}

func perform[Result any](ctx context.Context, e *Engine, kind kind, tab engine.TabID, argument any) (Result, error) {
	var result Result
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
	case <-ctx.Done():
		return result, ctx.Err()
	}
	if e.life.Err() != nil {
		return result, engine.ErrInvalid.With("the engine is closed")
	}
	err := e.perform(ctx, call{kind, tab, argument, &result})
	return result, err
}

// perform makes a call where the tab's page runs, and follows the page if it changes workers.
func (e *Engine) perform(ctx context.Context, c call) error {
	outcome, runsPage := c.result.(*engine.Outcome)
	for attempt := 0; ; attempt++ {
		if err := e.prepare(ctx, c); err != nil {
			return err
		}
		repeatable, err := e.callTab(ctx, c, attempt == 0 && (!runsPage || c.kind == callNavigate))
		if repeatable || !runsPage && e.isMoving(c.tab) && attempt < maxMoves {
			continue
		}
		if !runsPage {
			return err
		}
		value := outcome.Value
		moveErr := e.finishMoves(ctx, c.tab, outcome)
		outcome.Value = value
		if err != nil {
			return err
		}
		return moveErr
	}
}

// prepare brings a tab that is between workers into one.
func (e *Engine) prepare(ctx context.Context, c call) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := e.finishMoves(ctx, c.tab, new(engine.Outcome)); err != nil {
		return err
	}
	e.mu.Lock()
	t := e.tab(c.tab)
	revive := t.revive && c.kind != callNavigate
	e.mu.Unlock()
	if !revive {
		return nil
	}
	if _, err := e.callTab(ctx, call{callNavigate, c.tab, engine.Navigation{}, new(engine.Outcome)}, false); err != nil {
		return err
	}
	return e.finishMoves(ctx, c.tab, new(engine.Outcome))
}

func (e *Engine) tab(id engine.TabID) *tab {
	if e.tabs[id] == nil {
		e.tabs[id] = new(tab)
	}
	return e.tabs[id]
}

// callTab makes one call. With mayRepeat, it reports a worker that was dead already as lost between
// calls, and says that the call can be made again.
func (e *Engine) callTab(ctx context.Context, c call, mayRepeat bool) (repeatable bool, err error) {
	to, navigates := c.argument.(engine.Navigation)
	target := ""
	if navigates {
		target = e.targetOf(c.tab, to)
	}
	r, err := e.enter(c.tab, target)
	if err != nil {
		if to.Response != nil {
			to.Response.Body.Close()
		}
		return false, err
	}
	e.mu.Lock()
	t := e.tab(c.tab)
	t.remote, t.revive, r.claims.tabs[c.tab] = r, false, true
	if to.Response != nil {
		r.show(t, target)
	} else {
		r.claims.agentTarget = target
	}
	e.mu.Unlock()

	heard := r.process.heard.Load()
	err = r.call(ctx, c)

	e.mu.Lock()
	defer e.mu.Unlock()
	r.busy, r.claims.agentTarget = false, ""
	t.loaded = t.loaded || err == nil && t.remote == r
	defer e.retireUnused()
	if !r.lost {
		return false, err
	}
	line, fromOutside := e.bury(r, c.tab)
	repeatable = mayRepeat && fromOutside && to.Response == nil && heard == r.process.heard.Load()
	if errors.Is(err, errLost) && !repeatable {
		return false, engine.ErrCrashed.With("%s", line)
	}
	e.host.Report(engine.Event{Kind: engine.Crashed, Tab: c.tab, Text: line})
	return repeatable, err
}

// targetOf returns the origin that a navigation leads to.
func (e *Engine) targetOf(id engine.TabID, to engine.Navigation) string {
	url := to.URL
	if to.Response != nil {
		url = to.Response.URL
	} else if url == "" || to.Traverse != 0 {
		history := e.host.History(id)
		if i := history.Index + to.Traverse; i >= 0 && i < len(history.Entries) {
			url = history.Entries[i].URL
		}
	}
	return weburl.OriginOf(url)
}

// enter returns the tab's remote, marked busy. A tab without one gets that of the target's site, or a new one.
func (e *Engine) enter(id engine.TabID, target string) (*remote, error) {
	e.mu.Lock()
	r := e.tab(id).remote
	if r == nil {
		r = e.remoteFor(weburl.Site(target))
	}
	if r != nil {
		r.busy = true
	}
	e.mu.Unlock()
	if r != nil {
		return r, nil
	}
	r, err := e.openRemote(weburl.Site(target))
	if err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.remotes[r] = true
	return r, nil
}

func (e *Engine) remoteFor(site string) *remote {
	for r := range e.remotes {
		if r.site == site && site != weburl.OpaqueOrigin {
			return r
		}
	}
	return nil
}

// retireUnused closes the remotes that no tab is in.
func (e *Engine) retireUnused() {
	for r := range e.remotes {
		if !r.busy && e.tabsIn(r) == 0 {
			delete(e.remotes, r)
			e.background.Go(r.close)
		}
	}
}

func (e *Engine) tabsIn(r *remote) (count int) {
	for _, t := range e.tabs {
		if t.remote == r {
			count++
		}
	}
	return count
}

// lose is told that a remote's process is gone.
func (e *Engine) lose(r *remote) {
	e.mu.Lock()
	defer e.mu.Unlock()
	r.lost = true
	r.dropOutflows()
	if r.busy || !e.remotes[r] {
		return
	}
	var first engine.TabID
	for id, t := range e.tabs {
		if t.remote == r && (first == 0 || id < first) {
			first = id
		}
	}
	line, _ := e.bury(r, first)
	e.host.Report(engine.Event{Kind: engine.Crashed, Tab: first, Text: line})
}

// bury frees the tabs of a lost remote, and returns the one line that tells of it, as seen from a tab.
func (e *Engine) bury(r *remote, seenFrom engine.TabID) (line string, fromOutside bool) {
	delete(e.remotes, r)
	for id, t := range e.tabs {
		if t.remote == r {
			history := e.host.History(id)
			t.revive = t.loaded && len(history.Entries) > 0 && !history.Entries[history.Index].Posted
			t.remote, t.loaded = nil, false
		}
	}
	line, fromOutside = r.process.obituary(*e.settings.Load())
	if t := e.tabs[seenFrom]; t != nil && t.revive {
		return line + "; cookies, storage and history are kept, and the page is loaded afresh when next used", fromOutside
	}
	return line + "; cookies, storage and history are kept: go back, reload, or open another page", fromOutside
}
