package cookiefile

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"wraith/internal/engine"
)

var cookies = []engine.Cookie{
	{Name: "sid", Value: "a b", Domain: "example.com", Path: "/", Expires: time.Unix(4102444800, 0), Secure: true, HTTPOnly: true},
	{Name: "empty", Domain: "www.example.com", Path: "/app", HostOnly: true},
}

const netscape = "# Netscape HTTP Cookie File\n#HttpOnly_.example.com\tTRUE\t/\tTRUE\t4102444800\tsid\ta b\nwww.example.com\tFALSE\t/app\tFALSE\t0\tempty\t\n"

const fromExtension = `[
	{"domain": ".example.com", "expirationDate": 4102444800.5, "hostOnly": false, "httpOnly": true, "name": "sid", "path": "/", "sameSite": "unspecified", "secure": true, "value": "a b"},
	{"domain": "WWW.example.com", "hostOnly": true, "name": "empty", "path": "/app", "sameSite": null, "session": true, "value": ""}]`

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"curl":                     netscape,
		"Windows line ends":        strings.ReplaceAll(netscape, "\n", "\r\n"),
		"tabs turned into spaces":  strings.ReplaceAll(netscape, "\t", "   "),
		"trimmed, with no heading": "\n\n" + strings.TrimSpace(strings.TrimPrefix(netscape, "# Netscape HTTP Cookie File")),
		"lower case, without dots": strings.NewReplacer("TRUE", "true", "_.", "_").Replace(netscape),
		"every field in quotes":    `"` + strings.NewReplacer("\t", "\"\t\"", "\n", "\"\n\"").Replace(netscape) + `"`,
		"a browser extension":      fromExtension,
	} {
		if got, err := Parse([]byte(text)); err != nil || !reflect.DeepEqual(got.Cookies, cookies) {
			t.Errorf("%s: %+v, %v", name, got.Cookies, err)
		}
	}
	if got := string(State{Cookies: cookies}.Netscape()); got != netscape {
		t.Errorf("wrote:\n%s", got)
	}
}

func TestStorageState(t *testing.T) {
	const text = `{"cookies":[{"name":"sid","value":"1","domain":".example.com","path":"/","expires":-1,"httpOnly":true,"secure":true,"sameSite":"None"}],` +
		`"origins":[{"origin":"https://example.com","localStorage":[{"name":"k","value":"v"}]}]}`
	state, err := Parse([]byte(text))
	if got := strings.Join(strings.Fields(string(state.JSON())), ""); err != nil || got != text {
		t.Errorf("%v: %s", err, got)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, cause := range map[string]string{
		" \n":         "is empty",
		"sid=hunter2": "line 1 is no cookie: it needs 7 fields, and has 1",
		strings.Replace(netscape, "4102444800", "tomorrow", 1):         "line 2 is no cookie: its expiry",
		strings.Replace(netscape, "FALSE", "FALSCH", 1):                "line 3 is no cookie: its second and fourth",
		"{\n\"cookies\": [{\"name\": \"a\", \"value\": 12}]}":          `line 2: "cookies.value" cannot be a JSON number`,
		"{\"cookies\": [\n\n{]}":                                       "line 3 is not valid JSON",
		`{"cookies": [{"name": "a", "value": "hunter2"}]}`:             "cookie 1 lacks",
		`{"session": "hunter2"}`:                                       "no storage state",
		`{"origins": [{"origin": "example.com", "localStorage": []}]}`: `entry 1 of "origins"`,
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

// What is read can be written, and read again as the same cookies.
func FuzzParse(f *testing.F) {
	f.Add(netscape)
	f.Add(fromExtension)
	f.Add("\\.\t0\t/\tF\t\tm")
	f.Add("..\t0\t/\tF\t\tm")
	f.Add(string(State{Cookies: cookies, Origins: []Origin{{"https://example.com", []engine.StorageItem{{Key: "k"}}}}}.JSON()))
	f.Fuzz(func(t *testing.T, text string) {
		state, err := Parse([]byte(text))
		if err != nil {
			return
		}
		state.Netscape()
		again, err := Parse(state.JSON())
		if err != nil || len(again.Cookies) != len(state.Cookies) || len(again.Origins) != len(state.Origins) {
			t.Fatalf("%+v became %+v, %v", state, again, err)
		}
	})
}
