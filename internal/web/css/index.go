package css

import (
	_ "embed"
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"sync"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/property"
	"wraith/internal/web/css/selector"
	"wraith/internal/web/css/sheet"
	"wraith/internal/web/dom"
	"wraith/internal/web/weburl"
)

//go:embed useragent.css
var userAgentText string

const (
	quirksText = `table { font-size: initial; font-weight: initial; font-style: initial; line-height: initial;
		white-space: initial; text-align: initial } form { margin-block-end: 1em }
		input:not([type=image]), textarea { box-sizing: border-box }`
	scriptingText = `noscript { display: none !important }`
)

// builtInIndexes holds the indexes of the user agent's rules alone, which every tree's index starts from.
var builtInIndexes struct {
	sync.Mutex
	byKey map[builtInKey]*index
}

type builtInKey struct {
	group             property.Group
	quirks, scripting bool
}

// origin is where declarations come from, in the order of their weight when they are not important.
type origin uint8

const (
	userAgentOrigin origin = iota
	hintOrigin
	authorOrigin
	animationOrigin
	scriptedOrigin // of the animations that scripts run
)

// entry is a selector with the declarations that it brings.
type entry struct {
	selector *selector.Complex
	block    *property.Block
	*setting
	ancestors selector.Filter
	order     int
	pseudo    Pseudo
	// static says that the entry matches all elements of a signature, or none.
	static bool
}

// setting is what the rules in one place of a sheet have in common.
type setting struct {
	sheet      *Sheet // nil for the user agent's
	origin     origin
	inline     bool
	layer      *layer
	base       *weburl.URL
	containers []*sheet.Rule
	scope      *ruleScope
}

// ruleScope is an @scope rule. Without a start, its root is fixed.
type ruleScope struct {
	start, end selector.List
	root       *dom.Node
	outer      *ruleScope
}

// layer is a cascade layer.
type layer struct {
	rank     int
	children []*layer
	named    map[string]*layer
}

func (l *layer) child(name string) *layer {
	for part := range strings.SplitSeq(name, ".") {
		next := l.named[part]
		if next == nil || part == "" {
			if l.named == nil {
				l.named = map[string]*layer{}
			}
			next = new(layer)
			l.named[part], l.children = next, append(l.children, next)
		}
		l = next
	}
	return l
}

// number ranks the layers after last. A layer's own rules outweigh those of the layers inside it.
func (l *layer) number(last int) int {
	for _, child := range l.children {
		last = child.number(last)
	}
	l.rank = last + 1
	return l.rank
}

// index finds the rules of a tree that can match an element, among those that set a property of one group.
type index struct {
	buckets map[selector.Feature][]*entry
	// universal entries have no key. The others reach out of the tree, and are few.
	universal, host, slotted, parts []*entry
	ids                             map[string]bool // that any selector mentions
	selectors                       []*selector.Complex
	entries                         []*entry
	// reusable holds, while the index is built, the entries of the one that it replaces.
	reusable map[entryKey]*entry
	top      signature // stands for the root, as the parent of the tree's top elements
	quirks   bool
}

type indexKey struct {
	tier   tierID
	sheets string
}

// maxIndexes is how many different sets of sheets keep their index when no tree is using it.
const maxIndexes = 1024

func (d *Document) index(root *dom.Node, tier tierID) *index {
	scope := scopeOf(root)
	if scope.resets != d.resets {
		scope.resets, scope.indexes = d.resets, [tierCount]*index{}
	}
	if scope.indexes[tier] != nil {
		return scope.indexes[tier]
	}
	sheets := scope.active()
	if root == d.doc.Node {
		scope.indexes[tier] = d.replaceIndex(sheets, tier)
		return scope.indexes[tier]
	}
	key := indexKey{tier, identify(sheets, root)}
	if d.indexes == nil || len(d.indexes) > maxIndexes {
		d.indexes = map[indexKey]*index{}
	}
	if d.indexes[key] == nil {
		d.indexes[key] = d.buildIndex(sheets, root, tier.group(), nil)
	}
	scope.indexes[tier] = d.indexes[key]
	return scope.indexes[tier]
}

type entryKey struct {
	sheet    *Sheet
	selector *selector.Complex
	block    *property.Block
}

