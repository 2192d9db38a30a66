// Package signin reads what a page asks of somebody who wants to log in, and whether it is a check
// for humans. It imports engine, snapshot and weburl.
package signin

import (
	"slices"
	"strings"
	"unicode"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
)

// briefBytes is the length up to which a page is about one thing, so that its whole text is a sign.
const briefBytes = 1500

// Page is what a page shows of logging in. An Element that it lacks has the ID zero.
type Page struct {
	// Forms are the likeliest first.
	Forms []Form
	// Entrance leads to a login form, and Providers to those of other sites.
	Entrance  snapshot.Element
	Providers []snapshot.Element
	// Exit logs out, and so shows that somebody is logged in.
	Exit snapshot.Element
	// HasExitMarkup says that the page has something to log out with, if only hidden for later.
	HasExitMarkup bool
	// Relay posts an identity provider's answer, where no script does.
	Relay snapshot.Element
	// Consent grants an application access, or goes on to it.
	Consent snapshot.Element
	// Question is the empty field of a page that only asks for something that is in no vault, such as a memorable word.
	Question snapshot.Element
	// Barrier names a step that only a person can take, such as "a passkey or security key".
	Barrier string
	// Complaint is what the page says of an attempt that failed.
	Complaint string
	// OfLogin says that the Complaint names logging in, and so is about nothing else.
	OfLogin bool
}

// reader holds a capture with the index of each control.
type reader struct {
	*snapshot.Page
	controls []control
}

type control struct {
	snapshot.Element
	index int32
	// name holds the words of its name, and hints those of all that describes it.
	name, hints phrase
}

// phrase is lower-case words, each between spaces.
type phrase string

// phraseOf also splits identifiers, so that "otpCode" and "otp_code" are two words.
func phraseOf(texts ...string) phrase {
	var out strings.Builder
	last := ' '
	out.WriteByte(' ')
	for _, r := range strings.Join(texts, " ") + " " {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		}
		if unicode.IsLower(last) && unicode.IsUpper(r) {
			out.WriteByte(' ')
		}
		if r != ' ' || last != ' ' {
			out.WriteRune(unicode.ToLower(r))
		}
		last = r
	}
	return phrase(out.String())
}

// has reports whether the phrase has one of the choices, which are separated by "|". One that ends
// in "*" may be the start of a word.
func (p phrase) has(choices string) bool {
	for choice := range strings.SplitSeq(choices, "|") {
		if stem, isStem := strings.CutSuffix(choice, "*"); strings.Contains(string(p), " "+choice+" ") || isStem && strings.Contains(string(p), " "+stem) {
			return true
		}
	}
	return false
}

func (p phrase) words() int { return strings.Count(string(p), " ") - 1 }

const (
	logIn    = "log in|login|log on|logon|sign in|signin|sign on|anmelden|einloggen|connexion|se connecter|iniciar sesión|accedi|entrar|inloggen|logga in|logg inn|zaloguj*|войти|ログイン|登录|로그인"
	logOut   = "log out|logout|log off|sign out|signout|sign off|abmelden|déconnexion|se déconnecter|cerrar sesión|esci|sair|uitloggen|logga ut|logg ut|wyloguj*|выйти|ログアウト|退出登录|로그아웃"
	register = "register|registration|sign up|signup|create account|create an account|create your account|join|subscribe|newsletter|reset|forgot*|recover*"
	goOn     = "next|continue|verify|submit|confirm|authenticate|unlock|go|ok|weiter|suivant|continuer|siguiente|continuar"
	provider = "with|via|using|sso|single sign on|saml|oidc|open id|openid|oauth"
)

// Read reads a capture.
func Read(page *snapshot.Page) Page {
	r := reader{Page: page}
	indexes := map[engine.NodeID]int32{}
	for i := range page.Nodes {
		if page.Nodes[i].Kind == engine.ElementNode {
			indexes[page.Nodes[i].ID] = int32(i)
		}
	}
	for _, e := range page.Controls() {
		c := control{Element: e, index: indexes[e.ID], name: phraseOf(e.Name)}
		if e.Editable {
			c.hints = phraseOf(e.Name, r.Attr(c.index, "name"), r.Attr(c.index, "id"), r.Attr(c.index, "placeholder"), r.Attr(c.index, "autocomplete"))
		}
		r.controls = append(r.controls, c)
	}
	found := Page{Forms: r.forms()}
	r.readButtons(&found)
	r.readText(&found)
	if found.Forms == nil && len(page.Text(0)) <= briefBytes {
		found.Question = r.question()
	}
	return found
}

