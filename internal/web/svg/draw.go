package svg

import (
	"math"
	"slices"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/syntax"
	"wraith/internal/web/css/value"
	"wraith/internal/web/dom"
	"wraith/internal/web/font"
	"wraith/internal/web/raster"
)

// Image is what an <image> shows.
type Image interface {
	// Size is the one that the image has where nothing says otherwise.
	Size() value.Size
	// Draw draws the image on a rectangle of some size, which m maps to pixels.
	Draw(on *raster.Surface, size value.Size, m raster.Matrix)
}

// Resources are what a drawing takes from outside. The functions may be nil, or return nil.
type Resources struct {
	Fonts *font.Set
	Image func(address string) Image
	// Element returns the element of another document that a <use> names.
	Element func(address string) *dom.Node
}

// References can nest and multiply, so a drawing has a budget.
const (
	maxElements = 200_000
	maxDepth    = 64
	maxLayers   = 8
)

type painter struct {
	Resources
	elements, depth, layers int
}

func newPainter(resources Resources) *painter { return &painter{Resources: resources} }

// Draw draws the content of an <svg> with css.HasStyle in a viewport of some size, which m maps to pixels.
func Draw(on *raster.Surface, root *dom.Node, size value.Size, m raster.Matrix, resources Resources) {
	n := nodeOf(root)
	inner, viewport := n.fit(size)
	n.viewport = viewport
	newPainter(resources).drawChildren(on, n, m.Times(inner))
}

const graphicsElements = "g a switch use svg path rect circle ellipse line polyline polygon text image foreignObject"

// eachChild visits what a container shows, with the map to the container's coordinates from those of the visited's parent.
func (p *painter) eachChild(n *node, visit func(child *node, m raster.Matrix)) {
	if p.depth++; p.depth <= maxDepth {
		if name(n.Node) == "use" {
			p.visitUsed(n, visit)
		} else {
			p.visitChildren(n, visit)
		}
	}
	p.depth--
}

func (p *painter) visitChildren(n *node, visit func(child *node, m raster.Matrix)) {
	for element := n.FirstElementChild(); element != nil && p.elements < maxElements; element = element.NextElementSibling() {
		p.elements++
		if !ascii.HasToken(graphicsElements, name(element)) || element.HasAttr("requiredExtensions") {
			continue
		}
		if child := n.child(element); child.style.Display() != "none" {
			if visit(child, value.Identity()); name(n.Node) == "switch" {
				return
			}
		}
	}
}

func (p *painter) visitUsed(use *node, visit func(child *node, m raster.Matrix)) {
	element := target(use.Node, href(use.Node))
	if element == nil && p.Element != nil {
		element = p.Element(href(use.Node))
	}
	if p.elements++; element == nil || use.isWithin(element) || p.elements >= maxElements {
		return
	}
	used, m := use.child(element), value.Identity().Translated(use.length("x"), use.length("y"))
	if name(element) != "symbol" && name(element) != "svg" {
		visit(used, m)
		return
	}
	size := used.size()
	inner, viewport := used.fit(value.Size{Width: use.lengthOr("width", size.Width), Height: use.lengthOr("height", size.Height)})
	used.viewport = viewport
	p.eachChild(used, func(child *node, _ raster.Matrix) { visit(child, m.Times(inner)) })
}

// isWithin reports whether a node is drawn as a part of an element, which it then cannot use.
func (n *node) isWithin(element *dom.Node) bool {
	return n != nil && (element.Contains(n.Node) || n.outer.isWithin(element))
}

func (p *painter) drawChildren(on *raster.Surface, n *node, m raster.Matrix) {
	p.eachChild(n, func(child *node, placed raster.Matrix) { p.draw(on, child, m.Times(placed)) })
}

