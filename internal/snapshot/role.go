package snapshot

import (
	"strings"
)

// role is what kind of control an element is.
type role uint8

const (
	noRole role = iota
	roleLink
	roleButton
	roleTab
	roleMenuItem
	roleTreeItem
	roleOption
	roleCheckbox
	roleRadio
	roleSwitch
	roleMenuCheckbox
	roleMenuRadio
	roleTextbox
	roleSearchbox
	roleSpinbutton
	roleSlider
	roleCombobox
	roleListbox
	roleFile
	roleClickable // made a control by a listener or its cursor alone
)

var roleNames = [...]string{
	"", "link", "button", "tab", "menuitem", "treeitem", "option", "checkbox", "radio", "switch", "menuitemcheckbox",
	"menuitemradio", "textbox", "searchbox", "spinbutton", "slider", "combobox", "listbox", "file", "clickable",
}

func (r role) String() string { return roleNames[r] }

func (r role) checkable() bool { return r >= roleCheckbox && r <= roleMenuRadio }

// holdsValue reports whether the control's content is its value, and so not its name.
func (r role) holdsValue() bool { return r >= roleTextbox && r <= roleFile }

func (t *Tree) role(i int32) role { return t.facts[i].role }

func (t *Tree) isControl(i int32) bool { return t.facts[i].role != noRole }

func (t *Tree) isField(i int32) bool { return isFieldTag(t.Nodes[i].Tag) }

func (t *Tree) isPassword(i int32) bool { return t.inputType(i) == "password" || t.wantsPassword(i) }

func isFieldTag(tag string) bool { return tag == "input" || tag == "select" || tag == "textarea" }

// wantsPassword holds for a password field even after "show password" changed its type.
func (t *Tree) wantsPassword(i int32) bool {
	return t.inputType(i) == "text" && strings.Contains(strings.ToLower(t.Attr(i, "autocomplete")), "current-password")
}

// inputType returns the type of an <input>, and "" for any other node.
func (t *Tree) inputType(i int32) string {
	if t.Nodes[i].Tag != "input" {
		return ""
	}
	switch kind := strings.ToLower(t.Attr(i, "type")); kind {
	case "hidden", "search", "tel", "url", "email", "password", "date", "month", "week", "time", "datetime-local",
		"number", "range", "color", "checkbox", "radio", "file", "submit", "image", "reset", "button":
		return kind
	}
	return "text"
}

func (t *Tree) nativeRole(i int32) role {
	switch t.Nodes[i].Tag {
	case "a", "area":
		if t.Has(i, "href") || t.Has(i, "xlink:href") || t.Attr(i, "tabindex") == "0" {
			return roleLink
		}
	case "button":
		return roleButton
	case "summary":
		if t.Nodes[t.Parent(i)].Tag == "details" || t.Nodes[t.Parent(i)].Tag == "slot" {
			return roleButton
		}
	case "textarea":
		return roleTextbox
	case "select":
		if t.Has(i, "multiple") || t.count(i, "size") > 1 {
			return roleListbox
		}
		return roleCombobox
	case "input":
		return inputRole(t.inputType(i))
	}
	if t.isEditingHost(i) {
		return roleTextbox
	}
	return noRole
}

func inputRole(kind string) role {
	switch kind {
	case "hidden":
		return noRole
	case "submit", "image", "reset", "button":
		return roleButton
	case "checkbox":
		return roleCheckbox
	case "radio":
		return roleRadio
	case "search":
		return roleSearchbox
	case "number":
		return roleSpinbutton
	case "range":
		return roleSlider
	case "file":
		return roleFile
	}
	return roleTextbox
}

func (t *Tree) isEditingHost(i int32) bool {
	value, ok := t.Nodes[i].Attr("contenteditable")
	return ok && (value == "" || strings.EqualFold(value, "true") || strings.EqualFold(value, "plaintext-only"))
}

// declaredRole returns the role that an element's tag or role attribute gives it.
func (t *Tree) declaredRole(i int32) role {
	native := t.nativeRole(i)
	name := t.ARIARole(i)
	if name == "" || native == roleFile || t.Nodes[i].Tag == "select" || t.inputType(i) == "hidden" {
		return native
	}
	for r := roleLink; r <= roleCombobox; r++ {
		if r.String() == name {
			return r
		}
	}
	return native
}
