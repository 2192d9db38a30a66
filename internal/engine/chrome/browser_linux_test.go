package chrome

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"wraith/internal/engine"
	"wraith/internal/engine/chrome/devtools"
	"wraith/internal/network"
	"wraith/internal/testkit"
)

// ownTemp gives the test a temporary folder of its own, short enough for Chrome's socket. Only the
// Chromes that the test starts have its path in their command lines.
func ownTemp(t *testing.T) string {
	needChrome(t)
	dir, err := os.MkdirTemp("", "t")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	t.Setenv("TMPDIR", dir)
	return dir
}

func processesIn(dir string) (pids []int) {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		if line, _ := os.ReadFile(file); bytes.Contains(line, []byte(dir+"/wraith-chrome-")) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			pids = append(pids, pid)
		}
	}
	return pids
}

func profilesIn(dir string) []string {
	profiles, _ := filepath.Glob(dir + "/wraith-chrome-*")
	return profiles
}

func TestCrashesAreReportedAndIdleChromeStops(t *testing.T) {
	dir := ownTemp(t)
	browser := NewBrowser(Options{NoSandbox: true, IdleTime: time.Millisecond})
	defer browser.Close()
	d, site := driverOn(t, browser, network.Config{AllowHosts: []string{"127.0.0.1"}}), testkit.NewSite(t, "")
	d.open(site.URL + "/echo")
	d.eval("document.cookie = 'sid=1'; localStorage.a = sessionStorage.b = 'kept'")
	goesOn := func(after string) {
		t.Helper()
		d.check(d.navigate(engine.Navigation{}))
		d.reported(engine.Crashed, after)
		d.see("cookie: sid=1")
		d.is("localStorage.a + sessionStorage.b", "keptkept")
	}

	v := d.visit
	v.locked(func() { devtools.Send(v.tabs[d.tab].session, page.Crash, cdp.Empty{}) })
	d.check(v.await(d.ctx(), func() (bool, time.Time) { return len(v.tabs) == 0, time.Time{} }))
	goesOn("the page crashed")

	for _, pid := range processesIn(dir) {
		_ = syscall.Kill(pid, syscall.SIGKILL) // a child may have ended with its parent
	}
	<-v.chrome.conn.Done()
	goesOn("Chrome ended")

	d.check(d.Close())
	testkit.Eventually(t, "Chrome has gone", func() bool { return len(processesIn(dir))+len(profilesIn(dir)) == 0 })
}

func TestNothingOutlivesAKilledWraith(t *testing.T) {
	dir := ownTemp(t)
	site := testkit.NewSite(t, "Here")
	killed := testkit.Serve(t, "cdp", "--chrome-no-sandbox")
	killed.Open(site.URL)
	if len(processesIn(dir)) == 0 {
		t.Fatal("no Chrome runs")
	}
	if err := syscall.Kill(killed.PID, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	_ = killed.Session.Close() // reaps it
	testkit.Eventually(t, "Chrome has ended", func() bool { return len(processesIn(dir)) == 0 })

	next := testkit.Serve(t, "cdp", "--chrome-no-sandbox")
	next.Open(site.URL)
	if err := next.Session.Close(); err != nil || len(profilesIn(dir)) != 0 {
		t.Errorf("left behind: %q (%v)", profilesIn(dir), err)
	}
}

func TestAttachedChromeIsLeftRunning(t *testing.T) {
	dir := ownTemp(t)
	path, _ := Find()
	running := exec.Command(path, "--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-port=0", "--user-data-dir="+dir+"/own",
		"--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "about:blank")
	running.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	log, err := running.StderrPipe()
	if err == nil {
		err = running.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		_ = syscall.Kill(-running.Process.Pid, syscall.SIGKILL)
		_ = running.Wait() // it was killed
	}()
	var found []string
	listening := regexp.MustCompile(`ws://([\d.:]+)/\S+`)
	for lines := bufio.NewScanner(log); found == nil && lines.Scan(); {
		found = listening.FindStringSubmatch(lines.Text())
	}
	if found == nil {
		t.Fatal("Chrome named no port")
	}
	site := testkit.NewSite(t, "Attached")
	for _, url := range []string{found[0], fmt.Sprintf("http://%s/", found[1])} {
		browser := NewBrowser(Options{URL: url})
		d := driverOn(t, browser, network.Config{AllowHosts: []string{"127.0.0.1"}})
		d.open(site.URL)
		d.see("Attached")
		d.fails(d.navigate(engine.Navigation{URL: site.Other}), engine.ErrBlocked)
		d.check(d.Close())
		d.check(browser.Close())
	}
}
