package layout

import (
	"cmp"
	"math"
	"strings"
)

// flexItem has its sizes as those of its border box.
type flexItem struct {
	sizer
	base, size float64 // along the main axis
	main       limits
	cross      float64
	// ascent is the distance from its top margin edge to its baseline.
	ascent    float64
	alignment string
	frozen    bool
	// definite says that its main size does not come from its content.
	definite bool
	// lacksMinimum says that main does not have the automatic minimum yet, and transferred is the width by its ratio.
	lacksMinimum bool
	transferred  float64
}

// flexer lays out a flex container.
//
// https://drafts.csswg.org/css-flexbox-1/#layout-algorithm
type flexer struct {
	t           *Tree
	box         *Box
	in          *interior
	main, cross axis
	wraps       bool
	gaps        [2]float64
}

type flexLine struct {
	items         []flexItem
	cross, ascent float64
}

func (s *Style) isFlexRow() bool { return !strings.HasPrefix(s.flexDirection, "column") }

func (s *Style) flexWraps() bool { return strings.HasPrefix(s.flexWrap, "wrap") }

func (t *Tree) arrangeFlex(b *Box, in *interior) (height float64) {
	s := b.Style
	f := flexer{t, b, in, across, down, s.flexWraps(), [2]float64{s.gaps[across].of(in.width), s.gaps[down].of(max(0, in.baseHeight))}}
	room := in.width
	if !s.isFlexRow() {
		f.main, f.cross, room = down, across, in.height.used(math.Inf(1))
	}
	children := b.items()
	items := make([]flexItem, len(children))
	for i, child := range children {
		items[i] = f.newItem(child)
	}
	lines := f.breakLines(items, room)
	if f.main == down {
		for _, line := range lines {
			height = max(height, f.length(line.items))
		}
		room = in.height.used(height)
	}
	crossSum := f.gaps[f.cross] * float64(max(0, len(lines)-1))
	for i := range lines {
		f.resolveLengths(lines[i].items, room)
		f.measureLine(&lines[i])
		crossSum += lines[i].cross
	}
	crossRoom := in.width
	if f.main == across {
		height, crossRoom = crossSum, in.height.used(crossSum)
	}
	f.placeLines(lines, room, crossRoom, crossRoom-crossSum)
	f.placeOutOfFlow(in.height.used(height))
	return height
}

func (f *flexer) newItem(b *Box) flexItem {
	s := b.Style
	it := flexItem{sizer: f.t.prepare(b, f.in.base()), alignment: cmp.Or(s.alignSelf, f.box.Style.alignItems)}
	if f.t.noteChild(f.box, b); f.main == across {
		f.sizeAcross(&it)
	} else {
		f.sizeDown(&it)
	}
	it.size = it.main.clamp(it.base)
	return it
}

func (f *flexer) stretches(it *flexItem) bool {
	s := it.b.Style
	size := s.height
	if f.cross == across {
		size = s.width
	}
	return stretches(it.alignment) && size.isAuto() && !s.hasAutoMargin(f.cross)
}

func (f *flexer) sizeAcross(it *flexItem) {
	s, room := it.b.Style, f.in.width-it.Margin.Horizontal()
	it.main = it.widthLimits(room)
	if it.base = it.main.preferred; !s.basis.isAuto() {
		it.base = it.widthOf(s.basis, room)
	}
	transferred := float64(unknown)
	if (it.b.Kind == Replaced || s.ratio > 0) && it.main.preferred == unknown {
		heights := it.heightLimits()
		if inner := f.in.height.definite(); inner != unknown && !f.wraps && f.stretches(it) {
			heights.preferred = max(0, inner-it.Margin.Vertical())
			f.box.flags |= usesHeight
		}
		transferred = it.widthFor(heights.definite())
	}
	switch {
	case it.base != unknown:
	case transferred != unknown:
		it.base = transferred
	case it.b.Kind == Replaced:
		it.base = it.replacedWidth(room)
	default:
		it.base = it.contentWidths().most
	}
	it.transferred = transferred
	it.lacksMinimum = s.minWidth.isAuto() && !s.isScroller() && (it.b.Kind != Replaced || !s.width.hasPercent() || it.b.Control() == PushButton)
	if it.main.preferred == unknown || it.base < it.main.preferred {
		it.findMinimum()
	}
}

// findMinimum takes a pass over the item's content, so it waits until it can make a difference.
//
// https://drafts.csswg.org/css-flexbox-1/#min-size-auto
func (it *flexItem) findMinimum() {
	if !it.lacksMinimum {
		return
	}
	least := it.main.preferred
	// An image whose size is given is not fetched just to learn whether it could be smaller.
	if least == unknown || !it.b.isElement("img") {
		if least = max(it.transferred, it.contentWidths().least); it.main.preferred != unknown {
			least = min(least, it.main.preferred)
		}
	}
	it.main.least, it.lacksMinimum = max(it.main.least, min(least, it.main.most)), false
}

func (f *flexer) sizeDown(it *flexItem) {
	s := it.b.Style
	if f.wraps {
		f.t.abandonSketch(it.b)
	}
	if it.cross = it.width(f.in.width, f.wraps || !f.stretches(it)); !f.wraps && f.stretches(it) {
		it.cross = it.stretchedWidth(f.in.width)
	}
	it.main = it.heightLimits()
	if it.base = it.main.preferred; !s.basis.isAuto() {
		it.base = it.heightOf(s.basis)
	}
	if s.basis.hasPercent() {
		f.box.flags |= usesHeight
	}
	content := func() float64 {
		in := it.within(it.cross)
		in.natural = true
		return f.t.measure(it.b, in).height
	}
	if it.definite = it.base != unknown; !it.definite {
		it.base = content()
	}
	if s.maxHeight.isIntrinsic() {
		it.main.most = content()
	}
	if isFloor := it.b.Kind == Table || s.minHeight.isIntrinsic(); isFloor || s.minHeight.isAuto() && !s.isScroller() {
		least := content()
		if it.main.preferred != unknown && !isFloor {
			least = min(least, it.main.preferred)
		}
		it.main.least = max(it.main.least, min(least, it.main.most))
	}
}

