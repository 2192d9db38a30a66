package page

import (
	"cmp"

	"wraith/internal/web/dom"
	"wraith/internal/web/editing"
	"wraith/internal/web/html"
)

// focusing is a document's part of https://html.spec.whatwg.org/#focus.
type focusing struct {
	focused *dom.Node
	// focusStart is where the Tab key sets out from while nothing has the focus.
	focusStart *dom.Node
	target     *dom.Node // that the URL's fragment names

	editor *editing.Editor

	autofocus     []*dom.Node
	autofocusDone bool
}

// focusableArea returns the element that takes the focus for element, or nil.
func focusableArea(element *dom.Node) *dom.Node {
	if root := element.ShadowRoot(); root != nil && root.Shadow().DelegatesFocus {
		if w := WindowOf(element); w != nil && w.focused != nil && element.ContainsComposed(w.focused) {
			return w.focused
		}
		return html.FocusDelegate(element)
	}
	if html.IsFocusable(element) && isRendered(element) {
		return element
	}
	if element.Is("label") {
		if control := html.LabeledControl(element); control != nil {
			return focusableArea(control)
		}
	}
	return nil
}

// Focus implements https://html.spec.whatwg.org/#focusing-steps.
func Focus(element *dom.Node) {
	w := WindowOf(element)
	if w == nil || !w.Active() {
		return
	}
	if element = focusableArea(element); element == nil {
		return
	}
	if frame := ContentFrame(element); frame != nil {
		frame.Window.Focus()
	} else {
		w.Focus()
		w.moveFocus(element)
	}
}

// Blur implements https://html.spec.whatwg.org/#unfocusing-steps.
func Blur(element *dom.Node) {
	if w := WindowOf(element); w != nil && w.focused != nil && w.focused.Retarget(element) == element {
		w.moveFocus(nil)
	}
}

// ActiveElement is the activeElement of a document or a shadow root.
func ActiveElement(root *dom.Node) *dom.Node {
	if w := WindowOf(root); w != nil && w.focused != nil {
		if candidate := w.focused.Retarget(root); candidate.Root() == root {
			return candidate
		}
	}
	if document := root.Document(); root == document.Node {
		return cmp.Or(document.Body(), document.Element())
	}
	return nil
}

// FocusedElement returns the document's focused element, in whatever tree, or nil.
func (w *Window) FocusedElement() *dom.Node { return w.focused }

// HasFocus is document.hasFocus.
func (w *Window) HasFocus() bool { return w.Active() && w.Frame.contains(w.Frame.Tab.focusedFrame()) }

func (t *Tab) focusedFrame() *Frame {
	frame := t.Top
	for frame.Window.focused != nil {
		inner := ContentFrame(frame.Window.focused)
		if inner == nil {
			break
		}
		frame = inner
	}
	return frame
}

// Focus makes the window the one that keys go to.
func (w *Window) Focus() {
	old := w.Frame.Tab.focusedFrame().Window
	if old == w || !w.Active() {
		return
	}
	old.moveFocus(nil)
	dom.Dispatch(old, focusEvent("blur", old, nil))
	if w.focused != nil && ContentFrame(w.focused) != nil {
		w.setFocused(nil)
	}
	for frame := w.Frame; frame.Parent != nil && !frame.closed; frame = frame.Parent {
		frame.Parent.Window.setFocused(frame.Element)
	}
	dom.Dispatch(w, focusEvent("focus", w, nil))
}

func focusEvent(eventType string, w *Window, related *dom.Node) *dom.Event {
	event := &dom.Event{
		Type: eventType, Interface: "FocusEvent", Bubbles: eventType == "focusin" || eventType == "focusout", Composed: true,
		Trusted: true, UI: &dom.UIEvent{View: w},
	}
	if related != nil {
		event.RelatedTarget = related
	}
	return event
}

// moveFocus gives the focus to an element of the document, or to none. A listener that moves it elsewhere wins.
func (w *Window) moveFocus(element *dom.Node) {
	old := w.focused
	if old == element {
		return
	}
	if old != nil {
		w.setFocused(nil)
		html.CommitEdit(old)
		dom.Dispatch(old, focusEvent("blur", w, element))
		dom.Dispatch(old, focusEvent("focusout", w, element))
	}
	if element == nil || w.focused != nil || !element.IsConnected() || WindowOf(element) != w {
		return
	}
	w.setFocused(element)
	w.Editor().FollowFocus(element)
	if dom.Dispatch(element, focusEvent("focus", w, old)); w.focused == element {
		dom.Dispatch(element, focusEvent("focusin", w, old))
	}
}

// setFocused changes the focus without an event.
func (w *Window) setFocused(element *dom.Node) {
	if old := w.focused; old != nil {
		setFocusState(old, dom.FocusVisible, false)
	}
	if w.focused = element; element == nil {
		return
	}
	w.focusStart, w.autofocusDone = nil, true
	var ring dom.State
	if !w.Frame.Tab.input.pointerWasLast || html.IsTextControl(element) || html.IsEditable(element) {
		ring = dom.FocusVisible
	}
	setFocusState(element, ring, true)
}

func setFocusState(element *dom.Node, extra dom.State, on bool) {
	element.SetState(dom.Focused|extra, on)
	for node := element; node.InShadowTree(); {
		node = node.Root().Host()
		node.SetState(dom.Focused, on)
	}
	setStateUpward(element, dom.FocusWithin, on)
}

func setStateUpward(element *dom.Node, state dom.State, on bool) {
	for ; element != nil && element.IsElement(); element = element.FlatParent() {
		element.SetState(state, on)
	}
}

// focusedLeft takes the focus, without an event, from an element that was removed with a subtree of oldParent.
func (w *Window) focusedLeft(oldParent *dom.Node) {
	w.setFocused(nil)
	if w.focusStart = cmp.Or(oldParent.Host(), oldParent); !w.focusStart.IsElement() {
		w.focusStart = nil
	}
	for node := w.focusStart; node != nil; node = node.ParentOrHost() {
		if node.IsElement() {
			node.SetState(dom.Focused, false)
		}
	}
	setStateUpward(w.focusStart, dom.FocusWithin, false)
}

// fixFocus implements the focus fixup: an element that was hidden or disabled loses the focus.
func (w *Window) fixFocus() {
	if w.focused != nil && focusableArea(w.focused) == nil {
		start := w.focused
		w.moveFocus(nil)
		w.focusStart = start
	}
}

func (w *Window) autofocusSoon(element *dom.Node) {
	if !w.autofocusDone && w.sandbox&noScripts == 0 && w.SameOrigin(w.Frame.Top().Window) {
		if w.autofocus = append(w.autofocus, element); w.contentLoaded {
			w.Scope.Queue(w.flushAutofocus)
		}
	}
}

// flushAutofocus implements https://html.spec.whatwg.org/#flush-autofocus-candidates.
func (w *Window) flushAutofocus() {
	candidates := w.autofocus
	w.autofocus = nil
	for _, element := range candidates {
		if !w.autofocusDone && w.target == nil && WindowOf(element) == w {
			Focus(element)
		}
	}
}
