package snapshot

import (
	"strings"

	"wraith/internal/engine"
)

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
