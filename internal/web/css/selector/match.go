package selector

import (
	"slices"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
)

// Matcher matches selectors against elements. The zero Matcher serves a document's own tree.
type Matcher struct {
	// Scope is what :scope stands for; nil means the root element.
	Scope *dom.Node
	// Host is the host of the shadow tree that the selectors belong to, if they do.
	Host *dom.Node
	// Observer, if set, is told what each result depends on.
	Observer Observer

	anchor *dom.Node
	// places remembers the positions of elements among many siblings, and longWalks counts those that were found
	// without it, until the document's trees change.
	places        map[place]int
	longWalks     int
	placesVersion uint64
	// searches holds until the document changes at all.
	searches        map[siblingSearch]searchResult
	searchesVersion uint64
}

// Observer learns what a match depends on, besides the names and attributes of an element and its ancestors.
type Observer interface {
	// Flag says that a flag of the element's State was read.
	Flag(element *dom.Node, flag dom.State)
	// Structure says that the children of parent were looked at.
	Structure(parent *dom.Node, how Structure)
	// Ask answers a question that may depend on any part of the document.
	Ask(element *dom.Node, question Question) bool
}

// Structure is a way to depend on a list of children.
type Structure uint8

// The bits of a Structure.
const (
	Preceding Structure = 1 << iota // a child's match depends on those before it
	Siblings                        // on what those before it match
	Following                       // on those after it
	Last                            // on whether it is the last
	Emptiness                       // the parent's match depends on whether there are any
)

// Question is a pseudo-class whose answer no single mutation announces. Questions are comparable.
type Question struct {
	state       *state
	simple      *simple
	scope, host *dom.Node
}

// Answer evaluates q for an element, with the help of m's caches.
func (m *Matcher) Answer(q Question, element *dom.Node) bool {
	if q.state != nil {
		return q.state.test(element)
	}
	scope, host, observer := m.Scope, m.Host, m.Observer
	m.Scope, m.Host, m.Observer = q.scope, q.host, nil
	answer := m.answer(q.simple, element)
	m.Scope, m.Host, m.Observer = scope, host, observer
	return answer
}

// Matches reports whether an element matches one of the selectors. None matches that has a pseudo-element.
func (m *Matcher) Matches(list List, element *dom.Node) bool {
	for _, c := range list {
		if c.tail == nil && m.MatchesOrigin(c, element) {
			return true
		}
	}
	return false
}

// MatchesOrigin reports whether an element matches c without its pseudo-elements.
func (m *Matcher) MatchesOrigin(c *Complex, element *dom.Node) bool {
	return m.chain(c.compounds, element) == matched
}

// outcome says how far a failure reaches, which keeps backtracking linear.
type outcome uint8

const (
	matched outcome = iota
	failedHere
	failedForSiblings
	failedForAncestors
)

func (m *Matcher) chain(compounds []compound, element *dom.Node) outcome {
	last, rest := &compounds[len(compounds)-1], compounds[:len(compounds)-1]
	if !m.all(last.simples, element) {
		return failedHere
	}
	switch {
	case len(rest) == 0:
		return matched
	case element == m.Host:
		return failedForAncestors
	case last.combinator == '+' || last.combinator == '~':
		m.depend(element.Parent(), Preceding|Siblings)
		if sibling := element.PreviousElementSibling(); sibling != nil && last.combinator == '+' {
			return m.chain(rest, sibling)
		} else if sibling != nil {
			return m.precedingSiblings(rest, element)
		}
		return failedForSiblings
	}
	for parent := m.parent(element); parent != nil; parent = m.parent(parent) {
		if result := m.chain(rest, parent); result == matched || result == failedForAncestors {
			return result
		} else if last.combinator == '>' {
			return failedForSiblings
		}
	}
	return failedForAncestors
}

func (m *Matcher) parent(element *dom.Node) *dom.Node {
	parent := element.Parent()
	switch {
	case element == m.Host || parent == nil:
		return nil
	case parent.IsElement():
		return parent
	case parent.Host() == m.Host:
		return m.Host
	}
	return nil
}

func (m *Matcher) depend(parent *dom.Node, how Structure) {
	if m.Observer != nil && parent != nil {
		m.Observer.Structure(parent, how)
	}
}

func (m *Matcher) all(simples []simple, element *dom.Node) bool {
	if element == m.Host {
		return m.featureless(simples, element)
	}
	for i := range simples {
		if !m.one(&simples[i], element) {
			return false
		}
	}
	return true
}

// featureless matches a shadow host from inside its tree, where only what names it as the host can.
func (m *Matcher) featureless(simples []simple, host *dom.Node) bool {
	named := false
	for i := range simples {
		s := &simples[i]
		switch s.kind {
		case kindHost, kindHostContext, kindIs, kindScope, kindAnchor:
			named = true
		case kindHas, kindNot:
		default:
			if !s.implied {
				return false
			}
		}
		if !m.one(s, host) {
			return false
		}
	}
	return named
}

