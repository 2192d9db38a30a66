package domapi

import (
	"slices"

	"wraith/internal/web/ascii"
	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/dom"
)

// https://dom.spec.whatwg.org/#interface-attr
var _ = idl.Interface[*dom.Node]("Attr", "Node", func() []idl.Member {
	return []idl.Member{
		qualifiedName(),
		idl.Getter("name", (*dom.Node).NodeName),
		idl.Attribute("value", (*dom.Node).Data, (*dom.Node).SetData),
		idl.Getter("ownerElement", (*dom.Node).OwnerElement),
		idl.Getter("specified", func(*dom.Node) bool { return true }),
	}
})

func attributeNode(element *dom.Node, name string) *dom.Node {
	return element.AttrNodeAt(element.AttrIndex(name))
}

func attributeNodeNS(element *dom.Node, namespace, local string) *dom.Node {
	return element.AttrNodeAt(element.AttrIndexNS(namespace, local))
}

type attributeMap struct {
	Wrapper any
	element *dom.Node
}

func (m *attributeMap) length() int              { return len(m.element.Attrs()) }
func (m *attributeMap) item(index int) *dom.Node { return m.element.AttrNodeAt(index) }

func (m *attributeMap) set(attribute *dom.Node) (*dom.Node, error) {
	return m.element.SetAttributeNode(attribute)
}

// reachable leaves out the names that a lookup would put in lower case first.
func (m *attributeMap) reachable(name string) bool {
	return m.element.Namespace() != dom.HTML || m.element.Document().XML || name == ascii.Lower(name)
}

func (m *attributeMap) names() (names []string) {
	for _, name := range m.element.AttributeNames() {
		if m.reachable(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// https://dom.spec.whatwg.org/#interface-namednodemap
var _ = idl.Interface[*attributeMap]("NamedNodeMap", "", func() []idl.Member {
	return []idl.Member{
		idl.Getter("length", (*attributeMap).length),
		idl.Method("item", (*attributeMap).item).Args("unsigned"),
		idl.Method("getNamedItem", func(m *attributeMap, name string) *dom.Node { return attributeNode(m.element, name) }),
		idl.Method("getNamedItemNS", func(m *attributeMap, namespace, local string) *dom.Node {
			return attributeNodeNS(m.element, namespace, local)
		}).Args("nullable"),
		idl.Method("setNamedItem", (*attributeMap).set).Args("Attr"),
		idl.Method("setNamedItemNS", (*attributeMap).set).Args("Attr"),
		idl.Method("removeNamedItem", func(m *attributeMap, name string) (*dom.Node, error) {
			return m.element.RemoveAttributeNode(attributeNode(m.element, name))
		}),
		idl.Method("removeNamedItemNS", func(m *attributeMap, namespace, local string) (*dom.Node, error) {
			return m.element.RemoveAttributeNode(attributeNodeNS(m.element, namespace, local))
		}).Args("nullable"),
		idl.Indexed((*attributeMap).length, (*attributeMap).item),
		idl.Named((*attributeMap).names, func(m *attributeMap, name string) (*dom.Node, bool) {
			attribute := attributeNode(m.element, name)
			return attribute, attribute != nil && m.reachable(name)
		}, idl.Unenumerable),
	}
})
