package network

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/publicsuffix"

	"wraith/internal/engine"
	"wraith/internal/web/httprules"
	"wraith/internal/web/weburl"
)

const (
	maxCookiesPerSite = 180
	maxCookies        = 3300
	// unsafeLaxPeriod is how long a cookie without SameSite goes with a cross-site POST of the top
	// window, as in Chrome. Single sign-on relies on it.
	unsafeLaxPeriod = 2 * time.Minute
)

// Jar stores cookies by RFC 6265bis. The zero Jar is empty, and it is safe for concurrent use.
type Jar struct {
	mu sync.Mutex
	// sites holds the cookies of each registrable domain, in the order of their creation.
	sites map[string][]*storedCookie
	count int
	clock uint64
}

type storedCookie struct {
	engine.Cookie
	received time.Time
	lastUsed uint64
}

func (c *storedCookie) expired(now time.Time) bool {
	return !c.Expires.IsZero() && !c.Expires.After(now)
}

// cookieAccess says who reads or writes the cookies of a URL.
type cookieAccess struct {
	url       *weburl.URL
	script    bool
	crossSite bool
	topLevel  bool
	safe      bool // the method is
}

func (f *fetch) cookieAccess() cookieAccess {
	same := f.byAgent() || sameSite(f.Origin, f.origin) && (f.topLevel() || sameSite(f.TopOrigin, f.origin))
	return cookieAccess{url: f.url, crossSite: !same, topLevel: f.topLevel(), safe: httprules.IsSafeMethod(f.Method)}
}

func scriptAccess(url, topOrigin string) (cookieAccess, bool) {
	parsed, err := weburl.Parse(url, nil)
	if err != nil || !weburl.IsHTTP(parsed) {
		return cookieAccess{}, false
	}
	return cookieAccess{url: parsed, script: true, crossSite: !sameSite(topOrigin, weburl.Origin(parsed))}, true
}

// DocumentCookie reads document.cookie for a document at url under a top-level document of topOrigin.
func (j *Jar) DocumentCookie(url, topOrigin string) string {
	if access, ok := scriptAccess(url, topOrigin); ok {
		return j.header(access)
	}
	return ""
}

// SetDocumentCookie assigns to document.cookie.
func (j *Jar) SetDocumentCookie(url, topOrigin, cookie string) {
	if access, ok := scriptAccess(url, topOrigin); ok {
		j.receive(access, cookie)
	}
}

// All returns the cookies that have not expired, by site and then by age. No Domain starts with a dot.
func (j *Jar) All() []engine.Cookie {
	j.mu.Lock()
	defer j.mu.Unlock()
	all, now := make([]engine.Cookie, 0, j.count), time.Now()
	for _, site := range slices.Sorted(maps.Keys(j.sites)) {
		for _, cookie := range j.sites[site] {
			if !cookie.expired(now) {
				all = append(all, cookie.Cookie)
			}
		}
	}
	return all
}

// Set stores cookies that the user or another browser vouches for. One that has expired deletes its
// namesake, and one that no header could carry is left out.
func (j *Jar) Set(cookies []engine.Cookie) {
	j.mu.Lock()
	defer j.mu.Unlock()
	now := time.Now()
	for _, cookie := range cookies {
		cookie.Domain = strings.ToLower(strings.TrimPrefix(cookie.Domain, "."))
		cookie.Path, cookie.SameSite = cmp.Or(cookie.Path, "/"), canonicalSameSite(cookie.SameSite)
		if cookie.Domain != "" && isSendable(&cookie) {
			j.store(cookie, now)
		}
	}
}

// header implements https://httpwg.org/http-extensions/draft-ietf-httpbis-rfc6265bis.html#retrieval-algorithm.
func (j *Jar) header(access cookieAccess) string {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.count == 0 {
		return ""
	}
	host, path, secure, now := access.url.Hostname(), access.url.Pathname(), isTrustworthy(access.url), time.Now()
	var chosen []*storedCookie
	for _, cookie := range j.sites[registrableDomain(host)] {
		inDomain := cookie.Domain == host || !cookie.HostOnly && domainMatches(host, cookie.Domain)
		if inDomain && pathMatches(path, cookie.Path) && !cookie.expired(now) && (secure || !cookie.Secure) &&
			(!access.script || !cookie.HTTPOnly) && access.maySend(cookie, now) {
			chosen = append(chosen, cookie)
		}
	}
	slices.SortStableFunc(chosen, func(a, b *storedCookie) int { return len(b.Path) - len(a.Path) })
	j.clock++
	var text strings.Builder
	for i, cookie := range chosen {
		cookie.lastUsed = j.clock
		if i > 0 {
			text.WriteString("; ")
		}
		if cookie.Name != "" {
			text.WriteString(cookie.Name + "=")
		}
		text.WriteString(cookie.Value)
	}
	return text.String()
}

func (a cookieAccess) maySend(cookie *storedCookie, now time.Time) bool {
	switch {
	case !a.crossSite, cookie.SameSite == "None":
		return true
	case !a.topLevel, cookie.SameSite == "Strict":
		return false
	}
	return a.safe || cookie.SameSite == "" && now.Sub(cookie.received) < unsafeLaxPeriod
}

