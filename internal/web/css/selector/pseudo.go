package selector

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/syntax"
)

func (p parser) pseudoClass(v *syntax.Value) (simple, bool) {
	if v.Kind == syntax.Function {
		return p.functionalPseudoClass(v)
	}
	s := simple{name: v.Keyword()}
	switch s.name {
	case "before", "after", "first-line", "first-letter":
		s.kind = kindPseudoElement
	case "root":
		s.kind = kindRoot
	case "empty":
		s.kind = kindEmpty
	case "scope":
		s.kind = kindScope
	case "host":
		s.kind = kindHost
	case "first-child", "last-child", "first-of-type", "last-of-type":
		s.kind, s.b = kindNth, 1
		s.fromEnd, s.ofType = s.name[0] == 'l', strings.HasSuffix(s.name, "type")
	case "only-child", "only-of-type":
		s.kind, s.ofType = kindOnly, s.name == "only-of-type"
	default:
		s.kind, s.state = kindState, stateNamed(s.name)
		return s, s.state != nil
	}
	return s, true
}

func (p parser) functionalPseudoClass(v *syntax.Value) (s simple, ok bool) {
	s.name, s.function = ascii.Lower(v.Text), true
	args := v.Children
	switch s.name {
	case "is", "where":
		s.kind = kindIs
		ok = p.forgiving(&s, args)
	case "-webkit-any":
		s.kind = kindIs
		s.list, ok = p.arguments(args, false)
	case "not":
		s.kind = kindNot
		s.list, ok = p.arguments(args, false)
	case "has":
		if !p.inHas {
			s.kind, p.inHas = kindHas, true
			s.list, ok = p.arguments(args, true)
		}
	case "nth-child", "nth-last-child", "nth-of-type", "nth-last-of-type":
		s.kind, s.fromEnd, s.ofType = kindNth, strings.Contains(s.name, "last"), strings.HasSuffix(s.name, "type")
		ok = p.nth(&s, args)
	case "host":
		s.kind = kindHost
		s.list, ok = p.compoundArgument(args)
	case "host-context":
		s.kind = kindHostContext
		s.list, ok = p.compoundArgument(args)
	case "lang":
		s.kind = kindLang
		ok = s.languages(args)
	case "dir":
		s.kind = kindDir
		ok = s.identifiers(args) && len(args) == 1
	case "state":
		s.kind = kindCustomState
		ok = s.identifiers(args) && len(args) == 1
	case "active-view-transition-type":
		s.kind, s.state, s.value = kindState, stateNamed("active-view-transition"), syntax.Source(args)
		ok = len(args) > 0
	}
	return s, ok
}

func (s *simple) identifiers(args []syntax.Value) bool {
	for i := range args {
		if args[i].Kind != syntax.Ident {
			return false
		}
		s.words = append(s.words, args[i].Text)
		s.value = strings.TrimPrefix(s.value+" "+syntax.Escape(args[i].Text), " ")
	}
	return len(args) > 0
}

func (s *simple) languages(args []syntax.Value) bool {
	var texts []string
	for _, part := range syntax.Split(args, ',') {
		switch {
		case len(part) == 1 && part[0].Kind == syntax.Ident:
			texts = append(texts, syntax.Escape(part[0].Text))
		case len(part) == 1 && part[0].Kind == syntax.String:
			texts = append(texts, syntax.Quote(part[0].Text))
		default:
			return false
		}
		s.words = append(s.words, ascii.Lower(part[0].Text))
	}
	s.value = strings.Join(texts, ", ")
	return true
}

func (p parser) nth(s *simple, args []syntax.Value) (ok bool) {
	if of := slices.IndexFunc(args, func(v syntax.Value) bool { return v.Is("of") }); of >= 0 {
		if s.list, ok = p.arguments(args[of+1:], false); !ok || s.ofType {
			return false
		}
		args = args[:of]
	}
	s.a, s.b, ok = parseAnB(args)
	return ok
}

func integer(v *syntax.Value) int { return int(max(math.MinInt32, min(v.Number, math.MaxInt32))) }

