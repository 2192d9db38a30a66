package layout

// widths are the min-content and the max-content width.
type widths struct{ least, most float64 }

func (w widths) fit(room float64) float64 { return clamp(room, w.least, w.most) }

// intrinsic returns the widths of what is in a box.
//
// https://drafts.csswg.org/css-sizing-3/#intrinsic
func (t *Tree) intrinsic(b *Box) widths {
	if b.is(hasWidths) {
		return b.widths
	}
	switch t.expand(b); {
	case b.Style.containsWidth:
		b.widths = widths{}
	case b.Kind == Flex:
		b.widths = t.flexWidths(b)
	case b.Kind == Grid:
		b.widths = t.gridWidths(b)
	case b.Kind == Table:
		b.widths = t.tableWidths(b)
	default:
		b.widths = t.flowWidths(b)
	}
	b.widths.most = max(b.widths.least, b.widths.most)
	b.flags |= hasWidths
	return b.widths
}

// unplaced returns a sizer for a box whose container has no width yet.
func (t *Tree) unplaced(b *Box) sizer {
	z := sizer{t, b, &b.Style.spacing, Size{Width: unknown, Height: unknown}}
	if b.Kind == Table || b.part() > caption {
		z.Spacing = new(t.spacing(b, 0))
	}
	if b.Style.hasPercentHeight() && (b.Kind == Replaced || b.Style.ratio > 0) {
		z.base.Height = t.declaredHeight(b.parent)
	}
	return z
}

// declaredHeight returns the height of a box's content box if styles alone tell it, or else unknown.
func (t *Tree) declaredHeight(b *Box) float64 {
	for b.solid == nil {
		b = b.parent
	}
	if b.is(isViewport) {
		return t.Viewport().Height
	}
	z := sizer{t, b, &b.Style.spacing, Size{Width: unknown, Height: unknown}}
	if b.Style.height.hasPercent() {
		z.base.Height = t.declaredHeight(b.parent)
	}
	return z.heightLimits().inside(z.Frame().Vertical()).definite()
}

// contribution returns the widths that a box's margin box asks of its container.
func (t *Tree) contribution(b *Box) widths {
	z, s := t.unplaced(b), b.Style
	w := widths{z.width(0, true), z.width(maxLength, true)}
	if b.Kind == Replaced && (s.width.hasPercent() || s.maxWidth.hasPercent()) && b.Control() != PushButton {
		w.least = z.widthLimits(0).least // it is compressible
	}
	margins := z.Margin.Horizontal()
	return widths{w.least + margins, w.most + margins}
}