// stretchedWidth returns the width of a box whose margin box is stretched to fill some room.
func (z sizer) stretchedWidth(room float64) float64 {
	room -= z.Margin.Horizontal()
	return z.widthLimits(room).clamp(room)
}

func (f *flexer) outer(it *flexItem) float64 { return it.size + it.Margin.along(f.main) }

func (f *flexer) length(items []flexItem) float64 {
	sum := f.gaps[f.main] * float64(max(0, len(items)-1))
	for i := range items {
		sum += f.outer(&items[i])
	}
	return sum
}

func (f *flexer) breakLines(items []flexItem, room float64) (lines []flexLine) {
	start, used := 0, 0.0
	for i := range items {
		size := f.outer(&items[i])
		if f.wraps && i > start && used+size > room+slack {
			lines, start, used = append(lines, flexLine{items: items[start:i]}), i, 0
		}
		used += size + f.gaps[f.main]
	}
	if len(items) > 0 {
		lines = append(lines, flexLine{items: items[start:]})
	}
	return lines
}

// https://drafts.csswg.org/css-flexbox-1/#resolve-flexible-lengths
func (f *flexer) resolveLengths(items []flexItem, room float64) {
	grows := f.length(items) < room+1e-6
	factor := func(it *flexItem) float64 {
		if grows {
			return it.b.Style.grow
		}
		return it.b.Style.shrink
	}
	weight := func(it *flexItem) float64 {
		if grows {
			return factor(it)
		}
		return factor(it) * (it.base - it.Frame().along(f.main))
	}
	for i := range items {
		it := &items[i]
		if !grows && factor(it) > 0 {
			it.findMinimum()
		}
		it.frozen = factor(it) == 0 || grows && it.base > it.size || !grows && it.base < it.size
	}
	initial := math.NaN()
	for {
		var factors, weights, violation float64
		for i := range items {
			if it := &items[i]; !it.frozen {
				it.size, factors, weights = it.base, factors+factor(it), weights+weight(it)
			}
		}
		if factors == 0 {
			return
		}
		free := room - f.length(items)
		if math.IsNaN(initial) {
			initial = free
		}
		if factors < 1 && math.Abs(initial*factors) < math.Abs(free) {
			free = initial * factors
		}
		for i := range items {
			if it := &items[i]; !it.frozen {
				if weights > 0 {
					it.size += free * weight(it) / weights
				}
				violation += it.main.clamp(it.size) - it.size
			}
		}
		for i := range items {
			if it := &items[i]; !it.frozen {
				clamped := it.main.clamp(it.size)
				it.size, it.frozen = clamped, !(violation > 0 && clamped <= it.size || violation < 0 && clamped >= it.size)
			}
		}
	}
}

func (f *flexer) onBaseline(it *flexItem) bool {
	return it.alignment == "baseline" && f.main == across && !it.b.Style.hasAutoMargin(down)
}

func (f *flexer) measureLine(line *flexLine) {
	for i := range line.items {
		if it := &line.items[i]; f.main == across && f.t.leadsToSketched(it.b) {
			f.t.layout(it.b, it.within(it.size)) // which spares the items before it
		}
	}
	descent, isKnown := 0.0, !f.wraps && f.in.height.preferred != unknown
	for i := range line.items {
		it := &line.items[i]
		if f.main == across && (!isKnown || !f.stretches(it)) {
			m := f.t.measure(it.b, it.within(it.size))
			it.cross, it.ascent = m.height, m.baseline()+it.Margin.Top
		} else if f.main == across {
			f.box.flags |= usesHeight
		}
		outer := it.cross + it.Margin.along(f.cross)
		if f.onBaseline(it) {
			line.ascent, descent = max(line.ascent, it.ascent), max(descent, outer-it.ascent)
		}
		line.cross = max(line.cross, outer, line.ascent+descent)
	}
}

func (t *Tree) flexWidths(b *Box) (total widths) {
	s, items := b.Style, b.items()
	for i, item := range items {
		w := t.contribution(item)
		if !s.isFlexRow() {
			total = widths{max(total.least, w.least), max(total.most, w.most)}
			continue
		}
		if item.Style.basis.unit == pixels {
			w = t.flexedContribution(item, w)
		}
		gap := 0.0
		if i > 0 {
			gap = s.gaps[across].of(0)
		}
		if total.most += gap + w.most; s.flexWraps() {
			total.least = max(total.least, w.least)
		} else {
			total.least += gap + w.least
		}
	}
	return total
}

// flexedContribution follows Chrome: an item that cannot flex to one of its intrinsic widths contributes its basis.
func (t *Tree) flexedContribution(b *Box, w widths) widths {
	s, z := b.Style, t.unplaced(b)
	base, margins := z.widthOf(s.basis, 0), z.Margin.Horizontal()
	limits := z.widthLimits(0)
	if s.minWidth.isAuto() && !s.isScroller() {
		limits.least = max(limits.least, min(w.least-margins, z.contentWidths().least))
	}
	flexed := func(width float64) float64 {
		if s.shrink == 0 && base+margins > width || s.grow == 0 && base+margins < width {
			return limits.clamp(base) + margins
		}
		return width
	}
	return widths{flexed(w.least), flexed(w.most)}
}
