package tools_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"wraith/internal/testapps"
	. "wraith/internal/testkit"
)

// The app needs WebAssembly, which is left to Chrome.
const appThatNeedsChrome = `
-- index.html --
<form method=post action=/login><input name=user aria-label=User><button>Log in</button></form>
-- login --
HTTP 303
Set-Cookie: sid=ada; HttpOnly
Location: /home.html

-- home.html --
<p>Welcome</p><form method=post action=/app.html><button>Open the app</button></form>
<script>localStorage.theme = 'dark'; sessionStorage.step = 'two'</script>
-- app.html --
<nav><a href=/1>1</a> <a href=/2>2</a> <a href=/3>3</a> <a href=/4>4</a> <a href=/5>5</a></nav><p id=o></p><script>
WebAssembly.validate(new Uint8Array(8))
document.cookie = 'gained=chrome'; localStorage.gained = 'too'
fetch('/echo').then(r => r.text()).then(t => o.textContent = [t.match(/sid=\w+/), localStorage.theme, sessionStorage.step].join(' '))</script>
-- kept.html --
<p id=o></p><script>o.textContent = 'kept ' + localStorage.gained</script>
-- threw.html --
<div id=app></div><script>null.render()</script>
-- waiting.html --
<div id=app>Loading…</div><script>if (window.WebAssembly) app.textContent = 'Built'</script>
-- shell.html --
<header>Harbour</header><div id=root> </div><script>if (window.WebAssembly) root.textContent = 'Built'</script>
-- small.html --
<p>Done</p><script>if (window.WebAssembly) document.title = 'fast'</script>
-- trailing.html --
<h1>Thanks!</h1><p>We ship tents, ropes, pegs...</p><script>0</script>
-- words.html --
<p>Downloading is free. Read our notes on JavaScript… or do not.</p><script>0</script>
-- flawed.html --
<a href=/1>1</a> <a href=/2>2</a> <a href=/3>3</a> <a href=/4>4</a> <a href=/5>5</a><script>null.track()</script>
`

func TestFallbackKeepsTheLogin(t *testing.T) {
	t.Parallel()
	c, site := Serve(t, "auto", NeedChrome(t)...), NewSite(t, appThatNeedsChrome)
	c.Open(site.URL)
	Has(t, c.Click("Log in"), "Welcome")
	Has(t, c.Call("browse_engine_status", nil), "engine: sevro")
	button := c.Ref("Open the app")

	moved := c.Click("Open the app")
	Has(t, moved, "[moved from sevro to Chrome", "WebAssembly", "sid=ada dark two")
	Lacks(t, moved, "uncaught", "@"+button+" link")
	if posts := slices.DeleteFunc(site.Requests(), func(r string) bool { return !strings.HasSuffix(r, "/app.html") }); len(posts) != 1 {
		t.Errorf("the app was requested as %v, want once", posts)
	}
	Has(t, c.Refused("browse_click", Args{"ref_id": button}), "no longer on the page")
	Has(t, c.Call("browse_back", nil), "Welcome")
	Lacks(t, c.Open("/small.html"), "back in sevro")

	Has(t, c.Open(site.Other+"/small.html"), "[back in sevro")
	Has(t, c.Open(site.URL+"/echo"), "sid=ada", "gained=chrome")
	Has(t, c.Open("/kept.html"), "kept too")
	Has(t, c.Call("browse_engine_status", nil), "engine: sevro")
}

