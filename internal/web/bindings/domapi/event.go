package domapi

import (
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/dom"
	"wraith/internal/web/js"
)

// https://dom.spec.whatwg.org/#interface-event
var _ = idl.Interface[*dom.Event]("Event", "", func() []idl.Member {
	return []idl.Member{
		idl.Constructor(func(eventType string, init idl.EventInit) *dom.Event { return init.NewEvent(eventType, nil) }),
		idl.Getter("type", func(e *dom.Event) string { return e.Type }),
		idl.Getter("target", (*dom.Event).Target),
		idl.Getter("srcElement", (*dom.Event).Target),
		idl.Getter("currentTarget", (*dom.Event).CurrentTarget),
		idl.Method("composedPath", (*dom.Event).ComposedPath),
		idl.Constants(0, "NONE", "CAPTURING_PHASE", "AT_TARGET", "BUBBLING_PHASE"),
		idl.Getter("eventPhase", func(e *dom.Event) int { return int(e.Phase()) }),
		idl.Method("stopPropagation", (*dom.Event).StopPropagation),
		idl.Attribute("cancelBubble", (*dom.Event).Stopped, func(e *dom.Event, stop bool) {
			if stop {
				e.StopPropagation()
			}
		}),
		idl.Method("stopImmediatePropagation", (*dom.Event).StopImmediatePropagation),
		idl.Getter("bubbles", func(e *dom.Event) bool { return e.Bubbles }),
		idl.Getter("cancelable", func(e *dom.Event) bool { return e.Cancelable }),
		idl.Attribute("returnValue", func(e *dom.Event) bool { return !e.DefaultPrevented() }, func(e *dom.Event, proceed bool) {
			if !proceed {
				e.PreventDefault()
			}
		}),
		idl.Method("preventDefault", (*dom.Event).PreventDefault),
		idl.Getter("defaultPrevented", (*dom.Event).DefaultPrevented),
		idl.Getter("composed", func(e *dom.Event) bool { return e.Composed }),
		idl.Getter("isTrusted", func(e *dom.Event) bool { return e.Trusted }).Unforgeable(),
		idl.Getter("timeStamp", func(e *dom.Event) float64 { return e.TimeStamp }),
		idl.Method("initEvent", (*dom.Event).Init).Args("", "optional", "optional"),
	}
}).InWorkers()

type customEvent struct{ Detail *js.Ref }

// https://dom.spec.whatwg.org/#interface-customevent
var _ = idl.Interface[*dom.Event]("CustomEvent", "Event", func() []idl.Member {
	return []idl.Member{
		idl.EventMembers[customEvent](),
		idl.Method("initCustomEvent", func(e *dom.Event, eventType string, bubbles, cancelable bool, detail *js.Ref) {
			if !e.Dispatching() {
				e.Init(eventType, bubbles, cancelable)
				e.Data = &customEvent{detail}
			}
		}).Args("", "optional", "optional", "optional"),
	}
}).InWorkers()

// https://html.spec.whatwg.org/#the-errorevent-interface
var _ = idl.Interface[*dom.Event]("ErrorEvent", "Event", func() []idl.Member {
	type dictionary struct {
		idl.EventInit
		idl.ErrorDetails
	}
	return []idl.Member{
		idl.Constructor(func(r *idl.Realm, eventType string, init dictionary) *dom.Event {
			init.Error = r.JS.Keep(init.Error.Value()) // left out, it is undefined and not null
			return init.NewEvent(eventType, &init.ErrorDetails)
		}),
		idl.Fields[idl.ErrorDetails](),
	}
}).InWorkers()

// https://html.spec.whatwg.org/#the-promiserejectionevent-interface
var _ = idl.Interface[*dom.Event]("PromiseRejectionEvent", "Event", func() []idl.Member {
	type dictionary struct {
		idl.EventInit
		idl.RejectionDetails
	}
	return []idl.Member{
		idl.Constructor(func(eventType string, init dictionary) *dom.Event {
			return init.NewEvent(eventType, &init.RejectionDetails)
		}),
		idl.Getter("promise", func(d idl.RejectionDetails) js.Value { return d.Promise.Value() }),
		idl.Getter("reason", func(d idl.RejectionDetails) js.Value { return d.Reason.Value() }),
	}
}).InWorkers()

// legacyEventInterface returns the interface that document.createEvent makes for a name, or "".
func legacyEventInterface(name string) string {
	switch name = ascii.Lower(name); name {
	case "events", "htmlevents", "svgevents":
		return "Event"
	case "mouseevents", "uievents":
		name = strings.TrimSuffix(name, "s")
	}
	for known := range strings.FieldsSeq(`BeforeUnloadEvent CompositionEvent CustomEvent DeviceMotionEvent DeviceOrientationEvent
		DragEvent Event FocusEvent HashChangeEvent KeyboardEvent MessageEvent MouseEvent StorageEvent TextEvent UIEvent`) {
		if ascii.EqualFold(known, name) {
			return known
		}
	}
	return ""
}

// createEvent implements https://dom.spec.whatwg.org/#dom-document-createevent.
func createEvent(r *idl.Realm, _ *dom.Document, name string) (*dom.Event, error) {
	e := &dom.Event{Interface: legacyEventInterface(name)}
	switch constructor := r.Constructor(e.Interface); {
	case constructor.IsUndefined():
		return nil, dom.Throw("NotSupportedError", "The provided event type ('%s') is invalid.", name)
	case e.Interface != "BeforeUnloadEvent" && e.Interface != "TextEvent": // which have no constructor
		made, err := r.JS.Construct(constructor, r.Value(""))
		if err != nil {
			return nil, err
		}
		e, _ = idl.Unwrap[*dom.Event](r, made)
	}
	e.Uninitialized = true
	return e, nil
}
