package property

import (
	"cmp"
	"slices"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/value"
)

func same(a, b value.List) bool {
	return slices.EqualFunc(a, b, func(x, y value.Term) bool {
		return x.Kind == y.Kind && x.Text == y.Text && x.Number == y.Number && same(x.Args, y.Args) &&
			(x.Color == y.Color || x.String() == y.String())
	})
}

func refineDisplay(v value.List) value.List {
	if keyword := v.Keyword(); strings.HasSuffix(keyword, "-flex") {
		return value.Word(strings.TrimPrefix(keyword, "-webkit-"))
	}
	inside := ""
	for _, t := range v {
		if ascii.HasToken("flow-root table flex grid ruby math", t.Text) {
			inside = t.Text
		}
	}
	switch {
	case v.Has("list-item") && inside != "" && inside != "flow-root":
		return nil
	case v.Has("list-item"):
		return slices.DeleteFunc(v, func(t value.Term) bool { return t.Is("block") || t.Is("flow") })
	case len(v) == 1 && !v.Has("flow"):
		return v
	case inside == "ruby" || inside == "math":
		if v.Has("block") {
			return v
		}
		return v[1:]
	case !v.Has("inline"):
		return value.Word(cmp.Or(inside, "block"))
	case inside == "":
		return v[:1]
	}
	return value.Word("inline-" + strings.Replace(inside, "flow-root", "block", 1))
}

func refinePair(v value.List) value.List {
	if len(v) == 2 && same(v[:1], v[1:]) {
		return v[:1]
	}
	return v
}

func refineRatio(v value.List) value.List {
	if v[len(v)-1].IsQuantity() && len(v.Split("/")) == 1 {
		return value.Join([]value.List{v, value.Quantity(1, "")}, "/")
	}
	return v
}

func refinePercentages(v value.List) value.List {
	return refinePair(v.Map(func(t *value.Term) (value.Term, bool) {
		return value.Quantity(t.Number/100, "")[0], t.In("%")
	}))
}

func refinePosition(v value.List) value.List {
	x, y := SplitPosition(v)
	return slices.Concat(x, y)
}

// SplitPosition returns the horizontal and the vertical part of a <position>.
func SplitPosition(v value.List) (x, y value.List) {
	cut := 1
	if len(v) > 2 && v[1].IsQuantity() {
		cut = 2
	}
	if x, y = v[:cut:cut], v[cut:]; len(y) == 0 {
		y = value.Word("center")
	}
	if x[0].Is("top") || x[0].Is("bottom") || y[0].Is("left") || y[0].Is("right") {
		return y, x
	}
	return x, y
}

func refineClip(v value.List) value.List {
	if args := v[0].Args; len(args) == 4 {
		v[0].Args = value.Join(slices.Collect(slices.Chunk(args, 1)), ",")
	}
	return v
}

// refineAreas checks that the rows are of one length and that each name covers a rectangle.
func refineAreas(v value.List) value.List {
	if v.Keyword() != "" {
		return v
	}
	type extent struct{ top, left, bottom, right, cells int }
	areas, width := map[string]extent{}, 0
	for row := range v {
		cells := strings.Fields(v[row].Text)
		if len(cells) == 0 || row > 0 && len(cells) != width {
			return nil
		}
		for column, name := range cells {
			if strings.Trim(name, ".") == "" {
				cells[column] = "."
			} else if e, seen := areas[name]; seen {
				areas[name] = extent{e.top, min(e.left, column), row, max(e.right, column), e.cells + 1}
			} else {
				areas[name] = extent{row, column, row, column, 1}
			}
		}
		v[row].Text, width = strings.Join(cells, " "), len(cells)
	}
	for _, e := range areas {
		if (e.bottom-e.top+1)*(e.right-e.left+1) != e.cells {
			return nil
		}
	}
	return v
}
