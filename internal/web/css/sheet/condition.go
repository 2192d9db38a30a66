package sheet

import (
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/property"
	"wraith/internal/web/css/selector"
	"wraith/internal/web/css/syntax"
	"wraith/internal/web/css/value"
)

// Environment is what conditions ask about: the viewport, or a container.
type Environment struct {
	Size            value.Size
	Dark, Scripting bool
	// Units measures relative lengths.
	Units value.Context
	// Custom returns a custom property of the container, for style queries.
	Custom func(name string) (string, bool)
}

// truth has three values, in an order that makes min "and" and max "or".
type truth int8

const (
	no truth = iota - 1
	unknown
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// Condition is a media, supports or container condition.
type Condition struct {
	// Text is its serialization.
	Text string
	// AsksSize says that it needs a container with a size.
	AsksSize bool
	test     func(*Environment) truth
}

// Holds evaluates c. A nil Condition holds.
func (c *Condition) Holds(env *Environment) bool { return c == nil || c.test(env) == yes }

// leaf parses a parenthesis or a function that holds no further conditions, or returns nil.
type leaf func(*syntax.Value) *Condition

func parseCondition(in []syntax.Value, parseLeaf leaf) *Condition {
	if len(in) == 2 && in[0].Is("not") {
		inner := parseOperand(&in[1], parseLeaf)
		if inner == nil {
			return nil
		}
		return &Condition{"not " + inner.Text, inner.AsksSize, func(env *Environment) truth { return -inner.test(env) }}
	}
	if len(in)%2 == 0 {
		return nil
	}
	c := new(Condition)
	var operands []*Condition
	for i := 0; i < len(in); i += 2 {
		operand := parseOperand(&in[i], parseLeaf)
		if operand == nil || i > 0 && (in[i-1].Keyword() != in[1].Keyword() || !in[1].Is("and") && !in[1].Is("or")) {
			return nil
		}
		if i > 0 {
			c.Text += " " + in[1].Keyword() + " "
		}
		c.Text, c.AsksSize, operands = c.Text+operand.Text, c.AsksSize || operand.AsksSize, append(operands, operand)
	}
	sign := truthOf(len(in) == 1 || in[1].Is("and"))
	c.test = func(env *Environment) truth {
		result := yes
		for _, operand := range operands {
			result = min(result, sign*operand.test(env))
		}
		return sign * result
	}
	return c
}

func parseOperand(v *syntax.Value, parseLeaf leaf) *Condition {
	if v.Kind != syntax.Parens && v.Kind != syntax.Function || syntax.Contains(v.Children, func(v *syntax.Value) bool { return v.Kind == syntax.Bad }) {
		return nil
	}
	if v.Kind == syntax.Parens {
		if c := parseCondition(v.Children, parseLeaf); c != nil {
			c.Text = "(" + c.Text + ")"
			return c
		}
	}
	if c := parseLeaf(v); c != nil {
		return c
	}
	return &Condition{Text: v.Source, test: func(*Environment) truth { return unknown }}
}

// onlyDeclaration returns the declaration that is all of text.
func onlyDeclaration(text string) (found syntax.Item, ok bool) {
	for item := range syntax.Contents(text) {
		if ok || item.Kind != syntax.Declaration {
			return item, false
		}
		found, ok = item, true
	}
	return found, ok && !strings.HasSuffix(ascii.Trim(text), ";")
}

func supportsLeaf(v *syntax.Value) *Condition {
	return &Condition{Text: v.Source, test: func(*Environment) truth {
		switch {
		case v.IsFunction("selector"):
			list, ok := selector.Parse(v.Inner(), selector.Context{Strict: true})
			return truthOf(ok && len(list) == 1)
		case v.IsFunction("font-format"):
			return truthOf(len(v.Children) == 1 && ascii.HasToken("woff woff2 truetype opentype collection", v.Children[0].Keyword()))
		case v.Kind == syntax.Parens:
			item, ok := onlyDeclaration(v.Inner())
			return truthOf(ok && property.Parse(item.Name, item.Text, false) != nil)
		}
		return no
	}}
}

// parseSupports parses a supports condition, or a bare declaration.
func parseSupports(text string) *Condition {
	if c := parseCondition(syntax.Parse(text), supportsLeaf); c != nil {
		return c
	}
	return parseCondition(syntax.Parse("("+text+")"), supportsLeaf)
}

// IsSupported implements CSS.supports(conditionText).
func IsSupported(condition string) bool {
	c := parseSupports(condition)
	return c != nil && c.Holds(nil)
}

func containerLeaf(v *syntax.Value) *Condition {
	if v.IsFunction("style") {
		if c := parseCondition(v.Children, styleLeaf); c != nil {
			c.Text = "style(" + c.Text + ")"
			return c
		}
		return styleLeaf(v)
	}
	c := parseFeature(v, containerFeature)
	if c != nil {
		c.AsksSize = true
	}
	return c
}

func styleLeaf(v *syntax.Value) *Condition {
	item, hasValue := onlyDeclaration(v.Inner())
	if !hasValue {
		item.Name = ascii.Trim(v.Inner())
	}
	if !property.IsCustom(item.Name) {
		return nil
	}
	return &Condition{Text: v.Source, test: func(env *Environment) truth {
		text, defined := env.Custom(item.Name)
		return truthOf(defined && (!hasValue || text == item.Text))
	}}
}
