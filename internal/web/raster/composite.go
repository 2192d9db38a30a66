package raster

import (
	"image"
	"math"
	"slices"

	"wraith/internal/web/ascii"
)

// Operator is a compositing operator or a blend mode, by its name in https://drafts.fxtf.org/compositing-1/.
type Operator string

// SourceOver is the usual operator.
const SourceOver Operator = "source-over"

// IsValid reports whether the operator is known.
func (op Operator) IsValid() bool { return op.porterDuff() != nil || op.blend() != nil }

// IsUnbounded reports whether the operator changes pixels where the source is transparent.
func (op Operator) IsUnbounded() bool {
	return ascii.HasToken("copy clear source-in source-out destination-in destination-atop", string(op))
}

// porterDuff returns how much of the source and of the backdrop remain, given their alphas.
func (op Operator) porterDuff() func(s, b float64) (float64, float64) {
	switch op {
	case "clear":
		return func(_, _ float64) (float64, float64) { return 0, 0 }
	case "copy":
		return func(_, _ float64) (float64, float64) { return 1, 0 }
	case SourceOver:
		return func(s, _ float64) (float64, float64) { return 1, 1 - s }
	case "destination-over":
		return func(_, b float64) (float64, float64) { return 1 - b, 1 }
	case "source-in":
		return func(_, b float64) (float64, float64) { return b, 0 }
	case "destination-in":
		return func(s, _ float64) (float64, float64) { return 0, s }
	case "source-out":
		return func(_, b float64) (float64, float64) { return 1 - b, 0 }
	case "destination-out":
		return func(s, _ float64) (float64, float64) { return 0, 1 - s }
	case "source-atop":
		return func(s, b float64) (float64, float64) { return b, 1 - s }
	case "destination-atop":
		return func(s, b float64) (float64, float64) { return 1 - b, s }
	case "xor":
		return func(s, b float64) (float64, float64) { return 1 - b, 1 - s }
	case "lighter", "plus-lighter":
		return func(_, _ float64) (float64, float64) { return 1, 1 }
	}
	return nil
}

type rgb = [3]float64

func (op Operator) blend() func(b, s rgb) rgb {
	switch op {
	case "hue":
		return func(b, s rgb) rgb { return withLuminosity(withSaturation(s, b), b) }
	case "saturation":
		return func(b, s rgb) rgb { return withLuminosity(withSaturation(b, s), b) }
	case "color":
		return func(b, s rgb) rgb { return withLuminosity(s, b) }
	case "luminosity":
		return withLuminosity
	}
	if f := op.separable(); f != nil {
		return func(b, s rgb) rgb { return rgb{f(b[0], s[0]), f(b[1], s[1]), f(b[2], s[2])} }
	}
	return nil
}

func hardLight(b, s float64) float64 {
	if s <= 0.5 {
		return 2 * b * s
	}
	return 1 - 2*(1-b)*(1-s)
}

func (op Operator) separable() func(b, s float64) float64 {
	const tiny = 1e-9
	switch op {
	case "multiply":
		return func(b, s float64) float64 { return b * s }
	case "screen":
		return func(b, s float64) float64 { return b + s - b*s }
	case "overlay":
		return func(b, s float64) float64 { return hardLight(s, b) }
	case "hard-light":
		return hardLight
	case "darken":
		return math.Min
	case "lighten":
		return math.Max
	case "color-dodge":
		return func(b, s float64) float64 { return min(1, b/max(1-s, tiny)) }
	case "color-burn":
		return func(b, s float64) float64 { return 1 - min(1, (1-b)/max(s, tiny)) }
	case "soft-light":
		return func(b, s float64) float64 {
			if s <= 0.5 {
				return b - (1-2*s)*b*(1-b)
			}
			return b + (2*s-1)*(min(math.Sqrt(b), 4*b)-b)
		}
	case "difference":
		return func(b, s float64) float64 { return math.Abs(b - s) }
	case "exclusion":
		return func(b, s float64) float64 { return b + s - 2*b*s }
	}
	return nil
}

func luminosity(c rgb) float64 { return 0.3*c[0] + 0.59*c[1] + 0.11*c[2] }

func withLuminosity(c, of rgb) rgb {
	own, l, squeeze := luminosity(c), luminosity(of), 1.0
	if below := own - slices.Min(c[:]); below > l {
		squeeze = l / below
	}
	if above := slices.Max(c[:]) - own; above > 1-l {
		squeeze = min(squeeze, (1-l)/above)
	}
	return rgb{l + (c[0]-own)*squeeze, l + (c[1]-own)*squeeze, l + (c[2]-own)*squeeze}
}

func withSaturation(c, of rgb) rgb {
	least := slices.Min(c[:])
	by := (slices.Max(of[:]) - slices.Min(of[:])) / max(slices.Max(c[:])-least, 1e-9)
	return rgb{(c[0] - least) * by, (c[1] - least) * by, (c[2] - least) * by}
}

// straight returns the colour and the alpha of a premultiplied pixel, from 0 to 1.
func straight(pixel []uint8) (rgb, float64) {
	a := float64(max(pixel[3], 1))
	return rgb{float64(pixel[0]) / a, float64(pixel[1]) / a, float64(pixel[2]) / a}, float64(pixel[3]) / 255
}

func toByte(n float64) uint8 { return uint8(max(0, min(n, 1))*255 + 0.5) }

// layerSource is an image that lies on the pixels with its own coordinates.
type layerSource struct{ *image.RGBA }

func (l layerSource) shade(x, y int, row []uint8) { copy(row, l.Pix[l.PixOffset(x, y):]) }

// Composite draws a layer. For an unbounded operator it must cover the clip.
func (s *Surface) Composite(layer *image.RGBA, op Operator, opacity float64) {
	r, factors, blend := layer.Rect.Intersect(s.Clip.Bounds), op.porterDuff(), op.blend()
	if factors == nil {
		factors = SourceOver.porterDuff()
	}
	for y := r.Min.Y; y < r.Max.Y; y++ {
		run := span{x: r.Min.X, y: y, length: r.Dx(), cover: 255}
		if op == SourceOver || !op.IsValid() {
			run.cover = toByte(opacity)
			s.blit(run, layerSource{layer})
			continue
		}
		run = run.withinMask(s)
		from, to := layer.Pix[layer.PixOffset(run.x, y):], s.Image.Pix[s.Image.PixOffset(run.x, y):]
		for i := range run.length {
			compositePixel(from[4*i:], to[4*i:], opacity, float64(run.coverAt(i))/255, factors, blend)
		}
	}
}

func compositePixel(from, to []uint8, opacity, cover float64, factors func(s, b float64) (float64, float64), blend func(b, s rgb) rgb) {
	source, sourceAlpha := straight(from)
	backdrop, backdropAlpha := straight(to)
	if sourceAlpha *= opacity; blend != nil {
		for i, mixed := range blend(backdrop, source) {
			source[i] += (mixed - source[i]) * backdropAlpha
		}
	}
	ofSource, ofBackdrop := factors(sourceAlpha, backdropAlpha)
	ofSource, ofBackdrop = ofSource*sourceAlpha*cover, (ofBackdrop*cover+1-cover)*backdropAlpha
	for i := range source {
		to[i] = toByte(source[i]*ofSource + backdrop[i]*ofBackdrop)
	}
	to[3] = toByte(ofSource + ofBackdrop)
}
