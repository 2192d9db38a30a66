package html

import (
	"math"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
)

// AreaAt returns the <area> of an image's map that holds a point of the image, or nil.
//
// https://html.spec.whatwg.org/multipage/image-maps.html#image-map-processing-model
func AreaAt(image *dom.Node, x, y float64) *dom.Node {
	_, name, _ := strings.Cut(image.Attr("usemap"), "#")
	if name == "" || !image.Is("img") {
		return nil
	}
	imageMap := firstDescendant(image.Root(), func(element *dom.Node) bool { return element.Is("map") && HasName(element, name) })
	if imageMap == nil {
		return nil
	}
	return firstDescendant(imageMap, func(element *dom.Node) bool { return element.Is("area") && areaHolds(element, x, y) })
}

// https://html.spec.whatwg.org/multipage/common-microsyntaxes.html#rules-for-parsing-a-list-of-floating-point-numbers
func parseCoordinates(text string) (numbers []float64) {
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return ascii.IsSpace(r) || r == ',' || r == ';' }) {
		number, _ := ParseFloat(item[strings.IndexAny(item+"0", "0123456789.-"):])
		numbers = append(numbers, number)
	}
	return numbers
}

func areaHolds(area *dom.Node, x, y float64) (inside bool) {
	switch c := parseCoordinates(area.Attr("coords")); ascii.Lower(area.Attr("shape")) {
	case "default":
		return true
	case "circle", "circ":
		return len(c) >= 3 && c[2] > 0 && math.Hypot(x-c[0], y-c[1]) <= c[2]
	case "poly", "polygon":
		corners := len(c) / 2
		for i := range corners {
			next := (i + 1) % corners
			x1, y1, x2, y2 := c[2*i], c[2*i+1], c[2*next], c[2*next+1]
			if corners > 2 && (x-x1)*(y2-y1) == (y-y1)*(x2-x1) && (x-x1)*(x-x2) <= 0 && (y-y1)*(y-y2) <= 0 {
				return true // on an edge
			} else if y1 > y != (y2 > y) && x < x1+(y-y1)*(x2-x1)/(y2-y1) {
				inside = !inside
			}
		}
		return inside
	default:
		return len(c) >= 4 && min(c[0], c[2]) <= x && x < max(c[0], c[2]) && min(c[1], c[3]) <= y && y < max(c[1], c[3])
	}
}
