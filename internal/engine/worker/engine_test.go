package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"wraith/internal/engine"
	"wraith/internal/host"
	"wraith/internal/testkit"
)

// session is an Engine on a real host, and two sites on one server.
type session struct {
	t *testing.T
	*Engine
	host *host.Host
	a, b string
}

func newSession(t *testing.T, role string, handler http.HandlerFunc, configure ...func(*engine.Settings)) *session {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	h, err := host.New(host.Config{CodeDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	settings := engine.DefaultSettings()
	for _, change := range configure {
		change(&settings)
	}
	pool := &Pool{role: role}
	pool.Warm()
	s := &session{t, newEngine(pool, h, settings), h, server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)}
	t.Cleanup(func() {
		s.Close()
		pool.Close()
		h.Close()
	})
	return s
}

func echo(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/plain")
	fmt.Fprint(w, r.URL.Path, " ", r.Header.Get("Cookie"))
}

func (s *session) navigate(to engine.Navigation) {
	s.t.Helper()
	if _, err := s.Navigate(s.t.Context(), engine.FirstTab, to); err != nil {
		s.t.Fatal(err)
	}
}

func (s *session) open(url string) {
	s.t.Helper()
	s.navigate(engine.Navigation{URL: url})
}

func (s *session) eval(code string) string {
	s.t.Helper()
	outcome, err := s.Evaluate(s.t.Context(), engine.FirstTab, code)
	if err != nil {
		s.t.Fatalf("%s: %v", code, err)
	}
	return outcome.Value
}

func (s *session) view() *engine.View {
	s.t.Helper()
	view, err := s.Snapshot(s.t.Context(), engine.FirstTab)
	if err != nil {
		s.t.Fatal(err)
	}
	return view
}

func (s *session) process() *process {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tabs[engine.FirstTab].remote.process
}

// lines returns what the events since the last call say, of those kinds.
func (s *session) lines(kinds ...engine.EventKind) (lines []string) {
	for _, event := range s.host.Drain() {
		for _, kind := range kinds {
			if event.Kind == kind {
				lines = append(lines, event.Text)
			}
		}
	}
	return lines
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func fails(t *testing.T, err, cause error, text string) {
	t.Helper()
	if !errors.Is(err, cause) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %q with %q", err, cause, text)
	}
}

func TestEachSiteHasItsWorker(t *testing.T) {
	var requests atomic.Int32
	long := strings.Repeat("x", 3*window)
	s := newSession(t, fakeRole, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if echo(w, r); r.URL.Path == "/long" {
			fmt.Fprint(w, long)
		}
	})
	s.open(s.a + "/1")
	first, pid, node := s.process(), s.eval("pid"), s.view().Nodes[0].ID
	equal(t, "in this process", pid == strconv.Itoa(os.Getpid()), false)
	equal(t, "an unchanged view", s.view(), s.view())
	s.open(s.a + "/2")
	equal(t, "same site", s.eval("pid"), pid)

	equal(t, "the value of the call that left", s.eval("go "+s.b+"/long"), "went")
	equal(t, "another site", s.eval("pid") == pid, false)
	equal(t, "the body that moved", s.view().Nodes[0].Text == "/long "+long, true)
	equal(t, "node IDs repeat", s.view().Nodes[0].ID == node, false)
	equal(t, "requests", requests.Load(), 3)
	<-first.ended

	s.navigate(engine.Navigation{Traverse: -1})
	equal(t, "back", s.view().URL, s.a+"/2")
	s.eval("go-later " + s.b + "/3")
	testkit.Eventually(t, "a move between calls", func() bool { return s.host.History(1).Index == 2 })
	equal(t, "moved", s.view().URL, s.b+"/3")

	_, err := s.Navigate(t.Context(), 1, engine.Navigation{URL: "http://localhost:25/"})
	fails(t, err, engine.ErrBlocked, "port 25")
	equal(t, "after a failed load", s.view().URL, s.b+"/3")

	last := s.process()
	s.Close()
	equal(t, "ended with its engine", last.hasEnded(), true)
	equal(t, "crashes", len(s.lines(engine.Crashed)), 0)
}

