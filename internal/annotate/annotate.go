// Package annotate draws numbered boxes on a screenshot, and fits one to a size. It imports engine and web/imagefile.
package annotate

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"wraith/internal/engine"
	"wraith/internal/web/imagefile"
)

// Mark is a box to outline and label.
type Mark struct {
	Label string
	Box   engine.Box
}

// palette is dark enough for white text, and tells neighbours apart.
var palette = [...]color.RGBA{
	{0xd1, 0x00, 0x4b, 0xff}, {0x00, 0x5a, 0xd1, 0xff}, {0x00, 0x7a, 0x33, 0xff}, {0x7b, 0x1f, 0xc2, 0xff}, {0xb4, 0x4a, 0x00, 0xff},
}

// Draw marks a PNG picture of frame, which is in the coordinates of the marks. The picture may be scaled.
func Draw(picture []byte, frame engine.Box, marks []Mark, asJPEG bool) ([]byte, error) {
	decoded, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	canvas, ok := decoded.(*image.RGBA)
	if !ok {
		canvas = image.NewRGBA(decoded.Bounds())
		draw.Draw(canvas, canvas.Rect, decoded, image.Point{}, draw.Src)
	}
	scale := float64(canvas.Rect.Dx()) / frame.Width
	at := func(n float64) int { return int(math.Round(n * scale)) }
	boxes := make([]image.Rectangle, len(marks))
	for i, mark := range marks {
		x, y := mark.Box.X-frame.X, mark.Box.Y-frame.Y
		boxes[i] = image.Rect(at(x), at(y), at(x+mark.Box.Width), at(y+mark.Box.Height)).Intersect(canvas.Rect)
		outline(canvas, boxes[i], image.NewUniform(palette[i%len(palette)]))
	}
	var labels []image.Rectangle
	for i, mark := range marks {
		face := basicfont.Face7x13
		place := placeLabel(image.Pt(face.Advance*len(mark.Label)+3, face.Height-1), boxes[i], canvas.Rect, labels)
		labels = append(labels, place)
		draw.Draw(canvas, place, image.NewUniform(palette[i%len(palette)]), image.Point{}, draw.Src)
		(&font.Drawer{Dst: canvas, Src: image.White, Face: face, Dot: fixed.P(place.Min.X+2, place.Min.Y+face.Ascent-1)}).DrawString(mark.Label)
	}
	return imagefile.Encode(canvas, asJPEG)
}

func outline(canvas draw.Image, r image.Rectangle, ink image.Image) {
	for _, side := range [...]image.Rectangle{
		image.Rect(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+1), image.Rect(r.Min.X, r.Max.Y-1, r.Max.X, r.Max.Y),
		image.Rect(r.Min.X, r.Min.Y, r.Min.X+1, r.Max.Y), image.Rect(r.Max.X-1, r.Min.Y, r.Max.X, r.Max.Y),
	} {
		draw.Draw(canvas, side, ink, image.Point{}, draw.Src)
	}
}

// placeLabel takes the first free place that is in the picture: beside the box, where it hides none of the control, or else inside.
func placeLabel(size image.Point, box, bounds image.Rectangle, taken []image.Rectangle) image.Rectangle {
	for _, corner := range [...]image.Point{
		{box.Min.X - size.X, box.Min.Y}, {box.Min.X, box.Min.Y - size.Y}, {box.Max.X, box.Min.Y}, {box.Min.X, box.Max.Y},
	} {
		place := image.Rectangle{Max: size}.Add(corner)
		if place.In(bounds) && !slices.ContainsFunc(taken, place.Overlaps) {
			return place
		}
	}
	return image.Rectangle{Max: size}.Add(box.Min)
}