// replaceIndex builds the index of the document's own tree. Scripts add rules all the time, so it keeps the entries
// that the last one had: an element that matches what it did then gets the very same Style, and is not laid out again.
func (d *Document) replaceIndex(sheets []*Sheet, id tierID) *index {
	var old []*entry
	if last := d.tiers[id].index; last != nil {
		old = last.entries
	}
	reusable, ranks := make(map[entryKey]*entry, len(old)), make([]int, len(old))
	for i, e := range old {
		reusable[entryKey{e.sheet, e.selector, e.block}], ranks[i] = e, e.layer.rank
	}
	x := d.buildIndex(sheets, d.doc.Node, id.group(), reusable)
	order := -1
	for i, e := range old {
		if reusable[entryKey{e.sheet, e.selector, e.block}] == e {
			continue // it is gone
		} else if e.layer.rank != ranks[i] || e.order < order {
			d.tiers[id] = tier{} // the cascades that it remembers would come out otherwise now
			break
		}
		order = e.order
	}
	t := d.tier(id)
	clear(t.signatures)
	t.index = x
	return x
}

// identify returns a string that is the same for two trees only if their sheets give the same index.
func identify(sheets []*Sheet, root *dom.Node) string {
	var id []byte
	for _, s := range sheets {
		id = binary.AppendUvarint(binary.AppendUvarint(id, s.rules().ID), s.edits)
		if s.imports != nil || s.Href != nil || s.rules().HasImplicitScope {
			id = binary.AppendUvarint(id, root.ID())
		}
		id = append(id, 0)
	}
	return string(id)
}

// walker goes through the rules that apply, in order.
type walker struct {
	d     *Document
	sheet *Sheet
	root  *dom.Node
	visit func(*sheet.Rule, *setting)
}

func (w walker) sheets(sheets []*Sheet, layers *layer) {
	for _, w.sheet = range sheets {
		w.rules(w.sheet.rules().Rules, &setting{sheet: w.sheet, origin: authorOrigin, layer: layers, base: w.sheet.base})
	}
}

func (w walker) rules(rules []*sheet.Rule, outer *setting) {
	for _, r := range rules {
		switch r.Kind {
		case sheet.Media, sheet.Supports:
			if w.d.Matches(r.Media) && r.Condition.Holds(nil) {
				w.rules(r.Children, outer)
			}
		case sheet.LayerStatement:
			for _, name := range r.Layers {
				outer.layer.child(name)
			}
		case sheet.Import:
			w.imported(r, *outer)
		case sheet.LayerBlock, sheet.Container, sheet.Scope:
			w.rules(r.Children, w.narrowed(r, *outer))
		case sheet.Style:
			w.visit(r, outer)
			w.rules(r.Children, outer)
		default:
			w.visit(r, outer)
		}
	}
}

func (w walker) imported(r *sheet.Rule, inner setting) {
	if !w.d.Matches(r.Media) || !r.Condition.Holds(nil) {
		return
	}
	if r.Layers != nil {
		inner.layer = inner.layer.child(r.Layers[0])
	}
	if w.sheet = w.sheet.Imported(r); w.sheet != nil && !w.sheet.disabled {
		inner.sheet, inner.base = w.sheet, w.sheet.base
		w.rules(w.sheet.rules().Rules, &inner)
	}
}

func (w walker) narrowed(r *sheet.Rule, inner setting) *setting {
	switch r.Kind {
	case sheet.LayerBlock:
		inner.layer = inner.layer.child(r.Name)
	case sheet.Container:
		inner.containers = append([]*sheet.Rule{r}, inner.containers...)
	default:
		inner.scope = &ruleScope{outer: inner.scope, root: w.root}
		inner.scope.start, inner.scope.end = r.Limits()
		if owner := w.sheet.Owner; owner != nil {
			inner.scope.root = owner.Parent()
		}
		if host := inner.scope.root.Host(); host != nil {
			inner.scope.root = host
		}
	}
	return &inner
}

