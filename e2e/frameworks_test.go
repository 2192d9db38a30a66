package e2e

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wraith/internal/testapps"
	"wraith/internal/testkit"
)

// newPatientAgent is an agent on sevro, or on the engine that WRAITH_TEST_ENGINE names, for pages that
// take long on a busy machine.
func newPatientAgent(t *testing.T) agent {
	t.Helper()
	engine := "sevro"
	if chosen := os.Getenv("WRAITH_TEST_ENGINE"); chosen != "" {
		engine = chosen
	}
	return agent{testkit.Serve(t, engine, "--timeout", "55s"), t}
}

func openFramework(t *testing.T, name string) agent {
	t.Helper()
	sites, err := testapps.Frameworks()
	testapps.Must(t, err)
	server := httptest.NewServer(sites)
	t.Cleanup(server.Close)
	a := newPatientAgent(t)
	a.Open(server.URL + "/frameworks/" + name + "/")
	t.Cleanup(func() { testkit.Lacks(t, a.consoleAtEnd(), "Uncaught") })
	return a
}

// consoleAtEnd reads the errors once the test's own context has ended.
func (a agent) consoleAtEnd() string {
	reply, err := a.Try(context.Background(), "browse_console", testkit.Args{"level": "error"})
	if err != nil {
		a.t.Error(err)
	}
	return reply.Text
}

// await waits for a text that something outside the page has to bring about.
func (a agent) await(text string) {
	a.t.Helper()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(a.Snapshot(), text) && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond)
	}
	a.See(text)
}

func (a agent) typeInto(name, text string) {
	a.t.Helper()
	a.Call("browse_type", testkit.Args{"ref_id": a.ref("textbox", name), "text": text})
}

func TestRedoc(t *testing.T) {
	a := openFramework(t, "redoc")
	a.See("Harbour API", "Berths, boats and bookings.", "Remove a booking", "Request samples")
	a.click("menuitem", "boats")
	a.click("menuitem", "Add a boat")
	a.See("#tag/boats/paths/~1boats/post")
}

func TestDocsify(t *testing.T) {
	a := openFramework(t, "docsify")
	a.See("Harbour handbook", "Start with the tides")
	testkit.Has(t, a.click("link", "At the quay"), "#/mooring", "| Bow | 12 m |")
	a.unseen("Start with the tides")
	a.Call("browse_back", nil)
	a.See("Start with the tides")
}

func TestRevealJS(t *testing.T) {
	a := openFramework(t, "reveal")
	a.See("# Tides")
	a.unseen("Spring tides")
	a.press("ArrowRight")
	a.See("Spring tides")
	a.unseen("# Tides", "Neap tides")
	testkit.Has(t, a.Click("next slide"), "At full moon")
	a.press("End")
	a.See("Neap tides")
}

func TestRadixAndMUI(t *testing.T) {
	a := openFramework(t, "widgets")
	a.See("Chosen: North, Small, 2030-05-04")
	a.click("combobox", "Quay")
	a.click("option", "South")
	a.click("combobox", "Size")
	a.click("option", "Large")
	a.Click("Choose date")
	a.Click("Next month")
	a.await("June 2030")
	a.click("button", "17")
	a.await("Chosen: South, Large, 2030-06-17")
	testkit.Has(t, a.click("button", "Book"), "Book this berth?")
	a.click("button", "Confirm")
	a.See("Booked: South, Large, 2030-06-17")
	a.unseen("Book this berth?")
}

func TestProseMirrorAndCodeMirror(t *testing.T) {
	a := openFramework(t, "editors")
	a.typeInto("Prose", "# Log\nCalm seaz")
	a.press("Backspace")
	a.See(`doc(heading("Log"), paragraph("Calm sea"))`)
	a.typeInto("Code", "if (tide) {\nsail(")
	a.See(`["if (tide) {","__sail()","}"]`)
}

func TestBuiltNext(t *testing.T) {
	project := testapps.NewProject(t, "next")
	project.Run("next", "build")
	a := newPatientAgent(t)
	testkit.Has(t, a.Open(project.Serve("next", "start", "-H", "127.0.0.1", "-p", "0")), "Welcome aboard")
	a.click("button", "Boats: 0")
	// The layout keeps its count only if the router, and not the browser, has gone to the page.
	a.click("link", "Crew")
	a.See("/crew", "The crew", "Boats: 1")
	a.Call("browse_back", nil)
	a.See("Welcome aboard", "Boats: 1")
}

func TestDevelopmentServers(t *testing.T) {
	for _, server := range []struct {
		program, edited, broken, tag, complaint string
		args                                    []string
	}{
		// Vite's watcher drops a change that follows another to the same file within 50 ms.
		{"vite", "welcome.jsx", "main.jsx", "</main>", `Unexpected closing "h2" tag`, []string{"--host", "127.0.0.1"}},
		{"next", "app/page.js", "app/page.js", "</h1>", "Expected corresponding JSX closing tag", []string{"dev", "-H", "127.0.0.1", "-p", "0"}},
	} {
		t.Run(server.program, func(t *testing.T) {
			project := testapps.NewProject(t, server.program)
			edit := func(name, old, replacement string) {
				path := filepath.Join(project.Dir, name)
				source, err := os.ReadFile(path)
				testapps.Must(t, err)
				// Not truncated first, or the server may read the file empty and miss the write that follows.
				file, err := os.OpenFile(path, os.O_WRONLY, 0)
				testapps.Must(t, err)
				_, err = file.WriteString(strings.Replace(string(source), old, fmt.Sprintf("%-*s", len(old), replacement), 1))
				testapps.Must(t, errors.Join(err, file.Close()))
			}
			a := newPatientAgent(t)
			a.Open(project.Serve(server.program, server.args...))
			a.await("Boats: 0")
			a.click("button", "Boats: 0")
			a.See("Boats: 1")
			edit(server.edited, "Welcome aboard", "All ashore")
			a.await("All ashore")
			edit(server.broken, server.tag, "</h2>")
			a.await(server.complaint)
		})
	}
}