// referenced returns the element of some kind that a property or its attribute names by url(), or nil.
func (n *node) referenced(property, attribute, kind string) *node {
	address := ""
	if t := &n.style.Get(property)[0]; t.Kind == value.URL {
		address = t.Text
	} else if in := syntax.Parse(n.Attr(attribute)); len(in) > 0 {
		address, _ = in[0].AsURL()
	}
	element := target(n.Node, address)
	if name(element) != kind {
		return nil
	}
	found := nodeOf(element)
	found.viewport = n.viewport
	return found
}

func (p *painter) draw(on *raster.Surface, n *node, m raster.Matrix) {
	m = m.Times(n.transform())
	if clip := n.referenced("clip-path", "clip-path", "clipPath"); clip != nil {
		on = on.Narrow(p.clipShape(clip, n, m))
	}
	opacity, mask := n.style.Get("opacity")[0].Resolve(1), n.referenced("mask-image", "mask", "mask")
	if opacity == 0 || on.Clip.Bounds.Empty() {
		return
	} else if opacity == 1 && mask == nil || p.layers == maxLayers {
		p.drawContent(on, n, m)
		return
	}
	area := on.Clip.Bounds
	if path := n.outline(); path != nil {
		x, y := m.Stretch()
		area = area.Intersect(path.Bounds(m).Pixels().Inset(-int(min(8*n.pen().Width*max(x, y), 1e6)) - 1))
	}
	p.layers++
	layer := on.Layer(area)
	if p.drawContent(layer, n, m); mask != nil {
		light := on.Layer(area)
		p.drawChildren(light, mask, m.Times(p.units(mask.Attr("maskContentUnits") == "objectBoundingBox", n)))
		byAlpha := mask.Attr("mask-type") == "alpha" || strings.Contains(mask.Attr("style"), "alpha")
		raster.Keep(layer.Image, raster.AlphaOf(light.Image, !byAlpha))
	}
	p.layers--
	on.Composite(layer.Image, raster.SourceOver, opacity)
}

// units returns the map to an element's coordinates from fractions of its bounding box, if those are in use.
func (p *painter) units(ofBox bool, n *node) raster.Matrix {
	if !ofBox {
		return value.Identity()
	}
	box := p.bounds(n)
	return raster.Matrix{A: box.Width, D: box.Height, E: box.X, F: box.Y}
}

func (p *painter) clipShape(clip, clipped *node, m raster.Matrix) raster.Shape {
	shape := raster.Shape{Path: new(raster.Path), Matrix: m.Times(clip.transform()).Times(p.units(clip.Attr("clipPathUnits") == "objectBoundingBox", clipped))}
	var add func(n *node, m raster.Matrix)
	add = func(n *node, m raster.Matrix) {
		if path := n.outline(); path != nil {
			shape.Path.Append(path, m.Times(n.transform()))
			shape.Rule = raster.RuleNamed(n.inherited("clip-rule").Keyword())
		} else if name(n.Node) == "use" {
			p.eachChild(n, func(used *node, placed raster.Matrix) { add(used, m.Times(n.transform()).Times(placed)) })
		}
	}
	p.eachChild(clip, add)
	return shape
}

func (p *painter) drawContent(on *raster.Surface, n *node, m raster.Matrix) {
	switch path := n.outline(); {
	case name(n.Node) == "svg":
		size := n.size()
		if m = m.Translated(n.length("x"), n.length("y")); n.style.Keyword("overflow-x") != "visible" {
			on = on.Narrow(raster.Shape{Path: raster.Rect{Width: size.Width, Height: size.Height}.Path(), Matrix: m})
		}
		inner, viewport := n.fit(size)
		n.viewport = viewport
		p.drawChildren(on, n, m.Times(inner))
	case name(n.Node) == "text" || name(n.Node) == "foreignObject":
		p.drawText(on, n, m)
	case name(n.Node) == "image":
		p.drawImage(on, n, m)
	case path == nil:
		p.drawChildren(on, n, m)
	case n.inherited("visibility").Keyword() == "visible":
		on.Fill(raster.Shape{Path: path, Matrix: m, Rule: raster.RuleNamed(n.inherited("fill-rule").Keyword())}, p.source(on, n, "fill", m))
		p.stroke(on, n, path, m)
		p.drawMarkers(on, n, path, m)
	}
}

