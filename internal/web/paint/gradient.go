package paint

import (
	"math"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/value"
	"wraith/internal/web/raster"
)

// gradient returns a gradient function on a box of some size, which m maps to pixels. It is nil for any other function.
//
// https://drafts.csswg.org/css-images-4/#gradients
func gradient(f *value.Term, size value.Size, current *value.Color, m raster.Matrix) raster.Source {
	parts := f.Args.Split(",")
	var head value.List
	if len(parts[0]) > 0 && parts[0][0].Kind != value.ColorTerm {
		head, parts = parts[0], parts[1:]
	}
	head, mixing := cut(head, "in")
	line := colorLine{parts: parts, mixing: mixing, current: current, repeats: strings.Contains(f.Text, "repeating-")}
	switch {
	case len(parts) == 0:
		return nil
	case strings.HasSuffix(f.Text, "linear-gradient"):
		sin, cos := math.Sincos(linearAngle(head, size, strings.HasPrefix(f.Text, "-webkit-")))
		length := math.Abs(size.Width*sin) + math.Abs(size.Height*cos)
		g, first, last := line.resolve(length)
		at := func(distance float64) raster.Point {
			return raster.Point{X: size.Width/2 + (distance-length/2)*sin, Y: size.Height/2 - (distance-length/2)*cos}
		}
		return g.Linear(at(first), at(last), m)
	case strings.HasSuffix(f.Text, "radial-gradient") && f.Text[0] != '-':
		centre, radius := ellipseIn(head, size, head.Has("circle"), "farthest-corner")
		g, first, last := line.resolve(radius.X)
		return g.Radial(raster.Point{}, first, raster.Point{}, last, m.Translated(centre.X, centre.Y).Scaled(1, radius.Y/radius.X))
	case strings.HasSuffix(f.Text, "conic-gradient"):
		from, position := cut(head, "at")
		angle := -90.0
		if len(from) == 2 {
			angle += from[1].Number
		}
		x, y := value.Position(position, size)
		g, first, last := line.resolve(360)
		return g.Conic(raster.Point{X: x, Y: y}, angle*degree, first*degree, (last-first)*degree, m)
	}
	return nil
}

const degree = math.Pi / 180

// linearAngle returns the direction of a linear gradient, clockwise from straight up. The old syntax names the side
// that it comes from, and counts angles the other way round from the right.
func linearAngle(head value.List, size value.Size, isOld bool) float64 {
	if len(head) == 0 {
		return math.Pi
	} else if head[0].IsQuantity() && isOld {
		return (90 - head[0].Number) * degree
	} else if head[0].IsQuantity() {
		return head[0].Number * degree
	}
	toward := func(more, less string) float64 {
		if !head.Has(more) && !head.Has(less) {
			return 0
		} else if head.Has(more) != isOld {
			return 1
		}
		return -1
	}
	return math.Atan2(toward("right", "left")*size.Height, toward("top", "bottom")*size.Width)
}

// colorLine is the stops and hints of a gradient, as they were written.
type colorLine struct {
	parts   []value.List
	mixing  value.List // what follows "in"
	current *value.Color
	repeats bool
}

// stop has no colour if it is a hint, and the position NaN if that is left out.
type stop struct {
	color    *value.Color
	position float64
}

// https://drafts.csswg.org/css-images-4/#color-stop-fixup
func (l colorLine) stops(length float64) (stops []stop) {
	for _, part := range l.parts {
		var color *value.Color
		if part[0].Kind == value.ColorTerm {
			if color, part = part[0].Color.Resolve(l.current), part[1:]; len(part) == 0 {
				stops = append(stops, stop{color, math.NaN()})
			}
		}
		for i := range part {
			stops = append(stops, stop{color, part[i].Resolve(length)})
		}
	}
	known := 0
	for i := range stops {
		switch s := &stops[i]; {
		case !math.IsNaN(s.position):
		case i == 0:
			s.position = 0
		case i == len(stops)-1:
			s.position = length
		default:
			continue
		}
		stops[i].position = max(stops[i].position, stops[known].position)
		for j := known + 1; j < i; j++ {
			stops[j].position = stops[known].position + (stops[i].position-stops[known].position)*float64(j-known)/float64(i-known)
		}
		known = i
	}
	return stops
}

// resolve returns the colours, and the positions on a line of some length that their offsets 0 and 1 stand for.
func (l colorLine) resolve(length float64) (g raster.Gradient, first, last float64) {
	stops := l.stops(length)
	first = stops[0].position
	last = max(stops[len(stops)-1].position, first+1e-3)
	space, way, steps := value.SRGB, "", 1.0
	if len(l.mixing) > 0 {
		space, _ = value.SpaceNamed(l.mixing[0].Text)
		if steps = 12; len(l.mixing) > 1 && ascii.HasToken("longer increasing decreasing", l.mixing[1].Text) {
			way = l.mixing[1].Text
		}
	}
	add := func(position float64, c *value.Color) {
		g.Stops = append(g.Stops, raster.Stop{Offset: (position - first) / (last - first), Color: c.NRGBA()})
	}
	for i, s := range stops {
		if s.color == nil && i > 0 && i+1 < len(stops) && stops[i-1].color != nil && stops[i+1].color != nil {
			add(s.position, value.Interpolate(stops[i-1].color, stops[i+1].color, 0.5, space, way))
		} else if s.color != nil {
			// The rasterizer mixes in sRGB, so any other space takes stops in between.
			for step := 1.0; step < steps && i > 0 && stops[i-1].color != nil; step++ {
				from, t := stops[i-1], step/steps
				add(from.position+(s.position-from.position)*t, value.Interpolate(from.color, s.color, t, space, way))
			}
			add(s.position, s.color)
		}
	}
	if l.repeats {
		g.Spread = raster.Repeat
	}
	return g, first, last
}
