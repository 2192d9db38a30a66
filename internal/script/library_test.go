package script

import (
	"os"
	"testing"
)

func TestTriggers(t *testing.T) {
	for _, c := range []struct {
		trigger, url string
		want         bool
	}{
		{"shop.test/basket/*", "https://shop.test/basket/1?a=b", true},
		{"shop.test", "http://shop.test/?a=b#c", true},
		{"https://shop.test/a?b=*", "https://shop.test/a?b=1#c", true},
		{"*/pay#done", "https://shop.test/pay#done", true},
		{"shop.test/a.b", "https://shop.test/axb", false},
		{"shop.test", "https://shop.test/basket", false},
		{"shop.test/*", "https://other.test/?to=https://shop.test/", false},
		{"*.shop.test/*", "https://a.b.shop.test/basket", true},
		{"*.shop.test/*", "https://other.test/?to=a.shop.test/", false},
		{"https://*.shop.test/*", "https://other.test/a.shop.test/", false},
		{"*.pdf", "https://shop.test/terms.pdf", true},
		{"", "about:blank", false},
	} {
		if setsOff(c.url, c.trigger) != c.want {
			t.Errorf("%q on %s: want %v", c.trigger, c.url, c.want)
		}
	}
}

func TestAPageReadsOnlyTheScriptsThatItSetsOff(t *testing.T) {
	library := NewLibrary(t.TempDir())
	for _, name := range []string{"good", "broken"} {
		if _, err := library.Installed.Add(Script{Name: name, Source: "1", Trigger: name + ".test"}); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(library.Installed.path("broken", sourceSuffix), []byte("\xff"), 0o600); err != nil {
		t.Fatal(err)
	}
	if scripts, err := library.SetOffBy("https://good.test/"); err != nil || len(scripts) != 1 || scripts[0].Source != "1" {
		t.Errorf("got %v, %v", scripts, err)
	}
	if _, err := library.SetOffBy("https://broken.test/"); err == nil {
		t.Error("the broken script was not reported")
	}
}
