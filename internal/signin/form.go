package signin

import (
	"slices"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
)

// Form is one step of a login: some of a user name, a password and a one-time code.
type Form struct {
	User, Password snapshot.Element
	// Code is one field, or a box for each digit.
	Code []snapshot.Element
	// Sent says that the code comes by text message or email, and so from no seed.
	Sent bool
	// Submit is missing where Enter has to do.
	Submit snapshot.Element

	likelihood int
}

// First returns the form's first field.
func (f Form) First() snapshot.Element {
	switch {
	case f.User.ID != 0:
		return f.User
	case f.Password.ID != 0:
		return f.Password
	}
	return f.Code[0]
}

// group is the controls of one <form>, or those of a document that are in none.
type group struct {
	form     engine.NodeID
	document int32
}

func (r *reader) forms() (forms []Form) {
	var order []group
	members := map[group][]*control{}
	for i := range r.controls {
		c := &r.controls[i]
		g := group{c.Form, r.Document(c.index)}
		if members[g] == nil {
			order = append(order, g)
		}
		members[g] = append(members[g], c)
	}
	for _, g := range order {
		if form, ok := r.formOf(members[g]); ok {
			forms = append(forms, form)
		}
	}
	slices.SortStableFunc(forms, func(a, b Form) int { return b.likelihood - a.likelihood })
	return forms
}

func (r *reader) isCode(c *control) bool {
	const always = "one time code|one time password|otp|totp|2fa|mfa|two factor|authenticator|verification code|authentication code|digit code|otc"
	return c.hints.has(always) && !c.hints.has("username|backup|recovery")
}

func (r *reader) formOf(controls []*control) (form Form, ok bool) {
	texts, passwords, codes := r.fieldsOf(controls)
	var last *control
	switch {
	case len(passwords) > 1: // it sets a password
		return form, false
	case len(passwords) == 1:
		last, form.Password, form.likelihood = passwords[0], passwords[0].Element, 4
		if user := userBefore(texts, last); user != nil {
			form.User = user.Element
		}
		if last.hints.has("new password") {
			form.likelihood -= 2
		}
	case codes != nil:
		last, form.likelihood = codes[len(codes)-1], 4
	case len(texts) != 1:
		return form, false
	case texts[0].hints.has("code|token|passcode|pin") && r.asksForCode():
		last, codes, form.likelihood = texts[0], texts, 3
	case texts[0].hints.has(userHints) && !texts[0].hints.has(register):
		last, form.User = texts[0], texts[0].Element
	default:
		return form, false
	}
	for _, c := range codes {
		form.Code = append(form.Code, c.Element)
	}
	if codes != nil {
		text := phraseOf(r.Text(0))
		form.Sent = text.has("sent|texted|sms|emailed") && !text.has("authenticator|authentication app|totp")
	}
	var label phrase
	if submit := r.submitAfter(controls, last); submit != nil {
		form.Submit, label = submit.Element, submit.name
	}
	switch {
	case label.has(logIn):
		form.likelihood += 2
	case label.has(register + "|save|change|update|delete"):
		return form, false
	case form.likelihood == 0:
		return form, r.saysLogin(last, label)
	}
	return form, true
}

// fieldsOf sorts the fields that a person could type into by what they take. Several codes are a box for each digit.
func (r *reader) fieldsOf(controls []*control) (texts, passwords, codes []*control) {
	var boxes []*control
	for _, c := range controls {
		switch {
		case c.Tag != "input" || !c.Editable || c.Disabled || c.ReadOnly || c.Role == "searchbox" || c.hints.has("search|q|query"):
		case r.Attr(c.index, "maxlength") == "1":
			boxes = append(boxes, c)
		case r.isCode(c):
			codes = append(codes, c)
		case c.Password:
			passwords = append(passwords, c)
		case slices.Contains([]string{"text", "email", "tel", "number"}, c.Type):
			texts = append(texts, c)
		}
	}
	if len(boxes) >= 4 || len(codes) >= 4 {
		codes = slices.Concat(codes, boxes)
		slices.SortFunc(codes, func(a, b *control) int { return int(a.index - b.index) })
	} else if len(codes) > 1 {
		codes = codes[:1]
	}
	return texts, passwords, codes
}

// saysLogin reports whether a lone field for an address is a login, which it is only where the page says so.
func (r *reader) saysLogin(field *control, submitLabel phrase) bool {
	view := r.View()
	heading := r.First(0, func(i int32) bool { return (r.Nodes[i].Tag == "h1" || r.Nodes[i].Tag == "h2") && r.Shows(i) })
	subject := phraseOf(view.Title, view.URL[strings.Index(view.URL, "//")+1:])
	if heading >= 0 {
		subject += phraseOf(r.VisibleText(heading))
	}
	firstStep := submitLabel.has("next|continue") && field.hints.has("username|user name|login")
	return firstStep || subject.has(logIn+"|authorize|sso")
}

const userHints = "user*|login*|email*|e mail|account|identifier|phone|member*|customer*|benutzer*|identifiant|usuario"

func (r *reader) asksForCode() bool {
	text := r.Text(0)
	return len(text) <= briefBytes && phraseOf(r.View().Title, text).has("two factor|two step|2fa|2 step|mfa|authenticator|verification|verify|one time|totp|digit")
}

// userBefore returns the field before a password that is named for a user, or else the nearest.
func userBefore(texts []*control, password *control) *control {
	before := slices.DeleteFunc(slices.Clone(texts), func(c *control) bool { return c.index > password.index || c.hints.has("captcha") })
	slices.Reverse(before)
	for _, hints := range [...]string{"username", userHints} {
		if i := slices.IndexFunc(before, func(c *control) bool { return c.hints.has(hints) }); i >= 0 {
			return before[i]
		}
	}
	if len(before) > 0 {
		return before[0]
	}
	return nil
}

// submitAfter returns the button that sends what ends with a field.
func (r *reader) submitAfter(controls []*control, field *control) (best *control) {
	const aside = "show|hide|reveal|cancel|back|resend|another|different|passkey*|forgot*|help"
	bestScore := 0
	for _, c := range controls {
		// "Sign in with password" is no provider's button.
		if !c.isButton() || c.index < field.index || c.name.has(aside) || c.name.has(provider) && !c.name.has("password|email") {
			continue
		}
		score := 0
		if kind := strings.ToLower(r.Attr(c.index, "type")); c.Form != 0 && (c.Tag == "button" && kind == "" || kind == "submit" || kind == "image") {
			score = 2
		}
		if c.name.has(logIn + "|" + goOn) {
			score += 3
		} else if c.Role == "button" && c.name.has(register+"|save|change|update") {
			score++
		}
		if score > bestScore {
			best, bestScore = c, score
		}
	}
	return best
}
