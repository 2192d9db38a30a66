package tools_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "wraith/internal/testkit"
)

const siteWithAPI = `
-- index.html --
HTTP 302
Location: /app.html
Set-Cookie: sid=cookie-secret; HttpOnly

-- app.html --
<p id=o></p><form method=post action=/welcome.html><input type=password name=word aria-label=Word><button>Log in</button></form><script>
const show = (url, options) => fetch(url, options).then(r => r.text().then(t => o.textContent = r.status + ' ' + t), () => o.textContent = 'no answer')
show('/api/boats/7?full=1', { headers: { Authorization: 'Bearer token-' + 'secret' } })
  .then(() => show('/api/boats/8', {})).then(() => show('/missing'))
  .then(() => show('/api/login', { method: 'POST', body: JSON.stringify({ user: 'ada', password: 'script-secret' }) }))</script>
-- welcome.html --
<p>Welcome
-- api/boats/7 --
HTTP 200
Content-Type: application/json

{"name": "Tern", "crew": [{"id": 1, "cook": true}, {"id": 2}]}
-- api/boats/8 --
HTTP 200
Content-Type: application/json

{"name": null, "crew": []}
-- api/login --
{"ok": true}
`

// requestNumber returns the number of the page's first request that has a text in its URL.
func requestNumber(t *testing.T, c *Client, url string) string {
	t.Helper()
	list := c.Call("network_requests", Args{"url": url})
	number, _, found := strings.Cut(list, ". ")
	if !found {
		t.Fatalf("no request for %s: %s", url, list)
	}
	return number
}

func TestRequestsAreShownWithoutSecrets(t *testing.T) {
	OnEngines(t, ScriptEngines, func(t *testing.T, engine string) {
		c, _ := Visit(t, engine, siteWithAPI)
		Has(t, c.Call("network_requests", nil), "/ (document) 302", "/app.html (document) 200 text/html", "7?full=1 (fetch) 200 application/json, 63 bytes", "[6 requests]")
		Has(t, c.Call("network_requests", Args{"failed": true, "type": "xhr"}), "/missing (fetch) 404", "[1 request]")
		Has(t, c.Call("network_response", Args{"id": requestNumber(t, c, "boats/7")}), "Authorization: Bearer (hidden)", "Cookie: sid=(hidden)", `"name": "Tern"`)
		Has(t, c.Call("network_response", Args{"id": requestNumber(t, c, "*/login")}), `{"user":"ada","password":"(hidden)"}`)
		Has(t, c.Call("network_response", Args{"id": requestNumber(t, c, "app.html")}), "<form method=post")
		Has(t, c.Refused("network_response", Args{"id": 99}), "no request 99")
		Has(t, c.Call("network_discover", nil), "/api/boats/{id} (calls: 2", `query: full="1"`,
			"reply: {crew: [{cook?: boolean, id: number}], name: string | null}", "POST ", "body: {password: string, user: string}")

		c.Fill("Word", "typed (secret)*~")
		c.Click("Log in")
		Has(t, c.Call("network_requests", nil), "POST ", "[1 request]")
		Has(t, c.Call("network_response", Args{"id": requestNumber(t, c, "welcome")}), "word=(hidden)")
		Has(t, c.Call("network_requests", Args{"all": true}), "[7 requests]")

		Has(t, c.Call("network_har", Args{"path": "all.har"}), "Saved 7 requests")
		saved, err := os.ReadFile(filepath.Join(c.Dir, "all.har"))
		var archive struct {
			Log struct {
				Entries []struct {
					Response struct{ Content struct{ Text string } }
				}
			}
		}
		if err != nil || json.Unmarshal(saved, &archive) != nil || len(archive.Log.Entries) != 7 {
			t.Fatalf("%v: %s", err, saved)
		}
		Has(t, archive.Log.Entries[2].Response.Content.Text, "Tern")
		Lacks(t, string(saved), "cookie-secret", "token-secret", "typed")
	})
}

