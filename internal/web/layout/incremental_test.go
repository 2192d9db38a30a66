package layout

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"wraith/internal/web/dom"
	"wraith/internal/web/font"
	"wraith/internal/web/html"
)

var rounds = flag.Int("rounds", 2, "how many times each page is changed at random")

var declarations = strings.Split("display:none;display:block;display:inline;display:inline-block;display:flex;display:grid;"+
	"display:contents;display:table;display:table-row;display:table-cell;display:list-item;float:left;float:right;float:none;clear:both;"+
	"position:absolute;position:relative;position:fixed;position:sticky;position:static;top:10px;left:10%;width:50%;width:90px;height:40px;"+
	"height:100%;min-height:70px;max-height:30px;margin:12px;margin:auto;margin-top:-8px;padding:3%;border:3px solid;overflow:auto;"+
	"font-size:24px;white-space:pre;direction:rtl;flex:1;flex-direction:column;flex-wrap:wrap;align-items:center;transform:scale(2);"+
	"grid-template-columns:1fr auto;border-collapse:collapse;vertical-align:middle;columns:2;aspect-ratio:2;order:-1;text-align:center;"+
	"color:red;background:blue;border-color:red;opacity:.5;z-index:1;outline:2px solid;line-height:3;font-size:2em", ";")

func mutate(random *rand.Rand, doc *dom.Document) string {
	elements := slices.Collect(doc.Body().Elements())
	elements = slices.DeleteFunc(elements, func(e *dom.Node) bool { return e.Is("style") })
	element, other := elements[random.IntN(len(elements))], elements[random.IntN(len(elements))]
	switch kind := random.IntN(10); {
	case kind == 0 && len(elements) > 20:
		element.Remove()
		return "remove " + element.LocalName()
	case kind == 1:
		element.Insert(doc.NewText(" some more words "), element.FirstChild())
		return "add text to " + element.LocalName()
	case kind == 2 && !other.Contains(element):
		element.Insert(other, nil)
		return "move " + other.LocalName() + " into " + element.LocalName()
	case kind == 3 && element.FirstChild().IsText():
		element.FirstChild().SetData("changed")
		return "change the text of " + element.LocalName()
	}
	element.SetAttr("style", element.Attr("style")+";"+declarations[random.IntN(len(declarations))])
	return "style " + element.LocalName() + " as " + element.Attr("style")
}

func TestUpdateGivesWhatAFreshTreeDoes(t *testing.T) {
	for seed, path := range slices.Repeat(pages(t), *rounds) {
		random, tree := rand.New(rand.NewPCG(uint64(seed), 1)), open(read(t, path))
		for step := range 25 {
			var changes []string
			for range 1 + random.IntN(3) {
				changes = append(changes, mutate(random, tree.doc))
			}
			tree.Update()
			tree.DisplayList(tree.PageRect())
			copied := parse("")
			copied.Mode = tree.doc.Mode
			copied.Node.ReplaceAll(tree.doc.Element().Clone(copied, true))
			fresh := New(copied, Options{Fonts: new(font.Set), Scripting: true})
			fresh.Update()
			twins := slices.Collect(copied.Node.Elements())
			for i, element := range slices.Collect(tree.doc.Node.Elements()) {
				if got, want := tree.ClientRects(element), fresh.ClientRects(twins[i]); !slices.Equal(got, want) {
					t.Fatalf("%s, seed %d, step %d, after %q:\n%v, want %v: %.300s", path, seed, step, changes, got, want, html.OuterHTML(element))
				}
			}
			if got, want := tree.PageRect(), fresh.PageRect(); got.Snapped() != want.Snapped() {
				t.Fatalf("%s, seed %d, step %d, after %q: the page is %v, want %v", path, seed, step, changes, got, want)
			}
		}
	}
}

func TestASketchGivesWhatLayoutDoes(t *testing.T) {
	answered := 0
	for seed, path := range slices.Repeat(pages(t), *rounds) {
		random, doc := rand.New(rand.NewPCG(uint64(seed), 2)), parse(read(t, path))
		for range 40 * (seed / len(pages(t)) % 3) {
			mutate(random, doc)
		}
		tree, sketches := New(doc, Options{Fonts: new(font.Set), Scripting: true}), map[*dom.Node][2]*Box{}
		for element := range doc.Node.Elements() {
			if tree.sketched = 0; random.IntN(3) == 0 {
				sketches[element] = [2]*Box{tree.Sketch(element, false), tree.Sketch(element, true)}
			}
		}
		tree.Update()
		for element, pair := range sketches {
			for i, got := range pair {
				if got == nil {
					continue
				}
				if answered++; tree.BoxOf(element) == nil {
					t.Fatalf("%s, seed %d: a sketch has a box for %.300s", path, seed, html.OuterHTML(element))
				}
				if want := tree.BoxOf(element); got.Width != want.Width || got.Padding != want.Padding || i == 1 && got.Height != want.Height {
					t.Errorf("%s, seed %d: %v, want %v: %.300s", path, seed, got.Rect, want.Rect, html.OuterHTML(element))
				}
			}
		}
	}
	if answered < 200 {
		t.Errorf("only %d sketches gave an answer", answered)
	}
}

