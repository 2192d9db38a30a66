// Package encodingapi binds https://encoding.spec.whatwg.org/#api, atob and btoa. It may import idl, settings, js and
// textcodec.
package encodingapi

import (
	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/bindings/settings"
	"wraith/internal/web/js"
	"wraith/internal/web/textcodec"
)

// https://html.spec.whatwg.org/#atob
var _ = settings.Members(func() []idl.Member {
	return []idl.Member{idl.Method("atob", textcodec.Atob), idl.Method("btoa", textcodec.Btoa)}
})

// https://encoding.spec.whatwg.org/#interface-textdecoder
var _ = idl.Interface[*textcodec.Decoder]("TextDecoder", "", func() []idl.Member {
	return []idl.Member{
		idl.Constructor(func(label string, options struct{ Fatal, IgnoreBOM bool }) (*textcodec.Decoder, error) {
			return textcodec.NewDecoder(label, options.Fatal, options.IgnoreBOM)
		}).Args("=utf-8"),
		idl.Fields[*textcodec.Decoder](),
		idl.Method("decode", func(d *textcodec.Decoder, input js.Value, options struct{ Stream bool }) (string, error) {
			data, ok := input.Bytes()
			if !ok && !input.IsUndefined() {
				return "", js.TypeError.With("Failed to execute 'decode' on 'TextDecoder': parameter 1 is not of type 'ArrayBuffer'.")
			}
			return d.Decode(data, options.Stream)
		}).Args("optional"),
	}
}).InWorkers()

type encoder struct{ Wrapper any }

type encoded struct{ Read, Written int }

// https://encoding.spec.whatwg.org/#interface-textencoder
var _ = idl.Interface[*encoder]("TextEncoder", "", func() []idl.Member {
	return []idl.Member{
		idl.Constructor(func() *encoder { return &encoder{} }),
		settings.Fixed("encoding", "utf-8"),
		idl.Method("encode", func(_ *encoder, text string) idl.Uint8Array { return []byte(text) }).Args("optional usv"),
		idl.Method("encodeInto", func(_ *encoder, text string, destination js.Value) (result encoded, err error) {
			if destination.Kind() != js.TypedArray || destination.ElementType() != js.Uint8 {
				return result, js.TypeError.With("Failed to execute 'encodeInto' on 'TextEncoder': parameter 2 is not of type 'Uint8Array'.")
			}
			memory, _ := destination.Bytes()
			result.Read, result.Written = textcodec.EncodeInto(text, memory)
			return result, nil
		}).Args("usv"),
	}
}).InWorkers()
