package css

import (
	"math"
	"strings"

	"wraith/internal/web/css/property"
	"wraith/internal/web/css/syntax"
	"wraith/internal/web/css/value"
	"wraith/internal/web/weburl"
)

const (
	mediumFontSize    = 16
	monospaceFontSize = 13
	maxFontSize       = 10000
)

// Chrome's sizes for the keywords in the family "monospace".
var (
	monospaceSizes       = [...]float64{9, 10, 12, 13, 16, 20, 26, 39}
	quirksMonospaceSizes = [...]float64{9, 9, 10, 13, 16, 20, 26, 40}
)

// fontSize is a font size, and the units that follow from it.
type fontSize struct {
	// base is the size where medium is 16px. If isRelative, it comes from a keyword by factors alone, and
	// shrinks for the family "monospace".
	base       float64
	isRelative bool
	// keyword counts from xx-small, which is 1, if a keyword alone gives the size.
	keyword int
	value.FontUnits
}

// fontUnits estimates a font's units by those of Times, Arial and Courier, so that styling never reads a font.
func fontUnits(size float64, families value.List) value.FontUnits {
	ex, ch, capital := 0.528, 0.556, 0.688
	switch {
	case families.Has("monospace"):
		ch, capital = 0.6, 0.659
	case len(families) <= 1 && !families.Has("sans-serif") || families.Has("serif"):
		ex, ch, capital = 0.459, 0.5, 0.655
	}
	return value.FontUnits{Em: size, Ex: ex * size, Ch: ch * size, Cap: capital * size, LineHeight: math.Round(1.15 * size)}
}

func (c *Style) fontSize() *fontSize {
	if c == nil {
		return &fontSize{mediumFontSize, true, 0, fontUnits(mediumFontSize, nil)}
	}
	if c.font == nil && c.heritage != c {
		c.font = c.heritage.fontSize()
	}
	if c.font != nil {
		return c.font
	}
	f := *c.parent.fontSize()
	if i, declared := c.find(property.Named("font-size")); declared {
		if v := c.specified(c.winners[i]); v != nil {
			f.resize(&v[0], c.parentUnits())
		} else if !c.inherits(c.winners[i]) {
			f.base, f.isRelative, f.keyword = mediumFontSize, true, 0
		}
	}
	size, families := f.base, c.Get("font-family")
	if f.isRelative && families.Keyword() == "monospace" {
		size *= monospaceFontSize / float64(mediumFontSize)
		if f.keyword > 0 && c.d.quirks() {
			size = quirksMonospaceSizes[f.keyword-1]
		} else if f.keyword > 0 {
			size = monospaceSizes[f.keyword-1]
		}
	}
	f.FontUnits = fontUnits(min(size, maxFontSize), families)
	c.font = &f
	return c.font
}

// resize turns the parent's size into that which t asks for.
func (f *fontSize) resize(t *value.Term, parent value.Context) {
	switch f.keyword = 0; {
	case t.Is("larger"):
		f.base *= 1.2
	case t.Is("smaller"):
		f.base /= 1.2
	case t.Is("math"):
	case t.Kind == value.Keyword:
		sizes := [...]float64{9, 10, 13, 16, 18, 24, 32, 48}
		index := syntax.WordIndex("xx-small x-small small medium large x-large xx-large xxx-large", t.Text)
		f.base, f.isRelative, f.keyword = sizes[index], true, index+1
	case t.In("em"):
		f.base *= t.Number
	case t.In("%"):
		f.base *= t.Number / 100
	default:
		f.base, f.isRelative = parent.Compute(value.List{*t})[0].Resolve(f.Em), false
	}
}

// parentUnits are those of font-size and line-height, which cannot be measured against themselves.
func (c *Style) parentUnits() value.Context {
	units := c.d.env.Units
	if c.parent != nil {
		units = c.parent.units()
	}
	if c.container != (value.Size{}) {
		units.Container = c.container
	}
	return units
}

func (c *Style) units() value.Context {
	units := c.d.env.Units
	units.Font, units.RootFont = c.fontSize().FontUnits, c.root.fontSize().FontUnits
	if c.container != (value.Size{}) {
		units.Container = c.container
	}
	return units
}

// LineHeight returns line-height in pixels.
func (c *Style) LineHeight() float64 {
	switch t := &c.Get("line-height")[0]; {
	case t.In(""):
		return t.Number * c.fontSize().Em
	case t.In("px"):
		return t.Number
	}
	return c.fontSize().LineHeight
}

