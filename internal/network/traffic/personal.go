package traffic

import (
	"slices"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/httprules"
)

// FirstSideTab starts the IDs of tabs that read pages aside from a session's own. Their requests are not listed.
const FirstSideTab engine.TabID = 1 << 30

// signs is what a session's requests say of whether its pages are those that anybody would get.
type signs struct {
	personal bool
	// writes counts the requests of scripts that may have carried a form.
	writes int
	// authorized holds the hosts that were sent credentials, and those whose pages sent them.
	authorized map[string]bool
	// tops holds the host of each tab's document.
	tops map[engine.TabID]string
}

func (s *signs) note(request Request) {
	if request.Kind == Document {
		if s.tops == nil {
			s.tops = map[engine.TabID]string{}
		}
		s.tops[request.Tab] = hostOf(request.URL)
	}
	switch {
	case httprules.IsSafeMethod(request.Method):
	case request.Kind == Document || request.Kind == "iframe" || request.Kind == Direct:
		s.personal = true
	case request.Tab < FirstSideTab:
		s.writes++
	}
	if request.Header["Authorization"] != nil || strings.Contains(authorityOf(request.URL), "@") {
		if s.authorized == nil {
			s.authorized = map[string]bool{}
		}
		s.authorized[hostOf(request.URL)], s.authorized[s.tops[request.Tab]] = true, true
	}
}

// authorityOf returns the credentials, host and port of a serialized URL.
func authorityOf(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	authority, _, _ := strings.Cut(rest, "/")
	return authority
}

func hostOf(url string) string {
	authority := authorityOf(url)
	return authority[strings.LastIndexByte(authority, '@')+1:]
}

// MarkPersonal says that the session may from now on be signed in.
func (m *Monitor) MarkPersonal() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.signs.personal = true
}

// Personal reports whether the session may be signed in: it was marked so, or has posted a form.
func (m *Monitor) Personal() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.signs.personal
}

// Writes counts the requests other than reads that the session's pages have made by script.
func (m *Monitor) Writes() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.signs.writes
}

// Anonymous reports whether a page at a URL is what anybody would get, as far as the requests show.
func (m *Monitor) Anonymous(url string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return !m.signs.personal && !m.signs.authorized[hostOf(url)] && len(m.routes) == 0 && len(m.extra) == 0
}

// Documents returns the listed requests for a tab's own document, the latest first.
func (m *Monitor) Documents(tab engine.TabID) (documents []Exchange) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, e := range slices.Backward(m.exchanges) {
		if e.Tab == tab && e.Kind == Document {
			documents = append(documents, *e)
		}
	}
	return documents
}

// ForgetTab drops what is kept for a tab that has closed.
func (m *Monitor) ForgetTab(tab engine.TabID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.signs.tops, tab)
	delete(m.answered, tab)
}
