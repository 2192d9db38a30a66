package wraith

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"wraith/internal/engine"
	"wraith/internal/signin"
	"wraith/internal/snapshot"
	"wraith/internal/vault"
	"wraith/internal/web/weburl"
)

const (
	maxLoginSteps = 16
	// loginPatience is how long a page that seems to be between two steps gets to move on.
	loginPatience = 3 * time.Second
	// viaStep is the click on a single-sign-on button, which is made once for all origins.
	viaStep = "via"
)

// ErrLogin is the cause of a login that did not get in.
const ErrLogin Cause = "not logged in"

// LoginOptions say where and as whom to log in.
type LoginOptions struct {
	// URL is opened first. Without it the login starts at the current page.
	URL string
	// User chooses among several entries of an origin.
	User string
	// Via is part of the name of a single-sign-on button, such as "Google".
	Via string
}

// login is the state of one attempt.
type login struct {
	*call
	LoginOptions
	home    string // the origin that it is for
	homeTab engine.TabID
	// guarded is the URL that was asked for, if the site showed a login form at another instead.
	guarded string
	// exitBefore says that a page with a login form already had a way to log out in its markup.
	exitBefore bool
	// done holds the steps that were taken, each with its origin. None is taken twice, so that a wrong
	// password cannot lock an account.
	done map[string]bool
	// entry is the last whose secret was sent, to the origin sentTo, when the session's state was stateBefore.
	entry       *vault.Entry
	sentTo      string
	stateBefore map[string]string
	sentAt      time.Time
	// filled is the page of the last step, and oldComplaint what that said before it was filled.
	filled       *snapshot.Page
	oldComplaint string
	// waited says that the page has had its time since the last step.
	waited bool
}

// Login logs in with the vault's entry for the origin that shows the form. It follows single sign-on,
// two-step forms and TOTP prompts, and answers basic authentication. It fails with [ErrLogin] if the
// site does not let it in or asks for what only a person can do.
func (s *Session) Login(ctx context.Context, options LoginOptions) (Reply, error) {
	return s.do(ctx, func(c *call) (Reply, error) {
		current := c.currentEntry().URL
		if options.URL == "" && current == "about:blank" {
			return Reply{}, errNoPage()
		}
		address, err := parseAddress(cmp.Or(options.URL, current), current)
		if err == nil && options.URL != "" {
			err = c.open(address.Href(false), false)
		}
		if err != nil {
			return Reply{}, err
		}
		l := &login{call: c, LoginOptions: options, homeTab: c.tab, done: map[string]bool{}}
		l.stateBefore = l.state()
		l.home, _ = ParseOrigin(address.Href(false)) // a data: page has none, and gets no secret
		if asked := address.Href(true); options.URL != "" && pathOf(asked) != pathOf(c.currentEntry().URL) {
			l.guarded = asked
		}
		return l.conclude(l.run())
	})
}

func pathOf(url string) string {
	url, _, _ = strings.Cut(weburl.WithoutFragment(url), "?")
	return strings.TrimSuffix(url, "/")
}

// conclude shows the page that the attempt ended on, with its verdict.
func (l *login) conclude(summary string, failure error) (Reply, error) {
	page, err := l.capture()
	if err != nil {
		return Reply{}, cmp.Or(failure, err)
	}
	if failure != nil {
		reply, _ := l.snapshot(page, Budget{MaxTokens: 1000})               // there is always a first part
		return Reply{}, fmt.Errorf("Not logged in: %w\n%v", failure, reply) //nolint:staticcheck // it opens the reply
	}
	if err := l.profile.save(); err != nil {
		l.notify("%v", err)
	}
	reply, err := l.snapshot(page, Budget{})
	reply.Summary, reply.NewPage = summary, !page.SameDocument(l.previous)
	return reply, err
}

