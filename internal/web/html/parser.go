// Package html implements the parts of https://html.spec.whatwg.org that need only a tree: parsing,
// serializing, and what elements and forms do. It may import dom, fileapi and the packages of web
// formats, and reaches its page through a Host.
package html

import (
	"strings"

	"wraith/internal/web/dom"
)

// ParserHooks joins a Parser to its page. Either may be nil.
type ParserHooks struct {
	// Script is called for each script element when its end tag has been read, with the insertion point
	// just after that. It runs the script, defers it, or reports that it blocks the parser until Resume.
	// Without it the document is parsed as one in which scripts do not run.
	Script func(script *dom.Node) (blocks bool)
	// End is called once, when all of the input has been parsed.
	End func()
}

// Parser builds a document from its markup. Each method that gives it input parses as far as it can.
//
// https://html.spec.whatwg.org/multipage/parsing.html#tree-construction
type Parser struct {
	tokenizer
	openElements
	hooks    ParserHooks
	document *dom.Document
	// context is the context element when a fragment is parsed.
	context *openElement
	// xml does the work for an XML document.
	xml *xmlBuilder

	mode, originalMode insertionMode
	templateModes      []insertionMode
	formatting         []*formattingElement
	reopened           int
	head, form         *dom.Node
	tableText          []string

	scripting, inertScripts, shadowRoots, quirks bool
	framesetOK, fosterParenting, skipNewline     bool

	// endedScript waits to be handed to the page, when its token is done with.
	endedScript *dom.Node
	// scriptNesting counts the scripts that the parser is running.
	scriptNesting int
	// building is set while a token is processed, when a custom element's code may run but not write.
	building       bool
	blocked, ended bool
	isScriptMade   bool

	// spareAttrs is the rest of a block from which elements get their attributes.
	spareAttrs []dom.Attr
	// growingText holds the data of the text node that was last added to.
	growingText strings.Builder
}

// NewParser returns a parser for an empty document.
func NewParser(document *dom.Document, hooks ParserHooks) *Parser {
	return &Parser{
		openElements: openElements{htmlTags: map[string]*tagRecord{}},
		hooks:        hooks,
		document:     document,
		scripting:    hooks.Script != nil,
		shadowRoots:  true,
		framesetOK:   true,
	}
}

// NewScriptParser returns the parser of document.open, whose insertion point is at the end of its input.
func NewScriptParser(document *dom.Document, hooks ParserHooks) *Parser {
	p := NewParser(document, hooks)
	p.isScriptMade = true
	return p
}

// Parse fills an empty document in which no script runs.
func Parse(document *dom.Document, markup string, shadowRoots bool) {
	p := NewParser(document, ParserHooks{})
	p.shadowRoots = shadowRoots
	p.parseWhole(markup)
}

func (p *Parser) parseWhole(markup string) {
	p.src, p.closed = normalizeNewlines(markup), true
	p.run()
}

// Append adds to the end of the input.
func (p *Parser) Append(markup string) {
	p.appendText(markup)
	p.run()
}

// Close ends the input.
func (p *Parser) Close() {
	p.closed = true
	p.run()
}

// Write inserts markup at the insertion point, which there must be.
func (p *Parser) Write(markup string) {
	p.insertAtInsertionPoint(markup)
	p.run()
}

// HasInsertionPoint reports whether Write may be called.
func (p *Parser) HasInsertionPoint() bool {
	return !p.ended && (p.scriptNesting > 0 || p.IsOpenedByScript())
}

// IsOpenedByScript reports whether the parser is that of a document.open that awaits its document.close.
func (p *Parser) IsOpenedByScript() bool { return p.isScriptMade && !p.closed }

// InScript reports whether a script that the parser found is running.
func (p *Parser) InScript() bool { return p.scriptNesting > 0 }

// IsBuilding reports whether the parser is what now changes the tree. Meanwhile document.open, write
// and close are errors.
func (p *Parser) IsBuilding() bool { return p.building }

// Resume calls execute to run the script that blocks the parser, and parses on. It must not be called
// while InScript.
func (p *Parser) Resume(execute func()) {
	p.blocked = false
	p.runScript(execute)
	p.run()
}

// Abort stops the parser for good, without calling End.
func (p *Parser) Abort() { p.ended = true }

func (p *Parser) runScript(execute func()) {
	p.pushInsertionPoint()
	p.scriptNesting++
	execute()
	p.scriptNesting--
	p.popInsertionPoint()
}

