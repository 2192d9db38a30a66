package paint

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css"
	"wraith/internal/web/css/value"
	"wraith/internal/web/layout"
	"wraith/internal/web/picture"
	"wraith/internal/web/raster"
)

// canvas paints the background that the root, or the body, gives to all of the page.
func (p *painter) canvas(on *raster.Surface, area layout.Rect) {
	box := p.tree.Canvas()
	it := item{&layout.Item{Box: box, Style: box.Style.CSS}, on, p.base, snap(p.tree.BoundingRect(p.tree.Root().Node), p.base)}
	if p.tree.Root().Style.CSS.IsDark() {
		on.Flood(solid(darkCanvas))
	}
	on.Flood(solid(it.color("background-color")))
	p.imageLayers(it, "background", &rounded{Rect: area.Outset(around(1))})
}

func (p *painter) decoration(it item) {
	if it.rect.Empty() && it.Style.Get("box-shadow").Has("none") {
		return
	}
	it.backdropFilter()
	it.outerShadows()
	if it.hasNativeFrame() {
		it.nativeFrame()
		return
	}
	if it.Box != p.tree.Canvas() {
		clips := it.Style.Get("background-clip")
		if color, clip := solid(it.color("background-color")), clips[len(clips)-1].Text; clip == "text" {
			p.textFills[it.Box.Node] = color
		} else if color.A > 0 {
			it.on.Fill(it.area(clip).shape(it.m), color)
		}
		p.imageLayers(it, "background", nil)
	}
	it.innerShadows()
	if legend := p.legendOf(it.Box); legend != nil {
		gap := layout.Rect{X: it.Rect.X + legend.X, Y: it.rect.Y, Width: legend.Width, Height: it.Border.Top}
		it.on = it.on.Narrow(ring(it.borderBox().inset(around(-1)), rounded{Rect: snap(gap, it.m)}, it.m))
	}
	it.borders()
}

// legendOf returns the box that stands in the top border of a <fieldset>, or nil.
func (p *painter) legendOf(box *layout.Box) *layout.Box {
	if box.Node == nil || !box.Node.Is("fieldset") || box.Pseudo != css.Self {
		return nil
	}
	for child := range box.Node.Children() {
		if legend := p.tree.BoxOf(child); child.Is("legend") && legend != nil && legend.Y < box.Border.Top {
			return legend
		}
	}
	return nil
}

// area returns one of the boxes that background-clip names.
func (it item) area(name string) rounded {
	switch name {
	case "padding-box":
		return it.borderBox().inset(it.Border)
	case "content-box":
		return it.borderBox().inset(it.Border.Plus(it.Padding))
	}
	return it.borderBox()
}

func (it item) backdropFilter() {
	if filters := it.Style.Get("backdrop-filter"); !filters.Has("none") {
		inside := it.on.Narrow(it.borderBox().shape(it.m))
		behind := inside.Layer(inside.Clip.Bounds)
		behind.Composite(it.on.Image, raster.SourceOver, 1)
		behind.Filter(filters, it.Style.Color("color"))
		inside.Composite(behind.Image, raster.SourceOver, 1)
	}
}

// chosenImage returns the first option of an image-set() that is of a known type, or else t.
func chosenImage(t *value.Term) *value.Term {
	if t.Kind != value.Function || !strings.HasSuffix(t.Text, "image-set") {
		return t
	}
	for _, option := range t.Args.Split(",") {
		if last := option[len(option)-1]; last.Text == "type" && !ascii.HasToken(picture.Types, last.Args[0].Text) {
			continue
		} else if option[0].Kind == value.String {
			return &value.Term{Kind: value.URL, Text: option[0].Text}
		}
		return &option[0]
	}
	return t
}

// imageLayers paints the images of a background or a mask. They cover clip, if it is given.
func (p *painter) imageLayers(it item, prefix string, clip *rounded) {
	for i, layer := range slices.Backward(it.Style.Get(prefix + "-image").Split(",")) {
		l := imageLayer{item: it, get: func(suffix string) value.List { return it.Style.Layer(prefix+"-"+suffix, i) }, term: chosenImage(&layer[0])}
		if l.term.Kind == value.URL {
			l.image = p.page.ImageAt(l.term.Text)
		}
		if l.image == nil && l.term.Kind != value.Function {
			continue
		}
		area := it.area(l.get("origin").Keyword()).Rect
		if prefix == "background" && l.get("attachment").Has("fixed") {
			area = layout.Rect{Width: p.tree.Viewport().Width, Height: p.tree.Viewport().Height}
		}
		if l.place(area, prefix); l.tile.Empty() {
			continue
		} else if l.get("clip").Has("text") {
			p.textFills[it.Box.Node] = l.source(l.tile)
			continue
		}
		l.paint(*cmp.Or(clip, new(it.area(l.get("clip").Keyword()))))
	}
}

