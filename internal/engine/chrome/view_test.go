package chrome

import (
	"bytes"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"slices"
	"testing"

	"wraith/internal/engine"
	"wraith/internal/testkit"
)

func (d *driver) viewNode(view *engine.View, selector string) (engine.Node, engine.Style) {
	d.t.Helper()
	id := d.node(selector)
	at := slices.IndexFunc(view.Nodes, func(node engine.Node) bool { return node.ID == id })
	if at < 0 {
		d.t.Fatalf("%s is not in the view", selector)
	}
	return view.Nodes[at], view.Styles[view.Nodes[at].Style]
}

func TestViewHoldsComputedStyleAndNotLayout(t *testing.T) {
	d, _ := visitSite(t, `<!doctype html><style>#g::before { content: "a\"" attr(id) }</style>
<div id=auto style="position:absolute;overflow:hidden"></div>
<div id=sized style="width:2em;max-width:20px;height:50%;margin-left:-3px;transform:translate(25%,10%)"></div>
<div id=clipped style="clip-path:inset(50%)"></div><p id=g></p><div id=contents style="display:contents;cursor:pointer"></div>
<details><summary id=summary>s</summary><p id=folded></details>`)
	view := d.view()
	if _, style := d.viewNode(view, "#auto"); style.Height.Known || style.Left.Known || !style.ClipsY {
		t.Errorf("#auto: %+v", style)
	}
	if _, style := d.viewNode(view, "#sized"); style.Width.Px != 20 || style.Height.Known || style.MarginLeft.Px != -3 || style.TranslateX.Px != 0 || style.SlideX != 0.25 {
		t.Errorf("#sized: %+v", style)
	}
	if _, style := d.viewNode(view, "#clipped"); !style.ClippedAway {
		t.Errorf("#clipped: %+v", style)
	}
	if _, style := d.viewNode(view, "#contents"); style.Display != "contents" || !style.Pointer {
		t.Errorf("#contents: %+v", style)
	}
	summary, _ := d.viewNode(view, "#summary")
	if folded, _ := d.viewNode(view, "#folded"); folded.Style == 0 || summary.Style == 0 {
		t.Errorf("a closed <details> lacks the styles that it would have if open: summary %d, content %d", summary.Style, folded.Style)
	}
	if g, _ := d.viewNode(view, "#g"); view.Nodes[g.End-1].Text != `a"g` || view.Nodes[g.End-1].Flags != engine.Generated {
		t.Errorf("generated text: %+v", view.Nodes[g.End-1])
	}
}

func TestViewCannotBeBentByThePage(t *testing.T) {
	d, _ := visitSite(t, `<!doctype html><form><input name=firstChild><input name=localName><input name=nextSibling>Inside</form>After
<img name=documentElement><p hidden>Unseen</p>
<script>JSON.stringify = getComputedStyle = Array.prototype.push = null; document.body.append('lone \ud800 half')</script>`)
	d.see("Inside", "After", "half")
	testkit.Lacks(t, d.text(), "Unseen")
}

func TestClosedShadowTreesAreReadAndReached(t *testing.T) {
	d, _ := visitSite(t, `<!doctype html><div><template shadowrootmode=closed>Declared <slot></slot></template>slotted</div><div id=host></div>
<script>const root = host.attachShadow({ mode: 'closed' }); root.innerHTML = '<span id=inner>Press</span>'
root.firstChild.addEventListener('click', event => event.target.append('ed'))</script>`)
	d.see("Declared slotted")
	if inner, _ := d.viewNode(d.view(), "#inner"); inner.Flags&engine.ClickListener == 0 {
		t.Error("the listener is not seen")
	}
	d.click("#inner")
	d.see("Pressed")
}

func TestListenersOfElementsThatWereNeverWrapped(t *testing.T) {
	d, _ := visitSite(t, `<!doctype html><p>Press</p><script>document.querySelector('p').addEventListener('click', e => e.target.append('ed'))</script>`)
	for range 2 {
		d.see(`"Press"`)
	}
	d.click("p")
	d.see("Pressed")
}

