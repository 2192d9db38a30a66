package canvasapi

import (
	"cmp"
	"math"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/canvas"
	"wraith/internal/web/css/value"
	"wraith/internal/web/dom"
	"wraith/internal/web/js"
	"wraith/internal/web/raster"
)

type context = canvas.Context

// loose describes n arguments that may be infinite or NaN, and then others.
func loose(n int, others ...string) []string {
	return append(strings.Fields(strings.Repeat("unrestricted ", n)), others...)
}

// https://html.spec.whatwg.org/multipage/canvas.html#canvasrenderingcontext2d
var _ = idl.Interface[*context]("CanvasRenderingContext2D", "", func() []idl.Member {
	return []idl.Member{
		idl.Getter("canvas", func(c *context) *dom.Node { return c.Canvas.Element }),
		idl.Method("getContextAttributes", func(*context) map[string]any {
			return map[string]any{"alpha": true, "colorSpace": "srgb", "desynchronized": false, "willReadFrequently": false}
		}),
		idl.Method("isContextLost", func(*context) bool { return false }),
		idl.Method("save", (*context).Save),
		idl.Method("restore", (*context).Restore),
		idl.Method("reset", func(c *context) { c.Canvas.Reset() }),
		transformMembers(), styleMembers(), drawingMembers(), textMembers(), imageDataMembers(),
		pathMembers((*context).CurrentPath),
	}
})

func transformMembers() idl.Member {
	return idl.Group(
		idl.Method("scale", func(c *context, x, y float64) { c.SetTransform(c.Matrix.Scaled(x, y)) }).Args(loose(2)...),
		idl.Method("rotate", func(c *context, angle float64) { c.SetTransform(c.Matrix.Rotated(angle)) }).Args(loose(1)...),
		idl.Method("translate", func(c *context, x, y float64) { c.SetTransform(c.Matrix.Translated(x, y)) }).Args(loose(2)...),
		idl.Method("transform", func(c *context, call *js.Call) error {
			m, err := sixNumbers(call)
			c.SetTransform(c.Matrix.Times(m))
			return err
		}).Length(6),
		idl.Method("setTransform", func(r *idl.Realm, c *context, call *js.Call) error {
			m, err := sixNumbers(call)
			if call.Len() <= 1 {
				m, err = matrixOf(r, call.Arg(0))
			}
			c.SetTransform(m)
			return err
		}),
		idl.Method("resetTransform", func(c *context) { c.Matrix = value.Identity() }),
		idl.Method("getTransform", func(r *idl.Realm, c *context) (js.Value, error) {
			m := c.Matrix
			return r.JS.Construct(r.Constructor("DOMMatrix"), r.Value([]float64{m.A, m.B, m.C, m.D, m.E, m.F}))
		}),
	)
}

// numbers converts some of the arguments. Those that it cannot are NaN.
func numbers(call *js.Call, first, count int) (list []float64, err error) {
	if call.Len() < first+count {
		err = js.TypeError.With("%d arguments are required, but only %d are present", first+count, call.Len())
	}
	list = make([]float64, count)
	for i := range list {
		if list[i] = math.NaN(); err == nil {
			list[i], err = call.Context.ToNumber(call.Arg(first + i))
		}
	}
	return list, err
}

func sixNumbers(call *js.Call) (raster.Matrix, error) {
	n, err := numbers(call, 0, 6)
	return raster.Matrix{A: n[0], B: n[1], C: n[2], D: n[3], E: n[4], F: n[5]}, err
}

// matrixOf reads a DOMMatrix2DInit.
func matrixOf(r *idl.Realm, v js.Value) (raster.Matrix, error) {
	init, err := idl.Convert[struct {
		A, B, C, D, E, F, M11, M12, M21, M22, M41, M42 *float64 `idl:"unrestricted"`
	}](r, v, "")
	zero, one := new(0.0), new(1.0)
	return raster.Matrix{
		A: *cmp.Or(init.M11, init.A, one), B: *cmp.Or(init.M12, init.B, zero), C: *cmp.Or(init.M21, init.C, zero),
		D: *cmp.Or(init.M22, init.D, one), E: *cmp.Or(init.M41, init.E, zero), F: *cmp.Or(init.M42, init.F, zero),
	}, err
}

// field declares an attribute that ignores the values which are not valid.
func field[T any](name string, of func(*context) *T, valid func(T) bool) idl.Member {
	return idl.Attribute(name, func(c *context) T { return *of(c) }, func(c *context, v T) {
		if valid(v) {
			*of(c) = v
		}
	})
}

