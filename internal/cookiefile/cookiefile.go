// Package cookiefile reads and writes Playwright's storage state and Netscape's cookies.txt. It
// imports engine and weburl.
package cookiefile

import (
	"bytes"
	"strings"
	"time"

	"wraith/internal/engine"
	"wraith/internal/web/weburl"
)

// State is what such a file holds.
type State struct {
	Cookies []engine.Cookie
	Origins []Origin
	// Databases counts the IndexedDB databases in the file, which are not read.
	Databases int
}

// Origin is the localStorage of an origin.
type Origin struct {
	Origin string
	Items  []engine.StorageItem
}

// Parse reads a file of either format, in UTF-8. JSON may also be a bare list of cookies, as browser
// extensions export. An error names the line or the cookie, and never quotes a value.
func Parse(text []byte) (State, error) {
	switch start := bytes.TrimSpace(text); {
	case len(start) == 0:
		return State{}, engine.ErrInvalid.With("the file is empty")
	case start[0] == '{' || start[0] == '[' && !bytes.HasPrefix(start, []byte("[::")):
		return parseJSON(text, start[0] == '[')
	}
	return parseNetscape(text)
}

// SetDomain sets a cookie's domain from the way that files and people write one: with a leading dot
// if subdomains get the cookie too.
func SetDomain(cookie *engine.Cookie, domain string) bool {
	domain, shared := strings.CutPrefix(strings.TrimSpace(domain), ".")
	if strings.Count(domain, ":") > 1 && domain[0] != '[' {
		domain = "[" + domain + "]"
	}
	url, err := weburl.Parse("http://"+domain, nil)
	if err != nil || domain == "" || strings.ContainsAny(domain, `/\?#@`) || strings.HasPrefix(url.Hostname(), ".") {
		return false
	}
	_, isAddress := weburl.Address(url.Hostname())
	cookie.Domain, cookie.HostOnly = url.Hostname(), !shared || isAddress
	return true
}

// Domain is the reverse of SetDomain.
func Domain(cookie engine.Cookie) string {
	if cookie.HostOnly {
		return cookie.Domain
	}
	return "." + cookie.Domain
}

// expiry reads seconds since 1970. Zero and less mean a session cookie.
func expiry(seconds float64) time.Time {
	const year9999 = 253402300799
	if seconds <= 0 {
		return time.Time{}
	}
	return time.Unix(int64(min(seconds, year9999)), 0)
}
