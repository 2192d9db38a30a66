package page

import (
	"wraith/internal/web/ascii"
	"wraith/internal/web/canvas"
	"wraith/internal/web/csp"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
	"wraith/internal/web/httprules"
)

// watcher runs the steps of the elements that load something or that the page keeps track of.
type watcher struct{ window *Window }

func isFrame(element *dom.Node) bool { return element.Is("iframe") || element.Is("frame") }

func (h watcher) Inserted(element, root *dom.Node) bool {
	switch element.LocalName() {
	case "img":
		if element.Is("img") && h.window.Active() {
			h.window.imageInserted(element, root)
		}
	case "source":
		if element == root {
			h.window.pictureChanged(element.Parent())
		}
	case "script", "iframe", "frame", "link", "style", "meta", "object", "embed":
		return true
	}
	return element.HasAttr("autofocus")
}

func (h watcher) Connected(element *dom.Node) {
	w := h.window
	switch {
	case !w.Active():
	case html.IsScript(element):
		w.scriptChanged(element)
	case isFrame(element):
		w.connectFrame(element)
	case isEmbedding(element):
		w.embeddingChanged(element)
	case element.Is("link"):
		w.linkChanged(element)
		w.blockRenderingFor(element)
	case element.Is("style"):
		w.styleChanged(element)
		w.blockRenderingFor(element)
	case element.Is("meta"):
		w.applyMeta(element)
	default:
		w.autofocusSoon(element)
	}
}

func (h watcher) Removed(element, root, oldParent *dom.Node) {
	w := h.window
	switch {
	case element == w.focused:
		w.focusedLeft(oldParent)
	case element.Is("link"), element.Is("style"):
		w.abandonLoad(element)
	case element.Is("meta"):
		w.colorSchemeChanged(element)
	case element == root && element.Is("source"):
		w.pictureChanged(oldParent)
	}
	if frame := ContentFrame(element); frame != nil {
		frame.destroy()
	}
}

func (h watcher) ChildrenChanged(parent *dom.Node) {
	if html.IsScript(parent) {
		h.window.scriptChanged(parent)
	} else if parent.Is("style") {
		h.window.styleChanged(parent)
	}
}

func (h watcher) AttributeChanged(element *dom.Node, change dom.AttrChange) {
	w := h.window
	if change.Namespace() != "" || !w.Active() {
		return
	}
	switch name := change.Name; element.HTMLName() {
	case "script":
		if name == "src" && change.Present {
			w.scriptChanged(element)
		}
	case "iframe", "frame":
		if frame := ContentFrame(element); frame != nil && (name == "srcdoc" || name == "src" && !element.HasAttr("srcdoc")) {
			frame.loadFromAttributes(false)
		}
	case "object", "embed":
		if (name == sourceAttribute(element) || name == "type") && element.IsConnected() {
			w.embeddingChanged(element)
		}
	case "link":
		w.blockRenderingFor(element)
		if (name == "href" || name == "rel" || name == "disabled") && element.IsConnected() && (change.Old != change.Value || name == "disabled") {
			w.linkChanged(element)
		}
	case "img":
		w.imageAttributeChanged(element, change)
	case "source":
		w.pictureChanged(element.Parent())
	case "meta":
		if element.IsConnected() && (namesColorScheme(element) || ascii.EqualFold(change.Old, "color-scheme")) {
			w.findColorScheme()
		}
	case "canvas":
		if name == "width" || name == "height" {
			canvas.Of(element).Reset()
		}
	}
}

func (watcher) StateChanged(*dom.Node) {}

// applyMeta acts on a <meta> element that has become connected.
func (w *Window) applyMeta(meta *dom.Node) {
	switch content := meta.Attr("content"); {
	case !meta.InDocumentTree():
	case ascii.EqualFold(meta.Attr("http-equiv"), "refresh"):
		w.declareRefresh(content)
	case ascii.EqualFold(meta.Attr("http-equiv"), csp.Header):
		w.enforceMeta(meta)
	case ascii.EqualFold(meta.Attr("name"), "referrer"):
		w.setReferrerPolicy(content)
	default:
		w.colorSchemeChanged(meta)
	}
}

func namesColorScheme(element *dom.Node) bool {
	return element.Is("meta") && ascii.EqualFold(element.Attr("name"), "color-scheme")
}

func (w *Window) colorSchemeChanged(meta *dom.Node) {
	if namesColorScheme(meta) {
		w.findColorScheme()
	}
}

// findColorScheme implements https://html.spec.whatwg.org/#meta-color-scheme.
func (w *Window) findColorScheme() {
	for element := range w.Document.Node.Elements() {
		if namesColorScheme(element) && w.Styles.SetPageSchemes(element.Attr("content")) {
			return
		}
	}
	w.Styles.SetPageSchemes("normal")
}

func optionsOf(element *dom.Node) Options {
	options := Options{Integrity: element.Attr("integrity"), ReferrerPolicy: httprules.ReferrerPolicy(element.Attr("referrerpolicy"))}
	if value, present := element.LookupAttr("crossorigin"); present {
		if options.CrossOrigin = html.Keyword(value, "use-credentials"); options.CrossOrigin == "" {
			options.CrossOrigin = "anonymous"
		}
	}
	return options
}