func TestFallbackRepeatsNoCallAndKeepsTheHistory(t *testing.T) {
	t.Parallel()
	c, site := Serve(t, "auto", NeedChrome(t)...), NewSite(t, appThatNeedsChrome+`-- callback.html --
<p id=o></p><script>
const spend = code => fetch('/echo', {method: 'POST', body: code}).then(r => r.text())
spend('code=first').then(first => {
  WebAssembly.validate(new Uint8Array(8))
  spend('code=second').then(second => o.textContent = [first, second].map(t => t.match(/code=\w+/)).join(' '))
})</script>`)
	Has(t, c.Open(site.URL+"/callback.html"), "moved from sevro to Chrome", "code=first code=second")
	if posts := slices.DeleteFunc(site.Requests(), func(r string) bool { return !strings.HasPrefix(r, "POST") }); len(posts) != 2 {
		t.Errorf("the server got %v, want each of two calls once", posts)
	}
	Has(t, c.Open(site.Other+"/waiting.html"), "moved from sevro to Chrome", "Built")
	Has(t, c.Open(site.URL+"/small.html"), "back in sevro")
	Has(t, c.Call("browse_history", nil), "/callback.html)\n2. ", "/waiting.html)\n3. ", "/small.html) current")
}

func TestFallbackSendsNoOrderTwice(t *testing.T) {
	t.Parallel()
	c, site := Serve(t, "auto", NeedChrome(t)...), NewSite(t, `
-- index.html --
<p id=o></p><button onclick="post('/changed', 'asked')">Again</button><script>
const post = (url, body) => fetch(url, {method: 'POST', body}).then(r => r.text(), () => 'withheld').then(t => o.append(url.slice(1, 5), ' ', t))
const form = new FormData; form.set('at', new Date().toISOString())
post('/random?key=' + crypto.randomUUID(), form)
post('/changed', JSON.stringify({fast: 'WebAssembly' in window}))
post('/slow', 'once')
WebAssembly.validate(new Uint8Array(8))</script>
-- random --
placed
-- changed --
placed
-- slow --
HTTP 200
Case-Delay: 3300

placed`)
	posts := func() int {
		return len(slices.DeleteFunc(site.Requests(), func(r string) bool { return !strings.HasPrefix(r, "POST") }))
	}
	Has(t, c.Open(site.URL), "moved from sevro to Chrome", "rand placed", "slow placed", "chan withheld", "not sent, since the page made such a POST")
	if posts() != 3 {
		t.Errorf("the server got %v, want each of three calls once", site.Requests())
	}
	Has(t, c.Click("Again"), "chan placed")
}

func TestFallbackGivesBackWhatThePageTookFromStorage(t *testing.T) {
	t.Parallel()
	c, site := Serve(t, "auto", NeedChrome(t)...), NewSite(t, `
-- index.html --
<script>sessionStorage.state = 'expected'; localStorage.stale = 'kept'; localStorage.removeItem('stale')</script><a href=callback.html>Sign in</a>
-- callback.html --
<p id=o></p><script>
const state = sessionStorage.state
sessionStorage.removeItem('state')
WebAssembly.validate(new Uint8Array(8))
o.textContent = [state, sessionStorage.length, localStorage.length]</script>`)
	c.Open(site.URL)
	Has(t, c.Click("Sign in"), "moved from sevro to Chrome", "expected,0,0")
}

func TestFallbackFiresOnlyForUnbuiltPages(t *testing.T) {
	t.Parallel()
	command := Command(t, "serve")
	command.Env = append(command.Env, "CHROME_PATH="+filepath.Join(command.Dir, "absent"))
	c, site := Connect(t, command), NewSite(t, appThatNeedsChrome)
	for path, reason := range map[string]string{
		"/app.html": "needs WebAssembly", "/threw.html": "a script threw", "/waiting.html": "next to nothing", "/shell.html": "next to nothing",
	} {
		Has(t, c.Open(site.URL+path), "the page may be incomplete", reason, "CHROME_PATH")
	}
	for _, path := range []string{"/", "/small.html", "/trailing.html", "/words.html", "/flawed.html", "/kept.html", "/nothing"} {
		Lacks(t, c.Open(site.URL+path), "Chrome")
	}
}

