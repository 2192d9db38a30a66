package inproc

import (
	"context"
	"image"
	"time"

	"wraith/internal/engine"
	"wraith/internal/web/imagefile"
	"wraith/internal/web/page"
)

const (
	// shotPatience is how long a screenshot waits for images in all.
	shotPatience = 5 * time.Second
	// shotRounds is how often it asks for them: those that arrive can move others into view.
	shotRounds = 3
)

// Screenshot implements engine.Engine.
func (e *Engine) Screenshot(ctx context.Context, tab engine.TabID, shot engine.Shot) ([]byte, error) {
	if e.Capabilities().Screenshots == engine.NoScreenshots {
		return nil, engine.ErrUnsupported.With("screenshots are not available in %s engine", e.Name())
	}
	e.gather(ctx, tab, shot)
	pixels, err := read(ctx, e, tab, func(t *page.Tab) (*image.RGBA, error) { return t.Paint(shot) })
	if err != nil {
		return nil, err
	}
	return imagefile.Encode(pixels, shot.JPEG)
}

// gather waits for the images and fonts of a shot. Where it cannot, as behind a dialog, the shot does without them.
func (e *Engine) gather(ctx context.Context, tab engine.TabID, shot engine.Shot) {
	until, waited := time.Now().Add(shotPatience), true
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < 2*shotPatience {
		until = time.Now().Add(time.Until(deadline) / 2)
	}
	ctx, cancel := context.WithDeadline(ctx, until)
	defer cancel()
	for round := 0; round < shotRounds && waited && ctx.Err() == nil; round++ {
		waited = false
		_, _ = e.send(&call{ctx: ctx, tab: tab, begin: func(a *activity) error { // painting reports what is wrong with the shot
			err := a.tab.RequestShot(shot)
			if round == 0 {
				a.tab.FinishDrawing()
			}
			a.arrived, waited = a.tab.ImagesArrived, !a.tab.ImagesArrived()
			return err
		}})
	}
}
