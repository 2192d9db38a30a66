// Package syntax reads and writes the notation of CSS: tokens, component values, and the outline of rules and
// declarations. It knows no selector or property, and imports only ascii.
//
// https://drafts.csswg.org/css-syntax-3/
package syntax

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"wraith/internal/web/ascii"
)

// tokenizer yields tokens as Values without Children. Text shares the source's memory unless it has escapes.
type tokenizer struct {
	src string
	pos int
}

func (t *tokenizer) peek(n int) byte {
	if t.pos+n < len(t.src) {
		return t.src[t.pos+n]
	}
	return 0
}

func isNewline(c byte) bool { return c == '\n' || c == '\r' || c == '\f' }

func isNameStart(c byte) bool { return ascii.IsAlpha(c) || c == '_' || c >= 0x80 }
func isName(c byte) bool      { return isNameStart(c) || ascii.IsDigit(c) || c == '-' }

// skipBlank passes white space and comments, and reports whether there was white space.
func (t *tokenizer) skipBlank() (space bool) {
	for t.pos < len(t.src) {
		switch c := t.src[t.pos]; {
		case ascii.IsSpace(c):
			space = true
			t.pos++
		case c == '/' && t.peek(1) == '*':
			t.skipComment()
		default:
			return space
		}
	}
	return space
}

func (t *tokenizer) skipComment() {
	if end := strings.Index(t.src[t.pos+2:], "*/"); end >= 0 {
		t.pos += end + 4
	} else {
		t.pos = len(t.src)
	}
}

func (t *tokenizer) startsEscape(n int) bool { return t.peek(n) == '\\' && !isNewline(t.peek(n+1)) }

// isNull reports a U+0000, which the standard reads as U+FFFD.
func (t *tokenizer) isNull(n int) bool { return t.pos+n < len(t.src) && t.src[t.pos+n] == 0 }

func (t *tokenizer) startsIdent(n int) bool {
	if t.peek(n) == '-' {
		n++
		if t.peek(n) == '-' {
			return true
		}
	}
	return isNameStart(t.peek(n)) || t.startsEscape(n) || t.isNull(n)
}

func (t *tokenizer) startsNumber() bool {
	n := 0
	if c := t.peek(0); c == '+' || c == '-' {
		n++
	}
	if t.peek(n) == '.' {
		n++
	}
	return ascii.IsDigit(t.peek(n))
}

// next consumes the token at pos, which is not blank and not the end.
func (t *tokenizer) next() Value {
	c := t.src[t.pos]
	switch {
	case c == '"' || c == '\'':
		return t.quoted(c)
	case t.startsNumber():
		return t.numeric()
	case c == '-' && t.peek(1) == '-' && t.peek(2) == '>':
		t.pos += 3
		return Value{Kind: Delim, Text: "-->"}
	case t.startsIdent(0):
		return t.identLike()
	case c == '#' && (isName(t.peek(1)) || t.startsEscape(1) || t.isNull(1)):
		isID := t.startsIdent(1)
		t.pos++
		return Value{Kind: Hash, IsID: isID, Text: t.name()}
	case c == '@' && t.startsIdent(1):
		t.pos++
		return Value{Kind: AtKeyword, Text: t.name()}
	}
	t.pos++
	v := Value{Kind: Delim, Text: t.src[t.pos-1 : t.pos]}
	switch c {
	case '(':
		v.Kind = Parens
	case '[':
		v.Kind = Brackets
	case '{':
		v.Kind = Braces
	case ')', ']', '}':
		v.Kind = Bad
	}
	return v
}

func (t *tokenizer) name() string {
	start := t.pos
	for isName(t.peek(0)) {
		t.pos++
	}
	if !t.startsEscape(0) && !t.isNull(0) {
		return t.src[start:t.pos]
	}
	b := []byte(t.src[start:t.pos])
	for isName(t.peek(0)) || t.startsEscape(0) || t.isNull(0) {
		b = t.appendChar(b)
	}
	return string(b)
}

// appendChar consumes one byte or one escape.
func (t *tokenizer) appendChar(b []byte) []byte {
	if t.src[t.pos] == '\\' {
		t.pos++
		if ascii.IsHex(t.peek(0)) {
			return utf8.AppendRune(b, t.hexEscape())
		}
	}
	c := t.peek(0)
	t.pos = min(t.pos+1, len(t.src))
	if c == 0 {
		return utf8.AppendRune(b, utf8.RuneError)
	}
	return append(b, c)
}

