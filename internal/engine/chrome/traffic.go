package chrome

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"wraith/internal/engine"
	"wraith/internal/engine/chrome/devtools"
	"wraith/internal/network/traffic"
	"wraith/internal/web/weburl"
)

const (
	// maxBufferedBytes is how much of a target's latest bodies Chrome keeps for us to ask for.
	maxBufferedBytes = 16 << 20
	// maxOpenRecords bounds the records of requests whose end Chrome never tells.
	maxOpenRecords = 2000
)

// recorded is one request of a redirect chain, in the Host's record.
type recorded struct {
	traffic.Record
	url, kind string
	// refusal says why the request was not sent.
	refusal string
}

// steer gives a request the answer that another engine received for it, or else records it and gives it to the session's
// route for it. It says whether it is answered.
func (a *attachment) steer(event *fetch.EventRequestPaused, isTop bool) (routed bool) {
	request, monitor := event.Request, a.host.Traffic()
	header := headerOf(request.Headers)
	if method := header.Get("Access-Control-Request-Method"); method != "" && request.Method == http.MethodOptions {
		if routed = monitor.Route(method, request.URL) != nil; routed {
			allowed := (&traffic.Route{Header: engine.Header{
				"Access-Control-Allow-Methods": {method}, "Access-Control-Allow-Headers": header["Access-Control-Request-Headers"],
			}}).HeaderFor(header.Get("Origin"))
			a.fulfill(event, &answer{status: http.StatusNoContent, header: allowed})
		}
		return routed
	}
	if !isTop {
		switch earlier, err := monitor.TakeAnswer(a.id, request.Method, request.URL, bodyOf(request)); {
		case err != nil:
			a.refuse(event, false, err)
			return true
		case earlier != nil:
			a.fulfill(event, &answer{status: earlier.Status, header: earlier.Header, body: earlier.Body})
			return true
		}
	}
	maps.Copy(header, monitor.ExtraHeader(weburl.OriginOf(request.URL)))
	record := a.record(event, header, isTop)
	route := monitor.Route(request.Method, request.URL)
	if route == nil {
		return false
	}
	record.Answer(route)
	with := &answer{status: route.Status, header: route.HeaderFor(header.Get("Origin")), body: route.Body}
	switch {
	case route.Block && isTop:
		a.fail(event, network.ErrorReasonAborted)
		a.loadFailed(request.URL, engine.ErrBlocked.With("%s is %s", request.URL, traffic.Blocked))
	case route.Block:
		a.fail(event, network.ErrorReasonBlockedByClient)
	case event.ResourceType == network.ResourceTypeDocument:
		go func() {
			ctx, cancel := context.WithTimeout(context.Background(), cleanupLimit)
			defer cancel()
			_ = a.proxy.Probe(ctx, address(request.URL), false) // the page may reach what the real one could
			a.fulfill(event, with)
		}()
	default:
		a.fulfill(event, with)
	}
	return true
}

// refuse fails a request, and records why.
func (a *attachment) refuse(event *fetch.EventRequestPaused, isTop bool, why error) {
	a.record(event, headerOf(event.Request.Headers), isTop).Fail(why.Error())
	if isTop {
		a.fail(event, network.ErrorReasonAborted)
		a.loadFailed(event.Request.URL, why)
		return
	}
	chain := a.records[event.NetworkID]
	chain[len(chain)-1].refusal = why.Error()
	a.fail(event, network.ErrorReasonBlockedByClient)
}

func (a *attachment) record(event *fetch.EventRequestPaused, header engine.Header, isTop bool) traffic.Record {
	request := traffic.Request{
		Tab: a.id, Kind: kindOf(event.ResourceType, isTop), Method: event.Request.Method, URL: event.Request.URL,
		Header: header, Body: bodyOf(event.Request), Redirected: event.RedirectedRequestID != "",
	}
	record := a.host.Traffic().Begin(request)
	if len(a.records) >= maxOpenRecords {
		clear(a.records)
	}
	a.records[event.NetworkID] = append(a.records[event.NetworkID], recorded{Record: record, url: request.URL, kind: request.Kind})
	return record
}

