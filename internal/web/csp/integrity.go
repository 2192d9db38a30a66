package csp

import (
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"slices"
	"strings"

	"wraith/internal/web/ascii"
)

// MatchesIntegrity implements https://w3c.github.io/webappsec-subresource-integrity/#does-response-match-metadatalist.
func MatchesIntegrity(data []byte, metadata string) bool {
	listed := map[string][]string{}
	for _, item := range ascii.Fields(metadata) {
		item, _, _ = strings.Cut(item, "?")
		if algorithm, digest, ok := strings.Cut(item, "-"); ok {
			algorithm = ascii.Lower(algorithm)
			listed[algorithm] = append(listed[algorithm], digest)
		}
	}
	for _, strongest := range [...]string{"sha512", "sha384", "sha256"} {
		if listed[strongest] != nil {
			actual := digestOf(strongest, data)
			return slices.ContainsFunc(listed[strongest], func(digest string) bool { return sameDigest(digest, actual) })
		}
	}
	return true
}

func isHashName(name string) bool { return name == "sha256" || name == "sha384" || name == "sha512" }

func digestOf(algorithm string, data []byte) string {
	var sum []byte
	switch algorithm {
	case "sha256":
		sum = new(sha256.Sum256(data))[:]
	case "sha384":
		sum = new(sha512.Sum384(data))[:]
	case "sha512":
		sum = new(sha512.Sum512(data))[:]
	}
	return base64.StdEncoding.EncodeToString(sum)
}

// sameDigest takes base64 in either alphabet, with or without padding.
func sameDigest(a, b string) bool {
	plain := func(digest string) string {
		return strings.ReplaceAll(strings.ReplaceAll(strings.TrimRight(digest, "="), "-", "+"), "_", "/")
	}
	return plain(a) != "" && plain(a) == plain(b)
}
