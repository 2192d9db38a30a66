package snapshot

import (
	"strings"

	"wraith/internal/engine"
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

func (r role) String() string  { return roleNames[r] }
func (r role) checkable() bool { return r >= roleCheckbox && r <= roleMenuRadio }

// holdsValue reports whether the control's content is its value, and so not its name.
func (r role) holdsValue() bool { return r >= roleTextbox && r <= roleFile }

func (t *Tree) role(i int32) role       { return t.facts[i].role }
func (t *Tree) isControl(i int32) bool  { return t.facts[i].role != noRole }
func (t *Tree) isField(i int32) bool    { return isFieldTag(t.Nodes[i].Tag) }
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

// findControls gives each control that a person can reach its role.
func (t *Tree) findControls() {
	t.findLabels()
	for i := int32(1); i < t.size(); i++ {
		if parent := t.Parent(i); t.is(parent, inControl) || t.isControl(parent) && t.role(parent) != roleTreeItem {
			t.facts[i].marks |= inControl
		}
		if t.Nodes[i].Kind != engine.ElementNode {
			continue
		}
		if r := t.declaredRole(i); r != noRole && !t.isEmptyLink(i) && (t.Visible(i) || t.standsBehindItsFace(i, r)) {
			t.facts[i].role = r
		}
	}
	// Backwards, so that an element is judged after all that it holds.
	for i := t.size() - 1; i > 0; i-- {
		switch node := &t.Nodes[i]; {
		case node.Kind == engine.TextNode:
			if t.Visible(i) && !IsBlank(node.Text) {
				t.facts[i].marks |= hasText
			}
		case t.isControl(i) && t.onlyWraps(i):
			t.facts[i].role = noRole
		case node.Kind == engine.ElementNode && !t.isControl(i) && t.isClickable(i) && !t.isEmptyLink(i):
			if t.listensForItems(i) {
				t.offerItems(i)
			} else {
				t.facts[i].role = roleClickable
			}
		}
		if t.holdsCodeLines(i) {
			t.facts[i].marks |= hasCode
		}
		passed := t.facts[i].marks & (hasText | hasControl | showsInside | hasCode)
		if t.isControl(i) {
			t.facts[i].marks |= showsInside
			passed = hasControl | showsInside
		}
		t.facts[t.Parent(i)].marks |= passed
	}
}

// isEmptyLink reports whether a link has no content, no size and nowhere to go, as templates leave them.
func (t *Tree) isEmptyLink(i int32) bool {
	node := &t.Nodes[i]
	return node.Tag == "a" && node.End == i+1 && len(node.Attrs) == 1 && len(node.Attrs[0].Value) <= 1 && node.Attrs[0].Value != "/" &&
		node.Flags&engine.ClickListener == 0 && t.Style(i).Display == "inline"
}

// onlyWraps reports whether an ARIA control is a mere wrapper of the control that does its work.
func (t *Tree) onlyWraps(i int32) bool {
	if !t.is(i, hasControl) || t.nativeRole(i) != noRole {
		return false
	}
	if t.role(i).holdsValue() {
		return t.First(i, func(inner int32) bool { return t.role(inner).holdsValue() }) != none
	}
	return false
}

// standsBehindItsFace reports whether an unseen field is operated through what the page draws in its place.
func (t *Tree) standsBehindItsFace(i int32, r role) bool {
	if !t.isField(i) {
		return false
	}
	if t.feedsEditor(i) {
		return true
	}
	styled := r.checkable() || r == roleFile
	if styled && t.visibleLabel(i) != none {
		return true
	}
	style := t.Style(i)
	overlaid := !t.is(i, unrendered) && t.Visible(t.Parent(i)) && style.Opacity < faintOpacity &&
		!style.ClippedAway && !t.movedAway(i, style) && !t.isTrue(i, "aria-hidden")
	return overlaid && (styled || r == roleCombobox || r == roleSlider)
}

// feedsEditor reports whether an unseen <textarea> takes the keys for a code editor or terminal that draws
// its own text. Such a one turns the keyboard's help off, and unlike a trap for robots is sent with no form.
func (t *Tree) feedsEditor(i int32) bool {
	return t.Nodes[i].Tag == "textarea" && !t.is(i, unrendered) && !t.is(t.Parent(i), concealed|ariaHidden) && !t.Has(i, "name") &&
		t.Attr(i, "spellcheck") == "false" && t.Has(i, "autocapitalize") && t.Attr(i, "tabindex") != "-1" && !t.isTrue(i, "aria-hidden")
}

// feedsTerminal tells a terminal from an editor: it hands keys such as Control+A to a program.
func (t *Tree) feedsTerminal(i int32) bool {
	return strings.Contains(t.Attr(i, "class"), "xterm") || strings.Contains(strings.ToLower(t.Attr(i, "aria-label")), "terminal")
}

func (t *Tree) visibleLabel(i int32) int32 {
	for _, label := range t.labels[i] {
		if t.Visible(label) {
			return label
		}
	}
	return none
}

// isClickable reports whether a listener or the cursor makes a plain element a control.
func (t *Tree) isClickable(i int32) bool {
	node, style := &t.Nodes[i], t.Style(i)
	pointer := style.Pointer && !t.Style(t.Parent(i)).Pointer
	draggable := t.isDraggable(i)
	if !pointer && !draggable && node.Flags&engine.ClickListener == 0 || !t.Visible(i) || t.is(i, inControl) || style.NoPointerEvents {
		return false
	}
	switch node.Tag {
	case "html", "body", "form", "dialog", "main", "iframe":
		return false
	case "label":
		if control := t.labelled(i); control != none && t.isControl(control) {
			return false
		}
	}
	if label := t.Closest(t.Parent(i), t.Tagged("label")); label != none && node.Flags&engine.ClickListener == 0 {
		return false
	}
	if t.is(i, hasCode) {
		return false
	}
	if t.is(i, hasControl) {
		// A listener above controls is nearly always there on their behalf.
		return t.is(i, hasText) && (style.Pointer || draggable || node.Tag == "tr" || node.Tag == "li")
	}
	return style.Pointer || draggable || t.Has(i, "onclick") || !t.isAppRoot(i) && !t.isPortal(i) && !t.isGridPane(i)
}

// isPortal reports whether an element only holds a popup, open or closed, and listens on its behalf.
func (t *Tree) isPortal(i int32) bool {
	if t.Nodes[t.Parent(i)].Tag != "body" || t.Nodes[i].End == i+1 || floats(t.Style(i)) {
		return false
	}
	for inner := i; inner < t.Nodes[i].End; inner++ {
		switch node := &t.Nodes[inner]; {
		case node.Kind == engine.TextNode && !t.is(inner, hasText):
		case node.Kind == engine.ElementNode && (t.is(inner, unrendered) || floats(t.Style(inner))):
			inner = node.End - 1
		case node.Tag != "div" || node.End == inner+1 || t.Flow(inner) != Block || t.Style(inner).Height.Known:
			return false // it takes room of its own
		}
	}
	return true
}

// isGridPane reports whether an element is a part of an ARIA grid that holds rows, or could.
func (t *Tree) isGridPane(i int32) bool {
	around := t.Closest(i, func(outer int32) bool { return t.isRow(outer) || strings.HasSuffix(t.ARIARole(outer), "grid") })
	return around != none && !t.isRow(around) && (t.First(i, t.isRow) != none || t.ARIARole(i) == "presentation" && !t.is(i, hasText))
}

// isDraggable leaves out pictures and links, which can be dragged on any page.
func (t *Tree) isDraggable(i int32) bool {
	return t.isTrue(i, "draggable") && t.Nodes[i].Tag != "img" && t.Nodes[i].Tag != "a"
}

// listensForItems reports whether a clickable element is a list of like items, whose listener serves each of them,
// as that of a sortable list does. A card has parts that differ, or shows by its cursor that it is one thing.
func (t *Tree) listensForItems(i int32) bool {
	tag := t.Nodes[i].Tag
	isList := tag == "ul" || tag == "ol" || tag == "tbody" || t.ARIARole(i) == "list"
	if t.is(i, hasControl) || t.isDraggable(i) || !isList && t.Style(i).Pointer {
		return false
	}
	firstClass := func(item int32) string {
		class, _, _ := strings.Cut(strings.TrimSpace(t.Attr(item, "class")), " ")
		return class
	}
	first, items := none, 0
	for item := range t.Children(i) {
		if !t.is(item, hasText) {
			continue
		}
		if first == none {
			first = item
		}
		if t.Nodes[item].Kind != engine.ElementNode || !isList && (t.Flow(item) == Inline || t.Nodes[item].Tag == "p" ||
			t.Nodes[item].Tag != t.Nodes[first].Tag || firstClass(item) != firstClass(first)) {
			return false
		}
		items++
	}
	return items > 2 || items == 2 && (isList || firstClass(first) != "")
}

func (t *Tree) offerItems(list int32) {
	for item := range t.Children(list) {
		if t.is(item, hasText) {
			t.facts[item].role = roleClickable
		}
	}
	t.facts[list].marks = t.facts[list].marks&^hasText | hasControl
}

// isAppRoot reports whether an element is all that its page shows, as the root that a framework listens on is.
func (t *Tree) isAppRoot(i int32) bool {
	body := t.Parent(i)
	if t.Nodes[body].Tag != "body" || t.Flow(i) != Block {
		return false
	}
	for child := range t.Children(i) {
		if t.Nodes[child].Kind == engine.TextNode && t.is(child, hasText) {
			return false
		}
	}
	if id := t.Attr(i, "id"); id == "root" || id == "app" || id == "__next" {
		return true
	}
	for sibling := range t.Children(body) {
		if sibling != i && t.Visible(sibling) && (t.Nodes[sibling].End > sibling+1 || !IsBlank(t.Nodes[sibling].Text)) {
			return false
		}
	}
	return true
}

func (t *Tree) findLabels() {
	t.labels = map[int32][]int32{}
	for i := range t.size() {
		if t.Nodes[i].Tag != "label" {
			continue
		}
		if control := t.labelled(i); control != none {
			t.labels[control] = append(t.labels[control], i)
		}
	}
}

// labelled returns a label's control: https://html.spec.whatwg.org/#labeled-control
func (t *Tree) labelled(label int32) int32 {
	if id, ok := t.Nodes[label].Attr("for"); ok {
		return t.byID(label, id)
	}
	return t.First(label, func(i int32) bool {
		return t.Nodes[i].Tag == "button" || t.isField(i) && t.inputType(i) != "hidden"
	})
}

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
