// Package raster draws shapes, text and images on pixels, for screenshots, SVG and the 2D canvas. It has its own scan
// converter because x/image/vector knows neither the even-odd rule nor spans, and so pays for a shape's whole bounding
// box. It imports ascii, css/syntax, css/value and font.
package raster

import (
	"math"
	"slices"

	"wraith/internal/web/css/value"
)

// Path returns the outline of r.
func (r Rect) Path() *Path { return new(Path).RoundRect(r, [4]Point{}) }

type verb uint8

const (
	move verb = iota
	line
	cubic
	closed
)

// Path is a list of contours. It only ever grows, so a copy of the struct is a snapshot.
type Path struct {
	verbs  []verb
	points []Point
	start  Point // of the last contour
}

// Empty reports whether the path has no contour.
func (p *Path) Empty() bool { return len(p.verbs) == 0 }

// Weight returns about how many bytes the path holds.
func (p *Path) Weight() int { return 16 * len(p.points) }

// Current returns where the path has got to.
func (p *Path) Current() Point {
	if p.Empty() || p.verbs[len(p.verbs)-1] == closed {
		return p.start
	}
	return p.points[len(p.points)-1]
}

// MoveTo begins a contour.
func (p *Path) MoveTo(to Point) {
	p.verbs, p.points, p.start = append(p.verbs, move), append(p.points, to), to
}

func (p *Path) ensureContour(at Point) {
	if p.Empty() {
		p.MoveTo(at)
	} else if p.verbs[len(p.verbs)-1] == closed {
		p.MoveTo(p.start)
	}
}

// LineTo adds a line.
func (p *Path) LineTo(to Point) {
	p.ensureContour(to)
	p.verbs, p.points = append(p.verbs, line), append(p.points, to)
}

// QuadTo adds a quadratic Bézier curve.
func (p *Path) QuadTo(control, to Point) {
	p.ensureContour(control)
	p.CubicTo(lerp(p.Current(), control, 2.0/3), lerp(to, control, 2.0/3), to)
}

// CubicTo adds a cubic Bézier curve.
func (p *Path) CubicTo(first, second, to Point) {
	p.ensureContour(first)
	p.verbs, p.points = append(p.verbs, cubic), append(p.points, first, second, to)
}

// Close ends the contour with a line to its start.
func (p *Path) Close() {
	if !p.Empty() && p.verbs[len(p.verbs)-1] != closed {
		p.verbs = append(p.verbs, closed)
	}
}

// Polygon adds a closed contour.
func (p *Path) Polygon(points ...Point) *Path {
	for i, point := range points {
		if i == 0 {
			p.MoveTo(point)
		} else {
			p.LineTo(point)
		}
	}
	p.Close()
	return p
}

// Arc adds a line to an arc of the unit circle as m maps it, and then the arc. Angles are in radians, clockwise.
func (p *Path) Arc(m Matrix, from, sweep float64) {
	on := func(angle float64) Point { return Point{math.Cos(angle), math.Sin(angle)} }
	if first := on(from).Mapped(m); p.Empty() {
		p.MoveTo(first)
	} else if first != p.Current() {
		p.LineTo(first)
	}
	pieces := math.Ceil(min(math.Abs(sweep), 2*math.Pi)/(math.Pi/2) - 1e-9)
	handle := 4.0 / 3 * math.Tan(sweep/pieces/4)
	for i := 0.0; i < pieces; i++ {
		a, b := on(from+sweep*i/pieces), on(from+sweep*(i+1)/pieces)
		p.CubicTo(Point{a.X - handle*a.Y, a.Y + handle*a.X}.Mapped(m), Point{b.X + handle*b.Y, b.Y - handle*b.X}.Mapped(m), b.Mapped(m))
	}
}

// Ellipse adds a closed contour.
func (p *Path) Ellipse(centre, radius Point) *Path {
	p.MoveTo(Point{centre.X + radius.X, centre.Y})
	p.Arc(Matrix{A: radius.X, D: radius.Y, E: centre.X, F: centre.Y}, 0, 2*math.Pi)
	p.Close()
	return p
}

