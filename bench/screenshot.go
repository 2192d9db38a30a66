package main

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"time"
)

// timeScreenshot times the first visit to a page, and the first screenshot that the server takes.
func timeScreenshot(r round) error {
	return r.onServer(func(c *client) error {
		if err := r.pause(c); err != nil {
			return err
		}
		started := time.Now()
		if err := c.do(r.ctx, r.open(r.url()), r.screenshot); err != nil {
			return err
		}
		r.record(timeTable, r.work.name, milliseconds(time.Since(started)))
		return checkPicture(c.picture)
	})
}

// checkPicture makes sure that a file shows a viewport with something in each of its quarters.
func checkPicture(file []byte) error {
	const width, height, leastInk = 1280, 720, 1000
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		return fmt.Errorf("the screenshot: %w", err)
	}
	var ink [4]int
	for i := range width * height {
		if x, y := i%width, i/width; color.GrayModel.Convert(picture.At(x, y)).(color.Gray).Y < 0xa0 {
			ink[2*x/width+2*(2*y/height)]++
		}
	}
	if size := picture.Bounds().Size(); size.X != width || size.Y != height || min(ink[0], ink[1], ink[2], ink[3]) < leastInk {
		return fmt.Errorf("the screenshot is of %v pixels, of which %v are dark in its quarters", size, ink)
	}
	return nil
}
