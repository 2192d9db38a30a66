package page

import (
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/ascii"
	"wraith/internal/web/css"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
)

// maxViewDepth is four times what the parser makes. Scripts can nest without end, and whoever reads a view recurses.
const maxViewDepth = 2048

var documentStyle = engine.Style{Display: "block", Visibility: "visible", Position: "static", Opacity: 1, FontSize: 16}

// View captures the tab.
func (t *Tab) View() *engine.View {
	w := t.Top.Window
	width, height := w.Viewport()
	nodes, attrs := 0, 0
	for node, root := w.Document.Node, w.Document.Node; node != nil; node = node.Following(root) {
		nodes, attrs = nodes+1, attrs+len(node.Attrs())
	}
	b := viewBuilder{
		browser: t.browser, focused: t.focusedFrame().Window.focused,
		view: &engine.View{
			URL: w.URL().String(), Title: html.Title(w.Document), Status: w.Status, PlainText: w.plainText, Width: width, Height: height,
			Nodes: make([]engine.Node, 0, nodes+nodes/16), Styles: []engine.Style{{Display: "none"}},
		},
		attrs: make([]engine.Attr, 0, attrs), shared: map[*engine.Style]int32{}, equal: map[engine.Style]int32{},
	}
	if b.addDocument(w, true); b.tooDeep {
		w.Report(engine.Event{Kind: engine.CutShort, Text: "elements nested more than 2,048 deep are left out"})
	}
	return b.view
}

type viewBuilder struct {
	browser *Browser
	view    *engine.View
	focused *dom.Node
	depth   int
	tooDeep bool
	folded  bool          // the walk is in a closed <details>
	attrs   []engine.Attr // that the nodes' are cut from
	shared  map[*engine.Style]int32
	equal   map[engine.Style]int32
}

func (b *viewBuilder) intern(style *engine.Style) int32 {
	index, known := b.shared[style]
	if known || style.Display == "none" {
		return index
	}
	if index, known = b.equal[*style]; !known {
		index = int32(len(b.view.Styles))
		b.view.Styles, b.equal[*style] = append(b.view.Styles, *style), index
	}
	b.shared[style] = index
	return index
}

func (b *viewBuilder) open(node engine.Node) (at int) {
	at = len(b.view.Nodes)
	node.End = int32(at + 1)
	b.view.Nodes = append(b.view.Nodes, node)
	return at
}

func (b *viewBuilder) close(at int) { b.view.Nodes[at].End = int32(len(b.view.Nodes)) }

func (b *viewBuilder) addDocument(w *Window, rendered bool) {
	node := engine.Node{ID: b.browser.nodeID(w.Document.Node), Kind: engine.DocumentNode, Text: w.BaseURL().String()}
	node.Attrs = []engine.Attr{{Name: engine.OriginAttr, Value: w.Origin}}
	if rendered {
		node.Style = b.intern(&documentStyle)
		w.Styles.Resize(w.Viewport())
	}
	at := b.open(node)
	if root := w.Document.Element(); root != nil {
		b.addElement(w, root, rendered)
	}
	b.close(at)
}

func (b *viewBuilder) isLeftOut(w *Window, element *dom.Node) bool {
	switch element.LocalName() {
	case "style", "template":
		return true
	case "noscript":
		return w.scripting()
	case "script":
		kind := html.ScriptTypeOf(element)
		b.view.HasScripts = b.view.HasScripts || kind == html.ClassicScript || kind == html.ModuleScript
		return !ascii.EqualFold(strings.TrimSpace(element.Attr("type")), "application/ld+json") && !element.FirstChild().IsElement()
	}
	return false
}

func (b *viewBuilder) addElement(w *Window, element *dom.Node, parentRendered bool) {
	if b.isLeftOut(w, element) {
		return
	} else if b.depth == maxViewDepth {
		b.tooDeep = true
		return
	}
	node := engine.Node{ID: b.browser.nodeID(element), Tag: element.LocalName()}
	if parentRendered && b.folded {
		node.Style = b.intern(css.Unfolded(element))
	} else if parentRendered {
		node.Style = b.intern(css.Visibility(element))
	}
	node.Flags, node.Text = b.stateOf(element)
	first := len(b.attrs)
	for _, attr := range element.Attrs() {
		b.attrs = append(b.attrs, engine.Attr{Name: attr.Name, Value: attr.Value})
	}
	node.Attrs = b.attrs[first:len(b.attrs):len(b.attrs)]
	at := b.open(node)
	b.depth++
	if !isFrame(element) && ContentFrame(element) == nil {
		b.addContents(w, element, node.Style)
	} else if frame := ContentFrame(element); frame != nil {
		b.addDocument(frame.Window, node.Style != 0 && css.Rendered(element))
	}
	b.depth--
	b.close(at)
}

func (b *viewBuilder) addContents(w *Window, element *dom.Node, style int32) {
	var before, after string
	if style != 0 {
		before, after = css.Generated(element)
	}
	b.addGenerated(before, style)
	textStyle := int32(-1)
	wasFolded, folds := b.folded, style != 0 && element.Is("details") && !element.HasAttr("open")
	for child := range element.FlatChildren() {
		if folds {
			b.folded = wasFolded || !child.IsElement() || !css.Rendered(child)
		}
		switch {
		case child.IsElement():
			b.addElement(w, child, style != 0)
		case child.IsText():
			if textStyle < 0 {
				if textStyle = 0; style != 0 && (css.ShowsText(child) || b.folded && css.Unfolded(child).Display != "none") {
					textStyle = style
				}
			}
			b.open(engine.Node{Kind: engine.TextNode, Style: textStyle, Text: child.Data()})
		}
	}
	b.folded = wasFolded
	b.addGenerated(after, style)
}

func (b *viewBuilder) addGenerated(text string, style int32) {
	if text != "" {
		b.open(engine.Node{Kind: engine.TextNode, Flags: engine.Generated, Style: style, Text: text})
	}
}

// stateOf returns what an element's attributes do not show of it.
func (b *viewBuilder) stateOf(element *dom.Node) (flags engine.NodeFlags, value string) {
	set := func(flag engine.NodeFlags, on bool) {
		if on {
			flags |= flag
		}
	}
	set(engine.Focused, element == b.focused)
	set(engine.Modal, element.HasState(dom.Modal))
	set(engine.TreeScope, element.ShadowRoot() != nil || element.Is("slot"))
	set(engine.ClickListener, element.EventListeners(false).Has("click", "mousedown", "mouseup"))
	switch element.HTMLName() {
	case "option":
		set(engine.Checked, html.MatchesChecked(element))
	case "textarea":
		value = html.Value(element)
	case "input":
		set(engine.Checked, html.InputChecked(element))
		set(engine.Indeterminate, html.Indeterminate(element))
		if value = html.Value(element); html.InputType(element) == "file" {
			var names []string
			for _, file := range html.Files(element).Files {
				names = append(names, file.Name)
			}
			value = strings.Join(names, ", ")
		}
	}
	return flags, value
}
