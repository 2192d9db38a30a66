package bindings_test

import (
	"testing"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
	"wraith/internal/testapps"
	"wraith/internal/web/bindings/scripttest"
)

// BenchmarkVisits makes a first and two repeat visits to each page, in this process, where a profile sees them.
func BenchmarkVisits(b *testing.B) {
	sites, err := testapps.Sites()
	testapps.Must(b, err)
	for name, path := range map[string]string{
		"static": "/static/", "fetch": "/fetch/", "react": "/react/", "vue": "/vue/", "swagger": "/swagger/",
		"stdtypes": "/python/library/stdtypes.html",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				p := scripttest.Open(b, sites, "/neutral/")
				for range 3 {
					p.Go(path)
					view, err := p.Engine.Snapshot(b.Context(), engine.FirstTab)
					testapps.Must(b, err)
					_, err = snapshot.Capture(view, engine.FirstTab, new(snapshot.Refs)).Snapshot(snapshot.Window{})
					testapps.Must(b, err)
				}
				p.Engine.Close()
			}
		})
	}
}
