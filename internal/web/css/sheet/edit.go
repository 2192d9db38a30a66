package sheet

import (
	"slices"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/property"
	"wraith/internal/web/css/syntax"
	"wraith/internal/web/dom"
)

// List returns the children of parent, or the sheet's own rules if parent is nil.
func (c *Contents) List(parent *Rule) *[]*Rule {
	if parent == nil {
		return &c.Rules
	}
	return &parent.Children
}

// ParseRule parses text that is one rule, for a place among the children of parent, which may be nil.
func (c *Contents) ParseRule(text string, parent *Rule) (*Rule, error) {
	depth := 0
	for outer := parent; outer != nil; outer = outer.Parent {
		depth++
	}
	if items := slices.Collect(syntax.Rules(text)); len(items) == 1 {
		if r := c.rule(items[0], parent, depth); r != nil {
			return r, nil
		} else if parent != nil && c.rule(items[0], nil, 0) != nil && items[0].Kind == syntax.AtRule {
			return nil, dom.Throw("HierarchyRequestError", "An @%s rule cannot stand inside that rule.", items[0].Name)
		}
	}
	if parent != nil && parent.Kind != Page && parent.takesDeclarations() {
		if block := property.ParseBlock(text, c.quirks); block.Declarations() != nil {
			return &Rule{Kind: NestedDeclarations, Parent: parent, Contents: c, Block: block}, nil
		}
	}
	return nil, dom.Throw("SyntaxError", "Failed to parse the rule '%.200s'.", text)
}

// rank orders the rules that must open a sheet: layer statements, imports, namespaces, then all others.
func rank(r *Rule) int {
	switch r.Kind {
	case Import:
		return 1
	case Namespace:
		return 2
	case LayerStatement:
		return 0
	default:
		return 3
	}
}

func isBodyRule(r *Rule) bool { return rank(r) == 3 }

// Insert puts a rule of ParseRule at an index of its list.
//
// https://drafts.csswg.org/cssom/#insert-a-css-rule
func (c *Contents) Insert(r *Rule, index int) error {
	list := c.List(r.Parent)
	before, after := (*list)[:index], (*list)[index:]
	opens := func(other *Rule) bool { return other.Kind == Import || other.Kind == Namespace }
	switch {
	case r.Parent != nil:
	case opens(r) && slices.ContainsFunc(before, func(other *Rule) bool { return rank(other) > rank(r) }),
		rank(r) > 0 && slices.ContainsFunc(after, func(other *Rule) bool { return opens(other) && rank(other) < rank(r) }),
		rank(r) == 0 && slices.ContainsFunc(before, opens) && slices.ContainsFunc(after, opens):
		return dom.Throw("HierarchyRequestError", "A sheet has its @import rules first, then its @namespace rules, then all others.")
	case r.Kind == Namespace && slices.ContainsFunc(after, isBodyRule):
		return errNamespaceInUse()
	}
	*list = slices.Insert(*list, index, r)
	return nil
}

func errNamespaceInUse() error {
	return dom.Throw("InvalidStateError", "The @namespace rules of a sheet cannot change once other rules follow them.")
}

// Delete removes the rule at an index among the children of parent, which may be nil.
//
// https://drafts.csswg.org/cssom/#remove-a-css-rule
func (c *Contents) Delete(parent *Rule, index int) error {
	list := c.List(parent)
	if (*list)[index].Kind == Namespace && slices.ContainsFunc(*list, isBodyRule) {
		return errNamespaceInUse()
	}
	*list = slices.Delete(*list, index, index+1)
	return nil
}

// Admits reports whether a declaration can stand in the rule's block.
func (r *Rule) Admits(d property.Declaration) bool {
	switch r.Kind {
	case Keyframe:
		return !strings.HasPrefix(d.Name, "animation-") || d.Name == "animation-timing-function" || d.Name == "animation-composition"
	case Page:
		prefix, _, _ := strings.Cut(d.Name, "-")
		return d.Property == nil || d.Property.Inherited ||
			ascii.HasToken("margin padding border background outline counter width height min max", prefix)
	default:
		return true
	}
}

// SetSelectors gives a style rule new selectors, if text is valid.
func (r *Rule) SetSelectors(text string) bool {
	if r.ParseSelectors(text) == nil {
		return false
	}
	r.Prelude = text
	r.forgetSelectors()
	return true
}

// forgetSelectors has a rule and those nested in it parse their selectors again.
func (r *Rule) forgetSelectors() {
	r.selectors.Store(nil)
	for _, child := range r.Children {
		child.forgetSelectors()
	}
}

// FindKeyframe returns the index of the last keyframe with some keys, or -1.
func (r *Rule) FindKeyframe(keys string) int {
	wanted := Rule{Details: new(Details)}
	if wanted.SetKeys(keys) {
		for i, keyframe := range slices.Backward(r.Children) {
			if keyframe.Prelude == wanted.Prelude {
				return i
			}
		}
	}
	return -1
}
