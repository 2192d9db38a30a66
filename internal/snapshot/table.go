package snapshot

import (
	"slices"
	"strconv"
	"strings"

	"wraith/internal/engine"
)

const (
	maxColumnSpan = 50
	maxColumns    = 1000
	// layoutCellNodes is the size from which a cell of a table without headers holds a page, not a datum.
	layoutCellNodes = 120
)

// Row is a row of a table.
type Row struct {
	Node int32
	// Cells has an entry for each column. A cell that spans is in every place that it covers.
	Cells  []int32
	Header bool
	// parts are the further elements of a row that is spread over several panes.
	parts []int32
}

// StartsIn reports whether a cell is a row's own, and not one that reaches down from above.
func (t *Tree) StartsIn(row Row, cell int32) bool {
	return t.Contains(row.Node, cell) || slices.ContainsFunc(row.parts, func(part int32) bool { return t.Contains(part, cell) })
}

// Rows returns the visible rows of a <table> or ARIA grid that holds data. It returns nil for one that
// only lays a page out, and for any other element.
func (t *Tree) Rows(table int32) []Row {
	switch name := t.ARIARole(table); {
	case name == "presentation" || name == "none":
		return nil
	case name != "table" && name != "grid" && name != "treegrid" && t.Nodes[table].Tag != "table":
		return nil
	}
	var rows []Row
	var spans []int // by column: how many more rows the cell above covers
	headed, width := false, 0
	for i := table + 1; i < t.Nodes[table].End; i++ {
		switch node := &t.Nodes[i]; {
		case !t.Shows(i) || node.Tag == "caption":
			i = node.End - 1
		case node.Kind == engine.TextNode && !IsBlank(node.Text), t.isControl(i) && !t.isRow(i):
			return nil // content outside the rows would be lost
		case t.isRow(i):
			var above []int32
			if len(rows) > 0 {
				above = rows[len(rows)-1].Cells
			}
			row, ok := t.row(i, above, &spans)
			if !ok {
				return nil
			}
			headed, width = headed || row.Header, max(width, len(row.Cells))
			if rows = append(rows, row); width*len(rows) > maxColumns+maxColumnSpan*int(node.End-table) {
				return nil // spans would make it far larger than its markup
			}
			i = node.End - 1
		}
	}
	if width < 2 && !headed || t.laysOut(rows, headed) {
		return nil
	}
	return t.inGridOrder(rows)
}

// inGridOrder sorts rows and joins their parts, if they are all numbered. A grid draws frozen rows and columns in panes
// of their own, and reuses the elements of rows that scroll away.
func (t *Tree) inGridOrder(rows []Row) []Row {
	if slices.ContainsFunc(rows, func(row Row) bool { return !t.Has(row.Node, "aria-rowindex") }) {
		return rows
	}
	number := func(row Row) int { return t.count(row.Node, "aria-rowindex") }
	slices.SortStableFunc(rows, func(a, b Row) int { return number(a) - number(b) })
	joined := rows[:0]
	for _, row := range rows {
		if last := len(joined) - 1; last < 0 || number(joined[last]) != number(row) || !t.join(&joined[last], row) {
			joined = append(joined, row)
		}
	}
	return joined
}

// join adds a part to a row, unless a control or a text would be lost.
func (t *Tree) join(row *Row, part Row) bool {
	cells := slices.Concat(row.Cells, part.Cells)
	if len(cells) > maxColumns || t.isControl(part.Node) && !t.isControl(row.Node) ||
		slices.ContainsFunc(cells, func(cell int32) bool { return !t.Has(cell, "aria-colindex") }) {
		return false
	}
	column := func(cell int32) int { return t.count(cell, "aria-colindex") }
	slices.SortStableFunc(cells, func(a, b int32) int { return column(a) - column(b) })
	kept := cells[:0]
	for _, cell := range cells {
		switch last := len(kept) - 1; {
		case last < 0 || kept[last] == cell || column(kept[last]) != column(cell):
			kept = append(kept, cell)
		case !t.Shows(kept[last]) || t.VisibleText(kept[last]) == t.VisibleText(cell) && t.Shows(cell):
			kept[last] = cell // the copy that is drawn over it
		case t.Shows(cell):
			return false
		}
	}
	row.Cells, row.Header, row.parts = kept, row.Header && part.Header, append(row.parts, part.Node)
	return true
}

func (t *Tree) isRow(i int32) bool { return t.Nodes[i].Tag == "tr" || t.ARIARole(i) == "row" }

