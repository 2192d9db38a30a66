package svgapi

import (
	"math"

	"wraith/internal/web/bindings/geometryapi"
	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/css/value"
	"wraith/internal/web/dom"
	"wraith/internal/web/geometry"
	"wraith/internal/web/page"
	"wraith/internal/web/raster"
	"wraith/internal/web/svg"
	"wraith/internal/web/wtf8"
)

func newRect(r raster.Rect) *geometryapi.Rect { return geometryapi.NewRect(geometryapi.RectInit(r)) }

func newPoint(p raster.Point) *geometryapi.Point {
	return geometryapi.NewPoint(geometryapi.PointInit{X: p.X, Y: p.Y, W: 1})
}

func newMatrix(m value.Matrix) *geometryapi.Matrix { return geometryapi.NewMatrix(geometry.Affine(m)) }

func bounds(element *dom.Node) raster.Rect {
	if w := page.WindowOf(element); w != nil && w.Active() {
		return svg.Bounds(element, w.Fonts())
	}
	return raster.Rect{}
}

// outerBox returns the size of the outermost <svg> around an element, and the map from that to the viewport.
func outerBox(element *dom.Node) (size value.Size, toViewport value.Matrix) {
	for owner := element; owner != nil; owner = svg.Owner(owner) {
		element = owner
	}
	tree := page.LayoutOf(element)
	if tree == nil || tree.BoxOf(element) == nil {
		return size, value.Identity()
	}
	box := tree.BoxOf(element)
	content := box.ContentBox()
	return value.Size{Width: content.Width, Height: content.Height}, tree.ToViewport(box).Translated(content.X, content.Y)
}

func outerSize(element *dom.Node) func() value.Size {
	return func() value.Size {
		size, _ := outerBox(element)
		return size
	}
}

// https://svgwg.org/svg2-draft/types.html#InterfaceSVGGraphicsElement
func graphicsMembers() members {
	return members{
		animated("transform", "transform", "SVGAnimatedTransformList"),
		idl.Method("getBBox", func(n *dom.Node) *geometryapi.Rect { return newRect(bounds(n)) }),
		idl.Method("getCTM", func(n *dom.Node) *geometryapi.Matrix { return newMatrix(svg.CTM(n, outerSize(n)())) }),
		idl.Method("getScreenCTM", func(n *dom.Node) *geometryapi.Matrix {
			size, toViewport := outerBox(n)
			return newMatrix(toViewport.Times(svg.CTM(n, size)))
		}),
	}
}

func outline(shape *dom.Node) *raster.Path {
	if path := svg.Outline(shape); path != nil {
		return path
	}
	return new(raster.Path)
}

// https://svgwg.org/svg2-draft/types.html#InterfaceSVGGeometryElement
func geometryMembers() members {
	return members{
		idl.Method("getTotalLength", func(n *dom.Node) float64 { return outline(n).Length() }),
		idl.Method("getPointAtLength", func(n *dom.Node, distance float64) *geometryapi.Point {
			at, _ := outline(n).PointAt(distance)
			return newPoint(at)
		}),
	}
}

// https://svgwg.org/svg2-draft/text.html#InterfaceSVGTextContentElement
func textMembers() members {
	count := func(n *dom.Node) int { return wtf8.Len(n.TextContent()) }
	return members{
		idl.Method("getNumberOfChars", count),
		idl.Method("getComputedTextLength", func(n *dom.Node) float64 { return bounds(n).Width }),
		// Each character gets an equal share of the width.
		idl.Method("getSubStringLength", func(n *dom.Node, first, length int) (float64, error) {
			if first >= count(n) {
				return 0, dom.Throw("IndexSizeError", "The text has no character at %d.", first)
			}
			return bounds(n).Width * math.Min(float64(length), float64(count(n)-first)) / float64(count(n)), nil
		}).Args("unsigned", "unsigned"),
	}
}

// https://svgwg.org/svg2-draft/struct.html#InterfaceSVGSVGElement
func rootMembers() members {
	return members{
		lengths(box), viewBox(),
		idl.Method("getElementById", (*dom.Node).ElementByID),
		idl.Method("createSVGPoint", func(*dom.Node) *geometryapi.Point { return newPoint(raster.Point{}) }),
		idl.Method("createSVGRect", func(*dom.Node) *geometryapi.Rect { return newRect(raster.Rect{}) }),
		idl.Method("createSVGMatrix", func(*dom.Node) *geometryapi.Matrix { return newMatrix(value.Identity()) }),
		idl.Method("createSVGLength", func(n *dom.Node) *length {
			return &length{source: &attribute{element: n.Document().NewElement(dom.SVG, "rect"), name: "x"}}
		}),
		idl.Method("createSVGAngle", func(*dom.Node) *angle { return new(angle) }),
		idl.Method("createSVGTransform", func(*dom.Node) *transform { return &transform{text: "matrix(1 0 0 1 0 0)"} }),
		idl.Method("createSVGTransformFromMatrix", transformOfMatrix[*dom.Node]).Args("optional"),
	}
}

func viewBox() idl.Member { return animated("viewBox", "viewBox", "SVGAnimatedRect") }

var _ = idl.Interface[*attribute]("SVGAnimatedRect", "", func() members {
	read := func(a *attribute) *geometryapi.Rect {
		numbers := append(svg.Numbers(a.text()), 0, 0, 0, 0)
		return newRect(raster.Rect{X: numbers[0], Y: numbers[1], Width: numbers[2], Height: numbers[3]})
	}
	return members{idl.Getter("baseVal", read), idl.Getter("animVal", read)}
})
