package dom

import "slices"

func hierarchyError(message string) error { return Throw("HierarchyRequestError", "%s", message) }

// checkInsertion implements https://dom.spec.whatwg.org/#concept-node-ensure-pre-insertion-validity
// and, when replacing, the same checks of "replace a child".
func (n *Node) checkInsertion(node, child *Node, replacing bool) error {
	if n.kind != ElementNode && n.kind != DocumentNode && n.kind != FragmentNode {
		return hierarchyError("This node type cannot have children.")
	}
	if node == n || (node.first != nil || node.rare != nil) && node.containsWithHosts(n) {
		return hierarchyError("The new child contains the parent.")
	}
	if child != nil && child.parent != n {
		return Throw("NotFoundError", "The reference node is not a child of this node.")
	}
	if node.kind == DocumentNode || node.kind == AttributeNode ||
		node.IsText() && n.kind == DocumentNode || node.kind == DoctypeNode && n.kind != DocumentNode {
		return hierarchyError("Nodes of type '" + node.NodeName() + "' cannot be inserted here.")
	}
	if n.kind == DocumentNode {
		return n.checkDocumentChildren(node, child, replacing)
	}
	return nil
}

func (n *Node) containsWithHosts(other *Node) bool {
	for other != nil && other != n {
		if above := other.ParentOrHost(); above != nil {
			other = above
		} else {
			other = other.Template()
		}
	}
	return other != nil
}

// checkDocumentChildren checks that the document would have at most a doctype and then an element.
func (n *Node) checkDocumentChildren(node, child *Node, replacing bool) error {
	added := node.insertable()
	var children []*Node
	for existing := n.first; existing != nil; existing = existing.next {
		if existing == child {
			children = append(children, added...)
		}
		if existing != child || !replacing {
			children = append(children, existing)
		}
	}
	if child == nil {
		children = append(children, added...)
	}
	var doctype, element bool
	for _, each := range children {
		if each.IsText() || each.kind == ElementNode && element || each.kind == DoctypeNode && (doctype || element) {
			return hierarchyError("A document holds one doctype, then one element, and no text.")
		}
		doctype, element = doctype || each.kind == DoctypeNode, element || each.kind == ElementNode
	}
	return nil
}

// insertable returns the nodes that inserting n inserts.
func (n *Node) insertable() []*Node {
	if n.kind == FragmentNode {
		return slices.Collect(n.Children())
	}
	return []*Node{n}
}

// InsertBefore implements https://dom.spec.whatwg.org/#concept-node-pre-insert; child may be nil.
func (n *Node) InsertBefore(node, child *Node) (*Node, error) {
	if err := n.checkInsertion(node, child, false); err != nil {
		return nil, err
	}
	if child == node {
		child = node.next
	}
	n.Insert(node, child)
	return node, nil
}

// AppendChild is Node.appendChild.
func (n *Node) AppendChild(node *Node) (*Node, error) { return n.InsertBefore(node, nil) }

// Insert implements https://dom.spec.whatwg.org/#concept-node-insert: it moves node, or a fragment's
// children, before child, or to the end if that is nil.
func (n *Node) Insert(node, child *Node) {
	if node.kind == FragmentNode {
		n.insert(node.takeNodes(), child, nil)
	} else {
		n.insert([]*Node{node}, child, nil)
	}
}

// takeNodes empties a fragment, or takes any other node out of its parent, and returns what it took.
func (n *Node) takeNodes() []*Node {
	if n == nil {
		return nil
	}
	nodes := n.insertable()
	if n.kind != FragmentNode {
		n.Remove()
		return nodes
	}
	for _, child := range nodes {
		child.remove(true)
	}
	n.queueChildList(nil, nodes, nil, nil)
	return nodes
}

type postConnection struct {
	watcher Watcher
	element *Node
}

// insert inserts nodes before child, and reports that they took the place of replaced.
func (n *Node) insert(nodes []*Node, child *Node, replaced []*Node) {
	var later []postConnection
	for _, node := range nodes {
		n.doc.Adopt(node)
		if child != nil && child.parent != n {
			child = nil // a script that the removal ran has moved it
		}
		n.doc.rangesBeforeInsert(child)
		n.link(node, child)
		later = node.runInsertionSteps(later)
	}
	if len(nodes) == 0 {
		if len(replaced) > 0 {
			n.queueChildList(nil, replaced, n.childBefore(child), child)
		}
		return
	}
	n.queueChildList(nodes, replaced, nodes[0].prev, child)
	n.childrenChanged()
	for _, step := range later {
		if step.element.IsConnected() {
			step.watcher.Connected(step.element)
		}
	}
}

func (n *Node) childBefore(child *Node) *Node {
	if child == nil {
		return n.last
	}
	return child.prev
}

func (n *Node) link(node, child *Node) {
	node.parent, node.prev, node.next = n, n.childBefore(child), child
	if node.prev != nil {
		node.prev.next = node
	} else {
		n.first = node
	}
	if child != nil {
		child.prev = node
	} else {
		n.last = node
	}
	node.treeChanged(n)
	node.tellFollowers((*Collection).inserted)
}

func (n *Node) unlink() {
	n.tellFollowers((*Collection).removing)
	parent := n.parent
	if n.prev != nil {
		n.prev.next = n.next
	} else {
		parent.first = n.next
	}
	if n.next != nil {
		n.next.prev = n.prev
	} else {
		parent.last = n.prev
	}
	n.parent, n.prev, n.next = nil, nil, nil
	if n.rare != nil {
		n.rare.slot = nil
	}
	n.treeChanged(parent)
}

