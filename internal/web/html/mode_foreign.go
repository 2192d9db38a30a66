package html

import (
	"cmp"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
)

// integrationPoint says which HTML a foreign element may hold.
type integrationPoint uint8

const (
	noIntegration integrationPoint = iota
	mathTextIntegration
	htmlIntegration
	annotationIntegration // an annotation-xml that takes only <svg>
)

// https://html.spec.whatwg.org/multipage/parsing.html#html-integration-point
func integrationPointOf(element *dom.Node) integrationPoint {
	switch ns, name := element.Namespace(), element.LocalName(); {
	case ns == dom.SVG && (name == "foreignObject" || name == "desc" || name == "title"):
		return htmlIntegration
	case ns != dom.MathML:
	case name == "mi", name == "mo", name == "mn", name == "ms", name == "mtext":
		return mathTextIntegration
	case name == "annotation-xml":
		if Keyword(element.Attr("encoding"), "text/html", "application/xhtml+xml") != "" {
			return htmlIntegration
		}
		return annotationIntegration
	}
	return noIntegration
}

func (e *openElement) holdsHTML() bool {
	return e.name != "" || e.integration == htmlIntegration || e.integration == mathTextIntegration
}

func (p *Parser) isForeignContent() bool {
	if len(p.stack) == 0 || p.kind == eofToken {
		return false
	}
	switch e := p.adjustedCurrent(); {
	case e.name != "":
		return false
	case p.kind == textToken:
		return !e.holdsHTML()
	case p.kind != startTagToken:
		return true
	case e.integration == mathTextIntegration:
		return p.name == "mglyph" || p.name == "malignmark"
	case e.integration == annotationIntegration:
		return p.name != "svg"
	default:
		return !e.holdsHTML()
	}
}

// inForeignContent returns true when the token is for the insertion mode after all.
//
// https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inforeign
func (p *Parser) inForeignContent() bool {
	switch {
	case p.kind == textToken:
		p.insertText(replaceNulls(p.data))
		p.framesetOK = p.framesetOK && strings.Trim(p.data, ascii.Whitespace+"\x00") == ""
	case p.kind == commentToken:
		p.insertComment()
	case p.kind == doctypeToken:
	case p.leavesForeignContent():
		for !p.current().holdsHTML() {
			p.pop()
		}
		return true
	case p.kind == startTagToken:
		p.insertForeign(p.adjustedCurrent().node.Namespace())
	default:
		record := p.foreignTags[p.name]
		if record == nil || record.topmost < p.nearest(inHTML) {
			return len(p.stack) > 1
		}
		p.popThrough(record.topmost + 1)
		p.closeForeign()
	}
	return false
}

func (p *Parser) leavesForeignContent() bool {
	switch p.name {
	case "br", "p":
		return true
	case "b", "big", "blockquote", "body", "center", "code", "dd", "div", "dl", "dt", "em", "embed", "h1", "h2",
		"h3", "h4", "h5", "h6", "head", "hr", "i", "img", "li", "listing", "menu", "meta", "nobr", "ol", "pre",
		"ruby", "s", "small", "span", "strong", "strike", "sub", "sup", "table", "tt", "u", "ul", "var":
		return p.kind == startTagToken
	case "font":
		for _, a := range p.attrs {
			if a.name == "color" || a.name == "face" || a.name == "size" {
				return p.kind == startTagToken
			}
		}
	}
	return false
}

func (p *Parser) insertForeignRoot() {
	if p.name == "svg" {
		p.insertForeign(dom.SVG)
	} else {
		p.insertForeign(dom.MathML)
	}
}

// https://html.spec.whatwg.org/multipage/parsing.html#insert-a-foreign-element
func (p *Parser) insertForeign(ns dom.Namespace) {
	record := p.foreignTag(p.name)
	name := record.name
	if ns == dom.SVG {
		name = cmp.Or(svgTagsByLowerCase()[name], name)
	}
	parent, before := p.elementPlace()
	var element *dom.Node
	if ns == dom.OtherNamespace {
		element = parent.Document().NewElementNS(p.adjustedCurrent().node.NamespaceURI(), "", name)
	} else {
		element = parent.Document().NewElement(ns, name)
	}
	if IsScript(element) {
		p.markScript(element)
	}
	attrs := p.domAttrs(p.attrs)
	for i := range attrs {
		adjustForeignAttribute(&attrs[i], ns)
	}
	element.AppendAttrs(attrs)
	p.place(element, parent, before)
	entry := openElement{node: element, record: record, integration: integrationPointOf(element)}
	if entry.integration != noIntegration {
		entry.categories = scopeCategories
	}
	if p.push(entry); p.selfClosing {
		p.closeForeign()
	}
}

func (p *Parser) closeForeign() {
	if IsScript(p.current().node) {
		p.endScript(true)
	} else {
		p.pop()
	}
}

// https://html.spec.whatwg.org/multipage/parsing.html#adjust-foreign-attributes
func adjustForeignAttribute(attr *dom.Attr, ns dom.Namespace) {
	prefix, local, _ := strings.Cut(attr.Name, ":")
	switch attr.Name {
	case "xlink:actuate", "xlink:arcrole", "xlink:href", "xlink:role", "xlink:show", "xlink:title", "xlink:type":
		*attr = dom.NamespacedAttr(dom.XLinkNamespace, prefix, local, attr.Value)
	case "xml:lang", "xml:space":
		*attr = dom.NamespacedAttr(dom.XMLNamespace, prefix, local, attr.Value)
	case "xmlns:xlink":
		*attr = dom.NamespacedAttr(dom.XMLNSNamespace, prefix, local, attr.Value)
	case "xmlns":
		*attr = dom.NamespacedAttr(dom.XMLNSNamespace, "", "xmlns", attr.Value)
	default:
		if ns == dom.SVG {
			attr.Name = cmp.Or(svgAttributesByLowerCase()[attr.Name], attr.Name)
		} else if ns == dom.MathML && attr.Name == "definitionurl" {
			attr.Name = "definitionURL"
		}
	}
}
