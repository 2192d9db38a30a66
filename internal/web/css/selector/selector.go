// Package selector parses, serializes and matches selectors, and finds elements by them. It imports ascii, css/syntax, dom
// and html.
//
// https://drafts.csswg.org/selectors-4/
package selector

// List is a selector list. It is immutable once parsed, so documents and goroutines may share it.
type List []*Complex

// Complex is a chain of compound selectors.
type Complex struct {
	compounds []compound // left to right
	// tail is the first pseudo-element and all that follows it. The compounds match its originating element.
	tail        []simple
	Specificity Specificity
}

// Specificity holds the counts of ids, classes and types in ten bits each, so that it compares as a number.
type Specificity uint32

const (
	typeWeight  Specificity = 1
	classWeight Specificity = 1 << 10
	idWeight    Specificity = 1 << 20
)

func (s Specificity) plus(other Specificity) Specificity {
	var sum Specificity
	for _, weight := range [...]Specificity{typeWeight, classWeight, idWeight} {
		sum += min(s/weight&1023+other/weight&1023, 1023) * weight
	}
	return sum
}

func (l List) specificity() Specificity {
	var highest Specificity
	for _, c := range l {
		highest = max(highest, c.Specificity)
	}
	return highest
}

type compound struct {
	combinator byte // what joins it to the compound on its left: ' ', '>', '+', '~', or 0 for the first
	simples    []simple
}

type kind uint8

const (
	kindType kind = iota // also the universal selector, whose name is "*"
	kindID
	kindClass
	kindAttribute
	kindState // a pseudo-class that is a question about the element alone
	kindRoot
	kindEmpty
	kindScope
	kindAnchor // the element that a :has() is asked of
	kindNth
	kindOnly
	kindIs // also :where() and &
	kindNot
	kindHas
	kindLang
	kindDir
	kindCustomState
	kindHost
	kindHostContext
	kindPseudoElement
)

// namespace is the namespace that a type or attribute selector demands.
type namespace struct {
	prefix  string // as it is serialized, with its bar
	url     string
	limited bool
}

type simple struct {
	kind     kind
	operator byte // of an attribute: '=', '~', '|', '^', '$', '*', or 0 for presence
	caseFlag byte // of an attribute: 'i', 's' or 0
	caseless bool // HTML compares this attribute's values in any case
	fromEnd  bool
	ofType   bool
	implied  bool // added by the parser, and not serialized
	function bool // a pseudo-class or pseudo-element that was written with arguments
	a, b     int
	name     string // in lower case, except for ids and classes
	written  string // a type's or an attribute's name, in the case in which it was written
	value    string // an attribute's operand, or the serialized arguments of a function
	ns       namespace
	words    []string
	list     List
	state    *state
}

func (s *simple) specificity() Specificity {
	switch s.kind {
	case kindID:
		return idWeight
	case kindType:
		if s.name == "*" {
			return 0
		}
		return typeWeight
	case kindPseudoElement:
		return typeWeight.plus(s.list.specificity())
	case kindIs, kindNot, kindHas:
		if s.name == "where" {
			return 0
		}
		return s.list.specificity()
	default:
		if s.implied || s.name == "&" {
			return 0
		}
		return classWeight.plus(s.list.specificity())
	}
}

// PseudoElement returns the name of the pseudo-element that c styles, or "" if it styles an element.
// What ::slotted() and ::part() select are elements.
func (c *Complex) PseudoElement() string {
	name := ""
	for i := range c.tail {
		if s := &c.tail[i]; s.kind == kindPseudoElement && s.name != "slotted" && s.name != "part" {
			name += s.name // a pseudo-element's own pseudo-element is not taken for either
		} else if name != "" {
			name += ":" // nor is a pseudo-element in some state
		}
	}
	return name
}
