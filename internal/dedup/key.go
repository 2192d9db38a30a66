package dedup

import (
	"slices"
	"strconv"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/weburl"
)

// Key returns one text for all spellings of a web address. It leaves out credentials, a closing slash,
// tracking parameters and a fragment that is no route, and sorts the query. Stored keys depend on it.
func Key(url *weburl.URL) string { return url.Scheme() + "://" + Host(url) + rest(url) }

// LooseKey is Key for addresses that may also differ in their scheme and in "www.".
func LooseKey(url *weburl.URL) string { return Site(url) + rest(url) }

// Host returns a URL's host and port, without the dot that may close a name.
func Host(url *weburl.URL) string {
	name := strings.TrimSuffix(url.Hostname(), ".")
	if port := url.Port(); port != "" {
		return name + ":" + port
	}
	return name
}

// Site returns Host without "www.".
func Site(url *weburl.URL) string { return strings.TrimPrefix(Host(url), "www.") }

// Route returns a URL's fragment, with its "#", if it chooses a page of an app and not a place in one.
func Route(url *weburl.URL) string {
	if hash := url.Hash(); len(hash) > 2 && hash != "#!/" && (hash[1] == '/' || hash[1] == '!') {
		return hash
	}
	return ""
}

func rest(url *weburl.URL) string {
	key := strings.TrimSuffix(plainEscapes(url.Pathname()), "/")
	var parameters []string
	for parameter := range strings.SplitSeq(url.Query(), "&") {
		if name, _, _ := strings.Cut(parameter, "="); parameter != "" && !isTracking(strings.ToLower(name)) {
			parameters = append(parameters, plainEscapes(strings.ReplaceAll(parameter, "+", "%20")))
		}
	}
	// The order of one name's values can matter, so it stays.
	slices.SortStableFunc(parameters, func(a, b string) int {
		a, _, _ = strings.Cut(a, "=")
		b, _, _ = strings.Cut(b, "=")
		return strings.Compare(a, b)
	})
	if parameters != nil {
		key += "?" + strings.Join(parameters, "&")
	}
	return key + Route(url)
}

func isTracking(name string) bool {
	switch name {
	case "gclid", "gclsrc", "dclid", "gbraid", "wbraid", "gad_source", "srsltid", "_ga", "_gl", "fbclid", "igshid", "msclkid", "yclid", "twclid",
		"ttclid", "li_fat_id", "mc_cid", "mc_eid", "mkt_tok", "_hsenc", "_hsmi", "gh_src", "lever-source", "phpsessid", "jsessionid":
		return true
	}
	return strings.HasPrefix(name, "utm_")
}

// plainEscapes applies RFC 3986, section 6.2.2: an escape is in upper case, and only where it is needed.
func plainEscapes(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	plain := make([]byte, 0, len(text))
	for at := 0; at < len(text); at++ {
		if text[at] != '%' || at+2 >= len(text) {
			plain = append(plain, text[at])
			continue
		}
		code, err := strconv.ParseUint(text[at+1:at+3], 16, 8)
		switch c := byte(code); {
		case err != nil:
			plain = append(plain, '%')
			continue
		case ascii.IsAlphanumeric(c) || strings.IndexByte("-._~", c) >= 0:
			plain = append(plain, c)
		default:
			plain = append(plain, strings.ToUpper(text[at:at+3])...)
		}
		at += 2
	}
	return string(plain)
}
