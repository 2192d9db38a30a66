package extract

import (
	"bytes"
	"cmp"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
)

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
	if mark != "~~" && (r.stats[i].chars < 2 || r.oneLine) {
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
	outerNumbering, prefix := r.numbering, r.prefix
	// A list that stands straight in a list belongs to the item before it.
	if outer := r.Nodes[r.Parent(i)].Tag; (outer == "ul" || outer == "ol") && !r.plain && len(prefix) < deepestPrefix {
		r.prefix += strings.Repeat(" ", r.lastIndent)
		r.gap = false
	}
	r.numbering = r.NumberingOf(i)
	r.children(i)
	r.endLine()
	r.numbering, r.prefix = outerNumbering, prefix
}

func (r *renderer) item(i int32) {
	marker := r.numbering.Marker(&r.Nodes[i], "- ")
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
