package chrome

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"wraith/internal/engine"
	"wraith/internal/engine/chrome/devtools"
)

//go:embed scripts
var scriptFiles embed.FS

const (
	worldName       = "wraith"
	invalidBinding  = "reportInvalid"
	downloadBinding = "reportDownload"
	objectGroup     = "wraith"
)

func script(names ...string) string {
	var source strings.Builder
	for _, name := range names {
		data, _ := scriptFiles.ReadFile("scripts/" + name) // embedded
		source.Write(data)
	}
	return source.String()
}

// clockName is a lexical global, which a page can neither list nor guess.
var clockName = sync.OnceValue(func() string { return "_" + rand.Text() })

func (a *attachment) installScripts() {
	for _, name := range [...]string{invalidBinding, downloadBinding} {
		devtools.Send(a.session, runtime.AddBinding, runtime.AddBindingParams{Name: name, ExecutionContextName: worldName})
	}
	devtools.Send(a.session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: "const " + clockName() + " =\n" + script("clock.js"), RunImmediately: new(true),
	})
	devtools.Send(a.session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: script("nodes.js", "style.js", "view.js", "act.js", "geometry.js", "secret.js"), WorldName: worldName, RunImmediately: new(true),
	})
}

// realm is a JavaScript context.
type realm struct {
	session devtools.Session
	id      runtime.ExecutionContextID
	unique  string
}

// document is a frame's document, as our scripts see it from their isolated world.
type document struct {
	realm
	frame *frame
	// serial is the upper half of its NodeIDs, and the scripts' own number the lower.
	serial uint32

	object         runtime.RemoteObjectID
	hadClosedRoots bool
	known          map[cdp.BackendNodeID]uint32
}

var lastSerial atomic.Uint32

func newDocument(f *frame, world realm) *document {
	return &document{realm: world, frame: f, serial: lastSerial.Add(1), known: map[cdp.BackendNodeID]uint32{}}
}

func (d *document) nodeID(local uint32) engine.NodeID {
	if local == 0 {
		return 0
	}
	return engine.NodeID(d.serial)<<32 | engine.NodeID(local)
}

// element is a node and the document that it lives in.
type element struct {
	*document
	local uint32
}

func errGone() error {
	return engine.ErrGone.With("the element is no longer in the page: take a new snapshot")
}

func (t *tab) element(id engine.NodeID) (element, error) {
	for _, d := range t.documents() {
		if d.serial == uint32(id>>32) {
			return element{d, uint32(id)}, nil
		}
	}
	return element{}, errGone()
}

// documents lists the tab's documents, parents first.
func (t *tab) documents() (documents []*document) {
	t.locked(func() {
		for _, f := range t.top.all() {
			if f.document != nil {
				documents = append(documents, f.document)
			}
		}
	})
	return documents
}

// onTop does work on the top document, and again on the next if a navigation takes that away.
func (t *tab) onTop(ctx context.Context, work func(*document) error) error {
	for tries := 1; ; tries++ {
		var d *document
		err := t.await(ctx, func() (bool, time.Time) {
			d = t.top.document
			return d != nil || t.closed, time.Time{}
		})
		if err != nil {
			return err
		}
		if d == nil {
			return devtools.ErrClosed
		}
		if err = work(d); !lostDocument(err) || tries == 5 {
			return err
		}
	}
}

// lostDocument says whether a command failed because its document or frame went away.
func lostDocument(err error) bool {
	_, refused := errors.AsType[*devtools.Error](err)
	return refused || errors.Is(err, devtools.ErrClosed)
}

// pending is a call of one of our scripts' functions.
type pending struct {
	reply devtools.Reply[runtime.CallFunctionOnResult]
}

// start calls a function of the scripts with plain data or remote objects, and does not wait.
func (r realm) start(function string, byValue bool, args ...any) pending {
	arguments := make([]*runtime.CallArgument, len(args))
	for i, arg := range args {
		arguments[i] = &runtime.CallArgument{}
		if object, ok := arg.(runtime.RemoteObjectID); ok {
			arguments[i].ObjectID = object
		} else {
			arguments[i].Value, _ = devtools.Encode(arg) // plain data always encodes
		}
	}
	params := runtime.CallFunctionOnParams{
		FunctionDeclaration: function, UniqueContextID: r.unique, Arguments: arguments,
		ReturnByValue: &byValue, AwaitPromise: new(true), Silent: new(true),
	}
	return pending{devtools.Send(r.session, runtime.CallFunctionOn, params)}
}

