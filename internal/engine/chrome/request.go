package chrome

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"wraith/internal/engine"
	"wraith/internal/engine/chrome/devtools"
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
