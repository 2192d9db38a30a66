package csp

import (
	"cmp"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/ascii"
	"wraith/internal/web/weburl"
)

// Check fails if one of a request's source lists lacks a URL, which is its own or one that it was redirected to.
func Check(rules []engine.SourceList, url string, redirected bool) error {
	for _, rule := range rules {
		if !Allows(rule, url, redirected) {
			return engine.ErrBlocked.With("the page's Content-Security-Policy forbids it (%s)", rule.Directive)
		}
	}
	return nil
}

// Upgraded implements https://w3c.github.io/webappsec-upgrade-insecure-requests/#upgrade-request, but for loopback.
func Upgraded(address string) string {
	if rest, insecure := strings.CutPrefix(address, "http:"); insecure && !weburl.Trustworthy(weburl.OriginOf(address)) {
		return "https:" + rest
	}
	return address
}

// Allows implements https://w3c.github.io/webappsec-csp/#match-url-to-source-list.
func Allows(rule engine.SourceList, address string, redirected bool) bool {
	if ascii.HasPrefixFold(address, "data:") {
		address = "data:," // the rest may be long, and decides nothing
	}
	url, err := weburl.Parse(address, nil)
	if err != nil {
		return false
	}
	selfScheme, _ := weburl.SplitOrigin(rule.Self)
	return hasSource(rule, func(expression string) bool {
		switch {
		case expression == "*":
			return weburl.IsHTTP(url) || url.Scheme() == selfScheme
		case expression[0] == '\'':
			return ascii.EqualFold(expression, "'self'") && matchesHostSource(rule.Self, "", url, true)
		case strings.IndexByte(expression, ':') == len(expression)-1:
			return matchesScheme(expression[:len(expression)-1], url.Scheme())
		}
		return matchesHostSource(expression, selfScheme, url, redirected)
	})
}

func matchesScheme(pattern, scheme string) bool {
	switch pattern = ascii.Lower(pattern); pattern {
	case "http", "ws":
		return scheme == "http" || scheme == "https"
	case "wss":
		return scheme == "https"
	}
	return pattern == scheme
}

// matchesHostSource matches an expression of the form [scheme://]host[:port][/path]. The path of a redirect's
// target is not looked at, or a page could learn it.
func matchesHostSource(expression, defaultScheme string, url *weburl.URL, redirected bool) bool {
	scheme, rest, hasScheme := strings.Cut(expression, "://")
	if !hasScheme {
		scheme, rest = defaultScheme, expression
	}
	authority, path, hasPath := strings.Cut(rest, "/")
	host, port := ascii.Lower(authority), ""
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		host, port = host[:colon], host[colon+1:]
	}
	usual := map[string]string{"http": "80", "https": "443"}[url.Scheme()]
	actual := cmp.Or(url.Port(), usual)
	switch {
	case url.Hostname() == "" || !matchesScheme(scheme, url.Scheme()):
		return false
	case host != "*" && host != url.Hostname() && (!strings.HasPrefix(host, "*.") || !strings.HasSuffix(url.Hostname(), host[1:])):
		return false
	case port != "*" && cmp.Or(port, usual) != actual && (port != "80" || actual != "443"):
		return false
	case !hasPath || redirected:
		return true
	}
	path, _, _ = strings.Cut(weburl.WithoutFragment(path), "?")
	wanted, own := weburl.PercentDecode("/"+path), weburl.PercentDecode(url.Pathname())
	return own == wanted || strings.HasSuffix(wanted, "/") && strings.HasPrefix(own, wanted)
}
