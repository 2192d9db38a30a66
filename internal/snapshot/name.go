package snapshot

import (
	"cmp"
	"path"
	"strings"

	"wraith/internal/engine"
)

const (
	unseenNameBytes = 160 // of a name, the most that may come from text no person sees
	cardBytes       = 100 // a control of several blocks with more text than this is a card
	nearbyNodes     = 40  // a label further from its control than this is also read in its own place
)

// reader gathers the text of a subtree onto one line.
type reader struct {
	*Tree
	out []byte
	// asName reads as a screen reader does: with concealed text and alternatives, without aria-hidden.
	asName bool
	// unrenderedToo is for a hidden element that is named as a label.
	unrenderedToo bool
	skip          int32
	unseenBytes   int
}

func (r *reader) children(i int32) {
	for child := range r.Children(i) {
		r.node(child)
	}
}

func (r *reader) node(i int32) {
	node := &r.Nodes[i]
	if i == r.skip || r.is(i, unrendered) && !r.Shows(i) && !r.unrenderedToo {
		return
	}
	if node.Kind == engine.TextNode {
		if r.Visible(i) {
			r.out = AppendWords(r.out, node.Text)
		} else if r.asName {
			r.unseen(node.Text)
		}
		return
	}
	if isFieldTag(node.Tag) || node.Tag == "script" || r.asName && r.isTrue(i, "aria-hidden") {
		r.out = appendSpace(r.out)
		return
	}
	if r.asName {
		if alternative := r.alternative(i); alternative != "" {
			r.unseen(" " + alternative + " ")
			return
		}
	}
	spaced := r.Flow(i) != Inline || node.Tag == "br"
	if spaced {
		r.out = appendSpace(r.out)
	}
	r.children(i)
	if spaced {
		r.out = appendSpace(r.out)
	}
}

func (r *reader) unseen(text string) {
	if room := unseenNameBytes - r.unseenBytes; room > 0 {
		before := len(r.out)
		r.out = AppendWords(r.out, Clip(string(AppendWords([]byte{'.'}, text)[1:]), room))
		r.unseenBytes += len(r.out) - before
	}
}

// alternative returns the text that stands for an image or icon.
func (t *Tree) alternative(i int32) string {
	node := &t.Nodes[i]
	switch {
	case node.Tag == "img" || node.Tag == "area":
		return cmp.Or(t.Attr(i, "aria-label"), t.Attr(i, "alt"), t.Attr(i, "title"))
	case node.Tag == "svg" && !t.Has(i, "aria-label"):
		for child := range t.Children(i) {
			if t.Nodes[child].Tag == "title" {
				return t.RawText(child)
			}
		}
	case node.End == i+1:
		return cmp.Or(t.Attr(i, "aria-label"), t.iconTitle(i))
	case !t.is(i, hasText):
		return t.Attr(i, "aria-label")
	}
	return ""
}

// iconTitle returns the title of an empty element that is all that its parent shows.
func (t *Tree) iconTitle(i int32) string {
	if t.is(t.Parent(i), hasText) {
		return ""
	}
	return t.Attr(i, "title")
}

// RawText returns all text in a subtree, seen or not.
func (t *Tree) RawText(i int32) string {
	var text strings.Builder
	for inner := i; inner < t.Nodes[i].End; inner++ {
		if node := &t.Nodes[inner]; node.Kind == engine.TextNode && node.Flags&engine.Generated == 0 {
			text.WriteString(node.Text)
		}
	}
	return text.String()
}

// VisibleText returns the text that a person sees in a subtree, on one line.
func (t *Tree) VisibleText(i int32) string {
	r := reader{Tree: t, skip: none}
	r.node(i)
	return trimmed(r.out)
}

// spokenText returns what a screen reader says for a subtree, leaving out the node skip.
func (t *Tree) spokenText(i, skip int32) string {
	r := reader{Tree: t, asName: true, skip: skip, unrenderedToo: t.is(i, unrendered)}
	if t.Nodes[i].Kind == engine.TextNode {
		r.node(i)
	}
	r.children(i)
	return trimmed(r.out)
}