func (c *Style) initial(p *property.Property) value.List {
	v := p.Initial()
	if v[0].Kind == value.ColorTerm {
		return c.d.env.Units.Compute(c.inScheme(v))
	}
	return v
}

// IsDark reports whether the element's colour scheme is the dark one.
//
// https://drafts.csswg.org/css-color-adjust-1/#color-scheme-resolution
func (c *Style) IsDark() bool {
	schemes := c.Get("color-scheme")
	if schemes.Has("normal") {
		schemes = c.d.pageSchemes
	}
	return schemes.Has("dark") && (c.d.env.Dark || !schemes.Has("light"))
}

// inScheme chooses the colours that depend on the scheme.
func (c *Style) inScheme(v value.List) value.List {
	return v.Map(func(t *value.Term) (value.Term, bool) {
		if t.Kind != value.ColorTerm || t.Color.InDark() == t.Color || !c.IsDark() {
			return value.Term{}, false
		}
		return value.Term{Kind: value.ColorTerm, Color: t.Color.InDark()}, true
	})
}

func needsUnits(v value.List) bool {
	for i := range v {
		if t := &v[i]; t.Kind == value.Numeric && t.Text != "px" && t.Text != "" && t.Text != "%" || needsUnits(t.Args) {
			return true
		}
	}
	return false
}

// absolute computes a specified value.
func (c *Style) absolute(w winner, v value.List) value.List {
	name, units := w.property.Name, c.d.env.Units
	if needsUnits(v) {
		if units = c.units(); name != "line-height" {
			units.Font.LineHeight, units.RootFont.LineHeight = c.LineHeight(), c.root.LineHeight()
		}
	}
	v = units.Compute(c.inScheme(v)).Map(func(t *value.Term) (value.Term, bool) {
		if t.Kind != value.URL || t.Text == "" || t.Text[0] == '#' || strings.HasPrefix(t.Text, "data:") {
			return value.Term{}, false
		}
		base := w.base
		if base == nil {
			base = c.d.baseURL()
		}
		url, err := weburl.Parse(t.Text, base)
		if err != nil {
			return value.Term{}, false
		}
		return value.Term{Kind: value.URL, Text: url.Href(false)}, true
	})
	switch t := &v[0]; name {
	case "color":
		return value.List{{Kind: value.ColorTerm, Color: t.Color.Resolve(c.inherited(w.property)[0].Color)}}
	case "line-height":
		if t.In("%") || t.Kind == value.Math {
			return value.Quantity(t.Resolve(c.fontSize().Em), "px")
		}
	case "font-weight":
		return value.Quantity(weight(t, c.inherited(w.property)), "")
	case "opacity", "fill-opacity", "stroke-opacity", "stop-opacity", "flood-opacity":
		return value.Quantity(max(0, min(t.Resolve(1), 1)), "")
	case "text-align":
		if inherited := c.inherited(w.property); strings.HasSuffix(t.Text, "match-parent") || t.Is("-internal-center") && !inherited.Has("start") {
			return inherited
		} else if t.Is("-internal-center") {
			return value.Word("center")
		}
	}
	return v
}

func (c *Style) inherited(p *property.Property) value.List {
	if c.parent == nil {
		return c.initial(p)
	}
	return c.parent.value(p)
}

// https://drafts.csswg.org/css-fonts-4/#relative-weights
func weight(t *value.Term, inherited value.List) float64 {
	parent := 400.0
	if len(inherited) > 0 && inherited[0].Kind == value.Numeric {
		parent = inherited[0].Number
	}
	switch {
	case t.Kind == value.Numeric:
		return max(1, min(t.Number, 1000))
	case t.Is("bold"), t.Is("bolder") && parent >= 350 && parent < 550, t.Is("lighter") && parent >= 750:
		return 700
	case t.Is("bolder") && parent >= 550:
		return max(parent, 900)
	case t.Is("lighter") && parent < 550:
		return min(parent, 100)
	}
	return 400
}

// Color returns the computed value of a colour property, with currentcolor resolved.
func (c *Style) Color(name string) *value.Color {
	current := c.Get("color")[0].Color
	if t := &c.Get(name)[0]; t.Kind == value.ColorTerm {
		return t.Color.Resolve(current)
	}
	return current
}
