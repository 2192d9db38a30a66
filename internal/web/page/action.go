package page

import (
	"slices"
	"strings"
	"unicode/utf8"

	"wraith/internal/engine"
	"wraith/internal/web/dom"
	"wraith/internal/web/fileapi"
	"wraith/internal/web/html"
	"wraith/internal/web/layout"
)

// inputState is the state of a tab's mouse and keyboard.
type inputState struct {
	pointer
	pointerWasLast bool
	reveals        []reveal
	revealCount    uint64

	// These last for one action.
	untyped  string
	typed    string          // into a <select>
	files    []*fileapi.File // for the next file chooser
	scrolled *dom.Node       // the scroller that the reply tells of
	taken    bool            // a script has cancelled the wheel event
}

// forget lets go of the elements of a window that has closed.
func (s *inputState) forget(w *Window) {
	s.hovered = slices.DeleteFunc(slices.Clone(s.hovered), func(element *dom.Node) bool { return element.Document() == w.Document })
}

// activate implements https://html.spec.whatwg.org/#activation-notification.
func (w *Window) activate() {
	for frame := w.Frame; frame != nil; frame = frame.Parent {
		frame.Window.activated = true
	}
}

// Activated reports whether a person has used the page.
func (w *Window) Activated() bool { return w.activated }

// Act begins what a person does. Finish says what came of it, once the loop has settled.
func (t *Tab) Act(action engine.Action) error {
	if action.Target == 0 {
		return t.actOnPage(action)
	}
	target, err := t.Node(action.Target)
	if err != nil {
		return err
	}
	if !target.IsElement() {
		return engine.ErrInvalid.With("the action needs an element")
	}
	if action.Kind != engine.Hover && action.Kind != engine.SetAttribute {
		WindowOf(target).activate()
	}
	return t.actOn(target, action)
}

// Finish ends the agent's navigation or action, and returns why it did not happen.
func (t *Tab) Finish() error {
	if nav := t.Top.navigation; nav != nil && nav.source == nil {
		t.Top.fail(nav, engine.ErrTimeout.With("timed out: %s gave no answer in time", nav.url.Host()))
	}
	failure := t.failure
	if t.input.files != nil {
		t.Top.Window.Report(engine.Event{Kind: engine.NotTaken})
	} else if left := utf8.RuneCountInString(t.input.untyped); left > 0 {
		failure = engine.ErrTimeout.With("the page was too slow, and the last %d characters were not typed: use browse_fill", left)
	}
	t.failure, t.input.files, t.input.untyped, t.input.typed = nil, nil, "", ""
	return failure
}

func (t *Tab) actOnPage(action engine.Action) error {
	switch action.Kind {
	case engine.Type:
		t.input.untyped = strings.ReplaceAll(action.Text, "\r\n", "\n")
		t.typeNext()
	case engine.Press:
		t.pressChord(action.Key)
	case engine.Scroll, engine.ScrollTo, engine.ClickAt:
		return t.actInView(nil, action)
	default:
		return engine.ErrInvalid.With("the action needs an element: give ref_id or selector")
	}
	return nil
}

// typeNext types a key, and the next in a task of its own, so that the page can react in between.
func (t *Tab) typeNext() {
	next, size := utf8.DecodeRuneInString(t.input.untyped)
	if t.input.untyped = t.input.untyped[size:]; size > 0 && !t.Top.closed {
		t.press(engine.KeyFor(next))
		t.browser.scope.Queue(t.typeNext)
	}
}

func (t *Tab) actOn(target *dom.Node, action engine.Action) error {
	switch action.Kind {
	case engine.Click, engine.Hover:
		return t.point(target, action)
	case engine.Scroll, engine.ScrollTo, engine.Drag:
		return t.actInView(target, action)
	case engine.Fill:
		if action.Editor {
			return paste(target, action.Text)
		}
		return t.fill(target, action.Text)
	case engine.Type, engine.Press:
		focus := focusAtEnd
		if action.Editor {
			focus = focusOn
		}
		if err := focus(target); err != nil {
			return err
		}
		return t.actOnPage(action)
	case engine.Select:
		return t.choose(target, action.Options)
	case engine.Upload:
		return t.upload(target, filesOf(action.Files))
	case engine.DropFiles:
		return t.dropFiles(target, filesOf(action.Files))
	case engine.Submit:
		return submit(target)
	case engine.Focus:
		return focusOn(target)
	case engine.SetAttribute:
		if err := target.SetAttribute(action.Name, action.Text); err != nil {
			return engine.ErrInvalid.With("%v", err)
		}
		return nil
	}
	return engine.ErrUnsupported.With("this engine cannot do action %d to an element", action.Kind)
}

