package e2e

import (
	"strings"
	"testing"

	"wraith/internal/testkit"
)

func onPage(t *testing.T, markup string, steps func(t *testing.T, c *testkit.Client)) {
	testkit.OnEngines(t, testkit.ScriptEngines, func(t *testing.T, engine string) {
		c, _ := testkit.Visit(t, engine, markup)
		steps(t, c)
	})
}

func evaluate(c *testkit.Client, code string) string {
	return c.Call("browse_eval_js", testkit.Args{"code": code})
}

func TestWhatCoversAControl(t *testing.T) {
	onPage(t, `
-- index.html --
<!doctype html><style>body { margin: 0 } p { position: relative } .over { position: absolute; inset: 0 }</style>
<body onclick="log.textContent += ' ' + event.target.localName"><header style="position: fixed; top: 0; width: 100%; height: 100px">Bar</header>
<div style="height: 1000px"></div><button>Under the bar</button>
<p><button>Through</button><span class=over style="pointer-events: none"></span>
<p><label><input type=checkbox style="position: absolute; opacity: 0"><span style="position: relative; padding: 9px">Styled</span></label>
<p><button>Busy</button><span class="over spinner">Loading</span>
<p><iframe src=frame.html></iframe><span class=over id=shield></span>
<div style="height: 1000px"></div><p id=log></p><button>Footer</button>
<aside id=cookies style="position: fixed; bottom: 0; width: 100%; height: 90px">We use cookies</aside>
-- flow.html --
<!doctype html><div style="display: grid"><div style="grid-area: 1 / 1"><button>Celled</button></div><div id=cell style="grid-area: 1 / 1"></div></div>
<div><div style="height: 40px"><button>Pulled</button></div><div id=pull style="position: relative; margin-top: -40px; height: 40px"></div></div>
<div><div><button>Clear</button><div style="height: 60px"></div></div><div style="margin-top: -40px; height: 40px"></div></div>
<div><div id=stuck style="position: sticky; top: 0; height: 100vh; z-index: 1"></div><div style="margin-top: -300px"><button>Stuck</button></div></div>
-- frame.html --
<button>Framed</button>`, func(t *testing.T, c *testkit.Client) {
		evaluate(c, "scrollTo(0, 980)")
		c.Click("Under the bar")
		c.Click("Through")
		c.Click("Styled")
		testkit.Has(t, evaluate(c, "log.textContent + ' ' + document.querySelector('input').checked"), "button button span input true")
		refusal := func(name string) string { return c.Refused("browse_click", testkit.Args{"ref_id": c.Ref(name)}) }
		testkit.Has(t, refusal("Busy"), `covered by "span.over" with the text "Loading"`)
		testkit.Has(t, refusal("Framed"), `covered by "span#shield"`)
		testkit.Has(t, refusal("Footer"), `covered by "aside#cookies" with the text "We use cookies"`)
		c.Open("/flow.html")
		c.Click("Clear")
		for name, cover := range map[string]string{"Celled": "div#cell", "Pulled": "div#pull", "Stuck": "div#stuck"} {
			testkit.Has(t, refusal(name), cover)
		}
	})
}

func TestDragging(t *testing.T) {
	onPage(t, `<!doctype html><style>div { width: 100px; height: 40px }</style>
<input type=range value=0 style="width: 216px; margin: 0" onchange="log.push('change')"><div id=handle></div>
<div id=card draggable=true>Card</div><div id=wall>Wall</div><div id=bin>Bin</div><script>
log = []
handle.onpointerdown = event => handle.setPointerCapture(event.pointerId)
handle.onpointerup = event => log.push('up at ' + event.offsetX)
handle.onlostpointercapture = () => log.push('lost')
card.ondragstart = event => { event.dataTransfer.effectAllowed = 'move' }
card.ondragend = event => log.push('ended by ' + event.dataTransfer.dropEffect)
bin.ondragover = event => event.preventDefault()
document.ondrop = event => log.push('dropped on ' + event.target.id)</script>`, func(t *testing.T, c *testkit.Client) {
		c.Call("browse_click_at", testkit.Args{"x": 66, "y": 18})
		c.Call("browse_drag", testkit.Args{"selector": "#handle", "dx": 300})
		testkit.Has(t, c.Refused("browse_drag", testkit.Args{"selector": "#card", "to_selector": "#wall"}), "accepts no drop")
		c.Call("browse_drag", testkit.Args{"selector": "#card", "to_selector": "#bin"})
		testkit.Has(t, evaluate(c, "[document.querySelector('input').value, ...log].join()"),
			"25,change,up at 350,lost,ended by none,dropped on bin,ended by move")
	})
}

