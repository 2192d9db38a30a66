package selector

import (
	"slices"

	"wraith/internal/web/dom"
	"wraith/internal/web/html"
)

// IsNear reports whether the answer to q changes only with the element or its descendants, or with a change
// for which ReachesFar holds.
func (q Question) IsNear(element *dom.Node) bool {
	switch {
	case q.state != nil:
		return q.state.depends == onItself ||
			q.state.depends == onItsGroup && html.InputType(element) != "radio" && !element.Is("form") && !element.Is("fieldset")
	case q.simple.kind == kindHas:
		return !slices.ContainsFunc(q.simple.list, func(c *Complex) bool { return c.compounds[1].joinsSibling() || c.contains(looksAround) })
	default:
		return q.simple.kind == kindCustomState
	}
}

// looksAround reports whether a part of the argument of a :has() can depend on what is outside the anchor.
func looksAround(s *simple) bool {
	switch s.kind {
	case kindType, kindID, kindClass, kindAttribute, kindAnchor, kindEmpty, kindOnly, kindCustomState:
		return false
	case kindState:
		return s.state.test != nil && s.state.attribute == "" && s.state.depends != onItself
	case kindIs, kindNot, kindNth:
		return slices.ContainsFunc(s.list, func(c *Complex) bool { return len(c.compounds) > 1 })
	default:
		return true
	}
}

// ReachesFar reports whether a change to a node, or to its children, can disable controls below or beside it.
func ReachesFar(node *dom.Node) bool {
	return !node.IsElement() || node.Is("fieldset") && node.HasAttr("disabled") || node.Is("optgroup")
}
