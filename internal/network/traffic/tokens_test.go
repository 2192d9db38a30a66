package traffic

import (
	"strings"
	"testing"
)

func TestMaskURLs(t *testing.T) {
	for text, want := range map[string]string{
		"/a?code=NO&key=name&pageToken=abc&csrf_token=def": "",
		"/cb?code=0123456789abcdef&state=1#id_token=x":     "/cb?code=*&state=1#id_token=*",
		"/in?next=%2Fa%3Ftoken%3Dabc%26b%3D1&c=2":          "/in?next=%2Fa%3Ftoken%3D*%26b%3D1&c=2",
		"/a;jsessionid=1F?t=eyJa.b.c":                      "/a;jsessionid=*?t=*",
		`<a href="/f?a=1&amp;sig=x%3D">, </n?token=y>`:     `<a href="/f?a=1&amp;sig=*">, </n?token=*>`,
	} {
		if want == "" {
			want = text
		}
		if got := MaskURLs(text); got != strings.ReplaceAll(want, "*", Hidden) {
			t.Errorf("%s became %s", text, got)
		}
	}
}
