package value

import (
	"math"
	"strconv"
	"strings"
	"sync"

	"wraith/internal/web/css/syntax"
)

// Grammar is a compiled value definition, in the notation of
// https://drafts.csswg.org/css-values-4/#value-defs with these changes: every bracket, bar and comma has
// spaces round it; <lp> is <length-percentage>; <length+> and its like cannot be negative; and <'name'>
// captures a value for that property.
//
// Matching is greedy, and takes the longest of alternatives. It does not go back, which the grammars are
// written not to need. The terms of || and && come out in the grammar's order, which is the canonical one.
type Grammar struct {
	op          operator
	text        string
	parts       []*Grammar
	least, most int
	commas      bool
	nonNegative bool
	target      func() *Grammar
}

type operator uint8

const (
	opKeyword operator = iota
	opSeparator
	opType
	opCapture
	opFunction
	opRepeat
	opOneOf
	opAnyOf
	opAllOf
	opSequence
)

// Compile compiles a definition. It asks property for the grammar of each <'name'>, when that is first used.
func Compile(definition string, property func(name string) *Grammar) *Grammar {
	c := compiler{words: strings.Fields(definition), property: property}
	return c.expression(opOneOf)
}

type compiler struct {
	words    []string
	property func(string) *Grammar
}

func (c *compiler) expression(op operator) *Grammar {
	if op == opSequence {
		return c.sequence()
	}
	g := &Grammar{op: op, parts: []*Grammar{c.expression(op + 1)}}
	for len(c.words) > 0 && syntax.WordIndex("| || &&", c.words[0]) == int(op-opOneOf) {
		c.words = c.words[1:]
		g.parts = append(g.parts, c.expression(op+1))
	}
	return g.collapsed()
}

func (c *compiler) sequence() *Grammar {
	g := &Grammar{op: opSequence}
	for len(c.words) > 0 && !strings.ContainsAny(c.words[0][:1], "|&])") {
		g.parts = append(g.parts, c.component())
	}
	return g.collapsed()
}

func (g *Grammar) collapsed() *Grammar {
	if len(g.parts) == 1 {
		return g.parts[0]
	}
	return g
}

func (c *compiler) component() *Grammar {
	word := c.words[0]
	c.words = c.words[1:]
	if name, isFunction := strings.CutSuffix(word, "("); isFunction || word == "[" {
		g := c.expression(opOneOf)
		if isFunction {
			g = &Grammar{op: opFunction, text: name, parts: []*Grammar{g}}
		}
		word, c.words = c.words[0], c.words[1:]
		return g.repeated(word[1:])
	}
	if name, multiplier, isType := strings.Cut(word[1:], ">"); isType {
		return c.reference(name).repeated(multiplier)
	}
	if word == "," || word == "/" {
		return &Grammar{op: opSeparator, text: word}
	}
	keyword := strings.TrimSuffix(word, "?")
	return (&Grammar{text: keyword}).repeated(word[len(keyword):])
}

func (c *compiler) reference(name string) *Grammar {
	if property := strings.Trim(name, "'"); property != name {
		return &Grammar{op: opCapture, text: property, target: sync.OnceValue(func() *Grammar { return c.property(property) })}
	}
	g := &Grammar{op: opType}
	g.text, g.nonNegative = strings.CutSuffix(name, "+")
	if production(name) != "" {
		g.target = sync.OnceValue(func() *Grammar { return compileProduction(name) })
	}
	return g
}

var productions sync.Map

func compileProduction(name string) *Grammar {
	g, ok := productions.Load(name)
	if !ok {
		g, _ = productions.LoadOrStore(name, Compile(production(name), nil))
	}
	return g.(*Grammar)
}

func (g *Grammar) repeated(multiplier string) *Grammar {
	if multiplier == "" {
		return g
	}
	r := &Grammar{op: opRepeat, parts: []*Grammar{g}, least: 1, most: math.MaxInt}
	multiplier, r.commas = strings.CutPrefix(multiplier, "#")
	switch multiplier {
	case "", "+":
	case "?":
		r.least, r.most = 0, 1
	case "*":
		r.least = 0
	default:
		bounds := strings.Split(strings.Trim(multiplier, "{}"), ",")
		r.least, _ = strconv.Atoi(bounds[0])
		r.most, _ = strconv.Atoi(bounds[len(bounds)-1])
	}
	return r
}
