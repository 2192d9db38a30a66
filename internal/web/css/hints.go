package css

import (
	"strconv"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/syntax"
	"wraith/internal/web/css/value"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
)

// mayHint reports whether an attribute can give its element a style.
func mayHint(element *dom.Node, name string) bool {
	switch name {
	case "width", "height", "color":
		return true
	case "hidden", "dir", "align", "valign", "bgcolor", "background", "text", "face", "size", "border", "cellspacing",
		"cellpadding", "hspace", "vspace", "nowrap", "noshade", "clear", "frameborder", "wrap", "marginwidth", "marginheight",
		"leftmargin", "topmargin":
		return element.Namespace() == dom.HTML
	case "type":
		return element.Is("ol") || element.Is("ul") || element.Is("li")
	case "display", "visibility", "opacity", "overflow", "cursor", "pointer-events", "font-size", "font-family", "font-weight",
		"font-style", "text-anchor", "dominant-baseline", "fill", "fill-opacity", "fill-rule", "clip-rule", "stroke",
		"stroke-width", "stroke-opacity", "stroke-linecap", "stroke-linejoin", "stroke-miterlimit", "stroke-dasharray",
		"stroke-dashoffset", "stop-color", "stop-opacity":
		return element.Namespace() == dom.SVG
	}
	return false
}

// hinter collects names and values, each ended by a zero byte, so that no attribute can add a declaration of its own.
type hinter struct {
	element *dom.Node
	out     string
}

func (h *hinter) set(names, text string) {
	for name, rest := syntax.NextWord(names); name != "" && text != ""; name, rest = syntax.NextWord(rest) {
		h.out += name + "\x00" + strings.ReplaceAll(text, "\x00", "\uFFFD") + "\x00"
	}
}

func (h *hinter) isOneOf(tags string) bool { return ascii.HasToken(tags, h.element.LocalName()) }

// hints returns an element's presentational hints.
//
// https://html.spec.whatwg.org/multipage/rendering.html#presentational-hints
func hints(element *dom.Node) string {
	h := hinter{element: element}
	for _, attr := range element.Attrs() {
		switch name := attr.Name; {
		case !mayHint(element, name):
		case element.Namespace() == dom.HTML:
			h.boxAttribute(name, attr.Value)
			h.textAttribute(name, attr.Value)
		case element.Namespace() == dom.SVG && (name != "width" && name != "height" || h.isOneOf("svg foreignObject")):
			h.set(name, attr.Value)
		}
	}
	if element.HasAttr("dir") {
		h.set("direction", html.Keyword(element.Attr("dir"), "ltr", "rtl"))
	}
	if element.Is("td") || element.Is("th") {
		h.cell()
	}
	return h.out
}

const embedded = "img object embed iframe video input marquee"

func (h *hinter) boxAttribute(name, text string) {
	switch {
	case name == "hidden" && ascii.EqualFold(text, "until-found"):
		h.set("content-visibility", "hidden")
	case name == "hidden" && !h.isOneOf("embed"):
		h.set("display", "none")
	case h.isOneOf("input") && !ascii.EqualFold(h.element.Attr("type"), "image"):
	case name == "width" || name == "height":
		h.size(name, dimension(text))
	case name == "hspace" && h.isOneOf(embedded), (name == "marginwidth" || name == "leftmargin") && h.isOneOf("body"):
		h.set("margin-left margin-right", dimension(text))
	case name == "vspace" && h.isOneOf(embedded), (name == "marginheight" || name == "topmargin") && h.isOneOf("body"):
		h.set("margin-top margin-bottom", dimension(text))
	case name == "border" && h.isOneOf("table"):
		if width := tableBorder(h.element); width > 0 {
			h.set("border-width", strconv.Itoa(width))
			h.set("border-style", "outset")
		}
	case name == "border" && h.isOneOf("img object input"):
		h.set("border", pixels(text)+" solid")
	case name == "frameborder" && h.isOneOf("iframe") && (pixels(text) == "" || pixels(text) == "0px"):
		h.set("border-width", "0")
	case name == "cellspacing" && h.isOneOf("table"):
		h.set("border-spacing", pixels(text))
	case name == "bgcolor" && h.isOneOf("body table thead tbody tfoot tr td th marquee"):
		h.set("background-color", legacyColor(text))
	case name == "background" && text != "" && h.isOneOf("body table thead tbody tfoot tr td th"):
		h.set("background-image", syntax.QuoteURL(text))
	case name == "clear" && h.isOneOf("br"):
		h.set("clear", strings.Replace(html.Keyword(text, "left", "right", "both", "all"), "all", "both", 1))
	case name == "size" && h.isOneOf("hr"):
		if size, ok := html.ParseNonNegative(text); ok {
			h.set("height", strconv.Itoa(max(size-2, 0)))
		}
	case (name == "noshade" || name == "color") && h.isOneOf("hr"):
		h.set("border-style", "solid")
		h.set("background-color", "currentcolor")
	}
}

func (h *hinter) size(name, length string) {
	if h.isOneOf(embedded) || h.isOneOf("table td th tr col colgroup hr") && length != "0px" {
		h.set(name, length)
	}
	if width := dimension(h.element.Attr("width")); name == "height" && h.isOneOf("img video input") {
		h.set("aspect-ratio", "auto "+strings.TrimSuffix(width, "px")+" / "+strings.TrimSuffix(length, "px"))
	}
}

