package wraith

import (
	"errors"
	"slices"
	"testing"
)

func TestParseAddress(t *testing.T) {
	const current = "https://shop.example/a/b?c"
	for typed, want := range map[string]string{
		"example.com":                     "https://example.com/",
		"  Example.COM/Päth?q=a b \n":     "https://example.com/P%C3%A4th?q=a%20b",
		"<https://example.com/x>":         "https://example.com/x",
		"HTTP://example.com":              "http://example.com/",
		"//example.com/x":                 "https://example.com/x",
		"bücher.example":                  "https://xn--bcher-kva.example/",
		"example.com:8080/x":              "http://example.com:8080/x",
		"example.com:443":                 "https://example.com/",
		"localhost:3000":                  "http://localhost:3000/",
		"app.localhost":                   "http://app.localhost/",
		"127.0.0.1:8000/admin":            "http://127.0.0.1:8000/admin",
		"[::1]:8000":                      "http://[::1]:8000/",
		"/basket":                         "https://shop.example/basket",
		"../up":                           "https://shop.example/up",
		"#top":                            current + "#top",
		"about:blank":                     "about:blank",
		"data:text/html,<p>Two words</p>": "data:text/html,<p>Two words</p>",
	} {
		if url, err := parseAddress(typed, current); err != nil || url.Href(false) != want {
			t.Errorf("%q gave %v, %v; want %s", typed, url, err, want)
		}
	}
	for typed, want := range map[string]Cause{
		"": ErrInvalid, "two words": ErrInvalid, "http://": ErrInvalid, "/relative": ErrInvalid,
		"file:///etc/hostname": ErrBlocked, "javascript:alert(1)": ErrBlocked, "java\nscript:alert(1)": ErrInvalid,
		"view-source:http://a.example": ErrBlocked, "chrome://version": ErrBlocked, "about:config": ErrBlocked, "mailto:a@b.example": ErrBlocked,
	} {
		if url, err := parseAddress(typed, "about:blank"); !errors.Is(err, want) {
			t.Errorf("%q gave %v, %v; want %q", typed, url, err, want)
		}
	}
}

func TestSplitAddresses(t *testing.T) {
	for pasted, want := range map[string][]string{
		"\ufeffa.example\r\n \r\nb.example/x y \r\n":                  {"a.example", "b.example/x y"},
		"https://a.example/, http://b.example/;\thttps://c.example/,": {"https://a.example/", "http://b.example/", "https://c.example/,"},
		"https://a.example/?q=a b":                                    {"https://a.example/?q=a b"},
		"https://a.example/?to=x,https://b.example/":                  {"https://a.example/?to=x,https://b.example/"},
	} {
		if got := splitAddresses([]string{pasted}); !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", pasted, got, want)
		}
	}
}
