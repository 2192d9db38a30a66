package page

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/ascii"
	"wraith/internal/web/csp"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
	"wraith/internal/web/weburl"
)

// policing is a document's Content-Security-Policy.
type policing struct {
	policies csp.List
	// policiesAhead are those of <meta> elements that the parser has not reached, which preloads must heed already.
	policiesAhead csp.List
	// An import() has the nonce of its script. scriptPasses holds the policies that each external script has satisfied, by
	// URL. Other code has no name of its own, and gets vouched: those that the nonce of any script has.
	scriptPasses map[string]csp.Pass
	vouched      csp.Pass
	// AgentEvaluates says that the agent's own code is running, to which no policy forbids eval.
	AgentEvaluates bool
}

// PolicyViolation is the Event.Data of a SecurityPolicyViolationEvent.
type PolicyViolation struct {
	DocumentURI, Referrer, BlockedURI                     string
	EffectiveDirective, ViolatedDirective, OriginalPolicy string
	SourceFile, Sample, Disposition                       string
	StatusCode, LineNumber, ColumnNumber                  uint32
}

// Policies returns those of the document.
func (w *Window) Policies() csp.List { return w.policies }

func (w *Window) enforce(added csp.List) {
	if len(added) == 0 {
		return
	}
	w.BaseURL() // a <base> from before stays
	w.policies = slices.Concat(w.policies, added)
	html.SetBaseCheck(w.Document, func(base *weburl.URL) bool {
		_, violation := w.policies.Rules("base-uri", 0, base.String())
		return w.permits(violation, base.String(), nil)
	})
	w.guardEval()
}

func (w *Window) guardEval() {
	if w.realm != nil && w.policies.CheckEval() != nil {
		w.realm.GuardEval(func() error { return w.CheckEval(w.policies) })
	}
}

func (w *Window) parsePolicies(values ...string) csp.List {
	if len(values) == 0 {
		return nil
	}
	if weburl.IsHTTP(w.URL()) {
		return csp.Parse(weburl.Origin(w.URL()), values...) // even in a sandbox
	}
	return csp.Parse(w.Origin, values...)
}

// enforceMeta implements https://html.spec.whatwg.org/#attr-meta-http-equiv-content-security-policy.
func (w *Window) enforceMeta(meta *dom.Node) {
	if meta.Closest("head") == nil {
		return
	}
	added := w.parsePolicies(meta.Attr("content"))
	if n := len(added); n <= len(w.policiesAhead) && slices.EqualFunc(added, w.policiesAhead[:n], func(a, b *csp.Policy) bool { return a.Text == b.Text }) {
		w.policiesAhead = w.policiesAhead[n:]
	} else {
		w.preloads, w.policiesAhead = nil, nil // they were made without it
	}
	w.enforce(added)
}

// permits reports whether there is no violation, and tells the page and the console of one. The element may be nil.
func (w *Window) permits(v *csp.Violation, blocked string, element *dom.Node) bool {
	if v == nil {
		return true
	}
	if scheme, _, _ := strings.Cut(blocked, ":"); scheme != "http" && scheme != "https" {
		blocked = scheme
	}
	blocked = weburl.WithoutFragment(blocked)
	shown, _, _ := strings.Cut(blocked, "?")
	w.Report(engine.Event{Kind: engine.Console, Level: "error", Text: fmt.Sprintf("The Content-Security-Policy blocked %.200s (%s).", shown, v.Rule.Directive)})
	details := PolicyViolation{
		DocumentURI: w.URL().Href(true), Referrer: w.Referrer, BlockedURI: blocked, EffectiveDirective: v.Directive,
		ViolatedDirective: v.Directive, OriginalPolicy: v.Policy.Text, Disposition: "enforce", StatusCode: uint32(w.Status),
	}
	w.Scope.Queue(func() {
		if element == nil || !element.IsConnected() || element.Document() != w.Document {
			element = w.Document.Node
		}
		dom.Dispatch(element, &dom.Event{
			Type: "securitypolicyviolation", Interface: "SecurityPolicyViolationEvent", Bubbles: true, Composed: true, Trusted: true, Data: details,
		})
	})
	return false
}

// CheckEval fails if the policies of the window, or of one of its workers, forbid making code of a text.
func (w *Window) CheckEval(policies csp.List) error {
	if w.AgentEvaluates || w.permits(policies.CheckEval(), "eval", nil) {
		return nil
	}
	return errors.New("the Content-Security-Policy does not allow 'unsafe-eval'")
}

// Restrict gives a request the source lists of the window's policies, or those of one of its workers, unless it has some.
func (w *Window) Restrict(request *engine.Request, policies csp.List) {
	if policies != nil && request.Sources == nil && request.Mode != "navigate" {
		directive := csp.DirectiveFor(request.Destination)
		w.restrict(request, policies, directive, policies.PassFor(directive, csp.Element{}))
	}
}

