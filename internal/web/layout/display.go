package layout

import (
	"cmp"
	"slices"

	"wraith/internal/web/css"
	"wraith/internal/web/html"
)

// DisplayList returns what is painted in an area of the viewport, which may reach beyond it, from back to front.
//
// https://drafts.csswg.org/css2/#elaborate-stacking-contexts
func (t *Tree) DisplayList(area Rect) []Item {
	t.resolveCounters()
	// Shadows, outlines, markers and glyphs may reach this far out of the boxes that they belong to.
	const reach = 96
	return (&displayer{t: t, area: area.Outset(Edges{reach, reach, reach, reach}), paints: true}).list()
}

// displayer makes a display list. One that does not paint leaves out what cannot be hit.
type displayer struct {
	t      *Tree
	area   Rect
	paints bool
	// topLayer has the stacking contexts of the elements in the top layer.
	topLayer map[*Box]*layer
	page     frame
}

// frame is where the children of a box are painted.
type frame struct {
	origin Point
	matrix *Matrix
	clip   *Clip
	// visible is the part of the area that the clip leaves, in the viewport.
	visible Rect
	hidden  bool // none is left
}

// context is what a box hands down to its children.
type context struct {
	frame
	absolute, fixed *frame
	layer, stacking *layer
	decorations     []*css.Style
	// ellipsis is the block that cuts its lines short.
	ellipsis *Box
}

// layer is the items of a box that is painted as a whole, by phase.
type layer struct {
	own, blocks, floats, content, outlines []Item
	// children are the positioned descendants and nested stacking contexts, if this is one.
	children []*layer
	z        int
	group    *Item
}

func (l *layer) appendTo(list []Item) []Item {
	if l.group != nil {
		list = append(list, *l.group)
	}
	start := len(list)
	slices.SortStableFunc(l.children, func(a, b *layer) int { return cmp.Compare(a.z, b.z) })
	list, above := append(list, l.own...), l.children
	for ; len(above) > 0 && above[0].z < 0; above = above[1:] {
		list = above[0].appendTo(list)
	}
	list = append(append(append(append(list, l.blocks...), l.floats...), l.content...), l.outlines...)
	for _, child := range above {
		list = child.appendTo(list)
	}
	switch {
	case l.group == nil:
	case len(list) == start:
		list = list[:start-1]
	default:
		list = append(list, *l.group)
		list[len(list)-1].Kind = EndGroup
	}
	return list
}

func (d *displayer) list() []Item {
	t, root := d.t, new(layer)
	screen := frame{visible: d.area}
	d.page = frame{origin: Point{}.Minus(t.Scroll()), visible: d.area}
	d.children(t.viewport, &context{frame: d.page, absolute: &d.page, fixed: &screen, layer: root, stacking: root})
	list := root.appendTo(nil)
	for _, element := range html.TopLayer(t.doc) {
		b := t.BoxOf(element)
		if b == nil {
			continue
		}
		if s := t.style(css.StyleOf(element, css.Backdrop)); !s.isNone && (element.Is("dialog") && !element.HasAttr("popover") || d.paints) {
			backdrop := newBox(element, s, Block)
			backdrop.Pseudo, backdrop.Rect = css.Backdrop, t.viewport.Rect
			list = append(list, Item{Kind: Decoration, Box: backdrop, Style: s.CSS, Rect: backdrop.Rect})
		}
		if l := d.topLayer[b]; l != nil {
			list = l.appendTo(list)
		}
	}
	return list
}

func (f *frame) shows(r Rect) bool {
	if r = r.Moved(f.origin); f.matrix != nil {
		r = r.Mapped(*f.matrix)
	}
	return !f.hidden && r.touches(f.visible)
}

// clipTo takes a rectangle that is already moved to the frame's origin.
func (f *frame) clipTo(r Rect, radii Radii) {
	if f.clip = (&Clip{f.clip, r, radii, f.matrix}); f.matrix != nil {
		r = r.Mapped(*f.matrix)
	}
	visible, overlaps := f.visible.Intersect(r)
	f.visible, f.hidden = visible, f.hidden || !overlaps || r.Empty()
}

func (c *context) item(kind ItemKind, b *Box, r Rect) Item {
	return Item{Kind: kind, Box: b, Style: b.Style.CSS, Rect: r.Moved(c.origin), Matrix: c.matrix, Clip: c.clip}
}

func (d *displayer) children(parent *Box, c *context) {
	children := parent.children
	if parent.Kind == Flex || parent.Kind == Grid {
		children = inOrder(children)
	}
	for _, b := range children {
		if b.escapes == 0 && b.anchor() == 0 && !b.is(holdsSticky) && !c.shows(b.bounds()) {
			continue
		}
		if b.Kind == Text {
			d.text(b, c)
		} else if b.Kind != LineBreak {
			d.box(b, *c)
		}
	}
}

func (b *Box) isStackingContext() bool {
	s := b.Style
	return s.isGroup || s.isolates || s.containsFixed && b.solid != nil || s.position == fixed || s.position == sticky ||
		s.hasZIndex && (s.position != static || b.is(isItem)) || b.parent.is(isViewport) || b.is(isInTopLayer)
}

