// Package bindings gives pages their scripts: it implements page.ScriptHost, and links in the packages
// that declare what scripts see, each through a with_*.go file. Only engines import it.
package bindings

import (
	"fmt"

	_ "wraith/internal/web/bindings/domapi" // nodes, events and custom elements
	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/bindings/loader"
	"wraith/internal/web/bindings/windowapi"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
	"wraith/internal/web/js"
	"wraith/internal/web/page"
)

// ScriptHost implements page.ScriptHost.
type ScriptHost struct{}

// realm implements page.Realm.
type realm struct {
	*idl.Realm
	*loader.Loader
	window *page.Window
}

// NewRealm implements page.ScriptHost.
func (ScriptHost) NewRealm(window *page.Window) page.Realm {
	made, err := windowapi.NewRealm(window)
	if err != nil {
		panic(fmt.Sprint("a window got no realm, since ", err)) // the engine abandons its pages, and says so
	}
	r := &realm{made, loader.New(made, window, window.Browser.Host), window}
	html.SetPatternMatcher(window.Document, r.matchesPattern)
	return r
}

// CompileHandler implements https://html.spec.whatwg.org/#getting-the-current-value-of-the-event-handler.
func (r *realm) CompileHandler(target dom.EventTarget, element *dom.Node, eventType, source string) dom.Callback {
	c := r.JS
	defer c.Runtime().Leave(c.Runtime().Enter())
	parameters := "event"
	var scopes []js.Value
	if target != element {
		if eventType == "error" {
			parameters = "event, source, lineno, colno, error"
		}
	} else {
		if element.Namespace() == dom.SVG {
			parameters = "evt"
		}
		scopes = append(scopes, r.Node(element.Document().Node))
		if form := html.FormOwner(element); form != nil {
			scopes = append(scopes, r.Node(form))
		}
		scopes = append(scopes, r.Node(element))
	}
	within := ""
	for i := range scopes {
		within += fmt.Sprintf("with (this[%d]) ", i)
	}
	wrapped := fmt.Sprintf("(function () { %sreturn function on%s(%s) {\n%s\n} })", within, eventType, parameters, source)
	function, err := c.Eval(wrapped, r.window.URL().String())
	if err == nil {
		function, err = c.Call(function, c.NewArray(scopes...))
	}
	if err != nil {
		r.Report(err)
		return nil
	}
	return r.NewHandler(function)
}

// RunURL implements page.Realm.
func (r *realm) RunURL(code string) (result string, isString bool) {
	r.Run(func() error {
		value, err := r.JS.Eval(code, r.window.BaseURL().String())
		if isString = value.IsString(); isString {
			result, err = r.JS.ToString(value)
		}
		return err
	})
	return result, isString
}

// GuardEval implements page.Realm.
func (r *realm) GuardEval(check func() error) { r.JS.GuardEval(check) }

// matchesPattern is an html.PatternMatcher. A pattern that is no regular expression matches everything.
func (r *realm) matchesPattern(pattern, value string) bool {
	c := r.JS
	if c.Runtime().Closed() {
		return true
	}
	defer c.Runtime().Leave(c.Runtime().Enter())
	if _, err := c.NewRegExp(pattern, "v"); err != nil {
		return true
	}
	whole, err := c.NewRegExp("^(?:"+pattern+")$", "v")
	if err != nil {
		return true
	}
	match, err := c.Invoke(whole, "test", c.String(value))
	return err != nil || c.ToBool(match)
}
