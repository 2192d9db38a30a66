package page

import (
	"iter"
	"reflect"
	"slices"
	"time"

	"wraith/internal/engine"
	"wraith/internal/web/dom"
	"wraith/internal/web/editing"
	"wraith/internal/web/eventloop"
)

// Browser is the tabs of one engine. All of it runs on the goroutine of its Loop.
type Browser struct {
	Host     engine.Host
	Settings engine.Settings
	Loop     *eventloop.Loop
	// Scripts is nil when pages run none.
	Scripts ScriptHost
	// Agent is whoever drives the browser.
	Agent Agent
	// FirstNode is added to the ID of every node that leaves the browser.
	FirstNode engine.NodeID
	Blobs     BlobURLs
	Clipboard editing.Clipboard

	scope   *eventloop.Scope // for work that outlives a document
	tabs    []*Tab
	windows []*Window // that are open
	shared  map[reflect.Type]any
	retired uint64 // the changes of the windows that have closed
}

// Agent is what pages need of whoever drives the browser.
type Agent interface {
	// Ask shows a dialog, and blocks until it is answered.
	Ask(tab engine.TabID, dialog engine.Dialog) (text string, accepted bool)
	// Expired reports whether the call at hand was cancelled or is past its deadline.
	Expired() bool
}

// Start readies a Browser whose exported fields were set.
func (b *Browser) Start() {
	b.scope = b.Loop.NewScope()
	b.Loop.Changes, b.Loop.AfterTask = b.Changes, b.afterTask
}

// Close closes every tab, without telling the pages or the host, and frees their realms.
func (b *Browser) Close() {
	b.scope.Close()
	for _, window := range slices.Clone(b.windows) {
		window.close()
		window.closeRealm()
	}
	b.tabs = nil
}

// Changes returns a number that grows whenever a document changes, opens or closes.
func (b *Browser) Changes() uint64 {
	changes := b.retired
	for _, window := range b.windows {
		changes += window.Document.Changes()
	}
	return changes
}

// Shared returns the one value of a type that all windows share, which create makes on first use.
func Shared[T any](b *Browser, create func() T) T { return onePerType(&b.shared, create) }

// Windows yields the open windows of all tabs.
func (b *Browser) Windows() iter.Seq[*Window] { return slices.Values(slices.Clone(b.windows)) }

// patience is how long a script may run on after its call has expired.
const patience = time.Second

// Overdue reports whether the running script must be stopped.
func (b *Browser) Overdue() bool {
	busy := b.Loop.Busy()
	return busy > b.Settings.ScriptLimit || busy > patience && b.Agent.Expired()
}

func (b *Browser) nodeID(node *dom.Node) engine.NodeID { return b.FirstNode + engine.NodeID(node.ID()) }

// Tab returns the tab with an ID. One that is new is blank, with the history that the host holds for it.
func (b *Browser) Tab(id engine.TabID) *Tab {
	for _, tab := range b.tabs {
		if tab.ID == id {
			return tab
		}
	}
	tab := b.openTab(id, nil)
	tab.history.restore(b.Host.History(id))
	return tab
}

func (b *Browser) openTab(id engine.TabID, opener *Window) *Tab {
	tab := &Tab{ID: id, browser: b}
	tab.history.tab = tab
	if opener != nil {
		tab.Opener = opener.Frame
	}
	tab.Top = newFrame(tab, nil, nil)
	tab.Top.showBlank(opener)
	b.tabs = append(b.tabs, tab)
	return tab
}

// Tab is a top-level traversable.
type Tab struct {
	ID     engine.TabID
	Top    *Frame
	Opener *Frame

	browser *Browser
	history history
	input   inputState
	// openedByScript says that a script may close the tab.
	openedByScript bool
	// failure is why the navigation that the agent asked for did not happen.
	failure error
}

// Close is window.close: it closes a tab that a script may close.
func (t *Tab) Close() {
	if !t.scriptClosable() {
		return
	}
	t.Top.closing = true
	t.browser.scope.Queue(func() {
		t.discard()
		t.browser.Host.Report(engine.Event{Kind: engine.TabClosed, Tab: t.ID})
	})
}

func (t *Tab) discard() {
	t.Top.destroy()
	t.browser.tabs = slices.DeleteFunc(t.browser.tabs, func(tab *Tab) bool { return tab == t })
}

// pinned reports whether the tab has an opener or a popup that it can reach.
func (t *Tab) pinned() bool {
	return t.Opener != nil && !t.Opener.Closed() ||
		slices.ContainsFunc(t.browser.tabs, func(tab *Tab) bool { return tab.Opener != nil && tab.Opener.Tab == t })
}

// Windows yields the windows of the tab's frames, each before those inside it.
func (t *Tab) Windows() iter.Seq[*Window] {
	return func(yield func(*Window) bool) {
		for _, frame := range t.Top.inclusiveDescendants() {
			if !yield(frame.Window) {
				return
			}
		}
	}
}

// Node returns the connected node with an ID. Looking it up by a walk keeps IDs from holding nodes alive.
func (t *Tab) Node(id engine.NodeID) (*dom.Node, error) {
	for window := range t.Windows() {
		root := window.Document.Node
		for node := root; node != nil; node = node.FollowingComposed(root) {
			if t.browser.nodeID(node) == id {
				return node, nil
			}
		}
	}
	return nil, engine.ErrGone.With("the element is no longer in the page: take a new snapshot")
}