func (l *login) run() (summary string, err error) {
	before := l.previous
	for range maxLoginSteps {
		l.deadline = time.Now().Add(l.browser.options.Timeout)
		page, err := l.arrive(before)
		switch before = page; {
		case err != nil:
			return "", err
		case l.dialog != nil:
			return "", ErrLogin.With("the page opened a dialog")
		case l.journal.botWall != "":
			return "", ErrLogin.With("the site shows a check for humans")
		}
		if carrier := l.carrier(); carrier.Failure != "" && carrier.Redirected {
			return "", ErrLogin.With("%s", carrier.Failure)
		}
		tab := l.tab
		summary, err = l.step(page, signin.Read(page))
		// A popup may close in the middle of the action that ends it.
		if closed := !slices.Contains(l.tabs, tab); summary != "" || err != nil && !closed {
			return summary, err
		}
	}
	return "", ErrLogin.With("the site still asks for more after %d steps", maxLoginSteps)
}

// once reports whether a step is taken for the first time, and gives the page time to answer it.
func (l *login) once(step, origin string) bool {
	first := !l.done[step+origin]
	l.done[step+origin], l.waited = true, l.waited && !first
	return first
}

// step does the next thing, or returns the verdict.
func (l *login) step(page *snapshot.Page, sees signin.Page) (summary string, err error) {
	origin := originsIn(page.View())[0]
	if l.Via != "" && !l.done[viaStep] {
		if button, found := buttonNamed(page, sees, l.Via); found {
			l.once(viaStep, "")
			return "", l.click(button)
		}
		if origin == l.home && sees.Exit.ID == 0 && (sees.Entrance.ID == 0 || l.done["entrance"+origin]) {
			return l.waitOr(page, ErrLogin.With("no button is named %q%s", l.Via, offerProviders(sees)))
		}
	}
	wantsProvider := l.Via != "" && !l.done[viaStep] && origin == l.home
	// Pages for those who are logged in have forms with passwords too.
	loggedIn := sees.Exit.ID != 0 && (sees.Forms == nil || sees.Forms[0].Code == nil && (l.entry != nil || sees.Forms[0].User.ID == 0) && sees.Complaint == "")
	// After single sign-on, the site's own password form means that it did not work.
	backAtHome := l.done[viaStep] && origin == l.home && l.tab == l.homeTab
	// A page for those who are logged in may well speak of passkeys, and a login page may offer one.
	barred := sees.Barrier != "" && sees.Entrance.ID == 0 && (len(l.done) > 0 || sees.Providers == nil) &&
		(sees.Exit.ID == 0 || l.entry != nil && page.ControlCount() < enoughControls)
	switch {
	case sees.Forms != nil && !loggedIn && !wantsProvider && (!backAtHome || sees.Forms[0].Code != nil || l.framed(sees)):
		return l.answer(page, sees)
	case page.View().Status == http.StatusUnauthorized && (l.entry == nil || l.done["basic"+origin]):
		return "", l.answerChallenge(origin)
	case barred:
		return "", ErrLogin.With("the site asks for %s, which only a person can give: browse_handoff lets them, or browse_wait once they have approved", sees.Barrier)
	case sees.Relay.ID != 0 && l.once("relay", origin):
		return "", l.click(sees.Relay)
	case l.entry != nil || l.done[viaStep]:
		return l.judge(page, sees, origin)
	case loggedIn:
		return fmt.Sprintf("Already logged in: the page shows %v", sees.Exit), nil
	case sees.Entrance.ID != 0 && l.once("entrance", origin):
		l.guarded = "" // the page was open to all
		return "", l.click(sees.Entrance)
	case len(sees.Providers) == 1 && l.Via == "":
		l.once(viaStep, "")
		return "", l.click(sees.Providers[0])
	case sees.Complaint != "" && len(l.done) > 0:
		return "", ErrLogin.With("the site says %s", quoteBriefly(sees.Complaint))
	}
	return l.waitOr(page, ErrLogin.With("the page shows no login form, and nothing that says whether you are logged in%s", cmp.Or(offerProviders(sees), ": give the url of the login page")))
}

// state changes when a site stores anything that could keep somebody logged in.
func (l *login) state() map[string]string {
	state := stateOf(l.host)
	state[databaseItem] = fmt.Sprint(l.host.DatabaseRevisions())
	for _, area := range l.host.StorageAreas() {
		if area.Tab != 0 {
			state[fmt.Sprint(area)] = fmt.Sprint(l.host.Storage(area))
		}
	}
	return state
}

