package page

import (
	"context"
	"net/http"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/csp"
	"wraith/internal/web/dom"
	"wraith/internal/web/eventloop"
	"wraith/internal/web/html"
	"wraith/internal/web/textcodec"
	"wraith/internal/web/weburl"
)

// navigation is one attempt to show another document in a frame.
type navigation struct {
	url *weburl.URL
	// source is the window that asked, or nil for the agent.
	source  *Window
	replace bool
	// entry is the history entry to show again, for a reload or a traversal, and step is where that leads.
	entry    *historyEntry
	step     int
	traverse int
	cache    string

	body           []byte // not nil for a POST
	contentType    string
	referrerPolicy string
	markup         string    // of about:srcdoc or a javascript: URL
	form           *dom.Node // that planned it
	download       bool
	downloadName   string
	response       *engine.Response

	sandbox  sandbox
	referrer string
	scope    *eventloop.Scope
}

// Navigate goes where the agent asks. Finish says what came of it, once the loop has settled.
func (t *Tab) Navigate(to engine.Navigation) error {
	t.failure = nil
	nav := &navigation{replace: to.Replace, response: to.Response}
	switch {
	case to.Traverse != 0:
		return t.history.traverse(to.Traverse, nav)
	case to.URL == "":
		return t.history.reload(t.Top, nav)
	}
	var err error
	if nav.url, err = weburl.Parse(to.URL, nil); err != nil {
		return engine.ErrInvalid.With("%q is not a valid URL", to.URL)
	}
	if !weburl.IsHTTP(nav.url) && nav.url.Scheme() != "data" && !weburl.IsAbout(nav.url, "blank") {
		return engine.ErrBlocked.With("%s: URLs cannot be opened, only http, https, data and about:blank", nav.url.Scheme())
	}
	t.Top.navigate(nav)
	return nil
}

// Navigate is what a script's assignment to a frame's location does.
func (f *Frame) Navigate(source *Window, url *weburl.URL, replace bool) {
	// A script's redirect while the page loads leaves no entry to get stuck on when going back.
	f.navigate(&navigation{url: url, source: source, replace: replace || !f.Window.loaded && !f.Window.activated})
}

// Reload is location.reload.
func (f *Frame) Reload() {
	if nav := (&navigation{source: f.Window}); f.entry != nil {
		if err := f.Tab.history.reload(f, nav); err != nil {
			f.Window.Report(engine.Event{Kind: engine.LoadFailed, URL: f.entry.URL, Text: err.Error()})
		}
	}
}

// Stop is window.stop.
func (w *Window) Stop() {
	if w.Active() {
		w.Frame.cancelNavigation()
		w.abortParser()
	}
}

// plan implements https://html.spec.whatwg.org/#plan-to-navigate. Any later navigation takes its place.
func (f *Frame) plan(nav *navigation) {
	f.planned = nav
	nav.source.Scope.Queue(func() {
		if f.planned == nav {
			f.navigate(nav)
		}
	})
}

// navigate implements https://html.spec.whatwg.org/#navigate.
func (f *Frame) navigate(nav *navigation) {
	current := f.Window
	if f.closed || current.unloading || nav.source != nil && (!nav.source.Active() || !nav.source.mayNavigate(f)) {
		return
	}
	if nav.entry == nil {
		nav.replace = nav.replace || f.entry == nil && len(f.Tab.history.steps) == 0 || current.initial && (f.entry != nil || f.Parent != nil) ||
			nav.body == nil && nav.url.String() == current.URL().String()
		if nav.body == nil && nav.response == nil && !nav.download && weburl.HasFragment(nav.url) &&
			nav.url.Href(true) == current.URL().Href(true) {
			f.navigateToFragment(nav)
			return
		}
	}
	if err := engine.CheckLinkScheme(nav.url.Scheme()); err != nil {
		f.fail(nav, err)
		return
	}
	if nav.url.Scheme() == "javascript" {
		f.runURL(nav)
		return
	}
	if !nav.download && nav.response == nil && !f.confirmLeaving() || f.Window != current || f.closed {
		return
	}
	nav.scope = f.Tab.browser.Loop.NewScope()
	if nav.sandbox = f.sandboxNow(); !nav.download {
		f.cancelNavigation()
		f.planned = nil
		f.begun++
		f.navigation = nav
		f.delayParent()
	}
	f.fetchDocument(nav)
}

