package wraith

import (
	"strconv"
	"strings"

	"wraith/internal/snapshot"
	"wraith/internal/web/wtf8"
)

// quotedBytes is the most of a page's text that a notice repeats.
const quotedBytes = 300

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

func quoteBriefly(text string) string { return snapshot.Quote(wtf8.Clip(text, quotedBytes)) }

// briefly makes a URL or a message that a page had a hand in fit to stand in a line without quotes.
func briefly(text string) string {
	quoted := quoteBriefly(text)
	return strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `'`)
}
