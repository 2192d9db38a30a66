package layout

import (
	"math"
	"strings"

	"wraith/internal/web/css"
	"wraith/internal/web/css/value"
)

var (
	initialItem      = itemStyle{shrink: 1}
	initialContainer containerStyle
)

func initialStyle(computed *css.Style, inherited *textStyle) *Style {
	zero := length{unit: pixels}
	return &Style{
		CSS: computed, textStyle: inherited, margin: sides{zero, zero, zero, zero}, overflowX: "visible", overflowY: "visible",
		itemStyle: &initialItem, containerStyle: &initialContainer,
	}
}

// anonymousStyle returns the style of a box that no element stands for.
func anonymousStyle(parent *Style, d display) *Style {
	s := initialStyle(parent.CSS, parent.textStyle)
	s.display = d
	return s
}

// style decodes a computed style, once.
func (t *Tree) style(computed *css.Style) *Style {
	if s, decoded := computed.Layout.(*Style); decoded {
		return s
	}
	d := decoder{Style: initialStyle(computed, t.inherited(computed)), item: initialItem, borderWidths: [4]float64{3, 3, 3, 3}}
	for p, v := range computed.Declared() {
		switch {
		case p.Inherited:
			d.decodeInherited(p.Name, v)
		case d.decodeSide(p.Name, v), d.decodeBox(p.Name, v), d.decodeArrangement(p.Name, v):
		default:
			d.decodeEffect(p.Name, v)
		}
	}
	d.finish()
	computed.Layout = d.Style
	return d.Style
}

// inherited returns the text style to start from, which is the style's own if it has inherited values to set.
func (t *Tree) inherited(computed *css.Style) *textStyle {
	if heritage := computed.Heritage(); heritage != computed {
		return t.style(heritage).textStyle
	}
	s := textStyle{tree: t, wraps: true, whiteSpace: "collapse", textAlign: "start", tabSize: length{n: 8, unit: percent}}
	if parent := computed.Parent(); parent != nil {
		s = *t.style(parent).textStyle
	}
	s.font, s.description.Size = nil, computed.FontSize()
	return &s
}

func (s *textStyle) decodeInherited(name string, v value.List) {
	switch t := &v[0]; name {
	case "font-family":
		s.description.Families = Families(v)
		s.tree.options.Fonts.Anticipate(s.description.Families)
	case "font-weight":
		s.description.Weight = t.Number
	case "font-style":
		s.description.Italic = !t.Is("normal")
	case "line-height":
		s.lineHeight = factorOrLength(t)
	case "tab-size":
		s.tabSize = factorOrLength(t)
	case "letter-spacing":
		s.textSpacing.Letter = bounded(t.Number)
	case "word-spacing":
		s.textSpacing.Word = bounded(t.Number)
	case "text-indent":
		s.textIndent = lengthOf(t)
	case "white-space-collapse":
		s.whiteSpace = t.Text
	case "text-wrap-mode":
		s.wraps = t.Is("wrap")
	case "text-transform":
		s.textTransform = t.Text
	case "text-align":
		s.textAlign = t.Text
	case "word-break":
		s.wordBreak = t.Text
	case "overflow-wrap":
		s.overflowWrap = t.Text
	case "direction":
		s.rightToLeft = t.Is("rtl")
	case "visibility":
		s.hidden = !t.Is("visible")
	case "pointer-events":
		s.noPointer = t.Is("none")
	case "list-style-type":
		s.listStyle = t
	case "list-style-position":
		s.markerInside = t.Is("inside")
	case "border-collapse":
		s.collapsedBorders = t.Is("collapse")
	case "border-spacing":
		s.borderSpacing = Point{math.Floor(bounded(t.Number)), math.Floor(bounded(v[len(v)-1].Number))}
	case "caption-side":
		s.captionLast = t.Is("bottom")
	}
}

// Families returns the names in a value of font-family.
func Families(v value.List) (names []string) {
	for _, family := range v.Split(",") {
		words := make([]string, len(family))
		for i := range family {
			words[i] = family[i].Text
		}
		names = append(names, strings.Join(words, " "))
	}
	return names
}

func factorOrLength(t *value.Term) length {
	if t.In("") {
		return length{n: bounded(t.Number), unit: percent}
	}
	return lengthOf(t)
}

type decoder struct {
	*Style
	item         itemStyle
	container    containerStyle
	borderWidths [4]float64
	bordered     [4]bool
	transformed  bool
}

