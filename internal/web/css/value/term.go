// Package value holds the data types of CSS values: numbers with units, math functions and colours. It parses them by
// grammars in the standards' own notation, computes them and serializes them. It imports ascii and css/syntax.
//
// https://drafts.csswg.org/css-values-4/
package value

import (
	"slices"
	"strings"

	"wraith/internal/web/css/syntax"
)

// Kind is the type of a Term.
type Kind uint8

// The kinds of Term.
const (
	Keyword   Kind = iota // Text, in lower case
	Name                  // Text: an identifier that the author chose
	String                // Text
	URL                   // Text
	Numeric               // Number, and in Text its unit in lower case, "%" or ""
	Math                  // the function or operator Text, of Args
	ColorTerm             // Color
	Function              // Text(Args)
	Separator             // Text is "," or "/"
	LineNames             // [Args]
	Verbatim              // Text is source that is kept as it was written
	Capture               // Args is the value that a shorthand gives to the property Text
)

// Term is a part of a value.
type Term struct {
	Kind Kind
	// nonNegative and integer are what the place of a math function demands of its result. An integer keeps all its digits.
	nonNegative, integer bool
	Number               float64
	Text                 string
	Args                 List
	Color                *Color
}

// List is a value. It is immutable, so that sheets and styles can share it.
type List []Term

// Word returns the value that is one keyword.
func Word(keyword string) List { return List{{Text: keyword}} }

// Quantity returns the value that is one number with a unit.
func Quantity(n float64, unit string) List { return List{{Kind: Numeric, Number: n, Text: unit}} }

// Is reports whether t is the keyword.
func (t *Term) Is(keyword string) bool { return t.Kind == Keyword && t.Text == keyword }

// In reports whether t is a plain number with the unit.
func (t *Term) In(unit string) bool { return t.Kind == Numeric && t.Text == unit }

// IsQuantity reports whether t is a number, with or without a unit, or a math function.
func (t *Term) IsQuantity() bool { return t.Kind == Numeric || t.Kind == Math }

// Keyword returns the keyword that is all of l, or "".
func (l List) Keyword() string {
	if len(l) == 1 && l[0].Kind == Keyword {
		return l[0].Text
	}
	return ""
}

// Has reports whether the keyword is one of the terms of l.
func (l List) Has(keyword string) bool {
	return slices.ContainsFunc(l, func(t Term) bool { return t.Is(keyword) })
}

// Split cuts l at each separator, "," or "/".
func (l List) Split(separator string) []List {
	var parts []List
	start := 0
	for i := range l {
		if l[i].Kind == Separator && l[i].Text == separator {
			parts = append(parts, l[start:i:i])
			start = i + 1
		}
	}
	return append(parts, l[start:])
}

// Join is the reverse of Split.
func Join(parts []List, separator string) List {
	var l List
	for i, part := range parts {
		if i > 0 {
			l = append(l, Term{Kind: Separator, Text: separator})
		}
		l = append(l, part...)
	}
	return l
}

// Map returns l with each term for which change returns a replacement replaced, at any depth of functions.
func (l List) Map(change func(*Term) (Term, bool)) List {
	out, _ := l.mapped(change)
	return out
}

func (l List) mapped(change func(*Term) (Term, bool)) (out List, changed bool) {
	out = l
	for i := range l {
		t, ok := change(&l[i])
		if !ok && l[i].Kind == Function {
			t = l[i]
			t.Args, ok = t.Args.mapped(change)
		}
		if !ok {
			continue
		}
		if !changed {
			out, changed = slices.Clone(l), true
		}
		out[i] = t
	}
	return out, changed
}

// String serializes l.
//
// https://drafts.csswg.org/cssom/#serializing-css-values
func (l List) String() string {
	if len(l) == 1 {
		return l[0].String()
	}
	var b strings.Builder
	for i := range l {
		if i > 0 && (l[i].Kind != Separator || l[i].Text != ",") {
			b.WriteByte(' ')
		}
		b.WriteString(l[i].String())
	}
	return b.String()
}

func (t *Term) String() string {
	switch t.Kind {
	case Name:
		return syntax.Escape(t.Text)
	case String:
		return syntax.Quote(t.Text)
	case URL:
		return syntax.QuoteURL(t.Text)
	case Numeric:
		return formatNumeric(t)
	case Math:
		return formatMath(t)
	case ColorTerm:
		return t.Color.String()
	case Function:
		return t.Text + "(" + t.Args.String() + ")"
	case LineNames:
		return "[" + t.Args.String() + "]"
	case Capture:
		return t.Args.String()
	default:
		return t.Text
	}
}
