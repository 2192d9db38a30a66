package animation

import (
	"math"
	"slices"
	"strings"
	"time"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css"
	"wraith/internal/web/css/property"
	"wraith/internal/web/css/value"
	"wraith/internal/web/dom"
)

// TransitionDetails is the Event.Data of a TransitionEvent.
type TransitionDetails struct {
	PropertyName, PseudoElement string
	ElapsedTime                 float64
}

// KeyframesDetails is the Event.Data of an AnimationEvent.
type KeyframesDetails struct {
	AnimationName, PseudoElement string
	ElapsedTime                  float64
}

// maxRestyled is how many subtrees wait for a frame, before the whole document stands for them.
const maxRestyled = 1 << 10

// Restyled has the next frame look for transitions and animations in a subtree.
func (t *Timeline) Restyled(root *dom.Node) {
	switch last := len(t.restyled) - 1; {
	case last >= 0 && (t.restyled[last] == root || t.restyled[0] == t.doc.Node):
	case last == maxRestyled || root == t.doc.Node:
		t.restyled = []*dom.Node{t.doc.Node}
	default:
		t.restyled = append(t.restyled, root)
	}
	if t.frame == nil {
		t.frame = t.scope.RequestFrame(func(time.Time) {
			t.flush()
			t.frame = nil
		})
	} else {
		t.scope.ShareFrame(t.frame)
	}
}

func listens(target dom.EventTarget) bool {
	return slices.ContainsFunc(target.EventListeners(false).All(), func(l *dom.Listener) bool {
		return strings.HasPrefix(l.Type, "transition") || strings.HasPrefix(l.Type, "animation")
	})
}

// flush is https://drafts.csswg.org/css-transitions/#style-change-event. It styles only the elements whose events
// somebody would hear.
func (t *Timeline) flush() {
	css.Of(t.doc).Refresh()
	roots := t.restyled
	t.restyled = nil
	seen := make(map[*dom.Node]bool, len(roots))
	for _, root := range roots {
		seen[root] = false
	}
	for _, root := range roots {
		heard, covered := t.inspected || listens(t.doc.Window), seen[root] || !root.IsConnected()
		for outer := root.ParentOrHost(); outer != nil && !covered; outer = outer.ParentOrHost() {
			_, covered = seen[outer]
			heard = heard || listens(outer)
		}
		if seen[root] = true; !covered {
			t.scan(root, heard)
		}
	}
	for target, animations := range t.relevant {
		if slices.ContainsFunc(animations, func(a *Animation) bool { return a.owner != nil }) && !css.Rendered(target) {
			t.cancel(target, func(*Animation) bool { return true })
		}
	}
}

func (t *Timeline) scan(node *dom.Node, heard bool) {
	if heard = heard || listens(node); heard && node.IsElement() {
		if !css.Rendered(node) {
			css.DropRestyles(node)
			return
		}
		change := css.TakeRestyle(node)
		if change.Before != nil && change.Before.Display() == "none" {
			change.Before = nil
		}
		t.startTransitions(node, change)
		t.startAnimations(node, change)
	}
	if root := node.ShadowRoot(); root != nil {
		t.scan(root, heard)
	}
	for child := node.FirstElementChild(); child != nil; child = child.NextElementSibling() {
		t.scan(child, heard)
	}
}

// cancel cancels some of the animations that CSS made for an element.
func (t *Timeline) cancel(element *dom.Node, test func(*Animation) bool) {
	for _, a := range t.relevant[element] {
		if a.owner != nil && test(a) {
			a.Cancel()
		}
	}
}

func (t *Timeline) start(element *dom.Node, source Source, name string, timing Timing) *Animation {
	a := t.New(&Effect{Timing: timing, Target: element, Composite: "replace"})
	a.Source, a.Name, a.owner = source, name, element
	_ = a.Play() // it runs forwards, so it has a start
	return a
}

func layerTiming(style *css.Style, prefix string, index int) Timing {
	timing := DefaultTiming()
	timing.Delay, timing.Duration = 1000*style.Layer(prefix+"-delay", index)[0].Number, 1000*style.Layer(prefix+"-duration", index)[0].Number
	timing.Easing = style.Layer(prefix+"-timing-function", index).String()
	return timing
}

// https://drafts.csswg.org/css-transitions/#starting
func (t *Timeline) startTransitions(element *dom.Node, change css.Restyle) {
	if !change.After.HasTransitions() {
		return
	}
	// Computing it also leaves the whole style behind as the next change's Before.
	after := css.StyleOf(element, css.Self)
	if change.Before == nil || change.Before == after {
		return
	}
	for _, p := range after.Differences(change.Before) {
		index := transitionFor(after, p)
		if index < 0 {
			continue
		}
		t.cancel(element, func(a *Animation) bool { return a.Source == CSSTransition && a.Name == p.Name })
		timing := layerTiming(after, "transition", index)
		discrete := after.Layer("transition-behavior", index).Has("allow-discrete")
		if timing.Fill = "backwards"; timing.Delay+timing.Duration > 0 && (discrete || interpolates(p, change.Before.Resolved(p), after.Resolved(p))) {
			t.start(element, CSSTransition, p.Name, timing)
		}
	}
}

