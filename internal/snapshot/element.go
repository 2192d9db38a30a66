package snapshot

import (
	"cmp"
	"strconv"

	"wraith/internal/engine"
)

// Element is what a capture knows of one element.
type Element struct {
	ID  engine.NodeID
	Ref Ref
	// Tag is the local name, and Type that of an <input>.
	Tag, Type string
	// Role is the tag, for an element that is no control.
	Role, Name string
	// Value is empty for a password.
	Value string
	Form  engine.NodeID
	// ClickTarget is what a person clicks: the element, or the label that stands for a hidden field.
	ClickTarget engine.NodeID

	Visible, Disabled, ReadOnly bool
	// Inert says that the element is behind a modal dialog or in an inert subtree.
	Inert                        bool
	Editable, Password, Multiple bool
	Checkable, Checked           bool
	// Suggests says that it has a <datalist>, and FeedsEditor that it takes the keys for an editor that draws its own text.
	// A terminal is no editor.
	Suggests, FeedsEditor bool

	behindModal bool
	hint        string
}

// titleBytes is the most of a name that a message repeats.
const titleBytes = 100

// String returns the element as the snapshot names it: @e6 button "Remove".
func (e Element) String() string {
	title := appendTitle(nil, e.Ref, e.Role, Clip(e.Name, titleBytes))
	if e.hint != "" {
		title = appendQuoted(append(title, " hint="...), e.hint)
	}
	return string(title)
}

// Operable returns nil, or why a person could not operate the element.
func (e Element) Operable() error {
	switch {
	case !e.Visible:
		return engine.ErrRefused.With("%v is hidden: open the menu, tab or section that holds it first", e)
	case e.behindModal:
		return engine.ErrRefused.With("%v is behind a modal dialog: answer or close the dialog first", e)
	case e.Disabled || e.Inert:
		return engine.ErrRefused.With("%v is disabled: the page may want something else done first", e)
	}
	return nil
}

// Writable returns nil, or why a person could not put text in the element.
func (e Element) Writable() error {
	switch err := e.Operable(); {
	case err != nil:
		return err
	case e.ReadOnly:
		return engine.ErrRefused.With("%v is read-only: if it opens a picker, click it instead", e)
	case e.Editable:
		return nil
	case e.Type == "file":
		return engine.ErrRefused.With("%v takes no text: use browse_upload_file", e)
	case e.Role == "combobox" || e.Role == "listbox":
		return engine.ErrRefused.With("%v takes no text: use browse_select", e)
	}
	return engine.ErrRefused.With("%v takes no text: use browse_click, or fill a textbox", e)
}

func (p *Page) element(i int32) Element {
	node := &p.Nodes[i]
	r := p.role(i)
	if r == noRole {
		r = p.declaredRole(i)
	}
	e := Element{
		ID: node.ID, Ref: p.ref(i), Tag: node.Tag, Type: p.inputType(i), ClickTarget: node.ID,
		Role:    cmp.Or(r.String(), node.Tag),
		Visible: p.Shows(i), Disabled: p.isDisabled(i), ReadOnly: p.isReadOnly(i),
		Inert: p.is(i, inert|behindModal), behindModal: p.is(i, behindModal),
		Editable: p.takesText(i) || p.Closest(i, p.isEditingHost) != none, Password: p.isPassword(i),
		Multiple:  p.Has(i, "multiple") || p.isTrue(i, "aria-multiselectable"),
		Checkable: r.checkable(), Checked: p.checkedState(i) == "true",
		Suggests: p.datalist(i) != none, FeedsEditor: !p.Visible(i) && p.feedsEditor(i) && !p.feedsTerminal(i),
	}
	if r == noRole {
		e.Name = Clip(p.VisibleText(i), titleBytes)
	} else if e.Name = p.nameOf(i).name; e.Name == "" {
		e.hint = Clip(Words(p.hint(i)), hintBytes)
	}
	if r.holdsValue() {
		e.Value = p.value(i)
	}
	if form := p.formOwner(i); form != none {
		e.Form = p.Nodes[form].ID
	}
	if label := p.visibleLabel(i); label != none && p.coversNothing(i) {
		e.ClickTarget = p.Nodes[label].ID
	}
	if wrapper := p.pointerWrapper(i); wrapper != none {
		e.ClickTarget = p.Nodes[wrapper].ID
	}
	return e
}

// pointerWrapper returns the ARIA control around a field that takes the pointer in its place, or -1.
func (t *Tree) pointerWrapper(i int32) int32 {
	if !t.Style(i).NoPointerEvents || !t.role(i).holdsValue() {
		return none
	}
	return t.Closest(t.Parent(i), func(outer int32) bool { return t.declaredRole(outer).holdsValue() && !t.Style(outer).NoPointerEvents })
}

// SliderPosition returns the number at which an ARIA slider stands, if it tells that.
func (p *Page) SliderPosition(id engine.NodeID) (float64, bool) {
	i := p.index(id)
	if i == none {
		return 0, false
	}
	position, err := strconv.ParseFloat(p.Attr(i, "aria-valuenow"), 64)
	return position, err == nil
}

// coversNothing reports whether an unseen field has no box that a pointer could hit.
func (t *Tree) coversNothing(i int32) bool {
	style := t.Style(i)
	return t.is(i, unrendered|cropped) || style.ClippedAway || style.NoPointerEvents || t.movedAway(i, style)
}

func (t *Tree) index(id engine.NodeID) int32 {
	for i := range t.Nodes {
		if t.Nodes[i].ID == id && t.Nodes[i].Kind == engine.ElementNode {
			return int32(i)
		}
	}
	return none
}

// Element returns the element with an ID, and gives it a ref if it has none.
func (p *Page) Element(id engine.NodeID) (Element, bool) {
	if i := p.index(id); i != none {
		return p.element(i), true
	}
	return Element{}, false
}

// Elements returns those of the elements that the capture has, in reading order.
func (p *Page) Elements(ids []engine.NodeID) []Element {
	wanted := make(map[engine.NodeID]bool, len(ids))
	for _, id := range ids {
		wanted[id] = true
	}
	var elements []Element
	for i := range p.size() {
		if node := &p.Nodes[i]; node.Kind == engine.ElementNode && wanted[node.ID] {
			elements = append(elements, p.element(i))
		}
	}
	return elements
}

// Controls returns the controls that the snapshot shows.
func (p *Page) Controls() []Element {
	var elements []Element
	for i := range p.size() {
		if p.isOffered(i) {
			elements = append(elements, p.element(i))
		}
	}
	return elements
}

// ControlCount returns how many controls the snapshot shows.
func (p *Page) ControlCount() int {
	count := 0
	for i := range p.size() {
		if p.isOffered(i) {
			count++
		}
	}
	return count
}

func (t *Tree) isOffered(i int32) bool { return t.isControl(i) && !t.is(i, behindModal) }

// Focused returns the element that has the focus.
func (p *Page) Focused() (Element, bool) {
	for i := p.size() - 1; i > 0; i-- { // the innermost, where a frame has it too
		if tag := p.Nodes[i].Tag; p.hasFocus(i) && (tag != "body" && tag != "html" || p.isEditingHost(i)) {
			return p.element(i), true
		}
	}
	return Element{}, false
}
