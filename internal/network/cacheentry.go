package network

import (
	"errors"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"

	"wraith/internal/engine"
)

// entry is a stored response, with its body decoded. It does not change once stored.
type entry struct {
	key        cacheKey
	varied     map[string]string // the request's values of the headers that Vary names
	status     int
	statusText string
	header     engine.Header
	body       []byte
	public     bool
	generated  time.Time // by our clock
}

// newEntry returns an entry without its body, or nil for a response that may not be stored.
func newEntry(key cacheKey, request http.Header, response *Response, sent time.Time) *entry {
	directives := parseCacheControl(response.Header)
	explicit := directives.maxAge >= 0 || response.Header["Expires"] != nil
	switch status := response.Status; {
	case directives.noStore, parseCacheControl(engine.Header(request)).noStore:
		return nil
	case status == 200, status == 203, status == 300, status == 301, status == 308, status == 410:
	case !explicit, status == 206, status == 304, status == 401, status >= 500:
		return nil
	}
	e := &entry{
		key: key, status: response.Status, statusText: response.StatusText, header: response.Header,
		public: response.public, generated: generatedAt(response.Header, sent), varied: map[string]string{},
	}
	// One session may act for several users in turn, so a token always counts.
	for _, name := range append(splitList(response.Header["Vary"]), "Authorization") {
		if name == "*" {
			return nil
		}
		e.varied[name] = request.Get(name)
	}
	return e
}

// generatedAt applies https://www.rfc-editor.org/rfc/rfc9111#section-4.2.3.
func generatedAt(header engine.Header, sent time.Time) time.Time {
	generated := sent.Add(-max(parseSeconds(header.Get("Age")), 0))
	if date, ok := parseCookieDate(header.Get("Date")); ok && date.Add(time.Second).Before(generated) {
		return date.Add(time.Second) // Date drops the fraction of its second
	}
	return generated
}

func (e *entry) age() time.Duration { return time.Since(e.generated) }

// lifetime implements https://www.rfc-editor.org/rfc/rfc9111#section-4.2.1, with heuristics if guess is set.
func (e *entry) lifetime(guess bool) time.Duration {
	directives := parseCacheControl(e.header)
	if directives.noCache {
		return 0
	}
	if directives.maxAge >= 0 {
		return directives.maxAge
	}
	date, dated := parseCookieDate(e.header.Get("Date"))
	if !dated {
		date = e.generated
	}
	if e.header["Expires"] != nil {
		if expires, ok := parseCookieDate(e.header.Get("Expires")); ok {
			return expires.Sub(date)
		}
		return 0
	}
	if !guess || directives.mustRevalidate {
		return 0
	}
	if e.status == http.StatusMovedPermanently || e.status == http.StatusPermanentRedirect {
		return 24 * time.Hour
	}
	if modified, ok := parseCookieDate(e.header.Get("Last-Modified")); ok {
		return date.Sub(modified) / 10
	}
	return 0
}

func (e *entry) isReusable() bool {
	return e.header["Etag"] != nil || e.header["Last-Modified"] != nil || e.lifetime(true) > 0
}

func (e *entry) matches(request http.Header) bool {
	for name, value := range e.varied {
		if request.Get(name) != value {
			return false
		}
	}
	return true
}

func (e *entry) response() *Response {
	return &Response{public: e.public, Response: engine.Response{
		Status: e.status, StatusText: e.statusText, Header: e.header, Body: NewMemoryBody(e.body),
	}}
}

func (e *entry) withValidators(request http.Header) http.Header {
	request = maps.Clone(request)
	if tag := e.header.Get("Etag"); tag != "" {
		request.Set("If-None-Match", tag)
	}
	// A date cannot tell apart two versions of the same second (RFC 9110, section 8.8.2.2).
	modified, ok := parseCookieDate(e.header.Get("Last-Modified"))
	if date, dated := parseCookieDate(e.header.Get("Date")); ok && (!dated || date.After(modified)) {
		request.Set("If-Modified-Since", e.header.Get("Last-Modified"))
	}
	return request
}

// refreshed returns the entry with the headers of a 304 response.
func (e *entry) refreshed(header engine.Header, sent time.Time) *entry {
	updated := *e
	updated.header, updated.generated = maps.Clone(e.header), generatedAt(header, sent)
	for name, values := range header {
		if name != "Content-Length" && name != "Content-Encoding" && name != "Content-Type" {
			updated.header[name] = values
		}
	}
	return &updated
}

func (e *entry) size() int {
	size := 500 + len(e.key.url) + cap(e.body)
	for name, values := range e.header {
		for _, value := range values {
			size += len(name) + len(value) + 60
		}
	}
	return size
}

// cacheControl holds the directives that a private cache heeds.
type cacheControl struct {
	noStore, noCache, private, mustRevalidate bool
	maxAge                                    time.Duration // negative when not given
}

func parseCacheControl(header engine.Header) cacheControl {
	parsed := cacheControl{maxAge: -1, noCache: header["Cache-Control"] == nil && header.Get("Pragma") == "no-cache"}
	for _, directive := range splitList(header["Cache-Control"]) {
		switch name, value, _ := strings.Cut(strings.ToLower(directive), "="); name {
		case "no-store":
			parsed.noStore = true
		case "no-cache":
			parsed.noCache = true
		case "private":
			parsed.private = true
		case "must-revalidate":
			parsed.mustRevalidate = true
		case "max-age":
			if parsed.maxAge < 0 {
				parsed.maxAge = max(parseSeconds(strings.Trim(value, `"`)), 0)
			}
		}
	}
	return parsed
}

// parseSeconds reads delta-seconds, and is negative for anything else.
func parseSeconds(text string) time.Duration {
	seconds, err := strconv.ParseUint(text, 10, 31)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return -1
	}
	return time.Duration(seconds) * time.Second
}
