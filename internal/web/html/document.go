package html

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
	"wraith/internal/web/weburl"
)

// documentState is what this package keeps in Document.HTML.
type documentState struct {
	document *dom.Document
	// host is nil in a document without a page.
	host      Host
	scripting bool

	fallbackBase *weburl.URL
	// hasBase says that a <base> may be in the tree. base is its URL as of when baseFor was the fallback.
	hasBase       bool
	base, baseFor *weburl.URL

	designMode bool
	// hasRemoteControls says that some control may belong to a form that is not its ancestor.
	hasRemoteControls bool
	// checkedRadios holds the connected radio buttons that are checked, and openDetails the connected
	// details elements that are open, each by name.
	checkedRadios, openDetails namedSets
	radioGroups                radioGroups
	labels                     labelIndex
	topLayer                   []*dom.Node
	// dismissible holds the open popovers and dialogs that a close request applies to, the latest last.
	dismissible []*dom.Node
	popovers    map[*dom.Node]*openPopover
	toggles     map[*dom.Node]*Toggle
	clicking    []*dom.Node
	// namesSeen holds every name that a named item of the document has had.
	namesSeen  map[string]bool
	writer     *Parser
	allowsBase func(*weburl.URL) bool
	// patternMatcher evaluates pattern attributes, where there is a JavaScript engine to do it.
	patternMatcher PatternMatcher
}

// NewDocument returns an empty HTML document. host is nil for one that no page shows.
func NewDocument(host Host, scripting bool) *dom.Document {
	document := dom.NewDocument(elements{})
	document.HTML = &documentState{document: document, host: host, scripting: scripting}
	return document
}

func stateOf(document *dom.Document) *documentState {
	state, ok := document.HTML.(*documentState)
	if !ok {
		state = &documentState{document: document}
		document.HTML = state
	}
	return state
}

// hostOf returns the Host of a node's document, or nil.
func hostOf(node *dom.Node) Host { return stateOf(node.Document()).host }

// queueTask drops the task of a node that no page shows.
func queueTask(node *dom.Node, task func()) {
	if host := hostOf(node); host != nil {
		host.QueueTask(task)
	}
}

func (s *documentState) isSrcdoc() bool { return weburl.IsAbout(s.document.URL, "srcdoc") }

// SetFallbackBase gives an about:blank or about:srcdoc document the base URL of its creator.
func SetFallbackBase(document *dom.Document, base *weburl.URL) { stateOf(document).fallbackBase = base }

// SetBaseCheck has a <base> count only if allows says so.
func SetBaseCheck(document *dom.Document, allows func(*weburl.URL) bool) {
	stateOf(document).allowsBase = allows
}

// FallbackBase is https://html.spec.whatwg.org/multipage/urls-and-fetching.html#fallback-base-url.
func FallbackBase(document *dom.Document) *weburl.URL {
	if base := stateOf(document).fallbackBase; base != nil && document.URL.Scheme() == "about" {
		return base
	}
	return document.URL
}

// BaseURL is https://html.spec.whatwg.org/multipage/urls-and-fetching.html#document-base-url.
func BaseURL(document *dom.Document) *weburl.URL {
	state, fallback := stateOf(document), FallbackBase(document)
	if !state.hasBase {
		return fallback
	}
	if state.baseFor != fallback {
		state.base, state.baseFor = fallback, fallback
		base, err := weburl.Parse(baseAttribute(document, "href"), fallback)
		if err == nil && base.Scheme() != "data" && base.Scheme() != "javascript" && (state.allowsBase == nil || state.allowsBase(base)) {
			state.base = base
		}
	}
	return state.base
}

// baseAttribute returns an attribute of the first <base> that has it.
func baseAttribute(document *dom.Document, name string) string {
	if stateOf(document).hasBase {
		for element := range document.Node.Elements() {
			if element.Is("base") && element.HasAttr(name) {
				return element.Attr(name)
			}
		}
	}
	return ""
}

func baseChanged(base *dom.Node) {
	state := stateOf(base.Document())
	state.hasBase, state.baseFor = true, nil
}

// ParseURL is https://html.spec.whatwg.org/multipage/urls-and-fetching.html#encoding-parsing-a-url.
func ParseURL(document *dom.Document, text string) (*weburl.URL, error) {
	if charset := outputEncoding(document.Charset); charset != utf8Name {
		text = encodeQuery(text, charset)
	}
	return weburl.Parse(text, BaseURL(document))
}

// outputEncoding is https://encoding.spec.whatwg.org/#get-an-output-encoding.
func outputEncoding(name string) string {
	if isUTF16(name) || name == "replacement" {
		return utf8Name
	}
	return name
}

// encodeQuery percent-encodes what is not ASCII in the query of an HTTP or relative URL.
func encodeQuery(text, charset string) string {
	beforeFragment := weburl.WithoutFragment(text)
	path, query, _ := strings.Cut(beforeFragment, "?")
	if utf8.RuneCountInString(query) == len(query) {
		return text
	}
	if absolute, err := weburl.Parse(path, nil); err == nil && !weburl.IsHTTP(absolute) {
		return text
	}
	out, encoder := []byte(path+"?"), encoding.HTMLEscapeUnsupported(lookupEncoding(charset).NewEncoder())
	for _, r := range query {
		encoded, _ := encoder.String(string(r)) // What it cannot encode it escapes.
		for _, c := range []byte(encoded) {
			if r < utf8.RuneSelf || ascii.IsAlphanumeric(c) {
				out = append(out, c)
			} else {
				out = fmt.Appendf(out, "%%%02X", c)
			}
		}
	}
	return string(out) + text[len(beforeFragment):]
}

func isSVG(node *dom.Node, name string) bool {
	return node != nil && node.Namespace() == dom.SVG && node.LocalName() == name
}

func titleElement(document *dom.Document) *dom.Node {
	if root := document.Element(); isSVG(root, "svg") {
		return firstChild(root, func(child *dom.Node) bool { return isSVG(child, "title") })
	}
	return firstDescendant(document.Node, named("title"))
}

// Title is https://html.spec.whatwg.org/multipage/dom.html#document.title.
func Title(document *dom.Document) string {
	if title := titleElement(document); title != nil {
		return collapseSpace(title.ChildText())
	}
	return ""
}

// SetTitle sets document.title.
func SetTitle(document *dom.Document, text string) {
	title, root := titleElement(document), document.Element()
	switch isSVGDocument := isSVG(root, "svg"); {
	case isSVGDocument && title == nil:
		title = document.NewElement(dom.SVG, "title")
		root.Insert(title, root.FirstChild())
	case isSVGDocument:
	case root == nil || root.Namespace() != dom.HTML || title == nil && document.Head() == nil:
		return
	case title == nil:
		title = document.NewElement(dom.HTML, "title")
		document.Head().Insert(title, nil)
	}
	title.SetTextContent(text)
}

// BaseHref returns the URL that a <base> names, or "" if that is invalid.
func BaseHref(base *dom.Node) string {
	url, err := weburl.Parse(base.Attr("href"), FallbackBase(base.Document()))
	if err != nil {
		return ""
	}
	return url.Href(false)
}
