package chrome

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"wraith/internal/engine"
	"wraith/internal/engine/chrome/devtools"
)

// These are upper bounds: each wait ends as soon as the page is quiet.
const (
	beginLimit     = 500 * time.Millisecond // for a navigation, tab, download or chooser that was asked for to begin
	timerLimit     = time.Second            // for timers, in all
	hydrationLimit = 2 * time.Second        // for a page that keeps starting new work
	requestLimit   = 3 * time.Second        // for one request, or one frame
)

// begin makes what starts from now on the call's own, and brings Chrome up to date with the Host.
func (t *tab) begin(ctx context.Context) error {
	t.locked(func() {
		t.began, t.failed, t.chooser = time.Now(), nil, nil
		for _, f := range t.top.all() {
			if f.main.unique != "" {
				f.main.start("() => "+clockName()+".begin()", true)
			}
		}
	})
	if err := t.pushCookies(ctx); err != nil {
		return err
	}
	return t.pushStorage(ctx)
}

// settle returns when nothing that the call caused is left.
func (t *tab) settle(ctx context.Context) error {
	var spent time.Duration // on the pages' own clocks
	var settled *document
	for {
		var activity int
		var frames []*frame
		err := t.await(ctx, func() (bool, time.Time) {
			activity, frames = t.activity, t.concerned()
			return t.quiet(frames)
		})
		if err != nil {
			return err
		}
		t.locked(func() {
			if t.top.document != settled {
				settled, spent = t.top.document, 0
			}
		})
		start := time.Now()
		ran := t.idle(ctx, frames, max(timerLimit-spent, 0))
		spent += time.Since(start)

		var quiet bool
		t.locked(func() {
			quiet, _ = t.quiet(t.concerned())
			// A frame may have messaged another that had already gone idle.
			still := t.activity == activity && (!ran || len(frames) == 1)
			quiet = quiet && still || spent > hydrationLimit && t.top.stage != navigating
		})
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if quiet {
			t.reportChooser(ctx)
			t.reportFailedLoad(ctx)
			return nil
		}
	}
}

// concerned lists the frames of the tab and of the tabs that were opened from it or during the call.
func (t *tab) concerned() (frames []*frame) {
	for _, other := range t.tabs {
		if other == t || other.born.After(t.began) || t.popup {
			frames = append(frames, other.top.all()...)
		}
	}
	return frames
}

// quiet says whether no navigation, request or download holds the call up, or else when one stops to.
func (t *tab) quiet(frames []*frame) (quiet bool, again time.Time) {
	now := time.Now()
	hold := func(until time.Time) {
		if until.After(now) && until.After(again) {
			again = until
		}
	}
	hold(t.popupDue)
	hold(t.downloadDue)
	for _, f := range frames {
		switch {
		case f.stage == resting || f.since.Before(t.began):
		case f.stage == expected:
			hold(f.since.Add(beginLimit))
		case f.parent == nil && f.stage != loading:
			hold(now.Add(time.Hour))
		default:
			hold(f.since.Add(requestLimit))
		}
	}
	for _, r := range t.requests {
		switch {
		case !slices.Contains(frames, r.frame):
		case r.asked.After(t.began):
			hold(r.answerDue)
		case !r.endless && r.began.After(t.began):
			hold(r.began.Add(requestLimit))
		}
	}
	for _, d := range t.downloads {
		if d.began.After(t.began) {
			hold(now.Add(time.Hour))
		}
	}
	return again.IsZero(), again
}

// idle waits until the frames have no timer due within patience, and says whether any of them ran one.
func (t *tab) idle(ctx context.Context, frames []*frame, patience time.Duration) bool {
	var group sync.WaitGroup
	var ran atomic.Bool
	function := fmt.Sprintf("(patience, paints) => %s.idle(patience, paints)", clockName())
	t.locked(func() {
		for _, f := range frames {
			if f.main.unique == "" {
				continue
			}
			top := f.parent == nil
			call := f.main.start(function, true, patience.Milliseconds(), top)
			group.Go(func() {
				ctx := ctx
				if !top {
					var cancel context.CancelFunc
					ctx, cancel = context.WithTimeout(ctx, patience+beginLimit)
					defer cancel()
				}
				var did bool
				// A document that went away has nothing left to wait for.
				if call.into(ctx, &did) == nil && did {
					ran.Store(true)
				}
			})
		}
	})
	group.Wait()
	return ran.Load()
}

// openRequests lists the URLs of a tab's requests and downloads that have not ended.
func (v *visit) openRequests(id engine.TabID) (urls []string) {
	v.locked(func() {
		for _, r := range v.requests {
			if r.frame.tab.id == id {
				urls = append(urls, r.url)
			}
		}
		for _, d := range v.downloads {
			urls = append(urls, d.url)
		}
	})
	slices.Sort(urls)
	return slices.Compact(urls)
}

// stopEndlessScripts ends the script of a tab that has not answered for the script limit, until ctx ends.
func (t *tab) stopEndlessScripts(ctx context.Context) {
	var limit time.Duration
	t.locked(func() { limit = t.settings.ScriptLimit })
	for ticks := time.Tick(limit / 20); ticks != nil; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		asked := time.Now()
		waiting, cancel := context.WithTimeout(ctx, limit)
		_, _ = devtools.Call(waiting, t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}) // any answer will do
		silent := waiting.Err() != nil && ctx.Err() == nil
		cancel()
		t.locked(func() {
			// Chrome also holds commands back while a navigation waits for its response.
			if silent && t.top.stage != navigating && t.top.since.Before(asked.Add(limit/2)) {
				t.stopped = time.Now()
				devtools.Send(t.session, runtime.TerminateExecution, cdp.Empty{})
				t.report(engine.Event{Kind: engine.ScriptStopped, Text: fmt.Sprintf("a script ran for %s without yielding, and was stopped", limit)})
			}
		})
	}
}
