package html

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
	"wraith/internal/web/fileapi"
	"wraith/internal/web/wtf8"
)

// These functions change a control as a person does, and fire the events that tell the page of it.

// FillAsUser replaces what an input or a textarea holds, as one edit. For a value that the control
// could never hold, it changes nothing and says what the control takes.
func FillAsUser(element *dom.Node, text string) error {
	inputType := InputType(element)
	numeric := numericTypeOf(inputType)
	if numeric.parse != nil || inputType == "color" {
		text = ascii.Trim(text)
	}
	switch {
	case !element.Is("textarea") && !hasOwnValue(inputType):
		return fmt.Errorf("a %s holds no text", ascii.Trim(inputType+" "+element.LocalName()))
	case inputType == "color" && simpleColor(text) == "":
		return fmt.Errorf("a color input takes a value such as #ff8800, not %q", text)
	case numeric.parse != nil && (text != "" || inputType == "range"):
		if _, ok := numeric.parse(text); !ok {
			return fmt.Errorf("a %s input takes a value such as %s, not %q", inputType, numeric.example, text)
		}
	}
	f := fieldOf(element)
	if !IsTextControl(element) {
		f.pick(text)
		return nil
	}
	f.setSelection(TextSelection{End: wtf8.Len(f.shown())})
	if text == "" {
		EditAsUser(element, "deleteContentForward", "")
	} else {
		EditAsUser(element, "insertText", text)
	}
	return nil
}

// pick sets a value as a picker, a slider or a spin button does, which commits it at once.
func (f *field) pick(value string) {
	before := f.value()
	if f.setByScript(value); f.value() != before {
		f.uncommitted = false
		fireInputAndChange(f.element)
	}
}

// EditAsUser makes an edit at the selection of a text control, unless the page cancels it. inputType
// is that of an InputEvent: "insertText", "insertFromPaste", "insertLineBreak" or a deletion.
func EditAsUser(element *dom.Node, inputType, text string) {
	if IsTextControl(element) && MatchesReadWrite(element) && AnnounceEdit(element, inputType, text, nil) {
		EditField(element, inputType, text)
	}
}

// EditField is EditAsUser without the asking, for a text control that can be edited.
func EditField(element *dom.Node, inputType, text string) {
	f := fieldOf(element)
	shown, selection := f.shown(), f.currentSelection()
	start, end := selection.Start, selection.End
	if deletion, ok := DeletionOf(inputType); ok && start == end {
		other := deletion.From(wtf8.Units(shown), start)
		start, end = min(start, other), max(end, other)
	} else if inputType == "insertLineBreak" {
		if text = "\n"; element.Is("input") {
			return
		}
	}
	text = f.acceptable(text, wtf8.Len(shown)-(end-start))
	if text == "" && start == end {
		return
	}
	if !f.uncommitted {
		f.uncommitted, f.committedValue = true, f.value()
	}
	f.text, f.dirty, f.edited = splice(shown, start, end, text), true, true
	caret := start + wtf8.Len(text)
	f.setSelection(TextSelection{Start: caret, End: caret})
	element.StateChanged()
	FireInput(element, inputType, text, nil)
}

// Edit is, as a pointer, the Event.Data of an InputEvent at an editing host.
type Edit struct {
	// Start and End are its target range, if it has one.
	Start, End dom.Point
	Transfer   *fileapi.DataTransfer
}

// AnnounceEdit fires the events that come before a person's edit, and reports whether to go on with it.
func AnnounceEdit(target *dom.Node, inputType, text string, edit *Edit) bool {
	event := inputEvent("beforeinput", inputType, text, edit)
	if event.Cancelable = true; !fire(target, event) {
		return false
	}
	if inputType == "insertParagraph" || inputType == "insertLineBreak" {
		text = "\n"
	}
	// React's onBeforeInput is made of this older event.
	return text == "" || fire(target, dom.Event{
		Type: "textInput", Interface: "TextEvent", Bubbles: true, Cancelable: true, Composed: true,
		UI: &dom.UIEvent{View: target.Document().Window, Text: &text},
	})
}