func (d *Document) buildIndex(sheets []*Sheet, root *dom.Node, group property.Group, reusable map[entryKey]*entry) *index {
	base := d.builtInIndex(group)
	x := &index{
		buckets: maps.Clone(base.buckets), universal: base.universal, host: base.host, slotted: base.slotted, parts: base.parts,
		ids: maps.Clone(base.ids), quirks: base.quirks, reusable: reusable,
	}
	x.top.index = x
	layers := new(layer)
	x.walker(d, root, group).sheets(sheets, layers)
	layers.number(0)
	if !slices.Contains(d.unscanned, base) {
		d.unscanned = append(d.unscanned, base)
	}
	x.reusable, d.unscanned = nil, append(d.unscanned, x)
	return x
}

// builtInIndex is for reading only. The rules in it have no media queries.
func (d *Document) builtInIndex(group property.Group) *index {
	key := builtInKey{group, d.quirks(), d.env.Scripting}
	builtInIndexes.Lock()
	defer builtInIndexes.Unlock()
	if x := builtInIndexes.byKey[key]; x != nil {
		return x
	}
	x := &index{buckets: map[selector.Feature][]*entry{}, ids: map[string]bool{}, quirks: key.quirks}
	w, builtIn := x.walker(d, nil, group), &setting{layer: new(layer)}
	w.rules(userAgentRules(), builtIn)
	if key.quirks {
		w.rules(sheet.Shared(quirksText, false).Rules, builtIn)
	}
	if key.scripting {
		w.rules(sheet.Shared(scriptingText, false).Rules, builtIn)
	}
	for feature, entries := range x.buckets {
		x.buckets[feature] = slices.Clip(entries)
	}
	x.universal, x.host, x.slotted, x.parts = slices.Clip(x.universal), slices.Clip(x.host), slices.Clip(x.slotted), slices.Clip(x.parts)
	if builtInIndexes.byKey == nil {
		builtInIndexes.byKey = map[builtInKey]*index{}
	}
	builtInIndexes.byKey[key] = x
	return x
}

var userAgentRules = sync.OnceValue(func() []*sheet.Rule { return sheet.Shared(userAgentText, false).Rules })

// walker returns one that adds the rules which set a property of a group.
func (x *index) walker(d *Document, root *dom.Node, group property.Group) walker {
	return walker{d: d, root: root, visit: func(r *sheet.Rule, s *setting) {
		if (r.Kind == sheet.Style || r.Kind == sheet.NestedDeclarations) && r.Block.Groups&group != 0 {
			for _, c := range r.Selectors() {
				x.add(c, r.Block, s)
			}
		}
	}}
}

// fold gives a class or an id the case in which it is compared.
func (x *index) fold(f selector.Feature) selector.Feature {
	if x.quirks {
		f.Name = ascii.Lower(f.Name)
	}
	return f
}

func (x *index) add(c *selector.Complex, block *property.Block, s *setting) {
	pseudo, known := PseudoNamed(c.PseudoElement())
	if !known {
		return
	}
	key := entryKey{s.sheet, c, block}
	e := x.reusable[key]
	if delete(x.reusable, key); e == nil {
		e = &entry{selector: c, block: block, pseudo: pseudo, static: s.containers == nil && s.scope == nil && c.IsStatic()}
		e.ancestors.AddAncestors(c)
	}
	e.setting, e.order, x.entries = s, len(x.entries), append(x.entries, e)
	x.note(c)
	for scope := s.scope; scope != nil; scope = scope.outer {
		for _, limit := range append(scope.start[:len(scope.start):len(scope.start)], scope.end...) {
			x.note(limit)
		}
	}
	switch reach := c.Reach(); {
	case reach == selector.Slotted:
		x.slotted = append(x.slotted, e)
		return
	case reach == selector.Parts:
		x.parts = append(x.parts, e)
		return
	case reach == selector.OwnTreeOrHost || s.scope != nil:
		x.host = append(x.host, e)
	}
	keys := c.Keys()
	if keys == nil {
		x.universal = append(x.universal, e)
	}
	for _, key := range keys {
		key = x.fold(key)
		x.buckets[key] = append(x.buckets[key], e)
	}
}

func (x *index) note(c *selector.Complex) {
	x.selectors = append(x.selectors, c)
	c.Features(func(f selector.Feature, _ bool) {
		if f.Kind == selector.ID {
			x.ids[x.fold(f).Name] = true
		}
	})
}