// framed reports whether the first form belongs to another origin than the site's own.
func (l *login) framed(sees signin.Page) bool {
	return signin.Locate(l.page, sees.Forms[0].First()).Origin != l.home
}

func offerProviders(sees signin.Page) string {
	var names []string
	for _, button := range sees.Providers {
		names = append(names, quoteBriefly(button.Name))
	}
	if names == nil {
		return ""
	}
	return ". For single sign-on, via takes a word of " + strings.Join(names, " or ")
}

func buttonNamed(page *snapshot.Page, sees signin.Page, name string) (snapshot.Element, bool) {
	candidates := slices.Concat(sees.Providers, page.Controls())
	// A link to the provider's own site may bear its name too, so a button goes first.
	for _, roles := range [...][]string{nil, {"button"}, {"link", "clickable"}} {
		for i, e := range candidates {
			if (roles == nil && i < len(sees.Providers) || slices.Contains(roles, e.Role)) && strings.Contains(strings.ToLower(e.Name), strings.ToLower(name)) {
				return e, true
			}
		}
	}
	return snapshot.Element{}, false
}

// click follows a button into the popup that it opens.
func (l *login) click(button snapshot.Element) error {
	tabs := slices.Clone(l.tabs)
	err := l.execute(engine.Action{Kind: engine.Click, Target: button.ClickTarget})
	for _, tab := range slices.Clone(l.tabs) {
		if !slices.Contains(tabs, tab) {
			l.bringToFront(tab)
			l.journal.untold = slices.DeleteFunc(l.journal.untold, func(e engine.Event) bool { return e.Kind == engine.TabOpened })
		}
	}
	return err
}

// waitOr gives the page one chance to move on by itself, and else returns the failure.
func (l *login) waitOr(page *snapshot.Page, failure error) (string, error) {
	if l.waited {
		return "", failure
	}
	text, tab := page.Text(0), l.tab
	moved, err := l.runUntil(loginPatience, func() (bool, error) {
		now, err := l.capture()
		return err == nil && (l.tab != tab || !now.SameDocument(page) || now.Text(0) != text), err
	})
	l.waited = !moved
	return "", err
}

// answer fills and sends the first form that the vault has an entry for.
func (l *login) answer(page *snapshot.Page, sees signin.Page) (string, error) {
	var missing error
	for _, form := range sees.Forms {
		entry, err := l.entryFor(form.First(), l.User)
		// A site may ask for the address only to choose the identity provider.
		if onlyUser := form.Password.ID == 0 && form.Code == nil; onlyUser && l.User != "" && errors.Is(err, vault.ErrNoEntry) {
			entry, err = vault.Entry{User: l.User}, nil
		}
		if err != nil {
			missing = cmp.Or(missing, err)
			continue
		}
		step, origin := "user name", signin.Locate(page, form.First()).Origin
		if form.Code != nil {
			step = "one-time code"
		} else if form.Password.ID != 0 {
			step = "password"
		}
		if l.once(step, origin) {
			l.filled, l.oldComplaint, l.exitBefore = page, sees.Complaint, sees.HasExitMarkup
			return "", l.send(form, entry, origin)
		}
		if sees.Complaint != "" && (sees.Complaint != l.oldComplaint || !page.SameDocument(l.filled)) {
			return "", ErrLogin.With("%s refused the %s of %s: %s", origin, step, entry.Name(), quoteBriefly(sees.Complaint))
		}
		return l.waitOr(page, ErrLogin.With("%s still asks for the %s, which is not sent twice", origin, step))
	}
	if l.entry != nil && sees.Forms[0].Code == nil && !l.framed(sees) {
		return "", ErrLogin.With("%s still shows its login form, after %s was given %s", l.home, l.sentTo, l.entry.Name())
	}
	return "", fmt.Errorf("%w%s", missing, offerProviders(sees))
}

