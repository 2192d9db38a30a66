package windowapi

import (
	"time"

	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/bindings/settings"
	"wraith/internal/web/eventloop"
	"wraith/internal/web/js"
)

// https://html.spec.whatwg.org/#windoworworkerglobalscope-mixin
var _ = idl.Partial(func() []idl.Member {
	clearTimer := func(r *idl.Realm, call *js.Call) (js.Value, error) {
		return js.Undefined, scheduleOf(r).cancel(r, timers, call)
	}
	return []idl.Member{
		idl.Method("setTimeout", func(r *idl.Realm, call *js.Call) (js.Value, error) { return setTimer(r, call, false) }).Length(1),
		idl.Method("setInterval", func(r *idl.Realm, call *js.Call) (js.Value, error) { return setTimer(r, call, true) }).Length(1),
		idl.Method("clearTimeout", clearTimer),
		idl.Method("clearInterval", clearTimer),
		idl.Method("requestAnimationFrame", requestFrame),
		idl.Method("cancelAnimationFrame", func(r *idl.Realm, call *js.Call) error { return scheduleOf(r).cancel(r, frames, call) }).Length(1),
		idl.Method("queueMicrotask", func(r *idl.Realm, callback *idl.Callback) {
			r.Agent.QueueMicrotask(func() {
				callback.Run(nil)
				callback.Release()
			})
		}),
		idl.Method("reportError", func(r *idl.Realm, thrown js.Value) { r.Report(r.JS.Throw(thrown)) }),
	}
}, "Window", "WorkerGlobalScope")

// https://w3c.github.io/requestidlecallback/
var _ = idl.Partial(func() []idl.Member {
	return []idl.Member{
		idl.Method("requestIdleCallback", requestIdleCallback),
		idl.Method("cancelIdleCallback", func(r *idl.Realm, call *js.Call) error { return scheduleOf(r).cancel(r, idlers, call) }).Length(1),
	}
}, "Window")

// The kinds of callback, each of which has numbers of its own.
const (
	timers = iota
	frames
	idlers
)

// schedule holds what cancels each of a realm's waiting callbacks.
type schedule [idlers + 1]struct {
	last    int
	waiting map[int]func()
}

func scheduleOf(r *idl.Realm) *schedule {
	return idl.Attached(r, func() *schedule { return new(schedule) })
}

func (s *schedule) nextID(kind int) int {
	if s[kind].waiting == nil {
		s[kind].waiting = map[int]func(){}
	}
	s[kind].last++
	return s[kind].last
}

func (s *schedule) cancel(r *idl.Realm, kind int, call *js.Call) error {
	id, err := idl.Convert[int](r, call.Arg(0), "")
	if stop := s[kind].waiting[id]; stop != nil {
		delete(s[kind].waiting, id)
		stop()
	}
	return err
}

// setTimer implements https://html.spec.whatwg.org/#timer-initialisation-steps.
func setTimer(r *idl.Realm, call *js.Call, repeat bool) (js.Value, error) {
	run, release, err := timerHandler(r, call)
	if err != nil {
		return js.Undefined, err
	}
	delay, err := idl.Convert[int](r, call.Arg(1), "")
	if err != nil {
		return js.Undefined, err
	}
	s := scheduleOf(r)
	id := s.nextID(timers)
	var timer *eventloop.Timer
	timer = r.Scope.SetTimer(time.Duration(delay)*time.Millisecond, repeat, func() {
		if run(); !repeat || !r.CanRun() {
			timer.Stop()
			delete(s[timers].waiting, id)
			release()
		}
	})
	s[timers].waiting[id] = func() {
		timer.Stop()
		release()
	}
	return js.Int(id), nil
}

func timerHandler(r *idl.Realm, call *js.Call) (run, release func(), err error) {
	if !r.JS.IsFunction(call.Arg(0)) {
		source, err := r.JS.ToString(call.Arg(0))
		if err == nil && settings.Of(r).CheckEval() != nil {
			source = ""
		}
		return func() {
			r.Run(func() error {
				_, err := r.JS.Eval(source, scriptName(r))
				return err
			})
		}, func() {}, err
	}
	callback := r.NewCallback(call.Arg(0))
	var args []any
	for _, arg := range call.Args(2) {
		args = append(args, r.JS.Keep(arg))
	}
	return func() { callback.Run(r.JS.Global(), args...) }, callback.Release, nil
}

func scriptName(r *idl.Realm) string {
	if r.Document == nil {
		return ""
	}
	return r.Document.URL.String()
}

func requestFrame(r *idl.Realm, callback *idl.Callback) int {
	s := scheduleOf(r)
	id := s.nextID(frames)
	s[frames].waiting[id] = r.Scope.RequestFrame(func(now time.Time) {
		delete(s[frames].waiting, id)
		callback.Run(nil, r.Since(now))
		callback.Release()
	}).Cancel
	return id
}

const (
	// idleDelay is how long after its request a callback runs, by when the tasks that were queued have.
	idleDelay = time.Millisecond
	// idlePeriod is the longest that the standard allows.
	idlePeriod = 50.0
)

type idleDeadline struct {
	Wrapper any
	end     float64
}

// https://w3c.github.io/requestidlecallback/#the-idledeadline-interface
var _ = idl.Interface[*idleDeadline]("IdleDeadline", "", func() []idl.Member {
	return []idl.Member{
		idl.Method("timeRemaining", func(r *idl.Realm, d *idleDeadline) float64 { return max(0, d.end-r.Now()) }),
		idl.Getter("didTimeout", func(*idleDeadline) bool { return false }),
	}
})

func requestIdleCallback(r *idl.Realm, callback *idl.Callback, _ struct{ Timeout uint32 }) int {
	s := scheduleOf(r)
	id := s.nextID(idlers)
	s[idlers].waiting[id] = r.Scope.SetTimer(idleDelay, false, func() {
		delete(s[idlers].waiting, id)
		callback.Run(nil, &idleDeadline{end: r.Now() + idlePeriod})
		callback.Release()
	}).Stop
	return id
}
