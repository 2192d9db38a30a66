package snapshot

import (
	"strings"

	"wraith/internal/engine"
)

// isDisabled follows https://html.spec.whatwg.org/#concept-fe-disabled and aria-disabled.
func (t *Tree) isDisabled(i int32) bool {
	tag := t.Nodes[i].Tag
	native := isFieldTag(tag) || tag == "button" || tag == "option"
	if t.Has(i, "disabled") && (native || strings.Contains(tag, "-")) {
		return true
	}
	if tag == "a" {
		// A link has no disabled attribute, so style sheets switch it off by a class.
		named := strings.Contains(t.Attr(i, "class"), "disabled") || strings.Contains(t.Attr(t.Parent(i), "class"), "disabled")
		return t.isTrue(i, "aria-disabled") || named && t.Style(i).NoPointerEvents
	}
	return t.Closest(i, func(outer int32) bool {
		if t.isTrue(outer, "aria-disabled") {
			return true
		}
		if tag := t.Nodes[outer].Tag; !native || tag != "fieldset" && tag != "optgroup" || !t.Has(outer, "disabled") {
			return false
		}
		legend := t.Closest(i, func(inner int32) bool { return t.Parent(inner) == outer })
		return legend == none || t.Nodes[legend].Tag != "legend" || t.First(outer, t.Tagged("legend")) != legend
	}) != none
}

func (t *Tree) isReadOnly(i int32) bool {
	r := t.role(i)
	return r.holdsValue() && (t.isTrue(i, "aria-readonly") || t.Has(i, "readonly") && t.takesText(i) && r != roleSlider)
}

// takesText reports whether an element is one that text can be put in.
func (t *Tree) takesText(i int32) bool {
	if t.Nodes[i].Tag == "input" {
		r := inputRole(t.inputType(i))
		return r.holdsValue() && r != roleFile
	}
	return t.Nodes[i].Tag == "textarea" || t.isEditingHost(i)
}

// checkedState returns "true", "false" or "mixed".
func (t *Tree) checkedState(i int32) string {
	node := &t.Nodes[i]
	switch {
	case !inputRole(t.inputType(i)).checkable():
		return strings.ToLower(t.Attr(i, "aria-checked"))
	case node.Flags&engine.Indeterminate != 0:
		return "mixed"
	case node.Flags&engine.Checked != 0:
		return "true"
	}
	return "false"
}

// expandedState returns "true", "false", or "" for a control that opens nothing.
func (t *Tree) expandedState(i int32) string {
	if t.Nodes[i].Tag != "summary" {
		return strings.ToLower(t.Attr(i, "aria-expanded"))
	}
	if details := t.Closest(i, t.Tagged("details")); details != none && t.Has(details, "open") {
		return "true"
	}
	return "false"
}

// formOwner follows https://html.spec.whatwg.org/#reset-the-form-owner
func (t *Tree) formOwner(i int32) int32 {
	if id, ok := t.Nodes[i].Attr("form"); ok {
		if form := t.byID(i, id); form != none && t.Nodes[form].Tag == "form" {
			return form
		}
		return none
	}
	return t.Closest(i, t.Tagged("form"))
}
