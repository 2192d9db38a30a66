package snapshot

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"wraith/internal/web/ascii"
)

// IsBlank reports whether a text prints nothing.
func IsBlank(text string) bool {
	for _, r := range text {
		if r > ' ' && (r < utf8.RuneSelf || !unicode.IsSpace(r) && !isUnprinted(r)) {
			return false
		}
	}
	return true
}

// HasWord reports whether a text has a letter or a digit.
func HasWord(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// isUnprinted reports whether a character shows a person nothing that an agent could read: controls,
// zero-width and direction marks, tag characters, and the private code points of icon fonts.
func isUnprinted(r rune) bool {
	switch {
	case r < 0x2000:
		return r < ' ' || r >= 0x7f && r < 0xa0 || r == 0xad
	case r < 0xe000:
		return r == 0x200b || r == 0x200e || r == 0x200f || r >= 0x202a && r <= 0x202e || r >= 0x2060 && r <= 0x2069
	}
	return r <= 0xf8ff || r == 0xfeff || r >= 0xe0000 && r <= 0xe007f || r >= 0xf0000
}

// AppendWords appends text with each run of white space as one space, and without unprinted
// characters. It never starts out with a space, or follows one with another.
func AppendWords(out []byte, text string) []byte {
	for i := 0; i < len(text); {
		start := i
		for i < len(text) && (text[i]-'!' <= '~'-'!' || text[i] == ' ' && i > start && text[i-1] != ' ') {
			i++
		}
		out = append(out, text[start:i]...)
		if i == len(text) {
			break
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		i += size
		switch {
		case r == ' ' || r == '\n' || unicode.IsSpace(r):
			out = appendSpace(out)
		case !isUnprinted(r):
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}

func appendSpace(out []byte) []byte {
	if len(out) == 0 || out[len(out)-1] == ' ' {
		return out
	}
	return append(out, ' ')
}

// AppendVerbatim appends text with its spaces, tabs and line feeds, but without unprinted characters.
func AppendVerbatim(out []byte, text string) []byte {
	for _, r := range text {
		switch {
		case r == 0xa0 || r == 0x2028 || r == 0x2029:
			out = append(out, ' ')
		case r == '\n' || r == '\t' || !isUnprinted(r):
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}

// Words returns text on one line, as AppendWords writes it.
func Words(text string) string { return trimmed(AppendWords(nil, text)) }

func trimmed(words []byte) string { return strings.TrimSuffix(string(words), " ") }

// Clip returns at most limit bytes of text, ending at a word where it can, and marks a cut.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.TrimRight(text[:cutPoint(text, limit)], " ") + "…"
}

// cutPoint returns where to cut text at or before limit: after a space if one is near, else between characters.
func cutPoint(text string, limit int) int {
	if space := strings.LastIndexByte(text[:limit], ' '); space > limit*3/4 {
		return space + 1
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return limit
}

// appendDisarmed appends page text so that no part of it reads as a ref: "@e1" becomes "@\e1".
func appendDisarmed[Text string | []byte](out []byte, text Text) []byte {
	start := 0
	for i := 0; i+2 < len(text); i++ {
		if text[i] == '@' && text[i+1] == 'e' && ascii.IsDigit(text[i+2]) && endsAsRef(text, i+2) {
			out = append(append(out, text[start:i+1]...), '\\')
			start = i + 1
		}
	}
	return append(out, text[start:]...)
}

// endsAsRef tells "@e1" from the middle of an address such as "info@e1mail.example".
func endsAsRef[Text string | []byte](text Text, i int) bool {
	for i < len(text) && ascii.IsDigit(text[i]) {
		i++
	}
	return i == len(text) || !ascii.IsAlpha(text[i])
}

func appendQuoted(out []byte, text string) []byte {
	out = append(out, '"')
	for {
		at := strings.IndexAny(text, "\"\\\n")
		if at < 0 {
			return append(appendDisarmed(out, text), '"')
		}
		escaped := text[at]
		if escaped == '\n' {
			escaped = 'n'
		}
		out = append(appendDisarmed(out, text[:at]), '\\', escaped)
		text = text[at+1:]
	}
}

// Quote returns page text in quotes, on one line, fit to stand in a message.
func Quote(text string) string { return string(appendQuoted(nil, Words(text))) }

// Note returns a message of ours as the line that stands beside page text.
func Note(message string) string { return "[" + Words(message) + "]" }

// Disarm returns lines of page text with nothing left that reads as a ref, the header or a Note.
func Disarm(text string) string {
	return strings.TrimRight(string(appendLines(nil, string(appendDisarmed(nil, text)))), "\n")
}

// posesAsOurs reports whether a line of page text looks like the header or a Note.
func posesAsOurs(line []byte) bool {
	line = bytes.TrimSpace(line)
	if len(line) < 4 {
		return false
	}
	if line[0] != '[' {
		return bytes.HasPrefix(line, []byte("Page: ")) || string(line) == NothingChanged
	}
	return ascii.IsAlpha(line[1]) && bytes.IndexByte(line, ' ') > 0 && (line[len(line)-1] == ']' || bytes.HasPrefix(line, []byte("[part ")))
}

// posesAsStructure reports whether a line of running text starts like a heading, row or code fence.
func posesAsStructure(line []byte) bool {
	afterHashes := bytes.TrimLeft(line, "#")
	return len(afterHashes) < len(line) && bytes.HasPrefix(afterHashes, []byte(" ")) ||
		bytes.HasPrefix(line, []byte("|")) || bytes.HasPrefix(line, []byte("```"))
}

// Fence returns a code fence that no line of code can close.
func Fence(code string) string {
	longest, run := 2, 0
	for i := range len(code) {
		if run++; code[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", longest+1)
}
