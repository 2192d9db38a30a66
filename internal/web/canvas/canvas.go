// Package canvas is https://html.spec.whatwg.org/multipage/canvas.html, with its 2D context. Charts are drawn far more
// often than they are looked at, so drawing is only noted, and done when pixels are read. It imports raster, picture
// and the packages below them.
package canvas

import (
	"bytes"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"slices"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
	"wraith/internal/web/font"
	"wraith/internal/web/html"
	"wraith/internal/web/picture"
	"wraith/internal/web/raster"
)

// MaxPixels is the area of the largest canvas that has pixels. A larger one stays blank.
const MaxPixels = 1 << 24

// Canvas is the bitmap of a <canvas>.
type Canvas struct {
	Element *dom.Node
	// Tainted says that it shows an image of another origin, and so cannot be read.
	Tainted bool

	context *Context
	pixels  *image.RGBA // nil while it is blank
	lent    bool        // to an Image, so that they must be copied before they change
	pending []func(*raster.Surface)
	weight  int // of pending, in bytes
}

// Of returns the bitmap of a <canvas>.
func Of(element *dom.Node) *Canvas {
	c, ok := element.Behaviour().(*Canvas)
	if !ok {
		c = &Canvas{Element: element}
		element.SetBehaviour(c)
	}
	return c
}

// Size returns the width and the height of the bitmap.
func (c *Canvas) Size() image.Point {
	dimension := func(name string, fallback int) int {
		if n, ok := html.ParseNonNegative(c.Element.Attr(name)); ok {
			return n
		}
		return fallback
	}
	return image.Pt(dimension("width", 300), dimension("height", 150))
}

func (c *Canvas) bounds() image.Rectangle {
	if size := c.Size(); size.X*size.Y <= MaxPixels {
		return image.Rectangle{Max: size}
	}
	return image.Rectangle{}
}

// Context returns the 2D context, which takes its fonts from a set.
func (c *Canvas) Context(fonts func() *font.Set) *Context {
	if c.context == nil {
		c.context = &Context{Canvas: c, State: defaultState(), fonts: fonts}
	}
	return c.context
}

// Reset blanks the bitmap and resets the context, as setting width or height does.
func (c *Canvas) Reset() {
	if c.blank(); c.context != nil {
		c.context.State, c.context.saved, c.context.Path = defaultState(), nil, Path{}
	}
}

func (c *Canvas) blank() { c.pixels, c.lent, c.pending, c.weight = nil, false, nil, 0 }

// maxWeight is how much memory noted drawing may hold before it is done.
const maxWeight = 16 << 20

// note adds a step that holds some bytes besides its own.
func (c *Canvas) note(weight int, step func(*raster.Surface)) {
	const own = 512
	if c.pending, c.weight = append(c.pending, step), c.weight+weight+own; c.weight > maxWeight {
		c.flush()
	}
}

func (c *Canvas) flush() *image.RGBA {
	if c.pixels == nil {
		c.pixels = image.NewRGBA(c.bounds())
	} else if c.lent && c.pending != nil {
		c.pixels, c.lent = &image.RGBA{Pix: slices.Clone(c.pixels.Pix), Stride: c.pixels.Stride, Rect: c.pixels.Rect}, false
	}
	surface := raster.NewSurface(c.pixels)
	for _, step := range c.pending {
		step(surface)
	}
	c.pending, c.weight = nil, 0
	return c.pixels
}

// IsBlank reports whether nothing was drawn.
func (c *Canvas) IsBlank() bool { return c.pixels == nil && c.pending == nil }

// Image returns what the canvas shows now.
func (c *Canvas) Image() *picture.Image {
	pixels := c.flush()
	c.lent = true
	return picture.Of(pixels)
}

func (c *Canvas) readable() (*image.RGBA, error) {
	if c.Tainted {
		return nil, dom.Throw("SecurityError", "The canvas shows an image of another origin, so it cannot be read.")
	}
	return c.flush(), nil
}

// Read copies pixels of the canvas to those with the same coordinates.
func (c *Canvas) Read(to *image.NRGBA) error {
	pixels, err := c.readable()
	if err == nil {
		draw.Draw(to, to.Rect, pixels, to.Rect.Min, draw.Src)
	}
	return err
}

// Write replaces pixels of the canvas, moved by an offset.
func (c *Canvas) Write(from *image.NRGBA, offset image.Point) {
	copied := image.NewRGBA(from.Rect.Add(offset).Intersect(c.bounds()))
	draw.Draw(copied, copied.Rect, from, copied.Rect.Min.Sub(offset), draw.Src)
	c.note(len(copied.Pix), func(on *raster.Surface) { draw.Draw(on.Image, copied.Rect, copied, copied.Rect.Min, draw.Src) })
}

// Encode returns the bitmap as a JPEG file if that is asked for, and else as a PNG file, with its MIME type. There is
// no file of a canvas without pixels.
func (c *Canvas) Encode(mimeType string, quality float64) (data []byte, actualType string, err error) {
	pixels, err := c.readable()
	if err != nil || pixels.Rect.Empty() {
		return nil, "", err
	}
	var file bytes.Buffer
	if ascii.EqualFold(mimeType, "image/jpeg") {
		if !(quality >= 0 && quality <= 1) {
			quality = 0.92
		}
		err = jpeg.Encode(&file, pixels, &jpeg.Options{Quality: int(quality * 100)})
		return file.Bytes(), "image/jpeg", err
	}
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, pixels)
	return file.Bytes(), "image/png", err
}