func (l *login) send(form signin.Form, entry vault.Entry, origin string) error {
	if form.Code != nil && (entry.TOTP == "" || form.Sent) {
		return ErrLogin.With("the site asks for a one-time code that the vault cannot make. Ask the user for it and use browse_fill; "+
			"for an authenticator app, they can store its seed with `wraith vault add %s --user NAME --totp`", entry.Origin)
	}
	if form.Password.ID != 0 || form.Code != nil {
		if err := l.mayReceiveSecret(origin); err != nil {
			return l.refuse(entry, err)
		}
		if l.sentTo == "" {
			l.stateBefore = l.state()
		}
		l.entry, l.sentTo, l.sentAt = &entry, origin, time.Now()
	}
	var err error
	page, last := l.page, form.User
	if form.User.ID != 0 && form.User.Value != entry.User {
		err = l.fill(form.User, entry.User)
	}
	if form.Password.ID != 0 && err == nil {
		if last = form.Password; entry.Password == "" && entry.Token != "" {
			err = l.fillSecret(last, entry, "token")
		} else {
			err = l.fillSecret(last, entry, "password")
		}
	}
	if form.Code != nil && err == nil {
		last, err = form.Code[len(form.Code)-1], l.fillCode(form.Code, entry)
	}
	if err != nil {
		return err
	}
	return l.submitStep(page, last, form.Submit)
}

func (l *login) submitStep(filled *snapshot.Page, last, submit snapshot.Element) error {
	page, err := l.capture()
	if err != nil {
		return err
	}
	// A page may send a code as soon as it is complete.
	if last, _ = page.Element(last.ID); !page.SameDocument(filled) || last.Operable() != nil {
		return nil
	}
	if submit, _ = page.Element(submit.ID); submit.Operable() == nil {
		err = l.click(submit)
	} else {
		err = l.execute(engine.Action{Kind: engine.Press, Target: last.ID, Key: engine.KeyFor('\n')})
	}
	if err == nil && l.happened(engine.FormInvalid) {
		return ErrLogin.With("the form wants more than the vault has: complete it, and submit it yourself")
	}
	return err
}

// answerChallenge answers basic authentication.
func (l *login) answerChallenge(origin string) error {
	if !l.once("basic", origin) {
		l.host.Network().OfferLogin(origin, nil)
		return ErrLogin.With("%s still answers HTTP 401: it refuses the password of %s, or does not use basic authentication", origin, l.entry.Name())
	}
	entry, err := l.browser.vault.Serving(origin, l.User)
	if err != nil {
		return err
	}
	password := cmp.Or(entry.Password, entry.Token)
	if err := l.release(entry, "password", password, origin); err != nil {
		return err
	}
	l.entry, l.sentTo = &entry, origin
	l.host.Network().OfferLogin(origin, url.UserPassword(entry.User, password))
	return l.navigate(l.engine, engine.Navigation{})
}

// DetectLogin says what the page asks of somebody who wants to log in, and whether the vault can give it.
func (s *Session) DetectLogin(ctx context.Context) (Reply, error) {
	return s.read(ctx, Budget{}, "auth_detect", func(c *call) (string, error) {
		sees := signin.Read(c.page)
		var lines []string
		add := func(label string, e snapshot.Element) {
			if e.ID != 0 {
				lines = append(lines, fmt.Sprintf("%s: %v", label, e))
			}
		}
		for _, form := range sees.Forms {
			entry, err := c.entryFor(form.First(), "")
			verdict := "the vault has " + entry.String()
			if err != nil {
				verdict = err.Error()
			}
			lines = append(lines, fmt.Sprintf("login form at %s: %s", signin.Locate(c.page, form.First()).Origin, verdict))
			add("  username", form.User)
			add("  password", form.Password)
			for _, box := range form.Code {
				add("  totp", box)
			}
			add("  submit", form.Submit)
		}
		for _, button := range sees.Providers {
			add("single sign-on", button)
		}
		add("leads to a login", sees.Entrance)
		add("logged in, to judge by", sees.Exit)
		if c.page.View().Status == http.StatusUnauthorized {
			lines = append(lines, "HTTP 401: browse_login answers basic authentication")
		}
		if sees.Barrier != "" {
			lines = append(lines, "the page asks for "+sees.Barrier+", which takes a person: browse_handoff")
		}
		if wall := c.botWall(c.page); wall != "" {
			lines = append(lines, "the page is "+wall+"'s check for humans: browse_handoff")
		}
		return cmp.Or(strings.Join(lines, "\n"), snapshot.Note("the page shows nothing about logging in")), nil
	})
}