func TestASketchSparesTheRestOfThePage(t *testing.T) {
	markup := strings.Replace(article(200), `<nav style="width: 100px">Menu</nav><main style="flex: 1">`, `<main style="width: 80%">`, 1)
	tree := New(parse(markup+`<p id=last style="position: absolute; left: 0; width: 5em">x`), Options{Fonts: new(font.Set)})
	main := tree.doc.Body().FirstElementChild().FirstElementChild()
	if wide, last := tree.Sketch(main, false), tree.Sketch(tree.byID("last"), true); wide == nil || last == nil || last.Width != 80 || tree.sketched > 50 {
		t.Errorf("got %v and %v from %d boxes", wide, last, tree.sketched)
	}
}

func article(sections int) string {
	return `<!doctype html><div style="display: flex"><nav style="width: 100px">Menu</nav><main style="flex: 1">` + strings.Repeat(
		`<section><h2>A heading</h2><img style="float: right" width=50 height=50><p>Some <a href=#>linked</a> text, which is long enough `+
			`to be broken into more lines than one when it is laid out in a column of this width.<ul><li>One<li>Two</ul>`+
			`<table><tr><td>a<td>b</table><div style="display: grid; grid-template-columns: 1fr 1fr"><b>c</b><b>d</b></div></section>`, sections) + "</main></div>"
}

func TestAChangeLaysOutOnlyWhatItTouches(t *testing.T) {
	tree := open(article(200))
	whole, links := tree.laidOutCount, slices.DeleteFunc(slices.Collect(tree.doc.Node.Elements()), func(e *dom.Node) bool { return !e.Is("a") })
	for i, link := range links[:20] {
		link.SetAttr("style", "font-size: 40px")
		before := tree.laidOutCount
		if tree.Update(); tree.laidOutCount-before > 20 || tree.BoundingRect(link).Height < 40 {
			t.Fatalf("change %d laid out %d of %d boxes, and gave %v", i, tree.laidOutCount-before, whole, tree.BoundingRect(link))
		}
	}
}

func TestANewColourLaysNothingOut(t *testing.T) {
	tree := open(`<!doctype html><table>` + strings.Repeat(`<tr><td><a href=#>Berth</a> <b>free</b><td><input type=checkbox><img width=9 height=9>`, 3))
	before, row := tree.laidOutCount, tree.doc.Node.ElementsByTagName("tr").Item(1)
	row.SetAttr("style", "color: red; background: yellow; outline: 1px solid")
	tree.Update()
	if text := tree.BoxOf(row.ElementsByTagName("b").Item(0).FirstChild()); tree.laidOutCount != before || text.Style.CSS.Get("color").String() != "rgb(255, 0, 0)" {
		t.Errorf("%d boxes were laid out, and the text is %v", tree.laidOutCount-before, text.Style.CSS.Get("color"))
	}
}

func TestWorkGrowsWithThePage(t *testing.T) {
	if short, long := open(article(20)).laidOutCount, open(article(200)).laidOutCount; long > 10*short {
		t.Errorf("ten times the page took %d layouts, against %d", long, short)
	}
	for _, style := range []string{"display: flex", "display: flex; flex-direction: column", "display: grid", "display: table", "float: left"} {
		const depth = 30
		nested := "<!doctype html>" + strings.Repeat(fmt.Sprintf(`<div style="%s; padding: 1px"><p>text</p>`, style), depth)
		if count := open(nested).laidOutCount; count > 4*depth*depth {
			t.Errorf("%d levels of %s took %d layouts", depth, style, count)
		}
	}
}

func BenchmarkFirstLayout(b *testing.B) {
	for _, sections := range []int{100, 1000, 10000} {
		b.Run(fmt.Sprint(sections), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				doc := parse(article(sections))
				b.StartTimer()
				New(doc, Options{Fonts: new(font.Set)}).Update()
			}
		})
	}
}

func BenchmarkChangeAndRead(b *testing.B) {
	tree := open(article(1000))
	link, sizes := slices.Collect(tree.doc.Node.Elements())[5000], []string{"padding: 1px", "padding: 20px"}
	for i := 0; b.Loop(); i++ {
		link.SetAttr("style", sizes[i%2])
		tree.Update()
		tree.BoundingRect(link)
	}
}