func (h *hinter) textAttribute(name, text string) {
	switch {
	case name == "align":
		h.align(ascii.Lower(text))
	case name == "valign" && h.isOneOf("thead tbody tfoot tr td th col colgroup"):
		h.set("vertical-align", html.Keyword(text, "top", "middle", "bottom", "baseline"))
	case name == "nowrap" && h.isOneOf("td th"):
		h.set("white-space", "nowrap")
	case name == "wrap" && h.isOneOf("textarea") && ascii.EqualFold(text, "off"):
		h.set("white-space", "pre")
	case name == "text" && h.isOneOf("body"), name == "color" && h.isOneOf("font hr"):
		h.set("color", legacyColor(text))
	case name == "face" && h.isOneOf("font"):
		h.set("font-family", text)
	case name == "size" && h.isOneOf("font"):
		if size, ok := html.ParseInteger(text); ok {
			if sign := ascii.Trim(text)[0]; sign == '+' || sign == '-' {
				size += 3
			}
			h.set("font-size", [...]string{"x-small", "small", "medium", "large", "x-large", "xx-large", "xxx-large"}[max(1, min(size, 7))-1])
		}
	case name == "type":
		if i := syntax.WordIndex("1 a A i I", text); i >= 0 {
			h.set("list-style-type", [...]string{"decimal", "lower-alpha", "upper-alpha", "lower-roman", "upper-roman"}[i])
		}
		h.set("list-style-type", html.Keyword(text, "none", "disc", "circle", "square"))
	}
}

func (h *hinter) align(keyword string) {
	sideways, centred := keyword == "left" || keyword == "right", keyword == "center" || keyword == "middle"
	switch {
	case sideways && h.isOneOf(embedded+" table"):
		h.set("float", keyword)
	case centred && h.isOneOf("table"):
		h.set("margin-left margin-right", "auto")
	case centred && h.isOneOf(embedded):
		h.set("vertical-align", "-webkit-baseline-middle")
	case h.isOneOf(embedded):
		h.set("vertical-align", strings.NewReplacer("abs", "", "texttop", "text-top").Replace(html.Keyword(keyword, "top", "texttop", "absmiddle", "absbottom")))
	case sideways && h.isOneOf("hr"):
		h.set("margin-"+keyword, "0")
	case keyword == "bottom" && h.isOneOf("caption"):
		h.set("caption-side", keyword)
	case centred && h.isOneOf("div p thead tbody tfoot tr td th"):
		h.set("text-align", "-webkit-center")
	case sideways && h.isOneOf("div p thead tbody tfoot tr td th"):
		h.set("text-align", "-webkit-"+keyword)
	default:
		h.set("text-align", html.Keyword(keyword, "left", "right", "center", "justify"))
	}
}

func (h *hinter) cell() {
	if table := h.element.Closest("table"); table != nil {
		h.set("padding", pixels(table.Attr("cellpadding")))
		if tableBorder(table) > 0 {
			h.set("border", "1px inset")
			h.set("border-color", "inherit")
		}
	}
}

func tableBorder(table *dom.Node) int {
	text, present := table.LookupAttr("border")
	if width, ok := html.ParseNonNegative(text); ok || !present {
		return width
	}
	return 1
}

func pixels(text string) string {
	if n, ok := html.ParseNonNegative(text); ok {
		return strconv.Itoa(n) + "px"
	}
	return ""
}

// https://html.spec.whatwg.org/multipage/common-microsyntaxes.html#rules-for-parsing-dimension-values
func dimension(text string) string {
	text = ascii.Trim(text)
	rest := strings.TrimLeft(text, "0123456789.")
	n, err := strconv.ParseFloat(text[:len(text)-len(rest)], 64)
	switch {
	case err != nil || strings.HasPrefix(rest, "*"):
		return ""
	case strings.HasPrefix(rest, "%"):
		return syntax.FormatNumber(n) + "%"
	}
	return syntax.FormatNumber(n) + "px"
}

// https://html.spec.whatwg.org/multipage/common-microsyntaxes.html#rules-for-parsing-a-legacy-colour-value
func legacyColor(text string) string {
	switch text = ascii.Trim(text); {
	case text == "" || ascii.EqualFold(text, "transparent"):
		return ""
	case value.NamedColor(text) != nil || len(text) == 4 && value.ParseColor(text) != nil && text[0] == '#':
		return text
	}
	digits := strings.Map(func(r rune) rune {
		if strings.ContainsRune("0123456789abcdefABCDEF", r) {
			return r
		}
		return '0'
	}, strings.TrimPrefix(text[:min(len(text), 128)], "#"))
	size := max(1, (len(digits)+2)/3)
	digits += "000"
	skip := max(0, size-8)
	for size-skip > 2 && digits[skip] == '0' && digits[size+skip] == '0' && digits[2*size+skip] == '0' {
		skip++
	}
	color := "#"
	for i := range 3 {
		part := "0" + digits[i*size+skip:i*size+min(size, skip+2)]
		color += part[len(part)-2:]
	}
	return color
}
