package layout

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/segmenter"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css"
	"wraith/internal/web/dom"
	"wraith/internal/web/wtf8"
)

// text is the content of a text box, measured once for all the lines that it is ever broken into.
type text struct {
	source string
	// shown is source after white space is collapsed and case is changed.
	shown     string
	words     []word
	offsets   []int32 // of Box.offsets, once that was called
	fontEpoch int
	// needsBidi says that it has characters that run from right to left.
	needsBidi bool
	// beyondASCII says that it may need other faces than the first.
	beyondASCII bool
}

// word is text up to the next place at which a line may break.
type word struct {
	end    int32
	spaces int32 // at its end, which may hang over the end of a line
	// width leaves out the spaces, which take space.
	width, space float32
}

func newText(node *dom.Node, s *Style, source string) *Box {
	both := &struct {
		box  Box
		text text
	}{Box{Node: node, Style: s, Kind: Text, Spacing: &noSpacing}, text{source: source}}
	both.box.text = &both.text
	return &both.box
}

func (s *textStyle) keepsSpaces() bool {
	return s.whiteSpace == "preserve" || s.whiteSpace == "break-spaces"
}

// collapse implements https://drafts.csswg.org/css-text-3/#white-space-phase-1 within one text.
func (s *textStyle) collapse(source string) string {
	if s.keepsSpaces() {
		return strings.ReplaceAll(source, "\r", "")
	}
	var out []byte
	copied := 0
	for i := 0; i < len(source); i++ {
		if !ascii.IsSpace(source[i]) {
			continue
		}
		start := i
		for i < len(source) && ascii.IsSpace(source[i]) {
			i++
		}
		with := " "
		if s.whiteSpace == "preserve-breaks" {
			if breaks := strings.Count(source[start:i], "\n"); breaks > 0 {
				with = strings.Repeat("\n", breaks)
			}
		}
		switch {
		case i-start == len(source):
			return with
		case source[start:i] != with:
			if out == nil {
				out = make([]byte, 0, len(source))
			}
			out, copied = append(append(out, source[copied:start]...), with...), i
		}
	}
	if out == nil {
		return source
	}
	return string(append(out, source[copied:]...))
}

func (s *textStyle) transformed(text string) string {
	switch s.textTransform {
	case "uppercase":
		return strings.ToUpper(text)
	case "lowercase":
		return strings.ToLower(text)
	case "capitalize":
		inWord := false
		return strings.Map(func(r rune) rune {
			starts := !inWord
			if inWord = unicode.IsLetter(r) || unicode.IsDigit(r) || inWord && (r == '\'' || r == '’' || r == '_'); starts {
				return unicode.ToTitle(r)
			}
			return r
		}, text)
	}
	return text
}

// measureText breaks a text box into words.
func (t *Tree) measureText(b *Box) {
	x, s := b.text, b.Style.textStyle
	if x.words != nil && x.fontEpoch == t.fontEpoch {
		return
	}
	shown, f := s.transformed(s.collapse(x.source)), s.Font()
	words, spaceWidth := t.scratchWords[:0], f.Width(" ", s.textSpacing)
	add := func(start, end, spaces int) {
		w := word{end: int32(end + spaces), spaces: int32(spaces), space: float32(spaceWidth * float64(spaces))}
		if start < end {
			w.width = float32(f.Width(shown[start:end], s.textSpacing))
			if spaces > 0 {
				w.width += float32(f.Kerning(shown[end-1], ' '))
			}
		}
		if spaces > 0 && end+spaces < len(shown) {
			w.space += float32(f.Kerning(' ', shown[end+spaces]))
		}
		words = append(words, w)
	}
	for start := 0; start < len(shown); {
		if c := shown[start]; c == '\n' || c == '\t' {
			start++
			words = append(words, word{end: int32(start)})
			continue
		}
		end, plain := start, true
		for ; end < len(shown) && shown[end] != '\n' && shown[end] != '\t' && (shown[end] != ' ' || !s.wraps); end++ {
			plain = plain && shown[end] < utf8.RuneSelf
		}
		next := end
		for next < len(shown) && shown[next] == ' ' {
			next++
		}
		for end > start && shown[end-1] == ' ' {
			end--
		}
		x.beyondASCII = x.beyondASCII || !plain
		x.needsBidi = x.needsBidi || !plain && strings.ContainsFunc(shown[start:end], runsLeftward)
		if s.wraps {
			from := start
			s.findBreaks(shown[from:end], plain, func(at int) {
				add(start, from+at, 0)
				start = from + at
			})
		}
		add(start, end, next-end)
		start = next
	}
	if b.Pseudo == css.Marker && len(words) == 1 && s.listStyle != nil && shown == symbol(s.listStyle.Text)+" " {
		// Chrome draws these as shapes, with a gap of its own after them.
		width := 1.375 * f.Size
		if strings.HasPrefix(s.listStyle.Text, "disclosure") {
			width = 1.06 * f.Size
		}
		words[0].space, x.beyondASCII = float32(width)-words[0].width, false
	}
	x.shown, x.words, x.fontEpoch, t.scratchWords = shown, append(make([]word, 0, len(words)), words...), t.fontEpoch, words
	x.offsets = nil
}

