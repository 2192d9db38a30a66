package html

import (
	"cmp"
	"slices"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
	"wraith/internal/web/weburl"
)

// formState is https://html.spec.whatwg.org/multipage/forms.html#the-form-element.
type formState struct {
	controls, elements, inside, images    *dom.Collection
	firingSubmit, constructing, resetting bool
	// pastNames lets a control be found by a name that it had.
	pastNames map[string]*dom.Node
}

// Submission is the Event.Data of a SubmitEvent. Submitter may be nil.
type Submission struct {
	Submitter *dom.Node `idl:"HTMLElement nullable"`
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

// SubmitImplicitly is what Enter does in a control.
//
// https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#implicit-submission
func SubmitImplicitly(control *dom.Node) {
	CommitEdit(control)
	form := FormOwner(control)
	if form == nil {
		return
	}
	if button := defaultButton(form); button != nil {
		simulateClick(button, true)
		return
	}
	fields := 0
	for _, each := range formControls(form) {
		if isFieldType(InputType(each)) {
			fields++
		}
	}
	if fields == 1 && isFieldType(InputType(control)) {
		submitWithEvent(form, nil)
	}
}

// CheckSubmitter says why an element cannot submit a form. It accepts nil.
func CheckSubmitter(form, submitter *dom.Node) error {
	switch {
	case submitter == nil:
	case !IsSubmitButton(submitter):
		return dom.Throw("TypeError", "The specified element is not a submit button.")
	case FormOwner(submitter) != form:
		return dom.Throw("NotFoundError", "The specified element is not owned by this form element.")
	}
	return nil
}

// RequestSubmit is form.requestSubmit; submitter may be nil.
func RequestSubmit(form, submitter *dom.Node) error {
	err := CheckSubmitter(form, submitter)
	if err == nil {
		submitWithEvent(form, submitter)
	}
	return err
}

// Submit is form.submit, which neither validates nor fires submit.
func Submit(form *dom.Node) { submit(form, nil) }

// submissionAttr reads an attribute of a form, unless the submitter overrides it.
func submissionAttr(form, submitter *dom.Node, name string) (string, bool) {
	if submitter != nil && submitter.HasAttr("form"+name) {
		return submitter.LookupAttr("form" + name)
	}
	return form.LookupAttr(name)
}

func submitWithEvent(form, submitter *dom.Node) {
	state := stateFor[formState](form)
	if !canSubmit(form) || state.firingSubmit {
		return
	}
	for _, control := range formControls(form) {
		controlOf(control).userValidity = true
	}
	form.StateChanged()
	_, unchecked := submissionAttr(form, submitter, "novalidate")
	state.firingSubmit = true
	proceed := (unchecked || ReportValidity(form)) &&
		fire(form, dom.Event{Type: "submit", Interface: "SubmitEvent", Bubbles: true, Cancelable: true, Data: Submission{submitter}})
	if state.firingSubmit = false; proceed {
		submit(form, submitter)
	}
}

func canSubmit(form *dom.Node) bool {
	return hostOf(form) != nil && form.IsConnected() && !stateFor[formState](form).constructing
}

// The encodings of a form.
const (
	URLEncoded = "application/x-www-form-urlencoded"
	Multipart  = "multipart/form-data"
	TextPlain  = "text/plain"
)

// https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#form-submission-algorithm
func submit(form, submitter *dom.Node) {
	if !canSubmit(form) {
		return
	}
	charset := formEncoding(form)
	entries := constructEntryList(form, submitter, charset)
	attr := func(name string) string {
		value, _ := submissionAttr(form, submitter, name)
		return value
	}
	method := Keyword(attr("method"), "post", "dialog")
	if method == "dialog" {
		submitDialog(form, submitter)
		return
	}
	action, err := ParseURL(form.Document(), cmp.Or(ascii.Trim(attr("action")), form.Document().URL.Href(false)))
	if err != nil || !canSubmit(form) {
		return
	}
	navigation := newNavigation(form, action, attr("target"))
	navigation.Supersedes = submitter != nil
	switch encoding := lookupEncoding(charset); {
	case action.Scheme() == "javascript":
	case method != "post":
		navigation.URL = withQuery(action, entries.URLEncoded(encoding))
	case !weburl.IsHTTP(action):
	case ascii.EqualFold(attr("enctype"), Multipart):
		navigation.Body, navigation.ContentType = entries.Multipart(encoding)
	case ascii.EqualFold(attr("enctype"), TextPlain):
		navigation.Body, navigation.ContentType = entries.TextPlain(encoding), TextPlain
	default:
		navigation.Body, navigation.ContentType = []byte(entries.URLEncoded(encoding)), URLEncoded
	}
	hostOf(form).Navigate(navigation)
}

// withQuery keeps the question mark of an empty query, which the URL's own setter would drop.
func withQuery(url *weburl.URL, query string) *weburl.URL {
	changed := url.Clone()
	changed.SetSearch("?" + query)
	return changed
}

func submitDialog(form, submitter *dom.Node) {
	dialog := form.Closest("dialog")
	if dialog == nil {
		return
	}
	var result *string
	if submitter != nil && InputType(submitter) == "image" {
		result = new("0,0")
	} else if submitter != nil && submitter.HasAttr("value") {
		result = new(submitter.Attr("value"))
	}
	closeDialog(dialog, result, submitter)
}

// https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#picking-an-encoding-for-the-form
func formEncoding(form *dom.Node) string {
	labels := strings.ReplaceAll(form.Attr("accept-charset"), ",", " ")
	for label := range strings.FieldsFuncSeq(labels, ascii.IsSpace) {
		if name := EncodingName(label); name != "" {
			return outputEncoding(name)
		}
	}
	return outputEncoding(form.Document().Charset)
}
