package workerapi

import (
	"context"
	"io"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/bindings/messagingapi"
	"wraith/internal/web/bindings/settings"
	"wraith/internal/web/csp"
	"wraith/internal/web/dom"
	"wraith/internal/web/eventloop"
	"wraith/internal/web/js"
	"wraith/internal/web/mimetype"
	"wraith/internal/web/page"
	"wraith/internal/web/textcodec"
	"wraith/internal/web/weburl"
)

// https://html.spec.whatwg.org/#the-workerglobalscope-common-interface
var _ = idl.Interface[*global]("WorkerGlobalScope", "EventTarget", func() []idl.Member {
	return []idl.Member{
		idl.Getter("self", func(r *idl.Realm) js.Value { return r.JS.Global() }).Replaceable(),
		idl.Getter("location", func(g *global) *location { return &location{g.BaseURL()} }).SameObject(),
		idl.Getter("origin", func(g *global) string { return g.settings.Origin }).Replaceable(),
		idl.Method("importScripts", importScripts).Args("usv"),
		idl.Handlers("error", "languagechange", "offline", "online", "rejectionhandled", "unhandledrejection"),
	}
}).Exposed(idl.Workers)

// https://html.spec.whatwg.org/#dedicated-workers-and-the-dedicatedworkerglobalscope-interface
var _ = idl.Interface[*global]("DedicatedWorkerGlobalScope", "WorkerGlobalScope", func() []idl.Member {
	return []idl.Member{
		idl.Method("postMessage", func(r *idl.Realm, g *global, v, options js.Value) error {
			return messagingapi.PostThrough(r, g.port, v, options)
		}).Args("", "optional"),
		idl.Handlers("message", "messageerror"),
	}
}).Exposed(0).Global()

// https://html.spec.whatwg.org/#shared-workers-and-the-sharedworkerglobalscope-interface
var _ = idl.Interface[*global]("SharedWorkerGlobalScope", "WorkerGlobalScope", func() []idl.Member {
	return []idl.Member{idl.Handlers("connect")}
}).Exposed(0).Global()

var _ = idl.Partial(func() []idl.Member {
	return []idl.Member{
		idl.Getter("name", func(g *global) string { return g.options.Name }).Replaceable(),
		idl.Method("close", (*global).close),
	}
}, "DedicatedWorkerGlobalScope", "SharedWorkerGlobalScope")

// BaseURL returns the URL of the worker's script.
func (g *global) BaseURL() *weburl.URL { return g.settings.WorkerURL }

// FetchScript fetches a module.
func (g *global) FetchScript(url *weburl.URL, _ bool, _ page.Options, done func(*page.Script)) {
	if first := g.script; first != nil && url.String() == first.URL.String() {
		g.scope.Queue(func() { done(first) })
	} else {
		g.load(g.settings, &engine.Request{URL: url.String(), Mode: "cors", Destination: "script"}, done)
	}
}

// load fetches a script, and calls done in a task.
func (g *global) load(asker *settings.Object, request *engine.Request, done func(*page.Script)) {
	request.Credentials = g.options.Credentials
	load := scriptLoader(asker, request)
	g.scope.Go("", eventloop.Fully, func(ctx context.Context) func() {
		script := load(ctx)
		return func() { done(script) }
	})
}

// scriptLoader returns what fetches a script from any goroutine, and gives nil if that fails. A blob is looked up at
// once, since pages revoke its URL as soon as they have used it.
func scriptLoader(s *settings.Object, request *engine.Request) func(context.Context) *page.Script {
	s.Prepare(request)
	send := s.Send
	if blob := s.FindBlob(request.URL); strings.HasPrefix(request.URL, "blob:") {
		send = func(context.Context, *engine.Request) (*engine.Response, error) { return blob.Respond(request) }
	}
	return func(ctx context.Context) *page.Script {
		response, err := send(ctx, request)
		if err != nil {
			return nil
		}
		defer response.Body.Close()
		data, readErr := io.ReadAll(response.Body)
		url, err := weburl.Parse(response.URL, nil)
		if readErr != nil || err != nil || response.Status/100 != 2 {
			return nil
		}
		mimeType, _ := mimetype.Extract(response.Header["Content-Type"])
		script := &page.Script{URL: url, External: true, Source: textcodec.UTF8(data), Type: mimeType.Essence, Muted: response.Type == "opaque"}
		if script.Module = request.Mode == "cors"; script.Module && !mimeType.IsJavaScript() && !strings.HasSuffix(script.Type, "json") {
			return nil
		}
		if request.Destination == "worker" {
			script.Policies = csp.Parse(weburl.Origin(url), response.Header[csp.Header]...)
		}
		if response.CodeKey != "" {
			script.CodeKey = response.CodeKey + "UTF-8"
		}
		return script
	}
}

// importScripts implements https://html.spec.whatwg.org/#import-scripts-into-worker-global-scope.
func importScripts(r *idl.Realm, g *global, addresses ...string) error {
	if g.options.Type == "module" {
		return js.TypeError.With("Module scripts don't support importScripts().")
	}
	var loaders []func(context.Context) *page.Script
	for _, address := range addresses {
		url, err := g.settings.ParseURL(address)
		if err != nil {
			return dom.Throw("SyntaxError", "The URL '%s' is invalid.", address)
		}
		loaders = append(loaders, scriptLoader(g.settings, &engine.Request{URL: url.String(), Destination: "script", Credentials: "include"}))
	}
	for i, load := range loaders {
		var script *page.Script
		if r.Scope.Loop.Block(func() { script = load(r.Scope.Context()) }); script == nil {
			return dom.Throw("NetworkError", "The script at '%s' failed to load.", addresses[i])
		}
		if script.Muted {
			r.Mute(script.URL.String())
		}
		if _, err := r.JS.Eval(script.Source, script.URL.String()); err != nil {
			return err
		}
	}
	return nil
}

type location struct{ url *weburl.URL }

// https://html.spec.whatwg.org/#worker-locations
var _ = idl.Interface[*location]("WorkerLocation", "", func() []idl.Member {
	type url = *weburl.URL
	part := func(name string, get func(url) string) idl.Member {
		return idl.Getter(name, func(l *location) string { return get(l.url) })
	}
	return []idl.Member{
		part("href", url.String), part("origin", weburl.Origin), part("protocol", url.Protocol), part("host", url.Host),
		part("hostname", url.Hostname), part("port", url.Port), part("pathname", url.Pathname), part("search", url.Search),
		part("hash", url.Hash),
		idl.Method("toString", func(l *location) string { return l.url.String() }),
	}
}).Exposed(idl.Workers)
