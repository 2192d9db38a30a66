package svgapi

import (
	"slices"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/bindings/geometryapi"
	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/css/value"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
	"wraith/internal/web/js"
	"wraith/internal/web/svg"
)

// transform is one function of a transform attribute: https://svgwg.org/svg2-draft/coords.html#InterfaceSVGTransform.
type transform struct {
	text    string
	list    *transformList // nil if it is in none
	Wrapper any
}

// transformNames are in the order of the constants, from SVG_TRANSFORM_MATRIX.
var transformNames = []string{"matrix", "translate", "scale", "rotate", "skewX", "skewY"}

func (t *transform) parts() (kind int, args []float64) {
	name, list, _ := strings.Cut(t.text, "(")
	return slices.Index(transformNames, strings.TrimSpace(name)) + 1, svg.Numbers(strings.TrimSuffix(list, ")"))
}

func (t *transform) set(name string, args ...float64) *transform {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = html.FormatFloat(arg)
	}
	if t.text = name + "(" + strings.Join(texts, " ") + ")"; t.list != nil {
		t.list.store(t.list.items)
	}
	return t
}

func (t *transform) setMatrix(m value.Matrix) *transform {
	return t.set("matrix", m.A, m.B, m.C, m.D, m.E, m.F)
}

func affineOf(r *idl.Realm, init js.Value) (value.Matrix, error) {
	m, err := geometryapi.MatrixFrom(r, init)
	return value.Matrix{A: m.M[0], B: m.M[1], C: m.M[4], D: m.M[5], E: m.M[12], F: m.M[13]}, err
}

func transformOfMatrix[Receiver any](r *idl.Realm, _ Receiver, init js.Value) (*transform, error) {
	m, err := affineOf(r, init)
	return new(transform).setMatrix(m), err
}

var _ = idl.Interface[*transform]("SVGTransform", "", func() members {
	return members{
		idl.Constants(0, "SVG_TRANSFORM_UNKNOWN", "SVG_TRANSFORM_MATRIX", "SVG_TRANSFORM_TRANSLATE", "SVG_TRANSFORM_SCALE",
			"SVG_TRANSFORM_ROTATE", "SVG_TRANSFORM_SKEWX", "SVG_TRANSFORM_SKEWY"),
		idl.Getter("type", func(t *transform) int { kind, _ := t.parts(); return kind }),
		idl.Getter("angle", func(t *transform) float64 {
			if kind, args := t.parts(); kind > slices.Index(transformNames, "rotate") && len(args) > 0 {
				return args[0]
			}
			return 0
		}),
		idl.Getter("matrix", func(t *transform) *geometryapi.Matrix { return newMatrix(svg.ParseTransform(t.text)) }),
		idl.Method("setMatrix", func(r *idl.Realm, t *transform, init js.Value) error {
			m, err := affineOf(r, init)
			if err == nil {
				t.setMatrix(m)
			}
			return err
		}).Args("optional"),
		idl.Method("setTranslate", func(t *transform, x, y float64) { t.set("translate", x, y) }),
		idl.Method("setScale", func(t *transform, x, y float64) { t.set("scale", x, y) }),
		idl.Method("setRotate", func(t *transform, angle, x, y float64) { t.set("rotate", angle, x, y) }),
		idl.Method("setSkewX", func(t *transform, angle float64) { t.set("skewX", angle) }),
		idl.Method("setSkewY", func(t *transform, angle float64) { t.set("skewY", angle) }),
	}
})

type transformList struct {
	source *attribute
	// items are those of the attribute when it read as text.
	items   []*transform
	text    string
	Wrapper any
}

var _ = animatedValue("SVGAnimatedTransformList", func(a *attribute) *transformList { return &transformList{source: a} })

func (l *transformList) all() []*transform {
	if text := l.source.text(); text != l.text {
		l.text, l.items = text, nil
		for call := range strings.SplitAfterSeq(text, ")") {
			if strings.HasSuffix(call, ")") {
				l.items = append(l.items, &transform{text: strings.TrimLeft(call, ","+ascii.Whitespace), list: l})
			}
		}
	}
	return l.items
}

func (l *transformList) store(items []*transform) {
	texts := make([]string, len(items))
	for i, item := range items {
		item.list, texts[i] = l, item.text
	}
	l.items, l.text = items, strings.Join(texts, " ")
	l.source.element.SetAttr(l.source.name, l.text)
}

// splice replaces the items between two indices by one, and returns that.
func (l *transformList) splice(start, end int, item *transform) *transform {
	if item.list != nil {
		item = &transform{text: item.text}
	}
	l.store(slices.Replace(l.all(), start, end, item))
	return item
}

func (l *transformList) item(index int) (*transform, error) {
	if index >= len(l.all()) {
		return nil, dom.Throw("IndexSizeError", "The list has no item at %d.", index)
	}
	return l.items[index], nil
}

// https://svgwg.org/svg2-draft/coords.html#InterfaceSVGTransformList
var _ = idl.Interface[*transformList]("SVGTransformList", "", func() members {
	type list = *transformList
	length := func(l list) int { return len(l.all()) }
	return members{
		idl.Getter("length", length), idl.Getter("numberOfItems", length),
		idl.Indexed(length, func(l list, index int) *transform { return l.items[index] }),
		idl.Method("getItem", list.item).Args("unsigned"),
		idl.Method("clear", func(l list) { l.store(nil) }),
		idl.Method("initialize", func(l list, item *transform) *transform { return l.splice(0, length(l), item) }),
		idl.Method("appendItem", func(l list, item *transform) *transform { return l.splice(length(l), length(l), item) }),
		idl.Method("insertItemBefore", func(l list, item *transform, index int) *transform {
			return l.splice(min(index, length(l)), min(index, length(l)), item)
		}).Args("", "unsigned"),
		idl.Method("replaceItem", func(l list, item *transform, index int) (*transform, error) {
			if _, err := l.item(index); err != nil {
				return nil, err
			}
			return l.splice(index, index+1, item), nil
		}).Args("", "unsigned"),
		idl.Method("removeItem", func(l list, index int) (*transform, error) {
			item, err := l.item(index)
			if err == nil {
				l.store(slices.Delete(l.items, index, index+1))
				item.list = nil
			}
			return item, err
		}).Args("unsigned"),
		idl.Method("createSVGTransformFromMatrix", transformOfMatrix[list]).Args("optional"),
		idl.Method("consolidate", func(l list) *transform {
			if length(l) == 0 {
				return nil
			}
			return l.splice(0, length(l), new(transform).setMatrix(svg.ParseTransform(l.text)))
		}),
	}
})
