package network

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"wraith/internal/engine"
)

const siteA, siteB = "https://a.test", "https://b.test"

func TestURLsAreSentByteForByte(t *testing.T) {
	n := newInternet(t, Config{}, func(http.ResponseWriter, *http.Request) {})
	for _, origin := range []string{"http://a.test", siteA} {
		for _, path := range []string{"/a%2Fb/%7e?q=a|b&r=%zz", "/a|b[c]", "//double", "/?", "/%C3%A9"} {
			n.get(open(origin + path + "#fragment"))
			equal(t, origin, n.last().RequestURI, path)
		}
	}
}

func TestRedirects(t *testing.T) {
	n := newInternet(t, Config{}, nil)
	for status, method := range map[int]string{301: "GET", 302: "GET", 303: "GET", 307: "POST", 308: "POST"} {
		request := link(siteA, fmt.Sprint(siteA, "/?Location=/next&status=", status, "#part"))
		request.Method, request.Body, request.Header = "POST", []byte("a=1"), engine.Header{"Content-Type": {"text/plain"}}
		response, _ := n.get(request)
		last := n.last()
		equal(t, "method", last.Method, method)
		equal(t, "has a body", last.ContentLength > 0 && last.Header.Get("Content-Type") != "", method == "POST")
		equal(t, "Posted", response.Posted, method == "POST")
		equal(t, "URL", response.URL, siteA+"/next#part")
		equal(t, "Redirected", response.Redirected, true)
	}
	n.refuse(open(siteA+"/?status=302&Location=%23again"), engine.ErrLimit, "loop")
	equal(t, "requests", len(n.seen()), maxRedirects+1)
	n.refuse(open(siteA+"/?status=302&Location=data:,x"), engine.ErrBlocked, "not an http or https URL")

	request := ask(siteA, siteA+"/?status=302&Location="+url.QueryEscape(siteB+"/?Access-Control-Allow-Origin=*"))
	request.Header = engine.Header{"Authorization": {"Bearer x"}}
	n.get(request)
	equal(t, "Authorization at another origin", n.last().Header.Get("Authorization"), "")
	request.Redirect = "error"
	n.refuse(request, engine.ErrBlocked, "forbids")
	request.Redirect = "manual"
	response, _ := n.get(request)
	equal(t, "manual", fmt.Sprint(response.Type, response.Status, len(response.Header)), "opaqueredirect0 0")

	n.get(ask(siteA, siteB+"/?Access-Control-Allow-Origin=*&status=302&Location="+url.QueryEscape("https://c.test/?Access-Control-Allow-Origin=null")))
	equal(t, "Origin after a second origin", n.last().Header.Get("Origin"), "null")
}

func TestRequestHeaders(t *testing.T) {
	n := newInternet(t, Config{}, nil)
	headers := func(request engine.Request, names ...string) string {
		n.get(request)
		header := n.last().Header
		for i, name := range names {
			names[i] = header.Get(name)
		}
		return strings.Join(names, "|")
	}
	equal(t, "agent", headers(open(siteA), "Sec-Fetch-Site", "Sec-Fetch-Mode", "Sec-Fetch-Dest", "Sec-Fetch-User", "Origin", "Accept-Language"),
		"none|navigate|document|?1||en-US,en;q=0.9")
	equal(t, "sheet", headers(embed(siteA, "style", "https://cdn.a.test"), "Sec-Fetch-Site", "Accept", "Origin"), "same-site|text/css,*/*;q=0.1|")
	equal(t, "insecure", headers(open("http://a.test"), "Sec-Fetch-Site", "Accept-Encoding"), "|gzip, deflate")
	forged := ask(siteA, siteA)
	forged.Method, forged.Header = "POST", engine.Header{"Cookie": {"a=1"}, "Origin": {siteB}, "Sec-Fetch-Site": {"none"}, "X-Own": {"1", "2"}}
	equal(t, "forged", headers(forged, "Cookie", "Origin", "Sec-Fetch-Site", "X-Own"), "|"+siteA+"|same-origin|1, 2")
	forged.Header = engine.Header{"X-Own": {"a\r\nInjected: 1"}}
	n.refuse(forged, engine.ErrInvalid, "X-Own")

	const full, origin = siteA + "/page?q", siteA + "/"
	for policy, want := range map[string][3]string{ // to the same origin, to another, and to an insecure one
		"": {full, origin, ""}, "no-referrer": {}, "same-origin": {full}, "origin": {origin, origin, origin},
		"strict-origin": {origin, origin}, "origin-when-cross-origin": {full, origin, origin},
		"no-referrer-when-downgrade": {full, full}, "unsafe-url": {full, full, full},
	} {
		for i, target := range []string{siteA, siteB, "http://b.test"} {
			request := link(siteA, target)
			request.Referrer, request.ReferrerPolicy = "https://user:secret@a.test/page?q#part", policy
			equal(t, policy+" to "+target, headers(request, "Referer"), want[i])
		}
	}
}

