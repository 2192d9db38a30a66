package syntax

import (
	"math"
	"strconv"
	"strings"

	"wraith/internal/web/ascii"
)

// Escape serializes an identifier, as CSS.escape does.
//
// https://drafts.csswg.org/cssom/#serialize-an-identifier
func Escape(ident string) string {
	if ident == "-" {
		return `\-`
	}
	b := make([]byte, 0, 64)
	for i := range len(ident) {
		switch c := ident[i]; {
		case c < ' ' || c == 0x7f || ascii.IsDigit(c) && (i == 0 || i == 1 && ident[0] == '-'):
			b = appendCodePoint(b, c)
		case isName(c):
			b = append(b, c)
		default:
			b = append(b, '\\', c)
		}
	}
	if len(b) == len(ident) {
		return ident
	}
	return string(b)
}

func appendCodePoint(b []byte, c byte) []byte {
	if c == 0 {
		return append(b, "\uFFFD"...)
	}
	return append(strconv.AppendInt(append(b, '\\'), int64(c), 16), ' ')
}

// Quote serializes a string.
//
// https://drafts.csswg.org/cssom/#serialize-a-string
func Quote(s string) string {
	b := append(make([]byte, 0, len(s)+2), '"')
	for i := range len(s) {
		switch c := s[i]; {
		case c < ' ' || c == 0x7f:
			b = appendCodePoint(b, c)
		case c == '"' || c == '\\':
			b = append(b, '\\', c)
		default:
			b = append(b, c)
		}
	}
	return string(append(b, '"'))
}

// QuoteURL serializes an address as a url().
func QuoteURL(address string) string { return "url(" + Quote(address) + ")" }

// FormatNumber serializes a number with six significant digits, as Chrome does.
func FormatNumber(n float64) string {
	if n == math.Trunc(n) && math.Abs(n) < 1e6 {
		return strconv.Itoa(int(n))
	}
	s := strconv.FormatFloat(n, 'g', 6, 64)
	if strings.Contains(s, "e-") && math.Abs(n) >= 1e-6 {
		rounded, _ := strconv.ParseFloat(s, 64)
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	return s
}
