package paint

import (
	"cmp"
	"image/color"
	"math"

	"wraith/internal/web/ascii"
	"wraith/internal/web/layout"
	"wraith/internal/web/raster"
)

// edge is how one side of a border or an outline looks.
type edge struct {
	style string
	color color.NRGBA
}

func (it item) side(side layout.Side) edge {
	prefix := "border-" + side.String()
	e := edge{it.Style.Keyword(prefix + "-style"), it.color(prefix + "-color")}
	// Without a colour of its own, a border with a relief is grey, as that of <hr> is.
	if t := it.Style.Get(prefix + "-color")[0]; e.hasRelief() && t.Color.DependsOnCurrent() {
		e.color = grey(0xee)
	}
	return e
}

func (e edge) hasRelief() bool { return ascii.HasToken("inset outset groove ridge", e.style) }

func (e edge) darkened() edge {
	brightest := float64(max(e.color.R, e.color.G, e.color.B, 1))
	by := max(0, brightest-84) / brightest
	e.color = color.NRGBA{uint8(float64(e.color.R) * by), uint8(float64(e.color.G) * by), uint8(float64(e.color.B) * by), e.color.A}
	return e
}

func (it item) borders() {
	if it.Border == (layout.Edges{}) {
		return
	}
	// Of border-image only a gradient is drawn, which is nearly all its use.
	if source := gradient(&it.Style.Get("border-image-source")[0], sizeOf(it.rect), it.Style.Color("color"), it.m.Translated(it.rect.X, it.rect.Y)); source != nil {
		it.on.Fill(ring(rounded{Rect: it.rect}, rounded{Rect: it.rect.Inset(it.Border)}, it.m), source)
		return
	}
	it.frame(it.borderBox(), it.Border, [4]edge{it.side(layout.Top), it.side(layout.Right), it.side(layout.Bottom), it.side(layout.Left)})
}

func (it item) outline() {
	e, width := edge{it.Style.Keyword("outline-style"), it.color("outline-color")}, it.Style.LineWidth("outline-width")
	box := it.borderBox().inset(around(-it.Style.Get("outline-offset")[0].Number))
	if e.style == "auto" {
		e.style, width, box = "solid", 2, box.inset(around(1))
		for i := range box.radii {
			box.radii[i] = layout.Point{X: max(box.radii[i].X, 1), Y: max(box.radii[i].Y, 1)}
		}
	}
	it.frame(box.inset(around(-width)), around(width), [4]edge{e, e, e, e})
}

func scaled(widths layout.Edges, by float64) layout.Edges {
	part := func(n float64) float64 { return math.Round(n * by) }
	return layout.Edges{Top: part(widths.Top), Right: part(widths.Right), Bottom: part(widths.Bottom), Left: part(widths.Left)}
}

// frame draws four sides inside a box.
func (it item) frame(box rounded, widths layout.Edges, edges [4]edge) {
	alike, first := true, edge{}
	for side, e := range edges {
		if widths.Of(layout.Side(side)) > 0 {
			first = cmp.Or(first, e)
			alike = alike && e == first && !e.hasRelief()
		}
	}
	if alike && (!first.isBroken() || box.radii != layout.Radii{} && widths == around(widths.Top)) {
		it.band(box, widths, first, layout.Top)
		return
	}
	for i, e := range edges {
		side, part := layout.Side(i), it
		switch {
		case widths.Of(side) == 0 || e.color.A == 0:
		case e.isBroken() && box.radii == layout.Radii{}:
			it.line(strip(box.Rect, widths, side), e)
		case e.style == "solid" && box.radii == layout.Radii{}:
			it.on.Fill(raster.Shape{Path: wedge(box, widths, side), Matrix: it.m}, solid(e.color))
		default:
			part.on = it.on.Narrow(raster.Shape{Path: wedge(box, widths, side), Matrix: it.m})
			part.band(box, widths, e, side)
		}
	}
}

func (e edge) isBroken() bool { return e.style == "dashed" || e.style == "dotted" }

