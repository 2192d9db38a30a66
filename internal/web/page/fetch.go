package page

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/csp"
	"wraith/internal/web/eventloop"
	"wraith/internal/web/html"
	"wraith/internal/web/httprules"
	"wraith/internal/web/mimetype"
	"wraith/internal/web/weburl"
)

func (w *Window) setReferrerPolicy(list string) {
	if policy := httprules.ReferrerPolicy(list); policy != "" {
		w.referrerPolicy = policy
	}
}

// Prepare fills in what a request takes from the window that makes it.
func (w *Window) Prepare(request *engine.Request) {
	w.Restrict(request, w.policies)
	request.Tab, request.Origin, request.TopOrigin = w.Frame.Tab.ID, w.Origin, w.TopOrigin()
	if request.Referrer == "" {
		request.Referrer, _ = w.cookieURL()
	}
	if request.ReferrerPolicy == "" {
		request.ReferrerPolicy = w.referrerPolicy
	}
}

// Send fetches a prepared request, and reports its failure to the agent. Any goroutine may call it.
func (w *Window) Send(ctx context.Context, request *engine.Request) (*engine.Response, error) {
	response, err := w.Browser.fetch(ctx, request)
	if err != nil && ctx.Err() == nil {
		w.Report(engine.Event{Kind: engine.RequestFailed, URL: request.URL, Text: err.Error()})
	} else if err == nil && response.Status >= http.StatusBadRequest {
		w.Report(engine.Event{Kind: engine.RequestFailed, URL: request.URL, Status: response.Status})
	}
	return response, err
}

func (b *Browser) fetch(ctx context.Context, request *engine.Request) (*engine.Response, error) {
	if strings.HasPrefix(request.URL, "blob:") {
		return b.Blobs.respond(request)
	}
	return b.Host.Fetch(ctx, request)
}

// Load fetches a resource whole, and calls done in a task.
func (w *Window) Load(request *engine.Request, hold eventloop.Hold, done func(*Resource)) *eventloop.Pending {
	w.Prepare(request)
	blob := w.FindBlob(request.URL) // now, since pages revoke a URL as soon as they have used it
	return w.Scope.Go(request.URL, hold, func(ctx context.Context) func() {
		if response, err := blob.Respond(request); err == nil {
			return func() { done(&Resource{Response: response, Data: blob.Bytes}) }
		}
		resource := w.read(ctx, request)
		return func() { done(resource) }
	})
}

func (w *Window) read(ctx context.Context, request *engine.Request) *Resource {
	response, err := w.Send(ctx, request)
	if err != nil {
		return &Resource{Err: err}
	}
	body := bytes.NewBuffer(make([]byte, 0, sizeHint(response)))
	_, err = io.Copy(body, response.Body)
	if err = errors.Join(err, response.Body.Close()); err != nil {
		if ctx.Err() == nil {
			w.Report(engine.Event{Kind: engine.RequestFailed, URL: request.URL, Text: err.Error()})
		}
		return &Resource{Err: err}
	}
	return &Resource{Response: response, Data: body.Bytes()}
}

// sizeHint is the room to make for a body. A server's word is good for only so much.
func sizeHint(response *engine.Response) int {
	length, _ := strconv.Atoi(response.Header.Get("Content-Length"))
	return min(max(length, 0), 16<<20) + bytes.MinRead
}

// OK reports whether the resource arrived, with a status of success.
func (r *Resource) OK() bool { return r.Err == nil && r.Status >= 200 && r.Status <= 299 }

// mediaType returns a response's MIME type essence and charset, either of which may be empty.
func mediaType(response *engine.Response) (essence, charset string) {
	parsed, ok := mimetype.Extract(response.Header["Content-Type"])
	if !ok {
		return "", ""
	}
	return parsed.Essence, parsed.Get("charset")
}

type preloadKey struct {
	url, destination string
	Options
}

// preload is a request of an element, which may have been made before the element was.
type preload struct {
	pending  *eventloop.Pending
	resource *Resource
	waiting  []func(*Resource)
	script   *Script // that was decoded from it ahead of need
}

// await calls done in a task, once the resource is there.
func (p *preload) await(w *Window, done func(*Resource)) {
	if p.resource == nil {
		p.waiting = append(p.waiting, done)
	} else {
		w.Scope.Queue(func() { done(p.resource) })
	}
}

// request implements https://html.spec.whatwg.org/#create-a-potential-cors-request.
func (key preloadKey) request() *engine.Request {
	request := &engine.Request{
		URL: key.url, Destination: key.destination, Mode: "cors", Integrity: key.Integrity, ReferrerPolicy: key.ReferrerPolicy,
	}
	if key.CrossOrigin != "anonymous" {
		request.Credentials = "include"
	}
	if key.CrossOrigin == "" {
		request.Mode = "no-cors"
	}
	return request
}

func (w *Window) preload(key preloadKey) *preload {
	if started := w.preloads[key]; started != nil {
		return started
	}
	started := new(preload)
	request := key.request()
	if w.policies != nil {
		w.restrict(request, w.policies, csp.DirectiveFor(key.destination), key.pass)
	}
	started.pending = w.Load(request, eventloop.Briefly, func(resource *Resource) {
		started.resource = resource
		for _, done := range started.waiting {
			done(resource)
		}
	})
	if w.preloads == nil {
		w.preloads = map[preloadKey]*preload{}
	}
	w.preloads[key] = started
	return started
}

// loadFor fetches an element's resource, or takes it from the preloads. It calls done in a task.
func (w *Window) loadFor(key preloadKey, hold eventloop.Hold, done func(*Resource)) {
	started := w.preload(key)
	delete(w.preloads, key)
	started.await(w, done)
	started.pending.SetHold(hold)
}

// preloadAhead starts the requests that parsing the markup will make.
func (w *Window) preloadAhead(markup string) {
	base, baseSeen := w.BaseURL(), false
	defer func(enforced csp.List) { w.policies = enforced }(w.policies)
	w.policies = slices.Concat(w.policies, w.policiesAhead) // as they will be when the parser gets there
	for found := range html.Preloads(markup, w.scripting()) {
		if found.Kind == html.PreloadPolicy {
			added := w.parsePolicies(found.URL)
			w.policies, w.policiesAhead = append(w.policies, added...), append(w.policiesAhead, added...)
			continue
		}
		url, err := weburl.Parse(found.URL, base)
		if err != nil {
			continue
		}
		options := Options{CrossOrigin: found.CrossOrigin, Integrity: found.Integrity, ReferrerPolicy: httprules.ReferrerPolicy(found.ReferrerPolicy)}
		if w.policies != nil {
			var allowed bool
			if options.pass, allowed = w.passAhead(found, url); !allowed {
				continue
			}
		}
		switch found.Kind {
		case html.PreloadBase:
			if !baseSeen {
				base, baseSeen = url, true
			}
		case html.PreloadSheet:
			w.preload(preloadKey{url.String(), "style", options})
		case html.PreloadScript, html.PreloadModule:
			w.preloadScript(url, found.Kind == html.PreloadModule, options)
		}
	}
}
