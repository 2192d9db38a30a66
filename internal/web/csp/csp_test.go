package csp

import (
	"strings"
	"testing"

	"wraith/internal/engine"
)

func TestAllows(t *testing.T) {
	for sources, urls := range map[string]string{
		"'self'":                     "+http://a.test/x +https://a.test/ -http://a.test:81/ -http://b.a.test/ -blob:http://a.test/1 -data:,x",
		"'none'":                     "-http://a.test/",
		"*":                          "+https://b.test:8/ -data:,x -blob:http://a.test/1",
		"HTTPS: data:":               "+https://b.test/ +data:,x -http://b.test/",
		"*.B.test":                   "+http://c.b.test/ +https://d.c.b.test/ -http://b.test/ -http://cb.test/ -http://c.b.test:8/",
		"https://b.test:*":           "+https://b.test:8/ -http://b.test/",
		"b.test:80":                  "+http://b.test/ +https://b.test/ -http://b.test:8/",
		"b.test/lib/ c.test/a%20.js": "+http://b.test/lib/x.js?q -http://b.test/lib -http://b.test/library/ +http://c.test/a%20.js -http://c.test/a%20.js/x",
		"wss://b.test":               "+https://b.test/ -http://b.test/",
	} {
		for url := range strings.FieldsSeq(urls) {
			if got := Allows(engine.SourceList{Sources: sources, Self: "http://a.test"}, url[1:], false); got != (url[0] == '+') {
				t.Errorf("%s allows %s: %t", sources, url[1:], got)
			}
		}
	}
	if !Allows(engine.SourceList{Sources: "http://b.test/lib/"}, "http://b.test/other", true) {
		t.Error("the path of a redirect's target counts")
	}
}
