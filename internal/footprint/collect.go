package footprint

import (
	"runtime"
	"runtime/metrics"
	"time"
)

// A collection in the middle of a call slows it by a fifth, and nearly all that a loading page allocates is still in
// use then. So garbage is collected in the pauses between calls, and a worker has room for a small page without one.

const (
	pauseTime = 20 * time.Millisecond
	pageRoom  = 4 << 20
)

// ballast counts as live, which raises the collector's goal. It is never touched, and so takes no memory.
var ballast []byte

// MakeRoomForPages lets the heap grow by a small page more before it is collected.
func MakeRoomForPages() { ballast = make([]byte, pageRoom) }

// collectEarly collects once the heap is a quarter of the way to Go's next collection.
func collectEarly() {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/goal:bytes"}}
	metrics.Read(samples)
	live, now, goal := samples[0].Value.Uint64(), samples[1].Value.Uint64(), samples[2].Value.Uint64()
	if 4*now >= 3*live+goal {
		runtime.GC()
	}
}
