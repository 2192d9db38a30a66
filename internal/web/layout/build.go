package layout

import (
	"slices"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css"
	"wraith/internal/web/css/value"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
)

var noSpacing Spacing

func newBox(node *dom.Node, style *Style, kind Kind) *Box {
	if kind == Inline || kind == Text || kind == LineBreak {
		return &Box{Node: node, Style: style, Kind: kind, Spacing: &noSpacing}
	}
	both := &struct {
		box   Box
		state solid
	}{box: Box{Node: node, Style: style, Kind: kind}}
	both.box.solid, both.box.Spacing = &both.state, &both.state.ownSpacing
	return &both.box
}

// lendOverflow gives the viewport the direction of the root, and the overflow of that or of the body.
func (t *Tree) lendOverflow() {
	view := t.viewport
	root := t.Root()
	from := root
	if root != nil {
		view.Style.rightToLeft = root.Style.rightToLeft
		if body := t.body(); body != nil && root.Style.overflowX == "visible" && root.Style.overflowY == "visible" {
			from = body
		}
	}
	// https://drafts.csswg.org/css-overflow-3/#overflow-propagation
	if from != t.overflowFrom {
		for _, b := range [...]*Box{t.overflowFrom, from} {
			if b != nil {
				b.set(lendsOverflow, b == from)
				b.classify()
				b.invalidate()
			}
		}
		t.overflowFrom = from
	}
}

// sync brings a box and what is below it up to date with the document. It reports false, and leaves the box alone,
// if the element now needs another kind of box, or none.
func (t *Tree) sync(b *Box, restyle bool) bool {
	if restyle = restyle || b.is(needsStyle); b.Node != nil && (restyle || b.is(needsChildren)) {
		if !t.restyleBox(b, t.style(css.StyleOf(b.Node, css.Self))) {
			return false
		}
	}
	if restyle || b.is(needsChildren) || !t.syncChildren(b) {
		t.buildChildren(b, restyle)
	}
	b.flags &^= needsSync
	return true
}

func (t *Tree) syncChildren(parent *Box) bool {
	for _, child := range parent.children {
		switch {
		case !child.is(needsSync):
		case child.Node == nil:
			if !t.syncChildren(child) {
				return false
			}
			child.flags &^= needsSync
		case t.boxes[child.Node] != child || !t.sync(child, false):
			return false
		}
	}
	parent.summarize()
	return true
}

// restyleBox gives a box a style, unless that calls for another box.
func (t *Tree) restyleBox(b *Box, s *Style) bool {
	old := b.Style
	if s.display != old.display || s.isOutOfFlow() != old.isOutOfFlow() || (s.float == 0) != (old.float == 0) {
		return false
	}
	if b.Pseudo == css.Self && (t.kindOf(b.Node, s) != b.Kind || b.is(isInTopLayer) != inTopLayer(b.Node)) {
		return false
	}
	if s != old {
		b.Style = s
		if t.laysOutAlike(b, old) {
			return true
		}
		b.classify()
		if b.anchor() != 0 && s.CSS.Keyword("display") != old.CSS.Keyword("display") {
			b.parent.invalidate() // its static position may differ
		}
		b.invalidate()
		t.counters.stale = t.counters.stale || s.hasCounters || old.hasCounters || s.listItem
	}
	return true
}

// laysOutAlike reports whether a box's new style differs from its old one only in how it is painted, as when the
// pointer colours a row of a long table.
func (t *Tree) laysOutAlike(b *Box, old *Style) bool {
	pair := [2]*Style{b.Style, old}
	alike, known := t.alike[pair]
	if !known {
		alike = b.Style.CSS.LaysOutLike(old.CSS)
		t.alike[pair] = alike
	}
	return alike
}

// classify works out whether the box starts a new block formatting context.
func (b *Box) classify() {
	if s := b.Style; b.solid != nil {
		b.set(isFlowRoot, b.Kind != Block || s.flowRoot || s.inlineLevel || s.float != 0 || s.isOutOfFlow() || b.scrolls() ||
			s.containsLayout || s.containsPaint || s.isQueryContainer || s.isMultiColumn() || s.alignContent != "" && s.alignContent != "normal" ||
			b.is(isItem) || b.parent != nil && b.parent.is(isViewport) || b.isElement("button") || b.isElement("fieldset") || b.isElement("legend"))
	}
}

