package value

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/syntax"
)

// ParseColor parses the text of a <color>, or returns nil.
func ParseColor(text string) *Color {
	if in := syntax.Parse(text); len(in) == 1 {
		return parseColor(&in[0])
	}
	return nil
}

func parseColor(v *syntax.Value) *Color {
	p := colorParser{current: RGBA(0, 0, 0, 1)}
	c := p.whole(v)
	if p.dark = true; c != nil && p.usedScheme {
		c.dark = p.whole(v)
	}
	return c
}

func (p *colorParser) whole(v *syntax.Value) *Color {
	parsed := p.parse(v)
	if parsed == nil {
		return nil
	}
	c := *parsed
	if c.inDark = p.dark; p.usedCurrent {
		c.deferred = v
	}
	if v.Kind == syntax.Ident {
		c.written = v.Keyword()
	} else if p.derived {
		c.written = v.Source
	}
	return &c
}

type colorParser struct {
	current                                *Color
	dark, usedCurrent, usedScheme, derived bool
}

func (p *colorParser) parse(v *syntax.Value) *Color {
	switch {
	case v.Kind == syntax.Hash:
		return hexColor(v.Text)
	case v.Is("currentcolor"):
		p.usedCurrent = true
		return p.current
	case v.Kind == syntax.Ident:
		if dark := findColor(darkSystemColors, v.Text); dark != nil {
			if p.usedScheme = true; p.dark {
				return dark
			}
		}
		return cmp.Or(NamedColor(v.Text), findColor(systemColors, v.Text))
	case v.IsFunction("color-mix"):
		p.derived = true
		return p.mix(syntax.Split(v.Children, ','))
	case v.IsFunction("light-dark"):
		p.derived, p.usedScheme = true, true
		if in := v.Children; len(in) == 3 && in[1].IsDelim(',') {
			if light, dark := p.parse(&in[0]), p.parse(&in[2]); light != nil && dark != nil && p.dark {
				return dark
			} else if dark != nil {
				return light
			}
		}
	case v.Kind == syntax.Function:
		return p.function(ascii.Lower(v.Text), v.Children)
	}
	return nil
}

// NamedColor returns the colour that has the name, in any case, or nil.
func NamedColor(name string) *Color { return findColor(namedColors, name) }

func findColor(table, name string) *Color {
	_, rest, found := strings.Cut(table, " "+ascii.Lower(name)+"#")
	if !found {
		return nil
	}
	digits, _ := syntax.NextWord(rest)
	return hexColor(digits)
}

func hexColor(digits string) *Color {
	n, err := strconv.ParseUint(digits, 16, 32)
	if err != nil {
		return nil
	}
	switch len(digits) {
	case 3:
		n = n<<4 | 0xf
		fallthrough
	case 4:
		n = (n&0xf000<<12 | n&0xf00<<8 | n&0xf0<<4 | n&0xf) * 0x11
	case 6:
		n = n<<8 | 0xff
	case 8:
	default:
		return nil
	}
	return RGBA(uint8(n>>24), uint8(n>>16), uint8(n>>8), float64(uint8(n))/255)
}

// notation describes the channels of a colour function.
type notation struct {
	space  Space
	names  string // of the channels, in the relative syntax
	full   vector // what 100% stands for
	scale  float64
	legacy bool
}

func notationOf(function string) (notation, bool) {
	switch function {
	case "rgb", "rgba":
		return notation{SRGB, "r g b", vector{255, 255, 255}, 255, true}, true
	case "hsl", "hsla":
		return notation{HSL, "h s l", vector{0, 100, 100}, 1, true}, true
	case "hwb":
		return notation{HWB, "h w b", vector{0, 100, 100}, 1, true}, true
	case "lab":
		return notation{Lab, "l a b", vector{100, 125, 125}, 1, false}, true
	case "lch":
		return notation{LCH, "l c h", vector{100, 150, 0}, 1, false}, true
	case "oklab":
		return notation{OKLab, "l a b", vector{1, 0.4, 0.4}, 1, false}, true
	case "oklch":
		return notation{OKLCH, "l c h", vector{1, 0.4, 0}, 1, false}, true
	}
	return notation{SRGB, "r g b", vector{1, 1, 1}, 1, false}, function == "color"
}

