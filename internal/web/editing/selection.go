// Package editing implements https://w3c.github.io/selection-api, what a person's keys do in editable content, and
// execCommand. Where no standard says what markup an edit leaves, it follows Chrome. It needs style but no layout, and may
// import css and the packages below it.
package editing

import (
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
)

// Host is the page of a document, as far as editing needs it.
type Host interface {
	QueueTask(task func())
	FocusedElement() *dom.Node
	Focus(element *dom.Node)
}

// Selection is the selection of a document. Its range may be in a shadow tree.
type Selection struct {
	document *dom.Document
	host     Host
	current  *dom.Range // nil when there is none
	backward bool
	// apart holds the anchor of a selection that spans shadow trees, whose range is collapsed at its focus.
	apart    *dom.Range
	eventDue bool
	scripted *dom.Range // the last range that a script gave
}

// Range returns the selection's range, or nil.
func (s *Selection) Range() *dom.Range {
	if s.current != nil && s.current.Start().Node.ComposedRoot() != s.document.Node {
		s.Clear()
	}
	return s.current
}

// Scripted reports whether a script set the selection, and so knows its nodes.
func (s *Selection) Scripted() bool { return s.current == s.scripted }

// Backward reports whether the focus comes before the anchor.
func (s *Selection) Backward() bool { return s.backward }

// Ends returns the anchor and the focus, which have no Node if nothing is selected.
func (s *Selection) Ends() (anchor, focus dom.Point) {
	switch r := s.Range(); {
	case r == nil:
		return anchor, focus
	case s.backward:
		return r.End(), r.Start()
	default:
		return r.Start(), r.End()
	}
}

// Composed returns the start and the end, which may be in different trees.
func (s *Selection) Composed() (start, end dom.Point) {
	anchor, focus := s.Ends()
	if s.apart != nil && s.holds(s.apart.Start().Node) {
		anchor = s.apart.Start()
	}
	if s.backward {
		return focus, anchor
	}
	return anchor, focus
}

func (s *Selection) set(r *dom.Range, backward bool) {
	if s.current == nil && r == nil {
		return
	}
	if s.current != nil {
		s.current.Moved = nil
	}
	if s.current, s.backward, s.apart = r, backward, nil; r != nil {
		r.Moved = s.moved
	}
	s.moved()
}

// moved also takes the focus into the editing host that the selection has entered.
func (s *Selection) moved() {
	if !s.eventDue {
		s.eventDue = true
		s.host.QueueTask(s.Flush)
	}
	if r := s.Range(); r != nil {
		if host := html.EditingHost(r.CommonAncestor()); host != nil && !html.DesignMode(s.document) && !host.Contains(s.host.FocusedElement()) {
			s.host.Focus(host)
		}
	}
}

// Flush fires the selectionchange event that is due, if one is.
func (s *Selection) Flush() {
	if s.eventDue {
		s.eventDue = false
		dom.Fire(s.document.Node, "selectionchange")
	}
}

// Clear is removeAllRanges.
func (s *Selection) Clear() { s.set(nil, false) }

// Select selects from an anchor to a focus. If they are in different trees, it collapses at the focus.
func (s *Selection) Select(anchor, focus dom.Point) {
	switch {
	case anchor.Node.Root() != focus.Node.Root():
		from, to := anchor, focus
		for !from.Node.Root().ContainsComposed(to.Node) {
			from = dom.PointBefore(from.Node.Root().Host())
		}
		for to.Node.Root() != from.Node.Root() {
			to = dom.Point{Node: to.Node.Root().Host()}
		}
		s.set(dom.NewRange(focus, focus), from.Compare(to) > 0)
		s.apart = dom.NewRange(anchor, anchor)
	case anchor.Compare(focus) > 0:
		s.set(dom.NewRange(focus, anchor), true)
	default:
		s.set(dom.NewRange(anchor, focus), false)
	}
}

func (s *Selection) holds(node *dom.Node) bool { return node.ComposedRoot() == s.document.Node }

// AddRange is addRange.
func (s *Selection) AddRange(r *dom.Range) {
	if s.Range() == nil && s.holds(r.Start().Node) {
		s.scripted = r
		s.set(r, false)
	}
}

// RemoveRange is removeRange.
func (s *Selection) RemoveRange(r *dom.Range) error {
	if r != s.Range() {
		return dom.Throw("NotFoundError", "The range is not in the selection.")
	}
	s.Clear()
	return nil
}

// SetBaseAndExtent is setBaseAndExtent.
func (s *Selection) SetBaseAndExtent(anchorNode *dom.Node, anchorOffset int, focusNode *dom.Node, focusOffset int) error {
	anchor, focus := dom.Point{Node: anchorNode, Offset: anchorOffset}, dom.Point{Node: focusNode, Offset: focusOffset}
	for _, point := range [...]dom.Point{anchor, focus} {
		if err := point.Check(); err != nil {
			return err
		}
	}
	if s.holds(anchorNode) && s.holds(focusNode) {
		s.Select(anchor, focus)
		s.scripted = s.current
	}
	return nil
}

// Collapse is collapse; node may be nil.
func (s *Selection) Collapse(node *dom.Node, offset int) error {
	if node == nil {
		s.Clear()
		return nil
	}
	return s.SetBaseAndExtent(node, offset, node, offset)
}

func noSelection() error { return dom.Throw("InvalidStateError", "There is no selection.") }

// CollapseTo is collapseToStart or collapseToEnd, given the method of the range that gives that end.
func (s *Selection) CollapseTo(end func(*dom.Range) dom.Point) error {
	if s.Range() == nil {
		return noSelection()
	}
	s.Select(end(s.current), end(s.current))
	return nil
}

