package editing

import (
	"slices"

	"wraith/internal/web/dom"
	"wraith/internal/web/html"
)

// inlineFormat is a format that is either on or off. The first of its elements is the one that is written.
type inlineFormat []string

// selectedTexts splits the text at the ends of the range, and returns the text nodes that are then inside it.
func (e *edit) selectedTexts() (texts []*dom.Node) {
	start, end := e.place.Start(), e.place.End()
	if end.Node.IsText() && end.Offset > 0 && end.Offset < end.Node.Length() {
		end.Node.Split(end.Offset)
	}
	if start.Node.IsText() && start.Offset > 0 && start.Offset < start.Node.Length() {
		e.place.Set(dom.Point{Node: start.Node.Split(start.Offset)}, e.place.End())
	}
	return e.touchedTexts()
}

// touchedTexts returns the editable text nodes that show, and of which some part is selected.
func (e *edit) touchedTexts() (texts []*dom.Node) {
	start, end := e.place.Start(), e.place.End()
	for _, node := range append([]*dom.Node{start.Node}, slices.Collect(e.place.Nodes())...) {
		outside := node == start.Node && start.Offset == node.Length() || node == end.Node && end.Offset == 0
		if node.IsText() && !outside && html.IsEditable(node) && (!isBlank(node) || !isBlock(node.PreviousSibling()) && !isBlock(node.NextSibling())) {
			texts = append(texts, node)
		}
	}
	return texts
}

// hasFormat reports whether all of the selection has a format.
func (e *edit) hasFormat(format inlineFormat) bool {
	nodes := e.touchedTexts()
	if e.place.Collapsed() || len(nodes) == 0 {
		toggled := slices.ContainsFunc(e.typingStyle, func(each inlineFormat) bool { return each[0] == format[0] })
		return (e.closest(format...) != nil) != (toggled && e.caret() == e.typingAt)
	}
	return !slices.ContainsFunc(nodes, func(node *dom.Node) bool { return e.closestTo(node, format...) == nil })
}

// toggleFormat at a caret applies to what is typed there next.
func (e *edit) toggleFormat(format inlineFormat) {
	switch {
	case !e.tighten():
		if e.typingAt != e.caret() {
			e.typingStyle, e.typingAt = nil, e.caret()
		}
		e.typingStyle = append(e.typingStyle, format)
		if i := slices.IndexFunc(e.typingStyle, func(each inlineFormat) bool { return each[0] == format[0] }); i < len(e.typingStyle)-1 {
			e.typingStyle = slices.Delete(e.typingStyle[:len(e.typingStyle)-1], i, i+1)
		}
	case e.hasFormat(format):
		e.unwrapSelected(format...)
	default:
		e.unwrapSelected(format...)
		e.wrapSelected(e.newElement(format[0]))
	}
}

func (e *edit) applyTypingStyle() {
	formats := e.typingStyle
	e.typingStyle = nil
	for _, format := range formats {
		e.toggleFormat(format)
	}
}

// changeTexts changes the tree around each selected text, and selects those texts again.
func (e *edit) changeTexts(change func(text *dom.Node)) {
	texts := e.selectedTexts()
	for _, text := range texts {
		change(text)
	}
	if len(texts) > 0 {
		e.place.Set(dom.Point{Node: texts[0]}, endOf(texts[len(texts)-1]))
	}
}

// wrapSelected puts the selected text in copies of an element, one for each run of it.
func (e *edit) wrapSelected(model *dom.Node) {
	e.changeTexts(func(text *dom.Node) {
		wrapper := text.PreviousSibling()
		if wrapper == nil || !wrapper.IsElement() || !wrapper.Clone(e.document, false).IsEqualNode(model) {
			wrapper = model.Clone(e.document, false)
			text.Parent().Insert(wrapper, text)
		}
		wrapper.Insert(text, nil)
	})
}

// unwrapSelected takes the selected text out of the elements of some names.
func (e *edit) unwrapSelected(names ...string) {
	e.changeTexts(func(text *dom.Node) {
		for wrapper := e.closestTo(text, names...); wrapper != nil; wrapper = e.closestTo(text, names...) {
			parent := wrapper.Parent()
			e.splitUpTo(dom.PointAfter(text), parent)
			unwrap(parent.ChildAt(e.splitUpTo(dom.PointBefore(text), parent).Offset))
		}
	})
}

func unwrap(element *dom.Node) {
	moveChildren(element.FirstChild(), nil, element.Parent(), element)
	element.Remove()
}

// setInline gives the selected text an element with one attribute. At a caret, a link brings its own text.
func (e *edit) setInline(name, attribute, value string) {
	model := e.newElement(name)
	if model.SetAttr(attribute, value); e.tighten() {
		if name == "a" {
			e.unwrapSelected("a")
		}
		e.wrapSelected(model)
	} else if name == "a" {
		model.SetTextContent(value)
		e.insertMarkup(fragmentOf(model))
	}
}

func fragmentOf(node *dom.Node) *dom.Node {
	fragment := node.Document().NewFragment()
	fragment.Insert(node, nil)
	return fragment
}
