package eventloop

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// settle runs an action on a loop, and returns how much real time its settling took.
func settle(t *testing.T, loop *Loop, action func()) time.Duration {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	began := time.Now()
	loop.BeginAction()
	loop.Do(action)
	if !loop.Settle(ctx.Done) {
		t.Fatal("the loop did not settle")
	}
	return time.Since(began)
}

// onLoop runs a test on a clock that only sleeping advances.
func onLoop(t *testing.T, test func(t *testing.T, loop *Loop, scope *Scope)) {
	synctest.Test(t, func(t *testing.T) {
		loop := New()
		scope := loop.NewScope()
		defer scope.Close()
		test(t, loop, scope)
	})
}

// request stands for a response that takes some time.
func request(scope *Scope, url string, hold Hold, takes time.Duration, then func()) {
	scope.Go(url, hold, func(ctx context.Context) func() {
		select {
		case <-time.After(takes):
		case <-ctx.Done():
		}
		return then
	})
}

func TestTheClockJumpsToADebounceButNotPastAToast(t *testing.T) {
	onLoop(t, func(t *testing.T, loop *Loop, scope *Scope) {
		var fired []string
		took := settle(t, loop, func() {
			scope.SetTimer(3*time.Second, false, func() { fired = append(fired, "toast") })
			scope.SetTimer(300*time.Millisecond, false, func() { fired = append(fired, "debounce") })
			scope.SetTimer(100*time.Millisecond, false, func() { fired = append(fired, "stopped") }).Stop()
			scope.RequestFrame(func(time.Time) { fired = append(fired, "frame") })
			scope.Queue(func() { fired = append(fired, "task") })
		})
		if want := []string{"task", "frame", "debounce"}; !slices.Equal(fired, want) || took != 0 {
			t.Errorf("ran %v in %v, want %v at once", fired, took, want)
		}
		if ahead := time.Until(loop.Now()); ahead != 300*time.Millisecond {
			t.Errorf("the clock is %v ahead", ahead)
		}
	})
}

func TestAnActionsFramesCountBesideAnOlderAnimation(t *testing.T) {
	onLoop(t, func(t *testing.T, loop *Loop, scope *Scope) {
		var endless, own uint64
		loop.Changes = func() uint64 { return endless + own }
		var spin, open func(time.Time)
		spin = func(time.Time) { endless++; scope.RequestFrame(spin) }
		open = func(time.Time) {
			if own++; own < 6 {
				scope.RequestFrame(open)
			}
		}
		settle(t, loop, func() { scope.RequestFrame(spin) })
		endless = 0
		settle(t, loop, func() { scope.RequestFrame(open) })
		if own != 6 || endless != 6 {
			t.Errorf("the action waited for %d frames of its own and %d of the older animation, want 6 of each", own, endless)
		}
	})
}

func TestAnOlderTaskMayDoTheActionsWork(t *testing.T) {
	onLoop(t, func(t *testing.T, loop *Loop, scope *Scope) {
		var rounds uint64
		var wanted, shown bool
		loop.Changes = func() uint64 { return rounds }
		var scheduler func()
		scheduler = func() {
			if rounds++; wanted {
				wanted = false
				scope.RequestFrame(func(time.Time) { shown = true })
			}
			scope.Queue(scheduler)
		}
		scope.Queue(scheduler)
		if settle(t, loop, func() { wanted = true }); !shown || rounds > 5*maxBorrowed {
			t.Errorf("after %d rounds, shown is %v", rounds, shown)
		}
	})
}

func TestTheClockWaitsForARequest(t *testing.T) {
	onLoop(t, func(t *testing.T, loop *Loop, scope *Scope) {
		var first string
		settle(t, loop, func() {
			timeout := scope.SetTimer(500*time.Millisecond, false, func() { first = "timeout" })
			request(scope, "/data", Briefly, 200*time.Millisecond, func() {
				timeout.Stop()
				first += "response"
			})
		})
		if first != "response" {
			t.Errorf("got %q", first)
		}
	})
}

func TestEndlessWorkStopsCounting(t *testing.T) {
	var changes uint64
	for name, start := range map[string]func(*Scope){
		"interval":          func(s *Scope) { s.SetTimer(50*time.Millisecond, true, func() {}) },
		"changing interval": func(s *Scope) { s.SetTimer(0, true, func() { changes++ }) },
		"tasks": func(s *Scope) {
			var again func()
			again = func() { s.Queue(again) }
			again()
		},
		"animation": func(s *Scope) {
			var again func(time.Time)
			again = func(time.Time) { changes++; s.RequestFrame(again) }
			again(time.Time{})
		},
		"polling": func(s *Scope) {
			var again func()
			again = func() { request(s, "/poll", Briefly, time.Millisecond, again) }
			again()
		},
	} {
		t.Run(name, func(t *testing.T) {
			onLoop(t, func(t *testing.T, loop *Loop, scope *Scope) {
				loop.Changes = func() uint64 { return changes }
				if took := settle(t, loop, func() { start(scope) }); took > 100*time.Millisecond {
					t.Errorf("settling took %v", took)
				}
			})
		})
	}
}

func TestALongPollHoldsOnceAndIsNamed(t *testing.T) {
	onLoop(t, func(t *testing.T, loop *Loop, scope *Scope) {
		took := settle(t, loop, func() {
			request(scope, "/socket", Never, time.Hour, nil)
			time.Sleep(time.Millisecond)
			request(scope, "/poll", Briefly, time.Hour, nil)
		})
		if open := loop.Open(); took != briefHold+time.Millisecond || !slices.Equal(open, []string{"/socket", "/poll"}) {
			t.Errorf("took %v, with %v open", took, open)
		}
		if took := settle(t, loop, func() {}); took != 0 {
			t.Errorf("the next action took %v", took)
		}
	})
}

func TestTheDeadlineEndsTheWaitForADocument(t *testing.T) {
	onLoop(t, func(t *testing.T, loop *Loop, scope *Scope) {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		defer cancel()
		loop.BeginAction()
		request(scope, "/slow", Fully, time.Hour, nil)
		if loop.Settle(ctx.Done) {
			t.Error("settled with the document still loading")
		}
	})
}

func TestAClosedScopeRunsNothing(t *testing.T) {
	onLoop(t, func(t *testing.T, loop *Loop, scope *Scope) {
		settle(t, loop, func() {
			fail := func() { t.Error("a task of a closed scope ran") }
			scope.Queue(fail)
			scope.SetTimer(0, false, fail)
			request(scope, "/data", Fully, time.Second, fail)
			scope.Close()
		})
		synctest.Wait()
		for loop.RunOne() {
			t.Log("dropped a task")
		}
		if open := loop.Open(); open != nil {
			t.Errorf("%v is still open", open)
		}
	})
}

func TestBusyLeavesOutBlocking(t *testing.T) {
	onLoop(t, func(t *testing.T, loop *Loop, _ *Scope) {
		loop.Do(func() {
			time.Sleep(time.Second)
			loop.Block(func() { time.Sleep(time.Hour) })
			if busy := loop.Busy().Round(time.Millisecond); busy != time.Second {
				t.Errorf("busy for %v", busy)
			}
		})
		if busy := loop.Busy(); busy != 0 {
			t.Errorf("busy for %v with no task", busy)
		}
	})
}
