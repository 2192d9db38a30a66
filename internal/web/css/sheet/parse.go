package sheet

import (
	"slices"
	"strings"
	"sync/atomic"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/property"
	"wraith/internal/web/css/syntax"
	"wraith/internal/web/css/value"
)

var lastID atomic.Uint64

func parse(text string, quirks, eager bool) *Contents {
	c := &Contents{ID: lastID.Add(1), quirks: quirks, eager: eager}
	for item := range syntax.Rules(text) {
		if r := c.rule(item, nil, 0); r != nil && c.mayFollow(c.Rules, r) {
			c.Rules = append(c.Rules, r)
		}
	}
	return c
}

// mayFollow reports whether r can stand after the rules: imports come first, then namespaces.
func (c *Contents) mayFollow(rules []*Rule, r *Rule) bool {
	if r.Kind != Import && r.Kind != Namespace {
		return true
	}
	return !slices.ContainsFunc(rules, func(before *Rule) bool {
		return before.Kind != LayerStatement && before.Kind != Import && before.Kind != r.Kind &&
			(before.Kind != Style || c.eager || selectorsAreValid(before.Prelude))
	})
}

func selectorsAreValid(text string) bool {
	r := Rule{Contents: new(Contents)}
	return r.ParseSelectors(text) != nil
}

// rule parses an item, or returns nil if it is no valid rule.
func (c *Contents) rule(item syntax.Item, parent *Rule, depth int) *Rule {
	r := &Rule{Parent: parent, Contents: c}
	var ok bool
	switch {
	case depth > syntax.MaxDepth:
	case parent != nil && parent.Kind == Keyframes:
		r.Kind, r.Details, r.Block = Keyframe, new(Details), property.ParseBlock(item.Block, false)
		ok = item.Kind == syntax.QualifiedRule && r.SetKeys(item.Text)
	case parent != nil && parent.Kind == Page:
		r.Kind, r.Details, r.Block = Margin, &Details{Name: ascii.Lower(item.Name)}, property.ParseBlock(item.Block, false)
		ok = item.HasBlock && item.Text == "" && ascii.HasToken(marginBoxes, r.Name)
	case item.Kind == syntax.QualifiedRule:
		r.Prelude = item.Text
		if ok = !c.eager || r.Selectors() != nil; ok {
			r.parseContents(item.Block, depth)
		}
	case item.Kind == syntax.AtRule && item.HasBlock:
		r.Details = new(Details)
		ok = r.parseGroup(item, depth) || r.enclosingStyle() == nil && r.parseDefinition(item, depth)
	case item.Kind == syntax.AtRule:
		r.Details = new(Details)
		ok = r.parseStatement(ascii.Lower(item.Name), syntax.Parse(item.Text))
	}
	if !ok {
		return nil
	}
	return r
}

const marginBoxes = "top-left-corner top-left top-center top-right top-right-corner bottom-left-corner bottom-left " +
	"bottom-center bottom-right bottom-right-corner left-top left-middle left-bottom right-top right-middle right-bottom"

func (r *Rule) enclosingStyle() *Rule {
	outer := r.enclosing()
	for outer != nil && outer.Kind != Style {
		outer = outer.enclosing()
	}
	return outer
}

// takesDeclarations reports whether declarations may stand among r's children.
func (r *Rule) takesDeclarations() bool {
	return r.Kind == Style || r.Kind == Page || r.Kind == Scope || r.enclosingStyle() != nil
}

func (r *Rule) parseContents(text string, depth int) {
	items := syntax.Rules(text)
	if r.takesDeclarations() {
		items = syntax.Contents(text)
	}
	if r.Kind == Style || r.Kind == Page {
		r.Block = &property.Block{Quirks: r.Contents.quirks}
	}
	block := r.Block
	for item := range items {
		if item.Kind != syntax.Declaration {
			if child := r.Contents.rule(item, r, depth+1); child != nil {
				if r.Children = append(r.Children, child); r.Kind != Page {
					block = nil
				}
			}
			continue
		}
		if block == nil {
			block = &property.Block{Quirks: r.Contents.quirks}
			r.Children = append(r.Children, &Rule{Kind: NestedDeclarations, Parent: r, Contents: r.Contents, Block: block})
		}
		block.Add(item)
	}
}

func (r *Rule) parseGroup(item syntax.Item, depth int) bool {
	in, ok := syntax.Parse(item.Text), false
	switch ascii.Lower(item.Name) {
	case "media":
		r.Kind, r.Media, ok = Media, parseMediaList(in), true
	case "supports":
		r.Kind, r.Condition, r.Prelude = Supports, parseCondition(in, supportsLeaf), item.Text
		ok = r.Condition != nil
	case "container":
		r.Kind = Container
		ok = r.parseContainer(in)
	case "scope":
		r.Kind = Scope
		ok = r.parseScope(in)
	case "layer":
		r.Kind, r.Name = LayerBlock, layerName(in)
		ok = r.Name != "" || len(in) == 0
	case "starting-style":
		r.Kind, ok = StartingStyle, len(in) == 0
	}
	if ok {
		r.parseContents(item.Block, depth)
	}
	return ok
}

func (r *Rule) parseContainer(in []syntax.Value) bool {
	if len(in) > 0 && value.IsCustomIdent(&in[0]) && !ascii.HasToken("none and not or", in[0].Keyword()) {
		r.Name, in = in[0].Text, in[1:]
	}
	if r.Condition = parseCondition(in, containerLeaf); r.Condition != nil {
		r.Prelude = r.Condition.Text
	}
	return r.Condition != nil || len(in) == 0 && r.Name != ""
}

