package snapshot

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"wraith/internal/engine"
)

// buttons returns the view of a document with one button for each ID, named by it.
func buttons(document engine.NodeID, ids ...engine.NodeID) *engine.View {
	view := &engine.View{Styles: []engine.Style{{Display: "none"}, {Display: "block", Opacity: 1, FontSize: 16}}}
	view.Nodes = []engine.Node{{ID: document, Kind: engine.DocumentNode, End: int32(len(ids) + 1)}}
	for at, id := range ids {
		name := []engine.Attr{{Name: "title", Value: strconv.Itoa(int(id))}}
		view.Nodes = append(view.Nodes, engine.Node{ID: id, Tag: "button", Style: 1, End: int32(at + 2), Attrs: name})
	}
	return view
}

func series(from, count int) []engine.NodeID {
	ids := make([]engine.NodeID, count)
	for at := range ids {
		ids[at] = engine.NodeID(from + at)
	}
	return ids
}

func TestChanges(t *testing.T) {
	var refs Refs
	before := Capture(buttons(1, series(10, 30)...), 1, &refs)
	for _, test := range []struct {
		ids  []engine.NodeID
		want string
	}{
		{series(10, 30), NothingChanged},
		{append(series(11, 29), 99), "- @e1 button \"10\"\n+ @e31 button \"99\""},
		{series(30, 10), `- [20 lines, from "10" to "29"]`},
		{series(50, 1), "Page: \"\" ()\n@e32 button \"50\""},
	} {
		if got := Capture(buttons(1, test.ids...), 1, &refs).Changes(before, 0); got != test.want {
			t.Errorf("got:\n%s\nwant:\n%s", got, test.want)
		}
	}
	grown := Capture(buttons(1, series(10, 500)...), 1, &refs).Changes(before, 200)
	if !strings.Contains(grown, "browse_snapshot") || Tokens(grown) > 220 {
		t.Errorf("a long change: %s", grown)
	}
}

func TestALineThatIsRestatedIsSaidOnce(t *testing.T) {
	options := " [" + strings.Repeat("Svalbard, ", 10) + "Oslo]"
	for _, test := range [][3]string{
		{`@e1 textbox "Name" = "Ada King"`, `@e1 textbox "Name" = ""`, `+ @e1 textbox "Name" = ""`},
		{`@e1 button "Go"`, `@e1 button "Go" · @e2 button "Clear"`, `+ @e1 button "Go" · @e2 button "Clear"`},
		{`@e1 checkbox "Gift" checked`, `@e1 checkbox "Gift"`, "- @e1 checkbox \"Gift\" checked\n+ @e1 checkbox \"Gift\""},
		{`@e1 link "a" · @e2 link "b"`, `@e1 link "a" · @e21 link "b"`, "- @e1 link \"a\" · @e2 link \"b\"\n+ @e1 link \"a\" · @e21 link \"b\""},
		{`@e1 combobox "Port" = ""` + options, `@e1 combobox "Port" = "Oslo"` + options, `+ @e1 combobox "Port" = "Oslo" [as before]`},
	} {
		var d differ
		if d.compare([]string{test[0]}, []string{test[1]}, anchorRounds); strings.Join(d.out, "\n") != test[2] {
			t.Errorf("got %q, want %q", d.out, test[2])
		}
	}
}

func TestComparisonAccountsForEveryLine(t *testing.T) {
	lines := rapid.SliceOfN(rapid.StringMatching("[a-e]"), 0, listedRemovals)
	rapid.Check(t, func(t *rapid.T) {
		before, after := lines.Draw(t, "before"), lines.Draw(t, "after")
		var d differ
		d.compare(before, after, anchorRounds)
		left, right := slices.Clone(before), slices.Clone(after)
		for _, line := range d.out {
			if line[0] == '+' {
				left = append(left, line[2:])
			} else {
				right = append(right, line[2:])
			}
		}
		slices.Sort(left)
		slices.Sort(right)
		if !slices.Equal(left, right) || (len(d.out) == 0) != slices.Equal(before, after) {
			t.Fatalf("changes: %q", d.out)
		}
	})
}

func TestARefIsNeverGivenTwice(t *testing.T) {
	var refs Refs
	Capture(buttons(1, 10, 11), 1, &refs)
	if _, err := Capture(buttons(1, 11), 1, &refs).ByRef(1); !errors.Is(err, engine.ErrGone) {
		t.Errorf("a removed element: %v", err)
	}
	if back, err := Capture(buttons(1, 12, 10), 1, &refs).ByRef(1); err != nil || back.ID != 10 {
		t.Errorf("an element that came back: %v, %v", back, err)
	}
	if _, err := Capture(buttons(2, 20), 2, &refs).ByRef(1); err == nil || !strings.Contains(err.Error(), "another tab") {
		t.Errorf("another tab's element: %v", err)
	}
	refs.Forget(1)
	refs.Forget(2)
	page := Capture(buttons(1, 10), 1, &refs)
	if _, err := page.ByRef(1); !errors.Is(err, engine.ErrGone) || page.Controls()[0].Ref != 5 {
		t.Errorf("after a change of engine: %v, %v", err, page.Controls())
	}
	if _, err := page.ByRef(6); !errors.Is(err, engine.ErrInvalid) {
		t.Errorf("a ref never given: %v", err)
	}
}

func TestRefsOfRemovedElementsAreDropped(t *testing.T) {
	var refs Refs
	var page *Page
	for round := range 40 {
		page = Capture(buttons(1, append(series(100+round*1000, 1000), 7)...), 1, &refs)
	}
	if kept := len(page.refs.byNode); kept > detachedRefs+3000 || page.refs.byNode[7] != 1001 {
		t.Errorf("%d refs kept, the lasting element's being %v", kept, page.refs.byNode[7])
	}
}

func TestParseRef(t *testing.T) {
	for text, want := range map[string]Ref{"3": 3, "e3": 3, "@e3": 3, "": 0, "0": 0, "-1": 0, "@e": 0, "button": 0} {
		if got, err := ParseRef(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: %v, %v", text, got, err)
		}
	}
}

func TestPartsCoverAnyTextWithinTheBudget(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"\n", "\n", "| a | b |", "|---|", "```", "# h", "word ", " @e1 link", "語", strings.Repeat("é", 150)})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 200).Draw(t, "pieces"), "")
		units, at := budget(rapid.IntRange(1, 200).Draw(t, "tokens")), 0
		for _, p := range split(text, units) {
			content := text[p.start:p.end]
			if p.start != at || !utf8.ValidString(content) || cost(p.before+content) > units+10*unitsPerToken {
				t.Fatalf("part %+v after %d, of %d units", p, at, units)
			}
			at = p.end
		}
		if at != len(text) {
			t.Fatalf("the parts end at %d of %d", at, len(text))
		}
	})
}

func TestAPartReopensItsCodeFence(t *testing.T) {
	got, err := Paginate("````go\n"+strings.Repeat("a := 1\n", 100)+"````", Window{MaxTokens: 100, Part: 2}, "tool")
	if err != nil || !strings.HasPrefix(got, "````go\na := 1\n") || !strings.Contains(got, "1\n````\n[part 2 of ") {
		t.Errorf("%q, %v", got, err)
	}
}
