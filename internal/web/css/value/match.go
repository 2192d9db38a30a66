package value

import (
	"math"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/syntax"
)

// Parse matches all of in against g. With quirks, a length needs no unit.
func (g *Grammar) Parse(in []syntax.Value, quirks bool) (List, bool) {
	m := matcher{quirks: quirks}
	n := m.match(g, in)
	return m.out[:len(m.out):len(m.out)], n == len(in) && n > 0
}

type matcher struct {
	out    List
	quirks bool
}

// match appends the terms for the start of in, and returns how many values it took, or -1.
func (m *matcher) match(g *Grammar, in []syntax.Value) int {
	mark := len(m.out)
	n := m.attempt(g, in)
	if n < 0 {
		m.out = m.out[:mark]
	}
	return n
}

// aside matches like match, but returns the terms.
func (m *matcher) aside(g *Grammar, in []syntax.Value) (List, int) {
	inner := matcher{quirks: m.quirks}
	n := inner.match(g, in)
	return inner.out, n
}

func (m *matcher) emit(t Term, ok bool) int {
	if !ok {
		return -1
	}
	m.out = append(m.out, t)
	return 1
}

func (m *matcher) attempt(g *Grammar, in []syntax.Value) int {
	if len(in) == 0 && g.op < opRepeat {
		return -1
	}
	switch g.op {
	case opKeyword:
		return m.emit(Term{Text: g.text}, in[0].Is(g.text))
	case opSeparator:
		return m.emit(Term{Kind: Separator, Text: g.text}, in[0].IsDelim(g.text[0]))
	case opType:
		if g.target != nil {
			return m.match(g.target(), in)
		}
		return m.primitive(g, in)
	case opCapture:
		args, n := m.aside(g.target(), in)
		m.out = append(m.out, Term{Kind: Capture, Text: g.text, Args: args})
		return n
	case opFunction:
		if !in[0].IsFunction(g.text) {
			return -1
		}
		inner := matcher{}
		n := inner.match(g.parts[0], in[0].Children)
		return m.emit(Term{Kind: Function, Text: g.text, Args: inner.out}, n == len(in[0].Children))
	case opRepeat:
		return m.repeat(g, in)
	case opOneOf:
		return m.longest(g.parts, in)
	case opAnyOf, opAllOf:
		return m.unordered(g, in)
	default:
		taken := 0
		for _, part := range g.parts {
			n := m.match(part, in[taken:])
			if n < 0 {
				return -1
			}
			taken += n
		}
		return taken
	}
}

func (m *matcher) repeat(g *Grammar, in []syntax.Value) int {
	taken, count := 0, 0
	for ; count < g.most && taken < len(in); count++ {
		mark, next := len(m.out), taken
		if g.commas && count > 0 {
			if m.emit(Term{Kind: Separator, Text: ","}, in[next].IsDelim(',')) < 0 {
				break
			}
			next++
		}
		n := m.match(g.parts[0], in[next:])
		if n <= 0 {
			m.out = m.out[:mark]
			break
		}
		taken = next + n
	}
	if count < g.least {
		return -1
	}
	return taken
}

func (m *matcher) longest(parts []*Grammar, in []syntax.Value) int {
	start, best := len(m.out), -1
	for _, part := range parts {
		mark := len(m.out)
		if n := m.match(part, in); n > best {
			best, m.out = n, append(m.out[:start], m.out[mark:]...)
		} else {
			m.out = m.out[:mark]
		}
		if best == len(in) {
			break
		}
	}
	return best
}

func (m *matcher) unordered(g *Grammar, in []syntax.Value) int {
	found := make([]List, len(g.parts))
	taken := 0
	for i := 0; i < len(g.parts) && taken < len(in); i++ {
		if found[i] != nil {
			continue
		}
		if terms, n := m.aside(g.parts[i], in[taken:]); n > 0 {
			found[i], taken, i = terms, taken+n, -1
		}
	}
	for i, terms := range found {
		if terms == nil && g.op == opAllOf && m.match(g.parts[i], nil) < 0 {
			return -1
		}
		m.out = append(m.out, terms...)
	}
	if taken == 0 {
		return -1
	}
	return taken
}

// IsWideKeyword reports whether a word, in lower case, is one that every property accepts.
func IsWideKeyword(word string) bool {
	switch word {
	case "initial", "inherit", "unset", "revert", "revert-layer":
		return true
	}
	return false
}

