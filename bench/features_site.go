package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"text/template"

	library "wraith"
	"wraith/internal/agent/agenttest"
	"wraith/internal/testkit"
)

// trial is one run of a feature on one input, with a site of its own, so that no cache knows it.
// Templates see what is exported.
type trial struct {
	// N is the input's size, and I counts the repeats of a step.
	N, Last, I int
	// Name is unique, and File is a path that is free and allowed.
	URL, Name, File string

	ctx     context.Context
	site    *httptest.Server
	browser *library.Browser
	session *library.Session
	job     *library.Job
}

var trials atomic.Int64

func newTrial(ctx context.Context, f feature, size int, dir string) *trial {
	t := &trial{N: size, Last: size - 1, Name: fmt.Sprint("trial", trials.Add(1)), ctx: ctx}
	mux := http.NewServeMux()
	t.site = httptest.NewServer(mux)
	t.URL, t.File = t.site.URL, filepath.ToSlash(filepath.Join(dir, t.Name))
	page := "<!doctype html><title>Harbour</title>" + t.expand(f.page)
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) })
	// The berths are a binary tree of pages.
	mux.HandleFunc("/berths/{n}", func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.PathValue("n"))
		fmt.Fprintf(w, "<!doctype html><title>Berth %d</title><p>The berth is fathom%[1]d deep. %s", n, strings.Repeat("Vessels moor here all year. ", 20))
		for child := 2*n + 1; child <= min(2*n+2, t.Last); child++ {
			fmt.Fprintf(w, `<a href="%d">Berth %[1]d</a> `, child)
		}
	})
	mux.HandleFunc("/api/{n}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"berth": %q}`, r.PathValue("n"))
	})
	mux.HandleFunc("/sitemap.xml", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, t.expand(`<urlset>{{range .N}}<url><loc>{{$.URL}}/berths/{{.}}</loc></url>{{end}}</urlset>`))
	})
	mux.HandleFunc("/feed", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, t.expand(`<rss version="2.0"><channel>{{range .N}}<item><title>Notice {{.}}</title></item>{{end}}</channel></rss>`))
	})
	mux.HandleFunc("/report.pdf", func(w http.ResponseWriter, _ *http.Request) {
		pages := make([]string, size)
		for i := range pages {
			pages[i] = "BT /R 12 Tf 72 720 Td " + strings.Repeat(fmt.Sprintf("(Vessels moor at berth %d all year.) Tj 0 -14 Td ", i), 40) + "ET"
		}
		_, _ = w.Write(testkit.PDF(pages...))
	})
	mux.HandleFunc("/chart.bin", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		_, _ = w.Write(make([]byte, size<<20))
	})
	mux.HandleFunc("POST /submit", func(w http.ResponseWriter, r *http.Request) {
		received, _ := io.Copy(io.Discard, r.Body)
		http.SetCookie(w, &http.Cookie{Name: "session", Value: t.Name})
		fmt.Fprintf(w, `<!doctype html><title>Thanks</title><p>Received %d MiB. <a href="/logout">Log out</a>`, received>>20)
	})
	return t
}

func (t *trial) expand(text string) string {
	if !strings.Contains(text, "{{") {
		return text
	}
	var out strings.Builder
	if err := template.Must(template.New("").Parse(text)).Execute(&out, t); err != nil {
		panic(err) // the table is wrong
	}
	return out.String()
}

// Upload makes a file of N MiB, and returns its path.
func (t *trial) Upload() (string, error) {
	file, err := os.Create(t.File)
	if err != nil {
		return "", err
	}
	return t.File, errors.Join(file.Truncate(int64(t.N)<<20), file.Close())
}

// services stands in for a search provider and a language model, and puts the latter in the environment.
type services struct {
	search   *httptest.Server
	stop     func()
	failures error
}

func startServices() *services {
	// A query is the number of results to give.
	s := &services{search: httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.FormValue("q"))
		fmt.Fprint(w, (&trial{N: n}).expand(`<div id="links">{{range .N}}<div class="result web-result"><h2><a class="result__a"
			href="https://port.test/{{.}}">Tides {{.}}</a></h2><a class="result__snippet">High and low water.</a></div>{{end}}</div>`))
	}))}
	model := agenttest.NewServer(s, agenttest.Anthropic, func(seen []string) agenttest.Reply {
		if strings.Contains(seen[len(seen)-1], "All rung") {
			return agenttest.Finish("All rung", "All rung")(seen)
		}
		return agenttest.Click("button", "Ring")(seen)
	})
	for _, variable := range append(model.Environment(), "SEARXNG_URL=", "WRAITH_VAULT_PASSPHRASE="+passphrase) {
		name, value, _ := strings.Cut(variable, "=")
		s.failures = errors.Join(s.failures, os.Setenv(name, value))
	}
	return s
}

func (s *services) Errorf(format string, values ...any) {
	s.failures = errors.Join(s.failures, fmt.Errorf(format, values...))
}

func (s *services) Cleanup(stop func()) { s.stop = stop }

func (s *services) close() {
	s.search.Close()
	s.stop()
}
