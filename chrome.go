package wraith

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"wraith/internal/engine"
	"wraith/internal/secret"
	"wraith/internal/web/weburl"
)

const (
	defaultHandoff = 5 * time.Minute
	maxHandoff     = time.Hour
)

// chromeEngine is what Chrome does beyond an Engine.
type chromeEngine interface {
	engine.Engine
	PDF(ctx context.Context, tab engine.TabID) ([]byte, error)
	// AwaitClose returns when a person has closed the window.
	AwaitClose(ctx context.Context) error
}

// PDF prints the page as it is now, through Chrome, and replies with the document in Data.
func (s *Session) PDF(ctx context.Context) (Reply, error) {
	return s.do(ctx, func(c *call) (Reply, error) {
		page, err := c.capture()
		if err != nil {
			return Reply{}, err
		}
		ctx, cancel := context.WithDeadline(c.ctx, c.deadline)
		defer cancel()
		chrome, onChrome := unguarded(c.engine).(chromeEngine)
		tab := c.tab
		// A copy is made from the source, which has no secrets.
		if !onChrome || c.engine.(*guard).holders != nil || strings.Contains(page.View().Title, secret.Mark) {
			if chrome, err = s.browser.chrome.newEngine(c.host, c.settings); err != nil {
				return Reply{}, err
			}
			tab = c.host.NewTab()
			defer c.closeScratch(chrome, tab)
			if err := c.copyPage(ctx, chrome, tab); err != nil {
				return Reply{}, err
			}
		}
		document, err := chrome.PDF(ctx, tab)
		return Reply{Header: page.Header(), Data: document}, err
	})
}

// copyPage shows the document as it is now in another engine, without running its scripts a second time.
func (c *call) copyPage(ctx context.Context, to engine.Engine, tab engine.TabID) error {
	url := c.page.View().URL
	if url == "about:blank" {
		return errNoPage()
	}
	source, err := c.source()
	if err != nil {
		return err
	}
	_, err = to.Navigate(ctx, tab, engine.Navigation{URL: url, Response: &engine.Response{
		URL: url, Status: http.StatusOK, Type: "basic", Body: io.NopCloser(strings.NewReader(source)),
		Header: engine.Header{"Content-Type": {"text/html; charset=utf-8"}, "Content-Security-Policy": {"script-src 'none'"}},
	}})
	return err
}

// SavePDF prints the page to a new file in an allowed folder, or with an empty path among the downloads.
func (s *Session) SavePDF(ctx context.Context, path string) (Reply, error) {
	reply, err := s.PDF(ctx)
	if err != nil {
		return Reply{}, err
	}
	path, err = s.browser.folders.createOrDownload(ctx, path, "page", ".pdf", reply.Data)
	reply.Summary, reply.Data = "Saved the PDF at "+path, nil
	return reply, err
}

// Handoff shows the session in a visible Chrome, for a person to log in or pass a check. It takes the
// session back, with what it gained, when they close the window or the limit (by default five minutes) is over.
func (s *Session) Handoff(ctx context.Context, limit time.Duration) (Reply, error) {
	if limit = cmp.Or(limit, defaultHandoff); limit < 0 || limit > maxHandoff {
		return Reply{}, ErrLimit.With("a handoff lasts at most %v", maxHandoff)
	}
	return s.do(ctx, func(c *call) (Reply, error) {
		if c.currentEntry().URL == "about:blank" {
			return Reply{}, errNoPage()
		}
		if c.dialog != nil {
			return Reply{}, c.mayChangeEngine()
		}
		if len(c.host.Traffic().Routes()) > 0 {
			return Reply{}, ErrBlocked.With("a person is not shown pages that %s may have written: remove its rules first", routeTool)
		}
		c.host.MarkPersonal()
		summary, err := c.lend(limit)
		if err != nil {
			return Reply{}, err
		}
		c.deadline = time.Now().Add(s.browser.timeout(ctx))
		// A plain visit, since the person may have left off at the answer to a POST.
		if err := c.navigate(c.engine, engine.Navigation{URL: weburl.WithoutFragment(c.currentEntry().URL), Replace: true}); err != nil {
			return Reply{}, err
		}
		reply, err := c.show(nil, NavigateOptions{})
		reply.Summary = summary
		return reply, err
	})
}

// SignIn opens a URL in a visible Chrome, and returns when a person has closed the window. The session,
// and its profile, keep what they gained.
func (s *Session) SignIn(ctx context.Context, url string) (Reply, error) {
	return s.do(ctx, func(c *call) (Reply, error) {
		address, err := parseAddress(url, "")
		if err != nil {
			return Reply{}, err
		}
		c.host.SetHistory(c.tab, engine.History{Entries: []engine.HistoryEntry{{URL: address.Href(false)}}})
		if _, err := c.lend(maxHandoff); err != nil {
			return Reply{}, err
		}
		return Reply{Summary: "Kept " + count(len(c.host.Cookies()), "cookie") + " and the sites' storage"}, c.profile.save()
	})
}

// lend shows the page in a window, and waits for the person.
func (c *call) lend(limit time.Duration) (summary string, err error) {
	// What the window loads does not replace the page that the session's own engine holds.
	defer func(kept exposure) { c.exposure = kept }(c.exposure)
	window := newChrome(c.browser.options, true)
	defer func() { err = errors.Join(err, window.close()) }()
	visible, err := window.newEngine(c.host, c.settings)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, visible.Close()) }()
	show := func(to engine.Navigation) error { return c.navigate(visible, to) }
	if entry := c.currentEntry(); entry.Posted {
		err = c.showAgain(show)
		c.host.Traffic().DropAnswers(c.tab)
	} else {
		err = show(engine.Navigation{URL: entry.URL, Replace: true})
	}
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(c.ctx, limit)
	defer cancel()
	if err = visible.AwaitClose(ctx); ctx.Err() != nil {
		return "Took the session back after " + limit.String() + ": the window was not closed", c.ctx.Err()
	}
	return "Took the session back: the person closed the window", err
}
