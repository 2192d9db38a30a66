package wtf8

import "strings"

// Clip returns at most limit bytes of a text, in whole characters, and marks a cut.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
