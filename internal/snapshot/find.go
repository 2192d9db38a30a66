package snapshot

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"wraith/internal/engine"
	"wraith/internal/web/ascii"
)

const (
	matchBytes   = 600 // of a matching line, around the match
	contextBytes = 160 // of a line beside it
)

// Find returns the lines of the whole page that hold a text, in any case, each with its heading, its
// table's header and the lines beside it.
func (p *Page) Find(text string, maxTokens int) (string, error) {
	wanted := strings.ToLower(Words(text))
	if wanted == "" {
		return "", engine.ErrInvalid.With("give the text to find")
	}
	lines := strings.Split(p.body, "\n")
	f := finder{lines: lines, wanted: wanted, shown: -1, heading: -1, header: -1}
	if p.abridged {
		f.lines = strings.Split((&writer{Page: p, whole: true}).write(0), "\n")
	}
	parts := split(p.body, budget(0))
	room, matches, listed := budget(maxTokens), 0, 0
	offset, part := 0, 0
	for at := range f.lines {
		for part+1 < len(parts) && offset >= parts[part].end {
			part++
		}
		offset += len(lines[min(at, len(lines)-1)]) + 1
		if f.matches(at) {
			if matches++; room > 0 {
				before := len(f.out)
				f.show(at, part+1, len(parts))
				room -= cost(string(f.out[before:]))
				listed++
			}
		}
		f.follow(at)
	}
	return string(f.out) + Note(p.findSummary(matches, listed)), nil
}

// findSummary does not repeat the text that was sought, so that only a match can put it in a reply.
func (p *Page) findSummary(matches, listed int) string {
	switch {
	case matches == 0 && p.modal != none:
		return "no match in the open modal dialog; the page behind it was not searched"
	case matches == 0:
		return "no match in what the page shows: try fewer words, or open the section that may hold it"
	case listed < matches:
		return fmt.Sprintf("the first %d of %d matching lines: find a longer text, or raise max_tokens", listed, matches)
	case matches == 1:
		return "1 matching line"
	}
	return fmt.Sprintf("%d matching lines", matches)
}

type finder struct {
	lines  []string
	wanted string
	out    []byte
	// shown is the last line written; heading and header are those that hold for the current line.
	shown, heading, header int
	part                   int
	fenced                 bool
}

func (f *finder) follow(at int) {
	switch line := f.lines[at]; {
	case strings.HasPrefix(line, "```"):
		f.fenced = !f.fenced
	case f.fenced:
	case line == "|---|":
		f.header = at - 1
	case strings.HasPrefix(line, "#"):
		f.heading, f.header = at, -1
	case !strings.HasPrefix(line, "|"):
		f.header = -1
	}
}

func (f *finder) matches(at int) bool {
	line := strings.ToLower(f.lines[at])
	return strings.Contains(line, f.wanted) || strings.Contains(asRead(line), f.wanted)
}

// asRead returns a line as a person reads it, with a control's name in place of the control.
func asRead(line string) string {
	if !strings.ContainsAny(line, `@\|`) {
		return line
	}
	out := make([]byte, 0, len(line))
	inName := false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' && i+1 < len(line):
			i++
			out = append(out, line[i])
		case inName && c == '"':
			inName = false
		case !inName && strings.HasPrefix(line[i:], "@e") && i+2 < len(line) && ascii.IsDigit(line[i+2]):
			if quote := strings.IndexByte(line[i:min(len(line), i+32)], '"'); quote > 0 {
				i, inName = i+quote, true
			}
		case c == ' ' || c == '|':
			out = appendSpace(out)
		default:
			out = append(out, c)
		}
	}
	return strings.ReplaceAll(string(out), separator, " ")
}

func (f *finder) show(at, part, parts int) {
	if parts > 1 && part != f.part {
		f.out = append(append(f.out, Note(fmt.Sprintf("in part %d", part))...), '\n')
		f.part = part
	}
	isRow := strings.HasPrefix(f.lines[at], "|")
	f.write(f.heading, contextBytes)
	if isRow {
		f.write(f.header, matchBytes)
	} else {
		f.write(at-1, contextBytes)
	}
	f.put(at, excerpt(f.lines[at], f.wanted))
	if next := at + 1; !isRow && next < len(f.lines) && !f.matches(next) && !strings.HasPrefix(f.lines[next], "#") {
		f.write(next, contextBytes)
	}
}

func (f *finder) write(at, limit int) {
	if at > f.shown && !strings.HasPrefix(f.lines[at], "```") {
		f.put(at, clipLine(f.lines[at], limit))
	}
}

func (f *finder) put(at int, text string) {
	if f.shown >= 0 && at > f.shown+1 && f.lines[at-1] != "|---|" {
		f.out = append(f.out, "…\n"...)
	}
	f.out, f.shown = append(append(f.out, text...), '\n'), at
}

// clipLine shortens a line without leaving half a control at its end.
func clipLine(line string, limit int) string {
	if len(line) <= limit {
		return line
	}
	if ref := strings.LastIndex(line[:limit], " @e"); ref > 0 && strings.Count(line[ref:limit], `"`) < 2 {
		return line[:ref] + " …"
	}
	return Clip(line, limit)
}

// excerpt returns the stretch of a long line around the match, and the control that the line starts with.
func excerpt(line, wanted string) string {
	if len(line) <= matchBytes {
		return line
	}
	lower := strings.ToLower(line)
	at := strings.Index(lower, wanted)
	if at < 0 {
		at = strings.Index(lower, firstField(wanted))
	}
	start := min(at, len(line)) - matchBytes/3
	if start <= contextBytes {
		return clipLine(line, max(at, 0)+matchBytes)
	}
	for !utf8.RuneStart(line[start]) {
		start++
	}
	owner := ""
	if ref := strings.LastIndex(line[:start], "@e"); ref >= 0 && start-ref < contextBytes {
		start = ref
	} else if ref >= 0 {
		owner = Clip(line[ref:], contextBytes/2)
	}
	return strings.TrimSuffix(owner, "…") + "…" + clipLine(line[start:], matchBytes+len(wanted))
}
