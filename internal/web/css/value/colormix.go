package value

import (
	"math"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/syntax"
)

// https://drafts.csswg.org/css-color-5/#color-mix
func (p *colorParser) mix(parts [][]syntax.Value) *Color {
	space, way, ok := OKLab, "", true
	if method := parts[0]; len(method) > 1 && method[0].Is("in") {
		space, ok = SpaceNamed(method[1].Keyword())
		if len(method) > 2 {
			way = method[2].Keyword()
			ok = ok && len(method) == 4 && method[3].Is("hue") && ascii.HasToken("shorter longer increasing decreasing", way)
		}
		parts = parts[1:]
	}
	if !ok || len(parts) != 2 {
		return nil
	}
	a, shareA := p.ingredient(parts[0])
	b, shareB := p.ingredient(parts[1])
	switch {
	case a == nil || b == nil:
		return nil
	case shareA < 0 && shareB < 0:
		shareA, shareB = 0.5, 0.5
	case shareA < 0:
		shareA = 1 - shareB
	case shareB < 0:
		shareB = 1 - shareA
	case shareA+shareB == 0:
		return nil
	}
	c := Interpolate(a, b, shareB/(shareA+shareB), space, way)
	c.Alpha *= min(shareA+shareB, 1)
	return c.serializable()
}

// ingredient parses a colour and its share of a mix, which is negative if it is left out.
func (p *colorParser) ingredient(in []syntax.Value) (*Color, float64) {
	if len(in) == 1 {
		return p.parse(&in[0]), -1
	}
	for i := 0; len(in) == 2 && i < 2; i++ {
		if share, ok := channel(&in[i], 1); ok && in[i].Kind != syntax.Number && share >= 0 && share <= 1 {
			return p.parse(&in[1-i]), share
		}
	}
	return nil, 0
}

// Interpolate returns the colour at the fraction t of the way from a to b. Hues go round by way:
// "shorter" (or ""), "longer", "increasing" or "decreasing".
//
// https://drafts.csswg.org/css-color-4/#interpolation
func Interpolate(a, b *Color, t float64, space Space, way string) *Color {
	fill := func(x, y float64) (float64, float64) {
		if math.IsNaN(x) {
			return y, y
		} else if math.IsNaN(y) {
			return x, x
		}
		return x, y
	}
	from, to := convert(a.Channels, a.Space, space), convert(b.Channels, b.Space, space)
	alphaA, alphaB := fill(a.Alpha, b.Alpha)
	c := &Color{Space: space, Alpha: alphaA + (alphaB-alphaA)*t}
	for i := range c.Channels {
		x, y := fill(from[i], to[i])
		switch {
		case i == space.hue():
			c.Channels[i] = wrapDegrees(x + hueTravel(wrapDegrees(y-x), way)*t)
		case c.Alpha > 0:
			c.Channels[i] = (x*alphaA*(1-t) + y*alphaB*t) / c.Alpha
		default:
			c.Channels[i] = x + (y-x)*t
		}
	}
	return c
}

func hueTravel(forward float64, way string) float64 {
	if way == "increasing" || way == "longer" && forward >= 180 || (way == "" || way == "shorter") && forward <= 180 ||
		way == "decreasing" && forward == 0 {
		return forward
	}
	return forward - 360
}
