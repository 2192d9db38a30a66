package htmlapi

import (
	"slices"

	"wraith/internal/web/ascii"
	"wraith/internal/web/bindings/domapi"
	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/dom"
	"wraith/internal/web/editing"
	"wraith/internal/web/html"
	"wraith/internal/web/js"
	"wraith/internal/web/page"
)

// selection is the selection of a document as it looks from one of its trees.
type selection struct {
	*editing.Selection
	root    *dom.Node
	Wrapper any
}

// visible moves a point out of the shadow trees that none of roots is in, to one side of their host.
func visible(point dom.Point, side func(*dom.Node) dom.Point, roots ...*dom.Node) dom.Point {
	for point.Node != nil && point.Node.InShadowTree() && !slices.ContainsFunc(roots, point.Node.Root().ContainsComposed) {
		point = side(point.Node.Root().Host())
	}
	return point
}

// ends hides the shadow tree of a selection that a person made in it.
func (s *selection) ends() (anchor, focus dom.Point) {
	if anchor, focus = s.Ends(); s.Scripted() {
		return anchor, focus
	}
	return visible(anchor, dom.PointBefore, s.root), visible(focus, dom.PointBefore, s.root)
}

func (s *selection) isCollapsed() bool {
	anchor, focus := s.ends()
	return anchor == focus
}

func (s *selection) rangeAt(index uint32) (*dom.Range, error) {
	r := s.Range()
	if r == nil || index > 0 {
		return nil, dom.Throw("IndexSizeError", "%d is not a valid index.", index)
	}
	if anchor, _ := s.ends(); anchor.Node.Root() != r.Root() {
		return dom.NewRange(anchor, anchor), nil
	}
	return r, nil
}

func composedRanges(r *idl.Realm, s *selection, options js.Value) ([]*domapi.StaticRange, error) {
	allowed, err := idl.Convert[struct {
		ShadowRoots []*dom.Node `idl:"ShadowRoot"`
	}](r, options, "")
	if s.Range() == nil || err != nil {
		return nil, err
	}
	start, end := s.Composed()
	return []*domapi.StaticRange{{
		From: visible(start, dom.PointBefore, allowed.ShadowRoots...),
		To:   visible(end, dom.PointAfter, allowed.ShadowRoots...),
	}}, nil
}

func (s *selection) modify(alter, direction, granularity string) {
	movement := html.Movement{By: html.Granularity(ascii.Lower(granularity)), Forward: html.Keyword(direction, "forward", "right") != ""}
	switch movement.By {
	case "paragraph", "sentence":
		movement.By = html.ByLine
	case "paragraphboundary", "sentenceboundary":
		movement.By = html.LineBoundary
	}
	if html.Keyword(alter, "move", "extend") != "" && (movement.Forward || html.Keyword(direction, "backward", "left") != "") {
		s.Move(movement, ascii.EqualFold(alter, "extend"))
	}
}

// selectionEnd declares the node and the offset of one end, under each of its names.
func selectionEnd(names string, end func(anchor, focus dom.Point) dom.Point) idl.Member {
	return each(names, func(name, _ string) idl.Member {
		return idl.Group(
			idl.Getter(name+"Node", func(s *selection) *dom.Node { return end(s.ends()).Node }),
			idl.Getter(name+"Offset", func(s *selection) int { return end(s.ends()).Offset }))
	})
}

// ofExtent makes a getter that tells an empty selection, a caret and a range apart.
func ofExtent[T any](empty, caret, extended T) func(*selection) T {
	return func(s *selection) T {
		if s.Range() == nil {
			return empty
		} else if s.Range().Collapsed() {
			return caret
		}
		return extended
	}
}

