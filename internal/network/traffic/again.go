package traffic

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"wraith/internal/engine"
	"wraith/internal/web/httprules"
	"wraith/internal/web/weburl"
)

// When a page moves to another engine, its scripts run again. This file sees to it that what they sent the first
// time does not reach the server twice.

// Answer is a response that a page has received before.
type Answer struct {
	Status int
	Header engine.Header
	Body   []byte
}

// isUnsafeCall says whether a page made the request by itself, and it may have changed something on the server.
func (r *Request) isUnsafeCall() bool {
	return (r.Kind == Fetch || r.Kind == "iframe") && !httprules.IsSafeMethod(r.Method)
}

func (e *Exchange) hasAnswer() bool {
	return e.Status != 0 && (e.ResponseBody != nil || e.Status == http.StatusNoContent || e.unmasked.Get("Location") != "")
}

// callsOf returns the unsafe calls of a tab's document.
func (m *Monitor) callsOf(tab engine.TabID) (calls []Exchange) {
	for _, e := range m.exchanges {
		switch {
		case e.Tab != tab:
		case e.Kind == Document:
			calls = nil
		case e.isUnsafeCall() && !e.Routed:
			calls = append(calls, *e)
		}
	}
	return calls
}

// Unanswered returns an unsafe call of a tab's document that is still under way, or nil.
func (m *Monitor) Unanswered(tab engine.TabID) *Exchange {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, e := range m.callsOf(tab) {
		if !e.hasAnswer() && !e.ended && e.Failure == "" && !operationOf(e.Body).reads() {
			return &e
		}
	}
	return nil
}

// hold keeps back the unsafe calls of a page that may be about to move.
type hold struct {
	tab   engine.TabID
	over  chan struct{}
	moved bool
}

// HoldCalls has AwaitRelease keep back a tab's unsafe calls until release says whether its page has moved.
func (m *Monitor) HoldCalls(tab engine.TabID) (release func(moved bool)) {
	h := &hold{tab: tab, over: make(chan struct{})}
	m.hold.Store(h)
	return func(moved bool) {
		if m.hold.CompareAndSwap(h, nil) {
			h.moved = moved
			close(h.over)
		}
	}
}

// AwaitRelease returns when a request may be sent. It fails if the page has moved, and so will send it from there.
func (m *Monitor) AwaitRelease(ctx context.Context, request Request) error {
	h := m.hold.Load()
	if h == nil || h.tab != request.Tab || !request.isUnsafeCall() || request.Redirected {
		return nil
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-h.over:
	}
	if h.moved {
		return context.Canceled
	}
	return nil
}

// KeepAnswers keeps the unsafe calls of a tab's document for TakeAnswer, until DropAnswers or the tab's next document.
func (m *Monitor) KeepAnswers(tab engine.TabID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.answered == nil {
		m.answered = map[engine.TabID][]Exchange{}
	}
	m.answered[tab] = m.callsOf(tab)
}

// DropAnswers has all that a tab sends from now on count as new.
func (m *Monitor) DropAnswers(tab engine.TabID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.answered, tab)
}

// TakeAnswer looks for a kept call that a request repeats, and uses it up. It returns the answer if the two differ
// at most in generated values, an error if the request must not be sent and has no answer, and neither if it is new.
func (m *Monitor) TakeAnswer(tab engine.TabID, method, url string, body []byte) (*Answer, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	kept := m.answered[tab]
	if len(kept) == 0 {
		return nil, nil
	}
	path, _, _ := strings.Cut(url, "?")
	asked := operationOf(body)
	for rank, repeats := range [...]func(*Exchange) bool{
		func(e *Exchange) bool { return e.URL == url && bytes.Equal(e.Body, body) },
		func(e *Exchange) bool {
			return !asked.reads() && alike(e.URL, url) && alike(string(e.Body), string(body))
		},
		func(e *Exchange) bool {
			earlier, _, _ := strings.Cut(e.URL, "?")
			return !asked.reads() && alike(earlier, path) && (e.Body == nil || body == nil || operationOf(e.Body) == asked)
		},
	} {
		for i, e := range kept {
			if e.Method != method || weburl.OriginOf(e.URL) != weburl.OriginOf(url) || !repeats(&e) {
				continue
			}
			m.answered[tab] = slices.Delete(kept, i, i+1)
			switch {
			case rank < 2 && e.hasAnswer():
				return &Answer{Status: e.Status, Header: e.unmasked, Body: e.ResponseBody}, nil
			case asked.reads():
				return nil, nil
			}
			return nil, fmt.Errorf("not sent, since the page made such a %s before it moved to Chrome: network_response id=%d shows what came of that", method, e.ID)
		}
	}
	return nil, nil
}

// alike reports whether two texts differ only in words that look generated: an ID, a time, a multipart boundary.
func alike(a, b string) bool {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'{}[],;=&?/", r) }
	return slices.EqualFunc(strings.FieldsFunc(a, isSeparator), strings.FieldsFunc(b, isSeparator), func(x, y string) bool {
		return x == y || generated().MatchString(x) && generated().MatchString(y)
	})
}

// generated matches what nobody would have typed or chosen: a boundary, a UUID or a long hexadecimal number, a time
// to the millisecond, and a value of Math.random. Any other difference may ask for another answer.
var generated = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^:?(--.{10,}|[[:xdigit:]-]{32,}|[12]\d{12}|\d{4}-\d\d-\d\dT\d\d(:|%3A)\d\d(:|%3A)\d\d\.\d{3}Z|0\.\w{10,})$`)
})

// operation tells apart the calls of an API that has one URL for all: GraphQL, JSON-RPC, WordPress.
type operation struct{ Query, OperationName, Method, Action string }

func operationOf(body []byte) (op operation) {
	if json.Valid(body) {
		_ = json.Unmarshal(body, &op) // a member of another type names no operation
		if !strings.Contains(op.Query, "{") {
			op.Query = ""
		}
		return op
	}
	form, _ := url.ParseQuery(string(body)) // what parses is enough
	return operation{Method: form.Get("method"), Action: form.Get("action")}
}

// reads says that it is a GraphQL query, which is posted but changes nothing.
func (op operation) reads() bool { return op.Query != "" && !strings.Contains(op.Query, "mutation") }
