package font

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// Description is what CSS asks of a font.
type Description struct {
	// Families are in order of preference, and may be generic ones such as "serif".
	Families []string
	Size     float64 // in pixels
	Weight   float64 // zero is 400
	Italic   bool
}

// Metrics are the vertical measures of a font, in pixels.
type Metrics struct{ Ascent, Descent, LineGap, XHeight float64 }

// LineHeight is that of line-height: normal.
func (m Metrics) LineHeight() float64 { return m.Ascent + m.Descent + m.LineGap }

// Font is a list of faces at a size. Its Metrics are those of the first, in whole pixels as in Chrome.
type Font struct {
	Size float64
	Metrics
	*stack
}

// CharacterWidths returns the average and the greatest width of a character, by which text fields are sized.
func (f *Font) CharacterWidths() (average, greatest float64) {
	if average = f.primary.averageWidth * f.Size; average <= 0 {
		average = f.Width("0", Spacing{})
	}
	return max(average, math.Round(average)), math.Round(f.primary.maxWidth * f.Size)
}

// Range is the characters, or the weights, from First to Last.
type Range struct{ First, Last int32 }

// Source is a face that a page defines, by @font-face or by script.
type Source struct {
	Family     string
	Weights    Range
	Italic     bool
	Characters []Range // nil for all
	// Load returns the face, or nil if it is not there yet or never will be. It is called when text needs the face.
	// After it has arrived, Set.Define must be called again.
	Load func() *Face
}

func (s *Source) covers(r rune) bool {
	return s.Characters == nil || slices.ContainsFunc(s.Characters, func(in Range) bool { return in.First <= r && r <= in.Last })
}

func (s *Source) splitsASCII() bool {
	for r := '!'; r <= '~' && s.Characters != nil; r++ {
		if s.covers(r) != s.covers(' ') {
			return true
		}
	}
	return false
}

// Set is the fonts of a document. The zero Set has the system's and the embedded ones.
type Set struct {
	defined map[string][]*Source
	stacks  map[stackKey]*stack
	// anticipated says that Anticipate was called.
	anticipated bool
}

type stackKey struct {
	families string
	weight   float64
	italic   bool
}

// Define replaces the faces that the page defines. Fonts that were returned before stay as they were.
func (s *Set) Define(sources []*Source) {
	s.defined, s.stacks = map[string][]*Source{}, nil
	for _, source := range sources {
		family := strings.ToLower(source.Family)
		s.defined[family] = append(s.defined[family], source)
	}
}

// Anticipate has another goroutine read the regular and bold faces of the first list of families that it is given,
// which is that of a page's body, while layout builds its boxes.
func (s *Set) Anticipate(families []string) {
	if s.anticipated {
		return
	}
	s.anticipated = true
	if len(families) == 0 || s.defined[strings.ToLower(families[0])] != nil {
		return
	}
	go func() {
		for _, weight := range [...]float64{700, 400} {
			new(Set).Font(Description{Families: families, Weight: weight})
		}
	}()
}

// Font returns the font for a description.
func (s *Set) Font(d Description) *Font {
	key := stackKey{strings.ToLower(strings.Join(d.Families, "\x00")), cmp.Or(d.Weight, 400), d.Italic}
	st := s.stacks[key]
	if st == nil {
		st = &stack{stackKey: key, defined: s.defined, unsearched: append(strings.Split(key.families, "\x00"), "serif")}
		st.primary = st.choose(' ').face
		clear(st.chosen)
		st.primaryHasASCII = !slices.ContainsFunc(st.sources, (*Source).splitsASCII)
		if s.stacks == nil {
			s.stacks = map[stackKey]*stack{}
		}
		s.stacks[key] = st
	}
	size := math.Floor(d.Size*64) / 64
	return &Font{size, st.primary.metrics.at(size), st}
}

func (m Metrics) at(size float64) Metrics {
	return Metrics{math.Round(m.Ascent * size), math.Round(m.Descent * size), math.Round(m.LineGap * size), m.XHeight * size}
}