func (t *Tree) row(node int32, above []int32, spans *[]int) (Row, bool) {
	row := Row{Node: node, Header: true}
	fillFromAbove := func() {
		for at := len(row.Cells); at < len(*spans) && at < len(above) && (*spans)[at] > 0; at++ {
			(*spans)[at]--
			row.Cells = append(row.Cells, above[at])
		}
	}
	headers := 0
	for i := node + 1; i < t.Nodes[node].End; i++ {
		tag, name := t.Nodes[i].Tag, t.ARIARole(i)
		switch {
		case t.Nodes[i].Style == 0:
		case tag == "td" || tag == "th" || name == "cell" || name == "gridcell" || name == "columnheader" || name == "rowheader":
			if tag == "th" && t.Attr(i, "scope") != "row" || name == "columnheader" || t.Nodes[t.Parent(node)].Tag == "thead" {
				headers++
			} else if t.Nodes[i].End > i+1 {
				row.Header = false
			}
			fillFromAbove()
			for range min(t.count(i, "colspan"), maxColumnSpan, maxColumns-len(row.Cells)) {
				if len(*spans) == len(row.Cells) {
					*spans = append(*spans, 0)
				}
				(*spans)[len(row.Cells)] = t.count(i, "rowspan") - 1
				row.Cells = append(row.Cells, i)
			}
		case t.isControl(i), t.Nodes[i].Kind == engine.TextNode && t.Visible(i) && !IsBlank(t.Nodes[i].Text):
			return row, false
		default:
			continue
		}
		i = t.Nodes[i].End - 1
	}
	fillFromAbove()
	row.Header = row.Header && headers > 0
	return row, len(row.Cells) < maxColumns
}

// count reads an attribute that holds a number from 1 up.
func (t *Tree) count(i int32, attribute string) int {
	value, ok := t.Nodes[i].Attr(attribute)
	if !ok {
		return 1
	}
	number, _ := strconv.Atoi(value) // a bad value counts as 1
	return max(number, 1)
}

// laysOut reports whether cells hold what cannot be read on one line.
func (t *Tree) laysOut(rows []Row, headed bool) bool {
	for _, row := range rows {
		for i := row.Node + 1; i < t.Nodes[row.Node].End; i++ {
			switch node := &t.Nodes[i]; {
			case !t.Shows(i):
				i = node.End - 1
			case node.Tag == "table" || node.Tag == "iframe":
				return true
			case headed:
			case node.Tag == "pre" || t.HeadingLevel(i) > 0 || node.Tag == "td" && t.holdsProse(i):
				return true
			}
		}
	}
	return false
}

func (t *Tree) holdsProse(cell int32) bool {
	const proseBytes = 800
	size := 0
	for i := cell + 1; i < t.Nodes[cell].End; i++ {
		size += len(t.Nodes[i].Text)
	}
	return size > proseBytes || t.Nodes[cell].End-cell > layoutCellNodes
}

// table writes a data table, a row a line, without the columns and rows that are empty.
func (w *writer) table(table int32, rows []Row) {
	for child := range w.Children(table) {
		if w.Nodes[child].Tag == "caption" {
			w.node(child)
		}
	}
	w.endLine()
	texts := make([][]string, len(rows))
	var used []bool
	for r, row := range rows {
		texts[r] = w.rowTexts(row)
		for c, text := range texts[r] {
			if c == len(used) {
				used = append(used, false)
			}
			used[c] = used[c] || text != ""
		}
	}
	ruled := false
	for r, row := range rows {
		if !slices.ContainsFunc(texts[r], func(text string) bool { return text != "" }) {
			continue
		}
		w.startOwnLine()
		w.out = append(w.out, '|')
		for c, text := range texts[r] {
			if used[c] {
				w.out = append(appendSpace(append(append(w.out, ' '), text...)), '|')
			}
		}
		w.out = append(w.out, '\n')
		if !ruled && row.Header && r+1 < len(rows) && !rows[r+1].Header {
			w.out = append(w.out, "|---|\n"...)
		}
		ruled = ruled || !row.Header
	}
}

// rowTexts returns the text of each cell of a row. A cell that spans is written once, where it starts.
func (w *writer) rowTexts(row Row) []string {
	texts := make([]string, len(row.Cells))
	opener := ""
	if w.isControl(row.Node) {
		opener = w.inCell(func() { w.openCard(row.Node, w.nameOf(row.Node)) })
	}
	for c, cell := range row.Cells {
		if c > 0 && row.Cells[c-1] == cell || !w.StartsIn(row, cell) {
			continue
		}
		texts[c] = w.inCell(func() { w.node(cell) })
	}
	if opener != "" && len(texts) > 0 {
		texts[0] = strings.TrimSpace(opener + " " + texts[0])
	}
	return texts
}
