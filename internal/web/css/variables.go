package css

import (
	"maps"
	"slices"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/property"
	"wraith/internal/web/css/sheet"
	"wraith/internal/web/css/syntax"
)

// variable is the computed value of a custom property.
//
// https://drafts.csswg.org/css-variables-1/
type variable struct {
	text              string
	valid             bool
	resolving, cyclic bool
}

// maxSubstitution is how long a value may grow by var(), which could else double it at each step.
const maxSubstitution = 2 << 20

// Custom returns a custom property, from a style of that group.
func (c *Style) Custom(name string) (string, bool) {
	registration := c.d.registration(name)
	for style := c; style != nil; style = style.parent {
		if d := style.custom[name]; d != nil {
			return style.resolve(d, registration)
		} else if registration != nil && !registration.Inherits {
			break
		}
	}
	return initialCustom(registration)
}

func initialCustom(registration *sheet.Registration) (string, bool) {
	if registration == nil {
		return "", false
	}
	return registration.Initial, registration.HasInitial
}

func (c *Style) resolve(d *property.Declaration, registration *sheet.Registration) (string, bool) {
	v, seen := c.variables[d.Name]
	if seen && v.resolving {
		v.cyclic = true
		c.variables[d.Name] = v
	}
	if seen {
		return v.text, v.valid
	}
	if c.variables == nil {
		c.variables = map[string]variable{}
	}
	c.variables[d.Name] = variable{resolving: true}
	keyword := d.Value.Keyword()
	if keyword == "" {
		v.text, v.valid = c.substitute(d.Text)
		if c.variables[d.Name].cyclic {
			v = variable{}
		}
	}
	if keyword == "" && registration != nil && registration.Grammar != nil {
		if _, ok := registration.Grammar.Parse(syntax.Parse(v.text), false); !ok {
			keyword = "unset"
		}
	}
	if keyword != "" {
		v.text, v.valid = initialCustom(registration)
		if c.parent != nil && (keyword == "inherit" || keyword == "unset" && (registration == nil || registration.Inherits)) {
			v.text, v.valid = c.parent.Custom(d.Name)
		}
	}
	c.variables[d.Name] = v
	return v.text, v.valid
}

// substitute replaces var(), env() and attr(), and reports whether each had a value.
func (c *Style) substitute(text string) (string, bool) {
	budget := maxSubstitution
	var replaceIn func(text string, depth int) (string, bool)
	replaceIn = func(text string, depth int) (string, bool) {
		return syntax.ReplaceCalls(text, func(function, first, fallback string, hasFallback bool) (string, bool) {
			result, found := c.lookUp(function, first)
			if !found && hasFallback && depth < syntax.MaxDepth {
				return replaceIn(fallback, depth+1)
			} else if !found && function == "attr" {
				result, found = `""`, true
			}
			budget -= len(result)
			return result, found && budget >= 0
		})
	}
	return replaceIn(text, 0)
}

func (c *Style) lookUp(function, argument string) (string, bool) {
	switch function {
	case "var":
		if strings.ContainsAny(argument, `\/`) {
			argument = syntax.Parse(argument)[0].Text
		}
		if c.customs != nil {
			return c.customs.Custom(argument)
		}
		return c.Custom(argument)
	case "env":
		return "0px", strings.HasPrefix(argument, "safe-area-") || strings.HasPrefix(argument, "keyboard-inset-")
	}
	name, unit := syntax.NextWord(argument)
	if c.element == nil {
		return "", false
	}
	text, found := c.element.GetAttribute(name)
	if unit = ascii.Trim(unit); unit == "" || unit == "raw-string" {
		return syntax.Quote(text), found
	}
	// An attribute may give one number, keyword or colour, but never an address.
	in := syntax.Parse(text)
	if len(in) != 1 || in[0].Children != nil || in[0].Kind == syntax.URL || in[0].Kind == syntax.String {
		return "", false
	} else if strings.HasPrefix(unit, "type(") || unit == "number" {
		return in[0].Source, true
	}
	return in[0].Source + unit, in[0].Kind == syntax.Number
}

type substitutedKey struct {
	property *property.Property
	text     string
}

// parseSubstituted parses a value once for all the longhands and styles in which var() gives it.
func (d *Document) parseSubstituted(p *property.Property, text string) []property.Declaration {
	key := substitutedKey{p, text}
	declarations, known := d.substituted[key]
	if !known {
		if d.substituted == nil || len(d.substituted) > maxBlocks {
			d.substituted = map[substitutedKey][]property.Declaration{}
		}
		declarations = p.Parse(text, false)
		d.substituted[key] = declarations
	}
	return declarations
}

// CustomNames returns the custom properties that have a value, in order, from a style of their group.
func (c *Style) CustomNames() []string {
	if c.customNames != nil {
		return c.customNames
	}
	names := slices.Collect(maps.Keys(c.d.registered))
	names = slices.AppendSeq(names, maps.Keys(c.d.definitionsIn(c.d.doc.Node).properties))
	for style := c; style != nil; style = style.parent {
		names = slices.AppendSeq(names, maps.Keys(style.custom))
	}
	slices.Sort(names)
	c.customNames = slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		_, defined := c.Custom(name)
		return !defined
	})
	return c.customNames
}
