package raster

import (
	"image"
	"math"
	"slices"
)

// Rule says what is inside a path.
type Rule uint8

// The rules.
const (
	NonZero Rule = iota
	EvenOdd
)

// RuleNamed returns the rule that CSS and the canvas call name.
func RuleNamed(name string) Rule {
	if name == "evenodd" {
		return EvenOdd
	}
	return NonZero
}

// Shape is the inside of a path, as a matrix maps it to pixels.
type Shape struct {
	Path   *Path
	Matrix Matrix
	Rule   Rule
}

// Contains reports whether a point is inside the shape or on its edge.
func (s Shape) Contains(point Point) bool {
	winding, onEdge := 0, false
	s.Path.contours(s.Matrix, 4, func(points []Point, _ bool) {
		for i, a := range points {
			b := points[(i+1)%len(points)]
			side := b.minus(a).cross(point.minus(a))
			onEdge = onEdge || side == 0 && a.minus(point).dot(b.minus(point)) <= 0
			if a.Y <= point.Y && b.Y > point.Y && side > 0 {
				winding++
			} else if a.Y > point.Y && b.Y <= point.Y && side < 0 {
				winding--
			}
		}
	})
	return onEdge || winding != 0 && (s.Rule == NonZero || winding%2 != 0)
}

// wholePixels returns the pixels of a shape that is a rectangle along their edges.
func (s Shape) wholePixels() (image.Rectangle, bool) {
	if !slices.Equal(s.Path.verbs, []verb{move, line, line, line, closed}) {
		return image.Rectangle{}, false
	}
	var corners [4]image.Point
	for i, point := range s.Path.points {
		point = point.Mapped(s.Matrix)
		x, y := math.Round(bounded(point.X)), math.Round(bounded(point.Y))
		if corners[i] = image.Pt(int(x), int(y)); math.Abs(x-point.X)+math.Abs(y-point.Y) > 1.0/512 {
			return image.Rectangle{}, false
		}
	}
	a, c := corners[0], corners[2]
	return image.Rectangle{a, c}.Canon(), corners[1] == image.Pt(c.X, a.Y) && corners[3] == image.Pt(a.X, c.Y)
}
