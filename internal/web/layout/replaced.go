package layout

import (
	"strings"

	"wraith/internal/web/dom"
	"wraith/internal/web/html"
	"wraith/internal/web/svg"
)

// Natural is the size that an image has of itself. What it lacks is zero.
type Natural struct {
	Width, Height, Ratio float64
	State                ImageState
}

// ImageState says whether an image can be shown.
type ImageState uint8

// The states of an image.
const (
	ImagePending ImageState = iota // or there is none
	ImageReady
	ImageBroken
)

const (
	defaultWidth, defaultHeight = 300, 150
	brokenIconSize              = 16
)

// natural returns the size of a replaced box's content. Unless its State is ImageReady, its zeros are real.
func (t *Tree) natural(b *Box) Natural {
	element := b.Node
	switch {
	case b.isGeneratedImage():
		if content := b.Style.CSS.Get("content"); t.options.NaturalAt != nil && !t.isUnwinding() {
			return t.options.NaturalAt(element, content[imageIn(content)].Text)
		}
		return Natural{}
	case element.Namespace() == dom.SVG:
		width, height, ratio := svg.NaturalSize(element)
		return Natural{width, height, ratio, ImageReady}
	case element.Is("canvas"):
		width, height := float64(count(element, "width", 0, defaultWidth)), float64(count(element, "height", 0, defaultHeight))
		if width == 0 || height == 0 {
			return Natural{Width: width, Height: height}
		}
		return Natural{width, height, width / height, ImageReady}
	case b.Control() != NoControl:
		size := b.controlSize()
		return Natural{Width: size.Width, Height: size.Height}
	case !element.Is("img") && !element.Is("input") && !element.Is("video"):
		return Natural{State: ImageReady}
	}
	var image Natural
	if t.options.Natural != nil && !t.isUnwinding() {
		image = t.options.Natural(element)
	}
	switch alt, hasAlt := element.LookupAttr("alt"); {
	case image.State == ImageReady:
		return image
	case element.Is("video"):
		return Natural{Ratio: 2, State: ImageReady}
	case image.State == ImagePending && hasSource(element):
		return Natural{}
	case alt != "":
		return Natural{Width: b.altWidth(), Height: max(brokenIconSize, b.Style.usedLineHeight()), State: ImageBroken}
	case !hasAlt && hasSource(element):
		return Natural{Width: brokenIconSize, Height: brokenIconSize, State: ImageBroken}
	}
	return Natural{State: ImageBroken}
}

func hasSource(image *dom.Node) bool {
	return image.Attr("src") != "" || image.Attr("srcset") != "" || image.Parent().Is("picture")
}

// count returns the value of an attribute that holds a whole number of at least least.
func count(element *dom.Node, attribute string, least, otherwise int) int {
	if n, ok := html.ParseNonNegative(element.Attr(attribute)); ok && n >= least {
		return min(n, maxLength)
	}
	return otherwise
}

// altText returns the text that a box shows in the place of its image, broken into lines of a width.
func (b *Box) altText(width float64) []label {
	if width >= b.altWidth() {
		width = maxLength
	}
	return wrapLabels(b.alt(), b.Style, Rect{Width: width, Height: maxLength}, brokenIconSize)
}

func (b *Box) alt() string { return strings.Join(strings.Fields(b.Node.Attr("alt")), " ") }

func (b *Box) altWidth() float64 {
	return brokenIconSize + b.Style.Font().Width(b.alt(), b.Style.textSpacing)
}

func (t *Tree) showsAltText(b *Box) bool {
	return b.Node.Attr("alt") != "" && !b.isGeneratedImage() && b.Control() == NoControl && t.natural(b).State == ImageBroken
}

// replacedWidth returns the width of a replaced box for which that is auto, before its limits.
//
// https://drafts.csswg.org/css2/#inline-replaced-width
func (z sizer) replacedWidth(room float64) float64 {
	heights, frame := z.heightLimits(), z.Frame()
	if width := z.widthFor(heights.definite()); width != unknown {
		return width
	}
	natural := z.t.natural(z.b)
	width := natural.Width + frame.Horizontal()
	switch {
	case z.t.showsAltText(z.b):
		least, s := 0.0, z.b.Style
		for _, line := range z.b.altText(0) {
			least = max(least, line.at.X+s.Font().Width(strings.TrimSuffix(line.text, " "), s.textSpacing))
		}
		return clamp(room, least+frame.Horizontal(), width)
	case natural.Width > 0 || natural.State != ImageReady:
	case natural.Height > 0 && natural.Ratio > 0:
		width = z.widthFor(natural.Height + frame.Vertical())
	case natural.Ratio > 0 && !z.b.Node.Is("video"):
		if z.base.Width != unknown {
			width = max(width, room)
		}
	default:
		width += defaultWidth
	}
	if height := z.heightFor(width); height != unknown && heights.clamp(height) != height {
		return z.widthFor(heights.clamp(height))
	}
	return width
}

// arrangeReplaced returns the height of the content, where neither style nor a ratio gives one.
func (t *Tree) arrangeReplaced(b *Box, in *interior) (height float64) {
	if in.height.preferred == unknown && t.showsAltText(b) {
		lines := b.altText(in.width + slack)
		b.baselines = oneBaseline(in.Y + lines[len(lines)-1].at.Y)
		return max(brokenIconSize, float64(len(lines))*b.Style.usedLineHeight())
	}
	if in.height.preferred == unknown {
		natural := t.natural(b)
		if height = natural.Height; height == 0 && natural.State == ImageReady {
			height = defaultHeight
		}
	}
	if control := b.Control(); control != NoControl {
		b.baselines = b.controlBaseline(control, in.Y, in.height.used(height))
	}
	return height
}
