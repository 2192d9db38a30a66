package wraith

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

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

// Box replies with the position and size of an element, in the viewport and in the page.
func (s *Session) Box(ctx context.Context, target Element) (Reply, error) {
	return s.do(ctx, func(c *call) (Reply, error) {
		e, answer, err := c.measure(target, func(id engine.NodeID) engine.Query {
			return engine.Query{Kind: engine.Boxes, Nodes: []engine.NodeID{id}}
		})
		if err != nil {
			return Reply{}, err
		}
		if len(answer.Boxes) == 0 || answer.Boxes[0] == (engine.Box{}) {
			return Reply{}, ErrRefused.With("%v has no box: it is not rendered", e)
		}
		box, state := answer.Boxes[0], "in view"
		switch {
		case box.Reachable:
		case box.X >= float64(c.settings.Width) || box.Y >= float64(c.settings.Height) || box.X+box.Width <= 0 || box.Y+box.Height <= 0:
			state = "out of view"
		default:
			state = "covered or clipped"
		}
		round := func(n float64) float64 { return math.Round(n*100)/100 + 0 } // adding zero turns -0 into 0
		return Reply{Body: fmt.Sprintf("%v x=%g y=%g width=%g height=%g page_x=%g page_y=%g %s", e, round(box.X), round(box.Y),
			round(box.Width), round(box.Height), round(box.X+answer.Scroll.X), round(box.Y+answer.Scroll.Y), state)}, nil
	})
}

func (c *call) measure(target Element, question func(engine.NodeID) engine.Query) (e snapshot.Element, answer engine.Answer, err error) {
	if err = c.require(Layout); err == nil {
		e, err = c.resolve(target)
	}
	if err == nil {
		answer, err = c.query(question(e.ID))
	}
	return e, answer, err
}

const (
	usualProperties = "display visibility opacity position z-index width height margin padding border-top-width overflow " +
		"color background-color font-family font-size font-weight line-height text-align cursor"
	maxProperties = 200
)

// Style replies with the computed values of an element's CSS properties, by default of the usual ones.
func (s *Session) Style(ctx context.Context, target Element, properties ...string) (Reply, error) {
	names := strings.FieldsFunc(cmp.Or(strings.Join(properties, " "), usualProperties), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	if len(names) > maxProperties {
		return Reply{}, ErrLimit.With("at most %d properties are read in one call", maxProperties)
	}
	for i, name := range names {
		names[i] = cssName(name)
	}
	return s.do(ctx, func(c *call) (Reply, error) {
		_, answer, err := c.measure(target, func(id engine.NodeID) engine.Query {
			return engine.Query{Kind: engine.ComputedStyle, Target: id, Text: strings.Join(names, " ")}
		})
		var lines []string
		for i, value := range answer.Values[:min(len(answer.Values), len(names))] {
			if value == "" {
				c.notify("%s is not set, or is no property", quoteBriefly(names[i]))
			} else {
				lines = append(lines, names[i]+": "+snapshot.Disarm(snapshot.Words(clip(value, 10*quotedBytes))))
			}
		}
		return Reply{Body: strings.Join(lines, "\n")}, err
	})
}

// cssName also takes a property as scripts write it: backgroundColor.
func cssName(name string) string {
	if strings.HasPrefix(name, "--") {
		return name
	}
	var out strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) && unicode.IsLower(rune(name[i-1])) {
			out.WriteByte('-')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}
