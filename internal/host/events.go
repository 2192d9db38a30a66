package host

import (
	"slices"
	"sync"

	"wraith/internal/engine"
	"wraith/internal/web/wtf8"
)

const (
	// maxEventsPerKind is per kind, so that a flood of errors cannot push out a download.
	maxEventsPerKind = 1000
	maxConsoleLines  = 1000
	maxEventText     = 8 << 10
)

type eventLog struct {
	mu      sync.Mutex
	queue   []engine.Event
	queued  map[engine.EventKind]int
	console []engine.Event
}

// Report implements engine.Host.
func (h *Host) Report(event engine.Event) {
	if event.Kind == engine.TabClosed {
		h.forgetTab(event.Tab)
	} else if event.Kind == engine.Navigated {
		h.storage.takeRemoved()
	} else if event.Kind == engine.TabOpened && event.Opener != 0 {
		h.copySessionStorage(event.Opener, event.Tab)
	}
	event.Text, event.URL, event.Level = clip(h.secrets.Hide(event.Text)), clip(h.secrets.Hide(event.URL)), clip(event.Level)
	log := &h.events
	log.mu.Lock()
	defer log.mu.Unlock()
	switch event.Kind {
	case engine.Navigated, engine.TabClosed:
		log.console = slices.DeleteFunc(log.console, func(line engine.Event) bool { return line.Tab == event.Tab })
	case engine.Console, engine.UncaughtError, engine.ScriptStopped, engine.RequestFailed, engine.MissingAPI:
		if log.console = append(log.console, event); len(log.console) > maxConsoleLines {
			log.console = log.console[1:]
		}
	}
	if event.Kind == engine.Console || log.queued[event.Kind] >= maxEventsPerKind {
		return
	}
	if log.queued == nil {
		log.queued = map[engine.EventKind]int{}
	}
	log.queued[event.Kind]++
	log.queue = append(log.queue, event)
}

// Drain returns what was reported since the last Drain, in order, without Console events.
func (h *Host) Drain() []engine.Event {
	log := &h.events
	log.mu.Lock()
	defer log.mu.Unlock()
	events := log.queue
	log.queue, log.queued = nil, nil
	return events
}

// Console returns the latest messages and faults of the documents that the tabs now show, in order.
func (h *Host) Console() []engine.Event {
	h.events.mu.Lock()
	defer h.events.mu.Unlock()
	return slices.Clone(h.events.console)
}

func clip(text string) string {
	if len(text) <= maxEventText {
		return text
	}
	return wtf8.Clip(text, maxEventText) + " (cut)"
}
