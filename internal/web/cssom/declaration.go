package cssom

import (
	"slices"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css"
	"wraith/internal/web/css/property"
	"wraith/internal/web/css/sheet"
	"wraith/internal/web/dom"
)

// Declaration is https://drafts.csswg.org/cssom/#the-cssstyledeclaration-interface.
type Declaration struct {
	// Wrapper belongs to the bindings.
	Wrapper any
	// Rule is nil unless the block is a rule's.
	Rule *Rule
	Block
}

// Block is where a Declaration's properties are. The names of those that are not custom are in lower case.
type Block interface {
	Length() int
	// Item returns the name at an index, or "".
	Item(index int) string
	Text() string
	SetText(text string) error
	get(name string) string
	isImportant(name string) bool
	// set removes the property if text is empty.
	set(name, text string, important bool) error
}

func normalName(name string) string {
	if strings.HasPrefix(name, "--") {
		return name
	}
	return ascii.Lower(name)
}

// Value serializes the value of a property.
func (d *Declaration) Value(name string) string { return d.get(normalName(name)) }

// Priority returns "important" or "".
func (d *Declaration) Priority(name string) string {
	if d.isImportant(normalName(name)) {
		return "important"
	}
	return ""
}

// Set is https://drafts.csswg.org/cssom/#dom-cssstyledeclaration-setproperty.
func (d *Declaration) Set(name, text, priority string) error {
	if priority != "" && text != "" && !ascii.EqualFold(priority, "important") {
		return nil
	}
	return d.set(normalName(name), text, priority != "")
}

// Remove removes a property, and returns the value that it had.
func (d *Declaration) Remove(name string) (string, error) { return d.Value(name), d.Set(name, "", "") }

// PropertyOf returns the property or descriptor that an attribute such as fontSize stands for.
func (d *Declaration) PropertyOf(attribute string) (string, bool) {
	name := dashed(attribute)
	if d.Rule != nil && d.Rule.Kind.HasDescriptor(name) {
		return name, true
	}
	return name, property.Named(name) != nil && (name == attribute || !strings.Contains(attribute, "-")) && !strings.HasPrefix(attribute, "css")
}

// https://drafts.csswg.org/cssom/#idl-attribute-to-css-property
func dashed(attribute string) string {
	name := make([]byte, 0, 48)
	if strings.HasPrefix(attribute, "webkit") && !strings.Contains(attribute, "-") {
		name = append(name, '-')
	}
	for _, c := range []byte(attribute) {
		if ascii.IsUpper(c) {
			name = append(name, '-', c+'a'-'A')
		} else {
			name = append(name, c)
		}
	}
	return string(name)
}

// Attributes returns the attributes in camel case that stand for properties.
func Attributes() []string {
	names := slices.Clone(property.Aliases())
	for _, p := range property.All() {
		names = append(names, p.Name)
	}
	for i, name := range names {
		names[i] = property.Camel(strings.TrimPrefix(name, "-"))
	}
	slices.Sort(names)
	return names
}

// declared is a Block of declarations that belong to something else.
type declared struct {
	load   func() *property.Declarations
	store  func(property.Declarations)
	quirks func() bool
	// admits may refuse a declaration. It may be nil.
	admits func(property.Declaration) bool
}

func (b declared) Length() int                  { return len(*b.load()) }
func (b declared) Item(index int) string        { return itemOf(*b.load(), index).Name }
func (b declared) Text() string                 { return b.load().String() }
func (b declared) get(name string) string       { return b.load().Get(name) }
func (b declared) isImportant(name string) bool { return b.load().IsImportant(name) }

func (b declared) admitted(list []property.Declaration) []property.Declaration {
	if b.admits == nil {
		return list
	}
	return slices.DeleteFunc(list, func(d property.Declaration) bool { return !b.admits(d) })
}

func (b declared) SetText(text string) error {
	b.store(b.admitted(property.ParseBlock(text, b.quirks()).Declarations()))
	return nil
}

func (b declared) set(name, text string, important bool) error {
	list := b.load()
	if text == "" && list.Remove(name) || text != "" && list.Set(b.admitted(property.Parse(name, text, b.quirks())), important) {
		b.store(*list)
	}
	return nil
}

// Inline returns a block for an element's style attribute.
func Inline(element *dom.Node) *Declaration {
	var list property.Declarations
	var source string // of list
	quirks := func() bool { return element.Document().Mode == dom.Quirks }
	return &Declaration{Block: declared{
		quirks: quirks,
		load: func() *property.Declarations {
			if text := element.Attr("style"); text != source {
				list, source = property.ParseBlock(text, quirks()).Declarations(), text
			}
			return &list
		},
		store: func(changed property.Declarations) { list, source = changed, css.SetInline(element, changed) },
	}}
}

// Style returns a block for the declarations or descriptors of a rule.
func (r *Rule) Style() *Declaration {
	if r.Block == nil {
		return &Declaration{Rule: r, Block: descriptors{r}}
	}
	list, quirks := r.Block.Declarations(), r.Block.Quirks
	block := declared{
		quirks: func() bool { return quirks },
		load:   func() *property.Declarations { return &list },
		store: func(changed property.Declarations) {
			list, r.Block = changed, changed.Block()
			r.Changed()
		},
		admits: r.Admits,
	}
	if r.Kind == sheet.Page {
		return &Declaration{Rule: r, Block: pageBlock{descriptors{r}, block}}
	}
	return &Declaration{Rule: r, Block: block}
}

// descriptors is the Block of a rule such as @font-face.
type descriptors struct{ rule *Rule }

func (b descriptors) Length() int            { return len(b.rule.Descriptors) }
func (b descriptors) Item(index int) string  { return itemOf(b.rule.Descriptors, index).Name }
func (b descriptors) Text() string           { return b.rule.DeclarationText() }
func (b descriptors) get(name string) string { return b.rule.Descriptor(name).String() }
func (descriptors) isImportant(string) bool  { return false }

func (b descriptors) SetText(text string) error {
	b.rule.SetDescriptors(text)
	b.rule.Changed()
	return nil
}

func (b descriptors) set(name, text string, _ bool) error {
	b.rule.SetDescriptor(name, text)
	b.rule.Changed()
	return nil
}

// pageBlock is the Block of @page, which has descriptors and then properties.
type pageBlock struct {
	descriptors
	properties declared
}

func (b pageBlock) holderOf(name string) Block {
	if sheet.Page.HasDescriptor(name) {
		return b.descriptors
	}
	return b.properties
}

func (b pageBlock) Length() int                  { return b.descriptors.Length() + b.properties.Length() }
func (b pageBlock) get(name string) string       { return b.holderOf(name).get(name) }
func (b pageBlock) isImportant(name string) bool { return b.properties.isImportant(name) }

func (b pageBlock) Item(index int) string {
	return b.descriptors.Item(index) + b.properties.Item(index-b.descriptors.Length())
}

func (b pageBlock) SetText(text string) error {
	b.rule.SetDescriptors(text)
	return b.properties.SetText(text)
}

func (b pageBlock) set(name, text string, important bool) error {
	return b.holderOf(name).set(name, text, important)
}
