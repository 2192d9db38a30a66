package css

import (
	"iter"

	"wraith/internal/web/css/property"
	"wraith/internal/web/css/value"
	"wraith/internal/web/dom"
)

// StyleOf returns every computed value of a connected element or of its pseudo-element. One pointer always stands
// for the same values. It is nil for a pseudo-element that no rule styles, but for those that need no rule to exist.
func StyleOf(element *dom.Node, pseudo Pseudo) *Style {
	d := Of(element.Document())
	d.Refresh()
	needsNoRule := pseudo == Marker || pseudo == Placeholder || pseudo == Backdrop || pseudo == FileSelectorButton
	return d.pseudoStyle(element, pseudo, standardTier, needsNoRule)
}

// Declared yields the physical longhands that the cascade gave a value, with their computed values. The others
// are inherited from Parent, or initial.
func (c *Style) Declared() iter.Seq2[*property.Property, value.List] {
	return func(yield func(*property.Property, value.List) bool) {
		for i, w := range c.winners {
			if !yield(w.property, c.winning(i)) {
				return
			}
		}
	}
}

// IsBuiltIn reports whether it is the user agent's sheet that gives a physical longhand its value.
func (c *Style) IsBuiltIn(name string) bool {
	i, declared := c.find(property.Named(name))
	return declared && c.winners[i].isBuiltIn
}

// Heritage returns a style with the same inherited values: c if it sets any, or else the nearest ancestor's that does.
func (c *Style) Heritage() *Style { return c.heritage }

// Parent returns the style that c inherits from, or nil at the root. Only its inherited values need be the parent element's.
func (c *Style) Parent() *Style { return c.parent }

// FontSize returns font-size in pixels, which Get does not resolve.
func (c *Style) FontSize() float64 { return c.fontSize().Em }

// Generation changes whenever the document's sheets or its viewport do.
func (d *Document) Generation() uint64 { return d.generation }

// HasStyle reports whether an element has computed values: whether it is in the flat tree of a document with a window.
func HasStyle(element *dom.Node) bool {
	doc := element.Document()
	if !element.IsConnected() || !Of(doc).hasWindow {
		return false
	}
	for node := element; doc.HasShadows() && node != doc.Node; {
		if node = node.FlatParent(); node == nil {
			return false
		}
	}
	return true
}

// StyleIn returns a style of an element with HasStyle, or of its pseudo-element, in which the properties of a group
// are right. A smaller group is cheaper.
func StyleIn(element *dom.Node, pseudo Pseudo, group property.Group) *Style {
	d, id := Of(element.Document()), standardTier
	if group&property.Visibility != 0 {
		id = visibilityTier
	} else if group == property.Custom {
		id = customTier
	}
	d.Refresh()
	return d.pseudoStyle(element, pseudo, id, true)
}

// Flow returns the direction of text, by which logical properties map to physical ones.
func (c *Style) Flow() property.Flow { return c.flow }

// Declares reports whether the cascade gave a physical longhand a value.
func (c *Style) Declares(name string) bool {
	_, declared := c.find(property.Named(name))
	return declared
}

// IsDecorated reports whether the page gives the element a background or a border, which ends a control's native look.
func (c *Style) IsDecorated() bool { return c.isDecorated }
