package main

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// neutralPath is a page that shares nothing with any workload but its origin.
const neutralPath = "/neutral/"

// round is one run of a workload on a subject.
type round struct {
	subject
	ctx             context.Context
	work            workload
	origin, scratch string
	results         *report
}

func (r round) url() string { return r.origin + r.work.path }

func (r round) record(table, row string, sample float64) {
	r.results.add(table, row, r.name, sample)
	if table == timeTable {
		r.results.include(r.work.set, row)
	}
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// onServer gives use a server of its own, with nothing cached.
func (r round) onServer(use func(*client) error) error {
	c, err := r.start(r.ctx, r.scratch)
	if err != nil {
		return err
	}
	defer c.close()
	return use(c)
}

// pause opens an unrelated page, and lets the server come to rest there.
func (r round) pause(c *client) error {
	err := c.do(r.ctx, r.open(r.origin+neutralPath), r.snapshot())
	c.awaitRest()
	return err
}

// step times calls and then a snapshot, which must show some texts and lack others.
func (r round) step(c *client, row string, since time.Time, shows, gone []string, calls ...call) error {
	c.received = 0
	if err := c.do(r.ctx, calls...); err != nil {
		return err
	}
	snapshot, err := c.call(r.ctx, r.snapshot())
	// At its fastest settings the peer does not wait for a page's requests, so it may look again.
	for err == nil && r.name == peerName && check(snapshot, shows, gone) != nil && time.Since(since) < 10*time.Second {
		snapshot, err = c.call(r.ctx, r.snapshot())
	}
	if err != nil {
		return err
	}
	elapsed := time.Since(since)
	if err := check(snapshot, shows, gone); err != nil {
		return err
	}
	r.record(timeTable, row, milliseconds(elapsed))
	r.record(sizeTable, row, float64(c.received)/1000)
	return nil
}

// timeStart times the start of the server together with its first page.
func timeStart(r round) error {
	started := time.Now()
	return r.onServer(func(c *client) error {
		return r.step(c, r.work.name, started, r.work.shows, nil, r.open(r.url()))
	})
}

// timeVisits times a first visit, a repeat visit and the actions, and then weighs the server.
func timeVisits(r round) error {
	w := r.work
	return r.onServer(func(c *client) error {
		for _, which := range []string{"first visit", "repeat visit"} {
			if err := r.pause(c); err != nil {
				return err
			}
			if err := r.step(c, w.name+", "+which, time.Now(), w.shows, nil, r.open(r.url())); err != nil {
				return err
			}
		}
		if len(w.actions) > 0 {
			calls := make([]call, len(w.actions))
			for i, a := range w.actions {
				calls[i] = r.act(a)
			}
			if err := r.step(c, fmt.Sprintf("%s, %d actions", w.name, len(calls)), time.Now(), w.after, w.gone, calls...); err != nil {
				return err
			}
		}
		if bytes := treeMemory(c.pid); bytes > 0 {
			r.record(memoryTable, w.name, float64(bytes)/1e6)
		}
		return nil
	})
}

func check(snapshot string, shows, gone []string) error {
	for _, text := range shows {
		if !strings.Contains(snapshot, text) {
			return fmt.Errorf("the snapshot lacks %q:\n%.600s", text, snapshot)
		}
	}
	for _, text := range gone {
		if strings.Contains(snapshot, text) {
			return fmt.Errorf("the snapshot still has %q:\n%.600s", text, snapshot)
		}
	}
	return nil
}
