package wraith

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
)

const maxClicks = 3

// act runs one of a person's actions, and replies with its summary and what changed.
func (s *Session) act(ctx context.Context, action func(*call) (summary string, err error)) (Reply, error) {
	return s.do(ctx, func(c *call) (Reply, error) {
		before, err := c.capture()
		if err != nil {
			return Reply{}, err
		}
		if c.dialog != nil {
			return Reply{}, ErrDialogOpen.With("nothing can be done while a dialog is open")
		}
		summary, err := action(c)
		if err != nil {
			return Reply{}, err
		}
		return c.changes(before, summary)
	})
}

// actOn is act for an action on an element that a person could operate.
func (s *Session) actOn(ctx context.Context, target Element, action func(*call, snapshot.Element) (string, error)) (Reply, error) {
	return s.act(ctx, func(c *call) (string, error) {
		e, err := c.resolve(target)
		if err == nil {
			err = e.Operable()
		}
		if err != nil {
			return "", err
		}
		return action(c, e)
	})
}

// changes replies with how the page differs from what the caller was last shown of it, so that what
// happened between two calls is not missed.
func (c *call) changes(before *snapshot.Page, summary string) (Reply, error) {
	page, err := c.arrive(before)
	if err != nil {
		return Reply{}, fmt.Errorf("%s, but then: %w", summary, err)
	}
	if c.shown != nil {
		before = c.shown
	}
	reply := pageReply(page, page.Changes(before, 0))
	reply.Summary, reply.NewPage = summary, !page.SameDocument(before)
	if reply.Body == snapshot.NothingChanged && c.hadSideEffect() {
		reply.Body = ""
	}
	c.shown = page
	return reply, nil
}

// ClickOptions vary a click.
type ClickOptions struct {
	Button    string   // "left" (the default), "right" or "middle"
	Count     int      // 2 for a double click
	Modifiers []string // "Alt", "Control", "Meta", "Shift"
}

// action returns the click without its target, and the verb that reports it.
func (o ClickOptions) action() (action engine.Action, verb string, err error) {
	action, verb = engine.Action{Kind: engine.Click, Count: o.Count}, "Clicked"
	switch o.Button {
	case "", "left":
		if o.Count == 2 {
			verb = "Double-clicked"
		}
	case "right":
		action.Button, verb = engine.RightButton, "Right-clicked"
	case "middle":
		action.Button, verb = engine.MiddleButton, "Middle-clicked"
	default:
		return action, "", ErrInvalid.With("unknown button %q: use left, right or middle", o.Button)
	}
	if o.Count < 0 || o.Count > maxClicks {
		return action, "", ErrInvalid.With("count must be from 1 to %d: for more clicks, call again", maxClicks)
	}
	for _, name := range o.Modifiers {
		modifier, err := engine.ParseModifier(name)
		if err != nil {
			return action, "", err
		}
		action.Modifiers |= modifier
	}
	return action, verb, nil
}

// Click clicks an element.
func (s *Session) Click(ctx context.Context, target Element) (Reply, error) {
	return s.ClickWith(ctx, target, ClickOptions{})
}

// ClickWith clicks an element with another button, several times, or with keys held down.
func (s *Session) ClickWith(ctx context.Context, target Element, options ClickOptions) (Reply, error) {
	action, verb, err := options.action()
	if err != nil {
		return Reply{}, err
	}
	return s.actOn(ctx, target, func(c *call, e snapshot.Element) (string, error) {
		if e.Tag == "option" {
			return "", ErrRefused.With("%v belongs to a select: use browse_select on that", e)
		}
		action.Target = e.ClickTarget
		return fmt.Sprintf("%s %v", verb, e), c.execute(action)
	})
}

// Hover moves the pointer over an element.
func (s *Session) Hover(ctx context.Context, target Element) (Reply, error) {
	return s.act(ctx, func(c *call) (string, error) {
		e, err := c.resolve(target)
		if err != nil {
			return "", err
		}
		// A disabled control may well have a tooltip that says why.
		if outOfReach(e) {
			return "", e.Operable()
		}
		return fmt.Sprintf("Hovered over %v", e), c.execute(engine.Action{Kind: engine.Hover, Target: e.ClickTarget})
	})
}

// Focus gives an element the keyboard focus.
func (s *Session) Focus(ctx context.Context, target Element) (Reply, error) {
	return s.actOn(ctx, target, func(c *call, e snapshot.Element) (string, error) {
		if err := c.execute(engine.Action{Kind: engine.Focus, Target: e.ID}); err != nil {
			return "", err
		}
		page, err := c.capture()
		if err != nil {
			return "", err
		}
		switch focused, ok := page.Focused(); {
		case !ok && c.dialog == nil:
			return "", ErrRefused.With("%v does not take the focus: choose a control", e)
		case ok && focused.ID != e.ID:
			return fmt.Sprintf("Tried to focus %v; the focus is on %v", e, focused), nil
		}
		return fmt.Sprintf("Focused %v", e), nil
	})
}

