// Package dom implements https://dom.spec.whatwg.org: nodes, mutation, events, ranges and shadow trees. It imports only
// ascii, wtf8 and weburl of Wraith, and reaches upward through the hooks on a Document.
//
// Methods that return an error check their arguments as the standard does for scripts. Their
// unchecked counterparts (Insert, Remove, SetAttr, NewElement) are for callers that know better.
package dom

import (
	"strings"
	"sync/atomic"

	"wraith/internal/web/wtf8"
)

// NodeType is Node.nodeType.
type NodeType uint8

// The node types.
const (
	ElementNode     NodeType = 1
	AttributeNode   NodeType = 2
	TextNode        NodeType = 3
	CDATANode       NodeType = 4
	InstructionNode NodeType = 7
	CommentNode     NodeType = 8
	DocumentNode    NodeType = 9
	DoctypeNode     NodeType = 10
	FragmentNode    NodeType = 11
)

// Node is a node of any type.
type Node struct {
	parent, first, last, prev, next *Node

	doc   *Document
	text  string // an element's local name, a doctype's name, or character data
	attrs []Attr
	rare  *rareData
	id    uint64

	// Style belongs to the package css.
	Style any
	// Wrapper belongs to the bindings, and is nil while scripts have no object for the node.
	Wrapper any

	kind  NodeType
	ns    Namespace
	flags nodeFlags
	state State
}

type nodeFlags uint8

const (
	connected    nodeFlags = 1 << iota
	inShadowTree           // its root is a shadow root
)

// rareData holds what few nodes have, to keep the rest small.
type rareData struct {
	listeners  Listeners
	observers  []*registration
	followers  []*Collection  // see follow.go
	ranges     weakSet[Range] // that have a point in it
	behaviour  any
	shadow     *Shadow // on a host, and on its shadow root
	slot       *Node   // that the node is assigned to
	assigned   []*Node // to this slot
	manual     []*Node // given to this slot by assign()
	manualSlot *Node   // that the node was last given to by assign()
	signalled  bool    // this slot waits for its slotchange event
	content    *Node   // of a <template>
	template   *Node   // whose content this fragment is
	custom     *Custom
	owner      *Node // of an attribute node
	name       *extendedName
	publicID   string
	systemID   string
}

func (n *Node) ensureRare() *rareData {
	if n.rare == nil {
		n.rare = new(rareData)
	}
	return n.rare
}

var lastNodeID atomic.Uint64

func (d *Document) newNode(kind NodeType, text string) *Node {
	return &Node{kind: kind, doc: d, text: text, id: lastNodeID.Add(1)}
}

// ID is unique among the nodes of a process, and never zero.
func (n *Node) ID() uint64 { return n.id }

// Type returns the node's type.
func (n *Node) Type() NodeType { return n.kind }

// Document returns the node document; that of a document is itself.
func (n *Node) Document() *Document { return n.doc }

// OwnerDocument is Node.ownerDocument.
func (n *Node) OwnerDocument() *Node {
	if n.kind == DocumentNode {
		return nil
	}
	return n.doc.Node
}

// IsConnected reports whether the node's shadow-including root is a document.
func (n *Node) IsConnected() bool { return n.flags&connected != 0 }

// InShadowTree reports whether the node's root is a shadow root.
func (n *Node) InShadowTree() bool { return n.flags&inShadowTree != 0 }

// InDocumentTree reports whether the node's root is a document.
func (n *Node) InDocumentTree() bool { return n.flags&(connected|inShadowTree) == connected }

// IsElement reports whether n is an element. It accepts nil.
func (n *Node) IsElement() bool { return n != nil && n.kind == ElementNode }

// IsText reports whether n is a Text node, CDATA sections included. It accepts nil.
func (n *Node) IsText() bool { return n != nil && (n.kind == TextNode || n.kind == CDATANode) }

// IsCharacterData reports whether the node has Data.
func (n *Node) IsCharacterData() bool {
	return n.IsText() || n.kind == CommentNode || n.kind == InstructionNode
}

// Behaviour returns the state that the package html keeps for an element, or nil.
func (n *Node) Behaviour() any {
	if n.rare == nil {
		return nil
	}
	return n.rare.behaviour
}

// SetBehaviour sets what Behaviour returns.
func (n *Node) SetBehaviour(state any) { n.ensureRare().behaviour = state }

// NodeName is Node.nodeName.
func (n *Node) NodeName() string {
	switch n.kind {
	case ElementNode:
		return n.TagName()
	case TextNode:
		return "#text"
	case CDATANode:
		return "#cdata-section"
	case CommentNode:
		return "#comment"
	case DocumentNode:
		return "#document"
	case FragmentNode:
		return "#document-fragment"
	case DoctypeNode:
		return n.text
	default:
		return n.rare.name.qualified()
	}
}

// PublicID is that of a doctype.
func (n *Node) PublicID() string { return n.rare.publicID }

// SystemID is that of a doctype.
func (n *Node) SystemID() string { return n.rare.systemID }

// Length implements https://dom.spec.whatwg.org/#concept-node-length.
func (n *Node) Length() int {
	if n.IsCharacterData() {
		return wtf8.Len(n.text)
	}
	count := 0
	for child := n.first; child != nil; child = child.next {
		count++
	}
	return count
}

// TextContent is Node.textContent, with "" for the null of documents and doctypes.
func (n *Node) TextContent() string {
	switch n.kind {
	case DocumentNode, DoctypeNode:
		return ""
	case ElementNode, FragmentNode:
		if n.first == n.last && n.first.IsText() {
			return n.first.text
		}
		var parts []string
		for node := n.first; node != nil; node = node.Following(n) {
			if node.IsText() {
				parts = append(parts, node.text)
			}
		}
		return wtf8.Concat(parts...)
	default:
		return n.Data()
	}
}

// SetTextContent sets Node.textContent.
func (n *Node) SetTextContent(text string) {
	switch n.kind {
	case DocumentNode, DoctypeNode:
	case ElementNode, FragmentNode:
		var node *Node
		if text != "" {
			node = n.doc.NewText(text)
		}
		n.ReplaceAll(node)
	default:
		n.SetData(text)
	}
}

// ChildText implements https://dom.spec.whatwg.org/#concept-child-text-content.
func (n *Node) ChildText() string {
	if n.first == n.last && n.first.IsText() {
		return n.first.text
	}
	var text strings.Builder
	for child := n.first; child != nil; child = child.next {
		if child.IsText() {
			text.WriteString(child.text)
		}
	}
	return text.String()
}
