package dom_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"wraith/internal/web/dom"
	"wraith/internal/web/html"
)

func TestCollectionsFollowRandomChanges(t *testing.T) {
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 0))
		doc := parse(`<!doctype html><form>` + strings.Repeat(`<p class=a>x<b><input name=n1></b></p><b id=n2></b>`, 40))
		other, root := parse(""), doc.Body().FirstChild()
		table := doc.NewElement(dom.HTML, "table")
		root.Insert(table, nil)
		all := slices.Collect(root.Elements())
		for range 60 {
			row, _ := html.InsertRow(table, -1)
			all = append(all, row, row.Parent(), table)
		}
		pick := func() *dom.Node { return all[random.IntN(len(all))] }
		below := func(selects func(*dom.Node) bool) func() []*dom.Node {
			return func() []*dom.Node {
				return slices.DeleteFunc(slices.Collect(root.Elements()), func(n *dom.Node) bool { return !selects(n) })
			}
		}
		rows := func() (rows []*dom.Node) {
			for _, names := range [][]string{{"thead"}, {"tbody", "tr"}, {"tfoot"}} {
				for part := range table.Children() {
					if !slices.Contains(names, part.HTMLName()) {
						continue
					} else if part.Is("tr") {
						rows = append(rows, part)
					} else {
						rows = append(rows, slices.DeleteFunc(slices.Collect(part.Children()), func(n *dom.Node) bool { return !n.Is("tr") })...)
					}
				}
			}
			return rows
		}
		lists := map[*dom.Collection]func() []*dom.Node{
			root.ChildNodes():             func() []*dom.Node { return slices.Collect(root.Children()) },
			root.ChildElements():          below(func(n *dom.Node) bool { return n.Parent() == root }),
			root.ElementsByTagName("b"):   below(func(n *dom.Node) bool { return n.Is("b") }),
			root.ElementsByClassName("a"): below(func(n *dom.Node) bool { return n.HasClass("a") }),
			html.FormElements(root):       below(func(n *dom.Node) bool { return n.Is("input") && n.Attr("type") != "image" }),
			html.RowsCollection(table):    rows,
		}
		var lent, copied []*dom.Node
		for step := range 300 {
			switch parent, name := []*dom.Node{root, pick()}[random.IntN(2)], fmt.Sprint("n", random.IntN(3)); random.IntN(12) {
			case 0:
				pick().Remove()
			case 1, 2:
				pick().SetAttr("class", []string{"a", "b"}[random.IntN(2)])
			case 3:
				pick().SetAttr([]string{"id", "name"}[random.IntN(2)], name)
			case 4:
				pick().SetAttr("type", []string{"image", "text"}[random.IntN(2)])
			case 5:
				all = append(all, doc.NewElement(dom.HTML, []string{"thead", "tfoot", "tbody", "tr"}[random.IntN(4)]))
				table.Insert(all[len(all)-1], table.ChildAt(random.IntN(4)))
			case 6:
				if step%10 == 0 {
					other.Adopt(root)
					root.Insert(doc.NewElement(dom.HTML, "b"), nil)
					doc.Body().Insert(root, nil)
				}
			default:
				_, _ = parent.InsertBefore(pick(), parent.ChildAt(random.IntN(100))) // which refuses a cycle
			}
			if !slices.Equal(lent, copied) {
				t.Fatalf("seed %d, step %d: a list changed in its reader's hands", seed, step)
			}
			for c, list := range lists {
				want, at := list(), int(seed)+step%5
				if got := c.Item(at); at < len(want) && got != want[at] || at >= len(want) && got != nil {
					t.Fatalf("seed %d, step %d: item %d is wrong", seed, step, at)
				}
				if seed%2 == 0 && step < 200 {
					continue // so that some are read only in part
				}
				if step%7 == 0 {
					lent, copied = c.Nodes(), want
				}
				if c.Length() != len(want) || slices.ContainsFunc(want, func(n *dom.Node) bool { return want[c.Index(n)] != n }) {
					t.Fatalf("seed %d, step %d: %d members, and %d are wanted", seed, step, c.Length(), len(want))
				}
				named := slices.DeleteFunc(slices.Clone(want), func(n *dom.Node) bool { return !html.HasName(n, "n1") })
				for range 5 {
					if !slices.Equal(c.Named("n1"), named) {
						t.Fatalf("seed %d, step %d: the named members are wrong", seed, step)
					}
				}
			}
		}
	}
}

func TestALoopOverALiveCollectionMatchesEachElementAFewTimes(t *testing.T) {
	const size = 1000
	body, matched := parse(strings.Repeat("<p class=a>", size)).Body(), 0
	list := body.Matching(func(element *dom.Node) bool {
		matched++
		return element.HasClass("a")
	})
	for i := 0; i < list.Length(); i++ { //nolint:intrange // as a script reads the length at each turn
		list.Item(i).SetAttr("title", "x")
	}
	for list.Length() > size/2 {
		list.Item(0).SetAttr("class", "b")
	}
	for list.Length() > 0 {
		list.Item(list.Length() - 1).Remove()
	}
	if matched > 5*size {
		t.Errorf("%d elements were matched %d times", size, matched)
	}
}
