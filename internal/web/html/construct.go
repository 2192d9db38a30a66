package html

import (
	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
)

// maxDepth is the depth past which the parser makes elements siblings rather than children, as Chrome does.
const maxDepth = 512

// insertionPlace is https://html.spec.whatwg.org/multipage/parsing.html#appropriate-place-for-inserting-a-node,
// for the open element at an index.
func (p *Parser) insertionPlace(target int) (parent, before *dom.Node) {
	if target < 0 {
		return p.document.Node, nil
	}
	if p.fosterParenting && refusesContent(p.stack[target].name) {
		if target = p.nearest(tableScope); p.stack[target].name == "table" {
			if table := p.stack[target].node; table.Parent() != nil {
				return table.Parent(), table
			}
			target--
		}
	}
	parent = p.stack[target].node
	if content := parent.Content(); content != nil {
		return content, nil
	}
	return parent, nil
}

// elementPlace is the place for the next element or comment.
func (p *Parser) elementPlace() (parent, before *dom.Node) {
	parent, before = p.insertionPlace(len(p.stack) - 1)
	if len(p.stack) > maxDepth && before == nil && parent.Parent() != nil {
		return parent.Parent(), nil
	}
	return parent, before
}

// place inserts a node, unless a script has so rearranged the tree that it does not fit.
func (p *Parser) place(node, parent, before *dom.Node) {
	if parent.Type() == dom.DocumentNode || node.Parent() != nil || node.FirstChild() != nil {
		_, _ = parent.InsertBefore(node, before) // The standard drops such a node.
	} else {
		parent.Insert(node, before)
	}
}

// reacting runs steps and then the reactions of custom elements, where the parser is what runs those.
func (p *Parser) reacting(steps func()) {
	if registry := p.document.Registry; registry != nil && p.context == nil {
		registry.React(steps)
	} else {
		steps()
	}
}

func (p *Parser) move(node, parent, before *dom.Node) {
	p.reacting(func() { p.place(node, parent, before) })
}

func (p *Parser) insertText(text string) {
	if text == "" {
		return
	}
	parent, before := p.insertionPlace(len(p.stack) - 1)
	previous := parent.LastChild()
	if before != nil {
		previous = before.PreviousSibling()
	}
	if !previous.IsText() {
		p.place(parent.Document().NewText(text), parent, before)
		return
	}
	if p.growingText.String() != previous.Data() {
		p.growingText.Reset()
		p.growingText.WriteString(previous.Data())
	}
	p.growingText.WriteString(text)
	previous.SetData(p.growingText.String())
}

func (p *Parser) insertComment() {
	parent, before := p.elementPlace()
	parent.Insert(parent.Document().NewComment(p.data), before)
}

func (p *Parser) appendComment(parent *dom.Node) {
	parent.Insert(p.document.NewComment(p.data), nil)
}

func (p *Parser) appendDoctype(d doctype) {
	p.place(p.document.NewDoctype(d.name, d.publicID, d.systemID), p.document.Node, nil)
	p.setMode(d.mode())
}

func (p *Parser) setMode(mode dom.Mode) {
	if !stateOf(p.document).isSrcdoc() {
		p.document.Mode, p.quirks = mode, mode == dom.Quirks
	}
}

// domAttrs copies attributes. A document's come from blocks; a fragment's nodes may not live as long.
func (p *Parser) domAttrs(attrs []attribute) []dom.Attr {
	const block = 128
	if len(attrs) > len(p.spareAttrs) {
		size := len(attrs)
		if p.context == nil {
			size = max(size, block)
		}
		p.spareAttrs = make([]dom.Attr, size)
	}
	copied := p.spareAttrs[:len(attrs)]
	p.spareAttrs = p.spareAttrs[len(attrs):]
	for i, a := range attrs {
		copied[i].Name, copied[i].Value = a.name, a.value
	}
	return copied
}

// createHTML is https://html.spec.whatwg.org/multipage/parsing.html#create-an-element-for-the-token.
func (p *Parser) createHTML(name string, attrs []attribute, parent *dom.Node) *dom.Node {
	document := parent.Document()
	is, _ := (&token{attrs: attrs}).attr("is")
	if document.Registry != nil && p.context == nil && document.Registry.Defines(name, is) {
		return p.construct(name, is, attrs)
	}
	element := document.CreateHTMLElement(name, is, false)
	if name == "script" {
		p.markScript(element)
	}
	if len(attrs) > 0 {
		element.AppendAttrs(p.domAttrs(attrs))
	}
	return element
}

func (p *Parser) construct(name, is string, attrs []attribute) (element *dom.Node) {
	p.reacting(func() {
		element = p.document.CreateHTMLElement(name, is, true)
		element.AppendAttrs(p.domAttrs(attrs))
	})
	return element
}

func (p *Parser) markScript(script *dom.Node) {
	*Script(script) = ScriptState{ParserInserted: true, AlreadyStarted: p.inertScripts}
}

func (p *Parser) insertHTML(record *tagRecord, attrs []attribute) {
	parent, before := p.elementPlace()
	element := p.createHTML(record.name, attrs, parent)
	if p.form != nil && p.context == nil && !p.inTemplate() {
		associateByParser(element, parent, p.form)
	}
	if element.Custom() != nil {
		p.move(element, parent, before)
	} else {
		p.place(element, parent, before)
	}
	p.pushHTML(element, record)
}

func (p *Parser) pushHTML(node *dom.Node, record *tagRecord) {
	p.push(openElement{node: node, name: record.name, record: record, categories: record.categories})
}

// insertElement inserts an HTML element for the current token.
func (p *Parser) insertElement() { p.insertHTML(p.htmlTag(p.name), p.attrs) }

func (p *Parser) insertImplied(name string) { p.insertHTML(p.htmlTag(name), nil) }

func (p *Parser) insertVoid() {
	p.insertElement()
	p.pop()
}

// insertTemplate opens a <template>, or the shadow root that it declares.
func (p *Parser) insertTemplate() {
	has := func(name string) bool {
		_, present := p.attr(name)
		return present
	}
	mode, _ := p.attr("shadowrootmode")
	slotAssignment, _ := p.attr("shadowrootslotassignment")
	if mode = Keyword(mode, "open", "closed"); mode != "" && p.shadowRoots && len(p.stack) > 1 {
		root, err := p.current().node.AttachShadow(dom.ShadowInit{
			Closed:         mode == "closed",
			DelegatesFocus: has("shadowrootdelegatesfocus"),
			ManualSlots:    ascii.EqualFold(slotAssignment, "manual"),
			Clonable:       has("shadowrootclonable"),
			Serializable:   has("shadowrootserializable"),
			Declarative:    true,
		})
		if err == nil {
			p.pushHTML(root, p.htmlTag("template"))
			return
		}
	}
	p.insertElement()
}

func (p *Parser) addMissingAttributes(element *dom.Node) {
	for _, a := range p.attrs {
		if element.IsElement() && !element.HasAttr(a.name) {
			element.SetAttr(a.name, a.value)
		}
	}
}

func (p *Parser) pop() {
	closed := p.current()
	node, isOption := closed.node, closed.name == "option"
	p.unstack()
	if isOption {
		optionParsed(node)
	}
}

// popThrough closes the open element at an index, and all above it.
func (p *Parser) popThrough(index int) {
	for len(p.stack) > index {
		p.pop()
	}
}
