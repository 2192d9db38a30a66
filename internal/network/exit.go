package network

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"

	"wraith/internal/engine"
	"wraith/internal/web/httprules"
)

const (
	// downTime is how long a proxy that could not be reached is tried last.
	downTime        = 30 * time.Second
	maxBlockedSites = 1000
)

// exit is a way out to the network: straight, or through one proxy.
type exit struct {
	proxy   *url.URL // nil for straight
	setting string   // the one that names the proxy

	mu       sync.Mutex
	pools    map[poolKey]*http.Transport
	failure  error // of the last attempt to reach the proxy
	failedAt time.Time
}

// String names the exit without its credentials.
func (e *exit) String() string {
	if e.proxy == nil {
		return "direct"
	}
	return e.proxy.Scheme + "://" + e.proxy.Host
}

// forwards reports whether the exit is sent plain HTTP requests as they are. Many HTTP proxies
// open no tunnel to port 80.
func (e *exit) forwards(u *url.URL) bool {
	return e.proxy != nil && e.proxy.Scheme != "socks5" && u.Scheme == "http"
}

func (e *exit) noteAttempt(err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.failure, e.failedAt = err, time.Now()
}

func (e *exit) isDown() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.failure != nil && time.Since(e.failedAt) < downTime
}

// parseProxy reads a proxy's URL as curl does: without a scheme it is HTTP, and SOCKS has port 1080.
func parseProxy(setting, text string) (*exit, error) {
	if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
		text = "http://" + text
	}
	proxy, err := url.Parse(text)
	if err != nil || proxy.Hostname() == "" {
		// The text may hold a password, so the message leaves it out.
		return nil, engine.ErrInvalid.With("%s is not a proxy's URL; write http://host:port or socks5://user:password@host:port, "+
			"with signs such as / # ? %% in the password percent-encoded", setting)
	}
	port := "1080"
	switch proxy.Scheme {
	case "http":
		port = "80"
	case "https":
		port = "443"
	case "socks5", "socks5h": // names are always resolved at the proxy
		proxy.Scheme = "socks5"
	default:
		return nil, engine.ErrInvalid.With("%s: the scheme %q is not supported; use http, https or socks5", setting, proxy.Scheme)
	}
	proxy.Host = net.JoinHostPort(proxy.Hostname(), cmp.Or(proxy.Port(), port))
	return &exit{proxy: &url.URL{Scheme: proxy.Scheme, User: proxy.User, Host: proxy.Host}, setting: setting}, nil
}

// exits chooses the ways out for each host.
type exits struct {
	first     *exit
	fallbacks []*exit
	// plain and secure are HTTP_PROXY and HTTPS_PROXY, which hold unless exempt says so.
	plain, secure *exit
	exempt        func(address string) bool

	mu sync.Mutex
	// blocked counts the exits that a site has turned away.
	blocked map[string]int
}

func (x *exits) configure(config Config) (err error) {
	x.first = &exit{}
	for _, text := range config.FallbackProxies {
		fallback, err := parseProxy("--fallback-proxy", text)
		if err != nil {
			return err
		}
		x.fallbacks = append(x.fallbacks, fallback)
	}
	if config.Proxy != "" {
		x.first, err = parseProxy("--proxy", config.Proxy)
		return err
	}
	if !config.ProxyFromEnvironment {
		return nil
	}
	environment := httpproxy.FromEnvironment()
	if environment.HTTPProxy != "" {
		if x.plain, err = parseProxy("HTTP_PROXY", environment.HTTPProxy); err != nil {
			return err
		}
	}
	if environment.HTTPSProxy != "" {
		x.secure, err = parseProxy("HTTPS_PROXY", environment.HTTPSProxy)
	}
	choose := (&httpproxy.Config{HTTPSProxy: "proxy", NoProxy: environment.NoProxy}).ProxyFunc()
	x.exempt = func(address string) bool {
		proxy, _ := choose(&url.URL{Scheme: "https", Host: address}) // it fails only under CGI, for http
		return proxy == nil
	}
	return err
}