func TestEngineStaysWhileAPopupIsOpen(t *testing.T) {
	t.Parallel()
	c := Serve(t, "auto", NeedChrome(t)...)
	c.Open(NewSite(t, appThatNeedsChrome+"-- opener.html --\n<button onclick=\"popup = window.open('/small.html')\">Open</button>").URL + "/opener.html")
	Has(t, c.Click("Open"), "a new tab")
	Has(t, c.Open("/waiting.html"), "Loading", "a popup is open")
}

func TestNavigateInChromeAndPDF(t *testing.T) {
	t.Parallel()
	c, site := Serve(t, "sevro", NeedChrome(t)...), NewSite(t, appThatNeedsChrome)
	Has(t, c.Refused("browse_pdf", nil), "no page is open")
	c.Open(site.URL + "/kept.html")
	c.Call("browse_eval_js", Args{"code": "o.textContent = 'As it is now'"})
	Has(t, c.Call("browse_pdf", Args{"path": "out/sevro.pdf"}), filepath.Join(c.Dir, "out", "sevro.pdf"))
	Has(t, c.Refused("browse_pdf", Args{"path": "out/sevro.pdf"}), "no tool overwrites")
	Has(t, c.Call("browse_engine_status", nil), "engine: sevro")

	Has(t, c.Open("/app.html"), "WebAssembly, which Wraith's sevro engine lacks", "browse_navigate_cdp")
	Has(t, c.Call("browse_navigate_cdp", Args{"url": "/waiting.html"}), "[now in Chrome", "Built")
	saved, _, _ := strings.Cut(strings.TrimPrefix(c.Call("browse_pdf", nil), "Saved the PDF at "), "\n")
	for path, want := range map[string]string{filepath.Join(c.Dir, "out", "sevro.pdf"): "As it is now", saved: "Built"} {
		text, err := Command(t, "extract", path).Output()
		if err != nil {
			t.Fatal(err)
		}
		Has(t, string(text), want)
	}
}

// display starts an X server, and returns the variable that names it.
func display(t *testing.T) string {
	server := exec.Command("Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1400x900x24")
	numbers, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	testapps.Must(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	})
	number, err := bufio.NewReader(numbers).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return "DISPLAY=:" + strings.TrimSpace(number)
}

func TestHandoff(t *testing.T) {
	t.Parallel()
	_, err := exec.LookPath("xdotool")
	testapps.Must(t, err)
	screen := display(t)
	command := Command(t, append([]string{"serve", "--engine", "sevro"}, NeedChrome(t)...)...)
	command.Env = append(command.Env, screen)
	c, site := Connect(t, command), NewSite(t, `
-- index.html --
HTTP 200
Content-Type: text/html
Set-Cookie: before=1

<title>Gate</title><a href=/pass style="position:fixed;inset:0">I am a person</a>
-- pass --
HTTP 302
Set-Cookie: passed=1; HttpOnly
Location: /echo

`)
	c.Open(site.URL)
	replies := make(chan Reply, 1)
	go func() {
		reply, err := c.Try(t.Context(), "browse_handoff", Args{"timeout_s": 50})
		if err != nil {
			reply.Text = err.Error()
		}
		replies <- reply
	}()
	// The person keeps clicking the link that fills the window, and then closes the window that shows its target.
	for {
		gesture := "search --onlyvisible --name ^Gate mousemove --window %1 300 400 click 1"
		if slices.Contains(site.Requests(), "GET /echo") {
			gesture = "search --onlyvisible --name ^echo windowfocus key ctrl+w"
		}
		person := exec.Command("xdotool", strings.Fields(gesture)...)
		person.Env = append(os.Environ(), screen)
		_ = person.Run() // it fails until the window is there
		select {
		case reply := <-replies:
			Has(t, reply.Text, "the person closed the window", "cookie: before=1; passed=1")
			Has(t, c.Call("browse_engine_status", nil), "engine: sevro")
			return
		case <-time.After(200 * time.Millisecond):
		}
	}
}
