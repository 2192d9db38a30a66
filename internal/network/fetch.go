package network

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/csp"
	"wraith/internal/web/httprules"
	"wraith/internal/web/weburl"
	"wraith/internal/web/wtf8"
)

const maxRedirects = 20

// Response is a response as its requester may see it, with what only the host may know.
type Response struct {
	engine.Response
	// Private says that the server marked it private or no-store.
	Private bool
	// public says that it came from a public address.
	public bool
}

// fetch is one request on its way through redirects. Its Request is a copy, with the standard's
// defaults filled in.
type fetch struct {
	engine.Request
	client *Client

	url    *weburl.URL // the current one, without credentials
	origin string      // of url

	tainting      string // "basic", "cors" or "opaque"
	taintedOrigin bool   // a redirect has hidden the requester's origin
	redirects     int
	fromPublic    bool   // the requester, or a server that redirected it, is public
	fetchSite     string // Sec-Fetch-Site, over the whole chain
	offered       *login // the credentials that a URL of the chain gave for origin
}

// Fetch implements https://fetch.spec.whatwg.org/#concept-fetch. It returns at the response's head,
// and the caller closes the body.
func (c *Client) Fetch(ctx context.Context, request *engine.Request) (*Response, error) {
	f, err := c.newFetch(request)
	if err != nil {
		return nil, err
	}
	if f.Mode == "websocket" {
		if err := f.applyPolicy(); err != nil {
			return nil, err
		}
		return f.openSocket(ctx)
	}
	if err := f.cleanRequest(); err != nil {
		return nil, err
	}
	response, err := f.follow(ctx)
	if err != nil {
		return nil, err
	}
	if err := f.finish(response); err != nil {
		response.Body.Close()
		return nil, err
	}
	return response, nil
}

func (c *Client) newFetch(request *engine.Request) (*fetch, error) {
	target, err := weburl.Parse(request.URL, nil)
	if err != nil {
		return nil, engine.ErrInvalid.With("%q is not a valid URL", shorten(hideLogin(request.URL)))
	}
	f := &fetch{Request: *request, client: c, tainting: "basic", fromPublic: c.provenance.isPublic(request)}
	f.Method = cmp.Or(f.Method, http.MethodGet)
	f.Mode = cmp.Or(f.Mode, "no-cors")
	f.TopOrigin = cmp.Or(f.TopOrigin, f.Origin)
	if f.navigates() {
		f.Credentials = cmp.Or(f.Credentials, "include")
	}
	f.moveTo(target)
	return f, nil
}

func (f *fetch) byAgent() bool   { return f.Origin == "" }
func (f *fetch) navigates() bool { return f.Mode == "navigate" }
func (f *fetch) topLevel() bool  { return f.navigates() && f.Destination != "iframe" }

func (f *fetch) sameOrigin() bool {
	return f.byAgent() || f.Origin == f.origin && f.origin != weburl.OpaqueOrigin
}

func (f *fetch) includesCredentials() bool {
	return f.Credentials == "include" || f.Credentials != "omit" && f.tainting == "basic"
}

// moveTo makes target the current URL, and takes any credentials out of it.
func (f *fetch) moveTo(target *weburl.URL) {
	origin := weburl.Origin(target)
	if origin != f.origin {
		f.offered = nil
	}
	if offered := takeLogin(target); offered != nil {
		f.offered = offered
	}
	f.url, f.origin = target, origin
}

// follow is https://fetch.spec.whatwg.org/#main-fetch up to the response, for each URL of the chain.
func (f *fetch) follow(ctx context.Context) (*Response, error) {
	for {
		if err := f.applyPolicy(); err != nil {
			return nil, err
		}
		if !weburl.IsHTTP(f.url) {
			return f.schemeFetch()
		}
		if err := f.checkMixedContent(); err != nil {
			return nil, err
		}
		if err := f.decideTainting(); err != nil {
			return nil, err
		}
		f.Referrer = f.determineReferrer()
		f.fetchSite = f.determineFetchSite()
		response, err := f.httpFetch(ctx)
		if err != nil {
			return nil, err
		}
		f.noteDocument(response.public)
		if !httprules.IsRedirect(response.Status) {
			return response, nil
		}
		switch {
		case f.Redirect == "error":
			response.discard()
			return nil, engine.ErrBlocked.With("%s redirects, and the request forbids that", f.where())
		case f.Redirect == "manual":
			if !f.navigates() && !f.byAgent() {
				f.tainting = "opaqueredirect"
			}
			return response, nil
		case response.Header.Get("Location") == "":
			return response, nil
		}
		response.discard()
		if err := f.redirect(response); err != nil {
			return nil, err
		}
	}
}

