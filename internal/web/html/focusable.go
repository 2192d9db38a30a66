package html

import (
	"slices"

	"wraith/internal/web/dom"
)

// ContentEditable is element.contentEditable: "true", "plaintext-only", "false" or "inherit".
func ContentEditable(element *dom.Node) string {
	value, present := element.LookupAttr("contenteditable")
	if present && element.Namespace() == dom.HTML {
		if value == "" {
			return "true"
		}
		if keyword := Keyword(value, "true", "plaintext-only", "false"); keyword != "" {
			return keyword
		}
	}
	return "inherit"
}

// DesignMode reports whether all of a document is editable.
func DesignMode(document *dom.Document) bool { return stateOf(document).designMode }

// SetDesignMode sets what DesignMode returns.
func SetDesignMode(document *dom.Document, on bool) {
	stateOf(document).designMode = on
	if root := document.Element(); root != nil {
		root.StateChanged()
	}
}

// EditingHost returns the outermost element of the editable region that a node is in, or nil.
func EditingHost(node *dom.Node) (host *dom.Node) {
	for ancestor := node; ancestor != nil; ancestor = ancestor.Parent() {
		switch ContentEditable(ancestor) {
		case "false":
			return host
		case "true", "plaintext-only":
			host = ancestor
		}
	}
	if document := node.Document(); DesignMode(document) && node.InDocumentTree() && document.Element().Contains(node) {
		if body := document.Body(); body != nil && body.Contains(node) {
			return body
		}
		return document.Element()
	}
	return host
}

// IsEditable is element.isContentEditable, for any node.
func IsEditable(node *dom.Node) bool { return EditingHost(node) != nil }

// Inert reports whether a node is inside an inert element, or outside the modal dialog.
//
// https://html.spec.whatwg.org/multipage/interaction.html#inert
func Inert(node *dom.Node) bool {
	modal := TopModal(node.Document())
	for ancestor := node; ancestor != nil; ancestor = ancestor.FlatParent() {
		if ancestor.Namespace() == dom.HTML && ancestor.HasAttr("inert") {
			return true
		}
		if ancestor == modal {
			return false
		}
	}
	return modal != nil && node.IsConnected()
}

// TabIndex returns an element's place in the order of the Tab key, in which a negative one has none,
// and whether it may have the focus if it is rendered.
//
// https://html.spec.whatwg.org/multipage/interaction.html#focusable-area
func TabIndex(element *dom.Node) (index int, focusable bool) {
	index, focusable = ParseInteger(element.Attr("tabindex"))
	switch {
	case InputType(element) == "hidden":
		return -1, false
	case focusable:
	case element.Is("dialog"):
		index = -1
	case isFocusableByDefault(element):
		index = 0
	default:
		return -1, false
	}
	return index, element.IsConnected() && (element.Is("fieldset") || !Disabled(element)) && !Inert(element)
}

// IsFocusable is the second result of TabIndex.
func IsFocusable(element *dom.Node) bool {
	_, focusable := TabIndex(element)
	return focusable
}

func isFocusableByDefault(element *dom.Node) bool {
	switch element.HTMLName() {
	case "button", "input", "select", "textarea", "iframe", "frame":
		return true
	case "audio", "video":
		return element.HasAttr("controls")
	}
	if host := EditingHost(element); host != nil {
		return host == element
	}
	_, isLink := LinkAddress(element)
	return isLink || isSummaryOfDetails(element)
}

// TabIndexProperty is element.tabIndex.
func TabIndexProperty(element *dom.Node) int {
	if index, ok := ParseInteger(element.Attr("tabindex")); ok {
		return index
	}
	if isFocusableByDefault(element) || named("a", "area", "object")(element) || isSVG(element, "a") {
		return 0
	}
	return -1
}

// FocusDelegate returns the element that takes the focus for a dialog or for a host that delegates
// it, or nil. https://html.spec.whatwg.org/multipage/interaction.html#focus-delegate
func FocusDelegate(target *dom.Node) *dom.Node {
	scope := target
	if root := target.ShadowRoot(); root != nil {
		if !root.Shadow().DelegatesFocus {
			return nil
		}
		scope = root
	}
	if delegate := autofocusDelegate(scope); delegate != nil {
		return delegate
	}
	for element := range scope.Elements() {
		if area := focusableArea(element); area != nil && (!target.Is("dialog") || TabIndexProperty(area) >= 0) {
			return area
		}
	}
	return nil
}

func autofocusDelegate(scope *dom.Node) *dom.Node {
	for element := range scope.Elements() {
		if element.HasAttr("autofocus") {
			if area := focusableArea(element); area != nil {
				return area
			}
		}
	}
	return nil
}

func focusableArea(element *dom.Node) *dom.Node {
	if root := element.ShadowRoot(); root != nil && root.Shadow().DelegatesFocus {
		return FocusDelegate(element)
	}
	if host := hostOf(element); host != nil && IsFocusable(element) && host.IsRendered(element) {
		return element
	}
	return nil
}

// TopLayer returns the modal dialogs and open popovers of a document from the bottom up, for reading only.
func TopLayer(document *dom.Document) []*dom.Node { return stateOf(document).topLayer }

// TopModal returns the dialog that blocks a document, or nil.
func TopModal(document *dom.Document) *dom.Node {
	for _, element := range slices.Backward(TopLayer(document)) {
		if element.HasState(dom.Modal) {
			return element
		}
	}
	return nil
}

func focusedElement(node *dom.Node) *dom.Node {
	if host := hostOf(node); host != nil {
		return host.FocusedElement()
	}
	return nil
}

// focus accepts nil.
func focus(element *dom.Node) {
	if element != nil && hostOf(element) != nil {
		hostOf(element).Focus(element)
	}
}

// containsFlat reports whether node, which may be nil, is an inclusive descendant of root in the flat tree.
func containsFlat(root, node *dom.Node) bool {
	for node != nil && node != root {
		node = node.FlatParent()
	}
	return node != nil
}
