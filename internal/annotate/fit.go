package annotate

import (
	"bytes"
	"image"
	_ "image/jpeg" // registers the format

	"golang.org/x/image/draw"

	"wraith/internal/web/imagefile"
)

// Fit returns a PNG or JPEG picture with no side above maxSide and at most maxBytes: scaled down, and then as a JPEG,
// as far as that takes. The scale is 1 if its size in pixels has stayed.
func Fit(picture []byte, maxSide, maxBytes int) (fitted []byte, scale float64, err error) {
	size, format, err := image.DecodeConfig(bytes.NewReader(picture))
	if err != nil {
		return nil, 0, err
	}
	scale = min(1, float64(maxSide)/float64(max(size.Width, size.Height)))
	if scale == 1 && len(picture) <= maxBytes {
		return picture, 1, nil
	}
	whole, _, err := image.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, 0, err
	}
	for asJPEG := format == "jpeg" || len(picture) > maxBytes; ; asJPEG = true {
		small := image.NewRGBA(image.Rect(0, 0, max(1, int(float64(size.Width)*scale)), max(1, int(float64(size.Height)*scale))))
		draw.ApproxBiLinear.Scale(small, small.Rect, whole, whole.Bounds(), draw.Src, nil)
		if fitted, err = imagefile.Encode(small, asJPEG); err != nil || len(fitted) <= maxBytes {
			return fitted, scale, err
		}
		if asJPEG {
			scale *= 0.75
		}
	}
}
