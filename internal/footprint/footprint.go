// Package footprint keeps a long-lived process small. It imports nothing else of Wraith.
package footprint

import (
	"runtime/debug"
	"sync"
	"time"
)

const (
	// Memory goes back to the system after restTime without work, if tidyBytes were allocated since the last time.
	restTime  = 300 * time.Millisecond
	tidyBytes = 1 << 20
	// A process that allocates less than pauseBytes in restTime has paused.
	pauseBytes = 16 << 10
)

// Tidier returns garbage to the system whenever work has paused, which Go would put off for minutes. Its zero
// value is ready for use, by any number of goroutines.
type Tidier struct {
	mu          sync.Mutex
	working     int
	pause, rest *time.Timer
	justEnded   bool
	allocated   uint64 // at the last time
	seen        uint64 // at the last look
}

// Begin notes that a piece of work has started.
func (t *Tidier) Begin() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.working++
}

// End notes that one has ended.
func (t *Tidier) End() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.working, t.justEnded = t.working-1, true; t.rest == nil {
		t.pause, t.rest = time.AfterFunc(pauseTime, t.collect), time.AfterFunc(restTime, t.tidy)
	} else {
		t.pause.Reset(pauseTime)
		t.rest.Reset(restTime)
	}
}

func (t *Tidier) collect() {
	t.mu.Lock()
	paused := t.working == 0
	t.mu.Unlock()
	if paused {
		collectEarly()
	}
}

func (t *Tidier) tidy() {
	if t.isDue(read("/gc/heap/allocs:bytes")) {
		debug.FreeOSMemory()
	}
}

// isDue is told all that was ever allocated. Work leaves more work behind, such as a crawl or the writing of the
// cache, so it looks again until that has paused too.
func (t *Tidier) isDue(total uint64) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	justEnded, paused := t.justEnded, total-t.seen < pauseBytes
	t.justEnded, t.seen = false, total
	if t.working > 0 {
		return false
	}
	due := total-t.allocated >= tidyBytes && (justEnded || paused)
	if due {
		t.allocated = total
	}
	if justEnded || !paused {
		t.rest.Reset(restTime)
	}
	return due
}
