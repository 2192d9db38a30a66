package webcrypto

import (
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	_ "crypto/sha1" // for crypto.SHA1
	"math/big"

	"wraith/internal/web/dom"
)

// keyBits implements the standard's "get key length". It gives nil for an algorithm that takes any.
func keyBits(a *Algorithm) (*uint32, error) {
	k, err := newKey(a, false)
	switch {
	case err != nil || k.isSeed():
		return nil, err
	case k.Name == "HMAC" && a.Length == nil:
		return new(uint32(8 * k.hash().New().BlockSize())), nil
	case !k.isSecret():
		return nil, errUnsupported(a.Name)
	case a.Length == nil:
		return nil, errMissing("length")
	case k.isAES() && !validAES(int(*a.Length)) || *a.Length == 0 || *a.Length > 1<<20:
		return nil, errOperation("The key length is not valid.")
	}
	return a.Length, nil
}

func validAES(bits int) bool { return bits == 128 || bits == 192 || bits == 256 }

// Pair is a CryptoKeyPair.
type Pair struct{ PrivateKey, PublicKey *Key }

// Generate returns a *Key or a Pair.
func Generate(a *Algorithm, extractable bool, asked []string) (any, error) {
	k, err := newKey(a, extractable)
	switch {
	case err != nil:
		return nil, err
	case k.isSeed():
		return nil, errUnsupported(a.Name)
	case k.isSecret():
		bits, err := keyBits(a)
		if err != nil {
			return nil, err
		}
		k.secret = make([]byte, (*bits+7)/8)
		rand.Read(k.secret)
		return k, k.grant(asked, false)
	}
	k.Type = "private"
	if err = k.grant(asked, true); err == nil {
		k.pair, err = generatePrivate(k, a)
	}
	if err != nil {
		return nil, err
	}
	public := *k
	public.Type, public.Extractable, public.pair = "public", true, publicOf(k.pair)
	return Pair{k, &public}, public.grant(asked, true)
}

func generatePrivate(k *Key, a *Algorithm) (any, error) {
	switch {
	case k.isEC():
		curve, _ := curveNamed(k.NamedCurve) // checked by newKey
		return ecdsa.GenerateKey(curve, rand.Reader)
	case k.Name == "X25519":
		return ecdh.X25519().GenerateKey(rand.Reader)
	case k.Name == "Ed25519":
		_, private, err := ed25519.GenerateKey(rand.Reader)
		return private, err
	case a.ModulusLength == nil || a.PublicExponent == nil:
		return nil, dom.Throw("TypeError", "An RSA key needs a modulusLength and a publicExponent.")
	case *a.ModulusLength > maxModulusBits || new(big.Int).SetBytes(a.PublicExponent).Cmp(big.NewInt(65537)) != 0:
		return nil, errOperation("The modulus may have up to 8192 bits, and the public exponent must be 65537.")
	}
	return failed(rsa.GenerateKey(rand.Reader, int(*a.ModulusLength)))
}
