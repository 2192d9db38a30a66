package wraith

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
)

// Select chooses options, by their text or value, in a <select>, a field with a <datalist> or a custom dropdown.
func (s *Session) Select(ctx context.Context, target Element, values ...string) (Reply, error) {
	return s.actOn(ctx, target, func(c *call, e snapshot.Element) (string, error) {
		chosen, err := c.choose(e, values)
		labels := make([]string, len(chosen))
		for i, option := range chosen {
			labels[i] = snapshot.Quote(option.Label)
		}
		if len(labels) == 0 {
			labels = []string{"nothing"}
		}
		return fmt.Sprintf("Selected %s in %v", strings.Join(labels, ", "), e), err
	})
}

func (c *call) choose(e snapshot.Element, values []string) (chosen []snapshot.Option, err error) {
	switch {
	case e.Checkable || e.Role == "link" || e.Role == "option":
		return nil, ErrRefused.With("%v has no options: click it, or give the dropdown that holds it", e)
	case e.Tag == "select":
		return c.chooseInSelect(e, values)
	case len(values) == 0:
		return nil, ErrInvalid.With("give the option to choose")
	case e.Suggests:
		return c.chooseSuggestion(e, values)
	}
	for _, value := range values {
		option, err := c.chooseInDropdown(e, value)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, option)
	}
	return chosen, nil
}

func (c *call) chooseInSelect(e snapshot.Element, values []string) (chosen []snapshot.Option, err error) {
	if len(values) != 1 && !e.Multiple {
		return nil, ErrRefused.With("%v takes one option, not %d", e, len(values))
	}
	if err := c.checkUncovered(e); err != nil {
		return nil, err
	}
	action, options := engine.Action{Kind: engine.Select, Target: e.ID}, c.page.Options(e.ID)
	for _, value := range values {
		option, err := snapshot.Choose(options, value)
		if err != nil {
			return nil, err
		}
		chosen, action.Options = append(chosen, option), append(action.Options, option.ID)
	}
	after, err := c.executeOn(e, action)
	if after.ID == 0 {
		return chosen, err
	}
	for _, option := range c.page.Options(e.ID) {
		if !option.Selected && slices.Contains(action.Options, option.ID) {
			c.notify("the page then changed the choice: %v shows %s", e, quoteBriefly(after.Value))
			break
		}
	}
	return chosen, nil
}

// chooseSuggestion fills a field with an option of its <datalist>.
func (c *call) chooseSuggestion(e snapshot.Element, values []string) ([]snapshot.Option, error) {
	if len(values) != 1 {
		return nil, ErrRefused.With("%v takes one option, not %d", e, len(values))
	}
	// A page may look its suggestions up as the text comes.
	if c.page.Options(e.ID) == nil {
		if err := c.fill(e, values[0]); err != nil {
			return nil, err
		}
	}
	option, err := snapshot.Choose(c.page.Options(e.ID), values[0])
	if err != nil {
		return nil, fmt.Errorf("%w. They are only suggestions: browse_fill takes any text", err)
	}
	return []snapshot.Option{option}, c.fill(e, option.Value)
}

// chooseInDropdown does what a person does: open the list, type if it filters, and click the option.
func (c *call) chooseInDropdown(e snapshot.Element, value string) (snapshot.Option, error) {
	closed, err := c.capture()
	if err != nil {
		return snapshot.Option{}, err
	}
	options := closed.Options(e.ID)
	step := func(action engine.Action) error {
		_, err := c.executeOn(e, action)
		if err == nil {
			if options = c.page.Options(e.ID); len(options) == 0 {
				options = newControls(closed, c.page)
			}
		}
		return err
	}
	if len(options) == 0 {
		if err := step(engine.Action{Kind: engine.Click, Target: e.ClickTarget}); err != nil {
			return snapshot.Option{}, err
		}
	}
	option, err := snapshot.Choose(options, value)
	if filter, ok := c.page.Focused(); err != nil && ok && filter.Editable && !filter.ReadOnly && (filter.ID == e.ID || !e.Editable && c.page != closed) {
		if err := step(engine.Action{Kind: engine.Fill, Target: filter.ID, Text: value}); err != nil {
			return snapshot.Option{}, err
		}
		if option, err = snapshot.Choose(options, value); err != nil {
			return option, ErrRefused.With("%s was typed into %v, and stays there, but: %v", snapshot.Quote(value), filter, err)
		}
	}
	switch {
	case len(options) == 0:
		return option, ErrRefused.With("%v was clicked but shows no options: take a snapshot, and click the choice", e)
	case err != nil:
		return option, err
	}
	return option, c.execute(engine.Action{Kind: engine.Click, Target: option.ID})
}

// newControls returns the controls that came with a click, which are the options of a dropdown without ARIA roles.
func newControls(before, after *snapshot.Page) []snapshot.Option {
	if !after.SameDocument(before) {
		return nil
	}
	known := map[engine.NodeID]bool{}
	for _, control := range before.Controls() {
		known[control.ID] = true
	}
	var options []snapshot.Option
	for _, control := range after.Controls() {
		if !known[control.ID] && !control.Editable {
			options = append(options, snapshot.Option{ID: control.ClickTarget, Label: control.Name, Disabled: control.Disabled})
		}
	}
	return options
}
