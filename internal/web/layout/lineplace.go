package layout

import (
	"slices"
	"strings"

	"wraith/internal/web/dom"
)

// span is the part of an inline box that is on the line, or an atom. The first is the line's root.
type span struct {
	box           *Box
	parent, group int32
	// baseline is how far its own is below that of its group.
	baseline      float64
	left, right   float64
	hasExtent     bool
	opens, closes bool
}

func (s *span) extend(left, right float64) {
	if !s.hasExtent {
		s.left, s.right, s.hasExtent = left, right, true
	}
	s.left, s.right = min(s.left, left), max(s.right, right)
}

// alignedGroup is what is aligned with the line's baseline, or else with its top or bottom.
type alignedGroup struct {
	above, below float64
	isSet        bool
	toBottom     bool
	baseline     float64 // from the top of the container's border box
}

func (g *alignedGroup) include(above, below float64) {
	if !g.isSet {
		g.above, g.below, g.isSet = above, below, true
	}
	g.above, g.below = max(g.above, above), max(g.below, below)
}

func (l *line) place() {
	var root [1]alignedGroup
	l.groups = root[:]
	shows := slices.ContainsFunc(l.pieces, func(p piece) bool {
		return p.kind <= atomPiece || p.kind == breakPiece || p.kind <= closePiece && p.width != 0
	})
	l.makeSpans()
	l.placeAcross()
	height := 0.0
	if shows {
		height = l.placeDown()
		l.box.baselines.add(oneBaseline(l.groups[0].baseline), 0)
		l.countLine(l.y + height)
		l.advance(l.y + height)
	}
	l.emit(shows, height)
	for i := len(l.pieces) - 1; i >= 0 && l.isLast; i-- {
		if p := &l.pieces[i]; p.kind == breakPiece && p.box.Kind == LineBreak {
			l.flow.y = max(l.flow.y, l.floats.clearance(p.box.Style.clear))
		}
	}
}

func (l *line) countLine(bottom float64) {
	if last := &l.lastLine; l.lineCount == l.box.Style.lineClamp && l.lineCount > 0 && l.box.Style.flowRoot {
		if l.clampedAt = last.bottom; last.text != nil {
			last.text.fragments[last.index].truncated = true
		}
	}
	l.lineCount++
	l.lastLine.bottom, l.lastLine.text = bottom, nil
}

// makeSpans gives each piece its span, and aligns the spans with one another.
//
// https://drafts.csswg.org/css2/#line-height
func (l *line) makeSpans() {
	c := l.c
	c.spans = append(c.spans[:0], span{box: l.box})
	// In the quirks modes, an inline box has a height only where it has text.
	strict, current := l.t.doc.Mode == dom.NoQuirks, int32(0)
	include := func(above, below float64) {
		s := &c.spans[current]
		l.groups[s.group].include(above-s.baseline, below+s.baseline)
	}
	enter := func(b *Box, opens bool) {
		above, below := b.extentInLine()
		c.spans = append(c.spans, l.newSpan(b, current, above, below))
		current = int32(len(c.spans) - 1)
		if c.spans[current].opens = opens; strict || b.solid != nil {
			include(above, below)
		}
	}
	if strict || l.box.Style.listItem {
		include(l.box.Style.leaded())
	}
	for _, b := range l.open {
		enter(b, false)
	}
	var included *Box
	for i := range l.pieces {
		p := &l.pieces[i]
		switch p.kind {
		case openPiece, atomPiece:
			if enter(p.box, true); p.kind == openPiece {
				l.open = append(l.open, p.box)
			}
		case textPiece, tabPiece, breakPiece:
			differs := !strict || p.box.Style.textStyle != c.spans[current].box.Style.textStyle
			if p.box != included && differs && (p.kind != breakPiece || !l.groups[0].isSet) {
				include(p.box.Style.leaded())
				included = p.box
			}
			if p.kind == textPiece && p.box.text.beyondASCII && p.box.Style.lineHeight.isAuto() {
				include(p.box.Style.Font().Reach(p.box.text.shown[p.start:p.end]))
			}
		default:
		}
		if p.span = current; p.kind == closePiece || p.kind == atomPiece {
			c.spans[current].closes, current = true, c.spans[current].parent
		}
		if p.kind == closePiece {
			l.open = l.open[:len(l.open)-1]
		}
	}
}

