package extract

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/ledongthuc/pdf"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
)

const pdfTreeDepth = 32

// IsPDF reports whether data starts like a PDF file.
func IsPDF(data []byte) bool { return bytes.HasPrefix(data, []byte("%PDF-")) }

// PDF returns the text of a PDF file as Markdown: headings by their size, paragraphs, and code.
func PDF(url string, data []byte) (article *Article, err error) {
	defer func() { // the library reports damage by panicking
		if problem := recover(); problem != nil {
			article, err = nil, engine.ErrInvalid.With("the PDF is damaged: download it again, or open it in a PDF viewer")
		}
	}()
	file, err := pdf.NewReader(bytes.NewReader(data), int64(len(data)))
	if errors.Is(err, pdf.ErrInvalidPassword) {
		return nil, engine.ErrRefused.With("the PDF needs a password: save an unlocked copy and read that")
	} else if err != nil {
		return nil, engine.ErrInvalid.With("the file cannot be read as a PDF (%s): check that it is one, and whole", snapshot.Clip(snapshot.Words(err.Error()), 80))
	}
	walk := pageWalk{pdfReader: pdfReader{fonts: map[string]*pdfFont{}}}
	walk.visit(file.Trailer().Key("Root").Key("Pages"), pdf.Value{}, 0)
	info := file.Trailer().Key("Info")
	article = &Article{
		URL: url, Title: snapshot.Words(info.Key("Title").Text()), Author: snapshot.Words(info.Key("Author").Text()),
		Date:     firstDay(strings.TrimPrefix(info.Key("CreationDate").Text(), "D:")),
		Markdown: snapshot.Disarm(pdfMarkdown(withoutRunningLines(walk.lines))),
	}
	switch {
	case article.Markdown == "" && len(walk.damaged) == 0:
		return nil, engine.ErrUnsupported.With("the PDF has no text, only pictures: it needs OCR, which Wraith does not do")
	case walk.work > pdfWork:
		article.Markdown += "\n\n" + snapshot.Note(fmt.Sprintf("the PDF is too large to read whole: this ends at page %d", walk.pages))
	case len(walk.damaged) > 0:
		article.Markdown += "\n\n" + snapshot.Note(fmt.Sprintf("text may be missing from %d pages that could not be read, the first being page %d", len(walk.damaged), walk.damaged[0]))
	}
	return article, nil
}

type pageWalk struct {
	pdfReader
	pages   int
	damaged []int
}

func (w *pageWalk) visit(node, resources pdf.Value, depth int) {
	if own := node.Key("Resources"); !own.IsNull() {
		resources = own
	}
	kids := node.Key("Kids")
	if w.work += 1000; kids.IsNull() {
		w.page(node.Key("Contents"), resources)
	}
	for at := 0; at < kids.Len() && depth < pdfTreeDepth && w.work <= pdfWork; at++ {
		w.visit(kids.Index(at), resources, depth+1)
	}
}

func (w *pageWalk) page(content, resources pdf.Value) {
	defer func() {
		if recover() != nil {
			w.damaged = append(w.damaged, w.pages)
		}
	}()
	w.pages++
	w.pageStart, w.saved = len(w.lines), nil
	w.graphicsState = graphicsState{transform: identity, stretch: 1}
	if !content.IsNull() {
		w.run(content, resources, 0)
	}
}

// headingSizes returns the type sizes above that of most text, from the largest down.
func headingSizes(lines []pdfLine) (larger []float64) {
	body := 0.0
	amounts := map[float64]int{}
	for _, line := range lines {
		size := math.Round(line.size)
		if amounts[size] += len(line.text); amounts[size] > amounts[body] {
			body = size
		}
	}
	for size := range amounts {
		if size > body*1.15 {
			larger = append(larger, size)
		}
	}
	slices.SortFunc(larger, func(a, b float64) int { return cmp.Compare(b, a) })
	return larger
}

func pdfMarkdown(lines []pdfLine) string {
	const headingBytes = 200
	larger := headingSizes(lines)
	var blocks []string
	for len(lines) > 0 {
		count := 1
		for count < len(lines) && continues(lines[count-1], lines[count]) {
			count++
		}
		block := lines[:count]
		lines = lines[count:]
		if !block[0].proportional {
			blocks = append(blocks, pdfCode(block))
			continue
		}
		text := pdfParagraph(block)
		if level := slices.Index(larger, math.Round(block[0].size)); level >= 0 && len(text) < headingBytes {
			text = "####"[:min(level+1, 4)] + " " + strings.ReplaceAll(text, "\n", " ")
		} else if text != "" && startsBlock([]byte(text)) {
			text = `\` + text
		}
		blocks = append(blocks, text)
	}
	return strings.Join(blocks, "\n\n")
}

// continues reports whether a line belongs to the block of the line above it.
func continues(above, line pdfLine) bool {
	drop := above.y - line.y
	if !above.proportional && !line.proportional {
		return drop > 0 && drop < 3*line.size
	}
	indented := line.x > above.x+line.size*0.8 && bytes.HasSuffix(above.text, []byte("."))
	sameSize := math.Abs(above.size-line.size) < 0.15*line.size
	return drop > 0 && drop < 1.55*line.size && sameSize && !indented &&
		(above.proportional == line.proportional || above.proportional && math.Abs(line.x-above.x) < 1)
}

func pdfParagraph(lines []pdfLine) string {
	right := 0.0
	for _, line := range lines {
		right = max(right, line.endX)
	}
	var out []byte
	for at, line := range lines {
		text, led := withoutLeader(escapeInline(snapshot.Words(string(line.text))))
		item, listed := strings.CutPrefix(text, "•")
		if listed {
			text = "- " + strings.TrimSpace(item)
		}
		switch {
		case at == 0 || text == "":
		case listed || led || line.columnsInside > 0 || lines[at-1].columnsInside > 0 || lines[at-1].endX < right-12*line.size:
			out = append(out, '\n')
		case !bytes.HasSuffix(out, []byte("-")):
			out = append(out, ' ')
		case unicode.IsLower(rune(text[0])):
			out = out[:len(out)-1] // a word broken at the margin
		}
		out = append(out, text...)
	}
	return string(out)
}

// withoutLeader shortens the row of dots that leads to a page number in a table of contents.
func withoutLeader(text string) (string, bool) {
	for _, dots := range [...]string{"......", ". . . . . "} {
		if before, after, found := strings.Cut(text, dots); found {
			return strings.TrimSpace(before) + " … " + strings.TrimLeft(after, ". "), true
		}
	}
	return text, false
}

func pdfCode(lines []pdfLine) string {
	left := slices.MinFunc(lines, func(a, b pdfLine) int { return cmp.Compare(a.x, b.x) }).x
	var code []byte
	for _, line := range lines {
		indent := min(math.Round((line.x-left)/(line.size*fixedGlyphWidth)), mostSpaces)
		code = append(snapshot.AppendVerbatim(code, strings.Repeat(" ", max(int(indent), 0))+string(line.text)), '\n')
	}
	fence := snapshot.Fence(string(code))
	return fence + "\n" + string(code) + fence
}
