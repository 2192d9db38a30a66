package page

import (
	"cmp"
	"slices"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/ascii"
	"wraith/internal/web/css"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
	"wraith/internal/web/layout"
)

// pointer is the mouse over a tab.
type pointer struct {
	// hovered is the element under the pointer and its ancestors, innermost first, through frames.
	hovered   []*dom.Node
	spot      *spot
	moved     layout.Point // by the last move, if that is known
	buttons   int
	modifiers engine.Modifiers

	// These last from a press to its release.
	captor, nextCaptor *dom.Node
	// pointerOnly says that pointerdown was cancelled, and cancelled that it or mousedown was.
	pointerOnly, cancelled bool
	// slider is the <input type=range> that is held, and slidFrom the value that it had.
	slider   *dom.Node
	slidFrom string
}

// spot is a point of the tab's viewport. If it is given as an element, the page is laid out only when a script
// asks where that is.
type spot struct {
	at       layout.Point
	middleOf *dom.Node
}

func (s *spot) point() layout.Point {
	if element := s.middleOf; element != nil {
		s.middleOf, s.at = nil, centreOf(element)
	}
	return s.at
}

func (p *pointer) place(at layout.Point) {
	if p.moved = (layout.Point{}); p.spot != nil && p.spot.middleOf == nil {
		p.moved = at.Minus(p.spot.at)
	}
	p.spot = &spot{at: at}
}

// arrive moves the pointer to a point. If nothing was hit there, it is taken to be on the element that was meant.
func (p *pointer) arrive(to aim, meant *dom.Node) {
	p.place(to.at)
	switch p.updateCapture(); {
	case p.captor != nil:
		p.moveTo(p.captor)
	case to.hit != nil:
		p.moveTo(to.hit)
	case meant != nil:
		p.moveTo(innermost(meant))
	}
	if p.slider != nil {
		slideTo(p.slider, to.at)
	}
}

// approach moves the pointer onto an element, unless that is covered.
func (p *pointer) approach(target *dom.Node) error {
	if WindowOf(target).Browser.Scripts != nil && mayBeCovered(target) {
		found, err := reach(target)
		if err == nil {
			p.arrive(found, target)
		}
		return err
	}
	revealLater(target, layout.IfNeeded, layout.IfNeeded)
	p.spot, p.moved = &spot{middleOf: target}, layout.Point{}
	p.moveTo(innermost(target))
	return nil
}

// innermost returns the element that a pointer on element would be over: the sole content of a wrapper.
func innermost(element *dom.Node) *dom.Node {
	for !element.Is("select") && !element.Is("details") {
		var only *dom.Node
		for child := range element.FlatChildren() {
			switch {
			case child.IsText() && ascii.Trim(child.Data()) != "":
				return element
			case !child.IsElement() || !isRendered(child):
			case only != nil || css.Visibility(child).NoPointerEvents:
				return element
			default:
				only = child
			}
		}
		if only == nil {
			break
		}
		element = only
	}
	return element
}

// ancestry returns an element and its ancestors in the flat tree, through frames.
func ancestry(element *dom.Node) (chain []*dom.Node) {
	for element != nil {
		chain = append(chain, element)
		if parent := element.FlatParent(); parent != nil && parent.IsElement() {
			element = parent
		} else {
			element = WindowOf(element).Frame.Element
		}
	}
	return chain
}

func isLive(element *dom.Node) bool {
	w := WindowOf(element)
	return w != nil && w.Active() && element.IsConnected()
}

// under returns the innermost hovered element that is still there, or nil.
func (p *pointer) under() *dom.Node {
	if at := slices.IndexFunc(p.hovered, isLive); at >= 0 && WindowOf(p.hovered[at]) == WindowOf(p.hovered[0]) {
		return p.hovered[at]
	}
	return nil
}

// moveTo moves the pointer onto an element.
func (p *pointer) moveTo(element *dom.Node) {
	old, oldChain, chain := p.under(), p.hovered, ancestry(element)
	left := slices.DeleteFunc(slices.Clone(oldChain), func(e *dom.Node) bool { return slices.Contains(chain, e) })
	entered := slices.DeleteFunc(slices.Clone(chain), func(e *dom.Node) bool { return slices.Contains(oldChain, e) })
	p.hovered = chain
	for _, e := range left {
		e.SetState(dom.Hovered, false)
	}
	for _, e := range entered {
		e.SetState(dom.Hovered, true)
	}
	for _, device := range []string{"pointer", "mouse"} {
		if old == element {
			break
		}
		if old != nil {
			p.fire(old, device+"out", 0, 0, element)
		}
		for _, e := range left {
			p.fire(e, device+"leave", 0, 0, element)
		}
		p.fire(element, device+"over", 0, 0, old)
		for _, e := range slices.Backward(entered) {
			p.fire(e, device+"enter", 0, 0, old)
		}
	}
	if p.fire(element, "pointermove", 0, 0, nil); !p.pointerOnly {
		p.fire(element, "mousemove", 0, 0, nil)
	}
}

// click presses and releases a button where the pointer is; count says how many times in a row that is.
func (p *pointer) click(button engine.Button, count int) {
	if p.press(button, count) == nil {
		return
	}
	released := p.release(button, count)
	if released == nil || button == engine.RightButton && !p.fire(released, "auxclick", button, count, nil) {
		return
	}
	switch button {
	case engine.LeftButton:
		if p.fire(released, "click", button, count, nil); count == 2 {
			p.fire(released, "dblclick", button, count, nil)
		}
	case engine.MiddleButton:
		if p.fire(released, "auxclick", button, count, nil) {
			openInNewTab(released)
		}
	}
}

