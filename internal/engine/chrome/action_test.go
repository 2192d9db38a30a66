package chrome

import (
	"os"
	"testing"
	"time"

	"wraith/internal/engine"
	"wraith/internal/testkit"
)

func TestPointerInputIsReal(t *testing.T) {
	d, _ := visitSite(t, `<!doctype html><style>#menu:not(:hover) b { display: none }</style>
<div style="position:fixed;top:0;left:0;right:0;height:500px;background:#eee">Bar</div><div style="height:1500px"></div>
<button>Go</button><p id=menu>Menu <b>Item</b></p><input id=box type=checkbox style="position:absolute;clip:rect(0,0,0,0)"><label for=box>Tick</label>
<div style="height:1500px"></div>
<script>log = []; for (const type of ['click', 'dblclick', 'contextmenu'])
  document.querySelector('button').addEventListener(type, e => log.push(type + ' ' + (e.isTrusted && e.shiftKey)))</script>`)
	d.do("button", engine.Action{Kind: engine.Click, Count: 2, Modifiers: engine.Shift})
	d.do("button", engine.Action{Kind: engine.Click, Button: engine.RightButton})
	d.is("log.join()", "click true,click true,dblclick true,contextmenu false")
	d.do("#menu", engine.Action{Kind: engine.Hover})
	d.see("Item")
	d.click("#box")
	d.is("box.checked", "true")
	d.eval(`document.body.insertAdjacentHTML('beforeend', '<div id=wall style="position:fixed;inset:0">Accept cookies</div>')`)
	d.fails(d.try("button", engine.Action{Kind: engine.Click}), engine.ErrRefused, "div#wall", "Accept cookies")
}

func TestEditing(t *testing.T) {
	d, _ := visitSite(t, `<!doctype html><input id=text value=old><input id=mail type=email value=a><input id=day type=date><input id=count type=number>
<div id=rich contenteditable><p>old</div><select id=many multiple><option selected>a<option id=b>b<option id=c>c</select>`)
	d.do("#text", engine.Action{Kind: engine.Fill, Text: "né 😀"})
	d.do("#mail", engine.Action{Kind: engine.Type, Text: "@B.c"})
	d.do("#text", engine.Action{Kind: engine.Type, Text: "!"})
	d.do("#day", engine.Action{Kind: engine.Fill, Text: "2024-03-31"})
	d.do("#rich", engine.Action{Kind: engine.Fill, Text: "new"})
	d.do("#many", engine.Action{Kind: engine.Select, Options: []engine.NodeID{d.node("#b"), d.node("#c")}})
	d.is("[text.value, mail.value, day.value, rich.innerText, [...many.selectedOptions].map(o => o.id)].join()", "né 😀!,a@B.c,2024-03-31,new,b,c")
	d.fails(d.try("#day", engine.Action{Kind: engine.Fill, Text: "March"}), engine.ErrInvalid, "2024-03-31")
	d.fails(d.try("#count", engine.Action{Kind: engine.Fill, Text: "few"}), engine.ErrInvalid, "number")

	d.do("#text", engine.Action{Kind: engine.Fill})
	tab, _ := engine.ParseKey("Tab")
	d.do("", engine.Action{Kind: engine.Press, Key: tab})
	d.do("#day", engine.Action{Kind: engine.SetAttribute, Name: "title", Text: `"'`})
	d.is("[text.value, document.activeElement.id, day.value, day.title].join()", `,mail,2024-03-31,"'`)
}

func TestSubmitValidates(t *testing.T) {
	d, _ := visitSite(t, `<!doctype html><form action=/echo><input name=q required><button name=go value=1>Go</button></form>`)
	d.click("button")
	if event := d.reported(engine.FormInvalid, "fill"); event.Node != d.node("input") {
		t.Errorf("got %+v", event)
	}
	d.do("input", engine.Action{Kind: engine.Fill, Text: "x"})
	d.do("input", engine.Action{Kind: engine.Submit})
	d.see("GET /echo?q=x&go=1")
}

func TestFileChooserAndDownloads(t *testing.T) {
	d, _ := visitSite(t, `<!doctype html><button onclick="f = document.createElement('input'); f.type = 'file'; f.click()">Attach</button>
<p>Plain</p><a download=made.txt href=x>Save</a><script>document.links[0].href = URL.createObjectURL(new Blob(['made here']))</script>`)
	d.click("button")
	d.reported(engine.FileChooser, "")
	upload := engine.Action{Kind: engine.Upload, Files: []engine.File{{Name: "ä b.txt", Data: []byte("sent")}}}
	d.do("button", upload)
	d.is("f.files[0].name + await f.files[0].text()", "ä b.txtsent")
	d.do("p", upload)
	d.reported(engine.NotTaken, "")

	d.click("a")
	if data, err := os.ReadFile(d.reported(engine.Downloaded, "made.txt").Text); string(data) != "made here" {
		t.Errorf("the download holds %q (%v)", data, err)
	}
}

