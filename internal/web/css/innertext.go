package css

import (
	"strings"
	"unicode"

	"wraith/internal/engine"
	"wraith/internal/web/ascii"
	"wraith/internal/web/css/syntax"
	"wraith/internal/web/dom"
)

// InnerText is the getter of innerText.
//
// https://html.spec.whatwg.org/multipage/dom.html#get-the-text-steps
func InnerText(element *dom.Node) string {
	if !Rendered(element) {
		return element.TextContent()
	}
	c := textCollector{atLineStart: true}
	c.children(element)
	return c.out.String()
}

// textCollector collapses white space as layout would, without making lines.
type textCollector struct {
	out         strings.Builder
	breaks      int  // required line breaks that wait for more text
	space       bool // so does a collapsed space
	atLineStart bool
	inWord      bool
}

func (c *textCollector) write(text string) {
	if c.out.Len() > 0 {
		c.out.WriteString(strings.Repeat("\n", c.breaks))
	}
	if c.space {
		c.out.WriteByte(' ')
	}
	c.out.WriteString(text)
	c.breaks, c.space, c.atLineStart = 0, false, false
}

func (c *textCollector) endLine(breaks int) {
	c.breaks, c.space, c.atLineStart, c.inWord = max(c.breaks, breaks), false, true, false
}

func (c *textCollector) separator(text string) {
	c.space = false
	c.write(text)
	c.endLine(0)
}

func (c *textCollector) children(parent *dom.Node) {
	switch parent.HTMLName() {
	case "textarea", "input", "img", "iframe", "audio", "video", "canvas", "meter", "progress":
		return
	}
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		if child.IsElement() && Rendered(child) {
			c.element(child, Visibility(child))
		} else if child.IsText() && ShowsText(child) {
			if s := Visibility(child.FlatParent()); s.Visibility == "visible" {
				c.text(child.Data(), s)
			}
		}
	}
}

func (c *textCollector) element(element *dom.Node, s *engine.Style) {
	breaks, isAtomic := 0, strings.HasPrefix(s.Display, "inline-") || element.Is("img")
	switch {
	case s.Display == "inline" || s.Display == "contents" || strings.HasPrefix(s.Display, "ruby") || s.Display == "math" || isAtomic:
		breaks = -1
	case s.Visibility != "visible":
	case element.Is("p"):
		breaks = 2
	case s.Display == "table-caption" || !strings.HasPrefix(s.Display, "table-"):
		breaks = 1
	}
	if isAtomic && c.space {
		c.write("")
	}
	if breaks >= 0 || isAtomic {
		c.endLine(breaks)
	}
	c.children(element)
	if breaks >= 0 || isAtomic {
		c.endLine(breaks)
		c.atLineStart = !isAtomic
	}
	switch {
	case s.Visibility != "visible":
	case element.Is("br"):
		c.separator("\n")
	case s.Display == "table-cell" && nextWithDisplay(element, s.Display):
		c.separator("\t")
	case s.Display == "table-row" && !isLastRow(element):
		c.separator("\n")
	}
}

func hasDisplay(from *dom.Node, display string) bool {
	for ; from != nil; from = from.NextElementSibling() {
		if Visibility(from).Display == display {
			return true
		}
	}
	return false
}

func nextWithDisplay(element *dom.Node, display string) bool {
	return hasDisplay(element.NextElementSibling(), display)
}

func isLastRow(row *dom.Node) bool {
	if nextWithDisplay(row, "table-row") {
		return false
	}
	if group := row.ParentElement(); group != nil && strings.HasSuffix(Visibility(group).Display, "-group") {
		for group = group.NextElementSibling(); group != nil; group = group.NextElementSibling() {
			if hasDisplay(group.FirstElementChild(), "table-row") {
				return false
			}
		}
	}
	return true
}

func (c *textCollector) text(text string, s *engine.Style) {
	text = c.transformed(text, s.TextTransform)
	if s.WhiteSpace == "preserve" || s.WhiteSpace == "break-spaces" {
		if text != "" {
			c.write(text)
			c.atLineStart = strings.HasSuffix(text, "\n")
		}
		return
	}
	for text != "" {
		switch {
		case text[0] == '\n' && s.WhiteSpace == "preserve-breaks":
			c.separator("\n")
		case ascii.IsSpace(text[0]):
			c.space = !c.atLineStart
		default:
			var word string
			word, text = syntax.NextWord(text)
			c.write(word)
			continue
		}
		text = text[1:]
	}
}

func (c *textCollector) transformed(text, transform string) string {
	switch transform {
	case "uppercase":
		return strings.ToUpper(strings.ReplaceAll(text, "ß", "SS"))
	case "lowercase":
		return strings.ToLower(text)
	case "capitalize":
		return strings.Map(func(r rune) rune {
			starts := !c.inWord
			if c.inWord = unicode.IsLetter(r) || unicode.IsDigit(r) || c.inWord && strings.ContainsRune("'’_", r); starts {
				return unicode.ToTitle(r)
			}
			return r
		}, text)
	}
	return text
}