func bodyOf(request *network.Request) (body []byte) {
	for _, entry := range request.PostDataEntries {
		body = append(body, entry.Bytes...)
	}
	return body
}

func kindOf(resource network.ResourceType, isTop bool) string {
	switch resource {
	case "Document":
		if !isTop {
			return "iframe"
		}
	case "XHR", "Fetch", "EventSource", "Ping":
		return traffic.Fetch
	case "Stylesheet":
		return "style"
	}
	return strings.ToLower(string(resource))
}

// headerOf reads Chrome's form of a header, in which line feeds separate the values of a name.
func headerOf(fields network.Headers) engine.Header {
	header := make(engine.Header, len(fields))
	for name, value := range fields {
		if text, ok := value.(string); ok {
			header[http.CanonicalHeaderKey(name)] = strings.Split(text, "\n")
		}
	}
	return header
}

func entriesOf(header engine.Header) (entries []*fetch.HeaderEntry) {
	for name, values := range header {
		for _, value := range values {
			entries = append(entries, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	return entries
}

// withExtraHeader returns a request's header with what the session adds for its origin, or nil if that is nothing.
func (a *attachment) withExtraHeader(request *network.Request) []*fetch.HeaderEntry {
	extra := a.host.Traffic().ExtraHeader(weburl.OriginOf(request.URL))
	if len(extra) == 0 {
		return nil
	}
	header := headerOf(request.Headers)
	if header["Access-Control-Request-Method"] != nil {
		return nil
	}
	maps.Copy(header, extra)
	delete(header, "Cookie") // Chrome adds it again
	return entriesOf(header)
}

// recordHead finds its request by the URL, since Chrome may ask about a chain's next request first.
func (v *visit) recordHead(id network.RequestID, response *network.Response) {
	chain := v.records[id]
	i := slices.IndexFunc(chain, func(r recorded) bool { return r.url == response.URL })
	if i >= 0 {
		chain[i].Respond(int(response.Status), headerOf(response.Headers))
		chain[i].url = ""
	}
}

func (v *visit) endRecord(id network.RequestID) (last recorded, ok bool) {
	chain := v.records[id]
	if delete(v.records, id); len(chain) == 0 {
		return last, false
	}
	return chain[len(chain)-1], true
}

// finished ends a request once the answer to a call is recorded, since the page's next navigation takes it away.
func (a *attachment) finished(event *network.EventLoadingFinished) {
	record, ok := a.endRecord(event.RequestID)
	load := func(ctx context.Context) ([]byte, error) {
		got, err := devtools.Call(ctx, a.session, network.GetResponseBody, network.GetResponseBodyParams{RequestID: event.RequestID})
		return got.Body, err
	}
	switch {
	case ok && record.kind == traffic.Fetch:
		go func() {
			ctx, cancel := context.WithTimeout(context.Background(), cleanupLimit)
			defer cancel()
			if body, err := load(ctx); err == nil {
				record.Finish(body)
			}
			a.locked(func() { a.requestEnded(event.RequestID) })
		}()
		return
	case ok && record.KeepsBody():
		record.FinishLater(load)
	}
	a.requestEnded(event.RequestID)
}

// failureText says why a request failed, in the Host's words where it knows.
func (v *visit) failureText(event *network.EventLoadingFailed, url string) string {
	switch err := v.proxy.Failure(address(url)); {
	case event.CorsErrorStatus != nil:
		return "blocked by CORS (" + string(event.CorsErrorStatus.CorsError) + ")"
	case strings.HasPrefix(event.ErrorText, "net::ERR_BLOCKED_BY_CLIENT"):
		return traffic.Blocked
	case err != nil:
		return err.Error()
	}
	return cmp.Or(event.ErrorText, "the request failed")
}
