// Package loader compiles and runs a realm's scripts: classic ones, modules with their import maps, and
// import(). It serves windows and workers alike, and imports idl, js, page and the packages below page.
package loader

import (
	"context"
	"errors"
	"runtime"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/eventloop"
	"wraith/internal/web/js"
	"wraith/internal/web/page"
	"wraith/internal/web/weburl"
)

// Source is where a realm gets its scripts. A *page.Window is one.
type Source interface {
	// FetchScript fetches and decodes one script. It calls done in a task, with nil if that failed.
	FetchScript(url *weburl.URL, module bool, options page.Options, done func(*page.Script))
	BaseURL() *weburl.URL
}

// Loader holds a realm's module map and import map.
type Loader struct {
	realm     *idl.Realm
	source    Source
	host      engine.Host // for its cache of bytecode
	modules   map[moduleKey]*module
	imports   importMap
	compiling map[*page.Script]*compilation
}

// New returns the loader of a realm, whose import() works from then on.
func New(r *idl.Realm, source Source, host engine.Host) *Loader {
	l := &Loader{realm: r, source: source, host: host, modules: map[moduleKey]*module{}, compiling: map[*page.Script]*compilation{}}
	r.JS.Resolve, r.JS.Import = l.findModule, l.importModule
	return l
}

// Prepare serves page.Realm.
func (l *Loader) Prepare(script *page.Script, ready func(run func())) {
	if script.Module {
		l.prepareModule(script, ready)
		return
	}
	r, name := l.realm, script.URL.String()
	if script.Muted {
		r.Mute(name)
	}
	compiled := func(bytecode []byte, err error) {
		ready(func() { r.Run(func() error { return l.run(script, bytecode, err) }) })
	}
	switch size := len(script.Source); {
	case script.External && size >= smallSource:
		l.compile(script, compiled)
	case size >= largeInline:
		compiled(compileInline(script, r.Settings.MemoryLimit))
	default:
		ready(func() {
			r.Run(func() error {
				_, err := r.JS.Eval(script.Source, name)
				return err
			})
		})
	}
}

// run runs a classic script, unless compiling it gave an error.
func (l *Loader) run(script *page.Script, bytecode []byte, err error) error {
	if err != nil {
		return err
	}
	code, err := l.realm.JS.Load(bytecode, script.Source)
	if err == nil {
		_, err = l.realm.JS.Run(code)
	}
	return err
}

// smallSource is the size below which compiling costs less than asking the cache or another goroutine.
const smallSource = 2 << 10

// compilers bounds the compilations under way, each of which takes a core and a heap of its own.
var compilers = make(chan struct{}, runtime.GOMAXPROCS(0))

// compilation is the making of a script's bytecode on another goroutine.
type compilation struct {
	ended    bool
	bytecode []byte
	err      error
	then     func()
}

// Anticipate serves page.Realm.
func (l *Loader) Anticipate(script *page.Script) {
	if len(script.Source) < smallSource || l.compiling[script] != nil || strings.HasSuffix(script.Type, "json") && script.Module {
		return
	}
	job, limit := new(compilation), l.realm.Settings.MemoryLimit
	l.compiling[script] = job
	l.realm.Scope.Go("", eventloop.Fully, func(ctx context.Context) func() {
		bytecode, err := cachedBytecode(ctx, l.host, script, limit)
		return func() {
			if job.ended, job.bytecode, job.err = true, bytecode, err; job.then != nil {
				job.then()
			}
		}
	})
	l.realm.Scope.Queue(l.realm.UseWait)
}

// compile gets a script's bytecode. It calls done at once or in a task.
func (l *Loader) compile(script *page.Script, done func(bytecode []byte, err error)) {
	l.Anticipate(script)
	job := l.compiling[script]
	if job == nil {
		done(compile(script, l.realm.Settings.MemoryLimit))
		return
	}
	delete(l.compiling, script)
	if job.then = func() { done(job.bytecode, job.err) }; job.ended {
		job.then()
	}
}

// cachedBytecode returns a script's bytecode, which it takes from the host's cache or adds to it. Any goroutine may call it.
func cachedBytecode(ctx context.Context, host engine.Host, script *page.Script, memoryLimit int64) ([]byte, error) {
	key := script.CodeKey
	if key != "" {
		if script.Module {
			key += " module"
		}
		if bytecode := host.Code(key); bytecode != nil {
			return bytecode, nil
		}
	}
	select {
	case compilers <- struct{}{}:
		defer func() { <-compilers }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	bytecode, err := compile(script, memoryLimit)
	if err == nil && key != "" {
		host.SaveCode(key, bytecode)
	}
	return bytecode, err
}

func compile(script *page.Script, memoryLimit int64) ([]byte, error) {
	goal := js.Script
	if script.Module {
		goal = js.ModuleScript
	}
	bytecode, err := js.Compile(script.Source, script.URL.String(), goal, memoryLimit)
	if errors.Is(err, js.ErrStopped) {
		// What stopped was the compiler's own runtime, of which the page would hear nothing.
		err = js.RangeError.With("%s could not be compiled: %v", script.URL, err)
	}
	return bytecode, err
}
