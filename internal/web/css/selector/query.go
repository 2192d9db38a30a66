package selector

import (
	"slices"
	"sync"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
)

// Query implements querySelector. Like the other queries, it fails with a SyntaxError for an invalid selector.
func Query(root *dom.Node, text string) (found *dom.Node, err error) {
	err = search(root, text, func(element *dom.Node) bool {
		found = element
		return false
	})
	return found, err
}

// QueryAll implements querySelectorAll.
func QueryAll(root *dom.Node, text string) (found []*dom.Node, err error) {
	err = search(root, text, func(element *dom.Node) bool {
		found = append(found, element)
		return true
	})
	return found, err
}

// Matches implements Element.matches.
func Matches(element *dom.Node, text string) (bool, error) {
	list, _, err := compile(text)
	m := matcherFor(element)
	return m.Matches(list, element), err
}

// Closest implements Element.closest.
func Closest(element *dom.Node, text string) (*dom.Node, error) {
	list, _, err := compile(text)
	m := matcherFor(element)
	for element != nil && !m.Matches(list, element) {
		element = element.ParentElement()
	}
	return element, err
}

func matcherFor(node *dom.Node) (m Matcher) {
	if node.Type() != dom.DocumentNode {
		m.Scope = node
	}
	if node.InShadowTree() {
		m.Host = node.Root().Host()
	}
	return m
}

func search(root *dom.Node, text string, yield func(*dom.Node) bool) error {
	list, uses, err := compile(text)
	if err != nil {
		return err
	}
	m := matcherFor(root)
	within, only := narrow(root, list)
	if only {
		if within != nil && m.Matches(list, within) {
			yield(within)
		}
		return nil
	}
	if candidates := candidatesFor(within, list, uses); candidates != nil {
		for i := 0; ; i++ {
			if element := candidates.Item(i); element == nil || m.Matches(list, element) && !yield(element) {
				return nil
			}
		}
	}
	for node := within.FirstChild(); node != nil; node = node.Following(within) {
		if node.IsElement() && m.Matches(list, node) && !yield(node) {
			break
		}
	}
	return nil
}

// usesInALoop is how often a selector is searched for before it is taken to be searched for again and again.
const usesInALoop = 16

// candidatesFor returns a live collection with all the elements of a document that can match a selector which is often
// searched for, or nil. It follows changes, so that each search need not walk the document.
func candidatesFor(root *dom.Node, list List, uses int) *dom.Collection {
	if uses < usesInALoop || root.Type() != dom.DocumentNode || len(list) > 1 {
		return nil
	}
	keys := list[0].Keys()
	if len(keys) != 1 {
		return nil
	}
	switch name := keys[0].Name; keys[0].Kind {
	case Class:
		return root.Filtered(dom.Filter{Kind: "selected class", Argument: name, Attribute: "class", Matches: func(e *dom.Node) bool { return e.HasClass(name) }})
	case Tag:
		return root.Filtered(dom.Filter{Kind: "selected tag", Argument: name, Matches: func(e *dom.Node) bool { return ascii.EqualFold(e.LocalName(), name) }})
	case Attribute:
		return root.Filtered(dom.Filter{Kind: "selected attribute", Argument: name, Attribute: dom.AnyAttribute, Matches: func(e *dom.Node) bool {
			return slices.ContainsFunc(e.Attrs(), func(attr dom.Attr) bool { return ascii.EqualFold(attr.LocalName(), name) })
		}})
	default:
		return nil
	}
}

// narrow uses a unique id in the selector to find the only element that can match, which may be nil, or
// else a smaller subtree to search.
func narrow(root *dom.Node, list List) (node *dom.Node, only bool) {
	doc := root.Document()
	if len(list) > 1 || !root.InDocumentTree() || doc.Mode == dom.Quirks {
		return root, false
	}
	compounds := list[0].compounds
	for i := len(compounds) - 1; i >= 0; i-- {
		isSubject := i == len(compounds)-1
		for j := range compounds[i].simples {
			s := &compounds[i].simples[j]
			if s.kind != kindID || doc.CountID(s.name) > 1 || !isSubject && compounds[i+1].joinsSibling() {
				continue
			}
			element := doc.Node.ElementByID(s.name)
			if element != nil && element != root && root.Contains(element) {
				return element, isSubject
			} else if element == nil || isSubject {
				return nil, true
			}
		}
	}
	return root, false
}

// compiled holds the selectors that scripts have asked for. It starts afresh when it has maxCompiled.
var compiled struct {
	sync.Mutex
	lists map[string]*compiledList
}

type compiledList struct {
	List
	uses int
}

const maxCompiled = 1024

// compile also returns how often it was asked for the text before.
func compile(text string) (list List, uses int, err error) {
	compiled.Lock()
	defer compiled.Unlock()
	if known := compiled.lists[text]; known != nil {
		known.uses++
		return known.List, known.uses, nil
	}
	list, ok := Parse(text, Context{})
	if !ok {
		return nil, 0, dom.Throw("SyntaxError", "'%s' is not a valid selector.", text)
	}
	if compiled.lists == nil || len(compiled.lists) == maxCompiled {
		compiled.lists = map[string]*compiledList{}
	}
	compiled.lists[text] = &compiledList{List: list}
	return list, 0, nil
}