func (p pending) object(ctx context.Context) (*runtime.RemoteObject, error) {
	answer, err := p.reply.Wait(ctx)
	if err != nil {
		return nil, err
	}
	if answer.ExceptionDetails == nil {
		return answer.Result, nil
	}
	thrown := exceptionText(answer.ExceptionDetails)
	switch cause, message, _ := strings.Cut(thrown, ": "); cause {
	case "gone":
		return nil, engine.ErrGone.With("%s", message)
	case "refused":
		return nil, engine.ErrRefused.With("%s", message)
	case "invalid":
		return nil, engine.ErrInvalid.With("%s", message)
	}
	return nil, engine.ErrScript.With("Chrome could not do that on this page: %s", thrown)
}

// into waits for the function's result, and decodes it unless result is nil.
func (p pending) into(ctx context.Context, result any) error {
	object, err := p.object(ctx)
	if err != nil || result == nil || object.Value == nil {
		return err
	}
	return devtools.Decode(object.Value, result)
}

// call calls a function of the scripts, and waits for its result.
func (r realm) call(ctx context.Context, result any, function string, args ...any) error {
	return r.start(function, true, args...).into(ctx, result)
}

// call calls a function whose first argument is the element.
func (e element) call(ctx context.Context, result any, function string, args ...any) error {
	err := e.realm.call(ctx, result, function, append([]any{e.local}, args...)...)
	if lostDocument(err) {
		return errGone()
	}
	return err
}

// withNodes calls a function with those of the protocol's nodes that still exist, and returns which did.
func (d *document) withNodes(ctx context.Context, result any, function string, nodes []cdp.BackendNodeID) ([]cdp.BackendNodeID, error) {
	replies := make([]devtools.Reply[dom.ResolveNodeResult], len(nodes))
	for i, node := range nodes {
		replies[i] = devtools.Send(d.session, dom.ResolveNode, dom.ResolveNodeParams{
			BackendNodeID: node, ExecutionContextID: d.id, ObjectGroup: objectGroup,
		})
	}
	defer devtools.Send(d.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: objectGroup})
	var found []cdp.BackendNodeID
	var objects []any
	for i, reply := range replies {
		if resolved, err := reply.Wait(ctx); err == nil && resolved.Object.ObjectID != "" {
			found, objects = append(found, nodes[i]), append(objects, resolved.Object.ObjectID)
		}
	}
	return found, d.call(ctx, result, function, objects...)
}

// identify has known hold the scripts' numbers for these nodes of the protocol.
func (d *document) identify(ctx context.Context, nodes []cdp.BackendNodeID) error {
	var unknown []cdp.BackendNodeID
	for _, node := range nodes {
		if _, ok := d.known[node]; !ok {
			d.known[node] = 0
			unknown = append(unknown, node)
		}
	}
	const batch = 5000 // a call's arguments must fit on the stack
	for ; len(unknown) > 0; unknown = unknown[min(batch, len(unknown)):] {
		var locals []uint32
		found, err := d.withNodes(ctx, &locals, "identify", unknown[:min(batch, len(unknown))])
		if err == nil && len(locals) != len(found) {
			err = fmt.Errorf("identified %d of %d nodes", len(locals), len(found))
		}
		if err != nil {
			for _, node := range unknown {
				delete(d.known, node)
			}
			return err
		}
		for i, node := range found {
			d.known[node] = locals[i]
		}
	}
	return nil
}

// owner returns the element that holds the document's frame. Its document is nil for the top frame.
func (d *document) owner(ctx context.Context) (element, error) {
	var parent *document
	d.frame.tab.locked(func() {
		if d.frame.parent != nil {
			parent = d.frame.parent.document
		}
	})
	if parent == nil {
		return element{}, nil
	}
	owner, err := devtools.Call(ctx, parent.session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: d.frame.id})
	if err == nil {
		err = parent.identify(ctx, []cdp.BackendNodeID{owner.BackendNodeID})
	}
	return element{parent, parent.known[owner.BackendNodeID]}, err
}
