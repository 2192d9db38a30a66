package css

import (
	"cmp"
	"maps"
	"slices"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/selector"
	"wraith/internal/web/css/sheet"
	"wraith/internal/web/css/syntax"
	"wraith/internal/web/dom"
)

// invalidation is what a document knows of the ways in which its styles can go stale.
type invalidation struct {
	generation, resets uint64
	// features are those that selectors mention, and say whether one is looked for on siblings. Those of the
	// unscanned indexes are added at the first mutation, which many pages never have.
	features  map[selector.Feature]bool
	unscanned []*index
	changed   []*dom.Node
	restyled  func(root *dom.Node)
	answers
}

type observer struct{ d *Document }

func (observer) Flag(element *dom.Node, flag dom.State) {
	s := slotOf(element)
	if s.testedStates |= flag; element.HasState(flag) {
		s.seenStates |= flag
	}
}

func (observer) Structure(parent *dom.Node, how selector.Structure) {
	s := slotOf(parent)
	if s.structure |= how; how == selector.Emptiness && parent.FirstElementChild() == nil {
		s.flags |= hadNoElements
	}
}

// Refresh comes before styles are read. It forgets those that rest on an answer that has changed.
func (d *Document) Refresh() {
	if former := d.formerProperties; former != nil {
		if d.formerProperties = nil; !maps.Equal(former, d.definitionsIn(d.doc.Node).properties) {
			d.tiers = [tierCount]tier{}
		}
	}
	d.recheck()
}

// TakeChanged returns the roots of the subtrees in which what Style returns may have changed since the last
// call. They may repeat, nest or have left the document. Where Style returns the same pointer as before,
// nothing has changed. Insertions and removals are not reported.
func (d *Document) TakeChanged() []*dom.Node {
	d.Refresh()
	changed := d.changed
	d.changed = nil
	return changed
}

// maxChanged is how many changed subtrees are listed, before the whole document stands for them.
const maxChanged = 1 << 12

// forget drops the styles of a node and of all below it.
func (d *Document) forget(node *dom.Node) {
	if node == nil {
		return
	}
	if d.restyled != nil {
		d.restyled(node)
	}
	if !forgetBelow(node) {
		return
	}
	if len(d.changed) == maxChanged || node == d.doc.Node {
		d.changed, node = nil, d.doc.Element()
	}
	d.changed = append(d.changed, node)
}

// forgetBelow reports whether a style of the standard tier was among those forgotten.
func forgetBelow(node *dom.Node) (hadStandard bool) {
	s := existingSlot(node)
	if s == nil || s.flags&styled == 0 {
		return false
	}
	hadStandard = s.styles[standardTier] != nil
	s.before = cmp.Or(s.styles[standardTier], s.styles[visibilityTier], s.before)
	s.signatures, s.styles = [tierCount]*signature{}, [tierCount]*Style{}
	s.flags &^= styled | renderingKnown | unrendered | readsAttributes | hasFallback
	if root := node.ShadowRoot(); root != nil {
		hadStandard = forgetBelow(root) || hadStandard
	}
	for _, assigned := range node.AssignedNodes() {
		hadStandard = forgetBelow(assigned) || hadStandard
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		hadStandard = forgetBelow(child) || hadStandard
	}
	return hadStandard
}

// forgetAround forgets what may depend on a selector that an element has begun or ceased to match.
func (d *Document) forgetAround(element *dom.Node, onSiblings bool) {
	d.forget(element)
	if parent := element.Parent(); onSiblings && parent != nil && slotOf(parent).structure&selector.Siblings != 0 {
		for sibling := element.NextElementSibling(); sibling != nil; sibling = sibling.NextElementSibling() {
			d.forget(sibling)
		}
	}
}

func (d *Document) forgetChildren(parent *dom.Node) {
	slotOf(parent).structure &= selector.Emptiness
	for child := parent.FirstElementChild(); child != nil; child = child.NextElementSibling() {
		d.forget(child)
	}
}

// touch forgets what may depend on a feature that an element has gained or lost.
func (d *Document) touch(element *dom.Node, kind selector.FeatureKind, name string) {
	if d.features == nil {
		d.features = map[selector.Feature]bool{}
	}
	for _, x := range d.unscanned {
		for _, c := range x.selectors {
			c.Features(func(f selector.Feature, onSibling bool) {
				f = x.fold(f)
				d.features[f] = d.features[f] || onSibling
			})
		}
	}
	d.unscanned = nil
	if kind == selector.Attribute || d.quirks() {
		name = ascii.Lower(name)
	}
	if onSiblings, mentioned := d.features[selector.Feature{Kind: kind, Name: name}]; mentioned {
		d.noteChange(element)
		d.forgetAround(element, onSiblings)
	}
}

type watcher struct {
	dom.Indifferent
	d *Document
}

func (w watcher) Inserted(element, root *dom.Node) bool {
	d := w.d
	if mayOwnSheet(element) {
		d.ownerInserted(element, root)
	}
	if element == root && d.restyled != nil && element.IsConnected() {
		d.restyled(element)
	}
	if !element.IsConnected() || existingSlot(d.doc.Node) == nil {
		return false
	}
	d.noteChange(root.Parent())
	if element.Is("slot") {
		d.forget(hostOf(element))
	}
	s := existingSlot(element.Parent())
	if element != root || s == nil {
		return false
	}
	switch isLast := element.NextElementSibling() == nil; {
	case s.structure&selector.Following != 0 || s.structure&selector.Preceding != 0 && !isLast:
		d.forgetChildren(element.Parent())
	case s.structure&selector.Last != 0:
		d.forget(element.PreviousElementSibling())
	}
	return false
}

