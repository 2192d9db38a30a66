package property

import (
	"slices"
	"strings"

	"wraith/internal/web/css/syntax"
	"wraith/internal/web/css/value"
)

// shape is how a shorthand's value, or one layer of it, relates to those of its longhands.
type shape struct {
	// expand fills in the longhands that parsed gives a value to, and reports whether parsed is valid.
	expand func(l longhands, parsed value.List) bool
	// join proposes a value for the shorthand. It is used only if it expands to the same longhands again.
	join func(l longhands) value.List
}

// longhands holds a value, or nil, for each longhand of a shorthand.
type longhands struct {
	of     *Property
	values []value.List
	// explicit asks join for the values that could be left out too.
	explicit bool
}

func (l longhands) at(name string) *value.List {
	return &l.values[slices.IndexFunc(l.of.Longhands, func(p *Property) bool { return p.Name == name })]
}

// changed returns the value of a longhand, or nil if that is its initial one.
func (l longhands) changed(i int) value.List {
	if !l.explicit && same(l.values[i], l.of.Longhands[i].Initial()) {
		return nil
	}
	return l.values[i]
}

func (l longhands) setDefault(name string, v value.List) {
	if at := l.at(name); *at == nil {
		*at = v
	}
}

func anyOrder() shape { return shape{expandCaptures, joinChanged} }

func expandCaptures(l longhands, parsed value.List) bool {
	for _, t := range parsed {
		if t.Kind != value.Capture {
			continue
		}
		if t.Text == "background-position" {
			*l.at(t.Text + "-x"), *l.at(t.Text + "-y") = SplitPosition(t.Args)
		} else if at := l.at(t.Text); *at == nil {
			*at = t.Args
		} else {
			return false
		}
	}
	return true
}

func joinNothing(longhands) value.List { return nil }

func joinAll(l longhands) value.List { return slices.Concat(l.values...) }

func joinChanged(l longhands) (out value.List) {
	for i := range l.values {
		out = append(out, l.changed(i)...)
	}
	if out == nil {
		return l.values[0]
	}
	return out
}

// joinTransition keeps the duration before a delay, which would else be taken for it.
func joinTransition(l longhands) value.List {
	if l.changed(3) != nil {
		return slices.Concat(l.changed(0), l.values[1], l.changed(2), l.values[3], l.changed(4))
	}
	return joinChanged(l)
}

func joinSlashed(l longhands) value.List {
	if l.changed(1) == nil {
		return l.values[0]
	}
	return value.Join(l.values, "/")
}

// repeatSides completes one to four values as margin does, or one or two as gap does.
func repeatSides(values []value.List, given int) {
	for i := given; i < len(values); i++ {
		values[i] = values[max(0, i-2)]
	}
}

func shortestSides(values []value.List) value.List {
	n := len(values)
	for n > 1 && same(values[n-1], values[max(0, n-3)]) {
		n--
	}
	return slices.Concat(values[:n]...)
}

func expandSeries(l longhands, parsed value.List) bool {
	for i := range parsed {
		l.values[i] = parsed[i].Args
	}
	repeatSides(l.values, len(parsed))
	return true
}

func joinSeries(l longhands) value.List { return shortestSides(l.values) }

// expandBorder serves every shorthand whose longhands start with some widths, as many styles and as many colours.
func expandBorder(l longhands, parsed value.List) bool {
	sides := min(len(l.values)/3, 4)
	for _, t := range parsed {
		part := syntax.WordIndex("border-top-width border-top-style border-top-color", t.Text)
		for side := range sides {
			l.values[part*sides+side] = t.Args
		}
	}
	return true
}

func joinBorder(l longhands) value.List {
	sides := min(len(l.values)/3, 4)
	if out := slices.Concat(l.changed(0), l.changed(sides), l.changed(2*sides)); out != nil {
		return out
	}
	return l.values[sides]
}

func joinBorderImage(l longhands) value.List {
	if slices.Concat(l.changed(1), l.changed(2), l.changed(3), l.changed(4)) == nil {
		return l.values[0]
	}
	return slices.Concat(l.values[0], value.Join(l.values[1:4], "/"), l.values[4])
}

func expandRadius(l longhands, parsed value.List) bool {
	for _, axis := range parsed.Split("/") {
		corners := make([]value.List, 4)
		repeatSides(corners, copy(corners, slices.Collect(slices.Chunk(axis, 1))))
		for i := range corners {
			l.values[i] = slices.Concat(l.values[i], corners[i])
		}
	}
	return true
}