// transitionFor returns the last place in transition-property that covers a longhand, or -1.
func transitionFor(style *css.Style, p *property.Property) int {
	for i, layer := range slices.Backward(style.Get("transition-property").Split(",")) {
		if named := property.Named(layer[0].Text); named != nil && (named.Physical(style.Flow()) == p || slices.Contains(named.Longhands, p)) {
			return i
		}
	}
	return -1
}

// interpolates reports whether there are values between two of a property.
func interpolates(p *property.Property, from, to value.List) bool {
	switch {
	case strings.HasPrefix(p.Name, "transition-"), strings.HasPrefix(p.Name, "animation-"), ascii.HasToken("content font-family cursor", p.Name):
		return false
	case ascii.HasToken("visibility transform translate rotate scale filter backdrop-filter box-shadow text-shadow", p.Name):
		return true
	}
	return from.Keyword() == "" && to.Keyword() == "" && p.Name != "background-image"
}

// https://drafts.csswg.org/css-animations-1/#animations
func (t *Timeline) startAnimations(element *dom.Node, change css.Restyle) {
	names := change.After.AnimationNames()
	if names == nil && t.relevant[element] == nil {
		return
	}
	restarts := func(name string) bool {
		return change.Before != nil && !slices.Contains(change.Before.AnimationNames(), name)
	}
	t.cancel(element, func(a *Animation) bool {
		return a.Source == CSSAnimation && (!slices.Contains(names, a.Name) || restarts(a.Name))
	})
	begun := css.SwapBegun(element, names)
	for i, name := range names {
		at := slices.IndexFunc(t.relevant[element], func(a *Animation) bool { return a.Source == CSSAnimation && a.Name == name })
		paused := change.After.Layer("animation-play-state", i).Has("paused")
		if at >= 0 {
			t.relevant[element][at].setPaused(paused)
		} else if (restarts(name) || !slices.Contains(begun, name)) && css.Keyframes(element, name) != nil {
			t.start(element, CSSAnimation, name, animationTiming(change.After, i)).setPaused(paused)
		}
	}
}

func animationTiming(style *css.Style, index int) Timing {
	timing, count := layerTiming(style, "animation", index), style.Layer("animation-iteration-count", index)
	if timing.Iterations = count[0].Number; count.Has("infinite") {
		timing.Iterations = math.Inf(1)
	}
	timing.Fill, timing.Direction = style.Layer("animation-fill-mode", index).Keyword(), style.Layer("animation-direction", index).Keyword()
	return timing
}

// setPaused follows a change of animation-play-state.
func (a *Animation) setPaused(paused bool) {
	if paused == a.pausedByStyle {
		return
	}
	if a.pausedByStyle = paused; !paused {
		a.runFrom(a.CurrentTime())
		a.update(false)
	} else {
		a.SetStartTime(math.NaN())
	}
}

// announcePhase fires the events of a transition or a CSS animation.
//
// https://drafts.csswg.org/css-animations-2/#event-dispatch
func (a *Animation) announcePhase() {
	t, was := a.timing(), a.phase
	a.phase = t.phaseAt(a.CurrentTime(), a.rate)
	_, iteration := t.ProgressAt(a.CurrentTime(), a.rate)
	elapsed := max(0, min(-t.Delay, t.ActiveDuration()))
	if was == idle && a.phase != idle && a.Source == CSSTransition {
		a.fire("run", elapsed)
	}
	switch {
	case a.phase == idle && (was == before || was == active):
		a.fire("cancel", elapsed)
	case a.phase == active && was == active && iteration != a.iteration && a.Source == CSSAnimation:
		a.fire("iteration", iteration*t.Duration)
	case a.phase == was || a.phase == idle || a.phase == before && was == idle:
	default:
		if was != active {
			a.fire("start", elapsed)
		}
		if a.phase != active {
			a.fire("end", t.ActiveDuration())
		}
	}
	a.iteration = iteration
}

func (a *Animation) fire(suffix string, elapsed float64) {
	event := &dom.Event{
		Type: "animation" + suffix, Interface: "AnimationEvent", Bubbles: true, Cancelable: true, Trusted: true,
		Data: &KeyframesDetails{AnimationName: a.Name, ElapsedTime: elapsed / 1000},
	}
	if a.Source == CSSTransition {
		event.Type, event.Interface, event.Composed = "transition"+suffix, "TransitionEvent", true
		event.Data = &TransitionDetails{PropertyName: a.Name, ElapsedTime: elapsed / 1000}
	}
	a.Timeline.scope.Queue(func() { dom.Dispatch(a.owner, event) })
}
