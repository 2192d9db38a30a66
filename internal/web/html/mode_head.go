package html

import (
	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
)

// The insertion modes up to the body, and those after it. Each takes the current token, and returns
// true when it is to be processed again.

// https://html.spec.whatwg.org/multipage/parsing.html#the-initial-insertion-mode
func (p *Parser) initial() bool {
	switch p.kind {
	case textToken:
		if p.cutSpace(); p.data == "" {
			return false
		}
	case commentToken:
		p.appendComment(p.document.Node)
		return false
	case doctypeToken:
		p.appendDoctype(parseDoctype(p.data))
		p.mode = beforeHTMLMode
		return false
	}
	p.setMode(dom.Quirks)
	return p.reprocessIn(beforeHTMLMode)
}

// cutSpace takes the leading white space off a text token.
func (p *Parser) cutSpace() string {
	end := skipSpace(p.data, 0)
	space := p.data[:end]
	p.data = p.data[end:]
	return space
}

// takeFiller deals with what the modes outside the body all treat alike: doctypes, comments and white
// space, which is kept or dropped. It reports whether that was all of the token.
func (p *Parser) takeFiller(keepSpace bool) bool {
	switch p.kind {
	case textToken:
		if space := p.cutSpace(); keepSpace {
			p.insertText(space)
		}
		return p.data == ""
	case commentToken:
		p.insertComment()
		return true
	}
	return p.kind == doctypeToken
}

// isStrayEndTag reports whether the token is an end tag that is ignored before the body.
func (p *Parser) isStrayEndTag() bool {
	return p.kind == endTagToken && p.name != "head" && p.name != "body" && p.name != "html" && p.name != "br"
}

func (p *Parser) isStartTag(name string) bool { return p.kind == startTagToken && p.name == name }

func (p *Parser) isEndTag(name string) bool { return p.kind == endTagToken && p.name == name }

// https://html.spec.whatwg.org/multipage/parsing.html#the-before-html-insertion-mode
func (p *Parser) beforeHTML() bool {
	if p.takeFiller(false) || p.isStrayEndTag() {
		return false
	}
	p.mode = beforeHeadMode
	return p.insertOrImply("html")
}

// insertOrImply inserts an element for the token if that is its start tag, and else without it.
func (p *Parser) insertOrImply(name string) (implied bool) {
	if p.isStartTag(name) {
		p.insertElement()
		return false
	}
	p.insertImplied(name)
	return true
}

// https://html.spec.whatwg.org/multipage/parsing.html#the-before-head-insertion-mode
func (p *Parser) beforeHead() bool {
	if p.takeFiller(false) || p.isStrayEndTag() {
		return false
	}
	if p.isStartTag("html") {
		return p.inBody()
	}
	implied := p.insertOrImply("head")
	p.head, p.mode = p.current().node, inHeadMode
	return implied
}

// belongsInHead reports whether the token is one that later modes hand back to inHead.
func (p *Parser) belongsInHead() bool {
	switch p.name {
	case "base", "basefont", "bgsound", "link", "meta", "noframes", "script", "style", "title":
		return p.kind == startTagToken
	case "template":
		return p.kind == startTagToken || p.kind == endTagToken
	}
	return false
}

// https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inhead
func (p *Parser) inHead() bool {
	if p.takeFiller(true) {
		return false
	}
	switch {
	case p.kind == startTagToken:
		switch p.name {
		case "html":
			return p.inBody()
		case "base", "basefont", "bgsound", "link", "meta":
			p.insertVoid()
			return false
		case "noscript":
			if !p.scripting {
				p.insertElement()
				p.mode = inHeadNoscriptMode
				return false
			}
			fallthrough
		case "title", "noframes", "style", "script":
			p.insertTextElement()
			return false
		case "template":
			p.startTemplate()
			return false
		case "head":
			return false
		}
	case p.isEndTag("template"):
		p.endTemplate()
		return false
	case p.isStrayEndTag():
		return false
	}
	p.pop()
	p.mode = afterHeadMode
	return !p.isEndTag("head")
}

// insertTextElement is https://html.spec.whatwg.org/multipage/parsing.html#generic-raw-text-element-parsing-algorithm.
func (p *Parser) insertTextElement() {
	p.insertElement()
	p.model, p.rawName = contentModelOf(p.name, p.scripting), p.name
	p.originalMode, p.mode = p.mode, textMode
}

// https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-incdata
func (p *Parser) inText() bool {
	if p.kind == textToken {
		p.insertText(p.data)
		return false
	}
	if p.current().name == "script" {
		p.endScript(p.kind == endTagToken)
	} else {
		p.pop()
	}
	p.mode = p.originalMode
	return p.kind == eofToken
}