// number declares an attribute that ignores what is not in a range.
func number(name string, least, most float64, of func(*context) *float64) idl.Member {
	return field(name, of, func(n float64) bool { return n >= least && n <= most }).Args("unrestricted")
}

func keyword(name, keywords string, of func(*context) *string) idl.Member {
	return field(name, of, func(word string) bool { return ascii.HasToken(keywords, word) })
}

func styleMembers() idl.Member {
	const tiny, huge = math.SmallestNonzeroFloat64, math.MaxFloat64
	return idl.Group(
		style("fillStyle", func(c *context) *canvas.Style { return &c.FillStyle }),
		style("strokeStyle", func(c *context) *canvas.Style { return &c.StrokeStyle }),
		number("globalAlpha", 0, 1, func(c *context) *float64 { return &c.Alpha }),
		field("globalCompositeOperation", func(c *context) *raster.Operator { return &c.Operator }, raster.Operator.IsValid),
		field("imageSmoothingEnabled", func(c *context) *bool { return &c.Smoothing }, func(bool) bool { return true }),
		keyword("imageSmoothingQuality", "low medium high", func(c *context) *string { return &c.SmoothingQuality }),
		idl.Attribute("filter", (*context).Filter, (*context).SetFilter),
		number("shadowOffsetX", -huge, huge, func(c *context) *float64 { return &c.ShadowX }),
		number("shadowOffsetY", -huge, huge, func(c *context) *float64 { return &c.ShadowY }),
		number("shadowBlur", 0, huge, func(c *context) *float64 { return &c.ShadowBlur }),
		idl.Attribute("shadowColor", func(c *context) string { return c.ShadowColor.String() }, func(c *context, text string) {
			if color, ok := canvas.ParseColor(text); ok {
				c.ShadowColor = color
			}
		}),
		number("lineWidth", tiny, huge, func(c *context) *float64 { return &c.Width }),
		number("miterLimit", tiny, huge, func(c *context) *float64 { return &c.MiterLimit }),
		number("lineDashOffset", -huge, huge, func(c *context) *float64 { return &c.DashOffset }),
		keyword("lineCap", "butt round square", func(c *context) *string { return &c.Cap }),
		keyword("lineJoin", "miter round bevel", func(c *context) *string { return &c.Join }),
		idl.Method("setLineDash", (*context).SetDashes).Args("unrestricted"),
		idl.Method("getLineDash", func(c *context) []float64 { return c.Dashes }),
		idl.Method("createLinearGradient", func(_ *context, x0, y0, x1, y1 float64) *canvas.Gradient {
			return canvas.LinearGradient(x0, y0, x1, y1)
		}),
		idl.Method("createRadialGradient", func(_ *context, x0, y0, r0, x1, y1, r1 float64) (*canvas.Gradient, error) {
			return canvas.RadialGradient(x0, y0, r0, x1, y1, r1)
		}),
		idl.Method("createConicGradient", func(_ *context, angle, x, y float64) *canvas.Gradient { return canvas.ConicGradient(angle, x, y) }),
		idl.Method("createPattern", func(r *idl.Realm, _ *context, image js.Value, repetition string) (*canvas.Pattern, error) {
			source, err := sourceOf(r, image)
			if source.Image == nil {
				return nil, err
			}
			return canvas.NewPattern(source, repetition)
		}).Args("", "nullempty"),
	)
}

func style(name string, of func(*context) *canvas.Style) idl.Member {
	return idl.Attribute(name, func(r *idl.Realm, c *context) js.Value {
		if color, ok := (*of(c)).(canvas.Color); ok {
			return r.Value(color.String())
		}
		return r.Value(*of(c))
	}, func(r *idl.Realm, c *context, v js.Value) error {
		if object, ok := idl.Unwrap[canvas.Style](r, v); ok {
			c.Use(object)
			*of(c) = object
			return nil
		}
		text, err := r.JS.ToString(v)
		if color, ok := canvas.ParseColor(text); ok {
			*of(c) = color
		}
		return err
	})
}

var _ = idl.Interface[*canvas.Gradient]("CanvasGradient", "", func() []idl.Member {
	return []idl.Member{idl.Method("addColorStop", (*canvas.Gradient).AddStop)}
})

var _ = idl.Interface[*canvas.Pattern]("CanvasPattern", "", func() []idl.Member {
	return []idl.Member{idl.Method("setTransform", func(r *idl.Realm, p *canvas.Pattern, init js.Value) (err error) {
		p.Matrix, err = matrixOf(r, init)
		return err
	}).Args("optional")}
})

