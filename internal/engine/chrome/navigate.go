package chrome

import (
	"context"
	"io"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"wraith/internal/engine"
	"wraith/internal/engine/chrome/devtools"
	"wraith/internal/web/weburl"
)

// askedNavigation is a navigation of the agent's own.
type askedNavigation struct {
	answer *answer // nil unless the response was already received
}

// failedLoad is a navigation of the top frame that brought no document.
type failedLoad struct {
	url   string
	cause error // nil if Chrome did not say
}

// Navigate implements engine.Engine.
func (e *Engine) Navigate(ctx context.Context, id engine.TabID, to engine.Navigation) (engine.Outcome, error) {
	asked := &askedNavigation{}
	if response := to.Response; response != nil {
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if err != nil {
			return engine.Outcome{}, err
		}
		to.URL, asked.answer = response.URL, &answer{response.Status, response.Header, body, response.Posted}
	}
	if to.URL != "" {
		parsed, err := weburl.Parse(to.URL, nil)
		if err != nil {
			return engine.Outcome{}, engine.ErrInvalid.With("%q is not a URL: write one such as https://example.com/", to.URL)
		}
		if to.URL = parsed.String(); !canOpen(to.URL) {
			return engine.Outcome{}, engine.ErrBlocked.With("only http, https, data: and about:blank URLs can be opened, not %s:", parsed.Scheme())
		}
	}
	return e.run(ctx, id, func(ctx context.Context, t *tab) error {
		if to.URL == "" {
			return t.traverse(ctx, to.Traverse)
		}
		return t.open(ctx, to.URL, to.Replace, asked)
	})
}

func canOpen(url string) bool {
	return strings.HasPrefix(url, "http:") || strings.HasPrefix(url, "https:") || strings.HasPrefix(url, "data:") || url == "about:blank"
}

// load has the top frame navigate to a URL, and returns once it has committed.
func (t *tab) load(ctx context.Context, url string, asked *askedNavigation) error {
	if server := address(url); asked.answer != nil && server != "" {
		// Chrome will not connect, and the proxy must still learn whether the page is a public one.
		_ = t.proxy.Admit(server, false)
		_ = t.proxy.Probe(ctx, server, false) // a server that is gone counts as public
	}
	return t.navigate(ctx, asked, func() error {
		result, err := devtools.Call(ctx, t.session, page.Navigate, page.NavigateParams{URL: url})
		switch result.ErrorText {
		case "":
		case "net::ERR_HTTP_RESPONSE_CODE_FAILURE", "net::ERR_INVALID_AUTH_CREDENTIALS": // an error status with no page
		case "net::ERR_ABORTED": // a download, no content, or a failure that we caught
		default:
			return engine.ErrConnection.With("Chrome could not load %s (%s)", url, result.ErrorText)
		}
		return err
	})
}

// navigate runs a command that navigates the top frame, and returns once that has committed or failed.
func (t *tab) navigate(ctx context.Context, asked *askedNavigation, command func() error) error {
	t.locked(func() {
		t.asked = asked
		t.top.enter(expected)
	})
	err := command()
	if err == nil {
		err = t.await(ctx, func() (bool, time.Time) {
			due := t.top.since.Add(beginLimit)
			if t.top.stage == expected {
				return time.Now().After(due), due
			}
			return t.top.stage != navigating || t.closed, time.Time{}
		})
	}
	if ctx.Err() != nil {
		return context.Cause(ctx) // after a dialog, the navigation goes on
	}
	t.locked(func() { t.asked = nil })
	if _, failure := t.takeFailedLoad(ctx); failure != nil {
		return failure
	}
	return err
}

func (t *tab) loadFailed(url string, cause error) { t.failed = &failedLoad{url, cause} }

func (t *tab) takeFailedLoad(ctx context.Context) (url string, cause error) {
	var failed *failedLoad
	t.locked(func() { failed, t.failed = t.failed, nil })
	switch {
	case failed == nil:
		return "", nil
	case failed.cause == nil:
		return failed.url, t.explainLoad(ctx, failed.url)
	}
	return failed.url, failed.cause
}

// reportFailedLoad tells of a navigation that the page began, and that failed.
func (t *tab) reportFailedLoad(ctx context.Context) {
	if url, cause := t.takeFailedLoad(ctx); cause != nil {
		t.locked(func() { t.report(engine.Event{Kind: engine.LoadFailed, URL: url, Text: cause.Error()}) })
	}
}

// stopNavigation gives up a navigation that has had no response, during which Chrome answers nothing.
// It returns an error if there was one.
func (v *visit) stopNavigation(id engine.TabID) (err error) {
	v.locked(func() {
		if t := v.tabs[id]; t != nil && t.top.stage == navigating {
			devtools.Send(t.session, page.StopLoading, cdp.Empty{})
			t.asked = nil
			t.top.enter(resting)
			err = engine.ErrTimeout.With("timed out waiting for the server to answer; check that it is up, or try again")
		}
	})
	return err
}

func (v *visit) expectPopup(url string) { v.popupDue, v.popupURL = time.Now().Add(beginLimit), url }
