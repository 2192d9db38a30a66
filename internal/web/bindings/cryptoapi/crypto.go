// Package cryptoapi binds https://w3c.github.io/webcrypto/. It may import idl, settings, cloneapi and the packages below
// page.
package cryptoapi

import (
	"crypto/rand"

	"github.com/google/uuid"

	"wraith/internal/web/bindings/cloneapi"
	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/bindings/settings"
	"wraith/internal/web/dom"
	"wraith/internal/web/js"
	"wraith/internal/web/webcrypto"
)

type source struct{ Wrapper any }

var _ = settings.Members(func() []idl.Member {
	return []idl.Member{idl.Getter("crypto", func() *source { return &source{} }).SameObject()}
})

// https://w3c.github.io/webcrypto/#crypto-interface
var _ = idl.Interface[*source]("Crypto", "", func() []idl.Member {
	return []idl.Member{
		idl.Method("getRandomValues", getRandomValues),
		idl.Method("randomUUID", uuid.NewString),
		settings.SecureOnly("subtle", func(*idl.Realm) *subtle { return &subtle{} }),
	}
}).InWorkers()

func getRandomValues(_ *source, array js.Value) (js.Value, error) {
	memory, isBuffer := array.Bytes()
	switch {
	case !isBuffer || array.Kind() == js.ArrayBuffer:
		return js.Undefined, js.TypeError.With("Failed to execute 'getRandomValues' on 'Crypto': parameter 1 is not of type 'ArrayBufferView'.")
	case array.Kind() == js.DataView || array.ElementType() >= js.Float16:
		return js.Undefined, dom.Throw("TypeMismatchError", "The view is not an array of integers.")
	case len(memory) > 65536:
		return js.Undefined, dom.Throw("QuotaExceededError", "The view's byte length (%d) exceeds 65536.", len(memory))
	}
	rand.Read(memory)
	return array, nil
}

// https://w3c.github.io/webcrypto/#cryptokey-interface
var _ = idl.Interface[*webcrypto.Key]("CryptoKey", "", func() []idl.Member {
	type key = *webcrypto.Key
	return []idl.Member{
		idl.Getter("type", func(k key) string { return k.Type }),
		idl.Getter("extractable", func(k key) bool { return k.Extractable }),
		idl.Getter("usages", func(k key) []string { return k.Usages }).SameObject(),
		idl.Getter("algorithm", func(r *idl.Realm, k key) js.Value {
			description := k.Describe()
			object := r.Value(description)
			if description.PublicExponent != nil {
				r.JS.Put(object, "publicExponent", r.JS.NewUint8Array(description.PublicExponent))
			}
			return object
		}).SameObject(),
	}
}).InWorkers()

// keyFields are the arguments of importKey.
type keyFields struct {
	Format, Name, Hash, NamedCurve string
	Data                           []byte
	Extractable                    bool
	Usages                         []string
}

var _ = cloneapi.Serializable("CryptoKey",
	func(k *webcrypto.Key) keyFields {
		data, _ := k.Encode(k.NativeFormat()) // which every key has
		return keyFields{k.NativeFormat(), k.Name, k.Hash, k.NamedCurve, data, k.Extractable, k.Usages}
	},
	func(f keyFields) (*webcrypto.Key, error) {
		return webcrypto.Import(f.Format, f.Data, &webcrypto.Algorithm{Name: f.Name, Hash: f.Hash, NamedCurve: f.NamedCurve}, f.Extractable, f.Usages)
	})
