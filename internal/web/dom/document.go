package dom

import (
	"slices"
	"strings"

	"wraith/internal/web/ascii"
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
	ranges      weakSet[Range]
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

// NewElement makes an element in a known namespace, without looking for a custom element definition.
func (d *Document) NewElement(ns Namespace, local string) *Node {
	element := d.newNode(ElementNode, local)
	element.ns = ns
	if ns == HTML && ValidCustomElementName(local) {
		element.ensureRare().custom = new(Custom)
	}
	return element
}

// NewElementNS is NewElement for any namespace and prefix.
func (d *Document) NewElementNS(namespace, prefix, local string) *Node {
	element := d.NewElement(namespaceOf(namespace), local)
	if prefix != "" || element.ns == OtherNamespace {
		element.ensureRare().name = &extendedName{namespace, prefix, local}
	}
	return element
}

// CreateElement is Document.createElement. An empty is means none.
func (d *Document) CreateElement(local, is string) (*Node, error) {
	if !ValidElementName(local) {
		return nil, invalidName(local)
	}
	if !d.XML {
		local = ascii.Lower(local)
	} else if d.ContentType != "application/xhtml+xml" {
		return d.NewElement(NoNamespace, local), nil
	}
	return d.CreateHTMLElement(local, is, true), nil
}

// CreateElementNS is Document.createElementNS. An empty is means none.
func (d *Document) CreateElementNS(namespace, qualified, is string) (*Node, error) {
	name, err := validateAndExtract(namespace, qualified, ValidElementName)
	if err != nil {
		return nil, err
	}
	return d.createElement(name, is, true), nil
}

func (d *Document) createElement(name extendedName, is string, synchronous bool) *Node {
	if name.namespace != HTMLNamespace {
		return d.NewElementNS(name.namespace, name.prefix, name.local)
	}
	element := d.CreateHTMLElement(name.local, is, synchronous)
	element.SetPrefix(name.prefix)
	return element
}

// NewText makes a text node.
func (d *Document) NewText(data string) *Node { return d.newNode(TextNode, data) }

// NewComment makes a comment.
func (d *Document) NewComment(data string) *Node { return d.newNode(CommentNode, data) }

// NewFragment makes a document fragment.
func (d *Document) NewFragment() *Node { return d.newNode(FragmentNode, "") }

// NewDoctype makes a doctype.
func (d *Document) NewDoctype(name, publicID, systemID string) *Node {
	doctype := d.newNode(DoctypeNode, name)
	doctype.rare = &rareData{publicID: publicID, systemID: systemID}
	return doctype
}

// CreateDoctype is DOMImplementation.createDocumentType.
func (d *Document) CreateDoctype(name, publicID, systemID string) (*Node, error) {
	if strings.ContainsAny(name, ascii.Whitespace+"\x00>") {
		return nil, invalidName(name)
	}
	return d.NewDoctype(name, publicID, systemID), nil
}

// CreateCDATA is Document.createCDATASection.
func (d *Document) CreateCDATA(data string) (*Node, error) {
	if !d.XML {
		return nil, Throw("NotSupportedError", "An HTML document has no CDATA sections.")
	}
	if strings.Contains(data, "]]>") {
		return nil, Throw("InvalidCharacterError", "A CDATA section cannot contain ']]>'.")
	}
	return d.newNode(CDATANode, data), nil
}

// CreateInstruction is Document.createProcessingInstruction. The node's NodeName is its target.
func (d *Document) CreateInstruction(target, data string) (*Node, error) {
	if !validXMLName(target) {
		return nil, invalidName(target)
	}
	if strings.Contains(data, "?>") {
		return nil, Throw("InvalidCharacterError", "A processing instruction cannot contain '?>'.")
	}
	instruction := d.newNode(InstructionNode, data)
	instruction.ensureRare().name = &extendedName{local: target}
	return instruction, nil
}

// CreateDocument is DOMImplementation.createDocument; doctype may be nil.
func (d *Document) CreateDocument(namespace, qualified string, doctype *Node) (*Node, error) {
	contentType := "application/xml"
	switch namespace {
	case HTMLNamespace:
		contentType = "application/xhtml+xml"
	case SVGNamespace:
		contentType = "image/svg+xml"
	}
	created := d.Derive(contentType)
	if qualified != "" {
		element, err := created.CreateElementNS(namespace, qualified, "")
		if err != nil {
			return nil, err
		}
		created.Node.Insert(element, nil)
	}
	if doctype != nil {
		created.Node.Insert(doctype, created.Node.first)
	}
	return created.Node, nil
}

// CreateHTMLDocument is DOMImplementation.createHTMLDocument; title may be nil.
func (d *Document) CreateHTMLDocument(title *string) *Node {
	created := d.Derive("text/html")
	add := func(parent *Node, name string) *Node {
		element := created.NewElement(HTML, name)
		parent.Insert(element, nil)
		return element
	}
	created.Node.Insert(created.NewDoctype("html", "", ""), nil)
	root := add(created.Node, "html")
	head := add(root, "head")
	if title != nil {
		add(head, "title").Insert(created.NewText(*title), nil)
	}
	add(root, "body")
	return created.Node
}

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
