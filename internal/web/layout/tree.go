// Package layout turns a styled document into boxes, and answers what needs them: where an element is, what is at a point,
// how far something scrolls, and what to paint in which order. It imports svg, font, css and the packages below css.
//
// A Tree does nothing until it is asked. Mutations only mark boxes. The next Update rebuilds the marked ones
// (build.go), lays out again those that changed and their ancestors, each of which reuses what its other children
// came to before (size.go), and places what is out of flow (position.go).
package layout

import (
	"wraith/internal/web/css"
	"wraith/internal/web/dom"
	"wraith/internal/web/font"
)

// Options is what layout needs of the page around a document.
type Options struct {
	Fonts *font.Set
	// Natural is asked for the image of an <img>, <input type=image> or <video> when a box depends on it.
	Natural func(element *dom.Node) Natural
	// NaturalAt is asked for the image at an address that a pseudo-element of an element shows.
	NaturalAt func(element *dom.Node, address string) Natural
	// Scripting says that <noscript> and the content of <canvas> are not rendered.
	Scripting bool
}

// Tree is the boxes of a document. All but Update and the methods that note changes read what Update last left.
type Tree struct {
	doc     *dom.Document
	styles  *css.Document
	options Options

	// viewport is the initial containing block, whose only child is the root element's box.
	viewport *Box
	boxes    map[*dom.Node]*Box
	scrolled map[*dom.Node]Point // the viewport's is under the document
	// overflowFrom is the box whose overflow the viewport has.
	overflowFrom *Box
	fontEpoch    int
	version      uint64
	counters     counterState
	// alike remembers, during an Update, which changes of style move nothing.
	alike        map[[2]*Style]bool
	spare        []*collector
	scratchWords []word
	// sketch is set while one is made, and sketched counts the boxes of all so far.
	sketch   *sketch
	sketched int
	// laidOutCount is how many boxes were laid out, for tests of what is reused.
	laidOutCount int
}

// New returns the tree of a document that css.Attach was called for.
func New(doc *dom.Document, options Options) *Tree {
	t := &Tree{doc: doc, styles: css.Of(doc), options: options, boxes: map[*dom.Node]*Box{}, scrolled: map[*dom.Node]Point{}, alike: map[[2]*Style]bool{}}
	t.viewport = t.newViewport()
	return t
}

func (t *Tree) newViewport() *Box {
	b := newBox(nil, initialStyle(nil, &textStyle{tree: t}), Block)
	b.flags = isViewport | isFlowRoot | needsChildren
	return b
}

// Update brings the boxes up to date with the document.
func (t *Tree) Update() {
	if t.version == 0 {
		t.doc.Watch(watcher{t: t})
	}
	for _, root := range t.styles.TakeChanged() {
		t.restyle(root)
	}
	view := t.viewport
	if view.is(needsSync) {
		t.sync(view, false)
		t.lendOverflow()
		clear(t.alike)
	}
	if t.counters.inFlow {
		t.resolveCounters()
	}
	size := t.styles.Viewport()
	if view.is(settled) && view.Width == size.Width && view.Height == size.Height {
		return
	}
	t.version++
	t.layout(view, space{width: size.Width, height: size.Height, base: size})
	t.settle(view)
}

// Version changes whenever a box may have moved, by layout or by scrolling.
func (t *Tree) Version() uint64 { return t.version }

// Viewport returns the size of the viewport.
func (t *Tree) Viewport() Size { return t.styles.Viewport() }

// Root returns the box of the root element, or nil.
func (t *Tree) Root() *Box {
	if len(t.viewport.children) == 0 {
		return nil
	}
	return t.viewport.children[0]
}

// BoxOf returns the box of an element or a text, or nil if it has none.
func (t *Tree) BoxOf(node *dom.Node) *Box {
	if node == nil || !node.IsConnected() {
		return nil
	}
	return t.boxes[node]
}

func (t *Tree) body() *Box {
	if body := t.doc.Body(); body != nil && body.Is("body") {
		return t.BoxOf(body)
	}
	return nil
}

// Canvas returns the box whose background covers the canvas, or nil.
//
// https://drafts.csswg.org/css-backgrounds-3/#special-backgrounds
func (t *Tree) Canvas() *Box {
	root, body := t.Root(), t.body()
	if body != nil && root.Style.CSS.Color("background-color").Alpha == 0 && root.Style.CSS.Keyword("background-image") == "none" {
		return body
	}
	return root
}

