package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"wraith/internal/testapps"
)

const megabyte = 1 << 20

func underDefaults(binary string) subject {
	s := wraith(binary, "auto")
	s.command = append(s.command, "--allow-host", "localhost", "--tools", "all")
	return s
}

// siteServer is a running server, and a site for it to browse.
type siteServer struct {
	*client
	site *httptest.Server
}

func startOnSite(ctx context.Context, s subject, scratch string, site http.Handler) (*siteServer, error) {
	c, err := s.start(ctx, scratch)
	if err != nil {
		return nil, err
	}
	return &siteServer{c, httptest.NewServer(site)}, nil
}

func (s *siteServer) stop() {
	s.close()
	s.site.CloseClientConnections()
	s.site.Close()
}

// visit opens one of the sound pages of testapps.BadSite, which must show its own path and all that its script builds.
func (c *client) visit(ctx context.Context, origin, path, session string) error {
	url := origin + path
	reply, err := c.session.CallTool(ctx, &sdk.CallToolParams{Name: "browse_navigate", Arguments: args{"url": url, "session": session}})
	if err != nil {
		return err
	}
	text := reply.Content[0].(*sdk.TextContent).Text
	if err := check(text, []string{"# Page " + path + "\n", "Item 19"}, nil); err != nil {
		return fmt.Errorf("%s: %w", url, err)
	}
	if strings.Contains(text, "still open") { // on a busy machine a request may take longer than a call waits for it
		if reply, err = c.session.CallTool(ctx, &sdk.CallToolParams{Name: "browse_wait", Arguments: args{"text": "Built", "session": session}}); err != nil || !reply.IsError {
			return err
		}
	}
	if !strings.Contains(text, "Built") {
		return fmt.Errorf("%s shows: %s", url, text)
	}
	return nil
}

// footprint is what a server's processes hold at rest.
type footprint struct{ memory, files, threads, processes int }

func (c *client) footprint() (f footprint) {
	for range 2 { // The cache is written in the first pause, and its garbage returned in the second.
		time.Sleep(time.Second)
		c.awaitRest()
	}
	for _, pid := range tree(c.pid) {
		files, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
		f.files, f.processes = f.files+len(files), f.processes+1
	}
	f.memory, f.threads = treeMemory(c.pid), treeSum(c.pid, "status", "\nThreads:", 0)
	return f
}

func (f footprint) String() string {
	return fmt.Sprintf("%.1f MB, %d files, %d threads, %d processes", float64(f.memory)/megabyte, f.files, f.threads, f.processes)
}

// endure makes a benchmark of a run that takes a count, which its argument may change.
func endure(count int, run func(ctx context.Context, s *siteServer, count int) error) func(context.Context, string, string, []string) error {
	return func(ctx context.Context, binary, scratch string, arguments []string) (err error) {
		if len(arguments) > 0 {
			if count, err = strconv.Atoi(arguments[0]); err != nil {
				return err
			}
		}
		s, err := startOnSite(ctx, underDefaults(binary), scratch, http.HandlerFunc(testapps.BadSite))
		if err != nil {
			return err
		}
		defer s.stop()
		return run(ctx, s, count)
	}
}

var benchNavigations, benchSessions = endure(10_000, navigateOften), endure(100, browseAtOnce)

// navigateOften navigates one session many times, each fiftieth time to another site and so another worker.
func navigateOften(ctx context.Context, c *siteServer, total int) error {
	var early, now footprint
	began := time.Now()
	for i := 1; i <= total; i++ {
		origin := c.site.URL
		// The second half stays in one worker, where a leak has time to show.
		if i%50 == 25 && i < total/2 {
			origin = strings.Replace(origin, "127.0.0.1", "localhost", 1)
		}
		if err := c.visit(ctx, origin, fmt.Sprint("/", i), ""); err != nil {
			return err
		}
		if tenth := max(total/10, 1); i%tenth == 0 {
			each := time.Since(began) / time.Duration(tenth)
			if now = c.footprint(); i == tenth {
				early = now
			}
			fmt.Printf("after %d navigations (%v each): %v\n", i, each.Round(10*time.Microsecond), now)
			began = time.Now()
		}
	}
	if now.memory > early.memory*12/10 || now.files > early.files || now.processes > early.processes {
		return errors.New("the server holds more at the end than after the first tenth")
	}
	return nil
}

// browseAtOnce has many sessions browse at once, each with a page and storage of its own.
func browseAtOnce(ctx context.Context, c *siteServer, total int) error {
	inEach := func(tool string) (err error) {
		for i := 0; i < total && err == nil; i++ {
			err = c.do(ctx, call{tool, args{"name": strconv.Itoa(i)}})
		}
		return err
	}
	if err := inEach("browse_session_create"); err != nil {
		return err
	}
	failures, began := make([]error, total), time.Now()
	var sessions sync.WaitGroup
	for i := range total {
		sessions.Go(func() {
			for page := 0; page < 5 && failures[i] == nil; page++ {
				failures[i] = c.visit(ctx, c.site.URL, fmt.Sprint("/", i, "/", page), strconv.Itoa(i))
			}
		})
	}
	sessions.Wait()
	fmt.Printf("%d sessions opened 5 pages each in %v: %v\n", total, time.Since(began).Round(time.Millisecond), c.footprint())
	for i := range total { // Each page counts the visits in its storage.
		state, err := c.call(ctx, call{"browse_eval_js", args{"code": "`${location.pathname} after ${localStorage.visits} visits`", "session": strconv.Itoa(i)}})
		failures[i] = cmp.Or(failures[i], err, check(state, []string{fmt.Sprintf("/%d/4 after 5 visits", i)}, nil))
	}
	err := inEach("browse_session_close")
	fmt.Println("after closing them:", c.footprint())
	return errors.Join(err, errors.Join(failures...))
}
