package page

import (
	"slices"

	"wraith/internal/engine"
	"wraith/internal/web/ascii"
	"wraith/internal/web/css"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
	"wraith/internal/web/layout"
	"wraith/internal/web/weburl"
)

const (
	maxFrames     = 1000 // in a tab, as in Chrome
	maxFrameDepth = 16
)

// Frame is a navigable: a tab's top frame, or that of an <iframe> or <frame>.
type Frame struct {
	Tab     *Tab
	Parent  *Frame
	Element *dom.Node
	Name    string
	Window  *Window
	// Proxy is set by the bindings.
	Proxy Proxy

	// Popup is set for the top frame of a popup window.
	Popup *Popup

	opener    *Frame  // of a child frame that window.open has navigated
	embedded  string  // the address that the element had when the frame was made
	inherited sandbox // by a popup, from its opener
	// planned is a form's navigation until it starts, and begun counts those to other documents that have.
	planned *navigation
	begun   uint64

	entry      *historyEntry // nil until the frame has navigated
	navigation *navigation   // under way
	// releaseParent ends the delay of the parent's load event.
	releaseParent   func()
	closing, closed bool
	// measured is the size of its element, once the parent was laid out.
	measured *layout.Size
}

// Proxy is what scripts hold of a frame, whichever window it shows.
type Proxy interface {
	// Replaced is called once the frame has a new window, before that has any content.
	Replaced(old *Window)
}

func newFrame(tab *Tab, parent *Frame, element *dom.Node) *Frame {
	return &Frame{Tab: tab, Parent: parent, Element: element}
}

// ContentFrame returns the frame of an element such as <iframe>, or nil.
func ContentFrame(element *dom.Node) *Frame {
	if w := WindowOf(element); w != nil && (isFrame(element) || isEmbedding(element)) {
		for _, child := range w.children {
			if child.Element == element {
				return child
			}
		}
	}
	return nil
}

// Top returns the top frame of the frame's tab.
func (f *Frame) Top() *Frame { return f.Tab.Top }

// Closed is window.closed.
func (f *Frame) Closed() bool { return f.closing || f.closed }

// Children returns the child frames outside shadow trees, in the order of their insertion.
func (f *Frame) Children() []*Frame {
	return slices.DeleteFunc(slices.Clone(f.Window.children), func(child *Frame) bool { return !child.Element.InDocumentTree() })
}

func (f *Frame) inclusiveDescendants() []*Frame {
	frames := []*Frame{f}
	for i := 0; i < len(frames); i++ {
		frames = append(frames, frames[i].Window.children...)
	}
	return frames
}

func (f *Frame) contains(other *Frame) bool {
	for other != nil && other != f {
		other = other.Parent
	}
	return other != nil
}

// size is that of the frame's element, as it was last laid out or else as far as its style tells.
func (f *Frame) size() (width, height int) {
	if f.measured != nil {
		return int(f.measured.Width), int(f.measured.Height)
	}
	width, height = 300, 150
	style := css.Visibility(f.Element)
	if style.Width.Known {
		width = int(style.Width.Px)
	} else if f.Element.HasAttr("width") || f.Element.HasAttr("style") || f.Element.HasAttr("class") || f.Element.Is("frame") {
		width, _ = f.Parent.Window.Viewport()
	}
	if style.Height.Known {
		height = int(style.Height.Px)
	}
	return width, height
}

// showBlank gives a new frame its initial about:blank document.
func (f *Frame) showBlank(creator *Window) {
	w := f.newWindow(weburl.Blank(), creator, f.sandboxNow())
	html.NewParser(w.Document, html.ParserHooks{}).Close()
	if w.ReadyState, w.loaded, w.initial = "complete", true, true; creator != nil {
		w.Referrer = creator.URL().Href(true)
	}
}

// succeed hands on to the frame's new window what outlives the old one.
func (f *Frame) succeed(old *Window) {
	if w := f.Window; old.initial && old.SameOrigin(w) {
		// By the standard the initial window lives on, and pages give it listeners before its document arrives.
		w.Listeners, old.Listeners = old.Listeners, dom.Listeners{Wrapper: old.Wrapper}
		w.Wrapper = nil
	}
	if f.Proxy != nil {
		f.Proxy.Replaced(old)
	}
}

func (f *Frame) destroy() {
	if f.closed {
		return
	}
	f.closed = true
	f.cancelNavigation()
	f.Window.unload()
	if f.Parent != nil {
		parent := f.Parent.Window
		parent.children = slices.DeleteFunc(parent.children, func(child *Frame) bool { return child == f })
		f.Tab.history.forget(f)
		f.stopDelayingParent()
	}
}

// connectFrame runs the post-connection steps of https://html.spec.whatwg.org/#the-iframe-element.
func (w *Window) connectFrame(element *dom.Node) {
	depth := 0
	for frame := w.Frame; frame != nil; frame = frame.Parent {
		depth++
	}
	if ContentFrame(element) != nil {
		return
	}
	if depth > maxFrameDepth || len(w.Frame.Top().inclusiveDescendants()) > maxFrames {
		w.Report(engine.Event{Kind: engine.CutShort, Text: "a frame stays empty: too many frames, or frames nested too deeply"})
		return
	}
	frame := newFrame(w.Frame.Tab, w.Frame, element)
	frame.Name, frame.embedded = element.Attr("name"), element.Attr(sourceAttribute(element))
	frame.showBlank(w)
	w.children = append(w.children, frame)
	frame.loadFromAttributes(true)
}

// loadFromAttributes implements https://html.spec.whatwg.org/#process-the-iframe-attributes.
func (f *Frame) loadFromAttributes(initial bool) {
	parent := f.Parent.Window
	nav := &navigation{url: weburl.Blank(), source: parent, replace: !f.Window.loaded, referrerPolicy: optionsOf(f.Element).ReferrerPolicy}
	if markup, present := f.Element.LookupAttr("srcdoc"); present && f.Element.Is("iframe") {
		nav.url, _ = weburl.Parse("about:srcdoc", nil)
		nav.markup = markup
	} else if src := ascii.Trim(f.Element.Attr(sourceAttribute(f.Element))); src != "" {
		if url, err := parent.ParseURL(src); err == nil {
			nav.url = url
		}
	}
	// Chrome lets a page frame itself once.
	repeats := 0
	for above := f.Parent; above != nil && weburl.IsHTTP(nav.url); above = above.Parent {
		if above.Window.URL().Href(true) == nav.url.Href(true) {
			repeats++
		}
	}
	switch {
	case repeats > 1:
	case initial && weburl.IsAbout(nav.url, "blank"):
		f.Window.Document.URL = nav.url
		dom.Fire(f.Element, "load")
	default:
		f.navigate(nav)
	}
}

func (f *Frame) delayParent() {
	if f.Parent != nil && f.releaseParent == nil {
		f.releaseParent = f.Parent.Window.delayLoad()
	}
}

func (f *Frame) stopDelayingParent() {
	if release := f.releaseParent; release != nil {
		f.releaseParent = nil
		release()
	}
}
