package wraith

import (
	"context"
	"errors"
	"io"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"wraith/internal/engine"
	"wraith/internal/extract"
	"wraith/internal/host"
	"wraith/internal/network"
	"wraith/internal/signin"
	"wraith/internal/snapshot"
)

const (
	freshPerCore = 4
	freshTime    = 80 * time.Millisecond
)

// lastCrew numbers the groups of engines that share processes.
var lastCrew atomic.Uint64

// reader loads pages aside from a session's tabs, many at once, with the session's cookies and storage.
// It is safe for concurrent use, and needs no turn of the session's.
type reader struct {
	browser  *Browser
	host     *host.Host
	choice   string
	settings engine.Settings
	life     context.Context
	// most is how many pages its user loads at once, and so how many lanes are worth keeping.
	most int
	// fresh has a place for each page that may be in its first moments: see admit.
	fresh chan struct{}

	mu    sync.Mutex
	idle  []*lane
	lanes int
}

// lane is an engine that shows one page after another, all of one site.
type lane struct {
	engine.Engine
	host *host.Host
	tab  engine.TabID
	kind laneKind
}

type laneKind struct {
	engine, site string
	// alone gives the lane a process of its own.
	alone bool
}

// visit is a URL that was read.
type visit struct {
	url    string
	status int
	// view is nil for a PDF and a feed.
	view    *engine.View
	article *extract.Article
	// trouble says why the page may be incomplete.
	trouble string
	// movedOn says that the page sent its tab to another, whose response is not the one that was fetched.
	movedOn bool
}

func (c *call) newReader(life context.Context, most int) *reader {
	r := &reader{browser: c.browser, host: c.host, choice: c.choice, settings: c.settings, life: life, most: most}
	r.fresh = make(chan struct{}, freshPerCore*runtime.GOMAXPROCS(0))
	r.settings.DismissDialogs, r.settings.Crew = true, lastCrew.Add(1)
	return r
}

// read loads a URL by the deadline of ctx.
func (r *reader) read(ctx context.Context, url string) (*visit, error) {
	response, err := r.host.Read(ctx, url, "follow")
	if err != nil {
		return nil, err
	}
	return r.render(ctx, response)
}

// render reads a response as a page or a PDF, and gives the knowledge cache what it may keep.
func (r *reader) render(ctx context.Context, response *engine.Response) (*visit, error) {
	defer response.Body.Close()
	v := &visit{url: response.URL, status: response.Status, article: new(extract.Article)}
	kind, shown := host.TypeOf(response)
	switch {
	case response.Status == http.StatusNoContent || response.Status == http.StatusResetContent, !shown && response.Status >= http.StatusBadRequest:
		return v, nil
	case !shown && kind != "application/pdf" && kind != "application/octet-stream":
		return nil, errNotAPage(kind)
	}
	body, err := readBody(response, shown)
	if err != nil {
		return nil, err
	}
	if !shown {
		v.article, err = extract.PDF(v.url, body)
		body = nil
	} else if feed := extract.FeedIn(v.url, body); feed != nil && kind != "text/html" {
		v.article = feed
	} else if err = r.show(ctx, v, response, body); err == nil {
		v.url, v.article = v.view.URL, extract.Main(v.view)
	}
	if err != nil {
		return nil, err
	}
	wall := network.Challenger(response.Header)
	if wall == "" && v.view != nil && (v.status != http.StatusOK || isScant(v.view)) {
		wall = signin.Wall(snapshot.Capture(v.view, 0, new(snapshot.Refs)))
	}
	if wall != "" {
		v.trouble = "this is " + wall + "'s check for humans, not the page"
	}
	if v.trouble == "" && !v.movedOn && r.browser.mayKeep(r.host, v.url, v.status, response.Header) {
		r.browser.knowledge.Add(r.browser.pageToKeep(v.article, response.Header, body, time.Now()))
	}
	return v, nil
}

func errNotAPage(kind string) error {
	return ErrUnsupported.With("it is %s, not a page: browse_navigate downloads it", briefly(kind))
}

// readBody returns the body of a page, or of a PDF. Any other file is left at its first bytes.
func readBody(response *engine.Response, isPage bool) ([]byte, error) {
	head := make([]byte, 0, 8)
	if !isPage {
		n, _ := io.ReadFull(response.Body, head[:cap(head)]) // a failure leaves no PDF
		if head = head[:n]; !extract.IsPDF(head) {
			return nil, errNotAPage("a file of another kind than PDF")
		}
	}
	rest, err := io.ReadAll(response.Body)
	if isPage {
		return rest, err
	}
	return append(head, rest...), err
}

