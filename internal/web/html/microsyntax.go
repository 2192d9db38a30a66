package html

import (
	"math"
	"strconv"
	"strings"

	"wraith/internal/web/ascii"
)

// https://html.spec.whatwg.org/multipage/common-microsyntaxes.html

func skipSpace(s string, i int) int {
	for i < len(s) && ascii.IsSpace(s[i]) {
		i++
	}
	return i
}

func skipDigits(s string, i int) int {
	for i < len(s) && ascii.IsDigit(s[i]) {
		i++
	}
	return i
}

func isAllSpace(s string) bool { return skipSpace(s, 0) == len(s) }

func trimLeadingSpace(s string) string { return s[skipSpace(s, 0):] }

// collapseSpace is https://infra.spec.whatwg.org/#strip-and-collapse-ascii-whitespace.
func collapseSpace(s string) string { return strings.Join(ascii.Fields(s), " ") }

// HasKeyword reports whether a space-separated list, such as rel, holds a keyword in any case.
func HasKeyword(list, keyword string) bool { return ascii.HasToken(ascii.Lower(list), keyword) }

// Keyword returns the keyword that the value of an enumerated attribute matches, or "".
func Keyword(value string, keywords ...string) string {
	for _, keyword := range keywords {
		if ascii.EqualFold(value, keyword) {
			return keyword
		}
	}
	return ""
}

// https://html.spec.whatwg.org/multipage/urls-and-fetching.html#cors-settings-attributes
func corsSetting(value string, present bool) string {
	switch {
	case !present:
		return ""
	case ascii.EqualFold(value, "use-credentials"):
		return "use-credentials"
	}
	return "anonymous"
}

func skipSign(s string, i int) int {
	if i < len(s) && (s[i] == '-' || s[i] == '+') {
		return i + 1
	}
	return i
}

// ParseInteger follows the rules for parsing integers. A value beyond 32 bits is an error.
func ParseInteger(s string) (int, bool) {
	s = trimLeadingSpace(s)
	n, err := strconv.ParseInt(s[:skipDigits(s, skipSign(s, 0))], 10, 32)
	return int(n), err == nil
}

// ParseNonNegative follows the rules for parsing non-negative integers.
func ParseNonNegative(s string) (int, bool) {
	n, ok := ParseInteger(s)
	return n, ok && n >= 0
}

// ParseFloat follows the rules for parsing floating-point number values.
func ParseFloat(s string) (float64, bool) {
	s = trimLeadingSpace(s)
	n, err := strconv.ParseFloat(s[:floatLength(s)], 64)
	if n == 0 || err != nil { // which also drops the sign of -0
		return 0, err == nil
	}
	return n, true
}

func floatLength(s string) int {
	end := skipDigits(s, skipSign(s, 0))
	if end < len(s) && s[end] == '.' {
		end = skipDigits(s, end+1)
	}
	if end < len(s) && s[end]|0x20 == 'e' {
		if digits := skipSign(s, end+1); skipDigits(s, digits) > digits {
			return skipDigits(s, digits)
		}
	}
	return end
}

// parseValidFloat takes only a valid floating-point number.
func parseValidFloat(s string) (float64, bool) {
	point := strings.IndexByte(s, '.')
	if s == "" || s[0] == '+' || floatLength(s) < len(s) || point >= 0 && skipDigits(s, point+1) == point+1 {
		return 0, false
	}
	return ParseFloat(s)
}

// FormatFloat gives the best representation of a finite number, which is JavaScript's.
func FormatFloat(n float64) string {
	switch size := math.Abs(n); {
	case size == 0:
		return "0"
	case size >= 1e-6 && size < 1e21:
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return strings.Replace(strconv.FormatFloat(n, 'e', -1, 64), "e-0", "e-", 1)
}
