package weburl

import "strings"

// MatchesWildcards reports whether all of a text matches a pattern in which * stands for any text.
func MatchesWildcards(pattern, text string) bool {
	piece, pattern, more := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, piece)
	for ok && more {
		if piece, pattern, more = strings.Cut(pattern, "*"); !more {
			return strings.HasSuffix(text, piece)
		}
		_, text, ok = strings.Cut(text, piece)
	}
	return ok && text == ""
}
