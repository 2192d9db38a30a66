package footprint

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// A collection in the middle of a call slows it by a fifth, and nearly all that a loading page allocates is still in
// use then. So garbage is collected in the pauses between calls, and a worker has room for a small page without one.

const (
	pauseTime = 20 * time.Millisecond
	smallHeap = 4 << 20
	liveBytes = "/gc/heap/live:bytes"
)

// MakeRoomForPages lets a small heap triple, and reach 8 MB, before Go collects it. It looks again after each collection.
func MakeRoomForPages() {
	percent := 100
	if read(liveBytes) < smallHeap {
		percent = 200
	}
	debug.SetGCPercent(percent)
	runtime.AddCleanup(new(*byte), func(struct{}) { MakeRoomForPages() }, struct{}{})
}

func read(metric string) uint64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// collectEarly collects once the heap is a quarter of the way to Go's next collection.
func collectEarly() {
	if 4*read("/memory/classes/heap/objects:bytes") >= 3*read(liveBytes)+read("/gc/heap/goal:bytes") {
		runtime.GC()
	}
}
