package font

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationmonobold"
	"codeberg.org/go-fonts/liberation/liberationmonobolditalic"
	"codeberg.org/go-fonts/liberation/liberationmonoitalic"
	"codeberg.org/go-fonts/liberation/liberationmonoregular"
	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansbolditalic"
	"codeberg.org/go-fonts/liberation/liberationsansitalic"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-fonts/liberation/liberationserifbold"
	"codeberg.org/go-fonts/liberation/liberationserifbolditalic"
	"codeberg.org/go-fonts/liberation/liberationserifitalic"
	"codeberg.org/go-fonts/liberation/liberationserifregular"
	typeface "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
)

// Folders returns the folders in which the system's fonts are looked for. Some may not exist.
func Folders() []string {
	home, _ := os.UserHomeDir()
	switch runtime.GOOS {
	case "windows":
		return []string{filepath.Join(os.Getenv("SystemRoot"), "Fonts"), filepath.Join(home, `AppData\Local\Microsoft\Windows\Fonts`)}
	case "darwin":
		return []string{"/System/Library/Fonts", "/Library/Fonts", filepath.Join(home, "Library/Fonts")}
	}
	return []string{"/usr/share/fonts", "/usr/local/share/fonts", filepath.Join(home, ".fonts"), filepath.Join(home, ".local/share/fonts")}
}

// standIns returns the families that serve for one that is generic or not installed, as in Chrome.
func standIns(family string) []string {
	switch family {
	case "serif", "times", "times new roman", "tinos":
		return []string{"times new roman", "liberation serif"}
	case "sans-serif", "arial", "helvetica", "arimo":
		return []string{"arial", "liberation sans"}
	case "courier", "courier new", "cousine":
		return []string{"courier new", "liberation mono"}
	case "monospace":
		return []string{"menlo", "consolas", "dejavu sans mono", "noto sans mono", "liberation mono"}
	case "system-ui", "sans":
		return []string{"segoe ui", "helvetica neue", "noto sans", "dejavu sans", "liberation sans"}
	}
	return nil
}

// catalogue is what is known of the system's fonts. Listing their files is cheap and opening them all is not, so
// only those are opened whose names start like that of the family that is wanted.
type catalogue struct {
	mu       sync.Mutex
	files    []*systemFile
	listed   bool
	families map[string][]*Source
	withRune map[rune]string
}

var system catalogue

type systemFile struct {
	path, name string // the name is squeezed
	described  bool
	faces      []systemFace
}

type systemFace struct {
	*Source
	stretched bool
	cmap      func() typeface.Cmap
}

