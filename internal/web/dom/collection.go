package dom

import (
	"slices"

	"wraith/internal/web/ascii"
)

// Collection is a NodeList or HTMLCollection. A live one finds its nodes only as far as it is read,
// and again after its document has changed.
type Collection struct {
	// Root is the node that a live collection belongs to, and nil for a static one.
	Root *Node
	// Wrapper belongs to the bindings.
	Wrapper any

	next     func(after *Node) *Node // the member after one, or the first after nil
	list     func() []*Node          // all members at once, instead of next
	nodes    []*Node
	complete bool
	stateful bool // its members depend on more than the tree and attributes
	doc      *Document
	version  uint64
}

// StaticCollection returns a collection that never changes.
func StaticCollection(nodes []*Node) *Collection { return &Collection{nodes: nodes, complete: true} }

// ListedCollection returns a live collection of what list returns.
func ListedCollection(root *Node, list func() []*Node) *Collection {
	return &Collection{Root: root, list: list}
}

// StatefulCollection is ListedCollection for a list that also depends on the state of elements.
func StatefulCollection(root *Node, list func() []*Node) *Collection {
	return &Collection{Root: root, list: list, stateful: true}
}

// Matching returns the live collection of the descendant elements that match.
func (n *Node) Matching(matches func(*Node) bool) *Collection {
	return &Collection{Root: n, next: func(node *Node) *Node {
		if node == nil {
			node = n
		}
		for node = node.Following(n); node != nil && (node.kind != ElementNode || !matches(node)); {
			node = node.Following(n)
		}
		return node
	}}
}

func (n *Node) childCollection(from func(*Node) *Node) *Collection {
	return &Collection{Root: n, next: func(child *Node) *Node {
		if child == nil {
			return from(n.first)
		}
		return from(child.next)
	}}
}

// ChildNodes makes Node.childNodes.
func (n *Node) ChildNodes() *Collection {
	return n.childCollection(func(child *Node) *Node { return child })
}

// ChildElements makes ParentNode.children.
func (n *Node) ChildElements() *Collection { return n.childCollection(elementFrom) }

// ElementsByTagName implements https://dom.spec.whatwg.org/#concept-getelementsbytagname.
func (n *Node) ElementsByTagName(qualified string) *Collection {
	lower, folds := ascii.Lower(qualified), !n.doc.XML
	return n.Matching(func(element *Node) bool {
		if folds && element.ns == HTML {
			return qualified == "*" || element.QualifiedName() == lower
		}
		return qualified == "*" || element.QualifiedName() == qualified
	})
}

// ElementsByTagNameNS implements https://dom.spec.whatwg.org/#concept-getelementsbytagnamens.
func (n *Node) ElementsByTagNameNS(namespace, local string) *Collection {
	return n.Matching(func(element *Node) bool {
		return (local == "*" || element.text == local) && (namespace == "*" || element.NamespaceURI() == namespace)
	})
}

// ElementsByClassName implements https://dom.spec.whatwg.org/#concept-getelementsbyclassname.
func (n *Node) ElementsByClassName(names string) *Collection {
	classes := ascii.Fields(names)
	return n.Matching(func(element *Node) bool {
		return len(classes) > 0 && !slices.ContainsFunc(classes, func(class string) bool { return !element.HasClass(class) })
	})
}

// fill finds the members up to an index, or all of them if it is negative.
func (c *Collection) fill(index int) {
	if c.Root != nil {
		version := c.Root.doc.version
		if c.stateful {
			version = c.Root.doc.changes
		}
		if c.doc != c.Root.doc || c.version != version {
			c.doc, c.version, c.nodes, c.complete = c.Root.doc, version, nil, false
		}
	}
	if !c.complete && c.list != nil {
		c.nodes, c.complete = c.list(), true
	}
	for !c.complete && (index < 0 || index >= len(c.nodes)) {
		var last *Node
		if len(c.nodes) > 0 {
			last = c.nodes[len(c.nodes)-1]
		}
		if node := c.next(last); node != nil {
			c.nodes = append(c.nodes, node)
		} else {
			c.complete = true
		}
	}
}

// Nodes returns the members, for reading only.
func (c *Collection) Nodes() []*Node {
	c.fill(-1)
	return c.nodes
}

// Length counts the members.
func (c *Collection) Length() int { return len(c.Nodes()) }

// Item returns the member at an index, or nil.
func (c *Collection) Item(index int) *Node {
	if c.fill(index); index < 0 || index >= len(c.nodes) {
		return nil
	}
	return c.nodes[index]
}

// NamedItem is HTMLCollection.namedItem.
func (c *Collection) NamedItem(name string) *Node {
	for _, element := range c.Nodes() {
		if name != "" && (element.Attr("id") == name || element.ns == HTML && element.Attr("name") == name) {
			return element
		}
	}
	return nil
}

// Names returns the supported property names of an HTMLCollection.
func (c *Collection) Names() []string {
	var names []string
	for _, element := range c.Nodes() {
		names = append(names, element.Attr("id"))
		if element.ns == HTML {
			names = append(names, element.Attr("name"))
		}
	}
	return orderedSet(names)
}

// orderedSet drops empty strings and repeats, in place.
func orderedSet(items []string) []string {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(items, func(item string) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}
