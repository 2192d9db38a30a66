package page

import (
	"slices"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/csp"
	"wraith/internal/web/dom"
	"wraith/internal/web/eventloop"
	"wraith/internal/web/html"
	"wraith/internal/web/mimetype"
	"wraith/internal/web/textcodec"
	"wraith/internal/web/weburl"
)

// scriptQueues holds the scripts that wait for their turn.
type scriptQueues struct {
	blocking *pendingScript // holds up the parser
	deferred []*pendingScript
	inOrder  []*pendingScript // inserted with async set to false
}

type pendingScript struct {
	element          *dom.Node
	external, module bool
	ready, done      bool
	run              func() // nil if the script could not be fetched
}

func (w *Window) scriptChanged(element *dom.Node) {
	if element.IsConnected() && !html.Script(element).ParserInserted {
		w.prepareScript(element)
	}
}

func (w *Window) parserMetScript(element *dom.Node) (blocks bool) {
	if w.Scope.Checkpoint != nil {
		w.Scope.Checkpoint() // which does nothing within document.write
	}
	w.prepareScript(element)
	return w.scripts.blocking != nil
}

func scriptSource(element *dom.Node) (src string, external bool) {
	if element.Namespace() == dom.HTML {
		return element.LookupAttr("src")
	}
	if src, external = element.LookupAttr("href"); external {
		return src, true
	}
	return element.GetAttributeNS(dom.XLinkNamespace, "href")
}

// prepareScript implements https://html.spec.whatwg.org/#prepare-the-script-element.
func (w *Window) prepareScript(element *dom.Node) {
	state := html.Script(element)
	if state.AlreadyStarted {
		return
	}
	fromParser := state.ParserInserted
	src, external := scriptSource(element)
	source, kind := element.ChildText(), html.ScriptTypeOf(element)
	if !external && source == "" || !element.IsConnected() || kind == html.DataBlock {
		state.ParserInserted, state.ForceAsync = false, state.ForceAsync || fromParser && !element.HasAttr("async")
		return
	}
	state.AlreadyStarted = true
	if !w.ScriptsEnabled() || WindowOf(element) != w || kind == html.ClassicScript && element.HasAttr("nomodule") {
		return
	}
	if !external && !w.mayRunInline(csp.ScriptElement, source, element, fromParser) {
		return
	}
	script := &Script{URL: w.BaseURL(), External: external, Module: kind == html.ModuleScript, Options: w.optionsFor(element, "script", fromParser)}
	if external {
		var err error
		if script.URL, err = w.ParseURL(src); err != nil || src == "" || kind == html.ImportMap {
			w.Scope.Queue(func() { dom.Fire(element, "error") })
			return
		}
	} else if script.Source = source; kind == html.ImportMap {
		w.Realm().AddImportMap(source, script.URL)
		return
	} else {
		// So that errors name the lines of the document.
		script.Source = strings.Repeat("\n", state.Line) + source
	}
	w.schedule(&pendingScript{element: element, external: external, module: script.Module}, script, fromParser, state.ForceAsync)
}

// schedule fetches and compiles a script, and runs it when its attributes say.
func (w *Window) schedule(pending *pendingScript, script *Script, fromParser, forceAsync bool) {
	queues, element := &w.scripts, pending.element
	hold, whenReady := eventloop.Fully, func() { w.Scope.Queue(w.advanceScripts) }
	fetched := pending.external || pending.module
	w.blockRendering(element, func() bool { return !pending.done })
	switch {
	case !fetched && (!fromParser || w.sheetsLoading == 0 || w.parser.InScript() && w.CurrentScript != nil):
		whenReady = func() { w.execute(pending) }
	case fetched && (element.HasAttr("async") || forceAsync && !fromParser):
		release := w.delayLoad()
		if weburl.Site(weburl.Origin(script.URL)) != weburl.Site(w.Origin) {
			hold = eventloop.Briefly
		}
		whenReady = func() {
			w.Scope.Queue(func() {
				w.execute(pending)
				release()
			})
		}
	case !fromParser:
		w.delays++
		queues.inOrder = append(queues.inOrder, pending)
	case pending.module || fetched && element.HasAttr("defer"):
		queues.deferred = append(queues.deferred, pending)
	default:
		queues.blocking = pending
	}
	ready := func(run func()) {
		pending.ready, pending.run = true, run
		whenReady()
	}
	if !script.External || script.Module {
		w.Realm().Prepare(script, ready)
		return
	}
	w.fetchScript(script.URL, false, script.Options, hold, func(script *Script) {
		if script == nil || !w.ScriptsEnabled() {
			ready(nil)
		} else {
			w.Realm().Prepare(script, ready)
		}
	})
}

