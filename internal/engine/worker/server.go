package worker

import (
	"context"
	"io"
	"os"
	"os/signal"
	"sync"
	"time"
	"weak"

	"wraith/internal/engine"
	"wraith/internal/footprint"
)

// inner is the engine that a worker runs.
type inner interface {
	engine.Engine
	// ScriptTime is how long the running script has run, or zero. Any goroutine may ask.
	ScriptTime() time.Duration
}

type newInner func(host engine.Host, settings engine.Settings, firstNode engine.NodeID) inner

// server is a worker's end of the link.
type server struct {
	*link
	create   newInner
	watchdog watchdog
	tidier   footprint.Tidier

	mu       sync.Mutex
	engines  map[uint32]inner
	calls    map[uint64]context.CancelFunc
	inflows  map[uint64]*inflow
	lastView sentView
}

type sentView struct {
	engine uint32
	tab    engine.TabID
	view   weak.Pointer[engine.View]
}

// becomeWorker serves the host on stdin and stdout, and exits when the host is gone. Its loop never
// waits for a page, so it sees the pipe close however the host ended, on every system.
func becomeWorker(create newInner) {
	signal.Ignore(os.Interrupt) // a terminal sends it to us too, but the host decides
	in, out := adoptProcess()
	os.Stdout = os.Stderr
	s := &server{
		link: newLink(in, out, 1), create: create,
		engines: map[uint32]inner{}, calls: map[uint64]context.CancelFunc{}, inflows: map[uint64]*inflow{},
	}
	s.watchdog.resident = residentMeter()
	footprint.MakeRoomForPages()
	footprint.ReleaseStartupCode()
	_, _ = confine() // as far as it goes; Sandbox tells a person
	_, err := io.WriteString(out, greeting)
	// An init function is bound to the main thread, to which every message would have to be handed over.
	go func() {
		for err == nil {
			var m *message
			if m, err = s.receive(); err == nil {
				s.dispatch(m)
			}
		}
		os.Exit(0)
	}()
	select {}
}

func (s *server) dispatch(m *message) {
	switch m.kind {
	case reply:
		s.deliver(m)
	case openEngine:
		var settings engine.Settings
		var firstNode engine.NodeID
		m.read(&settings, &firstNode)
		created := s.create(proxyHost{s, m.engine}, settings, firstNode)
		s.watchdog.watch(created, settings)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.engines[m.engine] = created
	case bodyPiece:
		s.mu.Lock()
		flow := s.inflows[m.id]
		s.mu.Unlock()
		if flow != nil {
			flow.add(next[piece](m))
		}
	case cancel:
		s.mu.Lock()
		defer s.mu.Unlock()
		if stop := s.calls[m.id]; stop != nil {
			stop()
		}
	default:
		s.startCall(m)
	}
}

func (s *server) startCall(m *message) {
	var limit time.Duration
	var tab engine.TabID
	m.read(&limit, &tab)
	var ctx context.Context
	var stop context.CancelFunc
	if limit > 0 {
		ctx, stop = context.WithTimeout(context.Background(), limit)
	} else {
		ctx, stop = context.WithCancel(context.Background())
	}
	s.mu.Lock()
	target := s.engines[m.engine]
	s.calls[m.id] = stop
	s.mu.Unlock()
	var to engine.Navigation
	if m.kind == callNavigate && m.read(&to) && to.Response != nil {
		flow := s.newInflow(m.head) // before its next piece is read
		flow.add(next[piece](m))
		to.Response.Body = flow
	}
	s.tidier.Begin()
	go func() {
		defer stop()
		result, err := s.run(ctx, m, target, tab, to)
		s.mu.Lock()
		delete(s.calls, m.id)
		s.mu.Unlock()
		if err == nil {
			err = s.send(head{reply, m.engine, m.id}, failure{}, result)
		}
		if err != nil {
			s.noteView(m.engine, tab, nil)
			s.post(head{reply, m.engine, m.id}, failureOf(err))
		}
		s.tidier.End()
	}()
}

func (s *server) run(ctx context.Context, m *message, target inner, tab engine.TabID, to engine.Navigation) (any, error) {
	switch m.kind {
	case callNavigate:
		return target.Navigate(ctx, tab, to)
	case callSnapshot:
		view, err := target.Snapshot(ctx, tab)
		if err == nil && !s.noteView(m.engine, tab, view) {
			view = nil
		}
		return view, err
	case callExecute:
		return target.Execute(ctx, tab, next[engine.Action](m))
	case callQuery:
		return target.Query(ctx, tab, next[engine.Query](m))
	case callEvaluate:
		return target.Evaluate(ctx, tab, next[string](m))
	case callSource:
		return target.Source(ctx, tab)
	case callURL:
		return target.URL(ctx, tab)
	case callScreenshot:
		return target.Screenshot(ctx, tab, next[engine.Shot](m))
	}
	s.mu.Lock()
	delete(s.engines, m.engine)
	s.mu.Unlock()
	defer s.watchdog.unwatch(target)
	return struct{}{}, target.Close()
}

// noteView records the View that the host is sent for a tab, and reports whether it is another than before.
func (s *server) noteView(number uint32, tab engine.TabID, view *engine.View) (isNew bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := s.lastView
	s.lastView = sentView{number, tab, weak.Make(view)}
	return last != s.lastView
}

// next reads the next value of a message from the host, which a worker trusts.
func next[T any](m *message) (value T) {
	m.read(&value)
	return value
}

func (s *server) newInflow(from head) *inflow {
	flow := &inflow{server: s, from: from}
	flow.arrived.L = &flow.mu
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inflows[from.id] = flow
	return flow
}

func (s *server) forgetInflow(id uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.inflows, id)
}