// press returns the element under the pointer.
func (p *pointer) press(button engine.Button, count int) (target *dom.Node) {
	if target = p.under(); target == nil {
		return nil
	}
	p.buttons = [...]int{engine.LeftButton: 1, engine.MiddleButton: 4, engine.RightButton: 2}[button]
	setStateUpward(target, dom.Active, true)
	p.pointerOnly = !p.fire(target, "pointerdown", button, 0, nil)
	if p.cancelled = p.pointerOnly || !p.fire(target, "mousedown", button, count, nil); !p.cancelled && isLive(target) {
		focusByPointer(target)
		if button == engine.LeftButton && isSlider(target) && isLive(target) && WindowOf(target).Browser.Scripts != nil {
			p.slider, p.slidFrom = target, html.Value(target)
			slideTo(target, p.spot.point())
		}
		if button == engine.LeftButton && isLive(target) {
			WindowOf(target).Editor().PlaceCaret(target, count)
		}
	}
	if button == engine.RightButton {
		p.fire(target, "contextmenu", button, 0, nil)
	}
	return target
}

// release returns the element that was clicked, or nil.
func (p *pointer) release(button engine.Button, count int) *dom.Node {
	p.updateCapture()
	target, captor, pointerOnly := cmp.Or(p.captor, p.under()), p.captor, p.pointerOnly
	if p.buttons = 0; target != nil {
		html.LightDismiss(target)
		if p.fire(target, "pointerup", button, 0, nil); !pointerOnly {
			p.fire(target, "mouseup", button, count, nil)
		}
	}
	if p.lift(); captor != nil && isLive(captor) {
		return captor
	}
	return p.under()
}

// lift ends what lasts while a button is down.
func (p *pointer) lift() {
	slider := p.slider
	p.buttons, p.nextCaptor, p.pointerOnly, p.slider = 0, nil, false, nil
	for _, element := range p.hovered {
		element.SetState(dom.Active, false)
	}
	if p.updateCapture(); slider != nil && html.Value(slider) != p.slidFrom {
		dom.Dispatch(slider, &dom.Event{Type: "change", Bubbles: true, Trusted: true})
	}
}

func focusByPointer(target *dom.Node) {
	for element := target; element != nil && element.IsElement(); element = element.FlatParent() {
		if focusableArea(element) != nil {
			Focus(element)
			return
		}
	}
	w := WindowOf(target)
	w.Focus()
	if w.moveFocus(nil); w.focused == nil {
		w.focusStart = target
	}
}

func openInNewTab(target *dom.Node) {
	for _, element := range ancestry(target) {
		if href, isLink := html.LinkAddress(element); isLink {
			w := WindowOf(element)
			if url, err := w.ParseURL(href); err == nil {
				w.follow("_blank", true, &navigation{url: url, source: w})
			}
			return
		}
	}
}

// fire dispatches a pointer or mouse event, and reports whether it went uncancelled.
func (p *pointer) fire(target *dom.Node, eventType string, button engine.Button, detail int, related *dom.Node) bool {
	if !isLive(target) {
		return true
	}
	event := p.newEvent(target, eventType, related)
	ui := event.UI
	ui.Button, ui.Detail = int(button), detail
	if strings.HasSuffix(eventType, "enter") || strings.HasSuffix(eventType, "leave") {
		event.Bubbles, event.Cancelable, event.Composed = false, false, false
	} else if strings.HasSuffix(eventType, "move") {
		ui.MovementX, ui.MovementY = p.moved.X, p.moved.Y
	}
	if !strings.HasPrefix(eventType, "mouse") && eventType != "dblclick" {
		event.Interface, ui.PointerID, ui.PointerType = "PointerEvent", mouseID, "mouse"
		if ui.IsPrimary = strings.Contains(eventType, "pointer"); ui.IsPrimary && eventType != "pointerdown" && eventType != "pointerup" {
			ui.Button = -1
		}
	}
	return dom.Dispatch(target, event)
}

// newEvent returns a mouse event at the pointer's place.
func (p *pointer) newEvent(target *dom.Node, eventType string, related *dom.Node) *dom.Event {
	w, spot := WindowOf(target), p.spot
	ui := w.uiEvent(p.modifiers)
	ui.Buttons, ui.Locate = p.buttons, func() {
		if w.Active() {
			client, _ := spot.point().Unmapped(w.ToTop())
			ui.ClientX, ui.ClientY, ui.ScreenX, ui.ScreenY = client.X, client.Y, spot.at.X, spot.at.Y
		}
	}
	event := &dom.Event{Type: eventType, Interface: "MouseEvent", Bubbles: true, Cancelable: true, Composed: true, Trusted: true, UI: ui}
	if related != nil && WindowOf(related) == w {
		event.RelatedTarget = related
	}
	return event
}

// fireWheel reports whether the event went uncancelled.
func (p *pointer) fireWheel(target *dom.Node, at, by layout.Point) bool {
	p.modifiers = 0
	p.place(at)
	event := p.newEvent(target, "wheel", nil)
	event.Interface, event.UI.DeltaX, event.UI.DeltaY = "WheelEvent", by.X, by.Y
	return dom.Dispatch(target, event)
}

func (w *Window) uiEvent(held engine.Modifiers) *dom.UIEvent {
	return &dom.UIEvent{
		View: w, AltKey: held&engine.Alt != 0, CtrlKey: held&engine.Control != 0, MetaKey: held&engine.Meta != 0, ShiftKey: held&engine.Shift != 0,
	}
}
