package htmlapi

import (
	"strconv"

	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
	"wraith/internal/web/js"
)

// allCollection is https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#htmlallcollection,
// except that it cannot be called.
type allCollection struct {
	elements *dom.Collection
	Wrapper  any
}

func (c *allCollection) named(name string) (any, bool) {
	found := c.elements.Root.NamedIn("all", name, func(n *dom.Node) bool {
		return name != "" && (n.Attr("id") == name || n.Attr("name") == name && html.Keyword(n.HTMLName(),
			"a", "button", "embed", "form", "frame", "frameset", "iframe", "img", "input", "map", "meta", "object", "select", "textarea") != "")
	})
	if found.Length() > 1 {
		return namedItems{found}, true
	}
	return found.Item(0), found.Length() > 0
}

var _ = idl.Interface[*allCollection]("HTMLAllCollection", "", func() members {
	length := func(c *allCollection) int { return c.elements.Length() }
	return members{
		idl.Getter("length", length),
		idl.Indexed(length, func(c *allCollection, index int) *dom.Node { return c.elements.Item(index) }),
		idl.Named(func(c *allCollection) []string { return c.elements.Names() }, (*allCollection).named, idl.Unenumerable),
		idl.Method("namedItem", (*allCollection).named),
		idl.Method("item", func(c *allCollection, key string) (any, bool) {
			if index, err := strconv.Atoi(key); err == nil && index >= 0 && strconv.Itoa(index) == key {
				return c.elements.Item(index), true
			}
			return c.named(key)
		}).Args("optional"),
	}
})

var _ = idl.Partial(func() members {
	return members{idl.Getter("all", func(r *idl.Realm, document *dom.Node) js.Value {
		all := r.Value(&allCollection{elements: document.ElementsByTagName("*")})
		r.JS.PassForUndefined(all)
		return all
	}).SameObject()}
}, "Document")
