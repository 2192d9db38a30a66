// Package weburl gives URLs, origins and sites as https://url.spec.whatwg.org defines them. It imports only ascii and wtf8
// of Wraith.
package weburl

import (
	"net/netip"
	"strings"

	"github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/publicsuffix"

	"wraith/internal/web/wtf8"
)

// URL is a parsed URL. One that is shared is never changed: Clone it first.
type URL = url.Url

// OpaqueOrigin is the serialization of every opaque origin.
const OpaqueOrigin = "null"

// Parse parses a URL, relative to base unless that is nil.
func Parse(text string, base *URL) (*URL, error) {
	if base == nil {
		return url.Parse(wtf8.Scalar(text))
	}
	return base.Parse(wtf8.Scalar(text))
}

// Blank returns about:blank.
func Blank() *URL {
	blank, _ := url.Parse("about:blank")
	return blank
}

// IsAbout reports whether u is about:name, with any query and fragment.
func IsAbout(u *URL, name string) bool { return u.Scheme() == "about" && u.Pathname() == name }

// IsHTTP reports whether u's scheme is http or https.
func IsHTTP(u *URL) bool { return u.Scheme() == "http" || u.Scheme() == "https" }

// HasFragment reports whether u has a fragment, even an empty one.
func HasFragment(u *URL) bool { return strings.Contains(u.Href(false), "#") }

// Origin serializes https://url.spec.whatwg.org/#concept-url-origin.
func Origin(u *URL) string {
	switch u.Scheme() {
	case "http", "https", "ws", "wss", "ftp":
		return u.Scheme() + "://" + u.Host()
	case "blob":
		if inner, err := url.Parse(u.Pathname()); err == nil && IsHTTP(inner) {
			return Origin(inner)
		}
	}
	return OpaqueOrigin
}

// OriginOf is Origin for a URL's text. What is no URL has an opaque origin.
func OriginOf(text string) string {
	u, err := Parse(text, nil)
	if err != nil {
		return OpaqueOrigin
	}
	return Origin(u)
}

// WithoutFragment cuts a serialized URL before its "#".
func WithoutFragment(text string) string {
	text, _, _ = strings.Cut(text, "#")
	return text
}

// WithoutAnchor is WithoutFragment, except that it keeps a fragment that chooses a page of an app: "#/…" or "#!…".
func WithoutAnchor(text string) string {
	if address, fragment, _ := strings.Cut(text, "#"); !strings.HasPrefix(fragment, "/") && !strings.HasPrefix(fragment, "!") {
		return address
	}
	return text
}

// SplitOrigin returns the scheme and host name of a serialized origin; both are empty if it is opaque.
func SplitOrigin(origin string) (scheme, hostname string) {
	scheme, hostname, found := strings.Cut(origin, "://")
	if !found {
		return "", ""
	}
	if colon := strings.LastIndexByte(hostname, ':'); colon > strings.LastIndexByte(hostname, ']') {
		hostname = hostname[:colon]
	}
	return scheme, hostname
}

// Site returns the scheme and registrable domain of a serialized origin.
// https://html.spec.whatwg.org/#obtain-a-site
func Site(origin string) string {
	scheme, hostname := SplitOrigin(origin)
	if scheme == "" {
		return OpaqueOrigin
	}
	if _, isAddress := Address(hostname); !isAddress {
		if domain, err := publicsuffix.EffectiveTLDPlusOne(hostname); err == nil {
			hostname = domain
		}
	}
	return scheme + "://" + hostname
}

// Address returns the IP address that a serialized host name is, if it is one.
func Address(hostname string) (netip.Addr, bool) {
	address, err := netip.ParseAddr(strings.Trim(hostname, "[]"))
	return address, err == nil
}

// IsLocalhost reports whether a host name is one that RFC 6761 reserves for loopback.
func IsLocalhost(hostname string) bool {
	hostname = strings.TrimSuffix(hostname, ".")
	return hostname == "localhost" || strings.HasSuffix(hostname, ".localhost")
}

// IsLoopback reports whether a serialized host name is a loopback address or a name for one.
func IsLoopback(hostname string) bool {
	address, ok := Address(hostname)
	return ok && address.IsLoopback() || IsLocalhost(hostname)
}

// Trustworthy implements https://w3c.github.io/webappsec-secure-contexts/#is-origin-trustworthy.
func Trustworthy(origin string) bool {
	scheme, hostname := SplitOrigin(origin)
	return scheme == "https" || scheme == "wss" || IsLoopback(hostname)
}
