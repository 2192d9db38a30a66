package css

import (
	"slices"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/selector"
	"wraith/internal/web/css/sheet"
	"wraith/internal/web/css/syntax"
	"wraith/internal/web/dom"
)

// Pseudo names a pseudo-element, or with Self an element itself.
type Pseudo uint8

// The pseudo-elements that are styled.
const (
	Self Pseudo = iota
	Before
	After
	Marker
	Placeholder
	FirstLetter
	FirstLine
	Backdrop
	FileSelectorButton
	Selection
	// Unstyled stands for any other, to which no rule applies.
	Unstyled
)

// PseudoNamed returns the pseudo-element with a name, which has no colons, or Self for "".
func PseudoNamed(name string) (Pseudo, bool) {
	switch name {
	case "":
		return Self, true
	case "-webkit-input-placeholder":
		return Placeholder, true
	case "-webkit-file-upload-button":
		return FileSelectorButton, true
	}
	i := syntax.WordIndex("before after marker placeholder first-letter first-line backdrop file-selector-button selection", name)
	return Pseudo(i + 1), i >= 0
}

// signature stands for all elements that have the same tag, id and classes, and whose ancestors have too.
// Most selectors cannot tell such elements apart, so they are matched once for all of them.
type signature struct {
	index *index
	// lineage holds the features of the elements and of their ancestors.
	lineage selector.Filter
	static  *match
	// dynamic entries have to be tried on each element.
	dynamic []*entry
}

type signatureKey struct {
	parent         *signature
	tag, id, class string
	namespace      dom.Namespace
}

// match is a set of entries that matched, as a path in a tree, so that equal sets are one pointer.
type match struct {
	matchKey
	pseudos  uint16 // a bit for each Pseudo that an entry styles
	cascaded []*cascaded
}

type matchKey struct {
	parent *match
	entry  *entry
	// depth orders trees: 0 is the element's own, those around it are negative and those inside it positive.
	depth int
}

func (t *tier) extend(m *match, e *entry, depth int) *match {
	key := matchKey{m, e, depth}
	next := t.matches[key]
	if next == nil {
		next = &match{matchKey: key, pseudos: m.pseudos | 1<<e.pseudo}
		t.matches[key] = next
	}
	return next
}

func hostOf(element *dom.Node) *dom.Node {
	if !element.InShadowTree() {
		return nil
	}
	return element.Root().Host()
}

func (d *Document) parentSignature(element *dom.Node, id tierID) *signature {
	parent := element.Parent()
	if parent.IsElement() {
		return d.signature(parent, id)
	}
	markStyled(parent)
	return &d.index(parent, id).top
}

func (d *Document) signature(element *dom.Node, id tierID) *signature {
	s := slotOf(element)
	if s.signatures[id] != nil {
		return s.signatures[id]
	}
	key := signatureKey{parent: d.parentSignature(element, id), tag: element.LocalName(), class: element.Attr("class"), namespace: element.Namespace()}
	x := key.parent.index
	if name := element.Attr("id"); name != "" && x.ids[x.fold(selector.Feature{Name: name}).Name] {
		key.id = name
	}
	t := d.tier(id)
	found := t.signatures[key]
	if found == nil {
		found = d.newSignature(element, key, t)
		t.signatures[key] = found
	}
	s.signatures[id] = found
	s.flags |= styled
	return found
}

func (d *Document) newSignature(element *dom.Node, key signatureKey, t *tier) *signature {
	x := key.parent.index
	s := &signature{index: x, lineage: key.parent.lineage, static: t.none}
	d.matcher.Host, d.matcher.Scope = hostOf(element), nil
	try := func(entries []*entry) {
		for _, e := range entries {
			switch {
			case !key.parent.lineage.Covers(&e.ancestors):
			case !e.static:
				s.dynamic = append(s.dynamic, e)
			case d.matcher.MatchesOrigin(e.selector, element):
				s.static = t.extend(s.static, e, 0)
			}
		}
	}
	have := func(kind selector.FeatureKind, name string) {
		f := x.fold(selector.Feature{Kind: kind, Name: name})
		s.lineage.Add(f)
		try(x.buckets[f])
	}
	try(x.universal)
	have(selector.Tag, ascii.Lower(key.tag))
	if key.id != "" {
		have(selector.ID, key.id)
	}
	for class, rest := syntax.NextWord(key.class); class != ""; class, rest = syntax.NextWord(rest) {
		have(selector.Class, class)
	}
	return s
}