// Press presses a key, such as "Enter" or "Control+a", on an element or where the focus is.
func (s *Session) Press(ctx context.Context, target Element, key string) (Reply, error) {
	parsed, err := engine.ParseKey(key)
	if err != nil {
		return Reply{}, err
	}
	return s.act(ctx, func(c *call) (string, error) {
		e, err := c.resolveOrPage(target)
		if err == nil && e.ID != 0 {
			err = e.Operable()
		}
		if err == nil && e.ID != 0 && parsed.Key != "Escape" { // which may be what closes the cover
			err = c.checkUncovered(e)
		}
		if err != nil {
			return "", err
		}
		action, name := engine.Action{Kind: engine.Press, Target: e.ID, Key: parsed, Editor: e.FeedsEditor}, strings.TrimSpace(key)
		if e.ID == 0 {
			e, _ = c.page.Focused()
		}
		if name == "" {
			name = parsed.Code
		} else if e.Password && parsed.Text != "" && parsed.Key != "Enter" {
			name = "a key"
		}
		if e.ID == 0 {
			return "Pressed " + name, c.execute(action)
		}
		return fmt.Sprintf("Pressed %s on %v", name, e), c.execute(action)
	})
}

// Upload gives files to a file input, or to the chooser that a click on the element opens, or else drops them
// on it. They must be in the working folder, in [Options.AllowDirs] or among the downloads.
func (s *Session) Upload(ctx context.Context, target Element, paths ...string) (Reply, error) {
	if len(paths) == 0 {
		return Reply{}, ErrInvalid.With("give the path of a file to upload")
	}
	return s.act(ctx, func(c *call) (string, error) {
		e, err := c.resolve(target)
		if err != nil {
			return "", err
		}
		// Pages hide the real input under a button of their own.
		if e.Type == "file" {
			e.Visible = true
		}
		if err := e.Operable(); err != nil {
			return "", err
		}
		if e.Type == "file" && !e.Multiple && len(paths) > 1 {
			return "", ErrRefused.With("%v takes one file, not %d", e, len(paths))
		}
		files, err := s.browser.folders.read(ctx, paths)
		if err != nil {
			return "", err
		}
		names := make([]string, len(files))
		for i, file := range files {
			names[i] = snapshot.Quote(file.Name)
		}
		action := engine.Action{Kind: engine.Upload, Target: e.ID, Files: files}
		if taken, err := c.offer(action); taken || err != nil {
			return fmt.Sprintf("Gave %s to %v", strings.Join(names, ", "), e), err
		}
		if action.Kind = engine.DropFiles; c.engine.Capabilities().Layout && !c.navigated && c.dialog == nil {
			if taken, err := c.offer(action); taken || err != nil {
				return fmt.Sprintf("Dropped %s on %v", strings.Join(names, ", "), e), err
			}
		}
		return "", ErrRefused.With("%v was clicked, but opened no file chooser, and takes no dropped file: give the file input or its button", e)
	})
}

// offer runs an action that gives the page something, and reports whether the page took it.
func (c *call) offer(action engine.Action) (taken bool, err error) {
	forget := func() {
		c.journal.untold = slices.DeleteFunc(c.journal.untold, func(e engine.Event) bool { return e.Kind == engine.NotTaken })
	}
	forget()
	defer forget()
	err = c.execute(action)
	return !c.happened(engine.NotTaken), err
}

// AnswerDialog accepts or dismisses the open dialog. An accepted prompt gets its default text.
func (s *Session) AnswerDialog(ctx context.Context, accept bool) (Reply, error) {
	return s.answer(ctx, accept, nil)
}

// AnswerPrompt accepts the open dialog with a text.
func (s *Session) AnswerPrompt(ctx context.Context, text string) (Reply, error) {
	return s.answer(ctx, true, &text)
}

func (s *Session) answer(ctx context.Context, accept bool, text *string) (Reply, error) {
	return s.do(ctx, func(c *call) (Reply, error) {
		before, err := c.capture()
		if err != nil {
			return Reply{}, err
		}
		dialog := c.dialog
		if dialog == nil {
			return Reply{}, ErrInvalid.With("no dialog is open. One that the page draws itself is in the snapshot: click its buttons")
		}
		if text == nil {
			text = &dialog.Default
		}
		if err := c.execute(engine.Action{Kind: engine.AnswerDialog, Accept: accept, Text: *text}); err != nil {
			return Reply{}, err
		}
		if accept {
			return c.changes(before, "Accepted the "+dialog.Kind+" dialog")
		}
		return c.changes(before, "Dismissed the "+dialog.Kind+" dialog")
	})
}

// SetAttribute sets an attribute of an element.
func (s *Session) SetAttribute(ctx context.Context, target Element, name, value string) (Reply, error) {
	return s.act(ctx, func(c *call) (string, error) {
		e, err := c.resolve(target)
		if err != nil {
			return "", err
		}
		if e.Password && strings.EqualFold(name, "type") {
			return "", ErrRefused.With("%v is a password field, and stays one", e)
		}
		return fmt.Sprintf("Set %s on %v", snapshot.Quote(name), e),
			c.execute(engine.Action{Kind: engine.SetAttribute, Target: e.ID, Name: name, Text: value})
	})
}