func TestContentCodings(t *testing.T) {
	writers := map[string]func(io.Writer) io.WriteCloser{
		"gzip": func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
		"zlib": func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) },
		"raw":  func(w io.Writer) io.WriteCloser { writer, _ := flate.NewWriter(w, 1); return writer },
		"br":   func(w io.Writer) io.WriteCloser { return brotli.NewWriterLevel(w, 1) },
		"zstd": func(w io.Writer) io.WriteCloser { writer, _ := zstd.NewWriter(w); return writer },
	}
	text := strings.Repeat("a page of text ", 100_000)
	n := newInternet(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
		data := text
		for _, name := range r.URL.Query()["by"] {
			var packed bytes.Buffer
			writer := writers[name](&packed)
			say(writer, data)
			writer.Close()
			data = packed.String()
		}
		if !r.URL.Query().Has("empty") {
			say(w, data)
		}
	})
	for _, query := range []string{"gzip&by=gzip", "deflate&by=zlib", "deflate&by=raw", "br&by=br", "ZSTD&by=zstd", "gzip,br&by=gzip&by=br", "utf-8"} {
		_, body := n.get(open(siteA + "/?Content-Encoding=" + query))
		equal(t, query, body == text, true)
	}
	_, body := n.get(open(siteA + "/?Content-Encoding=gzip&empty"))
	equal(t, "empty", body, "")
	n.refuse(open(siteA+"/?Content-Encoding=gzip"), engine.ErrConnection, "damaged gzip")
	n.refuse(open(siteA+"/?Content-Encoding=br,br,br,br,br"), engine.ErrLimit, "5 times")

	response, err := n.Fetch(t.Context(), new(open(siteA+"/?Content-Encoding=gzip&by=gzip")))
	if err != nil {
		t.Fatal(err)
	}
	response.SetLimit(1 << 20)
	_, err = response.Buffer()
	equal(t, "decompressed past the limit", errors.Is(err, engine.ErrLimit), true)
}

func TestBodyStreamsUntilCancelled(t *testing.T) {
	n := newInternet(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
		say(w, "first")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	response, err := n.Fetch(ctx, new(open("http://a.test")))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "start", string(response.Peek(5)), "first")
	cancel()
	_, err = response.Buffer()
	equal(t, "cancelled", errors.Is(err, context.Canceled), true)
}

func TestCORS(t *testing.T) {
	n := newInternet(t, Config{}, nil)
	n.refuse(ask(siteA, siteB+"/?token=1"), engine.ErrBlocked, "CORS: https://b.test/ sent no Access-Control-Allow-Origin")
	n.refuse(ask(siteA, siteB+"/?Access-Control-Allow-Origin=https://c.test"), engine.ErrBlocked, "not "+siteA)
	response, body := n.get(ask(siteA, siteB+"/?Access-Control-Allow-Origin=*&X-Open=1&X-Secret=2&Access-Control-Expose-Headers=x-open&Set-Cookie=a=1"))
	equal(t, "filtered", fmt.Sprint(response.Type, body, response.Header["X-Open"], response.Header["X-Secret"]), "corsbody[1] []")
	equal(t, "cookies without credentials", len(n.Cookies.All()), 0)

	credentialed := ask(siteA, siteB+"/?Access-Control-Allow-Origin=*")
	credentialed.Credentials = "include"
	n.refuse(credentialed, engine.ErrBlocked, "with credentials")
	credentialed.URL = siteB + "/?Access-Control-Allow-Origin=" + siteA
	n.refuse(credentialed, engine.ErrBlocked, "Allow-Credentials")
	credentialed.URL += "&Access-Control-Allow-Credentials=true"
	n.get(credentialed)

	response, body = n.get(embed(siteA, "", siteB))
	equal(t, "opaque", fmt.Sprint(response.Type, response.Status, len(response.Header), response.URL, body), "opaque0 0")
	response, body = n.get(embed(siteA, "script", siteB+"/?X-Secret=1"))
	equal(t, "opaque script", fmt.Sprint(response.Type, response.Status, len(response.Header), body), "opaque200 1body")
}

func TestPreflights(t *testing.T) {
	n := newInternet(t, Config{}, nil)
	request := ask(siteA, siteB+"/?Access-Control-Allow-Origin=*")
	request.Method, request.Header = "PUT", engine.Header{"X-B": {"1"}, "Content-Type": {"application/json"}, "Accept": {"*/*"}}
	n.refuse(request, engine.ErrBlocked, "the method PUT")
	preflight := n.last()
	equal(t, "preflight", preflight.Method+" "+preflight.Header.Get("Access-Control-Request-Headers"), "OPTIONS content-type,x-b")
	request.URL += "&Access-Control-Allow-Methods=PUT&Access-Control-Allow-Headers=X-b"
	n.refuse(request, engine.ErrBlocked, "the header content-type")
	request.URL += ",Content-Type&Access-Control-Max-Age=600"
	n.seen()
	n.get(request)
	n.get(request)
	equal(t, "one preflight and two requests", len(n.seen()), 3)
	request.URL += "&status=404"
	n.refuse(request, engine.ErrBlocked, "status 404")
}

