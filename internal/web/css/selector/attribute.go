package selector

import (
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
)

// https://html.spec.whatwg.org/multipage/semantics-other.html#case-sensitivity-of-selectors
const caselessAttributes = "type accept accept-charset align alink axis bgcolor charset checked clear codetype color compact " +
	"declare defer dir direction disabled enctype face frame hreflang http-equiv lang language link media method multiple " +
	"nohref noresize noshade nowrap readonly rel rev rules scope scrolling selected shape target text valign valuetype vlink"

func (s *simple) matchesAttribute(element *dom.Node) bool {
	name, attrs := s.nameFor(element), element.Attrs()
	for i := range attrs {
		attr := &attrs[i]
		local, url := attr.Name, attr.Namespace()
		if url != "" {
			local = attr.LocalName()
		}
		if local != name || s.ns.limited && s.ns.url != url {
			continue
		}
		have, want := attr.Value, s.value
		if s.caseFlag == 'i' || s.caseless && foldsCase(element) {
			have, want = ascii.Lower(have), ascii.Lower(want)
		}
		if compare(s.operator, have, want) {
			return true
		}
	}
	return false
}

func compare(operator byte, have, want string) bool {
	switch operator {
	case '=':
		return have == want
	case '~':
		return ascii.HasToken(have, want)
	case '|':
		rest, ok := strings.CutPrefix(have, want)
		return ok && (rest == "" || rest[0] == '-')
	case '^':
		return want != "" && strings.HasPrefix(have, want)
	case '$':
		return want != "" && strings.HasSuffix(have, want)
	case '*':
		return want != "" && strings.Contains(have, want)
	}
	return true
}
