package network

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"wraith/internal/engine"
	"wraith/internal/web/weburl"
)

const (
	connectTimeout = 30 * time.Second
	// attemptDelay is how long one address has before the next is tried beside it (RFC 8305).
	attemptDelay   = 250 * time.Millisecond
	answerLifetime = time.Minute
	maxAnswers     = 1000
)

// route is a way to a host that the policy allows. Its addresses are all public, or none is.
type route struct {
	host, port string
	addresses  []netip.Addr
	public     bool
	exits      []*exit // in the order in which to try them
}

// dialer resolves names and opens connections under the address policy.
type dialer struct {
	allowHosts   hostList
	allowPrivate bool
	noLoopback   bool
	exits        exits
	resolve      func(ctx context.Context, host string) ([]netip.Addr, error)
	dial         func(ctx context.Context, network, address string) (net.Conn, error)

	mu      sync.Mutex
	answers map[string]answer
}

type answer struct {
	addresses []netip.Addr
	expires   time.Time
}

func errPublicToPrivate(address string) error {
	return engine.ErrBlocked.With("%s is a local or private address, which a public page may not reach; open it yourself if you mean to", address)
}

// checkName applies the rules that need no address.
func (d *dialer) checkName(host, port string) error {
	listed := d.allowHosts.has(host, port)
	if len(d.allowHosts) > 0 && !listed {
		return engine.ErrBlocked.With("%s is not among the allowed hosts; add it to --allow-host", net.JoinHostPort(host, port))
	}
	if isBadPort(port) && !slices.Contains(d.allowHosts, hostPattern{host: host, port: port}) {
		return engine.ErrBlocked.With("port %s belongs to another protocol, and browsers refuse it; serve on another port, or give --allow-host %s",
			port, net.JoinHostPort(host, port))
	}
	return nil
}

// route finds the addresses of a host that may be dialed. A name with any public address counts as
// public, so that a mixed answer cannot lead inwards. So does a name that only a proxy resolves.
func (d *dialer) route(ctx context.Context, host, port string, secure bool) (route, error) {
	if err := d.checkName(host, port); err != nil {
		return route{}, err
	}
	exits := d.exits.inOrder(host, port, secure)
	addresses, isDirect := literalAddresses(host), func(e *exit) bool { return e.proxy == nil }
	if addresses == nil && slices.ContainsFunc(exits, isDirect) {
		var err error
		if addresses, err = d.lookup(ctx, host); err != nil {
			if exits = slices.DeleteFunc(exits, isDirect); len(exits) == 0 {
				return route{}, explain(ctx, host, err)
			}
		}
	}
	if addresses == nil && !slices.ContainsFunc(exits, isDirect) {
		return route{host: host, port: port, public: true, exits: exits}, nil
	}
	var public, local []netip.Addr
	refusal := engine.ErrDNS.With("%s has no address; check the URL", host)
	for _, address := range addresses {
		switch where := spaceOf(address); {
		case where == publicSpace:
			public = append(public, address)
		case where == forbiddenSpace:
			refusal = engine.ErrBlocked.With("%s is a link-local, multicast or cloud metadata address, which is never opened", describe(host, address))
		case d.allowHosts.has(host, port), where == loopbackSpace && !d.noLoopback, where == privateSpace && d.allowPrivate:
			local = append(local, address)
		case where == loopbackSpace:
			refusal = engine.ErrBlocked.With("%s is the server's own machine, which its remote clients may not open; its owner can allow that with --allow-loopback", describe(host, address))
		default:
			refusal = engine.ErrBlocked.With("%s is a private address; allow it with --allow-private or --allow-host %s", describe(host, address), host)
		}
	}
	switch {
	case len(public) > 0:
		return route{host: host, port: port, addresses: public, public: true, exits: exits}, nil
	case len(local) > 0:
		return route{host: host, port: port, addresses: local, exits: exits}, nil
	}
	return route{}, refusal
}

func describe(host string, address netip.Addr) string {
	if host == address.String() {
		return host
	}
	return host + " (" + address.String() + ")"
}

// literalAddresses returns the addresses of a host that needs no resolver, or nil.
func literalAddresses(host string) []netip.Addr {
	if address, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{address}
	}
	return literalLocalhost(host)
}

func literalLocalhost(host string) []netip.Addr {
	if weburl.IsLocalhost(host) {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
	}
	return nil
}

func (d *dialer) lookup(ctx context.Context, host string) ([]netip.Addr, error) {
	if addresses := literalAddresses(host); addresses != nil {
		return addresses, nil
	}
	d.mu.Lock()
	known := d.answers[host]
	d.mu.Unlock()
	if time.Now().Before(known.expires) {
		return known.addresses, nil
	}
	addresses, err := d.resolve(ctx, host)
	if err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.answers == nil || len(d.answers) >= maxAnswers {
		d.answers = map[string]answer{}
	}
	d.answers[host] = answer{addresses, time.Now().Add(answerLifetime)}
	return addresses, nil
}

func resolveBySystem(ctx context.Context, host string) ([]netip.Addr, error) {
	addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	for i := range addresses {
		addresses[i] = addresses[i].Unmap()
	}
	return addresses, err
}

// connect returns the first connection that any of the route's addresses accepts.
func (d *dialer) connect(parent context.Context, way route) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(parent, connectTimeout)
	defer cancel()
	type attempt struct {
		conn net.Conn
		err  error
	}
	results := make(chan attempt)
	try := func(address netip.Addr) {
		conn, err := d.dial(ctx, "tcp", net.JoinHostPort(address.String(), way.port))
		select {
		case results <- attempt{conn, err}:
		case <-ctx.Done():
			if conn != nil {
				conn.Close()
			}
		}
	}
	var firstErr error
	waiting, running := interleaveFamilies(way.addresses), 0
	for len(waiting)+running > 0 {
		var next <-chan time.Time
		if len(waiting) > 0 {
			go try(waiting[0])
			waiting, running, next = waiting[1:], running+1, time.After(attemptDelay)
		}
		select {
		case <-next:
		case <-ctx.Done():
			return nil, explain(ctx, net.JoinHostPort(way.host, way.port), ctx.Err())
		case result := <-results:
			if result.err == nil {
				return result.conn, nil
			}
			running--
			if firstErr == nil {
				firstErr = result.err
			}
		}
	}
	return nil, explain(ctx, net.JoinHostPort(way.host, way.port), firstErr)
}

// interleaveFamilies puts the other family's first address second, so that a network whose IPv6 or
// IPv4 is broken costs one delay.
func interleaveFamilies(addresses []netip.Addr) []netip.Addr {
	other := slices.IndexFunc(addresses, func(a netip.Addr) bool { return a.Is4() != addresses[0].Is4() })
	if other <= 1 {
		return addresses
	}
	return slices.Concat(addresses[:1], addresses[other:other+1], addresses[1:other], addresses[other+1:])
}