func joinRadius(l longhands) value.List {
	var horizontal, vertical []value.List
	for _, corner := range l.values {
		horizontal, vertical = append(horizontal, corner[:1]), append(vertical, corner[len(corner)-1:])
	}
	x, y := shortestSides(horizontal), shortestSides(vertical)
	if same(x, y) {
		return x
	}
	return value.Join([]value.List{x, y}, "/")
}

func expandListStyle(l longhands, parsed value.List) bool {
	expandCaptures(l, parsed)
	if !parsed.Has("none") {
		return true
	}
	taken := l.values[1] != nil && l.values[2] != nil
	l.setDefault("list-style-type", value.Word("none"))
	return !taken
}

func expandFlex(l longhands, parsed value.List) bool {
	factor, basis := value.Quantity(1, ""), value.Quantity(0, "%")
	if parsed.Has("none") {
		factor, basis = value.Quantity(0, ""), value.Word("auto")
	}
	copy(l.values, []value.List{factor, factor, basis})
	for _, t := range parsed {
		if t.Kind == value.Capture {
			*l.at(t.Text) = t.Args
		}
	}
	return true
}

func expandPosition(l longhands, parsed value.List) bool {
	l.values[0], l.values[1] = SplitPosition(parsed)
	return true
}

// expandLayer serves background and mask, in which one box is both the origin and the clip.
func expandLayer(l longhands, parsed value.List) bool {
	expandCaptures(l, parsed)
	l.setDefault(l.of.Name+"-clip", *l.at(l.of.Name + "-origin"))
	return true
}

func joinLayer(l longhands) (out value.List) {
	size := slices.IndexFunc(l.of.Longhands, func(p *Property) bool { return strings.HasSuffix(p.Name, "-size") })
	out = append(out, l.changed(0)...)
	if l.changed(1) != nil || l.changed(size-1) != nil || l.changed(size) != nil {
		out = append(out, slices.Concat(l.values[1:size]...)...)
	}
	if l.changed(size) != nil {
		out = value.Join([]value.List{out, l.values[size]}, "/")
	}
	for i := size + 1; i < len(l.values); i++ {
		switch name := l.of.Longhands[i].Name; {
		case strings.HasSuffix(name, "-origin") && l.changed(i+1) != nil:
			out = append(out, l.values[i]...)
		case strings.HasSuffix(name, "-clip") && l.changed(i-1) != nil:
			if !same(l.values[i], l.values[i-1]) {
				out = append(out, l.values[i]...)
			}
		default:
			out = append(out, l.changed(i)...)
		}
	}
	if out == nil {
		return l.values[0]
	}
	return out
}

func expandFont(l longhands, parsed value.List) bool {
	if len(parsed) == 1 { // a system font
		*l.at("font-size"), *l.at("font-family") = value.Quantity(16, "px"), value.Word("system-ui")
		return true
	}
	for i, t := range parsed {
		if t.Is("small-caps") {
			*l.at("font-variant-caps") = parsed[i : i+1]
		} else if t.Kind == value.Keyword && !t.Is("normal") {
			*l.at("font-stretch") = parsed[i : i+1]
		}
	}
	return expandCaptures(l, parsed)
}

func joinFont(l longhands) (out value.List) {
	for name := range strings.FieldsSeq("font-style font-variant-caps font-weight font-stretch") {
		if v := *l.at(name); v.Keyword() != "normal" {
			out = append(out, v...)
		}
	}
	out = append(out, *l.at("font-size")...)
	if height := *l.at("line-height"); height.Keyword() != "normal" {
		out = value.Join([]value.List{out, height}, "/")
	}
	return append(out, *l.at("font-family")...)
}

// whiteSpaces gives the longhands of each old keyword of white-space.
var whiteSpaces = [...]struct{ keyword, collapse, wrap string }{
	{"normal", "collapse", "wrap"}, {"pre", "preserve", "nowrap"}, {"pre-wrap", "preserve", "wrap"}, {"pre-line", "preserve-breaks", "wrap"},
}

func expandWhiteSpace(l longhands, parsed value.List) bool {
	for _, w := range whiteSpaces {
		if parsed.Has(w.keyword) {
			l.values[0], l.values[1] = value.Word(w.collapse), value.Word(w.wrap)
		}
	}
	return expandCaptures(l, parsed)
}

func joinWhiteSpace(l longhands) value.List {
	for _, w := range whiteSpaces {
		if l.values[0].Has(w.collapse) && l.values[1].Has(w.wrap) {
			return value.Word(w.keyword)
		}
	}
	return joinChanged(l)
}
