package htmlapi

import (
	"wraith/internal/web/ascii"
	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
)

// https://html.spec.whatwg.org/multipage/tables.html
var (
	_ = element("HTMLTableElement", "table", func() members {
		return members{
			texts("align border frame rules summary width"), legacyTexts("bgColor cellPadding cellSpacing"),
			tablePart("caption", "Caption", "HTMLTableCaptionElement"),
			tablePart("tHead", "THead", "HTMLTableSectionElement"),
			tablePart("tFoot", "TFoot", "HTMLTableSectionElement"),
			collection("tBodies", func(table *dom.Node) *dom.Collection { return html.ChildrenNamed(table, "tbody") }),
			idl.Method("createTBody", html.CreateTableBody),
			rowList(),
		}
	})
	_ = element("HTMLTableCaptionElement", "caption", onlyTexts("align"))
	_ = element("HTMLTableColElement", "col colgroup", func() members { return members{span("span", 1, 1000), texts("width"), cellAlignment()} })
	_ = element("HTMLTableSectionElement", "thead tbody tfoot", func() members { return members{rowList(), cellAlignment()} })
	_ = element("HTMLTableRowElement", "tr", func() members {
		return members{
			legacyTexts("bgColor"), cellAlignment(),
			idl.Getter("rowIndex", html.RowIndex),
			idl.Getter("sectionRowIndex", html.SectionRowIndex),
			collection("cells", html.Cells),
			idl.Method("insertCell", html.InsertCell).Args("=-1"),
			idl.Method("deleteCell", func(row *dom.Node, index int) error { return html.DeleteAt(html.Cells(row), index) }),
		}
	})
	_ = element("HTMLTableCellElement", "td th", func() members {
		return members{
			span("colSpan", 1, 1000), span("rowSpan", 0, 65534), texts("headers abbr axis height width"), legacyTexts("bgColor"),
			flags("noWrap"), keywords("scope", "", "", "row col rowgroup colgroup"), cellAlignment(),
			idl.Getter("cellIndex", html.CellIndex),
		}
	})
)

func cellAlignment() idl.Member { return texts("align ch=char chOff=charoff vAlign") }

func tablePart(property, suffix, class string) idl.Member {
	name := ascii.Lower(property)
	return idl.Group(
		idl.Attribute(property,
			func(table *dom.Node) *dom.Node { return html.TablePart(table, name) },
			func(table, part *dom.Node) error { return html.SetTablePart(table, name, part) }).Args(class+" nullable"),
		idl.Method("create"+suffix, func(table *dom.Node) (*dom.Node, error) { return html.CreateTablePart(table, name) }),
		idl.Method("delete"+suffix, func(table *dom.Node) error { return html.SetTablePart(table, name, nil) }))
}

func rowList() idl.Member {
	return idl.Group(
		collection("rows", html.RowsCollection),
		idl.Method("insertRow", html.InsertRow).Args("=-1"),
		idl.Method("deleteRow", func(n *dom.Node, index int) error { return html.DeleteAt(html.Rows(n), index) }))
}