// https://w3c.github.io/selection-api/#selection-interface
var _ = idl.Interface[*selection]("Selection", "", func() members {
	type model = *editing.Selection
	return members{
		selectionEnd("anchor base", func(anchor, _ dom.Point) dom.Point { return anchor }),
		selectionEnd("focus extent", func(_, focus dom.Point) dom.Point { return focus }),
		idl.Getter("isCollapsed", (*selection).isCollapsed),
		idl.Getter("rangeCount", ofExtent(0, 1, 1)),
		idl.Getter("type", ofExtent("None", "Caret", "Range")),
		idl.Getter("direction", func(s *selection) string {
			if start, end := s.Composed(); start == end {
				return "none"
			}
			return html.TextSelection{Backward: s.Backward()}.Direction()
		}),
		idl.Method("getRangeAt", (*selection).rangeAt),
		idl.Method("getComposedRanges", composedRanges).Args("optional"),
		idl.Method("addRange", model.AddRange),
		idl.Method("removeRange", model.RemoveRange),
		idl.Method("removeAllRanges", model.Clear),
		idl.Method("empty", model.Clear),
		idl.Method("collapse", model.Collapse).Args("nullable", "unsigned optional"),
		idl.Method("setPosition", model.Collapse).Args("nullable", "unsigned optional"),
		idl.Method("collapseToStart", func(s model) error { return s.CollapseTo((*dom.Range).Start) }),
		idl.Method("collapseToEnd", func(s model) error { return s.CollapseTo((*dom.Range).End) }),
		idl.Method("extend", model.Extend).Args("", "unsigned optional"),
		idl.Method("setBaseAndExtent", model.SetBaseAndExtent).Args("", "unsigned", "", "unsigned"),
		idl.Method("selectAllChildren", model.SelectAllChildren),
		idl.Method("modify", (*selection).modify).Args("optional", "optional", "optional"),
		idl.Method("deleteFromDocument", func(s model) {
			if r := s.Range(); r != nil {
				r.DeleteContents()
			}
		}),
		idl.Method("containsNode", model.ContainsNode).Args("", "optional"),
		idl.Method("toString", model.String),
	}
})

func selectionOf(root *dom.Node) *selection {
	w := page.WindowOf(root)
	if w == nil || !w.Active() {
		return nil
	}
	view := func() *selection { return &selection{Selection: &w.Editor().Selection, root: root} }
	if root.Host() != nil {
		return view()
	}
	return page.Attached(w, view)
}

var (
	_ = idl.Partial(func() members { return members{idl.Method("getSelection", selectionOf)} }, "Document", "ShadowRoot")
	_ = idl.Partial(func() members {
		return members{idl.Method("getSelection", func(w *page.Window) *selection { return selectionOf(w.Document.Node) })}
	}, "Window")
)

// ofEditor makes a method of the document of a query of its editor.
func ofEditor[T any](query func(*editing.Editor, string) T) func(*dom.Node, string) (T, error) {
	return func(document *dom.Node, name string) (answer T, err error) {
		if document.Document().XML {
			err = dom.Throw("InvalidStateError", "Editing commands are only supported on HTML documents.")
		} else if w := page.WindowOf(document); w != nil && w.Active() {
			answer = query(w.Editor(), name)
		}
		return answer, err
	}
}

// https://w3c.github.io/editing/docs/execCommand/#methods-to-query-and-execute-commands
var _ = idl.Partial(func() members {
	return members{
		idl.Attribute("designMode", func(d *dom.Document) string {
			if html.DesignMode(d) {
				return "on"
			}
			return "off"
		}, func(d *dom.Document, value string) {
			if keyword := html.Keyword(value, "on", "off"); keyword != "" {
				html.SetDesignMode(d, keyword == "on")
			}
		}),
		idl.Method("execCommand", func(document *dom.Node, name string, _ bool, value string) (bool, error) {
			return ofEditor(func(e *editing.Editor, name string) bool { return e.Execute(name, value) })(document, name)
		}).Args("", "optional", "optional"),
		idl.Method("queryCommandSupported", ofEditor(func(_ *editing.Editor, name string) bool { return editing.Supports(name) })),
		idl.Method("queryCommandEnabled", ofEditor((*editing.Editor).Enabled)),
		idl.Method("queryCommandIndeterm", ofEditor((*editing.Editor).Mixed)),
		idl.Method("queryCommandState", ofEditor((*editing.Editor).State)),
		idl.Method("queryCommandValue", ofEditor((*editing.Editor).Value)),
	}
}, "Document")

// https://w3c.github.io/clipboard-apis/#clipboard-event-interfaces
var _ = idl.Interface[*dom.Event]("ClipboardEvent", "Event", func() members { return members{idl.EventMembers[editing.ClipboardEvent]()} })
