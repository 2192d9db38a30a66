package traffic

import (
	"net/http"
	"slices"
	"strings"

	"wraith/internal/engine"
)

// Hidden stands for a secret.
const Hidden = "(hidden)"

// masked copies a header without the values that would let their reader act as the user.
func masked(header engine.Header) engine.Header {
	copied := engine.Header(http.Header(header).Clone())
	for name, values := range copied {
		if !isCredential(name) {
			continue
		}
		for i, value := range values {
			values[i] = maskValue(name, value)
		}
	}
	return copied
}

func isCredential(name string) bool {
	switch name {
	case "Cookie", "Set-Cookie", "Authorization", "Proxy-Authorization":
		return true
	}
	name = strings.ToLower(name)
	// A token against forged requests signs nobody in, and http_request needs it.
	if strings.Contains(name, "csrf") || strings.Contains(name, "xsrf") || name == "idempotency-key" {
		return false
	}
	return slices.ContainsFunc([]string{"-key", "apikey", "token", "secret", "authorization"}, func(end string) bool { return strings.HasSuffix(name, end) })
}

// maskValue keeps the names of cookies and the scheme of an authorization, which say how a site signs in.
func maskValue(name, value string) string {
	switch name {
	case "Cookie":
		pairs := strings.Split(value, "; ")
		for i, pair := range pairs {
			pairs[i] = pair[:strings.IndexByte(pair, '=')+1] + Hidden
		}
		return strings.Join(pairs, "; ")
	case "Authorization", "Proxy-Authorization":
		scheme, _, _ := strings.Cut(value, " ")
		if slices.Contains([]string{"basic", "bearer", "digest", "token", "negotiate"}, strings.ToLower(scheme)) {
			return scheme + " " + Hidden
		}
	}
	return Hidden
}
