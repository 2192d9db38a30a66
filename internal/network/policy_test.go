package network

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wraith/internal/engine"
)

func TestAddressSpaces(t *testing.T) {
	for want, addresses := range map[space]string{
		publicSpace:   "203.0.113.7 172.32.0.1 100.128.0.1 2001:db8::1 64:ff9b::cb00:7107",
		loopbackSpace: "127.0.0.1 127.9.9.9 ::1 0.0.0.0 :: ::ffff:127.0.0.1",
		privateSpace:  "10.0.0.1 172.16.0.1 192.168.1.1 100.64.0.1 fd12::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::",
		forbiddenSpace: "169.254.169.254 fe80::1 fe80::1%eth0 ::ffff:169.254.169.254 64:ff9b::a9fe:a9fe fd00:ec2::254 " +
			"100.100.100.200 168.63.129.16 224.0.0.1 255.255.255.255",
	} {
		for address := range strings.FieldsSeq(addresses) {
			equal(t, address, spaceOf(netip.MustParseAddr(address)), want)
		}
	}
}

func TestPrivateAddressesNeedASetting(t *testing.T) {
	n := newInternet(t, Config{}, nil)
	n.resolve("intranet.test", "10.0.0.5")
	n.resolve("cloud.test", "169.254.169.254")
	n.refuse(open("http://intranet.test/"), engine.ErrBlocked, "--allow-private")
	n.refuse(open("http://0xa.0.0.5/"), engine.ErrBlocked, "--allow-host 10.0.0.5")
	equal(t, "connections", len(n.dialed), 0)
	n.get(open("http://localhost:3000/"))

	config := n.config
	config.AllowPrivate = true
	n.configure(config)
	n.get(open("http://intranet.test/"))
	n.refuse(open("http://cloud.test/"), engine.ErrBlocked, "never opened")

	config.AllowPrivate, config.AllowHosts = false, []string{"intranet.test", "cloud.test"}
	n.configure(config)
	n.get(open("http://intranet.test/"))
	n.refuse(open("http://cloud.test/"), engine.ErrBlocked, "never opened")
}

func TestAllowHosts(t *testing.T) {
	n := newInternet(t, Config{AllowHosts: []string{" A.test", "*.b.test", "http://localhost:3000/app", "::1", "c.test:6000", "bücher.test"}}, nil)
	for url := range strings.FieldsSeq("a.test a.test.:81 b.test x.y.b.test localhost:3000 [::1]:81 c.test:6000 bücher.test") {
		n.get(open("http://" + url))
	}
	for url := range strings.FieldsSeq("x.a.test notb.test localhost:3001 127.0.0.1 c.test a.test/?status=302&Location=http://d.test/") {
		n.refuse(open("http://"+url), engine.ErrBlocked, "--allow-host")
	}
	n.refuse(open("http://a.test:25/"), engine.ErrBlocked, "port 25")
	for _, bad := range []string{"", "a.test/path", "a b", "*", "a.test:port"} {
		if _, err := New(Config{AllowHosts: []string{bad}}); !errors.Is(err, engine.ErrInvalid) {
			t.Errorf("%q: got %v", bad, err)
		}
	}
}

func TestPublicPageCannotReachInwards(t *testing.T) {
	n := newInternet(t, Config{AllowPrivate: true}, nil)
	const page, app, refusal = "http://a.test", "http://localhost:3000", "a public page may not reach"
	n.resolve("inside.test", "192.168.0.2")
	n.get(open(app + "/cached?Cache-Control=max-age=60"))
	n.get(embed(app, "script", "http://inside.test/"))
	n.get(embed("null", "script", app))
	n.get(open(page))
	n.seen()

	n.refuse(embed(page, "script", app+"/x"), engine.ErrBlocked, refusal) // despite the open connection
	n.refuse(embed(page, "script", app+"/cached?Cache-Control=max-age=60"), engine.ErrBlocked, refusal)
	n.refuse(embed(page, "image", "http://inside.test/"), engine.ErrBlocked, refusal)
	n.refuse(embed("null", "script", app), engine.ErrBlocked, refusal)
	n.refuse(link(page, "http://localhost:4000/"), engine.ErrBlocked, refusal)
	frame := link(page, app)
	frame.Destination = "iframe"
	n.refuse(frame, engine.ErrBlocked, refusal)
	put := ask(page, app)
	put.Method = http.MethodPut
	n.refuse(put, engine.ErrBlocked, refusal)
	equal(t, "requests", len(n.seen()), 0)

	n.refuse(open(page+"/?status=302&Location=http://inside.test/"), engine.ErrBlocked, refusal)
	n.refuse(embed(app, "image", page+"/?status=302&Location="+app), engine.ErrBlocked, refusal)

	// A sign-in may send the top window back.
	n.get(link(page, app+"/callback"))
	n.get(link(app, page+"/?status=302&Location="+app))
}

