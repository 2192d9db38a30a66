package html

import (
	"wraith/internal/web/dom"
)

// https://html.spec.whatwg.org/multipage/forms.html#category-label
func isLabelable(element *dom.Node) bool {
	switch element.HTMLName() {
	case "button", "meter", "output", "progress", "select", "textarea":
		return true
	case "input":
		return InputType(element) != "hidden"
	}
	return IsFormAssociatedCustom(element)
}

// LabeledControl is https://html.spec.whatwg.org/multipage/forms.html#labeled-control.
func LabeledControl(label *dom.Node) *dom.Node {
	id, ok := label.LookupAttr("for")
	if !ok {
		return firstDescendant(label, isLabelable)
	}
	if target := elementInTree(label, id); target != nil && isLabelable(target) {
		return target
	}
	return nil
}

// elementInTree finds an ID in a node's tree, whose root may be an element.
func elementInTree(node *dom.Node, id string) *dom.Node {
	root := node.Root()
	if id != "" && root.Attr("id") == id {
		return root
	}
	return root.ElementByID(id)
}

// Labels returns the live list of an element's labels, or nil if the element cannot have any.
func Labels(element *dom.Node) *dom.Collection {
	if !isLabelable(element) {
		return nil
	}
	state := controlOf(element)
	if state.labels != nil {
		return state.labels
	}
	state.labels = dom.ListedCollection(element, func() []*dom.Node { return labelsIn(element.Root())[element] })
	return state.labels
}
