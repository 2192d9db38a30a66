package selector

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"wraith/internal/web/dom"
	"wraith/internal/web/html"
)

// A search remembers positions, siblings and candidates, of which matching one element knows nothing.
func TestASearchFindsWhatMatches(t *testing.T) {
	random, doc := rand.New(rand.NewPCG(1, 1)), html.NewDocument(nil, false)
	html.Parse(doc, "<!doctype html>"+strings.Repeat("<div>"+strings.Repeat("<p></p>", 50)+"<b></b></div>", 2)+"<svg><clipPath viewBox=1 />", true)
	elements := slices.Collect(doc.Body().Elements())
	for range 3 * usesInALoop {
		element := elements[random.IntN(len(elements))]
		if element.SetAttr("class", []string{"a", "", ""}[random.IntN(3)]); element.Is("p") {
			element.SetBoolAttr("title", random.IntN(2) == 0)
			element.Parent().Insert(element, nil)
		}
		for text := range strings.SplitSeq(".a; .a ~ p; .a ~ [title] ~ *; b ~ p; p:has(~ .a); :has(~ * > .a); p:nth-child(3n); [title]; clipPath; [viewBox]", "; ") {
			want := slices.DeleteFunc(slices.Collect(doc.Node.Elements()), func(e *dom.Node) bool {
				matches, _ := Matches(e, text)
				return !matches
			})
			if got, err := QueryAll(doc.Node, text); err != nil || !slices.Equal(got, want) {
				t.Fatalf("%s: found %d elements of %d: %v", text, len(got), len(want), err)
			}
		}
	}
}
