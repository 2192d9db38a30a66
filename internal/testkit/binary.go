// Package testkit lets tests use Wraith as a client does: the built binary, an MCP client for it,
// sites served from txtar archives, and page cases. Only tests import it. It may import
// testapps, host and the engines.
package testkit

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Root returns the folder of the repository.
func Root() string { return root }

// root is found before any test can change the working folder. Source paths would not do: -trimpath cuts them.
var root = func() string {
	dir, _ := os.Getwd()
	for filepath.Dir(dir) != dir {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}()

// Binary returns the path of the wraith command, built from the current source. All test processes
// share it, and it is linked again only after a change.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

var build = sync.OnceValues(func() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	checkout := sha256.Sum256([]byte(Root() + os.Getenv("GOFLAGS")))
	dir := filepath.Join(cache, "wraith-testkit", fmt.Sprintf("%x", checkout[:6]))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	unlock, err := lockedfile.MutexAt(filepath.Join(dir, "lock")).Lock()
	if err != nil {
		return "", err
	}
	defer unlock()
	path := filepath.Join(dir, "wraith")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	command := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-w", "-pgo=off", "-o", path, "./cmd/wraith")
	command.Dir, command.Env = Root(), append([]string{"CGO_ENABLED=0"}, os.Environ()...) // scripts/race overrides it
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building wraith: %w\n%s", err, output)
	}
	return path, dependOnSource()
})

// dependOnSource reads the source's folders, so that go test does not serve a cached result after a
// change to a package that is in the binary but not in the test.
func dependOnSource() error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != root && (entry.Name()[0] == '.' || entry.Name() == "testdata") {
			return fs.SkipDir
		}
		return err
	})
}

// Command returns the binary with arguments, set to run in a scratch folder with a home of its own
// and to reach loopback only. It ignores the WRAITH_ variables of whoever runs the tests.
func Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	command := exec.Command(Binary(t), args...)
	command.Dir = t.TempDir()
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "WRAITH_") {
			command.Env = append(command.Env, variable)
		}
	}
	command.Env = append(command.Env, "WRAITH_HOME="+t.TempDir(), "WRAITH_ALLOW_HOST=127.0.0.1,localhost")
	return command
}