func (p *colorParser) function(name string, in []syntax.Value) *Color {
	n, ok := notationOf(name)
	if !ok || len(in) < 3 {
		return nil
	}
	var origin *Color
	if in[0].Is("from") {
		if origin, in = p.parse(&in[1]), in[2:]; origin == nil {
			return nil
		}
		p.derived = true
	}
	if name == "color" {
		if n.space, ok = SpaceNamed(in[0].Keyword()); !ok || n.space >= Lab {
			return nil
		}
		if in = in[1:]; n.space >= XYZD50 {
			n.names = "x y z"
		}
	}
	if origin != nil {
		return n.relative(origin, in)
	}
	if len(in) > 1 && in[1].IsDelim(',') {
		in = n.withoutCommas(in)
	}
	c := n.color(in, 1)
	if c != nil && n.legacy {
		c.Space, c.Channels, c.legacy = SRGB, convert(c.Channels, c.Space, SRGB), true
	}
	return c
}

// withoutCommas rewrites the old syntax of rgb() and hsl() in the new, or returns nil if it is invalid.
func (n notation) withoutCommas(in []syntax.Value) (out []syntax.Value) {
	for i, part := range syntax.Split(in, ',') {
		if len(part) != 1 || part[0].Kind == syntax.Ident || !n.legacy || n.space == HWB {
			return nil
		}
		v := part[0]
		if (i == 1 || i == 2) && v.Kind != syntax.Function && in[0].Kind != syntax.Function &&
			(n.space == SRGB && v.Kind != in[0].Kind || n.space == HSL && v.Kind != syntax.Percentage) {
			return nil
		}
		if i == 3 {
			out = append(out, syntax.Value{Kind: syntax.Delim, Text: "/"})
		}
		out = append(out, v)
	}
	return out
}

func (n notation) color(in []syntax.Value, alpha float64) *Color {
	c, ok := &Color{Space: n.space, Alpha: alpha}, len(in) == 3
	if len(in) == 5 && in[3].IsDelim('/') {
		c.Alpha, ok = channel(&in[4], 1)
		c.Alpha = max(0, min(c.Alpha, 1))
	}
	for i := 0; ok && i < 3; i++ {
		c.Channels[i], ok = channel(&in[i], n.full[i])
		c.Channels[i] /= n.scale
	}
	if !ok {
		return nil
	}
	if Lab <= n.space && n.space <= OKLCH {
		c.Channels[0] = max(0, min(c.Channels[0], n.full[0]))
	}
	if hue := n.space.hue(); hue >= 0 {
		c.Channels[hue], c.Channels[1] = wrapDegrees(c.Channels[hue]), max(0, c.Channels[1])
	}
	return c
}

// channel parses a channel for which 100% is full, or a hue if full is 0.
func channel(v *syntax.Value, full float64) (float64, bool) {
	if v.Is("none") {
		return math.NaN(), true
	}
	t, dimension := literal(v)
	if v.Kind == syntax.Function {
		t, dimension = mathParser{Percent}.parse(v)
	}
	if dimension != Scalar && (dimension != Angle || full != 0) && (dimension != Percent || full == 0) {
		return 0, false
	}
	return new(Context).Compute(List{t})[0].Resolve(full), true
}

// https://drafts.csswg.org/css-color-5/#relative-colors
func (n notation) relative(origin *Color, in []syntax.Value) *Color {
	channels := convert(origin.Channels, origin.Space, n.space)
	var substitute func(in []syntax.Value) []syntax.Value
	substitute = func(in []syntax.Value) (out []syntax.Value) {
		for _, v := range in {
			if i := syntax.WordIndex(n.names, v.Keyword()); i >= 0 {
				v.Kind, v.Number = syntax.Number, noneAsZero(channels[i])*n.scale
			} else if v.Is("alpha") {
				v.Kind, v.Number = syntax.Number, noneAsZero(origin.Alpha)
			}
			v.Children = substitute(v.Children)
			out = append(out, v)
		}
		return out
	}
	return n.color(substitute(in), origin.Alpha).serializable()
}

// serializable moves a derived colour out of the spaces that have no notation without rounding.
func (c *Color) serializable() *Color {
	if c != nil && c.Space >= HSL {
		c.Space, c.Channels = SRGB, convert(c.Channels, c.Space, SRGB)
	}
	return c
}
