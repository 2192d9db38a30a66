package dom

import "wraith/internal/web/wtf8"

// Data returns the data of a character data node, or the value of an attribute node.
func (n *Node) Data() string {
	if n.kind == AttributeNode && n.rare.owner != nil {
		return n.rare.owner.attrs[n.rare.owner.attrIndexOfNode(n)].Value
	}
	return n.text
}

// SetData sets what Data returns.
func (n *Node) SetData(data string) {
	if owner := n.OwnerElement(); owner != nil {
		owner.putAttr(owner.attrIndexOfNode(n), Attr{Value: data})
	} else if n.kind == AttributeNode {
		n.text = data
	} else {
		n.storeData(data, 0, -1, data)
	}
}

// AppendData is CharacterData.appendData.
func (n *Node) AppendData(data string) { n.storeData(wtf8.Concat(n.text, data), 0, 0, "") }

// SubstringData is CharacterData.substringData.
func (n *Node) SubstringData(offset, count int) (string, error) {
	if err := n.checkOffset(offset); err != nil {
		return "", err
	}
	return wtf8.Slice(n.text, offset, offset+count), nil
}

// ReplaceData implements https://dom.spec.whatwg.org/#concept-cd-replace.
func (n *Node) ReplaceData(offset, count int, data string) error {
	err := n.checkOffset(offset)
	if err == nil {
		n.Splice(offset, count, data)
	}
	return err
}

// Splice is ReplaceData for an offset that is known to be in range.
func (n *Node) Splice(offset, count int, data string) {
	before, rest := wtf8.Cut(n.text, offset)
	removed, after := wtf8.Cut(rest, count)
	n.storeData(wtf8.Concat(before, data, after), offset, wtf8.Len(removed), data)
}

// storeData sets the text that came of replacing count units (-1 for all) at offset with inserted.
func (n *Node) storeData(text string, offset, count int, inserted string) {
	if n.doc.observed {
		n.queueRecord(MutationRecord{Type: "characterData", OldValue: n.text, HasOldValue: true})
	}
	n.text = text
	n.doc.changes++
	n.updatePoints(func(point *Point) {
		switch {
		case point.Offset <= offset:
		case count < 0 || point.Offset <= offset+count:
			point.Offset = offset
		default:
			point.Offset += wtf8.Len(inserted) - count
		}
	})
	if n.parent != nil {
		for _, watcher := range n.doc.watchers {
			watcher.ChildrenChanged(n.parent)
		}
	}
}

func (n *Node) checkOffset(offset int) error {
	if length := n.Length(); offset > length {
		return Throw("IndexSizeError", "The offset %d is larger than the node's length (%d).", offset, length)
	}
	return nil
}

// SplitText is Text.splitText.
func (n *Node) SplitText(offset int) (*Node, error) {
	if err := n.checkOffset(offset); err != nil {
		return nil, err
	}
	return n.Split(offset), nil
}

// Split implements https://dom.spec.whatwg.org/#concept-text-split for an offset that is in range.
func (n *Node) Split(offset int) *Node {
	head, tail := wtf8.Cut(n.text, offset)
	second := n.doc.newNode(n.kind, tail)
	if parent := n.parent; parent != nil {
		parent.Insert(second, n.next)
		n.updatePoints(func(point *Point) {
			if point.Offset > offset {
				*point = Point{second, point.Offset - offset}
			}
		})
		index := lazyIndex{node: n}
		parent.updatePoints(func(point *Point) {
			if point.Offset == index.get()+1 {
				point.Offset++
			}
		})
	}
	n.storeData(head, offset, -1, "")
	return second
}

// WholeText is Text.wholeText.
func (n *Node) WholeText() string {
	for n.prev.IsText() {
		n = n.prev
	}
	var parts []string
	for ; n.IsText(); n = n.next {
		parts = append(parts, n.text)
	}
	return wtf8.Concat(parts...)
}

// Normalize implements https://dom.spec.whatwg.org/#dom-node-normalize.
func (n *Node) Normalize() {
	for node := n.first; node != nil; {
		if node.kind == TextNode && node.text == "" {
			empty := node
			node = node.Following(n)
			empty.Remove()
			continue
		}
		if node.kind == TextNode {
			node.absorbFollowingText()
		}
		node = node.Following(n)
	}
}

func (n *Node) absorbFollowingText() {
	var absorbed []*Node
	var parts []string
	for next := n.next; next != nil && next.kind == TextNode; next = next.next {
		absorbed, parts = append(absorbed, next), append(parts, next.text)
	}
	if len(absorbed) == 0 {
		return
	}
	length := n.Length()
	n.AppendData(wtf8.Concat(parts...))
	index := lazyIndex{node: n}
	for i, next := range absorbed {
		next.updatePoints(func(point *Point) { *point = Point{n, point.Offset + length} })
		n.parent.updatePoints(func(point *Point) {
			if point.Offset == index.get()+1+i {
				*point = Point{n, length}
			}
		})
		length += next.Length()
	}
	for _, next := range absorbed {
		next.Remove()
	}
}
