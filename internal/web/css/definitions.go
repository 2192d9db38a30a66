package css

import (
	_ "embed"

	"wraith/internal/web/css/sheet"
	"wraith/internal/web/dom"
	"wraith/internal/web/weburl"
)

// Definition is an at-rule that applies, with the URL that its own are relative to.
type Definition struct {
	*sheet.Rule
	Base *weburl.URL
}

// definitions holds the at-rules of a tree that define things for the others to use.
type definitions struct {
	properties map[string]*sheet.Rule
	registered map[string]*sheet.Registration
	keyframes  map[string]*sheet.Rule
	fontFaces  []Definition
}

func (d *Document) definitionsIn(root *dom.Node) *definitions {
	if root == d.doc.Node && d.definition != nil {
		return d.definition
	}
	found := &definitions{properties: map[string]*sheet.Rule{}, registered: map[string]*sheet.Registration{}, keyframes: map[string]*sheet.Rule{}}
	walker{d: d, root: root, visit: func(r *sheet.Rule, s *setting) {
		switch r.Kind {
		case sheet.Property:
			found.properties[r.Name] = r
		case sheet.Keyframes:
			found.keyframes[r.Name] = r
		case sheet.FontFace:
			found.fontFaces = append(found.fontFaces, Definition{r, s.base})
		default:
		}
	}}.sheets(scopeOf(root).active(), new(layer))
	if root == d.doc.Node {
		found.fontFaces = append(found.fontFaces, d.addedFonts...)
		d.definition = found
	}
	return found
}

// FontFaces returns the document's @font-face rules. It returns the same slice until a sheet changes.
func (d *Document) FontFaces() []Definition { return d.definitionsIn(d.doc.Node).fontFaces }

// SetAddedFonts replaces the font faces that scripts have added to those of the sheets.
func (d *Document) SetAddedFonts(faces []Definition) {
	d.addedFonts, d.definition = faces, nil
	d.generation++
}

// Keyframes returns the @keyframes rule that a name means for an element, or nil.
func Keyframes(element *dom.Node, name string) *sheet.Rule {
	d := Of(element.Document())
	for node := element; node != nil && node.IsConnected(); node = node.Root().Host() {
		if r := d.definitionsIn(node.Root()).keyframes[name]; r != nil {
			return r
		}
	}
	return nil
}

func (d *Document) registration(name string) *sheet.Registration {
	if r := d.registered[name]; r != nil {
		return r
	}
	found := d.definitionsIn(d.doc.Node)
	if r := found.properties[name]; r != nil && found.registered[name] == nil {
		found.registered[name] = r.Registration()
	}
	return found.registered[name]
}
