package worker

import (
	"context"
	"errors"

	"wraith/internal/engine"
	"wraith/internal/web/weburl"
)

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
