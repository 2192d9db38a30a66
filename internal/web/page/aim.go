package page

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/css"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
	"wraith/internal/web/layout"
)

// Points in this file are in the viewport of the tab.

// elementAt returns the element that the pointer would reach at a point, through frames, or nil.
func (t *Tab) elementAt(p layout.Point) *dom.Node {
	element := t.Top.Window.Layout().ElementAt(p)
	for element != nil && ContentFrame(element) != nil {
		w := ContentFrame(element).Window
		local, _ := p.Unmapped(w.ToTop())
		inner := w.Layout().ElementAt(local)
		if inner == nil {
			break
		}
		element = inner
	}
	return element
}

// rectsOf returns the rectangles of an element that have an area or, if it has none, those of its content.
func rectsOf(element *dom.Node) (rects []layout.Rect) {
	tree := LayoutOf(element)
	if tree == nil {
		return nil
	}
	m := WindowOf(element).ToTop()
	for _, r := range tree.ClientRects(element) {
		if !r.Empty() {
			rects = append(rects, r.Mapped(m))
		}
	}
	if rects != nil || !isRendered(element) {
		return rects
	}
	for child := range element.FlatChildren() {
		if child.IsElement() {
			rects = append(rects, rectsOf(child)...)
		} else if child.IsText() {
			for _, r := range tree.TextRects(child, 0, child.Length()) {
				rects = append(rects, r.Mapped(m))
			}
		}
	}
	return rects
}

func centreOf(element *dom.Node) layout.Point {
	rects := rectsOf(element)
	if rects == nil {
		return layout.Point{}
	}
	r := rects[0]
	if seen, ok := r.Intersect(viewportRect(WindowOf(element).Frame.Top().Window.Layout())); ok {
		r = seen
	}
	return layout.Point{X: r.X + r.Width/2, Y: r.Y + r.Height/2}
}

// aim is a point, and the element that the pointer reaches there.
type aim struct {
	at  layout.Point
	hit *dom.Node
}

// aimAt looks for a point at which the pointer reaches an element or its label, as the page is scrolled now. If
// there is none, the aim is at what is in the way, if anything is.
func aimAt(element *dom.Node) (best aim, reached bool) {
	best, reached = aimAtOwn(element)
	// Finding labels takes a walk over the document, so it is done for what may be in view or hidden behind one.
	if reached || best.hit == nil && html.Keyword(html.InputType(element), "checkbox", "radio", "file") == "" || html.Labels(element) == nil {
		return best, reached
	}
	for _, label := range html.Labels(element).Nodes() {
		found, reached := aimAtOwn(label)
		if reached {
			return found, true
		}
		best = cmp.Or(best, found)
	}
	return best, false
}

func aimAtOwn(element *dom.Node) (best aim, reached bool) {
	w := WindowOf(element)
	tab := w.Frame.Tab
	view, _ := viewportRect(w.Layout()).Mapped(w.ToTop()).Intersect(viewportRect(tab.Top.Window.Layout()))
	for _, r := range rectsOf(element) {
		if r, _ = r.Intersect(view); r.Empty() {
			continue
		}
		for _, share := range [...]layout.Point{{X: .5, Y: .5}, {X: .1, Y: .5}, {X: .9, Y: .5}, {X: .5, Y: .1}, {X: .5, Y: .9}} {
			at := layout.Point{X: r.X + r.Width*share.X, Y: r.Y + r.Height*share.Y}
			found := aim{at, tab.elementAt(at)}
			if slices.Contains(ancestry(found.hit), element) {
				return found, true
			}
			best = cmp.Or(best, found)
		}
	}
	return best, false
}

// reach scrolls an element into view and aims at it. It refuses one that is covered. The aim has no hit if the
// element is merely out of reach, which may be a fault of layout that should not keep the agent from it.
func reach(element *dom.Node) (aim, error) {
	var cover *dom.Node
	// A fixed or sticky bar may cover one part of the viewport and not another.
	for _, block := range [...]layout.Alignment{layout.IfNeeded, layout.AtCentre, layout.AtEnd, layout.AtStart} {
		ScrollIntoView(element, layout.IfNeeded, block)
		found, reached := aimAt(element)
		if reached {
			return found, nil
		}
		if block != layout.IfNeeded && !liesOver(found.hit, element) {
			return aim{at: centreOf(element)}, nil
		}
		cover = cmp.Or(found.hit, cover)
	}
	ScrollIntoView(element, layout.IfNeeded, layout.AtCentre)
	return aim{}, engine.ErrRefused.With("the element is covered by %s: close or answer that first", describe(cover))
}

// clickable reports whether the pointer can hit an element, something in it, or a label of it.
func clickable(element *dom.Node) bool {
	if !css.Visibility(element).NoPointerEvents || html.Labels(element) != nil && html.Labels(element).Length() > 0 {
		return true
	}
	for child := range element.FlatChildren() {
		if child.IsElement() && css.Rendered(child) && clickable(child) {
			return true
		}
	}
	return false
}

// liesOver reports whether an element is, or is in, one that the target is not in, and that is positioned or overlaps.
func liesOver(element, target *dom.Node) bool {
	around := ancestry(target)
	if element != nil && veils(element, around) {
		return true
	}
	for _, each := range ancestry(element) {
		if slices.Contains(around, each) {
			break
		}
		if position := css.Visibility(each).Position; position != "static" && position != "relative" || overlaps(each, around) {
			return true
		}
	}
	return false
}