func squeeze(name string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '-' || r == '_' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// installed returns the faces of a family, given in lower case, that need not be fetched.
func installed(family string) []*Source {
	system.mu.Lock()
	defer system.mu.Unlock()
	for _, name := range append([]string{family}, standIns(family)...) {
		if sources := system.family(name); sources != nil {
			return sources
		}
	}
	return nil
}

// Local returns the regular face of an installed family, or nil.
func Local(family string) *Face {
	if sources := regular(installed(strings.ToLower(family))); sources != nil {
		return sources[0].Load()
	}
	return nil
}

func (c *catalogue) list() []*systemFile {
	if c.listed {
		return c.files
	}
	c.listed, c.families, c.withRune = true, map[string][]*Source{}, map[rune]string{}
	for _, folder := range Folders() {
		_ = fs.WalkDir(os.DirFS(folder), ".", func(path string, _ fs.DirEntry, _ error) error {
			if extension := strings.ToLower(filepath.Ext(path)); extension == ".ttf" || extension == ".otf" || extension == ".ttc" {
				c.files = append(c.files, &systemFile{path: filepath.Join(folder, path), name: squeeze(filepath.Base(path))})
			}
			return nil
		})
	}
	return c.files
}

// maxFamilies is how many names the catalogue remembers, whatever pages ask for.
const maxFamilies = 4096

func (c *catalogue) family(name string) []*Source {
	sources, known := c.families[name]
	if known || name == "" {
		return sources
	}
	squeezed := squeeze(name)
	// Files are named for their whole family, but on Windows, where few letters of it are left.
	for _, prefix := range [...]string{squeezed, squeezed[:min(len(squeezed), 4)]} {
		for _, file := range c.list() {
			if strings.HasPrefix(file.name, prefix) && prefix != "" {
				for _, face := range file.describe() {
					if squeeze(face.Family) == squeezed && !face.stretched {
						sources = append(sources, face.Source)
					}
				}
			}
		}
		if sources != nil {
			break
		}
	}
	if sources == nil {
		sources = embedded(name)
	}
	if sources != nil || len(c.families) < maxFamilies {
		c.families[name] = sources
	}
	return sources
}

// familyWith returns the name of some installed family that has a character, or "".
func familyWith(r rune) string {
	system.mu.Lock()
	defer system.mu.Unlock()
	name, known := system.withRune[r]
	if known {
		return name
	}
	for _, file := range system.list() {
		for _, face := range file.describe() {
			if name != "" || face.Italic || face.Weights.First > 400 || face.cmap() == nil {
				continue
			}
			if _, found := face.cmap().Lookup(r); found {
				name = strings.ToLower(face.Family)
				if !slices.Contains(system.family(name), face.Source) {
					system.families[name] = append(system.families[name], face.Source)
				}
			}
		}
	}
	system.withRune[r] = name
	return name
}

// read calls use with each face of the file, if that can be read.
func (f *systemFile) read(use func(index int, loader *opentype.Loader)) {
	defer recoverFrom(new(error))
	file, err := os.Open(f.path)
	if err != nil {
		return
	}
	defer file.Close()
	loaders, _ := opentype.NewLoaders(withHeadRead(file))
	for i, loader := range loaders {
		use(i, loader)
	}
}

func (f *systemFile) describe() []systemFace {
	if f.described {
		return f.faces
	}
	f.described = true
	f.read(func(index int, loader *opentype.Loader) {
		d, _ := typeface.Describe(loader, nil)
		source := &Source{Family: d.Family, Weights: Range{int32(d.Aspect.Weight), int32(d.Aspect.Weight)}, Italic: d.Aspect.Style == typeface.StyleItalic}
		if loader.HasTable(opentype.MustNewTag("fvar")) {
			source.Weights = Range{1, 1000}
		}
		source.Load = sync.OnceValue(func() *Face { return f.load(index) })
		f.faces = append(f.faces, systemFace{source, d.Aspect.Stretch != typeface.StretchNormal, sync.OnceValue(func() typeface.Cmap { return f.cmap(index) })})
	})
	return f.faces
}

func (f *systemFile) cmap(index int) (cmap typeface.Cmap) {
	f.read(func(i int, loader *opentype.Loader) {
		if i == index {
			raw, _ := loader.RawTable(opentype.MustNewTag("cmap"))
			table, _, _ := tables.ParseCmap(raw)
			cmap, _, _ = typeface.ProcessCmap(table, tables.FPNone)
		}
	})
	return cmap
}

// load keeps the file open if outlines are still to be read from it.
func (f *systemFile) load(index int) (face *Face) {
	defer recoverFrom(new(error))
	file, err := os.Open(f.path)
	if err != nil {
		return nil
	}
	if face, _ = parse(withHeadRead(file), index); face == nil || face.outlines == nil {
		file.Close()
	}
	return face
}

// embedded returns the faces that stand in for Arial, Times and Courier where nothing is installed.
func embedded(family string) (sources []*Source) {
	var files [][]byte
	switch family {
	case "liberation sans":
		files = [][]byte{liberationsansregular.TTF, liberationsansbold.TTF, liberationsansitalic.TTF, liberationsansbolditalic.TTF}
	case "liberation serif":
		files = [][]byte{liberationserifregular.TTF, liberationserifbold.TTF, liberationserifitalic.TTF, liberationserifbolditalic.TTF}
	case "liberation mono":
		files = [][]byte{liberationmonoregular.TTF, liberationmonobold.TTF, liberationmonoitalic.TTF, liberationmonobolditalic.TTF}
	}
	for i, data := range files {
		weight := int32(400 + 300*(i%2))
		sources = append(sources, &Source{Family: family, Weights: Range{weight, weight}, Italic: i >= 2, Load: sync.OnceValue(func() *Face {
			face, _ := parse(bytes.NewReader(data), 0)
			return face
		})})
	}
	return sources
}
