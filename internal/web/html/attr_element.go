package html

import (
	"runtime"
	"strings"
	"sync"
	"weak"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
)

// explicitTargets holds the elements that scripts gave to properties such as popoverTargetElement.
// Few elements ever have one, so they are kept beside the tree, and go when their owner does.
var explicitTargets sync.Map // of explicitKey to []weak.Pointer[dom.Node]

type explicitKey struct {
	owner     uint64
	attribute string
}

// AttrElement returns the element that an attribute such as popovertarget stands for, or nil.
//
// https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#attr-associated-element
func AttrElement(element *dom.Node, attribute string) *dom.Node {
	if id, present := element.LookupAttr(attribute); id != "" {
		return elementInTree(element, id)
	} else if present {
		for _, target := range AttrElements(element, attribute) {
			return target
		}
	}
	return nil
}

// AttrElements is AttrElement for an attribute that lists IDs, such as aria-labelledby.
func AttrElements(element *dom.Node, attribute string) (targets []*dom.Node) {
	for id := range strings.FieldsFuncSeq(element.Attr(attribute), ascii.IsSpace) {
		if target := elementInTree(element, id); target != nil {
			targets = append(targets, target)
		}
	}
	if explicit, ok := explicitTargets.Load(explicitKey{element.ID(), attribute}); ok && element.Attr(attribute) == "" {
		for _, pointer := range explicit.([]weak.Pointer[dom.Node]) {
			if target := pointer.Value(); target != nil && isInScopeOf(target, element) {
				targets = append(targets, target)
			}
		}
	}
	return targets
}

// isInScopeOf reports whether target is in an element's tree, or in that of one of its hosts.
func isInScopeOf(target, element *dom.Node) bool {
	for ; element != nil; element = element.Root().Host() {
		if element.Root() == target.Root() {
			return true
		}
	}
	return false
}

// forgetAttrElements follows every change to such an attribute.
func forgetAttrElements(element *dom.Node, attribute string) {
	key := explicitKey{element.ID(), attribute}
	if _, known := explicitTargets.Load(key); known {
		explicitTargets.Store(key, []weak.Pointer[dom.Node](nil))
	}
}

// SetAttrElements sets what AttrElement or AttrElements returns. A nil list removes the attribute.
func SetAttrElements(element *dom.Node, attribute string, targets []*dom.Node) {
	key := explicitKey{element.ID(), attribute}
	if targets == nil {
		element.RemoveAttr(attribute)
		return
	}
	element.SetAttr(attribute, "")
	pointers := make([]weak.Pointer[dom.Node], len(targets))
	for i, target := range targets {
		pointers[i] = weak.Make(target)
	}
	if _, known := explicitTargets.Swap(key, pointers); !known {
		runtime.AddCleanup(element, func(key explicitKey) { explicitTargets.Delete(key) }, key)
	}
}
