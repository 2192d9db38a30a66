package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"wraith/internal/engine/chrome/process"
	"wraith/internal/testapps"
)

const peerName = "playwright"

// subject is an MCP server to measure, and how its tools are spelt.
type subject struct {
	name    string
	command []string

	open     func(url string) call
	snapshot func() call
	act      func(action) call
	// screenshot asks for a PNG of the viewport.
	screenshot call
}

type call struct {
	tool string
	args args
}

type args = map[string]any

func newSubjects(ctx context.Context, names []string, binary, scratch string) (subjects []subject, err error) {
	if binary == "" {
		binary = filepath.Join(scratch, "built.exe")
		build := exec.CommandContext(ctx, "go", "build", "-o", binary, "wraith/cmd/wraith")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		if err := build.Run(); err != nil {
			return nil, fmt.Errorf("building wraith: %w", err)
		}
	}
	// Both sides run from files that an installer wrote. A linker's output sits in the page cache in larger
	// pieces, which Linux maps whole.
	program, err := os.ReadFile(binary)
	binary = filepath.Join(scratch, "wraith.exe")
	if err = cmp.Or(err, install(binary, program)); err != nil {
		return nil, err
	}
	for _, name := range names {
		s := wraith(binary, name)
		if name == peerName {
			if s, err = playwright(scratch); err != nil {
				return nil, err
			}
		}
		subjects = append(subjects, s)
	}
	return subjects, nil
}

// install writes a program in the pieces that tar and dpkg use.
func install(path string, program []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o700)
	if err != nil {
		return err
	}
	for piece := range slices.Chunk(program, 32<<10) {
		if _, err = file.Write(piece); err != nil {
			break
		}
	}
	return errors.Join(err, file.Close())
}

func wraith(binary, engine string) subject {
	return subject{
		name: engine,
		// The peer runs Chrome without its sandbox too.
		command:    []string{binary, "serve", "--engine", engine, "--allow-host", "127.0.0.1", "--chrome-no-sandbox"},
		open:       func(url string) call { return call{"browse_navigate", args{"url": url, "format": "none"}} },
		snapshot:   func() call { return call{"browse_snapshot", args{"max_tokens": 10_000_000}} },
		screenshot: call{"browse_screenshot", args{}},
		act: func(a action) call {
			if a.text == "" {
				return call{"browse_click", args{"selector": a.selector}}
			}
			return call{"browse_fill", args{"selector": a.selector, "text": a.text}}
		},
	}
}

// chromeFlags keep the peer's Chrome on loopback.
var chromeFlags = []string{"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu"}

func playwright(scratch string) (subject, error) {
	modules, err := testapps.NodeModules()
	if err != nil {
		return subject{}, err
	}
	chrome, err := process.Find()
	if err != nil {
		return subject{}, err
	}
	config := filepath.Join(scratch, "playwright.json")
	settings, err := json.Marshal(args{"browser": args{"launchOptions": args{"args": chromeFlags}}})
	if err != nil {
		return subject{}, err
	}
	return subject{
		name: peerName,
		command: []string{
			"node", filepath.Join(modules, "@playwright", "mcp", "cli.js"), "--config", config, "--executable-path", chrome,
			"--headless", "--isolated", "--no-sandbox", "--viewport-size", "1280x720",
			"--timeout-settle", "0", "--snapshot-mode", "none", "--codegen", "none",
		},
		open:       func(url string) call { return call{"browser_navigate", args{"url": url}} },
		snapshot:   func() call { return call{"browser_snapshot", args{}} },
		screenshot: call{"browser_take_screenshot", args{"type": "png"}},
		act: func(a action) call {
			if a.text == "" {
				return call{"browser_click", args{"target": a.selector}}
			}
			return call{"browser_type", args{"target": a.selector, "text": a.text}}
		},
	}, os.WriteFile(config, settings, 0o600)
}

// client is a running subject.
type client struct {
	session  *sdk.ClientSession
	pid      int
	received int    // bytes of reply text
	picture  []byte // the last that a reply had
}

func (s subject) start(ctx context.Context, scratch string) (*client, error) {
	dir, err := os.MkdirTemp(scratch, s.name)
	if err != nil {
		return nil, err
	}
	command := exec.Command(s.command[0], s.command[1:]...)
	command.Dir, command.Stderr = dir, os.Stderr
	command.Env = append(os.Environ(), "WRAITH_HOME="+filepath.Join(dir, "home"))
	session, err := sdk.NewClient(&sdk.Implementation{Name: "bench", Version: "1"}, nil).Connect(ctx, &sdk.CommandTransport{Command: command}, nil)
	if err != nil {
		return nil, err
	}
	return &client{session: session, pid: command.Process.Pid}, nil
}

func (c *client) close() { c.session.Close() }

func (c *client) call(ctx context.Context, what call) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	result, err := c.session.CallTool(ctx, &sdk.CallToolParams{Name: what.tool, Arguments: what.args})
	if err != nil {
		return "", fmt.Errorf("%s: %w", what.tool, err)
	}
	var text strings.Builder
	for _, part := range result.Content {
		switch part := part.(type) {
		case *sdk.TextContent:
			text.WriteString(part.Text)
		case *sdk.ImageContent:
			c.picture = part.Data
		}
	}
	if result.IsError {
		return "", fmt.Errorf("%s %v: %s", what.tool, what.args, &text)
	}
	c.received += text.Len()
	return text.String(), nil
}

func (c *client) do(ctx context.Context, calls ...call) error {
	for _, what := range calls {
		if _, err := c.call(ctx, what); err != nil {
			return err
		}
	}
	return nil
}

func (c *client) awaitRest() { awaitRest(c.pid) }

// awaitRest waits for a tree of processes to stop working, so that what is left of Chrome's start
// is not counted against the next page.
func awaitRest(pid int) {
	used := treeTicks(pid)
	for range 30 {
		time.Sleep(100 * time.Millisecond)
		before := used
		if used = treeTicks(pid); used <= before+1 {
			return
		}
	}
}
