package editing

import (
	"strings"

	"wraith/internal/web/dom"
	"wraith/internal/web/html"
	"wraith/internal/web/wtf8"
)

// insertText types a text, whose line feeds begin paragraphs.
func (e *edit) insertText(text string) {
	e.deleteSelected()
	for i, line := range strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n") {
		if i > 0 {
			e.insertParagraph()
		}
		if line != "" {
			e.typeInLine(line)
		}
	}
	if text == "" {
		e.tidy()
	}
}

func (e *edit) typeInLine(text string) {
	e.tighten()
	caret, placeholder := e.caret(), e.placeholder()
	if link := e.closest("a"); link != nil && caret.Node.FollowingSubtree(link) == nil && caret.Offset == caret.Node.Length() && !isBlank(link) {
		caret = dom.PointAfter(link)
	}
	start := caret
	if previous := caret.Node.ChildAt(caret.Offset - 1); previous.IsText() {
		start = endOf(previous)
	} else if next := caret.Node.ChildAt(caret.Offset); next.IsText() {
		start = dom.Point{Node: next}
	}
	if start.Node.IsText() {
		// A line feed may hold a last line open, as a <br> does.
		before, after := wtf8.Cut(start.Node.Data(), start.Offset)
		replaced := 0
		if after == "\n" && strings.HasSuffix(before, "\n") && e.endsBlock(endOf(start.Node)) {
			replaced = 1
		}
		start.Node.Splice(start.Offset, replaced, text)
	} else {
		start = dom.Point{Node: e.document.NewText(text)}
		caret.Node.Insert(start.Node, caret.Node.ChildAt(caret.Offset))
	}
	if placeholder != nil {
		placeholder.Remove()
	}
	end := dom.Point{Node: start.Node, Offset: start.Offset + wtf8.Len(text)}
	e.place.Set(start, end)
	e.showSpaces(start)
	for offset, units := 1, wtf8.Units(text); offset < len(units); offset++ {
		if units[offset] == ' ' && units[offset-1] == ' ' {
			e.showSpaces(dom.Point{Node: start.Node, Offset: start.Offset + offset})
		}
	}
	e.showSpaces(end)
	e.applyTypingStyle()
	e.place.Collapse(false)
}

// insertNodes puts a node, or those of a fragment, at the caret, and the caret after it.
func (e *edit) insertNodes(node *dom.Node) {
	caret := e.caret()
	if caret.Node.IsText() {
		caret = e.splitUpTo(caret, caret.Node.Parent())
	}
	next := caret.Node.ChildAt(caret.Offset)
	if caret.Node.Insert(node, next); next != nil {
		e.setCaret(dom.PointBefore(next))
	} else {
		e.setCaret(endOf(caret.Node))
	}
}

func (e *edit) insertLineBreak() {
	e.deleteSelected()
	if whiteSpaceIn(e.caret().Node) == "collapse" {
		e.showSpacesAtBreak()
		e.insertNodes(e.newElement("br"))
		e.tidy()
		return
	}
	text := "\n"
	if e.endsBlock(e.caret()) {
		text = "\n\n"
	}
	node := e.document.NewText(text)
	e.insertNodes(node)
	e.setCaret(dom.Point{Node: node, Offset: 1})
	node.Parent().Normalize()
}

// showSpacesAtBreak splits the text at the caret, where a line is about to end, and keeps the spaces on either side.
func (e *edit) showSpacesAtBreak() {
	if caret := e.caret(); caret.Node.IsText() && caret.Offset > 0 && caret.Offset < caret.Node.Length() {
		e.showSpaces(dom.Point{Node: caret.Node.Split(caret.Offset)})
		e.showSpaces(caret)
	}
}

