package svg

import (
	"cmp"
	"math"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css"
	"wraith/internal/web/css/value"
	"wraith/internal/web/dom"
)

// Owner returns the nearest <svg> whose coordinates an element is in, or nil.
func Owner(element *dom.Node) *dom.Node {
	for n := element.ParentOrHost(); n != nil && name(n) != "foreignObject"; n = n.ParentOrHost() {
		if name(n) == "svg" {
			return n
		}
	}
	return nil
}

// LengthText returns a length attribute as it is written, or its default.
func LengthText(element *dom.Node, attribute string) string {
	fallback := "0"
	if name(element) == "svg" && (attribute == "width" || attribute == "height") {
		fallback = "100%"
	}
	return cmp.Or(ascii.Trim(element.Attr(attribute)), fallback)
}

// Length returns a length attribute in user units. outer gives the size of the outermost <svg>.
func Length(element *dom.Node, attribute string, outer func() value.Size) float64 {
	text := LengthText(element, attribute)
	var viewport value.Size
	if strings.HasSuffix(text, "%") { // outer may cost a layout
		viewport = viewportOf(element, outer)
	}
	length, _ := parseLength(element, text, whole(attribute, viewport), float64(css.Visibility(element).FontSize))
	return length
}

// https://svgwg.org/svg2-draft/coords.html#Units
func viewportOf(element *dom.Node, outer func() value.Size) value.Size {
	if owner := Owner(element); owner != nil {
		if box, ok := viewBox(owner); ok {
			return value.Size{Width: box.Width, Height: box.Height}
		} else if Owner(owner) != nil {
			return value.Size{Width: Length(owner, "width", outer), Height: Length(owner, "height", outer)}
		}
	}
	return outer()
}

// parseLength returns a length in user units, where 100% is whole.
func parseLength(of *dom.Node, text string, whole, em float64) (float64, bool) {
	r := reader{text: text}
	n := r.number()
	unit := strings.TrimSpace(r.text)
	if unit == "" || r.failed {
		return n, !r.failed
	}
	units := value.Context{Font: value.FontUnits{Em: em, Ex: em / 2}, RootFont: value.FontUnits{Em: 16}, Viewport: css.Of(of.Document()).Viewport()}
	return units.Compute(value.Quantity(n, unit))[0].Resolve(whole), unit == "%" || value.DimensionOf(unit) == value.Length
}

// whole returns what a percentage in an attribute is of.
func whole(attribute string, size value.Size) float64 {
	switch {
	case strings.HasSuffix(attribute, "X") || strings.Contains(attribute, "x") || attribute == "width" || attribute == "markerWidth":
		return size.Width
	case strings.HasSuffix(attribute, "Y") || strings.Contains(attribute, "y") || attribute == "height" || attribute == "markerHeight":
		return size.Height
	}
	return math.Hypot(size.Width, size.Height) / math.Sqrt2
}
