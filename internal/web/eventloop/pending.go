package eventloop

import (
	"context"
	"time"
)

// Hold says how long work on another goroutine keeps the page from settling.
type Hold uint8

// The kinds of Hold.
const (
	// Briefly is for a request that the page can do without: it holds for a few seconds.
	Briefly Hold = iota
	// Fully is for what the page waits for itself, such as its document: it holds until the deadline.
	Fully
	// Never is for a socket or an event stream.
	Never
)

// Pending is work on another goroutine.
type Pending struct {
	// Dropped, if set, is called if the scope closes first.
	Dropped func()

	scope *Scope
	url   string
	hold  Hold
	began time.Time
	cause cause

	answerDue time.Time
	askedIn   uint64 // the action
	questions int    // of that action
}

// Begin notes work on another goroutine, which must end with Done. If it is a request or a socket, url
// names it in replies while it stays open; otherwise url is empty.
func (s *Scope) Begin(url string, hold Hold) *Pending {
	pending := &Pending{scope: s, url: url, hold: hold, began: time.Now(), cause: s.Loop.current.afterRequest(url)}
	if !s.Closed() {
		s.Loop.pending[pending] = struct{}{}
	}
	return pending
}

// SetHold changes how long the work holds the page.
func (p *Pending) SetHold(hold Hold) { p.hold = hold }

// AwaitAnswer holds the current action until Answered, or for limit, if the running task is that action's.
func (p *Pending) AwaitAnswer(limit time.Duration) {
	loop, now := p.scope.Loop, time.Now()
	if !loop.counts(loop.current) {
		return
	}
	if p.askedIn != loop.action {
		p.askedIn, p.questions, p.answerDue = loop.action, 0, time.Time{}
	}
	if p.questions < maxQuestions && !p.answerDue.After(now) {
		p.questions++
		p.answerDue = now.Add(limit)
	}
}

// Answered ends the hold of AwaitAnswer.
func (p *Pending) Answered() { p.answerDue = time.Time{} }

// Queue queues a task. Any goroutine may call it.
func (p *Pending) Queue(run func()) {
	p.scope.Loop.post(task{p.scope, func() {
		loop := p.scope.Loop
		if p.url != "" {
			loop.arrivals++
		}
		if p.hold == Never {
			loop.current = loop.fromOutside()
		}
		run()
	}, p.cause, 0})
}

// Done queues the last task, which may be nil. Any goroutine may call it.
func (p *Pending) Done(run func()) {
	p.Queue(func() {
		delete(p.scope.Loop.pending, p)
		if run != nil {
			run()
		}
	})
}

// Go runs work on a new goroutine, and then what it returns as a task. Its context ends with the scope.
func (s *Scope) Go(url string, hold Hold, work func(context.Context) (then func())) *Pending {
	pending := s.Begin(url, hold)
	go func() { pending.Done(work(s.ctx)) }()
	return pending
}
