package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"wraith/internal/testapps"
)

// cost is what some work took: its time, and the peak memory of all of a server's processes.
type cost struct {
	took time.Duration
	peak int
}

func costOf(pid int, work func()) (c cost) {
	ended := make(chan time.Duration)
	go func() {
		began := time.Now()
		work()
		ended <- time.Since(began)
	}()
	for c.took == 0 {
		select {
		case c.took = <-ended:
		case <-time.After(20 * time.Millisecond):
		}
		c.peak = max(c.peak, treeMemory(pid))
	}
	return c
}

// judge prints a row, and fails unless the reply says something in time.
func (c cost) judge(input, reply, says string) error {
	fmt.Printf("| %s | %.1f | %d | %.300s |\n", input, c.took.Seconds(), c.peak/megabyte, strings.Join(strings.Fields(reply), " "))
	if !regexp.MustCompile(says).MatchString(reply) || c.took > 30*time.Second || c.peak > 1e9 {
		return fmt.Errorf("%s: no clear reply within 30 s and 1 GB", input)
	}
	return nil
}

// benchBadInputs gives each bad input whose name matches an argument to a server of its own.
func benchBadInputs(ctx context.Context, binary, scratch string, arguments []string) (failures error) {
	only, err := regexp.Compile(strings.Join(arguments, "|"))
	if err != nil {
		return err
	}
	try := func(name string, run func(name string) error) {
		if only.MatchString(name) {
			failures = errors.Join(failures, run(name))
		}
	}
	fmt.Println("| input | seconds | peak MB | reply |\n|---|---|---|---|")
	server := underDefaults(binary)
	for _, input := range testapps.BadInputs() {
		try(input.Name, func(string) error { return timeBadInput(ctx, server, scratch, input) })
	}
	try("a full disk", func(name string) error {
		cramped := subject{name: server.name, command: testapps.OnFullDisk(server.command...)}
		return timeBadInput(ctx, cramped, scratch, testapps.BadInput{Name: name, Tool: "browse_navigate", Then: "network_har", Says: `no space left`})
	})
	try("a malformed MCP message", func(name string) error { return timeMalformedMessage(ctx, server, scratch, name) })
	try("ten times stdtypes.html", func(name string) error { return timeGrowth(ctx, server, scratch, name) })
	return failures
}

func timeBadInput(ctx context.Context, server subject, scratch string, input testapps.BadInput) error {
	s, err := startOnSite(ctx, server, scratch, http.HandlerFunc(testapps.BadSite))
	if err != nil {
		return err
	}
	defer s.stop()
	var reply string
	spent := costOf(s.pid, func() {
		if reply, err = s.call(ctx, call{input.Tool, args{"url": s.site.URL + input.Path}}); input.Then != "" && err == nil {
			reply, err = s.call(ctx, call{input.Then, args{}})
		}
	})
	if err != nil {
		_, reply, _ = strings.Cut(err.Error(), "]: ")
	}
	return errors.Join(spent.judge(input.Name, reply, input.Says), s.visit(ctx, s.site.URL, "/sound", ""))
}

// timeMalformedMessage speaks the protocol itself, since a client library sends no such message.
func timeMalformedMessage(ctx context.Context, server subject, scratch, name string) error {
	site := httptest.NewServer(http.HandlerFunc(testapps.BadSite))
	defer site.Close()
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, server.command[0], append(server.command[1:], "--home", scratch)...)
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		return err
	}
	answers := bufio.NewReader(out)
	ask := func(line string) string { // A broken pipe shows as an empty answer.
		_, _ = io.WriteString(in, line+"\n")
		answer, _ := answers.ReadString('\n')
		return answer
	}
	ask(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}`)
	var reply string
	spent := costOf(command.Process.Pid, func() { reply = ask(`{"jsonrpc":"2.0","id":2,"meth`) + ask(strings.Repeat("[", 100*megabyte)) })
	err := spent.judge(name, reply, `(?s)not JSON.*longer than`)
	page := ask(`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"browse_navigate","arguments":{"url":"` + site.URL + `"}}}`)
	if !strings.Contains(page, "Item 19") {
		err = errors.Join(err, fmt.Errorf("after %s the server answers %q", name, page))
	}
	return errors.Join(err, in.Close(), command.Wait())
}

// timeGrowth opens and reads a large real page, and then the same page with ten times the body.
func timeGrowth(ctx context.Context, server subject, scratch, name string) error {
	const path, mark = "/python/library/stdtypes.html", 12
	sites, err := testapps.Sites()
	if err != nil {
		return err
	}
	original := httptest.NewRecorder()
	sites.ServeHTTP(original, httptest.NewRequestWithContext(ctx, http.MethodGet, path, nil))
	head, body, _ := bytes.Cut(original.Body.Bytes(), []byte("<body>"))
	var costs []cost
	for _, times := range []int{1, 10} {
		site := http.NewServeMux()
		site.Handle("/", sites)
		site.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, "%s<body>%s", head, bytes.Repeat(body, times))
		})
		s, err := startOnSite(ctx, server, scratch, site)
		if err != nil {
			return err
		}
		s.awaitRest()
		idle, text := treeMemory(s.pid), ""
		spent := costOf(s.pid, func() {
			if err = s.do(ctx, server.open(s.site.URL+path)); err == nil {
				text, err = s.call(ctx, server.snapshot())
			}
		})
		s.stop()
		if copies := strings.Count(text, "# Built-in Types"); err != nil || copies < times {
			return errors.Join(err, fmt.Errorf("%s: %d of %d copies were read", name, copies, times))
		}
		if costs = append(costs, cost{spent.took, spent.peak - idle}); times == 1 {
			continue
		}
		slower, larger := costs[1].took.Seconds()/costs[0].took.Seconds(), float64(costs[1].peak)/float64(costs[0].peak)
		if err := spent.judge(name, fmt.Sprintf("%.1f times the time, and %.1f times the memory beyond an idle server's", slower, larger), ""); err != nil || max(slower, larger) > mark {
			return errors.Join(err, fmt.Errorf("%s costs too much: the mark is %d times", name, mark))
		}
	}
	return nil
}
