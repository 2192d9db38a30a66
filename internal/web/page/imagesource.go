package page

import (
	"slices"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/sheet"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
	"wraith/internal/web/picture"
)

type imageCandidate struct {
	address string
	density float64
}

// chooseImage implements https://html.spec.whatwg.org/#select-an-image-source, for a screen of density 1.
func (w *Window) chooseImage(img *dom.Node) imageCandidate {
	candidates := w.pictureCandidates(img)
	if candidates == nil {
		candidates = w.candidatesOf(img)
		byWidth := slices.ContainsFunc(html.ParseSrcset(img.Attr("srcset")), func(source html.ImageSource) bool { return source.Width > 0 })
		if src := ascii.Trim(img.Attr("src")); candidates == nil || src != "" && !byWidth {
			candidates = append(candidates, imageCandidate{src, 1})
		}
	}
	best := candidates[0]
	for _, c := range candidates[1:] {
		if best.density < 1 && c.density > best.density || c.density >= 1 && c.density < best.density {
			best = c
		}
	}
	return best
}

// ImageAddress is an <img>'s currentSrc.
func (w *Window) ImageAddress(img *dom.Node) string {
	address := w.chooseImage(img).address
	if url, err := w.ParseURL(address); err == nil && address != "" {
		return url.String()
	}
	return address
}

// pictureCandidates returns those of the first <source> before an <img> that applies.
func (w *Window) pictureCandidates(img *dom.Node) []imageCandidate {
	if img.Parent() == nil || !img.Parent().Is("picture") {
		return nil
	}
	for source := img.Parent().FirstElementChild(); source != img; source = source.NextElementSibling() {
		kind, _, _ := strings.Cut(ascii.Lower(source.Attr("type")), ";")
		if kind = strings.TrimSpace(kind); source.Is("source") && (kind == "" || ascii.HasToken(picture.Types, kind)) && w.Styles.Matches(sheet.ParseMediaList(source.Attr("media"))) {
			if candidates := w.candidatesOf(source); candidates != nil {
				return candidates
			}
		}
	}
	return nil
}

func (w *Window) candidatesOf(element *dom.Node) (candidates []imageCandidate) {
	for _, source := range html.ParseSrcset(element.Attr("srcset")) {
		if source.Width > 0 {
			source.Density = source.Width / w.Styles.SourceSize(element.Attr("sizes"))
		}
		candidates = append(candidates, imageCandidate{source.Address, source.Density})
	}
	return candidates
}