func (t *Tree) attrName(i int32, attribute string) string {
	return Clip(Words(t.Attr(i, attribute)), unseenNameBytes)
}

// naming is a control's name, and where it came from.
type naming struct {
	name string
	// sources are the elements outside the control whose text the name says.
	sources []int32
	// face is the part of a card that names it. The rest of a card is read as text.
	face int32
	card bool
	// authored says that the name is not the control's content.
	authored bool
}

// authoredName returns the name that an element's labels give it: https://w3c.github.io/accname/#computation-steps
func (t *Tree) authoredName(i int32) (string, []int32) {
	if sources := t.referenced(i, "aria-labelledby"); len(sources) > 0 {
		if name := t.joinLabels(sources, i); name != "" {
			return name, sources
		}
	}
	var labels []int32
	for _, label := range t.labels[i] {
		// One inside another, as after a missing end tag, is said with that.
		if len(labels) == 0 || !t.Contains(labels[len(labels)-1], label) {
			labels = append(labels, label)
		}
	}
	if name := t.attrName(i, "aria-label"); name != "" {
		return name, labels
	}
	return t.joinLabels(labels, i), labels
}

func (t *Tree) joinLabels(labels []int32, control int32) string {
	var texts []string
	for _, label := range labels {
		text := t.attrName(label, "aria-label")
		if text == "" && (label != control || !t.role(control).holdsValue()) {
			if text = t.spokenText(label, control); text == "" {
				text = t.VisibleText(label)
			}
		}
		if text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, " ")
}

func (t *Tree) nameOf(i int32) naming {
	n := naming{face: none}
	n.name, n.sources = t.authoredName(i)
	n.authored = n.name != ""
	if !t.role(i).holdsValue() && !t.isField(i) {
		n.face, n.card = t.cardFace(i)
		switch {
		case n.authored:
		case !n.card:
			if n.name = t.spokenText(i, none); n.name == "" {
				n.name = t.VisibleText(i)
			}
		case n.face != none:
			n.name = cmp.Or(t.spokenText(n.face, none), t.VisibleText(n.face))
		}
	}
	if n.name == "" {
		n.name = t.fallbackName(i)
	}
	if n.name == "" && t.isField(i) {
		if label := t.looseLabel(i); label != none {
			n.name, n.sources = t.VisibleText(label), []int32{label}
		}
	}
	return n
}

func (t *Tree) fallbackName(i int32) string {
	switch t.inputType(i) {
	case "submit", "image":
		return cmp.Or(t.attrName(i, "alt"), Words(t.Attr(i, "value")), t.attrName(i, "title"), "Submit")
	case "reset":
		return cmp.Or(Words(t.Attr(i, "value")), "Reset")
	case "button":
		return cmp.Or(Words(t.Attr(i, "value")), t.attrName(i, "title"))
	}
	for _, attribute := range [...]string{"title", "placeholder", "aria-placeholder", "data-placeholder", "alt"} {
		if name := t.attrName(i, attribute); name != "" {
			return name
		}
	}
	return ""
}

// looseLabel returns a <label> that is tied to no control but stands where this field's would.
func (t *Tree) looseLabel(i int32) int32 {
	step := int32(-1)
	at := i - 1
	if t.role(i).checkable() {
		step, at = 1, t.Nodes[i].End
	}
	parent := t.Parent(i)
	for ; at > parent && at < t.Nodes[parent].End; at += step {
		if t.Parent(at) != parent || t.Nodes[at].Kind == engine.TextNode && !t.is(at, hasText) {
			continue
		}
		if t.Nodes[at].Tag == "label" && t.Visible(at) && !t.isControl(at) && t.labelled(at) == none {
			return at
		}
		break
	}
	return none
}

