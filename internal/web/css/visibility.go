package css

import (
	"math"
	"slices"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/css/value"
	"wraith/internal/web/dom"
)

var unrenderedStyle = engine.Style{Display: "none"}

// Visibility returns the properties that decide whether and how an element is read. Its Display is "none"
// if the element is not rendered. Elements share the result, which must not be changed.
func Visibility(element *dom.Node) *engine.Style {
	if !Rendered(element) {
		return &unrenderedStyle
	}
	s := Of(element.Document()).style(element, visibilityTier).engineStyle()
	if s.ClipsX && isSliver(s.Width) || s.ClipsY && isSliver(s.Height) {
		return grown(element, s)
	}
	return s
}

// Unfolded is Visibility for an element or a text in a closed <details>, as if that were open. The caller
// knows that the node's parent would then be rendered.
func Unfolded(node *dom.Node) *engine.Style {
	d := Of(node.Document())
	parent := d.style(d.flatParent(node), visibilityTier)
	switch inherited := parent.engineStyle(); {
	case parent.skipsContents:
		return &unrenderedStyle
	case !node.IsElement():
		return inherited
	}
	markStyled(node)
	return d.style(node, visibilityTier).engineStyle()
}

func isSliver(size engine.Length) bool { return size.Known && size.Px <= 1 }

// grown forgets the size that a flex item only starts from, as in "height: 0; flex: auto; overflow: hidden".
func grown(element *dom.Node, s *engine.Style) *engine.Style {
	parent := element.FlatParent()
	for parent != nil && parent.IsElement() && Visibility(parent).Display == "contents" {
		parent = parent.FlatParent()
	}
	if parent == nil || !parent.IsElement() || !strings.HasSuffix(Visibility(parent).Display, "flex") || s.Position == "absolute" || s.Position == "fixed" {
		return s
	}
	own, changed := StyleOf(element, Self), *s
	name, size := "width", &changed.Width
	if strings.HasPrefix(StyleOf(parent, Self).Keyword("flex-direction"), "column") {
		name, size = "height", &changed.Height
	}
	if own.Get("flex-grow")[0].Number == 0 || isSliver(knownLength(&own.Get("max-" + name)[0])) {
		return s
	}
	*size = engine.Length{}
	return &changed
}

// Rendered reports whether an element has a box, or would but for display: contents. It has none inside
// display: none, content-visibility: hidden or a closed <details>, nor as a host's child without a slot.
func Rendered(element *dom.Node) bool {
	d := Of(element.Document())
	d.Refresh()
	return d.hasWindow && element.IsConnected() && d.rendered(element)
}

// ShowsText reports whether a text node is rendered.
func ShowsText(text *dom.Node) bool {
	parent := text.FlatParent()
	return parent.IsElement() && Rendered(parent) && Of(text.Document()).showsChild(parent, text)
}

func (d *Document) rendered(element *dom.Node) bool {
	s := slotOf(element)
	if s.flags&renderingKnown == 0 {
		parent := d.flatParent(element)
		shown := parent == d.doc.Node || parent != nil && d.rendered(parent) && d.showsChild(parent, element)
		if !shown || d.style(element, visibilityTier).Display() == "none" {
			s.flags |= unrendered
		}
		markStyled(element)
		s.flags |= renderingKnown
	}
	return s.flags&unrendered == 0
}

func (d *Document) showsChild(parent, child *dom.Node) bool {
	if parent.Is("details") && !parent.HasAttr("open") {
		summary := parent.FirstElementChild()
		for summary != nil && !summary.Is("summary") {
			summary = summary.NextElementSibling()
		}
		if child != summary {
			return false
		}
	}
	c := d.style(parent, visibilityTier)
	c.engineStyle()
	return !c.skipsContents
}

func knownLength(t *value.Term) engine.Length {
	if !t.In("px") && (!t.In("%") || t.Number != 0) {
		return engine.Length{}
	}
	return engine.Length{Px: float32(t.Number), Known: true}
}

func (c *Style) engineStyle() *engine.Style {
	if c.visibility != nil {
		return c.visibility
	}
	s := &engine.Style{Display: c.Display(), Position: "static", Opacity: 1}
	s.MarginLeft.Known, s.MarginTop.Known = true, true
	c.visibility = s
	c.inheritedVisibility(s)
	for i, w := range c.winners {
		if !w.property.Inherited {
			c.ownVisibility(s, w.property.Name, c.winning(i))
		}
	}
	s.TransparentText = s.TransparentText && !c.Get("background-clip").Has("text")
	if s.Position == "static" {
		s.Left, s.Top, s.Right, s.Bottom = engine.Length{}, engine.Length{}, engine.Length{}, engine.Length{}
	}
	return s
}

func (c *Style) inheritedVisibility(s *engine.Style) {
	if c.heritage != c {
		from := c.heritage.engineStyle()
		s.Visibility, s.WhiteSpace, s.TextTransform, s.FontSize = from.Visibility, from.WhiteSpace, from.TextTransform, from.FontSize
		s.TextIndent, s.TransparentText, s.Pointer, s.NoPointerEvents = from.TextIndent, from.TransparentText, from.Pointer, from.NoPointerEvents
		return
	}
	s.Visibility, s.WhiteSpace, s.TextTransform = c.Keyword("visibility"), c.Keyword("white-space-collapse"), c.Keyword("text-transform")
	s.FontSize, s.TextIndent = float32(c.fontSize().Em), knownLength(&c.Get("text-indent")[0])
	s.TransparentText = c.Color("-webkit-text-fill-color").Alpha == 0
	s.Pointer, s.NoPointerEvents = c.Get("cursor").Has("pointer"), c.Keyword("pointer-events") == "none"
}

