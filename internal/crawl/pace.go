package crawl

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"wraith/internal/web/weburl"
)

const (
	// DefaultRate is the most pages a second from a host that is not this machine.
	DefaultRate = 5
	// longestPause bounds what Retry-After can ask for, and longestGap what Crawl-delay can.
	longestPause = time.Hour
	longestGap   = time.Minute
)

// hosts holds the pace of each host, and the robots.txt of each origin.
type hosts struct {
	rate float64
	// sharers is how many processes share the rate.
	sharers atomic.Int64

	mu     sync.Mutex
	paces  map[string]*pace
	robots map[string]*robotsSlot
}

// pace spaces the requests to one host.
type pace struct {
	hosts *hosts

	mu sync.Mutex
	// gap is the least time between requests, and penalty what is added since the host asked for less.
	gap, penalty time.Duration
	last, resume time.Time
}

func (h *hosts) of(url *weburl.URL) *pace {
	h.mu.Lock()
	defer h.mu.Unlock()
	name := strings.TrimPrefix(url.Host(), "www.")
	if h.paces[name] == nil {
		if h.paces == nil {
			h.paces = map[string]*pace{}
		}
		p := &pace{hosts: h}
		if h.rate > 0 {
			p.gap = time.Duration(float64(time.Second) / h.rate)
		} else if !weburl.IsLoopback(url.Hostname()) {
			p.gap = time.Second / DefaultRate
		}
		h.paces[name] = p
	}
	return h.paces[name]
}

// pause returns the longest wait that a host has asked for and that is not over.
func (h *hosts) pause() (longest time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, p := range h.paces {
		p.mu.Lock()
		longest = max(longest, time.Until(p.resume))
		p.mu.Unlock()
	}
	return longest
}

// wait returns when it is the caller's turn.
func (p *pace) wait(ctx context.Context) error {
	for {
		p.mu.Lock()
		gap := p.gap*time.Duration(max(p.hosts.sharers.Load(), 1)) + p.penalty
		delay := max(time.Until(p.last.Add(gap)), time.Until(p.resume))
		if delay <= 0 {
			p.last = time.Now()
		}
		p.mu.Unlock()
		if err := sleep(ctx, delay); err != nil || delay <= 0 {
			return err
		}
	}
}

// slowDown stops all requests for a time, and spaces the later ones more widely.
func (p *pace) slowDown(pause time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Now().After(p.resume) { // the requests that were under way together count once
		p.penalty = min(max(2*p.penalty, p.gap, 50*time.Millisecond), longestGap)
	}
	if resume := time.Now().Add(min(max(pause, firstBackOff), longestPause)); resume.After(p.resume) {
		p.resume = resume
	}
}

func (p *pace) speedUp() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.penalty = p.penalty * 19 / 20; p.penalty < time.Millisecond {
		p.penalty = 0
	}
}

func (p *pace) atLeast(gap time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.gap = max(p.gap, gap)
}

func sleep(ctx context.Context, delay time.Duration) error {
	if delay > 0 {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