func (e *edit) insertParagraph() {
	if html.ContentEditable(e.root) == "plaintext-only" || !isBlock(e.root) && blockOf(e.caret().Node) == e.root {
		e.insertLineBreak()
		return
	}
	if e.tighten() {
		e.deleteSelected()
		e.tidy()
	}
	block := blockOf(e.caret().Node)
	if block.Is("li") && block != e.root && block.TextContent() == "" && len(flowOf(block, true).text) == 0 {
		e.leaveList(block)
		return
	}
	e.showSpacesAtBreak()
	inlines := e.inlinesAround(e.caret().Node, block)
	at := e.splitUpTo(e.caret(), block)
	var next *dom.Node
	if block == e.root || isCell(block) {
		next = e.splitBareLine(block, at.Offset)
	} else {
		next = splitOff(block, at.Offset)
		if isBlank(next) && isHeading(block) {
			next = e.newElement(e.separator)
		}
		block.Parent().Insert(next, block.NextSibling())
		e.keepOpen(block, nil)
	}
	e.keepOpen(next, inlines)
	e.setCaret(flowOf(next, true).first)
}

func isHeading(element *dom.Node) bool {
	return html.Keyword(element.HTMLName(), "h1", "h2", "h3", "h4", "h5", "h6") != ""
}

// inlinesAround lists, from the outermost, the formatting that a new paragraph carries on.
func (e *edit) inlinesAround(node, block *dom.Node) (inlines []*dom.Node) {
	for ; node != block; node = node.Parent() {
		if node.IsElement() && !node.Is("a") {
			inlines = append([]*dom.Node{node}, inlines...)
		}
	}
	return inlines
}

// keepOpen gives a block a <br>, inside copies of some inline elements, if its last line would otherwise vanish.
func (e *edit) keepOpen(block *dom.Node, inlines []*dom.Node) {
	if !isBlank(block) && (!block.LastChild().Is("br") || block.FirstChild() == block.LastChild()) {
		return
	}
	if isBlank(block) {
		block.ReplaceAll(nil)
		for _, inline := range inlines {
			inner := splitOff(inline, inline.Length())
			block.Insert(inner, nil)
			block = inner
		}
	}
	block.Insert(e.newElement("br"), nil)
}

// splitBareLine puts the rest of a line that is in no paragraph into one, and returns that.
func (e *edit) splitBareLine(parent *dom.Node, index int) *dom.Node {
	first := parent.ChildAt(index)
	stop := first
	for stop != nil && !isBlock(stop) && !stop.Is("br") {
		stop = stop.NextSibling()
	}
	if stop.Is("br") {
		stop = stop.NextSibling()
	}
	previous, next := parent.ChildAt(index-1), e.newElement(e.separator)
	moveChildren(first, stop, next, nil)
	parent.Insert(next, stop)
	if previous == nil || isBlock(previous) || previous.Is("br") || isBlank(previous) && previous.PreviousSibling() == nil {
		empty := e.newElement(e.separator)
		e.keepOpen(empty, nil)
		parent.Insert(empty, next)
	}
	return next
}

// insertMarkup inserts a fragment. Blocks go between the halves of the caret's paragraph.
func (e *edit) insertMarkup(fragment *dom.Node) {
	e.deleteSelected()
	block, placeholder := blockOf(e.caret().Node), e.placeholder()
	if placeholder != nil && fragment.FirstChild() != nil {
		placeholder.Remove()
	}
	hasBlocks := false
	for child := range fragment.Children() {
		hasBlocks = hasBlocks || isHeading(child) ||
			html.Keyword(child.HTMLName(), "p", "div", "ul", "ol", "table", "blockquote", "pre", "hr") != ""
	}
	if hasBlocks && block != e.root && !isCell(block) && !block.Is("li") {
		e.setCaret(e.splitUpTo(e.caret(), block.Parent()))
		if isBlank(block) {
			block.Remove()
		}
	}
	last := fragment.LastChild()
	if e.insertNodes(fragment); hasBlocks && isBlock(last) && !isAtom(last) {
		e.setCaret(endOf(last))
	}
	e.tidy()
}
