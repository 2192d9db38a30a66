package layout

import (
	"strconv"
	"strings"

	"wraith/internal/web/css/value"
)

// symbol returns the character of a counter style that does not count, or "".
func symbol(style string) string {
	switch style {
	case "disc":
		return "•"
	case "circle":
		return "◦"
	case "square":
		return "▪"
	case "disclosure-closed":
		return "▸"
	case "disclosure-open":
		return "▾"
	}
	return ""
}

func markerText(style *value.Term, n int) string {
	switch {
	case style == nil:
		return symbol("disc") + " "
	case style.Kind == value.String:
		return style.Text
	case style.Is("none"):
		return ""
	case symbol(style.Text) != "":
		return symbol(style.Text) + " "
	}
	return formatCounter(n, style.Text) + ". "
}

// https://drafts.csswg.org/css-counter-styles-3/#predefined-counters
func formatCounter(n int, style string) string {
	var text string
	switch {
	case style == "none":
	case symbol(style) != "":
		text = symbol(style)
	case style == "decimal-leading-zero" && n >= 0 && n < 10:
		text = "0" + strconv.Itoa(n)
	case n > 0 && (strings.HasSuffix(style, "er-alpha") || strings.HasSuffix(style, "er-latin")):
		text = alphabetic(n, []rune("abcdefghijklmnopqrstuvwxyz"))
	case n > 0 && style == "lower-greek":
		text = alphabetic(n, []rune("αβγδεζηθικλμνξοπρστυφχψω"))
	case n > 0 && n < 4000 && strings.HasSuffix(style, "er-roman"):
		numerals := strings.Fields("m cm d cd c xc l xl x ix v iv i")
		for i, worth := range [...]int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
			text, n = text+strings.Repeat(numerals[i], n/worth), n%worth
		}
	default:
		text = strconv.Itoa(n)
	}
	if strings.HasPrefix(style, "upper-") {
		return strings.ToUpper(text)
	}
	return text
}

func alphabetic(n int, letters []rune) (text string) {
	for ; n > 0; n = (n - 1) / len(letters) {
		text = string(letters[(n-1)%len(letters)]) + text
	}
	return text
}
