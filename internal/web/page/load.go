package page

import (
	"strings"
	"time"

	"wraith/internal/engine"
	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
	"wraith/internal/web/weburl"
)

// loading is the state of a document on its way from the first byte to the load event.
type loading struct {
	renderBlocking
	response *engine.Response
	stream   *bodyStream // nil once the body has ended
	received int
	started  bool

	parser *html.Parser // nil once parsing has ended
	// noDestructiveWrites counts the running external scripts, whose document.write must not clear the page.
	noDestructiveWrites int

	contentLoaded bool // DOMContentLoaded has fired
	delays        int
	loaded        bool // the load event has fired
	refresh       *refresh
}

func (w *Window) startParser(newParser func(*dom.Document, html.ParserHooks) *html.Parser) {
	hooks := html.ParserHooks{End: w.finishParsing}
	if w.scripting() {
		hooks.Script = w.parserMetScript
	}
	w.parser = newParser(w.Document, hooks)
}

func (w *Window) feed(markup string, last bool) {
	parser := w.parser
	w.preloadAhead(markup)
	if parser.Append(markup); last {
		parser.Close()
	}
}

func (w *Window) abortParser() {
	if parser := w.parser; parser != nil {
		w.parser, w.stream, w.scripts.blocking, w.scripts.deferred = nil, nil, nil, nil
		parser.Abort()
		w.setReadyState("interactive")
		w.setReadyState("complete")
		w.Frame.stopDelayingParent()
	}
}

func (w *Window) setReadyState(state string) {
	if w.ReadyState != state {
		w.ReadyState = state
		dom.Fire(w.Document.Node, "readystatechange")
	}
}

// finishParsing begins https://html.spec.whatwg.org/#the-end.
func (w *Window) finishParsing() {
	w.parser, w.Timing.Interactive = nil, w.Browser.Loop.Now()
	w.setReadyState("interactive")
	w.Frame.Tab.history.noteTitle()
	w.restoreForms()
	w.markTarget(w.Timing.Type != "navigate" && w.Frame.entry != nil)
	w.Scope.Queue(w.advanceScripts)
}

// finishContent follows the last deferred script.
func (w *Window) finishContent() {
	release := w.delayLoad()
	w.contentLoaded = true
	w.Scope.Queue(func() {
		w.flushAutofocus()
		w.Timing.ContentLoadedStart = w.Browser.Loop.Now()
		dom.Dispatch(w.Document.Node, &dom.Event{Type: "DOMContentLoaded", Bubbles: true, Trusted: true})
		w.Timing.ContentLoadedEnd = w.Browser.Loop.Now()
		release()
	})
}

// delayLoad holds the load event back until release is called, once.
func (w *Window) delayLoad() (release func()) {
	w.delays++
	return func() {
		if w.delays--; w.delays == 0 && w.contentLoaded && w.ReadyState != "complete" {
			w.Scope.Queue(w.fireLoad)
		}
	}
}

func (w *Window) fireLoad() {
	if w.delays > 0 || !w.contentLoaded || w.ReadyState == "complete" {
		return
	}
	w.Timing.Complete = w.Browser.Loop.Now()
	w.setReadyState("complete")
	w.Timing.LoadEventStart = w.Browser.Loop.Now()
	dom.DispatchAs(w, w.Document.Node, &dom.Event{Type: "load", Trusted: true})
	w.Timing.EndLoad(w.Browser.Loop.Now())
	if !w.Active() {
		return
	}
	w.firePageTransition("pageshow")
	w.loaded = true
	if w.HasRealm() {
		w.Timeline().Restyled(w.Document.Node) // for listeners that came after their elements
	}
	w.startRefresh()
	if frame := w.Frame; frame.Element != nil && frame.navigation == nil {
		dom.Fire(frame.Element, "load")
		if frame.navigation == nil {
			frame.stopDelayingParent()
		}
	}
}

func (w *Window) checkMarkupInsertion() error {
	if w.Document.XML {
		return dom.Throw("InvalidStateError", "An XML document cannot be written to.")
	}
	if w.parser != nil && w.parser.IsBuilding() {
		return dom.Throw("InvalidStateError", "A document cannot be written to while its parser makes an element.")
	}
	return nil
}

// OpenDocument implements https://html.spec.whatwg.org/#document-open-steps.
func (w *Window) OpenDocument() error {
	if err := w.checkMarkupInsertion(); err != nil {
		return err
	}
	if !w.Active() || w.unloading || w.parser != nil && w.parser.InScript() {
		return nil
	}
	w.Frame.cancelNavigation()
	if w.parser != nil {
		w.parser.Abort()
	}
	root := w.Document.Node
	for node := root; node != nil; node = node.FollowingComposed(root) {
		node.EventListeners(false).Clear()
	}
	w.Clear()
	root.ReplaceAll(nil)
	w.Document.Mode, w.ReadyState = dom.NoQuirks, "loading"
	w.stream, w.contentLoaded, w.plainText = nil, false, false
	w.initial = w.initial && w.Frame.entry == nil
	w.scripts.blocking, w.scripts.deferred = nil, nil
	w.startParser(html.NewScriptParser)
	return nil
}

// Write implements https://html.spec.whatwg.org/#document-write-steps.
func (w *Window) Write(markup string) error {
	if err := w.checkMarkupInsertion(); err != nil {
		return err
	}
	if w.parser == nil || !w.parser.HasInsertionPoint() {
		if w.unloading || w.noDestructiveWrites > 0 {
			return nil
		}
		if err := w.OpenDocument(); err != nil {
			return err
		}
	}
	if w.parser != nil {
		w.parser.Write(markup)
	}
	return nil
}

// CloseDocument is document.close.
func (w *Window) CloseDocument() error {
	if err := w.checkMarkupInsertion(); err != nil {
		return err
	}
	if w.parser != nil && w.parser.IsOpenedByScript() {
		w.parser.Close()
	}
	return nil
}

type refresh struct {
	delay time.Duration
	url   *weburl.URL
}

// declareRefresh implements https://html.spec.whatwg.org/#shared-declarative-refresh-steps.
func (w *Window) declareRefresh(content string) {
	skipSpace := func(s string) string { return strings.TrimLeft(s, ascii.Whitespace) }
	content = skipSpace(content)
	rest := strings.TrimLeft(content, "0123456789.")
	if w.refresh != nil || rest == content || rest != "" && !strings.ContainsAny(rest[:1], ";,"+ascii.Whitespace) {
		return
	}
	seconds, _ := html.ParseNonNegative(content)
	if rest = skipSpace(rest); rest != "" && (rest[0] == ';' || rest[0] == ',') {
		rest = skipSpace(rest[1:])
	}
	if name, value, found := strings.Cut(rest, "="); found && ascii.EqualFold(strings.TrimRight(name, ascii.Whitespace), "url") {
		rest = skipSpace(value)
	}
	if rest != "" && (rest[0] == '"' || rest[0] == '\'') {
		rest, _, _ = strings.Cut(rest[1:], rest[:1])
	}
	url, err := w.ParseURL(rest)
	if rest == "" {
		url, err = w.URL(), nil
	}
	if err == nil && url.Scheme() != "javascript" {
		if w.refresh = (&refresh{time.Duration(seconds) * time.Second, url}); w.loaded {
			w.startRefresh()
		}
	}
}

func (w *Window) startRefresh() {
	if due := w.refresh; due != nil {
		w.Scope.SetTimer(due.delay, false, func() {
			w.Frame.navigate(&navigation{url: due.url, source: w, replace: due.delay <= time.Second})
		})
	}
}