func (d *Document) ownerInserted(owner, inserted *dom.Node) {
	root := owner.Root()
	isSheet := isStyleElement(owner) || ascii.HasToken(ascii.Lower(owner.Attr("rel")), "stylesheet")
	if d.preferredSet == "" && root == d.doc.Node && isSheet && !isAlternate(owner) {
		d.preferredSet = owner.Attr("title")
	}
	if scope := existingScope(root); scope != nil && inserted.Root() == root && !slices.Contains(scope.owners, owner) {
		scope.sorted = scope.sorted && (len(scope.owners) == 0 || scope.owners[len(scope.owners)-1].Precedes(owner))
		scope.owners = append(scope.owners, owner)
	}
	if owner.FirstChild() != nil {
		d.styleTextChanged(owner)
	}
}

func (d *Document) styleTextChanged(style *dom.Node) {
	if !isStyleElement(style) || !style.IsConnected() {
		return
	}
	dropSheet(style)
	d.sheetsChanged(style.Root())
	if mayImport(style.ChildText()) {
		SheetOf(style) // starts to load now, so that the page waits for it
	}
}

func (w watcher) Removed(element, root, oldParent *dom.Node) {
	d := w.d
	if mayOwnSheet(element) {
		had := dropSheet(element)
		if scope := existingScope(oldParent.Root()); scope != nil && element.Root() == root {
			scope.owners = slices.DeleteFunc(scope.owners, func(owner *dom.Node) bool { return owner == element })
			if had {
				d.sheetsChanged(scope.root)
			}
		}
	}
	if watchesOf(element) != nil {
		d.noteUnwatched()
	}
	element.Style = nil
	if shadow := element.ShadowRoot(); shadow != nil && shadow.Style != nil {
		s := existingSlot(shadow)
		*s = slot{rare: s.rare}
		if scope := existingScope(shadow); scope != nil {
			scope.indexes = [tierCount]*index{}
		}
	}
	if !oldParent.IsConnected() {
		return
	}
	d.noteChange(oldParent)
	if element.Is("slot") {
		d.forget(hostOf(oldParent))
	}
	if s := existingSlot(oldParent); element != root || s == nil {
		return
	} else if s.structure&(selector.Preceding|selector.Following) != 0 {
		d.forgetChildren(oldParent)
	} else if s.structure&selector.Last != 0 {
		d.forget(oldParent.LastElementChild())
	}
}

func (w watcher) ChildrenChanged(parent *dom.Node) {
	d := w.d
	d.noteChange(parent)
	if parent.IsElement() {
		d.styleTextChanged(parent)
	}
	s := existingSlot(parent)
	if s == nil {
		return
	}
	if s.structure&selector.Emptiness != 0 && (s.flags&hadNoElements != 0 || parent.FirstElementChild() == nil) {
		s.structure &^= selector.Emptiness
		s.flags &^= hadNoElements
		d.forgetAround(parent, true)
	}
	if parent.Is("details") || s.flags&hasFallback != 0 || parent.ShadowRoot() != nil && parent.Shadow().ManualSlots {
		d.forget(parent)
	}
}

func (w watcher) AttributeChanged(element *dom.Node, change dom.AttrChange) {
	d := w.d
	if change.Name == "disabled" && change.WasPresent && element.Is("link") {
		rareOf(element).enabled = true
	}
	if !element.IsConnected() || existingSlot(d.doc.Node) == nil || change.Present == change.WasPresent && change.Value == change.Old {
		return
	}
	name := change.LocalName()
	d.touch(element, selector.Attribute, name)
	switch name {
	case "class":
		d.touchClasses(element, change.Old, change.Value)
		d.touchClasses(element, change.Value, change.Old)
	case "id":
		d.noteChange(element) // a form attribute may name it
		d.touch(element, selector.ID, change.Old)
		d.touch(element, selector.ID, change.Value)
	case "style", "part", "exportparts", "open":
		d.forget(element)
	case "slot":
		d.forget(element.Parent())
	default:
		d.noteChange(element)
		d.otherAttributeChanged(element, name)
	}
	if s := existingSlot(element); s != nil && s.flags&readsAttributes != 0 {
		d.forget(element)
	}
}

// touchClasses touches the classes of one list that are not in the other.
func (d *Document) touchClasses(element *dom.Node, list, other string) {
	for class, rest := syntax.NextWord(list); class != ""; class, rest = syntax.NextWord(rest) {
		if !ascii.HasToken(other, class) {
			d.touch(element, selector.Class, class)
		}
	}
}

func (d *Document) otherAttributeChanged(element *dom.Node, name string) {
	if name == "disabled" && element.Is("fieldset") || name == "type" && element.Is("input") {
		d.noteFarChange() // which controls are disabled, or in a radio group
	}
	switch {
	case name == "name" && element.Is("slot"):
		d.forget(hostOf(element))
	case name == "type" && isStyleElement(element):
		d.styleTextChanged(element)
	case name == "media" && mayOwnSheet(element):
		if s := SheetOf(element); s != nil {
			s.Media = sheet.ParseMediaList(element.Attr("media"))
			s.Changed()
		}
	case mayHint(element, name):
		d.forget(element)
	}
}

func (w watcher) StateChanged(element *dom.Node) {
	w.d.noteChange(element)
	s := existingSlot(element)
	if s == nil {
		return
	}
	if root := element.ShadowRoot(); root != nil && root.Style == nil {
		w.d.forget(element)
	}
	var now dom.State
	for flag := dom.State(1); flag != 0; flag <<= 1 {
		if element.HasState(flag & s.testedStates) {
			now |= flag
		}
	}
	if now != s.seenStates {
		s.seenStates = now
		w.d.forgetAround(element, true)
	}
}
