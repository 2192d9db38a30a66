package footprint

import (
	"runtime"
	"testing"
	"time"
)

func TestOnlyASmallHeapGetsExtraRoom(t *testing.T) {
	await := func(percent uint64) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); read("/gc/gogc:percent") != percent; runtime.GC() {
			if time.Now().After(deadline) {
				t.Fatalf("the collector's percentage did not become %d", percent)
			}
		}
	}
	MakeRoomForPages()
	await(200)
	large := make([]byte, 2*smallHeap)
	await(100)
	runtime.KeepAlive(large)
	await(200)
}
