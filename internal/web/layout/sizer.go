package layout

import (
	"math"
)

// limits are the size that a box should have, which may be unknown, and the least and the most that it may.
type limits struct{ preferred, least, most float64 }

var unlimited = limits{unknown, 0, math.Inf(1)}

func (l limits) clamp(n float64) float64 { return clamp(n, l.least, l.most) }

// used returns the size of a box whose content takes the given room.
func (l limits) used(content float64) float64 {
	if l.preferred != unknown {
		content = l.preferred
	}
	return l.clamp(content)
}

// definite returns the size if the content has no say in it, or else unknown.
func (l limits) definite() float64 {
	if l.preferred == unknown {
		return unknown
	}
	return l.clamp(l.preferred)
}

// inside returns the limits of the content box.
func (l limits) inside(frame float64) limits {
	if l.preferred != unknown {
		l.preferred = max(0, l.preferred-frame)
	}
	return limits{l.preferred, max(0, l.least-frame), max(0, l.most-frame)}
}

// interior is the content box that a box has for its children.
type interior struct {
	Point
	width  float64
	height limits
	// baseHeight is what the children's percentages are of, or unknown.
	baseHeight float64
}

func (in *interior) base() Size { return Size{Width: in.width, Height: in.baseHeight} }

// sizer resolves the sizes that a box's style asks for, all as sizes of its border box. It changes nothing.
type sizer struct {
	t *Tree
	b *Box
	*Spacing
	base Size // whose width, too, is unknown while intrinsic sizes are found
}

func (t *Tree) spacing(b *Box, baseWidth float64) Spacing {
	s := b.Style
	spacing := s.spacing
	if s.percentSpaced {
		baseWidth = max(0, baseWidth)
		spacing.Margin, spacing.Padding = s.margin.of(baseWidth), s.padding.of(baseWidth)
	}
	if b.Kind == Table || b.part() > caption {
		t.adjustTableSpacing(b, &spacing)
	}
	return spacing
}

// prepare gives a box that is about to be laid out its margins, borders and padding. Auto margins are zero.
func (t *Tree) prepare(b *Box, base Size) sizer {
	b.ownSpacing = t.spacing(b, base.Width)
	return sizer{t, b, b.Spacing, base}
}

func (z sizer) toBorderBox(size, frame float64) float64 {
	switch {
	case size == unknown:
		return unknown
	case z.b.Style.borderBox:
		return max(size, frame)
	}
	return size + frame
}

// contentWidths returns the intrinsic widths of the border box.
func (z sizer) contentWidths() widths {
	if z.b.Kind == Replaced {
		w := widths{z.replacedWidth(0), z.replacedWidth(0)}
		if z.b.Style.height.isAuto() && z.t.showsAltText(z.b) {
			w.most = z.replacedWidth(maxLength)
		}
		return w
	}
	w, frame := z.t.intrinsic(z.b), z.Frame().Horizontal()
	return widths{w.least + frame, w.most + frame}
}

// widthOf resolves a value of width or its like, given the room for the border box.
func (z sizer) widthOf(l length, room float64) float64 {
	switch l.unit {
	case auto:
		return unknown
	case minContent:
		return z.contentWidths().least
	case maxContent:
		return z.contentWidths().most
	case fitContent:
		return z.contentWidths().fit(room)
	case stretch:
		if z.base.Width == unknown {
			return unknown
		}
		return max(room, z.Frame().Horizontal())
	default:
		return z.toBorderBox(l.size(z.base.Width), z.Frame().Horizontal())
	}
}

func limitsOf(preferred, least, most, frame float64) limits {
	if most == unknown {
		most = math.Inf(1)
	}
	return limits{preferred, max(least, frame), most}
}

func (z sizer) widthLimits(room float64) limits {
	s := z.b.Style
	l := limitsOf(z.widthOf(s.width, room), z.widthOf(s.minWidth, room), z.widthOf(s.maxWidth, room), z.Frame().Horizontal())
	if z.b.Kind == Table {
		l.least = max(l.least, z.contentWidths().least)
	}
	return l
}

func (z sizer) heightOf(l length) float64 {
	if l.unit == stretch && z.base.Height != unknown {
		return max(0, z.base.Height-z.Margin.Vertical())
	}
	return z.toBorderBox(l.size(z.base.Height), z.Frame().Vertical())
}

func (z sizer) heightLimits() limits {
	s := z.b.Style
	return limitsOf(z.heightOf(s.height), z.heightOf(s.minHeight), z.heightOf(s.maxHeight), z.Frame().Vertical())
}

// ratio returns the preferred aspect ratio, or zero, and the part of the border box that it does not apply to.
func (z sizer) ratio() (ratio float64, outside Size) {
	s := z.b.Style
	ratio = s.ratio
	if z.b.Kind == Replaced && (ratio == 0 || s.ratioYields) {
		if natural := z.t.natural(z.b); natural.Ratio > 0 {
			ratio = natural.Ratio
		}
	}
	if frame := z.Frame(); !s.borderBox || s.ratio == 0 || s.ratioYields {
		outside = Size{Width: frame.Horizontal(), Height: frame.Vertical()}
	}
	return ratio, outside
}

// widthFor returns the width that goes with a height by the aspect ratio, or unknown.
func (z sizer) widthFor(height float64) float64 {
	if height == unknown {
		return unknown
	}
	if ratio, outside := z.ratio(); ratio > 0 {
		return max(0, height-outside.Height)*ratio + outside.Width
	}
	return unknown
}

func (z sizer) heightFor(width float64) float64 {
	if ratio, outside := z.ratio(); ratio > 0 {
		return min(max(0, width-outside.Width)/ratio+outside.Height, maxLength)
	}
	return unknown
}

// width returns the width of a box that has the given room for its margin box. If that is auto, it fills the
// room or, with shrink, fits its content.
func (z sizer) width(room float64, shrink bool) float64 {
	b := z.b
	room -= z.Margin.Horizontal()
	l := z.widthLimits(room)
	switch {
	case l.preferred != unknown:
	case b.Kind == Replaced:
		l.preferred = z.replacedWidth(room)
	case b.Style.ratio > 0 && z.heightLimits().preferred != unknown:
		l.preferred = z.widthFor(z.heightLimits().definite())
	case shrink || b.Kind == Table || b.isElement("button"):
		l.preferred = z.contentWidths().fit(room)
	default:
		l.preferred = max(0, room)
	}
	return l.definite()
}

// within returns the space in which a prepared box has a width and finds its own height.
func (z sizer) within(width float64) space { return space{width: width, height: unknown, base: z.base} }
