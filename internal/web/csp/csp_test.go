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

func TestADirectiveWithCurlyQuotesIsIgnored(t *testing.T) {
	if list := Parse("https://a.test", "script-src ‘self’; img-src 'none'"); len(list) != 1 || list.CheckEval() != nil {
		t.Errorf("%d policies, and the violation %v", len(list), list.CheckEval())
	}
}

func TestUpgrades(t *testing.T) {
	const policy = "default-src https:; upgrade-insecure-requests"
	if !Parse("https://a.test", policy).Upgrades() || Parse("http://a.test", policy).Upgrades() || Parse("https://a.test", "img-src *").Upgrades() {
		t.Error("only an https page with the directive upgrades")
	}
	if got := Upgraded("http://b.test:8/") + " " + Upgraded("http://localhost/"); got != "https://b.test:8/ http://localhost/" {
		t.Error(got)
	}
}
