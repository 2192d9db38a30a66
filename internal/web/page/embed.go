package page

import (
	"path"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
	"wraith/internal/web/mimetype"
	"wraith/internal/web/weburl"
)

// https://html.spec.whatwg.org/multipage/iframe-embed-object.html

func isEmbedding(element *dom.Node) bool { return element.Is("object") || element.Is("embed") }

// sourceAttribute names the attribute that holds the address of a frame's element.
func sourceAttribute(element *dom.Node) string {
	if element.Is("object") {
		return "data"
	}
	return "src"
}

// embedsDocument reports whether an <object> or <embed> says, by its type or its address, that it
// holds a document. What else they hold, such as a PDF or a plug-in's file, is not fetched.
func (w *Window) embedsDocument(element *dom.Node) bool {
	for above := element.Parent(); above != nil; above = above.Parent() {
		if above.Is("audio") || above.Is("video") || above.Is("object") && ContentFrame(above) != nil {
			return false
		}
	}
	source := ascii.Trim(element.Attr(sourceAttribute(element)))
	url, err := w.ParseURL(source)
	if source == "" || err != nil || url.Scheme() == "javascript" {
		return false
	}
	essence, _, _ := strings.Cut(ascii.Lower(element.Attr("type")), ";")
	if essence == "" && url.Scheme() == "data" {
		essence, _, _ = strings.Cut(strings.ReplaceAll(url.Pathname(), ",", ";"), ";")
	}
	if essence != "" {
		return essence == "text/html" || essence == "text/plain" || mimetype.Type{Essence: essence}.IsXML()
	}
	return weburl.IsAbout(url, "blank") || html.Keyword(path.Ext(url.Pathname()), ".htm", ".html", ".svg", ".txt", ".xhtml", ".xml") != ""
}

// embeddingChanged gives an <object> or <embed> a new frame, or none, in a task.
func (w *Window) embeddingChanged(element *dom.Node) {
	release := w.delayLoad()
	w.Scope.Queue(func() {
		defer release()
		wanted := element.IsConnected() && WindowOf(element) == w && w.embedsDocument(element)
		if frame := ContentFrame(element); frame != nil && (!wanted || frame.embedded != element.Attr(sourceAttribute(element))) {
			frame.destroy()
		}
		if wanted {
			w.connectFrame(element)
		}
	})
}
