package snapshot

import (
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/ascii"
)

// The thresholds of the rules that docs/snapshot.md lists.
const (
	faintOpacity = 0.05
	tinyFontPx   = 2
	farPx        = 999  // a positioned box or an indent this far out is off the page
	veryFarPx    = 5000 // and so is any other box this far out
)

// sight applies the visibility rules to a node whose ancestors are done.
func (t *Tree) sight(i, parent int32) marks {
	node := &t.Nodes[i]
	if parent == none {
		return 0
	}
	inherited := t.facts[parent].marks
	if node.Kind == engine.DocumentNode {
		if inherited&unseen != 0 {
			return inherited | concealed
		}
		return inherited
	}
	style := t.Style(i)
	if node.Style == 0 || style.Display == "none" || t.holdsNoContent(parent) {
		return inherited | unrendered
	}
	if inherited&folded != 0 || t.Nodes[parent].Tag == "details" && t.isFolded(i, parent) {
		return inherited | unrendered | folded
	}
	// Of all ways to be unrendered, only visibility can be undone by a descendant.
	if inherited&unrendered != 0 && t.Nodes[parent].Style != 0 && isInvisible(t.Style(parent)) {
		inherited &^= unrendered
	}
	if isInvisible(style) {
		inherited |= unrendered
	}
	if node.Kind == engine.TextNode {
		if style.FontSize < tinyFontPx || style.TransparentText || style.TextIndent.Px <= -farPx {
			return inherited | concealed
		}
		return inherited
	}
	return t.boxSight(i, style, inherited)
}

// isFolded reports whether a <details> keeps one of its children out of sight.
func (t *Tree) isFolded(i, details int32) bool {
	if t.Has(details, "open") || t.unfolds && (t.Nodes[i].Kind == engine.TextNode || !floats(t.Style(i))) {
		return false
	}
	if t.Nodes[i].Tag == "summary" {
		for child := range t.Children(details) {
			if t.Nodes[child].Tag == "summary" {
				return child != i
			}
		}
	}
	return true
}

func isInvisible(style *engine.Style) bool {
	return style.Visibility == "hidden" || style.Visibility == "collapse"
}

// holdsNoContent reports whether an element's children are data or fallback, whatever their style.
func (t *Tree) holdsNoContent(i int32) bool {
	switch t.Nodes[i].Tag {
	case "script":
		// Next.js shows its errors in one that it has given elements and a display.
		return t.Nodes[i].End == i+1 || t.Nodes[i+1].Kind != engine.ElementNode
	case "title", "desc", "metadata", "defs", "symbol", "textarea", "select", "datalist",
		"video", "audio", "progress", "meter", "annotation", "annotation-xml":
		return true
	}
	return false
}

func (t *Tree) boxSight(i int32, style *engine.Style, m marks) marks {
	node := &t.Nodes[i]
	for a := range node.Attrs {
		switch attr := &node.Attrs[a]; attr.Name {
		case "aria-hidden":
			if strings.EqualFold(attr.Value, "true") {
				m |= ariaHidden
			}
		case "inert":
			m |= inert
		}
	}
	if node.Flags&engine.Modal != 0 {
		m &^= concealed | cropped | inert // the top layer is outside its ancestors' boxes
	}
	if style.Display == "contents" {
		return m
	}
	if m&cropped != 0 && t.escapesCrop(i, style) {
		m &^= cropped
	}
	if style.Opacity < faintOpacity {
		// A closed menu or tooltip also fades, but it floats and lets the pointer through.
		closed := m&ariaHidden != 0 || style.NoPointerEvents && floats(style)
		if style.Fades && !closed {
			m |= fading
		} else {
			m |= concealed
		}
	}
	if style.ClippedAway || style.ScaledAway || t.movedAway(i, style) {
		m |= concealed
	}
	if crops(node.Tag, style) {
		m |= cropped
	}
	return m
}

func floats(style *engine.Style) bool {
	return style.Position == "absolute" || style.Position == "fixed"
}

func isSliver(length engine.Length) bool { return length.Known && length.Px <= 1 }

// crops reports whether a box has no room for its content, and lets none overflow.
func crops(tag string, style *engine.Style) bool {
	if !isSliver(style.Width) && !isSliver(style.Height) {
		return false
	}
	switch tag {
	case "iframe", "img", "input", "select", "textarea":
		return true
	case "html", "body": // their overflow is the viewport's
		return false
	}
	if style.Display == "inline" || strings.HasPrefix(style.Display, "table") {
		return false
	}
	return style.ClipsX && isSliver(style.Width) || style.ClipsY && isSliver(style.Height)
}

