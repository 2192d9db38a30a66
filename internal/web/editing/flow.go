package editing

import (
	"sort"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
	"wraith/internal/web/wtf8"
)

// atom stands in a flow's text for an element that the caret passes in one step, such as an image.
const atom = 0xFFFC

// flow is the content of an element as the caret sees it: one text, with a line feed between lines and
// white space collapsed. It is valid until the tree changes.
type flow struct {
	text []uint16
	runs []run
	// first is the place of the caret if there are no runs.
	first dom.Point
}

// run says which part of the tree some of the text comes from.
type run struct {
	at       int
	from, to dom.Point
	// literal says that the run is part of one text node, unit for unit. Any other has one unit.
	literal bool
}

// plainText returns part of the text as it is copied, with a blank line after a paragraph.
func (f *flow) plainText(start, end int) string {
	var units []uint16
	for i, unit := range f.text[start:end] {
		if unit != atom {
			units = append(units, unit)
		}
		if unit == '\n' {
			if part := f.runAt(start + i); blockOf(part.from.Node).Is("p") && blockOf(part.from.Node) != blockOf(part.to.Node) {
				units = append(units, '\n')
			}
		}
	}
	return wtf8.FromUnits(units)
}

func isBlock(node *dom.Node) bool {
	if !node.IsElement() {
		return false
	}
	display := css.Visibility(node).Display
	return !strings.HasPrefix(display, "inline") && !strings.HasPrefix(display, "ruby") && display != "contents" && display != "none"
}

// blockOf returns the nearest inclusive ancestor that is a block, an editing host or a root.
func blockOf(node *dom.Node) *dom.Node {
	for node.Parent() != nil && !isBlock(node) && !isEditingHost(node) {
		node = node.Parent()
	}
	return node
}

func isEditingHost(node *dom.Node) bool {
	mayBe := node.IsElement() && (node.HasAttr("contenteditable") || node.Is("body") || node.ParentElement() == nil)
	return mayBe && html.EditingHost(node) == node
}

func isAtom(element *dom.Node) bool {
	switch element.HTMLName() {
	case "audio", "canvas", "embed", "hr", "iframe", "img", "input", "meter", "object", "progress", "select", "textarea", "video":
		return true
	}
	return element.Namespace() == dom.SVG && element.LocalName() == "svg"
}

// whiteSpaceIn returns the white-space-collapse of a text node, or of the text in an element.
func whiteSpaceIn(node *dom.Node) string {
	for ; node != nil; node = node.ParentOrHost() {
		if node.IsElement() {
			return css.Visibility(node).WhiteSpace
		}
	}
	return "collapse"
}

func collapsesSpaces(whiteSpace string) bool {
	return whiteSpace != "preserve" && whiteSpace != "break-spaces"
}

type flowBuilder struct {
	flow
	editable bool
	// inLine says that the current line has content, and lineEnd is where the last line ends so far.
	inLine  bool
	lineEnd dom.Point
	space   *run // collapsed, and shown only if more follows on the line
}

// flowOf reads the content of root. In editable content, what is not editable is an atom.
func flowOf(root *dom.Node, editable bool) *flow {
	b := flowBuilder{editable: editable}
	if b.children(root); b.first.Node == nil {
		for root.FirstElementChild() != nil && isBlock(root.FirstElementChild()) {
			root = root.FirstElementChild()
		}
		b.first = dom.Point{Node: root}
	}
	return &b.flow
}

func (b *flowBuilder) children(parent *dom.Node) {
	index := 0
	for child := range parent.Children() {
		before, after := dom.Point{Node: parent, Offset: index}, dom.Point{Node: parent, Offset: index + 1}
		switch index++; {
		case child.IsText() && (b.editable || css.ShowsText(child) && !html.Inert(child)):
			b.textNode(child)
		case !child.IsElement() || css.Visibility(child).Display == "none":
		case child.Is("br"):
			b.reach(before)
			b.lineEnd = before
			b.endLine()
		default:
			b.element(child, before, after)
		}
	}
}

