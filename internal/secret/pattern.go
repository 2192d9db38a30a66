package secret

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"wraith/internal/web/ascii"
)

// shortBytes is the length up to which a secret would turn up inside other words and numbers by chance.
const shortBytes = 6

// pattern matches one form of a secret. Encoders differ in which characters they escape, so each
// character may have any of its spellings.
type pattern struct {
	steps [][]string
	// whole says that it matches only between characters that are not letters or digits.
	whole bool
	// before and after count the base64 digits beside a match that hold some bits of the secret.
	before, after int
	chosen        bool // see Set.AddChosen
}

func patternsOf(value string) []*pattern {
	patterns := []*pattern{{steps: stepsOf(value, false), whole: len(value) <= shortBytes}}
	if len(value) > shortBytes {
		patterns = append(patterns, &pattern{steps: stepsOf(hex.EncodeToString([]byte(value)), false)})
	}
	quoted, _ := json.Marshal(value) // a string always encodes
	latin1 := make([]byte, 0, len(value))
	for _, r := range value {
		latin1 = append(latin1, byte(r)) // as btoa takes it
	}
	forms := []string{
		value, string(latin1), string(quoted[1 : len(quoted)-1]), strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value),
		url.QueryEscape(value), strings.NewReplacer("%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*", "+", "%20").Replace(url.QueryEscape(value)),
	}
	slices.Sort(forms)
	for _, form := range slices.Compact(forms) {
		if len(value) <= shortBytes {
			patterns = append(patterns, &pattern{steps: stepsOf(base64.RawStdEncoding.EncodeToString([]byte(form)), true), whole: true})
		}
		// Inside a longer text, its digits depend on where it starts within a group of three bytes.
		for shift := 0; shift < 3 && len(value) >= shortBytes; shift++ {
			digits := base64.RawStdEncoding.EncodeToString([]byte("..."[:shift] + form))
			p := &pattern{before: min(shift, 1), after: min((shift+len(form))%3, 1)}
			p.steps = stepsOf(digits[shift+p.before:len(digits)-p.after], true)
			patterns = append(patterns, p)
		}
	}
	return patterns
}

func stepsOf(text string, isBase64 bool) (steps [][]string) {
	for len(text) > 0 {
		_, size := utf8.DecodeRuneInString(text)
		spellings := spellingsOf(text[:size])
		if i := strings.Index("+/", text[:size]); isBase64 && i >= 0 {
			spellings = append(spellings, "-_"[i:i+1])
		}
		steps, text = append(steps, spellings), text[size:]
	}
	return steps
}

// spellingsOf returns a character as it is, escaped for a URL, JSON or HTML, and escaped twice.
func spellingsOf(character string) []string {
	if ascii.IsAlphanumeric(character[0]) {
		return []string{character, fmt.Sprintf("%%%02X", character[0])}
	}
	all := escapesOf(character)
	for _, once := range all[1:] {
		twice := []string{once}
		for _, sign := range [...][]string{
			{"%", "%25"}, {"+", "%2B"}, {"#", "%23"}, {";", "%3B"}, {"/", "%2F"}, // in an order that escapes no escape again
			{`\`, "%5C", `\\`}, {"&", "%26", "&amp;", `\u0026`}, {`"`, "%22", `\"`, "&quot;", "&#34;"},
		} {
			for _, text := range twice {
				for i := 1; i < len(sign) && strings.Contains(once, sign[0]); i++ {
					twice = append(twice, strings.ReplaceAll(text, sign[0], sign[i]))
				}
			}
		}
		all = append(all, twice...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func escapesOf(character string) []string {
	r, _ := utf8.DecodeRuneInString(character)
	all := []string{character, fmt.Sprintf("&#%d;", r), fmt.Sprintf("&#%03d;", r)}
	for _, digits := range [...]string{"x", "X"} {
		var percent, unicode string
		for _, b := range []byte(character) {
			percent += fmt.Sprintf("%%%02"+digits, b)
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			unicode += fmt.Sprintf(`\u%04`+digits, unit)
		}
		all = append(all, percent, unicode, fmt.Sprintf("&#x%"+digits+";", r))
		if r <= 0xFF {
			all = append(all, fmt.Sprintf("%%%02"+digits, r), fmt.Sprintf(`\x%02`+digits, r))
		}
	}
	if strings.ContainsRune(`"\/:*?<>|~%`, r) {
		all = append(all, "_") // as Chrome names a download
	}
	switch r {
	case ' ':
		return append(all, "+", "&nbsp;", "\u00a0")
	case '"':
		return append(all, `\"`, "&quot;")
	case '\'':
		return append(all, `\'`, "&apos;")
	case '\\', '/', '*', '_', '[', ']', '`', '|', '#': // JSON's, and Markdown's
		return append(all, `\`+character)
	case '\t':
		return append(all, `\t`)
	case '\n':
		return append(all, `\n`)
	case '&':
		return append(all, "&amp;")
	case '<':
		return append(all, "&lt;")
	case '>':
		return append(all, "&gt;")
	case '\u00a0':
		return append(all, "&nbsp;")
	}
	return all
}

func (p *pattern) longest() int {
	size := p.before + p.after + 1
	for _, spellings := range p.steps {
		size += len(slices.MaxFunc(spellings, func(a, b string) int { return len(a) - len(b) }))
	}
	return size
}

// matchAt returns the longest match that starts at an index.
func (p *pattern) matchAt(text string, start int) (span, bool) {
	// One spelling may begin another, as "%" does "%25", so a step can end in several places.
	var buffers [2][4]int
	ends, next := append(buffers[0][:0], start), buffers[1][:0]
	for _, spellings := range p.steps {
		for _, end := range ends {
			for _, spelling := range spellings {
				if end < len(text) && text[end] == spelling[0] && strings.HasPrefix(text[end:], spelling) && !slices.Contains(next, end+len(spelling)) {
					next = append(next, end+len(spelling))
				}
			}
		}
		if len(next) == 0 {
			return span{}, false
		}
		ends, next = next, ends[:0]
	}
	end := slices.Max(ends)
	isDigit := func(i int) bool {
		return i >= 0 && i < len(text) && (ascii.IsAlphanumeric(text[i]) || !p.whole && strings.IndexByte("+/-_", text[i]) >= 0)
	}
	if p.whole {
		afterEscape := start >= 3 && text[start-3] == '%' || start >= 2 && text[start-2] == '\\'
		return span{start, end}, (afterEscape || !isDigit(start-1)) && !isDigit(end)
	}
	if p.before > 0 && isDigit(start-1) {
		start--
	}
	if p.after > 0 && isDigit(end) {
		end++
	}
	return span{start, end}, true
}
