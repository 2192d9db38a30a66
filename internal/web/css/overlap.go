package css

import "wraith/internal/web/dom"

// MayOverlap tells from style whether an element in the flow may lie over a sibling: it is pulled onto it by a
// margin or an offset, has the same cell of a grid, or is a tall sticky box that scrolling brings over it.
func MayOverlap(element, sibling *dom.Node) bool {
	const (
		// Gutters are made of smaller negative margins.
		pullPx   = 20
		stickyPx = 300
	)
	d := Of(element.Document())
	c, other := d.style(element, visibilityTier), d.style(sibling, visibilityTier)
	own, container := c.engineStyle(), d.style(d.flatParent(element), visibilityTier).Display()
	pulls := func(name string) bool {
		length := &c.Get(name)[0]
		return length.In("px") && length.Number <= -pullPx || length.In("%") && length.Number < 0
	}
	shares := func(line string) bool {
		start := c.Get(line)
		return !start.Has("auto") && !start.Has("span") && start.String() == other.Get(line).String()
	}
	switch {
	case (container == "grid" || container == "inline-grid") && shares("grid-row-start") && shares("grid-column-start"):
		return true
	case own.Position == "sticky" && own.Height.Px >= stickyPx && container == "block":
		return true
	case pulls("margin-top") || pulls("margin-left") || own.Top.Px+own.TranslateY.Px <= -pullPx || own.SlideY < 0:
		return follows(element, sibling)
	}
	return own.Position != "static" && (pulls("margin-bottom") || pulls("margin-right")) && follows(sibling, element)
}

func follows(element, earlier *dom.Node) bool {
	for earlier != nil && earlier != element {
		earlier = earlier.NextElementSibling()
	}
	return earlier != nil
}