func (f *Frame) cancelNavigation() {
	if nav := f.navigation; nav != nil {
		nav.scope.Close()
		f.navigation = nil
	}
}

// end finishes a navigation that shows no document.
func (f *Frame) end(nav *navigation) {
	if nav.scope != nil {
		nav.scope.Close()
	}
	if f.navigation == nav {
		f.navigation = nil
		f.stopDelayingParent()
	}
}

func (f *Frame) fail(nav *navigation, err error) {
	switch {
	case nav.source == nil:
		f.Tab.failure = err
	case f.Parent == nil:
		f.Window.Report(engine.Event{Kind: engine.LoadFailed, URL: nav.url.String(), Text: err.Error()})
	default:
		f.Window.Report(engine.Event{Kind: engine.RequestFailed, URL: nav.url.String(), Text: err.Error()})
		if f.navigation == nav {
			// Like an error page, this tells the parent nothing but that the frame has loaded.
			nav.url, nav.source, nav.markup = weburl.Blank(), nil, ""
			f.show(nav, nil, nil)
		}
	}
	f.end(nav)
}

func (f *Frame) runURL(nav *navigation) {
	w := f.Window
	if nav.source == nil || !nav.source.SameOrigin(w) {
		return
	}
	if source := weburl.PercentDecode(nav.url.String()); !nav.source.mayRunInline(csp.ScriptURL, source, nil, false) ||
		w != nav.source && !w.mayRunInline(csp.ScriptURL, source, nil, false) {
		return
	}
	begun := f.begun
	w.Scope.Queue(func() {
		if !w.ScriptsEnabled() || f.begun != begun {
			return
		}
		code := textcodec.UTF8KeepBOM([]byte(weburl.PercentDecode(nav.url.String()[len("javascript:"):])))
		if markup, isString := w.Realm().RunURL(code); isString && w.Active() && f.begun == begun {
			f.cancelNavigation()
			markup = strings.ToValidUTF8(markup, "\uFFFD")
			f.show(&navigation{url: w.URL(), source: w, replace: true, markup: markup, sandbox: w.sandbox, referrer: w.Referrer}, nil, nil)
		}
	})
}

func (f *Frame) documentRequest(nav *navigation) *engine.Request {
	request := &engine.Request{
		URL: nav.url.String(), Mode: "navigate", Destination: "document", Credentials: "include", Cache: nav.cache,
		ReferrerPolicy: nav.referrerPolicy, Download: nav.download, DownloadName: nav.downloadName,
	}
	if nav.source != nil {
		nav.source.Prepare(request)
		nav.referrer = shownReferrer(request, nav.url)
	}
	request.Tab, request.TopOrigin = f.Tab.ID, f.Window.TopOrigin()
	if f.Parent != nil {
		request.Destination = "iframe"
	}
	f.restrictNavigation(request, nav)
	if nav.body != nil {
		request.Method, request.Body, request.Header = http.MethodPost, nav.body, engine.Header{"Content-Type": {nav.contentType}}
	}
	return request
}

// shownReferrer is the document.referrer that a request leads to: across origins, no more than the origin.
func shownReferrer(request *engine.Request, target *weburl.URL) string {
	referrer, err := weburl.Parse(request.Referrer, nil)
	sameOrigin := request.Origin == weburl.Origin(target)
	switch policy := request.ReferrerPolicy; {
	case err != nil || policy == "no-referrer" || policy == "same-origin" && !sameOrigin:
		return ""
	case sameOrigin && policy != "origin" && policy != "strict-origin" || policy == "unsafe-url":
		return referrer.Href(true)
	}
	return request.Origin + "/"
}

