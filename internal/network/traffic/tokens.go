package traffic

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// minTokenBytes tells a credential from an ordinary value under a name that may mean either, such as "key" or "code".
const minTokenBytes = 16

// isToken reports whether the value of a parameter or a member would let its reader act as the user.
func isToken(name, value string) bool {
	if strings.HasPrefix(value, "eyJ") && strings.Count(value, ".") >= 2 { // a JSON Web Token
		return true
	}
	name = strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return r
	}, strings.ToLower(name))
	has := func(test func(string, string) bool, words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return test(name, word) })
	}
	switch {
	case slices.Contains([]string{"", Hidden, "0", "1", "true", "false", "null", "undefined"}, value):
		return false
	// These sign nobody in, and http_request needs them.
	case has(strings.Contains, "csrf", "xsrf", "authenticity", "verificationtoken"),
		has(strings.HasSuffix, "pagetoken", "pagingtoken", "paginationtoken", "nexttoken", "prevtoken", "previoustoken", "cursortoken",
			"continuationtoken", "resumptiontoken", "scrolltoken", "skiptoken", "deltatoken", "synctoken"):
		return false
	case has(strings.HasSuffix, "token", "secret", "apikey", "accesskey", "accesskeyid", "privatekey", "subscriptionkey", "signature", "credential",
		"password", "passwd", "authorization", "sessionid", "sessid", "codeverifier", "assertion", "samlresponse"):
		return true
	}
	return slices.Contains([]string{"sig", "jwt", "pwd", "hmac", "otp"}, name) ||
		len(value) >= minTokenBytes && slices.Contains([]string{"key", "code", "auth", "ticket", "sid", "session", "sessionkey", "authkey"}, name)
}

// MaskURLs hides the credentials in the URLs of a text: in a query or a fragment, and in a URL that is a value of another.
func MaskURLs(text string) string { return maskNested(maskPlain(text)) }

func maskPlain(text string) string  { return maskParameters(text, "=", "&", "?", "#", ";", `\u0026`) }
func maskNested(text string) string { return maskParameters(text, "%3D", "%26", "%3F", "%23") }

// queries finds what is a query or a fragment by its place: after a path, or at the start of a string. Code has
// the same punctuation, as in a&&b.token===c.
var queries = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:/[^\s"'<>?#(){}=]*[?#=]|["'\x60][\w.-]*[?#]|["'\x60]&)[^\s"'<>]*`)
})

func maskParameters(text, equals string, separators ...string) string {
	var out strings.Builder
	done := 0
	for at := 0; ; {
		i := strings.Index(text[at:], equals)
		if i < 0 {
			break
		}
		name, isParameter := nameBefore(text[at:at+i], separators)
		if at += i + len(equals); !isParameter {
			continue
		}
		end := at
		for end < len(text) && text[end] > ' ' && !strings.ContainsRune(`"'<>\&#?;`, rune(text[end])) &&
			!strings.HasPrefix(text[end:], separators[0]) && !strings.HasPrefix(text[end:], separators[1]) {
			end++
		}
		// A text may be masked twice, and a vault's secret keeps its own mark.
		if value := text[at:end]; isToken(name, value) && value[0] != '[' {
			out.WriteString(text[done:at] + Hidden)
			done, at = end, end
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// nameBefore returns the name that a text ends in, and whether one of the separators leads to it.
func nameBefore(text string, separators []string) (name string, found bool) {
	for start := len(text); start > 0; start-- {
		if slices.ContainsFunc(separators, func(separator string) bool { return strings.HasSuffix(text[:start], separator) }) {
			return text[start:], true
		}
		if c := text[start-1]; (c|0x20 < 'a' || c|0x20 > 'z') && (c < '0' || c > '9') && c != '-' && c != '_' && c != '.' {
			break
		}
	}
	return "", false
}

// maskMembers hides the credentials among the members of the JSON in a text.
func maskMembers(text string) string {
	var out strings.Builder
	done := 0
	for at := 0; ; {
		i := strings.Index(text[at:], `":`)
		if i < 0 {
			return out.String() + text[done:]
		}
		name, isMember := nameBefore(text[at:at+i], []string{`"`})
		at += i + len(`":`)
		rest, isString := strings.CutPrefix(strings.TrimLeft(text[at:], " "), `"`)
		if !isMember || !isString {
			continue
		}
		// Translations have such names too, with words for values.
		if value, _, _ := strings.Cut(rest, `"`); len(value) >= minTokenBytes && !strings.Contains(strings.TrimPrefix(value, "Bearer "), " ") &&
			name != "key" && name != "code" && isToken(name, value) {
			start := len(text) - len(rest)
			out.WriteString(text[done:start] + Hidden)
			done, at = start+len(value), start+len(value)
		}
	}
}

// MaskRequestBody hides the passwords and tokens in the body of a request.
func MaskRequestBody(body string) string {
	for _, field := range passwordFields() {
		body = field.ReplaceAllString(body, "${1}"+Hidden+"${2}")
	}
	return maskMembers(MaskURLs("?" + body)[1:])
}

// MaskResponseBody hides the tokens in the text of the response, unless the agent made the request, and has seen that.
func (e Exchange) MaskResponseBody(body string) string {
	if e.Kind == Direct {
		return body
	}
	if !strings.ContainsAny(strings.TrimSpace(body), " \n\"'<({") { // a form, or one URL
		return MaskURLs("?" + body)[1:]
	}
	return maskMembers(maskNested(queries().ReplaceAllStringFunc(body, maskPlain)))
}
