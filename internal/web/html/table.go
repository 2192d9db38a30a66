package html

import (
	"slices"
	"strings"

	"wraith/internal/web/dom"
)

// https://html.spec.whatwg.org/multipage/tables.html

// ChildrenNamed returns the live collection of the children that are HTML elements of some names.
func ChildrenNamed(parent *dom.Node, names ...string) *dom.Collection {
	return parent.Filtered(dom.Filter{Kind: "children", Argument: strings.Join(names, " "), Children: true, Matches: named(names...)})
}

// RowsCollection makes the rows of a table or of one of its sections.
func RowsCollection(parent *dom.Node) *dom.Collection {
	if !parent.Is("table") {
		return Rows(parent)
	}
	return dom.ListedCollection(parent, func() []*dom.Node { return Rows(parent).Nodes() })
}

// Rows returns the rows of a table or of one of its sections, until that changes.
func Rows(parent *dom.Node) *dom.Collection {
	if !parent.Is("table") {
		return ChildrenNamed(parent, "tr")
	}
	inTreeOrder := parent.Filtered(dom.Filter{Kind: "rows", Matches: func(row *dom.Node) bool { return row.Is("tr") && tableOf(row) == parent }})
	outOfOrder := func(section *dom.Node) bool {
		step, other := (*dom.Node).PreviousElementSibling, named("tbody", "tr", "tfoot")
		if section.Is("tfoot") {
			step, other = (*dom.Node).NextElementSibling, named("tbody", "tr", "thead")
		}
		for section != nil && !other(section) {
			section = step(section)
		}
		return section != nil
	}
	if !slices.ContainsFunc(ChildrenNamed(parent, "thead", "tfoot").Nodes(), outOfOrder) {
		return inTreeOrder
	}
	var head, body, foot []*dom.Node
	for _, row := range inTreeOrder.Nodes() {
		switch row.Parent().HTMLName() {
		case "thead":
			head = append(head, row)
		case "tfoot":
			foot = append(foot, row)
		default:
			body = append(body, row)
		}
	}
	return dom.StaticCollection(slices.Concat(head, body, foot))
}

// tableOf returns the table that has a row among its rows, or nil.
func tableOf(row *dom.Node) *dom.Node {
	table := row.Parent()
	if table != nil && isTableSection(table.HTMLName()) {
		table = table.Parent()
	}
	if !table.Is("table") {
		return nil
	}
	return table
}

// Cells returns the cells of a row.
func Cells(row *dom.Node) *dom.Collection { return ChildrenNamed(row, "td", "th") }

func lastOf(list *dom.Collection) *dom.Node { return list.Item(list.Length() - 1) }

// TablePart returns a table's first "caption", "thead" or "tfoot", or nil.
func TablePart(table *dom.Node, name string) *dom.Node { return firstChild(table, named(name)) }

// SetTablePart replaces what TablePart returns; part may be nil.
func SetTablePart(table *dom.Node, name string, part *dom.Node) error {
	if part != nil && !part.Is(name) {
		return dom.Throw("HierarchyRequestError", "The element is not a <%s>.", name)
	}
	if old := TablePart(table, name); old != nil {
		old.Remove()
	}
	if part == nil {
		return nil
	}
	var before *dom.Node
	switch name {
	case "caption":
		before = table.FirstChild()
	case "thead":
		before = firstChild(table, func(child *dom.Node) bool { return child.IsElement() && !named("caption", "colgroup")(child) })
	}
	_, err := table.InsertBefore(part, before)
	return err
}

// CreateTablePart is createCaption, createTHead or createTFoot.
func CreateTablePart(table *dom.Node, name string) (*dom.Node, error) {
	if part := TablePart(table, name); part != nil {
		return part, nil
	}
	part := table.Document().NewElement(dom.HTML, name)
	return part, SetTablePart(table, name, part)
}

// CreateTableBody is createTBody.
func CreateTableBody(table *dom.Node) *dom.Node {
	var before *dom.Node
	if last := lastOf(ChildrenNamed(table, "tbody")); last != nil {
		before = last.NextSibling()
	}
	body := table.Document().NewElement(dom.HTML, "tbody")
	table.Insert(body, before)
	return body
}

func checkIndex(index, most int) error {
	if index < -1 || index > most {
		return dom.Throw("IndexSizeError", "The index %d is outside the range [-1, %d].", index, most)
	}
	return nil
}

// insertAmong inserts a new element at an index of a list, or at the end of parent.
func insertAmong(parent *dom.Node, list *dom.Collection, index int, name string) (*dom.Node, error) {
	if err := checkIndex(index, list.Length()); err != nil {
		return nil, err
	}
	element := parent.Document().NewElement(dom.HTML, name)
	if before := list.Item(index); before != nil {
		before.Parent().Insert(element, before)
	} else {
		parent.Insert(element, nil)
	}
	return element, nil
}

// InsertRow is the insertRow of a table or a section.
func InsertRow(parent *dom.Node, index int) (*dom.Node, error) {
	rows := Rows(parent)
	switch body := lastOf(ChildrenNamed(parent, "tbody")); {
	case !parent.Is("table") || checkIndex(index, rows.Length()) != nil:
	case rows.Length() > 0:
		parent = lastOf(rows).Parent()
	case body != nil:
		parent = body
	default:
		body = parent.Document().NewElement(dom.HTML, "tbody")
		defer parent.Insert(body, nil)
		parent = body
	}
	return insertAmong(parent, rows, index, "tr")
}

// InsertCell is row.insertCell.
func InsertCell(row *dom.Node, index int) (*dom.Node, error) {
	return insertAmong(row, Cells(row), index, "td")
}

// DeleteAt is deleteRow or deleteCell, given the rows or cells.
func DeleteAt(list *dom.Collection, index int) error {
	length := list.Length()
	err := checkIndex(index, length-1)
	if err == nil && length > 0 {
		list.Item((index + length) % length).Remove()
	}
	return err
}

// RowIndex is row.rowIndex.
func RowIndex(row *dom.Node) int {
	if table := tableOf(row); table != nil {
		return Rows(table).Index(row)
	}
	return -1
}

// SectionRowIndex is row.sectionRowIndex.
func SectionRowIndex(row *dom.Node) int {
	if parent := row.Parent(); parent != nil && (isTableSection(parent.HTMLName()) || parent.Is("table")) {
		return Rows(parent).Index(row)
	}
	return -1
}

// CellIndex is cell.cellIndex.
func CellIndex(cell *dom.Node) int {
	if !cell.Parent().Is("tr") {
		return -1
	}
	return Cells(cell.Parent()).Index(cell)
}
