package extract

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
	"wraith/internal/web/ascii"
)

// deepestPrefix bounds the indentation of nested lists and quotes, in bytes.
const deepestPrefix = 60

// renderer writes a subtree as Markdown, or as plain text.
type renderer struct {
	*page
	plain bool

	out, line []byte
	// prefix starts each line in the open lists and quotes. opening replaces it on an item's first line.
	prefix, opening string
	// gap says that an empty line comes before the next one, with gapPrefix on it.
	gap       bool
	gapPrefix string
	spans     []span
	// oneLine is set in a heading or cell.
	oneLine    bool
	items      int // depth of list items
	numbering  snapshot.Numbering
	lastIndent int // width of the last item's marker, for a list that is put beside its item
}

// span is inline markup that is open from a place in the line.
type span struct {
	start       int
	open, close string
}

func (p *page) render(root int32, plain bool) string {
	r := renderer{page: p, plain: plain}
	r.node(root)
	r.endLine()
	return snapshot.Disarm(string(r.out))
}

func (r *renderer) children(i int32) {
	for child := range r.Children(i) {
		r.node(child)
	}
}

func (r *renderer) node(i int32) {
	node := &r.Nodes[i]
	switch {
	case !r.Shows(i):
	case node.Kind == engine.DocumentNode:
		r.children(i)
	case node.Kind == engine.TextNode:
		if !r.stats[i].dropped {
			r.text(i)
		}
	default:
		flow := r.Flow(i)
		r.boundary(i, flow)
		if !r.stats[i].dropped {
			r.element(i)
		}
		r.boundary(i, flow)
	}
}

func (r *renderer) boundary(i int32, flow snapshot.Flow) {
	switch tag := r.Nodes[i].Tag; {
	case flow == snapshot.Inline:
	case flow == snapshot.Spaced || r.oneLine:
		r.space()
	case tag == "li" || tag == "dt" || tag == "dd" || r.items > 0 && tag != "p" && tag != "blockquote":
		r.endLine()
	default:
		r.endBlock()
	}
}

func (r *renderer) space() { r.line = snapshot.AppendWords(r.line, " ") }

func (r *renderer) text(i int32) {
	text := r.Nodes[i].Text
	if !r.plain {
		text = escapeInline(text)
	}
	if space := r.Style(i).WhiteSpace; space == "collapse" || space == "" || r.oneLine {
		r.line = snapshot.AppendWords(r.line, text)
		return
	}
	for at, line := range strings.Split(text, "\n") {
		if at > 0 {
			r.lineBreak()
		}
		r.line = snapshot.AppendWords(r.line, line)
	}
}

// escapeInline keeps text from reading as a link, markup or HTML. It leaves alone what is harmless
// where it stands, such as the underscore of a name, since every escape costs a token.
func escapeInline(text string) string {
	if !strings.ContainsAny(text, "*`<]") {
		return text
	}
	out := make([]byte, 0, len(text)+8)
	for i := range len(text) {
		next := byte(' ')
		if i+1 < len(text) {
			next = text[i+1]
		}
		switch c := text[i]; {
		case c == '`', c == '*' && next > ' ', c == ']' && next == '(', c == '<' && (next == '/' || next == '!' || ascii.IsAlpha(next)):
			out = append(out, '\\')
		}
		out = append(out, text[i])
	}
	return string(out)
}

// startsBlock reports whether a line of text would be read as a heading, quote, row or rule.
func startsBlock(line []byte) bool {
	switch line[0] {
	case '#':
		return bytes.HasPrefix(bytes.TrimLeft(line, "#"), []byte(" "))
	case '-', '=', '~':
		return len(bytes.Trim(line, "-=")) == 0 || bytes.HasPrefix(line, []byte("~~~"))
	}
	return line[0] == '>' || line[0] == '|'
}

func (r *renderer) lineBreak() {
	switch {
	case r.oneLine:
		r.space()
	case len(r.line) == 0:
		r.endBlock()
	default:
		r.endLine()
	}
}

// take returns the open line. Markup that is still open is closed in it, and goes on in the next.
func (r *renderer) take() []byte {
	for at := len(r.spans) - 1; at >= 0; at-- {
		s := &r.spans[at]
		hadWords := snapshot.HasWord(string(r.line[s.start:])) && !bytes.HasPrefix(r.line[s.start:], []byte("!["))
		if r.closeSpan(*s); hadWords && s.open == "[" {
			s.open, s.close = "", "" // a link around many blocks is written once
		}
		s.start = 0
	}
	line := bytes.TrimSpace(r.line)
	r.line = r.line[:0]
	return line
}

func (r *renderer) endLine() {
	if r.oneLine {
		r.space()
	} else if line := r.take(); len(line) > 0 {
		if !r.plain && startsBlock(line) {
			line = append([]byte{'\\'}, line...)
		}
		r.emit(string(line))
	}
}

func (r *renderer) endBlock() {
	if r.endLine(); !r.oneLine && r.opening == "" && (!r.gap || len(r.prefix) < len(r.gapPrefix)) {
		r.gap, r.gapPrefix = true, r.prefix
	}
}

func (r *renderer) emit(line string) {
	if r.gap && len(r.out) > 0 {
		r.out = append(append(r.out, strings.TrimRight(r.gapPrefix, " ")...), '\n')
	}
	prefix := cmp.Or(r.opening, r.prefix)
	if line == "" {
		prefix = strings.TrimRight(prefix, " ")
	}
	r.out = append(append(append(r.out, prefix...), line...), '\n')
	r.gap, r.opening = false, ""
}

func (r *renderer) closeSpan(s span) {
	content := bytes.TrimSpace(r.line[s.start:])
	if len(content) == 0 || s.open == "" {
		return
	}
	start := s.start + bytes.IndexByte(r.line[s.start:], content[0])
	r.line = slices.Insert(r.line, start+len(content), []byte(s.close)...)
	r.line = slices.Insert(r.line, start, []byte(s.open)...)
}

func (r *renderer) wrap(i int32, open, closing string) {
	nested := slices.ContainsFunc(r.spans, func(s span) bool { return s.open == open })
	if r.plain || nested {
		r.children(i)
		return
	}
	r.spans = append(r.spans, span{len(r.line), open, closing})
	r.children(i)
	last := len(r.spans) - 1
	r.closeSpan(r.spans[last])
	r.spans = r.spans[:last]
}

// inOneLine returns what an element holds, on one line.
func (r *renderer) inOneLine(i int32) string {
	r.oneLine = true
	r.children(i)
	r.oneLine = false
	return string(r.take())
}
