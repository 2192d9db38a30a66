// Package urlencoded is the application/x-www-form-urlencoded format of https://url.spec.whatwg.org/.
// It may import textcodec and the packages below it.
package urlencoded

import (
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/textcodec"
	"wraith/internal/web/weburl"
)

// ContentType is the format's MIME type.
const ContentType = "application/x-www-form-urlencoded"

// Pair is a name and its value.
type Pair struct{ Name, Value string }

// Parse implements https://url.spec.whatwg.org/#concept-urlencoded-parser.
func Parse(input string) []Pair {
	var pairs []Pair
	for field := range strings.SplitSeq(input, "&") {
		if field != "" {
			name, value, _ := strings.Cut(field, "=")
			pairs = append(pairs, Pair{unescape(name), unescape(value)})
		}
	}
	return pairs
}

func unescape(s string) string {
	return textcodec.UTF8KeepBOM([]byte(weburl.PercentDecode(strings.ReplaceAll(s, "+", " "))))
}

// Serialize implements https://url.spec.whatwg.org/#concept-urlencoded-serializer, for pairs that are already
// in the encoding to be sent.
func Serialize(pairs []Pair) string {
	var out []byte
	for i, pair := range pairs {
		if i > 0 {
			out = append(out, '&')
		}
		out = appendEscaped(append(appendEscaped(out, pair.Name), '='), pair.Value)
	}
	return string(out)
}

func appendEscaped(out []byte, s string) []byte {
	const hex = "0123456789ABCDEF"
	for _, c := range []byte(s) {
		switch {
		case c == ' ':
			out = append(out, '+')
		case ascii.IsAlphanumeric(c), c == '*', c == '-', c == '.', c == '_':
			out = append(out, c)
		default:
			out = append(out, '%', hex[c>>4], hex[c&15])
		}
	}
	return out
}
