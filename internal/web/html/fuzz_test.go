package html

import (
	"strings"
	"testing"
	"unicode/utf8"

	"wraith/internal/web/dom"
)

// FuzzMarkup reads bytes as a document, as a fragment, as text and as XML.
func FuzzMarkup(f *testing.F) {
	for i, seed := range []string{
		"<!DOCTYPE html PUBLIC \"-//W3C//DTD HTML 4.01//EN\" 'x'><meta charset=shift_jis><title>\x93\xfa&amp</title><p id=a class='b'>c\r\n&#x80;&notit;",
		`<table><caption>a<colgroup><col><tbody><tr>b<td><b><i></td><input type=hidden><form></table></i></b>`,
		`<a href=x><p><nobr><b>a</a>b</p><nobr><font size=1><div></font><object></b></object>`,
		`<select><button><selectedcontent></button><optgroup><option selected>a<b><option>b<hr></select><textarea>` + "\n</textarea>",
		`<div><template shadowrootmode=open><slot name=a></slot><tr></template><i slot=a></div><template><col></template>`,
		`<svg viewbox=1 xlink:href=a><![CDATA[a]]><foreignObject><math><mi><p></mi><annotation-xml encoding=text/html><br></svg>`,
		`<head><base href=a><link rel=stylesheet href=b><script src=c><!--<script></script>--></script><noscript><style></style></noscript>`,
		"\xff\xfe<\x00p\x00>\x00", `<frameset><frame><noframes></noframes></frameset></html><!--a--><?b>`,
		`<form><input type=radio name=a checked><input type=date value=2020-01-01 step=2><input type=range max=1e9><details open name=a><ruby><rt><li><dd><h1><plaintext>`,
		`<?xml version="1.0" encoding="utf-8"?><!DOCTYPE a [<!ENTITY e "x">]><a xmlns="u" xmlns:p="v" p:b="&e;&#9;"><p:c xml:lang="d"/><![CDATA[<]]><?e f?><!--g--></a>`,
		`<!DOCTYPE a [<!ENTITY e "">]><a>&e;<![CDATA[]]></a>`,
		`<html xmlns="http://www.w3.org/1999/xhtml"><template><br/></template><script>a</script><b xmlns="">&lt;</b></html>`,
	} {
		f.Add([]byte(seed), uint8(i*5))
	}
	contexts := strings.Fields(soupTags)
	f.Fuzz(func(t *testing.T, data []byte, choice uint8) {
		markup, encoding := Decode(data, "", "")
		if !utf8.ValidString(markup) || EncodingName(encoding) != encoding && encoding != "replacement" {
			t.Fatalf("decoded as %q to %q", encoding, markup)
		}
		scripting := choice&1 == 0
		for preload := range Preloads(markup, scripting) {
			if !scripting && preload.Kind == PreloadScript {
				t.Errorf("%q is fetched though scripts are off", preload.URL)
			}
		}
		c := treeCase{sections: map[string]string{"data": markup + "\n"}}
		whole, pieces := c.parse(scripting, 1<<20), c.parse(scripting, int(choice%7)+1)
		if !whole.FirstElementChild().Is("html") || whole.ChildElementCount() != 1 {
			t.Errorf("the document is %q", InnerHTML(whole))
		}
		if !whole.IsEqualNode(pieces) || InnerHTML(whole) != InnerHTML(pieces) {
			t.Errorf("whole:  %q\npieces: %q", InnerHTML(whole), InnerHTML(pieces))
		}
		c.sections["document-fragment"] = contexts[int(choice)%len(contexts)]
		for _, root := range []*dom.Node{whole, c.parse(scripting, 1)} {
			if nodes := checkParsedTree(t, root, 0); nodes > 4+len(markup)*maxActiveFormatting {
				t.Errorf("%d bytes made %d nodes", len(markup), nodes)
			}
		}
		checkTextStaysText(t, markup)
		checkXMLRoundTrip(t, markup)
	})
}

// checkParsedTree checks the links of a tree and its depth, and counts its nodes.
func checkParsedTree(t *testing.T, parent *dom.Node, depth int) (nodes int) {
	if depth > 2*maxDepth {
		t.Fatal("the tree is too deep")
	}
	var previous *dom.Node
	for node := range parent.Children() {
		if node.Parent() != parent || node.PreviousSibling() != previous || node.Document() != parent.Document() || node.IsConnected() != parent.IsConnected() {
			t.Fatalf("%s is not linked to its parent %s", node.NodeName(), parent.NodeName())
		}
		if node.Type() == dom.TextNode && node.Data() == "" || !utf8.ValidString(node.Data()) {
			t.Fatalf("%s has the text %q", parent.NodeName(), node.Data())
		}
		for _, root := range []*dom.Node{node, node.Content(), node.ShadowRoot()} {
			if root != nil {
				nodes += 1 + checkParsedTree(t, root, depth+1)
			}
		}
		previous = node
	}
	if parent.LastChild() != previous {
		t.Fatalf("%s has the wrong last child", parent.NodeName())
	}
	return nodes
}

func checkTextStaysText(t *testing.T, text string) {
	text = strings.NewReplacer("\r", "", "\x00", "").Replace(text) // which no markup keeps
	element := NewDocument(nil, false).NewElement(dom.HTML, "p")
	element.SetAttr("title", text)
	element.SetTextContent(text)
	if again := ParseFragment(element, OuterHTML(element), FragmentOptions{}); again.Length() != 1 || !again.FirstChild().IsEqualNode(element) {
		t.Errorf("%q is read back as %q", OuterHTML(element), InnerHTML(again))
	}
}

func checkXMLRoundTrip(t *testing.T, markup string) {
	parse := func(markup string) (root *dom.Node, wellFormed bool) {
		document := NewDocument(nil, false)
		document.XML = true
		Parse(document, markup, false)
		checkParsedTree(t, document.Node, 0)
		return document.Element(), document.Element().LocalName() != "parsererror"
	}
	first, ok := parse(markup)
	if !ok {
		return
	}
	written := SerializeXML(first)
	if second, ok := parse(written); !ok || SerializeXML(second) != normalizeNewlines(written) {
		t.Errorf("%q is read back as %q", written, SerializeXML(second))
	}
}