// match finds all that applies to an element and its pseudo-elements.
func (d *Document) match(element *dom.Node, id tierID) *match {
	s := d.signature(element, id)
	r := matching{d: d, id: id, tier: d.tier(id), element: element, found: s.static}
	host := hostOf(element)
	for _, e := range s.dynamic {
		r.try(e, host, element, 0)
	}
	hinted := id == standardTier && (element.Is("td") || element.Is("th"))
	attrs := element.Attrs()
	for i := range attrs {
		name := attrs[i].Name
		if attrs[i].Namespace() != "" {
			name = attrs[i].LocalName()
		}
		for _, e := range s.index.buckets[selector.Feature{Kind: selector.Attribute, Name: ascii.Lower(name)}] {
			if s.lineage.Covers(&e.ancestors) {
				r.try(e, host, element, 0)
			}
		}
		if name == "style" {
			r.add(d.inlineEntry(element, attrs[i].Value))
		}
		hinted = hinted || mayHint(element, name)
	}
	if hinted {
		r.add(d.blockEntry(blockKey{hintOrigin, hints(element)}))
	}
	if d.doc.HasShadows() {
		r.acrossTrees(host)
	}
	return r.found
}

type matching struct {
	d       *Document
	id      tierID
	tier    *tier
	element *dom.Node
	found   *match
}

func (r *matching) add(e *entry) {
	if e.block.Groups&r.id.group() != 0 {
		r.found = r.tier.extend(r.found, e, 0)
	}
}

// try adds e, which belongs to the tree of host, if its selector matches subject.
func (r *matching) try(e *entry, host, subject *dom.Node, depth int) {
	m := &r.d.matcher
	m.Host, m.Scope = host, nil
	var matches bool
	if e.scope == nil {
		matches = m.MatchesOrigin(e.selector, subject)
	} else {
		matches = r.inScope(e.scope, subject, func(root *dom.Node) bool {
			m.Scope = root
			return m.MatchesOrigin(e.selector, subject)
		})
	}
	// An element can be its pseudo-element's container, but not in the tiers that say whether it is one.
	orSelf := e.pseudo != Self && r.id == standardTier
	if matches && !slices.ContainsFunc(e.containers, func(c *sheet.Rule) bool { return !r.d.containerHolds(c, r.element, orSelf) }) {
		r.found = r.tier.extend(r.found, e, depth)
	}
}

// inScope reports whether test holds for some root of a scope that element is in.
func (r *matching) inScope(scope *ruleScope, element *dom.Node, test func(root *dom.Node) bool) bool {
	if scope == nil {
		return test(nil)
	}
	m := &r.d.matcher
	for root := element; root != nil; root = root.ParentOrHost() {
		isRoot := r.inScope(scope.outer, element, func(outerRoot *dom.Node) bool {
			m.Scope = outerRoot
			return root == scope.root && scope.start == nil || root.IsElement() && m.Matches(scope.start, root)
		})
		for node := element; isRoot && node != root; node = node.ParentOrHost() {
			m.Scope = root
			isRoot = !node.IsElement() || !m.Matches(scope.end, node)
		}
		if isRoot && test(root) {
			return true
		} else if root == m.Host {
			break
		}
	}
	return false
}

// acrossTrees adds the rules of other trees: ::slotted(), :host and ::part().
func (r *matching) acrossTrees(host *dom.Node) {
	d, depth := r.d, 1
	for slot := r.element.AssignedSlot(); slot != nil; slot, depth = slot.AssignedSlot(), depth+1 {
		for _, e := range d.index(slot.Root(), r.id).slotted {
			if d.matcher.MatchesSlotted(e.selector, r.element) {
				r.try(e, hostOf(slot), slot, depth)
			}
		}
	}
	if root := r.element.ShadowRoot(); root != nil {
		for _, e := range d.index(root, r.id).host {
			r.try(e, r.element, r.element, depth)
		}
	}
	if host == nil || !r.element.HasAttr("part") {
		return
	}
	names := ascii.Fields(r.element.Attr("part"))
	r.parts(host.ShadowRoot(), host, names, 0)
	for depth := -1; host != nil && len(names) > 0; host, depth = hostOf(host), depth-1 {
		r.parts(host.Root(), host, names, depth)
		names = exportedParts(host, names)
	}
}

func (r *matching) parts(root, host *dom.Node, names []string, depth int) {
	for _, e := range r.d.index(root, r.id).parts {
		if r.d.matcher.Host = nil; r.d.matcher.MatchesPart(e.selector, r.element, names) {
			r.try(e, root.Host(), host, depth)
		}
	}
}

func exportedParts(host *dom.Node, names []string) (exported []string) {
	for mapping := range strings.SplitSeq(host.Attr("exportparts"), ",") {
		inner, outer, renamed := strings.Cut(mapping, ":")
		if !renamed {
			outer = inner
		}
		if slices.Contains(names, ascii.Trim(inner)) {
			exported = append(exported, ascii.Trim(outer))
		}
	}
	return exported
}
