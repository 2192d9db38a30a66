package bindings

import (
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
	"wraith/internal/web/js"
)

// Evaluate implements page.Realm. It works even where the page's own scripts are off or were stopped.
func (r *realm) Evaluate(code string, done func(value string, err error)) {
	c, agent := r.JS, r.Agent
	finished := false
	finish := func(value js.Value, err error) {
		var text string
		if err == nil {
			text, err = r.print(value)
		}
		finished = true
		done(text, r.describeFailure(err))
	}
	// Code that runs into a limit before it first waits is at fault, not the page.
	stopped := agent.Stopped
	agent.Stopped = func(_ *idl.Realm, cause error) {
		if !finished {
			finish(js.Undefined, cause)
		}
	}
	scope := agent.JS.Enter()
	r.window.AgentEvaluates = true
	completion, err := r.runAsConsole(code)
	r.window.AgentEvaluates = false
	if err == nil {
		err = c.Then(completion, func(result js.Value, err error) {
			if err == nil {
				value, _ := c.Get(result, "value")
				err = c.Then(value, finish)
			}
			if err != nil {
				finish(js.Undefined, err)
			}
		})
	}
	agent.Stopped = stopped
	if err != nil && !finished {
		finish(js.Undefined, err)
	}
	agent.JS.Leave(scope)
	agent.Checkpoint()
}

// runAsConsole lets code use await, and declare again what it declared before with let, const or class.
func (r *realm) runAsConsole(code string) (js.Value, error) {
	compiled, err := r.JS.Parse(code, "", js.AsyncScript)
	if err != nil {
		return js.Undefined, err
	}
	for {
		completion, err := r.JS.Run(compiled)
		if err == nil {
			_, _, err = r.JS.Settled(completion)
		}
		if err == nil || idl.Stopped(err) {
			return completion, err
		}
		name, redeclared := strings.CutPrefix(err.Error(), "SyntaxError: redeclaration of ")
		if !redeclared || !r.JS.ForgetLexical(strings.Trim(name, "'")) {
			if completion.IsObject() {
				err = nil // the promise has it
			}
			return completion, err
		}
	}
}

// print gives a string as it is, an element as its markup, and anything else as JSON if it has that form.
func (r *realm) print(value js.Value) (string, error) {
	c := r.JS
	if node, _ := idl.Unwrap[*dom.Node](r.Realm, value); node.IsElement() {
		return html.OuterHTML(node), nil
	}
	if value.IsSymbol() {
		value, _ = c.Invoke(value, "toString")
	}
	if value.IsObject() && value.Kind() != js.Error && r.InterfaceOf(value) != "DOMException" {
		asJSON, err := c.Eval(engine.ValueAsJSON, "")
		if err != nil {
			return "", err
		}
		json, err := c.Call(asJSON, js.Undefined, value)
		if err != nil {
			return "", err
		}
		if json.IsString() {
			value = json
		}
	}
	return c.ToString(value)
}

func (r *realm) describeFailure(err error) error {
	switch {
	case err == nil:
		return nil
	case idl.Stopped(err):
		return engine.ErrLimit.With("the code was stopped, since %v", err)
	}
	return engine.ErrScript.With("%s", r.Describe(r.JS.ErrorValue(err)).Message)
}
