package property

import (
	"slices"
	"sync/atomic"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/syntax"
	"wraith/internal/web/css/value"
)

// Declaration gives a value to a longhand or to a custom property.
type Declaration struct {
	Name string
	// Property is nil for a custom property.
	Property *Property
	// Value is nil if the value is only Text: that of a custom property, or one that waits for var().
	Value value.List
	Text  string
	// Written is the property that Text was given to: Property, or a shorthand of it.
	Written   *Property
	Important bool
	// expansion is shared by the longhands of one use of a shorthand.
	expansion *expansion
}

// expansion remembers how a shorthand serializes. Scripts have a style attribute written anew for each property they set.
type expansion struct {
	of   *Property
	text atomic.Pointer[string]
}

// Parse parses the value of a property into its longhands. It returns nil if either is invalid.
func Parse(name, text string, quirks bool) []Declaration {
	if !IsCustom(name) {
		if p := Named(name); p != nil {
			return p.Parse(text, quirks)
		}
		return nil
	}
	in := syntax.Parse(text)
	if !isFreeForm(in) {
		return nil
	}
	d := Declaration{Name: name, Text: ascii.Trim(text)}
	if len(in) == 1 && value.IsWideKeyword(in[0].Keyword()) {
		d.Value = value.Word(in[0].Keyword())
	}
	return []Declaration{d}
}

// isFreeForm reports whether in can be the value of a custom property.
func isFreeForm(in []syntax.Value) bool {
	return !slices.ContainsFunc(in, func(v syntax.Value) bool { return v.IsDelim('!') || v.IsDelim(';') }) &&
		!syntax.Contains(in, func(v *syntax.Value) bool {
			args := v.Children
			return v.Kind == syntax.Bad || v.IsFunction("var") &&
				(len(args) == 0 || args[0].Kind != syntax.Ident || !IsCustom(args[0].Text) || len(args) > 1 && !args[1].IsDelim(','))
		})
}

// Parse parses a value of p into its longhands, or returns nil.
func (p *Property) Parse(text string, quirks bool) []Declaration {
	in := syntax.Parse(text)
	targets := p.Longhands
	if targets == nil {
		targets = []*Property{p}
	}
	var shared Declaration
	var values []value.List
	switch {
	case len(in) == 1 && value.IsWideKeyword(in[0].Keyword()):
		shared.Value = value.Word(in[0].Keyword())
	case syntax.Contains(in, (*syntax.Value).IsSubstitution):
		if shared.Text, shared.Written = ascii.Trim(text), p; !isFreeForm(in) {
			return nil
		}
	default:
		if values = p.parseValues(in, quirks && p.allowsBareLengths()); values == nil {
			return nil
		} else if p.Longhands != nil {
			shared.expansion = &expansion{of: p}
		}
	}
	declarations := make([]Declaration, len(targets))
	for i, target := range targets {
		d := &declarations[i]
		*d = shared
		if d.Name, d.Property = target.Name, target; values != nil {
			d.Value = values[i]
		}
	}
	return declarations
}

// https://quirks.spec.whatwg.org/#the-unitless-length-quirk
func (p *Property) allowsBareLengths() bool {
	return p.family != "" || ascii.HasToken("margin padding border-width border-spacing background-position font-size "+
		"letter-spacing word-spacing text-indent vertical-align", p.Name)
}

// parseValues returns a value for each longhand, or nil.
func (p *Property) parseValues(in []syntax.Value, quirks bool) []value.List {
	if !p.layered {
		return p.parseLayer(in, quirks, true)
	}
	var values []value.List
	layers := syntax.Split(in, ',')
	for n, layer := range layers {
		more := p.parseLayer(layer, quirks, n == len(layers)-1)
		if more == nil {
			return nil
		}
		for i := range values {
			if p.Longhands == nil || p.Longhands[i].layered {
				more[i] = value.Join([]value.List{values[i], more[i]}, ",")
			}
		}
		values = more
	}
	return values
}

func (p *Property) parseLayer(in []syntax.Value, quirks, isLast bool) []value.List {
	parsed, ok := p.compiled().Parse(in, quirks)
	if !ok {
		return nil
	}
	l, targets := longhands{of: p, values: []value.List{parsed}}, []*Property{p}
	if p.Longhands != nil {
		l.values, targets = make([]value.List, len(p.Longhands)), p.Longhands
		if !p.shape.expand(l, parsed) {
			return nil
		}
	}
	for i, target := range targets {
		switch v := &l.values[i]; {
		case *v == nil:
			*v = target.Initial()
		case !isLast && !target.layered:
			return nil
		case target.refine != nil:
			if *v = target.refine(*v); *v == nil {
				return nil
			}
		}
	}
	return l.values
}

// Join serializes a shorthand from a value for each of its longhands, or returns "" if it cannot express them.
// Computed values are joined as they are; specified ones are made as short as they can be.
func (p *Property) Join(values []value.List, computed bool) string {
	explicit := computed && (p.Name == "outline" || p.definition == Named("border").definition)
	for _, explicit := range [...]bool{explicit, true} {
		text := p.joinLayers(values, explicit).String()
		again := p.parseValues(syntax.Parse(text), false)
		if slices.EqualFunc(values, again, func(a, b value.List) bool {
			return same(a, b) || a.String() == b.String() || computed && p.Name != "border"
		}) {
			return text
		}
	}
	return ""
}

func (p *Property) joinLayers(values []value.List, explicit bool) value.List {
	if !p.layered {
		return p.shape.join(longhands{p, values, explicit})
	}
	layers := make([]value.List, len(values[0].Split(",")))
	for n := range layers {
		l := longhands{p, slices.Clone(values), explicit}
		for i, longhand := range p.Longhands {
			if parts := values[i].Split(","); longhand.layered {
				l.values[i] = parts[n%len(parts)]
			} else if n < len(layers)-1 {
				l.values[i] = longhand.Initial()
			}
		}
		layers[n] = p.shape.join(l)
	}
	return value.Join(layers, ",")
}