// extentInLine returns how far an inline box, or the margin box of an atom, reaches above and below its baseline.
func (b *Box) extentInLine() (above, below float64) {
	if b.solid == nil {
		return b.Style.leaded()
	}
	height, own := b.Height+b.Margin.Vertical(), b.usedBaselines()
	switch isButton := b.isElement("button"); {
	case own.exist && b.Kind != Block:
		above = b.Margin.Top + own.first
	case own.exist && (!b.scrolls() || isButton):
		above = b.Margin.Top + own.last
	case isButton:
		above = b.Margin.Top + b.Height - b.Frame().Bottom
	default:
		above = height
	}
	return above, height - above
}

func (l *line) newSpan(b *Box, parent int32, above, below float64) span {
	around := &l.c.spans[parent]
	s, f := span{box: b, parent: parent, group: around.group, baseline: around.baseline}, around.box.Style.Font()
	switch how := b.Style.verticalAlign; how {
	case "length":
		s.baseline -= b.Style.baselineShift.of(b.Style.usedLineHeight())
	case "sub":
		s.baseline += f.Size/5 + 1
	case "super":
		s.baseline -= f.Size/3 + 1
	case "middle":
		s.baseline += (above - below - f.XHeight) / 2
	case "-webkit-baseline-middle":
		s.baseline += (above - below) / 2
	case "text-top":
		s.baseline += above - f.Ascent
	case "text-bottom":
		s.baseline += f.Descent - below
	case "top", "bottom":
		s.group, s.baseline = int32(len(l.groups)), 0
		l.groups = append(l.groups, alignedGroup{toBottom: how == "bottom"})
	}
	return s
}

func (l *line) placeDown() (height float64) {
	root := &l.groups[0]
	for _, g := range l.groups[1:] {
		if more := max(0, g.above+g.below-root.above-root.below); g.toBottom {
			root.above += more
		} else {
			root.below += more
		}
	}
	height = root.above + root.below
	for i := range l.groups {
		if g := &l.groups[i]; g.toBottom {
			g.baseline = l.y + height - g.below
		} else {
			g.baseline = l.y + g.above
		}
	}
	return height
}

// trim removes the spaces at the end of the line, or returns their width if they are kept and hang.
func (l *line) trim() (hanging float64) {
	for i := len(l.pieces) - 1; i >= 0; i-- {
		p := &l.pieces[i]
		if p.kind > atomPiece {
			continue
		}
		isBlank := p.kind == textPiece && p.end-p.start == p.spaces
		if !p.box.Style.keepsSpaces() {
			p.end, p.spaces, p.space = p.end-p.spaces, 0, 0
		} else if !l.isLast {
			hanging += p.space
		}
		if !isBlank {
			break
		}
	}
	return hanging
}

func (l *line) placeAcross() {
	s, hanging := l.box.Style, l.trim()
	free, gaps := l.room.width()-l.indent+hanging, 0
	for i := range l.pieces {
		if p := &l.pieces[i]; p.kind != floatPiece {
			free -= p.width + p.space
			gaps += int(p.spaces)
		}
	}
	x := l.room.left + l.indent
	if s.rightToLeft {
		x = l.room.left - hanging
	}
	switch align := strings.TrimPrefix(s.textAlign, "-webkit-"); {
	case free > 0 && align == "justify" && !l.isLast && gaps > 0:
		l.wordSpacing = free / float64(gaps)
	case free > 0 && align == "center":
		x += free / 2
	case free > 0 && align == "left", free > 0 && align == "end" && s.rightToLeft:
	case free > 0 && (align == "right" || align == "end"), s.rightToLeft:
		x += free
	}
	spans := l.c.spans
	for _, i := range l.c.visualOrder(l.pieces) {
		if p := &l.pieces[i]; p.kind != floatPiece {
			p.space += l.wordSpacing * float64(p.spaces)
			p.x, x = x, x+p.width+p.space
			spans[p.span].extend(min(p.x, x), max(p.x, x))
		}
	}
	for i := len(spans) - 1; i > 0; i-- {
		if spans[i].hasExtent {
			spans[spans[i].parent].extend(spans[i].left, spans[i].right)
		}
	}
}

