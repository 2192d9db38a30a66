package wraith

import (
	"wraith/internal/engine"
	"wraith/internal/snapshot"
	"wraith/internal/web/wtf8"
)

// checkUncovered refuses a control or form under a backdrop, as of a dialog that its markup does not call modal. What
// is small does not count: a floating label, the face of a styled select and a list of suggestions are in nobody's way.
func (c *call) checkUncovered(e snapshot.Element) error {
	if !c.engine.Capabilities().Layout {
		return nil
	}
	page, err := c.capture()
	if err != nil {
		return err
	}
	backdrops := page.PossibleBackdrops(e.ID)
	if backdrops == nil {
		return nil
	}
	// A person can type on and press Enter, as in a field whose suggestions come with a backdrop.
	if focused, _ := page.Focused(); focused.ID == e.ID || focused.Form == e.ID {
		return nil
	}
	ask := engine.Query{Kind: engine.Boxes, Nodes: []engine.NodeID{e.ID, e.Form}}
	for _, backdrop := range backdrops {
		ask.Nodes = append(ask.Nodes, backdrop.ID)
	}
	for scrolled := false; ; scrolled = true {
		answer, err := c.query(ask)
		if err != nil || len(answer.Boxes) != len(ask.Nodes) {
			return err
		}
		field, form := answer.Boxes[0], answer.Boxes[1]
		var large []snapshot.Backdrop
		for i, backdrop := range backdrops {
			box := answer.Boxes[2+i]
			fillsView := 2*box.Width*box.Height >= float64(c.settings.Width*c.settings.Height)
			// An editor draws its text over the field that takes its keys.
			spansField := !e.FeedsEditor && encloses(box, field) && box.Width*box.Height >= 3*field.Width*field.Height
			if backdrop.Fixed && fillsView || spansField && (fillsView || form.Height > 0 && encloses(box, form)) {
				large = append(large, backdrop)
			}
		}
		if field.Reachable || large == nil {
			return nil
		}
		if scrolled {
			return c.refuseIfUnder(e, field, large)
		}
		if _, err := c.executeOn(e, engine.Action{Kind: engine.ScrollTo, Target: e.ID}); err != nil {
			return err
		}
	}
}

func (c *call) refuseIfUnder(e snapshot.Element, field engine.Box, backdrops []snapshot.Backdrop) error {
	hit, err := c.query(engine.Query{Kind: engine.ElementAt, X: field.X + field.Width/2, Y: field.Y + field.Height/2})
	if err != nil || len(hit.Nodes) == 0 {
		return err
	}
	ask := engine.Query{Kind: engine.Boxes}
	for _, backdrop := range backdrops {
		ask.Nodes = append(ask.Nodes, backdrop.Beside)
	}
	beside, err := c.query(ask)
	if err != nil || len(beside.Boxes) != len(backdrops) || c.page == nil {
		return err
	}
	for i, backdrop := range backdrops {
		if !c.page.BelongsToBackdrop(hit.Nodes[0], backdrop, e.ID, beside.Boxes[i].Reachable) {
			continue
		}
		cover := "a backdrop"
		if text := snapshot.Words(c.page.BackdropText(backdrop)); text != "" {
			cover += " with the text " + snapshot.Quote(wtf8.Clip(text, 60))
		}
		return ErrRefused.With("%v is covered by %s: close or answer that first", e, cover)
	}
	return nil
}

// encloses allows for borders, which a box that is spread over another leaves out.
func encloses(outer, inner engine.Box) bool {
	const slack = 4
	return outer.X <= inner.X+slack && outer.Y <= inner.Y+slack &&
		outer.X+outer.Width >= inner.X+inner.Width-slack && outer.Y+outer.Height >= inner.Y+inner.Height-slack
}
