package snapshot

import (
	"cmp"
	"fmt"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/ascii"
)

const (
	// DefaultMaxTokens is the size of a reply unless its caller says otherwise.
	DefaultMaxTokens = 4000
	minTokens        = 50
	mostTokens       = 1 << 26
	// frameTokens is kept free in each part for a header and a footer.
	frameTokens = 40
	// unitsPerToken is the resolution in which the cost of a byte is counted.
	unitsPerToken = 20
)

// Window chooses a part of a long text. Its zero value is the first part, of DefaultMaxTokens.
type Window struct{ MaxTokens, Part int }

// byteCost approximates what language models' tokenizers make of a byte. Words are cheap; digits,
// punctuation and the scripts beyond Latin are not.
func byteCost(c byte) int {
	switch {
	case ascii.IsAlpha(c) || c == ' ':
		return 5
	case c < 0x80:
		return 10
	case c < 0xc0: // counted with the byte that starts the character
		return 0
	case c < 0xe0:
		return 10
	}
	return 20
}

func cost(text string) int {
	units := 0
	for i := range len(text) {
		units += byteCost(text[i])
	}
	return units
}

// Tokens estimates how many tokens a text takes.
func Tokens(text string) int { return (cost(text) + unitsPerToken - 1) / unitsPerToken }

// budget returns the units that the text of a reply may take.
func budget(tokens int) int {
	if tokens <= 0 {
		tokens = DefaultMaxTokens
	}
	return max(min(tokens, mostTokens)-frameTokens, minTokens) * unitsPerToken
}

// part is a stretch of a text, with what it needs around it to stand alone.
type part struct {
	start, end int
	// before repeats a table's header or reopens a code fence, and after closes one.
	before, after string
}

// splitter follows the tables and code fences of a text, line by line.
type splitter struct {
	header   string // of the open table, with its rule
	rowsFrom int    // where the open table starts, or -1
	fence    string // the line that opened a fence
}

func (s *splitter) advance(text string, start, end int) {
	line := strings.TrimSpace(text[start:end])
	switch {
	case s.fence != "":
		if strings.HasPrefix(line, s.closer()) && strings.Trim(line, "`") == "" {
			s.fence = ""
		}
	case strings.HasPrefix(line, "```"):
		s.fence, s.header, s.rowsFrom = line, "", -1
	case !strings.HasPrefix(line, "|"):
		s.header, s.rowsFrom = "", -1
	case s.rowsFrom < 0:
		s.rowsFrom = start
	case strings.HasPrefix(line, "|---") && s.header == "":
		s.header = text[s.rowsFrom:end]
	case strings.HasPrefix(line, "|---"): // another table follows at once
		s.header = text[strings.LastIndexByte(text[:start-1], '\n')+1 : end]
	}
}

func (s *splitter) closer() string { return s.fence[:len(s.fence)-len(strings.TrimLeft(s.fence, "`"))] }

// split cuts a text into parts of about so many units, between lines where it can.
func split(text string, units int) []part {
	var parts []part
	current, used := part{}, 0
	s := splitter{rowsFrom: -1}
	cut := func(at int) {
		next := part{start: at}
		if s.fence != "" {
			current.after, next.before = "\n"+s.closer(), s.fence+"\n"
		} else if strings.HasPrefix(text[at:], "|") {
			next.before = s.header
		}
		if cost(next.before) > units/2 {
			current.after, next.before = "", ""
		}
		current.end = at
		parts = append(parts, current)
		current, used = next, cost(next.before)
	}
	for start := 0; start < len(text); {
		end := len(text)
		if length := strings.IndexByte(text[start:], '\n'); length >= 0 {
			end = start + length + 1
		}
		need := cost(text[start:end])
		// A heading near the end of a part goes with what it heads.
		heads := text[start] == '#' && s.fence == "" && used > units*9/10 && len(text)-start > units/10
		if (used+need > units && (need <= units/2 || used > units/2) || heads) && start > current.start {
			cut(start)
		}
		for from := start; used+need > units; {
			at := from + fitting(text[from:end], units-used)
			if at >= end-1 {
				break
			}
			need -= cost(text[from:at])
			cut(at)
			from = at
		}
		used += need
		s.advance(text, start, end)
		start = end
	}
	current.end = len(text)
	return append(parts, current)
}

// fitting returns the length of the start of a line that so many units pay for, keeping a control whole if it can.
func fitting(line string, units int) int {
	length := 0
	for ; length < len(line) && (units > 0 || length < 8); length++ {
		units -= byteCost(line[length])
	}
	if length == len(line) {
		return length
	}
	if ref := strings.LastIndex(line[:length], " @e"); ref > length/2 {
		return ref + 1
	}
	return max(cutPoint(line, length), 1)
}

// Paginate returns one part of a long text. When there are more, a last line says how the tool gives them.
func Paginate(text string, window Window, tool string) (string, error) {
	return paginate(text, window, tool, "")
}

func paginate(text string, window Window, call, alternative string) (string, error) {
	parts := split(text, budget(window.MaxTokens))
	number := cmp.Or(window.Part, 1)
	if number < 1 || number > len(parts) {
		return "", engine.ErrInvalid.With("there is no part %d: the parts are 1 to %d", number, len(parts))
	}
	if len(parts) == 1 {
		return text, nil
	}
	footer := fmt.Sprintf("part %d of %d", number, len(parts))
	if number < len(parts) {
		footer += fmt.Sprintf(": %s part=%d", call, number+1)
		if window.MaxTokens > 0 && window.MaxTokens != DefaultMaxTokens {
			footer += fmt.Sprintf(" max_tokens=%d", window.MaxTokens)
		}
		footer += alternative
	}
	return parts[number-1].of(text) + "\n" + Note(footer), nil
}

func (p part) of(text string) string {
	content := strings.Trim(text[p.start:p.end], "\n")
	if p.start > 0 && text[p.start-1] != '\n' {
		content = "…" + content // which also keeps the middle of a line from posing as the start of ours
	}
	return p.before + content + p.after
}

// Parts cuts a text into parts of at most about so many tokens, for a caller that frames them itself.
func Parts(text string, tokens int) (texts []string) {
	for _, p := range split(text, min(tokens, mostTokens)*unitsPerToken) {
		texts = append(texts, p.of(text))
	}
	return texts
}
