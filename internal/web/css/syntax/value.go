package syntax

import (
	"strings"

	"wraith/internal/web/ascii"
)

// MaxDepth is how deep brackets, functions and rules may nest. What lies deeper is invalid.
const MaxDepth = 128

// Kind is the type of a component value.
type Kind uint8

// The kinds of Value.
const (
	Bad Kind = iota // a broken string or URL, a stray closing bracket, or nesting past MaxDepth
	Ident
	Function
	AtKeyword
	Hash
	String
	URL // url() without quotes
	Delim
	Number
	Percentage
	Dimension
	Parens
	Brackets
	Braces
)

// Value is a component value. White space is not a value, but a mark on the value that follows it.
type Value struct {
	Kind        Kind
	SpaceBefore bool
	Integer     bool // a numeric value written without a fraction or an exponent
	Signed      bool // a numeric value written with + or -
	IsID        bool // a Hash that is a valid identifier
	Number      float64
	// Text is the unescaped name, string, URL, unit or delimiter. Commas, colons and semicolons are Delims.
	Text     string
	Source   string
	Children []Value // of a function or a block
}

// Parse parses a list of component values.
func Parse(text string) []Value {
	t := tokenizer{src: text}
	return t.values(0, 0)
}

func closerOf(kind Kind) byte {
	switch kind {
	case Function, Parens:
		return ')'
	case Brackets:
		return ']'
	case Braces:
		return '}'
	default:
		return 0
	}
}

func (t *tokenizer) values(closer byte, depth int) []Value {
	var list []Value
	for {
		space := t.skipBlank()
		if t.pos == len(t.src) {
			return list
		}
		start := t.pos
		if closer != 0 && t.src[start] == closer {
			t.pos++
			return list
		}
		v := t.next()
		if inner := closerOf(v.Kind); inner != 0 && depth < MaxDepth {
			v.Children = t.values(inner, depth+1)
		} else if inner != 0 {
			v.Kind, t.pos = Bad, len(t.src)
		}
		v.SpaceBefore, v.Source = space, t.src[start:t.pos]
		list = append(list, v)
	}
}

// Is reports whether v is the identifier keyword, given in lower case, in any case.
func (v *Value) Is(keyword string) bool { return v.Kind == Ident && ascii.EqualFold(v.Text, keyword) }

// IsDelim reports whether v is the delimiter c.
func (v *Value) IsDelim(c byte) bool { return v.Kind == Delim && len(v.Text) == 1 && v.Text[0] == c }

// IsFunction reports whether v calls the function name, given in lower case.
func (v *Value) IsFunction(name string) bool {
	return v.Kind == Function && ascii.EqualFold(v.Text, name)
}

// Keyword returns an identifier in lower case, and "" for any other value.
func (v *Value) Keyword() string {
	if v.Kind != Ident {
		return ""
	}
	return ascii.Lower(v.Text)
}

// AsURL returns the address of a url(), quoted or not.
func (v *Value) AsURL() (string, bool) {
	if v.IsFunction("url") && len(v.Children) == 1 && v.Children[0].Kind == String {
		return v.Children[0].Text, true
	}
	return v.Text, v.Kind == URL
}

// Inner returns the source between the brackets of a function or a block.
func (v *Value) Inner() string {
	inner := v.Source[strings.IndexAny(v.Source, "([{")+1:]
	return strings.TrimSuffix(inner, string(closerOf(v.Kind)))
}

// Split cuts list at each top-level delimiter c. It returns at least one part.
func Split(list []Value, c byte) [][]Value {
	var parts [][]Value
	start := 0
	for i := range list {
		if list[i].IsDelim(c) {
			parts = append(parts, list[start:i])
			start = i + 1
		}
	}
	return append(parts, list[start:])
}

// Source returns the text of list, with single spaces between its values where there were any.
func Source(list []Value) string {
	var b strings.Builder
	for i := range list {
		if i > 0 && list[i].SpaceBefore {
			b.WriteByte(' ')
		}
		b.WriteString(list[i].Source)
	}
	return b.String()
}

// Contains reports whether test holds for some value of list, at any depth.
func Contains(list []Value, test func(*Value) bool) bool {
	for i := range list {
		if test(&list[i]) || Contains(list[i].Children, test) {
			return true
		}
	}
	return false
}

// NextWord returns the first of the words in s, which white space separates, and what follows it.
func NextWord(s string) (word, rest string) {
	start := 0
	for start < len(s) && ascii.IsSpace(s[start]) {
		start++
	}
	end := start
	for end < len(s) && !ascii.IsSpace(s[end]) {
		end++
	}
	return s[start:end], s[end:]
}

// WordIndex returns the place of word among the words in list, or -1.
func WordIndex(list, word string) int {
	for i := 0; len(list) >= len(word); i++ {
		var next string
		if next, list = NextWord(list); next == "" {
			break
		} else if next == word {
			return i
		}
	}
	return -1
}