// enter moves a context from the coordinates that a box is placed in to the box's own. Those of an inline box
// are its container's.
func (d *displayer) enter(b *Box, c *context) {
	s := b.Style
	switch anchor := b.anchor(); {
	case anchor == topAnchor && s.position == fixed:
		c.frame = frame{visible: d.area}
	case anchor == topAnchor:
		c.frame = d.page
	case anchor == fixedAnchor:
		c.frame = *c.fixed
	case anchor == absoluteAnchor:
		c.frame = *c.absolute
	}
	c.origin = c.origin.Plus(d.t.shiftOf(b))
	if b.solid == nil {
		return
	}
	if c.origin = c.origin.Plus(b.Origin()); s.transform != nil {
		if m := b.transform(); m.A == 1 && m.B == 0 && m.C == 0 && m.D == 1 {
			c.origin = c.origin.Plus(Point{m.E, m.F})
		} else {
			if m = Translation(c.origin).Times(m); c.matrix != nil {
				m = c.matrix.Times(m)
			}
			c.matrix, c.origin = &m, Point{}
		}
	}
	if s.hasClip && b.anchor() != 0 {
		c.clipTo(b.clipRect().Moved(c.origin), Radii{})
	}
	if r, isInset := b.clipPathRect(); isInset && !d.paints {
		c.clipTo(r.Moved(c.origin), Radii{})
	}
}

func (d *displayer) box(b *Box, c context) {
	d.enter(b, &c)
	s, outer, own := b.Style, c.layer, &c.layer.blocks
	isStacking := b.isStackingContext()
	isAtomic := b.solid != nil && (s.inlineLevel || b.isFloat() || b.is(isItem))
	if isStacking || isAtomic || s.position != static {
		c.layer = new(layer)
		own = &c.layer.own
	}
	switch {
	case b.is(isInTopLayer):
		if d.topLayer == nil {
			d.topLayer = map[*Box]*layer{}
		}
		d.topLayer[b] = c.layer
	case isStacking || s.position != static:
		c.stacking.children, isAtomic = append(c.stacking.children, c.layer), false
	case b.solid == nil:
		own = &c.layer.content
	}
	if isStacking {
		if c.stacking = c.layer; s.position != static || b.is(isItem) {
			c.layer.z = s.zIndex
		}
	}
	if b.solid != nil && (s.inlineLevel || !b.inFlow()) {
		c.decorations = nil
	}
	if s.isDecorated {
		c.decorations = append(slices.Clip(c.decorations), s.CSS)
	}
	if b.solid == nil {
		d.inline(b, &c, own)
	} else {
		d.solid(b, &c, own)
	}
	switch {
	case !isAtomic || b.is(isInTopLayer):
	case b.isFloat():
		outer.floats = c.layer.appendTo(outer.floats)
	default:
		outer.content = c.layer.appendTo(outer.content)
	}
}

// decorate adds the items of a box's own rectangle, or of one of its fragments.
func (d *displayer) decorate(item Item, c *context, to *[]Item) {
	b := item.Box
	if b.Node == nil || b.Style.hidden || b.isGeneratedImage() {
		return
	}
	if *to = append(*to, item); b.Style.isOutlined && d.paints {
		item.Kind = Outline
		c.layer.outlines = append(c.layer.outlines, item)
	}
}

func (d *displayer) inline(b *Box, c *context, own *[]Item) {
	if b.Style.isGroup && d.paints {
		c.layer.group = new(c.item(BeginGroup, b, b.Rect))
	}
	for i := range b.fragments {
		if f := &b.fragments[i]; !f.aroundBlock && !f.Empty() && c.shows(f.Rect) {
			item := c.item(Decoration, b, f.Rect)
			item.Border, item.Padding, item.Radii = f.own(b.Border), f.own(b.Padding), b.Radii(f.Rect)
			kept := f.own(Edges{1, 1, 1, 1})
			for corner, side := range [...]float64{kept.Left, kept.Right, kept.Right, kept.Left} {
				item.Radii[corner].X *= side
				item.Radii[corner].Y *= side
			}
			d.decorate(item, c, own)
		}
	}
	if b.catches() != 0 {
		c.absolute = new(c.frame)
	}
	d.children(b, c)
}

// decoratedRect returns the part of the box that its background and border are drawn on.
func (b *Box) decoratedRect() Rect {
	r := b.BorderBox()
	if b.Kind == Table {
		return r.Inset(Edges{Top: b.table.top, Bottom: b.table.bottom})
	}
	if b.isElement("fieldset") && b.Kind == Block {
		if legend := b.renderedLegend(); legend != nil {
			return r.Inset(Edges{Top: max(0, legend.Height-b.Border.Top) / 2})
		}
	}
	return r
}

func (d *displayer) solid(b *Box, c *context, own *[]Item) {
	s := b.Style
	item := c.item(Decoration, b, b.decoratedRect())
	item.Border, item.Padding, item.Radii = b.Border, b.Padding, b.Radii(item.Rect)
	if s.isGroup && d.paints {
		c.layer.group = new(item)
		c.layer.group.Kind = BeginGroup
	}
	if _, collapses := b.collapsedBorder(); collapses || b.Kind == Table && s.collapsedBorders {
		item.Border, item.Padding, item.Radii = Edges{}, b.Frame(), Radii{}
	}
	if c.shows(b.BorderBox()) && (b.Kind != TablePart || d.paints) {
		if d.decorate(item, c, own); d.paints && !s.hidden {
			d.details(b, c, item.Radii)
		}
	}
	if r, clips := b.overflowRect(); clips && len(b.children) > 0 {
		c.clipTo(r.Moved(c.origin), item.Radii.Inset(b.Border))
	}
	c.origin = c.origin.Plus(Point{0, b.drop}).Minus(d.t.scrollOf(b))
	if b.Node != nil {
		if c.ellipsis = nil; s.ellipsis && s.overflowX != "visible" && b.Kind == Block {
			c.ellipsis = b
		}
	}
	if catches := b.catches() & b.escapes; catches != 0 {
		if c.absolute = new(c.frame); catches&fixedAnchor != 0 {
			c.fixed = c.absolute
		}
	}
	d.children(b, c)
}
