package snapshot

import "wraith/internal/engine"

// Backdrop is a box that, to judge by its style, may be spread over a field. Only layout can tell.
type Backdrop struct {
	ID    engine.NodeID
	Fixed bool
	// Beside is the field's outermost ancestor that the backdrop is not in, or else the field.
	Beside engine.NodeID
}

// PossibleBackdrops returns those of a field. Most pages have none.
func (p *Page) PossibleBackdrops(id engine.NodeID) (found []Backdrop) {
	field := p.index(id)
	if field == none {
		return nil
	}
	for i := int32(1); i < p.size(); i++ {
		node, style := &p.Nodes[i], p.Style(i)
		if node.Style == 0 {
			i = node.End - 1
		} else if node.Kind == engine.ElementNode && floats(style) && isSpread(style) && !style.NoPointerEvents && p.Visible(i) &&
			node.Tag != "label" && !p.Contains(i, field) && !p.Contains(field, i) && p.Contains(p.containingBlock(i), field) {
			beside := field
			for !p.Contains(p.Parent(beside), i) {
				beside = p.Parent(beside)
			}
			found = append(found, Backdrop{node.ID, style.Position == "fixed", p.Nodes[beside].ID})
		}
	}
	return found
}

// isSpread reports whether a positioned box starts at a corner of its container, and has no small size of its own.
func isSpread(style *engine.Style) bool {
	const smallPx = 200
	spans := func(start, end, size engine.Length) bool {
		return (start.Known && start.Px <= 0 || end.Known && end.Px <= 0) && (!size.Known || size.Px >= smallPx)
	}
	return spans(style.Left, style.Right, style.Width) && spans(style.Top, style.Bottom, style.Height)
}

func (t *Tree) containingBlock(i int32) int32 {
	if t.Style(i).Position == "absolute" {
		if outer := t.Closest(t.Parent(i), func(outer int32) bool { return t.Style(outer).Position != "static" }); outer != none {
			return outer
		}
	}
	return t.Document(i)
}

// BelongsToBackdrop reports whether what the pointer hits in a field's place is a backdrop, or the dialog that stands on it.
// If the pointer reaches backdrop.Beside, the field stands on the backdrop itself, and what floats over it is a popup.
func (p *Page) BelongsToBackdrop(hit engine.NodeID, backdrop Backdrop, field engine.NodeID, reachesBeside bool) bool {
	at, under, target := p.index(hit), p.index(backdrop.ID), p.index(field)
	if at == none || under == none || target == none {
		return false
	}
	if p.Contains(under, at) {
		return true
	}
	dialog := p.Closest(at, func(outer int32) bool { return p.Parent(outer) == p.Parent(under) })
	// A picture behind the whole page comes before the field, and a popup after it.
	return !reachesBeside && dialog != none && !p.Contains(dialog, target) && floats(p.Style(dialog)) && dialog < target == (under < target)
}

// BackdropText returns what a backdrop or the floating box after it says.
func (p *Page) BackdropText(backdrop Backdrop) string {
	i := p.index(backdrop.ID)
	if text := p.VisibleText(i); text != "" {
		return text
	}
	for sibling := range p.Children(p.Parent(i)) {
		if sibling > i && p.Nodes[sibling].Kind == engine.ElementNode && floats(p.Style(sibling)) {
			return p.VisibleText(sibling)
		}
	}
	return ""
}
