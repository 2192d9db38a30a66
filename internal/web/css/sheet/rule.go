// Package sheet parses style sheets into rules, evaluates their conditions and serializes them. It knows nothing of the
// document that a sheet styles. It imports ascii, css/syntax, css/value, css/property, css/selector and dom.
package sheet

import (
	"sync"
	"sync/atomic"

	"wraith/internal/web/css/property"
	"wraith/internal/web/css/selector"
)

// Contents is the rules of a style sheet.
type Contents struct {
	// ID is unique in the process.
	ID    uint64
	Rules []*Rule
	// HasImplicitScope says that a rule is scoped to the parent of the sheet's owner.
	HasImplicitScope bool
	quirks           bool
	// eager says that selectors are parsed with their rules, so that invalid rules can be left out.
	eager bool
}

// Kind is the type of a Rule.
type Kind uint8

// The kinds of Rule.
const (
	Style Kind = iota
	NestedDeclarations
	Import
	Namespace
	Media
	Supports
	Container
	Scope
	LayerBlock
	LayerStatement
	StartingStyle
	FontFace
	Keyframes
	Keyframe
	Page
	Margin
	Property
	CounterStyle
	FontFeatureValues
	FontPaletteValues
)

// Rule is a rule of any kind.
type Rule struct {
	Kind     Kind
	Parent   *Rule
	Contents *Contents
	// Prelude is the source of a style rule's selectors. For other rules it is serialized: a condition, a list
	// of keys, a page selector or the limits of a scope.
	Prelude  string
	Block    *property.Block
	Children []*Rule
	*Details // nil for style rules, which are most

	selectors atomic.Pointer[selector.List]
}

// Details holds what only at-rules have.
type Details struct {
	// Name is that of keyframes, a layer block, a container, a registered property or a margin box, or a namespace's prefix.
	Name string
	// Layers are the names in a layer statement, or the one layer of an import, which is "" if it has no name.
	Layers []string
	// URL is that of an import or a namespace.
	URL   string
	Media MediaList
	// Condition is that of @supports, @container or an import's supports(). It may be nil.
	Condition   *Condition
	Descriptors []Descriptor
	// Start and End are the source of the limits of a scope.
	Start, End string
	// Offsets are the keys of a keyframe, from 0 to 1.
	Offsets []float64
}

// Selectors returns those of a style rule, or nil if they are invalid. Nested declarations have their parent's.
func (r *Rule) Selectors() selector.List {
	if list := r.selectors.Load(); list != nil {
		return *list
	}
	var list selector.List
	switch outer := r.enclosing(); {
	case r.Kind == Style:
		list = r.ParseSelectors(r.Prelude)
	case outer.Kind == Scope:
		list, _ = selector.Parse(":where(:scope)", selector.Context{})
	default:
		list = outer.Selectors()
	}
	r.selectors.Store(&list)
	return list
}

// enclosing returns the nearest style rule or scope that r is in, or nil.
func (r *Rule) enclosing() *Rule {
	outer := r.Parent
	for outer != nil && outer.Kind != Style && outer.Kind != Scope {
		outer = outer.Parent
	}
	return outer
}

// ParseSelectors parses selectors that stand where r does, or returns nil.
func (r *Rule) ParseSelectors(text string) selector.List {
	ctx := selector.Context{Namespaces: r.Contents.namespaces()}
	if outer := r.enclosing(); outer != nil && outer.Kind == Scope {
		ctx.Scoped = true
	} else if outer != nil {
		if ctx.Parent = outer.Selectors(); ctx.Parent == nil {
			return nil
		}
	}
	if list, ok := selector.Parse(text, ctx); ok {
		return list
	}
	return nil
}

// Limits returns the selectors of a scope's roots and of its limits. Either is nil if it is left out or invalid.
func (r *Rule) Limits() (start, end selector.List) {
	inside := Rule{Parent: r, Contents: r.Contents}
	return r.ParseSelectors(r.Start), inside.ParseSelectors(r.End)
}

func (c *Contents) namespaces() (prefixes map[string]string) {
	for _, r := range c.Rules {
		if r.Kind == Namespace {
			if prefixes == nil {
				prefixes = map[string]string{}
			}
			prefixes[r.Name] = r.URL
		} else if r.Kind != Import && r.Kind != LayerStatement {
			break
		}
	}
	return prefixes
}

type source struct {
	text   string
	quirks bool
}

// cache keeps parsed sheets across documents. It has two generations: when the young one is full it
// becomes the old one, so a sheet that stays in use is never parsed again.
var cache struct {
	sync.Mutex
	young, old map[source]*Contents
	size       int
}

// generationSize is how many bytes of source one generation of the cache holds.
const generationSize = 2 << 20

// Shared returns the contents of a sheet, which other documents may be using and nobody may change.
func Shared(text string, quirks bool) *Contents {
	cache.Lock()
	defer cache.Unlock()
	key := source{text, quirks}
	if c := cache.young[key]; c != nil {
		return c
	}
	c := cache.old[key]
	if c == nil {
		c = parse(text, quirks, false)
	}
	if cache.young == nil || cache.size > generationSize {
		cache.old, cache.young, cache.size = cache.young, map[source]*Contents{}, 0
	}
	const overhead = 256
	cache.young[key], cache.size = c, cache.size+len(text)+overhead
	return c
}

// Editable returns contents that belong to the caller, and have no invalid rules.
func Editable(text string, quirks bool) *Contents { return parse(text, quirks, true) }
