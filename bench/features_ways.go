package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	library "wraith"
)

const passphrase = "the benchmark's passphrase"

// way is an interface of Wraith, opened for one feature.
type way struct {
	name    string
	call    func(*trial, step) (reply string, err error)
	close   func()
	oneShot bool
}

// opener opens a way, or returns nil if that lacks the feature.
type opener func(context.Context, feature, setup) (*way, error)

// setup is what every way is opened with.
type setup struct{ binary, dir, engine, search string }

func (s setup) home() string { return filepath.Join(s.dir, "home") }

func (s setup) flags() []string {
	return []string{
		"--engine", s.engine, "--home", s.home(), "--allow-host", "127.0.0.1", "--allow-dir", s.dir, "--tools", "all",
		"--chrome-no-sandbox", "--duckduckgo-url", s.search, "--brave-url", "off",
	}
}

func (s setup) execute(ctx context.Context, stdin string, arguments ...string) (string, error) {
	command := exec.CommandContext(ctx, s.binary, append(arguments, s.flags()...)...)
	command.Dir, command.Stdin = s.dir, strings.NewReader(stdin)
	output, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", arguments[:2], err, output)
	}
	return string(output), nil
}

func openMCP(ctx context.Context, _ feature, s setup) (*way, error) {
	c, err := subject{name: "mcp", command: append([]string{s.binary, "serve"}, s.flags()...)}.start(ctx, s.dir)
	if err != nil {
		return nil, err
	}
	return &way{name: "MCP", close: c.close, call: func(_ *trial, next step) (string, error) {
		what := call{tool: next.tool}
		if err := json.Unmarshal([]byte(next.arguments), &what.args); err != nil {
			return "", err
		}
		return c.call(ctx, what)
	}}, nil
}

func openCall(ctx context.Context, _ feature, s setup) (*way, error) {
	return &way{
		name: "wraith call",
		call: func(_ *trial, next step) (string, error) {
			return s.execute(ctx, next.arguments, "call", next.tool, "--input", "-")
		},
		close: func() { _, _ = s.execute(context.WithoutCancel(ctx), "", "call", "--stop") }, // it also ends by itself
	}, nil
}

func openCommand(ctx context.Context, f feature, s setup) (*way, error) {
	if f.command == nil {
		return nil, nil
	}
	return &way{name: "command", oneShot: true, close: func() {}, call: func(t *trial, _ step) (string, error) {
		arguments := slices.Clone(f.command)
		for i, argument := range arguments {
			arguments[i] = t.expand(argument)
		}
		return s.execute(ctx, t.expand(f.stdin), arguments...)
	}}, nil
}

func openLibrary(_ context.Context, f feature, s setup) (*way, error) {
	if slices.ContainsFunc(f.steps, func(s step) bool { return s.library == nil }) {
		return nil, nil
	}
	browser, err := library.New(library.Options{
		Engine: s.engine, Home: s.home(), AllowHosts: []string{"127.0.0.1"}, AllowDirs: []string{s.dir}, ChromeNoSandbox: true,
		Search: library.SearchProviders{DuckDuckGoURL: s.search, BraveURL: "off"}, VaultPassphrase: passphrase, Prestart: true,
	})
	if err != nil {
		return nil, err
	}
	return &way{name: "library", close: func() { browser.Close() }, call: func(t *trial, next step) (string, error) {
		t.browser = browser
		reply, err := next.library(t)
		if err != nil {
			return "", fmt.Errorf("as %s: %w", next.tool, err)
		}
		return reply.String(), nil
	}}, nil
}
