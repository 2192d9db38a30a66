package html

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"wraith/internal/web/dom"
)

// expectedFailures lists the html5lib cases that fail, by their file and data.
var expectedFailures = []string{}

type treeCase struct {
	file     string
	sections map[string]string
}

func readTreeCases(t testing.TB) []treeCase {
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "golang.org/x/net").Output()
	if err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(strings.TrimSpace(string(module)) + "/html/testdata/html5lib-tests/tree-construction/*.dat")
	var cases []treeCase
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		section := ""
		for line := range strings.Lines(string(content)) {
			switch line {
			case "#data\n":
				cases = append(cases, treeCase{filepath.Base(file), map[string]string{}})
				fallthrough
			case "#errors\n", "#new-errors\n", "#document\n", "#document-fragment\n", "#script-on\n", "#script-off\n":
				section = strings.Trim(line, "#\n")
				line = ""
			}
			cases[len(cases)-1].sections[section] += line
		}
	}
	if len(cases) < 1700 {
		t.Fatalf("found only %d cases", len(cases))
	}
	return cases
}

func (c treeCase) data() string { return strings.TrimSuffix(c.sections["data"], "\n") }

// parse gives a document its markup in pieces of a size.
func (c treeCase) parse(scripting bool, pieceSize int) *dom.Node {
	document := NewDocument(nil, scripting)
	if context := strings.Fields(c.sections["document-fragment"]); len(context) > 0 {
		ns := map[string]dom.Namespace{"svg": dom.SVG, "math": dom.MathML}[context[0]]
		if len(context) == 1 {
			ns = dom.HTML
		}
		return ParseFragment(document.NewElement(ns, context[len(context)-1]), c.data(), FragmentOptions{})
	}
	var hooks ParserHooks
	if scripting {
		hooks.Script = func(*dom.Node) bool { return false }
	}
	p := NewScriptParser(document, hooks)
	for piece := range slices.Chunk([]rune(c.data()), pieceSize) {
		p.Write(string(piece))
	}
	p.Close()
	return document.Node
}

func dumpTree(out *strings.Builder, parent *dom.Node, indent string) {
	for node := range parent.Children() {
		switch node.Type() {
		case dom.TextNode:
			fmt.Fprintf(out, "| %s\"%s\"\n", indent, node.Data())
		case dom.CommentNode:
			fmt.Fprintf(out, "| %s<!-- %s -->\n", indent, node.Data())
		case dom.DoctypeNode:
			ids := ""
			if node.PublicID()+node.SystemID() != "" {
				ids = fmt.Sprintf(` "%s" "%s"`, node.PublicID(), node.SystemID())
			}
			fmt.Fprintf(out, "| <!DOCTYPE %s%s>\n", node.NodeName(), ids)
		default:
			dumpElement(out, node, indent)
		}
	}
}

func dumpElement(out *strings.Builder, element *dom.Node, indent string) {
	prefix := map[dom.Namespace]string{dom.SVG: "svg ", dom.MathML: "math "}[element.Namespace()]
	fmt.Fprintf(out, "| %s<%s%s>\n", indent, prefix, element.LocalName())
	attrs := slices.Clone(element.Attrs())
	for i := range attrs {
		if attrs[i].Namespace() != "" {
			attrs[i].Name = strings.Replace(attrs[i].Name, ":", " ", 1)
		}
	}
	slices.SortFunc(attrs, func(a, b dom.Attr) int { return strings.Compare(a.Name, b.Name) })
	for _, attr := range attrs {
		fmt.Fprintf(out, "| %s  %s=\"%s\"\n", indent, attr.Name, attr.Value)
	}
	if content := element.Content(); content != nil {
		fmt.Fprintf(out, "| %s  content\n", indent)
		dumpTree(out, content, indent+"    ")
	}
	dumpTree(out, element, indent+"  ")
}

// mismatch parses a case whole and a character at a time, and describes the first wrong tree.
func (c treeCase) mismatch() string {
	want := strings.TrimRight(c.sections["document"], "\n")
	for scripting, excluded := range map[bool]string{true: "script-off", false: "script-on"} {
		if _, skip := c.sections[excluded]; skip {
			continue
		}
		for _, pieceSize := range []int{1 << 20, 1} {
			var tree strings.Builder
			dumpTree(&tree, c.parse(scripting, pieceSize), "")
			if got := strings.TrimRight(tree.String(), "\n"); got != want {
				return fmt.Sprintf("in pieces of %d, got\n%s\nwant\n%s", pieceSize, got, want)
			}
		}
	}
	return ""
}

func TestTreeConstruction(t *testing.T) {
	cases := readTreeCases(t)
	for _, c := range cases {
		name := c.file + " " + c.data()
		switch mismatch, expected := c.mismatch(), slices.Contains(expectedFailures, name); {
		case mismatch != "" && !expected:
			t.Errorf("%q %s: %s", name, c.sections["document-fragment"], mismatch)
		case mismatch == "" && expected:
			t.Errorf("%q passes now: take it off the list", name)
		}
	}
	t.Logf("%d of %d cases pass", len(cases)-len(expectedFailures), len(cases))
}

// tagSoup draws markup from the tags that the tree builder treats specially.
func tagSoup() *rapid.Generator[string] {
	pieces := []string{"x", " ", "\n", "\x00", "&amp", "&", "<", "<!--", "-->", "<![CDATA[", "]]>", "<!doctype html>",
		"<input type=hidden>", "<div><template shadowrootmode=open>", "<option selected>", "<svg/>"}
	for name := range strings.FieldsSeq(soupTags) {
		pieces = append(pieces, "<"+name+">", "</"+name+">")
	}
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 60), func(parts []string) string {
		return strings.Join(parts, "")
	})
}

