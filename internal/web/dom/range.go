package dom

import (
	"cmp"
	"iter"

	"wraith/internal/web/wtf8"
)

// Point is https://dom.spec.whatwg.org/#concept-range-bp.
type Point struct {
	Node   *Node
	Offset int
}

// PointBefore returns the point just before a node that has a parent.
func PointBefore(n *Node) Point { return Point{n.parent, n.Index()} }

// PointAfter returns the point just after a node that has a parent.
func PointAfter(n *Node) Point { return Point{n.parent, n.Index() + 1} }

// Compare implements https://dom.spec.whatwg.org/#concept-range-bp-position for points that share a root.
func (p Point) Compare(other Point) int {
	if p.Node == other.Node {
		return cmp.Compare(p.Offset, other.Offset)
	}
	if other.Node.Precedes(p.Node) {
		return -other.Compare(p)
	}
	if child := p.Node.childContaining(other.Node); child != nil && child.Index() < p.Offset {
		return 1
	}
	return -1
}

func (n *Node) childContaining(descendant *Node) *Node {
	for descendant != nil && descendant.parent != n {
		descendant = descendant.parent
	}
	return descendant
}

// Check returns the error for a point that no range can have.
func (p Point) Check() error {
	if p.Node.kind == DoctypeNode {
		return Throw("InvalidNodeTypeError", "A range cannot be inside a doctype.")
	}
	return p.Node.checkOffset(p.Offset)
}

// Range is a live range: its points follow the changes to its tree.
type Range struct {
	// Wrapper belongs to the bindings.
	Wrapper any
	// Moved, if set, is called when a method sets the points; not when they follow the tree.
	Moved func()

	start, end Point
	listed     [2]*Node // see liverange.go
}

// NewRange returns a live range between two points of one tree, in order.
func NewRange(start, end Point) *Range {
	r := new(Range)
	r.Set(start, end)
	return r
}

// Set moves the range to two points of one tree, in order.
func (r *Range) Set(start, end Point) {
	r.start, r.end = start, end
	if r.relist(); r.Moved != nil {
		r.Moved()
	}
}

// Start returns the range's start.
func (r *Range) Start() Point { return r.start }

// End returns the range's end.
func (r *Range) End() Point { return r.end }

// Collapsed is Range.collapsed.
func (r *Range) Collapsed() bool { return r.start == r.end }

// Root returns the root of the range's tree.
func (r *Range) Root() *Node { return r.start.Node.Root() }

// CommonAncestor is Range.commonAncestorContainer.
func (r *Range) CommonAncestor() *Node { return commonAncestor(r.start.Node, r.end.Node) }

func commonAncestor(a, b *Node) *Node {
	for !a.Contains(b) {
		a = a.parent
	}
	return a
}

// SetStart is Range.setStart.
func (r *Range) SetStart(node *Node, offset int) error {
	point := Point{node, offset}
	if err := point.Check(); err != nil {
		return err
	}
	if node.Root() != r.Root() || point.Compare(r.end) > 0 {
		r.end = point
	}
	r.Set(point, r.end)
	return nil
}

// SetEnd is Range.setEnd.
func (r *Range) SetEnd(node *Node, offset int) error {
	point := Point{node, offset}
	if err := point.Check(); err != nil {
		return err
	}
	if node.Root() != r.Root() || point.Compare(r.start) < 0 {
		r.start = point
	}
	r.Set(r.start, point)
	return nil
}

func beside(node *Node, step int, set func(*Node, int) error) error {
	if node.parent == nil {
		return Throw("InvalidNodeTypeError", "The node has no parent.")
	}
	return set(node.parent, node.Index()+step)
}

// SetStartBefore is Range.setStartBefore.
func (r *Range) SetStartBefore(node *Node) error { return beside(node, 0, r.SetStart) }

// SetStartAfter is Range.setStartAfter.
func (r *Range) SetStartAfter(node *Node) error { return beside(node, 1, r.SetStart) }

