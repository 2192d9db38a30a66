package dom

import (
	"slices"

	"wraith/internal/web/weburl"
)

// Mode is https://dom.spec.whatwg.org/#concept-document-mode.
type Mode uint8

// The modes of a document.
const (
	NoQuirks Mode = iota
	LimitedQuirks
	Quirks
)

// Document holds what a document has beyond being a node.
type Document struct {
	Node *Node

	URL         *weburl.URL
	ContentType string
	Charset     string
	Mode        Mode
	XML         bool // not an HTML document

	// Window is the window of a document that has a browsing context, else nil.
	Window Window
	// Registry is set once the window has a custom element registry.
	Registry Registry
	// Agent is set once scripts can reach the document.
	Agent *Agent
	// HTML and Styles belong to the packages html and css.
	HTML, Styles any

	elements Elements
	watchers []Watcher
	inert    *Document // owns the contents of templates

	ids         map[string]idEntry // of the document tree; nil until an ID is looked up
	version     uint64
	changes     uint64
	touches     uint64
	treeVersion uint64
	followers   int  // the collections that follow its trees
	observed    bool // some node has had a MutationObserver
	hasShadows  bool
	hasRanges   bool
	iterators   weakSet[NodeIterator]
}

// NewDocument returns an empty HTML document at about:blank, whose elements behave as elements says.
func NewDocument(elements Elements) *Document {
	d := &Document{URL: weburl.Blank(), ContentType: "text/html", Charset: "UTF-8", elements: elements}
	d.Node = d.newNode(DocumentNode, "")
	d.Node.flags = connected
	if elements != nil {
		d.Watch(elements)
	}
	return d
}

// Derive returns an empty document of the given content type, which has no browsing context.
func (d *Document) Derive(contentType string) *Document {
	derived := NewDocument(d.elements)
	derived.ContentType, derived.XML, derived.Agent = contentType, contentType != "text/html", d.Agent
	return derived
}

// templateOwner implements https://html.spec.whatwg.org/#appropriate-template-contents-owner-document.
func (d *Document) templateOwner() *Document {
	if d.inert == nil {
		d.inert = d.Derive(d.ContentType)
		d.inert.inert = d.inert
	}
	return d.inert
}

// Watch adds a watcher. Watchers are called in the order they were added.
func (d *Document) Watch(watcher Watcher) { d.watchers = append(d.watchers, watcher) }

// Version grows whenever a child list or an attribute changes in any tree of the document.
func (d *Document) Version() uint64 { return d.version }

// TreeVersion grows whenever a child list changes in any tree of the document.
func (d *Document) TreeVersion() uint64 { return d.treeVersion }

// Touch has live collections find their members again, after a change that they cannot see.
func (d *Document) Touch() { d.version, d.changes, d.touches = d.version+1, d.changes+1, d.touches+1 }

// Changes grows with Version, and also when text or an element's state changes.
func (d *Document) Changes() uint64 { return d.changes }

// Element returns the document element, or nil.
func (d *Document) Element() *Node { return d.Node.FirstElementChild() }

// Doctype returns the document's doctype, or nil.
func (d *Document) Doctype() *Node {
	child := d.Node.first
	for child != nil && child.kind != DoctypeNode {
		child = child.next
	}
	return child
}

// Head implements https://html.spec.whatwg.org/#the-head-element-2.
func (d *Document) Head() *Node { return d.rootChild("head") }

// Body implements https://html.spec.whatwg.org/#the-body-element-2.
func (d *Document) Body() *Node { return d.rootChild("body", "frameset") }

func (d *Document) rootChild(names ...string) *Node {
	if root := d.Element(); root.Is("html") {
		for child := root.first; child != nil; child = child.next {
			if slices.Contains(names, child.HTMLName()) {
				return child
			}
		}
	}
	return nil
}
