package css

import (
	"wraith/internal/engine"
	"wraith/internal/web/css/property"
	"wraith/internal/web/css/value"
	"wraith/internal/web/dom"
)

// Style is the computed values of one tier, shared by all elements with its key. Each is worked out when
// it is first read.
type Style struct {
	styleKey
	d     *Document
	match *match
	// heritage is what its children inherit from: itself, or the nearest ancestor that sets an inherited property.
	heritage *Style
	root     *Style
	flow     property.Flow
	tier     tierID

	values     []value.List // of the winners
	font       *fontSize
	display    string
	visibility *engine.Style
	variables  map[string]variable
	// customNames and substitutions are, in the custom tier, what was worked out from the variables.
	customNames   []string
	substitutions map[*property.Declaration]value.List
	// skipsContents is known once visibility is.
	skipsContents bool

	// Layout belongs to that package, for what it derives from the values.
	Layout any
}

// styleKey is all that computed values depend on.
type styleKey struct {
	*cascaded
	// parent is the parent's heritage or, if the cascade needs it, the parent's own style. It is nil for the root.
	parent    *Style
	customs   *Style    // the element's custom tier, if the cascade needs it
	element   *dom.Node // if the cascade needs its attributes
	container value.Size
	isItem    bool // of a flex or grid container
}

// markStyled keeps it true that a node's ancestors are styled if it is, which lets forget stop early.
func markStyled(node *dom.Node) {
	for ; node != nil && slotOf(node).flags&styled == 0; node = node.ParentOrHost() {
		slotOf(node).flags |= styled
	}
}

// style returns the values of a connected element.
func (d *Document) style(element *dom.Node, id tierID) *Style {
	s := slotOf(element)
	if s.styles[id] == nil {
		var parent *Style
		if node := d.flatParent(element); node.IsElement() {
			parent = d.style(node, id)
		}
		c := d.compute(element, d.match(element, id), Self, parent, id)
		if id != customTier && (c.setsAnimation || s.rare != nil && s.rare.motion != nil) {
			c = d.animated(element, c, parent, id)
		}
		s.styles[id] = c
	}
	return s.styles[id]
}

func (d *Document) flatParent(node *dom.Node) *dom.Node {
	if parent := node.Parent(); node.InShadowTree() && parent.Is("slot") {
		slotOf(hostOf(node)).flags |= hasFallback
	}
	return node.FlatParent()
}

// pseudoStyle returns the values of an element or of its pseudo-element. Unless always is set, they are nil for
// a pseudo-element that no rule styles.
func (d *Document) pseudoStyle(element *dom.Node, pseudo Pseudo, id tierID, always bool) *Style {
	own := d.style(element, id)
	if pseudo == Self {
		return own
	}
	m := own.match
	if m.pseudos&(1<<pseudo) == 0 && !always {
		return nil
	}
	c := d.compute(element, m, pseudo, own, id)
	if id != customTier && c.setsAnimation {
		return d.animated(element, c, own, id)
	}
	return c
}

func (d *Document) compute(element *dom.Node, m *match, pseudo Pseudo, parent *Style, id tierID) *Style {
	var flow property.Flow
	key := styleKey{}
	if parent != nil {
		flow, key.parent = parent.flow, parent.heritage
		key.isItem = id != customTier && parent.hasItems()
	}
	key.cascaded = m.cascade(pseudo, flow, id.group())
	if key.needsParent {
		key.parent = parent
	}
	if key.needsVariables && id != customTier {
		key.customs = d.pseudoStyle(element, pseudo, customTier, true)
	}
	if key.needsContainer || key.customs != nil && key.customs.needsContainer {
		key.container = d.containerSize(d.container(element, false, "", true))
	}
	if key.needsAttributes {
		slotOf(element).flags |= readsAttributes
		key.element = element
		return d.newStyle(key, m, id)
	}
	t := d.tier(id)
	c := t.styles[key]
	if c == nil {
		c = d.newStyle(key, m, id)
		t.styles[key] = c
	}
	return c
}

func (d *Document) newStyle(key styleKey, m *match, id tierID) *Style {
	c := &Style{styleKey: key, d: d, match: m, tier: id}
	if c.heritage, c.root = c, c; c.parent != nil {
		c.root, c.flow = c.parent.root, c.parent.flow
		if !c.setsInherited {
			c.heritage = c.parent.heritage
		}
	}
	if id != customTier && c.setsInherited {
		c.flow = c.ownFlow()
	}
	if c.hasLogical && c.flow != c.cascaded.flow {
		c.cascaded, c.values = m.cascade(c.pseudo, c.flow, id.group()), nil
	}
	return c
}

