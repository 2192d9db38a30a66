// Package windowapi declares Window with its WindowProxy, Location, History, timers and the console, and decides which
// windows share an agent. It imports idl, js, cloneapi, messagingapi, page and the packages below page.
package windowapi

import (
	"errors"
	"fmt"

	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/dom"
	"wraith/internal/web/js"
	"wraith/internal/web/page"
)

// binding is what a window has of this package. It outlives the window's page.Realm, since other
// windows may hold on to the objects of one that has closed.
type binding struct{ realm *idl.Realm }

func bindingOf(w *page.Window) *binding {
	return page.Attached(w, func() *binding { return new(binding) })
}

// RealmOf returns a window's realm, which is made on first use. It is nil if the window closed without one.
func RealmOf(w *page.Window) *idl.Realm {
	b := bindingOf(w)
	if b.realm == nil {
		w.Realm()
	}
	return b.realm
}

func windowOf(r *idl.Realm) *page.Window { return r.Global.(*page.Window) }

// NewRealm makes a window's realm.
func NewRealm(w *page.Window) (*idl.Realm, error) {
	agent := agentFor(w)
	if agent == nil {
		agent = newAgent(w.Browser)
	}
	defer agent.JS.Leave(agent.JS.Enter())
	proxies := proxiesOf(w.Frame)
	r, err := agent.NewRealm(idl.Environment{
		Global: w, Interface: "Window", Exposure: idl.Windows, Identity: proxies.objects[agent],
		Document: w.Document, Scope: w.Scope, Settings: &w.Browser.Settings, TimeOrigin: w.TimeOrigin,
		Tell: w.Report, Enabled: w.ScriptsEnabled,
	})
	if err != nil {
		return nil, err
	}
	bindingOf(w).realm, w.Document.Agent = r, agent.DOM
	proxies.objects[agent] = r.JS.Keep(r.JS.Global())
	return r, nil
}

// agentFor returns the agent of the open windows of the same origin that can reach a window, or nil.
func agentFor(w *page.Window) *idl.Agent {
	for other := range w.Browser.Windows() {
		if other == w || !other.HasRealm() || !other.SameOrigin(w) {
			continue
		}
		agent := RealmOf(other).Agent
		if firstTab(other.Frame.Tab) == firstTab(w.Frame.Tab) || proxiesOf(w.Frame).objects[agent] != nil {
			return agent
		}
	}
	return nil
}

// firstTab follows a tab's openers to the one that has none.
func firstTab(tab *page.Tab) *page.Tab {
	for tab.Opener != nil {
		tab = tab.Opener.Tab
	}
	return tab
}

func newAgent(browser *page.Browser) *idl.Agent {
	agent := idl.NewAgent(browser.Settings.MemoryLimit, browser.Overdue)
	agent.RealmOf = func(document *dom.Document) *idl.Realm { return RealmOf(document.Window.(*page.Window)) }
	agent.Stopped = func(culprit *idl.Realm, cause error) {
		for _, r := range agent.Realms() {
			// Running out of time spares the agent's other windows, but they share the heap.
			if r == culprit || !errors.Is(cause, js.ErrInterrupted) {
				windowOf(r).StopScripts(fmt.Sprint("a script was stopped, since ", cause))
			}
		}
	}
	return agent
}