// RoundRect adds a rectangle whose corners, clockwise from the top left, have radii.
func (p *Path) RoundRect(r Rect, radii [4]Point) *Path {
	for i, toward := range [...]Point{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
		corner, radius := Point{r.X + toward.X*r.Width, r.Y + toward.Y*r.Height}, radii[i]
		if radius.X <= 0 || radius.Y <= 0 {
			radius = Point{}
		}
		if i == 0 {
			p.MoveTo(Point{corner.X, corner.Y + radius.Y})
		}
		if radius.X > 0 {
			centre := Point{corner.X + (1-2*toward.X)*radius.X, corner.Y + (1-2*toward.Y)*radius.Y}
			p.Arc(Matrix{A: radius.X, D: radius.Y, E: centre.X, F: centre.Y}, math.Pi*float64(i+2)/2, math.Pi/2)
		} else if i > 0 {
			p.LineTo(corner)
		}
	}
	p.Close()
	return p
}

// Append adds the contours of another path, as m maps them.
func (p *Path) Append(other *Path, m Matrix) *Path {
	if points := other.points; len(points) > 0 {
		p.verbs, p.start = append(p.verbs, other.verbs...), other.start.Mapped(m)
		p.points = slices.Grow(p.points, len(points))
		for _, point := range points {
			p.points = append(p.points, point.Mapped(m))
		}
	}
	return p
}

// tolerance is how far, in pixels, a line may stray from the curve that it stands for.
const tolerance = 0.08

// contours calls visit with each contour as m maps it, its curves turned into lines that are exact enough to be
// magnified by zoom. The slice is reused.
func (p *Path) contours(m Matrix, zoom float64, visit func(points []Point, isClosed bool)) {
	flat, rest := make([]Point, 0, 64), p.points
	finish := func(isClosed bool) {
		if len(flat) > 1 || isClosed {
			visit(flat, isClosed)
		}
		flat = flat[:0]
	}
	next := func() Point {
		point := rest[0].Mapped(m)
		rest = rest[1:]
		return Point{bounded(point.X), bounded(point.Y)}
	}
	for _, v := range p.verbs {
		switch v {
		case move:
			finish(false)
			flat = append(flat, next())
		case line:
			flat = append(flat, next())
		case cubic:
			flat = appendCubic(flat, [4]Point{flat[len(flat)-1], next(), next(), next()}, tolerance/zoom)
		case closed:
			finish(true)
		}
	}
	finish(false)
}

// appendCubic cuts a curve into as many lines as Wang's formula asks for.
func appendCubic(flat []Point, c [4]Point, tolerance float64) []Point {
	bend := max(c[0].minus(c[1].times(2)).plus(c[2]).length(), c[1].minus(c[2].times(2)).plus(c[3]).length())
	steps := min(math.Ceil(math.Sqrt(0.75*bend/tolerance)), 200)
	for i := 1.0; i < steps; i++ {
		t := i / steps
		a, b, d := lerp(c[0], c[1], t), lerp(c[1], c[2], t), lerp(c[2], c[3], t)
		flat = append(flat, lerp(lerp(a, b, t), lerp(b, d, t), t))
	}
	return append(flat, c[3])
}

// Bounds returns the least rectangle around the path as m maps it.
func (p *Path) Bounds(m Matrix) Rect {
	least, most := Point{far, far}, Point{-far, -far}
	p.contours(m, 4, func(points []Point, _ bool) {
		for _, point := range points {
			least, most = Point{min(least.X, point.X), min(least.Y, point.Y)}, Point{max(most.X, point.X), max(most.Y, point.Y)}
		}
	})
	if least.X > most.X {
		return Rect{}
	}
	return Rect{least.X, least.Y, most.X - least.X, most.Y - least.Y}
}

// Length returns the length of all the contours.
func (p *Path) Length() (length float64) {
	p.lines(func(from, to Point) { length += to.minus(from).length() })
	return length
}

func (p *Path) lines(visit func(from, to Point)) {
	p.contours(value.Identity(), 50, func(points []Point, isClosed bool) {
		for i := 1; i < len(points) || isClosed && i == len(points); i++ {
			visit(points[i-1], points[i%len(points)])
		}
	})
}

// PointAt returns the point at a distance along the path, or else the nearest end, and the angle of the path there.
func (p *Path) PointAt(distance float64) (at Point, angle float64) {
	at, distance = p.start, max(distance, 0)
	p.lines(func(from, to Point) {
		if length := to.minus(from).length(); distance >= 0 && length > 0 {
			at, angle = lerp(from, to, min(distance/length, 1)), math.Atan2(to.Y-from.Y, to.X-from.X)
			distance -= length
		}
	})
	return at, angle
}