// chain returns the exits for a host in the order of the settings.
func (x *exits) chain(host, port string, secure bool) []*exit {
	first, given := x.first, x.plain
	if secure {
		given = x.secure
	}
	if given != nil && literalLocalhost(host) == nil && !x.exempt(net.JoinHostPort(host, port)) {
		first = given
	}
	return append([]*exit{first}, x.fallbacks...)
}

// inOrder returns the exits to try for a host. Those that its site has blocked, or that are down, come last.
func (x *exits) inOrder(host, port string, secure bool) []*exit {
	chain := x.chain(host, port, secure)
	if len(chain) == 1 {
		return chain
	}
	x.mu.Lock()
	skipped := x.blocked[registrableDomain(host)]
	x.mu.Unlock()
	var up, down []*exit
	for _, e := range slices.Concat(chain[skipped:], chain[:skipped]) {
		if e.isDown() {
			down = append(down, e)
		} else {
			up = append(up, e)
		}
	}
	return append(up, down...)
}

// passOver moves a site on to the next exit after the one in use, and reports whether there is one.
// After the last, a later visit starts from the first again.
func (x *exits) passOver(host, port string, secure bool) bool {
	chain, site := x.chain(host, port, secure), registrableDomain(host)
	next := slices.Index(chain, x.inOrder(host, port, secure)[0]) + 1
	for next < len(chain) && chain[next].isDown() {
		next++
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if next == len(chain) || next <= x.blocked[site] {
		delete(x.blocked, site)
		return false
	}
	if x.blocked == nil || len(x.blocked) >= maxBlockedSites {
		x.blocked = map[string]int{}
	}
	x.blocked[site] = next
	return true
}

func (x *exits) all() []*exit {
	return slices.DeleteFunc(append([]*exit{x.plain, x.secure, x.first}, x.fallbacks...), func(e *exit) bool { return e == nil })
}

// Exit describes a way out to the network.
type Exit struct {
	// Name is "direct" or a proxy's URL without credentials, and Setting the flag or variable that gave it.
	Name, Setting string
	// Failure says why the proxy could not be reached the last time, if so.
	Failure error
}

// Exits lists the ways out, in the order in which they are tried.
func (c *Client) Exits() []Exit {
	var list []Exit
	for _, e := range c.dialer.exits.all() {
		e.mu.Lock()
		list = append(list, Exit{Name: e.String(), Setting: e.setting, Failure: e.failure})
		e.mu.Unlock()
	}
	return list
}

// ProxyFor returns the proxy that the next request to an http(s) URL would take, with its
// credentials, or nil if it would go straight.
func (c *Client) ProxyFor(address string) *url.URL {
	f, err := c.newFetch(&engine.Request{URL: address})
	if err != nil {
		return nil
	}
	host, port := endpoint(f.url)
	return c.dialer.exits.inOrder(host, port, isTLS(f.url))[0].proxy
}

// TryElsewhere is told of the answer to a top-level request that another program sent. It reports
// whether that is a block, and later connections to the site take a proxy that has not been tried.
func (c *Client) TryElsewhere(address, method string, status int, header engine.Header) bool {
	f, err := c.newFetch(&engine.Request{URL: address, Method: method})
	return err == nil && f.tryElsewhere(status, header)
}

// tryElsewhere is for answers that refuse a request which asks for no effect, so that it can be repeated.
func (f *fetch) tryElsewhere(status int, header engine.Header) bool {
	refused := status == http.StatusForbidden || status == http.StatusTooManyRequests ||
		status == http.StatusUnavailableForLegalReasons || Challenger(header) != ""
	if !refused || !httprules.IsSafeMethod(f.Method) || len(f.client.dialer.exits.fallbacks) == 0 {
		return false
	}
	host, port := endpoint(f.url)
	return f.client.dialer.exits.passOver(host, port, isTLS(f.url))
}

// Challenger names the service that marks a response as its check for humans, or returns "".
func Challenger(header engine.Header) string {
	switch action := header.Get("X-Amzn-Waf-Action"); {
	case header.Get("Cf-Mitigated") == "challenge":
		return "Cloudflare"
	case action == "challenge", action == "captcha":
		return "AWS WAF"
	case header.Get("X-Vercel-Mitigated") == "challenge":
		return "Vercel"
	}
	return ""
}
