package tools_test

import (
	"fmt"
	"strings"
	"testing"

	. "wraith/internal/testkit"
)

func TestReadingTools(t *testing.T) {
	OnEngines(t, AllEngines, func(t *testing.T, engine string) {
		var rows strings.Builder
		for i := range 300 {
			fmt.Fprintf(&rows, "<p>Berth number %d is free</p>", i)
		}
		c, site := Visit(t, engine, `<title>Port</title><nav><a href=/map>Map</a></nav>
			<form action=/book method=post><label>Vessel <input name=v></label></form><main>`+rows.String()+`</main>`)

		first := c.Call("browse_snapshot", Args{"max_tokens": 500})
		Has(t, first, "number 0 ", "browse_snapshot part=2")
		Lacks(t, first, "number 299")
		Lacks(t, c.Call("browse_snapshot", Args{"max_tokens": 500, "part": 2}), "number 0 ")
		Has(t, c.Refused("browse_snapshot", Args{"part": 99}), "no part 99")
		Lacks(t, c.Call("browse_snapshot", Args{"selector": "form"}), "Berth", "Map")

		found := c.Call("browse_find", Args{"text": "NUMBER 250"})
		Has(t, found, "Berth number 250 is free")
		Lacks(t, found, "number 100")
		Has(t, c.Call("browse_links", nil), `link "Map" `+site.URL+"/map")
		Has(t, c.Call("browse_forms", nil), "POST "+site.URL+"/book", `textbox "Vessel"`, `name="v"`)
		Has(t, c.Call("browse_source", Args{"max_tokens": 200}), `<a href="/map">`, "browse_source part=2")
		Has(t, c.Call("browse_source", Args{"max_tokens": 200, "part": 2}), "<p>Berth", "part 2 of")
	})
}

func TestExtract(t *testing.T) {
	OnEngines(t, AllEngines, func(t *testing.T, engine string) {
		c, site := Visit(t, engine, `
-- index.html --
HTTP 200
Content-Type: text/html
Set-Cookie: pass=7

<title>Guide</title><article><h2>Tides</h2><p>High water comes twice a day.<h2>Fees</h2><p>A berth costs <em>nine</em> crowns.</article>
-- long.html --
<title>Long</title><article>`+strings.Repeat("<p>The quay is long, and so is this text about it.", 400)+`<p>The very end.</article>`)
		Has(t, c.Call("browse_extract", nil), "## Tides", "*nine*")
		fees := c.Call("browse_extract", Args{"query": "berth costs"})
		Has(t, fees, "nine")
		Lacks(t, fees, "High water")

		args := Args{"urls": []string{site.URL + "/echo", "/long.html", "http://unlisted.invalid/"}, "max_tokens": 3500}
		several := c.Call("browse_extract", args)
		Has(t, several, "cookie: pass=7", `Page: "Long"`, "part=2 max_tokens=3500", "unlisted.invalid/ was not read")
		args["part"] = 2
		second := c.Call("browse_extract", args)
		Has(t, second, "The very end.")
		Lacks(t, second, "cookie")
		c.See(`Page: "Guide"`)
		Has(t, c.Refused("browse_extract", Args{"urls": "http://unlisted.invalid/"}), "--allow-host")
	})
}

func TestEvalAndConsole(t *testing.T) {
	OnEngines(t, ScriptEngines, func(t *testing.T, engine string) {
		c, site := Serve(t, engine), NewSite(t, `
-- index.html --
<p id=o>Ready</p><script>console.debug('fine print'); console.log('hello'); console.warn('careful')</script>
<script>throw new Error('first fault')</script><script>throw new Error('second fault')</script><script src=/missing.js></script>
-- quiet.html --
<p>Quiet`)
		opened := c.Open(site.URL)
		Has(t, opened, "[2 uncaught errors; the first: ", "first fault", "[1 failed request; HTTP 404 at "+site.URL+"/missing.js]")
		Lacks(t, opened, "second fault")
		Lacks(t, c.Snapshot(), "fault")

		for code, want := range map[string]string{
			"o.textContent":             "Ready",
			"Promise.resolve({a: [1]})": `{"a":[1]}`,
			"const n = 21; n * 2":       "42",

			"document.querySelectorAll('p')":           `["<p id=\"o\">Ready</p>"]`,
			"[new Map([['a', 1]]), new Set([2n]), {}]": `[[["a",1]],["2"],{}]`,
		} {
			if got := c.Call("browse_eval_js", Args{"code": code}); got != want {
				t.Errorf("%s gave %q, want %q", code, got, want)
			}
		}
		Has(t, c.Refused("browse_click", Args{"selector": "text=Ready"}), "not a valid CSS selector", `button "Save"`)
		Has(t, c.Refused("browse_eval_js", Args{"code": "throw new RangeError('too far')"}), "too far")
		Has(t, c.Call("browse_eval_js", Args{"code": "'word '.repeat(9000)"}), "[cut: the whole value takes max_tokens=")
		if got := c.Call("browse_eval_js", Args{"code": "'word '.repeat(9000)", "max_tokens": 20000}); len(got) != 45000 {
			t.Errorf("got %d bytes, want all 45000", len(got))
		}

		all := c.Call("browse_console", nil)
		Has(t, all, `log: "hello"`, `warn: "careful"`, "second fault", "failed request: HTTP 404")
		Lacks(t, all, "fine print")
		Has(t, c.Call("browse_console", Args{"level": "debug"}), "fine print")
		Lacks(t, c.Call("browse_console", Args{"level": "error"}), "careful")
		c.Open("/quiet.html")
		Has(t, c.Call("browse_console", nil), "no messages")
	})
}

func TestNativeNamesAnEngineThatCan(t *testing.T) {
	c, _ := Visit(t, "native", `<div id=app></div><script>app.textContent = 'Built'</script>`)
	Has(t, c.Refused("browse_eval_js", Args{"code": "1"}), "JavaScript not available in native engine", "sevro")
	Has(t, c.Refused("browse_screenshot", nil), "Screenshots not available in native engine", "cdp")
	Has(t, c.Refused("browse_scroll", nil), "Layout not available in native engine", "cdp")
	Has(t, c.Call("browse_reload", nil), "without its scripts", "engine_type=auto")
}

func TestAFailedRequestDoesNotHideThatAPageWasCut(t *testing.T) {
	t.Parallel()
	c, site := Serve(t, "sevro"), NewSite(t, `
-- index.html --
<script src=missing.js></script><body><script>
let e = document.body
for (let i = 0; i < 3000; i++) e = e.appendChild(document.createElement('div'))</script>`)
	Has(t, c.Open(site.URL), "[1 failed request; HTTP 404", "[elements nested more than 2,048 deep are left out]")
}