// advanceScripts runs the next script whose turn has come, and comes back for the one after.
func (w *Window) advanceScripts() {
	queues := &w.scripts
	first := func(queue []*pendingScript) bool { return len(queue) > 0 && queue[0].ready }
	parsed := w.ReadyState == "interactive" && !w.contentLoaded
	switch {
	case first(queues.inOrder):
		pending, release := queues.inOrder[0], w.delayLoad()
		queues.inOrder, w.delays = slices.Delete(queues.inOrder, 0, 1), w.delays-1
		w.execute(pending)
		release()
	case queues.blocking != nil && queues.blocking.ready && w.sheetsLoading == 0:
		pending := queues.blocking
		queues.blocking = nil
		w.parser.Resume(func() { w.execute(pending) })
	case parsed && first(queues.deferred) && w.sheetsLoading == 0:
		pending := queues.deferred[0]
		queues.deferred = slices.Delete(queues.deferred, 0, 1)
		w.execute(pending)
	case parsed && len(queues.deferred) == 0:
		w.finishContent()
	default:
		return
	}
	w.Scope.Queue(w.advanceScripts)
}

// execute implements https://html.spec.whatwg.org/#execute-the-script-element.
func (w *Window) execute(pending *pendingScript) {
	element := pending.element
	if pending.done = true; WindowOf(element) != w || !w.ScriptsEnabled() {
		return
	}
	if pending.run == nil {
		dom.Fire(element, "error")
		return
	}
	previous, previousGuards := w.CurrentScript, w.noDestructiveWrites
	if w.CurrentScript = element; pending.module || element.InShadowTree() {
		w.CurrentScript = nil
	}
	if pending.external || pending.module {
		w.noDestructiveWrites++
	}
	pending.run()
	w.CurrentScript, w.noDestructiveWrites = previous, previousGuards
	if pending.external {
		dom.Fire(element, "load")
	}
}

func scriptKey(url *weburl.URL, module bool, options Options) preloadKey {
	if module && options.CrossOrigin == "" {
		options.CrossOrigin = "anonymous"
	}
	options.ofScript, options.Importer = false, ""
	return preloadKey{url.String(), "script", options}
}

// FetchScript fetches and decodes one script. It calls done in a task, with nil if that failed.
func (w *Window) FetchScript(url *weburl.URL, module bool, options Options, done func(*Script)) {
	w.fetchScript(url, module, w.importOptions(options), eventloop.Fully, done)
}

func (w *Window) fetchScript(url *weburl.URL, module bool, options Options, hold eventloop.Hold, done func(*Script)) {
	key := scriptKey(url, module, options)
	early := w.preloads[key]
	w.loadFor(key, hold, func(resource *Resource) {
		if early != nil && early.script != nil && early.script.Module == module {
			done(early.script)
			return
		}
		script := w.decodeScript(resource, url, module, options)
		if script == nil && resource.OK() {
			essence, _ := mediaType(resource.Response)
			w.Report(engine.Event{Kind: engine.RequestFailed, URL: url.String(), Text: "a module must be served as JavaScript, not as " + essence})
		}
		done(script)
	})
}

// preloadScript fetches a script and has it compiled, while those before it are still on their way or running.
func (w *Window) preloadScript(url *weburl.URL, module bool, options Options) {
	key := scriptKey(url, module, options)
	if w.preloads[key] != nil || !w.ScriptsEnabled() {
		return
	}
	started := w.preload(key)
	w.Scope.Queue(func() { w.Realm() })
	started.await(w, func(resource *Resource) {
		if started.script = w.decodeScript(resource, url, module, options); started.script != nil && w.ScriptsEnabled() {
			w.Realm().Anticipate(started.script)
		}
	})
}

// decodeScript returns nil for a failure, and for a module of the wrong type.
func (w *Window) decodeScript(resource *Resource, url *weburl.URL, module bool, options Options) *Script {
	if !resource.OK() {
		return nil
	}
	essence, charset := mediaType(resource.Response)
	if module && !(mimetype.Type{Essence: essence}).IsJavaScript() && !strings.HasSuffix(essence, "json") {
		return nil
	}
	script := &Script{URL: url, External: true, Module: module, Type: essence, Muted: resource.Type == "opaque", Options: options}
	if final, err := weburl.Parse(resource.URL, nil); err == nil && resource.Redirected {
		script.URL = final
	}
	w.notePass(script)
	if module {
		charset = "UTF-8"
	} else if charset = html.EncodingName(charset); charset == "" {
		charset = w.Document.Charset
	}
	if script.Source = textcodec.Decode(resource.Data, charset); resource.CodeKey != "" {
		script.CodeKey = resource.CodeKey + charset + script.URL.Fragment()
	}
	return script
}
