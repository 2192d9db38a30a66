package html

import (
	"time"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
	"wraith/internal/web/fileapi"
	"wraith/internal/web/wtf8"
)

// EntryList is what new FormData(form, submitter) holds; submitter may be nil.
func EntryList(form, submitter *dom.Node) (*fileapi.FormData, error) {
	if err := CheckSubmitter(form, submitter); err != nil {
		return nil, err
	}
	if stateFor[formState](form).constructing {
		return nil, dom.Throw("InvalidStateError", "The form is constructing its entry list.")
	}
	return constructEntryList(form, submitter, utf8Name), nil
}

// constructEntryList fires formdata, whose Event.Data is a *fileapi.FormData.
//
// https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#constructing-the-form-data-set
func constructEntryList(form, submitter *dom.Node, charset string) *fileapi.FormData {
	list := new(fileapi.FormData)
	for _, control := range formControls(form) {
		isButton := control.Is("button") || isButtonType(InputType(control))
		if isSubmittable(control) && (!isButton || control == submitter) && !Disabled(control) && control.Closest("datalist") == nil {
			appendEntries(list, control, charset)
		}
	}
	state := stateFor[formState](form)
	state.constructing = true
	fire(form, dom.Event{Type: "formdata", Interface: "FormDataEvent", Bubbles: true, Data: list})
	state.constructing = false
	return &fileapi.FormData{Entries: append([]fileapi.Entry(nil), list.Entries...)}
}

func appendEntries(list *fileapi.FormData, control *dom.Node, charset string) {
	name, inputType := wtf8.Scalar(control.Attr("name")), InputType(control)
	add := func(name, value string) { list.Append(fileapi.Entry{Name: name, Value: wtf8.Scalar(value)}) }
	switch internals := internalsOf(control); {
	case internals != nil:
		for _, entry := range internals.Entries {
			if !internals.OwnNames {
				entry.Name = name
			}
			if internals.OwnNames || name != "" {
				list.Append(entry)
			}
		}
	case inputType == "image":
		if name != "" {
			name += "."
		}
		add(name+"x", "0")
		add(name+"y", "0")
	case name == "", isCheckable(inputType) && !Checked(control):
	case control.Is("select"):
		for _, option := range SelectedOptions(control) {
			if !Disabled(option) {
				add(name, Value(option))
			}
		}
	case inputType == "file":
		files := Files(control).Files
		if len(files) == 0 {
			files = []*fileapi.File{fileapi.NewFile(nil, "", "application/octet-stream", time.Now().UnixMilli())}
		}
		for _, file := range files {
			list.Append(fileapi.Entry{Name: name, File: file})
		}
	case inputType == "hidden" && ascii.EqualFold(name, "_charset_"):
		add(name, charset)
	case inputType == "submit" && !control.HasAttr("value"):
		add(name, "Submit") // Its label, as Chrome sends it.
	default:
		add(name, Value(control))
		if dirname := control.Attr("dirname"); dirname != "" && hasDirectionalValue(control) {
			add(wtf8.Scalar(dirname), Direction(control))
		}
	}
}
