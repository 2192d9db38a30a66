package httprules

import "strings"

// IsRedirect implements https://fetch.spec.whatwg.org/#redirect-status.
func IsRedirect(status int) bool {
	return status >= 301 && status <= 303 || status == 307 || status == 308
}

// HasNullBody implements https://fetch.spec.whatwg.org/#null-body-status.
func HasNullBody(status int) bool {
	return status == 101 || status == 103 || status == 204 || status == 205 || status == 304
}

// ReferrerPolicy returns the last policy that the values of a header, or an attribute, name. It is "" if they name none.
func ReferrerPolicy(lists ...string) (policy string) {
	for token := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		switch token = strings.ToLower(strings.TrimSpace(token)); token {
		case "no-referrer", "no-referrer-when-downgrade", "same-origin", "origin", "strict-origin",
			"origin-when-cross-origin", "strict-origin-when-cross-origin", "unsafe-url":
			policy = token
		}
	}
	return policy
}
