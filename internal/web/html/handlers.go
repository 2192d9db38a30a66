package html

import (
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
)

// The events that have a handler such as onclick, separated by white space.
//
// https://html.spec.whatwg.org/multipage/webappapis.html#event-handlers-on-elements,-document-objects,-and-window-objects
const (
	// GlobalEvents have handlers on elements, documents and windows.
	GlobalEvents = `abort animationcancel animationend animationiteration animationstart auxclick beforeinput
		beforematch beforetoggle blur cancel canplay canplaythrough change click close command contextlost contextmenu
		contextrestored copy cuechange cut dblclick drag dragend dragenter dragleave dragover dragstart drop
		durationchange emptied ended error focus formdata gotpointercapture input invalid keydown keypress keyup load
		loadeddata loadedmetadata loadstart lostpointercapture mousedown mouseenter mouseleave mousemove mouseout
		mouseover mouseup mousewheel paste pause play playing pointercancel pointerdown pointerenter pointerleave
		pointermove pointerout pointerover pointerup progress ratechange reset resize scroll scrollend
		securitypolicyviolation seeked seeking select selectionchange selectstart slotchange stalled submit suspend
		timeupdate toggle transitioncancel transitionend transitionrun transitionstart volumechange waiting
		webkitanimationend webkitanimationiteration webkitanimationstart webkittransitionend wheel`
	// WindowEvents have handlers on windows, which <body> and <frameset> expose.
	WindowEvents = `afterprint beforeprint beforeunload hashchange languagechange message messageerror offline online
		pagehide pagereveal pageshow pageswap popstate rejectionhandled storage unhandledrejection unload`
	// ForwardedEvents are the GlobalEvents whose handler on <body> and <frameset> is the window's.
	ForwardedEvents = "blur error focus load resize scroll"
	// markupOnlyEvents have a content attribute in Chrome, and no property.
	markupOnlyEvents = "focusin focusout touchcancel touchend touchmove touchstart"
)

// HandlerTarget returns where an element's handler for an event is kept, which may be nowhere.
//
// https://html.spec.whatwg.org/multipage/webappapis.html#determining-the-target-of-an-event-handler
func HandlerTarget(element *dom.Node, event string) dom.EventTarget {
	if (element.Is("body") || element.Is("frameset")) && (ascii.HasToken(WindowEvents, event) || ascii.HasToken(ForwardedEvents, event)) {
		if window := element.Document().Window; window != nil {
			return window
		}
		return nil
	}
	if ascii.HasToken(GlobalEvents, event) || ascii.HasToken(markupOnlyEvents, event) {
		return element
	}
	return nil
}

func handlerAttributeChanged(element *dom.Node, change dom.AttrChange) {
	if ns := element.Namespace(); ns == dom.NoNamespace || ns == dom.OtherNamespace {
		return
	}
	event := strings.TrimPrefix(change.Name, "on")
	switch target := HandlerTarget(element, event); {
	case target == nil:
	case change.Present:
		dom.SetHandlerSource(target, element, dom.HandlerEvent(event), change.Value)
	default:
		dom.SetHandler(target, dom.HandlerEvent(event), nil)
	}
}
