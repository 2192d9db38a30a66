package wraith

import (
	"cmp"
	"runtime"
	"strconv"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
)

// Code editors and custom sliders keep their value in a script, so only a person's keys can set it.

// maxSliderKeys bounds the keys that are pressed to move a slider.
const maxSliderKeys = 1000

// pressIn presses a key that [engine.ParseKey] knows, and returns what executeOn does.
func (c *call) pressIn(e snapshot.Element, name string) (snapshot.Element, error) {
	key, err := engine.ParseKey(name)
	if err != nil {
		return e, err
	}
	return c.executeOn(e, engine.Action{Kind: engine.Press, Target: e.ID, Key: key, Editor: e.FeedsEditor})
}

// selectAllIn has an editor select its own text, of which its field holds at most a part.
func (c *call) selectAllIn(editor snapshot.Element) error {
	chord := "Control+a"
	if engine.HintsFor(c.settings.UserAgent).Platform == "macOS" || runtime.GOOS == "darwin" && c.engine.Name() == engineChrome {
		chord = "Meta+a"
	}
	_, err := c.pressIn(editor, chord)
	return err
}

// fillEditor pastes, since an editor indents what is typed, and closes its brackets.
func (c *call) fillEditor(editor snapshot.Element, text string) (err error) {
	if err = c.selectAllIn(editor); err != nil {
		return err
	}
	if text == "" {
		_, err = c.pressIn(editor, "Delete")
	} else {
		_, err = c.executeOn(editor, engine.Action{Kind: engine.Fill, Target: editor.ID, Text: text, Editor: true})
	}
	return err
}

// enterEditor puts the caret after an editor's text, unless the editor has the focus.
func (c *call) enterEditor(editor snapshot.Element) error {
	if focused, _ := c.page.Focused(); focused.ID == editor.ID {
		return nil
	}
	err := c.selectAllIn(editor)
	if err == nil {
		_, err = c.pressIn(editor, "ArrowRight")
	}
	return err
}

// slide moves an ARIA slider to a number, in large steps until it would pass that, and then in small ones.
func (c *call) slide(slider snapshot.Element, text string) error {
	if err := slider.Operable(); err != nil {
		return err
	}
	target, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		return ErrInvalid.With("%v takes a number, not %s", slider, quoteBriefly(text))
	}
	at, known := c.page.SliderPosition(slider.ID)
	if !known {
		return ErrRefused.With("%v does not tell its position: move it with browse_key_press or browse_drag", slider)
	}
	keys := 0
	for _, steps := range [...]map[int]string{{1: "PageUp", -1: "PageDown"}, {1: "ArrowUp", -1: "ArrowDown"}, {1: "ArrowRight", -1: "ArrowLeft"}} {
		for way, moving := cmp.Compare(target, at), true; way != 0 && moving && keys < maxSliderKeys; keys++ {
			after, err := c.pressIn(slider, steps[way])
			if after.ID == 0 {
				return err
			}
			before := at
			at, _ = c.page.SliderPosition(slider.ID)
			moving = cmp.Compare(at, before) == way && cmp.Compare(target, at) == way
		}
	}
	if at != target {
		return ErrRefused.With("%v does not go to %g, and now stands at %g", slider, target, at)
	}
	return nil
}
