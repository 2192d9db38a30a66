package html

import (
	"cmp"
	"slices"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
)

// https://html.spec.whatwg.org/multipage/popover.html

// openPopover is the state of a popover while it shows.
type openPopover struct {
	mode string
	// parent is the popover that this one was opened from, and which it cannot outlast.
	parent        *dom.Node
	previousFocus *dom.Node
	hiding        bool
}

// PopoverMode is element.popover, with "" for null.
func PopoverMode(element *dom.Node) string {
	if element.Namespace() != dom.HTML {
		return ""
	}
	return popoverModeNamed(element.LookupAttr("popover"))
}

func popoverModeNamed(value string, present bool) string {
	if !present {
		return ""
	}
	return cmp.Or(Keyword(cmp.Or(value, "auto"), "auto", "hint"), "manual")
}

func popoverAttributeChanged(element *dom.Node, change dom.AttrChange) {
	if element.HasState(dom.PopoverOpen) && PopoverMode(element) != popoverModeNamed(change.Old, change.WasPresent) {
		hidePopover(element, hiding{withEvents: true, returnFocus: true})
	}
}

// checkPopover reports whether a popover is in the expected state, and can leave it.
func checkPopover(element *dom.Node, expectOpen bool) (bool, error) {
	switch {
	case PopoverMode(element) == "":
		return false, dom.Throw("NotSupportedError", "Not supported on elements that are not popovers.")
	case element.HasState(dom.PopoverOpen) != expectOpen:
		return false, nil
	case !element.IsConnected() || hostOf(element) == nil:
		return false, dom.Throw("InvalidStateError", "Invalid on popover elements that are not in an active document.")
	case element.HasState(dom.Modal):
		return false, dom.Throw("InvalidStateError", "The dialog is already open as a modal dialog.")
	}
	return true, nil
}

// ShowPopover is element.showPopover; source may be nil.
func ShowPopover(element, source *dom.Node) error {
	if ok, err := checkPopover(element, false); !ok || !fireBeforeToggle(element, true, source) {
		return err
	}
	state, mode := stateOf(element.Document()), PopoverMode(element)
	open := &openPopover{mode: mode}
	if mode != "manual" {
		open.parent = state.topmostPopoverAround(element, source)
		state.hidePopoversUntil(open.parent, mode == "hint")
	}
	if ok, err := checkPopover(element, false); !ok {
		return err
	}
	if PopoverMode(element) != mode || element.Document() != state.document {
		return dom.Throw("InvalidStateError", "The popover was changed while it was being shown.")
	}
	if mode != "manual" && open.parent == nil {
		open.previousFocus = focusedElement(element)
	}
	if state.popovers == nil {
		state.popovers = map[*dom.Node]*openPopover{}
	}
	state.popovers[element] = open
	setDismissible(element, mode != "manual")
	setInTopLayer(element, dom.PopoverOpen, true)
	if element.Is("dialog") || element.HasAttr("autofocus") {
		focusDialog(element)
	} else {
		focus(autofocusDelegate(element))
	}
	queueToggle(element, true, source)
	return nil
}

// topmostPopoverAround returns the latest light-dismissed popover that holds one of two nodes, or nil.
func (s *documentState) topmostPopoverAround(node, other *dom.Node) *dom.Node {
	for _, popover := range slices.Backward(s.dismissible) {
		if s.popovers[popover] != nil && (containsFlat(popover, node) || containsFlat(popover, other)) {
			return popover
		}
	}
	return nil
}

// hidePopoversUntil hides the light-dismissed popovers that were opened after one, or all for nil.
func (s *documentState) hidePopoversUntil(kept *dom.Node, onlyHints bool) {
	for _, popover := range slices.Backward(slices.Clone(s.dismissible[slices.Index(s.dismissible, kept)+1:])) {
		if open := s.popovers[popover]; open != nil && (!onlyHints || open.mode == "hint") {
			hidePopover(popover, hiding{withEvents: true})
		}
	}
}

func hidePopoversApartFrom(document *dom.Document, node, other *dom.Node) {
	state := stateOf(document)
	state.hidePopoversUntil(state.topmostPopoverAround(node, other), false)
}

// hiding says how a popover is hidden.
type hiding struct {
	withEvents, returnFocus bool
	source                  *dom.Node
}

// HidePopover is element.hidePopover.
func HidePopover(element *dom.Node) error {
	ok, err := checkPopover(element, true)
	if ok {
		hidePopover(element, hiding{withEvents: true, returnFocus: true})
	}
	return err
}

func hidePopover(element *dom.Node, how hiding) {
	state := stateOf(element.Document())
	open := state.popovers[element]
	if open == nil {
		return
	}
	how.withEvents, open.hiding = how.withEvents && !open.hiding, true
	for _, popover := range slices.Backward(slices.Clone(state.dismissible)) {
		if nested := state.popovers[popover]; nested != nil && nested.parent == element {
			hidePopover(popover, hiding{withEvents: how.withEvents})
		}
	}
	if how.withEvents {
		fireBeforeToggle(element, false, how.source)
	}
	if state.popovers[element] != open {
		return
	}
	returnsFocus := how.returnFocus && containsFlat(element, focusedElement(element))
	delete(state.popovers, element)
	setDismissible(element, false)
	setInTopLayer(element, dom.PopoverOpen, false)
	if how.withEvents {
		queueToggle(element, false, how.source)
	}
	if returnsFocus {
		focus(open.previousFocus)
	}
}

// TogglePopover is element.togglePopover; force and source may be nil.
func TogglePopover(element *dom.Node, force *bool, source *dom.Node) (isOpen bool, err error) {
	switch wasOpen := element.HasState(dom.PopoverOpen); {
	case force != nil && *force == wasOpen:
		_, err = checkPopover(element, wasOpen)
	case wasOpen:
		err = HidePopover(element)
	default:
		err = ShowPopover(element, source)
	}
	return element.HasState(dom.PopoverOpen), err
}

// https://html.spec.whatwg.org/multipage/popover.html#popover-target-element
func popoverTargetOf(node *dom.Node) *dom.Node {
	target := AttrElement(node, "popovertarget")
	if target == nil || PopoverMode(target) == "" || !node.Is("button") && !isButtonType(InputType(node)) ||
		Disabled(node) || IsSubmitButton(node) && FormOwner(node) != nil {
		return nil
	}
	return target
}

func activatePopoverTarget(button *dom.Node, click *dom.Event) {
	popover := popoverTargetOf(button)
	if popover != nil && !clickedThrough(button, click, func(node *dom.Node) bool { return node == popover }) {
		invokePopover(popover, button, ascii.Lower(button.Attr("popovertargetaction")))
	}
}

// invokePopover does "show" or "hide", and toggles for any other action.
func invokePopover(popover, button *dom.Node, action string) {
	if isOpen := popover.HasState(dom.PopoverOpen); isOpen && action != "show" {
		hidePopover(popover, hiding{withEvents: true, returnFocus: true, source: button})
	} else if !isOpen && action != "hide" {
		_ = ShowPopover(popover, button) // A button does nothing where a script would get an error.
	}
}
