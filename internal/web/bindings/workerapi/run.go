package workerapi

import (
	"fmt"
	"slices"

	"wraith/internal/engine"
	"wraith/internal/web/bindings/cloneapi"
	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/bindings/loader"
	"wraith/internal/web/bindings/settings"
	"wraith/internal/web/csp"
	"wraith/internal/web/dom"
	"wraith/internal/web/eventloop"
	"wraith/internal/web/js"
	"wraith/internal/web/messaging"
	"wraith/internal/web/page"
	"wraith/internal/web/weburl"
)

// maxWorkers bounds those that run at once in one browser.
const maxWorkers = 64

// global is a worker's global object. It implements loader.Source.
type global struct {
	dom.Listeners
	url      *weburl.URL
	options  options
	shared   bool
	owners   []*worker
	registry *registry
	scope    *eventloop.Scope

	realm    *idl.Realm // nil unless the worker is running
	settings *settings.Object
	script   *page.Script // the first, until it has run
	started  bool
	port     *messaging.Port // of a dedicated worker
}

// registry lists a browser's workers.
type registry []*global

func registryOf(r *idl.Realm) *registry {
	return settings.Shared(r, func() *registry { return new(registry) })
}

func scriptURL(r *idl.Realm, address string) (*weburl.URL, error) {
	owner := settings.Of(r)
	url, err := owner.ParseURL(address)
	if err != nil {
		return nil, dom.Throw("SyntaxError", "'%s' is not a valid URL.", address)
	}
	if weburl.Origin(url) != owner.Origin && url.Scheme() != "data" {
		return nil, dom.Throw("SecurityError", "Script at '%s' cannot be accessed from origin '%s'.", url, owner.Origin)
	}
	return url, nil
}

// startGlobal implements https://html.spec.whatwg.org/#run-a-worker. The caller gives the result an owner.
func startGlobal(r *idl.Realm, url *weburl.URL, given options, shared bool) *global {
	g := &global{url: url, options: given, shared: shared, registry: registryOf(r), scope: r.Scope.Loop.NewScope()}
	*g.registry = append(*g.registry, g)
	g.load(settings.Of(r), &engine.Request{URL: url.String(), Mode: "same-origin", Destination: "worker"}, g.run)
	return g
}

func (g *global) run(script *page.Script) {
	if slices.Index(*g.registry, g) >= maxWorkers {
		g.tell(engine.Event{Kind: engine.RequestFailed, URL: g.url.String(), Text: fmt.Sprintf("more than %d workers are running", maxWorkers)})
		script = nil
	}
	if script == nil || g.makeRealm(script.URL, script.Policies) != nil {
		g.fail()
		return
	}
	if g.script, script.Module = script, g.options.Type == "module"; !g.shared {
		g.port = g.owners[0].inside.Attach(cloneapi.Receiver(g.realm))
		g.port.Target = g
	}
	loader.New(g.realm, g, g.settings.Window.Browser.Host).Prepare(script, func(run func()) {
		g.scope.Queue(func() {
			if run == nil {
				g.fail()
				return
			}
			run()
			g.script, g.started = nil, true
			for _, w := range g.owners {
				g.connect(w)
			}
		})
	})
}

func (g *global) makeRealm(url *weburl.URL, policies csp.List) error {
	owner := settings.Of(g.owners[0].owner)
	browser := owner.Window.Browser
	agent := idl.NewAgent(browser.Settings.MemoryLimit, browser.Overdue)
	agent.Stopped = func(_ *idl.Realm, cause error) {
		g.tell(engine.Event{Kind: engine.ScriptStopped, Text: fmt.Sprint("a worker was stopped, since ", cause), URL: url.String()})
		g.close()
	}
	environment := idl.Environment{
		Global: g, Interface: "DedicatedWorkerGlobalScope", Exposure: idl.Workers,
		Scope: g.scope, Settings: &browser.Settings, TimeOrigin: browser.Loop.Now(), Tell: g.tell,
	}
	if g.shared {
		environment.Interface = "SharedWorkerGlobalScope"
	}
	defer agent.JS.Leave(agent.JS.Enter())
	r, err := agent.NewRealm(environment)
	if err == nil {
		g.realm, g.settings = r, settings.ForWorker(r, owner, url)
		if g.settings.WorkerPolicies = policies; !weburl.IsHTTP(url) {
			g.settings.WorkerPolicies = owner.Policies()
		}
		if g.settings.WorkerPolicies.CheckEval() != nil {
			r.JS.GuardEval(g.settings.CheckEval)
		}
		r.JS.Define(r.JS.Global(), r.JS.Key(environment.Interface), r.Constructor(environment.Interface), js.Hidden)
	}
	return err
}

// connect lets an owner's messages in.
func (g *global) connect(w *worker) {
	if !g.shared {
		g.port.Start()
		return
	}
	g.scope.Queue(func() {
		port := w.inside.Attach(cloneapi.Receiver(g.realm))
		delivery := &cloneapi.Delivery{Data: g.realm.JS.Keep(g.realm.Value("")), Ports: []*messaging.Port{port}, Source: port}
		delivery.Fire(g, "connect")
	})
}

func (g *global) tell(event engine.Event) {
	if len(g.owners) > 0 {
		g.owners[0].tell(event)
	}
}

func (g *global) fail() {
	g.close()
	for _, w := range g.owners {
		w.owner.Scope.Queue(func() { dom.Fire(w, "error") })
	}
}

// close drops the worker's tasks, and lets a script of its own that is running come to its end.
func (g *global) close() {
	g.scope.Close()
	for _, w := range g.owners {
		w.owner.Scope.Queue(g.stop)
	}
}

func (g *global) stop() {
	g.scope.Close()
	*g.registry = slices.DeleteFunc(*g.registry, func(other *global) bool { return other == g })
	if r := g.realm; r != nil {
		g.realm = nil
		g.settings.Close()
		r.Close()
	}
}