func (f *fetch) decideTainting() error {
	switch {
	case f.navigates(), f.sameOrigin() && f.tainting == "basic":
	case f.Mode == "same-origin":
		return engine.ErrBlocked.With("%s is not of the origin %s, which the request requires", f.where(), f.Origin)
	case f.Mode == "cors":
		f.tainting = "cors"
	case f.Redirect == "error" || f.Redirect == "manual":
		return engine.ErrInvalid.With("a no-cors request to another origin must follow redirects")
	default:
		f.tainting = "opaque"
	}
	return nil
}

// httpFetch implements https://fetch.spec.whatwg.org/#concept-http-fetch, without the redirect.
func (f *fetch) httpFetch(ctx context.Context) (*Response, error) {
	if route := f.client.Traffic.Route(f.Method, f.url.Href(true)); route != nil {
		return f.routedFetch(ctx, route)
	}
	if f.tainting == "cors" {
		if err := f.preflight(ctx); err != nil {
			return nil, err
		}
	}
	response, err := f.authenticatedFetch(ctx)
	if err != nil {
		return nil, err
	}
	switch f.tainting {
	case "cors":
		err = f.checkCORS(response.Header)
	case "opaque":
		err = f.checkResourcePolicy(response.Header)
	}
	if err != nil {
		response.discard()
		return nil, err
	}
	return response, nil
}

// redirect implements https://fetch.spec.whatwg.org/#http-redirect-fetch.
func (f *fetch) redirect(response *Response) error {
	location := response.Header.Get("Location")
	if _, fragment, has := strings.Cut(f.url.String(), "#"); has && !strings.Contains(location, "#") {
		location += "#" + fragment
	}
	target, err := weburl.Parse(location, f.url)
	if err != nil || !weburl.IsHTTP(target) {
		return engine.ErrBlocked.With("%s redirects to %q, which is not an http or https URL", f.where(), shorten(hideLogin(location)))
	}
	if f.redirects++; f.redirects > maxRedirects {
		return engine.ErrLimit.With("%s redirects more than %d times, probably in a loop", f.where(), maxRedirects)
	}
	targetOrigin := weburl.Origin(target)
	if f.Mode == "cors" && hasLogin(target) && (f.tainting == "cors" || targetOrigin != f.Origin) {
		return engine.ErrBlocked.With("CORS: %s redirects to a URL with credentials", f.where())
	}
	if status := response.Status; status <= 302 && f.Method == http.MethodPost || status == 303 && f.Method != http.MethodHead {
		f.Method, f.Body = http.MethodGet, nil
		for _, name := range [...]string{"Content-Encoding", "Content-Language", "Content-Location", "Content-Type"} {
			delete(f.Header, name)
		}
	}
	if targetOrigin != f.origin {
		delete(f.Header, "Authorization")
		delete(f.Header, "Cookie")
		f.taintedOrigin = f.taintedOrigin || !f.sameOrigin()
	}
	f.ReferrerPolicy = cmp.Or(httprules.ReferrerPolicy(response.Header["Referrer-Policy"]...), f.ReferrerPolicy)
	f.fromPublic = f.fromPublic || response.public
	from := f.url
	if f.moveTo(target); from.Query() == "" && len(f.Body) == 0 {
		return nil
	}
	if err = f.client.CheckRedirect(from.String(), target.String(), f.Body); err != nil {
		f.client.Traffic.Begin(f.described(nil)).Fail(err.Error())
	}
	return err
}

// finish is the rest of main fetch: the last checks, and the filter.
func (f *fetch) finish(response *Response) error {
	response.URL, response.Type = f.url.String(), f.tainting
	response.Redirected, response.Posted = f.redirects > 0, f.Method == http.MethodPost
	directives := parseCacheControl(response.Header)
	response.Private = directives.noStore || directives.private
	if err := f.checkType(response); err != nil {
		return err
	}
	if err := f.checkFraming(response.Header); err != nil {
		return err
	}
	if f.Integrity != "" {
		if f.tainting != "basic" && f.tainting != "cors" {
			return engine.ErrBlocked.With("the integrity of %s cannot be checked without CORS", f.where())
		}
		data, err := response.Buffer()
		if err != nil {
			return err
		}
		if !csp.MatchesIntegrity(data, f.Integrity) {
			return engine.ErrBlocked.With("%s does not match its integrity attribute", f.where())
		}
	}
	f.filter(response)
	return nil
}

// where names the current URL in a message. The query is left out: after a redirect it may hold a
// token that the requester must not see.
func (f *fetch) where() string {
	address, _, _ := strings.Cut(f.url.Href(true), "?")
	return shorten(address)
}

func shorten(text string) string { return wtf8.Clip(text, 200) }
