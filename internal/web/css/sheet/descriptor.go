package sheet

import (
	"slices"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/syntax"
	"wraith/internal/web/css/value"
)

// Descriptor is a declaration in an at-rule that defines something, such as @font-face.
type Descriptor struct {
	Name string
	// Text is its source. Most are never read, so Rule.Descriptor parses on demand.
	Text string
}

// CounterStyleDescriptors are those of @counter-style.
const CounterStyleDescriptors = "system symbols additive-symbols negative prefix suffix range pad speak-as fallback"

// descriptorDefinition returns the grammar of a descriptor, or "" if rules of that kind have no such one.
func descriptorDefinition(kind Kind, name string) string {
	switch {
	case kind == FontFace && name == "font-family":
		return "<family-name>"
	case kind == FontFace && name == "src":
		return "[ <url> [ format( <any> ) ]? [ tech( <any> ) ]? | local( <family-name> ) ]#"
	case kind == FontFace && name == "font-weight":
		return "auto | [ normal | bold | <weight> ]{1,2}"
	case kind == FontFace && name == "font-style":
		return "auto | normal | italic | oblique <angle>{0,2}"
	case kind == Page && name == "size":
		return "<length+>{1,2} | auto | [ a3 | a4 | a5 | b4 | b5 | jis-b4 | jis-b5 | letter | legal | ledger ] || [ portrait | landscape ]"
	case kind == Page && name == "page-orientation":
		return "upright | rotate-left | rotate-right"
	case kind == Property && name == "syntax":
		return "<string>"
	case kind == Property && name == "inherits":
		return "true | false"
	case kind == Property && name == "initial-value",
		kind == FontFace && ascii.HasToken("font-stretch font-display font-variant unicode-range font-feature-settings "+
			"font-variation-settings size-adjust ascent-override descent-override line-gap-override", name),
		kind == CounterStyle && ascii.HasToken(CounterStyleDescriptors, name),
		kind == FontPaletteValues && ascii.HasToken("font-family base-palette override-colors", name):
		return "<any>"
	}
	return ""
}

// HasDescriptor reports whether rules of a kind can have a descriptor.
func (k Kind) HasDescriptor(name string) bool { return descriptorDefinition(k, name) != "" }

func (r *Rule) parseDescriptor(name, text string) value.List {
	definition := descriptorDefinition(r.Kind, name)
	if definition == "" {
		return nil
	}
	if parsed, ok := value.Compile(definition, nil).Parse(syntax.Parse(text), false); ok {
		return parsed
	}
	return nil
}

// SetDescriptors replaces the rule's descriptors with those in text.
func (r *Rule) SetDescriptors(text string) {
	r.Descriptors = nil
	for item := range syntax.Contents(text) {
		name := ascii.Lower(item.Name)
		switch {
		case item.Kind != syntax.Declaration || item.Important:
		case r.Contents.eager:
			r.SetDescriptor(name, item.Text)
		default:
			r.Descriptors = append(r.Descriptors, Descriptor{name, item.Text})
		}
	}
}

// SetDescriptor sets a descriptor if text is valid, and removes it if text is empty.
func (r *Rule) SetDescriptor(name, text string) {
	if text == "" || r.parseDescriptor(name, text) != nil {
		r.Descriptors = slices.DeleteFunc(r.Descriptors, func(d Descriptor) bool { return d.Name == name })
		if text != "" {
			r.Descriptors = append(r.Descriptors, Descriptor{name, text})
		}
	}
}

// Descriptor returns the value of a descriptor, or nil.
func (r *Rule) Descriptor(name string) value.List {
	for _, d := range slices.Backward(r.Descriptors) {
		if d.Name != name {
			continue
		}
		if parsed := r.parseDescriptor(name, d.Text); parsed != nil {
			return parsed
		}
	}
	return nil
}

// Registration is what @property or CSS.registerProperty says of a custom property.
type Registration struct {
	// Grammar is nil if any value will do.
	Grammar    *value.Grammar
	Inherits   bool
	Initial    string
	HasInitial bool
}

// Registration returns what a property rule registers, or nil if it is invalid.
func (r *Rule) Registration() *Registration {
	definition, inherits, initial := r.Descriptor("syntax"), r.Descriptor("inherits"), r.Descriptor("initial-value")
	if definition == nil || inherits == nil {
		return nil
	}
	return Register(definition[0].Text, inherits.Has("true"), initial.String(), initial != nil)
}

// Register checks a registration, and returns nil if it is invalid.
//
// https://drafts.css-houdini.org/css-properties-values-api/#syntax-strings
func Register(definition string, inherits bool, initial string, hasInitial bool) *Registration {
	r := &Registration{Inherits: inherits, Initial: ascii.Trim(initial), HasInitial: hasInitial}
	if ascii.Trim(definition) == "*" {
		return r
	}
	components := strings.Split(definition, "|")
	for i, component := range components {
		components[i] = ascii.Trim(component)
		name := components[i]
		if strings.HasSuffix(name, "+") || strings.HasSuffix(name, "#") {
			name = name[:len(name)-1]
		}
		if !ascii.HasToken(registrableTypes, name) && (name == "" || name != components[i] || syntax.Escape(name) != name) {
			return nil
		}
	}
	r.Grammar = value.Compile(strings.Join(components, " | "), nil)
	if _, ok := r.Grammar.Parse(syntax.Parse(initial), false); !ok {
		return nil
	}
	return r
}

const registrableTypes = "<length> <number> <percentage> <length-percentage> <color> <image> <url> <integer> <angle> <time> " +
	"<resolution> <transform-function> <transform-list> <custom-ident> <string>"
