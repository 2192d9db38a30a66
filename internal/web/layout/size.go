package layout

import (
	"wraith/internal/web/css"
	"wraith/internal/web/dom"
)

// space is what a container gives a box to lay itself out in. While it stays the same, so does the box.
type space struct {
	// width is that of the border box, and so is height, which is unknown if the box is to find its own.
	width, height float64
	// base is what percentages are of. Its height may be unknown.
	base Size
	// indefinite says that percentages inside the box are not of the height that it is given.
	indefinite bool
	// natural asks for the height of the content, whatever the box's own properties say.
	natural bool
}

// layout sizes a prepared box that is a formatting context of its own, and arranges what is in it.
func (t *Tree) layout(b *Box, in space) { t.layoutAmong(b, in, floatView{}) }

func (t *Tree) relevant(b *Box, in space) space {
	if !b.Style.hasPercentHeight() && !t.passesHeight(b) {
		in.base.Height = unknown
	}
	return in
}

// passesHeight reports whether the percentages of a box's children look past it, if its height is auto.
//
// https://quirks.spec.whatwg.org/#the-percentage-height-calculation-quirk
func (t *Tree) passesHeight(b *Box) bool {
	return t.doc.Mode == dom.Quirks && b.Kind == Block && b.inFlow() && !b.is(isItem) && b.part() == noPart
}

func (t *Tree) layoutAmong(b *Box, in space, floats floatView) {
	in = t.relevant(b, in)
	signature := floats.signature()
	if t.sketch != nil {
		if !t.sketch.enter(b, in, signature != 0) {
			return
		}
		defer t.sketch.leave(b)
		t.expand(b)
	}
	good := b.is(laidOut) && signature == b.floatsSeen
	if good && in == b.last {
		floats.replay(b.floatsLeft)
		return
	}
	frame, heights := b.Frame(), t.heights(b, in)
	inside := interior{Point{frame.Left, frame.Top}, max(0, in.width-frame.Horizontal()), heights.inside(frame.Vertical()), unknown}
	if !in.indefinite {
		inside.baseHeight = inside.height.definite()
	}
	if inside.baseHeight == unknown && t.passesHeight(b) {
		if inside.baseHeight = in.base.Height; b.isElement("body") && in.base.Height != unknown {
			inside.baseHeight = max(0, in.base.Height-b.Margin.Vertical()-frame.Vertical())
		}
	}
	// Flex and grid containers measure an item and then give it a height, which seldom matters to its content.
	sameContent := good && b.is(isFlowRoot) && !b.is(usesHeight) && in.width == b.last.width && in.base.Width == b.last.base.Width &&
		(b.Kind == Block || in.height == b.Height && b.last.height == unknown)
	b.Width, b.last, b.floatsSeen = in.width, in, signature
	if !sameContent {
		t.arrange(b, &inside, floats)
	}
	b.Height = heights.used(b.contentHeight + frame.Vertical())
	if b.Style.maxHeight.isIntrinsic() && in.height == unknown && b.Kind != Replaced {
		b.Height = min(b.Height, b.contentHeight+frame.Vertical())
	}
	if b.growsToContent(in) {
		b.Height = max(b.Height, b.contentHeight+frame.Vertical())
	}
	b.alignContent()
	b.flags = b.flags&^settled | laidOut
}

func (b *Box) growsToContent(in space) bool {
	s := b.Style
	return b.Kind == Table || b.part() == cell || s.minHeight.isIntrinsic() && b.Kind != Replaced ||
		s.ratio > 0 && b.Kind != Replaced && in.height == unknown && s.height.isAuto() && s.minHeight.isAuto() && s.maxHeight.isAuto() && !s.isScroller()
}

// heights returns the limits of a box's border box in a space.
func (t *Tree) heights(b *Box, in space) limits {
	if in.height != unknown {
		return limits{in.height, in.height, in.height}
	}
	z, l, s := sizer{t, b, b.Spacing, in.base}, unlimited, b.Style
	if !in.natural {
		l = z.heightLimits()
	}
	switch {
	case l.preferred != unknown:
	case b.Kind == Replaced || s.ratio > 0:
		l.preferred = z.heightFor(in.width)
	case t.doc.Mode == dom.Quirks && (b.isElement("html") || b.isElement("body")) && b.inFlow():
		l.least = max(l.least, min(l.most, t.Viewport().Height-b.Margin.Vertical()))
	}
	return l
}

func (t *Tree) arrange(b *Box, in *interior, floats floatView) {
	t.laidOutCount++
	if b.Style.isQueryContainer && t.sketch != nil {
		t.sketch.isOver = true
	} else if b.Style.isQueryContainer && b.Pseudo == css.Self {
		if css.SetContainerSize(b.Node, Size{Width: in.width, Height: max(0, in.height.definite())}) {
			t.restyleInLayout(b)
		}
	}
	b.baselines, b.marginAbove, b.marginBelow, b.floatsLeft = baselines{}, strut{}, strut{}, nil
	b.flags &^= collapsesThrough | usesHeight
	switch b.Kind {
	case Replaced:
		b.contentHeight = t.arrangeReplaced(b, in)
	case Flex:
		b.contentHeight = t.arrangeFlex(b, in)
	case Grid:
		b.contentHeight = t.arrangeGrid(b, in)
	case Table:
		b.contentHeight = t.arrangeTable(b, in)
	default:
		b.contentHeight = t.arrangeFlow(b, in, floats)
	}
	if b.Style.containsHeight {
		b.contentHeight = 0
	}
}

// restyleInLayout rebuilds what is in a query container that has turned out to have another size.
func (t *Tree) restyleInLayout(b *Box) {
	parent := b.parent
	b.parent = nil // the ancestors are being laid out, and do not depend on the content
	t.buildChildren(b, true)
	b.parent = parent
	for ; parent != nil; parent = parent.parent {
		parent.summarize()
	}
}

// noteChild records whether the layout of a box's child depends on the box's height.
func (t *Tree) noteChild(b, child *Box) {
	if child.Style.hasPercentHeight() || t.passesHeight(child) {
		b.flags |= usesHeight
	}
}

// alignContent moves the content of a block container that is to be in its middle or at its end.
func (b *Box) alignContent() {
	if b.drop = 0; b.Kind != Block {
		return
	}
	free := max(0, b.Height-b.Frame().Vertical()-b.contentHeight)
	switch how := b.Style.alignContent; {
	case how == "center" || how == "space-around" || how == "space-evenly" || b.isElement("button"):
		b.drop = free / 2
	case how == "end" || how == "flex-end":
		b.drop = free
	}
}

// measurement is what a box came to in a space.
type measurement struct {
	in        space
	height    float64
	baselines baselines
}

// baseline returns the first baseline, or else the bottom.
func (m *measurement) baseline() float64 {
	if m.baselines.exist {
		return m.baselines.first
	}
	return m.height
}

// measure is layout for a caller that will call layout afterwards. It keeps its own record, so that containers
// which lay their items out twice do not take exponential time when nested.
func (t *Tree) measure(b *Box, in space) measurement {
	if in = t.relevant(b, in); !b.is(hasMeasurement) || b.measured.in != in {
		t.layout(b, in)
		b.measured = measurement{in, b.Height, b.usedBaselines()}
		b.flags |= hasMeasurement
	}
	return b.measured
}

func (b *Box) usedBaselines() baselines {
	return baselines{b.baselines.first + b.drop, b.baselines.last + b.drop, b.baselines.exist}
}
