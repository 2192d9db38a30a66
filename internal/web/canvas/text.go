package canvas

import (
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/property"
	"wraith/internal/web/css/value"
	"wraith/internal/web/font"
	"wraith/internal/web/raster"
)

// defaultSize is that of a canvas's font, and what relative lengths are measured against.
const defaultSize = 10

// longhands returns the computed values that a property sets, or nil if text is not a plain value of it.
func longhands(name, text string) map[string]value.List {
	units, values := value.Context{Font: value.FontUnits{Em: defaultSize}, RootFont: value.FontUnits{Em: 16}}, map[string]value.List{}
	for _, d := range property.Parse(name, text, false) {
		if d.Value == nil || value.IsWideKeyword(d.Value.Keyword()) {
			return nil
		}
		values[d.Name] = units.Compute(d.Value)
	}
	return values
}

// fontValue is a value of font.
type fontValue struct {
	font.Description
	written, serialized string
}

// Font serializes the font.
func (s *State) Font() string {
	if s.font == nil {
		return "10px sans-serif"
	}
	return s.font.serialized
}

// SetFont sets the font, if text is valid.
func (s *State) SetFont(text string) {
	if s.font != nil && s.font.written == text {
		return
	}
	values := longhands("font", text)
	if len(values) == 0 {
		return
	}
	f := &fontValue{written: text, Description: font.Description{Size: 16, Italic: !values["font-style"].Has("normal")}}
	if size := &values["font-size"][0]; size.IsQuantity() {
		f.Size = min(size.Resolve(defaultSize), 10000)
	}
	if f.Weight = values["font-weight"][0].Number; strings.HasPrefix(values["font-weight"].Keyword(), "bold") {
		f.Weight = 700
	}
	for _, family := range values["font-family"].Split(",") {
		f.Families = append(f.Families, family[0].Text)
	}
	for name := range strings.FieldsSeq("font-style font-weight font-variant-caps") {
		if text := values[name].String(); text != "normal" && text != "400" {
			f.serialized += text + " "
		}
	}
	f.serialized += value.Quantity(f.Size, "px").String() + " " + values["font-family"].String()
	s.font = f
}

// IsSpacing reports whether text is a value of letterSpacing and wordSpacing.
func IsSpacing(text string) bool { return longhands("outline-offset", text)["outline-offset"] != nil }

func (c *Context) spacing(text string, size float64) float64 {
	if text == "0px" {
		return 0
	}
	length := longhands("outline-offset", text)["outline-offset"][0].Number
	if strings.HasSuffix(text, "em") && !strings.HasSuffix(text, "rem") {
		length *= size / defaultSize
	}
	return length
}

// line is text as https://html.spec.whatwg.org/multipage/canvas.html#text-preparation-algorithm places it.
type line struct {
	text    string
	font    *font.Font
	spacing font.Spacing
	rtl     bool
	width   float64
	// start is that of the alphabetic baseline, from the point at which the text is drawn.
	start raster.Point
}

func (c *Context) prepare(text string) line {
	description := font.Description{Families: []string{"sans-serif"}, Size: defaultSize}
	if c.font != nil {
		description = c.font.Description
	}
	l := line{font: c.fonts().Font(description), rtl: c.Direction == "rtl", text: strings.Map(func(r rune) rune {
		if ascii.IsSpace(r) {
			return ' '
		}
		return r
	}, text)}
	l.spacing = font.Spacing{Letter: c.spacing(c.LetterSpacing, description.Size), Word: c.spacing(c.WordSpacing, description.Size)}
	l.width = l.font.Width(l.text, l.spacing)
	if align := c.TextAlign; align == "center" {
		l.start.X = -l.width / 2
	} else if align == "right" || align == "end" && !l.rtl || align == "start" && l.rtl {
		l.start.X = -l.width
	}
	// The em square is shared between ascent and descent in their ratio.
	top := l.font.Size * l.font.Ascent / max(l.font.Ascent+l.font.Descent, 1)
	switch c.TextBaseline {
	case "top":
		l.start.Y = top
	case "hanging":
		l.start.Y = 0.8 * l.font.Ascent
	case "middle":
		l.start.Y = top - l.font.Size/2
	case "bottom":
		l.start.Y = top - l.font.Size
	case "ideographic":
		l.start.Y = -l.font.Descent
	}
	return l
}

func (l line) shaped() raster.Text {
	return raster.Text{Glyphs: l.font.Shape(l.text, l.rtl, l.spacing), Size: l.font.Size}
}

// placed returns the map from the line to the canvas's coordinates, squeezed to a width if that is given.
func (l line) placed(x, y float64, maxWidth *float64) (raster.Matrix, bool) {
	squeeze := 1.0
	if maxWidth != nil && !(*maxWidth >= l.width) {
		squeeze = *maxWidth / l.width
	}
	return value.Identity().Translated(x, y).Scaled(squeeze, 1).Translated(l.start.X, l.start.Y), finite(x, y) && squeeze > 0
}

// FillText is fillText.
func (c *Context) FillText(text string, x, y float64, maxWidth *float64) {
	l := c.prepare(text)
	if placed, ok := l.placed(x, y, maxWidth); ok {
		m := c.Matrix.Times(placed)
		c.paint(c.FillStyle, len(text), func(on *raster.Surface, source raster.Source) { on.FillText(l.shaped(), m, source) })
	}
}

// StrokeText is strokeText.
func (c *Context) StrokeText(text string, x, y float64, maxWidth *float64) {
	l, pen, m := c.prepare(text), c.Pen, c.Matrix
	if placed, ok := l.placed(x, y, maxWidth); ok {
		c.paint(c.StrokeStyle, len(text), func(on *raster.Surface, source raster.Source) {
			on.Fill(pen.Stroke(new(raster.Path).Append(l.shaped().Path(), placed), m), source)
		})
	}
}

// Metrics is a TextMetrics.
type Metrics struct {
	line
	ink *raster.Rect
}

// Measure is measureText.
func (c *Context) Measure(text string) *Metrics { return &Metrics{line: c.prepare(text)} }

// Width returns the advance of the text.
func (m *Metrics) Width() float64 { return m.width }

// Ink returns the box around the glyphs, from the point at which the text is drawn.
func (m *Metrics) Ink() raster.Rect {
	if m.ink == nil {
		m.ink = new(m.shaped().Path().Bounds(value.Identity().Translated(m.start.X, m.start.Y)))
	}
	return *m.ink
}

// Ascent returns how far the font reaches above that point.
func (m *Metrics) Ascent() float64 { return m.font.Ascent - m.start.Y }

// Descent returns how far it reaches below.
func (m *Metrics) Descent() float64 { return m.font.Descent + m.start.Y }

// Baseline returns how far the alphabetic baseline is above that point.
func (m *Metrics) Baseline() float64 { return -m.start.Y }
