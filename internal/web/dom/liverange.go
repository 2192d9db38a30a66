package dom

import "slices"

// A live range is listed at the nodes of its two points, so that a change looks at no range that it cannot move.

// relist follows a change to the range's points.
func (r *Range) relist() { r.listAt([2]*Node{r.start.Node, r.end.Node}) }

// Release stops the updates of a range, until it is set again. One that is merely dropped slows the changes to
// its nodes until it is collected.
func (r *Range) Release() { r.listAt([2]*Node{}) }

func (r *Range) listAt(nodes [2]*Node) {
	if nodes[0] == nodes[1] {
		nodes[1] = nil
	}
	for _, node := range r.listed {
		if node != nil && node != nodes[0] && node != nodes[1] {
			node.rare.ranges.remove(r)
		}
	}
	for _, node := range nodes {
		if node != nil && node != r.listed[0] && node != r.listed[1] {
			node.ensureRare().ranges.add(r)
			node.doc.hasRanges = true
		}
	}
	r.listed = nodes
}

// updatePoints calls update for each point of a live range that is in the node itself.
func (n *Node) updatePoints(update func(*Point)) {
	if n.rare == nil || len(n.rare.ranges.members) == 0 {
		return
	}
	for _, r := range slices.Backward(slices.Collect(n.rare.ranges.all())) {
		for _, point := range [...]*Point{&r.start, &r.end} {
			if point.Node == n {
				update(point)
			}
		}
		r.relist()
	}
}

// lazyIndex is the index of a node, counted when it is first needed.
type lazyIndex struct {
	node    *Node
	index   int
	counted bool
}

func (l *lazyIndex) get() int {
	if !l.counted {
		l.index, l.counted = l.node.Index(), true
	}
	return l.index
}

// shiftPointsAfter moves the points in a node's parent that come after its start.
func shiftPointsAfter(child *lazyIndex, by int) {
	child.node.parent.updatePoints(func(point *Point) {
		if point.Offset > 0 && point.Offset > child.get() {
			point.Offset += by
		}
	})
}

func (d *Document) rangesBeforeInsert(child *Node) {
	if child != nil && d.hasRanges {
		shiftPointsAfter(&lazyIndex{node: child}, 1)
	}
}

func (d *Document) rangesBeforeRemove(node *Node) {
	if !d.hasRanges {
		return
	}
	index := lazyIndex{node: node}
	shiftPointsAfter(&index, -1)
	for inner := node; inner != nil; inner = inner.Following(node) {
		inner.updatePoints(func(point *Point) { *point = Point{node.parent, index.get()} })
	}
}
