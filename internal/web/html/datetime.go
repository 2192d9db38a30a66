package html

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"wraith/internal/web/ascii"
)

// https://html.spec.whatwg.org/multipage/common-microsyntaxes.html#dates-and-times
//
// Each parser gives the number that its input type uses: months or milliseconds since 1970, or
// milliseconds since midnight. The time package cannot read years of more than four digits.

const (
	msPerSecond = 1000
	msPerDay    = 24 * 60 * 60 * msPerSecond
	msPerWeek   = 7 * msPerDay
	// The range of dates is from the year 1 to the last of a JavaScript Date.
	firstMoment = -62135596800000
	lastMoment  = 8.64e15
)

// fixedNumber reads a field that has exactly so many digits.
func fixedNumber(s string, digits, least, most int) (int, bool) {
	n, err := strconv.Atoi(s)
	return n, err == nil && len(s) == digits && ascii.IsDigit(s[0]) && least <= n && n <= most
}

func cutYear(s string) (year int, rest string, ok bool) {
	digits, rest, _ := strings.Cut(s, "-")
	year, ok = fixedNumber(digits, max(len(digits), 4), 1, 275760)
	return year, rest, ok
}

func moment(t time.Time) (float64, bool) {
	ms := float64(t.UnixMilli())
	return ms, ms <= lastMoment
}

func parseMonth(s string) (float64, bool) {
	_, ok := parseDate(s + "-01")
	year, rest, _ := cutYear(s)
	month, _ := strconv.Atoi(rest)
	return float64((year-1970)*12 + month - 1), ok
}

func parseDate(s string) (float64, bool) {
	year, rest, isYear := cutYear(s)
	monthDigits, dayDigits, _ := strings.Cut(rest, "-")
	month, isMonth := fixedNumber(monthDigits, 2, 1, 12)
	day, isDay := fixedNumber(dayDigits, 2, 1, 31)
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	ms, inRange := moment(date)
	return ms, isYear && isMonth && isDay && inRange && date.Day() == day
}

func parseWeek(s string) (float64, bool) {
	year, rest, isYear := cutYear(s)
	digits, hasW := strings.CutPrefix(rest, "W")
	week, isWeek := fixedNumber(digits, 2, 1, 53)
	inFirstWeek := time.Date(year, time.January, 4, 0, 0, 0, 0, time.UTC)
	monday := inFirstWeek.AddDate(0, 0, (week-1)*7-(int(inFirstWeek.Weekday())+6)%7)
	_, actual := monday.ISOWeek()
	ms, inRange := moment(monday)
	return ms, isYear && hasW && isWeek && inRange && actual == week
}

func parseTime(s string) (float64, bool) {
	clock, fraction, hasFraction := strings.Cut(s, ".")
	fields := strings.Split(clock, ":")
	if len(fields) == 2 && !hasFraction {
		fields = append(fields, "00")
	}
	if len(fields) != 3 || hasFraction && (fraction == "" || len(fraction) > 3) {
		return 0, false
	}
	hour, isHour := fixedNumber(fields[0], 2, 0, 23)
	minute, isMinute := fixedNumber(fields[1], 2, 0, 59)
	second, isSecond := fixedNumber(fields[2], 2, 0, 59)
	ms, isFraction := fixedNumber((fraction + "000")[:3], 3, 0, 999)
	return float64(((hour*60+minute)*60+second)*msPerSecond + ms), isHour && isMinute && isSecond && isFraction
}

func parseLocalDateTime(s string) (float64, bool) {
	i := strings.IndexAny(s, "T ")
	if i < 0 {
		return 0, false
	}
	date, isDate := parseDate(s[:i])
	clock, isTime := parseTime(s[i+1:])
	return date + clock, isDate && isTime && date+clock <= lastMoment
}

// formatMoment gives "" for a moment that is out of range.
func formatMoment(ms float64, layout string) string {
	if ms < firstMoment || ms > lastMoment {
		return ""
	}
	return time.UnixMilli(int64(math.Floor(ms))).UTC().Format(layout)
}

func formatDate(ms float64) string { return formatMoment(ms, time.DateOnly) }

func formatMonth(months float64) string { return formatMoment(startOfMonth(months), "2006-01") }

func startOfMonth(months float64) float64 {
	const beyondRange = 4e6
	months = min(max(math.Round(months), -beyondRange), beyondRange)
	return float64(time.Date(1970, time.Month(1+months), 1, 0, 0, 0, 0, time.UTC).UnixMilli())
}

func formatWeek(ms float64) string {
	if formatDate(ms) == "" {
		return ""
	}
	year, week := time.UnixMilli(int64(ms)).UTC().ISOWeek()
	return fmt.Sprintf("%04d-W%02d", year, week)
}

func formatTime(ms float64) string {
	ms = math.Mod(math.Mod(math.Floor(ms), msPerDay)+msPerDay, msPerDay)
	return strings.TrimSuffix(formatMoment(ms, "15:04:05.999"), ":00")
}

func formatLocalDateTime(ms float64) string {
	if date := formatDate(ms); date != "" {
		return date + "T" + formatTime(ms)
	}
	return ""
}
