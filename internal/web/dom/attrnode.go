package dom

import (
	"slices"

	"wraith/internal/web/ascii"
)

// Attribute nodes are made only when a script asks for one. While one has an owner its value is the
// owner's; otherwise it holds its own.

func (d *Document) newAttrNode(name extendedName, value string) *Node {
	node := d.newNode(AttributeNode, value)
	node.ensureRare().name = &name
	return node
}

// CreateAttribute is Document.createAttribute.
func (d *Document) CreateAttribute(local string) (*Node, error) {
	if !ValidAttributeName(local) {
		return nil, invalidName(local)
	}
	if !d.XML {
		local = ascii.Lower(local)
	}
	return d.newAttrNode(extendedName{local: local}, ""), nil
}

// CreateAttributeNS is Document.createAttributeNS.
func (d *Document) CreateAttributeNS(namespace, qualified string) (*Node, error) {
	name, err := validateAndExtract(namespace, qualified, ValidAttributeName)
	if err != nil {
		return nil, err
	}
	return d.newAttrNode(name, ""), nil
}

// OwnerElement returns the element of an attribute node, or nil.
func (n *Node) OwnerElement() *Node {
	if n.rare == nil {
		return nil
	}
	return n.rare.owner
}

// Node returns the attribute's node if one was made, else nil.
func (a *Attr) Node() *Node {
	if a.extra == nil {
		return nil
	}
	return a.extra.node
}

// AttrNodeAt returns the node of the attribute at an index, or nil if there is none.
func (n *Node) AttrNodeAt(index int) *Node {
	if index < 0 || index >= len(n.attrs) {
		return nil
	}
	attr := &n.attrs[index]
	if attr.Node() == nil {
		attr.extra = &attrExtra{name: attr.fullName(), node: n.doc.newAttrNode(attr.fullName(), "")}
		attr.extra.node.rare.owner = n
	}
	return attr.extra.node
}

func (a *Attr) releaseNode() {
	if node := a.Node(); node != nil {
		node.text, node.rare.owner = a.Value, nil
	}
}

func (n *Node) attrIndexOfNode(node *Node) int {
	return slices.IndexFunc(n.attrs, func(attr Attr) bool { return attr.Node() == node })
}

// SetAttributeNode implements https://dom.spec.whatwg.org/#concept-element-attributes-set.
func (n *Node) SetAttributeNode(node *Node) (replaced *Node, err error) {
	if owner := node.OwnerElement(); owner == n {
		return node, nil
	} else if owner != nil {
		return nil, Throw("InUseAttributeError", "The attribute belongs to another element.")
	}
	name := *node.rare.name
	attr := Attr{Name: name.qualified(), Value: node.text, extra: &attrExtra{name: name, node: node}}
	node.rare.owner, node.doc = n, n.doc
	index := n.AttrIndexNS(name.namespace, name.local)
	if replaced = n.AttrNodeAt(index); replaced != nil {
		n.attrs[index].releaseNode()
		n.attrs[index].Name, n.attrs[index].extra = attr.Name, attr.extra
	}
	n.putAttr(index, attr)
	return replaced, nil
}

// RemoveAttributeNode is Element.removeAttributeNode; a nil node is not found.
func (n *Node) RemoveAttributeNode(node *Node) (*Node, error) {
	if node == nil || node.OwnerElement() != n {
		return nil, Throw("NotFoundError", "The element has no such attribute.")
	}
	n.RemoveAttrAt(n.attrIndexOfNode(node))
	return node, nil
}
