package bindings_test

import (
	"flag"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
	"wraith/internal/web/bindings/scripttest"
)

var (
	firstSeed = flag.Int("first-seed", 1, "the first sequence of TestRandomCalls")
	seeds     = flag.Int("seeds", 6, "how many sequences it runs")
)

// randomSite serves its page once, so that a random click or submission leaves the tab where it is.
func randomSite() http.HandlerFunc {
	var opened atomic.Bool
	return func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".js") || !opened.Swap(true) {
			http.FileServer(http.Dir("testdata/random")).ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusNoContent)
		}
	}
}

// Whatever a script calls, in whatever order, the page stays sound and can be read and drawn.
func TestRandomCalls(t *testing.T) {
	const rounds, callsInRound = 10, 100
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p := scripttest.Open(t, randomSite(), "/", func(s *engine.Settings) { s.ScriptLimit = 30 * time.Second })
			p.Eval(fmt.Sprintf("begin(%d)", seed))
			for range rounds {
				if fault := p.Eval(fmt.Sprintf("round(%d)", callsInRound)); fault != "" {
					t.Fatal(fault)
				}
				view, err := p.Engine.Snapshot(t.Context(), engine.FirstTab)
				if err == nil {
					_, err = snapshot.Capture(view, engine.FirstTab, new(snapshot.Refs)).Snapshot(snapshot.Window{})
				}
				if err != nil {
					t.Fatal(err)
				}
			}
			if _, err := p.Engine.Screenshot(t.Context(), engine.FirstTab, engine.Shot{JPEG: true}); err != nil {
				t.Error(err)
			}
			for _, event := range p.Host.Console() {
				if event.Kind == engine.Crashed || event.Kind == engine.ScriptStopped {
					t.Error(event.Text)
				}
			}
		})
	}
}
