// Package font finds fonts, measures and shapes text, and gives the outlines of glyphs. It imports nothing of Wraith.
//
// Nothing is read until a Set is asked for a Font. Faces are shared by all documents of a process, and work in
// units of the em, since text is not hinted. A Set and its Fonts belong to one goroutine.
package font

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"sync"

	typeface "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
	"github.com/go-text/typesetting/harfbuzz"
	woff "github.com/tdewolff/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// Face is one typeface of a font file, at one weight.
type Face struct {
	perUnit float64 // ems
	metrics Metrics // for a size of 1
	// averageWidth and maxWidth are those of its glyphs.
	averageWidth, maxWidth float64

	mu       sync.Mutex
	face     *typeface.Face
	shaper   *harfbuzz.Font
	buffer   *harfbuzz.Buffer
	outlines *sfnt.Font // if face was parsed without them
	ascii    *asciiTable
	words    map[string]float32
}

// Parse reads a TrueType, OpenType, WOFF or WOFF2 file.
func Parse(data []byte) (face *Face, err error) {
	defer recoverFrom(&err)
	if bytes.HasPrefix(data, []byte("wOF2")) {
		if data, err = woff.ParseWOFF2(data); err != nil {
			return nil, fmt.Errorf("reading a WOFF2 font: %w", err)
		}
	}
	return parse(bytes.NewReader(data), 0)
}

// recoverFrom turns the panic of a parser, which pages' fonts can cause, into an error.
func recoverFrom(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the font is malformed: %v", cause)
	}
}

func parse(file opentype.Resource, index int) (*Face, error) {
	loaders, err := opentype.NewLoaders(file)
	if err != nil || index >= len(loaders) {
		return nil, fmt.Errorf("reading a font: %w", err)
	}
	f, loader := new(Face), loaders[index]
	// Most of the time that a font takes to parse goes into outlines, of which a page needs few or none.
	if len(loaders) == 1 && loader.HasTable(opentype.MustNewTag("glyf")) && !loader.HasTable(opentype.MustNewTag("fvar")) {
		if f.outlines, err = sfnt.ParseReaderAt(file); err == nil {
			if loader, err = opentype.NewLoader(withoutOutlines(file)); err != nil {
				return nil, fmt.Errorf("reading a font: %w", err)
			}
		}
	}
	parsed, err := typeface.NewFont(loader)
	if err != nil {
		return nil, fmt.Errorf("reading a font: %w", err)
	}
	f.face, f.perUnit = typeface.NewFace(parsed), 1/float64(parsed.Upem())
	f.measure(loader)
	return f, nil
}

// headed is a font file whose start, with the table directory, is in memory.
type headed struct {
	io.ReaderAt
	head []byte
}

func (h headed) ReadAt(into []byte, at int64) (int, error) {
	n := copy(into, h.head[min(at, int64(len(h.head))):])
	if n == len(into) {
		return n, nil
	}
	rest, err := h.ReaderAt.ReadAt(into[n:], at+int64(n))
	return n + rest, err
}

func (h headed) resource() opentype.Resource { return io.NewSectionReader(h, 0, 1<<31) }

// withHeadRead saves the parsers a system call for each entry of a file's directory.
func withHeadRead(file io.ReaderAt) opentype.Resource {
	head := make([]byte, 1<<10)
	n, _ := file.ReadAt(head, 0) // a failure comes again when the rest is read
	return headed{file, head[:n]}.resource()
}

// withoutOutlines hides the outlines and glyph names of a TrueType file whose directory is known to be sound.
func withoutOutlines(file io.ReaderAt) opentype.Resource {
	const header, entry = 12, 16
	directory := make([]byte, header)
	_, _ = file.ReadAt(directory, 0)
	directory = make([]byte, header+entry*int(binary.BigEndian.Uint16(directory[4:])))
	_, _ = file.ReadAt(directory, 0)
	for at := header; at < len(directory); at += entry {
		if tag := string(directory[at : at+4]); tag == "glyf" || tag == "loca" || tag == "post" {
			directory[at+3] = '_'
		}
	}
	return headed{file, directory}.resource()
}

func (f *Face) measure(loader *opentype.Loader) {
	extents, _ := f.face.FontHExtents()
	em := func(units float32) float64 { return float64(units) * f.perUnit }
	f.metrics = Metrics{Ascent: em(extents.Ascender), Descent: -em(extents.Descender), LineGap: max(0, em(extents.LineGap))}
	raw, _ := loader.RawTable(opentype.MustNewTag("OS/2"))
	os2, _, _ := tables.ParseOs2(raw)
	head, _, _ := typeface.LoadHeadTable(loader, nil)
	f.averageWidth, f.maxWidth = em(float32(os2.XAvgCharWidth)), em(float32(head.XMax)-float32(head.XMin))
	x, _ := f.face.NominalGlyph('x')
	for _, segment := range f.Outline(GlyphID(x)) {
		f.metrics.XHeight = max(f.metrics.XHeight, -float64(segment.Points[0].Y))
	}
	if x == 0 {
		f.metrics.XHeight = 0.56 * f.metrics.Ascent
	}
}

// atWeight returns the instance of a variable face for a weight, or f if it is not variable.
func (f *Face) atWeight(weight float64) *Face {
	if f.outlines != nil {
		return f
	}
	face := typeface.NewFace(f.face.Font)
	face.SetVariations([]typeface.Variation{{Tag: opentype.MustNewTag("wght"), Value: float32(weight)}})
	if len(face.Coords()) == 0 {
		return f
	}
	return &Face{perUnit: f.perUnit, metrics: f.metrics, averageWidth: f.averageWidth, maxWidth: f.maxWidth, face: face}
}

func (f *Face) has(r rune) bool {
	_, found := f.face.Font.NominalGlyph(r)
	return found
}

// GlyphID names a glyph of a Face.
type GlyphID uint32

// Op is the kind of a Segment.
type Op uint8

// The kinds of Segment, which have one, one, two and three points. A contour closes itself.
const (
	MoveTo Op = iota
	LineTo
	QuadTo
	CubeTo
)

// Segment is a part of an outline. Its points are in ems from the glyph's origin, with y down.
type Segment struct {
	Op     Op
	Points [3]struct{ X, Y float32 }
}

// Outline returns the shape of a glyph, to be filled by the non-zero rule. It is not cached.
func (f *Face) Outline(glyph GlyphID) (segments []Segment) {
	defer recoverFrom(new(error))
	f.mu.Lock()
	defer f.mu.Unlock()
	scale := float32(f.perUnit)
	if f.outlines != nil {
		loaded, _ := f.outlines.LoadGlyph(nil, sfnt.GlyphIndex(glyph), fixed.Int26_6(f.outlines.UnitsPerEm()), nil)
		segments = make([]Segment, len(loaded))
		for i, from := range loaded {
			segments[i].Op = Op(from.Op)
			for j, p := range from.Args {
				segments[i].Points[j].X, segments[i].Points[j].Y = float32(p.X)*scale, float32(p.Y)*scale
			}
		}
		return segments
	}
	outline, _ := f.face.GlyphDataOutline(typeface.GID(glyph))
	segments = make([]Segment, len(outline.Segments))
	for i, from := range outline.Segments {
		segments[i].Op = Op(from.Op)
		for j, p := range from.Args {
			segments[i].Points[j].X, segments[i].Points[j].Y = p.X*scale, -p.Y*scale
		}
	}
	return segments
}
