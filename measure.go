package wraith

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"
	"unicode"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
	"wraith/internal/web/wtf8"
)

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
				lines = append(lines, names[i]+": "+snapshot.Disarm(snapshot.Words(wtf8.Clip(value, 10*quotedBytes))))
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
