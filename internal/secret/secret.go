// Package secret finds known secrets in text, however they are encoded, and puts a mark in their place. It imports engine
// and web/ascii.
package secret

import (
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"wraith/internal/engine"
)

// Mark stands for a secret.
const Mark = "[secret]"

// Set holds secrets. The zero Set and a nil one are empty, and cost nothing. It is safe for concurrent use.
//
// Only a whole secret is found. If a part were, whoever can have text shown could guess the rest
// a character at a time. So text must be hidden before it is cut.
type Set struct {
	adding sync.Mutex
	index  atomic.Pointer[index]
}

// index is immutable.
type index struct {
	values  []value
	byFirst [256][]*pattern // by the bytes that they can start with
	longest int             // that a match can be
}

type value struct {
	text   string
	chosen bool
}

// Add has a text hidden from now on.
func (s *Set) Add(text string) { s.add(value{text, false}) }

// AddChosen is Add for a text that the reader of the hidden text chose. It never counts where it overlaps
// another secret, or the reader could choose what stands before that and guess how it goes on.
func (s *Set) AddChosen(text string) { s.add(value{text, true}) }

func (s *Set) add(v value) {
	s.adding.Lock()
	defer s.adding.Unlock()
	var next index
	if last := s.index.Load(); last != nil {
		next = *last
	}
	if v.text == "" || slices.Contains(next.values, v) {
		return
	}
	next.values = append(slices.Clip(next.values), v)
	for _, p := range patternsOf(v.text) {
		p.chosen = v.chosen
		next.longest = max(next.longest, p.longest())
		for _, spelling := range p.steps[0] {
			if starters := next.byFirst[spelling[0]]; !slices.Contains(starters, p) {
				next.byFirst[spelling[0]] = append(slices.Clip(starters), p)
			}
		}
	}
	s.index.Store(&next)
}

// Empty reports whether there is nothing to hide.
func (s *Set) Empty() bool { return s == nil || s.index.Load() == nil }

// Len returns the number of secrets.
func (s *Set) Len() int {
	if s.Empty() {
		return 0
	}
	return len(s.index.Load().values)
}

// span is where a secret lies in a text.
type span struct{ start, end int }

// find returns the spans in order, with those that overlap joined.
func (s *Set) find(text string) (spans []span) {
	if s.Empty() {
		return nil
	}
	var chosen []span
	byFirst := &s.index.Load().byFirst
	for i := range len(text) {
		for _, p := range byFirst[text[i]] {
			switch found, ok := p.matchAt(text, i); {
			case ok && p.chosen:
				chosen = append(chosen, found)
			case ok:
				spans = join(spans, found)
			}
		}
	}
	if chosen == nil {
		return spans
	}
	chosen = slices.DeleteFunc(chosen, func(c span) bool {
		next, _ := slices.BinarySearchFunc(spans, c.start+1, func(other span, end int) int { return other.end - end })
		return next < len(spans) && spans[next].start < c.end
	})
	all := slices.Concat(chosen, spans)
	slices.SortFunc(all, func(a, b span) int { return a.start - b.start })
	spans = nil
	for _, found := range all {
		spans = join(spans, found)
	}
	return spans
}

func join(spans []span, found span) []span {
	for len(spans) > 0 && spans[len(spans)-1].end > found.start {
		last := spans[len(spans)-1]
		found, spans = span{min(last.start, found.start), max(last.end, found.end)}, spans[:len(spans)-1]
	}
	return append(spans, found)
}

// In reports whether a text holds a secret.
func (s *Set) In(text string) bool { return s.find(text) != nil }

// Hide returns a text with Mark for each secret in it.
func (s *Set) Hide(text string) string { return replace(text, s.find(text)) }

func replace(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, found := range spans {
		out.WriteString(text[done:found.start])
		out.WriteString(Mark)
		done = found.end
	}
	return out.String() + text[done:]
}

// HideInError is Hide for the message of an error, which keeps its cause.
func (s *Set) HideInError(err error) error {
	if err == nil || s.Empty() || !s.In(err.Error()) {
		return err
	}
	if cause, ok := errors.AsType[engine.Cause](err); ok {
		return cause.With("%s", s.Hide(err.Error()))
	}
	return errors.New(s.Hide(err.Error()))
}

// Reader is Hide for a stream.
func (s *Set) Reader(in io.Reader) io.Reader {
	if s.Empty() {
		return in
	}
	return &reader{set: s, in: in}
}

type reader struct {
	set   *Set
	in    io.Reader
	held  string // may hold the start of a secret
	ready string
	err   error
}

func (r *reader) Read(into []byte) (int, error) {
	for r.ready == "" && r.err == nil {
		r.refill()
	}
	if r.ready == "" {
		return 0, r.err
	}
	n := copy(into, r.ready)
	r.ready = r.ready[n:]
	return n, nil
}

func (r *reader) refill() {
	margin := r.set.index.Load().longest
	size := int64(max(256<<10, 4*margin))
	piece, err := io.ReadAll(io.LimitReader(r.in, size))
	if r.err = err; err == nil && int64(len(piece)) < size {
		r.err = io.EOF
	}
	text := r.held + string(piece)
	spans, cut := r.set.find(text), len(text)
	if r.err == nil {
		cut -= margin
	}
	spans = slices.DeleteFunc(spans, func(found span) bool { return found.start >= cut })
	if len(spans) > 0 {
		cut = max(cut, spans[len(spans)-1].end)
	}
	r.ready, r.held = replace(text[:cut], spans), text[cut:]
}
