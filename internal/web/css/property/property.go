// Package property holds the one table of CSS properties, and with it parses, stores and serializes declarations. It
// imports ascii, css/syntax and css/value.
package property

import (
	"slices"
	"strings"
	"sync"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/syntax"
	"wraith/internal/web/css/value"
)

// Group is a set of properties that the cascade can be asked for on its own.
type Group uint8

// The groups, which are bits.
const (
	Visibility Group = 1 << iota // what decides whether and how content is read
	Custom                       // custom properties
	Standard                     // all others, Visibility included
)

type flags uint8

const (
	inherited flags = 1 << iota
	visibility
	layered // its value is a comma-separated list of what its grammar describes
)

// Flow is a direction of text, by which logical properties map to physical ones.
type Flow uint8

// The flows.
const (
	LeftToRight Flow = iota
	RightToLeft
	VerticalRL
	VerticalLR
)

// Property is a longhand or a shorthand.
type Property struct {
	Name string
	// ID numbers the properties from 0.
	ID        int16
	Groups    Group
	Inherited bool
	// Longhands is nil for a longhand.
	Longhands []*Property

	layered    bool
	definition string
	initial    string
	// refine checks what the grammar cannot, and gives a longhand's value its shortest form. It returns nil to refuse.
	refine   func(value.List) value.List
	shape    shape
	physical [4]*Property // by Flow, for a logical property
	// family is the same for the logical and physical properties that can stand for one another.
	family     string
	shorthands []*Property // that set it, largest first

	compile      sync.Once
	grammar      *value.Grammar
	initialValue value.List
}

type table struct {
	byName  map[string]*Property
	list    []*Property
	aliases []string
}

var (
	buildTable sync.Once
	theTable   table
)

func properties() *table {
	buildTable.Do(func() {
		t := &theTable
		t.byName = make(map[string]*Property, 640)
		t.define()
		for _, p := range t.list {
			slices.SortStableFunc(p.shorthands, func(a, b *Property) int { return len(b.Longhands) - len(a.Longhands) })
		}
	})
	return &theTable
}

// Named returns the property that has a name or an alias, in any case, or nil.
func Named(name string) *Property { return properties().byName[ascii.Lower(name)] }

// All returns every property, in the order of their IDs.
func All() []*Property { return properties().list }

// Aliases returns the other names that Named knows.
func Aliases() []string { return properties().aliases }

// IsCustom reports whether a name is that of a custom property.
func IsCustom(name string) bool { return len(name) > 2 && name[0] == '-' && name[1] == '-' }

// Physical returns the property that p stands for in a flow, which is p unless p is logical.
func (p *Property) Physical(flow Flow) *Property {
	if p.physical[flow] != nil {
		return p.physical[flow]
	}
	return p
}

func (p *Property) compiled() *value.Grammar {
	p.compile.Do(func() {
		p.grammar = value.Compile(p.definition, func(name string) *value.Grammar { return Named(name).compiled() })
		p.initialValue, _ = p.grammar.Parse(syntax.Parse(p.initial), false)
	})
	return p.grammar
}

// Initial returns the initial value of a longhand.
func (p *Property) Initial() value.List {
	p.compiled()
	return p.initialValue
}

func (t *table) add(p *Property) *Property {
	p.ID = int16(len(t.list))
	t.byName[p.Name], t.list = p, append(t.list, p)
	return p
}

// longhand defines the properties in names alike, and returns the last.
func (t *table) longhand(names, definition, initial string, f flags) (p *Property) {
	for name := range strings.FieldsSeq(names) {
		p = t.add(&Property{
			Name: name, Groups: Standard, Inherited: f&inherited != 0, layered: f&layered != 0,
			definition: definition, initial: initial,
		})
		if f&visibility != 0 {
			p.Groups |= Visibility
		}
	}
	return p
}

// keywords defines properties whose value is one keyword. The first is the initial one.
func (t *table) keywords(names, keywords string, f flags) {
	initial, _ := syntax.NextWord(keywords)
	t.longhand(names, strings.ReplaceAll(keywords, " ", " | "), initial, f)
}

// shorthand defines a property that sets others, which may be shorthands too. Without a definition, it takes
// their values in any order.
func (t *table) shorthand(name, sets, definition string, s shape) *Property {
	p := t.add(&Property{Name: name, definition: definition, shape: s})
	if definition == "" {
		p.definition = "<'" + strings.ReplaceAll(sets, " ", "'> || <'") + "'>"
	}
	for name := range strings.FieldsSeq(sets) {
		if part := t.byName[name]; part.Longhands != nil {
			p.Longhands = append(p.Longhands, part.Longhands...)
		} else {
			p.Longhands = append(p.Longhands, part)
		}
	}
	for _, longhand := range p.Longhands {
		p.Groups |= longhand.Groups
		p.layered = p.layered || longhand.layered
		longhand.shorthands = append(longhand.shorthands, p)
	}
	return p
}

// series defines a shorthand that takes the values of two or four longhands in turn, and repeats those left out.
func (t *table) series(name, sets string) {
	first, rest := syntax.NextWord(sets)
	second, rest := syntax.NextWord(rest)
	more := "?"
	if rest != "" {
		more = "{0,3}"
	}
	t.shorthand(name, sets, "<'"+first+"'> <'"+second+"'>"+more, shape{expandSeries, joinSeries})
}

// fill puts each of the words in the place of the * in pattern.
func fill(pattern, words string) string {
	before, after, _ := strings.Cut(pattern, "*")
	return before + strings.ReplaceAll(words, " ", after+" "+before) + after
}

// logical defines the logical twins of physical properties. For each of them, places gives the index of the
// physical one in each Flow.
func (t *table) logical(names, physicalNames string, places ...string) {
	physical := strings.Fields(physicalNames)
	for i, name := range strings.Fields(names) {
		twin := t.byName[physical[i]]
		twin.family = physicalNames
		p := t.add(&Property{Name: name, Groups: twin.Groups, definition: twin.definition, initial: twin.initial, family: twin.family})
		for flow := range p.physical {
			p.physical[flow] = t.byName[physical[places[i][flow]-'0']]
		}
	}
}

// sides defines a property for each physical and logical side of a box, and their shorthands.
func (t *table) sides(shorthand, pattern, definition, initial string, f flags) {
	physical := fill(strings.TrimPrefix(pattern, "inset-"), "top right bottom left")
	t.longhand(physical, definition, initial, f)
	t.logical(fill(pattern, "block-start block-end inline-start inline-end"), physical, "0013", "2231", "3100", "1322")
	t.series(shorthand, physical)
	t.series(fill(pattern, "block"), fill(pattern, "block-start block-end"))
	t.series(fill(pattern, "inline"), fill(pattern, "inline-start inline-end"))
}

// size defines a width, a height and their logical twins.
func (t *table) size(pattern, definition, initial string) {
	t.longhand(fill(pattern, "width height"), definition, initial, visibility)
	t.logical(fill(pattern, "inline-size block-size"), fill(pattern, "width height"), "0011", "1100")
}

func (t *table) alias(alias, name string) {
	t.byName[alias], t.aliases = t.byName[name], append(t.aliases, alias)
}

// Camel returns a name in camel case.
func Camel(name string) string {
	parts := strings.Split(name, "-")
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.ToUpper(parts[i][:1]) + parts[i][1:]
	}
	return strings.Join(parts, "")
}
