package chrome

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"wraith/internal/engine"
	"wraith/internal/engine/chrome/devtools"
	"wraith/internal/web/weburl"
)

// request is a subresource request or a socket that has not ended.
type request struct {
	url     string
	frame   *frame
	session devtools.Session
	began   time.Time
	endless bool // an open socket, an event stream or media, whose end nothing waits for
	conversation
}

// hop is an earlier request of a redirect chain.
type hop struct {
	url, address string
	fromPublic   bool
}

// address returns the "host:port" of a URL as Chrome writes it, or "" if it names no server.
func address(rawURL string) string {
	scheme, rest, _ := strings.Cut(rawURL, "://")
	var port string
	switch scheme {
	case "http", "ws":
		port = "80"
	case "https", "wss":
		port = "443"
	default:
		return ""
	}
	authority, _, _ := strings.Cut(rest, "/")
	server := url.URL{Host: authority[strings.LastIndexByte(authority, '@')+1:]}
	return net.JoinHostPort(server.Hostname(), cmp.Or(server.Port(), port))
}

func (a *attachment) networkHandlers() []devtools.Handler {
	return []devtools.Handler{
		devtools.On(network.RequestWillBeSent, a.requestBegan),
		devtools.On(network.ResponseReceived, a.responded),
		devtools.On(network.LoadingFinished, a.finished),
		devtools.On(network.LoadingFailed, a.requestFailed),
		devtools.On(network.WebSocketCreated, a.socketCreated),
		devtools.On(network.WebSocketHandshakeResponseReceived, a.socketOpened),
		devtools.On(network.WebSocketFrameSent, a.socketSent),
		devtools.On(network.WebSocketFrameReceived, a.socketReceived),
		devtools.On(network.WebSocketClosed, func(e *network.EventWebSocketClosed) { a.requestEnded(e.RequestID) }),
		devtools.On(fetch.RequestPaused, a.paused),
		devtools.On(fetch.AuthRequired, a.authRequired),
	}
}

func (t *tab) showsPublic() bool {
	for _, f := range t.top.all() {
		if f.public {
			return true
		}
	}
	return false
}

func (a *attachment) requestBegan(event *network.EventRequestWillBeSent) {
	if event.RedirectResponse != nil {
		a.recordHead(event.RequestID, event.RedirectResponse)
	}
	f := cmp.Or(a.frames[event.FrameID], a.top)
	switch {
	case event.Type == network.ResourceTypeDocument:
		f.incoming.posted = event.Request.Method == http.MethodPost
	case address(event.Request.URL) != "" && !isFavicon(event.Type, event.Request):
		a.activity++
		a.requests[event.RequestID] = &request{
			url: event.Request.URL, frame: f, session: a.session, began: time.Now(),
			endless: event.Type == "EventSource" || event.Type == "Media" || event.Type == "Ping" || event.Type == "Prefetch",
		}
	}
}

// isFavicon says whether a request is the browser's own for the tab's icon.
func isFavicon(kind network.ResourceType, r *network.Request) bool {
	accept, _ := r.Headers["Accept"].(string)
	return kind == network.ResourceTypeOther && (strings.HasPrefix(accept, "image/") || strings.HasSuffix(r.URL, "/favicon.ico"))
}

func (a *attachment) responded(event *network.EventResponseReceived) {
	a.recordHead(event.RequestID, event.Response)
	status := int(event.Response.Status)
	f, r := a.frames[event.FrameID], a.requests[event.RequestID]
	isDocument := event.Type == network.ResourceTypeDocument && f != nil
	if isDocument {
		f.incoming.status = status
	}
	if status >= 400 && (r != nil || isDocument && f != a.top) {
		a.report(engine.Event{Kind: engine.RequestFailed, URL: event.Response.URL, Status: status})
	}
	if r != nil && event.Response.MimeType == "text/event-stream" {
		r.endless = true
	}
}

func (a *attachment) requestEnded(id network.RequestID) {
	if a.requests[id] != nil {
		delete(a.requests, id)
		a.activity++
	}
}

func (a *attachment) requestFailed(event *network.EventLoadingFailed) {
	record, ok := a.endRecord(event.RequestID)
	if ok {
		record.Fail(a.failureText(event, record.url))
	}
	if r := a.requests[event.RequestID]; r != nil && !event.Canceled {
		a.report(engine.Event{Kind: engine.RequestFailed, URL: r.url, Text: cmp.Or(record.refusal, a.failureText(event, r.url))})
	}
	a.requestEnded(event.RequestID)
}

// intercept has Chrome ask before each request, since only here is it known which page made it.
func (a *attachment) intercept() {
	devtools.Send(a.session, fetch.Enable, fetch.EnableParams{
		Patterns: []*fetch.RequestPattern{{URLPattern: "*"}}, HandleAuthRequests: new(!a.chrome.visible),
	})
}

func (a *attachment) paused(event *fetch.EventRequestPaused) {
	f := a.frames[event.FrameID]
	isDocument := event.ResourceType == network.ResourceTypeDocument && f != nil
	switch {
	case event.ResponseErrorReason != "":
		a.fail(event, network.ErrorReasonAborted)
		a.loadFailed(event.Request.URL, nil)
	case event.ResponseStatusCode != 0:
		a.topResponded(event)
	case a.blank && isDocument:
		a.fulfill(event, &answer{status: http.StatusOK, header: engine.Header{"Content-Type": {"text/html"}}, body: []byte(blankPage)})
	case a.blank || isFavicon(event.ResourceType, event.Request) && !a.chrome.visible:
		a.fail(event, network.ErrorReasonAborted)
	default:
		a.admit(event, f, isDocument)
	}
}