// Extend is extend.
func (s *Selection) Extend(node *dom.Node, offset int) error {
	anchor, _ := s.Ends()
	if !s.holds(node) {
		return nil
	} else if anchor.Node == nil {
		return noSelection()
	}
	return s.SetBaseAndExtent(anchor.Node, anchor.Offset, node, offset)
}

// SelectAllChildren is selectAllChildren.
func (s *Selection) SelectAllChildren(node *dom.Node) error {
	if node.IsCharacterData() {
		return s.Collapse(node, 0)
	}
	return s.SetBaseAndExtent(node, 0, node, node.Length())
}

// ContainsNode is containsNode.
func (s *Selection) ContainsNode(node *dom.Node, partly bool) bool {
	r := s.Range()
	if r == nil || node.Root() != r.Root() {
		return false
	}
	first, last := dom.Point{Node: node}, dom.Point{Node: node, Offset: node.Length()}
	if partly {
		first, last = last, first
	}
	return r.Start().Compare(first) <= 0 && r.End().Compare(last) >= 0
}

// field returns the text control that has the focus, and with it the selection, or nil.
func (s *Selection) field() *dom.Node {
	focused := s.host.FocusedElement()
	if focused != nil && html.IsTextControl(focused) && s.Range() != nil && s.current.Collapsed() && s.current.Start() == dom.PointBefore(focused) {
		return focused
	}
	return nil
}

// String returns the selected text as it is shown.
func (s *Selection) String() string {
	if field := s.field(); field != nil {
		return html.SelectedText(field)
	}
	r := s.Range()
	if r == nil || r.Collapsed() {
		return ""
	}
	f := flowOf(blockOf(r.CommonAncestor()), false)
	return f.plainText(f.offsetOf(r.Start()), f.offsetOf(r.End()))
}

// FollowFocus puts the selection in an element that has just got the focus, if that shows a caret.
func (s *Selection) FollowFocus(element *dom.Node) {
	if html.IsTextControl(element) {
		// The selection stands before the control, without the events of an editing host around it.
		if s.current != nil {
			s.current.Moved = nil
		}
		s.current, s.backward, s.apart = dom.NewRange(dom.PointBefore(element), dom.PointBefore(element)), false, nil
		s.current.Moved = s.moved
	} else if html.EditingHost(element) == element && (s.Range() == nil || !element.Contains(s.current.Start().Node)) {
		start := flowOf(element, true).after(0)
		s.Select(start, start)
	}
}

// PlaceCaret does what so many clicks on an element do to the selection. Since it knows no geometry,
// it takes them to be after the element's text.
func (s *Selection) PlaceCaret(target *dom.Node, clicks int) {
	switch host := html.EditingHost(target); {
	case html.IsTextControl(target) && target == s.host.FocusedElement():
		s.FollowFocus(target)
		html.MoveCaret(target, html.Movement{By: html.DocumentBoundary, Forward: true}, false)
	case host != nil:
		f := flowOf(host, true)
		end := f.before(f.offsetOf(endOf(target)))
		s.Select(end, end)
	case s.field() != nil || target.Closest("button") != nil || target.Is("input") || target.Is("select"):
		return
	case clicks > 1:
		s.Select(endOf(target), endOf(target))
	case s.Range() != nil && !s.current.Collapsed():
		s.Select(dom.Point{Node: target}, dom.Point{Node: target})
	}
	if clicks == 2 {
		s.Move(html.Movement{By: html.ByWord}, true)
	} else if clicks > 2 {
		s.Move(html.Movement{By: html.LineBoundary}, true)
	}
}

// scope returns the editing host that the selection is in, or else all of the document's content.
func (s *Selection) scope() (root *dom.Node, editable bool) {
	if r := s.Range(); r != nil {
		if host := html.EditingHost(r.CommonAncestor()); host != nil {
			return host, true
		} else if r.Root() != s.document.Node {
			return r.Root(), false
		}
	}
	if body := s.document.Body(); body != nil {
		return body, false
	}
	return s.document.Node, false
}

// SelectContents selects what an editable element shows.
func (s *Selection) SelectContents(element *dom.Node) {
	f := flowOf(element, true)
	s.Select(f.after(0), f.before(len(f.text)))
}

// SelectAll selects all of the focused control, of the editing host or of the document.
func (s *Selection) SelectAll() {
	if field := s.field(); field != nil {
		html.SelectAll(field)
	} else if root, editable := s.scope(); editable {
		s.SelectContents(root)
	} else {
		s.Select(dom.Point{Node: root}, dom.Point{Node: root, Offset: root.Length()})
	}
}

// Move is Selection.modify.
func (s *Selection) Move(movement html.Movement, extend bool) {
	if field := s.field(); field != nil {
		html.MoveCaret(field, movement, extend)
		return
	} else if s.Range() == nil {
		return
	}
	f := flowOf(s.scope())
	moved := html.TextSelection{Start: f.offsetOf(s.current.Start()), End: f.offsetOf(s.current.End()), Backward: s.backward}.Moved(f.text, movement, extend)
	anchor, _ := s.Ends()
	focus := f.before(moved.End)
	if moved.Backward {
		focus = f.after(moved.Start)
	}
	if !extend {
		anchor = focus
	}
	s.Select(anchor, focus)
}

// MoveAsUser is Move for a key, which in what cannot be edited only extends a selection.
func (s *Selection) MoveAsUser(movement html.Movement, extend bool) {
	if focused := s.host.FocusedElement(); focused != nil && html.IsTextControl(focused) {
		html.MoveCaret(focused, movement, extend)
	} else if _, editable := s.scope(); editable || extend && s.Range() != nil && !s.current.Collapsed() {
		s.Move(movement, extend)
	}
}
