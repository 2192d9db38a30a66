package network

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"wraith/internal/engine"
	"wraith/internal/web/httprules"
	"wraith/internal/web/weburl"
)

// cachedFetch implements the cache's part of https://fetch.spec.whatwg.org/#http-network-or-cache-fetch.
func (f *fetch) cachedFetch(ctx context.Context, header http.Header) (*Response, error) {
	store := &f.client.cache
	key := cacheKey{url: f.url.Href(true), credentials: f.includesCredentials()}
	cacheable := f.Method == http.MethodGet && f.Cache != "no-store" && !f.client.noCache && !isPartialOrConditional(header)
	var stored *entry
	if cacheable && f.Cache != "reload" {
		stored = store.find(key, header)
	}
	if stored != nil && f.mayUse(stored, header) && f.checkReach(stored.public) == nil {
		return stored.response(), nil
	}
	if f.Cache == "only-if-cached" {
		return nil, engine.ErrConnection.With("%s is not in the cache", f.where())
	}

	way, err := f.route(ctx)
	if err != nil {
		return nil, err
	}
	if stored != nil && stored.public != way.public {
		stored = nil
	}
	asked := header
	if stored != nil {
		asked = stored.withValidators(header)
	}
	sent := time.Now()
	response, err := f.networkFetch(ctx, way, asked)
	if err != nil {
		return nil, err
	}
	switch {
	case stored != nil && response.Status == http.StatusNotModified:
		response.Body.Close()
		stored = stored.refreshed(response.Header, sent)
		store.put(stored)
		return stored.response(), nil
	case cacheable:
		store.remove(key, header)
		// Documents are kept even when they cannot be reused, for Back.
		if fresh := newEntry(key, header, response, sent); fresh != nil && (f.navigates() || fresh.isReusable()) {
			put := store.put
			if f.navigates() {
				put = store.putDocument
			}
			response.Received(func(body []byte) {
				fresh.body = body
				put(fresh)
			})
		}
	case !httprules.IsSafeMethod(f.Method) && response.Status < 400:
		f.invalidate(response.Header)
	}
	return response, nil
}

// networkFetch is https://fetch.spec.whatwg.org/#http-network-fetch, by each way out in turn while the site refuses one.
func (f *fetch) networkFetch(ctx context.Context, way route, header http.Header) (*Response, error) {
	response, err := f.exchange(ctx, way, f.Method, header, f.Body)
	// A page's own requests are refused for its own reasons, which another proxy would not change.
	for err == nil && (f.topLevel() || f.byAgent()) && f.tryElsewhere(response.Status, response.Header) {
		response.discard()
		if way, err = f.route(ctx); err == nil {
			response, err = f.exchange(ctx, way, f.Method, header, f.Body)
		}
	}
	if err != nil {
		return nil, err
	}
	if setCookies := response.Header["Set-Cookie"]; len(setCookies) > 0 && f.includesCredentials() {
		f.client.Cookies.receive(f.cookieAccess(), setCookies...)
	}
	delete(response.Header, "Set-Cookie")
	delete(response.Header, "Set-Cookie2")
	return response, nil
}

// mayUse reports whether a stored response can be used without asking the server.
func (f *fetch) mayUse(stored *entry, header http.Header) bool {
	switch f.Cache {
	case "force-cache", "only-if-cached":
		return true
	case "no-cache":
		return false
	}
	asked := parseCacheControl(engine.Header(header))
	if asked.noCache || asked.noStore || asked.maxAge >= 0 && stored.age() >= asked.maxAge {
		return false
	}
	// A guess at freshness would hide a file that was just edited on a local server, or an update to a
	// page that the agent asks for by name.
	guess := stored.public && !f.byAgent()
	return stored.age() < stored.lifetime(guess)
}

// invalidate implements https://www.rfc-editor.org/rfc/rfc9111#section-4.4.
func (f *fetch) invalidate(header engine.Header) {
	for _, reference := range [...]string{"", header.Get("Location"), header.Get("Content-Location")} {
		if target, err := weburl.Parse(reference, f.url); err == nil && weburl.Origin(target) == f.origin {
			f.client.cache.invalidate(target.Href(true))
		}
	}
}

func isPartialOrConditional(header http.Header) bool {
	for _, name := range [...]string{"Range", "If-Modified-Since", "If-None-Match", "If-Unmodified-Since", "If-Match", "If-Range"} {
		if header[name] != nil {
			return true
		}
	}
	return false
}

// exchange sends one request to the current URL, and returns the response with its body decoded.
func (f *fetch) exchange(ctx context.Context, way route, method string, header http.Header, body []byte) (*Response, error) {
	request := &http.Request{Method: method, URL: wireURL(f.url), Header: header, ContentLength: int64(len(body))}
	if len(body) > 0 {
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	}
	received, err := f.client.roundTrip(ctx, way, request)
	if err != nil {
		return nil, err
	}
	response := &Response{public: way.public}
	response.Status, response.Header = received.StatusCode, engine.Header(received.Header)
	if received.ProtoMajor == 1 {
		_, response.StatusText, _ = strings.Cut(received.Status, " ")
	}
	if received.Body == http.NoBody || method == http.MethodHead || httprules.HasNullBody(response.Status) {
		received.Body.Close()
		response.Body = NewMemoryBody(nil)
		return response, nil
	}
	stream := &streamBody{Closer: received.Body, ctx: ctx, expected: received.ContentLength, limit: maxBody}
	codings := received.Header["Content-Encoding"]
	if stream.decoded, err = decodeContent(wireBody{ctx, request.URL.Host, received.Body}, codings); err != nil {
		received.Body.Close()
		return nil, err
	}
	if len(codings) > 0 {
		stream.expected = -1
	}
	response.Body = stream
	return response, nil
}