func TestWorkerHasOnlyWhatItLoaded(t *testing.T) {
	t.Setenv("A_SECRET", "1")
	s := newSession(t, fakeRole, echo)
	s.host.SetCookies([]engine.Cookie{{Name: "own", Value: "b", Domain: "localhost"}})
	s.host.ChangeStorage(engine.StorageArea{Origin: s.b}, engine.StorageChange{StorageItem: engine.StorageItem{Key: "own", Value: "b"}})
	s.open(s.a)
	s.eval("write " + s.a)
	equal(t, "its own", s.eval("cookies "+s.a)+s.eval("storage "+s.a), "by=page[{by page}]")
	equal(t, "the host's environment", s.eval("env A_SECRET"), "")

	s.eval("write " + s.b)
	s.eval("plant " + s.b)
	equal(t, "another site's", s.eval("cookies "+s.b)+s.eval("storage "+s.b), "[]")
	equal(t, "written", fmt.Sprint(s.host.DocumentCookie(s.b, s.b), s.host.Storage(engine.StorageArea{Origin: s.b})), "own=b[{own b}]")
	equal(t, "planted", fmt.Sprint(s.host.History(1).Entries[0].URL, len(s.host.Code(s.b)), s.host.Drain()), s.a+"/0 []")
	for _, command := range []string{"fetch-as-itself ", "fetch-as-agent "} {
		_, err := s.Evaluate(t.Context(), 1, command+s.b)
		fails(t, err, engine.ErrBlocked, "CORS")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err := s.Evaluate(ctx, 1, "read-uncommitted "+s.b)
	fails(t, err, context.DeadlineExceeded, "")

	// A frame has its origin's storage, and the cookies that are meant for frames.
	equal(t, "frame", s.eval("frame "+s.b), "/ ")
	equal(t, "a frame's", s.eval("cookies "+s.b)+s.eval("storage "+s.b), "[{own b}]")

	s.eval("steal-node")
	_, err = s.Snapshot(t.Context(), 1)
	fails(t, err, engine.ErrCrashed, "malformed")
}

func TestUnreadBodyHoldsTheServerBack(t *testing.T) {
	var written atomic.Int64
	ended := make(chan struct{})
	s := newSession(t, fakeRole, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/endless" {
			return
		}
		defer close(ended)
		for {
			n, err := w.Write(make([]byte, 64<<10))
			if written.Add(int64(n)); err != nil {
				return
			}
		}
	})
	s.open(s.a)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for last := int64(-1); written.Load() != last || last == 0; time.Sleep(100 * time.Millisecond) {
			last = written.Load()
		}
	}()
	_, err := s.Evaluate(ctx, 1, "fetch-and-wait "+s.a+"/endless")
	fails(t, err, context.Canceled, "")
	<-ended
	equal(t, "more than the window and the sockets hold", written.Load() > 32<<20, false)
}

func TestLossInACallCostsOneLine(t *testing.T) {
	for command, want := range map[string]string{
		"hang": "did not answer by the deadline", "stick": "could not be interrupted", "eat": "more than its 64 MiB",
		"panic": "panic: on purpose", "garble": "malformed",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			s := newSession(t, fakeRole, echo, func(settings *engine.Settings) { settings.MemoryLimit = 64 << 20 })
			s.open(s.a + "/1")
			s.open(s.a + "/2")
			s.eval("write " + s.a)
			node, limit := s.view().Nodes[0].ID, time.Minute
			if command == "hang" {
				limit = 100 * time.Millisecond
			}
			ctx, cancel := context.WithTimeout(t.Context(), limit)
			defer cancel()
			_, err := s.Evaluate(ctx, 1, command)
			fails(t, err, engine.ErrCrashed, want)

			equal(t, "loaded again", s.view().Nodes[0].Text, "/2 by=page")
			equal(t, "a later node", s.view().Nodes[0].ID > node, true)
			equal(t, "storage", s.eval("storage "+s.a), "[{by page}]")
			s.navigate(engine.Navigation{Traverse: -1})
			equal(t, "back", s.view().URL, s.a+"/1")
			equal(t, "further lines", len(s.lines(engine.Crashed)), 0)
		})
	}
}

func TestAnswerToAFormIsNotLoadedAgain(t *testing.T) {
	s := newSession(t, fakeRole, echo)
	s.open(s.a)
	s.host.SetHistory(1, engine.History{Entries: []engine.HistoryEntry{{URL: s.a, Posted: true}}})
	worker := s.process()
	if err := worker.command.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	equal(t, "page", s.view().URL, "about:blank")
	lines := s.lines(engine.Crashed)
	equal(t, fmt.Sprint(lines), len(lines) == 1 && strings.Contains(lines[0], "go back"), true)
}

func TestWorkerEndsWithItsHost(t *testing.T) {
	s := newSession(t, fakeRole, echo)
	s.open(s.a)
	worker := s.process()
	worker.post(head{callEvaluate, 1, 1000}, time.Duration(0), engine.FirstTab, "hang")
	worker.out.(io.Closer).Close() // as the system does when a process ends
	<-worker.ended
	equal(t, "exit code", worker.command.ProcessState.ExitCode(), 0)
}
