// Package xpath evaluates XPath 1.0 on the DOM, for https://dom.spec.whatwg.org/#xpath. It may import ascii, dom and html.
package xpath

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/antchfx/xpath"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
)

// Expression is a compiled expression.
type Expression struct{ compiled *xpath.Expr }

// prefixPattern finds the prefixes of names. It also matches literals, so as to pass over them.
var prefixPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[^"]*"|'[^']*'|([\pL_][\pL\d_.-]*):[^:]`) })

// Compile parses an expression. resolve gives the namespace of a prefix, or "".
func Compile(text string, resolve func(prefix string) string) (*Expression, error) {
	namespaces := map[string]string{}
	for _, match := range prefixPattern().FindAllStringSubmatch(text, -1) {
		if prefix := match[1]; prefix != "" && namespaces[prefix] == "" {
			if namespaces[prefix] = resolve(prefix); namespaces[prefix] == "" {
				return nil, dom.Throw("NamespaceError", "The string '%s' contains unresolvable namespaces.", text)
			}
		}
	}
	compiled, err := xpath.CompileWithNS(text, namespaces)
	if err != nil {
		return nil, dom.Throw("SyntaxError", "The string '%s' is not a valid XPath expression: %v.", text, err)
	}
	return &Expression{compiled}, nil
}

// Value is a float64, a string, a bool, or a []*dom.Node in document order.
type Value any

// Evaluate evaluates the expression with a context node.
func (e *Expression) Evaluate(context *dom.Node) (value Value, err error) {
	defer func() {
		// The library panics at an argument of the wrong type.
		if cause := recover(); cause != nil {
			err = dom.Throw("TypeError", "The expression cannot be evaluated: %v.", cause)
		}
	}()
	start := &navigator{node: context, attribute: -1}
	if owner := context.OwnerElement(); context.Type() == dom.AttributeNode && owner != nil {
		start = &navigator{owner, owner.AttrIndex(context.NodeName())}
	}
	switch result := e.compiled.Evaluate(start).(type) {
	case *xpath.NodeIterator:
		return collect(result), nil
	case int:
		return float64(result), nil
	default:
		return result, nil
	}
}

func collect(found *xpath.NodeIterator) []*dom.Node {
	nodes := []*dom.Node{}
	for found.MoveNext() {
		nodes = append(nodes, found.Current().(*navigator).current())
	}
	if len(nodes) < 2 {
		return nodes
	}
	// One walk of the subtree that has them all sorts them for less than comparing pairs would cost.
	wanted := map[*dom.Node]bool{}
	for _, node := range nodes {
		wanted[node] = true
	}
	take := func(node *dom.Node) {
		if wanted[node] {
			nodes = append(nodes, node)
		}
	}
	root := commonAncestor(nodes)
	hasAttributes := slices.ContainsFunc(nodes, func(node *dom.Node) bool { return node.Type() == dom.AttributeNode })
	nodes = nodes[:0]
	for node := root; node != nil && len(nodes) < len(wanted); node = node.Following(root) {
		take(node)
		for i := 0; hasAttributes && i < len(node.Attrs()); i++ {
			take(node.Attrs()[i].Node())
		}
	}
	return nodes
}

// commonAncestor takes an attribute to be at its element.
func commonAncestor(nodes []*dom.Node) (ancestor *dom.Node) {
	for _, node := range nodes {
		if node.Type() == dom.AttributeNode {
			node = node.OwnerElement()
		}
		for ancestor = cmp.Or(ancestor, node); !ancestor.Contains(node); {
			ancestor = ancestor.Parent()
		}
	}
	return ancestor
}

// String converts a value as the function string does.
func String(value Value) string {
	switch value := value.(type) {
	case bool:
		return strconv.FormatBool(value)
	case float64:
		return strings.NewReplacer("+Inf", "Infinity", "Inf", "Infinity").Replace(strconv.FormatFloat(value, 'f', -1, 64))
	case []*dom.Node:
		if len(value) > 0 {
			return stringValue(value[0])
		}
	case string:
		return value
	}
	return ""
}

// Number converts a value as the function number does.
func Number(value Value) float64 {
	if flag, ok := value.(bool); ok {
		return map[bool]float64{true: 1}[flag]
	}
	text := ascii.Trim(String(value))
	if number, ok := value.(float64); ok {
		return number
	} else if number, ok := html.ParseFloat(text); ok && strings.Trim(text, "-.0123456789") == "" {
		return number
	}
	return math.NaN()
}

// Boolean converts a value as the function boolean does.
func Boolean(value Value) bool {
	switch value := value.(type) {
	case []*dom.Node:
		return len(value) > 0
	case string:
		return value != ""
	}
	return Number(value) != 0 && !math.IsNaN(Number(value))
}
