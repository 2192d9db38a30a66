package wraith

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
)

// Point is a place or a distance in CSS pixels.
type Point struct{ X, Y float64 }

// actWithLayout is act for an action that needs boxes, on a visible element or, for the zero one, the page.
func (s *Session) actWithLayout(ctx context.Context, target Element, action func(*call, snapshot.Element) (string, error)) (Reply, error) {
	return s.act(ctx, func(c *call) (string, error) {
		if err := c.require(Layout); err != nil {
			return "", err
		}
		e, err := c.resolveOrPage(target)
		if err == nil && e.ID != 0 && outOfReach(e) {
			err = e.Operable()
		}
		if err != nil {
			return "", err
		}
		return action(c, e)
	})
}

// ClickAt clicks a point of the viewport, as a screenshot of it shows it.
func (s *Session) ClickAt(ctx context.Context, at Point, options ClickOptions) (Reply, error) {
	action, verb, err := options.action()
	if err != nil {
		return Reply{}, err
	}
	action.Kind, action.X, action.Y = engine.ClickAt, at.X, at.Y
	return s.actWithLayout(ctx, Element{}, func(c *call, _ snapshot.Element) (string, error) {
		if width, height := c.settings.Width, c.settings.Height; !(at.X >= 0 && at.X < float64(width) && at.Y >= 0 && at.Y < float64(height)) {
			return "", ErrInvalid.With("(%g, %g) is outside the viewport of %dx%d: scroll there first", at.X, at.Y, width, height)
		}
		hit, err := c.query(engine.Query{Kind: engine.ElementAt, X: at.X, Y: at.Y})
		if err != nil {
			return "", err
		}
		summary := fmt.Sprintf("%s at (%g, %g)", verb, at.X, at.Y)
		if len(hit.Nodes) > 0 {
			if e, ok := controlAround(c.page, hit.Nodes[0]); ok {
				if e.Disabled {
					return "", e.Operable()
				}
				summary += fmt.Sprintf(" on %v", e)
			}
		}
		return summary, c.execute(action)
	})
}

// nodeIndexes returns the place of each element in a capture's view.
func nodeIndexes(page *snapshot.Page) map[engine.NodeID]int32 {
	indexes := make(map[engine.NodeID]int32, len(page.Nodes)/2)
	for i := range page.Nodes {
		if page.Nodes[i].Kind == engine.ElementNode {
			indexes[page.Nodes[i].ID] = int32(i)
		}
	}
	return indexes
}

// controlAround returns the innermost control that holds an element, or else the element.
func controlAround(page *snapshot.Page, node engine.NodeID) (snapshot.Element, bool) {
	indexes := nodeIndexes(page)
	inner, known := indexes[node]
	for _, control := range slices.Backward(page.Controls()) {
		if known && page.Contains(indexes[control.ClickTarget], inner) {
			return control, true
		}
	}
	return page.Element(node)
}

// Drag drags an element onto another, with the mouse or by HTML's drag and drop.
func (s *Session) Drag(ctx context.Context, source, destination Element) (Reply, error) {
	if source.isZero() || destination.isZero() {
		return Reply{}, errWhichElement()
	}
	return s.actWithLayout(ctx, source, func(c *call, e snapshot.Element) (string, error) {
		to, err := c.resolve(destination)
		if err == nil && outOfReach(to) {
			err = to.Operable()
		}
		if err = cmp.Or(e.Operable(), err); err != nil {
			return "", err
		}
		return c.drag(fmt.Sprintf("%v onto %v", e, to), engine.Action{Kind: engine.Drag, Target: e.ClickTarget, Destination: to.ID})
	})
}

// DragBy drags an element by a distance, as for the handle of a slider.
func (s *Session) DragBy(ctx context.Context, source Element, by Point) (Reply, error) {
	if source.isZero() {
		return Reply{}, errWhichElement()
	}
	return s.actWithLayout(ctx, source, func(c *call, e snapshot.Element) (string, error) {
		if err := e.Operable(); err != nil {
			return "", err
		}
		return c.drag(fmt.Sprintf("%v by (%g, %g)", e, by.X, by.Y), engine.Action{Kind: engine.Drag, Target: e.ClickTarget, X: by.X, Y: by.Y})
	})
}

// drag returns its summary. A list may sort itself during a drag and accept no drop, so that is a failure only if nothing changed.
func (c *call) drag(what string, action engine.Action) (string, error) {
	before := c.page
	if taken, err := c.offer(action); taken || err != nil {
		return "Dragged " + what, err
	}
	page, err := c.capture()
	if err == nil && page.Changes(before, 0) == snapshot.NothingChanged {
		err = ErrRefused.With("the page accepts no drop of %s: choose another destination", what)
	}
	return "Tried to drag " + what + ", but the page did not accept the drop", err
}
