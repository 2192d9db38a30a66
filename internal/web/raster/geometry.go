package raster

import (
	"image"
	"math"

	"wraith/internal/web/css/value"
)

// Matrix is an affine map.
type Matrix = value.Matrix

// Point is a position or an offset.
type Point struct{ X, Y float64 }

// Mapped returns where a map takes the point.
func (p Point) Mapped(m Matrix) Point { return Point{m.A*p.X + m.C*p.Y + m.E, m.B*p.X + m.D*p.Y + m.F} }

func (p Point) plus(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

func (p Point) minus(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

func (p Point) times(n float64) Point { return Point{p.X * n, p.Y * n} }

func (p Point) length() float64 { return math.Hypot(p.X, p.Y) }

func (p Point) dot(q Point) float64 { return p.X*q.X + p.Y*q.Y }

func (p Point) cross(q Point) float64 { return p.X*q.Y - p.Y*q.X }

func (p Point) unit() Point { return p.times(1 / p.length()) }

func lerp(p, q Point, t float64) Point { return p.plus(q.minus(p).times(t)) }

// Rect is a rectangle.
type Rect struct{ X, Y, Width, Height float64 }

// far bounds coordinates, so that they fit in an int and their differences stay exact.
const far = 1 << 28

// bounded turns NaN into 0.
func bounded(n float64) float64 {
	if math.IsNaN(n) {
		return 0
	}
	return max(-far, min(n, far))
}

// Pixels returns the pixels that r touches.
func (r Rect) Pixels() image.Rectangle {
	return image.Rect(int(math.Floor(bounded(r.X))), int(math.Floor(bounded(r.Y))), int(math.Ceil(bounded(r.X+r.Width))), int(math.Ceil(bounded(r.Y+r.Height))))
}

// RectOf returns the rectangle of some pixels.
func RectOf(r image.Rectangle) Rect {
	return Rect{float64(r.Min.X), float64(r.Min.Y), float64(r.Dx()), float64(r.Dy())}
}
