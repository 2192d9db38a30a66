package network

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"wraith/internal/engine"
	"wraith/internal/web/httprules"
)

const (
	defaultPreflightAge = 5 * time.Second
	maxPreflightAge     = 2 * time.Hour
	maxPreflights       = 1000
)

// checkCORS implements https://fetch.spec.whatwg.org/#cors-check.
func (f *fetch) checkCORS(header engine.Header) error {
	allowed, origin := strings.Join(header["Access-Control-Allow-Origin"], ", "), f.originHeader()
	credentialed := f.Credentials == "include"
	switch {
	case allowed == "":
		return engine.ErrBlocked.With("CORS: %s sent no Access-Control-Allow-Origin header for %s", f.where(), origin)
	case allowed == "*" && credentialed:
		return engine.ErrBlocked.With("CORS: %s allows the origin *, which does not hold for a request with credentials", f.where())
	case allowed != "*" && allowed != origin:
		return engine.ErrBlocked.With("CORS: %s allows the origin %q, not %s", f.where(), shorten(allowed), origin)
	case credentialed && !slices.Equal(header["Access-Control-Allow-Credentials"], []string{"true"}):
		return engine.ErrBlocked.With("CORS: %s sent no Access-Control-Allow-Credentials: true", f.where())
	}
	return nil
}

// unsafeHeaderNames implements https://fetch.spec.whatwg.org/#cors-unsafe-request-header-names.
func (f *fetch) unsafeHeaderNames() []string {
	var names []string
	for name, values := range f.Header {
		if !httprules.IsSafelistedHeader(name, strings.Join(values, ", ")) {
			names = append(names, strings.ToLower(name))
		}
	}
	slices.Sort(names)
	return names
}

// permission is what a preflight allowed.
type permission struct {
	methods, headers []string
	expires          time.Time
}

// missing names the first part of a request that is not allowed, or is empty.
func (p permission) missing(method string, headers []string, wildcards bool) string {
	if !httprules.IsSafelistedMethod(method) && !slices.Contains(p.methods, method) && (!wildcards || !slices.Contains(p.methods, "*")) {
		return "the method " + method
	}
	// The standard keeps Authorization out of the wildcard. Chrome does not, and sites rely on that.
	if wildcards && slices.Contains(p.headers, "*") {
		return ""
	}
	for _, name := range headers {
		if !slices.ContainsFunc(p.headers, func(allowed string) bool { return strings.EqualFold(allowed, name) }) {
			return "the header " + name
		}
	}
	return ""
}

type preflightKey struct {
	origin, url string
	credentials bool
}

type preflightCache struct {
	mu      sync.Mutex
	entries map[preflightKey]permission
}

func (c *preflightCache) get(key preflightKey) permission {
	c.mu.Lock()
	defer c.mu.Unlock()
	if found := c.entries[key]; time.Now().Before(found.expires) {
		return found
	}
	return permission{}
}

func (c *preflightCache) put(key preflightKey, granted permission) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil || len(c.entries) >= maxPreflights {
		c.entries = map[preflightKey]permission{}
	}
	c.entries[key] = granted
}

// preflight implements https://fetch.spec.whatwg.org/#cors-preflight-fetch, for a request that needs one.
func (f *fetch) preflight(ctx context.Context) error {
	names := f.unsafeHeaderNames()
	key := preflightKey{f.originHeader(), f.url.Href(true), f.Credentials == "include"}
	if f.client.preflights.get(key).missing(f.Method, names, !key.credentials) == "" {
		return nil
	}
	header := f.browserHeader("cors")
	header.Set("Accept", "*/*")
	header.Set("Origin", key.origin)
	header.Set("Access-Control-Request-Method", f.Method)
	if len(names) > 0 {
		header.Set("Access-Control-Request-Headers", strings.Join(names, ","))
	}
	way, err := f.route(ctx)
	if err != nil {
		return err
	}
	response, err := f.exchange(ctx, way, http.MethodOptions, header, nil)
	if err != nil {
		return err
	}
	response.discard()
	if response.Status/100 != 2 {
		return engine.ErrBlocked.With("CORS: %s answered the preflight with status %d", f.where(), response.Status)
	}
	if err := f.checkCORS(response.Header); err != nil {
		return err
	}
	age := defaultPreflightAge
	if seconds, err := strconv.ParseInt(response.Header.Get("Access-Control-Max-Age"), 10, 32); err == nil {
		age = min(time.Duration(seconds)*time.Second, maxPreflightAge)
	}
	granted := permission{
		methods: splitList(response.Header["Access-Control-Allow-Methods"]),
		headers: splitList(response.Header["Access-Control-Allow-Headers"]),
		expires: time.Now().Add(age),
	}
	if part := granted.missing(f.Method, names, !key.credentials); part != "" {
		return engine.ErrBlocked.With("CORS: the preflight of %s does not allow %s", f.where(), part)
	}
	f.client.preflights.put(key, granted)
	return nil
}

// filter implements https://fetch.spec.whatwg.org/#concept-filtered-response. It gives the response a
// header of its own, since a cache entry may share the one that it has.
func (f *fetch) filter(response *Response) {
	keep := func(string) bool { return true }
	switch f.tainting {
	case "cors":
		exposed := splitList(response.Header["Access-Control-Expose-Headers"])
		if f.Credentials == "include" || !slices.Contains(exposed, "*") {
			exposed = append(exposed, "Cache-Control", "Content-Language", "Content-Length", "Content-Type", "Expires", "Last-Modified", "Pragma")
			keep = func(name string) bool {
				return slices.ContainsFunc(exposed, func(listed string) bool { return strings.EqualFold(listed, name) })
			}
		}
	case "opaque", "opaqueredirect":
		if f.tainting == "opaque" && f.Destination != "" {
			keep = func(name string) bool { return name == "Content-Type" }
			break
		}
		response.discard()
		response.Response = engine.Response{Type: f.tainting, Body: NewMemoryBody(nil)}
		if f.tainting == "opaqueredirect" {
			response.URL = f.url.String()
		}
	}
	header := make(engine.Header, len(response.Header))
	for name, values := range response.Header {
		if keep(name) {
			header[name] = slices.Clone(values)
		}
	}
	response.Header = header
}
