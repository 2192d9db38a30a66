package html

import (
	"cmp"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
	"wraith/internal/web/weburl"
)

// Submission is the Event.Data of a SubmitEvent. Submitter may be nil.
type Submission struct {
	Submitter *dom.Node `idl:"HTMLElement nullable"`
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
