package snapshot

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/ascii"
)

// NothingChanged is what Changes says of two captures that read alike.
const NothingChanged = "Nothing changed"

const (
	listedRemovals = 6  // a longer run of removed lines is one line
	quotedBytes    = 60 // of the lines at its ends
	anchorRounds   = 4  // bounds the work of a comparison to a multiple of the lines
)

// Changes returns the notes, then the lines that went (-) and came (+) since an earlier capture. It returns
// the snapshot instead when that is clearer: for another document, another modal, or when it is shorter.
func (p *Page) Changes(before *Page, maxTokens int, notes ...string) string {
	snapshot := func() string {
		text, _ := p.Snapshot(Window{MaxTokens: maxTokens}, notes...) // a first part always exists
		return text
	}
	if !p.SameDocument(before) || p.modalID() != before.modalID() {
		return snapshot()
	}
	var out []string
	if header := p.Header(); header != before.Header() {
		out = append(out, header)
	}
	moved := len(out) > 0
	out = appendNotes(out, notes)
	if p.body == before.body {
		if !moved {
			out = append(out, NothingChanged)
		}
		return strings.Join(out, "\n")
	}
	var d differ
	d.compare(splitLines(before.body), splitLines(p.body), anchorRounds)
	changes := strings.Join(d.out, "\n")
	if len(changes) > len(p.Header())+len(p.body) {
		return snapshot()
	}
	if parts := split(changes, budget(maxTokens)); len(parts) > 1 {
		rest := strings.Count(changes[parts[0].end:], "\n") + 1
		changes = strings.TrimSuffix(changes[:parts[0].end], "\n") + "\n" +
			Note(fmt.Sprintf("%d more lines changed: browse_snapshot, or browse_find", rest))
	}
	return strings.Join(append(out, changes), "\n")
}

func (p *Page) modalID() engine.NodeID {
	if p.modal == none {
		return 0
	}
	return p.Nodes[p.modal].ID
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// differ compares by patience: lines that stand equally often on each side anchor the comparison.
type differ struct{ out []string }

func (d *differ) compare(before, after []string, rounds int) {
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	var pairs []anchor
	if rounds > 0 && len(before) > 0 && len(after) > 0 {
		pairs = anchors(before, after)
	}
	if len(pairs) == 0 {
		d.replace(before, after)
		return
	}
	from := anchor{}
	for _, pair := range append(pairs, anchor{len(before), len(after)}) {
		d.compare(before[from.before:pair.before], after[from.after:pair.after], rounds-1)
		from = anchor{pair.before + 1, pair.after + 1}
	}
}

func (d *differ) replace(before, after []string) {
	before, after = withoutRestated(before, after)
	if len(before) > listedRemovals {
		first, last := asRead(before[0]), asRead(before[len(before)-1])
		d.out = append(d.out, "- "+Note(fmt.Sprintf("%d lines, from %s to %s",
			len(before), Quote(Clip(first, quotedBytes)), Quote(Clip(last, quotedBytes)))))
		before = nil
	}
	for _, line := range before {
		d.out = append(d.out, "- "+clipLine(line, matchBytes))
	}
	for _, line := range after {
		d.out = append(d.out, "+ "+line)
	}
}

// withoutRestated drops each old line whose controls stand in a new line that says no less, as when a
// field is filled or a box is ticked. Lists of options that both have are cut from the new one.
func withoutRestated(before, after []string) (rest, shortened []string) {
	places := map[string]int{}
	for at, line := range after {
		if refs := refsIn(line); refs != "" {
			places[refs[:strings.IndexByte(refs, ' ')]] = at
		}
	}
	shortened = slices.Clone(after)
	for _, line := range before {
		refs := refsIn(line)
		first, _, _ := strings.Cut(refs, " ")
		at, found := places[first]
		if !found || !strings.HasPrefix(refsIn(after[at]), refs) {
			rest = append(rest, line)
			continue
		}
		old := line
		for _, part := range strings.Split(line, " [")[1:] {
			if list, _, closed := strings.Cut(part, "]"); closed && len(list) > quotedBytes && strings.Contains(after[at], " ["+list+"]") {
				old, shortened[at] = strings.Replace(old, list, "as before", 1), strings.Replace(shortened[at], list, "as before", 1)
			}
		}
		if len(strings.Fields(outsideValues(after[at]))) < len(strings.Fields(outsideValues(line))) {
			rest = append(rest, old)
		}
	}
	return rest, shortened
}

// refsIn returns the refs of a line, each followed by a space.
func refsIn(line string) string {
	var refs strings.Builder
	for word := range strings.SplitSeq(line, " ") {
		if len(word) > 2 && strings.HasPrefix(word, "@e") && ascii.IsDigit(word[2]) {
			refs.WriteString(word + " ")
		}
	}
	return refs.String()
}

// outsideValues returns a line without what stands in quotes or brackets.
func outsideValues(line string) string {
	var out []byte
	for at, closer := 0, byte(0); at < len(line); at++ {
		switch c := line[at]; {
		case closer == 0:
			if out = append(out, c); c == '"' {
				closer = c
			} else if c == '[' {
				closer = ']'
			}
		case c == '\\':
			at++
		case c == closer:
			closer = 0
		}
	}
	return string(out)
}

// anchor is a line's place on each side.
type anchor struct{ before, after int }

// anchors returns the longest series of lines that keep their order. The nth copy of a line is paired with the nth.
func anchors(before, after []string) []anchor {
	places := make(map[string][]int, len(before))
	for at, line := range before {
		places[line] = append(places[line], at)
	}
	copies := make(map[string]int, len(after))
	for _, line := range after {
		copies[line]++
	}
	var pairs []anchor
	for at, line := range after {
		// A line whose count changed could be paired wrongly, so it waits for a narrower round.
		if rest := places[line]; len(rest) == copies[line] {
			pairs = append(pairs, anchor{rest[0], at})
			places[line] = rest[1:]
			copies[line]--
		}
	}
	var tails []int // by length: the pair that ends the best series
	previous := make([]int, len(pairs))
	for at, pair := range pairs {
		length := sort.Search(len(tails), func(k int) bool { return pairs[tails[k]].before > pair.before })
		if previous[at] = -1; length > 0 {
			previous[at] = tails[length-1]
		}
		if length == len(tails) {
			tails = append(tails, at)
		}
		tails[length] = at
	}
	if len(tails) == 0 {
		return nil
	}
	var series []anchor
	for at := tails[len(tails)-1]; at >= 0; at = previous[at] {
		series = append(series, pairs[at])
	}
	slices.Reverse(series)
	return series
}