func (t *tokenizer) hexEscape() rune {
	start := t.pos
	for t.pos-start < 6 && ascii.IsHex(t.peek(0)) {
		t.pos++
	}
	code, _ := strconv.ParseInt(t.src[start:t.pos], 16, 32)
	t.skipOneSpace()
	if code == 0 {
		return utf8.RuneError
	}
	return rune(code)
}

func (t *tokenizer) skipOneSpace() {
	if t.peek(0) == '\r' && t.peek(1) == '\n' {
		t.pos++
	}
	if ascii.IsSpace(t.peek(0)) {
		t.pos++
	}
}

func (t *tokenizer) quoted(quote byte) Value {
	t.pos++
	start := t.pos
	for c := t.peek(0); c != quote && c != '\\' && c != 0 && !isNewline(c); c = t.peek(0) {
		t.pos++
	}
	if t.peek(0) == quote {
		t.pos++
		return Value{Kind: String, Text: t.src[start : t.pos-1]}
	}
	b := []byte(t.src[start:t.pos])
	for t.pos < len(t.src) {
		switch c := t.src[t.pos]; {
		case c == quote:
			t.pos++
			return Value{Kind: String, Text: string(b)}
		case isNewline(c):
			return Value{Kind: Bad}
		case c == '\\' && (isNewline(t.peek(1)) || t.pos+1 == len(t.src)):
			t.pos++
			t.skipOneSpace()
		default:
			b = t.appendChar(b)
		}
	}
	return Value{Kind: String, Text: string(b)}
}

func (t *tokenizer) skipDigits() {
	for ascii.IsDigit(t.peek(0)) {
		t.pos++
	}
}

func (t *tokenizer) numeric() Value {
	start := t.pos
	v := Value{Kind: Number, Integer: true}
	if c := t.peek(0); c == '+' || c == '-' {
		v.Signed = true
		t.pos++
	}
	t.skipDigits()
	if t.peek(0) == '.' && ascii.IsDigit(t.peek(1)) {
		v.Integer = false
		t.pos++
		t.skipDigits()
	}
	if sign := t.peek(1); t.peek(0)|0x20 == 'e' && (ascii.IsDigit(sign) || (sign == '+' || sign == '-') && ascii.IsDigit(t.peek(2))) {
		v.Integer = false
		t.pos += 2
		t.skipDigits()
	}
	number, _ := strconv.ParseFloat(t.src[start:t.pos], 64) // out of range gives an infinity
	v.Number = max(-math.MaxFloat32, min(number, math.MaxFloat32))
	if t.startsIdent(0) {
		v.Kind, v.Text = Dimension, t.name()
	} else if t.peek(0) == '%' {
		v.Kind = Percentage
		t.pos++
	}
	return v
}

func (t *tokenizer) identLike() Value {
	name := t.name()
	if t.peek(0) != '(' {
		return Value{Kind: Ident, Text: name}
	}
	t.pos++
	if strings.EqualFold(name, "url") && !t.quoteFollows() {
		return t.url()
	}
	return Value{Kind: Function, Text: name}
}

func (t *tokenizer) quoteFollows() bool {
	n := 0
	for ascii.IsSpace(t.peek(n)) {
		n++
	}
	return t.peek(n) == '"' || t.peek(n) == '\''
}

// skipURL passes the rest of an unquoted url(), good or bad, and returns what was inside it.
func (t *tokenizer) skipURL() string {
	start := t.pos
	for ; t.pos < len(t.src); t.pos++ {
		switch t.src[t.pos] {
		case '\\':
			t.pos++
		case ')':
			t.pos++
			return t.src[start : t.pos-1]
		}
	}
	t.pos = len(t.src)
	return t.src[start:]
}

func (t *tokenizer) url() Value {
	inner := tokenizer{src: ascii.Trim(t.skipURL())}
	if !strings.ContainsFunc(inner.src, func(r rune) bool { return r == '\\' || r < 0x80 && breaksURL(byte(r)) }) {
		return Value{Kind: URL, Text: inner.src}
	}
	var b []byte
	for inner.pos < len(inner.src) {
		if c := inner.peek(0); c != 0 && breaksURL(c) || c == '\\' && !inner.startsEscape(0) {
			return Value{Kind: Bad}
		}
		b = inner.appendChar(b)
	}
	return Value{Kind: URL, Text: string(b)}
}

func breaksURL(c byte) bool { return c <= ' ' || c == '"' || c == '\'' || c == '(' || c == 0x7f }
