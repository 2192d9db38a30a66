package page

import (
	"time"

	"wraith/internal/web/ascii"
	"wraith/internal/web/canvas"
	"wraith/internal/web/css/value"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
)

// imageState is the current request of an <img>.
type imageState struct {
	window *Window
	// settled says that its load or error event is not to come, and deferred that it waits to near the viewport.
	settled, deferred bool
	load              *imageLoad // nil until it is needed
	density           float64
	resume            func() // set while it is deferred
}

func imageStateOf(img *dom.Node) *imageState {
	state, ok := img.Behaviour().(*imageState)
	if !ok {
		state = &imageState{settled: true}
		img.SetBehaviour(state)
	}
	return state
}

func isLazy(img *dom.Node) bool { return html.Keyword(img.Attr("loading"), "lazy") != "" }

// namesImage reports whether an <img> has anything that may lead to a load or error event.
func namesImage(img *dom.Node) bool {
	return img.HasAttr("src") || img.Attr("srcset") != "" || img.Parent().Is("picture")
}

// imageAttributeChanged follows https://html.spec.whatwg.org/#relevant-mutations.
func (w *Window) imageAttributeChanged(img *dom.Node, change dom.AttrChange) {
	switch state := imageStateOf(img); change.Name {
	case "src", "srcset":
		w.imageChanged(img)
	case "sizes", "crossorigin", "referrerpolicy":
		if state.settled && namesImage(img) && change.Old != change.Value {
			w.imageChanged(img)
		}
	case "loading":
		if state.deferred && !isLazy(img) {
			state.resume()
		}
	}
}

// imageInserted serves an <img> that has come from another document, such as a template's, or into a <picture>.
func (w *Window) imageInserted(img, root *dom.Node) {
	if state := imageStateOf(img); state.window != w && namesImage(img) || img == root && img.Parent().Is("picture") && (state.settled || state.load != nil) {
		w.imageChanged(img)
	}
}

// pictureChanged follows a change to a <source> of what may be a <picture>.
func (w *Window) pictureChanged(picture *dom.Node) {
	if picture.Is("picture") {
		for img := range picture.Children() {
			if img.Is("img") {
				w.imageChanged(img)
			}
		}
	}
}

// imageChanged stands for https://html.spec.whatwg.org/#update-the-image-data.
func (w *Window) imageChanged(img *dom.Node) {
	if old, ok := img.Behaviour().(*imageState); ok && old.deferred {
		old.window.lazyImages().Unobserve(img)
	}
	state := &imageState{window: w, settled: !w.scripting() || !namesImage(img)}
	img.SetBehaviour(state)
	if w.Relayout(img); state.settled {
		return
	}
	release := func() {}
	if !isLazy(img) {
		release = w.delayLoad()
	}
	finish := func(loaded bool) {
		if state.settled = true; img.Behaviour() == state && (loaded || img.HasAttr("src") || img.Attr("srcset") != "") {
			fireLoadOrError(img, loaded)
		}
		release()
	}
	fetch := func() {
		if load, _ := w.imageOf(img); load == nil || load.done {
			finish(load.isImage())
		} else {
			load.waiting = append(load.waiting, func() { finish(load.isImage()) })
		}
	}
	w.Scope.Queue(func() {
		switch address := w.chooseImage(img).address; {
		case img.Behaviour() != state || state.load == nil && !img.EventListeners(false).Has("load", "error"):
			finish(address != "")
		case isLazy(img) && address != "" && !w.hasImage(address, optionsOf(img)):
			w.deferImage(img, state, fetch)
		default:
			fetch()
		}
	})
}

// deferImage is only for images whose events a script waits for, so that no other page pays for layout.
//
// https://html.spec.whatwg.org/#lazy-loading-attributes
func (w *Window) deferImage(img *dom.Node, state *imageState, fetch func()) {
	state.deferred, state.resume = true, func() {
		w.lazyImages().Unobserve(img)
		state.deferred, state.resume = false, nil
		w.Relayout(img)
		w.Scope.Queue(fetch)
	}
	w.lazyImages().Observe(img)
}

func (w *Window) lazyImages() *IntersectionObserver {
	images := w.images()
	if images.lazy == nil {
		near := value.Quantity(1250, "px")[0] // Chrome's distance on a fast network
		none := value.Quantity(0, "px")[0]
		images.lazy = &IntersectionObserver{
			Window: w, RootMargin: Margin{none, none, none, none}, ScrollMargin: Margin{near, near, near, near}, Thresholds: []float64{0},
			Deliver: func(entries []*Intersection) {
				for _, entry := range entries {
					if state := imageStateOf(entry.Target); entry.IsIntersecting && state.deferred && WindowOf(entry.Target) == w {
						state.resume()
					}
				}
			},
		}
	}
	return images.lazy
}

// ImageComplete is an <img>'s complete.
func ImageComplete(img *dom.Node) bool {
	state := imageStateOf(img)
	if state.settled || ascii.Trim(img.Attr("src")) == "" && !img.HasAttr("srcset") && !img.Parent().Is("picture") {
		return true
	}
	return !img.HasAttr("srcset") && state.window.hasImage(img.Attr("src"), optionsOf(img))
}

// imagePatience is how long a script waits for an image that it had been told was loaded.
const imagePatience = 3 * time.Second

// ImageSource returns what an <img> shows, whose Image is nil if it is broken or still loading, and its density.
func ImageSource(img *dom.Node) (source canvas.Source, density float64) {
	w, state := WindowOf(img), imageStateOf(img)
	if w == nil || !w.Active() || state.deferred {
		return source, 1
	}
	load, density := w.imageOf(img)
	if load == nil {
		return source, 1
	}
	if !load.done && state.settled && !load.waitedFor {
		load.waitedFor = true
		w.fetchNeighbours(img)
		w.Browser.Loop.Block(func() {
			select {
			case <-load.arrived:
				w.finishImage(load)
			case <-time.After(imagePatience):
			}
		})
	}
	return load.Source, density
}

// fetchNeighbours starts on the images that follow one, since a script that reads one is apt to read them all.
func (w *Window) fetchNeighbours(img *dom.Node) {
	const ahead = 16
	for node, found := img, 0; node != nil && found < ahead; node = node.Following(img.Root()) {
		if node.Is("img") {
			found++
			w.imageOf(node)
		}
	}
}

// ImageSize returns an <img>'s naturalWidth and naturalHeight.
func ImageSize(img *dom.Node) (width, height int) {
	source, density := ImageSource(img)
	if source.Image == nil {
		return 0, 0
	}
	return int(source.Size().Width / density), int(source.Size().Height / density)
}

// DecodeImage calls done once it is known whether an <img> can be shown. A change of its source fails it.
func DecodeImage(img *dom.Node, done func(ok bool)) {
	w, state := WindowOf(img), imageStateOf(img)
	if w == nil || !w.Active() {
		done(false)
		return
	}
	w.Scope.Queue(func() {
		if state.window == nil { // src may be set after the call
			state = imageStateOf(img)
		}
		load, _ := w.imageOf(img)
		if finish := func() { done(load.isImage() && img.Behaviour() == state) }; load == nil || load.done {
			finish()
		} else {
			load.waiting = append(load.waiting, finish)
		}
	})
}