// https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inheadnoscript
func (p *Parser) inHeadNoscript() bool {
	if p.takeFiller(true) {
		return false
	}
	switch p.kind {
	case startTagToken:
		switch p.name {
		case "html":
			return p.inBody()
		case "basefont", "bgsound", "link", "meta", "noframes", "style":
			return p.inHead()
		case "head", "noscript":
			return false
		}
	case endTagToken:
		if p.name != "noscript" && p.name != "br" {
			return false
		}
	}
	p.pop()
	p.mode = inHeadMode
	return !p.isEndTag("noscript")
}

// https://html.spec.whatwg.org/multipage/parsing.html#the-after-head-insertion-mode
func (p *Parser) afterHead() bool {
	switch {
	case p.takeFiller(true), p.isStrayEndTag(), p.isStartTag("head"), p.isEndTag("head"):
		return false
	case p.isStartTag("html"):
		return p.inBody()
	case p.isStartTag("frameset"):
		p.insertElement()
		p.mode = inFramesetMode
		return false
	case p.belongsInHead():
		index := len(p.stack)
		p.pushHTML(p.head, p.htmlTag("head"))
		p.inHead()
		p.splice(index, index+1)
		return false
	}
	p.mode, p.framesetOK = inBodyMode, !p.isStartTag("body")
	return p.insertOrImply("body")
}

func (p *Parser) startTemplate() {
	p.pushMarker()
	p.framesetOK = false
	p.mode = inTemplateMode
	p.templateModes = append(p.templateModes, inTemplateMode)
	p.insertTemplate()
}

func (p *Parser) endTemplate() {
	if p.inTemplate() {
		p.popThrough(p.topmost("template"))
		p.clearFormattingToMarker()
		p.templateModes = p.templateModes[:len(p.templateModes)-1]
		p.resetMode()
	}
}

// https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-intemplate
func (p *Parser) inTemplateContents() bool {
	switch {
	case p.belongsInHead():
		return p.inHead()
	case p.kind == endTagToken:
		return false
	case p.kind == eofToken:
		open := p.inTemplate()
		p.endTemplate()
		return open
	case p.kind != startTagToken:
		return p.inBody()
	}
	switch p.name {
	case "caption", "colgroup", "tbody", "tfoot", "thead":
		p.mode = inTableMode
	case "col":
		p.mode = inColumnGroupMode
	case "tr":
		p.mode = inTableBodyMode
	case "td", "th":
		p.mode = inRowMode
	default:
		p.mode = inBodyMode
	}
	p.templateModes[len(p.templateModes)-1] = p.mode
	return true
}

// afterBody is also "after after body", which differs in where comments go.
//
// https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-afterbody
func (p *Parser) afterBody() bool {
	switch {
	case p.kind == commentToken && p.mode == afterBodyMode:
		p.appendComment(p.stack[0].node)
	case p.kind == commentToken:
		p.appendComment(p.document.Node)
	case p.kind == doctypeToken, p.kind == eofToken:
	case p.isStartTag("html"), p.kind == textToken && isAllSpace(p.data):
		return p.inBody()
	case p.isEndTag("html"):
		if p.context == nil {
			p.mode = afterAfterBodyMode
		}
	default:
		return p.reprocessIn(inBodyMode)
	}
	return false
}

// inFrameset is also the two modes after it.
//
// https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inframeset
func (p *Parser) inFrameset() bool {
	switch {
	case p.kind == textToken:
		if p.data = keepSpace(p.data); p.mode == afterAfterFramesetMode {
			return p.inBody()
		}
		p.insertText(p.data)
	case p.kind == commentToken && p.mode == afterAfterFramesetMode:
		p.appendComment(p.document.Node)
	case p.kind == commentToken:
		p.insertComment()
	case p.isStartTag("html"):
		return p.inBody()
	case p.isStartTag("noframes"):
		return p.inHead()
	case p.mode != inFramesetMode:
		if p.isEndTag("html") {
			p.mode = afterAfterFramesetMode
		}
	case p.isStartTag("frameset"):
		p.insertElement()
	case p.isStartTag("frame"):
		p.insertVoid()
	case p.isEndTag("frameset") && len(p.stack) > 1:
		if p.pop(); p.context == nil && p.current().name != "frameset" {
			p.mode = afterFramesetMode
		}
	}
	return false
}

// keepSpace drops all of a text but its white space.
func keepSpace(text string) string {
	var space []byte
	for i := range len(text) {
		if ascii.IsSpace(text[i]) {
			space = append(space, text[i])
		}
	}
	return string(space)
}
