package dom

// idEntry counts the elements with one ID. first is nil when it has to be found again.
type idEntry struct {
	first *Node
	count int
}

func (d *Document) noteID(id string, element *Node) {
	if id == "" {
		return
	}
	count := d.ids[id].count + 1
	if count > 1 {
		element = nil
	}
	d.ids[id] = idEntry{element, count}
}

func (d *Document) forgetID(id string) {
	if count := d.ids[id].count; count > 1 {
		d.ids[id] = idEntry{nil, count - 1}
	} else {
		delete(d.ids, id)
	}
}

// CountID returns how many elements of the document tree have an ID.
func (d *Document) CountID(id string) int {
	if d.ids == nil {
		d.ids = map[string]idEntry{}
		for element := range d.Node.Elements() {
			d.noteID(element.Attr("id"), element)
		}
	}
	return d.ids[id].count
}

// ElementByID returns the first descendant of n with an ID, or nil.
func (n *Node) ElementByID(id string) *Node {
	if n.kind != DocumentNode {
		return n.findID(id)
	}
	if n.doc.CountID(id) == 0 {
		return nil
	}
	entry := n.doc.ids[id]
	if entry.first == nil {
		entry.first = n.findID(id)
		n.doc.ids[id] = entry
	}
	return entry.first
}

func (n *Node) findID(id string) *Node {
	for element := range n.Elements() {
		if id != "" && element.Attr("id") == id {
			return element
		}
	}
	return nil
}
