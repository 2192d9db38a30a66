package css

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"wraith/internal/web/dom"
	"wraith/internal/web/html"
)

func TestAnswersAreCheckedAgainWhereverAChangeReaches(t *testing.T) {
	selectors := []string{
		":disabled", ":invalid", ":checked", ":indeterminate", ":has(.a)", ":has(> :checked)", ":has(:disabled)", ":has(+ .a)",
		":has(:is(.a *))", ":has(:invalid)", ":has(.a + *)", ":dir(rtl)", ":required",
	}
	for seed, selector := range selectors {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		doc := open(`<!doctype html><style>`+selector+` { top: 1px }</style><div><fieldset><legend><input required></legend>`+
			`<div><legend><input type=checkbox></legend></div><div><input type=radio name=r required></div></fieldset></div>`+
			`<div><div><input type=radio name=r></div></div>`, nil)
		elements := slices.Collect(doc.Body().Elements())
		pick := func() *dom.Node { return elements[random.IntN(len(elements))] }
		for range 80 {
			describe(doc)
			element, other := pick(), pick()
			if attribute := random.IntN(6); attribute < 5 {
				name, value := []string{"class", "disabled", "required", "dir", "checked"}[attribute], []string{"a", "", "", "rtl", ""}[attribute]
				if element.HasAttr(name) {
					element.RemoveAttr(name)
				} else if name != "checked" || element != elements[len(elements)-1] { // of which markup could not tell the winner
					element.SetAttr(name, value)
				}
			} else if !element.Is("input") && !other.Contains(element) {
				element.Insert(other, element.FirstChild())
			}
			markup := html.InnerHTML(doc.Node)
			if got, want := describe(doc), describe(open(markup, nil)); !slices.Equal(got, want) {
				t.Fatalf("%s\ngot:\n%s\nwant:\n%s", markup, strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
		}
	}
}

func TestAFormsNewIDChangesWhichControlsMakeItInvalid(t *testing.T) {
	doc := open(`<!doctype html><style>:invalid { top: 1px }</style><form id=a></form><input form=a required>`, nil)
	for _, id := range []string{"b", "a"} {
		describe(doc)
		doc.Body().FirstChild().SetAttr("id", id)
		if got, want := describe(doc), describe(open(html.InnerHTML(doc.Node), nil)); !slices.Equal(got, want) {
			t.Errorf("with the ID %s: got %q, want %q", id, got, want)
		}
	}
}