// Reach returns how far above and below the baseline a line of normal height reaches, with the faces that a text needs.
func (f *Font) Reach(text string) (above, below float64) {
	var last *Face
	for _, r := range text {
		if r < utf8.RuneSelf || clings(r) {
			continue
		}
		if face := f.choose(r).face; face != last {
			m := face.metrics.at(f.Size)
			half := math.Floor(m.LineGap / 2)
			above, below, last = max(above, m.Ascent+half), max(below, m.Descent+m.LineGap-half), face
		}
	}
	return above, below
}

// stack is the faces that are tried for a character, in order. A family is looked up when those before it fail.
type stack struct {
	stackKey
	defined    map[string][]*Source
	primary    *Face
	sources    []*Source
	unsearched []string
	instances  map[*Face]*Face
	chosen     map[rune]choice
	// primaryHasASCII says that no unicode-range gives an ASCII character to another face.
	primaryHasASCII bool
}

// choice is a face, and what must be made up for it.
type choice struct {
	face         *Face
	bold, italic bool
}

// https://drafts.csswg.org/css-fonts-4/#font-matching-algorithm
func (s *stack) choose(r rune) choice {
	c, known := s.chosen[r]
	for i := 0; !known; i++ {
		for i == len(s.sources) && len(s.unsearched) > 0 {
			s.sources, s.unsearched = append(s.sources, s.closest(s.family(s.unsearched[0]))...), s.unsearched[1:]
		}
		if i == len(s.sources) {
			c = s.fallback(r)
		} else {
			c = s.try(s.sources[i], r)
		}
		if known = c.face != nil; known {
			if s.chosen == nil {
				s.chosen = map[rune]choice{}
			}
			s.chosen[r] = c
		}
	}
	return c
}

func (s *stack) family(name string) []*Source {
	if sources := s.defined[name]; sources != nil {
		return sources
	}
	return installed(name)
}

func (s *stack) try(source *Source, r rune) choice {
	if !source.covers(r) {
		return choice{}
	}
	face := source.Load()
	// The first face that may have a space sets the metrics, even if, as in an icon font, it has none.
	if face == nil || s.primary != nil && !face.has(r) {
		return choice{}
	}
	if source.Weights.First < source.Weights.Last {
		if s.instances[face] == nil {
			if s.instances == nil {
				s.instances = map[*Face]*Face{}
			}
			s.instances[face] = face.atWeight(max(float64(source.Weights.First), min(s.weight, float64(source.Weights.Last))))
		}
		face = s.instances[face]
	}
	return choice{face, s.weight >= 600 && source.Weights.Last < 600, s.italic && !source.Italic}
}

func (s *stack) fallback(r rune) choice {
	for _, family := range [...]string{"system-ui", "sans-serif", ""} {
		if family == "" {
			family = familyWith(r)
		}
		// As in Chrome, a face that was not asked for is a regular one, and is thickened or slanted.
		for _, source := range regular(installed(family)) {
			if c := s.try(source, r); c.face != nil {
				return c
			}
		}
	}
	if s.primary == nil { // the installed files cannot be read
		return choice{face: embedded("liberation serif")[0].Load()}
	}
	return choice{face: s.primary}
}

// closest returns those of a family's faces whose style and weight suit best, the last defined first.
func (s *stack) closest(family []*Source) (best []*Source) {
	least := math.Inf(1)
	for _, source := range slices.Backward(family) {
		distance := weightDistance(s.weight, source.Weights)
		if source.Italic != s.italic {
			distance += 10000
		}
		if distance < least {
			best, least = nil, distance
		}
		if distance == least {
			best = append(best, source)
		}
	}
	return best
}

func regular(family []*Source) []*Source {
	return (&stack{stackKey: stackKey{weight: 400}}).closest(family)
}

func weightDistance(wanted float64, has Range) float64 {
	const wrongWay = 1000
	switch lighter, heavier := wanted-float64(has.Last), float64(has.First)-wanted; {
	case lighter > 0 && wanted > 500:
		return lighter + wrongWay
	case lighter > 0:
		return lighter + 100 // after the heavier ones up to 500
	case heavier > 0 && (wanted < 400 || wanted <= 500 && has.First > 500):
		return heavier + wrongWay
	default:
		return max(0, heavier)
	}
}
