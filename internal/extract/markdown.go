package extract

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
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
	ordinal    int
	ordered    bool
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

func (r *renderer) element(i int32) {
	if level := r.HeadingLevel(i); level > 0 && !r.oneLine {
		r.heading(i, level)
		return
	}
	switch r.Nodes[i].Tag {
	case "br":
		r.lineBreak()
	case "hr":
		if !r.plain && !r.oneLine && len(r.out) > 0 && !bytes.HasSuffix(r.out, []byte("---\n")) {
			r.emit("---")
		}
	case "a":
		r.link(i)
	case "img":
		r.image(i)
	case "b", "strong":
		r.emphasis(i, "**")
	case "em", "i":
		r.emphasis(i, "*")
	case "del", "s", "strike":
		r.emphasis(i, "~~")
	case "sup":
		if !r.plain && r.stats[i].chars > 0 && r.stats[i].linked == 0 {
			r.line = append(r.line, '^')
		}
		r.children(i)
	case "code", "kbd", "samp", "tt":
		r.code(i)
	case "pre":
		r.codeBlock(i)
	case "button":
		outer := r.oneLine
		r.oneLine = true
		r.children(i)
		r.oneLine = outer
	case "math":
		r.math(i)
	case "td":
		if !r.isGutter(i) {
			r.block(i)
		}
	case "input":
		r.checkbox(i)
	default:
		r.block(i)
	}
}

func (r *renderer) block(i int32) {
	if r.oneLine {
		r.children(i)
		return
	}
	switch tag := r.Nodes[i].Tag; tag {
	case "ul", "ol", "menu":
		r.list(i)
	case "li":
		r.item(i)
	case "blockquote":
		r.indented(i, "> ", "> ")
	case "dd":
		r.indented(i, ": ", "  ")
		r.endBlock()
	default:
		if rows := r.Rows(i); rows != nil {
			r.table(i, rows)
		} else {
			r.children(i)
		}
	}
}

func (r *renderer) heading(i int32, level int) {
	r.endBlock()
	if text := r.inOneLine(i); text != "" && r.plain {
		r.emit(text)
	} else if text != "" {
		r.emit("######"[:level] + " " + text)
	}
	r.endBlock()
}

func (r *renderer) emphasis(i int32, mark string) {
	if r.stats[i].chars < 2 || r.oneLine && mark != "~~" {
		r.children(i)
	} else {
		r.wrap(i, mark, mark)
	}
}

func (r *renderer) link(i int32) {
	href := strings.TrimSpace(r.Attr(i, "href"))
	switch {
	case strings.HasPrefix(href, "#") && !strings.HasPrefix(href, "#/") && !strings.HasPrefix(href, "#!"):
		// A link within the page leads nowhere new, and one without words is a heading's anchor.
		if r.stats[i].chars > 2 || snapshot.HasWord(r.VisibleText(i)) {
			r.children(i)
		}
	case r.plain || r.destination(i, href) == "":
		r.children(i)
	default:
		r.wrap(i, "[", "]("+r.destination(i, href)+")")
	}
}

// destination returns an absolute URL as Markdown takes it, or "" for one that cannot be followed.
func (p *page) destination(i int32, reference string) string {
	if reference == "" {
		return ""
	}
	address := p.Resolve(i, reference)
	if home := cmp.Or(p.meta.Canonical, p.meta.Tags["og:url"]); !strings.Contains(address, "://") && strings.Contains(home, "://") {
		address = resolve(home, address) // a saved file has no address but the one that it names
	}
	return escapeURL(address)
}

func escapeURL(address string) string {
	switch scheme, _, _ := strings.Cut(address, ":"); strings.ToLower(scheme) {
	case "javascript", "data", "blob", "about", "vbscript":
		return ""
	}
	if strings.ContainsAny(address, " ()<>|") {
		return strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "|", "%7C").Replace(address)
	}
	return address
}

// image writes a picture that is described. The others tell a reader of text nothing.
func (r *renderer) image(i int32) {
	const altBytes = 300
	alt := snapshot.Words(r.Attr(i, "alt"))
	if r.plain || alt == "" || !r.Visible(i) {
		return
	}
	alt = strings.NewReplacer("[", "(", "]", ")").Replace(snapshot.Clip(alt, altBytes))
	source := ""
	for _, attribute := range [...]string{"data-src", "data-lazy-src", "data-original", "src"} {
		source = cmp.Or(source, r.destination(i, strings.TrimSpace(r.Attr(i, attribute))))
	}
	if !snapshot.HasWord(alt) { // an emoji
		r.line = append(r.line, alt...)
	} else {
		r.line = append(r.line, "!["+escapeInline(alt)+"]("+source+")"...)
	}
}

func (r *renderer) checkbox(i int32) {
	if r.plain || r.items == 0 || len(r.line) > 0 || !strings.EqualFold(r.Attr(i, "type"), "checkbox") {
		return
	}
	if r.Nodes[i].Flags&engine.Checked != 0 {
		r.line = append(r.line, "[x] "...)
	} else {
		r.line = append(r.line, "[ ] "...)
	}
}

func (r *renderer) list(i int32) {
	ordinal, ordered, prefix := r.ordinal, r.ordered, r.prefix
	// A list that stands straight in a list belongs to the item before it.
	if outer := r.Nodes[r.Parent(i)].Tag; (outer == "ul" || outer == "ol") && !r.plain && len(prefix) < deepestPrefix {
		r.prefix += strings.Repeat(" ", r.lastIndent)
		r.gap = false
	}
	r.ordinal, r.ordered = r.ListStart(i), r.Nodes[i].Tag == "ol"
	r.children(i)
	r.endLine()
	r.ordinal, r.ordered, r.prefix = ordinal, ordered, prefix
}

func (r *renderer) item(i int32) {
	marker := "- "
	if r.ordered {
		marker = strconv.Itoa(r.ordinal) + ". "
		r.ordinal++
	}
	r.items++
	r.indented(i, marker, strings.Repeat(" ", len(marker)))
	r.items--
	r.lastIndent = len(marker)
}

// indented writes an element with one prefix on its first line and another on the rest.
func (r *renderer) indented(i int32, first, rest string) {
	r.endLine()
	prefix, opening := r.prefix, r.opening
	if !r.plain && len(prefix) < deepestPrefix {
		r.opening, r.prefix = cmp.Or(opening, prefix)+first, prefix+rest
	}
	r.children(i)
	r.endLine()
	if r.prefix = prefix; r.opening != "" {
		r.opening = opening // nothing was written
	}
	if len(r.gapPrefix) > len(prefix) {
		r.gapPrefix, r.gap = prefix, r.gap && r.Nodes[i].Tag != "li"
	}
}
