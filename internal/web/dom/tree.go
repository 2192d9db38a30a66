package dom

import "iter"

// Parent returns the node's parent, or nil.
func (n *Node) Parent() *Node { return n.parent }

// FirstChild returns the node's first child, or nil.
func (n *Node) FirstChild() *Node { return n.first }

// LastChild returns the node's last child, or nil.
func (n *Node) LastChild() *Node { return n.last }

// PreviousSibling returns the sibling before the node, or nil.
func (n *Node) PreviousSibling() *Node { return n.prev }

// NextSibling returns the sibling after the node, or nil.
func (n *Node) NextSibling() *Node { return n.next }

// ParentElement returns the node's parent if that is an element.
func (n *Node) ParentElement() *Node {
	if n.parent.IsElement() {
		return n.parent
	}
	return nil
}

func elementFrom(n *Node) *Node {
	for n != nil && n.kind != ElementNode {
		n = n.next
	}
	return n
}

func elementBackFrom(n *Node) *Node {
	for n != nil && n.kind != ElementNode {
		n = n.prev
	}
	return n
}

// FirstElementChild returns the first child that is an element, or nil.
func (n *Node) FirstElementChild() *Node { return elementFrom(n.first) }

// LastElementChild returns the last child that is an element, or nil.
func (n *Node) LastElementChild() *Node { return elementBackFrom(n.last) }

// NextElementSibling returns the next sibling that is an element, or nil.
func (n *Node) NextElementSibling() *Node { return elementFrom(n.next) }

// PreviousElementSibling returns the previous sibling that is an element, or nil.
func (n *Node) PreviousElementSibling() *Node { return elementBackFrom(n.prev) }

// ChildElementCount counts the children that are elements.
func (n *Node) ChildElementCount() int { return n.ChildElements().Length() }

// ChildAt returns the child at an index, or nil.
func (n *Node) ChildAt(index int) *Node {
	child := n.first
	for ; child != nil && index > 0; index-- {
		child = child.next
	}
	return child
}

// Index counts the node's preceding siblings.
func (n *Node) Index() int {
	index := 0
	for sibling := n.prev; sibling != nil; sibling = sibling.prev {
		index++
	}
	return index
}

// Root returns the root of the node's tree, which may be a shadow root.
func (n *Node) Root() *Node {
	if n.InDocumentTree() {
		return n.doc.Node
	}
	for n.parent != nil {
		n = n.parent
	}
	return n
}

// ParentOrHost returns the node's parent or, for a shadow root, its host.
func (n *Node) ParentOrHost() *Node {
	if n.parent != nil {
		return n.parent
	}
	return n.Host()
}

// ComposedRoot returns the node's shadow-including root.
func (n *Node) ComposedRoot() *Node {
	if n.IsConnected() {
		return n.doc.Node
	}
	for above := n; above != nil; above = above.ParentOrHost() {
		n = above
	}
	return n
}

// Contains reports whether other, which may be nil, is an inclusive descendant of n.
func (n *Node) Contains(other *Node) bool {
	for other != nil && other != n {
		other = other.parent
	}
	return other != nil
}

// ContainsComposed reports whether other is a shadow-including inclusive descendant of n.
func (n *Node) ContainsComposed(other *Node) bool {
	for other != nil && other != n {
		other = other.ParentOrHost()
	}
	return other != nil
}

// Following returns the next node in tree order within root, or nil.
func (n *Node) Following(root *Node) *Node {
	if n.first != nil {
		return n.first
	}
	return n.FollowingSubtree(root)
}

// FollowingSubtree is Following without the node's descendants.
func (n *Node) FollowingSubtree(root *Node) *Node {
	for ; n != nil && n != root; n = n.parent {
		if n.next != nil {
			return n.next
		}
	}
	return nil
}

// Preceding returns the previous node in tree order within root, or nil.
func (n *Node) Preceding(root *Node) *Node {
	switch {
	case n == root:
		return nil
	case n.prev == nil:
		return n.parent
	}
	return n.prev.lastInclusiveDescendant()
}

func (n *Node) lastInclusiveDescendant() *Node {
	for n.last != nil {
		n = n.last
	}
	return n
}

// FollowingComposed returns the next node in shadow-including tree order within root, or nil.
func (n *Node) FollowingComposed(root *Node) *Node {
	if shadowRoot := n.ShadowRoot(); shadowRoot != nil {
		return shadowRoot
	}
	if n.first != nil {
		return n.first
	}
	for n != nil && n != root {
		if n.next != nil {
			return n.next
		}
		if host := n.Host(); host != nil && host.first != nil {
			return host.first
		}
		n = n.ParentOrHost()
	}
	return nil
}

// Children yields the node's children. The child at hand may be removed meanwhile.
func (n *Node) Children() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for child := n.first; child != nil; {
			next := child.next
			if !yield(child) {
				return
			}
			child = next
		}
	}
}

// Elements yields the node's descendant elements in tree order.
func (n *Node) Elements() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for node := n.first; node != nil; node = node.Following(n) {
			if node.kind == ElementNode && !yield(node) {
				return
			}
		}
	}
}

// Closest returns the nearest inclusive ancestor that is the HTML element of that name, or nil.
func (n *Node) Closest(name string) *Node {
	for n != nil && !n.Is(name) {
		n = n.parent
	}
	return n
}

// The bits of CompareDocumentPosition.
const (
	PositionDisconnected = 1 << iota
	PositionPreceding
	PositionFollowing
	PositionContains
	PositionContainedBy
	PositionImplementationSpecific
)

// CompareDocumentPosition implements https://dom.spec.whatwg.org/#dom-node-comparedocumentposition.
func (n *Node) CompareDocumentPosition(other *Node) int {
	if n == other {
		return 0
	}
	this, that := n.orOwnerElement(), other.orOwnerElement()
	if this == that && this != n && that != other {
		if this.attrIndexOfNode(other) < this.attrIndexOfNode(n) {
			return PositionImplementationSpecific | PositionPreceding
		}
		return PositionImplementationSpecific | PositionFollowing
	}
	switch thisRoot, thatRoot := this.Root(), that.Root(); {
	case thisRoot != thatRoot && thatRoot.id < thisRoot.id:
		return PositionDisconnected | PositionImplementationSpecific | PositionPreceding
	case thisRoot != thatRoot:
		return PositionDisconnected | PositionImplementationSpecific | PositionFollowing
	case that == other && that.Contains(this):
		return PositionContains | PositionPreceding
	case this == n && this.Contains(that):
		return PositionContainedBy | PositionFollowing
	case that.Precedes(this):
		return PositionPreceding
	}
	return PositionFollowing
}

func (n *Node) orOwnerElement() *Node {
	if owner := n.OwnerElement(); owner != nil {
		return owner
	}
	return n
}

func (n *Node) depth() int {
	depth := 0
	for ; n.parent != nil; n = n.parent {
		depth++
	}
	return depth
}

// Precedes reports whether n comes before other in tree order. They must share a root.
func (n *Node) Precedes(other *Node) bool {
	depth, otherDepth := n.depth(), other.depth()
	for i := depth; i > otherDepth; i-- {
		n = n.parent
	}
	for i := otherDepth; i > depth; i-- {
		other = other.parent
	}
	if n == other {
		return depth < otherDepth
	}
	for n.parent != other.parent {
		n, other = n.parent, other.parent
	}
	// Looking both ways bounds the walk by the distance between the two.
	for ahead, behind := n.next, n.prev; ; ahead, behind = ahead.next, behind.prev {
		if ahead == nil || behind == other {
			return false
		}
		if behind == nil || ahead == other {
			return true
		}
	}
}
