package dom

// Mover is a Watcher whose elements keep their state through MoveBefore. To any other, that is a removal and an insertion.
type Mover interface {
	// Moved is called for each shadow-including element of a subtree that has gone from oldParent to its new place.
	Moved(element, oldParent *Node)
}

// MoveBefore implements https://dom.spec.whatwg.org/#move; child may be nil.
func (n *Node) MoveBefore(node, child *Node) error {
	if child == node {
		child = node.next
	}
	if n.ComposedRoot() != node.ComposedRoot() || node.kind != ElementNode && !node.IsCharacterData() {
		return hierarchyError("Only an element or character data can be moved, and only within its tree.")
	}
	if err := n.checkInsertion(node, child, false); err != nil {
		return err
	}
	doc, oldParent, previous, next := n.doc, node.parent, node.prev, node.next
	tell := func(moved func(watcher Watcher, element *Node)) {
		for each := node; each != nil; each = each.FollowingComposed(node) {
			for _, watcher := range doc.watchers {
				if each.kind == ElementNode {
					moved(watcher, each)
				}
			}
		}
	}
	doc.rangesBeforeRemove(node)
	for iterator := range doc.iterators.all() {
		iterator.beforeRemove(node)
	}
	node.unlink()
	tell(func(watcher Watcher, element *Node) {
		if _, keepsState := watcher.(Mover); !keepsState {
			watcher.Removed(element, node, oldParent)
		}
	})
	doc.rangesBeforeInsert(child)
	n.link(node, child)
	tell(func(watcher Watcher, element *Node) {
		if mover, keepsState := watcher.(Mover); keepsState {
			mover.Moved(element, oldParent)
		} else {
			watcher.Inserted(element, node)
		}
	})
	for each := node; each != nil && n.IsConnected(); each = each.FollowingComposed(node) {
		if definition := each.Definition(); definition != nil {
			definition.Moved(each)
		}
	}
	oldParent.queueChildList(nil, []*Node{node}, previous, next)
	n.queueChildList([]*Node{node}, nil, node.prev, child)
	oldParent.childrenChanged()
	n.childrenChanged()
	return nil
}
