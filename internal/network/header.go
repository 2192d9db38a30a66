package network

import (
	"maps"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"wraith/internal/engine"
	"wraith/internal/web/httprules"
	"wraith/internal/web/mimetype"
	"wraith/internal/web/weburl"
)

// cleanRequest copies the request's headers without those that its sender may not set. The page's
// process has done so already, but it is not trusted.
func (f *fetch) cleanRequest() error {
	if !mimetype.IsToken(f.Method) || httprules.IsForbiddenMethod(f.Method) {
		return engine.ErrInvalid.With("%q is not a method that a browser sends", shorten(f.Method))
	}
	simple := !f.byAgent() && f.Mode != "cors" && f.Mode != "same-origin"
	if simple && !httprules.IsSafelistedMethod(f.Method) {
		return engine.ErrInvalid.With("a %s request cannot use the method %s", f.Mode, f.Method)
	}
	header := make(engine.Header, len(f.Header))
	for name, values := range f.Header {
		name = http.CanonicalHeaderKey(name)
		for _, value := range values {
			switch {
			case !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value):
				return engine.ErrInvalid.With("the header %q has a name or value that HTTP does not allow", shorten(name))
			case httprules.IsTransportHeader(name), simple && !httprules.IsSafelistedHeader(name, value):
			// Chrome does not let a page set User-Agent either.
			case !f.byAgent() && (httprules.IsForbiddenHeader(name, value) || name == "User-Agent"):
			default:
				header[name] = append(header[name], value)
			}
		}
	}
	f.Header = header
	return nil
}

// wireHeader returns the headers for the current URL: the sender's, and a browser's where those are silent.
func (f *fetch) wireHeader() http.Header {
	header := f.browserHeader(f.Mode)
	header.Set("Accept", f.client.identity.Load().accept(f.Destination))
	if f.tainting == "cors" || !f.byAgent() && f.Method != http.MethodGet && f.Method != http.MethodHead {
		header.Set("Origin", f.originHeader())
	}
	if f.navigates() {
		header.Set("Upgrade-Insecure-Requests", "1")
		if f.byAgent() && isTrustworthy(f.url) {
			header.Set("Sec-Fetch-User", "?1")
		}
	}
	switch f.Cache {
	case "no-cache":
		header.Set("Cache-Control", "max-age=0")
	case "no-store", "reload":
		header.Set("Cache-Control", "no-cache")
		header.Set("Pragma", "no-cache")
	}
	if f.includesCredentials() {
		if cookies := f.client.Cookies.header(f.cookieAccess()); cookies != "" {
			header.Set("Cookie", cookies)
		}
	}
	for name, values := range f.Header {
		header[name] = []string{strings.Join(values, ", ")}
	}
	if header["Range"] != nil {
		header.Set("Accept-Encoding", "identity")
	}
	return header
}

// browserHeader returns the headers that a request and its preflight have in common.
func (f *fetch) browserHeader(mode string) http.Header {
	who := f.client.identity.Load()
	header := make(http.Header, 12)
	header.Set("User-Agent", who.userAgent)
	header.Set("Accept-Encoding", "gzip, deflate")
	if who.languages != "" {
		header.Set("Accept-Language", who.languages)
	}
	if f.Referrer != "" {
		header.Set("Referer", f.Referrer)
	}
	if isTrustworthy(f.url) {
		header.Set("Accept-Encoding", "gzip, deflate, br, zstd")
		maps.Copy(header, who.hints)
		header.Set("Sec-Fetch-Site", f.fetchSite)
		header.Set("Sec-Fetch-Mode", mode)
		header.Set("Sec-Fetch-Dest", "empty")
		if f.Destination != "" {
			header.Set("Sec-Fetch-Dest", f.Destination)
		}
	}
	return header
}

func acceptFor(destination string) string {
	switch destination {
	case "document", "iframe":
		return "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
	case "image":
		return "image/webp,image/png,image/svg+xml,image/*;q=0.8,*/*;q=0.5"
	case "style":
		return "text/css,*/*;q=0.1"
	case "json":
		return "application/json,*/*;q=0.5"
	}
	return "*/*"
}

// originHeader implements https://fetch.spec.whatwg.org/#append-a-request-origin-header.
func (f *fetch) originHeader() string {
	hidden := f.taintedOrigin
	if f.Mode != "cors" {
		switch f.ReferrerPolicy {
		case "no-referrer":
			hidden = true
		case "same-origin":
			hidden = hidden || !f.sameOrigin()
		case "", "no-referrer-when-downgrade", "strict-origin", "strict-origin-when-cross-origin":
			hidden = hidden || strings.HasPrefix(f.Origin, "https:") && !isTrustworthy(f.url)
		}
	}
	if hidden {
		return weburl.OpaqueOrigin
	}
	return f.Origin
}

// determineFetchSite implements https://w3c.github.io/webappsec-fetch-metadata/#sec-fetch-site-header.
func (f *fetch) determineFetchSite() string {
	switch {
	case f.byAgent():
		return "none"
	case f.fetchSite == "cross-site" || !sameSite(f.Origin, f.origin):
		return "cross-site"
	case f.fetchSite == "same-site" || !f.sameOrigin():
		return "same-site"
	}
	return "same-origin"
}

// determineReferrer implements https://w3c.github.io/webappsec-referrer-policy/#determine-requests-referrer.
func (f *fetch) determineReferrer() string {
	if f.Referrer == "" {
		return ""
	}
	source, err := weburl.Parse(f.Referrer, nil)
	if err != nil || !weburl.IsHTTP(source) {
		return ""
	}
	takeLogin(source)
	full, origin := source.Href(true), weburl.Origin(source)
	same, downgrade := origin == f.origin, isTLS(source) && !isTrustworthy(f.url)
	if origin += "/"; len(full) > 4096 {
		full = origin
	}
	choose := func(condition bool, yes, no string) string {
		if condition {
			return yes
		}
		return no
	}
	switch f.ReferrerPolicy {
	case "no-referrer":
		return ""
	case "origin":
		return origin
	case "unsafe-url":
		return full
	case "strict-origin":
		return choose(downgrade, "", origin)
	case "same-origin":
		return choose(same, full, "")
	case "origin-when-cross-origin":
		return choose(same, full, origin)
	case "no-referrer-when-downgrade":
		return choose(downgrade, "", full)
	}
	return choose(same, full, choose(downgrade, "", origin))
}

// splitList returns the items of a header whose values are comma-separated lists.
func splitList(values []string) []string {
	var items []string
	for _, value := range values {
		for _, item := range mimetype.SplitHeader(value) {
			if item != "" {
				items = append(items, item)
			}
		}
	}
	return items
}
