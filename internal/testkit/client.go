package testkit

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const answerLimit = 60 * time.Second

// Args are the arguments of a tool.
type Args = map[string]any

// Client is an MCP client of one `wraith serve`, which ends with the test.
type Client struct {
	// Session is the SDK's own client, for what the methods here do not cover.
	Session *sdk.ClientSession
	// Dir is the server's working folder.
	Dir string
	PID int

	t testing.TB
	// session is where its calls go, if not to the active one.
	session string
}

// Serve starts a server with all tools on an engine, with further flags if given.
func Serve(t testing.TB, engine string, flags ...string) *Client {
	t.Helper()
	return Connect(t, Command(t, append([]string{"serve", "--engine", engine, "--tools", "all"}, flags...)...))
}

// Connect starts a server from a Command that the test has set up.
func Connect(t testing.TB, command *exec.Cmd) *Client {
	t.Helper()
	command.Stderr, command.WaitDelay = t.Output(), 5*time.Second
	client := sdk.NewClient(&sdk.Implementation{Name: "testkit", Version: "1"}, nil)
	session, err := client.Connect(context.Background(), &sdk.CommandTransport{Command: command}, nil)
	if err != nil {
		t.Fatalf("connecting to %v: %v", command.Args, err)
	}
	t.Cleanup(func() { _ = session.Close() }) // a test may have killed the server on purpose
	return &Client{Session: session, Dir: command.Dir, PID: command.Process.Pid, t: t}
}

// NewSession returns a client of the same server whose calls go to a session that ends with the test. It saves
// the start of a Chrome.
func (c *Client) NewSession(t testing.TB) *Client {
	t.Helper()
	other := *c
	other.t, other.session = t, rand.Text()
	name := Args{"name": other.session}
	(&Client{Session: c.Session, t: t}).Call("browse_session_create", name)
	t.Cleanup(func() {
		if reply, err := c.Try(context.Background(), "browse_session_close", name); err != nil || reply.Failed {
			t.Errorf("closing the session: %s (%v)", reply.Text, err)
		}
	})
	return &other
}

// Reply is a tool's answer.
type Reply struct {
	Text   string
	Image  []byte
	Failed bool
}

// Try calls a tool, and fails only if the server gives no answer. Unlike the other methods, it may
// be used from any goroutine.
func (c *Client) Try(ctx context.Context, tool string, args Args) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	if c.session != "" {
		given := args
		args = Args{"session": c.session}
		maps.Copy(args, given)
	}
	result, err := c.Session.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		return Reply{}, fmt.Errorf("%s: %w", tool, err)
	}
	reply := Reply{Failed: result.IsError}
	for _, part := range result.Content {
		switch part := part.(type) {
		case *sdk.TextContent:
			reply.Text += part.Text
		case *sdk.ImageContent:
			reply.Image = part.Data
		}
	}
	return reply, nil
}

// Call calls a tool that must succeed, and returns its text.
func (c *Client) Call(tool string, args Args) string {
	c.t.Helper()
	return c.expect(false, tool, args)
}

// Refused calls a tool that must give a tool error, and returns its text.
func (c *Client) Refused(tool string, args Args) string {
	c.t.Helper()
	return c.expect(true, tool, args)
}

func (c *Client) expect(failure bool, tool string, args Args) string {
	c.t.Helper()
	reply, err := c.Try(c.t.Context(), tool, args)
	if err != nil {
		c.t.Fatal(err)
	}
	if reply.Failed != failure {
		c.t.Fatalf("%s %v: isError is %t:\n%s", tool, args, reply.Failed, reply.Text)
	}
	return reply.Text
}

// Open navigates, and returns the reply.
func (c *Client) Open(url string) string {
	c.t.Helper()
	return c.Call("browse_navigate", Args{"url": url})
}

// Snapshot returns the snapshot of the whole page.
func (c *Client) Snapshot() string {
	c.t.Helper()
	return c.Call("browse_snapshot", Args{"max_tokens": 10_000_000})
}

// Ref returns the ref of the first control whose name contains name.
func (c *Client) Ref(name string) string {
	c.t.Helper()
	snapshot := c.Snapshot()
	found := named(snapshot, name)
	if len(found) == 0 {
		c.t.Fatalf("no control is named %q in:\n%s", name, snapshot)
	}
	return found[0].Ref
}

// Click clicks the first control whose name contains name, and returns the reply.
func (c *Client) Click(name string) string {
	c.t.Helper()
	return c.Call("browse_click", Args{"ref_id": c.Ref(name)})
}

// Fill fills the first control whose name contains name, and returns the reply.
func (c *Client) Fill(name, text string) string {
	c.t.Helper()
	return c.Call("browse_fill", Args{"ref_id": c.Ref(name), "text": text})
}

// See checks that the snapshot has each text.
func (c *Client) See(texts ...string) {
	c.t.Helper()
	Has(c.t, c.Snapshot(), texts...)
}

// Has checks that got has each text.
func Has(t testing.TB, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(got, text) {
			t.Fatalf("%q is not in:\n%s", text, got)
		}
	}
}

// Lacks checks that got has none of the texts.
func Lacks(t testing.TB, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(got, text) {
			t.Fatalf("%q is in:\n%s", text, got)
		}
	}
}

// Control is a control as a reply shows it.
type Control struct{ Ref, Role, Name string }

var controlPattern = regexp.MustCompile(`@(e\d+) (\S+) "((?:[^"\\]|\\.)*)"`)

// Controls returns the controls in a reply, in order.
func Controls(text string) []Control {
	var controls []Control
	for _, match := range controlPattern.FindAllStringSubmatch(text, -1) {
		controls = append(controls, Control{Ref: match[1], Role: match[2], Name: match[3]})
	}
	return controls
}

func named(text, name string) []Control {
	var found []Control
	for _, control := range Controls(text) {
		if strings.Contains(control.Name, name) {
			found = append(found, control)
		}
	}
	return found
}

// Eventually waits for what another process or goroutine brings about, and fails the test if it never comes.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never happened: ", what)
		}
	}
}
