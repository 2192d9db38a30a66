package extract

import (
	"slices"
	"strconv"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
)

// Table is a table or ARIA grid. A cell that spans rows is repeated in each.
type Table struct {
	ID      engine.NodeID `json:"-"`
	Caption string        `json:"caption,omitempty"`
	// Columns has a distinct name for each column: its headers, or "column 3".
	Columns []string   `json:"columns"`
	Rows    [][]string `json:"rows"`
}

// Tables returns the visible tables and ARIA grids of a page that hold data, in reading order.
func Tables(view *engine.View) []Table {
	r := renderer{page: measure(snapshot.ReadUnfolded(view)), plain: true}
	var tables []Table
	for i := int32(0); i < int32(len(r.Nodes)); i++ {
		rows := r.Rows(i)
		if rows == nil {
			continue
		}
		header, body := r.grid(rows)
		table := Table{ID: r.Nodes[i].ID, Caption: snapshot.Words(r.Attr(i, "aria-label")), Columns: columnNames(header), Rows: body}
		if caption := r.caption(i); caption >= 0 {
			table.Caption = r.VisibleText(caption)
		}
		if len(header) > 0 {
			tables = append(tables, table)
		}
		i = r.Nodes[i].End - 1
	}
	return tables
}

func columnNames(header []string) []string {
	names := make([]string, len(header))
	taken := map[string]bool{}
	for at, name := range header {
		if name == "" {
			name = "column " + strconv.Itoa(at+1)
		}
		for base, n := name, 2; taken[name]; n++ {
			name = base + " " + strconv.Itoa(n)
		}
		names[at], taken[name] = name, true
	}
	return names
}

func (p *page) caption(table int32) int32 {
	for child := range p.Children(table) {
		if p.Nodes[child].Tag == "caption" {
			return child
		}
	}
	return -1
}

// grid returns a table's header and other rows, all of one width, without those that are empty.
func (r *renderer) grid(rows []snapshot.Row) (header []string, body [][]string) {
	width, headers := 0, 0
	for at, row := range rows {
		if width = max(width, len(row.Cells)); row.Header && headers == at && at+1 < len(rows) {
			headers++
		}
	}
	header = make([]string, width)
	var above []string
	for at, row := range rows {
		texts := make([]string, width)
		for column, cell := range row.Cells {
			switch {
			case column > 0 && row.Cells[column-1] == cell:
				if at < headers {
					texts[column] = texts[column-1]
				}
			case r.StartsIn(row, cell):
				texts[column] = r.cell(cell)
			case at >= headers:
				texts[column] = above[column]
			}
			if at < headers {
				header[column] = strings.TrimSpace(header[column] + " " + texts[column])
			}
		}
		if above = texts; at >= headers && slices.ContainsFunc(texts, isFilled) {
			body = append(body, texts)
		}
	}
	return withoutEmptyColumns(header, body)
}

func isFilled(text string) bool { return text != "" }

// cell returns a cell's text, or the description of the picture that is all it holds.
func (r *renderer) cell(i int32) string {
	text := r.inOneLine(i)
	if image := r.First(i, r.Tagged("img")); text == "" && image >= 0 && r.Visible(image) {
		return snapshot.Words(r.Attr(image, "alt"))
	}
	return text
}

func withoutEmptyColumns(header []string, body [][]string) ([]string, [][]string) {
	for column := len(header) - 1; column >= 0; column-- {
		if header[column] != "" || slices.ContainsFunc(body, func(row []string) bool { return row[column] != "" }) {
			continue
		}
		header = slices.Delete(header, column, column+1)
		for at := range body {
			body[at] = slices.Delete(body[at], column, column+1)
		}
	}
	return header, body
}

func (r *renderer) table(i int32, rows []snapshot.Row) {
	if caption := r.caption(i); caption >= 0 {
		r.node(caption)
	}
	r.endBlock()
	header, body := r.grid(rows)
	if len(header) == 0 {
		return
	}
	if r.row(header); !r.plain {
		r.emit(strings.Repeat("|---", len(header)) + "|")
	}
	for _, row := range body {
		r.row(row)
	}
	r.endBlock()
}

func (r *renderer) row(cells []string) {
	if r.plain {
		if slices.ContainsFunc(cells, isFilled) {
			r.emit(strings.Join(cells, "\t"))
		}
		return
	}
	var line strings.Builder
	for _, cell := range cells {
		line.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	r.emit(line.String() + "|")
}
