package html

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
)

// InputType is the type property of an input, and "" for any other element.
func InputType(element *dom.Node) string {
	if !element.Is("input") {
		return ""
	}
	return inputTypeNamed(element.Attr("type"))
}

func inputTypeNamed(attribute string) string {
	switch name := ascii.Lower(attribute); name {
	case "hidden", "search", "tel", "url", "email", "password", "date", "month", "week", "time", "datetime-local",
		"number", "range", "color", "checkbox", "radio", "file", "submit", "image", "reset", "button":
		return name
	}
	return "text"
}

func isCheckable(inputType string) bool { return inputType == "checkbox" || inputType == "radio" }

func isButtonType(inputType string) bool {
	return inputType == "submit" || inputType == "image" || inputType == "reset" || inputType == "button"
}

// isTextType names the types to which pattern, maxlength and size apply.
func isTextType(inputType string) bool { return hasSelectionAPI(inputType) || inputType == "email" }

func hasSelectionAPI(inputType string) bool {
	return slices.Contains([]string{"text", "search", "url", "tel", "password"}, inputType)
}

// isFieldType names the types to which readonly applies.
func isFieldType(inputType string) bool {
	return isTextType(inputType) || inputType != "range" && numericTypeOf(inputType).parse != nil
}

// hasOwnValue names the types in https://html.spec.whatwg.org/multipage/input.html#dom-input-value-value.
func hasOwnValue(inputType string) bool {
	return isFieldType(inputType) || inputType == "range" || inputType == "color"
}

// IsTextControl reports whether an element is a textarea, or an input that shows a caret.
func IsTextControl(element *dom.Node) bool {
	inputType := InputType(element)
	return element.Is("textarea") || isTextType(inputType) || inputType == "number"
}

func stripNewlines(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r", ""), "\n", "")
}

// sanitize is https://html.spec.whatwg.org/multipage/input.html#value-sanitization-algorithm.
func sanitize(element *dom.Node, value string) string {
	switch inputType := InputType(element); inputType {
	case "":
		return normalizeNewlines(value)
	case "url":
		return ascii.Trim(stripNewlines(value))
	case "email":
		addresses := emailAddresses(element, stripNewlines(value))
		for i, address := range addresses {
			addresses[i] = punycodeAddress(ascii.Trim(address))
		}
		return strings.Join(addresses, ",")
	case "color":
		return cmp.Or(simpleColor(ascii.Trim(value)), "#000000")
	case "range":
		return FormatFloat(boundsOf(element).fit(value))
	default:
		numeric := numericTypeOf(inputType)
		if numeric.parse == nil {
			return stripNewlines(value)
		}
		number, ok := numeric.parse(value)
		if !ok {
			return ""
		}
		if inputType == "datetime-local" {
			return numeric.format(number)
		}
		return value
	}
}

func emailAddresses(input *dom.Node, value string) []string {
	if input.HasAttr("multiple") {
		return strings.Split(value, ",")
	}
	return []string{value}
}

// punycodeAddress spells an international domain in ASCII, as Chrome does, if that makes the address valid.
func punycodeAddress(address string) string {
	if local, domain, _ := strings.Cut(address, "@"); utf8.RuneCountInString(domain) < len(domain) {
		if encoded, err := idna.Lookup.ToASCII(domain); err == nil && emailProblem(local+"@"+encoded) == "" {
			return local + "@" + encoded
		}
	}
	return address
}

// simpleColor spells a hexadecimal color as #rrggbb, and gives "" for anything else.
func simpleColor(value string) string {
	digits, ok := strings.CutPrefix(ascii.Lower(value), "#")
	switch {
	case !ok || strings.Trim(digits, "0123456789abcdef") != "":
		return ""
	case len(digits) == 3, len(digits) == 4:
		return string([]byte{'#', digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	case len(digits) == 6, len(digits) == 8:
		return "#" + digits[:6]
	}
	return ""
}
