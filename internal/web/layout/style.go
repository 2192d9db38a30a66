package layout

import (
	"math"
	"strings"

	"wraith/internal/web/css"
	"wraith/internal/web/css/value"
	"wraith/internal/web/font"
)

type unit uint8

const (
	auto unit = iota // also none and normal
	pixels
	percent
	calculated
	minContent
	maxContent
	fitContent
	stretch
)

// length is a computed <length-percentage>, or a keyword that can stand for one.
type length struct {
	n    float64
	unit unit
	calc *value.Term
}

func lengthOf(t *value.Term) length {
	switch {
	case t.In("%"):
		return length{n: bounded(t.Number) / 100, unit: percent}
	case t.Kind == value.Numeric:
		return length{n: bounded(t.Number), unit: pixels}
	case t.Kind == value.Math:
		return length{unit: calculated, calc: t}
	}
	switch strings.TrimPrefix(t.Text, "-webkit-") {
	case "min-content":
		return length{unit: minContent}
	case "max-content", "content":
		return length{unit: maxContent}
	case "fit-content":
		return length{unit: fitContent}
	case "stretch", "fill-available":
		return length{unit: stretch}
	}
	return length{}
}

func bounded(n float64) float64 {
	if math.IsNaN(n) {
		return 0
	}
	return clamp(n, -maxLength, maxLength)
}

func (l length) isAuto() bool { return l.unit == auto }

func (l length) isIntrinsic() bool { return l.unit >= minContent && l.unit <= fitContent }

func (l length) hasPercent() bool { return l.unit == percent || l.unit == calculated }

// of returns the length where 100% is whole. A keyword is 0.
func (l length) of(whole float64) float64 {
	switch l.unit {
	case percent:
		return bounded(l.n * whole)
	case calculated:
		return bounded(l.calc.Resolve(whole))
	default:
		return l.n
	}
}

// size returns the length as a size, or unknown for a keyword or a percentage of what is unknown.
func (l length) size(whole float64) float64 {
	if l.unit == pixels || l.hasPercent() && whole != unknown {
		return max(0, l.of(whole))
	}
	return unknown
}

type sides [4]length

func (s *sides) of(whole float64) Edges {
	return Edges{s[Top].of(whole), s[Right].of(whole), s[Bottom].of(whole), s[Left].of(whole)}
}

// Spacing is what surrounds the content of a box.
type Spacing struct{ Margin, Border, Padding Edges }

// Frame returns border and padding together.
func (s *Spacing) Frame() Edges { return s.Border.Plus(s.Padding) }

type position uint8

const (
	static position = iota
	relative
	sticky
	absolute
	fixed
)

// sideSet is a set of the left and the right side.
type sideSet uint8

const (
	leftSide sideSet = 1 << iota
	rightSide
)

// Style is what layout reads of a computed style. Boxes whose computed styles are the same share one.
type Style struct {
	CSS *css.Style
	*textStyle
	display
	position     position
	float, clear sideSet

	width, minWidth, maxWidth    length
	height, minHeight, maxHeight length
	margin, padding, inset       sides
	// spacing is the used one if no percentage has a part in it.
	spacing       Spacing
	percentSpaced bool
	borderBox     bool
	ratio         float64
	ratioYields   bool // to a natural one

	overflowX, overflowY string
	verticalAlign        string // empty for baseline, "length" for baselineShift
	baselineShift        length
	unicodeBidi          string
	lineClamp            int
	ellipsis             bool
	fixedTable           bool
	plainControl         bool // appearance: none

	*itemStyle
	*containerStyle
	effects
}

// itemStyle is how a box takes part in a flex or grid container.
type itemStyle struct {
	grow, shrink           float64
	basis                  length
	order                  int
	alignSelf, justifySelf string
	gridLines              [2][2]gridLine // by axis, start and end
}

// containerStyle is how a flex, grid or multi-column container arranges its items. Alignments are empty for normal.
type containerStyle struct {
	flexDirection, flexWrap      string
	alignItems, justifyItems     string
	alignContent, justifyContent string
	gaps                         [2]length // by axis
	columnCount                  int
	columnWidth                  length
	grid                         *gridStyle // decoded on first use
}

