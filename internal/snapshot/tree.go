// Package snapshot turns an engine's View into what an agent reads: what is visible, which elements are controls and what
// they are called, the text in parts, and what changed. It imports engine and web/ascii.
package snapshot

import (
	"cmp"
	"iter"
	"net/url"
	"slices"
	"strings"

	"wraith/internal/engine"
)

// Tree is a View with each node's parent and visibility. Nodes are named by their index in the View.
type Tree struct {
	View  *engine.View
	Nodes []engine.Node

	unfolds bool // see ReadUnfolded
	facts   []facts
	ids     map[string][]int32 // built on first use
	labels  map[int32][]int32  // control -> its <label> elements

	baseText string // of the last document that a URL was resolved in
	base     *url.URL
}

// none is the index of no node.
const none int32 = -1

type facts struct {
	parent int32
	marks  marks
	role   role // of a control
}

type marks uint16

const (
	unrendered  marks = 1 << iota // not shown to screen readers either
	concealed                     // rendered, but no person can see it
	cropped                       // concealed by an empty box, which a positioned descendant can escape
	fading                        // transparent for now
	ariaHidden                    // in an aria-hidden subtree
	inert                         // in an inert subtree
	behindModal                   // outside the open modal dialog
	showsInside                   // it or a descendant is visible
	hasText                       // has visible text outside the controls it holds
	hasControl                    // a descendant is a control
	inControl                     // an ancestor is a native or ARIA control
	folded                        // in a closed <details>
	hasCode                       // holds the lines of a code editor
	muted                         // its text is said as the name of a control

	unseen = unrendered | concealed | cropped
)

// Read works out what a person can see of a view.
func Read(view *engine.View) *Tree { return read(view, false) }

// ReadUnfolded is Read for a reader who opens every <details>, but those that are menus.
func ReadUnfolded(view *engine.View) *Tree { return read(view, true) }

func read(view *engine.View, unfolds bool) *Tree {
	t := &Tree{unfolds: unfolds, View: view, Nodes: view.Nodes, facts: make([]facts, len(view.Nodes))}
	parent := none
	for i := range t.size() {
		for parent != none && t.Nodes[parent].End <= i {
			parent = t.facts[parent].parent
		}
		t.facts[i] = facts{parent: parent}
		t.facts[i].marks = t.sight(i, parent)
		if t.Nodes[i].End > i+1 {
			parent = i
		}
	}
	for i := t.size() - 1; i >= 0; i-- {
		if t.Visible(i) || t.is(i, showsInside) {
			t.markUpward(i, showsInside)
		}
	}
	return t
}

func (t *Tree) markUpward(i int32, m marks) {
	t.facts[i].marks |= m
	if parent := t.Parent(i); parent != none {
		t.facts[parent].marks |= m
	}
}

func (t *Tree) size() int32              { return int32(len(t.Nodes)) }
func (t *Tree) is(i int32, m marks) bool { return t.facts[i].marks&m != 0 }

// Visible reports whether a person can see the node itself.
func (t *Tree) Visible(i int32) bool { return !t.is(i, unseen) }

// Shows reports whether a person can see the node or any of its descendants.
func (t *Tree) Shows(i int32) bool { return t.is(i, showsInside) }

// Parent returns a node's parent, or -1 for the top document.
func (t *Tree) Parent(i int32) int32 { return t.facts[i].parent }

// Style returns a node's style.
func (t *Tree) Style(i int32) *engine.Style { return &t.View.Styles[t.Nodes[i].Style] }

// Children yields a node's children in order.
func (t *Tree) Children(i int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for child := i + 1; child < t.Nodes[i].End; child = t.Nodes[child].End {
			if !yield(child) {
				return
			}
		}
	}
}

// Contains reports whether inner is outer or one of its descendants.
func (t *Tree) Contains(outer, inner int32) bool { return outer <= inner && inner < t.Nodes[outer].End }

// Attr returns an attribute's value, or "" without one.
func (t *Tree) Attr(i int32, name string) string {
	value, _ := t.Nodes[i].Attr(name)
	return value
}

// Has reports whether a node has an attribute.
func (t *Tree) Has(i int32, name string) bool {
	_, ok := t.Nodes[i].Attr(name)
	return ok
}

func (t *Tree) isTrue(i int32, name string) bool { return strings.EqualFold(t.Attr(i, name), "true") }

// ARIARole returns the first token of the role attribute.
func (t *Tree) ARIARole(i int32) string {
	value := t.Attr(i, "role")
	if value == "" {
		return ""
	}
	first, _, _ := strings.Cut(strings.TrimSpace(value), " ")
	return strings.ToLower(first)
}

// Closest returns the nearest of i and its ancestors in the same document that matches, or -1.
func (t *Tree) Closest(i int32, matches func(int32) bool) int32 {
	for ; i != none && t.Nodes[i].Kind != engine.DocumentNode; i = t.Parent(i) {
		if matches(i) {
			return i
		}
	}
	return none
}

// First returns the first descendant of i that matches, or -1.
func (t *Tree) First(i int32, matches func(int32) bool) int32 {
	for inner := i + 1; inner < t.Nodes[i].End; inner++ {
		if matches(inner) {
			return inner
		}
	}
	return none
}

// Tagged returns a test for elements of one tag.
func (t *Tree) Tagged(tag string) func(int32) bool {
	return func(i int32) bool { return t.Nodes[i].Tag == tag }
}

// Document returns the document that holds a node.
func (t *Tree) Document(i int32) int32 {
	for t.Nodes[i].Kind != engine.DocumentNode && i > 0 {
		i = t.Parent(i)
	}
	return i
}

// byID resolves an id as seen from a node: in the narrowest shadow tree or document that has it.
func (t *Tree) byID(from int32, id string) int32 {
	if t.ids == nil {
		t.ids = map[string][]int32{}
		for i := range t.size() {
			if id := t.Attr(i, "id"); id != "" {
				t.ids[id] = append(t.ids[id], i)
			}
		}
	}
	holders := t.ids[id]
	for scope := t.Parent(from); scope != none && len(holders) > 0; scope = t.Parent(scope) {
		node := &t.Nodes[scope]
		if node.Kind != engine.DocumentNode && node.Flags&engine.TreeScope == 0 {
			continue
		}
		if at, _ := slices.BinarySearch(holders, scope+1); at < len(holders) && holders[at] < node.End {
			return holders[at]
		}
		if node.Kind == engine.DocumentNode {
			break
		}
	}
	return none
}

// referenced returns the elements that an attribute lists by id.
func (t *Tree) referenced(i int32, attribute string) []int32 {
	var found []int32
	for id := range strings.FieldsSeq(t.Attr(i, attribute)) {
		if target := t.byID(i, id); target != none {
			found = append(found, target)
		}
	}
	return found
}

// Resolve makes a URL that stands in a node absolute. One that cannot be parsed is returned as it is.
func (t *Tree) Resolve(i int32, reference string) string {
	reference = strings.Map(func(r rune) rune {
		if r < ' ' {
			return -1
		}
		return r
	}, strings.TrimSpace(reference))
	if text := cmp.Or(t.Nodes[t.Document(i)].Text, t.View.URL); text != t.baseText {
		t.baseText = text
		t.base, _ = url.Parse(text) // nil is checked below
	}
	if t.base == nil || t.base.Opaque != "" || t.base.Scheme == "" {
		return reference
	}
	resolved, err := t.base.Parse(reference)
	if err != nil {
		return reference
	}
	return resolved.String()
}