// receive implements https://httpwg.org/http-extensions/draft-ietf-httpbis-rfc6265bis.html#storage-model.
func (j *Jar) receive(access cookieAccess, texts ...string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	host, secure, now := access.url.Hostname(), isTrustworthy(access.url), time.Now()
	for _, text := range texts {
		cookie, ok := parseCookie(text, now)
		switch {
		case !ok, !scopeToHost(&cookie, host), !honoursPrefix(&cookie):
		case cookie.Secure && !secure, cookie.HTTPOnly && access.script, cookie.SameSite == "None" && !cookie.Secure:
		case cookie.SameSite != "None" && access.crossSite && !access.topLevel:
		default:
			cookie.Path = cmp.Or(cookie.Path, defaultPath(access.url.Pathname()))
			if !j.wouldOverlay(&cookie, access.script, secure) {
				j.store(cookie, now)
			}
		}
	}
}

// scopeToHost settles the cookie's domain, and reports whether the host may set it.
func scopeToHost(cookie *engine.Cookie, host string) bool {
	if cookie.Domain == "" || cookie.Domain == host && (isIP(host) || isPublicSuffix(host)) {
		cookie.Domain, cookie.HostOnly = host, true
		return true
	}
	return domainMatches(host, cookie.Domain) && !isPublicSuffix(cookie.Domain) && registrableDomain(cookie.Domain) == registrableDomain(host)
}

func honoursPrefix(cookie *engine.Cookie) bool {
	name := strings.ToLower(cmp.Or(cookie.Name, cookie.Value))
	switch {
	case strings.HasPrefix(name, "__secure-"):
		return cookie.Name != "" && cookie.Secure
	case strings.HasPrefix(name, "__host-"):
		return cookie.Name != "" && cookie.Secure && cookie.HostOnly && cookie.Path == "/"
	}
	return true
}

// wouldOverlay reports whether a script would replace an HttpOnly cookie, or an insecure page shadow
// a Secure one.
func (j *Jar) wouldOverlay(cookie *engine.Cookie, script, secure bool) bool {
	now := time.Now()
	return slices.ContainsFunc(j.sites[registrableDomain(cookie.Domain)], func(old *storedCookie) bool {
		if old.Name != cookie.Name || old.expired(now) {
			return false
		}
		related := domainMatches(old.Domain, cookie.Domain) || domainMatches(cookie.Domain, old.Domain)
		return script && old.HTTPOnly && old.isNamesake(cookie) || !secure && old.Secure && related && pathMatches(cookie.Path, old.Path)
	})
}

func (c *storedCookie) isNamesake(other *engine.Cookie) bool {
	return c.Name == other.Name && c.Domain == other.Domain && c.HostOnly == other.HostOnly && c.Path == other.Path
}

func (j *Jar) store(cookie engine.Cookie, now time.Time) {
	if j.sites == nil {
		j.sites = map[string][]*storedCookie{}
	}
	j.clock++
	site, fresh := registrableDomain(cookie.Domain), &storedCookie{cookie, now, j.clock}
	if i := slices.IndexFunc(j.sites[site], func(old *storedCookie) bool { return old.isNamesake(&cookie) }); i >= 0 {
		j.sites[site][i] = fresh
	} else {
		j.sites[site] = append(j.sites[site], fresh)
		j.count++
	}
	j.removeIf(site, func(c *storedCookie) bool { return c.expired(now) })
	if len(j.sites[site]) > maxCookiesPerSite {
		j.evict(site)
	}
	if j.count > maxCookies {
		for other, cookies := range j.sites {
			if len(cookies) > len(j.sites[site]) {
				site = other
			}
		}
		j.evict(site)
	}
}

// evict drops the cookie of a site that was used longest ago. HttpOnly ones go last, so that a script
// cannot push one out and take its place.
func (j *Jar) evict(site string) {
	rank := func(c *storedCookie) uint64 {
		if c.HTTPOnly {
			return c.lastUsed + j.clock
		}
		return c.lastUsed
	}
	victim := slices.MinFunc(j.sites[site], func(a, b *storedCookie) int { return cmp.Compare(rank(a), rank(b)) })
	j.removeIf(site, func(c *storedCookie) bool { return c == victim })
}

func (j *Jar) removeIf(site string, gone func(*storedCookie) bool) {
	before := len(j.sites[site])
	j.sites[site] = slices.DeleteFunc(j.sites[site], gone)
	j.count -= before - len(j.sites[site])
	if len(j.sites[site]) == 0 {
		delete(j.sites, site)
	}
}

func domainMatches(host, domain string) bool {
	return host == domain || strings.HasSuffix(host, "."+domain) && !isIP(host)
}

func pathMatches(path, cookiePath string) bool {
	rest, ok := strings.CutPrefix(path, cookiePath)
	return ok && (rest == "" || rest[0] == '/' || strings.HasSuffix(cookiePath, "/"))
}

func defaultPath(path string) string {
	return cmp.Or(path[:max(strings.LastIndexByte(path, '/'), 0)], "/")
}

func isIP(host string) bool {
	_, is := weburl.Address(host)
	return is
}

func isPublicSuffix(domain string) bool {
	domain = strings.TrimSuffix(domain, ".")
	suffix, _ := publicsuffix.PublicSuffix(domain)
	return suffix == domain
}
