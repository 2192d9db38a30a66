package page

import (
	"cmp"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/ascii"
	"wraith/internal/web/html"
	"wraith/internal/web/weburl"
)

const (
	maxTabs      = 32 // that pages may open
	minPopupSide = 100
)

// Popup is the place and size that a page asked for its popup to have.
type Popup struct{ Left, Top, Width, Height int }

// mayNavigate reports whether the window's scripts and links may navigate a frame.
func (w *Window) mayNavigate(target *Frame) bool {
	switch {
	case w.Frame.contains(target):
		return true
	case target.Parent == nil:
		return w.sandbox&noTopNavigation == 0 || target.Tab != w.Frame.Tab
	}
	for above := target; above != nil; above = above.Parent {
		if above.Window.SameOrigin(w) {
			return true
		}
	}
	return false
}

// chooseFrame implements https://html.spec.whatwg.org/#the-rules-for-choosing-a-navigable.
func (w *Window) chooseFrame(name string, noOpener bool) (frame *Frame, isNew bool) {
	switch ascii.Lower(name) {
	case "", "_self":
		return w.Frame, false
	case "_parent":
		if w.Frame.Parent != nil {
			return w.Frame.Parent, false
		}
		return w.Frame, false
	case "_top":
		return w.Frame.Top(), false
	case "_blank":
		name = ""
	}
	candidates := w.Frame.inclusiveDescendants()
	for _, tab := range append([]*Tab{w.Frame.Tab}, w.Browser.tabs...) {
		candidates = append(candidates, tab.Top.inclusiveDescendants()...)
	}
	for _, candidate := range candidates {
		if name != "" && candidate.Name == name && !candidate.Closed() && w.mayNavigate(candidate) {
			return candidate, false
		}
	}
	if strings.Contains(name, "<") && strings.ContainsAny(name, "\t\n\r") {
		name = "" // markup that an unclosed quote has swallowed
	}
	if w.sandbox&noPopups != 0 || len(w.Browser.tabs) >= maxTabs {
		w.warn("A new tab was blocked.")
		return nil, false
	}
	opener := w
	if noOpener {
		opener = nil
	}
	tab := w.Browser.openTab(w.Browser.Host.NewTab(), opener)
	tab.Top.Name, tab.openedByScript = name, true
	if w.sandbox&noEscape != 0 {
		tab.Top.inherited = w.sandbox &^ noTopNavigation
		tab.Top.Window.confine(tab.Top.inherited)
	}
	return tab.Top, true
}

// follow navigates the frame of a name, in a new tab if there is none, and returns it or nil.
func (w *Window) follow(target string, noOpener bool, nav *navigation) (frame *Frame, isNew bool) {
	frame, isNew = w.chooseFrame(target, noOpener)
	if isNew {
		url := "about:blank"
		if nav != nil {
			url = nav.url.String()
		}
		opened := engine.Event{Kind: engine.TabOpened, URL: url}
		if !noOpener {
			opened.Opener = w.Frame.Tab.ID
		}
		frame.Window.Report(opened)
	}
	if frame != nil && nav != nil && nav.form != nil {
		frame.plan(nav)
	} else if frame != nil && nav != nil && (!isNew || !weburl.IsAbout(nav.url, "blank")) {
		frame.navigate(nav)
	}
	return frame, isNew
}

// Open implements https://html.spec.whatwg.org/#window-open-steps; url may be nil.
func (w *Window) Open(url *weburl.URL, target, featureList string) *Frame {
	if w.unloading {
		return nil
	}
	asked := parseFeatures(featureList)
	noOpener := asked.enabled("noopener", false) || asked.enabled("noreferrer", false)
	var nav *navigation
	if url != nil {
		if nav = (&navigation{url: url, source: w}); asked.enabled("noreferrer", false) {
			nav.referrerPolicy = "no-referrer"
		}
	}
	frame, isNew := w.follow(cmp.Or(target, "_blank"), noOpener, nav)
	if frame != nil && frame != w.Frame && frame.Parent != nil && !noOpener && !strings.HasPrefix(target, "_") {
		frame.opener = w.Frame
	}
	if isNew && !noOpener && asked.popup() {
		settings := w.Browser.Settings
		frame.Popup = &Popup{
			max(asked.number("left"), 0), max(asked.number("top"), 0),
			min(max(cmp.Or(asked.number("width"), settings.Width), minPopupSide), settings.Width),
			min(max(cmp.Or(asked.number("height"), settings.Height), minPopupSide), settings.Height),
		}
	}
	if noOpener && (isNew || !strings.HasPrefix(target, "_")) {
		return nil
	}
	return frame
}

// Opener is window.opener.
func (w *Window) Opener() *Frame {
	if opener := *w.Frame.openerSlot(); w.Active() && opener != nil && !opener.closed {
		return opener
	}
	return nil
}

// Disown cuts the window off from its opener.
func (w *Window) Disown() {
	if w.Active() {
		*w.Frame.openerSlot() = nil
	}
}

func (f *Frame) openerSlot() **Frame {
	if f.Parent == nil {
		return &f.Tab.Opener
	}
	return &f.opener
}

// Close is window.close.
func (w *Window) Close() {
	if frame := w.Frame; w.Active() && frame.Parent == nil && frame.Tab.scriptClosable() && (w.unloading || frame.confirmLeaving()) {
		frame.Tab.Close()
	}
}

func (t *Tab) scriptClosable() bool {
	return !t.Top.closing && (t.openedByScript || len(t.history.steps) <= 1)
}

type features map[string]string

// parseFeatures implements https://html.spec.whatwg.org/#concept-window-open-features-tokenize.
func parseFeatures(list string) features {
	const separators = ascii.Whitespace + "=,"
	word := func() (found string) {
		end := strings.IndexAny(list+",", separators)
		found, list = ascii.Lower(list[:end]), list[end:]
		return found
	}
	aliases := map[string]string{"screenx": "left", "screeny": "top", "innerwidth": "width", "innerheight": "height"}
	parsed := features{}
	for list = strings.TrimLeft(list, separators); list != ""; list = strings.TrimLeft(list, separators) {
		name, value := word(), ""
		if list = strings.TrimLeft(list, ascii.Whitespace); strings.HasPrefix(list, "=") {
			list = strings.TrimLeft(list, ascii.Whitespace+"=")
			value = word()
		}
		parsed[cmp.Or(aliases[name], name)] = value
	}
	return parsed
}

func (f features) number(name string) int {
	n, _ := html.ParseInteger(f[name])
	return n
}

func (f features) enabled(name string, byDefault bool) bool {
	value, given := f[name]
	if !given {
		return byDefault
	}
	n, _ := html.ParseInteger(value)
	return value == "" || value == "yes" || value == "true" || n != 0
}

// popup implements https://html.spec.whatwg.org/#popup-window-is-requested.
func (f features) popup() bool {
	hasBars := (f.enabled("location", false) || f.enabled("toolbar", false)) && f.enabled("menubar", false) &&
		f.enabled("resizable", true) && f.enabled("scrollbars", false) && f.enabled("status", false)
	return f.enabled("popup", len(f) > 0 && !hasBars)
}
