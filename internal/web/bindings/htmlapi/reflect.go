// Package htmlapi declares what scripts see of https://html.spec.whatwg.org: the elements of HTML
// and MathML, the HTML part of documents, forms, parsing and serializing, the selection and XPath.
// It may import idl, domapi, page and the packages below them.
package htmlapi

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
	"wraith/internal/web/js"
	"wraith/internal/web/wtf8"
)

// These functions declare https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#reflect.
// A name is that of the property, or "property=attribute" where the two differ by more than case.

type members = []idl.Member

// element declares the interface of some HTML elements.
func element(name, tags string, table func() members) *idl.Class {
	return idl.Interface[*dom.Node](name, "HTMLElement", table).Tags(dom.HTML, strings.Fields(tags)...)
}

func splitName(name string) (property, attribute string) {
	property, attribute, _ = strings.Cut(name, "=")
	return property, cmp.Or(attribute, ascii.Lower(property))
}

// each declares a member for each of some names, which spaces separate.
func each(names string, declare func(property, attribute string) idl.Member) idl.Member {
	var group members
	for name := range strings.FieldsSeq(names) {
		group = append(group, declare(splitName(name)))
	}
	return idl.Group(group...)
}

func setter(attribute string) func(*dom.Node, string) {
	return func(n *dom.Node, value string) { n.SetAttr(attribute, value) }
}

func nullableSetter(attribute string) func(*dom.Node, *string) {
	return func(n *dom.Node, value *string) {
		if value == nil {
			n.RemoveAttr(attribute)
		} else {
			n.SetAttr(attribute, *value)
		}
	}
}

// computed declares a property that sets its attribute as it is given, and has a getter of its own.
func computed(name string, get func(*dom.Node) string) idl.Member {
	property, attribute := splitName(name)
	return idl.Attribute(property, get, setter(attribute))
}

func texts(names string) idl.Member { return each(names, idl.Reflected) }

// legacyTexts take null as the empty string.
func legacyTexts(names string) idl.Member {
	return each(names, func(property, attribute string) idl.Member {
		return idl.Reflected(property, attribute).Args("nullempty")
	})
}

func resolved(n *dom.Node, attribute string) string {
	value, present := n.LookupAttr(attribute)
	if url, err := html.ParseURL(n.Document(), value); present && err == nil {
		return url.Href(false)
	}
	return wtf8.Scalar(value)
}

func urls(names string) idl.Member {
	return each(names, func(property, attribute string) idl.Member {
		return idl.Attribute(property, func(n *dom.Node) string { return resolved(n, attribute) }, setter(attribute)).Args("usv")
	})
}

func flags(names string) idl.Member {
	return each(names, func(property, attribute string) idl.Member {
		return idl.Attribute(property,
			func(n *dom.Node) bool { return n.HasAttr(attribute) },
			func(n *dom.Node, on bool) { n.SetBoolAttr(attribute, on) })
	})
}

// keywords declares an enumerated attribute, with what it gives when it is missing and when it is invalid.
func keywords(name, missing, invalid, known string) idl.Member {
	_, attribute := splitName(name)
	list := strings.Fields(known)
	return computed(name, func(n *dom.Node) string {
		if value, present := n.LookupAttr(attribute); present {
			return cmp.Or(html.Keyword(value, list...), invalid)
		}
		return missing
	})
}

func crossOrigin() idl.Member {
	return idl.Attribute("crossOrigin", func(n *dom.Node) (string, bool) {
		value, present := n.LookupAttr("crossorigin")
		return cmp.Or(html.Keyword(value, "use-credentials"), "anonymous"), present
	}, nullableSetter("crossorigin")).Args("nullable")
}

func referrerPolicy() idl.Member {
	return keywords("referrerPolicy", "", "", `no-referrer no-referrer-when-downgrade same-origin origin strict-origin
		origin-when-cross-origin strict-origin-when-cross-origin unsafe-url`)
}

func fetchPriority() idl.Member { return keywords("fetchPriority", "auto", "auto", "high low") }
func loading() idl.Member       { return keywords("loading", "eager", "eager", "lazy") }

func integerSetter(attribute string) func(*dom.Node, int) {
	return func(n *dom.Node, value int) { n.SetAttr(attribute, strconv.Itoa(value)) }
}

