package syntax

import (
	"iter"
	"strings"

	"wraith/internal/web/ascii"
)

// ItemKind is the type of an Item.
type ItemKind uint8

// The kinds of Item.
const (
	Declaration ItemKind = iota
	QualifiedRule
	AtRule
	Debris // text that is none of these, and is to be ignored
)

// Item is a rule or a declaration in outline: its parts are still text, to be parsed if they are needed.
type Item struct {
	Kind      ItemKind
	Important bool
	HasBlock  bool
	Name      string // of a declaration or an at-rule, in the case in which it was written
	Text      string // a declaration's value, or a rule's prelude
	Block     string
}

// Rules yields the items at the top level of a style sheet.
func Rules(text string) iter.Seq[Item] { return items(text, false) }

// Contents yields the declarations and rules in the block of a style rule, or in a style attribute.
func Contents(text string) iter.Seq[Item] { return items(text, true) }

func items(text string, nested bool) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		t := tokenizer{src: text}
		for t.skipBlank(); t.pos < len(t.src); t.skipBlank() {
			switch rest := t.src[t.pos:]; {
			case nested && rest[0] == ';':
				t.pos++
			case !nested && strings.HasPrefix(rest, "<!--"):
				t.pos += 4
			case !nested && strings.HasPrefix(rest, "-->"):
				t.pos += 3
			case !yield(t.item(nested)):
				return
			}
		}
	}
}

func (t *tokenizer) item(nested bool) Item {
	if t.peek(0) == '@' && t.startsIdent(1) {
		t.pos++
		return t.rule(Item{Kind: AtRule, Name: t.name()}, true)
	}
	if start := t.pos; nested {
		if item, ok := t.declaration(); ok {
			return item
		}
		t.pos = start
	}
	item := t.rule(Item{Kind: QualifiedRule}, nested)
	if !item.HasBlock {
		item.Kind = Debris
	}
	return item
}

func (t *tokenizer) rule(item Item, endsAtSemicolon bool) Item {
	start := t.pos
	stop := t.skipTo(endsAtSemicolon, '{')
	item.Text = ascii.Trim(t.src[start:t.pos])
	t.skipByte()
	if stop == '{' {
		start = t.pos
		t.skipTo(false, '}')
		item.HasBlock, item.Block = true, t.src[start:t.pos]
		t.skipByte()
	}
	return item
}

func (t *tokenizer) skipByte() { t.pos = min(t.pos+1, len(t.src)) }

func (t *tokenizer) declaration() (Item, bool) {
	if !t.startsIdent(0) {
		return Item{}, false
	}
	item := Item{Name: t.name()}
	if t.skipBlank(); t.peek(0) != ':' {
		return Item{}, false
	}
	t.pos++
	t.skipBlank()
	start := t.pos
	if strings.HasPrefix(item.Name, "--") {
		t.skipTo(true, ';')
	} else if t.skipTo(true, '{') == '{' {
		return Item{}, false // a nested rule, such as a:hover {}
	}
	item.Text, item.Important = cutImportant(trimEnd(t.src[start:t.pos]))
	return item, true
}

// trimEnd removes the white space and comments that end s.
func trimEnd(s string) string {
	if s = ascii.Trim(s); !strings.HasSuffix(s, "*/") {
		return s
	}
	t, end := tokenizer{src: s}, 0
	for t.skipBlank(); t.pos < len(s); t.skipBlank() {
		t.next()
		end = t.pos
	}
	return s[:end]
}

func cutImportant(value string) (string, bool) {
	const word = "important"
	if n := len(value) - len(word); n > 0 && ascii.EqualFold(value[n:], word) {
		if rest, ok := strings.CutSuffix(trimEnd(value[:n]), "!"); ok {
			return trimEnd(rest), true
		}
	}
	return value, false
}

// skipTo advances to the first stop, or semicolon, that is outside brackets, strings and comments, and
// returns it, or 0 at the end. It makes no tokens, which is why unused rules cost so little.
func (t *tokenizer) skipTo(semicolon bool, stop byte) byte {
	open := make([]byte, 0, 16)
	for t.pos < len(t.src) {
		c := t.src[t.pos]
		if len(open) == 0 && (c == stop || semicolon && c == ';') {
			return c
		}
		switch c {
		case '"', '\'':
			t.quoted(c)
			continue
		case '/':
			if t.peek(1) == '*' {
				t.skipComment()
				continue
			}
		case '\\':
			t.skipByte()
		case '(':
			isURL := t.pos >= 3 && ascii.EqualFold(t.src[t.pos-3:t.pos], "url") && (t.pos == 3 || !isName(t.src[t.pos-4]))
			if t.pos++; isURL && !t.quoteFollows() {
				t.skipURL()
			} else {
				open = append(open, ')')
			}
			continue
		case '[', '{':
			open = append(open, c+2)
		case ')', ']', '}':
			if n := len(open) - 1; n >= 0 && open[n] == c {
				open = open[:n]
			}
		}
		t.skipByte()
	}
	return 0
}

// ReplaceCalls returns text with each call of var(), env() or attr() replaced by what replace makes of
// the function's name and its arguments: the first, and those after the first comma, if there is one.
func ReplaceCalls(text string, replace func(function, first, rest string, hasRest bool) (string, bool)) (string, bool) {
	var out []byte
	t, copied := tokenizer{src: text}, 0
	for t.skipBlank(); t.pos < len(text); t.skipBlank() {
		start := t.pos
		v := t.next()
		if !v.IsSubstitution() {
			continue
		}
		argsStart := t.pos
		t.skipTo(false, ')')
		args := tokenizer{src: text[argsStart:t.pos]}
		t.skipByte()
		hasRest := args.skipTo(false, ',') == ','
		first := args.src[:args.pos]
		args.skipByte()
		result, ok := replace(ascii.Lower(v.Text), ascii.Trim(first), ascii.Trim(args.src[args.pos:]), hasRest)
		if !ok {
			return "", false
		}
		out = appendApart(appendApart(out, text[copied:start]), result)
		copied = t.pos
	}
	if copied == 0 {
		return text, true
	}
	return string(appendApart(out, text[copied:])), true
}

// IsSubstitution reports whether v is a function that is replaced before its declaration is parsed.
func (v *Value) IsSubstitution() bool {
	return v.IsFunction("var") || v.IsFunction("env") || v.IsFunction("attr")
}

// appendApart appends text so that its first token does not fuse with the last one of out.
func appendApart(out []byte, text string) []byte {
	if len(out) > 0 && text != "" {
		last, first := out[len(out)-1], text[0]
		if (isName(last) || last == '#' || last == '.') && (isName(first) || first == '%' || first == '.' || first == '(') {
			out = append(out, "/**/"...)
		}
	}
	return append(out, text...)
}