// IsCustomIdent reports whether v can be a name that an author chooses.
func IsCustomIdent(v *syntax.Value) bool {
	return v.Kind == syntax.Ident && !IsWideKeyword(v.Keyword()) && !v.Is("default")
}

func (m *matcher) primitive(g *Grammar, in []syntax.Value) int {
	v := &in[0]
	switch g.text {
	case "color":
		c := parseColor(v)
		return m.emit(Term{Kind: ColorTerm, Color: c}, c != nil)
	case "string":
		return m.emit(Term{Kind: String, Text: v.Text}, v.Kind == syntax.String)
	case "url":
		address, ok := v.AsURL()
		return m.emit(Term{Kind: URL, Text: address}, ok)
	case "custom-ident":
		return m.emit(Term{Kind: Name, Text: v.Text}, IsCustomIdent(v))
	case "name": // of a counter, a grid line or the like
		return m.emit(Term{Kind: Name, Text: v.Text}, IsCustomIdent(v) && !v.Is("none") && !v.Is("auto") && !v.Is("span"))
	case "dashed-ident":
		return m.emit(Term{Kind: Name, Text: v.Text}, v.Kind == syntax.Ident && strings.HasPrefix(v.Text, "--"))
	case "line-names":
		names, ok := Term{Kind: LineNames}, v.Kind == syntax.Brackets
		for i := 0; ok && i < len(v.Children); i++ {
			names.Args, ok = append(names.Args, Term{Kind: Name, Text: v.Children[i].Text}), IsCustomIdent(&v.Children[i])
		}
		return m.emit(names, ok)
	case "family-name":
		return m.familyName(in)
	case "any":
		m.out = append(m.out, Term{Kind: Verbatim, Text: syntax.Source(in)})
		return len(in)
	}
	return m.emit(m.quantity(g, v))
}

// GenericFamilies are the font families that are keywords.
const GenericFamilies = "serif sans-serif monospace cursive fantasy system-ui math"

func (m *matcher) familyName(in []syntax.Value) int {
	name, n := in[0].Text, 1
	if in[0].Kind != syntax.String {
		for ; n < len(in) && in[n].Kind == syntax.Ident; n++ {
			name += " " + in[n].Text
		}
		if n == 1 && ascii.HasToken(GenericFamilies, in[0].Keyword()) {
			return m.emit(Term{Text: in[0].Keyword()}, true)
		}
		if in[0].Kind != syntax.Ident || n == 1 && !IsCustomIdent(&in[0]) {
			return -1
		}
	}
	t := Term{Kind: Name, Text: name}
	if lower := ascii.Lower(name); name == "" || syntax.Escape(name) != name || IsWideKeyword(lower) ||
		ascii.HasToken(GenericFamilies+" default", lower) {
		t.Kind = String
	}
	m.out = append(m.out, t)
	return n
}

func (m *matcher) quantity(g *Grammar, v *syntax.Value) (Term, bool) {
	want, percent := Length, Percent
	switch g.text {
	case "length":
	case "lp":
		percent = Length
	case "angle-percentage":
		want, percent = Angle, Angle
	case "integer":
		want = Scalar
	case "weight":
		if want = Scalar; v.Kind == syntax.Number && (v.Number < 1 || v.Number > 1000) {
			return Term{}, false
		}
	default:
		want = Dimension(syntax.WordIndex("- number percentage - angle time frequency resolution flex", g.text))
		if want > Flex {
			panic("css: the grammars have no type " + g.text)
		}
	}
	if v.Kind == syntax.Function {
		t, dimension := mathParser{percent}.parse(v)
		t.nonNegative, t.integer = g.nonNegative, g.text == "integer"
		return t, dimension == want
	}
	t, dimension := literal(v)
	switch {
	case dimension == Percent:
		dimension = percent
	case dimension == Scalar && want == Length && (t.Number == 0 || m.quirks):
		t.Text, dimension = "px", Length
	case dimension == Scalar && want == Angle && t.Number == 0:
		t.Text, dimension = "deg", Angle
	case g.text == "integer":
		t.Number, t.integer = max(math.MinInt32, min(t.Number, math.MaxInt32)), true
	}
	return t, dimension == want && (!g.nonNegative || t.Number >= 0) && (g.text != "integer" || v.Integer)
}
