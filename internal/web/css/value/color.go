package value

import (
	"cmp"
	"image/color"
	"math"
	"strconv"

	"wraith/internal/web/css/syntax"
)

// Color is a colour in some space. A channel that is missing ("none") is NaN.
type Color struct {
	Space    Space
	Channels [3]float64
	Alpha    float64
	legacy   bool          // it is serialized as rgb() or rgba()
	written  string        // how it is serialized, when that is not by its channels
	deferred *syntax.Value // its source, when that depends on currentcolor
	dark     *Color        // what it is in the dark scheme, if that is another
	inDark   bool          // it is such a colour
}

// RGBA returns an sRGB colour.
func RGBA(r, g, b uint8, alpha float64) *Color {
	return &Color{Channels: vector{float64(r) / 255, float64(g) / 255, float64(b) / 255}, Alpha: alpha, legacy: true}
}

// DependsOnCurrent reports whether c is currentcolor, or is made from it.
func (c *Color) DependsOnCurrent() bool { return c.deferred != nil }

// Resolve returns c as it is where currentcolor is current.
func (c *Color) Resolve(current *Color) *Color {
	if c.deferred == nil {
		return c
	}
	p := colorParser{current: current, dark: c.inDark}
	resolved := *cmp.Or(p.parse(c.deferred), current)
	resolved.written = ""
	return &resolved
}

// NRGBA returns c in sRGB, clipped to its gamut.
func (c *Color) NRGBA() color.NRGBA {
	v := convert(c.Channels, c.Space, SRGB)
	return color.NRGBA{R: toByte(v[0]), G: toByte(v[1]), B: toByte(v[2]), A: toByte(c.Alpha)}
}

func toByte(n float64) uint8 { return uint8(max(0, min(noneAsZero(n), 1))*255 + 0.5 + 1e-9) }

// https://drafts.csswg.org/css-color-4/#serializing-color-values
func (c *Color) String() string {
	if c.written != "" {
		return c.written
	}
	if c.legacy {
		rgb := c.NRGBA()
		text := strconv.Itoa(int(rgb.R)) + ", " + strconv.Itoa(int(rgb.G)) + ", " + strconv.Itoa(int(rgb.B))
		if rgb.A == 255 {
			return "rgb(" + text + ")"
		}
		alpha := math.Round(float64(rgb.A)/2.55) / 100
		if toByte(alpha) != rgb.A {
			alpha = math.Round(float64(rgb.A)/0.255) / 1000
		}
		return "rgba(" + text + ", " + syntax.FormatNumber(alpha) + ")"
	}
	text := spaceNames[c.Space] + "("
	if c.Space < Lab {
		text = "color(" + spaceNames[c.Space] + " "
	}
	text += formatChannel(c.Channels[0]) + " " + formatChannel(c.Channels[1]) + " " + formatChannel(c.Channels[2])
	if c.Alpha != 1 {
		text += " / " + formatChannel(c.Alpha)
	}
	return text + ")"
}

func formatChannel(n float64) string {
	if math.IsNaN(n) {
		return "none"
	}
	return syntax.FormatNumber(n)
}

// InDark returns c as it is where the colour scheme is dark.
func (c *Color) InDark() *Color { return cmp.Or(c.dark, c) }