// summarize gathers what the box's ancestors need to know of its descendants.
func (b *Box) summarize() {
	b.escapes = 0
	sticks := b.Kind != Text && b.Style.position == sticky
	for _, child := range b.children {
		if child.escapes != 0 || child.Style.position != static || child.is(holdsSticky) {
			b.escapes |= child.anchor() | child.escapes&^child.catches()
			sticks = sticks || child.is(holdsSticky)
		}
	}
	b.set(holdsSticky, sticks)
}

func (t *Tree) kindOf(element *dom.Node, s *Style) Kind {
	switch name := element.HTMLName(); name {
	case "br", "wbr":
		return LineBreak
	case "input":
		// Pages draw their own switches in the ::before and ::after of one that has no native look.
		if kind := html.InputType(element); kind != "checkbox" && kind != "radio" || s.CSS.Keyword("appearance") != "none" {
			return Replaced
		} else if s.kind != Flex && s.kind != Grid {
			return Block
		}
	case "img", "select", "textarea", "iframe", "frame", "video", "audio", "embed", "progress", "meter":
		return Replaced
	case "canvas":
		if t.options.Scripting {
			return Replaced
		}
	case "object":
		if element.HasAttr("data") {
			return Replaced
		}
	case "button", "fieldset", "legend", "marquee":
		if s.kind != Flex && s.kind != Grid && (name != "legend" || s.kind == Inline && element.Parent().Is("fieldset")) {
			return Block
		}
	case "":
		if element.Namespace() == dom.SVG {
			return Replaced
		}
	}
	return s.kind
}

// builder makes the list of a box's children, out of the boxes that they had where it can.
type builder struct {
	t       *Tree
	owner   *Box
	restyle bool
	list    []*Box
	// generated are the old boxes of pseudo-elements.
	generated []*Box
}

func (t *Tree) buildChildren(b *Box, restyle bool) {
	old := ownedBy(b, nil)
	build := builder{t: t, owner: b, restyle: restyle}
	for _, child := range old {
		if child.flags &^= adopted; child.Pseudo != css.Self {
			build.generated = append(build.generated, child)
		}
	}
	switch {
	case b == t.viewport:
		if root := t.doc.Element(); root != nil {
			build.element(root)
		}
	case b.Kind == Replaced:
		// The others have parts with styles of their own.
		if b.is(needsChildren) || !b.Node.Is("img") && (!b.Node.Is("input") || html.InputType(b.Node) == "file") {
			b.invalidate()
		}
	case b.Kind == LineBreak || b.Style.skipsContents && b.solid != nil || b.part() == column:
	default:
		if b.Style.listItem && b.Style.markerInside {
			build.pseudo(b.Node, css.Marker)
		}
		build.contents(b.Node, b.Style)
	}
	for _, child := range old {
		if !child.is(adopted) {
			t.discard(child)
		}
	}
	t.adopt(b, build.list)
}

// ownedBy appends the children of a box, or for those that are anonymous, theirs.
func ownedBy(b *Box, list []*Box) []*Box {
	if list == nil && !slices.ContainsFunc(b.children, func(child *Box) bool { return child.Node == nil }) {
		return b.children
	}
	for _, child := range b.children {
		if child.Node == nil {
			list = ownedBy(child, slices.Grow(list, 1))
		} else {
			list = append(list, child)
		}
	}
	return list
}

func (t *Tree) discard(b *Box) {
	if b.Node != nil && t.boxes[b.Node] == b {
		delete(t.boxes, b.Node)
	}
	for _, child := range b.children {
		t.discard(child)
	}
}

func (t *Tree) adopt(b *Box, children []*Box) {
	children = t.wrap(b, children)
	changed := !slices.Equal(children, b.children)
	b.children = children
	for _, child := range children {
		child.parent = b
		child.set(isItem, b.Kind == Flex || b.Kind == Grid)
		child.classify()
	}
	if changed && t.sketch == nil {
		b.invalidate()
		t.counters.stale = true
	}
	b.summarize()
}

func (build *builder) add(b *Box) {
	b.owner = build.owner
	if b.flags |= adopted; build.t.sketch != nil {
		build.t.sketched++
	}
	build.list = append(build.list, b)
}

func (build *builder) contents(element *dom.Node, s *Style) {
	build.pseudo(element, css.Before)
	if element.Is("details") {
		build.details(element, s)
	} else {
		for child := range element.FlatChildren() {
			build.node(child, s)
		}
	}
	build.pseudo(element, css.After)
}

func (build *builder) details(element *dom.Node, s *Style) {
	summary := element.FirstElementChild()
	for summary != nil && !summary.Is("summary") {
		summary = summary.NextElementSibling()
	}
	if summary != nil {
		build.element(summary)
	}
	for child := element.FirstChild(); child != nil && element.HasAttr("open"); child = child.NextSibling() {
		if child != summary {
			build.node(child, s)
		}
	}
}

