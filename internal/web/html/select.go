package html

import (
	"iter"
	"slices"
	"strings"

	"wraith/internal/web/dom"
)

// https://html.spec.whatwg.org/multipage/form-elements.html#the-select-element

type selectState struct {
	control
	// chosen is the one selected option of a select that is not multiple, or nil.
	chosen  *dom.Node
	options *dom.Collection
	// display is the <selectedcontent> that mirrors the chosen option.
	display *dom.Node
}

type optionState struct {
	owner           *dom.Node
	selected, dirty bool
}

// OwnerSelect is https://html.spec.whatwg.org/multipage/form-elements.html#option-element-nearest-ancestor-select.
func OwnerSelect(option *dom.Node) *dom.Node {
	groups := 0
	for ancestor := option.Parent(); ancestor != nil && groups < 2; ancestor = ancestor.Parent() {
		switch ancestor.HTMLName() {
		case "datalist", "hr", "option":
			return nil
		case "optgroup":
			groups++
		case "select":
			return ancestor
		}
	}
	return nil
}

func optionGroupOf(option *dom.Node) *dom.Node {
	for ancestor := option.Parent(); ancestor != nil && !ancestor.Is("select"); ancestor = ancestor.Parent() {
		if ancestor.Is("optgroup") {
			return ancestor
		}
	}
	return nil
}

func eachOption(list *dom.Node) iter.Seq[*dom.Node] {
	return func(yield func(*dom.Node) bool) {
		for element := range list.Elements() {
			if element.Is("option") && OwnerSelect(element) == list && !yield(element) {
				return
			}
		}
	}
}

// OptionsCollection returns the live list of a select's options.
func OptionsCollection(list *dom.Node) *dom.Collection {
	state := stateFor[selectState](list)
	if state.options == nil {
		state.options = list.Filtered(dom.Filter{Matches: func(element *dom.Node) bool { return element.Is("option") && OwnerSelect(element) == list }})
	}
	return state.options
}

// Options returns the options of a select, for reading only.
func Options(list *dom.Node) []*dom.Node { return OptionsCollection(list).Nodes() }

// SelectedOptions returns the options of a select that are selected.
func SelectedOptions(list *dom.Node) []*dom.Node {
	return slices.DeleteFunc(slices.Clone(Options(list)), func(option *dom.Node) bool { return !Checked(option) })
}

// SelectedIndex is select.selectedIndex.
func SelectedIndex(list *dom.Node) int { return slices.IndexFunc(Options(list), Checked) }

// SetSelectedIndex sets select.selectedIndex.
func SetSelectedIndex(list *dom.Node, index int) {
	var wanted []*dom.Node
	if option := OptionsCollection(list).Item(index); option != nil {
		wanted = append(wanted, option)
	}
	selectOnly(list, wanted)
}

func selectOnly(list *dom.Node, wanted []*dom.Node) {
	for _, option := range Options(list) {
		isWanted := slices.Contains(wanted, option)
		state := stateFor[optionState](option)
		state.dirty = state.dirty || isWanted
		setSelectedness(option, isWanted)
	}
}

// SetSelected sets option.selected.
func SetSelected(option *dom.Node, selected bool) {
	stateFor[optionState](option).dirty = true
	InitSelected(option, selected)
}

// InitSelected sets an option's selectedness, and lets its selected attribute change that again.
func InitSelected(option *dom.Node, selected bool) {
	setSelectedness(option, selected)
	if list := stateFor[optionState](option).owner; list != nil {
		chooseByDefault(list)
	}
}

// setSelectedness also unselects the option that a select with one choice had before.
func setSelectedness(option *dom.Node, selected bool) {
	state := stateFor[optionState](option)
	if state.selected != selected {
		state.selected = selected
		option.StateChanged()
	}
	if state.owner == nil || state.owner.HasAttr("multiple") {
		return
	}
	switch list := stateFor[selectState](state.owner); {
	case selected && list.chosen != option:
		former := list.chosen
		if list.chosen = option; former != nil {
			setSelectedness(former, false)
		}
		list.updateDisplay()
	case !selected && list.chosen == option:
		list.chosen = nil
	}
}

func isDropDown(list *dom.Node) bool {
	size, _ := ParseNonNegative(list.Attr("size"))
	return !list.HasAttr("multiple") && size <= 1
}

// chooseByDefault is what is left to do of
// https://html.spec.whatwg.org/multipage/form-elements.html#selectedness-setting-algorithm.
func chooseByDefault(list *dom.Node) {
	if stateFor[selectState](list).chosen != nil || !isDropDown(list) {
		return
	}
	for option := range eachOption(list) {
		if !Disabled(option) {
			stateFor[optionState](option).owner = list // Its own insertion steps may be yet to run.
			setSelectedness(option, true)
			return
		}
	}
}

func optionMoved(option *dom.Node) {
	state := stateFor[optionState](option)
	former, list := state.owner, OwnerSelect(option)
	if former == list {
		return
	}
	state.owner = list
	if former != nil {
		if left := stateFor[selectState](former); left.chosen == option {
			left.chosen = nil
		}
		chooseByDefault(former)
	}
	if list != nil {
		if setSelectedness(option, state.selected); !Disabled(option) {
			chooseByDefault(list)
		}
	}
}

func optionAttributeChanged(option *dom.Node, change dom.AttrChange) {
	if change.Name == "selected" && change.Present != change.WasPresent && !stateFor[optionState](option).dirty {
		InitSelected(option, change.Present)
	}
}

func selectAttributeChanged(list *dom.Node, change dom.AttrChange) {
	if change.Name == "multiple" && change.Present != change.WasPresent {
		state, selected := stateFor[selectState](list), SelectedOptions(list)
		state.chosen = nil
		for _, option := range slices.Backward(selected) { // In a select with one choice, the first stays.
			setSelectedness(option, true)
		}
	}
	if change.Name == "multiple" || change.Name == "size" {
		chooseByDefault(list)
	}
}

func resetSelect(list *dom.Node) {
	for _, option := range Options(list) {
		stateFor[optionState](option).dirty = false
		setSelectedness(option, option.HasAttr("selected"))
	}
	chooseByDefault(list)
}

// OptionText is option.text.
func OptionText(option *dom.Node) string {
	var text strings.Builder
	for node := option.FirstChild(); node != nil; {
		if IsScript(node) {
			node = node.FollowingSubtree(option)
			continue
		}
		if node.IsText() {
			text.WriteString(node.Data())
		}
		node = node.Following(option)
	}
	return collapseSpace(text.String())
}

func selectedContentMoved(content *dom.Node) {
	list := content.Closest("select")
	if list == nil || content.Closest("option") != nil || content.Parent().Closest("selectedcontent") != nil {
		return
	}
	if state := stateFor[selectState](list); state.display == nil || state.display.Closest("select") != list {
		state.display = content
	}
}

// https://html.spec.whatwg.org/multipage/form-elements.html#clone-an-option-into-a-selectedcontent
func (s *selectState) updateDisplay() {
	if s.display == nil || s.chosen == nil || s.display.Closest("select") != OwnerSelect(s.chosen) || s.display.Contains(s.chosen) ||
		firstDescendant(s.chosen, named("option")) != nil {
		return
	}
	copies := s.chosen.Document().NewFragment()
	for child := range s.chosen.Children() {
		copies.Insert(child.Clone(child.Document(), true), nil)
	}
	s.display.ReplaceAll(copies)
}

// optionParsed follows an option's end tag.
func optionParsed(option *dom.Node) {
	if state := stateFor[optionState](option); state.selected && state.owner != nil {
		stateFor[selectState](state.owner).updateDisplay()
	}
}