func (f *Frame) fetchDocument(nav *navigation) {
	browser, request := f.Tab.browser, f.documentRequest(nav)
	switch {
	case nav.response != nil:
	case nav.url.Scheme() == "about":
		nav.scope.Queue(func() { f.show(nav, nil, nil) })
		return
	case nav.url.Scheme() == "blob":
		// Resolved now, since pages revoke the URL as soon as they have clicked their link.
		nav.response, _ = browser.Blobs.respond(request)
	case nav.url.Scheme() == "data" && f.Parent == nil && nav.source != nil && !nav.download:
		f.fail(nav, engine.ErrBlocked.With("a page may not open a data: URL in its tab"))
		return
	}
	if nav.response != nil {
		nav.scope.Queue(func() { f.received(nav, nav.response) })
		return
	}
	nav.scope.Go(request.URL, f.hold(nav), func(ctx context.Context) func() {
		response, err := browser.fetch(ctx, request)
		if err != nil {
			return func() { f.fail(nav, err) }
		}
		return func() { f.received(nav, response) }
	})
}

// hold says how long a navigation is waited for: another site's frame, often an advert, only briefly.
func (f *Frame) hold(nav *navigation) eventloop.Hold {
	if f.Parent != nil && !f.Window.activated && weburl.Site(weburl.Origin(nav.url)) != weburl.Site(f.Window.TopOrigin()) {
		return eventloop.Briefly
	}
	return eventloop.Fully
}

func (f *Frame) received(nav *navigation, response *engine.Response) {
	host := f.Tab.browser.Host
	url, err := weburl.Parse(response.URL, nil)
	if err != nil {
		f.fail(nav, engine.ErrInvalid.With("%q is not a valid URL", response.URL))
		return
	}
	nav.url = url
	if response.Downloaded || response.Status == http.StatusNoContent || response.Status == http.StatusResetContent {
		f.end(nav)
		return
	}
	// A response that was handed to us has been committed to already.
	if f.Parent == nil && nav.response == nil {
		handover := engine.Navigation{URL: response.URL, Traverse: nav.traverse, Replace: nav.replace, Response: response}
		if nav.entry != nil {
			handover.URL = ""
		}
		if !host.Commit(f.Tab.ID, handover, f.Tab.pinned()) {
			f.Tab.discard()
			return
		}
	}
	stream := streamBody(nav.scope, response, f.hold(nav))
	stream.deliver = func(data []byte, err error) {
		essence, _ := mediaType(response)
		switch {
		case len(data) == 0 && stream.ended && err != nil:
			f.fail(nav, err)
		case url.Scheme() != "blob" || !nav.download && kindOf(essence) != unknownDocument:
			f.show(nav, response, stream)
			f.Window.receive(data, err)
		case stream.ended:
			host.Download(f.Tab.ID, nav.downloadName, data)
			f.end(nav)
		}
	}
}

// show replaces the frame's document by that of a response or, without one, by nav.markup.
func (f *Frame) show(nav *navigation, response *engine.Response, stream *bodyStream) {
	f.navigation = nil
	f.Tab.history.noteTitle()
	f.Window.noteScroll()
	f.Window.noteForms()
	if f.Window.unload(); f.closed {
		return
	}
	creator := nav.source
	if response != nil {
		creator, nav.sandbox = nil, nav.sandbox|sandboxOf(response)
	}
	old := f.Window
	w := f.newWindow(nav.url, creator, nav.sandbox)
	f.succeed(old)
	if nav.traverse != 0 {
		w.Timing.Type = "back_forward"
	} else if nav.entry != nil {
		w.Timing.Type = "reload"
	}
	w.Referrer = nav.referrer
	if nav.scope != nil {
		w.OnClose(nav.scope.Close)
	}
	f.delayParent()
	f.Tab.history.commit(f, nav, response != nil && response.Posted)
	if response != nil {
		w.Status, w.LastModified = response.Status, response.Header.Get("Last-Modified")
		if !weburl.IsHTTP(nav.url) && nav.source != nil {
			w.enforce(nav.source.policies)
		}
		w.enforce(w.parsePolicies(response.Header[csp.Header]...))
		w.setReferrerPolicy(response.Header.Get("Referrer-Policy"))
		w.declareRefresh(response.Header.Get("Refresh"))
		w.response, w.stream, stream.deliver = response, stream, w.receive
	}
	if f.Parent == nil {
		w.Report(engine.Event{Kind: engine.Navigated, URL: nav.url.String(), Status: w.Status})
	} else if w.Status >= http.StatusBadRequest {
		w.Report(engine.Event{Kind: engine.RequestFailed, URL: nav.url.String(), Status: w.Status})
	}
	if response == nil {
		w.startParser(html.NewParser)
		w.feed(nav.markup, true)
	}
}
