package css

import (
	"slices"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/sheet"
	"wraith/internal/web/dom"
	"wraith/internal/web/weburl"
)

// Sheet is a style sheet of a document.
//
// https://drafts.csswg.org/cssom/#css-style-sheets
type Sheet struct {
	// Owner is the <style> or <link> of the sheet, while it has one.
	Owner *dom.Node
	// Parent is the sheet that imports this one, by the rule OwnerRule.
	Parent    *Sheet
	OwnerRule *sheet.Rule
	// Href is nil for an inline or a constructed sheet.
	Href        *weburl.URL
	CrossOrigin bool
	Constructed bool
	Media       sheet.MediaList
	// Object belongs to the package cssom.
	Object any

	d          *Document
	base       *weburl.URL
	text       string
	contents   *sheet.Contents
	editable   bool
	wasAdopted bool
	disabled   bool
	imports    map[*sheet.Rule]*Sheet
	imported   int // how many sheets it has asked for, directly or not
	edits      uint64
}

// treeScope holds the sheets of a document's own tree or of a shadow tree.
type treeScope struct {
	root    *dom.Node
	owners  []*dom.Node // the <style> and <link> elements
	sorted  bool
	adopted []*Sheet
	indexes [tierCount]*index
	// resets is the document's count of them when the indexes were built.
	resets uint64
}

func scopeOf(root *dom.Node) *treeScope {
	rare := rareOf(root)
	if rare.scope == nil {
		rare.scope = &treeScope{root: root, sorted: true}
		for element := range root.Elements() {
			if mayOwnSheet(element) {
				rare.scope.owners = append(rare.scope.owners, element)
			}
		}
	}
	return rare.scope
}

func existingScope(root *dom.Node) *treeScope {
	if s := existingSlot(root); s != nil && s.rare != nil {
		return s.rare.scope
	}
	return nil
}

func isStyleElement(element *dom.Node) bool {
	return element.LocalName() == "style" && (element.Namespace() == dom.HTML || element.Namespace() == dom.SVG)
}

func mayOwnSheet(element *dom.Node) bool { return isStyleElement(element) || element.Is("link") }

// Sheets returns the sheets that the elements of a document or a shadow root own, in tree order.
func Sheets(root *dom.Node) (sheets []*Sheet) {
	scope := scopeOf(root)
	if !scope.sorted {
		slices.SortFunc(scope.owners, func(a, b *dom.Node) int {
			if a.Precedes(b) {
				return -1
			}
			return 1
		})
		scope.sorted = true
	}
	for _, owner := range scope.owners {
		if s := SheetOf(owner); s != nil {
			sheets = append(sheets, s)
		}
	}
	return sheets
}

// SheetOf returns the sheet of a <style> or a <link>, or nil.
func SheetOf(owner *dom.Node) *Sheet {
	if !owner.IsConnected() {
		return nil
	}
	rare := rareOf(owner)
	if kind := owner.Attr("type"); rare.sheet == nil && isStyleElement(owner) && (kind == "" || ascii.EqualFold(kind, "text/css")) {
		d := Of(owner.Document())
		d.own(owner, &Sheet{d: d, base: d.baseURL(), text: owner.ChildText()})
	}
	return rare.sheet
}

// inPreferredSet reports whether a sheet is for use, as far as its title and its link's "alternate" go.
//
// https://drafts.csswg.org/cssom/#add-a-css-style-sheet
func (s *Sheet) inPreferredSet() bool {
	if s.Owner == nil || rareOf(s.Owner).enabled {
		return true
	}
	if s.Title() == "" {
		return !isAlternate(s.Owner)
	}
	return s.Title() == s.d.preferredSet
}

func isAlternate(owner *dom.Node) bool {
	return owner.Is("link") && ascii.HasToken(ascii.Lower(owner.Attr("rel")), "alternate")
}

func (d *Document) own(owner *dom.Node, s *Sheet) {
	s.Owner, s.Media, rareOf(owner).sheet = owner, sheet.ParseMediaList(owner.Attr("media")), s
	s.loadImports()
}

// SetLinked gives a <link> the sheet that was fetched for it.
func (d *Document) SetLinked(link *dom.Node, text string, finalURL *weburl.URL, crossOrigin bool) {
	d.RemoveLinked(link)
	if link.IsConnected() {
		d.own(link, &Sheet{d: d, Href: finalURL, base: finalURL, text: text, CrossOrigin: crossOrigin})
		d.sheetsChanged(link.Root())
	}
}

// RemoveLinked takes away the sheet of a <link>.
func (d *Document) RemoveLinked(link *dom.Node) {
	if dropSheet(link) {
		d.sheetsChanged(link.Root())
	}
}

func dropSheet(owner *dom.Node) (had bool) {
	s := existingSlot(owner)
	if s == nil || s.rare == nil || s.rare.sheet == nil {
		return false
	}
	s.rare.sheet.Owner, s.rare.sheet = nil, nil
	return true
}

// NewSheet constructs an empty sheet, whose URLs are relative to base or, if that is nil, to the document's.
func (d *Document) NewSheet(base *weburl.URL) *Sheet {
	if base == nil {
		base = d.baseURL()
	}
	return &Sheet{d: d, base: base, Constructed: true}
}

// Adopted returns the adopted sheets of a document or a shadow root, for reading only.
func Adopted(root *dom.Node) []*Sheet { return scopeOf(root).adopted }