// emit gives the boxes on the line their fragments and places.
func (l *line) emit(shows bool, height float64) {
	spans := l.c.spans
	// textRect reaches from a font's ascent to its descent.
	textRect := func(b *Box, s *span, left, right float64) Rect {
		if !shows {
			return Rect{left, l.y, right - left, 0}
		}
		f := b.Style.Font()
		return Rect{left, l.groups[s.group].baseline + s.baseline - f.Ascent, right - left, f.Ascent + f.Descent}
	}
	for i := 1; i < len(spans); i++ {
		if s, b := &spans[i], spans[i].box; b.solid == nil {
			b.addFragment(textRect(b, s, s.left, s.right), s, shows)
		}
	}
	afterContent := false
	for i := range l.pieces {
		p := &l.pieces[i]
		b, s := p.box, &spans[p.span]
		switch p.kind {
		case atomPiece:
			above, _ := b.extentInLine()
			b.X, b.Y = p.x+b.Margin.Left, l.groups[s.group].baseline+s.baseline-above+b.Margin.Top
		case outOfFlowPiece:
			place := staticPlace{Rect: Rect{l.in.X, l.y, l.in.width, 0}, rightToLeft: l.box.Style.rightToLeft}
			if b.wasInline() {
				place.X, place.Width = p.x, 0
			} else if afterContent {
				place.Y += height
			}
			b.rare().staticPlace = place
		case textPiece, tabPiece, breakPiece:
			if n := len(b.fragments); i > 0 && p.continues(&l.pieces[i-1]) && n > 0 {
				last := &b.fragments[n-1]
				last.X, last.Width, last.end = min(last.X, p.x), last.Width+p.width+p.space, p.end
			} else if p.start < p.end || p.kind == breakPiece {
				b.fragments = append(b.fragments, fragment{
					Rect: textRect(b, s, p.x, p.x+p.width+p.space), start: p.start, end: p.end,
					wordSpacing: float32(l.wordSpacing), rightToLeft: p.level%2 == 1,
				})
			}
			if p.kind == textPiece && len(b.fragments) > 0 {
				l.lastLine.text, l.lastLine.index = b, len(b.fragments)-1
			}
		default:
		}
		afterContent = afterContent || p.kind <= atomPiece
	}
}

func (p *piece) continues(before *piece) bool {
	return p.kind == textPiece && before.kind == textPiece && p.box == before.box && p.level == before.level && before.start < before.end
}

// wasInline reports whether a box would be inline-level if it were in flow.
func (b *Box) wasInline() bool { return displayOf(b.Style.CSS.Get("display").String()).inlineLevel }

// addFragment takes the extent of an inline box on a line, margins included.
func (b *Box) addFragment(r Rect, s *span, shows bool) {
	part := fragment{opens: s.opens, closes: s.closes, rightToLeft: b.Style.rightToLeft}
	margin, frame := part.own(b.Margin), b.Frame()
	r.X, r.Width = r.X+max(0, margin.Left), max(0, r.Width-max(0, margin.Left)-max(0, margin.Right))
	if shows {
		r.Y, r.Height = r.Y-frame.Top, r.Height+frame.Vertical()
	}
	part.Rect = r
	b.fragments = append(b.fragments, part)
}

// own returns those of an inline box's edges that are in the fragment.
func (f *fragment) own(e Edges) Edges {
	hasLeft, hasRight := f.opens, f.closes
	if f.rightToLeft {
		hasLeft, hasRight = hasRight, hasLeft
	}
	if !hasLeft {
		e.Left = 0
	}
	if !hasRight {
		e.Right = 0
	}
	return e
}
