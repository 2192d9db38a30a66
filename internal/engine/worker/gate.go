package worker

import (
	"slices"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/weburl"
)

const maxTabsOpened = 100

// claims is what a remote may say of itself. It grows only by what the host has given it.
type claims struct {
	// origins are those of the documents that it was sent, and topOrigins those of the top-level ones.
	origins, topOrigins map[string]bool
	// tabs are those that it has or had: a page that has left still unloads.
	tabs map[engine.TabID]bool
	// codeKeys are the CodeKeys of the scripts that it was sent.
	codeKeys []string
	// agentTarget is the origin that it may ask for once in the agent's name.
	agentTarget string
}

// serve answers a worker's message, and marks it broken if it makes no sense. Messages come in order
// on one goroutine. What a remote has no claim to, it finds empty and cannot change.
func (r *remote) serve(m *message) {
	host := r.engine.host
	answer := func(values ...any) { r.process.post(r.head(reply, m.id), values...) }
	var (
		tab           engine.TabID
		area          engine.StorageArea
		url, top, key string
		data          tail
	)
	switch m.kind {
	case askFetch:
		var request engine.Request
		if m.read(&request) {
			r.startFetch(m.id, &request)
		}
	case cancel:
		r.closeOutflow(m.id)
	case bodyRead:
		var count int64
		if flow := r.outflow(m.id); m.read(&count) && flow != nil {
			flow.acknowledge(count)
		}
	case bodyWrite:
		if flow := r.outflow(m.id); m.read(&data) && flow != nil {
			flow.write(data)
		}
	case askDatabases, askRecords, tellDatabaseChange:
		r.serveDatabases(m, answer)
	case askCommit:
		var to engine.Navigation
		var fetch uint64
		var pinned bool
		if m.read(&tab, &to, &fetch, &pinned) {
			answer(r.commit(tab, to, fetch, pinned))
		}
	case askDocumentCookie:
		var cookies string
		if m.read(&url, &top) && r.hasOrigin(weburl.OriginOf(url)) {
			cookies = host.DocumentCookie(url, r.checkedTop(top))
		}
		answer(cookies)
	case tellDocumentCookie:
		var cookie string
		if m.read(&url, &top, &cookie) && r.hasOrigin(weburl.OriginOf(url)) {
			host.SetDocumentCookie(url, r.checkedTop(top), cookie)
		}
	case askStorage:
		var items []engine.StorageItem
		if m.read(&area) && r.hasArea(area) {
			items = host.Storage(area)
		}
		answer(items)
	case tellStorageChange:
		var change engine.StorageChange
		if m.read(&area, &change) && r.hasArea(area) {
			host.ChangeStorage(area, change)
		}
	case askCode:
		if m.read(&key) && r.hasCodeKey(key) {
			data = host.Code(key)
		}
		answer(data)
	case tellCode:
		if m.read(&key, &data) && r.hasCodeKey(key) {
			host.SaveCode(key, data)
		}
	case askHistory:
		var history engine.History
		if m.read(&tab) && r.runsTab(tab) {
			history = host.History(tab)
		}
		answer(history)
	case tellHistory:
		var history engine.History
		if m.read(&tab, &history) && r.runsTab(tab) && r.mayWrite(tab, history) {
			host.SetHistory(tab, history)
		}
	case askNewTab:
		answer(r.newTab())
	case tellDownload:
		var name string
		if m.read(&tab, &name, &data) && r.hasTab(tab) {
			host.Download(tab, name, data)
		}
	case tellEvent:
		var event engine.Event
		if m.read(&event) && r.admitEvent(event) {
			host.Report(event)
		}
	default:
		m.fail()
	}
}

func (r *remote) serveDatabases(m *message, answer func(...any)) {
	host, origin := r.engine.host, next[string](m)
	if !r.hasOrigin(origin) {
		origin = weburl.OpaqueOrigin // which has none, and can have none
	}
	switch m.kind {
	case askDatabases:
		answer(host.Databases(origin))
	case askRecords:
		answer(host.Records(origin, next[string](m), next[uint32](m)))
	default:
		if change := next[engine.Database](m); !m.broken {
			host.ChangeDatabase(origin, change)
		}
	}
}

