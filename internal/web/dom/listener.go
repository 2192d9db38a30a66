package dom

import "slices"

// EventTarget is anything that events are dispatched at. Types other than Node embed Listeners.
type EventTarget interface {
	// EventListeners returns the target's listeners. Unless create is set, it may return nil for none.
	EventListeners(create bool) *Listeners
}

// Nested is an EventTarget other than a Node whose events propagate, such as an IndexedDB request.
type Nested interface {
	// EventParent returns the next target of the path, or nil.
	EventParent() EventTarget
}

// Callback is the callback of a listener.
type Callback interface {
	// HandleEvent reports its own exceptions.
	HandleEvent(event *Event)
	// Same reports whether other stands for the same function or object.
	Same(other Callback) bool
	// Release is called once, when the callback is no longer listed, possibly from within HandleEvent.
	Release()
}

// Listener is https://dom.spec.whatwg.org/#concept-event-listener.
type Listener struct {
	Type                   string
	Callback               Callback // nil in an event handler whose source is not compiled
	Capture, Once, Passive bool

	handler bool // it stands for an event handler such as onclick
	removed bool
	source  string
	element *Node // whose attribute holds the source, until that is compiled
}

// Listeners is an event listener list. Its methods for reading accept nil.
type Listeners struct {
	// Wrapper belongs to the bindings, in a target that embeds Listeners.
	Wrapper any
	// list is replaced, never shifted, so that a dispatch can go on with the slice that it began with.
	list []*Listener
}

// EventListeners implements EventTarget.
func (l *Listeners) EventListeners(bool) *Listeners { return l }

// EventListeners implements EventTarget.
func (n *Node) EventListeners(create bool) *Listeners {
	if n.rare == nil && !create {
		return nil
	}
	return &n.ensureRare().listeners
}

// All returns the listeners, for reading only.
func (l *Listeners) All() []*Listener {
	if l == nil {
		return nil
	}
	return l.list
}

// Has reports whether there is a listener for any of the types.
func (l *Listeners) Has(types ...string) bool {
	return slices.ContainsFunc(l.All(), func(listener *Listener) bool { return slices.Contains(types, listener.Type) })
}

// Find returns the listener that addEventListener added with these arguments, or nil.
func (l *Listeners) Find(eventType string, callback Callback, capture bool) *Listener {
	for _, listener := range l.All() {
		if listener.Type == eventType && listener.Capture == capture && !listener.handler && listener.Callback.Same(callback) {
			return listener
		}
	}
	return nil
}

// Add adds a listener. If its like is there already, it releases the callback and returns false.
func (l *Listeners) Add(listener *Listener) bool {
	if l.Find(listener.Type, listener.Callback, listener.Capture) != nil {
		listener.Callback.Release()
		return false
	}
	l.list = append(l.list, listener)
	return true
}

// Remove removes a listener, which may be nil or removed already.
func (l *Listeners) Remove(listener *Listener) {
	if at := slices.Index(l.All(), listener); at >= 0 {
		l.list = slices.Concat(l.list[:at], l.list[at+1:])
		listener.removed = true
		listener.setCallback(nil)
	}
}

// Clear removes every listener and event handler.
func (l *Listeners) Clear() {
	for _, listener := range l.All() {
		listener.removed = true
		listener.setCallback(nil)
		l.list = nil
	}
}

func (listener *Listener) setCallback(callback Callback) {
	old := listener.Callback
	listener.Callback, listener.source, listener.element = callback, "", nil
	if old != nil {
		old.Release()
	}
}

func (l *Listeners) findHandler(eventType string) *Listener {
	for _, listener := range l.All() {
		if listener.handler && listener.Type == eventType {
			return listener
		}
	}
	return nil
}

func (l *Listeners) ensureHandler(eventType string) *Listener {
	listener := l.findHandler(eventType)
	if listener == nil {
		listener = &Listener{Type: eventType, handler: true}
		l.list = append(l.list, listener)
	}
	return listener
}

// SetHandler sets an event handler such as onclick, or with nil deactivates it. Acting on the
// handler's return value is the callback's work.
func SetHandler(target EventTarget, eventType string, callback Callback) {
	if listeners := target.EventListeners(callback != nil); callback == nil {
		listeners.Remove(listeners.findHandler(eventType))
	} else {
		listeners.ensureHandler(eventType).setCallback(callback)
	}
}

// SetHandlerSource sets an event handler from a content attribute of element. It is compiled on first use.
func SetHandlerSource(target EventTarget, element *Node, eventType, source string) {
	listener := target.EventListeners(true).ensureHandler(eventType)
	listener.setCallback(nil)
	listener.source, listener.element = source, element
}

// Handler implements https://html.spec.whatwg.org/#getting-the-current-value-of-the-event-handler.
func Handler(target EventTarget, eventType string) Callback {
	if listener := target.EventListeners(false).findHandler(eventType); listener != nil {
		return listener.compiled(target)
	}
	return nil
}

func (listener *Listener) compiled(target EventTarget) Callback {
	if element := listener.element; element != nil && element.doc.Window != nil {
		listener.element = nil
		listener.setCallback(element.doc.Window.CompileHandler(target, element, listener.Type, listener.source))
	}
	return listener.Callback
}