// SetEndBefore is Range.setEndBefore.
func (r *Range) SetEndBefore(node *Node) error { return beside(node, 0, r.SetEnd) }

// SetEndAfter is Range.setEndAfter.
func (r *Range) SetEndAfter(node *Node) error { return beside(node, 1, r.SetEnd) }

// Collapse is Range.collapse.
func (r *Range) Collapse(toStart bool) {
	if toStart {
		r.Set(r.start, r.start)
	} else {
		r.Set(r.end, r.end)
	}
}

// SelectNode is Range.selectNode.
func (r *Range) SelectNode(node *Node) error {
	return beside(node, 0, func(parent *Node, index int) error {
		r.Set(Point{parent, index}, Point{parent, index + 1})
		return nil
	})
}

// SelectNodeContents is Range.selectNodeContents.
func (r *Range) SelectNodeContents(node *Node) error {
	err := Point{node, 0}.Check()
	if err == nil {
		r.Set(Point{node, 0}, Point{node, node.Length()})
	}
	return err
}

// Clone is Range.cloneRange.
func (r *Range) Clone() *Range { return NewRange(r.start, r.end) }

// Released returns a copy that is not updated until it is set.
func (r *Range) Released() *Range { return &Range{start: r.start, end: r.end} }

func wrongDocument() error { return Throw("WrongDocumentError", "The two are not in the same tree.") }

// CompareBoundaryPoints is Range.compareBoundaryPoints.
func (r *Range) CompareBoundaryPoints(how int, source *Range) (int, error) {
	pairs := [...][2]Point{{r.start, source.start}, {r.end, source.start}, {r.end, source.end}, {r.start, source.end}}
	if how < 0 || how >= len(pairs) {
		return 0, Throw("NotSupportedError", "%d is not a way to compare ranges.", how)
	}
	if r.Root() != source.Root() {
		return 0, wrongDocument()
	}
	return pairs[how][0].Compare(pairs[how][1]), nil
}

// ComparePoint is Range.comparePoint.
func (r *Range) ComparePoint(node *Node, offset int) (int, error) {
	point := Point{node, offset}
	if node.Root() != r.Root() {
		return 0, wrongDocument()
	}
	if err := point.Check(); err != nil {
		return 0, err
	}
	if point.Compare(r.start) < 0 {
		return -1, nil
	}
	return max(0, point.Compare(r.end)), nil
}

// IsPointInRange is Range.isPointInRange.
func (r *Range) IsPointInRange(node *Node, offset int) (bool, error) {
	if node.Root() != r.Root() {
		return false, nil
	}
	position, err := r.ComparePoint(node, offset)
	return position == 0, err
}

// IntersectsNode is Range.intersectsNode.
func (r *Range) IntersectsNode(node *Node) bool {
	return node.Root() == r.Root() &&
		(node.parent == nil || PointBefore(node).Compare(r.end) < 0 && PointAfter(node).Compare(r.start) > 0)
}

// nodeAfter returns the first node that starts at or after the point, or nil.
func (p Point) nodeAfter() *Node {
	if child := p.Node.ChildAt(p.Offset); child != nil {
		return child
	}
	return p.Node.FollowingSubtree(nil)
}

// Nodes yields, in tree order, the nodes that start inside the range.
func (r *Range) Nodes() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for node, stop := r.start.nodeAfter(), r.end.nodeAfter(); node != stop && node != nil && yield(node); {
			node = node.Following(nil)
		}
	}
}

// String implements https://dom.spec.whatwg.org/#dom-range-stringifier.
func (r *Range) String() string {
	var parts []string
	add := func(node *Node, from int) {
		if to := len(node.text); node.IsText() {
			if node == r.end.Node {
				to = r.end.Offset
			}
			parts = append(parts, wtf8.Slice(node.text, from, to))
		}
	}
	add(r.start.Node, r.start.Offset)
	for node := range r.Nodes() {
		add(node, 0)
	}
	return wtf8.Concat(parts...)
}
