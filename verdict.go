package wraith

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/network/traffic"
	"wraith/internal/signin"
	"wraith/internal/snapshot"
	"wraith/internal/web/weburl"
)

// judge gives the verdict on a page that asks for nothing more. It claims a login only on evidence.
func (l *login) judge(page *snapshot.Page, sees signin.Page, origin string) (string, error) {
	as := "through single sign-on"
	if l.entry != nil {
		as = "as " + l.entry.Name()
	}
	atProvider := origin != l.home && (origin == l.sentTo || l.entry == nil)
	stored := !maps.Equal(l.stateBefore, l.state())
	_, stillOffered := buttonNamed(page, signin.Page{Providers: sees.Providers}, l.Via)
	switch status, ofSecret := page.View().Status, l.carrier().Status; {
	case status >= http.StatusBadRequest:
		return "", ErrLogin.With("the site answered with HTTP error %d", status)
	case ofSecret >= http.StatusBadRequest && !sees.Exit.Visible:
		return "", ErrLogin.With("the site answered the login with HTTP error %d", ofSecret)
	case atProvider && sees.Consent.ID != 0:
		return "", ErrLogin.With("%s asks a question before it goes back to %s: answer it, for one with %v", origin, l.home, sees.Consent)
	case sees.Exit.ID != 0 && (sees.Exit.Visible || !l.exitBefore) && l.tab == l.homeTab:
		return fmt.Sprintf("Logged in %s", as), nil
	case sees.Complaint != "" && page.ControlCount() < enoughControls && (sees.OfLogin || !stored):
		return "", ErrLogin.With("the site says %s", quoteBriefly(sees.Complaint))
	case sees.Forms != nil || sees.Entrance.ID != 0 || stillOffered && sees.Providers != nil:
		return l.waitOr(page, ErrLogin.With("the site still offers to log in"))
	case !l.waited && (l.tab != l.homeTab || atProvider || isPlaceholder(page.Text(0)) || page.Text(0) == ""):
		return l.waitOr(page, nil)
	case l.tab != l.homeTab:
		return "", ErrLogin.With("the popup of %s is still open", origin)
	case sees.Question.ID != 0 && !l.done["basic"+origin]: // sites set cookies between two steps too
		return fmt.Sprintf("Sent the login %s, and the site now asks for %v. Nothing shows that you are in yet: ask the user for the answer", as, sees.Question), nil
	case l.done["basic"+origin], !atProvider && l.isAdmitted(page, stored):
		return fmt.Sprintf("Logged in %s", as), nil
	case stored:
		return fmt.Sprintf("Sent the login %s, and the form is gone. Nothing shows whether that worked: the site has set a cookie or stored something, "+
			"which a refusal may do too, and the page has no way to log out. Read it to tell", as), nil
	}
	return fmt.Sprintf("Sent the login %s, and the form is gone. Nothing shows whether that worked: no cookie was set, and the page has no way to log out", as), nil
}

// isAdmitted looks for evidence of a login on a page that has no way to log out.
func (l *login) isAdmitted(page *snapshot.Page, stored bool) bool {
	user := l.User
	if l.entry != nil {
		user = l.entry.User
	}
	current := l.currentEntry()
	return signin.Admits(page, user) || stored && l.guarded == weburl.WithoutFragment(current.URL) && !current.Posted ||
		l.tokenWasKept() || l.tokenWasAccepted()
}

// tokenWasKept reports whether the page has stored a token that the answer to its login call gave it.
func (l *login) tokenWasKept() bool {
	const minTokenBytes = 16
	answer := l.carrier()
	if answer.Kind != traffic.Fetch {
		return false
	}
	for _, area := range [...]engine.StorageArea{{Origin: l.home}, {Origin: l.home, Tab: l.tab}} {
		for _, item := range l.host.Storage(area) {
			named := strings.ToLower(item.Key + " " + item.Value)
			if !strings.Contains(named, "token") && !strings.Contains(named, "jwt") || strings.Contains(named, "csrf") {
				continue
			}
			for word := range strings.SplitSeq(item.Value, `"`) {
				if len(word) >= minTokenBytes && !strings.ContainsAny(word, " @") && bytes.Contains(answer.ResponseBody, []byte(word)) {
					return true
				}
			}
		}
	}
	return false
}

// tokenWasAccepted reports whether the page has begun to send an authorization since the login, and a server has taken it.
func (l *login) tokenWasAccepted() bool {
	carrier := l.carrier()
	return carrier.ID != 0 && carrier.Header["Authorization"] == nil && slices.ContainsFunc(l.host.Traffic().Exchanges(), func(e traffic.Exchange) bool {
		return e.ID > carrier.ID && e.Header["Authorization"] != nil && e.Status/100 == 2 && weburl.OriginOf(e.URL) == weburl.OriginOf(carrier.URL)
	})
}

// carrier returns the latest request that carried the last secret, or the zero one. An app's page keeps
// its own status when the server refuses a login.
func (l *login) carrier() traffic.Exchange {
	for _, e := range slices.Backward(l.host.Traffic().Exchanges()) {
		if !l.sentAt.IsZero() && !e.Began.Before(l.sentAt) && l.browser.secrets.In(string(e.Body)) {
			return e
		}
	}
	return traffic.Exchange{}
}
