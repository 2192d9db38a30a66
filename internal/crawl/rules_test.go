package crawl

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"wraith/internal/web/httprules"
	"wraith/internal/web/weburl"
)

func address(t *testing.T, text string) *weburl.URL {
	base, _ := weburl.Parse("https://port.test/", nil)
	url, err := weburl.Parse(text, base)
	if err != nil {
		t.Fatal(err)
	}
	return url
}

func TestRobots(t *testing.T) {
	const anyones = "\uFEFFDisallow: /early\r\nUser-agent: other\r\nDisallow: /\r\n\r\nuser-agent: bing\rUSER-AGENT : * # all\nCrawl-delay: soon\nnonsense\n" +
		"Disallow: /private\nAllow: /private/open\nDisallow: /*.json$\nDisallow: /*?sort=\nDisallow: /tie\nAllow: /tie\nDisallow: /%C3%A6\nDisallow: /a%2Fb\nDisallow:\n" +
		"Crawl-delay: 0.5\nSitemap: https://port.test/map.xml\n"
	for file, paths := range map[string]map[string]bool{
		anyones: {
			"/early": true, "/private/x": false, "/x/private": true, "/private/open/x": true, "/a/b.json": false, "/a.json.html": true,
			"/list?sort=up": false, "/tie": true, "/æ": false, "/%70rivate": false, "/a/b": true, "/a%2fb": false,
		},
		anyones + "User-agent: Wraith/1.0\nDisallow: /a\nUser-agent: wraith\nDisallow: /b": {"/private": true, "/a": false, "/b": false},
		"<html><body>Not found": {"/": true},
	} {
		for path, want := range paths {
			if parseRobots(file).allows(address(t, path)) != want {
				t.Errorf("%s is not allowed=%t by\n%s", path, want, file)
			}
		}
	}
	if rules := parseRobots(anyones); rules.delay != time.Second/2 || fmt.Sprint(rules.sitemaps) != "[https://port.test/map.xml]" {
		t.Errorf("rules: %+v", rules)
	}
}

func TestSitemapForms(t *testing.T) {
	const list = `<?xml version="1.0" encoding="ISO-8859-1"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="i">` +
		"<url><loc>\n a?x=1&y=\xe6 </loc><image:image><image:loc>c.png</image:loc></image:image></url><url><loc><![CDATA[b]]></loc></url><url><loc>cut"
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	fmt.Fprint(zipper, list)
	zipper.Close()
	for file, want := range map[string]string{
		list: "[a?x=1&y=æ b] []", zipped.String(): "[a?x=1&y=æ b] []", "\uFEFFa\r\nb\r\n": "[a b] []", "<!doctype html><p>Home": "[] []",
		"\uFEFF<sitemapindex><sitemap><loc>more.xml</loc></sitemap></sitemapindex>": "[] [more.xml]",
	} {
		if got := fmt.Sprint(parseSitemap(strings.NewReader(file))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestScope(t *testing.T) {
	for redirect, want := range map[[2]string]string{
		{"/docs/a.html", "/docs/a.html"}: "/docs/", {"/docs", "/docs/"}: "/docs/", {"/docs/", "/docs/start/intro"}: "/docs/",
		{"/", "/en/"}: "/", {"/old/", "/new/a"}: "/new/",
	} {
		var s scope
		if s.settle(address(t, redirect[0]), address(t, redirect[1])); s.folder != want {
			t.Errorf("%v has the folder %s", redirect, s.folder)
		}
	}
	s := scope{plan: Plan{Exclude: []string{"/docs/old", "print=", "*.txt$"}, SignedIn: true}, site: "port.test", folder: "/docs/"}
	for link, want := range map[string]bool{
		"/docs": true, "http://www.port.test/docs/a": true, "/docs/x/docs/old": true, "/docs/2020/1/1/1/1": true, "/docs/a.pdf": true,
		"/docs2": false, "//cdn.port.test/docs/": false, "//port.test:8443/docs/": false, "/docs/old/a": false, "/docs/a?print=1": false, "/docs/a.txt": false,
		"/docs/a.PNG": false, "/docs/a/a/a/a/": false, "/docs/sign-out": false, "mailto:a@port.test": false,
	} {
		if s.follows(address(t, link)) != want {
			t.Errorf("follows(%s) is not %t", link, want)
		}
	}
}

func TestPace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		took := func(p *pace, requests int) time.Duration {
			began := time.Now()
			for range requests {
				if err := p.wait(t.Context()); err != nil {
					t.Fatal(err)
				}
			}
			return time.Since(began)
		}
		var h hosts
		if local, public := took(h.of(address(t, "//127.0.0.1")), 11), took(h.of(address(t, "/")), 11); local != 0 || public != 2*time.Second {
			t.Errorf("11 requests take %v on loopback and %v elsewhere", local, public)
		}
		h.sharers.Store(3)
		if shared := took(h.of(address(t, "//other.test")), 11); shared != 6*time.Second {
			t.Errorf("11 requests take %v in one of three processes", shared)
		}
		local := h.of(address(t, "//localhost"))
		wait, told := httprules.RetryAfter(time.Now().Add(time.Minute).UTC().Format(http.TimeFormat))
		if local.slowDown(wait); !told || h.pause() != time.Minute || took(local, 1) != time.Minute || took(local, 1) == 0 {
			t.Error("Retry-After was not heeded, or the pace is as before")
		}
	})
}
