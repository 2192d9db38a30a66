// Package httprules says what the Fetch standard makes of methods, headers and statuses. A page applies these rules so
// that scripts see their effect, and the host again because it does not trust the page. Header names are in canonical
// form. It imports only mimetype.
package httprules

import (
	"slices"
	"strings"

	"wraith/internal/web/mimetype"
)

// IsForbiddenMethod implements https://fetch.spec.whatwg.org/#forbidden-method.
func IsForbiddenMethod(method string) bool {
	method = strings.ToUpper(method)
	return method == "CONNECT" || method == "TRACE" || method == "TRACK"
}

// IsSafelistedMethod implements https://fetch.spec.whatwg.org/#cors-safelisted-method.
func IsSafelistedMethod(method string) bool {
	return method == "GET" || method == "HEAD" || method == "POST"
}

// IsSafeMethod reports whether a request only reads: https://www.rfc-editor.org/rfc/rfc9110#name-safe-methods.
func IsSafeMethod(method string) bool {
	return method == "GET" || method == "HEAD" || method == "OPTIONS"
}

// IsTransportHeader reports whether a header is the connection's to set.
func IsTransportHeader(name string) bool {
	switch name {
	case "Accept-Encoding", "Connection", "Content-Length", "Expect", "Host", "Keep-Alive", "Te", "Trailer", "Transfer-Encoding", "Upgrade":
		return true
	}
	return false
}

// IsForbiddenHeader implements https://fetch.spec.whatwg.org/#forbidden-request-header.
func IsForbiddenHeader(name, value string) bool {
	switch name {
	case "Accept-Charset", "Access-Control-Request-Headers", "Access-Control-Request-Method", "Cookie", "Cookie2",
		"Date", "Dnt", "Origin", "Referer", "Set-Cookie", "Via":
		return true
	case "X-Http-Method", "X-Http-Method-Override", "X-Method-Override":
		return slices.ContainsFunc(mimetype.SplitHeader(value), IsForbiddenMethod)
	}
	return IsTransportHeader(name) || strings.HasPrefix(name, "Proxy-") || strings.HasPrefix(name, "Sec-")
}

// IsSafelistedHeader implements https://fetch.spec.whatwg.org/#cors-safelisted-request-header.
func IsSafelistedHeader(name, value string) bool {
	if len(value) > 128 {
		return false
	}
	hasUnsafeByte := strings.ContainsFunc(value, func(c rune) bool {
		return c < ' ' && c != '\t' || c == 0x7f || strings.ContainsRune(`"():<>?@[\]{}`, c)
	})
	switch name {
	case "Accept":
		return !hasUnsafeByte
	case "Accept-Language", "Content-Language":
		return strings.Trim(strings.ToLower(value), "0123456789abcdefghijklmnopqrstuvwxyz *,-.;=") == ""
	case "Content-Type":
		parsed, _ := mimetype.Parse(value)
		return !hasUnsafeByte && slices.Contains([]string{"application/x-www-form-urlencoded", "multipart/form-data", "text/plain"}, parsed.Essence)
	case "Range":
		span, isBytes := strings.CutPrefix(value, "bytes=")
		first, last, isSpan := strings.Cut(span, "-")
		return isBytes && isSpan && first != "" && strings.Trim(first+last, "0123456789") == ""
	}
	return false
}
