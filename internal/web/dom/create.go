package dom

import (
	"strings"

	"wraith/internal/web/ascii"
)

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
