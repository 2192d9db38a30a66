package e2e

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"wraith/internal/testapps"
	"wraith/internal/testkit"
)

// homeWith returns a home whose vault has logins, each as its URL, user, password and TOTP seed.
func homeWith(t *testing.T, logins ...[]string) *testkit.Home {
	var export strings.Builder
	_ = csv.NewWriter(&export).WriteAll(append([][]string{{"url", "username", "password", "totp"}}, logins...))
	home := testkit.NewHome(t)
	home.Run(export.String(), "vault", "import", "-")
	return home
}

func TestLogin(t *testing.T) {
	admin := testapps.DjangoAdmin(t)
	testkit.OnEngines(t, testkit.ScriptEngines, func(t *testing.T, engine string) {
		sites := testapps.NewAccounts(t)
		home := homeWith(t,
			[]string{admin, testapps.AdminUser, testapps.AdminPassword, ""},
			[]string{sites.App, testapps.AccountUser, testapps.AccountPassword, testapps.AccountSeed},
			[]string{sites.App, "eve@example.com", "not the password", ""},
			[]string{sites.Provider, testapps.AccountUser, testapps.AccountPassword, ""})
		client := home.Serve(engine, "--profile", "work")
		ada := func(path string) testkit.Args {
			client.Call("cookie_delete", testkit.Args{})
			return testkit.Args{"url": sites.App + path, "user": testapps.AccountUser}
		}

		for path, shows := range map[string]string{"/": "Your moorings", "/identify": "Your moorings", "/late": "Your moorings", "/app": "Your moorings", "/basic": "The staff's files"} {
			testkit.Has(t, client.Call("browse_login", ada(path)), `Logged in as "ada@example.com" at `+sites.App, shows)
		}
		testkit.Has(t, client.Open(strings.Replace(sites.App, "127.0.0.1", "localhost", 1)+"/basic"), "HTTP error 401", "browse_login")
		for _, via := range []string{"redirect", "SAML", "popup"} {
			args := ada("/sso")
			args["via"] = via
			testkit.Has(t, client.Call("browse_login", args), `Logged in as "ada@example.com" at `+sites.Provider, "("+sites.App+"/)", "Your moorings")
		}
		testkit.Has(t, client.Call("browse_login", testkit.Args{}), "Already logged in")

		testkit.Has(t, client.Refused("browse_login", ada("/push")), "Not logged in", "approval on another device", "Check your phone")
		before := sites.Attempts()
		testkit.Has(t, client.Refused("browse_login", testkit.Args{"url": sites.App + "/login", "user": "eve@example.com"}), "Not logged in", "That is incorrect")
		if sent := sites.Attempts() - before; sent != 1 {
			t.Errorf("a wrong password was sent %d times", sent)
		}
		testkit.Has(t, client.Refused("browse_login", testkit.Args{}), "several entries", "eve@example.com")

		client.Call("browse_login", ada("/login"))
		testkit.Has(t, client.Call("browse_login", testkit.Args{"url": admin}), "Logged in as", "Site administration")
		if err := client.Session.Close(); err != nil {
			t.Fatal(err)
		}

		// The profile is the same on the other engine: a lasting cookie, a session cookie, and localStorage.
		client = home.Serve(map[string]string{"sevro": "cdp", "cdp": "sevro"}[engine], testkit.NeedChrome(t)...)
		testkit.Has(t, client.Open(admin), "/admin/login/")
		client.Call("browse_session_create", testkit.Args{"name": "again", "profile": "work"})
		for url, shows := range map[string]string{admin: "Site administration", sites.App: "Your moorings", sites.App + "/app": "Your moorings"} {
			testkit.Has(t, client.Call("browse_navigate", testkit.Args{"url": url, "session": "again"}), shows)
		}
		testkit.NoFileHas(t, home.Dir, testapps.AdminPassword, "sessionid", "tablé")
	})
}

