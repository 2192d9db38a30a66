package traffic

import (
	"strings"
	"testing"
)

func TestMaskURLs(t *testing.T) {
	for text, want := range map[string]string{
		"/a?code=NO&key=name&pageToken=abc&csrf_token=def": "",
		"/a?pagination_token=abc&with_secret=false":        "",
		"/a?preview_token=abc&page_access_token=def":       "/a?preview_token=*&page_access_token=*",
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

func TestMaskResponseBody(t *testing.T) {
	for body, want := range map[string]string{
		`if(a&&a.token===b){x=1;password=f.value}else c?secret=d:e`: "",
		`fetch("/a?b=1&token=abc");s+="&apikey=abc"`:                `fetch("/a?b=1&token=*");s+="&apikey=*"`,
		`<a href=/a;jsessionid=1F>a</a><a href="?sig=x">b</a>`:      `<a href=/a;jsessionid=*>a</a><a href="?sig=*">b</a>`,
		`<a href="out?a=1&amp;token=abc">`:                          `<a href="out?a=1&amp;token=*">`,
		`{"to":"https:\/\/a.test?b=1\u0026token=abc"}`:              `{"to":"https:\/\/a.test?b=1\u0026token=*"}`,
		"access_token=abc&scope=repo\n":                             "access_token=*&scope=repo\n",
	} {
		if want == "" {
			want = body
		}
		if got := (Exchange{}).MaskResponseBody(body); got != strings.ReplaceAll(want, "*", Hidden) {
			t.Errorf("%s became %s", body, got)
		}
	}
}
