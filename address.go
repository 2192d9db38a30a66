package wraith

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"wraith/internal/web/weburl"
)

// schemePattern matches a scheme, unless what follows the colon is a port, as in "localhost:3000".
var schemePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:($|[^0-9]|[0-9]+[^0-9/?#])`)
})

// parseAddress reads a URL as people type one. A path, query or fragment alone is relative to the
// current page. Only http(s), data: and about:blank are let through.
func parseAddress(text, current string) (*weburl.URL, error) {
	typed := strings.TrimSpace(text)
	for _, pair := range [...]string{`<>`, `""`, `''`, "``"} {
		if len(typed) > 1 && typed[0] == pair[0] && typed[len(typed)-1] == pair[1] {
			typed = typed[1 : len(typed)-1]
		}
	}
	var base *weburl.URL
	switch {
	case typed == "":
		return nil, ErrInvalid.With("the URL is empty: give one such as https://example.com")
	case strings.HasPrefix(typed, "http://"), strings.HasPrefix(typed, "https://"):
	case strings.HasPrefix(typed, "//"):
		typed = likelyScheme(typed[2:]) + typed
	case strings.ContainsAny(typed[:1], "/?#."):
		var err error
		if base, err = weburl.Parse(current, nil); err != nil || !weburl.IsHTTP(base) {
			return nil, ErrInvalid.With("%q is relative, and no web page is open: give a whole URL, such as https://example.com/", text)
		}
	case !schemePattern().MatchString(typed):
		typed = likelyScheme(typed) + "//" + typed
	}
	url, err := weburl.Parse(typed, base)
	switch {
	case err != nil:
		return nil, ErrInvalid.With("%q is not a URL: give one such as https://example.com/path", text)
	case weburl.IsHTTP(url), url.Scheme() == "data", weburl.IsAbout(url, "blank"):
		return url, nil
	case url.Scheme() == "file":
		return nil, ErrBlocked.With("file: URLs cannot be opened: serve the folder over http, or read the file with `wraith extract FILE`")
	}
	return nil, ErrBlocked.With("%s: URLs cannot be opened: only http(s), data: and about:blank can", url.Scheme())
}

// splitAddresses takes apart the items of a list that are pasted lists themselves, with a URL on each line or several
// whole URLs in a row. A URL parser would drop the line ends, and make one wrong URL of them.
func splitAddresses(items []string) (addresses []string) {
	isWhole := func(word string) bool {
		return strings.HasPrefix(word, "http://") || strings.HasPrefix(word, "https://")
	}
	for _, line := range strings.FieldsFunc(strings.Join(items, "\n"), func(r rune) bool { return r == '\n' || r == '\r' || r == '\ufeff' }) {
		words := strings.Fields(line)
		if slices.ContainsFunc(words, func(word string) bool { return !isWhole(word) }) {
			addresses = append(addresses, strings.TrimSpace(line))
			continue
		}
		for i, word := range words {
			if i < len(words)-1 {
				word = strings.TrimRight(word, ",;")
			}
			addresses = append(addresses, word)
		}
	}
	return addresses
}

// likelyScheme is https, except where certificates are rare: on addresses, local names and other ports.
func likelyScheme(address string) string {
	url, err := weburl.Parse("https://"+address, nil)
	if err != nil {
		return "https:"
	}
	_, isAddress := weburl.Address(url.Hostname())
	authority, _, _ := strings.Cut(address, "/")
	isLocal := isAddress || !strings.Contains(url.Hostname(), ".") || weburl.IsLocalhost(url.Hostname())
	if (isLocal || url.Port() != "") && !strings.HasSuffix(authority, ":443") {
		return "http:"
	}
	return "https:"
}

func siteOf(address string) string {
	url, err := weburl.Parse(address, nil)
	if err != nil {
		return ""
	}
	return weburl.Site(weburl.Origin(url))
}