// strip returns one side of a square frame, with both its corners.
func strip(r layout.Rect, widths layout.Edges, side layout.Side) layout.Rect {
	switch side {
	case layout.Top:
		r.Height = widths.Top
	case layout.Right:
		r.X, r.Width = r.Right()-widths.Right, widths.Right
	case layout.Bottom:
		r.Y, r.Height = r.Bottom()-widths.Bottom, widths.Bottom
	default:
		r.Width = widths.Left
	}
	return r
}

// wedge returns the part of a box that belongs to one side of its frame: up to the lines that split the corners.
func wedge(box rounded, widths layout.Edges, side layout.Side) *raster.Path {
	depth := 1.0 // in widths of the frame, which curves take further in
	if box.radii != (layout.Radii{}) {
		depth = max(1, min(box.Width/widths.Horizontal(), box.Height/widths.Vertical()))
	}
	corners := func(r layout.Rect) [4]raster.Point {
		return [...]raster.Point{{X: r.X, Y: r.Y}, {X: r.Right(), Y: r.Y}, {X: r.Right(), Y: r.Bottom()}, {X: r.X, Y: r.Bottom()}}
	}
	outer, inner := corners(box.Rect), corners(box.Inset(scaled(widths, depth)))
	return new(raster.Path).Polygon(outer[side], outer[(side+1)%4], inner[(side+1)%4], inner[side])
}

// band draws a whole frame in the look that it has on one side.
func (it item) band(box rounded, widths layout.Edges, e edge, side layout.Side) {
	fill := func(from, to float64, e edge) {
		it.on.Fill(ring(box.inset(scaled(widths, from)), box.inset(scaled(widths, to)), it.m), solid(e.color))
	}
	near, far := e.darkened(), e // of a sunken frame
	if (side == layout.Top || side == layout.Left) == (e.style == "outset" || e.style == "ridge") {
		near, far = far, near
	}
	switch width := widths.Of(side); {
	case e.style == "double" && max(widths.Horizontal(), widths.Vertical()) >= 3:
		fill(0, 1.0/3, e)
		fill(2.0/3, 1, e)
	case e.style == "inset" || e.style == "outset":
		fill(0, 1, near)
	case e.hasRelief():
		fill(0, 0.5, near)
		fill(0.5, 1, far)
	case e.isBroken():
		it.on.Fill(e.pen(width, 0).Stroke(box.inset(around(width/2)).addTo(new(raster.Path)), it.m), solid(e.color))
	default:
		fill(0, 1, e)
	}
}

// pen returns that of a dashed or dotted line. If it has a length, the gaps stretch so that it ends with a dash.
func (e edge) pen(width, length float64) raster.Pen {
	dash, gap := width, width
	if e.style == "dashed" && width < 3 {
		dash, gap = 3*width, 2*width
	} else if e.style == "dashed" {
		dash = 2 * width
	}
	if count := math.Round((length - dash) / (dash + gap)); count > 0 && (width > 1 || e.style == "dashed") {
		gap = (length-dash)/count - dash
	}
	if e.style == "dotted" && width > 3 {
		return raster.Pen{Width: width, Cap: "round", Dashes: []float64{0, dash + gap}, DashOffset: -width / 2}
	}
	return raster.Pen{Width: width, MiterLimit: 4, Dashes: []float64{dash, gap}}
}

// line draws a straight line that fills a rectangle.
func (it item) line(r layout.Rect, e edge) {
	if !e.isBroken() {
		it.fill(r, e.color)
		return
	}
	path := new(raster.Path)
	if r.Width >= r.Height {
		path.MoveTo(raster.Point{X: r.X, Y: r.Y + r.Height/2})
		path.LineTo(raster.Point{X: r.Right(), Y: r.Y + r.Height/2})
	} else {
		path.MoveTo(raster.Point{X: r.X + r.Width/2, Y: r.Y})
		path.LineTo(raster.Point{X: r.X + r.Width/2, Y: r.Bottom()})
	}
	it.on.Fill(e.pen(min(r.Width, r.Height), max(r.Width, r.Height)).Stroke(path, it.m), solid(e.color))
}
