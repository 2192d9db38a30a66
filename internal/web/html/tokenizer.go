package html

import (
	"strings"

	"wraith/internal/web/ascii"
)

type tokenKind uint8

const (
	textToken tokenKind = iota
	startTagToken
	endTagToken
	commentToken
	doctypeToken
	eofToken
	noToken // markup that yields nothing, such as "</>"
)

// token is valid until the next one is read. Its strings are slices of the input wherever possible.
type token struct {
	kind        tokenKind
	selfClosing bool
	name        string // of a tag, in lower case
	data        string // of a text, a comment or a doctype
	attrs       []attribute
}

type attribute struct{ name, value string }

func (t *token) attr(name string) (string, bool) {
	for i := range t.attrs {
		if t.attrs[i].name == name {
			return t.attrs[i].value, true
		}
	}
	return "", false
}

// contentModel says how the text after a start tag is read.
type contentModel uint8

const (
	markupContent contentModel = iota
	rcdataContent
	rawContent
	plainContent
	scriptContent
	scriptEscaped       // after "<!--" in a script
	scriptDoubleEscaped // after "<script" in that
)

func contentModelOf(name string, scripting bool) contentModel {
	switch name {
	case "title", "textarea":
		return rcdataContent
	case "style", "xmp", "iframe", "noembed", "noframes":
		return rawContent
	case "noscript":
		if scripting {
			return rawContent
		}
	case "script":
		return scriptContent
	case "plaintext":
		return plainContent
	}
	return markupContent
}

// tokenizer is https://html.spec.whatwg.org/multipage/parsing.html#tokenization, a whole token at a
// time. A token that runs past the available input is read again from its start when more has come,
// so there is no state to keep in the middle of one.
type tokenizer struct {
	inputStream
	token
	model contentModel
	// rawName is the name of the end tag that ends a model other than markupContent.
	rawName    string
	allowCDATA bool
	// attrNames finds duplicates in a tag with too many attributes to compare each with each.
	attrNames map[string]struct{}
}

// next reads a token, and returns false if that takes more input.
func (t *tokenizer) next() bool {
	for {
		if t.pos < len(t.src) {
			if n := t.scan(t.src[t.pos:]); n > 0 {
				t.pos += n
				if t.kind != noToken {
					return true
				}
				continue
			}
		}
		if !t.extend() {
			t.kind = eofToken
			return t.atEnd()
		}
	}
}

// scan reads the token at the start of s. Like the other scan methods it returns the token's length,
// or zero if s does not hold all of it.
func (t *tokenizer) scan(s string) int {
	if t.model != markupContent {
		return t.scanRawText(s)
	}
	if s[0] != '<' {
		return t.scanText(s, 0)
	}
	switch {
	case len(s) == 1:
		return t.textAtEnd(s)
	case ascii.IsAlpha(s[1]):
		return t.scanTag(s, startTagToken, len("<"))
	case s[1] == '!':
		return t.scanDeclaration(s)
	case s[1] == '?':
		return t.scanUntil(s, commentToken, len("<"), ">")
	case s[1] != '/':
		return t.scanText(s, 1)
	case len(s) == 2:
		return t.textAtEnd(s)
	case ascii.IsAlpha(s[2]):
		return t.scanTag(s, endTagToken, len("</"))
	case s[2] == '>':
		t.kind = noToken
		return len("</>")
	}
	return t.scanUntil(s, commentToken, len("</"), ">")
}

// textAtEnd takes the beginnings of a tag for text if the file ends there.
func (t *tokenizer) textAtEnd(s string) int {
	if !t.atEnd() {
		return 0
	}
	t.kind, t.data = textToken, s
	return len(s)
}

func (t *tokenizer) scanText(s string, from int) int {
	if i := strings.IndexByte(s[from:], '<'); i >= 0 {
		s = s[:from+i]
	} else if !t.atEnd() {
		s = s[:unfinishedReference(s)]
	}
	t.kind, t.data = textToken, decodeText(s)
	return len(s)
}

// scanUntil reads a token whose data runs from start to a terminator or the end of the file.
func (t *tokenizer) scanUntil(s string, kind tokenKind, start int, terminator string) int {
	data, rest, found := strings.Cut(s[start:], terminator)
	if !found && !t.atEnd() {
		return 0
	}
	if t.kind, t.data = kind, data; kind != textToken {
		t.data = replaceNulls(data)
	} else if data == "" {
		t.kind = noToken
	}
	return len(s) - len(rest)
}

func (t *tokenizer) scanDeclaration(s string) int {
	const doctype, cdata = "<!doctype", "<![CDATA["
	switch {
	case strings.HasPrefix(s, "<!--"):
		return t.scanComment(s)
	case ascii.HasPrefixFold(s, doctype):
		return t.scanUntil(s, doctypeToken, len("<!"), ">")
	case t.allowCDATA && strings.HasPrefix(s, cdata):
		return t.scanUntil(s, textToken, len(cdata), "]]>")
	}
	// The start of one of those has no ">" yet, and so waits for more input here.
	return t.scanUntil(s, commentToken, len("<!"), ">")
}

func (t *tokenizer) scanComment(s string) int {
	const start = len("<!--")
	t.kind = commentToken
	for end := start; ; end++ {
		i := strings.IndexByte(s[end:], '>')
		if i < 0 {
			break
		}
		end += i
		data, closed := strings.CutSuffix(s[start:end], "--")
		if !closed {
			data, closed = strings.CutSuffix(data, "--!")
		}
		if !closed && (data == "" || data == "-") {
			data, closed = "", true
		}
		if closed {
			t.data = replaceNulls(data)
			return end + 1
		}
	}
	if !t.atEnd() {
		return 0
	}
	data := s[start:]
	for _, unfinishedEnd := range [...]string{"--!", "--", "-"} {
		if before, ok := strings.CutSuffix(data, unfinishedEnd); ok {
			data = before
			break
		}
	}
	t.data = replaceNulls(data)
	return len(s)
}

