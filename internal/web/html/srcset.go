package html

import (
	"strings"

	"wraith/internal/web/ascii"
)

// ImageSource is one entry of a srcset. It has a Width or a Density, and the other is zero.
type ImageSource struct {
	Address        string
	Width, Density float64
}

// ParseSrcset implements https://html.spec.whatwg.org/multipage/images.html#parse-a-srcset-attribute.
func ParseSrcset(rest string) (sources []ImageSource) {
	for {
		if rest = strings.TrimLeft(rest, ascii.Whitespace+","); rest == "" {
			return sources
		}
		end := strings.IndexAny(rest+" ", ascii.Whitespace)
		address, descriptors := rest[:end], ""
		if rest = rest[end:]; !strings.HasSuffix(address, ",") {
			end = 0
			for inParens := false; end < len(rest) && (inParens || rest[end] != ','); end++ {
				inParens = rest[end] == '(' || inParens && rest[end] != ')'
			}
			descriptors, rest = rest[:end], rest[end:]
		}
		if source, ok := parseDescriptors(descriptors); ok {
			source.Address = strings.TrimRight(address, ",")
			sources = append(sources, source)
		}
	}
}

func parseDescriptors(text string) (source ImageSource, ok bool) {
	given := map[byte]float64{}
	for descriptor := range strings.FieldsFuncSeq(text, ascii.IsSpace) {
		digits, unit := descriptor[:len(descriptor)-1], descriptor[len(descriptor)-1]
		number, valid := parseValidFloat(digits)
		isCount := skipDigits(digits, 0) == len(digits) && number > 0
		if _, repeated := given[unit]; repeated || !valid || (unit != 'x' || number < 0) && (unit != 'w' && unit != 'h' || !isCount) {
			return source, false
		}
		given[unit] = number
	}
	if density, hasDensity := given['x']; hasDensity {
		return ImageSource{Density: density}, len(given) == 1
	} else if len(given) == 0 {
		return ImageSource{Density: 1}, true
	}
	return ImageSource{Width: given['w']}, given['w'] > 0
}