func (c *Style) ownFlow() property.Flow {
	switch mode := c.Keyword("writing-mode"); {
	case mode == "vertical-rl" || mode == "sideways-rl":
		return property.VerticalRL
	case mode != "horizontal-tb":
		return property.VerticalLR
	case c.Keyword("direction") == "rtl":
		return property.RightToLeft
	}
	return property.LeftToRight
}

// Get returns the computed value of a physical longhand.
func (c *Style) Get(name string) value.List { return c.value(property.Named(name)) }

// Keyword returns the keyword that is the whole value of a longhand, or "".
func (c *Style) Keyword(name string) string { return c.Get(name).Keyword() }

// value returns the computed value of a physical longhand, before the adjustments that other properties make to it.
func (c *Style) value(p *property.Property) value.List {
	for style := c; style != nil; style = style.parent {
		if i, declared := style.find(p); declared {
			return style.winning(i)
		} else if !p.Inherited {
			break
		}
	}
	return c.initial(p)
}

func (c *Style) winning(i int) value.List {
	if c.values == nil {
		c.values = make([]value.List, len(c.winners))
	}
	if c.values[i] != nil {
		return c.values[i]
	}
	w := c.winners[i]
	switch v := c.specified(w); {
	case v != nil:
		c.values[i] = c.absolute(w, v)
	case c.parent != nil && c.inherits(w):
		c.values[i] = c.parent.value(w.property)
	default:
		c.values[i] = c.initial(w.property)
	}
	return c.values[i]
}

// substituted returns the value of a declaration, with var() replaced. One that is then invalid is unset.
func (c *Style) substituted(d *property.Declaration) value.List {
	if d.Value != nil {
		return d.Value
	}
	shared := c.customs
	if shared == nil || c.element != nil {
		return c.parseWithVariables(d)
	}
	if shared.substitutions[d] == nil {
		if shared.substitutions == nil || len(shared.substitutions) > maxBlocks {
			shared.substitutions = map[*property.Declaration]value.List{}
		}
		shared.substitutions[d] = c.parseWithVariables(d)
	}
	return shared.substitutions[d]
}

func (c *Style) parseWithVariables(d *property.Declaration) value.List {
	if text, ok := c.substitute(d.Text); ok {
		for _, longhand := range c.d.parseSubstituted(d.Written, text) {
			if longhand.Property == d.Property && longhand.Value != nil {
				return longhand.Value
			}
		}
	}
	return value.Word("unset")
}

// specified returns a winner's value, or nil if it is a keyword that stands for the inherited or the initial one.
func (c *Style) specified(w winner) value.List {
	if v := c.substituted(w.declaration); !value.IsWideKeyword(v.Keyword()) {
		return v
	}
	return nil
}

func (c *Style) inherits(w winner) bool {
	keyword := c.substituted(w.declaration).Keyword()
	return keyword == "inherit" || keyword != "initial" && w.property.Inherited
}

// hasItems reports whether the boxes of the element's children are flex or grid items.
func (c *Style) hasItems() bool {
	switch c.Display() {
	case "flex", "inline-flex", "grid", "inline-grid":
		return true
	case "contents":
		return c.isItem
	}
	return false
}

// Display returns display, made a block where the element floats, is positioned or is an item.
//
// https://drafts.csswg.org/css-display-3/#transformations
func (c *Style) Display() string {
	if c.display != "" {
		return c.display
	}
	c.display = c.Get("display").String()
	position := c.Keyword("position")
	if c.isItem || c.parent == nil || position == "absolute" || position == "fixed" || c.Keyword("float") != "none" {
		switch c.display {
		case "inline-flex", "inline-grid", "inline-table":
			c.display = c.display[len("inline-"):]
		case "-webkit-inline-box":
			c.display = "-webkit-box"
		case "inline list-item":
			c.display = "list-item"
		case "ruby", "math":
			c.display = "block " + c.display
		case "inline", "inline-block", "ruby-text", "table-row-group", "table-header-group", "table-footer-group",
			"table-row", "table-cell", "table-column-group", "table-column", "table-caption":
			c.display = "block"
		}
	}
	if c.parent == nil && c.display == "contents" {
		c.display = "block"
	}
	return c.display
}

// Overflow returns overflow-x and overflow-y: if one scrolls, so does the other.
func (c *Style) Overflow() (x, y string) {
	axes := [...]string{c.Keyword("overflow-x"), c.Keyword("overflow-y")}
	scrolls := func(keyword string) bool { return keyword != "visible" && keyword != "clip" }
	for i, keyword := range axes {
		if keyword == "overlay" || keyword == "visible" && scrolls(axes[1-i]) {
			axes[i] = "auto"
		} else if keyword == "clip" && scrolls(axes[1-i]) {
			axes[i] = "hidden"
		}
	}
	return axes[0], axes[1]
}