func (r *reader) question() snapshot.Element {
	field := slices.IndexFunc(r.controls, func(c control) bool {
		return c.Tag == "input" && c.Editable && c.Value == "" && c.Role != "searchbox" && !c.hints.has("search|q|query")
	})
	goesOn := func(c control) bool { return c.Role == "button" && c.name.has(goOn) }
	if field < 0 || !slices.ContainsFunc(r.controls[field:], goesOn) {
		return snapshot.Element{}
	}
	return r.controls[field].Element
}

func (c *control) isButton() bool {
	return c.Role == "button" || c.Role == "link" || c.Role == "menuitem" || !c.Editable && !c.Checkable && c.Role != "combobox"
}

func (r *reader) readButtons(found *Page) {
	keep := func(first *snapshot.Element, c *control) {
		if first.ID == 0 {
			*first = c.Element
		}
	}
	for i := range r.controls {
		c := &r.controls[i]
		submits := slices.ContainsFunc(found.Forms, func(form Form) bool { return form.Submit.ID == c.ID })
		switch {
		case !c.isButton() || c.name.words() > 8 || submits:
		case c.name.has(logOut):
			keep(&found.Exit, c)
		case c.name.has("passkey*|security key"):
		case c.name.has(provider) && c.name.has(logIn+"|continue|sso|single sign on"):
			found.Providers = append(found.Providers, c.Element)
		case c.name.has(logIn) && c.name.words() <= 6 && !c.name.has("history|help|activity|settings|last|attempts"):
			keep(&found.Entrance, c)
		case len(r.controls) == 1 && r.relays(c):
			keep(&found.Relay, c)
		case c.Role == "button" && c.name.has("allow|authorize|authorise|approve|accept|grant|consent|continue|yes"):
			keep(&found.Consent, c)
		}
	}
	if found.HasExitMarkup = found.Exit.ID != 0; !found.HasExitMarkup {
		// It is often in a menu that is closed.
		isExit := func(i int32) bool {
			tag := r.Nodes[i].Tag
			return (tag == "a" || tag == "button") && r.Nodes[i].End-i < 12 && phraseOf(r.RawText(i)).has(logOut)
		}
		i := r.First(0, isExit)
		if found.HasExitMarkup = i >= 0; i >= 0 && found.Entrance.ID == 0 && found.Forms == nil {
			found.Exit, _ = r.Element(r.Nodes[i].ID)
		}
	}
}

func (r *reader) relays(button *control) bool {
	form := r.Closest(button.index, r.Tagged("form"))
	return form >= 0 && r.First(form, func(i int32) bool {
		return slices.Contains([]string{"SAMLResponse", "SAMLRequest", "id_token", "code", "wresult"}, r.Attr(i, "name")) && r.Attr(i, "type") == "hidden"
	}) >= 0
}

func (r *reader) readText(found *Page) {
	text := r.Text(0)
	if whole := phraseOf(text); len(text) <= briefBytes && found.Forms == nil {
		switch {
		case whole.has("passkey*|security key|webauthn|touch id|windows hello|yubikey") && !whole.has("add|create|set up|manage"):
			found.Barrier = "a passkey or security key"
		case whole.has("push|notification|your phone|your device|mobile app|authenticator app|duo") && whole.has("approve|tap|check your|waiting|sent|confirm"):
			found.Barrier = "approval on another device"
		case whole.has("check your email|check your inbox|magic link|sent you a link|sent a link|emailed you"):
			found.Barrier = "a link sent by email"
		}
	}
	const failed = "incorrect|invalid|wrong|failed|failure|denied|locked|disabled|suspended|too many|not recognized|not recognised|do not match|does not match|didn t match|" +
		"correct username|unauthorized|forbidden|try again|bad credentials|no account|could not|couldn t|unable to|expired|did not match|" +
		"falsch*|ungültig*|fehlgeschlagen|gesperrt|incorrecte*|invalide*|échec|incorrecto*|incorrecta*|inválid*|incorret*|errat*|non valid*|" +
		"onjuist*|ongeldig*|felaktig*|feil|nieprawidłow*|błędn*|неверн*|неправильн*|올바르지|잘못된"
	// These languages put no spaces between words.
	unspaced := []string{"正しくありません", "間違っています", "失敗", "错误", "失败", "不正确"}
	for line := range strings.Lines(text) {
		words := phraseOf(line)
		if len(line) > 300 || !words.has(failed) && !slices.ContainsFunc(unspaced, func(word string) bool { return strings.Contains(line, word) }) {
			continue
		}
		ofLogin := words.has("password|credentials|account|user|username|authentication|access|attempts|" +
			"passwort|kennwort|mot de passe|contraseña|senha|wachtwoord|lösenord|passord|hasło|пароль|비밀번호*|" + logIn)
		if ofLogin || len(text) <= briefBytes && found.Complaint == "" {
			found.Complaint, found.OfLogin = strings.Trim(line, "# \n"), ofLogin
		}
		if ofLogin {
			return
		}
	}
}