func (w *Window) restrict(request *engine.Request, policies csp.List, directive string, pass csp.Pass) {
	url := request.URL
	if request.Upgrade = request.Upgrade || policies.Upgrades(); request.Upgrade || directive == "img-src" && strings.HasPrefix(w.Origin, "https:") {
		url = csp.Upgraded(url) // as the host will
	}
	rules, violation := policies.Rules(directive, pass, url)
	if request.Sources == nil {
		request.Sources = rules
	} else {
		request.Sources = append(request.Sources, rules...)
	}
	w.permits(violation, request.URL, nil)
}

// restrictNavigation applies the form-action of a form's document, and the frame-src of a frame's parent.
func (f *Frame) restrictNavigation(request *engine.Request, nav *navigation) {
	if nav.form != nil && nav.source.policies != nil {
		nav.source.restrict(request, nav.source.policies, "form-action", 0)
	}
	if f.Parent == nil || f.Parent.Window.policies == nil || nav.download || nav.url.Scheme() == "about" {
		return
	}
	directive := "frame-src"
	if isEmbedding(f.Element) {
		directive = "object-src"
	}
	f.Parent.Window.restrict(request, f.Parent.Window.policies, directive, 0)
}

func (w *Window) maySubmit(form *dom.Node, action *weburl.URL) bool {
	if w.policies == nil {
		return true
	}
	url := action.String()
	if w.policies.Upgrades() {
		url = csp.Upgraded(url)
	}
	rules, violation := w.policies.Rules("form-action", 0, url)
	if !w.permits(violation, url, form) {
		address, _, _ := strings.Cut(url, "?") // which has what was typed
		w.Report(engine.Event{Kind: engine.LoadFailed, URL: address, Text: csp.Check(rules, url, false).Error()})
	}
	return violation == nil
}

func (w *Window) mayRunInline(kind csp.Inline, source string, element *dom.Node, fromParser bool) bool {
	if w.policies == nil {
		return true
	}
	var traits csp.Element
	if kind == csp.ScriptElement {
		traits = csp.Element{Nonce: nonceOf(element), FromParser: fromParser}
	}
	return w.permits(w.policies.CheckInline(kind, source, traits), "inline", element)
}

// optionsFor is optionsOf for an element whose nonce or hash may satisfy a policy.
func (w *Window) optionsFor(element *dom.Node, destination string, fromParser bool) Options {
	options := optionsOf(element)
	if w.policies != nil {
		directive, nonce := csp.DirectiveFor(destination), nonceOf(element)
		options.pass = w.policies.PassFor(directive, csp.Element{Nonce: nonce, Integrity: options.Integrity, FromParser: fromParser})
		if options.ofScript = html.IsScript(element); options.ofScript {
			w.vouched |= w.policies.PassFor(directive, csp.Element{Nonce: nonce, FromParser: true})
		}
	}
	return options
}

// importOptions completes the options of a module that import() asks for.
func (w *Window) importOptions(options Options) Options {
	if w.policies != nil && !options.ofScript {
		inherited, external := w.scriptPasses[options.Importer]
		if !external {
			inherited = w.vouched
		}
		options.pass = inherited | w.policies.PassFor("script-src-elem", csp.Element{Integrity: options.Integrity})
	}
	return options
}

func (w *Window) notePass(script *Script) {
	if w.policies == nil {
		return
	}
	if w.scriptPasses == nil {
		w.scriptPasses = map[string]csp.Pass{}
	}
	w.scriptPasses[script.URL.String()] |= script.pass
}

// nonceOf implements https://w3c.github.io/webappsec-csp/#is-element-nonceable: a tag that was left open
// must not take the nonce of the next.
func nonceOf(element *dom.Node) string {
	for _, attr := range element.Attrs() {
		if text := ascii.Lower(attr.Name + " " + attr.Value); strings.Contains(text, "<script") || strings.Contains(text, "<style") {
			return ""
		}
	}
	return element.Attr("nonce")
}

// passAhead judges a preload, and reports nothing: its element will.
func (w *Window) passAhead(found html.Preload, url *weburl.URL) (pass csp.Pass, allowed bool) {
	directive := "script-src-elem"
	switch found.Kind {
	case html.PreloadBase:
		directive = "base-uri"
	case html.PreloadSheet:
		directive = "style-src-elem"
	}
	pass = w.policies.PassFor(directive, csp.Element{Nonce: found.Nonce, Integrity: found.Integrity, FromParser: true})
	_, violation := w.policies.Rules(directive, pass, url.String())
	return pass, violation == nil
}
