package snapshot

import (
	"cmp"
	"strings"

	"wraith/internal/engine"
)

// writer walks a capture in reading order and writes its lines.
type writer struct {
	*Page
	lines
	root int32
	// whole writes long values and lists in full. plain writes text alone, without refs or landmarks.
	whole, plain bool
	// faces holds the open cards by the node at which each is written.
	faces     map[int32]card
	numbering Numbering // of the list that is open
}

type card struct {
	control int32
	naming  naming
}

func (w *writer) write(root int32) string {
	if w.root = root; root < w.size() {
		w.out = make([]byte, 0, 8*(w.Nodes[root].End-root))
		w.node(root)
		w.endLine()
	}
	return strings.TrimSuffix(string(w.out), "\n")
}

func (w *writer) children(i int32) {
	for child, end := i+1, w.Nodes[i].End; child < end; child = w.Nodes[child].End {
		w.node(child)
	}
}

func (w *writer) node(i int32) {
	node := &w.Nodes[i]
	switch {
	case !w.Shows(i):
	case node.Kind == engine.DocumentNode || w.is(i, behindModal) && !w.plain:
		w.children(i)
	case node.Kind == engine.TextNode:
		if !w.wroteFace(i) && (w.plain || !w.is(i, muted)) {
			w.textNode(i)
		}
	default:
		flow := w.Flow(i)
		w.boundary(flow)
		w.element(i, flow)
		w.boundary(flow)
	}
}

func (w *writer) boundary(flow Flow) {
	switch flow {
	case Block:
		w.endLine()
	case Spaced:
		w.space()
	case Inline:
	}
}

func (w *writer) textNode(i int32) {
	text := w.Nodes[i].Text
	if whiteSpace := w.Style(i).WhiteSpace; !w.verbatim && whiteSpace != "collapse" && whiteSpace != "" {
		for {
			line, rest, found := strings.Cut(text, "\n")
			if !found {
				break
			}
			w.text(line)
			w.endLine()
			text = rest
		}
	}
	w.text(text)
}

func (w *writer) element(i int32, flow Flow) {
	if level := w.HeadingLevel(i); level > 0 && !w.oneLine && !w.verbatim && !w.plain {
		w.endLine()
		outer := w.heading
		w.heading = level
		w.oneLine = true
		w.content(i)
		w.oneLine = false
		w.endLine()
		w.heading = outer
		return
	}
	if flow == Inline && w.Nodes[i].Tag != "iframe" || w.oneLine || w.verbatim {
		w.content(i)
		return
	}
	if w.Nodes[i].Tag == "li" && flow == Block || w.ARIARole(i) == "listitem" {
		w.listItem(i)
		return
	}
	label, joins := w.landmark(i)
	if label == "" && !joins || w.plain {
		w.content(i)
		return
	}
	w.endLine()
	outer := w.landmarks
	if w.rowStart = 0; label != "" {
		w.landmarks = strings.TrimSpace(outer + " " + label + ":")
	}
	if joins {
		w.joining++
	}
	w.content(i)
	w.endLine()
	if joins {
		w.joining--
	}
	if w.rowStart = 0; w.landmarks != "" {
		w.landmarks = outer // it was empty
	}
}

// content writes what an element is and holds.
func (w *writer) content(i int32) {
	if w.wroteFace(i) {
		return
	}
	if w.isControl(i) && !w.plain {
		n := w.nameOf(i)
		if !n.card {
			w.control(i, n)
			w.controlsIn(i)
			return
		}
		w.openCard(i, n)
	}
	switch node := &w.Nodes[i]; node.Tag {
	case "br":
		w.lineBreak()
	case "img", "svg", "canvas", "video", "audio", "progress", "meter":
		w.media(i)
	case "pre":
		if w.oneLine || w.verbatim || w.plain && w.Style(i).WhiteSpace == "collapse" {
			w.children(i)
		} else {
			w.inFence(func() { w.children(i) })
		}
	case "ul", "ol", "menu":
		w.list(i)
	case "del", "s", "strike":
		w.marked(i, "~~", "~~")
	case "sup":
		w.marked(i, "^", "")
	default:
		w.container(i)
	}
}

func (w *writer) container(i int32) {
	name := w.ARIARole(i)
	if (name == "img" || name == "progressbar") && !w.is(i, hasText|hasControl) {
		w.media(i)
		return
	}
	if !w.oneLine && !w.verbatim && w.holdsCodeLines(i) {
		w.codeLines(i)
		return
	}
	if (name != "" || w.Nodes[i].Tag == "table") && !w.oneLine && !w.verbatim {
		if rows := w.Rows(i); rows != nil {
			w.table(i, rows)
			return
		}
	}
	w.children(i)
}