func (d *decoder) decodeSide(name string, v value.List) bool {
	t := &v[0]
	if strings.HasSuffix(name, "-radius") {
		d.isRounded = d.isRounded || t.Number > 0 || t.Kind == value.Math
		return true
	}
	for side := Top; side <= Left; side++ {
		before, after, found := strings.Cut(name, side.String())
		switch {
		case !found:
			continue
		case before == "" && after == "":
			d.inset[side] = lengthOf(t)
		case before == "margin-":
			d.margin[side] = lengthOf(t)
		case before == "padding-":
			d.padding[side] = lengthOf(t)
		case before == "border-" && after == "-width":
			d.borderWidths[side] = LineWidth(t)
		case before == "border-" && after == "-style":
			d.bordered[side] = !t.Is("none") && !t.Is("hidden")
		}
		return true
	}
	return false
}

// LineWidth returns the pixels that a computed <line-width> takes.
func LineWidth(t *value.Term) float64 {
	switch {
	case t.Is("thin"), t.Number > 0 && t.Number < 1:
		return 1
	case t.Is("medium"):
		return 3
	case t.Is("thick"):
		return 5
	}
	return math.Floor(bounded(t.Number))
}

func (d *decoder) decodeBox(name string, v value.List) bool {
	switch t := &v[0]; name {
	case "width":
		d.width = lengthOf(t)
	case "min-width":
		d.minWidth = lengthOf(t)
	case "max-width":
		d.maxWidth = lengthOf(t)
	case "height":
		d.height = lengthOf(t)
	case "min-height":
		d.minHeight = lengthOf(t)
	case "max-height":
		d.maxHeight = lengthOf(t)
	case "box-sizing":
		d.borderBox = t.Is("border-box")
	case "aspect-ratio":
		d.ratio, d.ratioYields = ratioOf(v), v.Has("auto")
	case "position":
		d.position = positionOf(t.Text)
	case "float":
		d.float = sidesNamed(t.Text, d.CSS)
	case "clear":
		d.clear = sidesNamed(t.Text, d.CSS)
	case "overflow-x", "overflow-y":
		d.overflowX, d.overflowY = d.CSS.Overflow()
	case "vertical-align":
		if t.IsQuantity() {
			d.verticalAlign, d.baselineShift = "length", lengthOf(t)
		} else if !t.Is("baseline") {
			d.verticalAlign = t.Text
		}
	case "unicode-bidi":
		d.unicodeBidi = t.Text
	case "-webkit-line-clamp":
		d.lineClamp = int(bounded(t.Number))
	case "text-overflow":
		d.ellipsis = t.Is("ellipsis")
	case "table-layout":
		d.fixedTable = t.Is("fixed")
	case "appearance":
		d.plainControl = t.Is("none")
	default:
		return false
	}
	return true
}

func ratioOf(v value.List) float64 {
	var numbers []float64
	for i := range v {
		if v[i].Kind == value.Numeric {
			numbers = append(numbers, v[i].Number)
		}
	}
	if numbers = append(numbers, 1); len(numbers) < 2 || numbers[0] <= 0 || numbers[1] <= 0 {
		return 0
	}
	return clamp(bounded(numbers[0]/numbers[1]), 1.0/maxLength, maxLength)
}

func positionOf(keyword string) position {
	for p, name := range [...]string{relative: "relative", sticky: "sticky", absolute: "absolute", fixed: "fixed"} {
		if name == keyword {
			return position(p)
		}
	}
	return static
}

func sidesNamed(keyword string, computed *css.Style) sideSet {
	switch keyword {
	case "left":
		return leftSide
	case "right":
		return rightSide
	case "both":
		return leftSide | rightSide
	case "none":
		return 0
	}
	if (keyword == "inline-start") == (computed.Keyword("direction") == "ltr") {
		return leftSide
	}
	return rightSide
}

// alignment reduces the value of an alignment property to one keyword, which is empty for auto.
func alignment(v value.List) string {
	switch keyword := v[len(v)-1].Text; keyword {
	case "auto", "legacy":
		return ""
	case "self-start", "self-end":
		return keyword[len("self-"):]
	default:
		return keyword
	}
}

func (d *decoder) decodeArrangement(name string, v value.List) bool {
	item, container := &d.item, &d.container
	switch t := &v[0]; name {
	case "flex-grow":
		item.grow = bounded(t.Number)
	case "flex-shrink":
		item.shrink = bounded(t.Number)
	case "flex-basis":
		item.basis = lengthOf(t)
	case "order":
		item.order = int(bounded(t.Number))
	case "align-self":
		item.alignSelf = alignment(v)
	case "justify-self":
		item.justifySelf = alignment(v)
	case "grid-column-start":
		item.gridLines[across][0] = gridLineOf(v)
	case "grid-column-end":
		item.gridLines[across][1] = gridLineOf(v)
	case "grid-row-start":
		item.gridLines[down][0] = gridLineOf(v)
	case "grid-row-end":
		item.gridLines[down][1] = gridLineOf(v)
	case "flex-direction":
		container.flexDirection = t.Text
	case "flex-wrap":
		container.flexWrap = t.Text
	case "align-items":
		container.alignItems = alignment(v)
	case "justify-items":
		container.justifyItems = alignment(v)
	case "align-content":
		container.alignContent = alignment(v)
	case "justify-content":
		container.justifyContent = alignment(v)
	case "column-gap":
		container.gaps[across] = lengthOf(t)
	case "row-gap":
		container.gaps[down] = lengthOf(t)
	case "column-count":
		container.columnCount = int(bounded(t.Number))
	case "column-width":
		container.columnWidth = lengthOf(t)
	default:
		return false
	}
	return true
}

