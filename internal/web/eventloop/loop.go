// Package eventloop runs the tasks, timers and frames of pages on one goroutine, keeps their clock, and
// knows when the work that an action caused is done. It imports nothing of Wraith.
//
// Only what says so may be called from another goroutine.
package eventloop

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// Loop is an event loop.
type Loop struct {
	// Changes returns a number that differs whenever some page has changed.
	Changes func() uint64
	// AfterTask, if set, is called after each task, as part of it.
	AfterTask func()

	mu    sync.Mutex
	inbox []task
	wake  chan struct{}

	ready     []task
	timers    timerHeap
	lastTimer uint64
	// ahead counts the tasks that go before the timer which is due, plus one; it is zero until one is found due.
	ahead   int
	pending map[*Pending]struct{}
	sleeper *time.Timer

	skew      atomic.Int64 // how far the clock has jumped
	busySince atomic.Int64 // since started; zero while no task runs
	started   time.Time

	settling
}

type task struct {
	scope *Scope
	run   func()
	cause cause
	place uint64 // among those that the page itself has queued, from 1
}

// New returns an idle loop.
func New() *Loop {
	return &Loop{
		Changes: func() uint64 { return 0 },
		wake:    make(chan struct{}, 1),
		pending: map[*Pending]struct{}{},
		sleeper: time.NewTimer(time.Hour),
		started: time.Now(),
	}
}

// Now reads the pages' clock, which is real time plus the jumps made while settling. Any goroutine may call it.
func (l *Loop) Now() time.Time { return time.Now().Add(time.Duration(l.skew.Load())) }

// Busy returns how long the running task has run, or zero. Any goroutine may call it.
func (l *Loop) Busy() time.Duration {
	if since := l.busySince.Load(); since != 0 {
		return time.Since(l.started) - time.Duration(since)
	}
	return 0
}

// RestartBusy makes Busy count from now.
func (l *Loop) RestartBusy() { l.busySince.Store(int64(time.Since(l.started)) + 1) }

// Do runs steps as a task would run, timed by Busy.
func (l *Loop) Do(steps func()) {
	l.RestartBusy()
	if steps(); l.AfterTask != nil {
		l.AfterTask()
	}
	l.lend()
	l.busySince.Store(0)
}

// Block runs wait, which blocks on something outside the page, without counting it as Busy.
func (l *Loop) Block(wait func()) {
	busy := l.Busy()
	l.busySince.Store(0)
	wait()
	l.busySince.Store(max(1, int64(time.Since(l.started)-busy)))
}

func (l *Loop) post(t task) {
	l.mu.Lock()
	l.inbox = append(l.inbox, t)
	l.mu.Unlock()
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

func (l *Loop) collect() {
	l.mu.Lock()
	l.ready = append(l.ready, l.inbox...)
	clear(l.inbox)
	l.inbox = l.inbox[:0]
	l.mu.Unlock()
}

// RunOne runs a task or a timer that is due, and reports whether there was one.
func (l *Loop) RunOne() bool {
	l.collect()
	// A timer waits for the tasks that were queued when it fell due, and for no others.
	if len(l.timers) == 0 || l.timers[0].due.After(l.Now()) {
		l.ahead = 0
	} else {
		if l.ahead == 0 {
			l.ahead = len(l.ready) + 1
		}
		if l.ahead--; l.ahead == 0 || len(l.ready) == 0 {
			l.ahead = 0
			l.run(l.popTimer())
			return true
		}
	}
	if len(l.ready) == 0 {
		return false
	}
	next := l.ready[0]
	l.ready[0], l.ready = task{}, l.ready[1:]
	l.run(next)
	return true
}

func (l *Loop) run(t task) {
	if t.scope.Closed() {
		return
	}
	l.current = l.refreshed(l.causeOf(t))
	l.Do(func() { t.scope.call(t.run) })
}

// Ready returns two channels, one of which delivers when RunOne may have work, or after limit.
func (l *Loop) Ready(limit time.Duration) (<-chan struct{}, <-chan time.Time) {
	if len(l.timers) > 0 {
		limit = min(limit, l.timers[0].due.Sub(l.Now()))
	}
	l.sleeper.Reset(limit)
	return l.wake, l.sleeper.C
}

// Sleep waits until RunOne may have work, stop delivers, or limit has passed.
func (l *Loop) Sleep(limit time.Duration, stop <-chan struct{}) {
	woken, due := l.Ready(limit)
	select {
	case <-woken:
	case <-due:
	case <-stop:
	}
}

// Scope owns the tasks, timers and requests of one document or worker, which end when it closes.
type Scope struct {
	Loop *Loop
	// Checkpoint, if set, runs the microtasks after each task.
	Checkpoint func()
	// AfterFrame, if set, is called after the callbacks of each frame, with its time.
	AfterFrame func(time.Time)

	ctx        context.Context
	cancel     context.CancelFunc
	closed     atomic.Bool
	frames     []*Frame
	ticker     *Timer // for the next frame
	framesHeld bool
}

// NewScope returns an open scope.
func (l *Loop) NewScope() *Scope {
	ctx, cancel := context.WithCancel(context.Background())
	return &Scope{Loop: l, ctx: ctx, cancel: cancel}
}

// Context ends when the scope closes.
func (s *Scope) Context() context.Context { return s.ctx }

// Closed reports whether Close was called. Any goroutine may call it.
func (s *Scope) Closed() bool { return s.closed.Load() }

// Close drops all that the scope still had to do.
func (s *Scope) Close() {
	s.closed.Store(true)
	s.cancel()
	s.frames, s.Checkpoint = nil, nil
	s.Loop.dropTimers(s)
	for pending := range s.Loop.pending {
		if pending.scope == s {
			if delete(s.Loop.pending, pending); pending.Dropped != nil {
				pending.Dropped()
			}
		}
	}
}

func (s *Scope) call(steps func()) {
	steps()
	if s.Checkpoint != nil {
		s.Checkpoint()
	}
}

// Queue queues a task. Other goroutines queue theirs through a Pending.
func (s *Scope) Queue(run func()) {
	s.Loop.collect()
	s.Loop.queued++
	s.Loop.ready = append(s.Loop.ready, task{s, run, s.Loop.current.after(taskFatigue), s.Loop.queued})
}