// onPath declares a method whose first argument may be a Path2D. Some numbers and a fill rule follow.
func onPath[T any](name string, count int, run func(c *context, path *canvas.Path, n []float64, rule string) T) idl.Member {
	return idl.Method(name, func(r *idl.Realm, c *context, call *js.Call) (result T, err error) {
		first := 0
		path, given := idl.Unwrap[*canvas.Path](r, call.Arg(0))
		if given {
			first = 1
		}
		n, err := numbers(call, first, count)
		if err != nil {
			return result, err
		}
		rule, err := idl.Convert[string](r, call.Arg(first+count), "nonzero|evenodd optional")
		if err != nil {
			return result, err
		}
		return run(c, path, n, rule), nil
	}).Length(count)
}

func drawingMembers() idl.Member {
	drawing := func(name string, draw func(*context, *canvas.Path, string)) idl.Member {
		return onPath(name, 0, func(c *context, path *canvas.Path, _ []float64, rule string) js.Value {
			draw(c, path, rule)
			return js.Undefined
		})
	}
	return idl.Group(
		idl.Method("clearRect", (*context).ClearRect).Args(loose(4)...),
		idl.Method("fillRect", (*context).FillRect).Args(loose(4)...),
		idl.Method("strokeRect", (*context).StrokeRect).Args(loose(4)...),
		idl.Method("beginPath", func(c *context) { c.Path = canvas.Path{} }),
		drawing("fill", (*context).Fill),
		drawing("clip", (*context).Clip),
		drawing("stroke", func(c *context, path *canvas.Path, _ string) { c.Stroke(path) }),
		onPath("isPointInPath", 2, func(c *context, path *canvas.Path, n []float64, rule string) bool {
			return c.IsInPath(path, n[0], n[1], rule)
		}),
		onPath("isPointInStroke", 2, func(c *context, path *canvas.Path, n []float64, _ string) bool { return c.IsInStroke(path, n[0], n[1]) }),
		idl.Method("drawImage", drawImage).Length(3),
	)
}

func drawImage(r *idl.Realm, c *context, call *js.Call) error {
	count := min(call.Len(), 9) - 1
	if count != 2 && count != 4 && count != 8 {
		return js.TypeError.With("drawImage takes 3, 5 or 9 arguments")
	}
	n, err := numbers(call, 1, count)
	if err != nil {
		return err
	}
	source, err := sourceOf(r, call.Arg(0))
	if source.Image == nil {
		return err
	}
	size := source.Size()
	if count < 8 {
		n = append(append([]float64{0, 0, size.Width, size.Height}, n...), size.Width, size.Height)
	}
	c.DrawImage(source, raster.Rect{X: n[0], Y: n[1], Width: n[2], Height: n[3]}, raster.Rect{X: n[4], Y: n[5], Width: n[6], Height: n[7]})
	return nil
}

func textMembers() idl.Member {
	return idl.Group(
		idl.Attribute("font", (*context).Font, (*context).SetFont),
		keyword("textAlign", "start end left right center", func(c *context) *string { return &c.TextAlign }),
		keyword("textBaseline", "top hanging middle alphabetic ideographic bottom", func(c *context) *string { return &c.TextBaseline }),
		keyword("direction", "ltr rtl", func(c *context) *string { return &c.Direction }),
		field("letterSpacing", func(c *context) *string { return &c.LetterSpacing }, canvas.IsSpacing),
		field("wordSpacing", func(c *context) *string { return &c.WordSpacing }, canvas.IsSpacing),
		idl.Method("fillText", (*context).FillText).Args("", "unrestricted", "unrestricted", "optional unrestricted"),
		idl.Method("strokeText", (*context).StrokeText).Args("", "unrestricted", "unrestricted", "optional unrestricted"),
		idl.Method("measureText", (*context).Measure),
	)
}

// https://html.spec.whatwg.org/multipage/canvas.html#textmetrics
var _ = idl.Interface[*canvas.Metrics]("TextMetrics", "", func() []idl.Member {
	type metrics = canvas.Metrics
	return []idl.Member{
		idl.Getter("width", (*metrics).Width),
		idl.Getter("actualBoundingBoxLeft", func(m *metrics) float64 { return -m.Ink().X }),
		idl.Getter("actualBoundingBoxRight", func(m *metrics) float64 { return m.Ink().X + m.Ink().Width }),
		idl.Getter("actualBoundingBoxAscent", func(m *metrics) float64 { return -m.Ink().Y }),
		idl.Getter("actualBoundingBoxDescent", func(m *metrics) float64 { return m.Ink().Y + m.Ink().Height }),
		idl.Getter("fontBoundingBoxAscent", (*metrics).Ascent),
		idl.Getter("fontBoundingBoxDescent", (*metrics).Descent),
		idl.Getter("alphabeticBaseline", (*metrics).Baseline),
	}
})
