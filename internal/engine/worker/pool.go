// Package worker is the sevro engine: inproc, with scripts, behind a process boundary. Each top-level
// site gets a worker, which is this program started again. It asks the host for every resource, is
// not trusted, and is replaced when it dies. Importing the package makes a program able to be one.
//
// On the host's side a Pool starts a process, an Engine has a remote in one for each site, and gate.go
// answers what they ask. In the worker, a server runs the calls, and proxyHost does the asking.
//
// It may import engine, inproc, footprint, network and web/.
package worker

import (
	"sync"
	"time"

	"wraith/internal/engine"
)

// refillDelay keeps the start of the next spare out of the way of the page that took the last.
const refillDelay = 500 * time.Millisecond

// Pool starts workers, and keeps one spare ahead of need. It is safe for concurrent use.
type Pool struct {
	role  string // the value of roleVariable
	crews crews

	mu        sync.Mutex
	spare     chan *process // gives the spare once it has started, or nil if it could not
	lastTaken time.Time
	closed    bool
}

// NewPool returns a Pool that has not started anything yet.
func NewPool() *Pool { return &Pool{role: pagesRole} }

// Warm starts a spare worker in the background, unless there is one.
func (p *Pool) Warm() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.spare != nil || p.closed {
		return
	}
	spare := make(chan *process, 1)
	p.spare = spare
	go func() {
		started, _ := startProcess(p.role) // take tries again, and has a caller to tell
		spare <- started
	}()
}

func (p *Pool) take() (*process, error) {
	p.mu.Lock()
	spare := p.spare
	p.spare = nil
	// A spare costs megabytes and saves milliseconds, so one is kept only once a second worker was needed.
	if !p.lastTaken.IsZero() {
		delay := refillDelay
		if time.Since(p.lastTaken) < refillDelay {
			delay = 0 // at this rate a spare that waited would never be there
		}
		time.AfterFunc(delay, p.Warm)
	}
	p.lastTaken = time.Now()
	p.mu.Unlock()
	if spare != nil {
		if started := <-spare; started != nil && !started.hasEnded() {
			return started, nil
		}
	}
	return startProcess(p.role)
}

// Engine returns an engine whose pages run in this pool's workers. It takes none until it is used.
func (p *Pool) Engine(host engine.Host, settings engine.Settings) engine.Engine {
	return newEngine(p, host, settings)
}

// Close ends the spare. Each Engine ends its own workers.
func (p *Pool) Close() {
	p.mu.Lock()
	spare := p.spare
	p.spare, p.closed = nil, true
	p.mu.Unlock()
	if spare != nil {
		if started := <-spare; started != nil {
			started.kill("was closed")
			<-started.ended
		}
	}
}
