package wraith

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"wraith/internal/cache"
	"wraith/internal/engine"
	"wraith/internal/extract"
	"wraith/internal/host"
	"wraith/internal/network"
	"wraith/internal/network/traffic"
	"wraith/internal/snapshot"
	"wraith/internal/web/html"
	"wraith/internal/web/mimetype"
	"wraith/internal/web/weburl"
)

// viewNodeBytes is about what one node of a view holds in memory.
const viewNodeBytes = 200

// memory is what a session needs to decide which of its pages the knowledge cache gets.
type memory struct {
	// page is the last capture that was considered, which was first read at read from source.
	page   *snapshot.Page
	source traffic.Exchange
	read   time.Time
	// lastRequest is the ID of the latest request that was a page's source.
	lastRequest int
	// grown says that the page was given time or scrolled since, and so may show more.
	grown bool
	// typed says that text was put into the page, and writes is the session's count from before that.
	typed  bool
	writes int
}

// noteAction is told of each action before it is done.
func (c *call) noteAction(action engine.Action) {
	m := &c.memory
	switch action.Kind {
	case engine.Wait, engine.Scroll:
		m.grown = true
	case engine.Fill, engine.Type, engine.Press, engine.Upload:
		if c.passwords.fields[action.Target] {
			c.host.MarkPersonal()
		}
		if !m.typed && (action.Kind != engine.Press || action.Key.Text != "") {
			m.typed, m.writes = true, c.host.Traffic().Writes()
		}
	}
}

// remember offers the knowledge cache the page that a call has led to. It does no work that a reply would wait for.
func (c *call) remember() {
	m, monitor := &c.memory, c.host.Traffic()
	// A script that sends something after typing may be posting the form.
	if len(c.passwords.values) > 0 || m.typed && monitor.Writes() > m.writes {
		c.host.MarkPersonal()
	}
	if c.latest == nil || c.latest == m.page {
		return
	}
	view := c.latest.View()
	sameDocument := c.latest.SameDocument(m.page)
	samePlace := sameDocument && weburl.WithoutAnchor(view.URL) == weburl.WithoutAnchor(m.page.View().URL)
	grown := m.grown && !m.typed
	m.page, m.grown, m.typed = c.latest, false, m.typed && (sameDocument || !c.navigated)
	if !sameDocument {
		m.source = sourceOf(view, monitor.Documents(c.tab), m.lastRequest)
		m.lastRequest = max(m.lastRequest, m.source.ID)
	}
	if !samePlace {
		m.read = time.Now()
	}
	source, read := m.source, m.read
	if samePlace && !grown || c.outcome.TimedOut || c.journal.botWall != "" || source.Routed || source.Status != view.Status ||
		!c.browser.mayKeep(c.host, view.URL, view.Status, source.ResponseHeader) {
		return
	}
	// Text that was typed into an app's page may stand in the next one.
	if !m.typed {
		c.browser.knowledge.Offer(len(view.Nodes)*viewNodeBytes+len(source.ResponseBody), func() cache.Page {
			return c.browser.pageToKeep(extract.Main(view), source.ResponseHeader, source.ResponseBody, read)
		})
	}
}

// sourceOf returns the request that a document has just come from. It is the zero Exchange for one that
// was there before, in another tab or in the history, and may since have been changed.
func sourceOf(view *engine.View, documents []traffic.Exchange, lastRequest int) traffic.Exchange {
	address := weburl.WithoutFragment(view.URL)
	documents = slices.DeleteFunc(documents, func(e traffic.Exchange) bool { return e.ID <= lastRequest })
	if at := slices.IndexFunc(documents, func(e traffic.Exchange) bool { return e.URL == address }); at >= 0 {
		return documents[at]
	}
	if len(documents) > 0 && siteOf(documents[0].URL) == siteOf(address) {
		return documents[0] // a script has changed the address
	}
	return traffic.Exchange{}
}

// mayKeep reports whether a page is one that anybody would get, and that its server lets be stored.
func (b *Browser) mayKeep(h *host.Host, url string, status int, header engine.Header) bool {
	// A Chrome that was attached to has a person's cookies.
	return !b.options.NoCache && b.options.ChromeURL == "" && status == http.StatusOK && strings.HasPrefix(url, "http") &&
		header != nil && !network.IsPrivate(header) && h.Traffic().Anonymous(url)
}

func (b *Browser) pageToKeep(article *extract.Article, header engine.Header, body []byte, read time.Time) cache.Page {
	page := cache.Page{URL: article.URL, Title: article.Title, Markdown: article.String(), Read: read}
	kind, _ := mimetype.Extract(header["Content-Type"])
	page.HTML, _ = html.Decode(body, kind.Get("charset"), "")
	if b.secrets.In(page.URL) || b.secrets.In(page.Markdown) || b.secrets.In(page.HTML) {
		return cache.Page{}
	}
	return page
}