func (t *tokenizer) scanTag(s string, kind tokenKind, i int) int {
	t.kind, t.selfClosing, t.attrs, t.attrNames = kind, false, t.attrs[:0], nil
	t.name, i = scanName(s, i, false)
	for i < len(s) {
		switch c := s[i]; {
		case c == '>':
			return i + 1
		case c == '/':
			i++
			t.selfClosing = i < len(s) && s[i] == '>'
		case ascii.IsSpace(c):
			i++
		default:
			i = t.scanAttribute(s, i)
		}
	}
	if !t.atEnd() {
		return 0
	}
	t.kind = noToken
	return len(s)
}

// scanName reads the name of a tag or an attribute, whose first character may be any.
func scanName(s string, start int, endsAtEquals bool) (name string, end int) {
	plain := true
	for end = start; end < len(s); end++ {
		c := s[end]
		if c >= 'a' {
			continue
		}
		if end > start && (isTagDelimiter(c) || c == '=' && endsAtEquals) {
			break
		}
		plain = plain && c != 0 && !ascii.IsAlpha(c)
	}
	if plain {
		return s[start:end], end
	}
	return replaceNulls(ascii.Lower(s[start:end])), end
}

func isTagDelimiter(c byte) bool { return c == '>' || c == '/' || ascii.IsSpace(c) }

// scanAttribute returns the offset after the attribute at i.
func (t *tokenizer) scanAttribute(s string, i int) int {
	name, i := scanName(s, i, true)
	if i = skipSpace(s, i); i == len(s) || s[i] != '=' {
		t.addAttribute(name, "")
		return i
	}
	start := skipSpace(s, i+1)
	if start < len(s) && (s[start] == '"' || s[start] == '\'') {
		length := strings.IndexByte(s[start+1:], s[start])
		if length < 0 {
			return len(s)
		}
		t.addAttribute(name, s[start+1:start+1+length])
		return start + length + len(`""`)
	}
	end := start
	for end < len(s) && s[end] != '>' && !ascii.IsSpace(s[end]) {
		end++
	}
	t.addAttribute(name, s[start:end])
	return end
}

func (t *tokenizer) addAttribute(name, value string) {
	const mostCompared = 32
	if len(t.attrs) < mostCompared {
		if _, repeated := t.attr(name); repeated {
			return
		}
	} else {
		if t.attrNames == nil {
			t.attrNames = map[string]struct{}{}
			for _, earlier := range t.attrs {
				t.attrNames[earlier.name] = struct{}{}
			}
		}
		if _, repeated := t.attrNames[name]; repeated {
			return
		}
		t.attrNames[name] = struct{}{}
	}
	t.attrs = append(t.attrs, attribute{name, replaceNulls(decodeReferences(value, true))})
}

// scanRawText reads the content of an element that holds no markup, or its end tag.
func (t *tokenizer) scanRawText(s string) int {
	end, closed := len(s), false
	if t.model != plainContent {
		end, closed = t.findRawTextEnd(s)
	}
	if closed && end == 0 {
		n := t.scanTag(s, endTagToken, len("</"))
		if n > 0 {
			t.model = markupContent
		}
		return n
	}
	text := s[:end]
	if t.model == rcdataContent {
		if end == len(s) && !t.atEnd() {
			end = unfinishedReference(s)
		}
		text = decodeText(s[:end])
	}
	t.kind, t.data = textToken, replaceNulls(text)
	return end
}

// findRawTextEnd returns how much of s is surely text, and whether the end tag follows.
func (t *tokenizer) findRawTextEnd(s string) (end int, closed bool) {
	for i := 0; i < len(s); i++ {
		if t.model < scriptEscaped {
			skipped := strings.IndexByte(s[i:], '<')
			if skipped < 0 {
				break
			}
			i += skipped
		} else if s[i] != '<' && s[i] != '-' {
			continue
		}
		rest := s[i:]
		switch {
		case !t.atEnd() && t.mayBecomeMarkup(rest):
			return i, false
		case t.startsRawTag(rest, "</"):
			if t.model != scriptDoubleEscaped {
				return i, true
			}
			t.model = scriptEscaped
			i += len("</script")
		case t.model == scriptContent && strings.HasPrefix(rest, "<!--"):
			t.model = scriptEscaped
		case t.model == scriptEscaped && t.startsRawTag(rest, "<"):
			t.model = scriptDoubleEscaped
		case strings.HasPrefix(rest, "-->"):
			t.model = scriptContent
		}
	}
	return len(s), false
}

func (t *tokenizer) startsRawTag(s, opener string) bool {
	s, ok := strings.CutPrefix(s, opener)
	return ok && len(s) > len(t.rawName) && ascii.HasPrefixFold(s, t.rawName) && isTagDelimiter(s[len(t.rawName)])
}

// mayBecomeMarkup reports whether s, the last of the input so far, is the start of a sequence that
// findRawTextEnd looks for.
func (t *tokenizer) mayBecomeMarkup(s string) bool {
	if len(s) > len("</")+len(t.rawName) {
		return false
	}
	return ascii.HasPrefixFold("</"+t.rawName, s) || t.model >= scriptContent &&
		(ascii.HasPrefixFold("<script", s) || ascii.HasPrefixFold("<!-", s) || ascii.HasPrefixFold("--", s))
}

func replaceNulls(s string) string {
	if strings.IndexByte(s, 0) < 0 {
		return s
	}
	return strings.ReplaceAll(s, "\x00", "\ufffd")
}
