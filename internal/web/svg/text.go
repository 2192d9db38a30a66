package svg

import (
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/value"
	"wraith/internal/web/font"
	"wraith/internal/web/raster"
)

// run is text of one element, on a baseline that starts at a point.
type run struct {
	of    *node
	text  string
	font  *font.Font
	at    raster.Point
	width float64
}

func (r run) box() raster.Rect {
	return raster.Rect{X: r.at.X, Y: r.at.Y - r.font.Ascent, Width: r.width, Height: r.font.Ascent + r.font.Descent}
}

func (p *painter) fontOf(n *node) *font.Font {
	description := font.Description{
		Size: n.holder("font-size").FontSize(), Weight: n.inherited("font-weight")[0].Number, Italic: !n.inherited("font-style").Has("normal"),
	}
	for _, family := range n.inherited("font-family").Split(",") {
		description.Families = append(description.Families, family[0].Text)
	}
	return p.Fonts.Font(description)
}

// typesetter places the runs of a <text>. A chunk is those since the last absolute position.
type typesetter struct {
	*painter
	runs       []run
	chunk      int
	pen        raster.Point
	afterSpace bool
}

// https://svgwg.org/svg2-draft/text.html#TextLayoutAlgorithm, with one position for each element.
func (p *painter) layOutText(n *node) []run {
	t := typesetter{painter: p, afterSpace: true}
	t.element(n)
	t.anchor()
	return t.runs
}

func (t *typesetter) element(n *node) {
	if n.HasAttr("x") || n.HasAttr("y") {
		t.anchor()
	}
	t.pen = raster.Point{X: n.lengthOr("x", t.pen.X) + n.length("dx"), Y: n.lengthOr("y", t.pen.Y) + n.length("dy")}
	for child := range n.Children() {
		if child.IsText() {
			t.text(n, child.Data())
		} else if kind := name(child); kind == "tspan" || kind == "a" || kind == "textPath" {
			if inner := n.child(child); inner.style.Display() != "none" {
				t.element(inner)
			}
		}
	}
}

func (t *typesetter) text(n *node, data string) {
	text := strings.Map(func(r rune) rune {
		wasAfterSpace := t.afterSpace
		if t.afterSpace = ascii.IsSpace(r); t.afterSpace && wasAfterSpace {
			return -1
		} else if t.afterSpace {
			return ' '
		}
		return r
	}, data)
	if text == "" {
		return
	}
	r := run{of: n, text: text, font: t.fontOf(n), at: t.pen}
	switch n.inherited("dominant-baseline").Keyword() {
	case "middle":
		r.at.Y += r.font.XHeight / 2
	case "central":
		r.at.Y += (r.font.Ascent - r.font.Descent) / 2
	case "hanging":
		r.at.Y += 0.8 * r.font.Ascent
	case "text-before-edge":
		r.at.Y += r.font.Ascent
	case "text-after-edge", "ideographic":
		r.at.Y -= r.font.Descent
	}
	r.width = r.font.Width(text, font.Spacing{})
	t.runs, t.pen.X = append(t.runs, r), t.pen.X+r.width
}

// anchor ends a chunk, and moves it as text-anchor says.
func (t *typesetter) anchor() {
	chunk := t.runs[t.chunk:]
	if t.chunk = len(t.runs); len(chunk) == 0 {
		return
	}
	last := &chunk[len(chunk)-1]
	last.width = last.font.Width(strings.TrimRight(last.text, " "), font.Spacing{})
	shift := last.at.X + last.width - chunk[0].at.X
	switch chunk[0].of.inherited("text-anchor").Keyword() {
	case "start":
		return
	case "middle":
		shift /= 2
	}
	for i := range chunk {
		chunk[i].at.X -= shift
	}
}

func (p *painter) drawText(on *raster.Surface, n *node, m raster.Matrix) {
	if name(n.Node) == "foreignObject" {
		p.drawLabel(on, n, m)
		return
	}
	for _, r := range p.layOutText(n) {
		if r.of.inherited("visibility").Keyword() != "visible" {
			continue
		}
		text, placed := r.shaped(), value.Identity().Translated(r.at.X, r.at.Y)
		on.FillText(text, m.Times(placed), p.source(on, r.of, "fill", m))
		if !r.of.inherited("stroke").Has("none") {
			p.stroke(on, r.of, new(raster.Path).Append(text.Path(), placed), m)
		}
	}
}

func (r run) shaped() raster.Text {
	return raster.Text{Glyphs: r.font.Shape(r.text, false, font.Spacing{}), Size: r.font.Size}
}

// drawLabel draws the text of a <foreignObject> on one line in its middle, which is how diagrams use it.
func (p *painter) drawLabel(on *raster.Surface, n *node, m raster.Matrix) {
	box, inner := p.bounds(n), n
	for inner.FirstElementChild() != nil {
		inner = inner.child(inner.FirstElementChild())
	}
	r := run{text: strings.Join(strings.Fields(n.TextContent()), " "), font: p.fontOf(inner)}
	x, y := box.X+max(0, box.Width-r.font.Width(r.text, font.Spacing{}))/2, box.Y+(box.Height+r.font.Ascent-r.font.Descent)/2
	on.Narrow(raster.Shape{Path: box.Path(), Matrix: m}).FillText(r.shaped(), m.Translated(x, y), raster.SolidOf(inner.style.Color("color").NRGBA(), 1))
}
