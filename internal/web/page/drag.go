package page

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"wraith/internal/engine"
	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
	"wraith/internal/web/eventloop"
	"wraith/internal/web/fileapi"
	"wraith/internal/web/html"
	"wraith/internal/web/layout"
)

const (
	// dragSteps is how many moves take the pointer to its destination, each after a frame, for libraries that
	// follow it from frame to frame.
	dragSteps    = 5
	dragInterval = 17 * time.Millisecond
	// dragThreshold is how far the first move goes, by which libraries tell a drag from a click.
	dragThreshold = 12
)

// drag is a drag under way.
type drag struct {
	*pointer
	tab         *Tab
	destination *dom.Node // or nil
	from, to    layout.Point
	pressed     *dom.Node

	// These serve https://html.spec.whatwg.org/#drag-and-drop-processing-model, once dragstart was fired.
	transfer        *fileapi.DataTransfer
	source, current *dom.Node
	operation       string
	fromOutside     bool // source is then the element that the files are meant for
}

// drag drags an element onto another or, without one, by an offset.
func (t *Tab) drag(source, destination *dom.Node, by layout.Point) error {
	if rectsOf(source) == nil || destination != nil && rectsOf(destination) == nil {
		return engine.ErrRefused.With("an element takes up no space that the pointer can reach: open what holds it first")
	}
	if destination != nil {
		ScrollIntoView(destination, layout.Nearest, layout.Nearest)
	}
	start, err := reach(source)
	if err != nil {
		return err
	}
	if isSlider(source) {
		start.at = thumbOf(source)
	}
	d := &drag{pointer: &t.input.pointer, tab: t, destination: destination, from: start.at, to: start.at.Plus(by)}
	if destination != nil {
		d.to = centreOf(destination)
	}
	d.modifiers, t.input.pointerWasLast = 0, true
	d.arrive(start, source)
	d.pressed = d.press(engine.LeftButton, 1)
	pending := t.browser.scope.Begin("", eventloop.Fully)
	var step func(n int)
	step = func(n int) {
		if t.Top.closed || !d.step(n) {
			pending.Done(nil)
			return
		}
		t.browser.scope.SetTimer(dragInterval, false, func() { step(n + 1) })
	}
	t.browser.scope.SetTimer(dragInterval, false, func() { step(0) })
	return nil
}

// step reports whether another follows. The pointer rests for one at its destination, as a hand does.
func (d *drag) step(n int) bool {
	if n == 1 && d.destination != nil && isLive(d.destination) && !viewportRect(d.tab.Top.Window.Layout()).Contains(d.to) {
		ScrollIntoView(d.destination, layout.IfNeeded, layout.IfNeeded)
		d.to = centreOf(d.destination)
	}
	way := d.to.Minus(d.from)
	share := float64(min(n, dragSteps)) / dragSteps
	switch n {
	case 0:
		share = min(1.0/dragSteps, dragThreshold/max(1, math.Hypot(way.X, way.Y)))
		d.begin()
	case dragSteps + 2:
		d.end()
		return false
	}
	at := d.from.Plus(layout.Point{X: way.X * share, Y: way.Y * share})
	if hit := d.tab.elementAt(at); d.transfer != nil {
		d.place(at)
		d.dragOver(hit)
	} else {
		d.arrive(aim{at, hit}, nil)
	}
	return true
}

// begin starts drag and drop, if what was pressed can be dragged and the page lets it.
func (d *drag) begin() {
	if d.pressed == nil || d.cancelled || !isLive(d.pressed) {
		return
	}
	around := ancestry(d.pressed)
	at := slices.IndexFunc(around, func(e *dom.Node) bool { return e.Namespace() == dom.HTML && html.Draggable(e) })
	if at < 0 {
		return
	}
	d.source, d.transfer, d.operation = around[at], fileapi.NewDataTransfer(), "none"
	d.transfer.EffectAllowed = "uninitialized"
	address, isLink := html.LinkAddress(d.source)
	if d.source.Is("img") {
		address, isLink = d.source.Attr("src"), true
	}
	if url, err := WindowOf(d.source).ParseURL(address); isLink && err == nil {
		d.transfer.SetData("text/uri-list", url.String())
		d.transfer.SetData("text/plain", url.String())
	}
	if !d.fireDrag(d.source, "dragstart", nil) {
		d.transfer = nil
		return
	}
	d.fire(d.pressed, "pointercancel", 0, 0, nil)
	d.nextCaptor = nil
	d.updateCapture()
}