func runsLeftward(r rune) bool {
	return r >= 0x590 && r <= 0x8ff || r >= 0xfb1d && r <= 0xfdff || r >= 0xfe70 && r <= 0xfefc || r == 0x200f ||
		r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069 || r >= 0x10800 && r <= 0x10fff || r >= 0x1e800 && r <= 0x1efff
}

// findBreaks reports the places inside a text without spaces at which a line may break.
func (s *textStyle) findBreaks(text string, isASCII bool, found func(at int)) {
	if s.wordBreak != "break-all" && (isASCII || !strings.ContainsFunc(text, hasBreakRules)) {
		for i := 1; i < len(text); i++ {
			if asciiBreaks(text[:i], text[i]) {
				found(i)
			}
		}
		return
	}
	var breaker segmenter.Segmenter
	runes := []rune(text)
	breaker.Init(runes)
	breaks := make([]bool, len(runes)+1)
	if s.wordBreak == "break-all" {
		for graphemes := breaker.GraphemeIterator(); graphemes.Next(); {
			breaks[graphemes.Grapheme().Offset] = true
		}
	} else {
		for lines := breaker.LineIterator(); lines.Next(); {
			breaks[lines.Line().Offset] = true
		}
	}
	index := 0
	for at, r := range text {
		switch {
		case index == 0:
		case r < utf8.RuneSelf && runes[index-1] < utf8.RuneSelf && s.wordBreak != "break-all":
			if asciiBreaks(text[:at], byte(r)) {
				found(at)
			}
		case s.wordBreak == "keep-all" && unicode.IsLetter(r) && unicode.IsLetter(runes[index-1]):
		case breaks[index]:
			found(at)
		}
		index++
	}
}

// hasBreakRules reports whether a character is other than the letters and quotation marks that never allow a break.
func hasBreakRules(r rune) bool {
	return r == '\u00ad' || r >= 0xe00 && (r < 0x1e00 || r > 0x1fff) && (r < '‘' || r > '”')
}

// asciiBreaks follows Chrome, which for ASCII keeps to what older browsers did rather than to Unicode.
func asciiBreaks(before string, next byte) bool {
	switch last := before[len(before)-1]; {
	case ascii.IsAlphanumeric(last) || last >= utf8.RuneSelf:
		return false
	case last == '-' && ascii.IsDigit(next):
		return len(before) > 1 && ascii.IsAlphanumeric(before[len(before)-2]) // else it is a minus
	case last == '-':
		return !strings.ContainsRune("!$),./:;?]}", rune(next))
	case last == '?':
		return !strings.ContainsRune(`!"'),./:;?]}`, rune(next))
	default:
		return (next == '(' || next == '<' || next == '[' || next == '{') && !strings.ContainsRune("$'(/<@[^_`{", rune(last))
	}
}

// breaksBetween reports whether a line may break where one text ends and another starts.
func (s *textStyle) breaksBetween(before, after string) bool {
	_, last := utf8.DecodeLastRuneInString(before)
	_, first := utf8.DecodeRuneInString(after)
	if last == 1 && first == 1 && s.wordBreak != "break-all" {
		return asciiBreaks(before, after[0])
	}
	breaks := false
	s.findBreaks(before[len(before)-last:]+after[:first], false, func(int) { breaks = true })
	return breaks
}

// tabWidth returns how far it is from x to the next tab stop.
func tabWidth(s *Style, x float64) float64 {
	space := s.Font().Width(" ", s.textSpacing)
	stop := s.tabSize.of(space)
	if stop <= 0 {
		return 0
	}
	width := stop - (x - stop*float64(int(x/stop)))
	if width < space/2 {
		width += stop
	}
	return width
}

// offsets returns, for each UTF-16 offset in a text box's source, the byte in what is shown that it comes to.
func (b *Box) offsets() []int32 {
	x := b.text
	if x.offsets != nil {
		return x.offsets
	}
	offsets, at := make([]int32, 0, wtf8.Len(x.source)+1), 0
	for i, r := range x.source {
		if r == utf8.RuneError && !utf8.RuneStart(x.source[i]) { // the rest of a lone surrogate
			at = min(at+1, len(x.shown))
			continue
		}
		if offsets = append(offsets, int32(at)); r > 0xffff {
			offsets = append(offsets, int32(at))
		}
		dropped := ascii.IsSpace(r) && (at == len(x.shown) || !ascii.IsSpace(x.shown[at]))
		if _, size := utf8.DecodeRuneInString(x.shown[at:]); !dropped {
			at += size
		}
	}
	offsets = append(offsets, int32(len(x.shown)))
	x.offsets = offsets
	return offsets
}
