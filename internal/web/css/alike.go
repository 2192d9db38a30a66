package css

import (
	"reflect"
	"strings"

	"wraith/internal/web/css/property"
)

// onlyPaints reports whether no box's size or place depends on a longhand.
func onlyPaints(p *property.Property) bool {
	switch name := p.Name; name {
	case "color", "opacity", "box-shadow", "text-shadow", "cursor", "z-index", "user-select":
		return true
	default:
		return strings.HasSuffix(name, "-color") || strings.HasPrefix(name, "background-") || strings.HasPrefix(name, "outline-") ||
			strings.HasPrefix(name, "text-decoration-") || strings.HasPrefix(name, "transition-")
	}
}

func laysOut(p *property.Property) bool { return !onlyPaints(p) }

func inheritsLayout(p *property.Property) bool { return p.Inherited && !onlyPaints(p) }

// LaysOutLike reports whether two styles of the standard tier give a box the same size and place. It may miss that they do.
func (c *Style) LaysOutLike(other *Style) bool {
	return c.isItem == other.isItem && c.flow == other.flow && c.declaresLike(other, laysOut) && c.InheritsLike(other)
}

// InheritsLike is LaysOutLike for only the inherited properties.
func (c *Style) InheritsLike(other *Style) bool {
	for {
		if c, other = c.layoutHeritage(), other.layoutHeritage(); c == other || c == nil || other == nil {
			return c == other
		}
		if c.FontSize() != other.FontSize() || !c.declaresLike(other, inheritsLayout) {
			return false
		}
		c, other = c.parent, other.parent
	}
}

// layoutHeritage returns the nearest style, from c up, that sets an inherited property which layout reads.
func (c *Style) layoutHeritage() *Style {
	for c != nil && c.nextWinner(0, inheritsLayout) == len(c.winners) {
		c = c.parent
	}
	return c
}

func (c *Style) nextWinner(from int, counts func(*property.Property) bool) int {
	for from < len(c.winners) && !counts(c.winners[from].property) {
		from++
	}
	return from
}

func (c *Style) declaresLike(other *Style, counts func(*property.Property) bool) bool {
	for i, j := 0, 0; ; i, j = i+1, j+1 {
		i, j = c.nextWinner(i, counts), other.nextWinner(j, counts)
		if i == len(c.winners) || j == len(other.winners) {
			return i == len(c.winners) && j == len(other.winners)
		}
		if a, b := c.winners[i], other.winners[j]; a.property != b.property || a.isBuiltIn != b.isBuiltIn || !reflect.DeepEqual(c.winning(i), other.winning(j)) {
			return false
		}
	}
}
