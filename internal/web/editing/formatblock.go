package editing

import (
	"wraith/internal/web/dom"
)

// changeBlocks changes each paragraph of the selection, and selects the same text again. A line that
// is in no paragraph gets one first.
func (e *edit) changeBlocks(change func(block *dom.Node)) {
	f := e.flow()
	start, end := f.offsetOf(e.place.Start()), f.offsetOf(e.place.End())
	var lineStarts []*dom.Range
	for offset := start; offset <= end; offset++ {
		var lineStart int
		lineStart, offset = f.lineAround(offset)
		lineStarts = append(lineStarts, dom.NewRange(f.after(lineStart), f.after(lineStart)))
	}
	var blocks []*dom.Node
	for _, lineStart := range lineStarts {
		if block := e.paragraphAt(lineStart.Start()); len(blocks) == 0 || blocks[len(blocks)-1] != block {
			blocks = append(blocks, block)
		}
	}
	for _, block := range blocks {
		change(block)
	}
	f = e.flow()
	start, end = min(start, len(f.text)), min(end, len(f.text))
	if e.setCaret(f.before(end)); start < end {
		e.place.Set(f.after(start), f.before(end))
	}
}

func (e *edit) paragraphAt(lineStart dom.Point) *dom.Node {
	block := blockOf(lineStart.Node)
	if block != e.root && !isCell(block) {
		return block
	}
	first := childAround(block, lineStart)
	stop := first
	for stop != nil && !isBlock(stop) && !stop.Is("br") {
		stop = stop.NextSibling()
	}
	paragraph := e.newElement("div")
	moveChildren(first, stop, paragraph, nil)
	if block.Insert(paragraph, stop); stop.Is("br") {
		stop.Remove()
	}
	e.keepOpen(paragraph, nil)
	return paragraph
}

// rename replaces an element with one of another name, and returns that.
func (e *edit) rename(element *dom.Node, name string) *dom.Node {
	renamed := e.newElement(name)
	for _, attr := range element.Attrs() {
		renamed.SetAttr(attr.Name, attr.Value)
	}
	element.Parent().Insert(renamed, element)
	moveChildren(element.FirstChild(), nil, renamed, nil)
	element.Remove()
	return renamed
}

func (e *edit) formatBlock(name string) {
	e.changeBlocks(func(block *dom.Node) {
		if block.Is("li") {
			inner := e.newElement(name)
			moveChildren(block.FirstChild(), nil, inner, nil)
			block.Insert(inner, nil)
		} else {
			e.rename(block, name)
		}
	})
}

func (e *edit) toggleList(name string) {
	item := e.closest("li")
	undo := item != nil && item.Parent().Is(name)
	e.changeBlocks(func(block *dom.Node) {
		switch item := e.closestTo(block, "li"); {
		case item != nil && undo:
			e.leaveList(item)
		case item != nil && item.Parent() != e.root:
			e.rename(item.Parent(), name)
		case item == nil:
			e.nest(e.rename(block, "li"), name)
		}
	})
}

// nest moves a block into the element of a name that comes just before it, or into a new one.
func (e *edit) nest(block *dom.Node, name string) {
	container := block.PreviousElementSibling()
	if !container.Is(name) {
		container = e.newElement(name)
		block.Parent().Insert(container, block)
	}
	container.Insert(block, nil)
}

// lift moves a block out of its parent, which it splits.
func (e *edit) lift(block *dom.Node) {
	parent := block.Parent()
	if parent == e.root {
		return
	}
	if rest := splitOff(parent, block.Index()+1); !isBlank(rest) {
		parent.Parent().Insert(rest, parent.NextSibling())
	}
	if parent.Parent().Insert(block, parent.NextSibling()); isBlank(parent) {
		parent.Remove()
	}
}

// leaveList takes an item one level out, and puts the caret at its start.
func (e *edit) leaveList(item *dom.Node) {
	if e.lift(item); !item.Parent().Is("ul") && !item.Parent().Is("ol") {
		item = e.rename(item, e.separator)
	}
	e.keepOpen(item, nil)
	e.setCaret(flowOf(item, true).first)
}

func (e *edit) indent(block *dom.Node) {
	if item := e.closestTo(block, "li"); item != nil && item.Parent() != e.root {
		e.nest(item, item.Parent().LocalName())
	} else {
		e.nest(block, "blockquote")
	}
}

func (e *edit) outdent(block *dom.Node) {
	if item := e.closestTo(block, "li"); item != nil {
		e.leaveList(item)
	} else if block.Is("blockquote") {
		e.rename(block, e.separator)
	} else if block.Parent().Is("blockquote") {
		e.lift(block)
	}
}