// effects are the properties that change how a box is painted, or what it is to its descendants.
type effects struct {
	zIndex    int
	hasZIndex bool
	transform value.Transform
	// isGroup says that the box is painted apart and then composited.
	isGroup, isolates, containsFixed bool
	containsLayout, containsPaint    bool
	containsWidth, containsHeight    bool
	isQueryContainer, skipsContents  bool
	isRounded, hasClip, hasClipPath  bool
	isDecorated, isOutlined          bool
	hasCounters                      bool
}

// textStyle is the inherited properties.
type textStyle struct {
	tree        *Tree
	description font.Description
	font        *font.Font
	fontEpoch   int
	lineHeight  length // a percentage stands for a factor
	textSpacing font.Spacing
	textIndent  length
	tabSize     length // a percentage stands for a number of spaces

	whiteSpace, textTransform, textAlign string
	wordBreak, overflowWrap              string
	listStyle                            *value.Term
	borderSpacing                        Point

	wraps, rightToLeft, hidden, noPointer       bool
	markerInside, collapsedBorders, captionLast bool
}

// Font returns the font of the box's text.
func (s *textStyle) Font() *font.Font {
	if s.font == nil || s.fontEpoch != s.tree.fontEpoch {
		s.font, s.fontEpoch = s.tree.options.Fonts.Font(s.description), s.tree.fontEpoch
	}
	return s.font
}

func (s *textStyle) usedLineHeight() float64 {
	if s.lineHeight.isAuto() {
		return s.Font().LineHeight()
	}
	return math.Floor(s.lineHeight.of(s.description.Size)*64+1e-6) / 64
}

// leaded returns how far a line of the style reaches above and below its baseline.
func (s *textStyle) leaded() (above, below float64) {
	f, height := s.Font(), s.usedLineHeight()
	above = f.Ascent + math.Floor((height-f.Ascent-f.Descent)/2)
	return above, height - above
}

// isScroller says that overflow is hidden, auto or scroll.
func (s *Style) isScroller() bool { return s.overflowX != "visible" && s.overflowX != "clip" }

func (s *Style) isOutOfFlow() bool { return s.position >= absolute }

func (s *Style) hasPercentHeight() bool {
	return s.height.hasPercent() || s.minHeight.hasPercent() || s.maxHeight.hasPercent() || s.height.unit == stretch
}

// tablePart is the role of a box in a table.
type tablePart uint8

const (
	noPart tablePart = iota
	caption
	columnGroup
	column
	headerGroup
	rowGroup
	footerGroup
	row
	cell
)

func (p tablePart) isRowGroup() bool { return p >= headerGroup && p <= footerGroup }

// display is the value of the property, taken apart.
type display struct {
	kind                   Kind
	part                   tablePart
	inlineLevel, flowRoot  bool
	listItem               bool
	isNone, isOnlyContents bool
}

func displayOf(text string) (d display) {
	for part, name := range [...]string{
		caption: "table-caption", columnGroup: "table-column-group", column: "table-column", headerGroup: "table-header-group",
		rowGroup: "table-row-group", footerGroup: "table-footer-group", row: "table-row", cell: "table-cell",
	} {
		if name == text {
			return partDisplay(tablePart(part))
		}
	}
	has := func(word string) bool { return strings.Contains(text, word) }
	d.isNone, d.isOnlyContents, d.listItem = text == "none", text == "contents", has("list-item")
	d.inlineLevel = has("inline") || text == "ruby" || text == "ruby-text" || text == "math"
	d.flowRoot = has("flow-root") || text == "inline-block" || text == "math"
	switch {
	case has("flex"), has("-box"):
		d.kind = Flex
	case has("grid"):
		d.kind = Grid
	case has("table"):
		d.kind = Table
	case d.inlineLevel && !d.flowRoot:
		d.kind = Inline
	}
	return d
}

func partDisplay(part tablePart) display {
	if part == cell || part == caption {
		return display{part: part, flowRoot: true}
	}
	return display{kind: TablePart, part: part}
}
