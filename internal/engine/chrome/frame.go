package chrome

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"wraith/internal/engine"
	"wraith/internal/engine/chrome/devtools"
)

// frame is a browsing context, in whichever process its document is.
type frame struct {
	id       cdp.FrameID
	tab      *tab
	parent   *frame
	children []*frame

	document *document // nil until its isolated world exists
	main     realm     // the page's own world
	url      string
	origin   string
	// public says that the document came from a public address, or from a document that did.
	public bool
	// errorPage says that Chrome shows a page of its own in place of url.
	errorPage bool

	stage    stage
	since    time.Time // of the stage
	incoming arrival
	arrived  arrival
	hops     map[fetch.RequestID]hop
}

// arrival is what is known of the response that makes a document.
type arrival struct {
	status int
	posted bool
}

// stage is how far a frame is with a navigation.
type stage uint8

const (
	resting    stage = iota
	expected         // one was asked for, and may yet not begin
	navigating       // waiting for the response
	parsing          // until DOMContentLoaded
	loading          // until load
)

func (f *frame) enter(stage stage) {
	f.stage, f.since = stage, time.Now()
	f.tab.activity++
}

func (f *frame) expectNavigation() {
	if f.stage != navigating {
		f.enter(expected)
	}
}

// frame returns the frame with this ID, and adds it if it is new.
func (t *tab) frame(id, parentID cdp.FrameID) *frame {
	f := t.frames[id]
	if f == nil {
		f = &frame{id: id, tab: t, url: "about:blank"}
		t.frames[id] = f
	}
	if parent := t.frames[parentID]; parent != nil && f.parent == nil {
		f.parent, f.public = parent, parent.public
		parent.children = append(parent.children, f)
	}
	return f
}

// all lists a frame and those below it, parents first.
func (f *frame) all() []*frame {
	frames := []*frame{f}
	for _, child := range f.children {
		frames = append(frames, child.all()...)
	}
	return frames
}

func (t *tab) dropFrame(f *frame) {
	f.clear()
	f.document = nil
	delete(t.frames, f.id)
	if f.parent != nil {
		f.parent.children = slices.DeleteFunc(f.parent.children, func(child *frame) bool { return child == f })
	}
}

// clear drops what belonged to the frame's document.
func (f *frame) clear() {
	for _, child := range slices.Clone(f.children) {
		f.tab.dropFrame(child)
	}
	maps.DeleteFunc(f.tab.requests, func(_ network.RequestID, r *request) bool { return r.frame == f })
	f.hops = nil
}

// showsAny says whether any frame holds a page that is public, or any that is not.
func (v *visit) showsAny(public bool) bool {
	for _, f := range v.frames {
		if f.public == public && address(f.url) != "" {
			return true
		}
	}
	return false
}

