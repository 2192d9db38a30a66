// Package svg measures and draws https://svgwg.org/svg2-draft/, from elements that the cascade styles, so that an inline
// <svg> gets the page's rules and colours. It imports raster, font, css and the packages below css.
package svg

import (
	"cmp"
	"strings"

	"wraith/internal/web/css"
	"wraith/internal/web/css/value"
	"wraith/internal/web/dom"
	"wraith/internal/web/font"
	"wraith/internal/web/raster"
)

// node is an element in the place where it is drawn.
type node struct {
	*dom.Node
	style *css.Style
	// outer is what it inherits from, if a <use> has put it elsewhere than under its own parent.
	outer *node
	// viewport is what percentages are of.
	viewport value.Size
}

func name(element *dom.Node) string {
	if element == nil || element.Namespace() != dom.SVG || !element.IsElement() {
		return ""
	}
	return element.LocalName()
}

// nodeOf returns an element in its own place, which must have css.HasStyle.
func nodeOf(element *dom.Node) *node {
	n := &node{Node: element, style: css.StyleOf(element, css.Self), viewport: value.Size{Width: 300, Height: 150}}
	for outer := element.ParentElement(); name(outer) != ""; outer = outer.ParentElement() {
		if name(outer) == "svg" {
			around := nodeOf(outer)
			_, n.viewport = around.fit(around.size())
			break
		}
	}
	return n
}

func (n *node) child(element *dom.Node) *node {
	child := &node{Node: element, style: css.StyleOf(element, css.Self), viewport: n.viewport}
	if n.outer != nil || element.Parent() != n.Node {
		child.outer = n
	}
	return child
}

// holder returns the style that has the node's value of an inherited property.
func (n *node) holder(property string) *css.Style {
	for n.outer != nil && !n.style.Declares(property) {
		n = n.outer
	}
	return n.style
}

func (n *node) inherited(property string) value.List { return n.holder(property).Get(property) }

func (n *node) lengthOr(attribute string, fallback float64) float64 {
	first, _, _ := strings.Cut(strings.TrimSpace(n.Attr(attribute)), " ")
	if length, ok := parseLength(n.Node, first, whole(attribute, n.viewport), n.holder("font-size").FontSize()); ok {
		return length
	}
	return fallback
}

func (n *node) length(attribute string) float64 { return n.lengthOr(attribute, 0) }

func (n *node) point(x, y string) raster.Point { return raster.Point{X: n.length(x), Y: n.length(y)} }

// size returns that of the viewport which an element makes.
func (n *node) size() value.Size {
	return value.Size{Width: n.lengthOr("width", n.viewport.Width), Height: n.lengthOr("height", n.viewport.Height)}
}

func viewBox(element *dom.Node) (raster.Rect, bool) {
	if box := Numbers(element.Attr("viewBox")); len(box) == 4 && box[2] > 0 && box[3] > 0 {
		return raster.Rect{X: box[0], Y: box[1], Width: box[2], Height: box[3]}, true
	}
	return raster.Rect{}, false
}

// fit returns the map from an element's content to a viewport of some size, and the size that the content sees.
func (n *node) fit(size value.Size) (raster.Matrix, value.Size) {
	box, ok := viewBox(n.Node)
	if !ok {
		return value.Identity(), size
	}
	return fitBox(box, size, n.Attr("preserveAspectRatio")), value.Size{Width: box.Width, Height: box.Height}
}

// https://svgwg.org/svg2-draft/coords.html#ComputingAViewportsTransform
func fitBox(box raster.Rect, size value.Size, how string) raster.Matrix {
	x, y := size.Width/box.Width, size.Height/box.Height
	if strings.Contains(how, "slice") {
		x, y = max(x, y), max(x, y)
	} else if !strings.Contains(how, "none") {
		x, y = min(x, y), min(x, y)
	}
	align := func(axis string) float64 {
		return float64(1-strings.Count(how, axis+"Min")+strings.Count(how, axis+"Max")) / 2
	}
	return value.Identity().Translated(align("x")*(size.Width-box.Width*x), align("Y")*(size.Height-box.Height*y)).Scaled(x, y).Translated(-box.X, -box.Y)
}

// NaturalSize returns the size and the ratio of a document's <svg>. Each is 0 if it has none.
func NaturalSize(root *dom.Node) (width, height, ratio float64) {
	width, _ = parseLength(root, root.Attr("width"), 0, 16)
	height, _ = parseLength(root, root.Attr("height"), 0, 16)
	if box, ok := viewBox(root); width > 0 && height > 0 {
		ratio = width / height
	} else if ok {
		ratio = box.Width / box.Height
	}
	return max(width, 0), max(height, 0), ratio
}

