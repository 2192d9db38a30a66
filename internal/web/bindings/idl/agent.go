package idl

import (
	"errors"
	"slices"

	"wraith/internal/engine"
	"wraith/internal/web/dom"
	"wraith/internal/web/js"
)

// Agent is https://html.spec.whatwg.org/#agent: the realms that share a heap and microtasks.
type Agent struct {
	JS  *js.Runtime
	DOM *dom.Agent
	// RealmOf returns the realm of a document with a window, or nil. It may itself be nil.
	RealmOf func(*dom.Document) *Realm
	// Stopped is told why a script was stopped, and the realm that last ran one. It may be nil.
	Stopped func(r *Realm, cause error)

	realms  []*Realm
	entered *Realm
	shared  bool // it has had more than one realm

	reactions     []func()
	reactionDepth int
	rejections    []*rejection // not yet announced
	announced     []*rejection
	checkpointing bool
	cleanups      []func()
}

// NewAgent returns an agent, which closes with its last realm. Its scripts are stopped when they
// need more memory than the limit, or when overdue says so.
func NewAgent(memoryLimit int64, overdue func() bool) *Agent {
	linkOnce.Do(func() {
		link()
		go prepare()
	})
	a := &Agent{}
	a.JS = js.NewRuntime(js.Options{
		MemoryLimit: memoryLimit,
		Interrupt: func() bool {
			if !overdue() {
				return false
			}
			if c := a.JS.Caller(); c != nil {
				a.entered = RealmOf(c)
			}
			return true
		},
		Rejected: a.trackRejection,
		Stopped: func(cause error) {
			a.reactions, a.reactionDepth = nil, 0
			if a.Stopped != nil {
				a.Stopped(a.entered, cause)
			}
		},
		Panicked: func(report string) {
			a.entered.Tell(engine.Event{Kind: engine.UncaughtError, Text: "Wraith failed while serving a script; please report this: " + report})
		},
	})
	a.DOM = &dom.Agent{QueueMicrotask: a.QueueMicrotask}
	return a
}

// Realms returns the realms that are open.
func (a *Agent) Realms() []*Realm { return a.realms }

// Incumbent returns the realm of the innermost script on the stack, or else fallback.
func (a *Agent) Incumbent(fallback *Realm) *Realm {
	if c := a.JS.Caller(); c != nil {
		return RealmOf(c)
	}
	return fallback
}

func (a *Agent) remove(r *Realm) {
	a.realms = slices.DeleteFunc(a.realms, func(other *Realm) bool { return other == r })
	if len(a.realms) == 0 {
		a.JS.Close()
	} else if a.entered == r {
		a.entered = a.realms[0]
	}
}

// QueueMicrotask queues a microtask.
func (a *Agent) QueueMicrotask(run func()) {
	if !a.JS.Closed() {
		a.realms[0].JS.QueueJob(run)
	}
}

// Checkpoint implements https://html.spec.whatwg.org/#perform-a-microtask-checkpoint, unless a
// script is running.
func (a *Agent) Checkpoint() {
	if a.JS.Running() || a.checkpointing || a.JS.Closed() {
		return
	}
	a.checkpointing = true
	depth := a.reactionDepth
	a.reactionDepth = 0
	a.JS.RunJobs()
	a.checkpointing, a.reactionDepth = false, depth
	a.announceRejections()
	for _, steps := range a.cleanups {
		steps()
	}
	a.cleanups = nil
}

// AfterCheckpoint has steps, which run no script, run at the end of the next microtask checkpoint.
func (a *Agent) AfterCheckpoint(steps func()) { a.cleanups = append(a.cleanups, steps) }

// endTask also frees the values that Go code made outside any scope.
func (a *Agent) endTask() {
	a.Checkpoint()
	if !a.JS.Running() {
		a.JS.Leave(0)
	}
}

// Enqueue has a custom element reaction run before the script that caused it goes on, or in a
// microtask if no script did: https://html.spec.whatwg.org/#custom-element-reactions-stack.
func (a *Agent) Enqueue(reaction func()) {
	if a.reactionDepth == 0 {
		a.QueueMicrotask(reaction)
	} else {
		a.reactions = append(a.reactions, reaction)
	}
}

// React runs steps, and then the reactions that they enqueued. Every member of an interface does so.
func (a *Agent) React(steps func()) {
	mark := a.beginReactions()
	steps()
	a.endReactions(mark)
}

type reactionMark struct{ queued, depth int }

func (a *Agent) beginReactions() reactionMark {
	a.reactionDepth++
	return reactionMark{len(a.reactions), a.reactionDepth - 1}
}

func (a *Agent) endReactions(mark reactionMark) {
	if len(a.reactions) > mark.queued {
		for i := mark.queued; i < len(a.reactions); i++ {
			a.reactions[i]()
		}
		kept := min(mark.queued, len(a.reactions))
		clear(a.reactions[kept:])
		a.reactions = a.reactions[:kept]
	}
	a.reactionDepth = mark.depth
}

// Stopped says whether an error ended a script for good, so that nothing should be reported for it.
func Stopped(err error) bool { return errors.Is(err, js.ErrStopped) }
