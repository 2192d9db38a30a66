package page

import (
	"cmp"
	"context"

	"wraith/internal/web/canvas"
	"wraith/internal/web/dom"
	"wraith/internal/web/eventloop"
	"wraith/internal/web/layout"
	"wraith/internal/web/picture"
)

// An image is fetched only when something depends on it: a listener, a script that reads it, a box or a screenshot.
// Until then it counts as loaded.

// imageLoad is the fetching of one image, which all that name it share.
type imageLoad struct {
	// arrived closes once resource is set, by the goroutine that fetches.
	arrived  chan struct{}
	resource *Resource

	done, waitedFor bool
	canvas.Source
	// waiting are called in a task once it is done, and sized are the elements whose boxes depend on it.
	waiting []func()
	sized   map[*dom.Node]bool
}

type imageLoads struct {
	byKey map[preloadKey]*imageLoad
	open  int
	bytes int
	lazy  *IntersectionObserver
}

// maxImageBytes is how much of its image files a window keeps. Past that it forgets them, and fetches again what it needs.
const maxImageBytes = 64 << 20

func (w *Window) images() *imageLoads {
	return Attached(w, func() *imageLoads { return &imageLoads{byKey: map[preloadKey]*imageLoad{}} })
}

// hasImage reports whether an image is in https://html.spec.whatwg.org/#list-of-available-images.
func (w *Window) hasImage(address string, options Options) bool {
	url, err := w.ParseURL(address)
	if err != nil {
		return false
	}
	load := w.images().byKey[preloadKey{url.Href(true), "image", options}]
	return load != nil && load.done && load.isImage()
}

// loadImage returns nil for an address that is empty or invalid.
func (w *Window) loadImage(address string, options Options) *imageLoad {
	url, err := w.ParseURL(address)
	if err != nil || address == "" {
		return nil
	}
	images, key := w.images(), preloadKey{url.Href(true), "image", options}
	if load := images.byKey[key]; load != nil {
		return load
	}
	if images.bytes > maxImageBytes {
		images.byKey, images.bytes = map[preloadKey]*imageLoad{}, 0
	}
	load, request := &imageLoad{arrived: make(chan struct{})}, key.request()
	images.byKey[key] = load
	images.open++
	w.Prepare(request)
	w.Scope.Go(request.URL, eventloop.Briefly, func(ctx context.Context) func() {
		load.resource = w.read(ctx, request)
		close(load.arrived)
		return func() {
			images.open--
			w.finishImage(load)
			waiting := load.waiting
			load.waiting = nil
			for _, then := range waiting {
				then()
			}
		}
	})
	return load
}

func (w *Window) finishImage(load *imageLoad) {
	if load.done {
		return
	}
	if load.done = true; load.resource.OK() {
		essence, _ := mediaType(load.resource.Response)
		load.Source = canvas.Source{Image: picture.Read(load.resource.Data, essence), Foreign: load.resource.Type == "opaque"}
		w.images().bytes += len(load.resource.Data)
	}
	for element := range load.sized {
		w.Relayout(element)
	}
	load.sized = nil
}

// imageOf starts to fetch what an element shows, and returns that with its pixels for each CSS pixel. It is nil if
// the element names no image.
func (w *Window) imageOf(element *dom.Node) (load *imageLoad, density float64) {
	switch element.HTMLName() {
	case "img":
		state := imageStateOf(element)
		if state.load == nil {
			chosen := w.chooseImage(element)
			state.load, state.density = w.loadImage(chosen.address, optionsOf(element)), chosen.density
		}
		return state.load, state.density
	case "video":
		return w.loadImage(element.Attr("poster"), Options{}), 1
	case "input", "embed":
		return w.loadImage(element.Attr("src"), Options{}), 1
	case "object":
		return w.loadImage(element.Attr("data"), Options{}), 1
	}
	return nil, 1
}

// isImage also holds for formats that Chrome reads and we do not, so that pages do not take them for broken.
func (load *imageLoad) isImage() bool {
	if load == nil || !load.resource.OK() {
		return false
	}
	essence, _ := mediaType(load.resource.Response)
	return load.Image != nil || essence == "image/avif" || essence == "image/x-icon" || essence == "image/vnd.microsoft.icon"
}

// naturalSize serves layout.
func (w *Window) naturalSize(element *dom.Node) layout.Natural {
	if state, ok := element.Behaviour().(*imageState); ok && state.deferred {
		return layout.Natural{State: layout.ImagePending}
	}
	load, density := w.imageOf(element)
	return w.sizeFor(element, load, density)
}

func (w *Window) naturalSizeAt(element *dom.Node, address string) layout.Natural {
	return w.sizeFor(element, w.loadImage(address, Options{}), 1)
}

// sizeFor returns the size of an image, and has an element laid out again if that is still to come.
func (w *Window) sizeFor(element *dom.Node, load *imageLoad, density float64) layout.Natural {
	switch {
	case load != nil && !load.done:
		if load.sized == nil {
			load.sized = map[*dom.Node]bool{}
			w.awaited = append(w.awaited, arrival{load.arrived, func() { w.finishImage(load) }})
		}
		load.sized[element] = true
		return layout.Natural{State: layout.ImagePending}
	case load == nil || load.Image == nil:
		return layout.Natural{State: layout.ImageBroken}
	}
	density = cmp.Or(density, 1)
	return layout.Natural{Width: load.Width / density, Height: load.Height / density, Ratio: load.Ratio, State: layout.ImageReady}
}
