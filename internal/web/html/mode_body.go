package html

import (
	"strings"

	"wraith/internal/web/ascii"
)

// https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inbody
func (p *Parser) inBody() bool {
	switch p.kind {
	case textToken:
		p.insertBodyText(strings.ReplaceAll(p.data, "\x00", ""))
	case startTagToken:
		return p.startTagInBody()
	case endTagToken:
		return p.endTagInBody()
	case commentToken:
		p.insertComment()
	case eofToken:
		return len(p.templateModes) > 0 && p.inTemplateContents()
	}
	return false
}

func (p *Parser) insertBodyText(text string) {
	if text != "" {
		p.reconstructFormatting()
		p.insertText(text)
		p.framesetOK = p.framesetOK && isAllSpace(text)
	}
}

// isBlock names the elements whose start tag closes a paragraph and whose end tag closes all inside.
func isBlock(name string) bool {
	switch name {
	case "address", "article", "aside", "blockquote", "center", "details", "dialog", "dir", "div", "dl", "fieldset",
		"figcaption", "figure", "footer", "header", "hgroup", "main", "menu", "nav", "ol", "search", "section",
		"summary", "ul":
		return true
	}
	return false
}

func (p *Parser) startTagInBody() bool {
	switch p.name {
	case "html", "body", "frameset":
		p.lateRootTag()
	case "p", "plaintext", "pre", "listing", "xmp", "h1", "h2", "h3", "h4", "h5", "h6":
		p.startTextBlock()
	case "li", "dd", "dt":
		p.startListItem()
	case "form", "button", "input", "textarea", "select", "option", "optgroup":
		p.startFormTag()
	case "applet", "marquee", "object":
		p.insertInline()
		p.pushMarker()
		p.framesetOK = false
	case "table":
		if !p.quirks {
			p.closeParagraph()
		}
		p.insertElement()
		p.mode, p.framesetOK = inTableMode, false
	case "image":
		p.name = "img"
		return true
	case "area", "br", "embed", "img", "keygen", "wbr":
		p.reconstructFormatting()
		p.insertVoid()
		p.framesetOK = false
	case "param", "source", "track":
		p.insertVoid()
	case "hr":
		if p.closeParagraph(); p.inScope("select", defaultScope) {
			p.generateImpliedEndTags("")
		}
		p.insertVoid()
		p.framesetOK = false
	case "iframe":
		p.framesetOK = false
		p.insertTextElement()
	case "rb", "rtc", "rp", "rt":
		p.startRubyPart()
	case "math", "svg":
		p.reconstructFormatting()
		p.insertForeignRoot()
	case "caption", "col", "colgroup", "frame", "head", "tbody", "td", "tfoot", "th", "thead", "tr":
	default:
		return p.otherStartTagInBody()
	}
	return false
}

func (p *Parser) otherStartTagInBody() bool {
	switch {
	case isFormatting(p.name):
		p.startFormatting()
	case isBlock(p.name):
		p.closeParagraph()
		p.insertElement()
	case p.belongsInHead():
		return p.inHead()
	case contentModelOf(p.name, p.scripting) != markupContent:
		p.insertTextElement()
	default:
		p.insertInline()
	}
	return false
}

func (p *Parser) insertInline() {
	p.reconstructFormatting()
	p.insertElement()
}

// lateRootTag takes an <html>, <body> or <frameset> that comes when the body has begun.
func (p *Parser) lateRootTag() {
	hasBody := len(p.stack) > 1 && p.stack[1].name == "body"
	switch {
	case p.inTemplate():
	case p.name == "html":
		p.addMissingAttributes(p.stack[0].node)
	case p.name == "body" && hasBody:
		p.framesetOK = false
		p.addMissingAttributes(p.stack[1].node)
	case hasBody && p.framesetOK:
		p.stack[1].node.Remove()
		p.popThrough(1)
		p.insertElement()
		p.mode = inFramesetMode
	}
}

func (p *Parser) startTextBlock() {
	p.closeParagraph()
	switch p.name {
	case "xmp":
		p.reconstructFormatting()
		p.framesetOK = false
		p.insertTextElement()
		return
	case "plaintext":
		p.model = plainContent
	case "pre", "listing":
		p.skipNewline, p.framesetOK = true, false
	case "p":
	default:
		if p.nearest(heading) == len(p.stack)-1 {
			p.pop()
		}
	}
	p.insertElement()
}

