package snapshot

import (
	"strconv"

	"wraith/internal/engine"
)

// Numbering counts the items of a list. The zero Numbering is that of a list without numbers.
type Numbering struct{ next, step int }

// NumberingOf follows https://html.spec.whatwg.org/#ordinal-value.
func (t *Tree) NumberingOf(list int32) Numbering {
	if t.Nodes[list].Tag != "ol" {
		return Numbering{}
	}
	n := Numbering{next: 1, step: 1}
	if t.Has(list, "reversed") {
		n = Numbering{step: -1}
		for child := range t.Children(list) {
			if t.Nodes[child].Tag == "li" && t.Nodes[child].Style != 0 {
				n.next++
			}
		}
	}
	if start, err := strconv.Atoi(t.Attr(list, "start")); err == nil {
		n.next = start
	}
	return n
}

// Marker returns what stands before the next item: its number, or else the bullet.
func (n *Numbering) Marker(item *engine.Node, bullet string) string {
	if n.step == 0 {
		return bullet
	}
	if written, has := item.Attr("value"); has {
		if value, err := strconv.Atoi(written); err == nil {
			n.next = value
		}
	}
	n.next += n.step
	return strconv.Itoa(n.next-n.step) + ". "
}
