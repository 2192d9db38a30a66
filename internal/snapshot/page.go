package snapshot

import (
	"cmp"
	"fmt"
	"strings"

	"wraith/internal/engine"
)

const (
	headerTitleBytes = 200
	headerURLBytes   = 500
)

// Page is one capture of a tab.
type Page struct {
	*Tree
	session *Refs
	refs    *documentRefs
	modal   int32
	body    string
	// abridged says that body leaves out the end of some value or list of options.
	abridged bool
}

// Capture reads a view, and gives each of its controls a ref.
func Capture(view *engine.View, tab engine.TabID, refs *Refs) *Page {
	p := &Page{Tree: Read(view), session: refs, refs: refs.of(tab, view)}
	p.findControls()
	p.modal = p.findModals()
	for i := range p.size() {
		if p.isOffered(i) && (p.isField(i) || p.labels[i] != nil || p.Has(i, "aria-labelledby")) {
			p.muteLabels(i, p.nameOf(i))
		}
	}
	if view.PlainText {
		p.body = Disarm(string(AppendVerbatim(nil, p.PlainText())))
	} else {
		p.body = (&writer{Page: p}).write(0)
	}
	return p
}

// PlainText returns the content of a view that wraps a text or JSON response.
func (t *Tree) PlainText() string {
	if t.size() == 0 {
		return ""
	}
	if pre := t.First(0, t.Tagged("pre")); pre != none {
		return t.RawText(pre)
	}
	return t.RawText(0)
}

// View returns what was captured.
func (p *Page) View() *engine.View { return p.Tree.View }

// Header returns the line that names the page.
func (p *Page) Header() string { return Header(p.View()) }

// StatusNote returns what is said of an HTTP error status, and "" for any other.
func StatusNote(status int) string {
	if status < 400 {
		return ""
	}
	if status == 401 {
		return "HTTP error 401: the site wants a login. browse_login answers basic authentication with the vault's entry, which a person adds with `wraith vault add`"
	}
	return fmt.Sprintf("HTTP error %d", status)
}

// Header returns the line that names a view.
func Header(view *engine.View) string {
	address := appendDisarmed(nil, Clip(Words(view.URL), headerURLBytes))
	return fmt.Sprintf("Page: %s (%s)", Quote(Clip(view.Title, headerTitleBytes)), address)
}

// SameDocument reports whether an earlier capture, which may be nil, was of the same document.
func (p *Page) SameDocument(before *Page) bool { return before != nil && before.refs == p.refs }

func appendNotes(lines, notes []string) []string {
	for _, note := range notes {
		if note != "" {
			lines = append(lines, Note(note))
		}
	}
	return lines
}

// Snapshot returns a part of the page under its header. Each note is a line after the header.
func (p *Page) Snapshot(window Window, notes ...string) (string, error) {
	head := appendNotes([]string{p.Header()}, append([]string{StatusNote(p.View().Status)}, notes...))
	if p.modal != none {
		head = append(head, Note("a modal dialog is open: the page behind it is left out until it closes"))
	}
	if p.body == "" {
		head = append(head, Note("the page shows nothing"))
	}
	part, err := paginate(p.body, window, "browse_snapshot", ", or browse_find")
	if err != nil {
		return "", err
	}
	return strings.TrimSuffix(strings.Join(head, "\n")+"\n"+part, "\n"), nil
}

// Subtree returns a part of one element, with its values and options in full.
func (p *Page) Subtree(id engine.NodeID, window Window) (string, error) {
	i := p.index(id)
	if i == none {
		return "", engine.ErrGone.With("the element is no longer on the page: take a new browse_snapshot")
	}
	body := (&writer{Page: p, whole: true}).write(i)
	if body == "" {
		body = Note(fmt.Sprintf("%v shows nothing: it is empty, hidden or behind a modal dialog", p.element(i)))
	}
	part, err := paginate(body, window, fmt.Sprintf("browse_snapshot ref_id=e%d", p.ref(i)), "")
	if err != nil {
		return "", err
	}
	return p.Header() + "\n" + part, nil
}

// Text returns the visible text of an element, or of the page for the ID zero, without refs.
func (p *Page) Text(id engine.NodeID) string {
	i := int32(0)
	switch {
	case id == 0 && p.View().PlainText:
		return p.body
	case id != 0:
		if i = p.index(id); i == none {
			return ""
		}
		if p.isField(i) && p.isControl(i) {
			return p.value(i)
		}
	}
	return (&writer{Page: p, plain: true}).write(i)
}

// Links lists the visible links with where they lead, a line each.
func (p *Page) Links() string {
	var out []byte
	for i := range p.size() {
		if href, ok := p.Nodes[i].Attr("href"); ok && p.isOffered(i) {
			out = append(p.appendControl(out, i, p.nameOf(i), false), ' ')
			out = append(appendDisarmed(out, Clip(Words(p.Resolve(i, href)), 4*headerURLBytes)), '\n')
		}
	}
	if len(out) == 0 {
		return Note("the page shows no links")
	}
	return string(out[:len(out)-1])
}

// Forms lists each form with its visible fields and buttons, then the fields outside any form.
func (p *Page) Forms() string {
	members := map[int32][]byte{}
	var forms []int32
	for i := range p.size() {
		r := p.role(i)
		if r == noRole || p.is(i, behindModal) {
			continue
		}
		if r != roleButton && !r.holdsValue() && !r.checkable() {
			continue
		}
		form := p.formOwner(i)
		if form == none && r == roleButton {
			continue
		}
		if members[form] == nil && form != none {
			forms = append(forms, form)
		}
		line := p.appendControl(append(members[form], "\n  "...), i, p.nameOf(i), false)
		if name := p.attrName(i, "name"); name != "" {
			line = appendQuoted(append(line, " name="...), name)
		}
		members[form] = line
	}
	var out []byte
	for _, form := range forms {
		name, _ := p.authoredName(form)
		method := "GET"
		if given := strings.ToUpper(p.Attr(form, "method")); given == "POST" || given == "DIALOG" {
			method = given
		}
		out = appendTitle(out, p.ref(form), "form", cmp.Or(name, p.attrName(form, "name"), p.attrName(form, "id")))
		out = appendDisarmed(append(out, " "+method+" "...), Clip(Words(p.Resolve(form, p.Attr(form, "action"))), headerURLBytes))
		out = append(append(out, members[form]...), '\n')
	}
	if loose := members[none]; loose != nil {
		out = append(append(append(out, "outside any form:"...), loose...), '\n')
	}
	if len(out) == 0 {
		return Note("the page shows no forms or fields")
	}
	return string(out[:len(out)-1])
}
