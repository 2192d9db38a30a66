package editing

import (
	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
	"wraith/internal/web/wtf8"
)

// edit is one change to an editing host. Its range starts as the selection, and becomes it.
type edit struct {
	*Editor
	root  *dom.Node
	place *dom.Range
}

func (e *edit) flow() *flow { return flowOf(e.root, true) }

func (e *edit) caret() dom.Point { return e.place.Start() }

func (e *edit) setCaret(point dom.Point) { e.place.Set(point, point) }

func (e *edit) newElement(name string) *dom.Node { return e.document.NewElement(dom.HTML, name) }

func endOf(node *dom.Node) dom.Point { return dom.Point{Node: node, Offset: node.Length()} }

// tighten moves the range's ends next to what it really selects, and reports whether that is anything.
func (e *edit) tighten() bool {
	if caret := e.caret(); e.place.Collapsed() && caret.Node.IsText() && caret.Offset > 0 && ascii.Trim(caret.Node.Data()) != "" {
		return false // Typing comes this way, and so costs nothing for the rest of the host.
	}
	f := e.flow()
	start, end := f.offsetOf(e.place.Start()), f.offsetOf(e.place.End())
	if start == end {
		if caret := e.caret(); len(f.text) > 0 || caret.Node == e.root {
			e.setCaret(f.before(start))
		}
		return false
	}
	e.place.Set(f.after(start), f.before(end))
	return true
}

// widen makes a caret select what a deletion removes.
func (e *edit) widen(deletion html.Movement) {
	f := e.flow()
	if start := f.offsetOf(e.place.Start()); start == f.offsetOf(e.place.End()) {
		if other := deletion.From(f.text, start); other != start {
			e.place.Set(f.after(min(start, other)), f.before(max(start, other)))
		}
	}
}

// deleteSelected leaves the caret where the selection started. Follow it with tidy.
func (e *edit) deleteSelected() {
	if !e.tighten() {
		return
	}
	start, end := e.place.Start(), e.place.End()
	first, last := blockOf(start.Node), blockOf(end.Node)
	head, tail := dom.NewRange(start, start), dom.NewRange(end, end)
	if start.Node == end.Node && start.Node.IsText() {
		start.Node.Splice(start.Offset, end.Offset-start.Offset, "")
	} else {
		e.place.DeleteContents()
	}
	if e.setCaret(head.Start()); first != last && !isCell(first) && !isCell(last) {
		e.joinLine(tail.Start(), last)
	}
}

func isCell(node *dom.Node) bool { return node.Is("td") || node.Is("th") }

// joinLine moves the line that starts at a point of another block to the caret.
func (e *edit) joinLine(start dom.Point, block *dom.Node) {
	stop := childAround(block, start)
	for stop != nil && !isBlock(stop) && !stop.Is("br") {
		stop = stop.NextSibling()
	}
	end := endOf(block)
	if stop != nil {
		end = dom.PointBefore(stop)
	}
	line, _ := dom.NewRange(start, end).ExtractContents() // only a doctype fails
	if stop.Is("br") {
		stop.Remove()
	}
	caret := e.caret()
	if !isBlank(line) {
		target := blockOf(caret.Node)
		at := e.splitUpTo(caret, target)
		at.Node.Insert(line, at.Node.ChildAt(at.Offset))
		e.setCaret(caret)
	}
	for block != e.root && !block.Contains(caret.Node) && isBlank(block) {
		parent := block.Parent()
		block.Remove()
		block = parent
	}
}

// childAround returns the child of parent that holds a point or follows it, or nil.
func childAround(parent *dom.Node, point dom.Point) *dom.Node {
	if point.Node == parent {
		return parent.ChildAt(point.Offset)
	}
	child := point.Node
	for child.Parent() != parent {
		child = child.Parent()
	}
	return child
}

// isBlank reports whether a node holds nothing that takes up a line.
func isBlank(root *dom.Node) bool {
	for node := root; node != nil; node = node.Following(root) {
		if node.IsText() && node.Data() != "" && (ascii.Trim(node.Data()) != "" || !collapsesSpaces(whiteSpaceIn(node))) ||
			node.IsElement() && (node.Is("br") || isAtom(node) || html.ContentEditable(node) == "false") {
			return false
		}
	}
	return true
}

// splitUpTo splits the nodes between a point and one of its ancestors, and returns the point in that
// ancestor which lies between the halves. It leaves no empty half.
func (e *edit) splitUpTo(point dom.Point, ancestor *dom.Node) dom.Point {
	for point.Node != ancestor {
		node := point.Node
		switch {
		case point.Offset == node.Length():
		case point.Offset == 0:
			point = dom.PointBefore(node)
			continue
		case node.IsText():
			node.Split(point.Offset)
		default:
			node.Parent().Insert(splitOff(node, point.Offset), node.NextSibling())
		}
		point = dom.PointAfter(node)
	}
	return point
}

