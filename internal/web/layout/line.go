package layout

// lineState is what a flow carries from one line to the next.
type lineState struct {
	// open holds the inline boxes that have started and not ended.
	open      []*Box
	lineCount int
	// clampedAt is the bottom of the last line that -webkit-line-clamp shows, once there are more.
	clampedAt float64
	lastLine  struct {
		bottom float64
		text   *Box
		index  int // of the text's fragment
	}
}

// paragraph implements flowSink.
func (f *flow) paragraph(c *collector) {
	for i := range c.pieces {
		if p := &c.pieces[i]; p.kind == atomPiece || p.kind == floatPiece {
			z := f.t.prepare(p.box, f.in.base())
			f.t.noteChild(f.box, p.box)
			f.t.layout(p.box, z.within(z.width(f.in.width, true)))
			p.width = p.box.Width + p.box.Margin.Horizontal()
		}
	}
	if c.needsBidi = c.needsBidi || f.box.Style.rightToLeft; c.needsBidi {
		c.resolveLevels(f.box.Style, f.open)
	}
	for rest := c.pieces; len(rest) > 0; {
		l := line{flow: f, c: c, y: f.top()}
		if f.lineCount == 0 {
			l.indent = f.box.Style.textIndent.of(f.in.width)
		}
		l.pieces, rest = l.fill(rest)
		l.isLast = l.isLast || len(rest) == 0
		l.place()
		for i := range l.pieces {
			if p := &l.pieces[i]; p.kind == floatPiece && !p.placed {
				f.floats.place(p.box, f.in, f.top())
			}
		}
	}
}

// afterBlock notes a block that was placed between lines.
func (f *flow) afterBlock(b *Box) {
	if b.Kind != Table || !f.box.Style.inlineLevel {
		f.box.baselines.add(b.usedBaselines(), b.Y)
	}
	for _, inline := range f.open {
		inline.fragments = append(inline.fragments, fragment{Rect: Rect{f.in.X, b.Y, f.in.width, b.Height}, aroundBlock: true})
	}
	if !b.is(collapsesThrough) {
		f.lineCount = max(f.lineCount, 1)
	}
}

// line is a line box in the making.
type line struct {
	*flow
	c      *collector
	pieces []piece
	y      float64
	room   band
	indent float64
	// isLast says that the paragraph or a forced break ends the line.
	isLast bool
	// wordSpacing is what justification adds to each space.
	wordSpacing float64
	groups      []alignedGroup
}

// fill takes as many pieces as fit on the line, which it moves down if floats leave no room for the first word.
func (l *line) fill(pieces []piece) (taken, rest []piece) {
	height := l.box.Style.usedLineHeight()
	l.room = l.floats.band(l.in, l.y, height)
	x, hanging := l.indent, 0.0
	lastBreak, hasContent, floatWaits := 0, false, false
	for i := 0; i < len(pieces); i++ {
		p := &pieces[i]
		if p.breakable && hasContent {
			lastBreak = i
		}
		switch p.kind {
		case floatPiece:
			if floatWaits = floatWaits || !p.placed && hasContent && x-hanging+p.width > l.room.width()+slack; !floatWaits && !p.placed {
				l.floats.place(p.box, l.in, l.y)
				p.placed, l.room = true, l.floats.band(l.in, l.y, height)
			}
			continue
		case outOfFlowPiece:
			continue
		case breakPiece:
			for i++; i < len(pieces) && pieces[i].kind == closePiece; {
				i++
			}
			l.isLast = true
			return pieces[:i], pieces[i:]
		case tabPiece:
			p.width = tabWidth(p.box.Style, x)
		case atomPiece:
			if tall := p.box.Height + p.box.Margin.Vertical(); tall > height && !hasContent {
				height, l.room = tall, l.floats.band(l.in, l.y, tall)
			}
		default:
		}
		isContent := p.kind <= atomPiece
		if isContent && p.end-p.start != p.spaces || p.kind == atomPiece {
			hanging = 0
		}
		if over := x + p.width - hanging - l.room.width(); over > slack && (p.width > 0 || p.kind == atomPiece) && p.kind != openPiece {
			s := p.box.Style
			switch {
			case lastBreak > 0:
				return pieces[:lastBreak], pieces[lastBreak:]
			case l.room.isNarrowed() && l.box.Style.wraps:
				l.y = l.room.next
				l.room = l.floats.band(l.in, l.y, height)
				i--
				continue
			case p.kind == textPiece && s.wraps && (s.overflowWrap != "" && s.overflowWrap != "normal" || s.wordBreak == "break-word"):
				end, width := p.prefix(p.width - over)
				if hasContent && width > p.width-over {
					return pieces[:i], pieces[i:]
				}
				if end < p.end-p.spaces {
					l.c.line = append(l.c.line[:0], pieces[:i+1]...)
					head := &l.c.line[i]
					head.end, head.width, head.spaces, head.space = end, width, 0, 0
					p.start, p.width = end, p.width-width
					return l.c.line, pieces[i:]
				}
			}
		}
		x, hanging, hasContent = x+p.width+p.space, hanging+p.space, hasContent || isContent
	}
	return pieces, nil
}
