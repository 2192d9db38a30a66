package snapshot

import (
	"cmp"
	"fmt"
	"strings"

	"wraith/internal/engine"
)

// Option is one choice of a <select> or of a custom dropdown.
type Option struct {
	ID                 engine.NodeID
	Label, Value       string
	Selected, Disabled bool

	group string
}

func (t *Tree) selectOptions(i int32) []Option {
	var options []Option
	grouped := false
	for inner := i + 1; inner < t.Nodes[i].End; inner++ {
		node := &t.Nodes[inner]
		selected := node.Flags&engine.Checked != 0
		if node.Tag != "option" || t.Has(inner, "hidden") && !selected {
			continue
		}
		text := Words(t.RawText(inner))
		value, ok := node.Attr("value")
		if !ok {
			value = text
		}
		group := t.Parent(inner)
		options = append(options, Option{
			ID: node.ID, Label: cmp.Or(Words(t.Attr(inner, "label")), text), Value: value, Selected: selected,
			Disabled: t.Has(inner, "disabled") || t.Nodes[group].Tag == "optgroup" && t.Has(group, "disabled"),
		})
		if t.Nodes[group].Tag == "optgroup" {
			options[len(options)-1].group, grouped = Words(t.Attr(group, "label")), true
		}
	}
	if grouped {
		nameGroups(options)
	}
	return options
}

// nameGroups adds its group to the label of an option that only that tells from another.
func nameGroups(options []Option) {
	values, shared := map[string]string{}, map[string]bool{}
	for _, option := range options {
		if value, seen := values[option.Label]; seen && value != option.Value {
			shared[option.Label] = true
		}
		values[option.Label] = option.Value
	}
	for i, option := range options {
		if shared[option.Label] && option.group != "" {
			options[i].Label += " (" + option.group + ")"
		}
	}
}

func (t *Tree) datalist(input int32) int32 {
	if id := t.Attr(input, "list"); id != "" && t.Nodes[input].Tag == "input" && t.takesText(input) && !t.isPassword(input) {
		if list := t.byID(input, id); list != none && t.Nodes[list].Tag == "datalist" {
			return list
		}
	}
	return none
}

// suggestions returns the options of an input's <datalist>. A label starts with the value, since that is what the field gets.
func (t *Tree) suggestions(input int32) (options []Option) {
	list := t.datalist(input)
	if list == none {
		return nil
	}
	for _, option := range t.selectOptions(list) {
		if value := Words(option.Value); value != "" && !option.Disabled {
			if option.Label == "" || option.Label == value {
				option.Label = value
			} else {
				option.Label = value + " (" + option.Label + ")"
			}
			options = append(options, option)
		}
	}
	return options
}

// Options returns the options of a <select> or a <datalist>, or those that a custom dropdown shows now.
func (p *Page) Options(id engine.NodeID) []Option {
	i := p.index(id)
	if i == none {
		return nil
	}
	if p.Nodes[i].Tag == "select" {
		return p.selectOptions(i)
	}
	if p.datalist(i) != none {
		return p.suggestions(i)
	}
	popups := append(append(p.referenced(i, "aria-controls"), p.referenced(i, "aria-owns")...), i)
	for _, popup := range popups {
		if options := p.shownOptions(popup); len(options) > 0 {
			return options
		}
	}
	if p.expandedState(i) == "false" {
		return nil
	}
	// Many dropdowns do not say which list is theirs: it is the one that floats.
	var options []Option
	for list := int32(0); list < p.size(); list++ {
		if name := p.ARIARole(list); name != "listbox" && name != "menu" || !p.Shows(list) {
			continue
		}
		if p.Contains(p.Parent(i), list) || p.Closest(list, func(outer int32) bool { return floats(p.Style(outer)) }) != none {
			options = append(options, p.shownOptions(list)...)
			list = p.Nodes[list].End - 1
		}
	}
	return options
}

func (p *Page) shownOptions(list int32) []Option {
	var options []Option
	for i := list + 1; i < p.Nodes[list].End; i++ {
		if r := p.role(i); r == noRole || r.holdsValue() || p.is(i, behindModal|inControl) && r != roleOption {
			continue
		}
		options = append(options, Option{
			ID: p.Nodes[i].ID, Label: p.nameOf(i).name, Value: cmp.Or(p.Attr(i, "data-value"), p.Attr(i, "value")),
			Selected: p.isTrue(i, "aria-selected") || p.checkedState(i) == "true", Disabled: p.isDisabled(i),
		})
		i = p.Nodes[i].End - 1
	}
	return options
}

// Choose returns the option that text means: by label, by value, then by a part of only one label.
func Choose(options []Option, text string) (Option, error) {
	words := Words(text)
	rules := [...]func(Option) bool{
		func(o Option) bool { return o.Label == words },
		func(o Option) bool { return o.Value == text && text != "" },
		func(o Option) bool { return strings.EqualFold(o.Label, words) },
		func(o Option) bool { return words != "" && containsFold(o.Label, words) || text == "" && o.Value == "" },
	}
	for rank, rule := range rules {
		var found []Option
		for _, option := range options {
			if rule(option) {
				found = append(found, option)
			}
		}
		switch {
		case len(found) == 0:
			continue
		case len(found) > 1 && rank == len(rules)-1:
			return Option{}, engine.ErrInvalid.With("%s matches several options: %s. Give one in full", Quote(text), listLabels(found))
		case found[0].Disabled:
			return Option{}, engine.ErrRefused.With("the option %s is disabled: choose another", Quote(found[0].Label))
		}
		return found[0], nil
	}
	return Option{}, engine.ErrInvalid.With("no option is %s. The options are: %s", Quote(text), cmp.Or(listLabels(options), "none"))
}

func listLabels(options []Option) string {
	const most = 30
	var labels []string
	for _, option := range options[:min(len(options), most)] {
		labels = append(labels, Quote(option.Label))
	}
	if len(options) > most {
		labels = append(labels, fmt.Sprintf("and %d more", len(options)-most))
	}
	return strings.Join(labels, ", ")
}
