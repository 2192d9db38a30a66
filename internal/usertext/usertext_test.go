package usertext

import (
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	for saved, want := range map[string]string{
		"Zoë":                        "Zoë",
		"\ufeffZoë":                  "Zoë",
		"\xff\xfeZ\x00o\x00\xeb\x00": "Zoë",
		"\xfe\xff\x00Z\x00o\x00\xeb": "Zoë",
		"Zo\xeb!":                    "the note is not in UTF-8: save it again in that encoding",
		strings.Repeat("a", 1<<20+1): "the note is larger than 1 MiB, which is the most that is read",
	} {
		text, err := Read(strings.NewReader(saved), "the note", 1<<20)
		if err != nil {
			text = []byte(err.Error())
		}
		if string(text) != want {
			t.Errorf("%.20q reads as %.80q, want %q", saved, text, want)
		}
	}
}
