package annotate

import (
	"bytes"
	"image"
	"math/rand/v2"
	"testing"

	"wraith/internal/web/imagefile"
)

func TestFit(t *testing.T) {
	noise := image.NewRGBA(image.Rect(0, 0, 100, 400))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	picture, err := imagefile.Encode(noise, false)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []struct {
		maxSide, maxBytes, height int
		format                    string
	}{{400, 1 << 20, 400, "png"}, {200, 1 << 20, 200, "png"}, {400, 35_000, 400, "jpeg"}, {400, 15_000, 300, "jpeg"}} {
		fitted, _, err := Fit(picture, want.maxSide, want.maxBytes)
		if err != nil {
			t.Fatal(err)
		}
		size, format, _ := image.DecodeConfig(bytes.NewReader(fitted))
		if size.Height != want.height || size.Width != want.height/4 || format != want.format || len(fitted) > want.maxBytes {
			t.Errorf("want %+v, got a %s of %dx%d in %d bytes", want, format, size.Width, size.Height, len(fitted))
		}
	}
}
