package html

import (
	"bytes"
	"cmp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"wraith/internal/web/ascii"
)

// Encodings that the standard's algorithms name, spelt as document.characterSet spells them.
const (
	utf8Name        = "UTF-8"
	windows1252Name = "windows-1252"
)

// Decode turns the bytes of an HTML document into text, and names their encoding. headerCharset is
// the charset of the Content-Type header, and parentEncoding that of a same-origin parent document;
// either may be empty.
//
// https://html.spec.whatwg.org/multipage/parsing.html#encoding-sniffing-algorithm
func Decode(body []byte, headerCharset, parentEncoding string) (text, encodingName string) {
	name, body := cutByteOrderMark(body)
	if name == "" {
		name = EncodingName(headerCharset)
	}
	text = string(body)
	if name == "" {
		name = declaredEncoding(text)
	}
	if name == "" && !isUTF16(parentEncoding) {
		name = EncodingName(parentEncoding)
	}
	if name == "" {
		name = undeclaredEncoding(text)
	}
	if name == utf8Name && utf8.ValidString(text) {
		return text, name
	}
	// These decoders replace what they cannot read, and so never fail.
	text, _ = lookupEncoding(name).NewDecoder().String(text)
	return text, name
}

// DecodeXML is Decode for XML, which declares its encoding at its start and is otherwise UTF-8.
func DecodeXML(body []byte, headerCharset string) (text, encodingName string) {
	var declared string
	if declaration, _, ok := bytes.Cut(body, []byte("?>")); ok && bytes.HasPrefix(body, []byte("<?xml")) {
		_, value, _ := strings.Cut(string(declaration), "encoding")
		declared, _, _ = strings.Cut(strings.TrimLeft(strings.ReplaceAll(value, "'", `"`), `="`+ascii.Whitespace), `"`)
	}
	return Decode(body, cmp.Or(EncodingName(headerCharset), outputEncoding(EncodingName(declared)), utf8Name), "")
}

// undeclaredEncoding tells UTF-8 from the default. ASCII is both, and then the default decides how
// the page's forms are encoded.
func undeclaredEncoding(text string) string {
	if utf8.ValidString(text) && utf8.RuneCountInString(text) < len(text) {
		return utf8Name
	}
	return windows1252Name
}

// EncodingName returns the name of the encoding that a label stands for, or "".
//
// https://encoding.spec.whatwg.org/#names-and-labels
func EncodingName(label string) string {
	found, err := htmlindex.Get(label)
	if err != nil {
		return ""
	}
	name, _ := htmlindex.Name(found) // Every encoding of the index has a name.
	switch {
	case name == "shift_jis":
		return "Shift_JIS"
	case name == "big5":
		return "Big5"
	case name == "gb18030", name == "macintosh", name == "replacement",
		strings.HasPrefix(name, "windows-"), strings.HasPrefix(name, "x-"):
		return name
	}
	return strings.ToUpper(name)
}

// lookupEncoding takes a result of EncodingName.
func lookupEncoding(name string) encoding.Encoding {
	found, _ := htmlindex.Get(name)
	return found
}

func isUTF16(name string) bool { return strings.HasPrefix(name, "UTF-16") }

func cutByteOrderMark(body []byte) (name string, rest []byte) {
	for _, mark := range [...]struct{ bytes, name string }{
		{"\xef\xbb\xbf", utf8Name}, {"\xfe\xff", "UTF-16BE"}, {"\xff\xfe", "UTF-16LE"},
	} {
		if rest, ok := bytes.CutPrefix(body, []byte(mark.bytes)); ok {
			return mark.name, rest
		}
	}
	return "", body
}

// declaredEncoding finds a declaration as Chrome does: with the real tokenizer, through the first
// 1024 bytes and on to the end of the head, which makes a reload for a late <meta> needless.
//
// https://html.spec.whatwg.org/multipage/parsing.html#prescan-a-byte-stream-to-determine-its-encoding
func declaredEncoding(source string) string {
	const alwaysScanned = 1024
	switch {
	case strings.HasPrefix(source, "<\x00?\x00x\x00"):
		return "UTF-16LE"
	case strings.HasPrefix(source, "\x00<\x00?\x00x"):
		return "UTF-16BE"
	}
	name, inHead := "", true
	for t := range scanTags(source, false) {
		if t.kind == startTagToken && t.name == "meta" {
			if name = metaEncoding(&t.token); name != "" {
				break
			}
		}
		switch t.name {
		case "script", "noscript", "style", "link", "meta", "object", "title", "base":
		case "html", "head":
			inHead = inHead && t.kind == startTagToken
		default:
			inHead = false
		}
		if !inHead && t.pos >= alwaysScanned {
			break
		}
	}
	if name == "" && strings.HasPrefix(source, "<?xml") {
		declaration, _, _ := strings.Cut(source, ">")
		name = EncodingName(parameterValue(declaration, "encoding"))
	}
	switch {
	case isUTF16(name): // A declaration that could be read as ASCII is not in UTF-16.
		return utf8Name
	case name == "x-user-defined":
		return windows1252Name
	}
	return name
}

func metaEncoding(meta *token) string {
	if charset, ok := meta.attr("charset"); ok {
		return EncodingName(charset)
	}
	if pragma, _ := meta.attr("http-equiv"); strings.EqualFold(pragma, "content-type") {
		content, _ := meta.attr("content")
		return EncodingName(parameterValue(content, "charset"))
	}
	return ""
}

// parameterValue is, for the name "charset",
// https://html.spec.whatwg.org/multipage/urls-and-fetching.html#algorithm-for-extracting-a-character-encoding-from-a-meta-element.
func parameterValue(text, name string) string {
	text = strings.ToLower(text)
	for found := false; !found; {
		if _, text, found = strings.Cut(text, name); !found {
			return ""
		}
		text, found = strings.CutPrefix(trimLeadingSpace(text), "=")
	}
	text = trimLeadingSpace(text)
	if text != "" && (text[0] == '"' || text[0] == '\'') {
		if value, _, closed := strings.Cut(text[1:], text[:1]); closed {
			return value
		}
		return ""
	}
	if end := strings.IndexAny(text, ascii.Whitespace+";"); end >= 0 {
		return text[:end]
	}
	return text
}
