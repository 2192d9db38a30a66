package eventloop

import (
	"container/heap"
	"slices"
	"time"
)

const (
	frameInterval = 16 * time.Millisecond
	// Nobody watches between calls, so an endless animation may run slowly.
	idleFrameInterval = 100 * time.Millisecond

	// https://html.spec.whatwg.org/#timer-initialisation-steps
	maxUnclampedNesting = 5
	clampedDelay        = 4 * time.Millisecond
)

// Timer is a timeout or an interval.
type Timer struct {
	task
	due    time.Time
	delay  time.Duration
	repeat bool
	order  uint64
	index  int // in the heap, or -1
}

// SetTimer calls run after a delay on the pages' clock and, with repeat, at that interval from then on.
func (s *Scope) SetTimer(delay time.Duration, repeat bool, run func()) *Timer {
	timer := &Timer{task: task{scope: s, run: run}, delay: max(0, delay), repeat: repeat, index: -1}
	if !s.Closed() {
		s.Loop.arm(timer, s.Loop.current)
	}
	return timer
}

func (l *Loop) arm(timer *Timer, parent cause) {
	delay := timer.delay
	if parent.nesting > maxUnclampedNesting {
		delay = max(delay, clampedDelay)
	}
	timer.cause = parent.afterTimer(timer.delay)
	l.lastTimer++
	timer.due, timer.order = l.Now().Add(delay), l.lastTimer
	heap.Push(&l.timers, timer)
}

// Stop cancels the timer, if it has yet to run. It accepts nil.
func (t *Timer) Stop() {
	if t != nil && t.index >= 0 {
		heap.Remove(&t.scope.Loop.timers, t.index)
	}
}

func (l *Loop) popTimer() task {
	timer := l.timers[0]
	timer.Stop()
	fired := timer.task
	if timer.repeat {
		l.arm(timer, l.refreshed(fired.cause))
	}
	return fired
}

func (l *Loop) dropTimers(scope *Scope) {
	for _, timer := range slices.Clone(l.timers) {
		if timer.scope == scope {
			timer.Stop()
		}
	}
}

type timerHeap []*Timer

func (h timerHeap) Len() int { return len(h) }

func (h timerHeap) Less(i, j int) bool {
	if h[i].due.Equal(h[j].due) {
		return h[i].order < h[j].order
	}
	return h[i].due.Before(h[j].due)
}

func (h timerHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *timerHeap) Push(item any) {
	if timer, ok := item.(*Timer); ok {
		timer.index = len(*h)
		*h = append(*h, timer)
	}
}

func (h *timerHeap) Pop() any {
	last := len(*h) - 1
	timer := (*h)[last]
	(*h)[last], timer.index = nil, -1
	*h = (*h)[:last]
	return timer
}