func (m *Matcher) one(s *simple, element *dom.Node) bool {
	switch s.kind {
	case kindType:
		return (s.name == "*" || s.nameFor(element) == element.LocalName()) &&
			(!s.ns.limited || s.ns.url == element.NamespaceURI())
	case kindID:
		id := element.Attr("id")
		return id == s.name || element.Document().Mode == dom.Quirks && ascii.EqualFold(id, s.name)
	case kindClass:
		return element.HasClass(s.name)
	case kindAttribute:
		return s.matchesAttribute(element)
	case kindState:
		return m.hasState(s.state, element)
	case kindRoot:
		return element.Parent() == element.Document().Node
	case kindScope:
		return element == m.Scope || m.Scope == nil && element.Parent() == element.Document().Node
	case kindAnchor:
		return element == m.anchor
	case kindEmpty:
		m.depend(element, Emptiness)
		return isEmpty(element)
	case kindIs:
		return m.Matches(s.list, element)
	case kindNot:
		return !m.Matches(s.list, element)
	case kindOnly:
		return m.nth(&simple{b: 1, ofType: s.ofType}, element) && m.nth(&simple{b: 1, ofType: s.ofType, fromEnd: true}, element)
	case kindHost:
		return element == m.Host && (s.list == nil || m.matchesOutside(s.list, element))
	case kindNth:
		if s.list == nil {
			return m.nth(s, element)
		}
	default:
	}
	if m.Observer != nil {
		return m.Observer.Ask(element, Question{simple: s, scope: m.Scope, host: m.Host})
	}
	return m.answer(s, element)
}

func (m *Matcher) answer(s *simple, element *dom.Node) bool {
	switch s.kind {
	case kindHas:
		return slices.ContainsFunc(s.list, func(c *Complex) bool {
			if c.compounds[1].combinator == '~' {
				return m.hasFollowing(c, element)
			}
			return m.has(c, element)
		})
	case kindNth:
		return m.Matches(s.list, element) && m.nth(s, element)
	case kindHostContext:
		for node := element; element == m.Host && node != nil; node = node.ParentOrHost() {
			if node.IsElement() && m.matchesOutside(s.list, node) {
				return true
			}
		}
		return false
	default:
		return s.matchesByArgument(element)
	}
}

func (m *Matcher) matchesOutside(list List, element *dom.Node) bool {
	host := m.Host
	m.Host = nil
	result := m.Matches(list, element)
	m.Host = host
	return result
}

func (m *Matcher) hasState(s *state, element *dom.Node) bool {
	switch {
	case s.flag != 0:
		if m.Observer != nil {
			m.Observer.Flag(element, s.flag)
		}
		return element.HasState(s.flag)
	case s.test == nil, s.ofControls && !isControl(element):
		return false
	case m.Observer != nil && s.attribute == "":
		return m.Observer.Ask(element, Question{state: s})
	}
	return s.test(element)
}

func isEmpty(element *dom.Node) bool {
	for child := element.FirstChild(); child != nil; child = child.NextSibling() {
		if child.IsElement() || child.IsText() && child.Data() != "" {
			return false
		}
	}
	return true
}

func foldsCase(element *dom.Node) bool {
	return element.Namespace() == dom.HTML && !element.Document().XML
}

func (s *simple) nameFor(element *dom.Node) string {
	if foldsCase(element) {
		return s.name
	}
	return s.written
}

func (m *Matcher) has(c *Complex, anchor *dom.Node) bool {
	outer := m.anchor
	m.anchor = anchor
	defer func() { m.anchor = outer }()

	steps := c.compounds[1:]
	deep := steps[0].combinator == ' ' ||
		slices.ContainsFunc(steps[1:], func(step compound) bool { return step.combinator == ' ' || step.combinator == '>' })
	start := anchor.NextElementSibling()
	if first := steps[0].combinator; anchor == m.Host {
		start = anchor.ShadowRoot().FirstElementChild()
	} else if first == ' ' || first == '>' {
		start = anchor.FirstElementChild()
	}
	for top := start; top != nil; top = top.NextElementSibling() {
		for node := top; node != nil && (deep || node == top); node = node.Following(top) {
			if node.IsElement() && m.MatchesOrigin(c, node) {
				return true
			}
		}
		if len(steps) == 1 && steps[0].combinator == '+' {
			break
		}
	}
	return false
}

// MatchesSlotted reports whether an element matches the argument of the ::slotted() in c.
func (m *Matcher) MatchesSlotted(c *Complex, element *dom.Node) bool {
	return m.matchesOutside(c.tail[0].list, element)
}

// MatchesPart reports whether an element that is exposed under names matches the ::part() in c.
func (m *Matcher) MatchesPart(c *Complex, element *dom.Node, names []string) bool {
	for _, name := range c.tail[0].words {
		if !slices.Contains(names, name) {
			return false
		}
	}
	for i := 1; i < len(c.tail) && c.tail[i].kind != kindPseudoElement; i++ {
		if !m.one(&c.tail[i], element) {
			return false
		}
	}
	return true
}
