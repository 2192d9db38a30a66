package css

import (
	"wraith/internal/web/css/selector"
	"wraith/internal/web/css/value"
	"wraith/internal/web/dom"
)

// slot is what a node's Style field holds.
type slot struct {
	signatures [tierCount]*signature
	styles     [tierCount]*Style
	// before is the fullest style that the node had when it last lost one.
	before *Style
	rare   *rareSlot
	flags  slotFlags
	// structure is how styles depend on the list of the node's children.
	structure selector.Structure
	// testedStates are the flags that selectors have read, and seenStates what they were then.
	testedStates, seenStates dom.State
}

type slotFlags uint8

const (
	// styled is set on a node whose style, or that of a descendant, may be remembered.
	styled slotFlags = 1 << iota
	renderingKnown
	unrendered
	readsAttributes // through attr()
	hadNoElements   // when :empty was tested
	hasFallback     // a host, of which a slot's own children were styled
)

// rareSlot holds what few nodes have.
type rareSlot struct {
	sheet *Sheet
	// enabled says that a script has switched the sheet on, whatever set it is in.
	enabled bool
	scope   *treeScope
	watches []watch
	exact   *exactInline
	motion  *motion
	// containerSize is what layout last said of a query container.
	containerSize *value.Size
	isQueried     bool
}

func existingSlot(node *dom.Node) *slot {
	s, _ := node.Style.(*slot)
	return s
}

func slotOf(node *dom.Node) *slot {
	s := existingSlot(node)
	if s == nil {
		s = new(slot)
		node.Style = s
	}
	return s
}

func rareOf(node *dom.Node) *rareSlot {
	s := slotOf(node)
	if s.rare == nil {
		s.rare = new(rareSlot)
	}
	return s.rare
}