func (n *node) pen() raster.Pen {
	diagonal := whole("", n.viewport)
	pen := raster.Pen{
		Width: n.inherited("stroke-width")[0].Resolve(diagonal), MiterLimit: n.inherited("stroke-miterlimit")[0].Number,
		Cap: n.inherited("stroke-linecap").Keyword(), Join: n.inherited("stroke-linejoin").Keyword(),
		DashOffset: n.inherited("stroke-dashoffset")[0].Resolve(diagonal),
	}
	for _, t := range n.inherited("stroke-dasharray") {
		if t.IsQuantity() {
			pen.Dashes = append(pen.Dashes, t.Resolve(diagonal))
		}
	}
	return pen
}

func (p *painter) stroke(on *raster.Surface, n *node, path *raster.Path, m raster.Matrix) {
	source := p.source(on, n, "stroke", m)
	if source == nil {
		return
	}
	pen := n.pen()
	if declared := n.length("pathLength"); declared > 0 {
		scale := path.Length() / declared
		pen.DashOffset *= scale
		for i := range pen.Dashes {
			pen.Dashes[i] *= scale
		}
	}
	if n.style.Keyword("vector-effect") != "none" {
		path, m = new(raster.Path).Append(path, m), value.Identity()
	}
	on.Fill(pen.Stroke(path, m), source)
}

// drawMarkers draws those at the two ends of a path.
func (p *painter) drawMarkers(on *raster.Surface, n *node, path *raster.Path, m raster.Matrix) {
	for end, property := range [...]string{"marker-start", "marker-end"} {
		marker := n.referenced(property, property, "marker")
		if marker == nil || n.isWithin(marker.Node) {
			continue
		}
		at, angle := path.PointAt(float64(end) * math.MaxFloat32)
		if orient := marker.Attr("orient"); orient == "auto-start-reverse" && end == 0 {
			angle += math.Pi
		} else if !strings.HasPrefix(orient, "auto") {
			angle = append(Numbers(orient), 0)[0] * degree
		}
		placed := m.Translated(at.X, at.Y).Rotated(angle)
		if marker.Attr("markerUnits") != "userSpaceOnUse" {
			placed = placed.Scaled(n.pen().Width, n.pen().Width)
		}
		inner, _ := marker.fit(value.Size{Width: marker.lengthOr("markerWidth", 3), Height: marker.lengthOr("markerHeight", 3)})
		anchor := marker.point("refX", "refY").Mapped(inner)
		p.drawChildren(on, marker, placed.Translated(-anchor.X, -anchor.Y).Times(inner))
	}
}

func (p *painter) drawImage(on *raster.Surface, n *node, m raster.Matrix) {
	if p.Image == nil {
		return
	}
	if image := p.Image(href(n.Node)); image != nil {
		own := image.Size()
		size := value.Size{Width: n.lengthOr("width", own.Width), Height: n.lengthOr("height", own.Height)}
		m = m.Translated(n.length("x"), n.length("y"))
		on = on.Narrow(raster.Shape{Path: raster.Rect{Width: size.Width, Height: size.Height}.Path(), Matrix: m})
		image.Draw(on, own, m.Times(fitBox(raster.Rect{Width: own.Width, Height: own.Height}, size, n.Attr("preserveAspectRatio"))))
	}
}

// Addresses returns those of the images and of the other documents that the elements in an <svg> name.
func Addresses(root *dom.Node) (addresses []string) {
	for element := range root.Elements() {
		if name(element) == "image" || name(element) == "use" {
			addresses = append(addresses, href(element))
		}
	}
	return slices.DeleteFunc(addresses, func(address string) bool { return address == "" || address[0] == '#' })
}
