package html

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
	"wraith/internal/web/wtf8"
)

// ValidationMessage is validationMessage, worded as Chrome words it in American English.
func ValidationMessage(element *dom.Node) string {
	if !isInvalid(element) {
		return ""
	}
	if internals := internalsOf(element); internals != nil {
		return internals.Message
	}
	validity := ValidityOf(element)
	switch validity & -validity {
	case CustomError:
		return controlOf(element).customError
	case BadInput:
		return "Please enter a number."
	case ValueMissing:
		return missingValueMessage(element)
	case TypeMismatch:
		return typeMismatchMessage(element)
	case PatternMismatch:
		return "Please match the requested format."
	case TooLong:
		return lengthMessage(element, "shorten", "maxlength", "less")
	case TooShort:
		return lengthMessage(element, "lengthen", "minlength", "more")
	case StepMismatch:
		return stepMessage(element)
	}
	return rangeMessage(element, validity&RangeUnderflow != 0)
}

func missingValueMessage(element *dom.Node) string {
	switch inputType := InputType(element); {
	case element.Is("select"):
		return "Please select an item in the list."
	case inputType == "checkbox":
		return "Please check this box if you want to proceed."
	case inputType == "radio":
		return "Please select one of these options."
	case inputType == "file" && element.HasAttr("multiple"):
		return "Please select one or more files."
	case inputType == "file":
		return "Please select a file."
	}
	return "Please fill out this field."
}

func typeMismatchMessage(input *dom.Node) (message string) {
	if InputType(input) == "url" {
		return "Please enter a URL."
	}
	for _, address := range emailAddresses(input, Value(input)) {
		message = cmp.Or(message, emailProblem(address))
	}
	return message
}

// emailProblem is "" for https://html.spec.whatwg.org/multipage/input.html#valid-e-mail-address.
func emailProblem(address string) string {
	local, domain, hasAt := strings.Cut(address, "@")
	switch {
	case address == "":
		return "Please enter a non-empty email address."
	case !hasAt:
		return fmt.Sprintf("Please include an '@' in the email address. '%s' is missing an '@'.", address)
	case local == "":
		return fmt.Sprintf("Please enter a part followed by '@'. '%s' is incomplete.", address)
	case domain == "":
		return fmt.Sprintf("Please enter a part following '@'. '%s' is incomplete.", address)
	}
	if symbol, found := foreignSymbol(local, ".!#$%&'*+/=?^_`{|}~-"); found {
		return fmt.Sprintf("A part followed by '@' should not contain the symbol '%c'.", symbol)
	}
	if symbol, found := foreignSymbol(domain, ".-"); found {
		return fmt.Sprintf("A part following '@' should not contain the symbol '%c'.", symbol)
	}
	for label := range strings.SplitSeq(domain, ".") {
		if label == "" {
			return fmt.Sprintf("'.' is used at a wrong position in '%s'.", domain)
		}
		if len(label) > 63 || strings.Trim(label, "-") != label {
			return "Please enter an email address."
		}
	}
	return ""
}

// foreignSymbol finds a character that is neither an ASCII letter or digit nor one of those allowed.
func foreignSymbol(text, allowed string) (rune, bool) {
	for _, r := range text {
		if r >= utf8.RuneSelf || !ascii.IsAlphanumeric(byte(r)) && !strings.ContainsRune(allowed, r) {
			return r, true
		}
	}
	return 0, false
}

func lengthMessage(element *dom.Node, verb, attribute, direction string) string {
	limit, _ := ParseNonNegative(element.Attr(attribute))
	using := "1 character"
	if length := wtf8.Len(Value(element)); length != 1 {
		using = fmt.Sprint(length, " characters")
	}
	return fmt.Sprintf("Please %s this text to %d characters or %s (you are currently using %s).", verb, limit, direction, using)
}

func rangeMessage(input *dom.Node, tooLow bool) string {
	b := boundsOf(input)
	least, most := localized(input, b.least), localized(input, b.most)
	switch isNumber := InputType(input) == "number"; {
	case b.wraps:
		return "Value must be between " + least + " and " + most + "."
	case b.least == b.most:
		return "Value must be " + least + "."
	case isNumber && tooLow:
		return "Value must be greater than or equal to " + least + "."
	case isNumber:
		return "Value must be less than or equal to " + most + "."
	case tooLow:
		return "Value must be " + least + " or later."
	}
	return "Value must be " + most + " or earlier."
}

func stepMessage(input *dom.Node) string {
	b := boundsOf(input)
	steps := b.stepsTo(ValueAsNumber(input))
	below, above := b.atStep(b.clampSteps(math.Floor(steps))), b.atStep(b.clampSteps(math.Ceil(steps)))
	if below == above {
		return "Please enter a valid value. The nearest valid value is " + localized(input, below) + "."
	}
	return "Please enter a valid value. The two nearest valid values are " +
		localized(input, below) + " and " + localized(input, above) + "."
}

// localized spells a number as the input shows it.
func localized(input *dom.Node, n float64) string {
	clock := "3:04 PM"
	if math.Mod(n, 60*msPerSecond) != 0 {
		clock = "3:04:05.999 PM"
	}
	switch InputType(input) {
	case "date":
		return formatMoment(n, "01/02/2006")
	case "month":
		return formatMoment(startOfMonth(n), "January 2006")
	case "week":
		year, week, _ := strings.Cut(formatWeek(n), "-W")
		return "Week " + week + ", " + year
	case "time":
		return formatMoment(n, clock)
	case "datetime-local":
		return formatMoment(n, "01/02/2006, "+clock)
	}
	return FormatFloat(n)
}
