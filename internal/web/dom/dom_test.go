package dom_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"wraith/internal/web/dom"
	"wraith/internal/web/html"
)

func parse(markup string) *dom.Document {
	doc := html.NewDocument(nil, false)
	html.Parse(doc, markup, true)
	return doc
}

type callback func(*dom.Event)

func (f callback) HandleEvent(event *dom.Event) { f(event) }
func (callback) Same(dom.Callback) bool         { return false }
func (callback) Release()                       {}

func listen(target dom.EventTarget, eventType string, capture bool, handle func(*dom.Event)) {
	target.EventListeners(true).Add(&dom.Listener{Type: eventType, Callback: callback(handle), Capture: capture})
}

func TestInsertionIsValidated(t *testing.T) {
	doc := parse(`<!doctype html><div id=a><p id=b></p></div>`)
	a, b := doc.Node.ElementByID("a"), doc.Node.ElementByID("b")
	for name, c := range map[string]struct {
		parent, node, child *dom.Node
		want                string
	}{
		"an ancestor":        {b, a, nil, "HierarchyRequestError"},
		"a second root":      {doc.Node, doc.NewElement(dom.HTML, "p"), nil, "HierarchyRequestError"},
		"text in a document": {doc.Node, doc.NewText("x"), nil, "HierarchyRequestError"},
		"a stranger":         {b, doc.NewText("x"), a, "NotFoundError"},
	} {
		_, err := c.parent.InsertBefore(c.node, c.child)
		if exception, ok := errors.AsType[*dom.Exception](err); !ok || exception.Name != c.want {
			t.Errorf("%s: got %v, want a %s", name, err, c.want)
		}
	}
}

func TestEventsAreRetargetedAtShadowBoundaries(t *testing.T) {
	doc := parse(`<div id=host><template shadowrootmode=open><p><slot></slot><i id=inner></i></p></template><b id=light></b></div>`)
	host := doc.Node.ElementByID("host")
	root := host.ShadowRoot()
	var log []string
	for name, node := range map[string]*dom.Node{"body": doc.Body(), "p": root.FirstChild()} {
		for _, capture := range []bool{true, false} {
			listen(node, "ping", capture, func(e *dom.Event) {
				log = append(log, fmt.Sprint(name, ":", e.Target().(*dom.Node).Attr("id")))
			})
		}
	}
	for _, c := range []struct {
		target   *dom.Node
		composed bool
		want     string
	}{
		{root.ElementByID("inner"), true, "body:host p:inner p:inner body:host"},
		{root.ElementByID("inner"), false, "p:inner p:inner"},
		{doc.Node.ElementByID("light"), false, "body:light p:light p:light body:light"},
	} {
		log = nil
		dom.Dispatch(c.target, &dom.Event{Type: "ping", Bubbles: true, Composed: c.composed})
		if got := strings.Join(log, " "); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestOffsetsCountUTF16Units(t *testing.T) {
	text := parse(`<p>a😀b`).Body().FirstChild().FirstChild()
	selected := dom.NewRange(dom.Point{Node: text, Offset: 1}, dom.Point{Node: text, Offset: 4})
	tail := text.Split(2) // between the halves of the pair
	if end := selected.End(); text.Length() != 2 || end.Node != tail || end.Offset != 2 {
		t.Errorf("length %d, and the range ends at %d of %q", text.Length(), end.Offset, end.Node.Data())
	}
	if text.Parent().Normalize(); text.Data() != "a😀b" || selected.String() != "😀b" {
		t.Errorf("joined again: %q, with %q selected", text.Data(), selected.String())
	}
}

// Whatever is kept up to date by mutations must agree with a walk of the tree.
func TestCachesFollowRandomMutations(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	doc := parse("")
	body, marked := doc.Body(), doc.Node.ElementsByClassName("x")
	selected := dom.NewRange(dom.Point{Node: body}, dom.Point{Node: body})
	nodes := []*dom.Node{body}
	pick := func() *dom.Node { return nodes[random.IntN(len(nodes))] }
	for step := range 3000 {
		switch node, id := pick(), fmt.Sprint(random.IntN(4)); random.IntN(7) {
		case 0:
			nodes = append(nodes[:min(len(nodes), 40)], doc.NewElement(dom.HTML, "div"))
		case 1, 2:
			if moved := pick(); moved != body && !moved.Contains(node) && moved != node.FirstChild() {
				node.Insert(moved, node.FirstChild())
			}
		case 3:
			if node != body {
				node.Remove()
			}
		case 4:
			node.SetAttr("id", id)
		case 5:
			node.SetAttr("class", []string{"x", "y", "y x"}[random.IntN(3)])
		case 6:
			if err := selected.SetEnd(node, random.IntN(node.Length()+1)); err != nil {
				t.Fatal(err)
			}
		}
		all := slices.Collect(doc.Node.Elements())
		var first *dom.Node
		if at := slices.IndexFunc(all, func(n *dom.Node) bool { return n.Attr("id") == "1" }); at >= 0 {
			first = all[at]
		}
		start, end := selected.Start(), selected.End()
		switch {
		case doc.Node.ElementByID("1") != first:
			t.Fatalf("step %d: the wrong element for an ID", step)
		case !slices.Equal(marked.Nodes(), slices.DeleteFunc(all, func(n *dom.Node) bool { return !n.HasClass("x") })):
			t.Fatalf("step %d: a stale collection", step)
		case start.Check() != nil || end.Check() != nil || start.Node.Root() != end.Node.Root() || start.Compare(end) > 0:
			t.Fatalf("step %d: a broken range", step)
		}
	}
}
