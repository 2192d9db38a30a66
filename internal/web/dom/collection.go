package dom

import (
	"slices"

	"wraith/internal/web/ascii"
)

// Collection is a NodeList or HTMLCollection. A live one finds its nodes only as far as it is read. After a
// change to its document it finds them again, unless that is costly enough to follow changes: see follow.go.
type Collection struct {
	// Root is the node that a live collection belongs to, and nil for a static one.
	Root *Node
	// Wrapper belongs to the bindings.
	Wrapper any

	filter   Filter
	list     func() []*Node // all members at once, instead of filter
	stateful bool           // its members depend on more than the tree and attributes

	nodes    []*Node
	complete bool
	// doc and version say when nodes were found, and walked how many nodes that looked at.
	doc     *Document
	version uint64
	walked  int
	// lent says that a caller may hold nodes, which must then stay as it is.
	lent bool
	// near is the index that was last asked for or found.
	near int

	following bool
	credit    int

	byName  map[string][]*Node
	lookups int // of names, while there is no byName
}

// AnyAttribute is the Filter.Attribute of one that reads several.
const AnyAttribute = "*"

// Filter selects the members of a live collection.
type Filter struct {
	// Matches may look at an element's name, its attributes and the names of its ancestors. Nil selects every node.
	Matches func(element *Node) bool
	// Attribute is the one that Matches reads, if any.
	Attribute string
	// Children leaves other descendants out.
	Children bool
	// Kind and Argument, if given, are equal only for filters that select the same. Those may share a collection.
	Kind, Argument string
}

