package page

import (
	"context"
	"math"
	"time"

	"wraith/internal/web/css"
	"wraith/internal/web/dom"
	"wraith/internal/web/eventloop"
	"wraith/internal/web/layout"
)

// rendering is a window's part of https://html.spec.whatwg.org/#update-the-rendering.
type rendering struct {
	tree  *layout.Tree // nil until something needs a box
	fonts webFonts
	// arrivals counts the images and fonts that have come in.
	arrivals uint64
	// awaited are those that boxes have come to depend on, and waited is the time spent on such so far.
	awaited []arrival
	waited  time.Duration

	scrollEvents []*dom.Node // the scrollers that have moved since the last frame
	intersecting []*IntersectionObserver
	resizing     []*ResizeObserver
	// observedAt is the stamp at which the observers were last updated.
	observedAt uint64
	nextFrame  *eventloop.Frame
}

// Layout returns the window's boxes, up to date.
func (w *Window) Layout() *layout.Tree {
	if w.Active() {
		w.Frame.Tab.revealPending()
	}
	tree := w.staleLayout()
	for tree.Update(); w.awaitArrivals(); {
		w.staleLayout().Update()
	}
	return tree
}

// arrival is a file that is being fetched. Once it is there, finish takes it in, however often it is called.
type arrival struct {
	fetched <-chan struct{}
	finish  func()
}

// arrivalPatience is how long the layouts of a document wait for images and fonts, in all.
const arrivalPatience = 2 * time.Second

// awaitArrivals waits for the files that boxes depend on, and reports whether any came. A page that has loaded takes
// it for granted that its images and fonts have, though here nothing has asked for them before.
func (w *Window) awaitArrivals() (came bool) {
	if w.ReadyState != "complete" || len(w.awaited) == 0 {
		return false
	}
	awaited, began := w.awaited, time.Now()
	ctx, cancel := context.WithTimeout(w.Scope.Context(), arrivalPatience-w.waited)
	defer cancel()
	w.awaited = nil
	for _, file := range awaited {
		w.Browser.Loop.Block(func() {
			select {
			case <-file.fetched:
			case <-ctx.Done():
			}
		})
		select {
		case <-file.fetched:
			file.finish()
			came = true
		default:
		}
	}
	w.waited += time.Since(began)
	return came
}

// staleLayout returns the window's tree, with its viewport and fonts up to date but not its boxes.
func (w *Window) staleLayout() *layout.Tree {
	if w.Active() {
		w.fitFrame()
	}
	if w.tree == nil {
		w.tree = layout.New(w.Document, layout.Options{
			Fonts: &w.fonts.Set, Natural: w.naturalSize, NaturalAt: w.naturalSizeAt, Scripting: w.scripting(),
		})
	}
	w.Fonts()
	return w.tree
}

// Resolved is layout's, with no more laid out than it takes.
func (w *Window) Resolved(element *dom.Node, pseudo css.Pseudo, property string) (string, bool) {
	if pseudo == css.Self {
		if text, ok := w.staleLayout().SketchResolved(element, property); w.awaitArrivals() {
			return w.Resolved(element, pseudo, property)
		} else if ok {
			return text, true
		}
	}
	return w.Layout().Resolved(element, pseudo, property)
}

// SizedBox returns a box with an element's width and, if asked, its height, with no more laid out than that takes.
// It is nil if the element has none.
func SizedBox(element *dom.Node, wantHeight bool) *layout.Box {
	w := WindowOf(element)
	if w == nil || !w.Active() || !css.Rendered(element) {
		return nil
	}
	if box := w.staleLayout().Sketch(element, wantHeight); w.awaitArrivals() {
		return SizedBox(element, wantHeight)
	} else if box != nil {
		return box
	}
	return w.Layout().BoxOf(element)
}

// LayoutOf returns the boxes of a node's document, or nil if the node cannot have one.
func LayoutOf(node *dom.Node) *layout.Tree {
	if w := WindowOf(node); w != nil && w.Active() && node.IsConnected() {
		return w.Layout()
	}
	return nil
}

