package traffic

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"wraith/internal/engine"
	"wraith/internal/web/mimetype"
	"wraith/internal/web/textcodec"
)

func essenceOf(header engine.Header) string {
	kind, _ := mimetype.Extract(header["Content-Type"])
	return kind.Essence
}

// IsHTML reports whether the response is an HTML document.
func (e Exchange) IsHTML() bool { return essenceOf(e.ResponseHeader) == "text/html" }

// Result says in a few words what came of the request.
func (e Exchange) Result() string {
	switch {
	case e.Failure != "":
		return fmt.Sprintf("(%s) failed: %s", e.Kind, e.Failure)
	case e.Status == 0:
		return fmt.Sprintf("(%s) pending", e.Kind)
	}
	text := strings.TrimSpace(fmt.Sprintf("(%s) %d %s", e.Kind, e.Status, essenceOf(e.ResponseHeader)))
	if e.ResponseBody != nil {
		text += fmt.Sprintf(", %d bytes", len(e.ResponseBody))
	}
	if e.Routed {
		return text + ", from a route"
	}
	return fmt.Sprintf("%s, %d ms", text, e.Wait.Milliseconds())
}

// Text decodes a body, unless it is not text.
func Text(header engine.Header, body []byte) (string, bool) {
	// Chrome hands out bodies that it has decoded, whatever their header says.
	if utf8.Valid(body) {
		return textcodec.UTF8(body), !bytes.ContainsRune(body, 0)
	}
	kind, _ := mimetype.Extract(header["Content-Type"])
	if !strings.HasPrefix(kind.Essence, "text/") && kind.Get("charset") == "" {
		return "", false
	}
	return textcodec.Decode(body, kind.Get("charset"), "windows-1252"), true
}

// passwordFields finds the values of fields that are named like a password, in a form, in JSON and in a multipart body.
var passwordFields = sync.OnceValue(func() []*regexp.Regexp {
	const name = `[\w.%\[\]-]*(?:password|passwd|passphrase|passcode|pwd|secret)[\w.%\[\]-]*`
	return []*regexp.Regexp{
		regexp.MustCompile(`(?i)((?:^|&)` + name + `=)[^&]+()`),
		regexp.MustCompile(`(?i)("` + name + `"\s*:\s*")(?:[^"\\]|\\.)+(")`),
		regexp.MustCompile(`(?i)(; name="` + name + `"\r\n\r\n)[^\r]+()`),
	}
})
