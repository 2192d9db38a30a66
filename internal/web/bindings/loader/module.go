package loader

import (
	"strings"

	"wraith/internal/web/js"
	"wraith/internal/web/page"
	"wraith/internal/web/weburl"
)

type moduleKey struct{ url, kind string }

// module is an entry of https://html.spec.whatwg.org/#module-map.
type module struct {
	waiting []func() // until it is loaded
	loaded  bool
	// With neither code nor err, the module could not be fetched.
	code    *js.Module
	err     error
	imports []moduleKey
}

func (l *Loader) prepareModule(script *page.Script, ready func(run func())) {
	whenLoaded := func(root *module) {
		l.loadGraph(root, script.Options, func(missing string, err error) {
			if missing != "" {
				ready(nil)
				return
			}
			ready(func() { l.realm.Run(func() error { return l.runScript(root, err) }) })
		})
	}
	if script.External {
		l.load(moduleKey{url: script.URL.String()}, script.Options, whenLoaded)
		return
	}
	inline := new(module)
	l.compileModule(inline, script, func() { whenLoaded(inline) })
}

// runScript implements https://html.spec.whatwg.org/#run-a-module-script.
func (l *Loader) runScript(m *module, err error) error {
	if err != nil {
		return err
	}
	return l.evaluate(m, func(err error) {
		if err != nil {
			l.realm.Report(err)
		}
	})
}

// evaluate runs a module, and calls done once it has ended.
func (l *Loader) evaluate(m *module, done func(error)) error {
	promise, err := m.code.Run()
	if err != nil {
		return err
	}
	return l.realm.JS.Then(promise, func(_ js.Value, err error) {
		if err != nil {
			l.realm.Forgive(err) // QuickJS leaves a promise of its own rejected for the module's body
		}
		done(err)
	})
}

// load implements https://html.spec.whatwg.org/#fetch-a-single-module-script.
func (l *Loader) load(key moduleKey, options page.Options, done func(*module)) {
	m, started := l.modules[key]
	if started && m.loaded {
		done(m)
		return
	}
	if !started {
		m = new(module)
		l.modules[key] = m
	}
	if m.waiting = append(m.waiting, func() { done(m) }); started {
		return
	}
	finish := func() {
		waiting := m.waiting
		m.loaded, m.waiting = true, nil
		for _, next := range waiting {
			next()
		}
	}
	url, _ := weburl.Parse(key.url, nil) // it was serialized from one
	l.source.FetchScript(url, true, options, func(script *page.Script) {
		switch {
		case script == nil || strings.HasSuffix(script.Type, "json") != (key.kind == "json"):
			finish()
		case key.kind == "json":
			l.parseJSON(m, script)
			finish()
		default:
			l.compileModule(m, script, finish)
		}
	})
}

func (l *Loader) parseJSON(m *module, script *page.Script) {
	c := l.realm.JS
	defer c.Runtime().Leave(c.Runtime().Enter())
	var value js.Value
	if value, m.err = c.ParseJSON(script.Source); m.err == nil {
		m.code = c.NewValueModule(script.URL.String(), value)
	}
}

func (l *Loader) compileModule(m *module, script *page.Script, done func()) {
	l.compile(script, func(bytecode []byte, err error) {
		c := l.realm.JS
		scope := c.Runtime().Enter()
		if err == nil {
			err = l.instantiate(m, script, bytecode)
		}
		if err != nil {
			// Every script that imports the module is to throw the same object.
			m.code, m.imports, m.err = nil, nil, c.Throw(c.ErrorValue(err))
		}
		c.Runtime().Leave(scope)
		done()
	})
}

