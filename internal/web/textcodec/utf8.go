// Package textcodec is https://encoding.spec.whatwg.org/: the standard's hooks that turn bytes into text, and TextDecoder.
// Legacy encodings are those of x/text. It may import dom and the packages below it.
package textcodec

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// UTF8 implements https://encoding.spec.whatwg.org/#utf-8-decode, which drops a byte order mark.
func UTF8(data []byte) string {
	return UTF8KeepBOM(bytes.TrimPrefix(data, []byte("\ufeff")))
}

// UTF8KeepBOM implements https://encoding.spec.whatwg.org/#utf-8-decode-without-bom.
func UTF8KeepBOM(data []byte) string { return decodeAll(unicode.UTF8.NewDecoder(), data) }

// Decode implements https://encoding.spec.whatwg.org/#decode. A byte order mark wins; then comes the first of
// the labels that names an encoding, and then UTF-8.
func Decode(data []byte, labels ...string) string {
	fallback := unicode.UTF8
	for _, label := range labels {
		if named, err := htmlindex.Get(label); err == nil {
			fallback = named
			break
		}
	}
	if bytes.HasPrefix(data, []byte("\ufeff")) {
		return UTF8(data) // BOMOverride would pass on what is not well formed
	}
	if fallback == unicode.UTF8 && utf8.Valid(data) { // as nearly every script is, and then it needs only a copy
		return string(data)
	}
	return decodeAll(unicode.BOMOverride(fallback.NewDecoder()), data)
}

func decodeAll(decoder transform.Transformer, data []byte) string {
	text, _, _ := transform.Bytes(decoder, data) // decoders replace what they cannot read, and never fail
	return string(text)
}

// IsomorphicDecode returns a character for each byte. https://infra.spec.whatwg.org/#isomorphic-decode
func IsomorphicDecode(data string) string {
	return decodeAll(charmap.ISO8859_1.NewDecoder(), []byte(data))
}

// IsomorphicEncode returns a byte for each character, and false if one is above U+00FF.
func IsomorphicEncode(text string) (string, bool) {
	data, err := charmap.ISO8859_1.NewEncoder().String(text)
	return data, err == nil
}