const soupTags = `html head body frameset frame template table caption colgroup col tbody tr td select option optgroup
	selectedcontent button form input textarea title script noscript a b nobr p div li dd h1 pre object ruby rt svg math
	mi desc annotation-xml br hr`

func TestAnyMarkupParsesAlikeInPieces(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := treeCase{sections: map[string]string{"data": tagSoup().Draw(t, "markup") + "\n"}}
		whole, pieces := InnerHTML(c.parse(true, 1<<20)), InnerHTML(c.parse(true, rapid.IntRange(1, 9).Draw(t, "size")))
		if whole != pieces {
			t.Fatalf("whole:  %q\npieces: %q", whole, pieces)
		}
		c.sections["document-fragment"] = rapid.SampledFrom(strings.Fields(soupTags)).Draw(t, "context")
		if fragment := c.parse(true, 1); fragment.Type() != dom.FragmentNode {
			t.Fatalf("got a %s", fragment.NodeName())
		}
	})
}

func TestScriptsWriteAndBlock(t *testing.T) {
	document := NewDocument(nil, true)
	var p *Parser
	var log []string
	p = NewParser(document, ParserHooks{
		Script: func(script *dom.Node) bool {
			if script.HasAttr("src") {
				return true
			}
			for piece := range strings.SplitSeq(script.Attr("writes"), "|") {
				p.Write(piece)
				log = append(log, document.Body().TextContent())
			}
			return false
		},
		End: func() { log = append(log, "end") },
	})
	p.Append(`<body>a<script writes="b<|i>c<script src=x></script>e|f<u"></script>>g`)
	p.Close()
	if p.HasInsertionPoint() {
		t.Error("a blocked parser has an insertion point")
	}
	p.Resume(func() { p.Write("d") })
	if want := []string{"ab", "abc", "abc", "end"}; !slices.Equal(log, want) {
		t.Errorf("got %q, want %q", log, want)
	}
	if got, want := InnerHTML(document.Body().LastChild()), `c<script src="x"></script>def<u>g</u>`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func parsed(markup string) *dom.Document {
	document := NewDocument(nil, false)
	Parse(document, markup, true)
	return document
}

func TestDeclarativeShadowRoot(t *testing.T) {
	const shadow = `<template shadowrootmode="open" shadowrootserializable=""><slot></slot></template>`
	body := parsed(`<div>` + shadow + shadow + `a&nbsp;&lt;</div>`).Body()
	if got, want := InnerHTML(body), `<div>`+shadow+`a&nbsp;&lt;</div>`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	got := GetHTML(body, SerializeOptions{SerializableShadowRoots: true})
	if want := `<div>` + shadow + shadow + `a&nbsp;&lt;</div>`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDepthIsCapped(t *testing.T) {
	document := parsed(strings.Repeat("<div>", 2000) + "deep" + strings.Repeat("</div>", 2000) + "<p>after")
	depth := 0
	for node := document.Body().FirstChild(); node.IsElement(); node = node.LastChild() {
		depth++
	}
	if body := document.Body(); depth != maxDepth-1 || !body.LastChild().Is("p") || body.TextContent() != "deepafter" {
		t.Errorf("depth %d, text %q", depth, body.TextContent())
	}
}

func TestReopenedFormattingIsCapped(t *testing.T) {
	markup := "<p>"
	for i := range maxActiveFormatting {
		markup += fmt.Sprintf("<b id=%d class=a title=b>", i)
	}
	body := parsed(markup + strings.Repeat("<p>x", 5000)).Body()
	if elements := len(slices.Collect(body.Elements())); elements > maxReopened/3 || len(body.TextContent()) != 5000 || !body.ChildAt(1).FirstChild().Is("b") {
		t.Errorf("%d elements hold %d characters", elements, len(body.TextContent()))
	}
}

// BenchmarkParse has a large real page, and markup on which a plain reading of the standard is quadratic.
func BenchmarkParse(b *testing.B) {
	const n = 50_000
	numbered := func(format string) string {
		var out strings.Builder
		for i := range n {
			fmt.Fprintf(&out, format, i)
		}
		return out.String()
	}
	inputs := map[string]string{
		"nested blocks":  strings.Repeat("<div>", n) + strings.Repeat("</li><table></table>", n),
		"nested svg":     "<svg>" + strings.Repeat("<g>", n) + strings.Repeat("</x>", n),
		"unclosed fonts": numbered("<font size=%d>"),
		"misnested":      "<b>" + strings.Repeat("<div>", n) + strings.Repeat("</b><a>", n),
		"attributes":     "<p" + numbered(" a%d") + ">",
		"split text":     strings.Repeat("text</x>", n),
		"options":        "<select>" + strings.Repeat("<option disabled>a", n) + strings.Repeat("<option selected>a", n),
		"radios":         "<form>" + numbered("<input type=radio checked name=r%d>"),
		"details":        numbered("<details open name=d%d></details>"),
	}
	if page, err := os.ReadFile("/usr/share/doc/python3.11/html/library/stdtypes.html"); err == nil {
		inputs["stdtypes"] = string(page)
	}
	for name, markup := range inputs {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				parsed(markup)
			}
		})
	}
}
