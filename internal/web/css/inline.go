package css

import (
	"math"
	"strings"

	"wraith/internal/web/css/property"
	"wraith/internal/web/css/syntax"
	"wraith/internal/web/dom"
)

type blockKey struct {
	origin origin
	text   string
}

// maxBlocks is how many different style attributes stay parsed.
const maxBlocks = 1 << 12

// blockEntry returns the entry for a style attribute, or for what hints returned.
func (d *Document) blockEntry(key blockKey) *entry {
	if e := d.blocks[key]; e != nil {
		return e
	}
	if d.blocks == nil || len(d.blocks) > maxBlocks {
		d.blocks = map[blockKey]*entry{}
	}
	e := elementEntry(key.origin, nil)
	if e.inline {
		e.block = property.ParseBlock(key.text, d.quirks())
	} else {
		e.block = &property.Block{Quirks: true}
		for parts := strings.Split(key.text, "\x00"); len(parts) > 2; parts = parts[2:] {
			e.block.Add(syntax.Item{Name: parts[0], Text: parts[1]})
		}
	}
	d.blocks[key] = e
	return e
}

// elementEntry returns an entry for declarations that belong to an element, not to a rule.
func elementEntry(origin origin, block *property.Block) *entry {
	return &entry{block: block, setting: &setting{origin: origin, inline: origin == authorOrigin, layer: &layer{rank: math.MaxInt}}}
}

// exactInline holds declarations that a script set and that their serialization, text, does not give back.
type exactInline struct {
	text  string
	entry *entry
}

// SetInline sets an element's style attribute.
func SetInline(element *dom.Node, declarations property.Declarations) (text string) {
	text = declarations.String()
	// Numbers keep six digits, and what is left of a shorthand with var() has no text at all.
	if strings.Contains(text, "e+") || strings.Contains(text, ": ;") {
		rareOf(element).exact = &exactInline{text, elementEntry(authorOrigin, declarations.Block())}
		Of(element.Document()).forget(element)
	}
	element.SetAttr("style", text)
	return text
}

func (d *Document) inlineEntry(element *dom.Node, text string) *entry {
	if rare := slotOf(element).rare; rare != nil && rare.exact != nil && rare.exact.text == text {
		return rare.exact.entry
	}
	return d.blockEntry(blockKey{authorOrigin, text})
}
