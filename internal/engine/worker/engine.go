package worker

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"wraith/internal/engine"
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
