package weburl

import (
	"encoding/base64"
	"strconv"
	"strings"

	"wraith/internal/web/ascii"
)

// PercentDecode implements https://url.spec.whatwg.org/#percent-decode. Unlike in net/url, a stray
// percent sign stands for itself. The result is bytes, in no particular encoding.
func PercentDecode(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '%' && i+2 < len(text) {
			if decoded, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(decoded), i+2
			}
		}
		out = append(out, c)
	}
	return string(out)
}

// DecodeBase64 implements https://infra.spec.whatwg.org/#forgiving-base64-decode, for data: URLs and atob.
func DecodeBase64(text string) ([]byte, bool) {
	if strings.ContainsAny(text, ascii.Whitespace) {
		text = strings.NewReplacer(" ", "", "\t", "", "\n", "", "\f", "", "\r", "").Replace(text)
	}
	if len(text)%4 == 0 {
		text = strings.TrimSuffix(strings.TrimSuffix(text, "="), "=")
	}
	data, err := base64.RawStdEncoding.DecodeString(text)
	return data, err == nil
}
