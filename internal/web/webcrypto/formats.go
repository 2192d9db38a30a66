package webcrypto

import (
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"errors"

	"wraith/internal/web/dom"
)

// Import implements importKey. The data of a "jwk" is JSON.
func Import(format string, data []byte, a *Algorithm, extractable bool, asked []string) (*Key, error) {
	k, err := newKey(a, extractable)
	switch {
	case err != nil:
		return nil, err
	case k.isSeed() && extractable:
		return nil, dom.Throw("SyntaxError", "A key to derive others from cannot be extractable.")
	case format == "raw" && k.isSecret():
		k.secret = data
	case format == "jwk" && !k.isSeed():
		err = k.readJWK(data, asked)
	case k.isSecret() || format == "raw" && k.isRSA():
		return nil, errUnsupported(format)
	case format == "raw":
		k.pair, err = k.parsePublic(data)
	case format == "spki":
		k.pair, err = x509.ParsePKIXPublicKey(data)
	default:
		k.pair, err = x509.ParsePKCS8PrivateKey(data)
	}
	if err != nil {
		return nil, errData(err)
	}
	if !k.fitsAlgorithm() {
		return nil, errData("The key's data does not fit its algorithm.")
	}
	if _, isPrivate := k.pair.(privateKey); isPrivate {
		k.Type = "private"
	} else if k.pair != nil {
		k.Type = "public"
	}
	return k, k.grant(asked, false)
}

func (k *Key) fitsAlgorithm() bool {
	switch public := publicOf(k.pair).(type) {
	case *rsa.PublicKey:
		return k.isRSA() && public.N.BitLen() <= 2*maxModulusBits
	case *ecdsa.PublicKey:
		return public.Params().Name == k.NamedCurve
	case ed25519.PublicKey:
		return k.Name == "Ed25519" && len(public) == ed25519.PublicKeySize
	case *ecdh.PublicKey:
		return k.Name == "X25519"
	}
	return k.isSeed() || k.Name == "HMAC" && len(k.secret) > 0 || k.isAES() && validAES(8*len(k.secret))
}

func (k *Key) parsePublic(data []byte) (any, error) {
	switch k.Name {
	case "Ed25519":
		return ed25519.PublicKey(data), nil
	case "X25519":
		return ecdh.X25519().NewPublicKey(data)
	}
	curve, _ := curveNamed(k.NamedCurve) // checked by newKey
	return ecdsa.ParseUncompressedPublicKey(curve, data)
}

func (k *Key) parsePrivate(data []byte) (any, error) {
	switch {
	case k.Name == "X25519":
		return ecdh.X25519().NewPrivateKey(data)
	case k.isEC():
		curve, _ := curveNamed(k.NamedCurve) // checked by newKey
		return ecdsa.ParseRawPrivateKey(curve, data)
	case len(data) != ed25519.SeedSize:
		return nil, errors.New("the private key has the wrong length")
	}
	return ed25519.NewKeyFromSeed(data), nil
}

// rawBytes returns an elliptic curve's key as bare bytes.
func rawBytes(key any) (data []byte) {
	switch key := key.(type) {
	case ed25519.PublicKey:
		return key
	case ed25519.PrivateKey:
		return key.Seed()
	case interface{ Bytes() []byte }:
		return key.Bytes()
	case interface{ Bytes() ([]byte, error) }:
		data, _ = key.Bytes() // its curve is one of NIST's
	}
	return data
}

// Export implements exportKey. The result for "jwk" is JSON.
func (k *Key) Export(format string) ([]byte, error) {
	if !k.Extractable {
		return nil, errAccess("The key is not extractable.")
	}
	return k.Encode(format)
}

// NativeFormat names the format that holds all of the key.
func (k *Key) NativeFormat() string {
	switch k.Type {
	case "public":
		return "spki"
	case "private":
		return "pkcs8"
	}
	return "raw"
}

// Encode is Export for the browser's own use, which a key cannot refuse.
func (k *Key) Encode(format string) ([]byte, error) {
	switch {
	case format == "jwk":
		return json.Marshal(k.toJWK())
	case format == "raw" && k.Type == "public" && !k.isRSA():
		return rawBytes(k.pair), nil
	case format != k.NativeFormat():
		return nil, errAccess("Such a key cannot be exported in this format.")
	case format == "spki":
		return failed(x509.MarshalPKIXPublicKey(k.pair))
	case format == "pkcs8":
		return failed(x509.MarshalPKCS8PrivateKey(k.pair))
	}
	return k.secret, nil
}
