// Package page is the browsing part of https://html.spec.whatwg.org: tabs, frames, navigation, history,
// the loading of scripts and sheets, focus, input, and the view. It imports the packages below it in
// internal/web and engine, and reaches scripts only through ScriptHost.
package page

import (
	"wraith/internal/engine"
	"wraith/internal/web/csp"
	"wraith/internal/web/dom"
	"wraith/internal/web/weburl"
)

// ScriptHost gives windows their scripts. A Browser without one is the native engine.
type ScriptHost interface {
	// NewRealm is called when a window first needs scripts.
	NewRealm(window *Window) Realm
}

// Realm is the scripting of one Window. Whenever script returns to an empty stack it runs the
// microtasks, and it reports uncaught errors itself. It sets Window.Scope.Checkpoint and Document.Agent.
type Realm interface {
	// Prepare starts compiling a classic script, or loading a module with its imports. It calls ready,
	// at once or in a task, with what runs the script; or with nil if an import could not be fetched.
	// For an inline classic script it calls ready at once.
	Prepare(script *Script, ready func(run func()))
	// Anticipate starts compiling a script that Prepare, or an import, is likely to ask for.
	Anticipate(script *Script)
	// AddImportMap registers the text of a <script type=importmap>.
	AddImportMap(text string, base *weburl.URL)
	// CompileHandler serves dom.Window.
	CompileHandler(target dom.EventTarget, element *dom.Node, eventType, source string) dom.Callback
	// RunURL runs the code of a javascript: URL, and returns its result if that is a string.
	RunURL(code string) (result string, isString bool)
	// Evaluate runs code as a console would, and calls done, at once or when its promise has settled,
	// with a string as it is and anything else as JSON. What it throws is an engine.ErrScript.
	Evaluate(code string, done func(value string, err error))
	// GuardEval has eval and its kin throw whenever check fails.
	GuardEval(check func() error)
	// Close frees the realm. It is called in a task of its own, after Window.Scope has closed.
	Close()
}

// Script is a script to prepare. An external module comes with only its URL and options: the realm
// fetches it, by Window.FetchScript, unless its module map has it.
type Script struct {
	URL      *weburl.URL // of an inline script: the document's base URL
	External bool
	Module   bool
	Source   string
	// Type is the MIME type essence of a fetched script: for a module, JavaScript or JSON.
	Type string
	// CodeKey is the engine.Response's, with the charset that Source was decoded by.
	CodeKey string
	// Muted says that the script is from another origin, and that its errors show no details to the page.
	Muted bool
	// Policies are those that came with a worker's script.
	Policies csp.List
	Options
}

// Options are those attributes of an element that decide how its resource is fetched.
type Options struct {
	CrossOrigin    string // "", "anonymous" or "use-credentials"
	Integrity      string
	ReferrerPolicy string
	// Importer is the name of the script whose import() asks.
	Importer string

	pass csp.Pass
	// ofScript says that pass is that of a script element, which its imports share.
	ofScript bool
}

// Resource is a response that was read whole.
type Resource struct {
	*engine.Response
	Data []byte
	Err  error // if set, nothing else is
}

// PopState is the Event.Data of a PopStateEvent. State is serialized, or nil.
type PopState struct{ State []byte }

// HashChange is the Event.Data of a HashChangeEvent.
type HashChange struct{ OldURL, NewURL string }

// PageTransition is the Event.Data of a PageTransitionEvent.
type PageTransition struct{ Persisted bool }

// BeforeUnload is, as a pointer, the Event.Data of a BeforeUnloadEvent.
type BeforeUnload struct{ ReturnValue string }