// escapesCrop reports whether a box is placed outside the empty box that would hide it.
func (t *Tree) escapesCrop(i int32, style *engine.Style) bool {
	if style.Position != "absolute" {
		return style.Position == "fixed"
	}
	// A box of no height whose padding keeps an aspect ratio is filled by an absolute child.
	if outer := t.Style(t.Parent(i)); outer.Height.Known && outer.Height.Px == 0 && !isSliver(outer.Width) {
		switch t.Nodes[i].Tag {
		case "img", "iframe", "video", "picture":
			return !t.is(t.Parent(t.Parent(i)), cropped)
		}
	}
	container := t.Closest(t.Parent(i), func(outer int32) bool {
		position := t.Style(outer).Position
		return position != "static" && position != ""
	})
	return container == none || !t.is(container, cropped)
}

// movedAway reports whether a box lies where no scrolling reaches.
func (t *Tree) movedAway(i int32, style *engine.Style) bool {
	x, y := style.MarginLeft.Px+style.TranslateX.Px, style.MarginTop.Px+style.TranslateY.Px
	if style.Position == "fixed" {
		return outsideViewport(style.Left, style.Right, style.Width, x, style.SlideX, t.View.Width) ||
			outsideViewport(style.Top, style.Bottom, style.Height, y, style.SlideY, t.View.Height)
	}
	x, y = x+style.SlideX*style.Width.Px, y+style.SlideY*style.Height.Px
	if style.Position == "absolute" || style.Position == "relative" {
		x, y = x+style.Left.Px, y+style.Top.Px
		if !style.Left.Known && style.Right.Px <= -veryFarPx {
			return true
		}
	}
	limit := float32(veryFarPx)
	if style.Position == "absolute" {
		limit = farPx
	}
	if min(x+style.Width.Px, y+style.Height.Px) > 0 || min(x, y) > -limit {
		return false
	}
	beyond := x <= -limit && x+style.Width.Px <= 0 || y <= -limit && y+style.Height.Px <= 0
	return beyond && !t.isTrack(i)
}

// isTrack reports whether a box is a row of slides that moves behind a window, which is a way to scroll.
func (t *Tree) isTrack(i int32) bool {
	if outer := t.Style(t.Parent(i)); !outer.ClipsX || t.Nodes[t.Parent(i)].Tag == "body" {
		return false
	}
	slides := 0
	for child := range t.Children(i) {
		if t.Nodes[child].Kind == engine.ElementNode {
			slides++
		}
	}
	return slides > 1
}

func outsideViewport(start, end, size engine.Length, shift, slide float32, viewport int) bool {
	extent := float32(viewport)
	shift += slide * size.Px
	switch {
	// Whatever its size, a box at an edge is gone once it slides that way by all of it.
	case !size.Known && start.Known && slide <= -1 && start.Px+shift <= 0, !size.Known && end.Known && slide >= 1 && shift >= end.Px:
		return true
	case start.Known:
		at := start.Px + shift
		return at >= extent || size.Known && at < 0 && at+size.Px <= 0 || !size.Known && at <= -farPx
	case end.Known:
		past := shift - end.Px
		return size.Known && past > 0 && past >= size.Px || !size.Known && past >= farPx
	}
	return shift <= -farPx
}

// Flow says how an element's content joins the text around it.
type Flow uint8

// The kinds of Flow.
const (
	Inline Flow = iota
	Spaced      // on the same line, but a word of its own
	Block
)

// Flow returns how an element stands in its line.
func (t *Tree) Flow(i int32) Flow {
	node := &t.Nodes[i]
	switch t.Style(i).Display {
	case "inline", "contents", "none", "ruby", "ruby-text", "math", "":
		if node.Tag == "text" { // of SVG
			return Spaced
		}
		return Inline
	case "inline-block", "inline-flex", "inline-grid", "inline-table":
		if node.End == i+2 && len(t.Nodes[i+1].Text) == 1 && ascii.IsAlpha(t.Nodes[i+1].Text[0]) {
			return Inline // a word that is animated letter by letter
		}
		return Spaced
	case "table-cell", "block math":
		return Spaced
	}
	// The items of a flex box compute to blocks, but phrases in one nearly always form a row.
	switch node.Tag {
	case "span", "a", "button", "label", "input", "select", "img", "svg", "i", "b", "strong", "em", "small", "time", "code":
		if strings.HasSuffix(t.Style(t.Parent(i)).Display, "flex") {
			return Spaced
		}
	}
	return Block
}

// HeadingLevel returns 1 to 6 for a heading, and 0 for any other node.
func (t *Tree) HeadingLevel(i int32) int {
	if tag := t.Nodes[i].Tag; len(tag) == 2 && tag[0] == 'h' && tag[1] >= '1' && tag[1] <= '6' {
		return int(tag[1] - '0')
	}
	if t.ARIARole(i) != "heading" {
		return 0
	}
	if level := t.Attr(i, "aria-level"); len(level) == 1 && level[0] >= '1' && level[0] <= '6' {
		return int(level[0] - '0')
	}
	return 2
}
