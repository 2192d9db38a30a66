// Package ascii has the classes of characters and the string operations of https://infra.spec.whatwg.org. Unlike those
// of strings and unicode, they leave all that is not ASCII alone, as the web's formats demand. It imports nothing of Wraith.
package ascii

import "strings"

// Whitespace holds the characters of https://infra.spec.whatwg.org/#ascii-whitespace.
const Whitespace = " \t\n\f\r"

// IsSpace reports whether c is in Whitespace.
func IsSpace[C byte | rune](c C) bool {
	return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f'
}

// IsDigit reports whether c is one of 0 to 9.
func IsDigit(c byte) bool { return c-'0' < 10 }

// IsHex reports whether c is a hexadecimal digit, in either case.
func IsHex(c byte) bool { return IsDigit(c) || (c|0x20)-'a' < 6 }

// IsLower reports whether c is one of a to z.
func IsLower(c byte) bool { return c-'a' < 26 }

// IsUpper reports whether c is one of A to Z.
func IsUpper(c byte) bool { return c-'A' < 26 }

// IsAlpha reports whether c is a letter.
func IsAlpha(c byte) bool { return IsLower(c | 0x20) }

// IsAlphanumeric reports whether c is a letter or a digit.
func IsAlphanumeric(c byte) bool { return IsAlpha(c) || IsDigit(c) }

// Lower implements https://infra.spec.whatwg.org/#ascii-lowercase.
func Lower(s string) string { return flipCase(s, 'A') }

// Upper implements https://infra.spec.whatwg.org/#ascii-uppercase.
func Upper(s string) string { return flipCase(s, 'a') }

func flipCase(s string, first byte) string {
	var flipped []byte
	for i := range len(s) {
		if s[i]-first < 26 {
			if flipped == nil {
				flipped = []byte(s)
			}
			flipped[i] ^= 0x20
		}
	}
	if flipped == nil {
		return s
	}
	return string(flipped)
}

// EqualFold implements https://infra.spec.whatwg.org/#ascii-case-insensitive.
func EqualFold(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) {
		if a[i] != b[i] && (a[i]^0x20 != b[i] || !IsAlpha(a[i])) {
			return false
		}
	}
	return true
}

// HasPrefixFold reports whether s starts with prefix, in any case.
func HasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && EqualFold(s[:len(prefix)], prefix)
}

// Trim removes white space from both ends of s.
func Trim(s string) string {
	for s != "" && IsSpace(s[0]) {
		s = s[1:]
	}
	for s != "" && IsSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

// Fields implements https://infra.spec.whatwg.org/#split-on-ascii-whitespace.
func Fields(s string) []string { return strings.FieldsFunc(s, IsSpace) }

// HasToken reports whether a list that is separated by ASCII whitespace holds the token.
func HasToken(list, token string) bool {
	for from := 0; token != ""; {
		at := strings.Index(list[from:], token)
		if at < 0 {
			break
		}
		start := from + at
		end := start + len(token)
		if (start == 0 || IsSpace(list[start-1])) && (end == len(list) || IsSpace(list[end])) {
			return !strings.ContainsAny(token, Whitespace)
		}
		from = start + 1
	}
	return false
}
