package main

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"wraith/internal/tools"
)

func TestFeaturesCallEveryGroupOfToolsRightly(t *testing.T) {
	called := map[string]bool{}
	for _, f := range features() {
		trial := newTrial(t.Context(), f, 2, t.TempDir())
		trial.site.Close()
		for _, s := range slices.Concat(f.before, f.steps) {
			tool, err := tools.Named(s.tool)
			var given args
			if err = cmp.Or(err, json.Unmarshal([]byte(trial.expand(cmp.Or(s.arguments, "{}"))), &given)); err != nil {
				t.Fatalf("%s: %v", f.name, err)
			}
			for name := range given {
				if _, known := tool.Flag(name, false); !known && name != "session" {
					t.Errorf("%s: %s has no argument %s", f.name, s.tool, name)
				}
			}
			called[s.tool] = true
		}
	}
	for group := range strings.Lines(tools.Index()) {
		if !slices.ContainsFunc(strings.Fields(strings.ReplaceAll(group, ",", " ")), func(word string) bool { return called[word] }) {
			t.Errorf("no feature calls any of %s", group)
		}
	}
}
