package selector

import (
	"wraith/internal/web/dom"
)

type place struct {
	element         *dom.Node
	fromEnd, ofType bool
}

const (
	// manySiblings is how far a walk along siblings goes before its result is worth remembering.
	manySiblings = 16
	// walksPerNumbering is about how many such walks cost as much as remembering all positions.
	walksPerNumbering = 8
)

func (m *Matcher) nth(s *simple, element *dom.Node) bool {
	switch {
	case !s.fromEnd:
		m.depend(element.Parent(), Preceding)
	case s.a == 0 && s.b == 1 && !s.ofType:
		m.depend(element.Parent(), Last)
	default:
		m.depend(element.Parent(), Following)
	}
	offset := m.position(s, element) - s.b
	if s.a == 0 {
		return offset == 0
	}
	return offset%s.a == 0 && offset/s.a >= 0
}

// position counts from 1. Where s has a last position that can match, it stops just past that.
func (m *Matcher) position(s *simple, element *dom.Node) int {
	step := (*dom.Node).PreviousElementSibling
	if s.fromEnd {
		step = (*dom.Node).NextElementSibling
	}
	position, walked := 1, 0
	for sibling := step(element); sibling != nil && (s.a > 0 || position <= s.b); sibling = step(sibling) {
		if walked++; walked == manySiblings && s.list == nil && m.remembersPlaces(element.Document()) {
			return m.rememberedPosition(place{element, s.fromEnd, s.ofType})
		}
		if (!s.ofType || typeOf(sibling) == typeOf(element)) && (s.list == nil || m.Matches(s.list, sibling)) {
			position++
		}
	}
	return position
}

type elementType struct {
	name, namespace string
}

func typeOf(element *dom.Node) elementType {
	return elementType{element.LocalName(), element.NamespaceURI()}
}

func (m *Matcher) remembersPlaces(doc *dom.Document) bool {
	if m.placesVersion != doc.TreeVersion() {
		m.places, m.longWalks, m.placesVersion = nil, 0, doc.TreeVersion()
	}
	if m.longWalks++; m.places == nil && m.longWalks > walksPerNumbering {
		m.places = map[place]int{}
	}
	return m.places != nil
}

// rememberedPosition numbers all the siblings at once, so that matching a long list stays linear.
func (m *Matcher) rememberedPosition(p place) int {
	if position, known := m.places[p]; known {
		return position
	}
	sibling, step := p.element.Parent().FirstElementChild(), (*dom.Node).NextElementSibling
	if p.fromEnd {
		sibling, step = p.element.Parent().LastElementChild(), (*dom.Node).PreviousElementSibling
	}
	for counts := (map[elementType]int{}); sibling != nil; sibling = step(sibling) {
		var counted elementType
		if p.ofType {
			counted = typeOf(sibling)
		}
		counts[counted]++
		m.places[place{sibling, p.fromEnd, p.ofType}] = counts[counted]
	}
	return m.places[p]
}
