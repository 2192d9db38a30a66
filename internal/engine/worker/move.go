package worker

import (
	"context"
	"io"
	"time"

	"wraith/internal/engine"
	"wraith/internal/network"
	"wraith/internal/web/weburl"
)

// commit answers engine.Host.Commit for the response to the fetch with an ID. A response of another
// site becomes a move, and its body never reaches this worker.
func (r *remote) commit(id engine.TabID, to engine.Navigation, fetch uint64, pinned bool) (stays bool) {
	e := r.engine
	e.mu.Lock()
	defer e.mu.Unlock()
	t, flow := e.tabs[id], r.outflows[fetch]
	if t == nil || t.remote != r {
		return false
	}
	if flow == nil || flow.held == nil {
		return true // the page made the response itself, which gains it no claim
	}
	response := flow.held
	flow.held = nil
	origin := weburl.OriginOf(response.URL)
	site := weburl.Site(origin)
	if r.site == site || r.site == "" && e.remoteFor(site) == nil || pinned && e.tabsIn(r) > 1 {
		r.show(t, origin)
		go r.pump(fetch, flow, response)
		return true
	}
	delete(r.outflows, fetch)
	if _, inMemory := response.Body.(*network.MemoryBody); inMemory {
		flow.cancel()
	} else {
		response.Body = movedBody{response.Body, flow.cancel}
	}
	if to.Response = response; to.URL != "" {
		to.URL = response.URL
	}
	t.remote, t.move, t.loaded = nil, &to, false
	e.background.Go(func() { e.moveBetweenCalls(id) })
	return false
}

// show records that the remote is to show a document of an origin in a tab.
func (r *remote) show(t *tab, origin string) {
	if r.site == "" {
		r.site = weburl.Site(origin)
	}
	r.claims.origins[origin], r.claims.topOrigins[origin], t.loaded = true, true, false
}

// movedBody is a body that has outlived the worker that asked for it.
type movedBody struct {
	io.ReadCloser
	cancel context.CancelFunc
}

func (b movedBody) Close() error {
	b.cancel()
	return b.ReadCloser.Close()
}

func (t *tab) dropMove() {
	if t.move != nil {
		t.move.Response.Body.Close()
		t.move = nil
	}
}

func (e *Engine) isMoving(id engine.TabID) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.tabs[id] != nil && e.tabs[id].move != nil
}

// finishMoves gives a navigation that left its worker to the next, and so on until the tab stays.
func (e *Engine) finishMoves(ctx context.Context, id engine.TabID, outcome *engine.Outcome) error {
	for moves := 0; e.isMoving(id); moves++ {
		e.mu.Lock()
		t := e.tabs[id]
		to := *t.move
		if moves == maxMoves {
			t.dropMove()
		}
		t.move = nil
		e.mu.Unlock()
		if moves == maxMoves {
			return engine.ErrLimit.With("the page sent its tab to another site more than %d times in a row, probably in a loop", maxMoves)
		}
		if err := e.move(ctx, id, to, outcome); err != nil {
			return err
		}
	}
	return nil
}

func (e *Engine) move(ctx context.Context, id engine.TabID, to engine.Navigation, outcome *engine.Outcome) error {
	if deadline, has := ctx.Deadline(); ctx.Err() != nil || has && time.Until(deadline) < minMoveTime {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(e.life, minMoveTime)
		defer cancel()
	}
	*outcome = engine.Outcome{}
	_, err := e.callTab(ctx, call{callNavigate, id, to, outcome}, false)
	return err
}

// moveBetweenCalls finishes a move that no call has seen to.
func (e *Engine) moveBetweenCalls(id engine.TabID) {
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
	case <-e.life.Done():
		return
	}
	ctx, cancel := context.WithTimeout(e.life, idleMoveTime)
	defer cancel()
	if e.life.Err() != nil {
		return
	}
	if err := e.finishMoves(ctx, id, new(engine.Outcome)); err != nil {
		e.host.Report(engine.Event{Kind: engine.LoadFailed, Tab: id, Text: err.Error()})
	}
}
