package wraith

import (
	"context"
	"fmt"
	"math"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
)

// Direction is a way to scroll.
type Direction string

// The directions.
const (
	Down  Direction = "down"
	Up    Direction = "up"
	Left  Direction = "left"
	Right Direction = "right"
)

// Scroll scrolls the page or an element by a number of pixels, or by most of a screen if that is zero.
// The reply says whether there is more.
func (s *Session) Scroll(ctx context.Context, target Element, direction Direction, pixels int) (Reply, error) {
	var way Point
	switch direction {
	case Down:
		way.Y = 1
	case Up:
		way.Y = -1
	case Right:
		way.X = 1
	case Left:
		way.X = -1
	default:
		return Reply{}, ErrInvalid.With("unknown direction %q: use down, up, left or right", direction)
	}
	return s.actWithLayout(ctx, target, func(c *call, e snapshot.Element) (string, error) {
		distance := float64(pixels)
		if pixels == 0 {
			distance = (math.Abs(way.X)*float64(c.settings.Width) + math.Abs(way.Y)*float64(c.settings.Height)) * 7 / 8
		}
		err := c.execute(engine.Action{Kind: engine.Scroll, Target: e.ID, X: way.X * distance, Y: way.Y * distance})
		return "Scrolled " + string(direction) + c.scrollReport(way.X != 0), err
	})
}

// ScrollIntoView scrolls an element into the middle of the view.
func (s *Session) ScrollIntoView(ctx context.Context, target Element) (Reply, error) {
	if target.isZero() {
		return Reply{}, errWhichElement()
	}
	return s.actWithLayout(ctx, target, func(c *call, e snapshot.Element) (string, error) {
		err := c.execute(engine.Action{Kind: engine.ScrollTo, Target: e.ID})
		return fmt.Sprintf("Scrolled to %v%s", e, c.scrollReport(false)), err
	})
}

// ScrollTo scrolls the page to a position, or as near to it as it goes.
func (s *Session) ScrollTo(ctx context.Context, position Point) (Reply, error) {
	return s.actWithLayout(ctx, Element{}, func(c *call, _ snapshot.Element) (string, error) {
		err := c.execute(engine.Action{Kind: engine.ScrollTo, X: position.X, Y: position.Y})
		return "Scrolled" + c.scrollReport(position.X != 0 && position.Y == 0), err
	})
}

// scrollReport says where the last action left what it scrolled, along one axis.
func (c *call) scrollReport(sideways bool) string {
	p := c.outcome.Scroll
	if p == nil {
		return ""
	}
	subject := "the page"
	if p.Element != 0 {
		subject = "a part of the page"
		if _, err := c.capture(); err == nil {
			subject = c.nameOf(p.Element, subject)
		}
	}
	at, most, locked, start, end, onward := p.Y, p.MaxY, p.LockedY, "top", "bottom", "below"
	if sideways {
		at, most, locked, start, end, onward = p.X, p.MaxX, p.LockedX, "left end", "right end", "to the right"
	}
	switch at, most = math.Round(at), math.Round(most); {
	case p.Taken && (most <= 0 || locked):
		return ": the page's script took the wheel, so there is no telling whether there is more"
	case most <= 0:
		return fmt.Sprintf(": all of %s is in view that way, so nothing moved", subject)
	case locked:
		return fmt.Sprintf(": %s is locked at %.0f px, with %.0f px more %s. A dialog or banner may hold it; only browse_scroll_to moves it",
			subject, at, most-at, onward)
	case at >= most-1:
		return fmt.Sprintf(": %s is at its %s (%.0f px), with no more %s", subject, end, at, onward)
	case at <= 0:
		return fmt.Sprintf(": %s is at its %s, with %.0f px more %s", subject, start, most, onward)
	}
	return fmt.Sprintf(": %s is at %.0f px, with %.0f px more %s", subject, at, most-at, onward)
}