// imageLayer is one layer of a background or a mask.
type imageLayer struct {
	item
	get   func(suffix string) value.List
	term  *value.Term
	image *picture.Image // nil for a gradient
	tile  layout.Rect
	// repeats says along which of x and y the tile does.
	repeats [2]bool
}

// https://drafts.csswg.org/css-backgrounds-3/#background-size
func (l *imageLayer) place(area layout.Rect, prefix string) {
	natural, given := cmp.Or(l.image, new(picture.Image)), l.get("size")
	var size value.Size
	if given.Has("cover") || given.Has("contain") {
		size = fitted(natural.Ratio, sizeOf(area), given.Has("cover"))
	} else {
		if size.Width = given[0].Resolve(area.Width); len(given) > 1 {
			size.Height = given[1].Resolve(area.Height)
		}
		if slices.ContainsFunc(given, func(t value.Term) bool { return t.IsQuantity() && t.Resolve(1) == 0 }) {
			return
		}
		size = natural.SizeIn(sizeOf(area), size.Width, size.Height)
	}
	repeat := l.get("repeat")
	for axis, name := range [...]string{"repeat-y", "repeat-x"} {
		how := repeat[min(axis, len(repeat)-1)].Text
		l.repeats[axis] = how != "no-repeat" && how != name
	}
	if repeat.Has("round") {
		size = value.Size{Width: area.Width / max(1, math.Round(area.Width/size.Width)), Height: area.Height / max(1, math.Round(area.Height/size.Height))}
	}
	var x, y float64
	if room := (value.Size{Width: area.Width - size.Width, Height: area.Height - size.Height}); prefix == "mask" {
		x, y = value.Position(l.get("position"), room)
	} else {
		x, y = value.Offset(l.get("position-x"), room.Width), value.Offset(l.get("position-y"), room.Height)
	}
	l.tile = snap(layout.Rect{X: area.X + x, Y: area.Y + y, Width: size.Width, Height: size.Height}, l.m)
}

// fitted returns the size with a ratio that just covers an area, or just fits in it.
func fitted(ratio float64, area value.Size, covers bool) value.Size {
	switch {
	case ratio == 0:
		return area
	case (area.Height*ratio > area.Width) == covers:
		return value.Size{Width: area.Height * ratio, Height: area.Height}
	}
	return value.Size{Width: area.Width, Height: area.Width / ratio}
}

func (l *imageLayer) source(tile layout.Rect) raster.Source {
	m := l.m.Translated(tile.X, tile.Y)
	if l.image == nil {
		return gradient(l.term, sizeOf(tile), l.Style.Color("color"), m)
	}
	return l.image.Source(raster.Pattern{RepeatX: l.repeats[0], RepeatY: l.repeats[1], Pixelated: l.isPixelated()}, sizeOf(tile), m)
}

func (it item) isPixelated() bool { return it.Style.Keyword("image-rendering") == "pixelated" }

func (l *imageLayer) paint(clip rounded) {
	covered := l.tile
	if l.repeats[0] && (covered.X > clip.X || covered.Right() < clip.Right()) {
		covered.X, covered.Width = clip.X, clip.Width
	}
	if l.repeats[1] && (covered.Y > clip.Y || covered.Bottom() < clip.Bottom()) {
		covered.Y, covered.Height = clip.Y, clip.Height
	}
	on, m := l.on.Narrow(clip.shape(l.m)), l.m.Translated(l.tile.X, l.tile.Y)
	switch shape := (rounded{Rect: covered}).shape(l.m); {
	case on.Clip.Bounds.Empty():
	case l.image != nil && covered == l.tile && !l.isPixelated():
		l.image.Draw(on, sizeOf(l.tile), m)
	case l.image != nil:
		on.Fill(shape, l.source(l.tile))
	default:
		on.Fill(shape, raster.Tiled(l.source(l.tile), sizeOf(l.tile), m))
	}
}
