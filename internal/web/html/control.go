package html

import (
	"slices"

	"wraith/internal/web/dom"
)

// control is the state that all listed elements have.
//
// https://html.spec.whatwg.org/multipage/forms.html#category-listed
type control struct {
	// parserForm is the form that the parser gave an element which is not inside it.
	parserForm  *dom.Node
	customError string
	labels      *dom.Collection
	// userValidity says that a person has changed the control or tried to submit it.
	userValidity bool
}

func (c *control) asControl() *control { return c }

func controlOf(element *dom.Node) *control {
	if state, ok := element.Behaviour().(interface{ asControl() *control }); ok {
		return state.asControl()
	}
	switch element.HTMLName() {
	case "input", "textarea":
		return &fieldOf(element).control
	case "select":
		return &stateFor[selectState](element).control
	case "output":
		return &stateFor[outputState](element).control
	}
	return stateFor[control](element)
}

func isListed(element *dom.Node) bool {
	switch element.HTMLName() {
	case "button", "fieldset", "input", "object", "output", "select", "textarea":
		return true
	}
	return IsFormAssociatedCustom(element)
}

// https://html.spec.whatwg.org/multipage/forms.html#category-submit
func isSubmittable(element *dom.Node) bool {
	return isListed(element) && !named("fieldset", "object", "output")(element)
}

// associateByParser gives a new element the parser's form, as markup such as <table><form><tr> needs.
func associateByParser(element, parent, form *dom.Node) {
	if isListed(element) && element.Custom() == nil && !element.HasAttr("form") &&
		parent.Closest("form") != form && parent.Root() == form.Root() {
		controlOf(element).parserForm = form
	}
}

func parserFormOf(element *dom.Node) *dom.Node {
	if element.Behaviour() == nil {
		return nil
	}
	return controlOf(element).parserForm
}

func controlMoved(element *dom.Node) {
	form := parserFormOf(element)
	if form != nil && form.Root() != element.Root() {
		controlOf(element).parserForm = nil
	} else if form != nil || element.HasAttr("form") {
		stateOf(element.Document()).hasRemoteControls = true
	}
}

func formAttributeChanged(element *dom.Node) {
	if !isListed(element) {
		return
	}
	controlOf(element).parserForm = nil
	stateOf(element.Document()).hasRemoteControls = true
	if internalsOf(element) != nil {
		customControlMoved(element)
	}
}

// FormOwner returns the form of a listed element, or nil.
//
// https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#reset-the-form-owner
func FormOwner(element *dom.Node) *dom.Node {
	if !isListed(element) {
		return nil
	}
	if id, ok := element.LookupAttr("form"); ok && element.IsConnected() {
		if form := element.Root().ElementByID(id); form.Is("form") {
			return form
		}
		return nil
	}
	if form := parserFormOf(element); form != nil && form.Root() == element.Root() {
		return form
	}
	return element.Closest("form")
}

// canBeDisabled reports whether an element matches one of :enabled and :disabled.
func canBeDisabled(element *dom.Node) bool {
	return isSubmittable(element) || named("fieldset", "optgroup", "option")(element)
}

// Disabled is https://html.spec.whatwg.org/multipage/semantics-other.html#concept-element-disabled.
func Disabled(element *dom.Node) bool {
	switch {
	case !canBeDisabled(element):
		return false
	case element.HasAttr("disabled"):
		return true
	case element.Is("option"):
		group := optionGroupOf(element)
		return group != nil && group.HasAttr("disabled")
	case element.Is("optgroup"):
		return false
	}
	for child, parent := element, element.Parent(); parent != nil; child, parent = parent, parent.Parent() {
		if parent.Is("fieldset") && parent.HasAttr("disabled") && (!child.Is("legend") || child != firstChild(parent, named("legend"))) {
			return true
		}
	}
	return false
}

// labelIndex holds the labels of one tree by their controls, as of one version of its document.
type labelIndex struct {
	root      *dom.Node
	version   uint64
	byControl map[*dom.Node][]*dom.Node
}

func labelsIn(root *dom.Node) map[*dom.Node][]*dom.Node {
	index, version := &stateOf(root.Document()).labels, root.Document().Version()
	if index.root != root || index.version != version {
		*index = labelIndex{root, version, map[*dom.Node][]*dom.Node{}}
		labels := root.Filtered(dom.Filter{Kind: "labels", Matches: named("label")}).Nodes()
		if root.Is("label") {
			labels = slices.Concat([]*dom.Node{root}, labels)
		}
		for _, label := range labels {
			control := LabeledControl(label)
			index.byControl[control] = append(index.byControl[control], label)
		}
	}
	return index.byControl
}

// FieldsetElements makes fieldset.elements.
func FieldsetElements(fieldset *dom.Node) *dom.Collection {
	return fieldset.Filtered(dom.Filter{Matches: isListed})
}

// outputState is https://html.spec.whatwg.org/multipage/form-elements.html#the-output-element.
type outputState struct {
	control
	defaultOverride *string
}

// OutputDefault is output.defaultValue.
func OutputDefault(output *dom.Node) string {
	if override := stateFor[outputState](output).defaultOverride; override != nil {
		return *override
	}
	return output.TextContent()
}

// SetOutputDefault sets output.defaultValue.
func SetOutputDefault(output *dom.Node, value string) {
	if state := stateFor[outputState](output); state.defaultOverride != nil {
		state.defaultOverride = &value
	} else {
		output.SetTextContent(value)
	}
}

// Value is the value property of an input, textarea, select, option or output, and else the attribute.
func Value(element *dom.Node) string {
	switch element.HTMLName() {
	case "input":
		return inputValue(element)
	case "textarea":
		return fieldOf(element).value()
	case "select":
		if i := slices.IndexFunc(Options(element), Checked); i >= 0 {
			return Value(Options(element)[i])
		}
		return ""
	case "option":
		if !element.HasAttr("value") {
			return OptionText(element)
		}
	case "output":
		return element.TextContent()
	}
	return element.Attr("value")
}

// SetValue sets what Value returns, as a script does.
func SetValue(element *dom.Node, value string) error {
	switch element.HTMLName() {
	case "input":
		return setInputValue(element, value)
	case "textarea":
		fieldOf(element).setByScript(value)
	case "select":
		SetSelectedIndex(element, slices.IndexFunc(Options(element), func(option *dom.Node) bool { return Value(option) == value }))
	case "output":
		fallback := OutputDefault(element)
		stateFor[outputState](element).defaultOverride = &fallback
		element.SetTextContent(value)
	default:
		element.SetAttr("value", value)
	}
	return nil
}

// Checked returns the checkedness of a checkbox or radio button, or the selectedness of an option.
func Checked(element *dom.Node) bool {
	if element.Is("option") {
		return stateFor[optionState](element).selected
	}
	return isCheckable(InputType(element)) && fieldOf(element).checked
}

// https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#concept-form-reset-control
func resetControl(element *dom.Node) {
	controlOf(element).userValidity = false
	switch element.HTMLName() {
	case "input", "textarea":
		fieldOf(element).reset()
	case "select":
		resetSelect(element)
	case "output":
		element.SetTextContent(OutputDefault(element))
		stateFor[outputState](element).defaultOverride = nil
	default:
		if definition := formDefinitionOf(element); definition != nil {
			definition.FormReset(element)
		}
	}
}