func TestRebindingGainsNothing(t *testing.T) {
	n := newInternet(t, Config{}, nil)
	n.resolve("mixed.test", "127.0.0.1", publicAddress)
	n.get(open("http://mixed.test/"))
	equal(t, "dialed", strings.Join(n.dialed, " "), publicAddress+":80")
	n.resolve("mixed.test", "127.0.0.1")
	n.refuse(ask("http://mixed.test", "http://mixed.test/"), engine.ErrBlocked, "public page")
	n.refuse(link("http://mixed.test", "http://mixed.test/"), engine.ErrBlocked, "public page")
}

func TestDialAndAdmitApplyThePolicy(t *testing.T) {
	n := newInternet(t, Config{}, nil)
	for address, want := range map[string]bool{"a.test:80": true, "localhost:80": false} {
		conn, public, err := n.Dial(t.Context(), address, false)
		if err != nil {
			t.Fatal(err)
		}
		conn.Close()
		equal(t, address, public, want)
	}
	_, _, err := n.Dial(t.Context(), "localhost:80", true)
	equal(t, "from a public page", errors.Is(err, engine.ErrBlocked), true)
}

func TestDialTriesEachAddress(t *testing.T) {
	n := newInternet(t, Config{}, nil)
	config, dial := n.config, n.config.Dial
	config.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		if strings.HasPrefix(address, "[") {
			<-ctx.Done() // a network that drops IPv6
			return nil, ctx.Err()
		}
		return dial(ctx, network, address)
	}
	n.configure(config)
	n.resolve("a.test", "2001:db8::1", "2001:db8::2", publicAddress)
	_, body := n.get(open("http://a.test/"))
	equal(t, "body", body, "body")
}

func TestTLS(t *testing.T) {
	n := newInternet(t, Config{}, nil)
	n.get(open("https://a.test/"))
	equal(t, "protocol", n.last().Proto, "HTTP/2.0")
	n.refuse(open("https://other.test/"), engine.ErrTLS, "--insecure-host other.test")
	n.refuse(open("https://a.test:80/"), engine.ErrTLS, "try http://")

	config := n.config
	config.CAFile, config.InsecureHosts = "", []string{"b.test"}
	n.configure(config)
	n.refuse(open("https://a.test/"), engine.ErrTLS, "--ca-file")
	n.get(open("https://b.test/"))

	empty := filepath.Join(t.TempDir(), "empty.pem")
	if err := os.WriteFile(empty, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{empty, empty + ".missing"} {
		if _, err := New(Config{CAFile: file}); err == nil || !strings.Contains(err.Error(), "--ca-file") {
			t.Errorf("%s: got %v", file, err)
		}
	}
	equal(t, "has bundled roots", len(bundledRoots().Subjects()) > 50, true) //nolint:staticcheck // right for a pool that is not the system's
}

func TestErrorsNameTheirCause(t *testing.T) {
	n := newInternet(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/slow":
			<-r.Context().Done()
		case "/short":
			w.Header().Set("Content-Length", "10")
			say(w, "abc")
		}
	})
	n.resolve("nowhere.test")
	n.refuse(open("http://nowhere.test/"), engine.ErrDNS, "DNS has no address for nowhere.test")
	n.refuse(open("http://a.test/short"), engine.ErrConnection, "before its reply was complete")
	n.refuse(open("http://user:secret@[/"), engine.ErrInvalid, `"http://…@[/" is not a valid URL`)
	n.refuse(open("file:///etc/passwd"), engine.ErrBlocked, "only http, https")

	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err := n.Fetch(ctx, new(open("http://a.test/slow")))
	equal(t, "time-out", errors.Is(err, engine.ErrTimeout), true)

	closed := httptest.NewServer(nil)
	closed.Close()
	n.configure(Config{})
	n.refuse(open(closed.URL), engine.ErrConnection, "connection refused")
}
