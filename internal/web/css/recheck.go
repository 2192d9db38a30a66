package css

import (
	"slices"

	"wraith/internal/web/css/selector"
	"wraith/internal/web/dom"
)

// answers holds the elements whose styles rest on answers that no single mutation announces, such as that of :has().
type answers struct {
	// watched lists all of those elements, and watchedFar those with an answer that may depend on any node.
	watched, watchedFar []*dom.Node
	// touched are the nodes that have changed since the answers were checked, unless touchedMany.
	touched     []*dom.Node
	touchedMany bool
	// unwatched counts the listed elements that have left the document.
	unwatched int
}

// maxTouched is for how many changed nodes only the answers near them are checked.
const maxTouched = 32

// watch is an answer that styles were based on.
type watch struct {
	question      selector.Question
	answer, isFar bool
}

func (o observer) Ask(element *dom.Node, question selector.Question) bool {
	d, rare, listedFar := o.d, rareOf(element), false
	for _, w := range rare.watches {
		if w.question == question {
			return w.answer
		}
		listedFar = listedFar || w.isFar
	}
	w := watch{question, d.matcher.Answer(question, element), !question.IsNear(element)}
	if rare.watches == nil {
		d.watched = append(d.watched, element)
	}
	if w.isFar && !listedFar {
		d.watchedFar = append(d.watchedFar, element)
	}
	rare.watches = append(rare.watches, w)
	return w.answer
}

// noteChange has the answers that may depend on a node checked before styles are read again.
func (a *answers) noteChange(node *dom.Node) {
	switch {
	case len(a.watched) == 0 || a.touchedMany:
	case len(a.touched) == maxTouched || selector.ReachesFar(node):
		a.noteFarChange()
	case !slices.Contains(a.touched, node):
		a.touched = append(a.touched, node)
	}
}

func (a *answers) noteFarChange() { a.touched, a.touchedMany = nil, true }

// noteUnwatched lets go of the elements that have left, once they are half of those listed.
func (a *answers) noteUnwatched() {
	if a.unwatched++; 2*a.unwatched > len(a.watched) {
		a.noteFarChange()
	}
}

// recheck forgets the styles that rest on an answer that has changed.
func (d *Document) recheck() {
	touched := d.touched
	if len(touched) == 0 && !d.touchedMany {
		return
	}
	if d.touchedMany {
		d.watchedFar, d.unwatched = nil, 0
		seen := make(map[*dom.Node]bool, len(d.watched)) // one that left and came back is listed twice
		d.watched = slices.DeleteFunc(d.watched, func(element *dom.Node) bool {
			if watchesOf(element) == nil || seen[element] {
				return true
			}
			if seen[element] = true; d.recheckOf(element) {
				d.watchedFar = append(d.watchedFar, element)
			}
			return false
		})
	} else {
		d.watchedFar = slices.DeleteFunc(d.watchedFar, func(element *dom.Node) bool { return !d.recheckOf(element) })
	}
	for _, node := range touched {
		for ; node != nil; node = node.ParentOrHost() {
			d.recheckOf(node)
		}
	}
	d.touched, d.touchedMany = nil, false
}

func (d *Document) recheckOf(element *dom.Node) (hasFar bool) {
	watches := watchesOf(element)
	for i := range watches {
		w := &watches[i]
		if d.matcher.Answer(w.question, element) != w.answer {
			w.answer = !w.answer
			d.forgetAround(element, true)
		}
		w.isFar = !w.question.IsNear(element)
		hasFar = hasFar || w.isFar
	}
	return hasFar
}

func watchesOf(element *dom.Node) []watch {
	if s := existingSlot(element); s != nil && s.rare != nil {
		return s.rare.watches
	}
	return nil
}

// dropWatches is for when no style is left that could rest on them.
func (d *Document) dropWatches() {
	for _, element := range d.watched {
		if watchesOf(element) != nil {
			rareOf(element).watches = nil
		}
	}
	d.answers = answers{}
}