func (b *flowBuilder) element(element *dom.Node, before, after dom.Point) {
	block := isBlock(element)
	if block {
		b.endLine()
	}
	if isAtom(element) || b.editable && html.ContentEditable(element) == "false" {
		b.add(run{from: before, to: after}, atom)
	} else {
		b.children(element)
	}
	if block {
		b.endLine()
	}
}

func (b *flowBuilder) textNode(node *dom.Node) {
	units, whiteSpace := wtf8.Units(node.Data()), whiteSpaceIn(node)
	collapses := func(unit uint16) bool {
		return collapsesSpaces(whiteSpace) && ascii.IsSpace(rune(unit)) && (unit != '\n' || whiteSpace == "collapse")
	}
	for start, end := 0, 0; start < len(units); start = end {
		isSpace := collapses(units[start])
		for end++; end < len(units) && collapses(units[end]) == isSpace && units[end] != '\n' && (isSpace || units[start] != '\n'); {
			end++
		}
		part := run{from: dom.Point{Node: node, Offset: start}, to: dom.Point{Node: node, Offset: end}, literal: !isSpace}
		switch {
		case isSpace && b.space != nil && b.space.to == part.from:
			b.space.to = part.to
		case isSpace && b.inLine && b.space == nil:
			b.space = &part
		case isSpace:
		case units[start] == '\n':
			b.reach(part.from)
			b.lineEnd = part.from
			b.endLine()
		default:
			b.add(part, units[start:end]...)
		}
	}
}

// reach begins a line at a point, unless one has begun.
func (b *flowBuilder) reach(point dom.Point) {
	switch {
	case b.inLine:
	case b.first.Node == nil:
		b.first = point
	default:
		b.append(run{from: b.lineEnd, to: point}, '\n')
	}
	b.inLine = true
}

func (b *flowBuilder) endLine() { b.inLine, b.space = false, nil }

func (b *flowBuilder) add(part run, units ...uint16) {
	if b.reach(part.from); b.space != nil {
		b.append(*b.space, ' ')
	}
	b.append(part, units...)
	b.space, b.lineEnd = nil, part.to
}

func (f *flow) append(part run, units ...uint16) {
	part.at = len(f.text)
	f.runs, f.text = append(f.runs, part), append(f.text, units...)
}

// runAt returns the run of the unit at an offset.
func (f *flow) runAt(offset int) run {
	return f.runs[sort.Search(len(f.runs), func(i int) bool { return f.runs[i].at > offset })-1]
}

// before returns the point for an offset that clings to what comes before it, as a caret does.
func (f *flow) before(offset int) dom.Point {
	if offset == 0 {
		return f.first
	}
	part := f.runAt(offset - 1)
	if part.literal {
		return dom.Point{Node: part.from.Node, Offset: part.from.Offset + offset - part.at}
	}
	return part.to
}

// after returns the point for an offset that clings to what comes after it, as the start of a selection does.
func (f *flow) after(offset int) dom.Point {
	if offset == len(f.text) || f.text[offset] == '\n' {
		return f.before(offset)
	}
	part := f.runAt(offset)
	return dom.Point{Node: part.from.Node, Offset: part.from.Offset + offset - part.at}
}

// offsetOf returns the offset in the text that is nearest to a point.
func (f *flow) offsetOf(point dom.Point) int {
	i := sort.Search(len(f.runs), func(i int) bool { return f.runs[i].to.Compare(point) > 0 })
	if i == len(f.runs) {
		return len(f.text)
	}
	switch part := f.runs[i]; {
	case point.Compare(part.from) <= 0:
		return part.at
	case part.literal:
		return part.at + point.Offset - part.from.Offset
	case f.text[part.at] == '\n' && blockOf(point.Node) == blockOf(part.from.Node) && blockOf(point.Node) != blockOf(part.to.Node):
		return part.at
	default:
		return part.at + 1
	}
}

// lineAround returns the offsets at which the line of an offset starts and ends.
func (f *flow) lineAround(offset int) (start, end int) {
	return html.Movement{By: html.LineBoundary}.From(f.text, offset), html.Movement{By: html.LineBoundary, Forward: true}.From(f.text, offset)
}
