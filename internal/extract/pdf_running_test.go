package extract

import (
	"fmt"
	"strings"
	"testing"
)

func TestOnlyRunningLinesAreLeftOutOfAPDF(t *testing.T) {
	for name, c := range map[string]struct {
		page func(n int) []string
		want string
	}{
		"header and number": {func(n int) []string { return []string{"Report 12", "Text", fmt.Sprint(n, " of 3")} }, "Text|Text|Text"},
		"invoices": {
			func(n int) []string { return []string{fmt.Sprint("Invoice ", 1000+n), fmt.Sprint("Total ", 7*n)} },
			"Invoice 1001|Total 7|Invoice 1002|Total 14|Invoice 1003|Total 21",
		},
		"one line a page": {func(n int) []string { return []string{fmt.Sprint("Table ", n)} }, "Table 1|Table 2|Table 3"},
	} {
		var lines []pdfLine
		for n := 1; n <= 3; n++ {
			for i, text := range c.page(n) {
				lines = append(lines, pdfLine{text: []byte(text), y: float64(i), startsNextPage: i == 0})
			}
		}
		var kept []string
		for _, line := range withoutRunningLines(lines) {
			kept = append(kept, string(line.text))
		}
		if got := strings.Join(kept, "|"); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
