package html

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"strings"
	"sync"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
	"wraith/internal/web/wtf8"
)

// maxEntityText bounds what the entities of one XML document may expand to.
const maxEntityText = 16 << 20

// xmlBuilder makes nodes of XML tokens, and checks the nesting and namespaces that the decoder leaves to it.
//
// https://html.spec.whatwg.org/multipage/xhtml.html#parsing-xhtml-documents
type xmlBuilder struct {
	decoder *xml.Decoder
	source  string
	root    *dom.Node // a document or a fragment
	open    []xmlElement
	// context is the element whose prefixes a fragment inherits.
	context      *dom.Node
	inertScripts bool
}

type xmlElement struct {
	node     *dom.Node
	name     xml.Name
	prefixes map[string]string // that it declares
}

func newXMLBuilder(root *dom.Node, source string) *xmlBuilder {
	source = normalizeNewlines(wtf8.Scalar(source))
	b := &xmlBuilder{decoder: xml.NewDecoder(strings.NewReader(source)), source: source, root: root}
	b.decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return b
}

// runXML is run for an XML document, which it parses only once all of it has come.
func (p *Parser) runXML() {
	if p.xml == nil && p.closed && !p.ended {
		for p.extend() {
			continue
		}
		p.xml = newXMLBuilder(p.document.Node, p.src[p.pos:])
		p.xml.inertScripts = p.hooks.Script == nil
	}
	for p.xml != nil && !p.blocked && !p.ended {
		ended, err := p.xml.step()
		switch {
		case err != nil:
			if !errors.Is(err, io.EOF) {
				showXMLError(p.document, err)
			}
			p.xml = nil
			p.finish()
		case ended != nil && IsScript(ended) && p.hooks.Script != nil && ended.IsConnected():
			p.runScript(func() { p.blocked = p.hooks.Script(ended) })
		}
	}
}

// showXMLError leaves a page what came before the error, as Chrome does.
func showXMLError(document *dom.Document, cause error) {
	if root := cmp.Or(document.Body(), document.Element()); root != nil && stateOf(document).host != nil {
		report := document.NewElement(dom.HTML, "parsererror")
		report.SetTextContent("This page is shown only up to an error: " + cause.Error())
		root.Insert(report, root.FirstChild())
		return
	}
	report := document.NewElementNS("http://www.mozilla.org/newlayout/xml/parsererror.xml", "", "parsererror")
	report.SetTextContent(cause.Error())
	document.Node.ReplaceAll(report)
}

// parseXMLFragment is https://html.spec.whatwg.org/multipage/xhtml.html#xml-fragment-parsing-algorithm.
func parseXMLFragment(context *dom.Node, markup string, options FragmentOptions) (*dom.Node, error) {
	b := newXMLBuilder(context.Document().NewFragment(), markup)
	b.context, b.inertScripts = context, !options.RunScripts
	for {
		if ended, err := b.step(); errors.Is(err, io.EOF) {
			return b.root, nil
		} else if err != nil {
			return nil, dom.Throw("SyntaxError", "The markup is not well-formed: %v.", err)
		} else if ended != nil && IsScript(ended) {
			Script(ended).ParserInserted = false
		}
	}
}

func (b *xmlBuilder) fault(format string, args ...any) error {
	line, _ := b.decoder.InputPos()
	return &xml.SyntaxError{Msg: fmt.Sprintf(format, args...), Line: line}
}

func (b *xmlBuilder) parent() *dom.Node {
	if len(b.open) == 0 {
		return b.root
	}
	parent := b.open[min(len(b.open), maxDepth)-1].node
	if content := parent.Content(); content != nil {
		return content
	}
	return parent
}

func (b *xmlBuilder) add(node *dom.Node, err error) error {
	if err == nil {
		_, err = b.parent().AppendChild(node)
	}
	if err != nil {
		return b.fault("%v", err)
	}
	return nil
}

// step reads one token, and returns the element that it ends, if any. After the last it gives io.EOF.
func (b *xmlBuilder) step() (ended *dom.Node, err error) {
	start := b.decoder.InputOffset()
	token, err := b.decoder.RawToken()
	written, document := b.source[start:b.decoder.InputOffset()], b.parent().Document()
	switch token := token.(type) {
	case xml.StartElement:
		err = b.startElement(token, written)
	case xml.EndElement:
		last := len(b.open) - 1
		if last < 0 || b.open[last].name != token.Name {
			return nil, b.fault("unexpected end tag </%s>", qualifiedXMLName(token.Name))
		}
		ended, b.open = b.open[last].node, b.open[:last]
	case xml.CharData:
		if strings.HasPrefix(written, "<![CDATA[") {
			err = b.add(document.CreateCDATA(string(token)))
		} else if len(token) > 0 && (b.parent().Type() != dom.DocumentNode || !isAllSpace(written)) {
			err = b.add(document.NewText(string(token)), nil)
		}
	case xml.Comment:
		err = b.add(document.NewComment(string(token)), nil)
	case xml.ProcInst:
		if !ascii.EqualFold(token.Target, "xml") {
			err = b.add(document.CreateInstruction(token.Target, string(token.Inst)))
		} else if start > 0 || b.context != nil {
			err = b.fault("the XML declaration is allowed only at the start")
		}
	case xml.Directive:
		err = b.doctype(string(token))
	}
	switch {
	case !errors.Is(err, io.EOF):
	case len(b.open) > 0:
		err = b.fault("<%s> is not closed", qualifiedXMLName(b.open[len(b.open)-1].name))
	case b.context == nil && document.Element() == nil:
		err = b.fault("there is no element")
	}
	return ended, err
}

