package network

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"wraith/internal/engine"
	"wraith/internal/web/weburl"
)

func access(t *testing.T, url string) cookieAccess {
	parsed, err := weburl.Parse(url, nil)
	if err != nil {
		t.Fatal(err)
	}
	return cookieAccess{url: parsed}
}

func TestCookieRules(t *testing.T) {
	const www = "https://www.a.test/dir/page"
	for _, c := range []struct{ from, set, to, want string }{
		{www, ` a = "x y" ; Unknown`, www, `a="x y"`},
		{www, "bare", www, "bare"},
		{www, "a=\x01", www, ""},
		{www, "a=" + strings.Repeat("x", maxCookieBytes), www, ""},
		{www, "a=1", "https://www.a.test/dir", "a=1"},
		{www, "a=1", "https://www.a.test/directory", ""},
		{www, "a=1; Path=/|b=2|c=3; Path=/|a=4; Path=/", www, "b=2; a=4; c=3"},
		{www, "a=1; Path=/", "https://sub.www.a.test/", ""},
		{www, "a=1; Path=/; Domain=.A.test", "http://other.a.test:81/", "a=1"},
		{www, "a=1; Domain=b.test", "https://b.test/dir/", ""},
		{"https://a.co.uk/", "a=1; Domain=co.uk", "https://a.co.uk/", ""},
		{"https://a.github.io/", "a=1; Domain=github.io", "https://b.github.io/", ""},
		{"http://localhost/", "a=1; Domain=localhost; Secure", "http://localhost:81/", "a=1"},
		{"http://127.0.0.1/", "a=1; Domain=0.0.1", "http://127.0.0.1/", ""},
		{www, "a=1; Secure", "http://www.a.test/dir/", ""},
		{"http://a.test/", "a=1; Secure", siteA, ""},
		{www, "a=1; SameSite=None", www, ""},
		{www, "__Secure-a=1|__secure-b=2; Secure|=__Host-c=3; Secure; Path=/", www, "__secure-b=2"},
		{www, "__Host-a=1; Secure|__Host-b=2; Secure; Path=/; Domain=a.test|__Host-c=3; Secure; Path=/", www, "__Host-c=3"},
		{www, "a=1|a=; Max-Age=0|b=2|b=; expires=Thu, 01-Jan-1970 00:00:01 GMT", www, ""},
		{www, "a=1; Max-Age=99999999999999999999; Expires=1 Jan 70 0:0:0|b=2; Expires=31 Feb 1999 00:00:00", www, "a=1; b=2"},
	} {
		var jar Jar
		jar.receive(access(t, c.from), strings.Split(c.set, "|")...)
		equal(t, shorten(c.set)+" to "+c.to, jar.header(access(t, c.to)), c.want)
	}
}

func TestCookiesCannotBeOverlaid(t *testing.T) {
	var jar Jar
	jar.receive(access(t, siteA), "session=1; HttpOnly", "safe=1; Secure")
	jar.SetDocumentCookie(siteA, siteA, "session=2")
	jar.SetDocumentCookie(siteA, siteA, "own=2; HttpOnly")
	jar.receive(access(t, "http://a.test"), "safe=2", "safe=3; Domain=a.test")
	equal(t, "sent", jar.header(access(t, siteA)), "session=1; safe=1")
	equal(t, "document.cookie", jar.DocumentCookie(siteA, siteA), "safe=1")
	equal(t, "in another site's frame", jar.DocumentCookie(siteA, siteB), "")

	for i := range 2 * maxCookiesPerSite {
		jar.SetDocumentCookie(siteA, siteA, fmt.Sprint("flood", i, "=1"))
	}
	equal(t, "after a flood", fmt.Sprint(len(jar.All()), jar.All()[0].Name), fmt.Sprint(maxCookiesPerSite, "session"))
	for i := range maxCookies {
		jar.Set([]engine.Cookie{{Name: "a", Domain: fmt.Sprint("site", i, ".test")}})
	}
	equal(t, "in all", len(jar.All()), maxCookies)
}

func TestSameSite(t *testing.T) {
	n := newInternet(t, Config{}, nil)
	cookies := url.Values{"Set-Cookie": {"strict=1; SameSite=Strict", "lax=1; SameSite=lax", "unset=1", "none=1; SameSite=None; Secure"}}
	n.get(embed(siteB, "image", siteA+"/?"+cookies.Encode()))
	equal(t, "set across sites", len(n.Cookies.All()), 1)
	n.Cookies.sites, n.Cookies.count = nil, 0
	n.get(link(siteB, siteA+"/?status=302&Location=/&"+cookies.Encode()))
	sent := func(request engine.Request) string {
		n.get(request)
		return strings.ReplaceAll(n.last().Header.Get("Cookie"), "=1", "")
	}
	post, nested := link(siteB, siteA), embed(siteA, "image", siteA)
	post.Method, nested.TopOrigin = "POST", siteB
	equal(t, "agent", sent(open(siteA)), "strict; lax; unset; none")
	equal(t, "same site", sent(embed("https://www.a.test", "image", siteA)), "strict; lax; unset; none")
	equal(t, "link", sent(link(siteB, siteA)), "lax; unset; none")
	equal(t, "form", sent(post), "unset; none")
	equal(t, "image", sent(embed(siteB, "image", siteA)), "none")
	equal(t, "from http", sent(embed("http://a.test", "image", siteA)), "none")
	equal(t, "in a frame", sent(nested), "none")
	for _, cookie := range n.Cookies.sites["a.test"] {
		cookie.received = cookie.received.Add(-unsafeLaxPeriod)
	}
	equal(t, "form, later", sent(post), "none")
}

func TestCookiesMoveBetweenJars(t *testing.T) {
	var from, to Jar
	from.receive(access(t, "https://www.a.test/x/y"), "a=1; Domain=a.test; Max-Age=60; Secure; HttpOnly; SameSite=Strict", "b=2")
	to.Set(append(from.All(), engine.Cookie{Name: "bad", Value: "1; admin=1", Domain: "a.test"}))
	equal(t, "moved", fmt.Sprint(to.All()), fmt.Sprint(from.All()))
	gone := to.All()[0]
	gone.Expires = time.Unix(1, 0)
	to.Set([]engine.Cookie{gone})
	equal(t, "after a deletion", to.header(access(t, "https://www.a.test/x/")), "b=2")
}
