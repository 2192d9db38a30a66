package svgapi

import (
	"math"
	"slices"
	"strings"

	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
)

// angle is https://svgwg.org/svg2-draft/types.html#InterfaceSVGAngle, by which older libraries tell that there is SVG.
type angle struct {
	number  float64
	unit    int // of angleUnits
	Wrapper any
}

// angleUnits are in the order of the constants, from SVG_ANGLETYPE_UNSPECIFIED.
var (
	angleUnits     = []string{"", "deg", "rad", "grad"}
	degreesPerUnit = [...]float64{1, 1, 180 / math.Pi, 0.9}
)

func (a *angle) degrees() float64 { return a.number * degreesPerUnit[a.unit] }

func (a *angle) convert(unitType int) error {
	if unitType < 1 || unitType > len(angleUnits) {
		return dom.Throw("NotSupportedError", "%d is not a type of unit.", unitType)
	}
	a.number, a.unit = a.degrees()/degreesPerUnit[unitType-1], unitType-1
	return nil
}

func (a *angle) parse(text string) error {
	unit := slices.Index(angleUnits, strings.TrimLeft(text, "+-.0123456789"))
	number, ok := html.ParseFloat(text)
	if unit < 0 || !ok {
		return dom.Throw("SyntaxError", "'%s' is not an angle.", text)
	}
	a.number, a.unit = number, unit
	return nil
}

var _ = idl.Interface[*angle]("SVGAngle", "", func() members {
	return members{
		idl.Constants(0, strings.Fields(`SVG_ANGLETYPE_UNKNOWN SVG_ANGLETYPE_UNSPECIFIED SVG_ANGLETYPE_DEG SVG_ANGLETYPE_RAD SVG_ANGLETYPE_GRAD`)...),
		idl.Getter("unitType", func(a *angle) int { return a.unit + 1 }),
		idl.Attribute("value", (*angle).degrees, func(a *angle, degrees float64) { a.number = degrees / degreesPerUnit[a.unit] }),
		idl.Attribute("valueInSpecifiedUnits", func(a *angle) float64 { return a.number }, func(a *angle, number float64) { a.number = number }),
		idl.Attribute("valueAsString", func(a *angle) string { return html.FormatFloat(a.number) + angleUnits[a.unit] }, (*angle).parse),
		idl.Method("convertToSpecifiedUnits", (*angle).convert),
		idl.Method("newValueSpecifiedUnits", func(a *angle, unitType int, number float64) error {
			err := a.convert(unitType)
			if err == nil {
				a.number = number
			}
			return err
		}),
	}
})
