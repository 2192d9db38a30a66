package page

import (
	"cmp"
	"slices"

	"wraith/internal/web/dom"
	"wraith/internal/web/html"
)

// tabStop is an element in the order of the Tab key.
type tabStop struct {
	element *dom.Node
	index   int
}

// tabOrder lists the stops under root through frames, and start, wherever that is.
// https://html.spec.whatwg.org/#sequential-focus-navigation
func tabOrder(root, start *dom.Node) (order []*dom.Node) {
	var stops []tabStop
	var visit func(parent *dom.Node)
	visit = func(parent *dom.Node) {
		for element := range parent.FlatChildren() {
			if !element.IsElement() {
				continue
			}
			if index, focusable := html.TabIndex(element); element == start || focusable && index >= 0 && isTabStop(element) {
				stops = append(stops, tabStop{element, max(index, 0)})
			}
			visit(element)
		}
	}
	visit(root)
	// Zero comes after every positive index.
	slices.SortStableFunc(stops, func(a, b tabStop) int { return cmp.Compare(uint(a.index-1), uint(b.index-1)) })
	for _, stop := range stops {
		if frame := ContentFrame(stop.element); frame != nil {
			order = append(order, tabOrder(frame.Window.Document.Node, start)...)
		} else {
			order = append(order, stop.element)
		}
	}
	return order
}

func isTabStop(element *dom.Node) bool {
	if html.InputType(element) == "radio" && !html.InputChecked(element) && slices.ContainsFunc(html.RadioGroup(element), html.InputChecked) {
		return false
	}
	return focusableArea(element) == element
}

// focusNext does what the Tab key does; direction is 1 or -1.
func (t *Tab) focusNext(direction int) {
	w := t.focusedFrame().Window
	start := cmp.Or(w.focused, w.focusStart, w.target)
	order := tabOrder(t.Top.Window.Document.Node, start)
	at := slices.Index(order, start)
	if at < 0 && direction < 0 {
		at = len(order)
	}
	if at += direction; at < 0 || at >= len(order) {
		w.moveFocus(nil)
		t.Top.Window.Focus()
		w.focusStart = nil
		return
	}
	if FocusAndReveal(order[at]); order[at].Is("input") {
		html.SelectAll(order[at])
	}
}
