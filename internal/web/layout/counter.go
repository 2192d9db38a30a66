package layout

import (
	"slices"
	"strings"

	"wraith/internal/web/css"
	"wraith/internal/web/css/value"
	"wraith/internal/web/html"
)

// counterState says when counters must be counted, which takes a walk over the whole tree.
type counterState struct {
	stale bool
	// inFlow says that layout depends on them. Otherwise only the markers of list items do, which only paint needs.
	inFlow bool
}

type counter struct {
	name        string
	value, step int
	// scope is the parent of the box that made it.
	scope *Box
}

// counting implements https://drafts.csswg.org/css-lists-3/#auto-numbering and the nesting of quotes.
type counting struct {
	counters []counter
	quotes   int
}

const listItemCounter = "list-item"

func (t *Tree) resolveCounters() {
	if t.counters.stale {
		t.counters.stale = false
		new(counting).visit(t.viewport)
	}
}

func (c *counting) visit(parent *Box) {
	for _, b := range parent.children {
		switch {
		case b.is(showsCounter):
			if text := c.generate(b.Style, b.Pseudo); text != b.text.source {
				b.text.source, b.text.words = text, nil
				b.invalidate()
			}
		case b.Kind != Text:
			if b.Node != nil {
				c.apply(b)
			}
			c.visit(b)
		}
	}
	for len(c.counters) > 0 && c.counters[len(c.counters)-1].scope == parent {
		c.counters = c.counters[:len(c.counters)-1]
	}
}

func (c *counting) reset(b *Box, name string, value int) *counter {
	if i := c.index(name); i >= 0 && c.counters[i].scope == b.parent {
		c.counters = slices.Delete(c.counters, i, i+1)
	}
	c.counters = append(c.counters, counter{name, value, 1, b.parent})
	return &c.counters[len(c.counters)-1]
}

func (c *counting) index(name string) int {
	i := len(c.counters) - 1
	for i >= 0 && c.counters[i].name != name {
		i--
	}
	return i
}

func (c *counting) find(b *Box, name string) *counter {
	if i := c.index(name); i >= 0 {
		return &c.counters[i]
	}
	return c.reset(b, name, 0)
}

func (c *counting) apply(b *Box) {
	s := b.Style
	each := func(property string, otherwise int, use func(name string, n int)) {
		if !s.hasCounters {
			return
		}
		v := s.CSS.Get(property)
		for i := range v {
			if n := otherwise; v[i].Kind == value.Name {
				if i+1 < len(v) && v[i+1].Kind == value.Numeric {
					n = int(bounded(v[i+1].Number))
				}
				use(v[i].Text, n)
			}
		}
	}
	if b.isElement("ol") || b.isElement("ul") || b.isElement("menu") {
		c.startList(b)
	}
	each("counter-reset", 0, func(name string, n int) { c.reset(b, name, n) })
	counted := false
	each("counter-increment", 1, func(name string, n int) {
		c.find(b, name).value += n
		counted = counted || name == listItemCounter
	})
	if s.listItem && !counted {
		item := c.find(b, listItemCounter)
		if item.value += item.step; b.isElement("li") {
			if n, ok := html.ParseInteger(b.Node.Attr("value")); ok {
				item.value = n
			}
		}
	}
	each("counter-set", 0, func(name string, n int) { c.find(b, name).value = n })
	if s.listItem && !s.markerInside && b.solid != nil && b.Pseudo == css.Self {
		b.rare().marker = c.generate(s.tree.style(css.StyleOf(b.Node, css.Marker)), css.Marker)
	}
}

// startList makes a counter that, unlike others, the list's later siblings do not see.
func (c *counting) startList(b *Box) {
	list := counter{listItemCounter, 1, 1, b}
	if b.Node.HasAttr("reversed") {
		list.value, list.step = b.Node.ChildElementCount(), -1
	}
	if start, ok := html.ParseInteger(b.Node.Attr("start")); ok {
		list.value = start
	}
	list.value -= list.step
	c.counters = append(c.counters, list)
}

func (c *counting) value(name string) int {
	if i := c.index(name); i >= 0 {
		return c.counters[i].value
	}
	return 0
}

// generate returns the text of a pseudo-element at this place in the tree.
func (c *counting) generate(s *Style, pseudo css.Pseudo) string {
	content := s.CSS.Get("content")
	if content.Keyword() == "normal" && pseudo == css.Marker {
		return markerText(s.listStyle, c.value(listItemCounter))
	}
	var text strings.Builder
	for _, t := range content.Split("/")[0] {
		switch args := t.Args.Split(","); {
		case t.Kind == value.String:
			text.WriteString(t.Text)
		case t.Kind == value.Keyword:
			text.WriteString(c.quote(t.Text, s.CSS.Quotes()))
		case t.Kind == value.Function && t.Text == "counter":
			text.WriteString(formatCounter(c.value(args[0][0].Text), styleArgument(args, 1)))
		case t.Kind == value.Function && t.Text == "counters":
			var parts []string
			for _, each := range c.counters {
				if each.name == args[0][0].Text {
					parts = append(parts, formatCounter(each.value, styleArgument(args, 2)))
				}
			}
			text.WriteString(strings.Join(parts, args[1][0].Text))
		}
	}
	return text.String()
}

func styleArgument(args []value.List, index int) string {
	if index < len(args) {
		return args[index][0].Text
	}
	return "decimal"
}

func (c *counting) quote(keyword string, marks []string) string {
	index := 2 * min(c.quotes, len(marks)/2-1)
	switch {
	case strings.HasSuffix(keyword, "open-quote"):
		c.quotes++
	case strings.HasSuffix(keyword, "close-quote") && c.quotes > 0:
		c.quotes--
		index = 2*min(c.quotes, len(marks)/2-1) + 1
	default:
		return ""
	}
	if strings.HasPrefix(keyword, "no-") {
		return ""
	}
	return marks[index]
}
