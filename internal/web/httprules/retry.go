package httprules

import (
	"net/http"
	"strings"
	"time"
)

// RetryAfter reads the header of that name, which is a date or seconds. Some services give fractions of a second.
func RetryAfter(value string) (wait time.Duration, told bool) {
	if when, err := http.ParseTime(value); err == nil {
		return time.Until(when), true
	}
	wait, err := time.ParseDuration(value + "s")
	return wait, err == nil && strings.Trim(value, "0123456789.") == ""
}
