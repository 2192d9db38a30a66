package editing

import (
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
	"wraith/internal/web/fileapi"
	"wraith/internal/web/html"
)

// Editor edits one document at its selection, which may be in a text control.
type Editor struct {
	Selection
	clipboard *Clipboard
	// separator names the element of a new paragraph.
	separator    string
	styleWithCSS bool
	// typingStyle holds the formats that were toggled at the caret typingAt.
	typingStyle  []inlineFormat
	typingAt     dom.Point
	typedUpTo    dom.Point
	done, undone []version
	executing    bool
}

// Clipboard is what was last copied in a browser. It is the browser's own, never the machine's.
type Clipboard struct{ Text, HTML string }

// ClipboardEvent is, as a pointer, the Event.Data of a ClipboardEvent.
type ClipboardEvent struct {
	ClipboardData *fileapi.DataTransfer `idl:"DataTransfer nullable"`
}

// New returns the editor of a document, with nothing selected.
func New(document *dom.Document, host Host, clipboard *Clipboard) *Editor {
	return &Editor{Selection: Selection{document: document, host: host}, clipboard: clipboard, separator: "div"}
}

// begin returns an edit of the selection, or nil if that is not in an editing host.
func (e *Editor) begin() *edit {
	if e.Range() == nil && html.DesignMode(e.document) && e.document.Body() != nil {
		e.FollowFocus(e.document.Body())
	}
	root, editable := e.scope()
	if !editable || e.field() != nil {
		return nil
	}
	return &edit{e, root, e.current.Released()}
}

// apply changes the editing host, if the selection is in one, and tells the page.
func (e *Editor) apply(inputType, text string, change func(*edit)) bool {
	edit := e.begin()
	if edit == nil {
		return false
	}
	if edit.caret() != e.typingAt {
		e.typingStyle = nil
	}
	before, former := e.document.Changes(), e.current
	edit.place = edit.place.Clone()
	if !strings.HasPrefix(inputType, "history") {
		edit.remember(inputType)
	}
	change(edit)
	if e.set(edit.place, false); inputType == "insertText" {
		e.typedUpTo = edit.caret()
	} else {
		e.typedUpTo = dom.Point{}
	}
	if former.Wrapper == nil && former != e.current {
		former.Release()
	}
	if e.document.Changes() != before {
		html.FireInput(edit.root, inputType, text, &html.Edit{})
	}
	return true
}

// perform makes the edit that an input type names, in a text control or an editing host.
func (e *Editor) perform(inputType, text string) bool {
	if field := e.field(); field != nil {
		if inputType == "insertParagraph" {
			inputType = "insertLineBreak"
		}
		editable := html.MatchesReadWrite(field) && (strings.HasPrefix(inputType, "insert") || strings.HasPrefix(inputType, "delete"))
		if editable {
			html.EditField(field, inputType, text)
		}
		return editable
	}
	return e.apply(inputType, text, func(edit *edit) {
		switch deletion, _ := html.DeletionOf(inputType); inputType {
		case "insertText", "insertFromPaste":
			edit.insertText(text)
		case "insertParagraph":
			edit.insertParagraph()
		case "insertLineBreak":
			edit.insertLineBreak()
		case "historyUndo":
			edit.travel(&e.done, &e.undone)
		case "historyRedo":
			edit.travel(&e.undone, &e.done)
		case "formatBold", "formatItalic", "formatUnderline":
			edit.toggleFormat(formatOf(ascii.Lower(strings.TrimPrefix(inputType, "format"))))
		default:
			edit.delete(deletion)
		}
	})
}

// EditAsUser is what a key does: it asks the page by a beforeinput event, and makes the edit.
func (e *Editor) EditAsUser(inputType, text string) { e.editAsUser(inputType, text, nil) }

func (e *Editor) editAsUser(inputType, text string, transfer *fileapi.DataTransfer) {
	// Editors keep a selection of their own, which must not lag behind.
	e.Flush()
	focused := e.host.FocusedElement()
	if focused != nil && html.IsTextControl(focused) {
		if strings.HasPrefix(inputType, "insert") || strings.HasPrefix(inputType, "delete") {
			html.EditAsUser(focused, inputType, text)
		}
		return
	}
	if focused != nil && (e.Range() == nil || !focused.Contains(e.current.Start().Node)) {
		e.FollowFocus(focused)
	}
	edit := e.begin()
	if edit == nil || edit.root != focused && !html.DesignMode(e.document) {
		return
	}
	if html.ContentEditable(edit.root) == "plaintext-only" {
		if strings.HasPrefix(inputType, "format") {
			return
		} else if inputType == "insertParagraph" {
			inputType = "insertLineBreak"
		}
	}
	if deletion, ok := html.DeletionOf(inputType); ok {
		edit.widen(deletion)
	}
	if html.AnnounceEdit(edit.root, inputType, text, &html.Edit{Start: edit.place.Start(), End: edit.place.End(), Transfer: transfer}) {
		e.perform(inputType, text)
	}
}

// fireClipboard reports whether the page leaves it to the browser to copy, cut or paste.
func (e *Editor) fireClipboard(eventType string, transfer *fileapi.DataTransfer) bool {
	target := e.document.Body()
	if field := e.field(); field != nil {
		target = field
	} else if r := e.Range(); r != nil {
		if target = r.Start().Node; !target.IsElement() {
			target = target.ParentElement()
		}
	}
	return target == nil || dom.Dispatch(target, &dom.Event{
		Type: eventType, Interface: "ClipboardEvent", Bubbles: true, Cancelable: true, Composed: true, Trusted: true,
		Data: &ClipboardEvent{transfer},
	})
}

// Copy puts the selection, or what the page gives instead, on the clipboard.
func (e *Editor) Copy(cut bool) {
	e.Flush()
	eventType, transfer := "copy", fileapi.NewDataTransfer()
	if cut {
		eventType = "cut"
	}
	if !e.fireClipboard(eventType, transfer) {
		*e.clipboard = Clipboard{transfer.GetData("text/plain"), transfer.GetData("text/html")}
		return
	}
	field, text := e.field(), e.String()
	if text == "" || field != nil && html.InputType(field) == "password" {
		return
	}
	if *e.clipboard = (Clipboard{Text: text}); field == nil {
		if fragment, err := e.current.CloneContents(); err == nil {
			e.clipboard.HTML = html.InnerHTML(fragment)
		}
	}
	if cut {
		e.EditAsUser("deleteByCut", "")
	}
}

// Paste offers the clipboard to the page, and otherwise inserts its text.
func (e *Editor) Paste() { e.paste(*e.clipboard) }

// PasteText is Paste for a text that is not on the clipboard.
func (e *Editor) PasteText(text string) { e.paste(Clipboard{Text: text}) }

func (e *Editor) paste(pasted Clipboard) {
	e.Flush()
	transfer := fileapi.NewDataTransfer()
	if pasted.Text != "" {
		transfer.SetData("text/plain", pasted.Text)
	}
	if pasted.HTML != "" {
		transfer.SetData("text/html", pasted.HTML)
	}
	if e.fireClipboard("paste", transfer) && pasted.Text != "" {
		e.editAsUser("insertFromPaste", pasted.Text, transfer)
	}
}
