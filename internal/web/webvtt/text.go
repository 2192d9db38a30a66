package webvtt

import (
	"cmp"
	"fmt"
	"html"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
)

// Fragment implements https://w3c.github.io/webvtt/#dom-construction-rules for the text of a cue.
func (c *Cue) Fragment(document *dom.Document) *dom.Node {
	parent := document.NewFragment()
	root, open := parent, []string{""} // the names of the open tags
	for rest := c.Text; rest != "" || root.FirstChild() == nil; {
		text, after, hasTag := strings.Cut(rest, "<")
		if text != "" || !hasTag {
			parent.Insert(document.NewText(html.UnescapeString(text)), nil)
		}
		var tag string
		tag, rest, _ = strings.Cut(after, ">")
		switch current := open[len(open)-1]; {
		case tag == "/ruby" && current == "rt":
			parent, open = parent.Parent().Parent(), open[:len(open)-2]
		case tag == "/"+current && current != "":
			parent, open = parent.Parent(), open[:len(open)-1]
		case patterns().timestamp.MatchString(tag):
			parent.Insert(timestampNode(document, seconds(patterns().timestamp.FindStringSubmatch(tag)[1:])), nil)
		default:
			if element, name := elementFor(document, tag); element != nil && (name != "rt" || current == "ruby") {
				parent.Insert(element, nil)
				parent, open = element, append(open, name)
			}
		}
	}
	return root
}

func timestampNode(document *dom.Document, time float64) *dom.Node {
	whole := int(time)
	node, _ := document.CreateInstruction("timestamp", fmt.Sprintf("%02d:%02d:%06.3f", whole/3600, whole/60%60, time-float64(whole/60*60))) // both are valid
	return node
}

// elementFor returns nil for what is not a known start tag.
func elementFor(document *dom.Document, tag string) (element *dom.Node, name string) {
	head, annotation := tag, ""
	if i := strings.IndexAny(tag, ascii.Whitespace); i >= 0 {
		head, annotation = tag[:i], strings.Join(ascii.Fields(html.UnescapeString(tag[i:])), " ")
	}
	name, classes, _ := strings.Cut(head, ".")
	if !ascii.HasToken("c i b u ruby rt v lang", name) {
		return nil, name
	}
	element = document.NewElement(dom.HTML, cmp.Or(map[string]string{"c": "span", "v": "span", "lang": "span"}[name], name))
	if attribute := map[string]string{"v": "title", "lang": "lang"}[name]; attribute != "" {
		element.SetAttr(attribute, annotation)
	}
	if classes = strings.Join(strings.Fields(strings.ReplaceAll(classes, ".", " ")), " "); classes != "" {
		element.SetAttr("class", classes)
	}
	return element, name
}