// splitOff moves the children of an element from an index on to a copy of it.
func splitOff(element *dom.Node, index int) *dom.Node {
	rest := element.Clone(element.Document(), false)
	rest.RemoveAttr("id")
	moveChildren(element.ChildAt(index), nil, rest, nil)
	return rest
}

// moveChildren moves the siblings from first until stop into a parent, before one of its children.
func moveChildren(first, stop, parent, before *dom.Node) {
	for first != stop {
		next := first.NextSibling()
		parent.Insert(first, before)
		first = next
	}
}

// tidy removes the empty nodes around the caret, and keeps its line open and its spaces showing.
func (e *edit) tidy() {
	block := blockOf(e.caret().Node)
	for node := e.caret().Node; node != block && isBlank(node) && node.TextContent() == ""; node = e.caret().Node {
		node.Remove()
	}
	caret := e.caret()
	if next := caret.Node.ChildAt(caret.Offset); next != nil && !isBlock(next) && isBlank(next) && next.TextContent() == "" {
		next.Remove()
	}
	if isBlank(block) {
		caret.Node.Insert(e.newElement("br"), caret.Node.ChildAt(caret.Offset))
		return
	}
	if !caret.Node.IsText() && caret.Node.ChildAt(caret.Offset-1).Is("br") && e.endsBlock(caret) {
		caret.Node.Insert(e.newElement("br"), caret.Node.ChildAt(caret.Offset))
	}
	if text := caret.Node; text.IsText() && caret.Offset == text.Length() && text.NextSibling().IsText() {
		text.AppendData(text.NextSibling().Data())
		text.NextSibling().Remove()
	}
	e.showSpaces(e.caret())
	e.tighten()
}

// endsBlock reports whether nothing comes between a point and the end of its block, or the next block.
func (e *edit) endsBlock(point dom.Point) bool {
	if point.Node.IsText() && point.Offset < point.Node.Length() {
		return false
	}
	block := blockOf(point.Node)
	node := point.Node.ChildAt(point.Offset)
	if node == nil {
		node = point.Node.FollowingSubtree(block)
	}
	for node != nil && !isBlock(node) && isBlank(node) {
		node = node.FollowingSubtree(block)
	}
	return node == nil || isBlock(node)
}

// showSpaces respells the spaces around a point with no-break spaces, so that none of them collapses.
func (e *edit) showSpaces(point dom.Point) {
	const noBreak = 0xA0
	node := point.Node
	if !node.IsText() || !collapsesSpaces(whiteSpaceIn(node)) {
		return
	}
	units := wtf8.Units(node.Data())
	start, end := point.Offset, point.Offset
	for start > 0 && (units[start-1] == ' ' || units[start-1] == noBreak) {
		start--
	}
	for end < len(units) && (units[end] == ' ' || units[end] == noBreak) {
		end++
	}
	spaces := make([]uint16, end-start)
	for i := range spaces {
		alone := len(spaces) == 1
		if spaces[i] = ' '; i%2 == 0 && !alone || start+i == 0 || start+i == len(units)-1 {
			spaces[i] = noBreak
		}
	}
	if respelled := wtf8.FromUnits(spaces); respelled != wtf8.FromUnits(units[start:end]) {
		from, to := e.place.Start(), e.place.End()
		node.Splice(start, end-start, respelled)
		e.place.Set(from, to)
	}
}

func (e *edit) delete(deletion html.Movement) {
	e.widen(deletion)
	if e.tighten() {
		e.deleteSelected()
		e.tidy()
	} else if item := e.closest("li"); item != nil && !deletion.Forward {
		e.leaveList(item)
	}
}

// closest returns the nearest element of some names around the caret and inside the host, or nil.
func (e *edit) closest(names ...string) *dom.Node { return e.closestTo(e.caret().Node, names...) }

func (e *edit) closestTo(node *dom.Node, names ...string) *dom.Node {
	for ; node != e.root && node != nil; node = node.Parent() {
		if html.Keyword(node.HTMLName(), names...) != "" {
			return node
		}
	}
	return nil
}

// placeholder returns the <br> that only keeps the caret's empty line open, or nil.
func (e *edit) placeholder() *dom.Node {
	caret := e.caret()
	if br := caret.Node.ChildAt(caret.Offset); br.Is("br") && e.endsBlock(dom.PointAfter(br)) {
		return br
	}
	return nil
}
