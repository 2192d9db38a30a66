package property

import (
	"slices"

	"wraith/internal/web/css/value"
)

// impliedLine returns the grid line that stands at i when it is left out.
func impliedLine(lines []value.List, i int) value.List {
	if from := lines[max(0, i-2)]; len(from) == 1 && from[0].Kind == value.Name {
		return from
	}
	return value.Word("auto")
}

func expandLines(l longhands, parsed value.List) bool {
	for i := copy(l.values, parsed.Split("/")); i < len(l.values); i++ {
		l.values[i] = impliedLine(l.values, i)
	}
	return true
}

func joinLines(l longhands) value.List {
	n := len(l.values)
	for n > 1 && same(l.values[n-1], impliedLine(l.values, n-1)) {
		n--
	}
	return value.Join(l.values[:n], "/")
}

// The places of the longhands of grid and grid-template.
const (
	gridRows = iota
	gridColumns
	gridAreas
	gridFlow
	gridAutoRows
	gridAutoColumns
)

func expandGrid(l longhands, parsed value.List) bool {
	expandCaptures(l, parsed)
	if parsed.Has("auto-flow") {
		l.values[gridFlow] = value.Word("column")
		if parsed[0].Is("auto-flow") {
			l.values[gridFlow] = value.Word("row")
		}
		if parsed.Has("dense") {
			l.values[gridFlow] = append(l.values[gridFlow], value.Word("dense")...)
		}
		return true
	}
	if parsed[0].Kind != value.String && parsed[0].Kind != value.LineNames {
		return true
	}
	var rows value.List
	terms := parsed.Split("/")[0]
	for i, t := range terms {
		switch {
		case t.Kind == value.String:
			l.values[gridAreas] = append(l.values[gridAreas], t)
			if i+1 == len(terms) || terms[i+1].Kind == value.String || terms[i+1].Kind == value.LineNames {
				rows = append(rows, value.Word("auto")...)
			}
		case t.Kind == value.LineNames && i > 0 && terms[i-1].Kind == value.LineNames:
			rows[len(rows)-1].Args = slices.Concat(rows[len(rows)-1].Args, t.Args)
		default:
			rows = append(rows, t)
		}
	}
	l.values[gridRows] = rows
	return true
}

func joinGrid(l longhands) value.List {
	rows, columns := l.values[gridRows], l.values[gridColumns]
	switch {
	case len(l.values) > gridFlow && slices.Concat(l.changed(gridFlow), l.changed(gridAutoRows), l.changed(gridAutoColumns)) != nil:
		flow := value.Word("auto-flow")
		if l.values[gridFlow].Has("dense") {
			flow = append(flow, value.Word("dense")...)
		}
		if l.values[gridFlow].Has("column") {
			columns = slices.Concat(flow, l.changed(gridAutoColumns))
		} else {
			rows = slices.Concat(flow, l.changed(gridAutoRows))
		}
	case l.changed(gridAreas) != nil:
		if rows = withAreas(rows, l.values[gridAreas]); columns.Has("none") {
			return rows
		}
	case rows.Has("none") && columns.Has("none"):
		return rows
	}
	return value.Join([]value.List{rows, columns}, "/")
}

func withAreas(rows, areas value.List) (out value.List) {
	for _, t := range rows {
		if t.Kind != value.LineNames && len(areas) > 0 {
			out, areas = append(out, areas[0]), areas[1:]
		}
		if !t.Is("auto") {
			out = append(out, t)
		}
	}
	return out
}
