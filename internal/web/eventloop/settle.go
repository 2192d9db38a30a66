package eventloop

import (
	"slices"
	"time"
)

const (
	// jumpBudget lets a debounce fire, and leaves a toast on the page.
	jumpBudget = 1050 * time.Millisecond
	// briefHold is how long a request may stay open before it is taken for a long poll.
	briefHold = 3 * time.Second
	// maxRequestChain ends the wait for a page that answers every response with another request.
	maxRequestChain = 20
	// maxQuestions ends the wait for a page that keeps up a conversation on a socket.
	maxQuestions = 5
	// maxBorrowed ends the wait for an older chain of tasks that an action may have given work.
	maxBorrowed = 20
	// A poller that was running before the action gets one more round if it is due this soon.
	graceWindow = 100 * time.Millisecond

	// Work that only schedules more work tires, and stops counting at maxFatigue. Any change to a
	// page, and any response, refreshes it.
	maxFatigue        = 2000
	taskFatigue       = 1
	quickTimerFatigue = 100
	timerFatigue      = 500
)

// cause says which action led to a task, and by how long a chain.
type cause struct {
	action   uint64
	progress uint64 // the loop's, when the fatigue was last zero
	fatigue  int
	requests int
	nesting  int  // of timers
	borrowed int  // tasks in a row, since one that was older than the action
	grace    bool // it comes of an older poller's extra round: its requests count, its timers do not
}

func (c cause) after(fatigue int) cause {
	c.fatigue += fatigue
	if c.nesting = 0; c.borrowed > 0 {
		c.borrowed++
	}
	return c
}

func (c cause) afterTimer(delay time.Duration) cause {
	next := c.after(timerFatigue)
	if delay <= clampedDelay {
		next = c.after(quickTimerFatigue)
	}
	next.nesting, next.borrowed = c.nesting+1, 0
	if c.grace {
		next.action = 0
	}
	return next
}

func (c cause) afterRequest(url string) cause {
	if url != "" {
		c.requests++
	}
	return c.after(taskFatigue)
}

type settling struct {
	action   uint64
	current  cause // of the running task
	arrivals uint64
	jumped   time.Duration
	attended bool

	queued uint64
	// lender is the action's last task, and lentUpTo is what had been queued when it ended.
	lender   cause
	lentUpTo uint64
}

// lend lets the tasks that are waiting share the cause of the one that has ended. A framework keeps one task queued for
// all that it has to do, so an older one may now hold the action's work.
func (l *Loop) lend() {
	if len(l.ready) > 0 && !l.current.grace && l.counts(l.current) {
		l.lender, l.lentUpTo = l.current, l.queued
		l.lender.borrowed++
	}
}

func (l *Loop) causeOf(t task) cause {
	if t.place > 0 && t.place <= l.lentUpTo && l.lender.action == l.action && (t.cause.action != l.action || t.cause.grace) {
		return l.lender
	}
	return t.cause
}

func (l *Loop) progress() uint64 { return l.arrivals + l.Changes() }

func (l *Loop) refreshed(c cause) cause {
	if progress := l.progress(); c.progress != progress {
		c.progress, c.fatigue = progress, 0
	}
	return c
}

func (l *Loop) counts(c cause) bool {
	return c.action == l.action && c.requests <= maxRequestChain && c.borrowed <= maxBorrowed &&
		(c.fatigue <= maxFatigue || c.progress != l.progress())
}

// fromOutside is the cause of a socket's message, which may well be the answer to the action.
func (l *Loop) fromOutside() cause {
	return cause{action: l.action, progress: l.progress(), grace: true}
}

// BeginAction makes all that is scheduled from here on, and nothing before, the work of a new action.
func (l *Loop) BeginAction() {
	l.action++
	l.current, l.jumped, l.attended = cause{action: l.action, progress: l.progress()}, 0, true
	soon := l.Now().Add(graceWindow)
	for _, timer := range l.timers {
		if !timer.due.After(soon) {
			timer.cause = l.fromOutside()
		}
	}
}

// Settle runs the loop until the current action's work is done, and reports whether that was before
// stop delivered. It asks for stop anew at each turn, since a dialog hands the action to a later call.
func (l *Loop) Settle(stop func() <-chan struct{}) bool {
	defer func() { l.attended = false }()
	for {
		select {
		case <-stop():
			return false
		default:
		}
		l.collect()
		held := l.heldFor()
		timer := l.nextCountingTimer()
		if held == 0 && timer == nil && !slices.ContainsFunc(l.ready, func(t task) bool { return l.counts(l.causeOf(t)) }) {
			return true
		}
		if held == 0 && timer != nil && (len(l.ready) == 0 || !l.counts(l.causeOf(l.ready[0]))) {
			jump := max(0, l.timers[0].due.Sub(l.Now()))
			l.skew.Add(int64(jump))
			// A timer that is due already spends budget too, or a slow animation would never end.
			l.jumped += max(jump, min(l.timers[0].delay, frameInterval))
		}
		if !l.RunOne() {
			l.Sleep(held, stop())
		}
	}
}

// heldFor returns how much longer some work on another goroutine may hold the page, or zero if none does. It is
// asked at every task, so it does not look through a thousand requests for the longest.
func (l *Loop) heldFor() time.Duration {
	for pending := range l.pending {
		var held time.Duration
		switch {
		case pending.hold == Fully && pending.cause.action == l.action:
			held = time.Hour
		case pending.hold == Briefly && l.counts(pending.cause):
			held = briefHold - time.Since(pending.began)
		case pending.askedIn == l.action:
			held = time.Until(pending.answerDue)
		}
		if held > 0 {
			return held
		}
	}
	return 0
}

// nextCountingTimer returns a timer of the action that the clock may still jump to, or nil.
func (l *Loop) nextCountingTimer() *Timer {
	if l.jumped > jumpBudget {
		return nil
	}
	return l.countingTimerFrom(0, l.Now().Add(jumpBudget-l.jumped))
}

func (l *Loop) countingTimerFrom(index int, horizon time.Time) *Timer {
	if index >= len(l.timers) || l.timers[index].due.After(horizon) {
		return nil
	}
	if l.counts(l.timers[index].cause) {
		return l.timers[index]
	}
	if timer := l.countingTimerFrom(2*index+1, horizon); timer != nil {
		return timer
	}
	return l.countingTimerFrom(2*index+2, horizon)
}

// Open returns the URLs of the requests and sockets that are open, oldest first.
func (l *Loop) Open() []string {
	var open []*Pending
	for pending := range l.pending {
		if pending.url != "" {
			open = append(open, pending)
		}
	}
	slices.SortFunc(open, func(a, b *Pending) int { return a.began.Compare(b.began) })
	var urls []string
	for _, pending := range open {
		urls = append(urls, pending.url)
	}
	return urls
}
