package page

import (
	"wraith/internal/engine"
	"wraith/internal/web/css"
	"wraith/internal/web/dom"
	"wraith/internal/web/eventloop"
	"wraith/internal/web/html"
	"wraith/internal/web/httprules"
	"wraith/internal/web/weburl"
)

// elementHost is a window as its elements see it. It implements html.Host.
type elementHost struct{ window *Window }

func (h elementHost) Navigate(to html.Navigation) {
	w := h.window
	if to.Source.Is("form") && w.sandbox&noForms != 0 {
		w.warn("A form was not sent, since its frame is sandboxed without allow-forms.")
		return
	}
	if to.Source.Is("form") && !w.maySubmit(to.Source, to.URL) {
		return
	}
	nav := &navigation{url: to.URL, source: w, referrerPolicy: httprules.ReferrerPolicy(to.ReferrerPolicy), contentType: to.ContentType}
	if to.NoReferrer {
		nav.referrerPolicy = "no-referrer"
	}
	if to.ContentType != "" {
		nav.body = append([]byte{}, to.Body...)
	}
	if nav.download, nav.downloadName = to.Download, to.DownloadName; to.Download {
		if w.sandbox&noDownloads == 0 {
			w.Frame.navigate(nav)
		}
		return
	}
	// A form that a script sends while the page loads is a redirect, and leaves no entry.
	if to.Source.Is("form") {
		nav.form, nav.replace = to.Source, !w.loaded && !w.activated
	}
	for _, frame := range w.Frame.Top().inclusiveDescendants() {
		if to.Supersedes && frame.planned != nil && frame.planned.form == to.Source {
			frame.planned = nil
		}
	}
	w.follow(to.Target, to.NoOpener, nav)
}

func (h elementHost) QueueTask(task func())     { h.window.Scope.Queue(task) }
func (h elementHost) FocusedElement() *dom.Node { return h.window.focused }
func (elementHost) Focus(element *dom.Node)     { Focus(element) }

func (elementHost) IsRendered(element *dom.Node) bool { return isRendered(element) }

func isRendered(element *dom.Node) bool {
	style := css.Visibility(element)
	return style.Display != "none" && style.Visibility == "visible"
}

func (h elementHost) ChooseFiles(input *dom.Node) {
	w := h.window
	state := &w.Frame.Tab.input
	if files := state.files; files != nil {
		state.files = nil
		w.Scope.Queue(func() { html.SetFilesAsUser(input, files) })
	} else if w.activated {
		w.Report(engine.Event{Kind: engine.FileChooser, Node: w.Browser.nodeID(input)})
	}
}

func (h elementHost) LoadTrack(url *weburl.URL, crossOrigin string, done func([]byte)) {
	request := preloadKey{url.String(), "track", Options{CrossOrigin: crossOrigin}}.request()
	if crossOrigin == "" {
		request.Mode = "same-origin"
	}
	h.window.Load(request, eventloop.Briefly, func(resource *Resource) {
		if !resource.OK() {
			resource.Data = nil
		}
		done(resource.Data)
	})
}

func (h elementHost) ReportInvalid(controls []*dom.Node) {
	for _, control := range controls {
		h.window.Report(engine.Event{Kind: engine.FormInvalid, Node: h.window.Browser.nodeID(control), Text: html.ValidationMessage(control)})
	}
}
