package dom

import (
	"strings"
	"unicode/utf8"

	"wraith/internal/web/ascii"
)

// Namespace is the namespace of an element, as far as behaviour depends on it.
type Namespace uint8

// The namespaces.
const (
	NoNamespace Namespace = iota
	HTML
	SVG
	MathML
	OtherNamespace
)

// The namespace URIs that the standards give a meaning.
const (
	HTMLNamespace   = "http://www.w3.org/1999/xhtml"
	SVGNamespace    = "http://www.w3.org/2000/svg"
	MathMLNamespace = "http://www.w3.org/1998/Math/MathML"
	XLinkNamespace  = "http://www.w3.org/1999/xlink"
	XMLNamespace    = "http://www.w3.org/XML/1998/namespace"
	XMLNSNamespace  = "http://www.w3.org/2000/xmlns/"
)

var namespaceURIs = [...]string{NoNamespace: "", HTML: HTMLNamespace, SVG: SVGNamespace, MathML: MathMLNamespace}

func namespaceOf(uri string) Namespace {
	for ns, known := range namespaceURIs {
		if uri == known {
			return Namespace(ns)
		}
	}
	return OtherNamespace
}

// extendedName is a name in full. An empty namespace or prefix is the standard's null.
type extendedName struct{ namespace, prefix, local string }

func (name *extendedName) qualified() string {
	if name.prefix == "" {
		return name.local
	}
	return name.prefix + ":" + name.local
}

// ValidElementName implements https://dom.spec.whatwg.org/#valid-element-local-name.
func ValidElementName(name string) bool {
	if name == "" {
		return false
	}
	if ascii.IsAlpha(name[0]) {
		return validPrefix(name)
	}
	for i := range len(name) {
		c := name[i]
		starts := c == ':' || c == '_' || c >= utf8.RuneSelf
		if !starts && (i == 0 || !ascii.IsAlpha(c) && c-'0' > 9 && c != '-' && c != '.') {
			return false
		}
	}
	return true
}

// ValidAttributeName implements https://dom.spec.whatwg.org/#valid-attribute-local-name.
func ValidAttributeName(name string) bool {
	return validPrefix(name) && strings.IndexByte(name, '=') < 0
}

func validPrefix(name string) bool {
	for i := range len(name) {
		if c := name[i]; c <= '>' && (c == 0 || c == '/' || c == '>' || ascii.IsSpace(c)) {
			return false
		}
	}
	return name != ""
}

// ValidCustomElementName implements https://html.spec.whatwg.org/#valid-custom-element-name.
func ValidCustomElementName(name string) bool {
	if strings.IndexByte(name, '-') < 0 || name[0]-'a' >= 26 || ascii.Lower(name) != name || !validPrefix(name) {
		return false
	}
	switch name {
	case "annotation-xml", "color-profile", "font-face", "font-face-src", "font-face-uri",
		"font-face-format", "font-face-name", "missing-glyph":
		return false
	}
	return true
}

// validXMLName implements https://www.w3.org/TR/xml/#NT-Name.
func validXMLName(name string) bool {
	within := func(r rune, bounds ...rune) bool {
		for i := 0; i < len(bounds); i += 2 {
			if bounds[i] <= r && r <= bounds[i+1] {
				return true
			}
		}
		return false
	}
	for i, r := range name {
		starts := within(r, ':', ':', 'A', 'Z', '_', '_', 'a', 'z', 0xC0, 0xD6, 0xD8, 0xF6, 0xF8, 0x2FF, 0x370, 0x37D,
			0x37F, 0x1FFF, 0x200C, 0x200D, 0x2070, 0x218F, 0x2C00, 0x2FEF, 0x3001, 0xD7FF, 0xF900, 0xFDCF,
			0xFDF0, 0xFFFD, 0x10000, 0xEFFFF)
		if !starts && (i == 0 || !within(r, '-', '.', '0', '9', 0xB7, 0xB7, 0x300, 0x36F, 0x203F, 0x2040)) {
			return false
		}
	}
	return name != ""
}

func invalidName(name string) error {
	return Throw("InvalidCharacterError", "'%s' is not a valid name.", name)
}

// validateAndExtract implements https://dom.spec.whatwg.org/#validate-and-extract.
func validateAndExtract(namespace, qualified string, validLocal func(string) bool) (extendedName, error) {
	name := extendedName{namespace: namespace, local: qualified}
	if prefix, local, found := strings.Cut(qualified, ":"); found {
		if !validPrefix(prefix) {
			return name, invalidName(qualified)
		}
		name.prefix, name.local = prefix, local
	}
	if !validLocal(name.local) {
		return name, invalidName(qualified)
	}
	declares := qualified == "xmlns" || name.prefix == "xmlns"
	if name.prefix != "" && namespace == "" || name.prefix == "xml" && namespace != XMLNamespace ||
		declares != (namespace == XMLNSNamespace) {
		return name, Throw("NamespaceError", "The name '%s' is not valid in the namespace '%s'.", qualified, namespace)
	}
	return name, nil
}

// namespaceContext returns the element whose declarations are in scope at n, or nil.
func (n *Node) namespaceContext() *Node {
	switch n.kind {
	case ElementNode:
		return n
	case DocumentNode:
		return n.FirstElementChild()
	case AttributeNode:
		return n.OwnerElement()
	default:
		return n.ParentElement()
	}
}

// LookupNamespaceURI implements https://dom.spec.whatwg.org/#locate-a-namespace, with "" for null.
func (n *Node) LookupNamespaceURI(prefix string) string {
	for element := n.namespaceContext(); element != nil; element = element.ParentElement() {
		switch {
		case prefix == "xml":
			return XMLNamespace
		case prefix == "xmlns":
			return XMLNSNamespace
		case element.ns != NoNamespace && element.Prefix() == prefix:
			return element.NamespaceURI()
		}
		for _, attr := range element.attrs {
			if attr.Namespace() == XMLNSNamespace && (attr.Name == "xmlns:"+prefix || attr.Name == "xmlns" && prefix == "") {
				return attr.Value
			}
		}
	}
	return ""
}

// LookupPrefix implements https://dom.spec.whatwg.org/#locate-a-namespace-prefix, with "" for null.
func (n *Node) LookupPrefix(namespace string) string {
	for element := n.namespaceContext(); element != nil && namespace != ""; element = element.ParentElement() {
		if element.NamespaceURI() == namespace && element.Prefix() != "" {
			return element.Prefix()
		}
		for _, attr := range element.attrs {
			if attr.Prefix() == "xmlns" && attr.Value == namespace {
				return attr.LocalName()
			}
		}
	}
	return ""
}

// IsDefaultNamespace is Node.isDefaultNamespace.
func (n *Node) IsDefaultNamespace(namespace string) bool {
	return n.LookupNamespaceURI("") == namespace
}
