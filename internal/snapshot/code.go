package snapshot

import (
	"cmp"
	"slices"
	"strings"

	"wraith/internal/engine"
)

// holdsCodeLines reports whether each child of an element is a line of Monaco, CodeMirror 5 or Ace. No markup says so.
func (t *Tree) holdsCodeLines(i int32) bool {
	if t.Nodes[i].Tag != "div" || t.Nodes[i].End == i+1 {
		return false
	}
	class := t.Attr(i, "class")
	return class == "CodeMirror-code" || strings.HasPrefix(class, "view-lines") || strings.HasSuffix(class, "ace_text-layer")
}

// codeLines writes an editor's lines as one block, with their indents and without their numbers, and then its controls.
func (w *writer) codeLines(i int32) {
	lines := slices.Collect(w.Children(i))
	// An editor reuses the elements of lines, and places them anew.
	slices.SortStableFunc(lines, func(a, b int32) int { return cmp.Compare(w.Style(a).Top.Px, w.Style(b).Top.Px) })
	w.inFence(func() {
		for _, line := range lines {
			for inner := line; inner < w.Nodes[line].End; inner++ {
				if w.isTrue(inner, "aria-hidden") || w.isControl(inner) && !w.plain {
					inner = w.Nodes[inner].End - 1
				} else if w.Nodes[inner].Kind == engine.TextNode && w.Visible(inner) {
					w.text(strings.ReplaceAll(w.Nodes[inner].Text, "\u00a0", " "))
				}
			}
			w.text("\n")
		}
	})
	if !w.plain {
		w.controlsIn(i)
	}
}
