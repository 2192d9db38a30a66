// Package css styles documents: it keeps track of their sheets, runs the cascade and computes values. It imports its
// sub-packages, dom, html, ascii, weburl and the plain data of engine.
//
// Nothing is computed until it is asked for, and then only one group of properties: a snapshot looks at no
// rule that cannot hide something. Elements with like ancestry share the work of matching (match.go), and
// those that match the same rules share their values (computed.go). A mutation forgets only the styles of
// the subtree that it can affect (invalidate.go).
package css

import (
	"slices"
	"time"

	"wraith/internal/web/css/property"
	"wraith/internal/web/css/selector"
	"wraith/internal/web/css/sheet"
	"wraith/internal/web/css/syntax"
	"wraith/internal/web/css/value"
	"wraith/internal/web/dom"
	"wraith/internal/web/weburl"
)

// Options describes the window of a document.
type Options struct {
	Width, Height   int
	Dark, Scripting bool
	// BaseURL returns the document's base URL. If it is nil, that is the document's URL.
	BaseURL func() *weburl.URL
	// Load fetches a sheet that the sheet of owner imports, and calls done on the event loop.
	Load func(owner *dom.Node, url *weburl.URL, done func(text string, finalURL *weburl.URL, ok bool))
	// After calls run on the event loop, after a delay on the page's clock.
	After func(delay time.Duration, run func())
}

// Document is the style of a document.
type Document struct {
	doc     *dom.Document
	options Options
	// hasWindow says that the document was attached, and so is rendered.
	hasWindow bool
	env       sheet.Environment
	tiers     [tierCount]tier
	matcher   selector.Matcher

	// blocks holds the entries for style attributes and presentational hints, by their text.
	blocks      map[blockKey]*entry
	substituted map[substitutedKey][]property.Declaration
	// indexes lets shadow trees with the same sheets share one.
	indexes    map[indexKey]*index
	registered map[string]*sheet.Registration // by scripts
	definition *definitions
	// formerProperties are the @property rules that the remembered styles were computed with, until those are checked.
	formerProperties map[string]*sheet.Rule
	frames           map[frameKey]*entry
	addedFonts       []Definition
	// preferredSet is the first title of a sheet that is no alternate.
	preferredSet string
	onResize     func()

	// pageSchemes stand in for a color-scheme of normal.
	pageSchemes value.List
	invalidation
}

// Attach starts to style a document that has a window. It comes before the document is parsed.
func Attach(doc *dom.Document, options Options) *Document {
	d := Of(doc)
	d.options, d.hasWindow = options, true
	d.env.Dark, d.env.Scripting = options.Dark, options.Scripting
	d.Resize(options.Width, options.Height)
	return d
}

// Of returns the style of any document. One that is not attached has sheets, but nothing in it is rendered.
func Of(doc *dom.Document) *Document {
	if d, ok := doc.Styles.(*Document); ok {
		return d
	}
	d := &Document{doc: doc}
	d.matcher.Observer = observer{d}
	doc.Styles = d
	doc.Watch(watcher{d: d})
	return d
}

// Resize changes the size of the viewport.
func (d *Document) Resize(width, height int) {
	size := value.Size{Width: float64(width), Height: float64(height)}
	if size == d.env.Size && d.env.Units.Font.Em != 0 {
		return
	}
	font := fontUnits(mediumFontSize, nil)
	d.env.Size, d.env.Units = size, value.Context{Font: font, RootFont: font, Viewport: size, Container: size}
	d.reset()
	if d.onResize != nil {
		d.onResize()
	}
}

// OnResize has notice called after the size of the viewport has changed.
func (d *Document) OnResize(notice func()) { d.onResize = notice }

// Viewport returns the size of the viewport.
func (d *Document) Viewport() value.Size { return d.env.Size }

// Matches evaluates media queries.
func (d *Document) Matches(media sheet.MediaList) bool { return media.Matches(&d.env) }

// SourceSize evaluates the sizes attribute of an image, to at least a pixel.
//
// https://html.spec.whatwg.org/multipage/images.html#parse-a-sizes-attribute
func (d *Document) SourceSize(sizes string) float64 {
	for _, in := range syntax.Split(syntax.Parse(sizes), ',') {
		last := max(len(in)-1, 0)
		if length, ok := value.Compile("<length+>", nil).Parse(in[last:], false); ok && d.Matches(sheet.ParseMediaList(syntax.Source(in[:last]))) {
			return max(d.env.Units.Compute(length)[0].Number, 1e-3)
		}
	}
	return max(d.env.Size.Width, 1)
}

// Register implements CSS.registerProperty, and reports whether the name was free.
func (d *Document) Register(name string, registration *sheet.Registration) bool {
	if d.registered[name] != nil {
		return false
	}
	if d.registered == nil {
		d.registered = map[string]*sheet.Registration{}
	}
	d.registered[name] = registration
	d.reset()
	return true
}

func (d *Document) baseURL() *weburl.URL {
	if d.options.BaseURL != nil {
		return d.options.BaseURL()
	}
	return d.doc.URL
}

func (d *Document) quirks() bool { return d.doc.Mode == dom.Quirks }

// reset forgets every style and every index.
func (d *Document) reset() {
	d.indexes, d.tiers, d.unscanned = nil, [tierCount]tier{}, nil
	d.resets++
	d.rematch()
}

// rematch has every element matched again, against a new index of the document's own sheets.
func (d *Document) rematch() {
	if scope := existingScope(d.doc.Node); scope != nil {
		d.unscanned = slices.DeleteFunc(d.unscanned, func(x *index) bool { return slices.Contains(scope.indexes[:], x) })
		scope.indexes = [tierCount]*index{}
	}
	if d.definition != nil {
		d.formerProperties = d.definition.properties
	}
	d.definition, d.frames = nil, nil
	d.generation++
	d.dropWatches()
	d.matcher.Forget()
	d.forget(d.doc.Node)
}

// tierID names one run of the cascade, over the rules that set a property of its group.
type tierID uint8

const (
	visibilityTier tierID = iota
	customTier
	standardTier
	tierCount
)

func (t tierID) group() property.Group {
	return [...]property.Group{property.Visibility, property.Custom, property.Standard}[t]
}

// tier holds what the elements of a document share. Elements point into it, so it can be emptied at any time.
type tier struct {
	signatures map[signatureKey]*signature
	matches    map[matchKey]*match
	styles     map[styleKey]*Style
	none       *match
	index      *index // of the document's own tree
	filledAt   uint64 // the document's Changes when it was last emptied
}

// maxShared is how many entries a tier may hold before a mutation empties it.
const maxShared = 1 << 15

func (d *Document) tier(id tierID) *tier {
	t := &d.tiers[id]
	if t.none == nil || len(t.signatures)+len(t.matches)+len(t.styles) > maxShared && t.filledAt != d.doc.Changes() {
		*t = tier{map[signatureKey]*signature{}, map[matchKey]*match{}, map[styleKey]*Style{}, new(match), t.index, d.doc.Changes()}
	}
	return t
}
