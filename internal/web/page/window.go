package page

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"wraith/internal/engine"
	"wraith/internal/web/csp"
	"wraith/internal/web/css"
	"wraith/internal/web/dom"
	"wraith/internal/web/eventloop"
	"wraith/internal/web/html"
	"wraith/internal/web/timing"
	"wraith/internal/web/weburl"
)

// Window is a document in a frame, with all that lives and ends with it. It is the document's dom.Window.
type Window struct {
	dom.Listeners

	Browser  *Browser
	Frame    *Frame
	Document *dom.Document
	Scope    *eventloop.Scope
	Styles   *css.Document

	// Origin is serialized, and so is "null" for every opaque origin; see SameOrigin.
	Origin        string
	TimeOrigin    time.Time
	Timing        timing.Navigation
	Referrer      string
	LastModified  string
	Status        int
	ReadyState    string
	CurrentScript *dom.Node

	opaque         *Window // the window that this one's opaque origin was made for
	referrerPolicy string
	sandbox        sandbox
	plainText      bool
	initial        bool // it is the frame's initial about:blank
	activated      bool // a person has used the page
	unloading      bool
	hidden         bool

	realm      Realm
	stopped    bool
	attached   map[reflect.Type]any
	onClose    []func()
	children   []*Frame
	dueScrolls []dueScroll

	loading
	policing
	scripts  scriptQueues
	preloads map[preloadKey]*preload
	links    map[*dom.Node]*sheetLoad // by <link> or <style>
	// sheetsLoading counts those that scripts wait for.
	sheetsLoading int
	focusing
	rendering
}

// newWindow makes the frame show an empty document. creator, if not nil, lends it its origin and base URL.
func (f *Frame) newWindow(url *weburl.URL, creator *Window, flags sandbox) *Window {
	browser := f.Tab.browser
	w := &Window{
		Browser: browser, Frame: f, Scope: browser.Loop.NewScope(),
		Origin: weburl.Origin(url), TimeOrigin: browser.Loop.Now(), ReadyState: "loading",
	}
	w.Timing = timing.Navigation{Type: "navigate", Start: w.TimeOrigin}
	w.opaque = w
	if creator != nil {
		w.Origin, w.opaque, w.referrerPolicy = creator.Origin, creator.opaque, creator.referrerPolicy
	}
	w.confine(flags)
	w.Document = html.NewDocument(elementHost{w}, w.scripting())
	w.Document.URL, w.Document.Window = url, w
	if creator != nil {
		html.SetFallbackBase(w.Document, creator.BaseURL())
		w.enforce(creator.policies)
	}
	f.Window = w
	browser.windows = append(browser.windows, w)
	w.attachStyles()
	w.Document.Watch(watcher{w})
	return w
}

func (w *Window) confine(flags sandbox) {
	if w.sandbox = flags; flags&noOrigin != 0 {
		w.Origin, w.opaque = weburl.OpaqueOrigin, w
	}
}

// WindowOf returns the window of a node's document, or nil.
func WindowOf(node *dom.Node) *Window {
	window, _ := node.Document().Window.(*Window)
	return window
}

// Active reports whether the window's frame still shows it.
func (w *Window) Active() bool { return !w.Scope.Closed() }

// Hidden is document.hidden.
func (w *Window) Hidden() bool { return w.hidden || !w.Active() }

// SameOrigin reports whether two windows have the same origin.
func (w *Window) SameOrigin(other *Window) bool {
	return w.Origin == other.Origin && (w.Origin != weburl.OpaqueOrigin || w.opaque == other.opaque)
}

// URL returns the document's URL.
func (w *Window) URL() *weburl.URL { return w.Document.URL }

// BaseURL returns the document's base URL.
func (w *Window) BaseURL() *weburl.URL { return html.BaseURL(w.Document) }

// ParseURL parses a URL relative to the document.
func (w *Window) ParseURL(text string) (*weburl.URL, error) { return weburl.Parse(text, w.BaseURL()) }

// TopOrigin returns the origin of the tab's top-level document.
func (w *Window) TopOrigin() string { return w.Frame.Top().Window.Origin }

// Viewport returns the size of the window's viewport.
func (w *Window) Viewport() (width, height int) {
	if popup := w.Frame.Popup; popup != nil {
		return popup.Width, popup.Height
	} else if w.Frame.Element == nil {
		return w.Browser.Settings.Width, w.Browser.Settings.Height
	}
	return w.Frame.size()
}

// Report tells the host of an event in the window's tab. Any goroutine may call it.
func (w *Window) Report(event engine.Event) {
	event.Tab = w.Frame.Tab.ID
	w.Browser.Host.Report(event)
}

// cookieURL returns the URL whose cookies the document has: its own, or that of the document that made it.
func (w *Window) cookieURL() (string, bool) {
	for frame, window := w.Frame, w; window.SameOrigin(w); window = frame.Window {
		if weburl.IsHTTP(window.URL()) {
			return window.URL().String(), w.Origin != weburl.OpaqueOrigin
		}
		if frame = frame.Parent; frame == nil {
			break
		}
	}
	return "", false
}

// Cookie is document.cookie.
func (w *Window) Cookie() string {
	if url, ok := w.cookieURL(); ok {
		return w.Browser.Host.DocumentCookie(url, w.TopOrigin())
	}
	return ""
}

// SetCookie sets document.cookie.
func (w *Window) SetCookie(cookie string) {
	if url, ok := w.cookieURL(); ok {
		w.Browser.Host.SetDocumentCookie(url, w.TopOrigin(), cookie)
	}
}