func (d *drag) dragOver(hit *dom.Node) {
	if d.transfer.DropEffect = "none"; !d.fromOutside {
		d.fireDrag(d.source, "drag", nil)
	}
	allowed := ascii.Lower(d.transfer.EffectAllowed)
	allows := func(effect string) bool {
		return effect != "none" && (allowed == "all" || allowed == "uninitialized" || strings.Contains(allowed, effect))
	}
	offer := func() {
		for _, effect := range [...]string{"none", "link", "move", "copy"} {
			if effect == "none" || allows(effect) {
				d.transfer.DropEffect = effect
			}
		}
	}
	if previous := d.current; hit != previous {
		offer()
		d.current = hit
		d.fireDrag(hit, "dragenter", previous)
		d.fireDrag(previous, "dragleave", hit)
	}
	offer()
	if d.operation = "none"; !d.fireDrag(hit, "dragover", nil) && allows(d.transfer.DropEffect) {
		d.operation = d.transfer.DropEffect
	}
}

func (d *drag) end() {
	if d.transfer == nil {
		if released := d.release(engine.LeftButton, 1); released != nil && d.pressed != nil {
			around := ancestry(d.pressed)
			if at := slices.IndexFunc(around, func(e *dom.Node) bool { return e.ContainsComposed(released) }); at >= 0 {
				d.fire(around[at], "click", engine.LeftButton, 1, nil)
			}
		}
		return
	}
	d.lift()
	d.drop()
	d.fireDrag(d.source, "dragend", nil)
}

// dropFiles drags files from outside the browser onto an element.
func (t *Tab) dropFiles(target *dom.Node, files []*fileapi.File) error {
	found, err := reach(target)
	if err != nil {
		return err
	}
	d := &drag{pointer: &t.input.pointer, tab: t, source: target, transfer: fileapi.NewDataTransfer(), fromOutside: true}
	d.transfer.EffectAllowed = "all"
	for _, file := range files {
		_ = d.transfer.Items.Add(&fileapi.TransferItem{Type: file.Type, File: file}) // only a text can fail
	}
	d.place(found.at)
	d.dragOver(cmp.Or(found.hit, target))
	d.drop()
	return nil
}

func (d *drag) drop() {
	if d.transfer.DropEffect = d.operation; d.operation == "none" {
		d.fireDrag(d.current, "dragleave", nil)
		d.tab.Top.Window.Report(engine.Event{Kind: engine.NotTaken})
	} else {
		d.fireDrag(d.current, "drop", nil)
	}
}

// fireDrag reports whether the event went uncancelled. The target may be nil.
func (d *drag) fireDrag(target *dom.Node, eventType string, related *dom.Node) bool {
	if target == nil || WindowOf(target) == nil || !WindowOf(target).Active() {
		return true
	}
	event, transfer := d.newEvent(target, eventType, related), d.transfer
	if !WindowOf(target).SameOrigin(WindowOf(d.source)) {
		transfer = fileapi.NewDataTransfer()
	}
	event.Interface, event.Data, event.Cancelable = "DragEvent", &DragDetails{transfer}, eventType != "dragleave" && eventType != "dragend"
	return dom.Dispatch(target, event)
}

// DragDetails is, as a pointer, the Event.Data of a DragEvent.
type DragDetails struct {
	DataTransfer *fileapi.DataTransfer `idl:"nullable"`
}
