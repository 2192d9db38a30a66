// Package network is a browser's network stack: the Fetch standard over HTTP/1.1 and 2, with cookies, CORS, an HTTP cache,
// proxies, TLS settings and the address policy. It may import engine, network/traffic, and the packages of web/ that only
// parse.
package network

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"

	"wraith/internal/engine"
	"wraith/internal/network/traffic"
)

// Config holds a Client's settings. The zero Config is safe.
type Config struct {
	// AllowHosts, when not empty, lists the only hosts that may be reached, at private addresses too.
	// An entry is "host", "host:port" or "*.domain".
	AllowHosts []string
	// AllowPrivate opens private addresses other than loopback.
	AllowPrivate bool
	// NoLoopback closes loopback, but for the hosts in AllowHosts.
	NoLoopback bool
	// CAFile holds certificates to trust besides the machine's.
	CAFile string
	// InsecureHosts lists hosts whose certificates are not verified, in the form of AllowHosts.
	InsecureHosts []string
	// NoCache turns the HTTP cache off.
	NoCache bool

	// ConnectionsPerHost bounds the HTTP/1.1 connections to one host and port. By default it is a browser's 6.
	ConnectionsPerHost int

	// Proxy is the URL of an HTTP, HTTPS or SOCKS5 proxy that every connection takes.
	Proxy string
	// FallbackProxies are tried in order when a connection fails or a site blocks it.
	FallbackProxies []string
	// ProxyFromEnvironment heeds HTTP_PROXY, HTTPS_PROXY and NO_PROXY where there is no Proxy.
	ProxyFromEnvironment bool

	// MayForward can forbid a redirect to another origin for what it carries there.
	MayForward func(carried, origin string) error

	// Resolve and Dial replace the system's resolver and dialer. Dial is given an IP address.
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, network, address string) (net.Conn, error)
}

// Client is the network of one session: it shares no cookie, cache entry, credential or connection
// with another. It is safe for concurrent use.
type Client struct {
	// Cookies is the session's jar.
	Cookies Jar
	// Traffic records the session's requests, and holds its routes and extra headers.
	Traffic traffic.Monitor

	dialer        dialer
	insecureHosts hostList
	perHost       int
	mayForward    func(carried, origin string) error
	hasCAFile     bool
	roots         func() *x509.CertPool
	tlsSessions   tls.ClientSessionCache
	onlyHTTP1     sync.Map // "host:port" -> bool, where a poolKey needs to know

	identity    atomic.Pointer[identity]
	noCache     bool
	cache       cache
	preflights  preflightCache
	credentials credentialStore
	provenance  provenance
}

// New returns a Client, or an error that names the setting at fault. It does no costly work.
func New(config Config) (*Client, error) {
	c := &Client{noCache: config.NoCache, hasCAFile: config.CAFile != "", tlsSessions: tls.NewLRUClientSessionCache(0)}
	c.dialer.allowPrivate, c.dialer.resolve, c.dialer.dial = config.AllowPrivate, config.Resolve, config.Dial
	c.dialer.noLoopback, c.perHost = config.NoLoopback, cmp.Or(config.ConnectionsPerHost, connectionsPerHost)
	c.mayForward = config.MayForward
	if config.Resolve == nil {
		c.dialer.resolve = resolveBySystem
	}
	if config.Dial == nil {
		c.dialer.dial = new(net.Dialer).DialContext
	}
	var err error
	if c.dialer.allowHosts, err = parseHostList("--allow-host", config.AllowHosts); err != nil {
		return nil, err
	}
	if c.insecureHosts, err = parseHostList("--insecure-host", config.InsecureHosts); err != nil {
		return nil, err
	}
	if c.roots, err = trustedRoots(config.CAFile); err != nil {
		return nil, err
	}
	if err = c.dialer.exits.configure(config); err != nil {
		return nil, err
	}
	c.Identify(engine.DefaultSettings())
	return c, nil
}

// Close drops the connections that are not in use.
func (c *Client) Close() {
	for _, e := range c.dialer.exits.all() {
		e.mu.Lock()
		for _, pool := range e.pools {
			pool.CloseIdleConnections()
		}
		e.mu.Unlock()
	}
}
