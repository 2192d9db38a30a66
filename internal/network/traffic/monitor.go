// Package traffic records a session's requests, whichever engine made them, describes them, and holds the rules
// that block, answer or add to them. It may import engine and the packages of web/ that only parse.
package traffic

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"wraith/internal/engine"
)

const (
	maxExchanges = 1000
	// maxKeptBytes bounds all the bodies together. The oldest go first.
	maxKeptBytes = 16 << 20
	// MaxRequestBody is the largest body of a request that is kept.
	MaxRequestBody = 256 << 10
	maxURLBytes    = 16 << 10
)

// The kinds of request that are not named as their Fetch destination.
const (
	Document = "document"
	Fetch    = "fetch"        // fetch and XMLHttpRequest
	Direct   = "http_request" // the agent's own, without a page
)

// Monitor is safe for concurrent use. Its zero value is ready.
type Monitor struct {
	mu        sync.Mutex
	exchanges []*Exchange
	lastID    int
	kept      int
	routes    []*Route
	answered  map[engine.TabID][]Exchange // see KeepAnswers
	hold      atomic.Pointer[hold]
	extra     map[string]engine.Header // by origin
	signs     signs
}

// Request is a request as it was sent.
type Request struct {
	Tab         engine.TabID
	Kind        string
	Method, URL string
	Header      engine.Header
	Body        []byte
	// Redirected says that an earlier request of the chain led to this one.
	Redirected bool
}

// Exchange is one request, and as much of its response as has come. Credentials in its headers are masked.
type Exchange struct {
	ID int
	Request
	Began time.Time
	// Wait is the time until the response's head, or until the failure.
	Wait    time.Duration
	Routed  bool
	Failure string

	Status         int
	ResponseHeader engine.Header
	// ResponseBody is nil unless it was kept. Load, if set, asks the engine for it.
	ResponseBody []byte
	Load         func(context.Context) ([]byte, error)

	// unmasked is the response's header as it came, for a call that must not be sent twice.
	unmasked engine.Header
	ended    bool
	overflow bool
}

// Record completes an Exchange.
type Record struct {
	monitor  *Monitor
	exchange *Exchange
}

// Begin records a request.
func (m *Monitor) Begin(request Request) Record {
	if len(request.Body) > MaxRequestBody {
		request.Body = nil
	}
	if len(request.URL) > maxURLBytes {
		request.URL = strings.Clone(request.URL[:maxURLBytes])
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.signs.note(request); request.Tab >= FirstSideTab {
		return Record{m, new(Exchange)}
	}
	if request.Kind == Document {
		delete(m.answered, request.Tab)
	}
	request.Header = masked(request.Header)
	m.lastID++
	e := &Exchange{ID: m.lastID, Request: request, Began: time.Now()}
	if len(m.exchanges) == maxExchanges {
		m.dropBodies(m.exchanges[0])
		m.exchanges[0], m.exchanges = nil, m.exchanges[1:]
	}
	m.exchanges = append(m.exchanges, e)
	m.keep(len(request.Body))
	return Record{m, e}
}

func (m *Monitor) keep(size int) {
	m.kept += size
	for i := 0; m.kept > maxKeptBytes; i++ {
		m.dropBodies(m.exchanges[i])
	}
}

func (m *Monitor) dropBodies(e *Exchange) {
	m.kept -= len(e.Body) + len(e.ResponseBody)
	e.Body, e.ResponseBody = nil, nil
}

func (r Record) change(change func(*Exchange)) {
	r.monitor.mu.Lock()
	defer r.monitor.mu.Unlock()
	if all := r.monitor.exchanges; len(all) > 0 && r.exchange.ID >= all[0].ID {
		change(r.exchange)
	}
}

// KeepsBody says whether the response's body is of a kind that is kept: a document, or the answer to a call.
func (r Record) KeepsBody() bool {
	kind := r.exchange.Kind
	return kind == Document || kind == "iframe" || kind == Fetch || kind == Direct
}

// Respond records the head of the response.
func (r Record) Respond(status int, header engine.Header) {
	r.change(func(e *Exchange) {
		e.Status, e.ResponseHeader, e.Wait = status, masked(header), time.Since(e.Began)
		if e.isUnsafeCall() {
			e.unmasked = engine.Header(http.Header(header).Clone())
			delete(e.unmasked, "Set-Cookie") // the jar has them
		}
	})
}

// Finish keeps the whole body of the response, which must not change.
func (r Record) Finish(body []byte) {
	r.change(func(e *Exchange) {
		if e.ResponseBody == nil && len(body) <= maxKeptBytes {
			if e.ResponseBody = body; body == nil {
				e.ResponseBody = []byte{}
			}
			r.monitor.keep(len(body))
		}
	})
}

// EndWith records that no more of the response will come once ctx is done, where that matters: see Unanswered.
func (r Record) EndWith(ctx context.Context) {
	if r.exchange.isUnsafeCall() {
		context.AfterFunc(ctx, func() { r.change(func(e *Exchange) { e.ended = true }) })
	}
}

// FinishLater records how to get a body that is rarely asked for.
func (r Record) FinishLater(load func(context.Context) ([]byte, error)) {
	r.change(func(e *Exchange) { e.Load = load })
}

// Fail records why no response came, unless that is known.
func (r Record) Fail(reason string) {
	r.change(func(e *Exchange) {
		if e.Failure == "" && e.Status == 0 {
			e.Failure, e.Wait = reason, time.Since(e.Began)
		}
	})
}

// Overflow records that the response's body was too large.
func (r Record) Overflow(reason string) {
	r.change(func(e *Exchange) { e.Failure, e.overflow = reason, true })
}

// Overflowed reports whether a tab's document asked for a response that was too large. Chrome would take all of it.
func (m *Monitor) Overflowed(tab engine.TabID) (overflowed bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, e := range m.exchanges {
		if e.Tab == tab {
			overflowed = e.overflow || overflowed && e.Kind != Document
		}
	}
	return overflowed
}

// Answer records what a route made of the request.
func (r Record) Answer(route *Route) {
	r.change(func(e *Exchange) {
		e.Routed = true
		route.Hits++
	})
	if route.Block {
		r.Fail(Blocked)
		return
	}
	r.Respond(route.Status, route.Header)
	r.Finish(route.Body)
}

// Exchanges returns the latest exchanges, the oldest first.
func (m *Monitor) Exchanges() []Exchange {
	m.mu.Lock()
	defer m.mu.Unlock()
	all := make([]Exchange, len(m.exchanges))
	for i, e := range m.exchanges {
		all[i] = *e
	}
	return all
}
