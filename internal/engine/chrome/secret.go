package chrome

import (
	"context"
	"errors"
	"strings"

	"github.com/chromedp/cdproto/fetch"

	"wraith/internal/engine"
	"wraith/internal/engine/chrome/devtools"
	"wraith/internal/web/weburl"
)

// veil keeps elements out of pictures until unveil is called, which is due even after an error.
func (t *tab) veil(ctx context.Context, elements []engine.NodeID) (unveil func(), err error) {
	veiled := map[*document]bool{}
	unveil = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupLimit)
		defer cancel()
		for d := range veiled {
			_ = d.call(ctx, nil, "unveil") // it may be gone
		}
	}
	for _, id := range elements {
		target, err := t.element(id)
		if err == nil {
			veiled[target.document] = true
			err = target.call(ctx, nil, "veil")
		}
		if errors.Is(err, engine.ErrGone) {
			err = engine.ErrGone.With("the page changed as it was pictured: try again")
		}
		if err != nil {
			return unveil, err
		}
	}
	for d := range veiled {
		if err := d.call(ctx, nil, "painted"); err != nil {
			return unveil, err
		}
	}
	return unveil, nil
}

// authRequired answers a challenge once, with the login that the Host was offered for the origin.
// Nobody could answer Chrome's prompt, and the 401 page says more.
func (a *attachment) authRequired(event *fetch.EventAuthRequired) {
	answer := &fetch.AuthChallengeResponse{Response: "CancelAuth"}
	login, scheme := a.host.OfferedLogin(weburl.OriginOf(event.Request.URL)), strings.ToLower(event.AuthChallenge.Scheme)
	if login != nil && (scheme == "basic" || scheme == "digest") && a.challenged != event.RequestID {
		answer.Response, answer.Username = "ProvideCredentials", login.Username()
		answer.Password, _ = login.Password()
	}
	a.challenged = event.RequestID
	devtools.Send(a.session, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: event.RequestID, AuthChallengeResponse: answer})
}