// Adopt replaces the adopted sheets of a document or a shadow root.
func Adopt(root *dom.Node, sheets []*Sheet) error {
	d, scope := Of(root.Document()), scopeOf(root)
	if slices.ContainsFunc(sheets, func(s *Sheet) bool { return !s.Constructed || s.d != d }) {
		return dom.Throw("NotAllowedError", "Only sheets that were constructed in this document can be adopted.")
	}
	for _, s := range sheets {
		s.wasAdopted = true
	}
	scope.adopted = sheets
	d.sheetsChanged(root)
	return nil
}

func (s *Sheet) rules() *sheet.Contents {
	if s.contents == nil {
		s.contents = sheet.Shared(s.text, s.d.quirks())
	}
	return s.contents
}

// Edit returns the sheet's rules as its own, no longer shared. Call Changed after changing them.
func (s *Sheet) Edit() *sheet.Contents {
	if s.editable {
		return s.contents
	}
	shared, loaded := s.contents, s.imports
	s.contents, s.editable, s.imports = sheet.Editable(s.text, s.d.quirks()), true, nil
	if s.Constructed {
		s.contents.Rules = slices.DeleteFunc(s.contents.Rules, func(r *sheet.Rule) bool { return r.Kind == sheet.Import })
	}
	if loaded != nil {
		s.imports = map[*sheet.Rule]*Sheet{}
		own := importRules(s.contents)
		for i, r := range importRules(shared) {
			if imported := loaded[r]; imported != nil && i < len(own) {
				s.imports[own[i]], imported.OwnerRule = imported, own[i]
			}
		}
	}
	return s.contents
}

// Replace gives a constructed sheet new text.
func (s *Sheet) Replace(text string) {
	s.text, s.contents, s.editable = text, nil, false
	s.Changed()
}

// Title returns the name of the set of alternative sheets that s belongs to, or "".
func (s *Sheet) Title() string {
	if s.Owner == nil || s.Owner.InShadowTree() {
		return ""
	}
	return s.Owner.Attr("title")
}

// Disabled reports whether the sheet is switched off.
func (s *Sheet) Disabled() bool { return s.disabled }

// SetDisabled switches the sheet off or on.
func (s *Sheet) SetDisabled(disabled bool) {
	if s.disabled != disabled {
		if s.Owner != nil {
			rareOf(s.Owner).enabled = true
		}
		s.disabled = disabled
		s.Changed()
	}
}

// Changed announces a change to the sheet's rules or media.
func (s *Sheet) Changed() {
	s.loadImports()
	for s.edits++; s.Parent != nil; s.edits++ {
		s = s.Parent
	}
	if s.Owner != nil {
		s.d.sheetsChanged(s.Owner.Root())
	} else if s.wasAdopted {
		s.d.reset() // any number of trees may have adopted it
	}
}

// RuleChanged announces that a rule was put in the sheet or taken out.
func (s *Sheet) RuleChanged(*sheet.Rule) { s.Changed() }

// Imported returns the sheet of an import rule, once that has loaded.
func (s *Sheet) Imported(r *sheet.Rule) *Sheet {
	if imported := s.imports[r]; imported != nil && imported.Href != nil {
		return imported
	}
	return nil
}

func importRules(c *sheet.Contents) (imports []*sheet.Rule) {
	for _, r := range c.Rules {
		if r.Kind == sheet.Import {
			imports = append(imports, r)
		} else if r.Kind != sheet.LayerStatement && r.Kind != sheet.Style || r.Kind == sheet.Style && r.Selectors() != nil {
			break
		}
	}
	return imports
}

func mayImport(text string) bool {
	return strings.Contains(text, "@import") || strings.Contains(text, "@IMPORT")
}

// maxImports is how many sheets one <style> or <link> may import, directly or not.
const maxImports = 1000

func (s *Sheet) loadImports() {
	if s.Constructed || s.d.options.Load == nil || !s.editable && !mayImport(s.text) {
		return
	}
	top := s
	for top.Parent != nil {
		top = top.Parent
	}
	for _, r := range importRules(s.rules()) {
		url, err := weburl.Parse(r.URL, s.base)
		if err != nil || s.imports[r] != nil || top.Owner == nil || top.imported == maxImports || s.descendsFrom(url) || !r.Condition.Holds(nil) {
			continue
		}
		if s.imports == nil {
			s.imports = map[*sheet.Rule]*Sheet{}
		}
		imported := &Sheet{d: s.d, Parent: s, OwnerRule: r}
		s.imports[r] = imported
		top.imported++
		s.d.options.Load(top.Owner, url, func(text string, finalURL *weburl.URL, ok bool) {
			if ok {
				imported.text, imported.Href, imported.base = text, finalURL, finalURL
				imported.CrossOrigin = weburl.IsHTTP(finalURL) && weburl.Origin(finalURL) != weburl.Origin(s.d.doc.URL)
				imported.Changed()
			}
		})
	}
}

func (s *Sheet) descendsFrom(url *weburl.URL) bool {
	return s != nil && (s.Href != nil && s.Href.Href(true) == url.Href(true) || s.Parent.descendsFrom(url))
}

// active returns the sheets that style a tree, in the order of the cascade.
func (scope *treeScope) active() []*Sheet {
	return slices.DeleteFunc(append(Sheets(scope.root), scope.adopted...), func(s *Sheet) bool {
		return s.disabled || !s.inPreferredSet() || !s.d.Matches(s.Media)
	})
}

func (d *Document) sheetsChanged(root *dom.Node) {
	if root == d.doc.Node {
		d.rematch()
	} else if scope := existingScope(root); scope != nil && root.Host() != nil {
		scope.indexes = [tierCount]*index{}
		d.forget(root.Host())
	}
}
