package html

import (
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
)

// Dataset is https://html.spec.whatwg.org/multipage/dom.html#domstringmap.
type Dataset struct {
	Element *dom.Node
	// Wrapper belongs to the bindings.
	Wrapper any
}

// Names lists the data attributes, in camel case.
func (d *Dataset) Names() (names []string) {
	for _, attr := range d.Element.Attrs() {
		if rest, ok := strings.CutPrefix(attr.Name, "data-"); ok && rest == ascii.Lower(rest) && attr.Namespace() == "" {
			name := make([]byte, 0, len(rest))
			for i := range len(rest) {
				if i > 0 && rest[i-1] == '-' && ascii.IsLower(rest[i]) {
					name[len(name)-1] = rest[i] - 'a' + 'A'
				} else {
					name = append(name, rest[i])
				}
			}
			names = append(names, string(name))
		}
	}
	return names
}

// dataAttribute returns the attribute that a name stands for. One with a dash before a lower-case letter has none.
func dataAttribute(name string) (string, bool) {
	attribute := append(make([]byte, 0, len(name)+8), "data-"...)
	for i := range len(name) {
		switch c := name[i]; {
		case i > 0 && name[i-1] == '-' && ascii.IsLower(c):
			return "", false
		case ascii.IsUpper(c):
			attribute = append(attribute, '-', c|0x20)
		default:
			attribute = append(attribute, c)
		}
	}
	return string(attribute), true
}

// Get reads a data attribute.
func (d *Dataset) Get(name string) (string, bool) {
	if attribute, ok := dataAttribute(name); ok {
		return d.Element.LookupAttr(attribute)
	}
	return "", false
}

// Set sets a data attribute.
func (d *Dataset) Set(name, value string) error {
	attribute, ok := dataAttribute(name)
	if !ok {
		return dom.Throw("SyntaxError", "'%s' is not a valid property name.", name)
	} else if !dom.ValidAttributeName(attribute) {
		return dom.Throw("InvalidCharacterError", "'%s' is not a valid attribute name.", attribute)
	}
	d.Element.SetAttr(attribute, value)
	return nil
}

// Delete removes a data attribute.
func (d *Dataset) Delete(name string) {
	if attribute, ok := dataAttribute(name); ok {
		d.Element.RemoveAttr(attribute)
	}
}
