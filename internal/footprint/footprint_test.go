package footprint

import (
	"testing"
	"time"
)

func TestGarbageOfLaterWorkIsReturnedOnceThatPauses(t *testing.T) {
	tidier := Tidier{justEnded: true}
	for i, look := range []struct {
		megabytes       uint64
		due, looksAgain bool
	}{{10, true, true}, {30, false, true}, {50, false, true}, {50, true, false}} {
		tidier.rest = time.AfterFunc(time.Hour, func() {})
		tidier.rest.Stop()
		due := tidier.isDue(look.megabytes << 20)
		if looksAgain := tidier.rest.Stop(); due != look.due || looksAgain != look.looksAgain {
			t.Errorf("look %d: due %v, looks again %v", i, due, looksAgain)
		}
	}
}
