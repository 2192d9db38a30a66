package imagefile

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"testing"
)

func TestPNGKeepsEveryPixel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []image.Point{{1, 1}, {16, 3}, {37, 20}, {300, 200}} {
		for _, alpha := range []uint8{255, 0} {
			whole := image.NewRGBA(image.Rect(-2, -1, size.X+3, size.Y))
			for i := range whole.Pix {
				if whole.Pix[i] = 255; i%4 < 3 && random.IntN(40) == 0 {
					whole.Pix[i] = uint8(random.Uint32())
				}
			}
			whole.SetRGBA(0, 0, color.RGBA{A: alpha})
			picture := whole.SubImage(image.Rectangle{Max: size}).(*image.RGBA)
			file, err := Encode(picture, false)
			if err != nil {
				t.Fatal(err)
			}
			decoded, err := png.Decode(bytes.NewReader(file))
			if err != nil || decoded.Bounds().Size() != size {
				t.Fatalf("%v: %v", size, err)
			}
			for i := range size.X * size.Y {
				if x, y := i%size.X, i/size.X; color.RGBAModel.Convert(decoded.At(x, y)) != picture.RGBAAt(x, y) {
					t.Fatalf("%v: the pixel at %d, %d is %v, not %v", size, x, y, decoded.At(x, y), picture.At(x, y))
				}
			}
		}
	}
}
