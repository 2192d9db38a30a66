package selector

import "wraith/internal/web/dom"

// siblingSearch is a search among the siblings on one side of an element, for a part of a selector. Elements are mostly
// matched in order, so remembering the last search of each kind keeps a long list linear.
type siblingSearch struct {
	part                *compound
	scope, host, anchor *dom.Node
	observed            bool
}

type searchResult struct {
	from    *dom.Node
	outcome outcome
}

// Forget drops what the matcher remembers of earlier matches, so that its Observer is told of everything again.
func (m *Matcher) Forget() { m.searches = nil }

// lastSearch returns where the last long search for a part began, if the document is as it was then.
func (m *Matcher) lastSearch(part *compound, element *dom.Node) (siblingSearch, searchResult) {
	if changes := element.Document().Changes(); m.searchesVersion != changes {
		m.searches, m.searchesVersion = nil, changes
	}
	search := siblingSearch{part, m.Scope, m.Host, m.anchor, m.Observer != nil}
	return search, m.searches[search]
}

func (m *Matcher) remember(search siblingSearch, result searchResult) {
	if m.searches == nil {
		m.searches = map[siblingSearch]searchResult{}
	}
	m.searches[search] = result
}

// precedingSiblings matches the compounds before a "~".
func (m *Matcher) precedingSiblings(compounds []compound, element *dom.Node) outcome {
	search, last := m.lastSearch(&compounds[len(compounds)-1], element)
	result, isLong := failedForSiblings, false
	for sibling, walked := element.PreviousElementSibling(), 0; sibling != nil; sibling = sibling.PreviousElementSibling() {
		if found := m.chain(compounds, sibling); found != failedHere {
			result = found
			break
		}
		walked++
		if isLong = walked >= manySiblings || sibling == last.from; sibling == last.from {
			result = last.outcome
			break
		}
	}
	if isLong && m.anchor == nil {
		m.remember(search, searchResult{element, result})
	}
	return result
}

// hasFollowing is has for a selector that starts with "~". What no sibling of an element matches, none of the next does.
func (m *Matcher) hasFollowing(c *Complex, anchor *dom.Node) bool {
	search, last := m.lastSearch(&c.compounds[0], anchor)
	found := (last.from == nil || last.from != anchor.PreviousElementSibling()) && m.has(c, anchor)
	if !found {
		m.remember(search, searchResult{from: anchor})
	}
	return found
}