// Invalidate notes that what an element shows has changed in a way that the document does not tell, as when its
// image has arrived.
func (t *Tree) Invalidate(element *dom.Node) {
	if b := t.boxes[element]; b != nil {
		b.invalidate()
		b.invalidateGenerated()
	}
}

// FontsChanged notes that Options.Fonts may now give other faces.
func (t *Tree) FontsChanged() {
	t.fontEpoch++
	t.viewport.invalidateAll()
}

// invalidateGenerated has the boxes of an element's pseudo-elements laid out again.
func (b *Box) invalidateGenerated() {
	for _, child := range b.children {
		if child.Node == nil || child.Pseudo != css.Self {
			child.invalidate()
			child.invalidateGenerated()
		}
	}
}

func (b *Box) invalidateAll() {
	b.flags &^= upToDate
	for _, child := range b.children {
		child.invalidateAll()
	}
}

// invalidate has the box laid out again, and those whose layout it has a part in.
func (b *Box) invalidate() {
	for ; b != nil; b = b.parent {
		b.flags &^= upToDate
		if b.anchor() != 0 {
			break
		}
	}
	for ; b != nil; b = b.parent {
		b.flags &^= settled
	}
}

func (b *Box) mark(need boxFlags) {
	b.flags |= need
	for b = b.parent; b != nil && !b.is(needsVisit); b = b.parent {
		b.flags |= needsVisit
	}
}

// nearestBox returns the box of a node or else of its nearest ancestor in the flat tree that has one.
func (t *Tree) nearestBox(node *dom.Node) *Box {
	for node != nil && node != t.doc.Node {
		if b := t.boxes[node]; b != nil {
			return b
		}
		if parent := node.FlatParent(); parent != nil {
			node = parent
		} else {
			node = node.ParentOrHost()
		}
	}
	return t.viewport
}

func (t *Tree) restyle(element *dom.Node) {
	if element == nil || !element.IsConnected() {
		return
	}
	if b := t.nearestBox(element); b.Node == element || t.hasBoxesBelow(element) {
		b.mark(needsStyle)
	} else {
		b.mark(needsChildren)
	}
}

// hasBoxesBelow reports whether a node without a box may have descendants with one, through display: contents.
func (t *Tree) hasBoxesBelow(node *dom.Node) bool {
	return !node.IsElement() || node.FlatParent() != nil && t.style(css.StyleOf(node, css.Self)).isOnlyContents
}

type watcher struct {
	dom.Indifferent
	t *Tree
}

func (w watcher) Removed(element, root, _ *dom.Node) {
	if element == root {
		// Its style is gone without notice, so it must not be given its old box if it comes back.
		w.t.forget(element)
	}
	delete(w.t.scrolled, element)
}

func (t *Tree) forget(element *dom.Node) {
	if t.boxes[element] != nil {
		delete(t.boxes, element)
		return
	}
	for child := range element.FlatChildren() {
		if child.IsElement() && t.boxes[child] != nil {
			delete(t.boxes, child)
		}
	}
}

func (w watcher) ChildrenChanged(parent *dom.Node) {
	if !parent.IsConnected() {
		return
	}
	w.t.nearestBox(parent).mark(needsChildren)
	if shadow := parent.ShadowRoot(); shadow != nil {
		w.slotsChanged(shadow)
	} else if parent.InShadowTree() && parent.Root().Host().FirstChild() != nil {
		w.slotsChanged(parent.Root()) // a slot may have come or gone, and taken another's content
	}
}

func (w watcher) slotsChanged(shadow *dom.Node) {
	for node := shadow; node != nil; node = node.Following(shadow) {
		if node.Is("slot") {
			w.t.nearestBox(node).mark(needsChildren)
		}
	}
}

func (w watcher) AttributeChanged(element *dom.Node, change dom.AttrChange) {
	switch change.Name {
	case "src", "srcset", "alt", "width", "height", "viewBox", "type", "size", "rows", "cols", "multiple", "value", "label",
		"colspan", "rowspan", "span", "start", "reversed", "open", "controls", "min", "max", "contenteditable", "placeholder", "data":
		if b := w.t.nearestBox(element); element.IsConnected() && (b.Node == element || b.Kind == Replaced) {
			b.mark(needsChildren)
			b.invalidate()
		}
	}
}

func (w watcher) StateChanged(element *dom.Node) {
	if b := w.t.boxes[element]; b != nil && (element.ShadowRoot() != nil || b.is(isInTopLayer) != inTopLayer(element)) {
		b.mark(needsChildren)
	}
}

func inTopLayer(element *dom.Node) bool { return element.HasState(dom.Modal | dom.PopoverOpen) }