// show has an engine build a page: a second time alone if another page may have killed the process
// that they shared, and in Chrome if the session's engine would move there.
func (r *reader) show(ctx context.Context, v *visit, response *engine.Response, body []byte) (err error) {
	kind := laneKind{engine: r.choice, site: siteOf(response.URL)}
	again := func(kind laneKind) (*visit, error) {
		ctx, cancel := context.WithTimeout(r.life, r.browser.timeout(r.life))
		defer cancel()
		return r.showIn(ctx, kind, *response, body)
	}
	shown, err := r.showIn(ctx, kind, *response, body)
	if errors.Is(err, ErrCrashed) && r.most > 1 {
		shown, err = again(laneKind{kind.engine, kind.site, true})
	}
	if err != nil {
		return err
	}
	if shown.trouble != "" && shown.trouble != stillBusy && r.choice == engineAuto {
		if inChrome, err := again(laneKind{engine: engineChrome, site: kind.site}); err == nil {
			shown = inChrome
		}
	}
	v.view, v.status, v.trouble, v.movedOn = shown.view, shown.view.Status, shown.trouble, shown.movedOn
	return nil
}

const stillBusy = "the deadline came while the page was still busy"

func (r *reader) showIn(ctx context.Context, kind laneKind, response engine.Response, body []byte) (v *visit, err error) {
	defer r.admit()()
	l, err := r.enter(kind)
	if err != nil {
		return nil, err
	}
	reusable := false
	defer func() { r.leave(l, reusable) }()
	response.Body = network.NewMemoryBody(body)
	outcome, err := l.Navigate(ctx, l.tab, engine.Navigation{URL: response.URL, Response: &response, Replace: true})
	if err != nil {
		return nil, err
	}
	reading, cancel := context.WithTimeout(r.life, r.browser.timeout(r.life))
	defer cancel()
	view, err := l.Snapshot(reading, l.tab)
	if err != nil {
		return nil, err
	}
	v = &visit{view: view}
	events := l.host.Drain()
	faults := ofKind(events, engine.UncaughtError, engine.ScriptStopped, engine.MissingAPI)
	switch {
	case outcome.TimedOut:
		v.trouble = stillBusy
	case l.Name() != engineChrome && view.HasScripts && (faults != nil || isScant(view)) && !l.host.Traffic().Overflowed(l.tab):
		v.trouble = unbuilt(snapshot.Capture(view, l.tab, new(snapshot.Refs)), faults, l.Name(), false)
	}
	v.movedOn = len(ofKind(events, engine.Navigated)) > 1
	reusable = !kind.alone && !outcome.TimedOut && siteOf(view.URL) == kind.site && ofKind(events, engine.TabOpened, engine.Crashed) == nil
	return v, nil
}

// admit keeps the pages that are built at once to a few a core, as more would only take memory. A page
// that is not done in a moment is likely waiting for the network, and makes way for another.
func (r *reader) admit() (done func()) {
	r.fresh <- struct{}{}
	release := sync.OnceFunc(func() { <-r.fresh })
	timer := time.AfterFunc(freshTime, release)
	return func() {
		timer.Stop()
		release()
	}
}

// isScant reports whether a view has so little text that it may be a placeholder.
func isScant(view *engine.View) bool {
	size := 0
	for i := range view.Nodes {
		if node := &view.Nodes[i]; node.Kind == engine.TextNode && node.Style != 0 && !snapshot.IsBlank(node.Text) {
			if size += len(node.Text); size > 4*placeholderBytes {
				return false
			}
		}
	}
	return true
}

func (r *reader) enter(kind laneKind) (*lane, error) {
	r.mu.Lock()
	var surplus *lane
	var found *lane
	for at, l := range slices.Backward(r.idle) {
		if l.kind == kind {
			found, r.idle = l, slices.Delete(r.idle, at, at+1)
			break
		}
	}
	// An idle lane holds its last page, whose scripts run on.
	if len(r.idle) > cap(r.fresh) || len(r.idle) > 0 && found == nil && r.lanes >= r.most {
		surplus, r.idle = r.idle[0], r.idle[1:]
	}
	if found == nil {
		r.lanes++
	}
	r.mu.Unlock()
	if surplus != nil {
		r.leave(surplus, false)
	}
	if found != nil {
		return found, nil
	}
	l, settings := &lane{host: r.host.Side(), kind: kind}, r.settings
	if kind.alone {
		settings.Crew = 0
	}
	var err error
	l.tab = l.host.NewTab()
	l.Engine, err = r.browser.newEngine(kind.engine, l.host, settings)
	return l, err
}

func (r *reader) leave(l *lane, reusable bool) {
	if !reusable {
		_ = l.Close() // its page has been read
		l.host.Leave()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if reusable {
		r.idle = append(r.idle, l)
	} else {
		r.lanes--
	}
}

// close ends the lanes, none of which may be in use.
func (r *reader) close() {
	var closing sync.WaitGroup
	for _, l := range r.idle {
		closing.Go(func() { r.leave(l, false) })
	}
	closing.Wait()
	r.idle = nil
}