// fitFrame gives the viewport of a nested window the size of its element.
func (w *Window) fitFrame() {
	f := w.Frame
	if f.Element == nil {
		return
	}
	var size layout.Size
	if tree := LayoutOf(f.Element); tree != nil && tree.BoxOf(f.Element) != nil {
		content := tree.BoxOf(f.Element).ContentBox()
		size = layout.Size{Width: math.Round(content.Width), Height: math.Round(content.Height)}
	}
	if f.measured != nil && *f.measured != size {
		w.Scope.Queue(func() { dom.Fire(w, "resize") })
	}
	f.measured = &size
	w.Styles.Resize(w.Viewport())
}

// InnerSize returns window.innerWidth and innerHeight.
func (w *Window) InnerSize() (width, height int) {
	if !w.Active() {
		return 0, 0
	}
	w.fitFrame()
	return w.Viewport()
}

// Relayout notes that the image of an element has arrived, or failed to.
func (w *Window) Relayout(element *dom.Node) {
	if w.tree != nil {
		w.arrivals++
		w.tree.Invalidate(element)
	}
}

// toParent returns the map from the viewport of a nested window to that of its parent, if its element has a box.
func (w *Window) toParent() (layout.Matrix, bool) {
	tree := LayoutOf(w.Frame.Element)
	if tree == nil || tree.BoxOf(w.Frame.Element) == nil {
		return layout.Translation(layout.Point{}), false
	}
	box := tree.BoxOf(w.Frame.Element)
	return tree.ToViewport(box).Times(layout.Translation(box.ContentBox().Origin())), true
}

// ToTop returns the map from the window's viewport to the tab's.
func (w *Window) ToTop() layout.Matrix {
	m := layout.Translation(layout.Point{})
	for ; w.Frame.Parent != nil; w = w.Frame.Parent.Window {
		step, _ := w.toParent()
		m = step.Times(m)
	}
	return m
}

// stamp grows whenever a box of the window may have moved, in it or on the screen.
func (w *Window) stamp() (stamp uint64) {
	for frame := w.Frame; frame != nil; frame = frame.Parent {
		each := frame.Window
		if stamp += each.Document.Changes() + each.Styles.Generation() + each.arrivals; each.tree != nil {
			stamp += each.tree.Version()
		}
	}
	return stamp + w.Frame.Tab.input.revealCount
}

func (w *Window) isObserved() bool { return len(w.intersecting)+len(w.resizing) > 0 }

// observedStamp is the sum of the stamps that the window's observers depend on, whose targets may be in other frames.
func (w *Window) observedStamp() (stamp uint64) {
	if w.Frame.Parent == nil && len(w.children) == 0 {
		return w.stamp()
	}
	for each := range w.Frame.Tab.Windows() {
		stamp += each.stamp()
	}
	return stamp
}

// afterTask asks for a frame in each window whose observers may have something to report. No other lays out unasked.
func (b *Browser) afterTask() {
	for _, w := range b.windows {
		w.checkRenderBlocking()
		if w.isObserved() && w.nextFrame == nil && w.observedStamp() != w.observedAt {
			w.requestRendering()
		}
	}
}

func (w *Window) requestRendering() {
	w.Scope.AfterFrame = w.updateObservers
	if w.nextFrame != nil {
		w.nextFrame.Cancel()
	}
	w.nextFrame = w.Scope.RequestFrame(func(time.Time) { w.fireScrollEvents() })
}

// updateObservers ends a frame.
func (w *Window) updateObservers(now time.Time) {
	requested := w.nextFrame != nil
	if w.nextFrame = nil; !w.isObserved() || !requested && w.observedStamp() == w.observedAt {
		return
	}
	again := w.broadcastResizes()
	for _, observer := range w.intersecting {
		observer.update(now)
	}
	if w.observedAt = w.observedStamp(); again {
		w.requestRendering()
	}
}