func (w *writer) lineBreak() {
	switch {
	case w.verbatim:
		w.text("\n")
	case w.oneLine:
		w.space()
	default:
		w.endLine()
	}
}

// marked keeps a meaning that only type shows: "10^2" is not "102", and a struck price is not the price.
func (w *writer) marked(i int32, before, after string) {
	if !w.is(i, hasText) || w.is(i, hasControl|muted) || w.verbatim {
		before, after = "", ""
	}
	w.text(before)
	w.children(i)
	w.text(after)
}

func (w *writer) control(i int32, n naming) {
	w.startItem()
	w.line = w.appendControl(w.line, i, n, w.whole)
	w.hasControls = true
}

// controlsIn writes the controls inside one whose own content is its value.
func (w *writer) controlsIn(i int32) {
	if !w.is(i, hasControl) {
		return
	}
	for inner := i + 1; inner < w.Nodes[i].End; inner++ {
		if w.isControl(inner) {
			w.control(inner, w.nameOf(inner))
		}
	}
}

// openCard arranges for a card to be written in place of the part that names it, or writes it now.
func (w *writer) openCard(i int32, n naming) {
	if w.plain {
		return
	}
	if n.face == none || n.authored && !containsFold(n.name, w.VisibleText(n.face)) {
		w.control(i, n)
		return
	}
	if w.faces == nil {
		w.faces = map[int32]card{}
	}
	w.faces[n.face] = card{i, n}
}

func (w *writer) wroteFace(i int32) bool {
	if len(w.faces) == 0 {
		return false
	}
	open, ok := w.faces[i]
	if ok {
		delete(w.faces, i)
		w.control(open.control, open.naming)
	}
	return ok
}

// media writes what stands for a picture, player or gauge, and any text drawn in it.
func (w *writer) media(i int32) {
	kind, name, value := "image", Words(cmp.Or(w.alternative(i), w.Attr(i, "aria-label"))), ""
	switch tag := w.Nodes[i].Tag; {
	case tag == "video" || tag == "audio" || tag == "canvas":
		kind = tag
	case tag == "progress" || tag == "meter" || w.ARIARole(i) == "progressbar":
		kind, value = "progress", cmp.Or(w.Attr(i, "aria-valuetext"), w.Attr(i, "aria-valuenow"), w.Attr(i, "value"))
		if most := cmp.Or(w.Attr(i, "aria-valuemax"), w.Attr(i, "max")); most != "" && value != "" && !w.Has(i, "aria-valuetext") {
			value += " of " + most
		}
	}
	if w.Visible(i) && !w.is(i, muted|ariaHidden) && !w.plain && (name != "" || kind != "image") {
		w.startItem()
		if w.line = append(w.line, kind...); name != "" {
			w.line = appendQuoted(append(w.line, ' '), Clip(name, unseenNameBytes))
		}
		if value != "" {
			w.line = appendQuoted(append(w.line, " = "...), Clip(Words(value), hintBytes))
		}
	}
	w.children(i)
}

func (w *writer) list(i int32) {
	outer := w.numbering
	w.numbering = w.NumberingOf(i)
	w.container(i)
	w.numbering = outer
}

func (w *writer) listItem(i int32) {
	w.endLine()
	if i == w.root {
		w.content(i)
		return
	}
	w.marker = w.numbering.Marker(&w.Nodes[i], "* ")
	w.indent++
	w.content(i)
	w.endLine()
	w.indent--
	w.marker = ""
}

// landmark returns the label of a region of the page, and whether its controls are joined in rows.
func (t *Tree) landmark(i int32) (label string, joins bool) {
	switch kind := cmp.Or(t.ARIARole(i), t.Nodes[i].Tag); kind {
	case "nav", "navigation":
		label, joins = "navigation", true
	case "header", "footer":
		if t.Closest(t.Parent(i), t.isSection) != none {
			return "", false
		}
		label, joins = kind, true
	case "banner":
		label, joins = "header", true
	case "contentinfo":
		label, joins = "footer", true
	case "aside", "complementary":
		label = "aside"
	case "dialog", "alertdialog":
		label = "dialog"
	case "iframe", "frame":
		label = "frame"
	case "main", "alert":
		return kind, false
	case "tablist", "toolbar", "menubar":
		return "", true
	case "menu", "listbox", "radiogroup":
		label, joins = kind, true
	default:
		return "", false
	}
	if name := cmp.Or(t.attrName(i, "aria-label"), t.attrName(i, "title")); name != "" && !strings.EqualFold(name, label) {
		label += " " + Quote(Clip(name, hintBytes))
	}
	return label, joins
}

func (t *Tree) isSection(i int32) bool {
	switch cmp.Or(t.ARIARole(i), t.Nodes[i].Tag) {
	case "article", "section", "main", "aside", "nav", "dialog", "blockquote", "li":
		return true
	}
	return false
}