// Dialog shows an alert, confirm or prompt, and parks the page until it is answered.
func (w *Window) Dialog(kind, message, defaultText string) (text string, accepted bool) {
	if !w.Active() || w.unloading || w.sandbox&noModals != 0 {
		return "", false
	}
	if w.Browser.Settings.DismissDialogs {
		w.Report(engine.Event{Kind: engine.DialogShown, Text: message})
		return "", kind == "beforeunload"
	}
	w.Browser.Loop.Block(func() {
		text, accepted = w.Browser.Agent.Ask(w.Frame.Tab.ID, engine.Dialog{Kind: kind, Message: message, Default: defaultText})
	})
	return text, accepted
}

// scripting reports whether the document was meant to run scripts, even if they were stopped since.
func (w *Window) scripting() bool { return w.Browser.Scripts != nil && w.sandbox&noScripts == 0 }

// ScriptsEnabled reports whether the window runs scripts.
func (w *Window) ScriptsEnabled() bool { return w.scripting() && !w.stopped && w.Active() }

// HasRealm reports whether the window has needed its Realm yet.
func (w *Window) HasRealm() bool { return w.realm != nil }

// Realm returns the window's realm, which is made on first use. It is nil if the browser runs no
// scripts, or once the window has closed. A window whose own scripts are off has one for others to reach it by.
func (w *Window) Realm() Realm {
	if w.realm == nil && w.Browser.Scripts != nil && w.Active() {
		w.realm = w.Browser.Scripts.NewRealm(w)
		w.guardEval()
		w.Timeline()
	}
	return w.realm
}

// StopScripts takes its scripts from a document that has run into a limit. Its markup goes on working.
func (w *Window) StopScripts(reason string) {
	if !w.stopped {
		w.stopped = true
		w.Report(engine.Event{Kind: engine.ScriptStopped, Text: reason, URL: w.URL().String()})
	}
}

// CompileHandler implements dom.Window.
func (w *Window) CompileHandler(target dom.EventTarget, element *dom.Node, eventType, source string) dom.Callback {
	if !w.ScriptsEnabled() || !w.mayRunInline(csp.Handler, source, element, false) {
		return nil
	}
	return w.Realm().CompileHandler(target, element, eventType, source)
}

// Attached returns the window's one value of a type, which create makes on first use.
func Attached[T any](w *Window, create func() T) T { return onePerType(&w.attached, create) }

func onePerType[T any](values *map[reflect.Type]any, create func() T) T {
	key := reflect.TypeFor[T]()
	value, ok := (*values)[key].(T)
	if !ok {
		if value = create(); *values == nil {
			*values = map[reflect.Type]any{}
		}
		(*values)[key] = value
	}
	return value
}

// OnClose has steps run when the window closes, while its realm is still there.
func (w *Window) OnClose(steps func()) { w.onClose = append(w.onClose, steps) }

// unload implements https://html.spec.whatwg.org/#unload-a-document-and-its-descendants.
func (w *Window) unload() {
	if w.Active() && !w.unloading {
		w.unloading = true
		if w.loaded {
			w.firePageTransition("pagehide")
		}
		w.hidden = true
		dom.Dispatch(w.Document.Node, &dom.Event{Type: "visibilitychange", Bubbles: true, Trusted: true})
		dom.DispatchAs(w, w.Document.Node, &dom.Event{Type: "unload", Trusted: true})
	}
	w.close()
}

func (w *Window) close() {
	if !w.Active() {
		return
	}
	for _, child := range slices.Clone(w.children) {
		child.destroy()
	}
	if w.parser != nil {
		w.parser.Abort()
	}
	w.Scope.Close()
	for _, steps := range w.onClose {
		steps()
	}
	browser := w.Browser
	browser.retired += w.Document.Changes() + 1
	browser.windows = slices.DeleteFunc(browser.windows, func(window *Window) bool { return window == w })
	w.Frame.Tab.input.forget(w)
	w.onClose, w.preloads, w.links, w.scripts = nil, nil, nil, scriptQueues{}
	if w.realm != nil {
		// The realm's own script may be what closed the window.
		browser.scope.Queue(w.closeRealm)
	}
}

func (w *Window) closeRealm() {
	if realm := w.realm; realm != nil {
		w.realm = nil
		realm.Close()
	}
}

func (w *Window) firePageTransition(eventType string) {
	dom.DispatchAs(w, w.Document.Node, &dom.Event{
		Type: eventType, Interface: "PageTransitionEvent", Bubbles: true, Cancelable: true, Trusted: true, Data: PageTransition{},
	})
}

// confirmLeaving implements https://html.spec.whatwg.org/#checking-if-unloading-is-canceled.
func (f *Frame) confirmLeaving() bool {
	for _, frame := range f.inclusiveDescendants() {
		w, data := frame.Window, new(BeforeUnload)
		event := &dom.Event{Type: "beforeunload", Interface: "BeforeUnloadEvent", Cancelable: true, Trusted: true, Data: data}
		w.unloading = true
		objects := !dom.Dispatch(w, event) || data.ReturnValue != ""
		w.unloading = false
		if objects && w.activated && w.sandbox&noModals == 0 {
			_, leave := w.Dialog("beforeunload", "Leave this page? Changes you made may not be saved.", "")
			return leave
		}
	}
	return true
}

// warn puts a message of the browser's own on the console.
func (w *Window) warn(format string, args ...any) {
	w.Report(engine.Event{Kind: engine.Console, Level: "warn", Text: fmt.Sprintf(format, args...)})
}