func TestRoutesAndHeaders(t *testing.T) {
	OnEngines(t, ScriptEngines, func(t *testing.T, engine string) {
		c, site := Visit(t, engine, siteWithAPI+"-- away --\nHTTP 302\nLocation: $OTHER/echo\n\n")
		show := func(call string) string { return c.Call("browse_eval_js", Args{"code": "show(" + call + ")"}) }
		c.Call("network_route", Args{"pattern": "/api/*"})
		c.Call("network_route", Args{"pattern": "*/boats/9", "status": 503, "body": Args{"mock": true}})
		before := len(site.Requests())
		Has(t, show("'/api/boats/7'"), "no answer")
		Has(t, show("'"+site.Other+"/api/boats/9?x=1', { method: 'PUT', headers: { 'X-Mine': '1' } }"), `503 {"mock":true}`)
		Has(t, c.Refused("browse_navigate", Args{"url": "/api/login"}), "blocked by a rule of network_route")
		if got := site.Requests()[before:]; len(got) > 0 {
			t.Errorf("the server got %v", got)
		}
		Has(t, c.Call("network_route", nil), `"/api/*" is blocked (2 requests so far)`, "HTTP 503")
		Has(t, c.Call("network_requests", nil), "from a route", "failed: blocked")
		Has(t, c.Call("network_route", Args{"action": "remove"}), "Removed 2 routes")
		Has(t, show("'/api/boats/7'"), "Tern")
		c.Call("network_route", Args{"pattern": "/made-up", "body": "<p id=o></p><script>fetch('/api/login').then(r => o.textContent = 'Real ' + r.status)</script>"})
		Has(t, c.Open("/made-up"), "Real 200")

		listed := c.Call("network_headers", Args{"headers": Args{"authorization": "Bearer mine", "X-Team": "blue"}})
		Has(t, listed, site.URL, "Authorization: Bearer (hidden)", "X-Team: blue")
		Has(t, c.Open("/echo"), "authorization: Bearer mine", "cookie: sid=")
		Lacks(t, c.Open("/away"), "mine")
		Has(t, c.Refused("network_headers", Args{"headers": Args{"X-Team": "a\r\nHost: b"}}), "does not allow")
		Has(t, c.Call("network_headers", Args{"clear": true}), "no headers")
		Lacks(t, c.Open(site.URL+"/echo"), "mine")
	})
}

func TestHTTPRequest(t *testing.T) {
	OnEngines(t, []string{"native", "cdp"}, func(t *testing.T, engine string) {
		c, site := Visit(t, engine, `
-- index.html --
HTTP 200
Content-Type: text/html
Set-Cookie: who=ada

<p>Home
-- login --
HTTP 303
Location: /long
Set-Cookie: more=1

-- long --
`+strings.Repeat("word ", 5000)+"end")
		Has(t, c.Call("http_request", Args{"url": "/echo", "body": Args{"n": 1}}), "HTTP 200 OK", "POST /echo", "cookie: who=ada", `{"n":1}`)
		Has(t, c.Call("http_request", Args{"url": "/absent", "method": "delete"}), "HTTP 404")
		Has(t, c.Refused("http_request", Args{"url": "/echo", "method": "GET", "body": "a=1"}), "has no body")
		Has(t, c.Refused("http_request", Args{"url": "http://unlisted.test/"}), "allow-host")

		cut := c.Call("http_request", Args{"url": "/login", "body": "a=1", "max_tokens": 300})
		_, number, _ := strings.Cut(cut, "network_response id=")
		Has(t, c.Call("network_response", Args{"id": strings.Fields(number + " none")[0], "max_tokens": 100_000}), "word end")
		if posts := slices.DeleteFunc(site.Requests(), func(r string) bool { return r != "POST /login" }); len(posts) != 1 {
			t.Errorf("the server got %v", posts)
		}
		Has(t, c.Call("http_request", Args{"url": "/long", "out": "long.txt"}), filepath.Join(c.Dir, "long.txt"))
		c.See("Home")
		Has(t, c.Open("/echo"), "more=1")
	})
}

func TestTokensInURLsAreNotShown(t *testing.T) {
	OnEngines(t, ScriptEngines, func(t *testing.T, engine string) {
		c, site := Serve(t, engine), NewSite(t, `
-- index.html --
<script>const mark = 'LEAK' + 'ED0123456789abcdef'
fetch('/signed?access_token=' + mark, {method: 'POST', body: 'refresh_token=' + mark}); fetch('/missing?api_key=' + mark)</script>
-- signed --
HTTP 302
Location: /file?page=2&X-Amz-Signature=LEAKED

-- file --
HTTP 200
Content-Type: application/json

{"id_token": "LEAKED0123456789abcdef", "url": "/next?sig=LEAKED"}`)
		shown := c.Open(site.URL) + c.Call("browse_console", nil) + c.Call("network_requests", nil) + c.Call("network_discover", nil)
		for id := 1; id <= 4; id++ {
			shown += c.Call("network_response", Args{"id": id})
		}
		c.Call("network_har", Args{"path": "all.har"})
		Has(t, shown, "access_token=(hidden)", "page=2&X-Amz-Signature=(hidden)")
		Lacks(t, shown, "LEAKED")
		NoFileHas(t, c.Dir, "LEAKED")
		Has(t, c.Call("network_requests", Args{"url": "access_token=L"}), "[0 requests]")
	})
}