func qualifiedXMLName(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

func (b *xmlBuilder) namespaceOf(prefix string) (string, error) {
	for i := len(b.open) - 1; i >= 0; i-- {
		if namespace, ok := b.open[i].prefixes[prefix]; ok {
			return namespace, nil
		}
	}
	namespace := ""
	if prefix == "xml" {
		namespace = dom.XMLNamespace
	} else if b.context != nil {
		namespace = b.context.LookupNamespaceURI(prefix)
	}
	if namespace == "" && prefix != "" {
		return "", b.fault("the prefix %s is not declared", prefix)
	}
	return namespace, nil
}

// declaredPrefix returns the prefix that an attribute declares, which is empty for the default namespace.
func declaredPrefix(name xml.Name) (string, bool) {
	if name.Space == "xmlns" {
		return name.Local, true
	}
	return "", name == xml.Name{Local: "xmlns"}
}

func (b *xmlBuilder) startElement(tag xml.StartElement, written string) error {
	parent, opened := b.parent(), xmlElement{name: tag.Name}
	for _, attr := range tag.Attr {
		if prefix, ok := declaredPrefix(attr.Name); ok {
			if prefix != "" && attr.Value == "" || prefix == "xmlns" || attr.Value == dom.XMLNSNamespace ||
				(prefix == "xml") != (attr.Value == dom.XMLNamespace) {
				return b.fault("%s cannot be %q", qualifiedXMLName(attr.Name), attr.Value)
			}
			if opened.prefixes == nil {
				opened.prefixes = map[string]string{}
			}
			opened.prefixes[prefix] = attr.Value
		}
	}
	b.open = append(b.open, opened)
	namespace, err := b.namespaceOf(tag.Name.Space)
	if err != nil || strings.Contains(tag.Name.Local, ":") {
		return errors.Join(err, b.fault("the name %s cannot be used", qualifiedXMLName(tag.Name)))
	}
	attrs, err := b.attributes(tag, written)
	if err != nil {
		return err
	}
	var element *dom.Node
	if namespace == dom.HTMLNamespace {
		is := ""
		for _, attr := range attrs {
			if attr.Name == "is" {
				is = attr.Value
			}
		}
		element = parent.Document().CreateHTMLElement(tag.Name.Local, is, b.context == nil)
		element.SetPrefix(tag.Name.Space)
	} else {
		element = parent.Document().NewElementNS(namespace, tag.Name.Space, tag.Name.Local)
	}
	if IsScript(element) {
		*Script(element) = ScriptState{ParserInserted: true, AlreadyStarted: b.inertScripts}
	}
	element.AppendAttrs(attrs)
	b.open[len(b.open)-1].node = element
	if _, err := parent.AppendChild(element); err != nil {
		return b.fault("%v", err)
	}
	return nil
}

func (b *xmlBuilder) attributes(tag xml.StartElement, written string) ([]dom.Attr, error) {
	attrs, seen := make([]dom.Attr, len(tag.Attr)), map[xml.Name]bool{}
	for i, attr := range tag.Attr {
		var namespace string
		var err error
		if _, declares := declaredPrefix(attr.Name); declares {
			namespace = dom.XMLNSNamespace
		} else if attr.Name.Space != "" {
			namespace, err = b.namespaceOf(attr.Name.Space)
		}
		expanded := xml.Name{Space: namespace, Local: attr.Name.Local}
		if err != nil || seen[expanded] || strings.Contains(attr.Name.Local, ":") {
			return nil, errors.Join(err, b.fault("the attribute %s is repeated or misnamed", qualifiedXMLName(attr.Name)))
		}
		seen[expanded] = true
		// White space becomes spaces, except what a character reference stands for.
		if !strings.Contains(written, "&#") {
			attr.Value = strings.ReplaceAll(strings.ReplaceAll(attr.Value, "\n", " "), "\t", " ")
		}
		if attrs[i] = (dom.Attr{Name: attr.Name.Local, Value: attr.Value}); namespace != "" {
			attrs[i] = dom.NamespacedAttr(namespace, attr.Name.Space, attr.Name.Local, attr.Value)
		}
	}
	return attrs, nil
}

const xmlLiteral = `("[^"]*"|'[^']*')`

var doctypePatterns = sync.OnceValues(func() (doctype, entity *regexp.Regexp) {
	return regexp.MustCompile(`(?s)^DOCTYPE\s+([^\s\[]+)(?:\s+(?:PUBLIC\s+` + xmlLiteral + `|SYSTEM)\s+` + xmlLiteral + `)?\s*(\[.*\])?\s*$`),
		regexp.MustCompile(`<!ENTITY\s+([^\s%]+)\s+` + xmlLiteral)
})

// doctype also takes the general entities of the internal subset, as text. Nothing external is read.
func (b *xmlBuilder) doctype(directive string) error {
	doctypePattern, entityPattern := doctypePatterns()
	parts := doctypePattern.FindStringSubmatch(directive)
	if parts == nil {
		return b.fault("invalid declaration")
	}
	unquoted := func(literal string) string { return literal[min(1, len(literal)):max(len(literal)-1, 0)] }
	b.decoder.Entity = map[string]string{}
	if strings.Contains(parts[2], "XHTML") || strings.Contains(parts[2], "MathML") {
		maps.Copy(b.decoder.Entity, xml.HTMLEntity)
	}
	longest := 0
	for _, declared := range entityPattern.FindAllStringSubmatch(parts[4], -1) {
		text := unquoted(declared[2])
		b.decoder.Entity[declared[1]], longest = text, max(longest, len(text))
	}
	if longest*strings.Count(b.source, "&") > maxEntityText {
		return b.fault("the entities may expand to more than %d MB", maxEntityText>>20)
	}
	return b.add(b.root.Document().NewDoctype(parts[1], unquoted(parts[2]), unquoted(parts[3])), nil)
}
