package html

import (
	"slices"

	"wraith/internal/web/dom"
)

const (
	// maxActiveFormatting bounds the unclosed formatting elements that are reopened in each new block.
	maxActiveFormatting = 128
	// maxReopened bounds the elements and attributes that reopening makes in all, which the length of the markup does not.
	maxReopened = 500_000
	// maxAdoptionDepth bounds how many open elements a misnested end tag may rearrange.
	maxAdoptionDepth = maxDepth
)

// formattingElement is an entry in the list of active formatting elements, where nil is a marker.
//
// https://html.spec.whatwg.org/multipage/parsing.html#list-of-active-formatting-elements
type formattingElement struct {
	record *tagRecord
	attrs  []attribute
	// index is the element's place in the stack of open elements, or -1.
	index int
}

func isFormatting(name string) bool {
	switch name {
	case "a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u":
		return true
	}
	return false
}

func (p *Parser) pushMarker() { p.formatting = append(p.formatting, nil) }

// afterLastMarker returns the index of the first entry that counts.
func (p *Parser) afterLastMarker() int {
	i := len(p.formatting)
	for i > 0 && p.formatting[i-1] != nil {
		i--
	}
	return i
}

func (p *Parser) clearFormattingToMarker() {
	p.formatting = p.formatting[:max(p.afterLastMarker()-1, 0)]
}

func (p *Parser) lastFormatting(name string) *formattingElement {
	for i := len(p.formatting) - 1; i >= 0 && p.formatting[i] != nil; i-- {
		if p.formatting[i].record.name == name {
			return p.formatting[i]
		}
	}
	return nil
}

// formattingIndex finds an entry after the last marker, or returns -1.
func (p *Parser) formattingIndex(f *formattingElement) int {
	for i := len(p.formatting) - 1; i >= 0 && p.formatting[i] != nil; i-- {
		if p.formatting[i] == f {
			return i
		}
	}
	return -1
}

func (p *Parser) removeFormatting(f *formattingElement) {
	if i := p.formattingIndex(f); i >= 0 {
		p.formatting = slices.Delete(p.formatting, i, i+1)
	}
}

func (p *Parser) startFormatting() {
	switch p.name {
	case "a":
		if link := p.lastFormatting("a"); link != nil {
			p.adoptionAgency("a")
			p.removeFormatting(link)
			if link.index >= 0 && len(p.stack)-link.index <= maxAdoptionDepth {
				p.splice(link.index, link.index+1)
			}
		}
	case "nobr":
		if p.reconstructFormatting(); p.inScope("nobr", defaultScope) {
			p.adoptionAgency("nobr")
		}
	}
	p.insertInline()
	element := p.current()
	element.formatting = &formattingElement{record: element.record, attrs: slices.Clone(p.attrs), index: len(p.stack) - 1}
	p.pushFormatting(element.formatting)
}

// https://html.spec.whatwg.org/multipage/parsing.html#push-onto-the-list-of-active-formatting-elements
func (p *Parser) pushFormatting(f *formattingElement) {
	first, alike := p.afterLastMarker(), 0
	for i := len(p.formatting) - 1; i >= first; i-- {
		if p.formatting[i].isLike(f) {
			if alike++; alike == 3 {
				p.formatting = slices.Delete(p.formatting, i, i+1)
				break
			}
		}
	}
	if len(p.formatting)-first == maxActiveFormatting {
		p.formatting = slices.Delete(p.formatting, first, first+1)
	}
	p.formatting = append(p.formatting, f)
}

func (f *formattingElement) isLike(other *formattingElement) bool {
	if f.record != other.record || len(f.attrs) != len(other.attrs) {
		return false
	}
	for i, a := range f.attrs {
		if other.attrs[i] != a && !slices.Contains(other.attrs, a) {
			return false
		}
	}
	return true
}

// https://html.spec.whatwg.org/multipage/parsing.html#reconstruct-the-active-formatting-elements
func (p *Parser) reconstructFormatting() {
	i := len(p.formatting)
	for i > 0 && p.formatting[i-1] != nil && p.formatting[i-1].index < 0 {
		i--
	}
	if p.reopened > maxReopened {
		p.formatting = p.formatting[:i]
	}
	for _, f := range p.formatting[i:] {
		p.reopened += 1 + len(f.attrs)
		p.insertHTML(f.record, f.attrs)
		p.current().formatting, f.index = f, len(p.stack)-1
	}
}

// https://html.spec.whatwg.org/multipage/parsing.html#adoption-agency-algorithm
func (p *Parser) adoptionAgency(name string) {
	if current := p.current(); current.name == name {
		if f := current.formatting; f == p.lastFormatting(name) || p.formattingIndex(f) < 0 {
			p.removeFormatting(f)
			p.pop()
			return
		}
	}
	for range 8 {
		f := p.lastFormatting(name)
		switch {
		case f == nil:
			p.closeInScope(name, special)
			return
		case f.index < 0:
			p.removeFormatting(f)
			return
		case f.index < p.nearest(defaultScope):
			return
		case f.index > p.nearest(special):
			p.popThrough(f.index)
			p.removeFormatting(f)
			return
		case len(p.stack)-f.index > maxAdoptionDepth || p.reopened > maxReopened:
			return
		}
		p.adoptFurthestBlock(f)
	}
}

// adoptFurthestBlock moves the first special element inside f out of it, and a copy of f into that.
func (p *Parser) adoptFurthestBlock(f *formattingElement) {
	start, end := f.index, f.index+1
	for p.stack[end].categories&(1<<special) == 0 {
		end++
	}
	block, ancestor := p.stack[end], start-1
	var bookmark *formattingElement
	reopened, last := []openElement{block}, block.node
	for i := end - 1; i > start; i-- {
		between := p.stack[i]
		if end-i > 3 {
			p.removeFormatting(between.formatting)
		}
		if p.formattingIndex(between.formatting) < 0 {
			continue
		}
		if bookmark == nil {
			bookmark = between.formatting
		}
		between.node = p.recreate(between.formatting, p.stack[ancestor].node)
		p.move(last, between.node, nil)
		reopened, last = slices.Insert(reopened, 0, between), between.node
	}
	parent, before := p.insertionPlace(ancestor)
	p.move(last, parent, before)

	inner := p.stack[start]
	inner.node = p.recreate(f, block.node)
	for child := block.node.FirstChild(); child != nil; child = block.node.FirstChild() {
		p.move(child, inner.node, nil)
	}
	p.move(inner.node, block.node, nil)
	if bookmark != nil {
		p.removeFormatting(f)
		p.formatting = slices.Insert(p.formatting, p.formattingIndex(bookmark)+1, f)
	}
	p.splice(start, end+1, append(reopened, inner)...)
}

func (p *Parser) recreate(f *formattingElement, parent *dom.Node) *dom.Node {
	p.reopened += 1 + len(f.attrs)
	return p.createHTML(f.record.name, f.attrs, parent)
}