func (r *Rule) parseScope(in []syntax.Value) bool {
	if len(in) > 0 && in[0].Kind == syntax.Parens {
		r.Start, in = in[0].Inner()+" ", in[1:]
	}
	if len(in) == 2 && in[0].Is("to") && in[1].Kind == syntax.Parens {
		r.End, in = in[1].Inner()+" ", nil
	}
	start, end := r.Limits()
	r.Contents.HasImplicitScope = r.Contents.HasImplicitScope || start == nil
	if start != nil {
		r.Prelude = "(" + start.String() + ")"
	}
	if end != nil {
		r.Prelude = strings.TrimPrefix(r.Prelude+" to ("+end.String()+")", " ")
	}
	return len(in) == 0 && (start != nil) == (r.Start != "") && (end != nil) == (r.End != "")
}

// layerName returns the serialized name of a layer, or "" if in is none.
func layerName(in []syntax.Value) string {
	var parts []string
	for _, part := range syntax.Split(in, '.') {
		if len(part) != 1 || !value.IsCustomIdent(&part[0]) || len(parts) > 0 && part[0].SpaceBefore {
			return ""
		}
		parts = append(parts, syntax.Escape(part[0].Text))
	}
	return strings.Join(parts, ".")
}

func isKeyframesName(in []syntax.Value) bool {
	return len(in) == 1 && value.IsCustomIdent(&in[0]) && !in[0].Is("none")
}

func (r *Rule) parseDefinition(item syntax.Item, depth int) bool {
	in := syntax.Parse(item.Text)
	named := isKeyframesName(in)
	if len(in) > 0 {
		r.Name = in[0].Text
	}
	switch ascii.Lower(item.Name) {
	case "keyframes", "-webkit-keyframes":
		r.Kind = Keyframes
		r.parseContents(item.Block, depth)
		return named || len(in) == 1 && in[0].Kind == syntax.String && r.Name != ""
	case "page":
		r.Kind = Page
		r.parseContents(item.Block, depth)
		r.SetDescriptors(item.Block)
		return r.SetPageSelector(item.Text)
	case "font-face":
		r.Kind, named = FontFace, len(in) == 0
	case "property":
		r.Kind, named = Property, named && property.IsCustom(r.Name)
	case "counter-style":
		r.Kind = CounterStyle
	case "font-palette-values":
		r.Kind, named = FontPaletteValues, named && strings.HasPrefix(r.Name, "--")
	case "font-feature-values":
		r.Kind, r.Name = FontFeatureValues, item.Text
		return len(in) > 0
	default:
		return false
	}
	r.SetDescriptors(item.Block)
	return named && (r.Kind != Property || r.Registration() != nil)
}

// SetKeys sets the keys of a keyframe, if text is valid.
func (r *Rule) SetKeys(text string) bool {
	var keys []string
	var offsets []float64
	for _, part := range syntax.Split(syntax.Parse(text), ',') {
		if len(part) != 1 {
			return false
		}
		percent := part[0].Number
		if part[0].Is("to") {
			percent = 100
		} else if !part[0].Is("from") && (part[0].Kind != syntax.Percentage || percent < 0 || percent > 100) {
			return false
		}
		keys, offsets = append(keys, syntax.FormatNumber(percent)+"%"), append(offsets, percent/100)
	}
	r.Prelude, r.Offsets = strings.Join(keys, ", "), offsets
	return true
}

// SetPageSelector sets the selector of a page rule, if text is valid.
func (r *Rule) SetPageSelector(text string) bool {
	in, out := syntax.Parse(text), ""
	if len(in) > 0 && in[0].Kind == syntax.Ident {
		out, in = syntax.Escape(in[0].Text), in[1:]
	}
	for ; len(in) > 0; in = in[2:] {
		if len(in) < 2 || !in[0].IsDelim(':') || in[0].SpaceBefore && out != "" || in[1].SpaceBefore ||
			!ascii.HasToken("first left right blank", in[1].Keyword()) {
			return false
		}
		out += ":" + in[1].Keyword()
	}
	r.Prelude = out
	return true
}

func (r *Rule) parseStatement(name string, in []syntax.Value) (ok bool) {
	switch {
	case name == "layer":
		r.Kind = LayerStatement
		for _, part := range syntax.Split(in, ',') {
			r.Layers = append(r.Layers, layerName(part))
		}
		return !slices.Contains(r.Layers, "")
	case r.Parent != nil || len(in) == 0:
		return false
	case name == "namespace":
		if r.Kind = Namespace; len(in) == 2 && in[0].Kind == syntax.Ident {
			r.Name, in = in[0].Text, in[1:]
		}
		return r.parseURL(&in[0]) && len(in) == 1
	case name == "import":
		r.Kind = Import
		return r.parseURL(&in[0]) && r.parseImportConditions(in[1:])
	}
	return false
}

func (r *Rule) parseURL(v *syntax.Value) (ok bool) {
	r.URL, ok = v.AsURL()
	return ok || v.Kind == syntax.String
}

func (r *Rule) parseImportConditions(in []syntax.Value) bool {
	if len(in) > 0 && (in[0].Is("layer") || in[0].IsFunction("layer") && layerName(in[0].Children) != "") {
		r.Layers, in = []string{layerName(in[0].Children)}, in[1:]
	}
	if len(in) > 0 && in[0].IsFunction("supports") {
		r.Prelude = ascii.Trim(in[0].Inner())
		if r.Condition, in = parseSupports(r.Prelude), in[1:]; r.Condition == nil {
			return false
		}
	}
	r.Media = parseMediaList(in)
	return true
}
