package viewapi

import (
	"slices"

	"wraith/internal/web/ascii"
	"wraith/internal/web/bindings/geometryapi"
	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/css/syntax"
	"wraith/internal/web/css/value"
	"wraith/internal/web/dom"
	"wraith/internal/web/js"
	"wraith/internal/web/layout"
	"wraith/internal/web/page"
)

type intersectionObserver struct {
	Wrapper any
	page.IntersectionObserver
	delay int
}

type intersectionOptions struct {
	Root                     *dom.Node `idl:"nullable"`
	RootMargin, ScrollMargin string
	Threshold                js.Value
	Delay                    int
	TrackVisibility          bool
}

// https://w3c.github.io/IntersectionObserver/#intersection-observer-interface
var _ = idl.Interface[*intersectionObserver]("IntersectionObserver", "", func() []idl.Member {
	text := func(m page.Margin) string { return value.List(m[:]).String() }
	return []idl.Member{
		idl.Constructor(newIntersectionObserver),
		idl.Getter("root", func(o *intersectionObserver) *dom.Node { return o.Root }),
		idl.Getter("rootMargin", func(o *intersectionObserver) string { return text(o.RootMargin) }),
		idl.Getter("scrollMargin", func(o *intersectionObserver) string { return text(o.ScrollMargin) }),
		idl.Getter("thresholds", func(o *intersectionObserver) []float64 { return o.Thresholds }).SameObject(),
		idl.Getter("delay", func(o *intersectionObserver) int { return o.delay }),
		idl.Getter("trackVisibility", func(o *intersectionObserver) bool { return o.TrackVisibility }),
		idl.Method("observe", (*page.IntersectionObserver).Observe).Args("Element"),
		idl.Method("unobserve", (*page.IntersectionObserver).Unobserve).Args("Element"),
		idl.Method("disconnect", (*page.IntersectionObserver).Disconnect),
		idl.Method("takeRecords", (*page.IntersectionObserver).TakeRecords),
	}
})

func newIntersectionObserver(r *idl.Realm, callback *idl.Callback, options intersectionOptions) (_ *intersectionObserver, err error) {
	o := &intersectionObserver{delay: options.Delay}
	o.Window, _ = r.Global.(*page.Window)
	o.Root, o.TrackVisibility = options.Root, options.TrackVisibility
	o.Deliver = func(entries []*page.Intersection) { callback.Run(o, entries, o) }
	if root := o.Root; root != nil && !root.IsElement() && root.Type() != dom.DocumentNode {
		return nil, dom.Throw("TypeError", "The root must be an element or a document.")
	}
	if o.Thresholds, err = parseThresholds(r, options.Threshold); err != nil {
		return nil, err
	}
	if o.RootMargin, err = parseMargin("rootMargin", options.RootMargin); err != nil {
		return nil, err
	}
	if o.TrackVisibility {
		o.delay = max(o.delay, 100)
	}
	o.ScrollMargin, err = parseMargin("scrollMargin", options.ScrollMargin)
	return o, err
}

func parseThresholds(r *idl.Realm, given js.Value) (thresholds []float64, err error) {
	switch {
	case given.IsObject():
		thresholds, err = idl.Convert[[]float64](r, given, "")
	case !given.IsUndefined():
		thresholds = make([]float64, 1)
		thresholds[0], err = idl.Convert[float64](r, given, "")
	}
	if len(thresholds) == 0 {
		return []float64{0}, err
	}
	if slices.Sort(thresholds); err == nil && (thresholds[0] < 0 || thresholds[len(thresholds)-1] > 1) {
		err = dom.Throw("RangeError", "Threshold values must be numbers between 0 and 1")
	}
	return thresholds, err
}

// https://w3c.github.io/IntersectionObserver/#parse-a-margin
func parseMargin(name, text string) (margin page.Margin, err error) {
	if ascii.Trim(text) == "" {
		text = "0px"
	}
	terms, ok := value.Compile("<lp>{1,4}", nil).Parse(syntax.Parse(text), false)
	if !ok || slices.ContainsFunc(terms, func(t value.Term) bool { return !t.In("px") && !t.In("%") }) {
		return margin, dom.Throw("SyntaxError", "%s must be specified in pixels or percent.", name)
	}
	for i := range margin {
		if margin[i] = margin[max(0, i-2)]; i < len(terms) {
			margin[i] = terms[i]
		}
	}
	return margin, nil
}

func readOnly(r layout.Rect) *geometryapi.ReadOnlyRect {
	return &geometryapi.ReadOnlyRect{RectInit: geometryapi.RectInit(r)}
}

var _ = idl.Interface[*page.Intersection]("IntersectionObserverEntry", "", func() []idl.Member {
	return []idl.Member{
		idl.Getter("time", func(r *idl.Realm, e *page.Intersection) float64 { return r.Since(r.TimeOrigin.Add(e.Time)) }),
		idl.Getter("rootBounds", func(e *page.Intersection) *geometryapi.ReadOnlyRect {
			if e.RootBounds == nil {
				return nil
			}
			return readOnly(*e.RootBounds)
		}).SameObject(),
		idl.Getter("boundingClientRect", func(e *page.Intersection) *geometryapi.ReadOnlyRect { return readOnly(e.Bounds) }).SameObject(),
		idl.Getter("intersectionRect", func(e *page.Intersection) *geometryapi.ReadOnlyRect { return readOnly(e.Shared) }).SameObject(),
		idl.Getter("isIntersecting", func(e *page.Intersection) bool { return e.IsIntersecting }),
		idl.Getter("isVisible", func(e *page.Intersection) bool { return e.IsVisible }),
		idl.Getter("intersectionRatio", func(e *page.Intersection) float64 { return e.Ratio }),
		idl.Getter("target", func(e *page.Intersection) *dom.Node { return e.Target }),
	}
})