// integerGetter gives fallback for a value that is missing, invalid or below least.
func integerGetter(attribute string, least, fallback int) func(*dom.Node) int {
	return func(n *dom.Node) int {
		if value, ok := html.ParseInteger(n.Attr(attribute)); ok && value >= least {
			return value
		}
		return fallback
	}
}

func long(name string, fallback int) idl.Member {
	property, attribute := splitName(name)
	return idl.Attribute(property, integerGetter(attribute, math.MinInt32, fallback), integerSetter(attribute))
}

// atLeast makes a setter refuse values below least.
func atLeast(least int, set func(*dom.Node, int)) func(*dom.Node, int) error {
	return func(n *dom.Node, value int) error {
		if value < least {
			return dom.Throw("IndexSizeError", "The value provided (%d) is less than %d.", value, least)
		}
		set(n, value)
		return nil
	}
}

func lengthLimits() idl.Member {
	return each("maxLength minLength", func(property, attribute string) idl.Member {
		return idl.Attribute(property, integerGetter(attribute, 0, -1), atLeast(0, integerSetter(attribute)))
	})
}

// unsignedSetter sets fallback for a value that is below least or needs 32 bits.
func unsignedSetter(attribute string, least, fallback int) func(*dom.Node, int) {
	return func(n *dom.Node, value int) {
		if value < least || value > math.MaxInt32 {
			value = fallback
		}
		n.SetAttr(attribute, strconv.Itoa(value))
	}
}

func unsigneds(names string, least, fallback int) idl.Member {
	return each(names, func(property, attribute string) idl.Member {
		return idl.Attribute(property, integerGetter(attribute, least, fallback), unsignedSetter(attribute, least, fallback)).Args("unsigned")
	})
}

// span declares an unsigned long that is 1 by default and clamped to a range.
func span(name string, least, most int) idl.Member {
	property, attribute := splitName(name)
	return idl.Attribute(property, func(n *dom.Node) int {
		value, ok := html.ParseInteger(n.Attr(attribute))
		if !ok && value == math.MaxInt32 {
			return most
		} else if !ok || value < 0 {
			return 1
		}
		return min(max(value, least), most)
	}, unsignedSetter(attribute, 0, 1)).Args("unsigned")
}

func double(name string, get func(*dom.Node) float64) idl.Member {
	return idl.Attribute(name, get, func(n *dom.Node, value float64) { n.SetAttr(name, html.FormatFloat(value)) })
}

// tokens declares a DOMTokenList, with the tokens that it supports, if it defines any.
func tokens(name string, supported ...string) idl.Member {
	property, attribute := splitName(name)
	return idl.Getter(property, func(n *dom.Node) *dom.TokenList {
		return &dom.TokenList{Element: n, Name: attribute, Supported: supported}
	}).SameObject().PutForwards("value")
}

func collection(name string, list any) idl.Member {
	return idl.Getter(name, list).Returns("HTMLCollection").SameObject()
}

// elementReference declares a property such as popoverTargetElement.
func elementReference(property, attribute string) idl.Member {
	return idl.Attribute(property,
		func(n *dom.Node) *dom.Node { return html.AttrElement(n, attribute) },
		func(n, target *dom.Node) {
			if target == nil {
				html.SetAttrElements(n, attribute, nil)
			} else {
				html.SetAttrElements(n, attribute, []*dom.Node{target})
			}
		}).Args("Element nullable")
}

// frozenLists keeps the last array that each property gave, so that it gives the same until the list changes.
type frozenLists map[string]frozenList

type frozenList struct {
	nodes []*dom.Node
	array *js.Ref
}

func frozenNodes(r *idl.Realm, property string, nodes []*dom.Node) js.Value {
	lists := idl.Attached(r, func() frozenLists { return frozenLists{} })
	if last, ok := lists[property]; !ok || !slices.Equal(last.nodes, nodes) {
		array := r.Value(nodes)
		r.JS.Freeze(array)
		lists[property] = frozenList{nodes, r.JS.Keep(array)}
	}
	return lists[property].array.Value()
}

// elementReferences declares a property such as ariaLabelledByElements.
func elementReferences(property, attribute string) idl.Member {
	return idl.Attribute(property,
		func(r *idl.Realm, n *dom.Node) (js.Value, bool) {
			return frozenNodes(r, property, html.AttrElements(n, attribute)), n.HasAttr(attribute)
		},
		func(n *dom.Node, targets []*dom.Node) { html.SetAttrElements(n, attribute, targets) }).Args("Element nullable")
}
