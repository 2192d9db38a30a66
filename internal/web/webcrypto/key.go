// Package webcrypto is https://w3c.github.io/webcrypto/ on Go's cryptography. Its functions may run on any goroutine. It
// may import ascii and dom.
package webcrypto

import (
	"crypto"
	"crypto/elliptic"
	"crypto/rsa"
	_ "crypto/sha1" // for crypto.SHA1
	"math/big"
	"slices"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
)

// maxModulusBits and maxIterations keep one call from taking minutes.
const (
	maxModulusBits = 8192
	maxIterations  = 20_000_000
)

// Algorithm holds the members of all of the standard's dictionaries of parameters.
type Algorithm struct {
	Name string `idl:"required"`
	Hash string `js:"-"`

	Length, TagLength, SaltLength, Iterations, ModulusLength *uint32 `idl:"enforce"`
	IV                                                       []byte
	AdditionalData, Counter, Salt, Info, Label               []byte
	PublicExponent                                           []byte
	NamedCurve                                               string
	Public                                                   *Key
}

// Key is a CryptoKey. It never changes.
type Key struct {
	Type        string // "secret", "public" or "private"
	Extractable bool
	Usages      []string
	// Name is that of its algorithm.
	Name, Hash, NamedCurve string

	secret []byte
	pair   any // a public or private key of Go's
}

// usages lists what an algorithm's secret or private keys are for, and what its public keys are for.
func usages(name string) (private, public string, known bool) {
	switch name {
	case "AES-GCM", "AES-CBC", "AES-CTR":
		return "encrypt decrypt wrapKey unwrapKey", "", true
	case "AES-KW":
		return "wrapKey unwrapKey", "", true
	case "HMAC":
		return "sign verify", "", true
	case "PBKDF2", "HKDF", "ECDH", "X25519":
		return "deriveKey deriveBits", "", true
	case "RSASSA-PKCS1-v1_5", "RSA-PSS", "ECDSA", "Ed25519":
		return "sign", "verify", true
	case "RSA-OAEP":
		return "decrypt unwrapKey", "encrypt wrapKey", true
	}
	return "", "", false
}

// Normalize returns the registered spelling of an algorithm's name.
func Normalize(name string) (string, error) {
	for known := range strings.FieldsSeq(`SHA-1 SHA-256 SHA-384 SHA-512 AES-GCM AES-CBC AES-CTR AES-KW HMAC PBKDF2 HKDF ECDH X25519
		RSASSA-PKCS1-v1_5 RSA-PSS RSA-OAEP ECDSA Ed25519`) {
		if ascii.EqualFold(known, name) {
			return known, nil
		}
	}
	return "", errUnsupported(name)
}

func errUnsupported(what string) error {
	return dom.Throw("NotSupportedError", "'%s' is not supported here.", what)
}
func errMissing(member string) error {
	return dom.Throw("TypeError", "The algorithm lacks the member '%s'.", member)
}
func errOperation(cause any) error   { return dom.Throw("OperationError", "%v", cause) }
func errData(cause any) error        { return dom.Throw("DataError", "%v", cause) }
func errAccess(message string) error { return dom.Throw("InvalidAccessError", "%s", message) }

func failed[T any](result T, err error) (T, error) {
	if err != nil {
		err = errOperation(err)
	}
	return result, err
}

func hashNamed(name string) (crypto.Hash, error) {
	for _, hash := range []crypto.Hash{crypto.SHA1, crypto.SHA256, crypto.SHA384, crypto.SHA512} {
		if hash.String() == name {
			return hash, nil
		}
	}
	if name == "" {
		return 0, errMissing("hash")
	}
	return 0, errUnsupported(name)
}

func curveNamed(name string) (elliptic.Curve, error) {
	switch name {
	case "P-256":
		return elliptic.P256(), nil
	case "P-384":
		return elliptic.P384(), nil
	case "P-521":
		return elliptic.P521(), nil
	case "":
		return nil, errMissing("namedCurve")
	}
	return nil, errUnsupported(name)
}

func (k *Key) isAES() bool { return strings.HasPrefix(k.Name, "AES") }
func (k *Key) isRSA() bool { return strings.HasPrefix(k.Name, "RSA") }
func (k *Key) isEC() bool  { return strings.HasPrefix(k.Name, "EC") }

// isSeed reports whether the key is one that others are derived from, and that has no length.
func (k *Key) isSeed() bool   { return k.Name == "PBKDF2" || k.Name == "HKDF" }
func (k *Key) isSecret() bool { return k.isAES() || k.isSeed() || k.Name == "HMAC" }

func (k *Key) hash() crypto.Hash {
	hash, _ := hashNamed(k.Hash) // checked by newKey
	return hash
}

// newKey returns a key without its material.
func newKey(a *Algorithm, extractable bool) (k *Key, err error) {
	k = &Key{Type: "secret", Name: a.Name, Extractable: extractable}
	switch _, _, known := usages(a.Name); {
	case !known:
		err = errUnsupported(a.Name)
	case k.isRSA() || k.Name == "HMAC":
		k.Hash = a.Hash
		_, err = hashNamed(a.Hash)
	case k.isEC():
		k.NamedCurve = a.NamedCurve
		_, err = curveNamed(a.NamedCurve)
	}
	return k, err
}

// grant gives the key those of the usages that fit it. The others are an error, unless they fit the rest of its pair.
func (k *Key) grant(asked []string, inPair bool) error {
	own, other, _ := usages(k.Name)
	if k.Type == "public" {
		own, other = other, own
	}
	for _, usage := range asked {
		if !slices.Contains(strings.Fields(own), usage) && (!inPair || !slices.Contains(strings.Fields(other), usage)) {
			return dom.Throw("SyntaxError", "Such a key cannot be used to %s.", usage)
		}
	}
	k.Usages = slices.DeleteFunc(strings.Fields(own), func(usage string) bool { return !slices.Contains(asked, usage) })
	if len(k.Usages) == 0 && k.Type != "public" {
		return dom.Throw("SyntaxError", "Usages cannot be empty when creating a key.")
	}
	return nil
}

// Allows checks that a key may be put to a use with an algorithm.
func (k *Key) Allows(a *Algorithm, usage string) error {
	if k.Name != a.Name {
		return errAccess("The key is not one of this algorithm.")
	}
	if !slices.Contains(k.Usages, usage) {
		return errAccess("The key's usages do not permit this operation.")
	}
	return nil
}

// Description is a KeyAlgorithm.
type Description struct {
	Name           string
	Hash           *Description `idl:"optional"`
	Length         int          `idl:"optional"`
	ModulusLength  int          `idl:"optional"`
	NamedCurve     string       `idl:"optional"`
	PublicExponent []byte       `js:"-"`
}

// Describe returns the key's algorithm.
func (k *Key) Describe() Description {
	d := Description{Name: k.Name, NamedCurve: k.NamedCurve}
	if k.Hash != "" {
		d.Hash = &Description{Name: k.Hash}
	}
	if public, ok := publicOf(k.pair).(*rsa.PublicKey); ok {
		d.ModulusLength, d.PublicExponent = public.N.BitLen(), big.NewInt(int64(public.E)).Bytes()
	} else if !k.isSeed() {
		d.Length = 8 * len(k.secret)
	}
	return d
}

type privateKey interface{ Public() crypto.PublicKey }

func publicOf(key any) any {
	if private, ok := key.(privateKey); ok {
		return private.Public()
	}
	return key
}
