package extract

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"wraith/internal/snapshot"
)

// runningLine is what a header or a footer has alike on all its pages.
type runningLine struct {
	text string // without the page's number
	// lead is how far the printed number is ahead of the page's place in the file.
	lead int
	y    float64
}

// maxLead allows for a book's front matter. A number further from the page's own is content, such as an invoice's.
const maxLead = 50

func runningLineOf(line pdfLine, page int) runningLine {
	text := string(line.text)
	key, nearest := runningLine{text: text, y: math.Round(line.y)}, maxLead+1
	for digits := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsDigit(r) }) {
		if number, err := strconv.Atoi(digits); err == nil && max(number-page, page-number) < nearest {
			nearest = max(number-page, page-number)
			key.text, key.lead = strings.Replace(text, digits, "", 1), number-page
		}
	}
	return key
}

// withoutRunningLines leaves out the headers, footers and numbers that pages repeat at their edges.
func withoutRunningLines(lines []pdfLine) []pdfLine {
	lines = slices.DeleteFunc(lines, func(line pdfLine) bool { return snapshot.IsBlank(string(line.text)) })
	keys, repeats, page := map[int][2]runningLine{}, map[runningLine]int{}, 0
	for at, line := range lines {
		if line.startsNextPage {
			page++
		}
		// A line that is both the first and the last is all that its page says.
		if isLast := at+1 == len(lines) || lines[at+1].startsNextPage; line.startsNextPage != isLast {
			same, numbered := runningLine{text: string(line.text), lead: math.MaxInt, y: math.Round(line.y)}, runningLineOf(line, page)
			keys[at] = [...]runningLine{same, numbered}
			repeats[same]++
			repeats[numbered]++
		}
	}
	var kept []pdfLine
	for at, line := range lines {
		if key, atEdge := keys[at]; !atEdge || max(repeats[key[0]], repeats[key[1]]) < 3 || line.columnsInside > 1 {
			kept = append(kept, line)
		}
	}
	return kept
}
