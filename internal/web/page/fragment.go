package page

import (
	"slices"

	"wraith/internal/engine"
	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
	"wraith/internal/web/layout"
	"wraith/internal/web/textcodec"
	"wraith/internal/web/weburl"
)

// noteScroll keeps the viewport's position in the entry that the window is about to leave. It does not lay out, so a
// position that is still to be worked out lasts only as long as the window.
func (w *Window) noteScroll() {
	entry := w.Frame.entry
	if entry == nil {
		return
	}
	var at layout.Point
	if w.tree != nil {
		at = w.tree.ScrollPosition(w.Document.Node)
	}
	entry.Scroll = nil
	w.dueScrolls = slices.DeleteFunc(w.dueScrolls, func(due dueScroll) bool { return due.entry == entry })
	if reveals := w.Frame.Tab.input.reveals; len(reveals) == 0 {
		entry.Scroll = &engine.ScrollPosition{X: at.X, Y: at.Y}
	} else {
		w.dueScrolls = append(w.dueScrolls[max(0, len(w.dueScrolls)-maxHistory):], dueScroll{entry, at, slices.Clone(reveals)})
	}
}

// dueScroll is where an entry was left: at a position, and then at what was still to be scrolled into view.
type dueScroll struct {
	entry   *historyEntry
	from    layout.Point
	reveals []reveal
}

// ManualScroll reports whether history.scrollRestoration is "manual".
func (w *Window) ManualScroll() bool { return w.Frame.entry != nil && w.Frame.entry.ManualScroll }

// SetManualScroll sets history.scrollRestoration.
func (w *Window) SetManualScroll(manual bool) {
	if w.Frame.entry == nil {
		w.addEntry(w.URL(), nil, true)
	}
	w.Frame.entry.ManualScroll = manual
	w.Frame.Tab.history.save()
}

// restoreScroll implements https://html.spec.whatwg.org/#restore-scroll-position-data, for an entry that is revisited.
// It reports whether that takes the place of scrolling to the fragment.
func (w *Window) restoreScroll() bool {
	entry := w.Frame.entry
	if i := slices.IndexFunc(w.dueScrolls, func(due dueScroll) bool { return due.entry == entry }); i >= 0 && !entry.ManualScroll {
		due := w.dueScrolls[i]
		ScrollTo(w.Document.Node, due.from)
		for _, r := range due.reveals {
			revealLater(r.element, r.inline, r.block)
		}
		return true
	}
	if entry.Scroll != nil && !entry.ManualScroll {
		ScrollTo(w.Document.Node, layout.Point{X: entry.Scroll.X, Y: entry.Scroll.Y})
	}
	return entry.Scroll != nil || entry.ManualScroll
}

// markTarget implements https://html.spec.whatwg.org/#scroll-to-the-fragment-identifier. On a revisit it scrolls to
// where the entry was left.
func (w *Window) markTarget(revisit bool) {
	fragment := w.URL().Fragment()
	target := w.indicated(fragment)
	if target == nil {
		fragment = textcodec.UTF8KeepBOM([]byte(weburl.PercentDecode(fragment)))
		target = w.indicated(fragment)
	}
	if w.target != nil {
		w.target.SetState(dom.Targeted, false)
	}
	if w.target = target; target != nil {
		target.SetState(dom.Targeted, true)
		for node := target; node.Parent() != nil; node = node.Parent() {
			if details := node.Parent(); details.Is("details") && !node.Is("summary") && !details.HasAttr("open") {
				details.SetAttr("open", "")
			}
		}
	}
	switch {
	case revisit && w.restoreScroll():
	case target != nil:
		revealLater(target, layout.Nearest, layout.AtStart)
	case ascii.EqualFold(fragment, "top") || fragment == "" && weburl.HasFragment(w.URL()):
		ScrollTo(w.Document.Node, layout.Point{})
	}
}

// indicated implements https://html.spec.whatwg.org/#find-a-potential-indicated-element.
func (w *Window) indicated(fragment string) *dom.Node {
	if fragment == "" {
		return nil
	}
	if element := w.Document.Node.ElementByID(fragment); element != nil {
		return element
	}
	for element := range w.Document.Node.Elements() {
		if element.Is("a") && element.Attr("name") == fragment {
			return element
		}
	}
	return nil
}