func TestScrollingAnAppThatFillsTheViewport(t *testing.T) {
	onPage(t, `<!doctype html><body style="margin: 0; height: 100vh; display: flex; overflow: hidden">
<nav style="width: 200px; overflow: auto"><div style="height: 900px">Menu</div></nav>
<main id=list tabindex=0 style="flex: 1; overflow: auto; position: relative"><div style="height: 4000px"></div><p id=row style="position: absolute; margin: 0"></p></main>
<script>list.onscroll = () => { row.style.top = list.scrollTop + 'px'; row.textContent = 'Row ' + list.scrollTop / 40 }</script>`,
		func(t *testing.T, c *testkit.Client) {
			testkit.Has(t, c.Call("browse_scroll", testkit.Args{"direction": "down", "amount": 800}), "Row 20", "2480 px more below")
			c.Call("dom_focus", testkit.Args{"selector": "#list"})
			c.Call("browse_key_press", testkit.Args{"key": "End"})
			c.Call("browse_wait", testkit.Args{"text": "Row 82"})
		})
}

func TestHoverAndShapes(t *testing.T) {
	onPage(t, `<!doctype html><style>li ul { display: none; position: absolute } li:hover ul { display: block }</style>
<ul><li><a href=#>Products</a><ul><li><a href=#ropes>Ropes</a></ul></ul>
<svg width=200 height=100 viewBox="0 0 20 10" onclick="log.textContent = event.target.id"><g transform="translate(10)"><rect id=bar width=5 height=10 /></g></svg><p id=log></p>`,
		func(t *testing.T, c *testkit.Client) {
			c.Call("browse_hover", testkit.Args{"ref_id": c.Ref("Products")})
			testkit.Has(t, c.Click("Ropes"), "#ropes")
			testkit.Has(t, c.Call("dom_get_box", testkit.Args{"selector": "#bar"}), "x=108", "width=50 height=100")
			c.Call("browse_click_at", testkit.Args{"x": 150, "y": 140})
			c.See("bar")
		})
}

func TestAFirstMeasurementHasImagesAndFonts(t *testing.T) {
	onPage(t, `
-- index.html --
<!doctype html><style>@font-face { font-family: Own; src: url(missing.woff2), local("Liberation Mono") }</style>
<span id=text style="font: 10px Own, serif">iiiii</span><img id=logo src=logo.svg>
-- logo.svg --
HTTP 200
Content-Type: image/svg+xml

<svg xmlns="http://www.w3.org/2000/svg" width="70" height="20"/>`, func(t *testing.T, c *testkit.Client) {
		testkit.Has(t, evaluate(c, "[logo.offsetWidth, text.offsetWidth]"), "[70,30]")
	})
}

// An image without a size is fetched when the page is laid out, and not before.
func TestOnlyWhatNeedsBoxesLaysOut(t *testing.T) {
	c, site := testkit.Visit(t, "sevro", `<!doctype html><nav style="position: sticky; top: 0">Menu</nav><p hidden style="position: fixed">Closed</p>
<input aria-label=Name><button onclick="this.textContent = 'Width ' + document.querySelector('nav').offsetWidth">Press</button><img src=unsized.png>`)
	c.Fill("Name", "Ada")
	evaluate(c, "scrollTo(0, 0), document.documentElement.clientHeight + scrollY")
	testkit.Has(t, c.Click("Press"), "Width 1264")
	testkit.Lacks(t, strings.Join(site.Requests(), " "), "unsized.png")
	evaluate(c, "document.body.getBoundingClientRect()")
	testkit.Has(t, strings.Join(site.Requests(), " "), "unsized.png")
}

func TestKeysAndSubmittingUnderABackdrop(t *testing.T) {
	onPage(t, `
-- index.html --
<!doctype html><body onsubmit="document.title += event.target.id; return false" onkeydown="event.key == 'Escape' && backdrop.remove()">
<form id=under><input id=field></form><div id=backdrop style="position: fixed; inset: 0"><form id=over><input></form></div>`,
		func(t *testing.T, c *testkit.Client) {
			testkit.Has(t, c.Refused("browse_key_press", testkit.Args{"selector": "#field", "key": "Enter"}), "backdrop")
			testkit.Has(t, c.Refused("browse_submit_form", testkit.Args{"selector": "#under"}), "backdrop")
			c.Call("browse_key_press", testkit.Args{"selector": "body", "key": "a"})
			c.Call("browse_submit_form", testkit.Args{"selector": "#over"})
			c.Call("browse_key_press", testkit.Args{"selector": "#field", "key": "Escape"})
			c.Call("browse_submit_form", testkit.Args{"selector": "#under"})
			testkit.Has(t, c.Snapshot(), `"overunder"`)
		})
}
