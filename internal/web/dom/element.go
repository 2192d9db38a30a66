package dom

import "wraith/internal/web/ascii"

// Is reports whether n is the HTML element with that local name. It accepts nil.
func (n *Node) Is(name string) bool { return n != nil && n.ns == HTML && n.text == name }

// Namespace returns the namespace of an element, and NoNamespace for any other node.
func (n *Node) Namespace() Namespace { return n.ns }

// HTMLName returns the local name of an HTML element, and "" for any other node.
func (n *Node) HTMLName() string {
	if n.ns == HTML {
		return n.text
	}
	return ""
}

// LocalName returns the local name of an element or attribute node, and "" for any other.
func (n *Node) LocalName() string {
	switch n.kind {
	case ElementNode:
		return n.text
	case AttributeNode:
		return n.rare.name.local
	default:
		return ""
	}
}

// NamespaceURI returns the namespace of an element or attribute node, with "" for null.
func (n *Node) NamespaceURI() string {
	if n.rare != nil && n.rare.name != nil {
		return n.rare.name.namespace
	}
	return namespaceURIs[n.ns]
}

// Prefix returns the prefix of an element or attribute node, with "" for null.
func (n *Node) Prefix() string {
	if n.rare != nil && n.rare.name != nil {
		return n.rare.name.prefix
	}
	return ""
}

// SetPrefix sets the prefix of an element that was just made.
func (n *Node) SetPrefix(prefix string) {
	if prefix != n.Prefix() {
		n.ensureRare().name = &extendedName{n.NamespaceURI(), prefix, n.text}
	}
}

// QualifiedName returns an element's local name, with its prefix if it has one.
func (n *Node) QualifiedName() string {
	if n.rare != nil && n.rare.name != nil {
		return n.rare.name.qualified()
	}
	return n.text
}

// TagName is Element.tagName.
func (n *Node) TagName() string {
	if n.foldsCase() {
		return ascii.Upper(n.QualifiedName())
	}
	return n.QualifiedName()
}

func (n *Node) foldsCase() bool { return n.ns == HTML && !n.doc.XML }

// Content returns the contents of a <template>, and nil for any other node.
func (n *Node) Content() *Node {
	if !n.Is("template") {
		return nil
	}
	rare := n.ensureRare()
	if rare.content == nil {
		rare.content = n.doc.templateOwner().NewFragment()
		rare.content.ensureRare().template = n
	}
	return rare.content
}

// Template returns the <template> whose contents n is, or nil.
func (n *Node) Template() *Node {
	if n.rare == nil {
		return nil
	}
	return n.rare.template
}

// State is what a person's input and the top layer make of an element, for selectors to match.
type State uint16

// The bits of State.
const (
	Hovered State = 1 << iota
	Active
	Focused
	FocusVisible
	FocusWithin
	Targeted // by the URL's fragment
	Modal
	PopoverOpen
)

// HasState reports whether the element has any of the given bits.
func (n *Node) HasState(state State) bool { return n.state&state != 0 }

// SetState sets or clears bits of the element's State.
func (n *Node) SetState(state State, on bool) {
	before := n.state
	if n.state &^= state; on {
		n.state |= state
	}
	if n.state != before {
		n.StateChanged()
	}
}

// StateChanged tells the watchers that something other than the tree and its attributes has changed
// what the element shows or which selectors it matches: its State, value, checkedness or validity.
func (n *Node) StateChanged() {
	n.doc.changes++
	for _, watcher := range n.doc.watchers {
		watcher.StateChanged(n)
	}
}

// InsertAdjacent implements https://dom.spec.whatwg.org/#insert-adjacent. It returns the node, or nil
// if there is no such place.
func (n *Node) InsertAdjacent(where string, node *Node) (*Node, error) {
	var parent, before *Node
	switch ascii.Lower(where) {
	case "beforebegin":
		parent, before = n.parent, n
	case "afterbegin":
		parent, before = n, n.first
	case "beforeend":
		parent = n
	case "afterend":
		parent, before = n.parent, n.next
	default:
		return nil, Throw("SyntaxError", "'%s' is not one of 'beforebegin', 'afterbegin', 'beforeend' or 'afterend'.", where)
	}
	if parent == nil {
		return nil, nil
	}
	return parent.InsertBefore(node, before)
}
