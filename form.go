package wraith

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
)

// Fill replaces the text of a field, as one edit, and checks that the field took it.
func (s *Session) Fill(ctx context.Context, target Element, text string) (Reply, error) {
	return s.actOn(ctx, target, func(c *call, e snapshot.Element) (string, error) {
		return fmt.Sprintf("Filled %v", e), c.fill(e, text)
	})
}

func (c *call) fill(e snapshot.Element, text string) error {
	if e.Role == "slider" && !e.Editable {
		return c.slide(e, text)
	}
	if err := e.Writable(); err != nil {
		return err
	}
	if err := c.checkUncovered(e); err != nil {
		return err
	}
	if e.FeedsEditor {
		return c.fillEditor(e, text)
	}
	before := c.page
	held := heldText(before, e)
	after, err := c.executeOn(e, engine.Action{Kind: engine.Fill, Target: e.ID, Text: text})
	if err != nil || after.ID == 0 {
		return err
	}
	holds := heldText(c.page, after)
	switch {
	case snapshot.Words(holds) == snapshot.Words(text):
	case holds == held && !e.Password && c.page.Changes(before, 0) == snapshot.NothingChanged && !sameCharacters(holds, text):
		return ErrRefused.With("%v did not take the text and still holds %s: the page may want another form, or keystrokes from browse_type", e, quoteBriefly(holds))
	case e.Password:
		c.notify("%v does not hold the text as it was given: the page changed or cut it", e)
	default:
		c.notify("%v holds %s, not the text as it was given", e, quoteBriefly(holds))
	}
	return nil
}

// heldText returns what a field holds, even a password.
func heldText(page *snapshot.Page, e snapshot.Element) string {
	if e.Tag != "input" && e.Tag != "textarea" {
		return page.Text(e.ID)
	}
	nodes := page.View().Nodes
	return nodes[slices.IndexFunc(nodes, func(n engine.Node) bool { return n.ID == e.ID })].Text
}

// sameCharacters reports whether two texts differ only as a mask would make them: in case and punctuation.
func sameCharacters(a, b string) bool {
	bare := func(r rune) rune {
		if strings.ContainsRune(" \t\n-./,()", r) {
			return -1
		}
		return r
	}
	return strings.EqualFold(strings.Map(bare, a), strings.Map(bare, b))
}

// executeOn runs an action and returns its element afterwards, or the zero element if there is
// nothing to check: it is gone, or a dialog has parked the page half-way.
func (c *call) executeOn(e snapshot.Element, action engine.Action) (snapshot.Element, error) {
	before := c.page
	if err := c.execute(action); err != nil {
		return snapshot.Element{}, err
	}
	page, err := c.capture()
	if err != nil || c.dialog != nil || !page.SameDocument(before) {
		return snapshot.Element{}, err
	}
	after, _ := page.Element(e.ID)
	return after, nil
}

// Type adds text key by key, to a field or where the focus is.
func (s *Session) Type(ctx context.Context, target Element, text string) (Reply, error) {
	return s.act(ctx, func(c *call) (string, error) {
		action := engine.Action{Kind: engine.Type, Text: text}
		e, ok := c.page.Focused()
		if !target.isZero() {
			var err error
			if e, err = c.resolve(target); err != nil {
				return "", err
			}
			action.Target = e.ID
		} else if !ok {
			return "", ErrInvalid.With("no field has the focus: give ref_id or selector")
		}
		if err := e.Writable(); err != nil {
			return "", err
		}
		if action.Target != 0 {
			if err := c.checkUncovered(e); err != nil {
				return "", err
			}
			if action.Editor = e.FeedsEditor; action.Editor {
				if err := c.enterEditor(e); err != nil {
					return "", err
				}
			}
		}
		return fmt.Sprintf("Typed into %v", e), c.execute(action)
	})
}

// Check brings a checkbox, a radio button or a switch into a state.
func (s *Session) Check(ctx context.Context, target Element, checked bool) (Reply, error) {
	return s.actOn(ctx, target, func(c *call, e snapshot.Element) (string, error) {
		summary := "Unchecked %v"
		switch {
		case checked && e.Checked:
			summary = "%v was already checked"
		case checked:
			summary = "Checked %v"
		case !e.Checked:
			summary = "%v was already unchecked"
		}
		return fmt.Sprintf(summary, e), c.check(e, checked)
	})
}