// FireInput tells the page of an edit; edit may be nil.
func FireInput(target *dom.Node, inputType, text string, edit *Edit) {
	fire(target, inputEvent("input", inputType, text, edit))
}

func inputEvent(eventType, inputType, text string, edit *Edit) dom.Event {
	event := dom.Event{Type: eventType, Interface: "InputEvent", Bubbles: true, Composed: true, UI: &dom.UIEvent{InputType: inputType}}
	if inputType == "insertText" || inputType == "insertFromPaste" && edit == nil {
		event.UI.Text = &text
	}
	if edit != nil {
		event.Data = edit
	}
	return event
}

// acceptable returns what a field lets in of a text, when it already holds so many units.
func (f *field) acceptable(text string, held int) string {
	text = normalizeNewlines(text)
	if InputType(f.element) == "number" {
		return strings.Map(func(r rune) rune {
			if strings.ContainsRune("0123456789.eE+-", r) {
				return r
			}
			return -1
		}, text)
	}
	if f.element.Is("input") {
		text = strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", " ")
	}
	if limit, ok := ParseNonNegative(f.element.Attr("maxlength")); ok && held+wtf8.Len(text) > limit {
		room := max(limit-held, 0)
		text, _ = wtf8.Cut(text, Movement{By: ByCharacter}.From(wtf8.Units(text), min(room+1, wtf8.Len(text))))
	}
	return text
}

// CommitEdit fires change if a person's edits have changed a text control. It accepts any element.
func CommitEdit(element *dom.Node) {
	if f, ok := element.Behaviour().(*field); ok && f.uncommitted {
		if f.uncommitted = false; f.value() != f.committedValue {
			fireChange(element)
		}
	}
}

// MoveCaret moves the caret of a text control, or with extend the moving end of its selection.
func MoveCaret(element *dom.Node, movement Movement, extend bool) {
	f := fieldOf(element)
	f.setSelection(f.currentSelection().Moved(wtf8.Units(f.shown()), movement, extend))
}

// SelectedText returns what is selected in a text control.
func SelectedText(element *dom.Node) string {
	f := fieldOf(element)
	selection := f.currentSelection()
	return wtf8.Slice(f.shown(), selection.Start, selection.End)
}

// StepAsUser does what an arrow key does to a numeric input, a select or a radio button. A direction
// of 1 leads to a larger number or to the next choice, and -1 the other way.
func StepAsUser(element *dom.Node, direction int) {
	switch inputType := InputType(element); {
	case Disabled(element):
	case element.Is("select"):
		options := Options(element)
		for i := SelectedIndex(element) + direction; 0 <= i && i < len(options); i += direction {
			if !Disabled(options[i]) {
				SelectAsUser(element, options[i:i+1])
				return
			}
		}
	case inputType == "radio":
		group := slices.DeleteFunc(slices.Clone(RadioGroup(element)), Disabled)
		next := group[(slices.Index(group, element)+direction+len(group))%len(group)]
		focus(next)
		simulateClick(next, true)
	case inputType == "range", inputType == "number" && MatchesReadWrite(element):
		b := boundsOf(element)
		b.step = cmp.Or(b.step, 1)
		if value, ok := b.stepped(Value(element), float64(direction)); ok {
			fieldOf(element).pick(value)
		}
	}
}

// SelectAsUser makes some options the selected ones of a select.
func SelectAsUser(list *dom.Node, options []*dom.Node) {
	before := SelectedOptions(list)
	if selectOnly(list, options); !slices.Equal(before, SelectedOptions(list)) {
		fireInputAndChange(list)
	}
}

// SetFilesAsUser answers the file chooser of an input.
func SetFilesAsUser(input *dom.Node, files []*fileapi.File) {
	SetFiles(input, &fileapi.FileList{Files: files})
	fireInputAndChange(input)
}