func (a *attachment) frameHandlers() []devtools.Handler {
	// on runs change if the frame is known.
	on := func(id cdp.FrameID, change func(*frame)) {
		if f := a.frames[id]; f != nil {
			change(f)
		}
	}
	return []devtools.Handler{
		devtools.On(page.FrameAttached, func(e *page.EventFrameAttached) { a.frame(e.FrameID, e.ParentFrameID) }),
		devtools.On(page.FrameDetached, func(e *page.EventFrameDetached) {
			if e.Reason != page.FrameDetachedReasonSwap {
				on(e.FrameID, a.dropFrame)
			}
		}),
		devtools.On(page.FrameRequestedNavigation, func(e *page.EventFrameRequestedNavigation) {
			switch e.Disposition {
			case page.ClientNavigationDispositionCurrentTab:
				on(e.FrameID, (*frame).expectNavigation)
				scheme, _, _ := strings.Cut(e.URL, ":")
				if err := engine.CheckLinkScheme(scheme); err != nil && e.FrameID == a.top.id {
					a.loadFailed(e.URL, err)
				}
			case page.ClientNavigationDispositionDownload:
				a.expectDownload()
			default:
				a.expectPopup(e.URL)
			}
		}),
		devtools.On(page.WindowOpen, func(e *page.EventWindowOpen) { a.expectPopup(e.URL) }),
		devtools.On(page.FrameStartedNavigating, func(e *page.EventFrameStartedNavigating) {
			on(e.FrameID, func(f *frame) {
				f.incoming = arrival{}
				f.enter(navigating)
			})
		}),
		devtools.On(page.FrameNavigated, func(e *page.EventFrameNavigated) { a.frame(e.Frame.ID, e.Frame.ParentID).committed(e.Frame) }),
		devtools.On(page.NavigatedWithinDocument, func(e *page.EventNavigatedWithinDocument) {
			on(e.FrameID, func(f *frame) {
				f.url = e.URL
				if f.stage == expected {
					f.enter(resting)
				}
			})
		}),
		devtools.On(page.DomContentEventFired, func(*page.EventDomContentEventFired) {
			if a.session == a.tab.session && a.top.stage == parsing {
				a.top.enter(loading)
			}
		}),
		devtools.On(page.FrameStoppedLoading, func(e *page.EventFrameStoppedLoading) {
			on(e.FrameID, func(f *frame) {
				// A response that made no document is a download.
				if f.stage == navigating && f.incoming.status == http.StatusOK && len(a.downloads) == 0 {
					a.expectDownload()
				}
				if f.stage != expected {
					f.enter(resting)
				}
			})
		}),
		devtools.On(runtime.ExecutionContextCreated, a.contextCreated),
		devtools.On(runtime.ExecutionContextDestroyed, func(e *runtime.EventExecutionContextDestroyed) {
			a.dropRealms(func(r realm) bool { return r.unique == e.ExecutionContextUniqueID })
		}),
		devtools.On(runtime.ExecutionContextsCleared, func(*runtime.EventExecutionContextsCleared) { a.dropDocuments() }),
	}
}

func (f *frame) committed(info *cdp.Frame) {
	t := f.tab
	f.clear()
	f.url, f.origin, f.errorPage = info.URL+info.URLFragment, info.SecurityOrigin, info.UnreachableURL != ""
	if f.errorPage {
		f.url = info.UnreachableURL
	}
	f.arrived, f.incoming = f.incoming, arrival{}
	f.enter(parsing)
	// A blob:, data: or about: document is as trusted as the one before it.
	if from := address(f.url); from != "" {
		if f.public = !t.proxy.Private(from); f.public {
			t.proxy.Guard(!t.showsAny(false))
		}
	}
	if f == t.top {
		t.lastView = nil
		t.commits++
		if !t.popup || !strings.HasPrefix(f.url, "about:") {
			t.report(engine.Event{Kind: engine.Navigated, URL: f.url, Status: f.arrived.status})
		}
	}
}

func (a *attachment) contextCreated(event *runtime.EventExecutionContextCreated) {
	var about struct {
		Frame     cdp.FrameID `json:"frameId"`
		IsDefault bool        `json:"isDefault"`
	}
	context := event.Context
	if devtools.Decode(context.AuxData, &about) != nil || a.frames[about.Frame] == nil {
		return
	}
	f, made := a.frames[about.Frame], realm{a.session, context.ID, context.UniqueID}
	switch {
	case about.IsDefault:
		f.main = made
	case context.Name == worldName:
		f.document = newDocument(f, made)
	}
}

// dropDocuments forgets what lived in the attachment's target.
func (a *attachment) dropDocuments() {
	a.dropRealms(func(realm) bool { return true })
	maps.DeleteFunc(a.requests, func(_ network.RequestID, r *request) bool { return r.session == a.session })
}

func (a *attachment) dropRealms(ended func(realm) bool) {
	for _, f := range a.frames {
		if f.main.session == a.session && ended(f.main) {
			f.main = realm{}
		}
		if d := f.document; d != nil && d.session == a.session && ended(d.realm) {
			f.document = nil
		}
	}
}
