package chrome

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/input"

	"wraith/internal/engine"
	"wraith/internal/engine/chrome/devtools"
)

// Execute implements engine.Engine.
func (e *Engine) Execute(ctx context.Context, id engine.TabID, action engine.Action) (engine.Outcome, error) {
	switch action.Kind {
	case engine.AnswerDialog:
		return e.answerDialog(ctx, id, action)
	case engine.CloseTab:
		e.closeTab(ctx, id)
		return engine.Outcome{}, nil
	case engine.Emulate:
		return e.emulate(ctx, id, *action.Settings)
	case engine.Scroll, engine.ScrollTo:
		return e.scroll(ctx, id, action)
	}
	return e.run(ctx, id, func(ctx context.Context, t *tab) error {
		if action.Target == 0 {
			return t.actOnPage(ctx, action)
		}
		target, err := t.element(action.Target)
		if err != nil {
			return err
		}
		return t.actOn(ctx, target, action)
	})
}

func (t *tab) actOnPage(ctx context.Context, action engine.Action) error {
	switch action.Kind {
	case engine.Type:
		return t.typeText(ctx, action.Text)
	case engine.Press:
		return t.press(ctx, action.Key)
	case engine.Wait:
		return t.waitForChange(ctx, action.Duration)
	case engine.ClickAt:
		return t.clickAt(ctx, point{action.X, action.Y}, action)
	case engine.RereadStorage:
		return nil // every call that runs the page begins with that
	}
	return engine.ErrInvalid.With("the action needs an element: give ref_id or selector")
}

func (t *tab) actOn(ctx context.Context, target element, action engine.Action) error {
	// A handler that the action runs may take the document away before Chrome answers.
	script := func(function string, args ...any) error {
		err := target.realm.call(ctx, nil, function, append([]any{target.local}, args...)...)
		if lostDocument(err) {
			return nil
		}
		return err
	}
	switch action.Kind {
	case engine.Click:
		return t.click(ctx, target, action)
	case engine.Hover:
		return t.hover(ctx, target)
	case engine.Fill:
		if action.Origin != "" {
			return script("fillWithin", action.Text, action.Origin)
		}
		if action.Editor {
			return t.fill(ctx, target, "offerPaste", action.Text)
		}
		return t.fill(ctx, target, "beginFill", action.Text)
	case engine.Type, engine.Press:
		focus := "focusEnd"
		if action.Editor {
			focus = "focusElement"
		}
		if err := target.call(ctx, nil, focus); err != nil {
			return err
		}
		return t.actOnPage(ctx, action)
	case engine.Select:
		options := make([]uint32, len(action.Options))
		for i, option := range action.Options {
			options[i] = uint32(option)
		}
		return script("choose", options)
	case engine.Upload:
		return t.upload(ctx, target, action.Files)
	case engine.DropFiles:
		return t.dropFiles(ctx, target, action.Files)
	case engine.Submit:
		return script("submit")
	case engine.Focus:
		return script("focusElement")
	case engine.SetAttribute:
		return script("setAttribute", action.Name, action.Text)
	case engine.Drag:
		return t.drag(ctx, target, action)
	}
	return engine.ErrUnsupported.With("the cdp engine cannot do action %d to an element", action.Kind)
}

// fill inserts a text, if the function that begins with it says so.
func (t *tab) fill(ctx context.Context, target element, begin, text string) error {
	var takesText bool
	if err := target.call(ctx, &takesText, begin, text); err != nil || !takesText {
		return err
	}
	if text == "" {
		return t.press(ctx, engine.Key{Key: "Delete", Code: "Delete", KeyCode: 46})
	}
	return delivered(devtools.Do(ctx, t.session, input.InsertText, input.InsertTextParams{Text: text}))
}

// pollInterval bounds one wait for a change, since not all can be observed: those in shadow trees, or just before it.
const pollInterval = 200 * time.Millisecond

// waitForChange returns when any document of the tab may have changed or left, or after the duration.
func (t *tab) waitForChange(ctx context.Context, duration time.Duration) error {
	duration = min(duration, pollInterval)
	waiting, stop := context.WithTimeout(ctx, duration)
	defer stop()
	for _, d := range t.documents() {
		go func() {
			_ = d.call(waiting, nil, "changed", duration.Milliseconds()) // failing is a change too
			stop()
		}()
	}
	<-waiting.Done()
	return context.Cause(ctx)
}
