package snapshot

import (
	"strconv"
	"strings"

	"wraith/internal/engine"
)

// Ref is the number by which an agent names an element.
type Ref uint32

func (r Ref) String() string { return "@e" + strconv.FormatUint(uint64(r), 10) }

// ParseRef reads "3", "e3" or "@e3".
func ParseRef(text string) (Ref, error) {
	digits := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "@"), "e")
	number, err := strconv.ParseUint(digits, 10, 32)
	if err != nil || number == 0 {
		return 0, engine.ErrInvalid.With(`%q is not a ref: give one from the snapshot, as 3, "e3" or "@e3"`, text)
	}
	return Ref(number), nil
}

// detachedRefs is how many refs of elements that left a document are kept in case they come back.
const detachedRefs = 10000

// Refs numbers a session's elements. A number is never given twice. The zero value is ready to use.
type Refs struct {
	last Ref
	tabs map[engine.TabID]*documentRefs
}

type documentRefs struct {
	document engine.NodeID
	byNode   map[engine.NodeID]Ref
	sweepAt  int
}

// Forget forgets the elements of a closed tab.
func (r *Refs) Forget(tab engine.TabID) { delete(r.tabs, tab) }

// of returns the refs of the document that a tab shows, and drops those that can no longer be used.
func (r *Refs) of(tab engine.TabID, view *engine.View) *documentRefs {
	var document engine.NodeID
	if len(view.Nodes) > 0 {
		document = view.Nodes[0].ID
	}
	refs := r.tabs[tab]
	if refs == nil || refs.document != document {
		refs = &documentRefs{document: document, byNode: map[engine.NodeID]Ref{}, sweepAt: detachedRefs}
		if r.tabs == nil {
			r.tabs = map[engine.TabID]*documentRefs{}
		}
		r.tabs[tab] = refs
	}
	if len(refs.byNode) > refs.sweepAt {
		attached := map[engine.NodeID]Ref{}
		for i := range view.Nodes {
			if ref, ok := refs.byNode[view.Nodes[i].ID]; ok {
				attached[view.Nodes[i].ID] = ref
			}
		}
		refs.byNode, refs.sweepAt = attached, len(attached)+detachedRefs
	}
	return refs
}

// ref returns an element's ref, and gives it one if it has none.
func (p *Page) ref(i int32) Ref {
	id := p.Nodes[i].ID
	ref, ok := p.refs.byNode[id]
	if !ok {
		p.session.last++
		ref = p.session.last
		p.refs.byNode[id] = ref
	}
	return ref
}

func (d *documentRefs) node(ref Ref) (engine.NodeID, bool) {
	for id, other := range d.byNode {
		if other == ref {
			return id, true
		}
	}
	return 0, false
}

// ByRef returns the element that a ref means.
func (p *Page) ByRef(ref Ref) (Element, error) {
	if id, ok := p.refs.node(ref); ok {
		if element, ok := p.Element(id); ok {
			return element, nil
		}
	}
	if ref > p.session.last {
		return Element{}, engine.ErrInvalid.With("there is no %v: take a ref from browse_snapshot or browse_find", ref)
	}
	for tab, refs := range p.session.tabs {
		if _, ok := refs.node(ref); ok && refs != p.refs {
			return Element{}, engine.ErrInvalid.With("%v is in another tab: switch to it with browse_tabs id=%d", ref, tab)
		}
	}
	return Element{}, engine.ErrGone.With("%v is no longer on the page: take a new ref from browse_snapshot or browse_find", ref)
}