// admit lets a request go unless it leads from a public page to a private address.
func (a *attachment) admit(event *fetch.EventRequestPaused, f *frame, isDocument bool) {
	to, isTop := address(event.Request.URL), isDocument && f == a.top
	fromPublic := f == nil && a.showsPublic() || f != nil && f.public
	f = cmp.Or(f, a.top)
	var asked *askedNavigation
	if before, redirected := f.hops[event.RedirectedRequestID]; redirected {
		if err := a.host.CheckRedirect(before.url, event.Request.URL, bodyOf(event.Request)); err != nil {
			a.refuse(event, isTop, err)
			return
		}
		fromPublic = before.fromPublic || !a.proxy.Private(before.address)
	} else if isTop && a.asked != nil {
		asked, a.asked = a.asked, nil
		a.opened[to] = true
	}
	// A sign-in flow may send the top window back to where the agent began.
	fromPublic = fromPublic && (!isTop || !a.opened[to])
	if len(f.hops) >= 1000 || f.hops == nil {
		f.hops = map[fetch.RequestID]hop{}
	}
	f.hops[event.RequestID] = hop{event.Request.URL, to, fromPublic}

	if isDocument {
		a.watchDatabases(event.Request.URL)
	}
	err := a.proxy.Admit(to, fromPublic)
	switch {
	case asked != nil && asked.answer != nil:
		a.top.incoming.posted = asked.answer.posted
		a.fulfill(event, asked.answer)
	case a.steer(event, isTop):
	case err != nil && isTop:
		a.fail(event, network.ErrorReasonAborted)
		a.loadFailed(event.Request.URL, err)
	case err != nil:
		a.fail(event, network.ErrorReasonAccessDenied)
	case isDocument && a.originIsStale(weburl.OriginOf(event.Request.URL)):
		go func() {
			a.seedElsewhere(weburl.OriginOf(event.Request.URL))
			a.proceed(event, isTop)
		}()
	default:
		a.proceed(event, isTop)
	}
}

// proceed lets a request go. The top document's is seen again with its response, so that a failure can
// leave the tab as it was and not on Chrome's error page.
func (a *attachment) proceed(event *fetch.EventRequestPaused, seeResponse bool) {
	devtools.Send(a.session, fetch.ContinueRequest, fetch.ContinueRequestParams{
		RequestID: event.RequestID, InterceptResponse: &seeResponse, Headers: a.withExtraHeader(event.Request),
	})
}

func (a *attachment) topResponded(event *fetch.EventRequestPaused) {
	header := http.Header{}
	for _, field := range event.ResponseHeaders {
		header.Add(field.Name, field.Value)
	}
	if url := event.Request.URL; a.host.TryElsewhere(url, event.Request.Method, int(event.ResponseStatusCode), engine.Header(header)) {
		a.proxy.Disconnect(address(url))
		a.fulfill(event, &answer{status: http.StatusTemporaryRedirect, header: engine.Header{"Location": {url}}})
		return
	}
	a.top.incoming.status = int(event.ResponseStatusCode)
	devtools.Send(a.session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: event.RequestID})
}

func (a *attachment) fail(event *fetch.EventRequestPaused, reason network.ErrorReason) {
	devtools.Send(a.session, fetch.FailRequest, fetch.FailRequestParams{RequestID: event.RequestID, ErrorReason: reason})
}

// blankPage names an icon, so that Chrome asks the site for none.
const blankPage = `<link rel=icon href="data:,">`

// answer is a response that Chrome is given in place of a request.
type answer struct {
	status int
	header engine.Header
	body   []byte
	posted bool
}

func (a *attachment) fulfill(event *fetch.EventRequestPaused, with *answer) {
	params := fetch.FulfillRequestParams{RequestID: event.RequestID, ResponseCode: int64(with.status), Body: with.body}
	// Chrome knows the phrases of few statuses, and takes no body for an empty one.
	params.ResponsePhrase = cmp.Or(http.StatusText(with.status), "Unknown")
	if len(params.Body) == 0 && event.ResourceType == network.ResourceTypeDocument {
		params.Body = []byte(" ")
	}
	params.ResponseHeaders = slices.DeleteFunc(entriesOf(with.header), func(entry *fetch.HeaderEntry) bool {
		return entry.Name == "Content-Encoding" || entry.Name == "Content-Length"
	})
	devtools.Send(a.session, fetch.FulfillRequest, params)
}

// explainLoad says why a document could not be loaded, which Chrome does not tell an interceptor.
func (v *visit) explainLoad(ctx context.Context, url string) error {
	server := address(url)
	err := v.proxy.Failure(server)
	if err == nil && strings.HasPrefix(url, "https:") {
		ctx, cancel := context.WithTimeout(ctx, cleanupLimit)
		defer cancel()
		err = v.proxy.Probe(ctx, server, true)
	}
	return cmp.Or(err, engine.ErrConnection.With("%s gave no reply that Chrome accepts: try again", server))
}