// locked computes something of a remote under its engine's lock.
func locked[T any](r *remote, compute func() T) T {
	r.engine.mu.Lock()
	defer r.engine.mu.Unlock()
	return compute()
}

func (r *remote) hasOrigin(origin string) bool {
	return origin != weburl.OpaqueOrigin && locked(r, func() bool { return r.claims.origins[origin] })
}

func (r *remote) hasTab(id engine.TabID) bool {
	return locked(r, func() bool { return r.claims.tabs[id] })
}

func (r *remote) runsTab(id engine.TabID) bool {
	return locked(r, func() bool { return r.engine.tabs[id] != nil && r.engine.tabs[id].remote == r })
}

func (r *remote) hasArea(area engine.StorageArea) bool {
	return r.hasOrigin(area.Origin) && (area.Tab == 0 || r.hasTab(area.Tab))
}

func (r *remote) hasCodeKey(key string) bool {
	return locked(r, func() bool {
		// Keys have one length, so the one that this extends sorts at it or just before it.
		i, found := slices.BinarySearch(r.claims.codeKeys, key)
		return found || i > 0 && strings.HasPrefix(key, r.claims.codeKeys[i-1])
	})
}

// checkedTop makes a top-level origin that the remote never showed an opaque one, to which all is cross-site.
func (r *remote) checkedTop(origin string) string {
	if locked(r, func() bool { return r.claims.topOrigins[origin] }) {
		return origin
	}
	return weburl.OpaqueOrigin
}

// mayWrite keeps a worker from planting another origin's URL for the agent to go back to.
func (r *remote) mayWrite(id engine.TabID, history engine.History) bool {
	old := r.engine.host.History(id).Entries
	for _, entry := range history.Entries {
		if !slices.ContainsFunc(old, func(known engine.HistoryEntry) bool { return known.URL == entry.URL }) {
			if origin := weburl.OriginOf(entry.URL); origin != weburl.OpaqueOrigin && !r.hasOrigin(origin) {
				return false
			}
		}
	}
	return true
}

// newTab returns zero to a remote that has too many, and the host never hears of such a tab.
func (r *remote) newTab() engine.TabID {
	e := r.engine
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.remotes[r] || e.tabsIn(r) >= maxTabsOpened {
		return 0
	}
	id := e.host.NewTab()
	e.tabs[id], r.claims.tabs[id] = &tab{remote: r}, true
	return id
}

func (r *remote) admitEvent(event engine.Event) bool {
	switch event.Kind {
	case engine.Downloaded, engine.Crashed: // only the host knows of these
		return false
	case engine.TabOpened, engine.Navigated:
		return r.runsTab(event.Tab)
	case engine.TabClosed:
		return locked(r, func() bool {
			t := r.engine.tabs[event.Tab]
			if t == nil || t.remote != r {
				return false
			}
			delete(r.engine.tabs, event.Tab)
			r.engine.retireUnused()
			return true
		})
	}
	return event.Tab == 0 || r.hasTab(event.Tab)
}

// checkRequest holds a request to the remote's claims. One from an origin that it has no claim to is
// made an opaque origin's, which has no privilege.
func (r *remote) checkRequest(request *engine.Request) error {
	if !r.hasTab(request.Tab) {
		return engine.ErrBlocked.With("the request comes from a tab that this page does not have")
	}
	request.TopOrigin = r.checkedTop(request.TopOrigin)
	if request.Origin == "" && isTopLevel(request) {
		target := weburl.OriginOf(request.URL)
		if locked(r, func() bool {
			granted := r.claims.agentTarget == target
			r.claims.agentTarget = ""
			return granted
		}) {
			return nil
		}
	}
	if !r.hasOrigin(request.Origin) {
		request.Origin = weburl.OpaqueOrigin
	}
	return nil
}

func isTopLevel(request *engine.Request) bool {
	return request.Mode == "navigate" && request.Destination != "iframe"
}
