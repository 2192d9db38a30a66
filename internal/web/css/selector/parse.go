package selector

import (
	"slices"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/syntax"
)

// Context is what a selector's meaning depends on besides its text.
type Context struct {
	// Namespaces maps prefixes to URLs, and "" to the default namespace.
	Namespaces map[string]string
	// Parent is what & stands for, in a nested style rule.
	Parent List
	// Scoped says that the selector is directly inside @scope.
	Scoped bool
	// Strict makes :is() and :where() unforgiving and vendors' unknown pseudo-elements invalid, for @supports.
	Strict bool
}

// Parse parses a selector list, and reports whether it is valid.
func Parse(text string, ctx Context) (List, bool) {
	p := parser{Context: ctx, pseudoElements: true, budget: new(maxSimples)}
	var list List
	for _, part := range syntax.Split(syntax.Parse(text), ',') {
		c := p.complex(part, ctx.Parent != nil || ctx.Scoped)
		if c == nil {
			return nil, false
		}
		p.anchor(c)
		list = append(list, c.measured())
	}
	return list, *p.budget >= 0
}

// maxSimples bounds the size of a selector list with every & spelt out, which nesting could make exponential.
const maxSimples = 1 << 16

type parser struct {
	Context
	pseudoElements bool // are allowed here
	inHas          bool
	budget         *int
}

// anchor makes a relative selector start from & or :scope.
func (p parser) anchor(c *Complex) {
	if p.Parent == nil && !p.Scoped {
		return
	}
	explicit := c.compounds[0].combinator == 0 && c.contains(func(s *simple) bool {
		return s.name == "&" || s.kind == kindScope && p.Parent == nil
	})
	if !explicit {
		start := p.nesting()
		start.implied = p.Parent == nil
		c.prepend(start)
	}
}

func (c *Complex) prepend(s simple) {
	if c.compounds[0].combinator == 0 {
		c.compounds[0].combinator = ' '
	}
	c.compounds = slices.Insert(c.compounds, 0, compound{simples: []simple{s}})
}

func (p parser) nesting() simple {
	if p.Parent == nil {
		return simple{kind: kindScope, name: "&"}
	}
	for _, c := range p.Parent {
		c.contains(func(*simple) bool { *p.budget--; return *p.budget < 0 })
	}
	return simple{kind: kindIs, name: "&", list: p.Parent}
}

// contains reports whether test holds for some simple selector of c, at any depth.
func (c *Complex) contains(test func(*simple) bool) bool {
	in := func(simples []simple) bool {
		for i := range simples {
			if s := &simples[i]; test(s) || slices.ContainsFunc(s.list, func(c *Complex) bool { return c.contains(test) }) {
				return true
			}
		}
		return false
	}
	return in(c.tail) || slices.ContainsFunc(c.compounds, func(part compound) bool { return in(part.simples) })
}

func (c *Complex) measured() *Complex {
	add := func(simples []simple) {
		for i := range simples {
			c.Specificity = c.Specificity.plus(simples[i].specificity())
		}
	}
	for _, part := range c.compounds {
		add(part.simples)
	}
	add(c.tail)
	return c
}

func isCombinator(v *syntax.Value) bool { return v.IsDelim('>') || v.IsDelim('+') || v.IsDelim('~') }

func (p parser) complex(in []syntax.Value, relative bool) *Complex {
	c := &Complex{}
	for first := true; len(in) > 0; first = false {
		var combinator byte
		if !first {
			combinator = ' '
		}
		if isCombinator(&in[0]) && (relative || !first) {
			combinator, in = in[0].Text[0], in[1:]
		}
		end := 1
		for end < len(in) && !in[end].SpaceBefore && !isCombinator(&in[end]) {
			end++
		}
		if len(in) == 0 || c.tail != nil || !p.compound(c, combinator, in[:end]) {
			return nil
		}
		in = in[end:]
	}
	if c.compounds == nil {
		return nil
	}
	return c
}

func (p parser) compound(c *Complex, combinator byte, in []syntax.Value) bool {
	var simples []simple
	if s, n, ok := p.qualifiedName(in, kindType); !ok {
		return false
	} else if n > 0 {
		simples, in = append(simples, s), in[n:]
	} else if url, limited := p.Namespaces[""]; limited && p.pseudoElements {
		simples = append(simples, simple{kind: kindType, name: "*", implied: true, ns: namespace{url: url, limited: true}})
	}
	for len(in) > 0 {
		s, n := p.subclass(in)
		switch {
		case n == 0 || c.tail != nil && !mayFollow(c.tail, &s):
			return false
		case c.tail != nil || s.kind == kindPseudoElement:
			c.tail = append(c.tail, s)
		default:
			simples = append(simples, s)
		}
		in = in[n:]
		*p.budget--
	}
	c.compounds = append(c.compounds, compound{combinator, simples})
	return c.tail == nil || p.pseudoElements
}

