// Package animation keeps the time of https://drafts.csswg.org/web-animations-1/, and of the CSS transitions and
// animations that are built on it, so that their events and promises come when pages expect them. It interpolates nothing:
// see css/motion.go. It imports css with its sub-packages, dom and eventloop.
package animation

import (
	"maps"
	"math"
	"slices"

	"wraith/internal/web/css"
	"wraith/internal/web/css/property"
	"wraith/internal/web/dom"
)

// Timing is https://drafts.csswg.org/web-animations-1/#the-effecttiming-dictionaries. Times are in milliseconds.
type Timing struct {
	Delay, EndDelay, Duration  float64
	IterationStart, Iterations float64
	Fill, Direction, Easing    string
}

// DefaultTiming returns the timing of an effect that was given none.
func DefaultTiming() Timing {
	return Timing{Iterations: 1, Fill: "auto", Direction: "normal", Easing: "linear"}
}

// ActiveDuration is how long all the iterations take.
func (t *Timing) ActiveDuration() float64 {
	if t.Duration == 0 || t.Iterations == 0 {
		return 0
	}
	return t.Duration * t.Iterations
}

// EndTime is when the effect is over.
func (t *Timing) EndTime() float64 { return max(0, t.Delay+t.ActiveDuration()+t.EndDelay) }

func (t *Timing) fills(side string) bool { return t.Fill == side || t.Fill == "both" }

// phase is https://drafts.csswg.org/web-animations-1/#animation-effect-phases-and-states.
type phase uint8

const (
	idle phase = iota
	before
	active
	after
)

// boundaries returns when the active phase begins and ends.
func (t *Timing) boundaries() (start, end float64) {
	return max(0, min(t.Delay, t.EndTime())), max(0, min(t.Delay+t.ActiveDuration(), t.EndTime()))
}

func (t *Timing) phaseAt(time, rate float64) phase {
	switch start, end := t.boundaries(); {
	case math.IsNaN(time):
		return idle
	case time < start || rate < 0 && time == start:
		return before
	case time > end || rate >= 0 && time == end:
		return after
	}
	return active
}

// ProgressAt returns how far through which iteration the effect is at a time, before easing. Both are NaN if it
// has no effect then.
func (t *Timing) ProgressAt(time, rate float64) (progress, iteration float64) {
	now := t.phaseAt(time, rate)
	if now == idle || now == before && !t.fills("backwards") || now == after && !t.fills("forwards") {
		return math.NaN(), math.NaN()
	}
	overall := t.IterationStart
	if now == after {
		overall += t.Iterations
	} else if t.Duration > 0 {
		overall += max(0, time-t.Delay) / t.Duration
	}
	if iteration, progress = math.Modf(overall); now == after && t.Iterations > 0 && !(progress > 0) {
		iteration, progress = iteration-1, 1
	}
	if css.IsReversed(t.Direction, iteration) {
		progress = 1 - progress
	}
	return progress, iteration
}

// Keyframe is the values that an effect has at one point.
type Keyframe struct {
	// Offset is nil if it was left out, and then ComputedOffset spaces it evenly.
	Offset            *float64
	ComputedOffset    float64
	Easing, Composite string
	// Values are by the names of properties.
	Values map[string]string
}

// Effect is https://drafts.csswg.org/web-animations-1/#the-keyframeeffect-interface.
type Effect struct {
	// Wrapper belongs to the bindings.
	Wrapper any
	Timing
	Target        *dom.Node
	PseudoElement *string
	Composite     string
	Keyframes     []Keyframe

	animation *Animation
}

// Space implements https://drafts.csswg.org/web-animations-1/#compute-missing-keyframe-offsets.
func Space(keyframes []Keyframe) {
	known := 0
	for i := range keyframes {
		switch k := &keyframes[i]; {
		case k.Offset != nil:
			k.ComputedOffset = *k.Offset
		case i == len(keyframes)-1:
			k.ComputedOffset = 1
		case i > 0:
			continue
		}
		from, to := keyframes[known].ComputedOffset, keyframes[i].ComputedOffset
		for j := known + 1; j < i; j++ {
			keyframes[j].ComputedOffset = from + (to-from)*float64(j-known)/float64(i-known)
		}
		known = i
	}
}

// Changed announces a change to the effect's fields.
func (e *Effect) Changed() {
	if e.animation != nil {
		e.animation.update(false)
	}
}

// Clock returns the time and rate of the effect's animation. The time is NaN if there is none.
func (e *Effect) Clock() (time, rate float64) {
	if e.animation == nil {
		return math.NaN(), 1
	}
	return e.animation.CurrentTime(), e.animation.rate
}

// valuesAt returns those of the keyframe that is nearest to a progress. Where an end has no keyframe, the element's
// own values stand there.
func (e *Effect) valuesAt(progress float64) (values property.Declarations) {
	distance := min(progress, 1-progress)
	var nearest *Keyframe
	for i := range e.Keyframes {
		if d := math.Abs(e.Keyframes[i].ComputedOffset - progress); d <= distance {
			nearest, distance = &e.Keyframes[i], d
		}
	}
	if nearest == nil || e.PseudoElement != nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(nearest.Values)) { // which puts shorthands before their longhands
		values.Set(property.Parse(name, nearest.Values[name], false), false)
	}
	return values
}
