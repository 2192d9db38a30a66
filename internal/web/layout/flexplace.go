package layout

import (
	"cmp"
	"strings"
)

// flow returns whether the main and the cross axis run against the coordinates.
func (f *flexer) flow() (mainReversed, crossReversed bool) {
	s := f.box.Style
	return strings.HasSuffix(s.flexDirection, "reverse") != (s.rightToLeft && f.main == across),
		(s.flexWrap == "wrap-reverse") != (s.rightToLeft && f.cross == across)
}

// flexRelative turns the alignments that follow the text, or the page, into those that follow an axis of the container.
func (f *flexer) flexRelative(alignment string, a axis, reversed bool) string {
	var atOrigin bool
	switch alignment {
	case "start", "end":
		atOrigin = (alignment == "start") != (f.box.Style.rightToLeft && a == across)
	case "left", "right":
		atOrigin = alignment == "left" || a == down
	default:
		return alignment
	}
	if atOrigin != reversed {
		return "flex-start"
	}
	return "flex-end"
}

func (f *flexer) placeLines(lines []flexLine, mainRoom, crossRoom, free float64) {
	s := f.box.Style
	mainReversed, crossReversed := f.flow()
	var at, between, extra float64
	switch {
	case len(lines) == 0:
	case !f.wraps:
		extra = free
	case stretches(s.alignContent):
		extra = max(0, free) / float64(len(lines))
	default:
		at, between = distribute(f.flexRelative(s.alignContent, f.cross, crossReversed), free, len(lines))
	}
	for i := range lines {
		line := &lines[i]
		line.cross += extra
		start := at
		if crossReversed {
			start = crossRoom - at - line.cross
		}
		for j := range line.items {
			f.placeAcrossLine(&line.items[j], line, start, crossReversed)
		}
		f.placeAlongLine(line.items, mainRoom, mainReversed)
		at += line.cross + between + f.gaps[f.cross]
	}
	if len(lines) == 0 {
		return
	}
	first := &lines[0].items[0]
	for i := len(lines[0].items) - 1; i >= 0; i-- {
		if f.onBaseline(&lines[0].items[i]) {
			first = &lines[0].items[i]
		}
	}
	f.box.baselines = oneBaseline(first.b.Y + first.b.firstBaseline())
}

// firstBaseline returns the first baseline, or else the bottom.
func (b *Box) firstBaseline() float64 {
	return (&measurement{height: b.Height, baselines: b.usedBaselines()}).baseline()
}

// placeAcrossLine lays an item out, and aligns it in the line that starts at a coordinate.
func (f *flexer) placeAcrossLine(it *flexItem, line *flexLine, start float64, reversed bool) {
	b, in := it.b, it.within(it.size)
	switch {
	case f.main == down:
		if f.stretches(it) {
			it.cross = it.stretchedWidth(line.cross)
		}
		in.width, in.height, in.indefinite = it.cross, it.size, !it.definite && f.in.baseHeight == unknown
	case f.stretches(it):
		in.height = it.heightLimits().clamp(line.cross - it.Margin.Vertical())
	}
	f.t.layout(b, in)
	if f.main == across {
		it.cross = b.Height
	} else {
		f.box.flags |= b.flags & usesHeight
	}
	free, offset := line.cross-it.cross-it.Margin.along(f.cross), 0.0
	switch share := fraction(f.flexRelative(it.alignment, f.cross, reversed)); {
	case b.autoMargins(f.cross, free):
	case f.onBaseline(it):
		offset = line.ascent - it.ascent
	case reversed:
		offset = free * (1 - share)
	default:
		offset = free * share
	}
	if f.main == across {
		b.Y = f.in.Y + start + offset + b.Margin.Top
	} else {
		b.X = f.in.X + start + offset + b.Margin.Left
	}
}

func (f *flexer) placeAlongLine(items []flexItem, room float64, reversed bool) {
	free, sides := room-f.length(items), [...][2]Side{across: {Left, Right}, down: {Top, Bottom}}[f.main]
	autos := func(it *flexItem) (n float64) {
		for _, side := range sides {
			if it.b.Style.margin[side].isAuto() {
				n++
			}
		}
		return n
	}
	total := 0.0
	for i := range items {
		total += autos(&items[i])
	}
	if total > 0 && free > 0 {
		for i := range items {
			items[i].b.autoMargins(f.main, free*autos(&items[i])/total)
		}
		free = 0
	}
	at, between := distribute(f.flexRelative(f.box.Style.justifyContent, f.main, reversed), free, len(items))
	for i := range items {
		b, size, start := items[i].b, f.outer(&items[i]), at
		if reversed {
			start = room - at - size
		}
		if f.main == across {
			b.X = f.in.X + start + b.Margin.Left
		} else {
			b.Y = f.in.Y + start + b.Margin.Top
		}
		at += size + between + f.gaps[f.main]
	}
}

// https://drafts.csswg.org/css-flexbox-1/#abspos-items
func (f *flexer) placeOutOfFlow(height float64) {
	s := f.box.Style
	for _, child := range f.box.children {
		if child.anchor() == 0 {
			continue
		}
		place := staticPlace{Rect: Rect{f.in.X, f.in.Y, f.in.width, height}}
		mainReversed, crossReversed := f.flow()
		share := func(alignment string, a axis, reversed bool) {
			if place.share[a] = fraction(f.flexRelative(alignment, a, reversed)); reversed {
				place.share[a] = 1 - place.share[a]
			}
		}
		share(s.justifyContent, f.main, mainReversed)
		share(cmp.Or(child.Style.alignSelf, s.alignItems), f.cross, crossReversed)
		child.rare().staticPlace = place
	}
}