// overlaps reports whether an element in the flow may lie over the branch beside it that leads to a target, which is
// given by its ancestry.
func overlaps(element *dom.Node, around []*dom.Node) bool {
	at := slices.Index(around, element.FlatParent())
	return at > 0 && around[at-1] != element && around[at-1].Document() == element.Document() && takesPointer(css.Visibility(element)) && css.MayOverlap(element, around[at-1])
}

// veils reports whether an element's ::before or ::after may lie over a target, which is given by its ancestry.
// That of a control around the target only passes the click to that control.
func veils(element *dom.Node, around []*dom.Node) bool {
	isControl := element.Is("a") || element.Is("button") || element.Is("label")
	return (!isControl || !slices.Contains(around, element)) && css.HasVeil(element)
}

func describe(element *dom.Node) string {
	name := element.LocalName()
	if id, classes := element.Attr("id"), strings.Fields(element.Attr("class")); id != "" {
		name += "#" + id
	} else if len(classes) > 0 {
		name += "." + classes[0]
	}
	shorten := func(text string, length int) string {
		return strconv.Quote(string([]rune(text)[:min(length, len([]rune(text)))]))
	}
	if text := strings.Join(strings.Fields(css.InnerText(element)), " "); text != "" {
		return shorten(name, 50) + " with the text " + shorten(text, 60)
	}
	return shorten(name, 50)
}

// mayBeCovered tells from styles alone whether a click on an element must lay the page out. A sticky bar
// does not count: what is under it can be scrolled clear.
func mayBeCovered(target *dom.Node) bool {
	around := ancestry(target)
	var covers func(element *dom.Node) bool
	covers = func(element *dom.Node) bool {
		style := css.Visibility(element)
		if element == target || style.Display == "none" {
			return false
		}
		if isPositioned := style.Position != "static"; isPositioned && !slices.Contains(around, element) {
			if style.ClippedAway || style.ScaledAway || style.ClipsX && style.ClipsY && (style.Position == "relative" || isSpeck(style)) {
				return holdsFixed(element)
			}
			if style.Position != "relative" && style.Position != "sticky" && (takesPointer(style) || element.FirstElementChild() != nil && holdsPointer(element)) {
				return true
			}
		}
		return veils(element, around) || anyChild(element, covers)
	}
	for i, outer := range around[1:] {
		if ContentFrame(outer) == nil && anyChild(outer, func(child *dom.Node) bool {
			return child != around[i] && takesPointer(css.Visibility(child)) && css.MayOverlap(child, around[i])
		}) {
			return true
		}
	}
	for w := WindowOf(target); ; w = w.Frame.Parent.Window {
		if covers(w.Document.Element()) {
			return true
		}
		if w.Frame.Parent == nil {
			return false
		}
	}
}

func anyChild(element *dom.Node, holds func(*dom.Node) bool) bool {
	for child := range element.FlatChildren() {
		if child.IsElement() && holds(child) {
			return true
		}
	}
	return false
}

func isSpeck(style *engine.Style) bool {
	return style.Width.Known && style.Width.Px <= 1 || style.Height.Known && style.Height.Px <= 1
}

func takesPointer(style *engine.Style) bool {
	const offPage = -2000
	return style.Visibility == "visible" && !style.NoPointerEvents && style.Left.Px > offPage && style.Top.Px > offPage
}

func holdsPointer(element *dom.Node) bool {
	return anyChild(element, func(child *dom.Node) bool {
		style := css.Visibility(child)
		return style.Display != "none" && (takesPointer(style) || holdsPointer(child))
	})
}

func holdsFixed(element *dom.Node) bool {
	return anyChild(element, func(child *dom.Node) bool {
		style := css.Visibility(child)
		return style.Display != "none" && (style.Position == "fixed" && takesPointer(style) || holdsFixed(child))
	})
}

// answerGeometry serves the queries that need boxes.
func (t *Tab) answerGeometry(query engine.Query) (answer engine.Answer) {
	if query.Kind == engine.ElementAt {
		if element := t.elementAt(layout.Point{X: query.X, Y: query.Y}); element != nil {
			answer.Nodes = []engine.NodeID{t.browser.nodeID(element)}
		}
		return answer
	}
	answer.Boxes, answer.Scroll = make([]engine.Box, len(query.Nodes)), t.positionOf(t.Top.Window.Document.Node)
	wanted := make(map[engine.NodeID]*dom.Node, len(query.Nodes))
	for _, id := range query.Nodes {
		wanted[id] = nil
	}
	for w := range t.Windows() {
		for node := w.Document.Node; node != nil; node = node.FollowingComposed(w.Document.Node) {
			if _, asked := wanted[t.browser.nodeID(node)]; asked && node.IsElement() {
				wanted[t.browser.nodeID(node)] = node
			}
		}
	}
	for i, id := range query.Nodes {
		if element := wanted[id]; element != nil {
			r := layout.Bounds(rectsOf(element))
			_, reached := aimAt(element)
			answer.Boxes[i] = engine.Box{X: r.X, Y: r.Y, Width: r.Width, Height: r.Height, Reachable: reached}
		}
	}
	return answer
}