func (p *Parser) startListItem() {
	p.framesetOK = false
	barrier := p.nearest(listItemBarrier)
	if open := p.stack[barrier].name; open == p.name || p.name != "li" && (open == "dd" || open == "dt") {
		p.popThrough(barrier)
	}
	p.closeParagraph()
	p.insertElement()
}

func (p *Parser) startFormTag() {
	switch p.name {
	case "form":
		if p.form == nil || p.inTemplate() {
			p.closeParagraph()
			p.insertForm()
		}
	case "button":
		p.closeInScope("button", defaultScope)
		p.insertInline()
		p.framesetOK = false
	case "input":
		if !p.contextIs("select") {
			p.closeInScope("select", defaultScope)
			p.reconstructFormatting()
			p.insertVoid()
			p.framesetOK = p.framesetOK && p.isHiddenInput()
		}
	case "textarea":
		p.insertTextElement()
		p.skipNewline, p.framesetOK = true, false
	case "select":
		if !p.contextIs("select") && !p.closeInScope("select", defaultScope) {
			p.insertInline()
			p.framesetOK = false
		}
	default:
		switch inSelect := p.inScope("select", defaultScope); {
		case inSelect && p.name == "option":
			p.generateImpliedEndTags("optgroup")
		case inSelect:
			p.generateImpliedEndTags("")
		case p.current().name == "option":
			p.pop()
		}
		p.insertInline()
	}
}

func (p *Parser) insertForm() {
	if p.insertElement(); !p.inTemplate() {
		p.form = p.current().node
	}
}

func (p *Parser) isHiddenInput() bool {
	inputType, _ := p.attr("type")
	return ascii.Lower(inputType) == "hidden"
}

func (p *Parser) startRubyPart() {
	if p.inScope("ruby", defaultScope) {
		except := ""
		if p.name == "rp" || p.name == "rt" {
			except = "rtc"
		}
		p.generateImpliedEndTags(except)
	}
	p.insertElement()
}

func (p *Parser) endTagInBody() bool {
	switch p.name {
	case "template":
		return p.inHead()
	case "body", "html":
		if p.inScope("body", defaultScope) {
			p.mode = afterBodyMode
			return p.name == "html"
		}
	case "button", "listing", "pre", "select", "dd", "dt":
		p.closeInScope(p.name, defaultScope)
	case "form":
		p.endForm()
	case "p":
		if !p.closeParagraph() {
			p.insertImplied("p")
			p.pop()
		}
	case "li":
		p.closeInScope("li", listItemScope)
	case "h1", "h2", "h3", "h4", "h5", "h6":
		if i := p.nearest(heading); i >= p.nearest(defaultScope) {
			p.popThrough(i)
		}
	case "applet", "marquee", "object":
		if p.closeInScope(p.name, defaultScope) {
			p.clearFormattingToMarker()
		}
	case "br":
		p.kind, p.attrs = startTagToken, nil
		return p.inBody()
	default:
		switch {
		case isFormatting(p.name):
			p.adoptionAgency(p.name)
		case isBlock(p.name):
			p.closeInScope(p.name, defaultScope)
		default:
			p.closeInScope(p.name, special)
		}
	}
	return false
}

func (p *Parser) endForm() {
	if p.inTemplate() {
		p.closeInScope("form", defaultScope)
		return
	}
	form, i := p.form, p.topmost("form")
	p.form = nil
	if i >= p.nearest(defaultScope) && p.stack[i].node == form {
		p.generateImpliedEndTags("")
		p.splice(i, i+1)
	}
}

// closeInScope closes the last element of a name, with all inside it, if it is in scope.
func (p *Parser) closeInScope(name string, scope category) bool {
	i := p.topmost(name)
	if i < p.nearest(scope) {
		return false
	}
	p.popThrough(i)
	return true
}

func (p *Parser) closeParagraph() bool { return p.closeInScope("p", buttonScope) }

// https://html.spec.whatwg.org/multipage/parsing.html#generate-implied-end-tags
func (p *Parser) generateImpliedEndTags(except string) {
	for {
		switch p.current().name {
		case except:
			return
		case "dd", "dt", "li", "optgroup", "option", "p", "rb", "rp", "rt", "rtc":
			p.pop()
		default:
			return
		}
	}
}
