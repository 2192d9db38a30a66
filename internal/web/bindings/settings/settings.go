// Package settings gives the APIs that windows and workers share what they need to know of either:
// https://html.spec.whatwg.org/#environment-settings-object. It may import idl, page and the packages below page.
package settings

import (
	"context"

	"wraith/internal/engine"
	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/csp"
	"wraith/internal/web/fetch"
	"wraith/internal/web/fileapi"
	"wraith/internal/web/page"
	"wraith/internal/web/weburl"
)

// Object is the settings of a realm.
type Object struct {
	// Window is the realm's own or, in a worker, the one that the worker descends from.
	Window *page.Window
	Origin string
	// OpaqueHolder tells one opaque Origin from another, and is nil for any other origin.
	OpaqueHolder *Object
	// WorkerURL is nil in a window.
	WorkerURL *weburl.URL
	// WorkerPolicies are a worker's own Content-Security-Policy.
	WorkerPolicies csp.List
	Client         *fetch.Client

	onClose []func()
}

// Of returns a realm's settings.
func Of(r *idl.Realm) *Object {
	return idl.Attached(r, func() *Object {
		window := r.Global.(*page.Window)
		return newObject(r, window, window.Origin)
	})
}

// ForWorker gives a worker's new realm its settings. The caller closes them with the worker.
func ForWorker(r *idl.Realm, owner *Object, url *weburl.URL) *Object {
	origin := owner.Origin
	if url.Scheme() == "data" {
		origin = weburl.OpaqueOrigin
	}
	o := idl.Attached(r, func() *Object { return newObject(r, owner.Window, origin) })
	if o.WorkerURL = url; url.Scheme() != "data" {
		o.OpaqueHolder = owner.OpaqueHolder
	}
	return o
}

func newObject(r *idl.Realm, window *page.Window, origin string) *Object {
	o := &Object{Window: window, Origin: origin}
	if o.Opaque() {
		o.OpaqueHolder = o
	}
	o.Client = &fetch.Client{Environment: o, Scope: r.Scope, Origin: origin}
	return o
}

// Members declares members of both kinds of global object: https://html.spec.whatwg.org/#windoworworkerglobalscope.
func Members(members func() []idl.Member) struct{} {
	return idl.Partial(members, "Window", "WorkerGlobalScope")
}

// Shared returns the one value of a type that all realms of the browser share.
func Shared[T any](r *idl.Realm, create func() T) T { return page.Shared(Of(r).Window.Browser, create) }

// InWindow reports whether the realm is a window's.
func (o *Object) InWindow() bool { return o.WorkerURL == nil }

// Opaque reports whether the origin is opaque, and so has no storage.
func (o *Object) Opaque() bool { return o.Origin == weburl.OpaqueOrigin }

// Secure implements https://html.spec.whatwg.org/#secure-context.
func (o *Object) Secure() bool { return weburl.Trustworthy(o.Window.TopOrigin()) }

// ParseURL parses a URL relative to the document or the worker's script.
func (o *Object) ParseURL(text string) (*weburl.URL, error) {
	if o.InWindow() {
		return o.Window.ParseURL(text)
	}
	return weburl.Parse(text, o.WorkerURL)
}

// FindBlob returns the blob that a URL stands for, or nil.
func (o *Object) FindBlob(url string) *fileapi.Blob {
	return o.Window.Browser.Blobs.Find(url, o.Origin)
}

// Policies returns the Content-Security-Policy that holds in the realm.
func (o *Object) Policies() csp.List {
	if o.InWindow() {
		return o.Window.Policies()
	}
	return o.WorkerPolicies
}

// CheckEval fails if the realm may not make code of a text.
func (o *Object) CheckEval() error { return o.Window.CheckEval(o.Policies()) }

// Prepare fills in who makes a request.
func (o *Object) Prepare(request *engine.Request) {
	if !o.InWindow() {
		if o.Window.Restrict(request, o.WorkerPolicies); request.Sources == nil {
			request.Sources = []engine.SourceList{} // so that the window's do not apply
		}
	}
	if o.Window.Prepare(request); !o.InWindow() {
		request.Origin = o.Origin
		if weburl.IsHTTP(o.WorkerURL) {
			request.Referrer = weburl.WithoutFragment(o.WorkerURL.String())
		}
	}
}

// Send fetches a prepared request. Any goroutine may call it.
func (o *Object) Send(ctx context.Context, request *engine.Request) (*engine.Response, error) {
	return o.Window.Send(ctx, request)
}

// OnClose has steps run when the window or the worker ends.
func (o *Object) OnClose(steps func()) {
	if o.InWindow() {
		o.Window.OnClose(steps)
	} else {
		o.onClose = append(o.onClose, steps)
	}
}

// Close runs what OnClose was given in a worker.
func (o *Object) Close() {
	for _, steps := range o.onClose {
		steps()
	}
	o.onClose = nil
}