func (l *Loader) instantiate(m *module, script *page.Script, bytecode []byte) (err error) {
	c, url := l.realm.JS, script.URL
	if m.code, err = c.LoadModule(bytecode, script.Source); err != nil {
		return err
	}
	for _, request := range m.code.Requests() {
		key, err := l.resolve(url, request)
		if err != nil {
			return err
		}
		m.imports = append(m.imports, key)
	}
	meta := m.code.Meta()
	c.Put(meta, "url", c.String(url.String()))
	c.Put(meta, "resolve", c.NewFunction("resolve", 1, func(call *js.Call) (js.Value, error) {
		specifier, err := c.ToString(call.Arg(0))
		if err != nil {
			return js.Undefined, err
		}
		key, err := l.resolve(url, js.ModuleRequest{Specifier: specifier})
		return c.String(key.url), err
	}))
	return nil
}

func (l *Loader) resolve(base *weburl.URL, request js.ModuleRequest) (moduleKey, error) {
	if request.Type != "" && request.Type != "json" {
		return moduleKey{}, js.TypeError.With("%q is not a valid module type.", request.Type)
	}
	url, err := l.imports.resolve(request.Specifier, base)
	return moduleKey{url, request.Type}, err
}

// referrerURL returns what the imports of a script with a name are relative to.
func (l *Loader) referrerURL(name string) *weburl.URL {
	if url, err := weburl.Parse(name, nil); err == nil {
		return url
	}
	return l.source.BaseURL()
}

// loadGraph loads all that a module imports, in parallel. It then gives the URL of a module that could
// not be fetched, if any, and the first syntax error.
func (l *Loader) loadGraph(root *module, options page.Options, done func(missing string, err error)) {
	options.Integrity = ""
	visited, pending, missing := map[moduleKey]bool{}, 1, ""
	var visit func(m *module, url string)
	visit = func(m *module, url string) {
		if m.code == nil && m.err == nil {
			missing = url
		}
		for _, key := range m.imports {
			if !visited[key] {
				visited[key] = true
				pending++
				options := options
				options.Integrity = l.imports.integrity[key.url]
				l.load(key, options, func(imported *module) { visit(imported, key.url) })
			}
		}
		if pending--; pending == 0 {
			done(missing, l.firstError(root, map[*module]bool{}))
		}
	}
	visit(root, "the module")
}

func (l *Loader) firstError(m *module, seen map[*module]bool) error {
	if m.err != nil || seen[m] {
		return m.err
	}
	seen[m] = true
	for _, key := range m.imports {
		if err := l.firstError(l.modules[key], seen); err != nil {
			return err
		}
	}
	return nil
}

// findModule serves js.Context.Resolve.
func (l *Loader) findModule(referrer string, request js.ModuleRequest) (*js.Module, error) {
	key, err := l.resolve(l.referrerURL(referrer), request)
	if m := l.modules[key]; err == nil && m != nil && m.code != nil {
		return m.code, nil
	}
	return nil, js.TypeError.With("The module %q was not loaded.", request.Specifier)
}

// importModule serves js.Context.Import.
func (l *Loader) importModule(referrer string, request js.ModuleRequest, promise *js.Resolver) {
	key, err := l.resolve(l.referrerURL(referrer), request)
	if err != nil {
		promise.Reject(err)
		return
	}
	options := page.Options{Integrity: l.imports.integrity[key.url], Importer: referrer}
	l.load(key, options, func(m *module) {
		l.loadGraph(m, options, func(missing string, err error) {
			if missing != "" {
				err = js.TypeError.With("Failed to fetch dynamically imported module: %s", key.url)
			}
			l.realm.Run(func() error {
				if err == nil {
					err = l.runImported(m, promise)
				}
				if err != nil {
					promise.Reject(err)
				}
				return nil
			})
		})
	})
}

func (l *Loader) runImported(m *module, promise *js.Resolver) error {
	return l.evaluate(m, func(err error) {
		var namespace js.Value
		if err == nil {
			namespace, err = m.code.Namespace()
		}
		if err != nil {
			promise.Reject(err)
		} else {
			promise.Resolve(namespace)
		}
	})
}
