package chrome

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/input"

	"wraith/internal/engine"
	"wraith/internal/engine/chrome/devtools"
)

const (
	// dragStep is a move long enough to begin a drag, for Chrome and for libraries that have their own threshold.
	dragStep  = 12
	dragMoves = 5
)

// drag presses on an element, moves and lets go. If that begins HTML's drag and drop, Chrome hands the
// drag to us, as it would to the window system.
func (t *tab) drag(ctx context.Context, source element, action engine.Action) error {
	var destination element
	if action.Destination != 0 {
		var err error
		if destination, err = t.element(action.Destination); err != nil {
			return err
		}
	}
	at, err := t.reach(ctx, source)
	if err == nil {
		err = source.document.call(ctx, nil, "watchDrag")
	}
	if err != nil {
		return err
	}
	t.locked(func() { t.dragged = nil })
	devtools.Send(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	defer devtools.Send(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{})
	hand := dragHand{tab: t, source: source.document}
	devtools.Send(t.session, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: "mouseMoved", X: at.X, Y: at.Y})
	if err := hand.mouse(ctx, "mousePressed", at); err != nil {
		return delivered(err)
	}
	end := point{at.X + action.X, at.Y + action.Y}
	if destination.document != nil {
		// The drag begins before the destination is scrolled into view.
		at.Y += dragStep
		if err = hand.move(ctx, at); err == nil {
			end, err = t.middleOf(ctx, destination)
		}
	}
	for step := 1.0; step <= dragMoves && err == nil; step++ {
		err = hand.move(ctx, point{at.X + (end.X-at.X)*step/dragMoves, at.Y + (end.Y-at.Y)*step/dragMoves})
	}
	if err != nil {
		end = at // the button must not stay down
	}
	if released := hand.release(ctx, end); err == nil {
		err = released
	}
	return delivered(err)
}

// middleOf brings an element into view, whatever covers it: that may be what is being dragged.
func (t *tab) middleOf(ctx context.Context, target element) (point, error) {
	if err := target.call(ctx, nil, "boxOf"); err != nil {
		return point{}, err
	}
	boxes, err := target.boxes(ctx, []uint32{target.local})
	if err != nil {
		return point{}, err
	}
	return point{boxes[0].X + boxes[0].Width/2, boxes[0].Y + boxes[0].Height/2}, nil
}

// dragHand is the pointer while its button is down.
type dragHand struct {
	*tab
	source *document
	data   *input.DragData // set once drag and drop has begun
}

func (h *dragHand) mouse(ctx context.Context, kind input.DispatchMouseEventType, at point) error {
	event := input.DispatchMouseEventParams{Type: kind, X: at.X, Y: at.Y, Button: input.MouseButtonLeft, Buttons: 1, Force: 0.5}
	if kind != "mouseMoved" {
		event.ClickCount = 1
	}
	if kind == "mouseReleased" {
		event.Buttons, event.Force = 0, 0
	}
	return devtools.Do(ctx, h.session, input.DispatchMouseEvent, event)
}

func (h *dragHand) carry(ctx context.Context, kind input.DispatchDragEventType, at point) error {
	return devtools.Do(ctx, h.session, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: at.X, Y: at.Y, Data: h.data})
}

func (h *dragHand) move(ctx context.Context, to point) error {
	if h.data != nil {
		return h.carry(ctx, "dragOver", to)
	}
	var began bool
	err := h.mouse(ctx, "mouseMoved", to)
	if err == nil {
		err = h.source.call(ctx, &began, "dragBegan")
	}
	if err != nil || !began {
		return err
	}
	due := time.Now().Add(requestLimit)
	err = h.await(ctx, func() (bool, time.Time) {
		h.data = h.dragged
		return h.data != nil || time.Now().After(due), due
	})
	if err != nil || h.data == nil {
		return err
	}
	return h.carry(ctx, "dragEnter", to)
}

func (h *dragHand) release(ctx context.Context, at point) error {
	if h.data == nil {
		return h.mouse(ctx, "mouseReleased", at)
	}
	// Entering an element and being over it are told by two moves.
	if err := h.carry(ctx, "dragOver", at); err != nil {
		return err
	}
	documents := h.documents()
	for _, d := range documents {
		_ = d.call(ctx, nil, "watchDrop") // one that is gone gets no drop
	}
	if err := h.carry(ctx, "drop", at); err != nil {
		return err
	}
	for _, d := range documents {
		var dropped bool
		if err := d.call(ctx, &dropped, "wasDropped"); dropped || err != nil {
			return err
		}
	}
	h.reportNotTaken()
	return nil
}
