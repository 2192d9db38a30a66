package chrome

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"wraith/internal/engine"
	"wraith/internal/engine/chrome/devtools"
	"wraith/internal/web/weburl"
)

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