func TestWhatAPageMayNotLoad(t *testing.T) {
	n := newInternet(t, Config{}, nil)
	n.refuse(embed(siteA, "script", "http://b.test/"), engine.ErrBlocked, "mixed content")
	n.get(embed(siteA, "image", "http://b.test/"))
	equal(t, "image upgraded", n.last().TLS != nil, true)
	n.refuse(embed(siteA, "script", siteA+"/?X-Content-Type-Options=nosniff"), engine.ErrBlocked, "text/plain")
	n.get(embed(siteA, "script", siteA+"/?X-Content-Type-Options=nosniff&Content-Type=text/javascript"))
	n.refuse(embed(siteA, "script", siteA+"/?Content-Type=image/png"), engine.ErrBlocked, "image/png")
	n.refuse(embed(siteA, "image", siteB+"/?Cross-Origin-Resource-Policy=same-site"), engine.ErrBlocked, "forbids")
	n.refuse(link(siteA, "data:,x"), engine.ErrBlocked, "data:")

	for query, allowed := range map[string]bool{
		"X-Frame-Options=DENY": false, "X-Frame-Options=sameorigin": false, "X-Frame-Options=allowall": true,
		"X-Frame-Options=deny&Content-Security-Policy=frame-ancestors+*.test": true,
		"Content-Security-Policy=frame-ancestors+'self'+https://c.test":       false,
		"Content-Security-Policy=frame-ancestors+https://a.test:443/":         true,
	} {
		frame := link(siteA, siteB+"/?"+query)
		frame.Destination = "iframe"
		_, _, err := n.try(frame)
		equal(t, query, err == nil, allowed)
	}
}

func TestUpgradesComeBeforeThePolicy(t *testing.T) {
	n := newInternet(t, Config{}, nil)
	image, form := embed(siteA, "image", "http://b.test/"), link(siteA, siteA+"/?status=302&Location=http://a.test/next")
	image.Sources, form.Sources = []engine.SourceList{{Sources: "https:"}}, []engine.SourceList{{Sources: "'self'", Self: siteA}}
	n.get(image)
	n.refuse(form, engine.ErrBlocked, "Content-Security-Policy")
	form.Upgrade = true
	response, _ := n.get(form)
	equal(t, "the redirect's target", response.URL, siteA+"/next")
}

func TestIntegrity(t *testing.T) {
	n := newInternet(t, Config{}, nil)
	sum := sha512.Sum384([]byte("body"))
	right := "sha384-" + base64.StdEncoding.EncodeToString(sum[:])
	for metadata, allowed := range map[string]bool{
		right: true, "sha256-wrong " + right + "?option": true, "md5-unknown": true, "sha384-wrong": false, right + " sha512-wrong": false,
	} {
		request := embed(siteA, "script", siteA)
		request.Integrity = metadata
		_, body, _ := n.try(request)
		equal(t, metadata, body == "body", allowed)
	}
	request := embed(siteA, "script", siteB)
	request.Integrity = right
	n.refuse(request, engine.ErrBlocked, "without CORS")
}

func TestDataURLs(t *testing.T) {
	n := newInternet(t, Config{}, nil)
	for url, want := range map[string]string{
		"data:,a%20b%?c#d":                      "text/plain;charset=US-ASCII a b%?c",
		"data:TEXT/html;charset=utf-8,<p>é":     "text/html;charset=utf-8 <p>é",
		"data:;charset=x; BASE64,YW%20 Jj ZA":   "text/plain;charset=x abcd",
		"data:application/json;base64,e30=#end": "application/json {}",
	} {
		response, body := n.get(ask(siteA, url))
		equal(t, url, response.Header.Get("Content-Type")+" "+body, want)
	}
	n.refuse(open("data:text/plain"), engine.ErrInvalid, "comma")
	n.refuse(open("data:;base64,a"), engine.ErrInvalid, "base64")
}

func TestBasicAuthentication(t *testing.T) {
	n := newInternet(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ada" || password != "p@ss" {
			w.Header().Set("WWW-Authenticate", `Digest realm="other", nonce="1", Basic realm="staff, only"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	status := func(request engine.Request) string {
		response, _ := n.get(request)
		if strings.Contains(response.URL, "@") {
			t.Errorf("the URL shows credentials: %s", response.URL)
		}
		return fmt.Sprint(response.Status, " after ", len(n.seen()))
	}
	equal(t, "no login", status(open(siteA+"/app/")), "401 after 1")
	equal(t, "wrong login", status(open("https://ada:wrong@a.test/app/")), "401 after 2")
	equal(t, "login", status(open("https://ada:p%40ss@a.test/app/")), "200 after 2")
	equal(t, "same folder", status(ask(siteA, siteA+"/app/data")), "200 after 1")
	equal(t, "same realm", status(open(siteA+"/elsewhere/")), "200 after 2")
	equal(t, "another origin", status(open(siteB+"/app/")), "401 after 1")
	omit := ask(siteA, siteA+"/app/data")
	omit.Credentials = "omit"
	equal(t, "omitted", status(omit), "401 after 1")
}