func (c *Style) ownVisibility(s *engine.Style, name string, v value.List) {
	switch t := &v[0]; name {
	case "position":
		s.Position = t.Text
	case "opacity":
		s.Opacity = float32(t.Number)
	case "content-visibility":
		c.skipsContents = t.Is("hidden") && s.Display != "inline" && s.Display != "contents"
	case "left":
		s.Left = knownLength(t)
	case "top":
		s.Top = knownLength(t)
	case "right":
		s.Right = knownLength(t)
	case "bottom":
		s.Bottom = knownLength(t)
	case "margin-left":
		s.MarginLeft = knownLength(t)
	case "margin-top":
		s.MarginTop = knownLength(t)
	case "width", "max-width":
		s.Width = c.limitedSize("width")
	case "height", "max-height":
		s.Height = c.limitedSize("height")
	case "overflow-x", "overflow-y":
		x, y := c.Overflow()
		s.ClipsX, s.ClipsY = x != "visible", y != "visible"
	case "clip":
		position := c.Keyword("position")
		s.ClippedAway = s.ClippedAway || (position == "absolute" || position == "fixed") && rectangleIsTiny(t.Args)
	case "clip-path":
		s.ClippedAway = s.ClippedAway || shapeIsTiny(t)
	case "transform", "translate", "scale":
		c.transformVisibility(s)
	case "transition-duration":
		properties := c.Get("transition-property")
		s.Fades = s.Fades || (properties.Has("all") || slices.ContainsFunc(properties, func(t value.Term) bool { return t.Text == "opacity" })) &&
			slices.ContainsFunc(v, func(t value.Term) bool { return t.Number > 0 })
	case "animation-name":
		s.Fades = s.Fades || v.Keyword() != "none"
	}
}

func (c *Style) limitedSize(name string) engine.Length {
	size := knownLength(&c.Get(name)[0])
	// A size that needs layout is known all the same if its maximum leaves it no room.
	if most := knownLength(&c.Get("max-" + name)[0]); most.Known && (size.Known && size.Px > most.Px || !size.Known && most.Px <= 1) {
		size = most
	}
	if least := knownLength(&c.Get("min-" + name)[0]); size.Known {
		size.Px = max(size.Px, least.Px)
	}
	return size
}

// rectangleIsTiny takes the arguments of rect(): top, right, bottom and left.
func rectangleIsTiny(args value.List) bool {
	edges := slices.DeleteFunc(slices.Clone(args), func(t value.Term) bool { return t.Kind == value.Separator })
	within := func(from, to *value.Term) bool {
		return to.In("px") && from.Kind != value.Math && !from.In("%") && to.Number-from.Number <= 1
	}
	return len(edges) >= 4 && (within(&edges[0], &edges[2]) || within(&edges[3], &edges[1]))
}

func shapeIsTiny(shape *value.Term) bool {
	args := shape.Args
	switch shape.Text {
	case "rect":
		return rectangleIsTiny(args)
	case "circle", "ellipse":
		return len(args) > 0 && args[0].Kind == value.Numeric && args[0].Number == 0
	case "inset":
		var sides [4]float64
		for i := range sides {
			if i >= len(args) || args[i].Is("round") {
				args, sides[i] = nil, sides[max(0, i-2)]
			} else if args[i].In("%") {
				sides[i] = args[i].Number
			}
		}
		return sides[0]+sides[2] >= 100 || sides[1]+sides[3] >= 100
	case "polygon":
		points := slices.DeleteFunc(args.Split(","), func(point value.List) bool { return len(point) != 2 })
		flat := func(axis int) bool {
			const size = 1000 // any will do: only whether the points are in line matters
			return !slices.ContainsFunc(points, func(p value.List) bool { return p[axis].Resolve(size) != points[0][axis].Resolve(size) })
		}
		return flat(0) || flat(1)
	}
	return false
}

func (c *Style) transformVisibility(s *engine.Style) {
	transform := c.Transform()
	if transform == nil {
		return
	}
	m, larger := transform.Matrix(0, 0), transform.Matrix(1, 1)
	s.ScaledAway = math.Abs(m.A*m.D-m.B*m.C) < 1e-9
	s.TranslateX, s.SlideX = engine.Length{Px: float32(m.E), Known: true}, float32(larger.E-m.E)
	s.TranslateY, s.SlideY = engine.Length{Px: float32(m.F), Known: true}, float32(larger.F-m.F)
}

// Transform returns translate, rotate, scale and transform as one list of functions, or nil.
func (c *Style) Transform() (functions value.Transform) {
	for name := range strings.FieldsSeq("translate rotate scale transform") {
		v := c.Get(name)
		switch {
		case v.Keyword() == "none":
		case name == "transform":
			functions = append(functions, v...)
		case name == "rotate" && v[0].Kind == value.Keyword:
			functions = append(functions, value.Term{Kind: value.Function, Text: name + strings.ToUpper(v[0].Text), Args: v[1:]})
		case len(v) > 2:
			functions = append(functions, value.Term{Kind: value.Function, Text: name + "3d", Args: v})
		default:
			functions = append(functions, value.Term{Kind: value.Function, Text: name, Args: v})
		}
	}
	return functions
}
