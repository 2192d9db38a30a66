package html

import (
	"math"
	"strconv"
	"time"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
)

// numericType describes an input type whose values stand for numbers. That of any other has no parse.
type numericType struct {
	parse  func(string) (float64, bool)
	format func(float64) string
	// defaultStep is in the unit of the step attribute, of which stepScale is the size.
	defaultStep, stepScale, defaultStepBase float64
	// example shows a value's form.
	example string
}

func numericTypeOf(inputType string) numericType {
	switch inputType {
	case "number", "range":
		return numericType{parseValidFloat, FormatFloat, 1, 1, 0, "12.5"}
	case "date":
		return numericType{parseDate, formatDate, 1, msPerDay, 0, "2030-12-31"}
	case "month":
		return numericType{parseMonth, formatMonth, 1, 1, 0, "2030-12"}
	case "week":
		return numericType{parseWeek, formatWeek, 1, msPerWeek, -3 * msPerDay, "2030-W52"}
	case "time":
		return numericType{parseTime, formatTime, 60, msPerSecond, 0, "23:59"}
	case "datetime-local":
		return numericType{parseLocalDateTime, formatLocalDateTime, 60, msPerSecond, 0, "2030-12-31T23:59"}
	}
	return numericType{}
}

// bounds holds the min, max and step of a numeric input.
type bounds struct {
	numericType
	least, most float64 // infinite where there is none
	step, base  float64 // step is zero for "any"
	// wraps says that a range of times runs through midnight.
	wraps bool
}

func boundsOf(input *dom.Node) bounds {
	inputType := InputType(input)
	b := bounds{numericType: numericTypeOf(inputType), least: math.Inf(-1), most: math.Inf(1)}
	number := func(attribute string, fallback float64) float64 {
		if n, ok := b.parse(input.Attr(attribute)); ok {
			return n
		}
		return fallback
	}
	if inputType == "range" {
		b.least = number("min", 0)
		b.most = max(number("max", 100), b.least)
	} else {
		b.least, b.most = number("min", b.least), number("max", b.most)
	}
	b.wraps = inputType == "time" && b.most < b.least
	b.base = number("min", number("value", b.defaultStepBase))
	step, ok := parseValidFloat(input.Attr("step"))
	switch {
	case ascii.EqualFold(input.Attr("step"), "any"):
	case !ok || step <= 0:
		b.step = b.defaultStep * b.stepScale
	case inputType == "date", inputType == "month", inputType == "week":
		b.step = max(math.Round(step), 1) * b.stepScale
	default:
		b.step = step * b.stepScale
	}
	return b
}

// stepsTo counts the steps from the base to a number: a whole count if only rounding errors are between.
func (b bounds) stepsTo(n float64) float64 {
	const tolerance = 1.0 / (1 << 24)
	steps := (n - b.base) / b.step
	if math.Abs(steps-math.Round(steps)) < tolerance+math.Abs(steps)*1e-15 {
		return math.Round(steps)
	}
	return steps
}

// atStep returns the number that is some steps from the base, without the error of binary fractions.
func (b bounds) atStep(steps float64) float64 {
	n := b.base + steps*b.step
	decimals := 14 - int(math.Floor(math.Log10(max(math.Abs(n), math.Abs(b.base), b.step))))
	if decimals > 0 {
		n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'f', decimals, 64), 64)
	}
	return n
}

func (b bounds) isOffStep(n float64) bool {
	return b.step != 0 && b.stepsTo(n) != math.Round(b.stepsTo(n))
}

// clampSteps keeps a count of steps within the bounds.
func (b bounds) clampSteps(steps float64) float64 {
	return min(max(steps, math.Ceil(b.stepsTo(b.least))), math.Floor(b.stepsTo(b.most)))
}

// fit returns the value that a range input takes for a text.
func (b bounds) fit(value string) float64 {
	n, ok := b.parse(value)
	if !ok {
		n = b.least + (b.most-b.least)/2
	}
	n = min(max(n, b.least), b.most)
	if b.step != 0 {
		if stepped := b.atStep(b.clampSteps(math.Floor(b.stepsTo(n) + 0.5))); stepped >= b.least {
			return stepped
		}
	}
	return n
}

func notForType(input *dom.Node, what string) error {
	return dom.Throw("InvalidStateError", "The input element's type ('%s') does not support %s.", InputType(input), what)
}

// Step is stepUp, or with a negative count stepDown.
//
// https://html.spec.whatwg.org/multipage/input.html#dom-input-stepup
func Step(input *dom.Node, count int) error {
	if numericTypeOf(InputType(input)).parse == nil {
		return notForType(input, "stepping")
	}
	b := boundsOf(input)
	if b.step == 0 {
		return dom.Throw("InvalidStateError", "This form element does not have an allowed value step.")
	}
	if value, ok := b.stepped(Value(input), float64(count)); ok {
		fieldOf(input).setByScript(value)
	}
	return nil
}

func (b bounds) stepped(value string, count float64) (string, bool) {
	before, hasValue := b.parse(value)
	if !hasValue {
		before = 0
	}
	steps := b.stepsTo(before)
	if count < 0 {
		steps = math.Ceil(steps)
	} else {
		steps = math.Floor(steps)
	}
	after := b.atStep(b.clampSteps(steps + count))
	if after < b.least || math.IsInf(after, 0) || count == 0 || hasValue && (after-before)*count < 0 {
		return "", false
	}
	return b.format(after), true
}

// ValueAsNumber is NaN where there is none.
func ValueAsNumber(input *dom.Node) float64 {
	if parse := numericTypeOf(InputType(input)).parse; parse != nil {
		if n, ok := parse(Value(input)); ok {
			return n
		}
	}
	return math.NaN()
}

// SetValueAsNumber empties the input for NaN.
func SetValueAsNumber(input *dom.Node, n float64) error {
	format := numericTypeOf(InputType(input)).format
	switch {
	case math.IsInf(n, 0):
		return dom.Throw("TypeError", "The value provided is infinite.")
	case format == nil:
		return notForType(input, "numbers")
	case math.IsNaN(n):
		return SetValue(input, "")
	}
	return SetValue(input, format(n))
}

func hasDateValue(inputType string) bool {
	return inputType == "date" || inputType == "month" || inputType == "week" || inputType == "time"
}

// ValueAsDate gives milliseconds since 1970, or NaN.
func ValueAsDate(input *dom.Node) float64 {
	n, inputType := ValueAsNumber(input), InputType(input)
	switch {
	case !hasDateValue(inputType), math.IsNaN(n):
		return math.NaN()
	case inputType == "month":
		return startOfMonth(n)
	}
	return n
}

// SetValueAsDate takes what ValueAsDate gives.
func SetValueAsDate(input *dom.Node, ms float64) error {
	if !hasDateValue(InputType(input)) {
		return notForType(input, "Date values")
	}
	if InputType(input) == "month" && !math.IsNaN(ms) {
		date := time.UnixMilli(int64(ms)).UTC()
		return SetValueAsNumber(input, float64((date.Year()-1970)*12+int(date.Month())-1))
	}
	return SetValueAsNumber(input, ms)
}