// cardFace reports whether a control holds too much to be a name, and returns the part that names it:
// its first heading, or else its first run of text.
func (t *Tree) cardFace(i int32) (face int32, card bool) {
	heading, firstText := none, none
	size, blocks := 0, 0
	for inner := i + 1; inner < t.Nodes[i].End; inner++ {
		switch node := &t.Nodes[inner]; {
		case t.isControl(inner) || !t.is(inner, hasText):
			inner = node.End - 1
		case node.Kind == engine.TextNode:
			size += len(strings.TrimSpace(node.Text))
			if firstText == none || !HasWord(t.Nodes[firstText].Text) {
				firstText = inner
			}
		case heading == none && t.HeadingLevel(inner) > 0 && !t.is(inner, hasControl):
			heading = inner
		case t.Flow(inner) == Block:
			blocks++
		}
	}
	switch {
	case heading != none:
		return heading, true
	case !t.is(i, hasControl) && t.Nodes[i].Tag != "tr" && t.ARIARole(i) != "row" && (size <= cardBytes || blocks == 0):
		return none, false
	case firstText == none:
		return none, true
	}
	face = firstText
	for outer := t.Parent(face); outer != i && !t.is(outer, hasControl) && t.Flow(face) == Inline; outer = t.Parent(outer) {
		face = outer
	}
	return face, true
}

// muteLabels marks the text that the name of a control nearby already says.
func (t *Tree) muteLabels(control int32, n naming) {
	for _, source := range n.sources {
		distance := max(source-control, control-t.Nodes[source].End)
		if distance > nearbyNodes || t.Contains(control, source) || t.HeadingLevel(source) > 0 || t.Nodes[source].Tag == "th" {
			continue
		}
		if strings.Contains(n.name, t.VisibleText(source)) {
			for inner := source; inner < t.Nodes[source].End; inner++ {
				t.facts[inner].marks |= muted
			}
		}
	}
}

// hint guesses from its markup what a control without a name is for.
func (t *Tree) hint(i int32) string {
	if !t.Visible(i) && t.feedsEditor(i) {
		return "editor"
	}
	if t.isField(i) {
		return cmp.Or(t.attrName(i, "name"), t.attrName(i, "id"), firstField(t.Attr(i, "class")))
	}
	for inner := i; inner < min(t.Nodes[i].End, i+nearbyNodes); inner++ {
		if hint := t.iconName(inner); hint != "" {
			return hint
		}
	}
	if href := t.Attr(i, "href"); len(href) > 1 && !strings.HasPrefix(href, "javascript:") {
		return href
	}
	return cmp.Or(t.Attr(i, "data-testid"), t.Attr(i, "name"), t.Attr(i, "id"), t.Attr(i, "class"))
}

func firstField(text string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	return first
}

// iconName reads an icon's name in the ways that icon sets write one.
func (t *Tree) iconName(i int32) string {
	if name := cmp.Or(t.Attr(i, "title"), t.Attr(i, "aria-label"), t.Attr(i, "data-icon"), t.Attr(i, "icon")); name != "" {
		return name
	}
	switch t.Nodes[i].Tag {
	case "svg":
		if name := cmp.Or(t.alternative(i), t.Attr(i, "data-testid")); name != "" {
			return name
		}
	case "use":
		_, symbol, _ := strings.Cut(cmp.Or(t.Attr(i, "href"), t.Attr(i, "xlink:href")), "#")
		return symbol
	case "img":
		if source, _, _ := strings.Cut(t.Attr(i, "src"), "?"); source != "" && !strings.HasPrefix(source, "data:") {
			return path.Base(source)
		}
	}
	for class := range strings.FieldsSeq(t.Attr(i, "class")) {
		set, icon, _ := strings.Cut(class, "-")
		switch icon {
		case "", "solid", "regular", "light", "brands", "fw", "xs", "sm", "lg", "2x", "only", "button", "btn":
			continue
		}
		if set == "fa" || set == "bi" || set == "mdi" || set == "lucide" || set == "ti" || strings.HasSuffix(set, "icon") {
			return icon
		}
	}
	return ""
}