func (d *decoder) decodeEffect(name string, v value.List) {
	t := &v[0]
	isSet := !t.Is("none") && !t.Is("auto") && !t.Is("normal")
	switch name {
	case "z-index":
		d.zIndex, d.hasZIndex = int(clamp(t.Number, math.MinInt32, math.MaxInt32)), isSet
	case "transform", "translate", "rotate", "scale":
		d.transformed = d.transformed || isSet
	case "opacity":
		d.isGroup = d.isGroup || t.Number < 1
	case "mask-image", "mix-blend-mode":
		d.isGroup = d.isGroup || isSet
	case "clip-path":
		d.isGroup, d.hasClipPath = d.isGroup || isSet, isSet
	case "filter":
		d.isGroup, d.containsFixed = d.isGroup || isSet, d.containsFixed || isSet
	case "backdrop-filter", "perspective":
		d.containsFixed = d.containsFixed || isSet
	case "isolation":
		d.isolates = d.isolates || isSet
	case "will-change":
		names := v.String()
		d.containsFixed = d.containsFixed || strings.Contains(names, "transform") || strings.Contains(names, "filter")
		d.isolates = d.isolates || strings.Contains(names, "opacity")
	case "contain":
		both := v.Has("strict") || v.Has("content")
		d.containsLayout, d.containsPaint = d.containsLayout || both || v.Has("layout"), d.containsPaint || both || v.Has("paint")
		d.containSize(v.Has("strict") || v.Has("size"), v.Has("inline-size"))
	case "container-type":
		d.isQueryContainer = v.Has("size") || v.Has("inline-size")
		d.containSize(v.Has("size"), v.Has("inline-size"))
	case "content-visibility":
		d.skipsContents = t.Is("hidden")
		d.containsLayout, d.containsPaint = d.containsLayout || !t.Is("visible"), d.containsPaint || !t.Is("visible")
	case "clip":
		d.hasClip = isSet
	case "text-decoration-line":
		d.isDecorated = isSet
	case "outline-style":
		d.isOutlined = !t.Is("none")
	case "counter-reset", "counter-increment", "counter-set":
		d.hasCounters = d.hasCounters || isSet
	}
}

func (d *decoder) containSize(both, width bool) {
	d.containsWidth, d.containsHeight = d.containsWidth || both || width, d.containsHeight || both
}

func (d *decoder) finish() {
	s, name := d.Style, d.CSS.Display()
	if s.display = displayOf(name); strings.HasSuffix(name, "-box") {
		d.finishOldFlexbox()
	}
	if d.item != initialItem {
		s.itemStyle = new(d.item)
	}
	if d.container != initialContainer || s.kind == Grid {
		s.containerStyle = new(d.container)
	}
	if s.isOutOfFlow() {
		s.float = 0
	}
	if d.transformed {
		s.transform, s.containsFixed = s.CSS.Transform(), true
	}
	s.containsFixed = s.containsFixed || s.containsLayout || s.containsPaint
	for side := range d.borderWidths {
		if !d.bordered[side] {
			d.borderWidths[side] = 0
		}
		s.percentSpaced = s.percentSpaced || s.margin[side].hasPercent() || s.padding[side].hasPercent()
	}
	w := d.borderWidths
	s.spacing = Spacing{s.margin.of(0), Edges{w[Top], w[Right], w[Bottom], w[Left]}, s.padding.of(0)}
}

// finishOldFlexbox maps display: -webkit-box, which is mostly there for -webkit-line-clamp, to its successors.
func (d *decoder) finishOldFlexbox() {
	if orient := d.CSS.Keyword("-webkit-box-orient"); orient == "vertical" || orient == "block-axis" {
		d.kind, d.flowRoot = Block, true
		return
	}
	d.container.alignItems, d.container.justifyContent = d.CSS.Keyword("-webkit-box-align"), d.CSS.Keyword("-webkit-box-pack")
	if d.container.justifyContent == "justify" {
		d.container.justifyContent = "space-between"
	}
}
