package network

import (
	"cmp"
	"context"
	"net/http"

	"wraith/internal/engine"
	"wraith/internal/network/traffic"
)

// watchedFetch is cachedFetch with the session's extra headers, and recorded.
func (f *fetch) watchedFetch(ctx context.Context, header http.Header) (*Response, error) {
	for name, values := range f.client.Traffic.ExtraHeader(f.origin) {
		if !f.byAgent() || f.Header[name] == nil {
			header[name] = values
		}
	}
	request := f.described(header)
	if err := f.client.Traffic.AwaitRelease(ctx, request); err != nil {
		return nil, err
	}
	record := f.client.Traffic.Begin(request)
	record.EndWith(ctx)
	response, err := f.cachedFetch(ctx, header)
	if err != nil {
		record.Fail(err.Error())
		return nil, err
	}
	record.Respond(response.Status, response.Header)
	if record.KeepsBody() {
		response.Received(record.Finish)
	}
	if stream, ok := response.Body.(*streamBody); ok {
		stream.overflowed = record.Overflow
	}
	return response, nil
}

func (f *fetch) described(header http.Header) traffic.Request {
	kind := cmp.Or(f.Destination, traffic.Fetch)
	if f.topLevel() {
		kind = traffic.Document
	} else if f.byAgent() && f.Destination == "" {
		kind = traffic.Direct
	}
	return traffic.Request{
		Tab: f.Tab, Kind: kind, Method: f.Method, URL: f.url.Href(true), Header: engine.Header(header), Body: f.Body,
		Redirected: f.redirects > 0,
	}
}

// routedFetch answers in the server's place. Nothing of it reaches the cache or the cookie jar.
func (f *fetch) routedFetch(ctx context.Context, route *traffic.Route) (*Response, error) {
	record := f.client.Traffic.Begin(f.described(f.wireHeader()))
	record.Answer(route)
	if route.Block {
		return nil, engine.ErrBlocked.With("%s is %s", f.where(), traffic.Blocked)
	}
	response := &Response{public: f.fromPublic}
	if f.navigates() {
		// The page may reach what the real one could.
		way, err := f.route(ctx)
		response.public = err != nil || way.public
	}
	response.Status, response.StatusText = route.Status, http.StatusText(route.Status)
	response.Header, response.Body = route.HeaderFor(f.Origin), NewMemoryBody(route.Body)
	return response, nil
}
