package webcrypto

import (
	"cmp"
	"crypto/rsa"
	"encoding/base64"
	"encoding/json"
	"errors"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// octets is bytes in base64url.
type octets []byte

func (o octets) MarshalText() ([]byte, error) { return base64.RawURLEncoding.AppendEncode(nil, o), nil }

func (o *octets) UnmarshalText(text []byte) (err error) {
	*o, err = base64.RawURLEncoding.AppendDecode(nil, text)
	return err
}

func (o octets) number() *big.Int { return new(big.Int).SetBytes(o) }

// jwk is https://www.rfc-editor.org/rfc/rfc7517.
type jwk struct {
	Alg    string   `json:"alg,omitempty"`
	Crv    string   `json:"crv,omitempty"`
	D      octets   `json:"d,omitempty"`
	DP     octets   `json:"dp,omitempty"`
	DQ     octets   `json:"dq,omitempty"`
	E      octets   `json:"e,omitempty"`
	Ext    *bool    `json:"ext"`
	K      octets   `json:"k,omitempty"`
	KeyOps []string `json:"key_ops"`
	Kty    string   `json:"kty"`
	N      octets   `json:"n,omitempty"`
	P      octets   `json:"p,omitempty"`
	Q      octets   `json:"q,omitempty"`
	QI     octets   `json:"qi,omitempty"`
	X      octets   `json:"x,omitempty"`
	Y      octets   `json:"y,omitempty"`
}

// jwkNames returns the members of a JWK that name the key's algorithm.
func (k *Key) jwkNames() (kty, crv, alg string) {
	bits := strings.TrimPrefix(k.Hash, "SHA-")
	switch k.Name {
	case "HMAC":
		return "oct", "", "HS" + bits
	case "RSASSA-PKCS1-v1_5":
		return "RSA", "", "RS" + bits
	case "RSA-PSS":
		return "RSA", "", "PS" + bits
	case "RSA-OAEP":
		return "RSA", "", strings.TrimSuffix("RSA-OAEP-"+bits, "-1")
	case "ECDSA", "ECDH":
		return "EC", k.NamedCurve, ""
	case "Ed25519":
		return "OKP", k.Name, k.Name
	case "X25519":
		return "OKP", k.Name, ""
	}
	return "oct", "", "A" + strconv.Itoa(8*len(k.secret)) + strings.TrimPrefix(k.Name, "AES-")
}

func (k *Key) toJWK() jwk {
	j := jwk{Ext: &k.Extractable, KeyOps: append([]string{}, k.Usages...), K: k.secret}
	j.Kty, j.Crv, j.Alg = k.jwkNames()
	if public, ok := publicOf(k.pair).(*rsa.PublicKey); ok {
		j.N, j.E = public.N.Bytes(), big.NewInt(int64(public.E)).Bytes()
	} else if j.X = rawBytes(publicOf(k.pair)); k.isEC() {
		j.X, j.Y = j.X[1:1+len(j.X)/2], j.X[1+len(j.X)/2:]
	}
	if private, ok := k.pair.(*rsa.PrivateKey); ok {
		j.D, j.P, j.Q = private.D.Bytes(), private.Primes[0].Bytes(), private.Primes[1].Bytes()
		j.DP, j.DQ, j.QI = private.Precomputed.Dp.Bytes(), private.Precomputed.Dq.Bytes(), private.Precomputed.Qinv.Bytes()
	} else if k.Type == "private" {
		j.D = rawBytes(k.pair)
	}
	return j
}

func (k *Key) readJWK(data []byte, asked []string) (err error) {
	var j jwk
	if err := json.Unmarshal(data, &j); err != nil {
		return err
	}
	if k.isSecret() {
		k.secret = j.K
	}
	if j.Alg == "EdDSA" {
		j.Alg = "Ed25519"
	}
	switch kty, crv, alg := k.jwkNames(); {
	case j.Kty != kty || j.Crv != crv || alg != "" && cmp.Or(j.Alg, alg) != alg:
		err = errors.New("the JWK is not one of this algorithm")
	case j.Ext != nil && !*j.Ext && k.Extractable,
		j.KeyOps != nil && slices.ContainsFunc(asked, func(usage string) bool { return !slices.Contains(j.KeyOps, usage) }):
		err = errors.New("the JWK does not allow what is asked of it")
	case k.isSecret():
	case k.isRSA():
		k.pair, err = j.rsaKey()
	case j.D != nil:
		k.pair, err = k.parsePrivate(j.D)
	case k.isEC():
		k.pair, err = k.parsePublic(slices.Concat([]byte{4}, j.X, j.Y))
	default:
		k.pair, err = k.parsePublic(j.X)
	}
	return err
}

func (j *jwk) rsaKey() (any, error) {
	if len(j.N) == 0 || len(j.E) == 0 || len(j.E) > 4 || len(j.N) > maxModulusBits/4 {
		return nil, errors.New("the JWK lacks a valid modulus or exponent")
	}
	public := rsa.PublicKey{N: j.N.number(), E: int(j.E.number().Int64())}
	if j.D == nil {
		return &public, nil
	}
	private := &rsa.PrivateKey{PublicKey: public, D: j.D.number(), Primes: []*big.Int{j.P.number(), j.Q.number()}}
	private.Precompute()
	return private, private.Validate()
}
