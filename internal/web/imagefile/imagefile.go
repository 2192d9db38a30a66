// Package imagefile encodes screenshots. It imports nothing else of Wraith.
package imagefile

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/jpeg"
	"image/png"

	"github.com/klauspost/compress/zlib"
)

const (
	jpegQuality = 80
	filterUp    = 2
)

// Encode returns a picture as a PNG or a JPEG file.
func Encode(picture *image.RGBA, asJPEG bool) (_ []byte, err error) {
	var file bytes.Buffer
	switch {
	case asJPEG:
		err = jpeg.Encode(&file, picture, &jpeg.Options{Quality: jpegQuality})
	case picture.Rect.Empty() || !picture.Opaque():
		err = png.Encode(&file, picture)
	default:
		return opaquePNG(picture)
	}
	return file.Bytes(), err
}

// opaquePNG gives every row one filter. image/png tries all five, which takes longer than painting the page.
//
// https://www.w3.org/TR/png-3/
func opaquePNG(picture *image.RGBA) ([]byte, error) {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	var data bytes.Buffer
	compressor, err := zlib.NewWriterLevel(&data, zlib.BestSpeed)
	if err != nil {
		return nil, err
	}
	above, filtered := make([]byte, 4*width), make([]byte, 1+3*width)
	filtered[0] = filterUp
	for y := range height {
		row := picture.Pix[y*picture.Stride:][:4*width]
		subtract(filtered[1:], row, above)
		if _, err := compressor.Write(filtered); err != nil {
			return nil, err
		}
		above = row
	}
	if err := compressor.Close(); err != nil {
		return nil, err
	}
	const bitDepth, trueColour = 8, 2
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	file := appendChunk([]byte("\x89PNG\r\n\x1a\n"), "IHDR", append(header, bitDepth, trueColour, 0, 0, 0))
	return appendChunk(appendChunk(file, "IDAT", data.Bytes()), "IEND", nil), nil
}

// subtract writes the difference of two rows of RGBA pixels as RGB.
func subtract(out, row, above []byte) {
	const run = 16 // pixels, which on a page mostly equal those above
	clear(out)
	for start := 0; start < len(row); start += 4 * run {
		end := min(start+4*run, len(row))
		if bytes.Equal(row[start:end], above[start:end]) {
			continue
		}
		for from, to := start, start/4*3; from < end; from, to = from+4, to+3 {
			out[to], out[to+1], out[to+2] = row[from]-above[from], row[from+1]-above[from+1], row[from+2]-above[from+2]
		}
	}
}

func appendChunk(file []byte, kind string, data []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, kind...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}
