package dom

import "slices"

// A long collection follows the changes below its root, so that a script can change and read it in a loop in
// linear time. Each read gives it as much credit as finding its members again would cost. Following spends
// that, so one that nobody reads soon stops.

const (
	// worthFollowing is how many nodes finding the members must look at.
	worthFollowing = 32
	// maxFollowers is how many collections of one root follow at once.
	maxFollowers = 32
	// comparisonsPerStep is about how many members are searched in the time that one node is matched.
	comparisonsPerStep = 16
)

func (n *Node) followers() []*Collection {
	if n.rare == nil {
		return nil
	}
	return n.rare.followers
}

func (c *Collection) follow() {
	rare := c.Root.ensureRare()
	if len(rare.followers) == maxFollowers {
		rare.followers[0].forget()
	}
	rare.followers = append(rare.followers, c)
	c.doc.followers++
	c.following, c.version = true, c.doc.touches
}

// forget has the members found again at the next read.
func (c *Collection) forget() {
	if c.following {
		c.Root.rare.followers = slices.DeleteFunc(c.Root.rare.followers, func(each *Collection) bool { return each == c })
		c.doc.followers--
	}
	c.doc, c.nodes, c.byName = nil, nil, nil
	c.following, c.complete, c.lent = false, false, false
	c.walked, c.lookups = 0, 0
}

// tellFollowers calls tell for each collection that follows and that the node is in the reach of.
func (n *Node) tellFollowers(tell func(c *Collection, node *Node)) {
	for above := n.parent; above != nil && n.doc.followers > 0; above = above.parent {
		for _, c := range slices.Backward(above.followers()) {
			if above == n.parent || !c.filter.Children {
				if tell(c, n); c.credit < 0 {
					c.forget()
				}
			}
		}
	}
}

// membersAt returns what the filter selects of the subtree at top, as far as the credit goes.
func (c *Collection) membersAt(top *Node) (members []*Node) {
	for node := top; node != nil && c.credit >= 0; node = c.after(node, top) {
		if c.credit--; c.filter.selects(node) {
			members = append(members, node)
		}
	}
	return members
}

func (c *Collection) inserted(top *Node) { c.add(top, c.membersAt(top)) }

// removing is called while the subtree is still in its place.
func (c *Collection) removing(top *Node) {
	if members := c.membersAt(top); len(members) > 0 {
		c.drop(c.find(members[0]), len(members))
	}
}

func (c *Collection) attributeChanged(element *Node, name string) {
	if name == "id" || name == "name" {
		c.byName, c.lookups = nil, 0
	}
	if c.filter.Attribute != name && c.filter.Attribute != AnyAttribute {
		return
	}
	c.credit--
	if at := c.find(element); !c.filter.selects(element) {
		c.drop(at, 1)
	} else if at < 0 {
		c.add(element, []*Node{element})
	}
}

// add puts in new members, which start at a node.
func (c *Collection) add(start *Node, members []*Node) {
	if len(members) == 0 {
		return
	}
	at := 0
	if previous := c.memberBefore(start); previous != nil {
		if at = c.find(previous) + 1; at == 0 {
			return // the collection has not been read that far
		}
	}
	if at < len(c.nodes) {
		c.unshare()
	} else if c.byName != nil {
		c.indexNames(members)
	}
	c.nodes = slices.Insert(c.nodes, at, members...)
}

func (c *Collection) memberBefore(node *Node) *Node {
	for ; c.credit >= 0; c.credit-- {
		if c.filter.Children {
			node = node.prev
		} else {
			node = node.Preceding(c.Root)
		}
		if node == nil || node == c.Root {
			break
		} else if c.filter.selects(node) {
			return node
		}
	}
	return nil
}

// drop takes out the members from an index, unless that is negative.
func (c *Collection) drop(at, count int) {
	if at < 0 {
		return
	}
	end := min(at+count, len(c.nodes))
	if c.unshare(); at == 0 {
		clear(c.nodes[:end])
		c.nodes = c.nodes[end:]
	} else {
		c.nodes = slices.Delete(c.nodes, at, end)
	}
}

// unshare comes before any change to the members but an addition at their end.
func (c *Collection) unshare() {
	if c.lent {
		c.nodes = slices.Clone(c.nodes)
	}
	c.lent, c.byName, c.lookups = false, nil, 0
}