// treeChanged updates what depends on where the subtree at n is, after it joined or left parent.
func (n *Node) treeChanged(parent *Node) {
	doc := n.doc
	doc.version++
	doc.treeVersion++
	doc.changes++
	parent.lightChildrenChanged()
	if parent.flags == 0 {
		return
	}
	indexed := doc.ids != nil && parent.InDocumentTree()
	for node := n; node != nil; node = node.FollowingComposed(n) {
		wasInDocumentTree := node.InDocumentTree()
		switch {
		case node.parent != nil:
			node.flags = node.parent.flags
		case node == n:
			node.flags = 0
		default:
			node.flags = node.Host().flags | inShadowTree
		}
		if indexed && len(node.attrs) > 0 {
			if wasInDocumentTree {
				doc.forgetID(node.Attr("id"))
			} else if node.InDocumentTree() {
				doc.noteID(node.Attr("id"), node)
			}
		}
		node.slotChanged(parent)
	}
}

func (n *Node) runInsertionSteps(later []postConnection) []postConnection {
	doc := n.doc
	for node := n; node != nil; node = node.FollowingComposed(n) {
		if node.kind != ElementNode {
			continue
		}
		for _, watcher := range doc.watchers {
			if watcher.Inserted(node, n) && node.IsConnected() {
				later = append(later, postConnection{watcher, node})
			}
		}
		if node.Custom() == nil || !node.IsConnected() {
			continue
		}
		if definition := node.Definition(); definition != nil {
			definition.Connected(node)
		} else if doc.Registry != nil {
			doc.Registry.TryUpgrade(node)
		}
	}
	return later
}

func (n *Node) childrenChanged() {
	if n.Is("slot") && n.InShadowTree() && len(n.AssignedNodes()) == 0 {
		n.doc.Agent.signalSlotChange(n)
	}
	for _, watcher := range n.doc.watchers {
		watcher.ChildrenChanged(n)
	}
}

// RemoveChild is Node.removeChild.
func (n *Node) RemoveChild(child *Node) (*Node, error) {
	if child.parent != n {
		return nil, Throw("NotFoundError", "The node to be removed is not a child of this node.")
	}
	child.Remove()
	return child, nil
}

// Remove takes the node out of its parent, if it has one.
func (n *Node) Remove() { n.remove(false) }

// remove implements https://dom.spec.whatwg.org/#concept-node-remove.
func (n *Node) remove(suppressObservers bool) {
	parent, doc := n.parent, n.doc
	if parent == nil {
		return
	}
	doc.rangesBeforeRemove(n)
	for iterator := range doc.iterators.all() {
		iterator.beforeRemove(n)
	}
	previous, next := n.prev, n.next
	n.unlink()
	for node := n; node != nil; node = node.FollowingComposed(n) {
		if node.kind != ElementNode {
			continue
		}
		for _, watcher := range doc.watchers {
			watcher.Removed(node, n, parent)
		}
		if definition := node.Definition(); definition != nil && parent.IsConnected() {
			definition.Disconnected(node)
		}
	}
	if doc.observed {
		n.observeTransiently(parent)
		if !suppressObservers {
			parent.queueChildList(nil, []*Node{n}, previous, next)
		}
	}
	parent.childrenChanged()
}

// ReplaceChild implements https://dom.spec.whatwg.org/#concept-node-replace.
func (n *Node) ReplaceChild(node, child *Node) (*Node, error) {
	if err := n.checkInsertion(node, child, true); err != nil {
		return nil, err
	}
	reference := child.next
	if reference == node {
		reference = node.next
	}
	nodes := node.takeNodes()
	var replaced []*Node
	if child.parent != nil {
		replaced = []*Node{child}
		child.remove(true)
	}
	n.insert(nodes, reference, replaced)
	return child, nil
}

// ReplaceAll implements https://dom.spec.whatwg.org/#concept-node-replace-all; node may be nil.
func (n *Node) ReplaceAll(node *Node) {
	nodes := node.takeNodes()
	replaced := slices.Collect(n.Children())
	for _, child := range replaced {
		child.remove(true)
	}
	n.insert(nodes, nil, replaced)
}

// Adopt implements https://dom.spec.whatwg.org/#concept-node-adopt.
func (d *Document) Adopt(node *Node) {
	node.Remove()
	old := node.doc
	if old == d {
		return
	}
	d.observed, d.hasShadows = d.observed || old.observed, d.hasShadows || old.hasShadows
	d.hasRanges = d.hasRanges || old.hasRanges
	for each := node; each != nil; each = each.FollowingComposed(node) {
		each.doc, each.Style = d, nil
		for _, c := range slices.Backward(each.followers()) {
			c.forget()
		}
		for i := range each.attrs {
			if attr := each.attrs[i].Node(); attr != nil {
				attr.doc = d
			}
		}
		if each.rare != nil && each.rare.content != nil {
			d.templateOwner().Adopt(each.rare.content)
		}
		if definition := each.Definition(); definition != nil {
			definition.Adopted(each, old, d)
		}
	}
}

// AdoptNode is Document.adoptNode.
func (d *Document) AdoptNode(node *Node) (*Node, error) {
	switch {
	case node.kind == DocumentNode:
		return nil, Throw("NotSupportedError", "A document cannot be adopted.")
	case node.Host() != nil:
		return nil, hierarchyError("A shadow root cannot be adopted.")
	}
	if owner := node.OwnerElement(); owner != nil {
		owner.RemoveAttrAt(owner.attrIndexOfNode(node))
	}
	d.Adopt(node)
	return node, nil
}