func (p *Parser) run() {
	if p.document.XML && p.context == nil {
		p.runXML()
		return
	}
	for !p.blocked && !p.ended && !p.building && p.next() {
		p.building = true
		p.processToken()
		p.building = false
		if script := p.endedScript; script != nil {
			p.endedScript = nil
			p.runScript(func() {
				Script(script).Line = max(p.lines-strings.Count(script.ChildText(), "\n"), 0)
				// A script that this one wrote may have blocked the parser meanwhile.
				if p.hooks.Script(script) {
					p.blocked = true
				}
			})
		} else if p.kind == eofToken {
			p.finish()
		}
	}
}

func (p *Parser) finish() {
	p.popThrough(0)
	p.ended = true
	p.tokenizer, p.openElements, p.formatting = tokenizer{inputStream: inputStream{closed: true}}, openElements{}, nil
	if p.hooks.End != nil {
		p.hooks.End()
	}
}

// endScript closes the current node, a script, which may run only if its end tag was seen.
func (p *Parser) endScript(complete bool) {
	script := p.current().node
	p.pop()
	switch {
	case !complete:
		Script(script).AlreadyStarted = true
	case p.hooks.Script != nil && script.IsConnected():
		p.endedScript = script
	case p.scripting || p.context != nil:
		// As preparing it would: a script in a template or a fragment may run once it is inserted.
		Script(script).ParserInserted = false
	default:
		Script(script).AlreadyStarted = true
	}
}

type insertionMode uint8

const (
	initialMode insertionMode = iota
	beforeHTMLMode
	beforeHeadMode
	inHeadMode
	inHeadNoscriptMode
	afterHeadMode
	inBodyMode
	textMode
	inTableMode
	inTableTextMode
	inCaptionMode
	inColumnGroupMode
	inTableBodyMode
	inRowMode
	inCellMode
	inTemplateMode
	afterBodyMode
	inFramesetMode
	afterFramesetMode
	afterAfterBodyMode
	afterAfterFramesetMode
)

var insertionModes = [...]func(*Parser) (reprocess bool){
	initialMode:            (*Parser).initial,
	beforeHTMLMode:         (*Parser).beforeHTML,
	beforeHeadMode:         (*Parser).beforeHead,
	inHeadMode:             (*Parser).inHead,
	inHeadNoscriptMode:     (*Parser).inHeadNoscript,
	afterHeadMode:          (*Parser).afterHead,
	inBodyMode:             (*Parser).inBody,
	textMode:               (*Parser).inText,
	inTableMode:            (*Parser).inTable,
	inTableTextMode:        (*Parser).inTableText,
	inCaptionMode:          (*Parser).inCaption,
	inColumnGroupMode:      (*Parser).inColumnGroup,
	inTableBodyMode:        (*Parser).inTableBody,
	inRowMode:              (*Parser).inRow,
	inCellMode:             (*Parser).inCell,
	inTemplateMode:         (*Parser).inTemplateContents,
	afterBodyMode:          (*Parser).afterBody,
	inFramesetMode:         (*Parser).inFrameset,
	afterFramesetMode:      (*Parser).inFrameset,
	afterAfterBodyMode:     (*Parser).afterBody,
	afterAfterFramesetMode: (*Parser).inFrameset,
}

// https://html.spec.whatwg.org/multipage/parsing.html#tree-construction-dispatcher
func (p *Parser) processToken() {
	if p.skipNewline {
		if p.skipNewline = false; p.kind == textToken {
			p.data = strings.TrimPrefix(p.data, "\n")
		}
	}
	if !p.isForeignContent() || p.inForeignContent() {
		for again := true; again; {
			again = insertionModes[p.mode](p)
		}
	}
	p.allowCDATA = len(p.stack) > 0 && p.adjustedCurrent().name == ""
}

func (p *Parser) reprocessIn(mode insertionMode) bool {
	p.mode = mode
	return true
}

// https://html.spec.whatwg.org/multipage/parsing.html#reset-the-insertion-mode-appropriately
func (p *Parser) resetMode() {
	i := p.nearest(decidesMode)
	name := p.stack[i].name
	if i == 0 && p.context != nil {
		if name = p.context.name; isTableCell(name) || name == "head" {
			name = "body"
		}
	}
	switch name {
	case "td", "th":
		p.mode = inCellMode
	case "tr":
		p.mode = inRowMode
	case "tbody", "thead", "tfoot":
		p.mode = inTableBodyMode
	case "caption":
		p.mode = inCaptionMode
	case "colgroup":
		p.mode = inColumnGroupMode
	case "table":
		p.mode = inTableMode
	case "template":
		p.mode = p.templateModes[len(p.templateModes)-1]
	case "head":
		p.mode = inHeadMode
	case "frameset":
		p.mode = inFramesetMode
	case "html":
		if p.mode = afterHeadMode; p.head == nil {
			p.mode = beforeHeadMode
		}
	default:
		p.mode = inBodyMode
	}
}