// qualifiedName reads the name that may start in, with its namespace, and returns how many values it took.
func (p parser) qualifiedName(in []syntax.Value, k kind) (s simple, n int, ok bool) {
	isName := func(i int) bool { return i < len(in) && (in[i].Kind == syntax.Ident || in[i].IsDelim('*')) }
	isBar := func(i int) bool { return i < len(in) && in[i].IsDelim('|') && isName(i+1) && !in[i+1].SpaceBefore }
	defaultURL, hasDefault := p.Namespaces[""]
	s.kind = k
	switch {
	case isBar(0):
		n, s.ns.limited = 2, true
		if k == kindType {
			s.ns.prefix = "|"
		}
	case isName(0) && isBar(1) && in[0].IsDelim('*'):
		n = 3
		if hasDefault || k == kindAttribute {
			s.ns.prefix = "*|"
		}
	case isName(0) && isBar(1):
		n = 3
		if s.ns.url, s.ns.limited = p.Namespaces[in[0].Text]; !s.ns.limited {
			return s, 0, false
		}
		if k == kindAttribute || !hasDefault || s.ns.url != defaultURL {
			s.ns.prefix = syntax.Escape(in[0].Text) + "|"
		}
	case isName(0):
		n, s.ns.limited = 1, true
		if k == kindType {
			s.ns.url, s.ns.limited = defaultURL, hasDefault
		}
	default:
		return s, 0, true
	}
	s.written, s.name = in[n-1].Text, ascii.Lower(in[n-1].Text)
	return s, n, k == kindType || in[n-1].Kind == syntax.Ident
}

// subclass reads the simple selector that starts in, and returns how many values it took, or 0.
func (p parser) subclass(in []syntax.Value) (s simple, n int) {
	ok := true
	switch v := &in[0]; {
	case v.Kind == syntax.Hash && v.IsID:
		return simple{kind: kindID, name: v.Text}, 1
	case v.IsDelim('.') && len(in) > 1 && in[1].Kind == syntax.Ident:
		return simple{kind: kindClass, name: in[1].Text}, 2
	case v.IsDelim('&'):
		return p.nesting(), 1
	case v.Kind == syntax.Brackets:
		s, ok = p.attribute(v.Children)
		n = 1
	case v.IsDelim(':') && len(in) > 2 && in[1].IsDelim(':'):
		s, ok = p.pseudoElement(&in[2])
		n = 3
	case v.IsDelim(':') && len(in) > 1:
		s, ok = p.pseudoClass(&in[1])
		n = 2
	}
	if !ok {
		return s, 0
	}
	return s, n
}

func (p parser) attribute(in []syntax.Value) (simple, bool) {
	s, n, ok := p.qualifiedName(in, kindAttribute)
	if in = in[n:]; !ok || n == 0 || len(in) == 0 {
		return s, ok && n > 0
	}
	if in[0].Kind != syntax.Delim || !strings.ContainsAny(in[0].Text, "=~|^$*") {
		return s, false
	}
	if s.operator = in[0].Text[0]; s.operator != '=' {
		if in = in[1:]; len(in) == 0 || !in[0].IsDelim('=') || in[0].SpaceBefore {
			return s, false
		}
	}
	if len(in) < 2 || in[1].Kind != syntax.Ident && in[1].Kind != syntax.String {
		return s, false
	}
	s.value = in[1].Text
	if len(in) == 3 && (in[2].Is("i") || in[2].Is("s")) {
		s.caseFlag = in[2].Keyword()[0]
		return s, true
	}
	s.caseless = ascii.HasToken(caselessAttributes, s.name)
	return s, len(in) == 2
}

// arguments parses the selector list in a function.
func (p parser) arguments(in []syntax.Value, relative bool) (List, bool) {
	p.pseudoElements = false
	var list List
	for _, part := range syntax.Split(in, ',') {
		c := p.complex(part, relative)
		if c == nil {
			return nil, false
		}
		if relative {
			c.prepend(simple{kind: kindAnchor, implied: true})
		}
		list = append(list, c.measured())
	}
	return list, true
}

// forgiving parses the arguments of :is() or :where(). Invalid ones match nothing, but are serialized.
func (p parser) forgiving(s *simple, in []syntax.Value) bool {
	parts := syntax.Split(in, ',')
	texts := make([]string, len(parts))
	for i, part := range parts {
		list, ok := p.arguments(part, false)
		s.list = append(s.list, list...)
		if ok {
			continue
		}
		if p.Strict {
			return false
		}
		texts[i] = syntax.Source(part)
	}
	if len(s.list) < len(parts) {
		s.words = texts
	}
	return true
}

func (p parser) compoundArgument(in []syntax.Value) (List, bool) {
	list, ok := p.arguments(in, false)
	return list, ok && len(list) == 1 && len(list[0].compounds) == 1 && !list[0].contains(func(s *simple) bool {
		return s.kind == kindNot && slices.ContainsFunc(s.list, func(c *Complex) bool { return len(c.compounds) > 1 })
	})
}
