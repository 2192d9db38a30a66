package cli_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	. "wraith/internal/testkit"
)

// shell runs `wraith call` with a background process of its own, which ends with the test.
type shell struct {
	t       *testing.T
	model   *exec.Cmd
	sockets string
}

func newShell(t *testing.T, variables ...string) shell {
	sockets, err := os.MkdirTemp("", "call") // a test's own folder has too long a name for a socket
	if err != nil {
		t.Fatal(err)
	}
	s := shell{t, Command(t), sockets}
	s.model.Env = append(append(s.model.Env, "XDG_RUNTIME_DIR="+sockets), variables...)
	t.Cleanup(func() {
		s.call(0, "--stop")
		os.RemoveAll(sockets)
	})
	return s
}

func (s shell) in(dir string) shell {
	model := *s.model
	model.Dir, s.model = dir, &model
	return s
}

// call returns what a call printed on stdout and stderr.
func (s shell) call(wantCode int, args ...string) string {
	s.t.Helper()
	command := exec.Command(s.model.Path, append([]string{"call"}, args...)...)
	command.Dir, command.Env, command.Stdin = s.model.Dir, s.model.Env, strings.NewReader("\ufeff"+`{"ref_id": 1, "text": "from stdin"}`)
	output, _ := command.CombinedOutput()
	if code := command.ProcessState.ExitCode(); code != wantCode {
		s.t.Errorf("%v: exit code %d, want %d:\n%s", args, code, wantCode, output)
	}
	return string(output)
}

const uploadForm = `<title>Form</title><form method=post action=/echo enctype=multipart/form-data>
<input name=note aria-label=Note><input type=file name=file aria-label=File multiple><button>Send</button></form>`

func TestCallKeepsItsSession(t *testing.T) {
	t.Parallel()
	s, site := newShell(t), NewSite(t, uploadForm)
	Has(t, s.call(0, "browse_navigate", "--url", site.URL), `@e1 textbox "Note"`)
	Has(t, s.call(0, "browse_fill", "--ref-id=1", "--text", "--not a flag"), `"--not a flag"`)
	Has(t, s.call(0, "fill", "e1", "two words"), `"two words"`)
	Has(t, s.call(0, "fill", "--input", "-"), `"from stdin"`)
	Has(t, s.call(0, "eval_js", "document.title"), "Form")
	Has(t, s.call(1, "click", "--selector", "#absent"), "nothing matches")
	Has(t, s.call(2, "fill", "e1", "two", "words"), "too many words")
	Has(t, s.call(2, "browse_clik"), "no tool")
	Has(t, s.call(2, "click", "--reff", "1"), "unknown flag --reff", "ref_id")
	Has(t, s.call(0, "fill_form", "--fields", `[{"ref_id": 1, "value": "last"}]`, "--submit"), "POST /echo", "last")
	Has(t, s.call(3, "navigate", "/absent"), "404")

	var result struct {
		Text, Error, Title string
		Status             int
	}
	if err := json.Unmarshal([]byte(s.call(0, "navigate", site.URL, "--json")), &result); err != nil || result.Title != "Form" || result.Status != 200 {
		t.Errorf("got %+v, %v", result, err)
	}
	if err := json.Unmarshal([]byte(s.call(2, "click", "e99", "--json")), &result); err != nil || !strings.Contains(result.Error, "no @e99") {
		t.Errorf("got %+v, %v", result, err)
	}
	Has(t, s.call(0, "--stop"), "Stopped")
	Has(t, s.call(0, "snapshot"), "about:blank")
}

func TestCallBelongsToItsFolder(t *testing.T) {
	t.Parallel()
	here, site := newShell(t, "WRAITH_ENGINE=native"), NewSite(t, uploadForm)
	there := here.in(t.TempDir())
	for name, s := range map[string]shell{"here": here, "there": there} {
		if err := os.WriteFile(filepath.Join(s.model.Dir, "note.txt"), []byte("written "+name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	here.call(0, "navigate", site.URL)
	Has(t, there.call(0, "snapshot"), "about:blank")

	here.call(0, "navigate", site.URL, "--session", "shared")
	Has(t, there.call(1, "--session", "shared", "upload_file", "e2", filepath.Join(here.model.Dir, "note.txt")), "outside the folders")
	there.call(0, "--session", "shared", "upload_file", "e2", "note.txt", "note.txt")
	Has(t, there.call(0, "click", "e3", "--session=shared"), "written there")
	there.call(0, "session_switch", "shared")
	Has(t, there.call(0, "snapshot"), "written there")
	Has(t, here.call(0, "session_list"), `"default" on native, active: "Form"`, `"shared" on native: "echo"`)
	here.call(0, "session_switch", "other", "sevro", "--viewport", "400x300")
	Has(t, here.call(0, "eval_js", "{width: innerWidth}"), `{"width":400}`)
	here.call(5, "eval_js", "new Promise(() => {})", "--timeout", "50ms")
	here.call(0, "session_close", "other")
	Has(t, here.call(0, "snapshot"), `"Form"`)

	// What a call may use is its own matter, and what a session starts with is the session's.
	here.call(0, "upload_file", "e2", filepath.Join(there.model.Dir, "note.txt"), "--allow-dir", there.model.Dir)
	here.call(0, "cookie_set", "--domain", "127.0.0.1", "--name", "who", "--value", "ada")
	Has(t, here.call(1, "cookie_save", "state.json"), "--tools")
	here.call(0, "cookie_save", "state.json", "--tools", "cookies")
	Has(t, here.call(0, "navigate", site.URL+"/echo", "--session", "restored", "--storage-state", "state.json"), "who=ada")

	Has(t, here.call(2, "snapshot", "--allow-host", "example.com"), "another --allow-host", "browse_session_close")
	here.call(0, "session_close", "default")
	Has(t, here.call(1, "navigate", site.URL, "--allow-host", "example.com"), "allow-host")
}

func TestBackgroundProcessStartsOnceAndEndsWhenIdle(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	var calls sync.WaitGroup
	for _, name := range []string{"a", "b", "c", "d"} {
		calls.Go(func() { s.call(0, "session_create", name) })
	}
	calls.Wait()
	Has(t, s.call(0, "session_list"), `"a"`, `"b"`, `"c"`, `"d"`)

	brief := newShell(t, "WRAITH_IDLE=50ms")
	brief.call(0, "session_create", "a")
	for end := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		if left, _ := filepath.Glob(filepath.Join(brief.sockets, "*", "????????????????")); left == nil {
			break
		} else if time.Now().After(end) {
			t.Fatalf("the process still listens at %v", left)
		}
	}
	Lacks(t, brief.call(0, "session_list"), `"a"`)
}

func TestCallHelpAndCompletion(t *testing.T) {
	t.Parallel()
	for want, args := range map[string][]string{
		"--ref_id (string)": {"call", "click", "--help"},
		"visual: browse_":   {"call"},
		"browse_click\t":    {"__complete", "call", "browse_cl"},
		"--full_page":       {"__complete", "call", "browse_screenshot", "--fu"},
		"markdown":          {"__complete", "call", "browse_navigate", "--format", ""},
		"__start_wraith":    {"completion", "bash"},
	} {
		if output, err := Command(t, args...).Output(); err != nil || !bytes.Contains(output, []byte(want)) {
			t.Errorf("%v: want %q in %s (%v)", args, want, output, err)
		}
	}
}