// actInView does an action that is given in pixels. The target may be nil.
func (t *Tab) actInView(target *dom.Node, action engine.Action) (err error) {
	if t.browser.Scripts == nil {
		return errNoLayout()
	}
	switch at := (layout.Point{X: action.X, Y: action.Y}); action.Kind {
	case engine.Scroll:
		t.wheel(target, at)
	case engine.ScrollTo:
		return t.scrollTo(target, at)
	case engine.Drag:
		var destination *dom.Node
		if action.Destination != 0 {
			if destination, err = t.Node(action.Destination); err != nil {
				return err
			}
		}
		return t.drag(target, destination, at)
	default:
		hit := t.elementAt(at)
		if hit == nil {
			return engine.ErrInvalid.With("the point %g, %g is outside the viewport, which is %d by %d: scroll first",
				at.X, at.Y, t.browser.Settings.Width, t.browser.Settings.Height)
		}
		WindowOf(hit).activate()
		t.input.modifiers = action.Modifiers
		t.input.arrive(aim{at, hit}, nil)
		t.click(action)
	}
	return nil
}

func errNoLayout() error {
	return engine.ErrUnsupported.With("the native engine has no layout: use a session with the engine sevro")
}

func (t *Tab) point(target *dom.Node, action engine.Action) error {
	if !clickable(target) && action.Kind != engine.Hover {
		return engine.ErrRefused.With("the element takes no clicks (pointer-events: none): the page may want something else done first")
	}
	t.input.modifiers = action.Modifiers
	if err := t.input.approach(target); err != nil || action.Kind == engine.Hover {
		return err
	}
	if !isLive(target) {
		return engine.ErrGone.With("the element left the page as the pointer reached it: take a new snapshot")
	}
	t.click(action)
	return nil
}

func (t *Tab) click(action engine.Action) {
	t.input.pointerWasLast = true
	for count := range max(1, action.Count) {
		t.input.click(action.Button, count+1)
	}
}

func focusOn(element *dom.Node) error {
	if host := html.EditingHost(element); host != nil && !html.IsFocusable(element) {
		element = host
	}
	if focusableArea(element) == nil {
		if element.Is("body") || element.Is("html") { // which stand for the page: keys go where the focus is
			return nil
		}
		return engine.ErrRefused.With("the element does not take the focus: try clicking it")
	}
	FocusAndReveal(element)
	return nil
}

// focusAtEnd focuses an element for typing after what it holds, unless the caret is in it already.
func focusAtEnd(element *dom.Node) error {
	if w := WindowOf(element); w.focused == element && w.HasFocus() {
		return nil
	}
	if err := focusOn(element); err != nil {
		return err
	}
	WindowOf(element).Editor().PlaceCaret(element, 1)
	return nil
}

func paste(element *dom.Node, text string) error {
	err := focusOn(element)
	if err == nil {
		WindowOf(element).Editor().PasteText(text)
	}
	return err
}

func (t *Tab) fill(element *dom.Node, text string) error {
	if err := focusOn(element); err != nil {
		return err
	}
	if html.IsEditable(element) && !element.Is("input") && !element.Is("textarea") {
		editor := WindowOf(element).Editor()
		if editor.SelectContents(element); text == "" {
			// Some editors delete only on the key's own event.
			t.press(engine.Key{Key: "Delete", Code: "Delete", KeyCode: 46})
		} else {
			editor.EditAsUser("insertText", text)
		}
	} else if err := html.FillAsUser(element, text); err != nil {
		return engine.ErrInvalid.With("%v", err)
	}
	return nil
}

func (t *Tab) choose(list *dom.Node, ids []engine.NodeID) error {
	options := slices.DeleteFunc(slices.Clone(html.Options(list)), func(option *dom.Node) bool {
		return !slices.Contains(ids, t.browser.nodeID(option))
	})
	if len(options) < len(ids) {
		return engine.ErrGone.With("the option is no longer in the list: take a new snapshot")
	}
	FocusAndReveal(list)
	html.SelectAsUser(list, options)
	return nil
}

func filesOf(chosen []engine.File) []*fileapi.File {
	files := make([]*fileapi.File, len(chosen))
	for i, file := range chosen {
		files[i] = fileapi.NewFile(file.Data, file.Name, file.Type, file.Modified.UnixMilli())
	}
	return files
}

func (t *Tab) upload(target *dom.Node, files []*fileapi.File) error {
	if html.InputType(target) == "file" {
		html.SetFilesAsUser(target, files)
		return nil
	}
	t.input.files = files
	return t.point(target, engine.Action{Kind: engine.Click})
}

// submit sends the form of an element, as its submit button would.
func submit(element *dom.Node) error {
	form := html.FormOwner(element)
	if form == nil {
		form = element.Closest("form")
	}
	if form == nil {
		return engine.ErrRefused.With("the element is in no form: click the button that sends it")
	}
	var submitter *dom.Node
	for _, control := range slices.Insert(slices.Collect(form.Root().Elements()), 0, element) {
		if html.IsSubmitButton(control) && html.FormOwner(control) == form {
			submitter = control
			break
		}
	}
	if submitter != nil && html.Disabled(submitter) {
		return engine.ErrRefused.With("the form's submit button is disabled: complete the form first")
	}
	if focused := WindowOf(form).focused; focused != nil {
		html.CommitEdit(focused)
	}
	return html.RequestSubmit(form, submitter)
}
