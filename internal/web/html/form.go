package html

import (
	"slices"

	"wraith/internal/web/dom"
)

// formState is https://html.spec.whatwg.org/multipage/forms.html#the-form-element.
type formState struct {
	controls, elements, inside, images    *dom.Collection
	firingSubmit, constructing, resetting bool
	// pastNames lets a control be found by a name that it had.
	pastNames map[string]*dom.Node
}

// formControls returns the listed elements that a form owns, in tree order, for reading only.
func formControls(form *dom.Node) []*dom.Node {
	if !stateOf(form.Document()).hasRemoteControls {
		return form.Filtered(dom.Filter{Kind: "controls", Matches: func(element *dom.Node) bool { return isControlIn(element, form) }}).Nodes()
	}
	state := stateFor[formState](form)
	if state.controls == nil {
		state.controls = dom.ListedCollection(form, func() (controls []*dom.Node) {
			for element := range form.Root().Elements() {
				if FormOwner(element) == form {
					controls = append(controls, element)
				}
			}
			return controls
		})
	}
	return state.controls.Nodes()
}

func isControlIn(element, form *dom.Node) bool {
	return isListed(element) && element.Closest("form") == form
}

// FormElements returns form.elements.
func FormElements(form *dom.Node) *dom.Collection {
	state := stateFor[formState](form)
	if state.elements == nil {
		state.elements = dom.ListedCollection(form, func() []*dom.Node {
			if !stateOf(form.Document()).hasRemoteControls {
				return currentElements(form).Nodes()
			}
			return slices.DeleteFunc(slices.Clone(formControls(form)), func(control *dom.Node) bool { return InputType(control) == "image" })
		})
	}
	return state.elements
}

// currentElements has the members of FormElements, and where it can it follows changes instead of finding them again.
func currentElements(form *dom.Node) *dom.Collection {
	if stateOf(form.Document()).hasRemoteControls {
		return FormElements(form)
	}
	state := stateFor[formState](form)
	if state.inside == nil {
		state.inside = form.Filtered(dom.Filter{Attribute: "type", Matches: func(element *dom.Node) bool {
			return isControlIn(element, form) && InputType(element) != "image"
		}})
	}
	return state.inside
}

// FormElementsNamed returns the members of form.elements that have an id or a name, for reading only.
func FormElementsNamed(form *dom.Node, name string) []*dom.Node {
	return currentElements(form).Named(name)
}

// HasName reports whether an element's id or name is a name.
func HasName(element *dom.Node, name string) bool {
	return name != "" && (element.Attr("id") == name || element.Attr("name") == name)
}

// FormNames lists the names under which FormNamedItems finds a control.
func FormNames(form *dom.Node) []string { return FormElements(form).Names() }

// FormNamedItems is https://html.spec.whatwg.org/multipage/forms.html#dom-form-nameditem.
func FormNamedItems(form *dom.Node, name string) (items []*dom.Node) {
	state := stateFor[formState](form)
	if items = FormElementsNamed(form, name); items == nil {
		if state.images == nil {
			state.images = form.Filtered(dom.Filter{Matches: named("img")})
		}
		items = state.images.Named(name)
	}
	if past := state.pastNames[name]; items == nil && past != nil && FormOwner(past) == form {
		return []*dom.Node{past}
	}
	if len(items) == 1 {
		if state.pastNames == nil {
			state.pastNames = map[string]*dom.Node{}
		}
		state.pastNames[name] = items[0]
	}
	return items
}

// ButtonType is button.type.
func ButtonType(button *dom.Node) string {
	if keyword := Keyword(button.Attr("type"), "submit", "reset", "button"); keyword != "" {
		return keyword
	}
	if button.HasAttr("command") || button.HasAttr("commandfor") {
		return "button"
	}
	return "submit"
}

// IsSubmitButton is https://html.spec.whatwg.org/multipage/forms.html#concept-submit-button.
func IsSubmitButton(element *dom.Node) bool {
	if element.Is("button") {
		return ButtonType(element) == "submit" && !element.Parent().Is("select")
	}
	return InputType(element) == "submit" || InputType(element) == "image"
}

func defaultButton(form *dom.Node) *dom.Node {
	controls := formControls(form)
	if i := slices.IndexFunc(controls, IsSubmitButton); i >= 0 {
		return controls[i]
	}
	return nil
}

// Reset is form.reset.
func Reset(form *dom.Node) {
	state := stateFor[formState](form)
	if state.resetting {
		return
	}
	state.resetting = true
	if fire(form, dom.Event{Type: "reset", Bubbles: true, Cancelable: true}) {
		for _, control := range formControls(form) {
			resetControl(control)
		}
	}
	state.resetting = false
}