func (build *builder) node(node *dom.Node, parent *Style) {
	if node.IsElement() {
		build.element(node)
	} else if node.IsText() {
		build.text(node, parent)
	}
}

func (build *builder) text(node *dom.Node, s *Style) {
	data := node.Data()
	if data == "" || ascii.Trim(data) == "" && !build.takesBlank(s) {
		return
	}
	b := build.t.boxes[node]
	if b == nil || b.owner != build.owner || b.text.source != data || b.Style.textStyle != s.textStyle && !b.Style.CSS.InheritsLike(s.CSS) {
		b = newText(node, s, data)
		build.t.boxes[node] = b
	}
	b.Style = s
	build.add(b)
}

// takesBlank reports whether white space could show at this place.
func (build *builder) takesBlank(s *Style) bool {
	var last *Box
	for i := len(build.list) - 1; i >= 0 && last == nil && i >= len(build.list)-8; i-- {
		if build.list[i].inFlow() {
			last = build.list[i]
		}
	}
	switch kind := build.owner.Kind; {
	case kind != Block && kind != Inline:
		return last != nil && last.Kind == Text
	case s.whiteSpace != "collapse":
		return true
	case last == nil:
		return kind == Inline || len(build.list) >= 8
	}
	return last.isInlineLevel()
}

func (build *builder) element(element *dom.Node) {
	t := build.t
	b := t.boxes[element]
	if b != nil && b.owner == build.owner && (!build.restyle && !b.is(needsSync) || t.sync(b, build.restyle)) {
		build.add(b)
		return
	}
	s := t.style(css.StyleOf(element, css.Self))
	if s.isNone || t.options.Scripting && element.Is("noscript") {
		return
	}
	kind := t.kindOf(element, s)
	if s.isOnlyContents {
		if kind != Replaced && kind != LineBreak {
			build.contents(element, s)
		}
		return
	}
	b = newBox(element, s, kind)
	b.set(isInTopLayer, inTopLayer(element))
	t.boxes[element] = b
	switch {
	case kind == Replaced:
	case t.sketch != nil && kind != Inline && kind != TablePart:
		b.flags |= needsChildren
	default:
		t.buildChildren(b, false)
	}
	b.summarize()
	build.add(b)
}

func (build *builder) pseudo(element *dom.Node, pseudo css.Pseudo) {
	computed := css.StyleOf(element, pseudo)
	if computed == nil {
		return
	}
	t := build.t
	s, content := t.style(computed), computed.Get("content")
	if s.isNone || content.Keyword() == "none" || content.Keyword() == "normal" && pseudo != css.Marker {
		return
	}
	for _, old := range build.generated {
		if old.Node == element && old.Pseudo == pseudo && old.Style == s {
			build.add(old)
			return
		}
	}
	kind := s.kind
	if pseudo == css.Marker || s.isOnlyContents {
		kind = Inline
	}
	b := newBox(element, s, kind)
	b.Pseudo = pseudo
	var children []*Box
	if generated, varies := fixedContent(content); generated != "" || varies {
		child := newText(element, s, generated)
		child.Pseudo, child.owner = pseudo, b
		child.set(showsCounter, varies)
		t.counters.inFlow = t.counters.inFlow || varies
		children = []*Box{child}
	}
	if at := imageIn(content); at >= 0 {
		image := newBox(element, anonymousStyle(s, display{inlineLevel: true}), Replaced)
		image.Pseudo, image.owner = pseudo, b
		children = slices.Insert(children, min(at, len(children)), image)
	}
	t.adopt(b, children)
	build.add(b)
}

// imageIn returns the place of the first image in a value of content, or -1.
func imageIn(content value.List) int {
	return slices.IndexFunc(content, func(term value.Term) bool { return term.Kind == value.URL })
}

// isGeneratedImage reports whether a box is the image in a pseudo-element. Like its text, it has the element as its Node.
func (b *Box) isGeneratedImage() bool { return b.Kind == Replaced && b.Pseudo != css.Self }

// fixedContent returns the text of a value of content, unless that depends on its place in the document.
func fixedContent(content value.List) (text string, varies bool) {
	for _, term := range content.Split("/")[0] {
		switch {
		case term.Kind == value.String:
			text += term.Text
		case term.Kind == value.Keyword, strings.HasPrefix(term.Text, "counter") && term.Kind == value.Function:
			return "", true
		}
	}
	return text, false
}
