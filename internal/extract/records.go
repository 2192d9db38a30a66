package extract

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"io"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
)

// Field is one column of records: the text, or an attribute, of the first of some elements in each.
type Field struct {
	Name, Attribute string
	Elements        []engine.NodeID
}

// Records returns a row for each visible item that has any field. Without items, each is the largest
// part of the page that has just one element of the first field.
func Records(view *engine.View, items []engine.NodeID, fields []Field) Table {
	tree := snapshot.ReadUnfolded(view)
	places := make(map[engine.NodeID]int32, len(view.Nodes))
	for i := range view.Nodes {
		places[view.Nodes[i].ID] = int32(i)
	}
	locate := func(ids []engine.NodeID, shown bool) (nodes []int32) {
		for _, id := range ids {
			if i, ok := places[id]; ok && (!shown || tree.Shows(i)) {
				nodes = append(nodes, i)
			}
		}
		slices.Sort(nodes)
		return nodes
	}
	table, columns := Table{}, make([][]int32, len(fields))
	for at, field := range fields {
		table.Columns, columns[at] = append(table.Columns, field.Name), locate(field.Elements, field.Attribute == "")
	}
	var rows []stretch
	for _, item := range locate(items, true) {
		rows = append(rows, stretch{item, view.Nodes[item].End})
	}
	if items == nil {
		rows = surroundings(tree, columns[0])
	}
	for _, item := range rows {
		row := make([]string, len(fields))
		for at, nodes := range columns {
			if first := sort.Search(len(nodes), func(n int) bool { return nodes[n] >= item.from }); first < len(nodes) && nodes[first] < item.to {
				row[at] = valueOf(tree, nodes[first], fields[at].Attribute)
			}
		}
		if slices.ContainsFunc(row, isFilled) {
			table.Rows = append(table.Rows, row)
		}
	}
	return table
}

// stretch is a run of nodes in tree order.
type stretch struct{ from, to int32 }

// surroundings gives each node its largest ancestor that holds no other. Nodes that have no container
// of their own, such as the headings of a flat list, each get what follows them.
func surroundings(tree *snapshot.Tree, nodes []int32) (spans []stretch) {
	flat := false
	for at, node := range nodes {
		shared := func(outer int32) bool {
			return at > 0 && tree.Contains(outer, nodes[at-1]) || at+1 < len(nodes) && tree.Contains(outer, nodes[at+1])
		}
		for tree.Parent(node) >= 0 && !shared(tree.Parent(node)) {
			node = tree.Parent(node)
		}
		if at > 0 && tree.Parent(spans[at-1].from) == tree.Parent(node) {
			flat = flat || spans[at-1].from == nodes[at-1] && tree.Nodes[nodes[at-1]].End+1 < node
			spans[at-1].to = max(spans[at-1].from+1, node)
		}
		spans = append(spans, stretch{node, tree.Nodes[node].End})
		if flat {
			spans[at].to = tree.Nodes[tree.Parent(node)].End
		}
	}
	return spans
}

func valueOf(tree *snapshot.Tree, i int32, attribute string) string {
	switch {
	case attribute == "":
		return tree.VisibleText(i)
	case strings.EqualFold(tree.Attr(i, "type"), "password"), !tree.Has(i, attribute):
		return ""
	case attribute == "href" || attribute == "src" || attribute == "action":
		return tree.Resolve(i, tree.Attr(i, attribute))
	}
	return snapshot.Words(tree.Attr(i, attribute))
}

// TablesAt returns the tables that are in an element, or the one that it is in.
func TablesAt(view *engine.View, element engine.NodeID) []Table {
	place := func(id engine.NodeID) int32 {
		return int32(slices.IndexFunc(view.Nodes, func(node engine.Node) bool { return node.ID == id }))
	}
	at := place(element)
	return slices.DeleteFunc(Tables(view), func(table Table) bool {
		own := place(table.ID)
		return at < 0 || max(at, own) >= view.Nodes[min(at, own)].End
	})
}

// RowWriter writes the rows of one table in some form. The first call brings the header with it.
type RowWriter func(out io.Writer, table Table, first bool) error

// WriteMarkdown is a RowWriter.
func WriteMarkdown(out io.Writer, table Table, first bool) error {
	var text strings.Builder
	row := func(cells []string) {
		for _, cell := range cells {
			text.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		text.WriteString("|\n")
	}
	if first {
		row(table.Columns)
		text.WriteString(strings.Repeat("|---", len(table.Columns)) + "|\n")
	}
	for _, cells := range table.Rows {
		row(cells)
	}
	_, err := io.WriteString(out, text.String())
	return err
}

// WriteJSONLines is a RowWriter. Each row is an object whose members are in the order of the columns.
func WriteJSONLines(out io.Writer, table Table, _ bool) error {
	var text, quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	quote := func(value string) string {
		quoted.Reset()
		_ = encoder.Encode(value) // a string always encodes
		return strings.TrimSuffix(quoted.String(), "\n")
	}
	for _, cells := range table.Rows {
		members := make([]string, len(cells))
		for at, cell := range cells {
			members[at] = quote(table.Columns[at]) + ":" + quote(cell)
		}
		text.WriteString("{" + strings.Join(members, ",") + "}\n")
	}
	_, err := io.WriteString(out, text.String())
	return err
}

// WriteCSV is a RowWriter. No cell that it writes is a formula to a spreadsheet.
func WriteCSV(out io.Writer, table Table, first bool) error {
	var rows [][]string
	if first {
		rows = append(rows, table.Columns)
	}
	rows = append(rows, table.Rows...)
	for at, row := range rows {
		rows[at] = make([]string, len(row))
		for column, cell := range row {
			rows[at][column] = inert(cell)
		}
	}
	return csv.NewWriter(out).WriteAll(rows)
}

var signedNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[-+][0-9]*([.,][0-9]+)*%?$`) })

// inert puts an apostrophe before what a spreadsheet would compute. That includes what follows a
// semicolon or a tab, at which many of them split a line. A signed number stays as it is.
func inert(cell string) string {
	var out strings.Builder
	for rest := cell; ; {
		end := cmp.Or(strings.IndexAny(rest, ";\t")+1, len(rest))
		piece := strings.TrimLeftFunc(strings.TrimRight(rest[:end], ";\t"), func(r rune) bool { return unicode.IsSpace(r) || r == '"' })
		if lead, _ := utf8.DecodeRuneInString(piece); strings.ContainsRune("=+-@＝＋－＠", lead) && !signedNumber().MatchString(piece) {
			out.WriteByte('\'')
		}
		if out.WriteString(rest[:end]); end == len(rest) {
			return out.String()
		}
		rest = rest[end:]
	}
}
