package snapshot

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

const (
	listedOptions = 12
	valueBytes    = 500
	hintBytes     = 40
)

// appendTitle appends `@e6 button "Remove"`.
func appendTitle(out []byte, ref Ref, role, name string) []byte {
	out = strconv.AppendUint(append(out, "@e"...), uint64(ref), 10)
	out = append(append(append(out, ' '), role...), ' ')
	return appendQuoted(out, name)
}

// appendControl appends a control with its value and states. Unless whole, long values and lists are abridged.
func (p *Page) appendControl(out []byte, i int32, n naming, whole bool) []byte {
	ref := p.ref(i)
	out = appendTitle(out, ref, p.role(i).String(), n.name)
	if p.role(i).holdsValue() {
		out = p.appendValue(out, i, ref, whole)
	} else if n.authored && !n.card && p.is(i, hasText) {
		if text := p.VisibleText(i); HasWord(text) && !containsFold(n.name, text) {
			out = appendQuoted(append(out, " text="...), text)
		}
	}
	if n.name == "" {
		if hint := Clip(Words(p.hint(i)), hintBytes); hint != "" {
			out = appendQuoted(append(out, " hint="...), hint)
		}
	}
	return p.appendStates(out, i)
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

func (p *Page) appendValue(out []byte, i int32, ref Ref, whole bool) []byte {
	if p.isPassword(i) && p.Nodes[i].Text != "" {
		return append(out, " = (hidden)"...)
	}
	value := p.value(i)
	out = append(out, " = "...)
	if whole || len(value) <= valueBytes {
		out = appendQuoted(out, value)
	} else {
		p.abridged = true
		out = fmt.Appendf(appendQuoted(out, Clip(value, valueBytes)), " (the rest: browse_snapshot ref_id=e%d)", ref)
	}
	switch kind := p.inputType(i); kind {
	case "date", "month", "week", "time", "datetime-local", "color":
		out = append(append(out, " type="...), kind...)
	case "range":
		out = appendQuoted(append(out, " range="...), Words(cmp.Or(p.Attr(i, "min"), "0")+" to "+cmp.Or(p.Attr(i, "max"), "100")))
	}
	if p.Nodes[i].Tag == "select" {
		out = p.appendOptions(out, p.selectOptions(i), ref, whole)
	} else if suggestions := p.suggestions(i); suggestions != nil {
		out = p.appendOptions(out, suggestions, ref, whole)
	}
	return out
}

func (p *Page) appendOptions(out []byte, options []Option, ref Ref, whole bool) []byte {
	out = append(out, " ["...)
	for at, option := range options {
		if at > 0 {
			out = append(out, ", "...)
		}
		if !whole && at == listedOptions && len(options) > listedOptions+3 {
			p.abridged = true
			out = fmt.Appendf(out, "… %d more: browse_snapshot ref_id=e%d", len(options)-at, ref)
			break
		}
		if option.Label == "" || strings.ContainsAny(option.Label, `,[]"`) {
			out = appendQuoted(out, option.Label)
		} else {
			out = appendDisarmed(out, option.Label)
		}
		if option.Disabled {
			out = append(out, " (disabled)"...)
		}
	}
	return append(out, ']')
}

// value returns what a control holds, except a password.
func (t *Tree) value(i int32) string {
	node := &t.Nodes[i]
	switch {
	case t.isPassword(i), node.Tag == "textarea" && !t.Visible(i) && t.isControl(i): // an editor draws its text itself
		return ""
	case node.Tag == "select":
		var chosen []string
		for _, option := range t.selectOptions(i) {
			if option.Selected {
				chosen = append(chosen, option.Label)
			}
		}
		return strings.Join(chosen, ", ")
	case isFieldTag(node.Tag):
		return string(AppendVerbatim(nil, node.Text))
	}
	return cmp.Or(Words(t.Attr(i, "aria-valuetext")), Words(t.Attr(i, "aria-valuenow")), t.VisibleText(i))
}

func (t *Tree) appendStates(out []byte, i int32) []byte {
	state := func(holds bool, name string) {
		if holds {
			out = append(append(out, ' '), name...)
		}
	}
	r := t.role(i)
	if r.checkable() {
		checked := t.checkedState(i)
		state(checked == "true", "checked")
		state(checked == "mixed", "mixed")
	}
	expanded := t.expandedState(i)
	state(expanded == "true", "expanded")
	state(expanded == "false", "collapsed")
	state(t.isTrue(i, "aria-selected"), "selected")
	state(t.isTrue(i, "aria-pressed"), "pressed")
	current := t.Attr(i, "aria-current")
	state(current != "" && current != "false", "current")
	if r.holdsValue() || r.checkable() {
		state(t.isField(i) && t.Has(i, "multiple"), "multiple")
		state(t.Has(i, "required") || t.isTrue(i, "aria-required"), "required")
		state(t.isTrue(i, "aria-invalid"), "invalid")
		state(t.isReadOnly(i), "readonly")
	}
	state(r == roleClickable && t.isDraggable(i), "draggable")
	state(t.isDisabled(i) || t.is(i, inert), "disabled")
	return out
}
