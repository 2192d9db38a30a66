package svg

import (
	"math"
	"strconv"
	"strings"

	"wraith/internal/web/css/value"
	"wraith/internal/web/raster"
)

// reader takes numbers from the text of an attribute. After the first that is missing, it has failed.
type reader struct {
	text   string
	failed bool
}

func (r *reader) skip() { r.text = strings.TrimLeft(r.text, " \t\r\n\f,") }

func (r *reader) number() float64 {
	r.skip()
	end := 0
	take := func(set string, most int) bool {
		start := end
		for end < len(r.text) && end-start < most && strings.IndexByte(set, r.text[end]) >= 0 {
			end++
		}
		return end > start
	}
	const digits = "0123456789"
	take("+-", 1)
	take(digits, len(r.text))
	take(".", 1)
	take(digits, len(r.text))
	if mantissa := end; take("eE", 1) {
		if take("+-", 1); !take(digits, len(r.text)) {
			end = mantissa
		}
	}
	n, err := strconv.ParseFloat(r.text[:end], 64)
	r.text, r.failed = r.text[end:], r.failed || err != nil
	return n
}

func (r *reader) flag() bool {
	if r.skip(); r.text == "" || r.text[0] != '0' && r.text[0] != '1' {
		r.failed = true
		return false
	}
	set := r.text[0] == '1'
	r.text = r.text[1:]
	return set
}

// Numbers reads a list of numbers, as far as it is valid.
func Numbers(text string) (list []float64) {
	r := reader{text: text}
	for n := r.number(); !r.failed; n = r.number() {
		list = append(list, n)
	}
	return list
}

// ParsePath parses path data, up to its first error.
//
// https://svgwg.org/svg2-draft/paths.html#PathData
func ParsePath(data string) *raster.Path {
	p := pathParser{reader: reader{text: data}, path: new(raster.Path)}
	var command byte
	for p.skip(); p.text != ""; p.skip() {
		if c := p.text[0]; c >= 'A' {
			command, p.text = c, p.text[1:]
		} else if command|0x20 == 'm' {
			command-- // further points are lines
		} else if command|0x20 == 'z' {
			break
		}
		before := *p.path
		if p.segment(command); p.failed || before.Empty() && command|0x20 != 'm' {
			return &before
		}
	}
	return p.path
}

type pathParser struct {
	reader
	path *raster.Path
	// control is the last control point of the last segment, and curve its kind: 'c', 'q' or 0.
	control raster.Point
	curve   byte
}

func (p *pathParser) segment(command byte) {
	at, origin, last := p.path.Current(), raster.Point{}, p.curve
	if p.curve = 0; command >= 'a' {
		origin = at
	}
	point := func() raster.Point { return raster.Point{X: origin.X + p.number(), Y: origin.Y + p.number()} }
	firstControl := func(curve byte) raster.Point {
		if p.curve = curve; command|0x20 == curve {
			return point()
		} else if last != curve {
			return at
		}
		return raster.Point{X: 2*at.X - p.control.X, Y: 2*at.Y - p.control.Y}
	}
	switch command | 0x20 {
	case 'm':
		p.path.MoveTo(point())
	case 'l':
		p.path.LineTo(point())
	case 'h':
		p.path.LineTo(raster.Point{X: origin.X + p.number(), Y: at.Y})
	case 'v':
		p.path.LineTo(raster.Point{X: at.X, Y: origin.Y + p.number()})
	case 'c', 's':
		first := firstControl('c')
		p.control = point()
		p.path.CubicTo(first, p.control, point())
	case 'q', 't':
		p.control = firstControl('q')
		p.path.QuadTo(p.control, point())
	case 'a':
		arcTo(p.path, math.Abs(p.number()), math.Abs(p.number()), p.number()*degree, p.flag(), p.flag(), point())
	case 'z':
		p.path.Close()
	default:
		p.failed = true
	}
}

const degree = math.Pi / 180

// https://svgwg.org/svg2-draft/implnote.html#ArcConversionEndpointToCenter
func arcTo(path *raster.Path, rx, ry, rotation float64, large, clockwise bool, to raster.Point) {
	// In the space of toUser the ellipse is the unit circle.
	toUser := value.Identity().Rotated(rotation).Scaled(rx, ry)
	toUnit, ok := toUser.Inverse()
	if !ok || to == path.Current() {
		path.LineTo(to)
		return
	}
	a, b := path.Current().Mapped(toUnit), to.Mapped(toUnit)
	dx, dy := (b.X-a.X)/2, (b.Y-a.Y)/2
	half := math.Hypot(dx, dy)
	radius := max(1, half)
	away := math.Sqrt(radius*radius-half*half) / half
	if large == clockwise {
		away = -away
	}
	cx, cy := a.X+dx-away*dy, a.Y+dy+away*dx
	from := math.Atan2(a.Y-cy, a.X-cx)
	sweep := math.Mod(math.Atan2(b.Y-cy, b.X-cx)-from+2*math.Pi, 2*math.Pi)
	if !clockwise {
		sweep -= 2 * math.Pi
	}
	path.Arc(toUser.Translated(cx, cy).Scaled(radius, radius), from, sweep)
}

// ParseTransform parses a transform attribute. An invalid one changes nothing.
func ParseTransform(text string) raster.Matrix {
	m := value.Identity()
	for call := range strings.SplitSeq(text, ")") {
		name, list, _ := strings.Cut(call, "(")
		args := Numbers(list)
		count := len(args)
		args = append(args, 0, 0, 0)
		switch name = strings.Trim(name, " \t\r\n\f,"); {
		case name == "":
		case name == "matrix" && count == 6:
			m = m.Times(raster.Matrix{A: args[0], B: args[1], C: args[2], D: args[3], E: args[4], F: args[5]})
		case name == "translate" && count > 0:
			m = m.Translated(args[0], args[1])
		case name == "scale" && count > 0:
			m = m.Scaled(args[0], args[min(1, count-1)])
		case name == "rotate" && count > 0:
			m = m.Translated(args[1], args[2]).Rotated(args[0]*degree).Translated(-args[1], -args[2])
		case name == "skewX" && count == 1:
			m = m.Times(raster.Matrix{A: 1, C: math.Tan(args[0] * degree), D: 1})
		case name == "skewY" && count == 1:
			m = m.Times(raster.Matrix{A: 1, B: math.Tan(args[0] * degree), D: 1})
		default:
			return value.Identity()
		}
	}
	return m
}
