package html

import (
	"strings"
	"unicode/utf8"

	nethtml "golang.org/x/net/html"

	"wraith/internal/web/ascii"
)

// decodeText replaces the character references in text content.
func decodeText(text string) string {
	return decodeReferences(text, false)
}

// decodeReferences is https://html.spec.whatwg.org/multipage/parsing.html#character-reference-state.
func decodeReferences(text string, inAttribute bool) string {
	i := strings.IndexByte(text, '&')
	if i < 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for ; i >= 0; i = strings.IndexByte(text, '&') {
		out.WriteString(text[:i])
		end := i + referenceLength(text[i:])
		out.WriteString(decodeReference(text[i:end], inAttribute, strings.HasPrefix(text[end:], "=")))
		text = text[end:]
	}
	out.WriteString(text)
	return out.String()
}

// referenceLength measures what could be a reference at the start of text, which is an ampersand.
func referenceLength(text string) int {
	n := 1
	if n < len(text) && text[n] == '#' {
		n++
	}
	for n < len(text) && ascii.IsAlphanumeric(text[n]) {
		n++
	}
	if n < len(text) && text[n] == ';' {
		n++
	}
	return n
}

func decodeReference(reference string, inAttribute, beforeEquals bool) string {
	switch reference {
	case "&":
		return reference
	case "&amp;":
		return "&"
	case "&lt;":
		return "<"
	case "&gt;":
		return ">"
	case "&quot;":
		return `"`
	case "&#39;":
		return "'"
	case "&nbsp;":
		return "\u00a0"
	}
	decoded := nethtml.UnescapeString(reference)
	if !inAttribute || reference[1] == '#' {
		return decoded
	}
	// In an attribute, as in "?a=1&copy=2&notify", a name counts only when all of it matched.
	runes := utf8.RuneCountInString(decoded)
	if strings.HasSuffix(reference, ";") && runes <= 2 || runes == 1 && !beforeEquals {
		return decoded
	}
	return reference
}

// unfinishedReference returns where a reference starts that more text could lengthen, or len(text).
func unfinishedReference(text string) int {
	i := strings.LastIndexByte(text, '&')
	if i >= 0 && i+referenceLength(text[i:]) == len(text) && !strings.HasSuffix(text, ";") {
		return i
	}
	return len(text)
}
