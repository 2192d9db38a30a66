// Package fetch is the API of https://fetch.spec.whatwg.org/: headers, requests, responses and their bodies. CORS,
// cookies, redirects and the cache are the host's. It may import engine, dom, eventloop, fileapi and the web's formats.
package fetch

import (
	"maps"
	"net/textproto"
	"slices"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/dom"
	"wraith/internal/web/httprules"
	"wraith/internal/web/mimetype"
	"wraith/internal/web/textcodec"
	"wraith/internal/web/urlencoded"
)

// Guard says which changes a Headers allows. https://fetch.spec.whatwg.org/#concept-headers-guard
type Guard uint8

// The guards.
const (
	NoGuard Guard = iota
	Immutable
	RequestGuard
	NoCORSGuard
	ResponseGuard
)

// Headers is https://fetch.spec.whatwg.org/#headers-class. Its names are in lower case, and its values have a
// character for each byte.
type Headers struct {
	Guard  Guard
	values map[string][]string
	sorted []urlencoded.Pair // kept for iteration, until a change
}

func typeError(format string, args ...any) error { return dom.Throw("TypeError", format, args...) }

// headersFrom reads the header of a response.
func headersFrom(header engine.Header) *Headers {
	h := &Headers{Guard: Immutable, values: make(map[string][]string, len(header))}
	for name, values := range header {
		for _, value := range values {
			h.add(strings.ToLower(name), textcodec.IsomorphicDecode(value))
		}
	}
	return h
}

// wire returns the header to send.
func (h *Headers) wire() engine.Header {
	header := make(engine.Header, len(h.values))
	for _, pair := range h.Sorted() {
		value, _ := textcodec.IsomorphicEncode(pair.Value) // checked when it was added
		header[textproto.CanonicalMIMEHeaderKey(pair.Name)] = []string{value}
	}
	return header
}

func (h *Headers) clone() *Headers { return &Headers{Guard: h.Guard, values: maps.Clone(h.values)} }

func (h *Headers) add(name, value string) { h.put(name, append(slices.Clip(h.values[name]), value)) }

func (h *Headers) put(name string, values []string) {
	if h.values == nil {
		h.values = map[string][]string{}
	}
	if h.values[name], h.sorted = values, nil; values == nil {
		delete(h.values, name)
	}
}

func lowerName(name string) (string, error) {
	if !mimetype.IsToken(name) {
		return "", typeError("'%s' is not a valid HTTP header field name.", name)
	}
	return strings.ToLower(name), nil
}

// change validates a header, and then calls apply unless the guard drops it.
func (h *Headers) change(name, value string, apply func(name, value string)) error {
	name, err := lowerName(name)
	value = strings.Trim(value, mimetype.Whitespace)
	switch {
	case err != nil:
		return err
	case strings.ContainsFunc(value, func(c rune) bool { return c == 0 || c == '\n' || c == '\r' || c > 0xff }):
		return typeError("The value of '%s' is not a valid HTTP header field value.", name)
	case h.Guard == Immutable:
		return typeError("Headers are immutable")
	case h.Guard == RequestGuard && httprules.IsForbiddenHeader(textproto.CanonicalMIMEHeaderKey(name), value):
	case h.Guard == ResponseGuard && (name == "set-cookie" || name == "set-cookie2"):
	default:
		before := h.values[name]
		if apply(name, value); h.Guard == NoCORSGuard && h.values[name] != nil && !safeWithoutCORS(name, h.Value(name)) {
			h.put(name, before)
		}
	}
	return nil
}

// Append adds a value.
func (h *Headers) Append(name, value string) error { return h.change(name, value, h.add) }

// Set replaces the values of a name.
func (h *Headers) Set(name, value string) error {
	return h.change(name, value, func(name, value string) { h.put(name, []string{value}) })
}

// Delete removes the values of a name.
func (h *Headers) Delete(name string) error {
	return h.change(name, "", func(name, _ string) { h.put(name, nil) })
}

// Has reports whether a name has a value.
func (h *Headers) Has(name string) (bool, error) {
	name, err := lowerName(name)
	return h.values[name] != nil, err
}

// Get returns the combined values of a name, or nil.
func (h *Headers) Get(name string) (*string, error) {
	if has, err := h.Has(name); !has {
		return nil, err
	}
	return new(h.Value(strings.ToLower(name))), nil
}

// Value returns the combined values of a name in lower case, or "".
func (h *Headers) Value(name string) string { return strings.Join(h.values[name], ", ") }

// GetSetCookie returns the values of Set-Cookie, which only a script can have put there.
func (h *Headers) GetSetCookie() []string { return h.values["set-cookie"] }

// MIMEType returns the type that Content-Type gives.
func (h *Headers) MIMEType() (mimetype.Type, bool) { return mimetype.Extract(h.values["content-type"]) }

// Sorted implements https://fetch.spec.whatwg.org/#concept-header-list-sort-and-combine.
func (h *Headers) Sorted() []urlencoded.Pair {
	if h.sorted != nil {
		return h.sorted
	}
	for _, name := range slices.Sorted(maps.Keys(h.values)) {
		values := h.values[name]
		if name != "set-cookie" {
			values = []string{h.Value(name)}
		}
		for _, value := range values {
			h.sorted = append(h.sorted, urlencoded.Pair{Name: name, Value: value})
		}
	}
	return h.sorted
}

// Fill appends pairs.
func (h *Headers) Fill(pairs []urlencoded.Pair) error {
	for _, pair := range pairs {
		if err := h.Append(pair.Name, pair.Value); err != nil {
			return err
		}
	}
	return nil
}

// DefaultContentType gives the type of a body to headers that have none.
func (h *Headers) DefaultContentType(contentType string) error {
	if contentType == "" || h.values["content-type"] != nil {
		return nil
	}
	return h.Append("content-type", contentType)
}

// https://fetch.spec.whatwg.org/#no-cors-safelisted-request-header
func safeWithoutCORS(name, value string) bool {
	return name != "range" && httprules.IsSafelistedHeader(textproto.CanonicalMIMEHeaderKey(name), value)
}