func TestFramesWithinFramesOfOtherSites(t *testing.T) {
	d, _ := visitSite(t, `
-- index.html --
<!doctype html><div style="height:2000px">Top</div><iframe src="$OTHER/middle.html" style="border:9px solid;padding:20px"></iframe>
<iframe sandbox srcdoc="Sandboxed"></iframe><iframe hidden srcdoc="Unseen"></iframe><iframe src="$OTHER/gone"></iframe><p>Last
-- middle.html --
<!doctype html><div style="height:900px">Middle</div><iframe src="inner.html" width=200></iframe>
-- inner.html --
<!doctype html><div style="height:900px">Inner</div><button onclick="this.append('ed')">Press</button><input id=field>`)
	d.click("button")
	d.do("#field", engine.Action{Kind: engine.Fill, Text: "deep"})
	d.see("Top\nframe: Middle\nframe: Inner\n", `button "Pressed"`, `"deep"`, "Sandboxed\nLast")
	testkit.Lacks(t, d.text(), "Unseen", "404")
}

func TestNodeIDsAreNotUsedAgain(t *testing.T) {
	d, site := visitSite(t, `<!doctype html><button title="a&amp;b">Go</button>`)
	old := d.node("button")
	answer, err := d.Query(d.ctx(), d.tab, engine.Query{Kind: engine.Attribute, Target: old, Text: "title"})
	if err != nil || !answer.Found || answer.Text != "a&b" {
		t.Errorf("title: %+v, %v", answer, err)
	}
	d.open(site.URL)
	if d.node("button") == old {
		t.Error("a new element has an old ID")
	}
	_, err = d.Query(d.ctx(), d.tab, engine.Query{Kind: engine.OuterHTML, Target: old})
	d.fails(err, engine.ErrGone)
	_, err = d.Query(d.ctx(), d.tab, engine.Query{Kind: engine.MatchSelector, Text: "a["})
	d.fails(err, engine.ErrInvalid, "a[")
}

func TestJSONAndEmptyErrorPages(t *testing.T) {
	d, site := visitSite(t, "-- index.html --\nHTTP 200\nContent-Type: application/json\n\n{\"a\": \"<b>\"}")
	if !d.view().PlainText {
		t.Error("JSON is not plain text")
	}
	d.see(`{"a": "<b>"}`)
	d.open(site.URL + "/missing")
	if view := d.view(); view.Status != 404 || view.URL != site.URL+"/missing" || len(view.Nodes) != 1 {
		t.Errorf("got %+v", view)
	}
}

func TestPictures(t *testing.T) {
	d, _ := visitSite(t, `<!doctype html><body style="margin:0"><div style="height:2000px"></div><div id=red style="width:30px;height:20px;background:red">`)
	for _, test := range []struct {
		shot engine.Shot
		size image.Point
	}{
		{engine.Shot{JPEG: true}, image.Pt(1280, 720)},
		{engine.Shot{FullPage: true}, image.Pt(1280, 2020)},
		{engine.Shot{Target: d.node("#red")}, image.Pt(30, 20)},
	} {
		data, err := d.Screenshot(d.ctx(), d.tab, test.shot)
		d.check(err)
		picture, _, err := image.Decode(bytes.NewReader(data))
		d.check(err)
		_, green, _, _ := picture.At(5, test.size.Y-5).RGBA()
		if picture.Bounds().Size() != test.size || (green == 0) == test.shot.JPEG {
			t.Errorf("%+v: %v, green %d", test.shot, picture.Bounds(), green)
		}
	}
	if pdf, err := d.PDF(d.ctx(), d.tab); err != nil || !bytes.HasPrefix(pdf, []byte("%PDF")) {
		t.Errorf("PDF: %.20q, %v", pdf, err)
	}
}

func TestGeneratedTextIsFoundWhereverItsRuleStands(t *testing.T) {
	d, _ := visitSite(t, `<!doctype html><style>@media screen { div > ::after, .a\:before::before { content: "Plain" } }</style>
<div><b>1</b></div><p class="a:before">2</p>
<p><template shadowrootmode=open><style>:host::before { content: "Host" } ::slotted(*)::after { content: "Slotted" }</style><slot></slot></template><i>3</i></p>
<iframe srcdoc="<style>p { b::before { content: 'Nested' } }</style><p><b>4</b></p>"></iframe>`)
	var generated []string
	for _, node := range d.view().Nodes {
		if node.Flags&engine.Generated != 0 {
			generated = append(generated, node.Text)
		}
	}
	if want := []string{"Plain", "Plain", "Host", "Slotted", "Nested"}; !slices.Equal(generated, want) {
		t.Errorf("got %q, want %q", generated, want)
	}
}