// https://drafts.csswg.org/css-syntax-3/#anb-microsyntax
func parseAnB(in []syntax.Value) (a, b int, ok bool) {
	if len(in) > 1 && in[0].IsDelim('+') && in[1].Kind == syntax.Ident && !in[1].SpaceBefore && in[1].Keyword()[0] == 'n' {
		in = in[1:]
	}
	if len(in) == 0 {
		return 0, 0, false
	}
	first, rest := &in[0], in[1:]
	unit := ascii.Lower(first.Text)
	switch {
	case first.Is("odd"):
		return 2, 1, len(rest) == 0
	case first.Is("even"):
		return 2, 0, len(rest) == 0
	case first.Kind == syntax.Number && first.Integer:
		return 0, integer(first), len(rest) == 0
	case first.Kind == syntax.Dimension && first.Integer:
		a = integer(first)
	case first.Kind == syntax.Ident && unit[0] == '-':
		a, unit = -1, unit[1:]
	case first.Kind == syntax.Ident:
		a = 1
	default:
		return 0, 0, false
	}
	b, ok = parseOffset(unit, rest)
	return a, b, ok
}

// parseOffset reads the "n+B" of An+B, where the n and what is fused with it are unit.
func parseOffset(unit string, rest []syntax.Value) (int, bool) {
	endsInInteger := func(n int, signed bool) bool {
		return len(rest) == n && rest[n-1].Kind == syntax.Number && rest[n-1].Integer && rest[n-1].Signed == signed
	}
	switch {
	case unit == "n" && len(rest) == 0:
		return 0, true
	case unit == "n" && endsInInteger(1, true), unit == "n" && endsInInteger(2, false) && rest[0].IsDelim('+'):
		return integer(&rest[len(rest)-1]), true
	case unit == "n-" && endsInInteger(1, false), unit == "n" && endsInInteger(2, false) && rest[0].IsDelim('-'):
		return -integer(&rest[len(rest)-1]), true
	case strings.HasPrefix(unit, "n-") && len(rest) == 0:
		b, err := strconv.ParseInt(unit[1:], 10, 32)
		return int(b), err == nil
	}
	return 0, false
}

const (
	plainPseudoElements = "before after marker placeholder first-line first-letter selection backdrop " +
		"file-selector-button details-content cue target-text spelling-error grammar-error view-transition " +
		"checkmark picker-icon column scroll-marker scroll-marker-group search-text"
	functionalPseudoElements = "highlight picker cue scroll-button view-transition-group view-transition-image-pair " +
		"view-transition-old view-transition-new"
)

func (p parser) pseudoElement(v *syntax.Value) (s simple, ok bool) {
	s.kind, s.name, s.function = kindPseudoElement, ascii.Lower(v.Text), v.Kind == syntax.Function
	switch {
	case v.Kind == syntax.Ident:
		ok = ascii.HasToken(plainPseudoElements, s.name) || strings.HasPrefix(s.name, "-webkit-") && !p.Strict
	case v.IsFunction("slotted"):
		s.list, ok = p.compoundArgument(v.Children)
	case v.IsFunction("part"):
		ok = s.identifiers(v.Children)
	case s.function:
		s.value = syntax.Source(v.Children)
		ok = ascii.HasToken(functionalPseudoElements, s.name) && s.value != ""
	}
	return s, ok
}

// mayFollow reports whether s is allowed after the pseudo-elements in tail.
func mayFollow(tail []simple, s *simple) bool {
	var last string
	for i := range tail {
		if tail[i].kind == kindPseudoElement {
			last = tail[i].name
		}
	}
	isElement := last == "part" || last == "details-content" || last == "picker"
	switch s.kind {
	case kindPseudoElement:
		return isElement && s.name != "part" && s.name != "slotted" ||
			last == "slotted" && ascii.HasToken("before after marker placeholder file-selector-button details-content", s.name) ||
			(last == "before" || last == "after") && s.name == "marker"
	case kindState, kindCustomState, kindLang, kindDir, kindNot:
		return isElement || strings.HasPrefix(last, "-webkit-") || s.name == "window-inactive" ||
			ascii.HasToken("file-selector-button scroll-marker scroll-button", last)
	case kindIs:
		return s.function && last != "slotted"
	case kindOnly:
		return strings.HasPrefix(last, "view-transition-")
	default:
		return false
	}
}