func TestDialogParksThePage(t *testing.T) {
	d, site := newDriver(t), testkit.NewSite(t, `<!doctype html><p id=o></p><script>
alert('first'); o.append(prompt('second', 'as it is')); onbeforeunload = event => event.preventDefault()</script>`)
	answer := func(accept bool) *engine.Dialog {
		return d.do("", engine.Action{Kind: engine.AnswerDialog, Accept: accept, Text: "as typed"}).Dialog
	}
	if dialog := d.open(site.URL).Dialog; dialog == nil || dialog.Message != "first" || d.view().Dialog == nil {
		t.Fatalf("got %+v", dialog)
	}
	_, err := d.Evaluate(d.ctx(), d.tab, "1")
	d.fails(err, engine.ErrDialogOpen, "first")
	if dialog := answer(true); dialog == nil || *dialog != (engine.Dialog{Kind: "prompt", Message: "second", Default: "as it is"}) {
		t.Fatalf("got %+v", dialog)
	}
	answer(true)
	d.see("as typed")

	d.click("p")
	for _, leave := range []bool{false, true} {
		d.see("as typed")
		if dialog := d.open(site.URL + "/echo").Dialog; dialog == nil || dialog.Kind != "beforeunload" {
			t.Fatalf("got %+v", dialog)
		}
		answer(leave)
	}
	d.see("GET /echo")
}

func TestPopups(t *testing.T) {
	d, _ := visitSite(t, `
-- index.html --
<!doctype html><button onclick="window.open('$OTHER/popup.html')">Sign in</button><a href=/echo target=_blank>New</a>
<script>onmessage = event => document.body.append(event.data)</script>
-- popup.html --
<!doctype html><button onclick="opener.postMessage('Signed in', '*'); window.close()">Allow</button>`)
	d.click("button")
	d.tab = d.reported(engine.TabOpened, "popup.html").Tab
	d.click("button")
	if closed := d.reported(engine.TabClosed, ""); closed.Tab != d.tab {
		t.Errorf("got %+v", closed)
	}
	d.tab = engine.FirstTab
	d.see("Signed in")
	d.click("a")
	d.tab = d.reported(engine.TabOpened, "/echo").Tab
	d.see("GET /echo")
}

func TestEvaluateAndConsole(t *testing.T) {
	d, _ := visitSite(t, `<!doctype html><img src=/gone.png><script>console.warn('%s of %c%d', 'one', 'color:red', 2, { a: ['b'] }); null.x</script>`)
	if event := d.reported(engine.Console, "one of 2 {a: Array(1)}"); event.Level != "warn" {
		t.Errorf("got %+v", event)
	}
	d.reported(engine.UncaughtError, "TypeError")
	if event := d.reported(engine.RequestFailed, "/gone.png"); event.Status != 404 {
		t.Errorf("got %+v", event)
	}
	for code, want := range map[string]string{
		"let a = 1; a + 1": "2", "Promise.resolve({ a: [1, 'b'] })": `{"a":[1,"b"]}`, "await 'text'": "text",
		"undefined": "undefined", "null": "null", "0 / 0": "NaN", "setTimeout.name + setTimeout.length": "setTimeout1",
	} {
		d.is(code, want)
	}
	for _, code := range []string{"throw new Error('no luck')", "Promise.reject(new Error('no luck'))"} {
		_, err := d.Evaluate(d.ctx(), d.tab, code)
		d.fails(err, engine.ErrScript, "Error: no luck")
	}
	d.eval("location = '/echo'")
	d.see("GET /echo")
}

func TestSettlingLeavesWhatNeverEnds(t *testing.T) {
	d, site := visitSite(t, `
-- index.html --
<!doctype html><p id=o></p><script>
(function spin() { requestAnimationFrame(spin) })(); (async () => { for (;;) await new Promise(r => setTimeout(r, 20)) })()
new EventSource('/never')</script>
-- never --
HTTP 200
Case-Delay: 600000
`)
	outcome := d.settled(d.Evaluate(d.ctx(), d.tab, "setTimeout(() => o.append('soon'), 200); setTimeout(() => o.append('late'), 2500)"))
	if len(outcome.Open) != 1 || outcome.Open[0] != site.URL+"/never" {
		t.Errorf("open: %q", outcome.Open)
	}
	d.is("o.textContent", "soon")
	// A wait may end early, as its caller looks again anyway.
	for range time.Minute / (200 * time.Millisecond) {
		d.do("", engine.Action{Kind: engine.Wait, Duration: time.Minute})
		if d.settled(d.Evaluate(d.ctx(), d.tab, "o.textContent")).Value != "soon" {
			break
		}
	}
	d.see("soonlate")
}

func TestEndlessScriptIsStopped(t *testing.T) {
	d := newDriver(t)
	d.settings.ScriptLimit = time.Second
	d.open(testkit.NewSite(t, `<!doctype html><button onclick="for (;;);">Spin</button>`).URL)
	d.click("button")
	d.reported(engine.ScriptStopped, "")
	_, err := d.Evaluate(d.ctx(), d.tab, "for (;;);")
	d.fails(err, engine.ErrLimit)
	d.see("Spin")
}