func TestLoginWithoutScripts(t *testing.T) {
	t.Parallel()
	sites := testapps.NewAccounts(t)
	client := homeWith(t, []string{sites.Provider, testapps.AccountUser, testapps.AccountPassword, ""}).Serve("native")
	testkit.Has(t, client.Refused("browse_login", testkit.Args{"url": sites.App + "/login"}), "no entry for "+sites.App, "wraith vault add")
	testkit.Has(t, client.Call("browse_login", testkit.Args{"url": sites.App + "/sso", "via": "SAML"}), "Logged in", "Your moorings")
}

// Sites set cookies when a login fails or is half done, too.
func TestACookieAloneIsNoLogin(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		page := `<form method=post><input name=user><input type=password name=password><button>Log in</button></form>`
		if r.Method == http.MethodPost {
			http.SetCookie(w, &http.Cookie{Name: "attempt", Value: r.URL.Path})
			page = map[string]string{
				"/unknown":  `<p>Tunnus tai salasana ei kelpaa.`,
				"/shell":    `<p>Tunnus ei kelpaa.<a hidden href=/out>Log out</a>`,
				"/greeting": `<h1>Welcome back, Ada</h1>`,
				"/german":   `<p>Benutzername oder Kennwort falsch.`,
				"/question": `<form method=post><label>Your first boat <input name=answer></label><button>Continue</button></form>`,
			}[r.URL.Path]
			if r.URL.Path == "/gate" {
				http.Redirect(w, r, "/private", http.StatusSeeOther)
				return
			}
		} else if r.URL.Path == "/private" {
			if cookie, err := r.Cookie("attempt"); err != nil || cookie.Value != "/gate" {
				http.Redirect(w, r, "/gate", http.StatusFound)
				return
			}
			page = "Tide tables"
		} else if r.URL.Path == "/shell" {
			page += `<a hidden href=/out>Log out</a>`
		} else if r.URL.Path == "/app" {
			page += `<script>onsubmit = async event => {
				event.preventDefault()
				await fetch('', {method: 'POST', body: JSON.stringify([event.target.password.value])})
				document.body.textContent = 'Oh dear.'
			}</script>`
		}
		if page == "" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = fmt.Fprint(w, page)
	}))
	defer site.Close()
	client := homeWith(t, []string{site.URL, "ada", "rope and anchor", ""}).Serve("sevro")
	testkit.Has(t, client.Refused("browse_login", testkit.Args{"url": site.URL + "/german"}), "Not logged in", "falsch")
	testkit.Has(t, client.Refused("browse_login", testkit.Args{"url": site.URL + "/app"}), "Not logged in", "HTTP error 401")
	testkit.Has(t, client.Call("browse_login", testkit.Args{"url": site.URL + "/question"}), "now asks for", "Nothing shows that you are in")
	for path, verdict := range map[string]string{"/unknown": "Nothing shows whether", "/shell": "Nothing shows whether", "/greeting": "Logged in", "/private": "Logged in"} {
		testkit.Has(t, client.Call("browse_login", testkit.Args{"url": site.URL + path}), verdict)
	}
}

func TestARedirectTakesNoPasswordElsewhere(t *testing.T) {
	testkit.OnEngines(t, testkit.ScriptEngines, func(t *testing.T, engine string) {
		const fields = `<input name=user><input type=password name=password><button>Log in</button></form>`
		site := testkit.NewSite(t, `
-- form.html --
<form method=post action=/away>`+fields+`
-- script.html --
<form onsubmit="fetch('/away', {method: 'POST', body: new FormData(this)}).catch(() => {}); return false">`+fields+`
-- away --
HTTP 307
Location: $OTHER/inside.html

-- inside.html --
<a href=/out>Log out</a>`)
		home := homeWith(t, []string{site.URL, "ada", "rope & anchor", ""})
		client := home.Serve(engine)
		for _, path := range []string{"/form.html", "/script.html"} {
			testkit.Has(t, client.Refused("browse_login", testkit.Args{"url": site.URL + path}), "Not logged in: the redirect to "+site.Other, "wraith vault approve")
		}
		testkit.Lacks(t, strings.Join(site.Requests(), "\n"), "inside")
		home.Run("", "vault", "approve", site.URL, site.Other)
		testkit.Has(t, client.Call("browse_login", testkit.Args{"url": site.URL + "/form.html"}), "Logged in")
	})
}
