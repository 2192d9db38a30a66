package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"wraith/internal/engine/chrome/process"
	"wraith/internal/testapps"
)

const (
	campfirePath = "/campfire-commerce/"
	// campfireLoads is how many loads in a row make one sample.
	campfireLoads   = 20
	furtherSessions = 10
)

// campfireShows are the product's price, a related product and a review, which all come from requests of its script.
var campfireShows = []string{"$244.99", "Outdoor Odyssey Sleeping Bag", "I recently took the Nomad Backpack"}

// campfireWorkloads are those on the shop page in a checkout of github.com/lightpanda-io/demo.
func campfireWorkloads(checkout string) []workload {
	page := workload{name: "Campfire", path: campfirePath, shows: campfireShows, needsScripts: true}
	anew, further := page, page
	anew.name, anew.measure = "Campfire, a new session each time", func(r round) error {
		if r.name == peerName {
			return timeNewContexts(r, checkout)
		}
		return timeNewSessions(r)
	}
	further.name, further.measure = "Campfire, each further session", weighFurtherSessions
	return []workload{page, anew, further}
}

// openInNewSession leaves the session open.
func openInNewSession(r round, c *client, name string) error {
	if err := c.do(r.ctx, call{"browse_session_create", args{"name": name}}); err != nil {
		return err
	}
	snapshot, err := c.call(r.ctx, call{"browse_navigate", args{"url": r.url(), "session": name}})
	if err != nil {
		return err
	}
	return check(snapshot, r.work.shows, nil)
}

func timeNewSessions(r round) error {
	return r.onServer(func(c *client) error {
		c.awaitRest()
		started := time.Now()
		for range campfireLoads {
			if err := errors.Join(openInNewSession(r, c, "shopper"), c.do(r.ctx, call{"browse_session_close", args{"name": "shopper"}})); err != nil {
				return err
			}
		}
		r.record(timeTable, r.work.name, milliseconds(time.Since(started))/campfireLoads)
		return nil
	})
}

func weighFurtherSessions(r round) error {
	if r.name == peerName {
		return nil
	}
	return r.onServer(func(c *client) error {
		if err := c.do(r.ctx, r.open(r.url())); err != nil {
			return err
		}
		before := treeMemory(c.pid)
		for i := range furtherSessions {
			if err := openInNewSession(r, c, strconv.Itoa(i)); err != nil {
				return err
			}
		}
		r.record(memoryTable, r.work.name, float64(treeMemory(c.pid)-before)/furtherSessions/1e6)
		return nil
	})
}

// timeNewContexts runs the checkout's own Playwright script, which loads and checks the page in a new context each time.
func timeNewContexts(r round, checkout string) error {
	modules, modulesErr := testapps.NodeModules()
	script, scriptErr := os.ReadFile(filepath.Join(checkout, "playwright", "cdp.js"))
	ctx, stop := context.WithCancel(r.ctx)
	defer stop()
	address, chromeErr := startChrome(ctx, r.scratch)
	if err := errors.Join(modulesErr, scriptErr, chromeErr); err != nil {
		return err
	}
	// The script gives up on a page after 100 ms, which Chrome does not always meet on a small machine.
	patient := strings.ReplaceAll(string(script), "timeout: 100}", "timeout: 10000}")
	node := exec.CommandContext(ctx, "node", "--input-type=module", "-e", patient)
	node.Dir = filepath.Dir(modules)
	node.Env = append(os.Environ(), "BROWSER_ADDRESS="+address, "BASE_URL="+r.origin, fmt.Sprint("RUNS=", campfireLoads))
	output, err := node.CombinedOutput()
	found := regexp.MustCompile(`avg run duration \(ms\) (\d+)`).FindSubmatch(output)
	if err != nil || found == nil {
		return fmt.Errorf("the script failed (%w): %s", err, output)
	}
	mean, err := strconv.ParseFloat(string(found[1]), 64)
	r.record(timeTable, r.work.name, mean)
	return err
}

// startChrome returns the DevTools address of a Chrome that has come to rest, and that ends with ctx.
func startChrome(ctx context.Context, scratch string) (string, error) {
	path, findErr := process.Find()
	profile, profileErr := os.MkdirTemp(scratch, "chrome")
	if err := errors.Join(findErr, profileErr); err != nil {
		return "", err
	}
	chrome := exec.CommandContext(ctx, path, append(chromeFlags, "--headless", "--no-sandbox", "--remote-debugging-port=0", "--user-data-dir="+profile)...)
	log, err := chrome.StderrPipe()
	if err == nil {
		err = chrome.Start()
	}
	if err != nil {
		return "", err
	}
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if address, found := strings.CutPrefix(lines.Text(), "DevTools listening on "); found {
			go chrome.Wait() //nolint:errcheck // it is killed
			awaitRest(chrome.Process.Pid)
			return address, log.Close()
		}
	}
	return "", fmt.Errorf("the peer's Chrome ended as it started: %w", chrome.Wait())
}
