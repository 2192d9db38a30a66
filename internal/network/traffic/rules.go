package traffic

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"wraith/internal/engine"
	"wraith/internal/web/httprules"
	"wraith/internal/web/weburl"
)

const (
	maxRoutes       = 100
	maxExtraOrigins = 100
	// AnyOrigin stands for every origin.
	AnyOrigin = "*"
	// Blocked is why a request failed that a Route blocks.
	Blocked = "blocked by a rule of network_route"
)

// Pattern selects URLs. With a * in it, which stands for any text, it must match the whole URL or the URL without
// its query, and otherwise any part.
type Pattern string

// Matches reports whether the pattern selects a URL.
func (p Pattern) Matches(url string) bool {
	pattern := string(p)
	start, _, hasWildcard := strings.Cut(pattern, "*")
	if !hasWildcard {
		return strings.Contains(url, pattern)
	}
	if !strings.Contains(start, "://") {
		pattern = "*" + pattern // "/api/*" does not mean to name the start
	}
	bare, _, _ := strings.Cut(url, "?")
	return weburl.MatchesWildcards(pattern, url) || weburl.MatchesWildcards(pattern, bare)
}

// Route blocks or answers the requests that match.
type Route struct {
	Pattern Pattern
	Method  string // empty for any
	Block   bool
	Status  int
	Header  engine.Header
	Body    []byte
	Hits    int
}

// HeaderFor returns the header of the answer to a page of an origin, which CORS lets the page read.
func (r *Route) HeaderFor(origin string) engine.Header {
	header := engine.Header{"Cache-Control": {"no-store"}}
	if origin != "" {
		header["Access-Control-Allow-Origin"], header["Access-Control-Allow-Credentials"] = []string{origin}, []string{"true"}
	}
	maps.Copy(header, r.Header)
	return header
}

// AddRoute adds a route, which goes before those that there are and replaces one for the same requests.
func (m *Monitor) AddRoute(route Route) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	others := slices.DeleteFunc(slices.Clone(m.routes), func(r *Route) bool { return r.Pattern == route.Pattern && r.Method == route.Method })
	if len(others) == maxRoutes {
		return engine.ErrLimit.With("a session has at most %d routes: remove one first", maxRoutes)
	}
	m.routes = slices.Insert(others, 0, &route)
	return nil
}

// RemoveRoutes removes the routes with a pattern, or all for the empty one, and returns how many.
func (m *Monitor) RemoveRoutes(pattern Pattern) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	before := len(m.routes)
	m.routes = slices.DeleteFunc(m.routes, func(r *Route) bool { return pattern == "" || r.Pattern == pattern })
	return before - len(m.routes)
}

// Routes returns the routes in the order in which they are tried.
func (m *Monitor) Routes() []Route {
	m.mu.Lock()
	defer m.mu.Unlock()
	routes := make([]Route, len(m.routes))
	for i, route := range m.routes {
		routes[i] = *route
	}
	return routes
}

// Route returns the route for a request, or nil.
func (m *Monitor) Route(method, url string) *Route {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, route := range m.routes {
		if (route.Method == "" || route.Method == method) && route.Pattern.Matches(url) {
			return route
		}
	}
	return nil
}

// ParseHeader checks header fields that a user gives. Those that frame a message or carry cookies are refused.
func ParseHeader(fields map[string]string) (engine.Header, error) {
	header := engine.Header{}
	for name, value := range fields {
		name, value = http.CanonicalHeaderKey(strings.TrimSpace(name)), strings.TrimSpace(value)
		switch {
		case !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value):
			return nil, engine.ErrInvalid.With("the header %q has a name or value that HTTP does not allow", name)
		case name == "Cookie" || name == "Set-Cookie":
			return nil, engine.ErrInvalid.With("%s cannot be given as a header: use cookie_set", name)
		case strings.HasPrefix(name, "Proxy-") || name == "Content-Encoding" || httprules.IsTransportHeader(name):
			return nil, engine.ErrInvalid.With("%s is the browser's own to set: leave it out", name)
		}
		header[name] = []string{value}
	}
	return header, nil
}

// SetExtraHeader adds fields to every request to an origin. A field with an empty value is no longer added.
func (m *Monitor) SetExtraHeader(origin string, fields engine.Header) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.extra[origin] == nil && len(m.extra) == maxExtraOrigins {
		return engine.ErrLimit.With("at most %d origins have headers of their own: clear some first", maxExtraOrigins)
	}
	header := engine.Header{}
	maps.Copy(header, m.extra[origin])
	maps.Copy(header, fields)
	maps.DeleteFunc(header, func(_ string, values []string) bool { return values[0] == "" })
	if m.extra == nil {
		m.extra = map[string]engine.Header{}
	}
	if m.extra[origin] = header; len(header) == 0 {
		delete(m.extra, origin)
	}
	return nil
}

// ClearExtraHeaders stops adding fields for an origin, or for all if it is empty.
func (m *Monitor) ClearExtraHeaders(origin string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.DeleteFunc(m.extra, func(other string, _ engine.Header) bool { return origin == "" || other == origin })
}

// ExtraHeader returns the fields to add to a request to an origin.
func (m *Monitor) ExtraHeader(origin string) engine.Header {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.extra) == 0 {
		return nil
	}
	header := engine.Header{}
	maps.Copy(header, m.extra[AnyOrigin])
	maps.Copy(header, m.extra[origin])
	return header
}

// ExtraHeaders returns the added fields by origin, with credentials masked.
func (m *Monitor) ExtraHeaders() map[string]engine.Header {
	m.mu.Lock()
	defer m.mu.Unlock()
	all := make(map[string]engine.Header, len(m.extra))
	for origin, header := range m.extra {
		all[origin] = masked(header)
	}
	return all
}
