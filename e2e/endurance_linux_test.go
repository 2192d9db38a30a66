package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"wraith/internal/testapps"
	"wraith/internal/testkit"
)

func serveBadSite(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(testapps.BadSite))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

// answer returns a tool's text, whether it is an error or not.
func answer(t *testing.T, c *testkit.Client, tool string, args testkit.Args) string {
	t.Helper()
	reply, err := c.Try(t.Context(), tool, args)
	if err != nil {
		t.Fatal(err)
	}
	return reply.Text
}

// `go run ./bench bad-inputs` has the heavy ones too, under default settings and with their time and memory.
func TestBadInputsGetAClearReply(t *testing.T) {
	t.Parallel()
	site := serveBadSite(t)
	patient, hasty := testkit.Serve(t, "sevro", "--timeout", "50s"), testkit.Serve(t, "sevro", "--timeout", "1s")
	for _, input := range testapps.BadInputs() {
		c := map[testapps.Cost]*testkit.Client{testapps.Waits: hasty, testapps.Cheap: patient}[input.Cost]
		if c == nil {
			continue
		}
		reply := answer(t, c, input.Tool, testkit.Args{"url": site + input.Path})
		if input.Then != "" {
			reply = answer(t, c, input.Then, nil)
		}
		if !regexp.MustCompile(input.Says).MatchString(reply) {
			t.Errorf("%s: %.1000s", input.Name, reply)
		}
		answer(t, c, "browse_navigate", testkit.Args{"url": site})
		c.Call("browse_wait", testkit.Args{"text": "Built", "ms": 40_000})
	}
}

func TestAPageWithAnOversizedPartStaysOutOfChrome(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/app.js" {
			w.Header().Set("Content-Length", "2000000000")
		}
		fmt.Fprint(w, "<!doctype html><div id=root></div><script src=/app.js></script>", strings.Repeat(" ", 4096))
	}))
	defer site.Close()
	testkit.Has(t, testkit.Serve(t, "auto").Open(site.URL), "not moved to Chrome", "limit of 128 MiB")
}

func workersOf(pid int) (workers []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			number, _ := strconv.Atoi(child)
			workers = append(workers, number)
		}
	}
	return workers
}

func TestALostPageCostsOneLine(t *testing.T) {
	t.Parallel()
	site := testkit.NewSite(t, `
-- index.html --
HTTP 200
Content-Type: text/html
Set-Cookie: sid=1; HttpOnly

<a href=/faults.html>Onward</a><script>localStorage.lasting = 'kept'; sessionStorage.passing = 'too'</script>
-- faults.html --
<button onclick="for (;;);">Loop</button>
<button onclick="for (const all = []; ;) all.push(new Uint8Array(1e8).fill(1))">Eat</button>
`)
	for name, says := range map[string]string{"Loop": `script was stopped|script ran for`, "Eat": `memory`, "kill": `process ended unexpectedly \(signal: killed\)`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := testkit.Serve(t, "sevro", "--timeout", map[bool]string{true: "3s", false: "50s"}[name == "Loop"])
			c.Open(site.URL)
			c.Call("browse_wait", testkit.Args{"text": "Onward"})
			c.Click("Onward")
			c.Call("browse_wait", testkit.Args{"text": "Loop"})
			used := testkit.Controls(c.Snapshot())

			var reply string
			if name == "kill" {
				for _, worker := range workersOf(c.PID) {
					_ = syscall.Kill(worker, syscall.SIGKILL)
				}
				reply = answer(t, c, "browse_snapshot", nil)
			} else {
				reply = answer(t, c, "browse_click", testkit.Args{"ref_id": c.Ref(name)})
			}
			if lines := regexp.MustCompile(`(?m)^.*(`+says+`).*$`).FindAllString(reply, -1); len(lines) != 1 {
				t.Fatalf("want one line that says %s:\n%s", says, reply)
			}

			testkit.Has(t, c.Call("storage_get", nil)+c.Call("storage_get", testkit.Args{"type": "session"}), `"lasting" = "kept"`, `"passing" = "too"`)
			back := c.Call("browse_back", nil)
			testkit.Lacks(t, back, "[")
			fresh := testkit.Controls(back)
			if len(fresh) != 1 || fresh[0].Ref == "e1" || slices.ContainsFunc(used, func(old testkit.Control) bool { return old.Ref == fresh[0].Ref }) {
				t.Fatalf("after %v, Back shows:\n%s", used, back)
			}
			testkit.Has(t, c.Refused("browse_click", testkit.Args{"ref_id": used[0].Ref}), "no longer on the page")
			testkit.Has(t, c.Open("/echo"), "cookie: sid=1")
		})
	}
}

// `go run ./bench sessions` has a hundred.
func TestManySessionsAtOnce(t *testing.T) {
	t.Parallel()
	site, c := serveBadSite(t), testkit.Serve(t, "sevro", "--timeout", "55s")
	var sessions sync.WaitGroup
	for i := range 20 {
		name := strconv.Itoa(i)
		c.Call("browse_session_create", testkit.Args{"name": name})
		sessions.Go(func() {
			_, _ = c.Try(t.Context(), "browse_navigate", testkit.Args{"session": name, "url": site + "/" + name})
			reply, err := c.Try(t.Context(), "browse_eval_js", testkit.Args{"session": name, "code": "document.cookie + ' ' + localStorage.visits"})
			if reply.Text != "last=/"+name+" 1" {
				t.Errorf("session %s: %s, %v", name, reply.Text, err)
			}
		})
	}
	sessions.Wait()
	for i := range 20 {
		c.Call("browse_session_close", testkit.Args{"name": strconv.Itoa(i)})
	}
	if left := workersOf(c.PID); len(left) > 1 {
		t.Errorf("%d workers are left, of which one may be the spare", len(left))
	}
}

func TestAFullDisk(t *testing.T) {
	t.Parallel()
	unshare, err := exec.LookPath("unshare")
	testapps.Must(t, err)
	if output, err := exec.Command(unshare, "-rm", "true").CombinedOutput(); err != nil {
		t.Skipf("a small disk takes a user namespace: %s", output)
	}
	site := testkit.NewSite(t, "-- index.html --\n<script src=/big.js></script>\n-- big.js --\ndocument.write('Built') //"+strings.Repeat(" ", 2000)+
		"\n-- file --\nHTTP 200\nContent-Disposition: attachment\n\ndata")
	home := testkit.NewHome(t)
	command := home.Command("serve", "--engine", "sevro", "--tools", "all")
	command.Path, command.Args = unshare, testapps.OnFullDisk(command.Args...)
	c := testkit.Connect(t, command)
	testkit.Has(t, c.Open(site.URL), "Built")
	for tool, args := range map[string]testkit.Args{
		"browse_navigate":    {"url": site.URL + "/file"},
		"browse_vault_store": {"domain": site.URL, "secret": "word"},
		"network_har":        nil,
		"swarm_dedup_record": {"url": site.URL},
	} {
		if reply := c.Refused(tool, args); !regexp.MustCompile(`no space left|disk is full`).MatchString(reply) {
			t.Errorf("%s: %s", tool, reply)
		}
		testkit.Has(t, c.Call("browse_extract", testkit.Args{"urls": []string{site.URL}}), "Built")
	}
}
