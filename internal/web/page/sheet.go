package page

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"wraith/internal/engine"
	"wraith/internal/web/ascii"
	"wraith/internal/web/css"
	"wraith/internal/web/css/sheet"
	"wraith/internal/web/dom"
	"wraith/internal/web/eventloop"
	"wraith/internal/web/html"
	"wraith/internal/web/textcodec"
	"wraith/internal/web/weburl"
)

// sheetLoad is the loading of what a <link> or <style> names, with all that it imports.
type sheetLoad struct {
	open     int // requests
	failed   bool
	blocking bool // scripts wait for it
	release  func()
}

func (w *Window) attachStyles() {
	width, height := w.Viewport()
	w.Styles = css.Attach(w.Document, css.Options{
		Width: width, Height: height, Dark: w.Browser.Settings.DarkScheme, Scripting: w.scripting(),
		BaseURL: w.BaseURL, Load: w.importSheet,
		After: func(delay time.Duration, run func()) { w.Scope.SetTimer(delay, false, run) },
	})
}

// IsShown implements cssom.Window.
func (w *Window) IsShown() bool {
	element := w.Frame.Element
	if element == nil {
		return true
	} else if !w.Active() || !WindowOf(element).IsShown() || !css.Rendered(element) {
		return false
	}
	w.fitFrame()
	return true
}

// linkChanged implements https://html.spec.whatwg.org/#fetch-and-process-the-linked-resource.
func (w *Window) linkChanged(link *dom.Node) {
	w.abandonLoad(link)
	rel, href := link.Attr("rel"), ascii.Trim(link.Attr("href"))
	url, err := w.ParseURL(href)
	essence, _, _ := strings.Cut(ascii.Lower(link.Attr("type")), ";")
	valid := href != "" && err == nil
	if !valid || !html.HasKeyword(rel, "stylesheet") || link.HasAttr("disabled") || essence != "" && strings.TrimSpace(essence) != "text/css" {
		w.Styles.RemoveLinked(link)
		if valid && w.scripting() {
			w.preloadFor(link, url)
		}
		return
	}
	w.fetchSheet(link, preloadKey{url.String(), "style", w.optionsFor(link, "style", false)}, func(text string, resource *Resource, final *weburl.URL) {
		if resource == nil {
			w.Styles.SetLinked(link, "", url, weburl.Origin(url) != w.Origin) // as in Chrome, it is there but empty
		} else {
			w.Styles.SetLinked(link, text, final, resource.Type == "opaque")
		}
	})
}

// preloadFor serves a hint to load something early. Fonts and images wait until something needs them.
func (w *Window) preloadFor(link *dom.Node, url *weburl.URL) {
	var key preloadKey
	switch rel, as := link.Attr("rel"), ascii.Lower(link.Attr("as")); {
	case html.HasKeyword(rel, "modulepreload"):
		key = scriptKey(url, true, w.optionsFor(link, "script", false))
	case html.HasKeyword(rel, "preload") && (as == "script" || as == "style"):
		key = preloadKey{url.String(), as, w.optionsFor(link, as, false)}
	case html.HasKeyword(rel, "preload") || html.HasKeyword(rel, "prefetch"):
		w.Scope.Queue(func() { dom.Fire(link, "load") })
		return
	default:
		return
	}
	w.preload(key).await(w, func(resource *Resource) { fireLoadOrError(link, resource.OK()) })
}

func fireLoadOrError(element *dom.Node, loaded bool) {
	if loaded {
		dom.Fire(element, "load")
	} else {
		dom.Fire(element, "error")
	}
}

// styleChanged starts the imports of a <style>, and fires its load event once they are in.
func (w *Window) styleChanged(style *dom.Node) {
	if !style.IsConnected() {
		return
	}
	w.Scope.Queue(func() {
		if css.SheetOf(style) != nil && w.links[style] == nil {
			dom.Fire(style, "load")
		}
	})
	if strings.Contains(style.ChildText(), "@import") {
		css.SheetOf(style)
	}
}

func (w *Window) importSheet(owner *dom.Node, url *weburl.URL, done func(string, *weburl.URL, bool)) {
	w.fetchSheet(owner, preloadKey{url: url.String(), destination: "style"}, func(text string, resource *Resource, final *weburl.URL) {
		done(text, final, resource != nil)
	})
}

// fetchSheet calls apply in a task, with a nil resource on failure, unless the owner's load was abandoned.
func (w *Window) fetchSheet(owner *dom.Node, key preloadKey, apply func(text string, resource *Resource, final *weburl.URL)) {
	load := w.beginLoad(owner)
	load.open++
	hold := eventloop.Briefly
	if load.blocking {
		hold = eventloop.Fully
	}
	w.loadFor(key, hold, func(resource *Resource) {
		if w.links[owner] != load {
			return
		}
		if text, final, ok := w.decodeSheet(resource); ok {
			apply(text, resource, final)
		} else {
			load.failed = true
			apply("", nil, nil)
		}
		if load.open--; load.open == 0 {
			w.abandonLoad(owner)
			fireLoadOrError(owner, !load.failed)
		}
	})
}

func (w *Window) beginLoad(owner *dom.Node) *sheetLoad {
	if load := w.links[owner]; load != nil {
		return load
	}
	load := &sheetLoad{release: w.delayLoad()}
	// https://html.spec.whatwg.org/#contributes-a-script-blocking-style-sheet
	load.blocking = w.parser != nil && (w.CurrentScript == nil || w.parser.IsBuilding()) && !html.HasKeyword(owner.Attr("rel"), "alternate") &&
		w.Styles.Matches(sheet.ParseMediaList(owner.Attr("media")))
	if load.blocking {
		w.sheetsLoading++
	}
	if w.links == nil {
		w.links = map[*dom.Node]*sheetLoad{}
	}
	w.links[owner] = load
	return load
}

// abandonLoad stops waiting for the sheets of an element.
func (w *Window) abandonLoad(owner *dom.Node) {
	load := w.links[owner]
	if load == nil {
		return
	}
	delete(w.links, owner)
	if load.release(); load.blocking {
		w.sheetsLoading--
		w.Scope.Queue(w.advanceScripts)
	}
}

func (w *Window) decodeSheet(resource *Resource) (text string, final *weburl.URL, ok bool) {
	if !resource.OK() {
		return "", nil, false
	}
	essence, charset := mediaType(resource.Response)
	lenient := w.Document.Mode == dom.Quirks && resource.Type != "opaque"
	if !lenient && !slices.Contains([]string{"", "text/css", "application/x-unknown-content-type"}, essence) {
		w.Report(engine.Event{Kind: engine.RequestFailed, URL: resource.URL, Text: "a style sheet must be served as text/css, not as " + essence})
		return "", nil, false
	}
	// https://drafts.csswg.org/css-syntax/#determine-the-fallback-encoding
	var declared string
	if rest, found := bytes.CutPrefix(resource.Data, []byte(`@charset "`)); found {
		label, _, _ := bytes.Cut(rest[:min(len(rest), 1024)], []byte(`";`))
		if declared = html.EncodingName(string(label)); strings.HasPrefix(declared, "UTF-16") {
			declared = "UTF-8"
		}
	}
	final, err := weburl.Parse(resource.URL, nil)
	return textcodec.Decode(resource.Data, charset, declared, w.Document.Charset), final, err == nil
}
