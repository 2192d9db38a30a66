//go:build !nosevro

package wraith_test

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"wraith"
	"wraith/internal/testapps"
)

var navigations = flag.Int("navigations", 200, "how many TestNavigationsLeakNothing makes")

// `go run ./bench navigations` makes 10,000, and also measures the workers.
func TestNavigationsLeakNothing(t *testing.T) {
	if os.Getenv("ALONE") == "" { // other tests would count too
		alone := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v", fmt.Sprint("-navigations=", *navigations))
		alone.Env = append(os.Environ(), "ALONE=1")
		output, err := alone.CombinedOutput()
		if t.Logf("%s", output); err != nil {
			t.Fatal(err)
		}
		return
	}
	server := httptest.NewServer(http.HandlerFunc(testapps.BadSite))
	defer server.Close()
	browser, err := wraith.New(wraith.Options{Engine: "sevro", Home: t.TempDir(), NoCache: true})
	if err != nil {
		t.Fatal(err)
	}
	defer browser.Close()
	session, _ := browser.Session("")
	browse := func(times int) {
		for i := range times {
			url := fmt.Sprint(server.URL, "/", i)
			if i%10 == 5 {
				url = strings.Replace(url, "127.0.0.1", "localhost", 1)
			}
			if reply, err := session.Navigate(t.Context(), url); !strings.Contains(reply.Body, "Item 19") {
				t.Fatal(reply, err)
			}
		}
	}
	held := func() (goroutines, files int) {
		open, _ := os.ReadDir("/proc/self/fd")
		return runtime.NumGoroutine(), len(open)
	}
	browse(20)
	earlyGoroutines, earlyFiles := held()
	browse(*navigations)
	// The margin is for a spare worker and for connections, and is below one for each worker that was replaced.
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		goroutines, files := held()
		if goroutines <= earlyGoroutines+20 && files <= earlyFiles+20 {
			t.Logf("from %d goroutines and %d files to %d and %d", earlyGoroutines, earlyFiles, goroutines, files)
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("from %d goroutines and %d files to %d and %d", earlyGoroutines, earlyFiles, goroutines, files)
		}
	}
}