// outline returns the path of a basic shape, or nil.
func (n *node) outline() *raster.Path {
	path := new(raster.Path)
	switch radius := (raster.Point{X: n.lengthOr("rx", n.length("ry")), Y: n.lengthOr("ry", n.length("rx"))}); name(n.Node) {
	case "path":
		return ParsePath(n.Attr("d"))
	case "rect", "image", "foreignObject":
		r := raster.Rect{X: n.length("x"), Y: n.length("y"), Width: n.length("width"), Height: n.length("height")}
		if radius = (raster.Point{X: min(radius.X, r.Width/2), Y: min(radius.Y, r.Height/2)}); r.Width > 0 && r.Height > 0 {
			path.RoundRect(r, [4]raster.Point{radius, radius, radius, radius})
		}
	case "circle":
		radius = n.point("r", "r")
		fallthrough
	case "ellipse":
		if radius.X > 0 && radius.Y > 0 {
			path.Ellipse(n.point("cx", "cy"), radius)
		}
	case "line":
		path.MoveTo(n.point("x1", "y1"))
		path.LineTo(n.point("x2", "y2"))
	case "polyline", "polygon":
		for list := Numbers(n.Attr("points")); len(list) >= 2; list = list[2:] {
			path.LineTo(raster.Point{X: list[0], Y: list[1]})
		}
		if name(n.Node) == "polygon" {
			path.Close()
		}
	default:
		return nil
	}
	return path
}

// transform returns the map from an element's coordinates to its parent's.
func (n *node) transform() raster.Matrix {
	functions := n.style.Transform()
	if functions == nil {
		return ParseTransform(n.Attr("transform"))
	}
	box := raster.Rect{Width: n.viewport.Width, Height: n.viewport.Height}
	if path := n.outline(); path != nil && n.style.Keyword("transform-box") != "view-box" {
		box = path.Bounds(value.Identity())
	}
	if n.style.Declares("transform-origin") {
		x, y := value.Position(n.style.Get("transform-origin"), value.Size{Width: box.Width, Height: box.Height})
		box.X, box.Y = box.X+x, box.Y+y
	}
	return value.Identity().Translated(box.X, box.Y).Times(functions.Matrix(box.Width, box.Height)).Translated(-box.X, -box.Y)
}

func href(element *dom.Node) string { return cmp.Or(element.Attr("href"), xlink(element)) }

func xlink(element *dom.Node) string {
	text, _ := element.GetAttributeNS("http://www.w3.org/1999/xlink", "href")
	return text
}

// target returns the element of the same tree that an address names, or nil.
func target(from *dom.Node, address string) *dom.Node {
	if id, ok := strings.CutPrefix(strings.TrimSpace(address), "#"); ok {
		if element := from.Root().ElementByID(id); name(element) != "" && css.HasStyle(element) {
			return element
		}
	}
	return nil
}

// Outline returns the path of a basic shape, which is empty for any other element.
func Outline(element *dom.Node) *raster.Path {
	if !css.HasStyle(element) {
		return ParsePath(element.Attr("d"))
	}
	return cmp.Or(nodeOf(element).outline(), new(raster.Path))
}

// Bounds is https://svgwg.org/svg2-draft/types.html#__svg__SVGGraphicsElement__getBBox.
func Bounds(element *dom.Node, fonts *font.Set) raster.Rect {
	if !css.Rendered(element) {
		return raster.Rect{}
	}
	return newPainter(Resources{Fonts: fonts}).bounds(nodeOf(element))
}

func (p *painter) bounds(n *node) raster.Rect {
	all := n.outline()
	if all != nil {
		return all.Bounds(value.Identity())
	}
	all = new(raster.Path)
	if name(n.Node) == "text" || name(n.Node) == "tspan" {
		for _, run := range p.layOutText(n) {
			all.Append(run.box().Path(), value.Identity())
		}
	}
	p.eachChild(n, func(child *node, m raster.Matrix) {
		if box := p.bounds(child); box != (raster.Rect{}) {
			all.Append(box.Path(), m.Times(child.transform()))
		}
	})
	return all.Bounds(value.Identity())
}

// CTM returns the map from an element's coordinates to the content box of the outermost <svg>, which has a size.
func CTM(element *dom.Node, size value.Size) raster.Matrix {
	if !css.HasStyle(element) {
		return value.Identity()
	}
	n := nodeOf(element)
	if name(element.ParentElement()) == "" {
		m, _ := n.fit(size)
		return m
	}
	m := CTM(element.ParentElement(), size).Times(n.transform())
	if name(element) == "svg" {
		inner, _ := n.fit(n.size())
		m = m.Translated(n.length("x"), n.length("y")).Times(inner)
	}
	return m
}