func (c *call) check(e snapshot.Element, checked bool) error {
	switch {
	case !e.Checkable:
		return ErrRefused.With("%v is no checkbox, radio button or switch: use browse_click", e)
	case e.Checked == checked:
		return nil
	case !checked && e.Role == "radio":
		return ErrRefused.With("%v cannot be unchecked: check another of its group", e)
	}
	after, err := c.executeOn(e, engine.Action{Kind: engine.Click, Target: e.ClickTarget})
	if after.ID != 0 && after.Checked != checked {
		return ErrRefused.With("%v was clicked but kept its state: browse_snapshot may show why", e)
	}
	return err
}

// Field is one entry of [Session.FillForm].
type Field struct {
	Element
	// Value is a text, an option, or "true" or "false" for a checkbox or a radio button.
	Value string
}

// FillForm sets fields in order, each as its kind requires, and then submits their form if asked to.
// It stops at the first field that fails.
func (s *Session) FillForm(ctx context.Context, fields []Field, submit bool) (Reply, error) {
	if len(fields) == 0 {
		return Reply{}, ErrInvalid.With("give at least one field, as {ref_id, value}")
	}
	return s.act(ctx, func(c *call) (string, error) {
		var last snapshot.Element
		for i, field := range fields {
			e, err := c.setField(field)
			if err != nil {
				return "", fmt.Errorf("field %d of %d failed; those before it are filled, and nothing was submitted: %w", i+1, len(fields), err)
			}
			if e.Form != 0 || last.Form == 0 {
				last = e
			}
		}
		summary := "Filled " + count(len(fields), "field")
		if !submit {
			return summary, nil
		}
		if last.Form == 0 && last.Editable {
			enter := engine.Action{Kind: engine.Press, Target: last.ID, Key: engine.KeyFor('\n')}
			return summary + " and pressed Enter, as there is no form to submit", c.execute(enter)
		}
		if err := c.submit(last); err != nil {
			return "", fmt.Errorf("the fields are filled, but: %w", err)
		}
		return summary + " and submitted the form", nil
	})
}

func (c *call) setField(field Field) (snapshot.Element, error) {
	e, err := c.resolve(field.Element)
	if err == nil {
		err = e.Operable()
	}
	switch {
	case err != nil:
	case e.Checkable:
		var checked bool
		if checked, err = parseChecked(field.Value, e); err == nil {
			err = c.check(e, checked)
		}
	case !e.Editable && (e.Role == "combobox" || e.Role == "listbox"):
		_, err = c.choose(e, []string{field.Value})
	default:
		err = c.fill(e, field.Value)
	}
	return e, err
}

func parseChecked(value string, e snapshot.Element) (bool, error) {
	switch word := strings.ToLower(snapshot.Words(value)); word {
	case "on", "yes", "checked":
		return true, nil
	case "off", "no", "unchecked":
		// A radio button named "No" is chosen by its name.
		return strings.EqualFold(word, e.Name) && e.Role == "radio", nil
	case strings.ToLower(e.Name):
		return word != "", nil
	}
	checked, err := strconv.ParseBool(value)
	if err != nil {
		return false, ErrInvalid.With("%v takes true or false, not %s", e, snapshot.Quote(value))
	}
	return checked, nil
}

// Submit submits the form that an element is or belongs to. The zero Element means the form that has
// the focus, or else the page's only form.
func (s *Session) Submit(ctx context.Context, target Element) (Reply, error) {
	return s.act(ctx, func(c *call) (string, error) {
		if target.isZero() {
			target = CSS("form")
			if focused, ok := c.page.Focused(); ok && focused.Form != 0 {
				target = Ref(int(focused.Ref))
			}
		}
		e, err := c.resolve(target)
		if err == nil {
			err = e.Operable()
		}
		if err == nil {
			err = c.checkUncovered(e)
		}
		if err != nil {
			return "", err
		}
		return "Submitted the form", c.submit(e)
	})
}

func (c *call) submit(e snapshot.Element) error {
	if e.Form == 0 && e.Tag != "form" {
		return ErrRefused.With("%v is in no form: click the button that sends it", e)
	}
	if err := c.execute(engine.Action{Kind: engine.Submit, Target: e.ID}); err != nil {
		return err
	}
	if c.happened(engine.FormInvalid) {
		if _, err := c.capture(); err != nil { // so that the notice can name the field
			return err
		}
		return ErrRefused.With("the form was not submitted: correct it and submit again")
	}
	return nil
}