func (f *Filter) selects(node *Node) bool {
	return f.Matches == nil || node.kind == ElementNode && f.Matches(node)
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

// Filtered returns the live collection of the descendants that a filter selects.
func (n *Node) Filtered(filter Filter) *Collection {
	for _, c := range n.followers() {
		if filter.Kind != "" && c.filter.Kind == filter.Kind && c.filter.Argument == filter.Argument {
			return c
		}
	}
	return &Collection{Root: n, filter: filter}
}

// Matching is Filtered for a function that may read any attribute.
func (n *Node) Matching(matches func(*Node) bool) *Collection {
	return n.Filtered(Filter{Matches: matches, Attribute: AnyAttribute})
}

// NamedIn is Matching for the elements that a name stands for as a property of some kind of object.
func (n *Node) NamedIn(object, name string, matches func(*Node) bool) *Collection {
	return n.Filtered(Filter{Kind: object, Argument: name, Matches: matches, Attribute: AnyAttribute})
}

// ChildNodes makes Node.childNodes.
func (n *Node) ChildNodes() *Collection { return n.Filtered(Filter{Children: true}) }

// ChildElements makes ParentNode.children.
func (n *Node) ChildElements() *Collection {
	return n.Filtered(Filter{Kind: "child elements", Children: true, Matches: (*Node).IsElement})
}

// ElementsByTagName implements https://dom.spec.whatwg.org/#concept-getelementsbytagname.
func (n *Node) ElementsByTagName(qualified string) *Collection {
	kind, lower := "tag", ascii.Lower(qualified)
	if n.doc.XML {
		kind, lower = "XML tag", qualified
	}
	return n.Filtered(Filter{Kind: kind, Argument: qualified, Matches: func(element *Node) bool {
		if element.ns == HTML {
			return qualified == "*" || element.QualifiedName() == lower
		}
		return qualified == "*" || element.QualifiedName() == qualified
	}})
}

// ElementsByTagNameNS implements https://dom.spec.whatwg.org/#concept-getelementsbytagnamens.
func (n *Node) ElementsByTagNameNS(namespace, local string) *Collection {
	return n.Filtered(Filter{Kind: "tag in " + namespace, Argument: local, Matches: func(element *Node) bool {
		return (local == "*" || element.text == local) && (namespace == "*" || element.NamespaceURI() == namespace)
	}})
}

// ElementsByClassName implements https://dom.spec.whatwg.org/#concept-getelementsbyclassname.
func (n *Node) ElementsByClassName(names string) *Collection {
	classes := ascii.Fields(names)
	return n.Filtered(Filter{Kind: "class", Argument: names, Attribute: "class", Matches: func(element *Node) bool {
		return len(classes) > 0 && !slices.ContainsFunc(classes, func(class string) bool { return !element.HasClass(class) })
	}})
}

// fill finds the members up to an index, or all of them if it is negative.
func (c *Collection) fill(index int) {
	if c.Root == nil {
		return
	}
	if c.doc != c.Root.doc || c.version != c.currentVersion() {
		c.forget()
		c.doc, c.version = c.Root.doc, c.currentVersion()
	}
	if !c.complete && c.list != nil {
		c.nodes, c.complete = c.list(), true
	}
	for !c.complete && (index < 0 || index >= len(c.nodes)) {
		node := c.Root.first
		if len(c.nodes) > 0 {
			node = c.after(c.nodes[len(c.nodes)-1], c.Root)
		}
		for c.walked++; node != nil && !c.filter.selects(node); c.walked++ {
			node = c.after(node, c.Root)
		}
		if c.complete = node == nil; node != nil {
			c.nodes, c.byName = append(c.nodes, node), nil
		}
	}
	if c.credit = c.walked + len(c.nodes); !c.following && c.walked > worthFollowing {
		c.follow()
	}
}

func (c *Collection) currentVersion() uint64 {
	switch doc := c.Root.doc; {
	case c.following:
		return doc.touches
	case c.stateful:
		return doc.changes
	default:
		return doc.version
	}
}

// after returns the next node in the filter's reach, within the subtree at top.
func (c *Collection) after(node, top *Node) *Node {
	if !c.filter.Children {
		return node.Following(top)
	} else if node == top {
		return nil
	}
	return node.next
}

// Nodes returns the members, for reading only.
func (c *Collection) Nodes() []*Node {
	c.fill(-1)
	c.lent = true
	return c.nodes
}

// Length counts the members.
func (c *Collection) Length() int {
	c.fill(-1)
	return len(c.nodes)
}

// Item returns the member at an index, or nil.
func (c *Collection) Item(index int) *Node {
	if c.fill(index); index < 0 || index >= len(c.nodes) {
		return nil
	}
	c.near = index
	return c.nodes[index]
}

// Index returns the index of a node, or -1.
func (c *Collection) Index(node *Node) int {
	c.fill(-1)
	return c.find(node)
}

// find looks first where scripts mostly work: at the ends, and next to where they last did.
func (c *Collection) find(node *Node) int {
	for _, at := range [...]int{c.near, c.near + 1, c.near - 1, len(c.nodes) - 1} {
		if at >= 0 && at < len(c.nodes) && c.nodes[at] == node {
			c.near = at
			return at
		}
	}
	at := slices.Index(c.nodes, node)
	if at < 0 {
		c.credit -= len(c.nodes) / comparisonsPerStep
	} else {
		c.near, c.credit = at, c.credit-at/comparisonsPerStep
	}
	return at
}

func namesOf(element *Node) (id, name string) {
	if id = element.Attr("id"); element.ns == HTML && element.Attr("name") != id {
		name = element.Attr("name")
	}
	return id, name
}

// lookupsPerIndex is about how many searches for a name cost as much as an index of them all.
const lookupsPerIndex = 8

// Named returns the members that have an ID or a name, for reading only.
func (c *Collection) Named(wanted string) (found []*Node) {
	if c.fill(-1); wanted == "" {
		return nil
	}
	if c.lookups++; c.byName == nil && c.lookups > lookupsPerIndex && len(c.nodes) > worthFollowing {
		c.byName = make(map[string][]*Node, len(c.nodes))
		c.indexNames(c.nodes)
	}
	if c.byName != nil {
		return c.byName[wanted]
	}
	for _, element := range c.nodes {
		if id, name := namesOf(element); id == wanted || name == wanted {
			found = append(found, element)
		}
	}
	return found
}

func (c *Collection) indexNames(elements []*Node) {
	for _, element := range elements {
		id, name := namesOf(element)
		for _, each := range [...]string{id, name} {
			if each != "" {
				c.byName[each] = append(c.byName[each], element)
			}
		}
	}
}

// NamedItem is HTMLCollection.namedItem.
func (c *Collection) NamedItem(name string) *Node {
	if found := c.Named(name); len(found) > 0 {
		return found[0]
	}
	return nil
}

// Names returns the supported property names of an HTMLCollection.
func (c *Collection) Names() []string {
	var names []string
	for _, element := range c.Nodes() {
		id, name := namesOf(element)
		names = append(names, id, name)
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
