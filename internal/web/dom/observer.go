package dom

import (
	"cmp"
	"slices"
)

// Agent is what the documents of one script runtime share. Without one, nothing is observed.
type Agent struct {
	// QueueMicrotask is set by whoever makes the Agent.
	QueueMicrotask func(func())

	queued       bool
	lastObserver uint64
	observers    []*MutationObserver
	staleShadows []*Shadow
	signalSlots  []*Node
}

func (a *Agent) notifySoon() {
	if !a.queued {
		a.queued = true
		a.QueueMicrotask(a.notify)
	}
}

func (a *Agent) assignSlotsSoon(shadow *Shadow) {
	if a != nil {
		a.staleShadows = append(a.staleShadows, shadow)
		a.notifySoon()
	}
}

func (a *Agent) signalSlotChange(slot *Node) {
	if a != nil && !slot.ensureRare().signalled {
		slot.rare.signalled = true
		a.signalSlots = append(a.signalSlots, slot)
		a.notifySoon()
	}
}

// notify implements https://dom.spec.whatwg.org/#notify-mutation-observers.
func (a *Agent) notify() {
	for _, shadow := range a.staleShadows {
		shadow.assignSlots()
	}
	observers, slots := a.observers, a.signalSlots
	a.queued, a.observers, a.signalSlots, a.staleShadows = false, nil, nil, nil
	for _, slot := range slots {
		slot.rare.signalled = false
	}
	slices.SortFunc(observers, func(x, y *MutationObserver) int { return cmp.Compare(x.order, y.order) })
	for _, observer := range observers {
		observer.pending = false
		observer.unregister(&observer.removed, isTransient)
		if records := observer.TakeRecords(); len(records) > 0 {
			observer.Deliver(records)
		}
	}
	for _, slot := range slots {
		Dispatch(slot, &Event{Type: "slotchange", Bubbles: true, Trusted: true})
	}
}

// MutationRecord is https://dom.spec.whatwg.org/#mutationrecord.
type MutationRecord struct {
	Type                              string
	Target                            *Node
	Added, Removed                    []*Node
	PreviousSibling, NextSibling      *Node
	AttributeName, AttributeNamespace string
	OldValue                          string
	HasOldValue                       bool
}

// ObserverOptions is a MutationObserverInit whose defaults were filled in.
type ObserverOptions struct {
	ChildList, Attributes, CharacterData, Subtree bool
	AttributeOldValue, CharacterDataOldValue      bool
	AttributeFilter                               []string // nil for all attributes
}

// MutationObserver is https://dom.spec.whatwg.org/#mutationobserver.
type MutationObserver struct {
	Deliver func([]*MutationRecord)
	// Wrapper belongs to the bindings.
	Wrapper any

	agent   *Agent
	order   uint64
	pending bool
	records []*MutationRecord
	// nodes are those that it observes, and removed those that it does transiently.
	nodes, removed weakSet[Node]
}

type registration struct {
	observer *MutationObserver
	options  ObserverOptions
	source   *registration // of a transient registration
}

// NewMutationObserver makes an observer that observes nothing yet.
func (a *Agent) NewMutationObserver(deliver func([]*MutationRecord)) *MutationObserver {
	a.lastObserver++
	return &MutationObserver{Deliver: deliver, agent: a, order: a.lastObserver}
}

func (n *Node) registrations() []*registration {
	if n.rare == nil {
		return nil
	}
	return n.rare.observers
}

// Observe is MutationObserver.observe.
func (o *MutationObserver) Observe(target *Node, options ObserverOptions) error {
	if !options.ChildList && !options.Attributes && !options.CharacterData ||
		!options.Attributes && (options.AttributeOldValue || options.AttributeFilter != nil) ||
		!options.CharacterData && options.CharacterDataOldValue {
		return Throw("TypeError", "The options must ask for attributes, characterData or childList, and for details only of those.")
	}
	for _, registered := range target.registrations() {
		if registered.observer == o && registered.source == nil {
			o.unregister(&o.removed, func(each *registration) bool { return each.source == registered })
			registered.options = options
			return nil
		}
	}
	o.register(target, &registration{observer: o, options: options})
	return nil
}

func (o *MutationObserver) register(node *Node, registered *registration) {
	node.ensureRare().observers = append(node.registrations(), registered)
	node.doc.observed = true
	if isTransient(registered) {
		o.removed.add(node)
	} else {
		o.nodes.add(node)
	}
}

func isTransient(registered *registration) bool { return registered.source != nil }

func (o *MutationObserver) unregister(nodes *weakSet[Node], which func(*registration) bool) {
	nodes.deleteFunc(func(node *Node) bool {
		node.rare.observers = slices.DeleteFunc(node.rare.observers, func(each *registration) bool { return each.observer == o && which(each) })
		return !slices.ContainsFunc(node.rare.observers, func(each *registration) bool { return each.observer == o && isTransient(each) })
	})
}

// Disconnect is MutationObserver.disconnect.
func (o *MutationObserver) Disconnect() {
	o.unregister(&o.removed, isTransient)
	o.unregister(&o.nodes, func(*registration) bool { return true })
	o.records = nil
}

// Records returns the records that wait for delivery, for reading only.
func (o *MutationObserver) Records() []*MutationRecord { return o.records }

// TakeRecords is MutationObserver.takeRecords.
func (o *MutationObserver) TakeRecords() []*MutationRecord {
	records := o.records
	o.records = nil
	return records
}

func (o *MutationObserver) notifySoon() {
	if !o.pending {
		o.pending = true
		o.agent.observers = append(o.agent.observers, o)
		o.agent.notifySoon()
	}
}

// observeTransiently keeps the removed node n in sight of those that observed it under oldParent.
func (n *Node) observeTransiently(oldParent *Node) {
	for above := oldParent; above != nil; above = above.parent {
		for _, registered := range above.registrations() {
			if registered.options.Subtree {
				registered.observer.register(n, &registration{registered.observer, registered.options, registered})
				registered.observer.notifySoon()
			}
		}
	}
}

func (n *Node) queueChildList(added, removed []*Node, previous, next *Node) {
	if n.doc.observed && len(added)+len(removed) > 0 {
		n.queueRecord(MutationRecord{
			Type: "childList", Added: slices.Clone(added), Removed: slices.Clone(removed), PreviousSibling: previous, NextSibling: next,
		})
	}
}

func (options *ObserverOptions) wants(record *MutationRecord) (wanted, withOldValue bool) {
	switch record.Type {
	case "attributes":
		passes := options.AttributeFilter == nil ||
			record.AttributeNamespace == "" && slices.Contains(options.AttributeFilter, record.AttributeName)
		return options.Attributes && passes, options.AttributeOldValue
	case "characterData":
		return options.CharacterData, options.CharacterDataOldValue
	}
	return options.ChildList, false
}

// queueRecord implements https://dom.spec.whatwg.org/#queue-a-mutation-record.
func (n *Node) queueRecord(record MutationRecord) {
	record.Target = n
	var interested []*MutationObserver
	for node := n; node != nil; node = node.parent {
		for _, registered := range node.registrations() {
			wanted, withOldValue := registered.options.wants(&record)
			if !wanted || node != n && !registered.options.Subtree {
				continue
			}
			observer := registered.observer
			if !slices.Contains(interested, observer) {
				interested = append(interested, observer)
				own := record
				own.OldValue, own.HasOldValue = "", false
				observer.records = append(observer.records, &own)
				observer.notifySoon()
			}
			if withOldValue {
				own := observer.records[len(observer.records)-1]
				own.OldValue, own.HasOldValue = record.OldValue, record.HasOldValue
			}
		}
	}
}
