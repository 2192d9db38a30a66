package dom

import "wraith/internal/web/wtf8"

// cutting says what becomes of the contents of a range: the standard's three algorithms differ only in this.
type cutting struct{ keep, remove bool }

// DeleteContents is Range.deleteContents.
func (r *Range) DeleteContents() { _, _ = r.cut(cutting{remove: true}) } // only keeping a doctype fails

// ExtractContents is Range.extractContents.
func (r *Range) ExtractContents() (*Node, error) { return r.cut(cutting{keep: true, remove: true}) }

// CloneContents is Range.cloneContents.
func (r *Range) CloneContents() (*Node, error) { return r.cut(cutting{keep: true}) }

func (r *Range) cut(how cutting) (*Node, error) {
	start, end := r.start, r.end
	fragment := start.Node.doc.NewFragment()
	if r.Collapsed() {
		return fragment, nil
	}
	common := r.CommonAncestor()
	for node := range r.Nodes() {
		if common.kind != DocumentNode {
			break
		}
		if how.keep && node.kind == DoctypeNode && node != end.Node {
			return nil, hierarchyError("The range contains a doctype.")
		}
	}
	collapsed := start
	if common != start.Node {
		collapsed = PointAfter(common.childContaining(start.Node))
	}
	how.between(start, end, fragment)
	if how.remove {
		r.Set(collapsed, collapsed)
	}
	return fragment, nil
}

// between implements https://dom.spec.whatwg.org/#concept-range-extract, adding what it keeps to into.
func (how cutting) between(start, end Point, into *Node) {
	if start.Node == end.Node && start.Node.IsCharacterData() {
		how.data(start.Node, start.Offset, end.Offset, into)
		return
	}
	common := commonAncestor(start.Node, end.Node)
	firstPartial, lastPartial := common.childContaining(start.Node), common.childContaining(end.Node)
	var first *Node
	if firstPartial != nil {
		first = firstPartial.next
	} else {
		first = common.ChildAt(start.Offset)
	}
	stop := lastPartial
	if stop == nil {
		stop = common.ChildAt(end.Offset)
	}
	var contained []*Node
	for child := first; child != stop && child != nil; child = child.next {
		contained = append(contained, child)
	}
	if firstPartial != nil {
		how.partial(firstPartial, start, Point{firstPartial, firstPartial.Length()}, into)
	}
	for _, child := range contained {
		switch {
		case !how.keep:
			child.Remove()
		case how.remove:
			into.Insert(child, nil)
		default:
			child.cloneInto(into, child.doc, true)
		}
	}
	if lastPartial != nil {
		how.partial(lastPartial, Point{lastPartial, 0}, end, into)
	}
}

func (how cutting) partial(node *Node, start, end Point, into *Node) {
	if how.keep && !node.IsCharacterData() {
		into = node.cloneInto(into, node.doc, false)
	}
	how.between(start, end, into)
}

func (how cutting) data(node *Node, from, to int, into *Node) {
	if how.keep {
		node.cloneInto(into, node.doc, false).text = wtf8.Slice(node.text, from, to)
	}
	if how.remove {
		node.Splice(from, to-from, "")
	}
}

// InsertNode implements https://dom.spec.whatwg.org/#concept-range-insert.
func (r *Range) InsertNode(node *Node) error {
	container := r.start.Node
	if container == node || container.IsCharacterData() && (!container.IsText() || container.parent == nil) {
		return hierarchyError("A node cannot be inserted at the start of this range.")
	}
	parent, reference := container, container.ChildAt(r.start.Offset)
	if container.IsText() {
		parent, reference = container.parent, container
	}
	if err := parent.checkInsertion(node, reference, false); err != nil {
		return err
	}
	if container.IsText() {
		reference = container.Split(r.start.Offset)
	}
	if reference == node {
		reference = node.next
	}
	node.Remove()
	offset := len(node.insertable())
	if reference == nil {
		offset += parent.Length()
	} else {
		offset += reference.Index()
	}
	parent.Insert(node, reference)
	if r.Collapsed() {
		r.end = Point{parent, min(offset, parent.Length())}
		r.relist()
	}
	return nil
}

// SurroundContents is Range.surroundContents.
func (r *Range) SurroundContents(parent *Node) error {
	common := r.CommonAncestor()
	for _, node := range [...]*Node{r.start.Node, r.end.Node} {
		if node != common && (!node.IsText() || node.parent != common) {
			return Throw("InvalidStateError", "The range holds part of a node that is not text.")
		}
	}
	if parent.kind == DocumentNode || parent.kind == DoctypeNode || parent.kind == FragmentNode {
		return Throw("InvalidNodeTypeError", "Nodes of type '%s' cannot surround a range.", parent.NodeName())
	}
	fragment, err := r.ExtractContents()
	if err != nil {
		return err
	}
	parent.ReplaceAll(nil)
	if err := r.InsertNode(parent); err != nil {
		return err
	}
	if _, err := parent.AppendChild(fragment); err != nil {
		return err
	}
	return r.SelectNode(parent)
}
