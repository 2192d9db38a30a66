package html

import "wraith/internal/web/dom"

// https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#the-htmloptionscollection-interface

const maxOptionsLength = 100_000

// SetOptionsLength sets options.length.
func SetOptionsLength(list *dom.Node, length int) {
	options := OptionsCollection(list)
	if length < options.Length() {
		for _, option := range options.Nodes()[length:] {
			option.Remove()
		}
	} else if length <= maxOptionsLength {
		added := list.Document().NewFragment()
		for range length - options.Length() {
			added.Insert(list.Document().NewElement(dom.HTML, "option"), nil)
		}
		list.Insert(added, nil)
	}
}

// SetOption sets options[index]; option may be nil.
func SetOption(list *dom.Node, index int, option *dom.Node) (err error) {
	switch old := OptionsCollection(list).Item(index); {
	case option == nil:
		RemoveOption(list, index)
	case old != nil:
		_, err = old.Parent().ReplaceChild(option, old)
	case index < maxOptionsLength:
		SetOptionsLength(list, index)
		_, err = list.AppendChild(option)
	}
	return err
}

// AddOption is options.add, for an option or an optgroup; before may be nil.
func AddOption(list, element, before *dom.Node) error {
	parent := list
	switch {
	case !element.Is("option") && !element.Is("optgroup"):
		return dom.Throw("TypeError", "The element is neither an <option> nor an <optgroup>.")
	case before == nil:
	case before == list || !list.Contains(before):
		return dom.Throw("NotFoundError", "The element to insert before is not in the select.")
	default:
		parent = before.Parent()
	}
	_, err := parent.InsertBefore(element, before)
	return err
}

// RemoveOption is options.remove.
func RemoveOption(list *dom.Node, index int) {
	if option := OptionsCollection(list).Item(index); option != nil {
		option.Remove()
	}
}

// OptionIndex is option.index.
func OptionIndex(option *dom.Node) int {
	if list := OwnerSelect(option); list != nil {
		return OptionsCollection(list).Index(option)
	}
	return 0
}

// SelectedOptionsCollection makes select.selectedOptions.
func SelectedOptionsCollection(list *dom.Node) *dom.Collection {
	return dom.StatefulCollection(list, func() []*dom.Node { return SelectedOptions(list) })
}
