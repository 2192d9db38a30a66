package wraith

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
	"wraith/internal/web/weburl"
)

const (
	// enoughControls is how many controls show that a page was built, whatever its scripts ran into.
	enoughControls = 5
	// placeholderBytes is the length up to which a text may be a mere promise of a page.
	placeholderBytes = 160
	// answerPatience is how long a move to Chrome waits for the answer to a script's POST.
	answerPatience = 10 * time.Second
)

// open navigates, on the engine that is due: Chrome if asked for, and the session's own again once
// it leaves the site for which it moved.
func (c *call) open(url string, inChrome bool) error {
	to := engine.Navigation{URL: url}
	here := c.places[c.tab]
	switch {
	case inChrome && c.engine.Name() != engineChrome:
		if err := c.moveToChrome(to); err != nil {
			return err
		}
		if c.navigated {
			c.notify("now in Chrome, with the session's cookies and storage, until browse_navigate goes to another site")
		}
		return nil
	case here.chromeSite == "":
	case inChrome:
		here.chromeSite = siteOf(url)
	case here.chromeSite != siteOf(url) && c.mayChangeEngine() == nil:
		moved, err := c.moveTo(c.choice, to)
		if moved {
			here.chromeSite = ""
			c.notify("back in %s, with the cookies and storage from Chrome", c.engine.Name())
		}
		return err
	}
	return c.navigate(c.engine, to)
}

func (c *call) mayChangeEngine() error {
	switch {
	case c.dialog != nil:
		return ErrDialogOpen.With("the engine cannot change while a dialog is open")
	case c.hasPopupOrOpener():
		return ErrRefused.With("the engine cannot change while a popup is open: close it with browse_tab_close, or use a new session with engine_type=cdp")
	}
	return nil
}

func (c *call) moveToChrome(to engine.Navigation) error {
	if err := c.mayChangeEngine(); err != nil {
		return err
	}
	c.deadline = time.Now().Add(c.browser.timeout(c.ctx))
	here := c.places[c.tab]
	moved, err := c.moveTo(engineChrome, to)
	if moved {
		here.chromeSite = cmp.Or(siteOf(c.currentEntry().URL), "null")
	}
	return err
}

// moveTo navigates the tab on another engine, and leaves it there only if that has shown a document. The
// host has the cookies, storage and history, so nothing is copied.
func (c *call) moveTo(choice string, to engine.Navigation) (moved bool, err error) {
	next, err := c.engineFor(choice)
	if err != nil {
		return false, err
	}
	tab, here, left := c.tab, c.places[c.tab], c.engine
	// A tab that the page opens as it loads runs where the page does.
	here.engine, c.navigated = next, false
	err = c.navigate(next, to)
	if moved = err == nil && (c.navigated || c.dialog != nil); moved {
		c.latest, c.passwords.fields = nil, nil
		c.refs.Forget(tab)
	} else {
		here.engine, left = left, next
	}
	if c.engine = c.places[c.tab].engine; c.uses(left) {
		return moved, errors.Join(err, c.leave(left, tab))
	}
	return moved, errors.Join(err, left.Close())
}

// fallBack shows a new document in Chrome if the session's engine could not build it. A session
// that may not or cannot move says instead why the page is as it is.
func (c *call) fallBack(page *snapshot.Page) (*snapshot.Page, error) {
	if c.engine.Name() == engineChrome {
		return page, nil
	}
	c.collect()
	reason := unbuilt(page, c.journal.faults, c.engine.Name(), c.outcome.TimedOut)
	if reason == "" {
		return page, nil
	}
	if c.choice != engineAuto {
		if !c.engine.Capabilities().JavaScript {
			c.notify("%s, which the native engine does not run: use a session with engine_type=auto", reason)
		}
		return page, nil
	}
	if c.host.Traffic().Overflowed(c.tab) {
		c.notify("the page may be incomplete: %s. It was not moved to Chrome, since it asked for a response past the limit of size", reason)
		return page, nil
	}
	release := c.host.Traffic().HoldCalls(c.tab)
	defer func() { release(c.engine.Name() == engineChrome) }()
	if c.host.Traffic().Unanswered(c.tab) != nil {
		before := page
		var err error
		if page, err = c.awaitAnswers(); err != nil {
			return nil, err
		}
		if !page.SameDocument(before) {
			release(false)
			return c.arrive(before)
		}
		if reason = unbuilt(page, c.journal.faults, c.engine.Name(), c.outcome.TimedOut); reason == "" {
			return page, nil
		}
		if call := c.host.Traffic().Unanswered(c.tab); call != nil {
			c.notify("the page may be incomplete: %s. It was not moved to Chrome, which would send again its %s to %s, still without an answer",
				reason, briefly(call.Method), briefly(c.maskURLs(call.URL)))
			return page, nil
		}
	}
	left, outcome := c.engine.Name(), c.outcome
	undo := c.host.RestoreRemoved(c.tab, weburl.OriginOf(page.View().URL))
	err := c.showAgain(c.moveToChrome)
	if c.engine.Name() != engineChrome {
		undo()
		c.host.Traffic().DropAnswers(c.tab)
	}
	switch {
	case c.ctx.Err() != nil:
		return nil, c.ctx.Err()
	case c.engine.Name() == engineChrome:
		c.notify("moved from %s to Chrome, with the session's cookies and storage: %s", left, reason)
		return c.capture()
	}
	c.page, c.outcome = page, outcome
	c.notify("the page may be incomplete: %s. Chrome could show it, but: %v", reason, cmp.Or(err, errors.New("it did not load the page")))
	return page, nil
}

// awaitAnswers lets the page run until its POSTs and the like are answered, or patience ends, and captures it.
func (c *call) awaitAnswers() (*snapshot.Page, error) {
	c.deadline = c.deadline.Add(answerPatience)
	for end, last := time.Now().Add(answerPatience), false; !last && c.dialog == nil; {
		last = c.host.Traffic().Unanswered(c.tab) == nil || time.Now().After(end) // one more round, in which the page takes the answer
		if err := c.execute(engine.Action{Kind: engine.Wait, Duration: 50 * time.Millisecond}); err != nil {
			return nil, err
		}
	}
	return c.capture()
}

// showAgain has navigate show the current document from the response that was already received, and
// its scripts get the answers that they had, so that no POST or one-time link is sent twice.
func (c *call) showAgain(navigate func(engine.Navigation) error) error {
	response := c.host.LastResponse(c.tab)
	if response == nil || siteOf(response.URL) != siteOf(c.currentEntry().URL) {
		return ErrLimit.With("the page's response was not kept, and is not requested twice unasked: browse_navigate_cdp requests it again")
	}
	c.host.Traffic().KeepAnswers(c.tab)
	return navigate(engine.Navigation{URL: response.URL, Response: response, Replace: true})
}

// unbuilt says why scripts evidently failed to build a page, or nothing if it looks complete.
func unbuilt(page *snapshot.Page, events []engine.Event, engineName string, timedOut bool) string {
	view := page.View()
	if !view.HasScripts || view.Dialog != nil {
		return ""
	}
	if api := fatalGap(events); api != "" {
		return "the page needs " + briefly(api) + ", which " + engineName + " lacks"
	}
	controls := page.ControlCount()
	switch {
	case controls >= enoughControls:
		return ""
	case ofKind(events, engine.ScriptStopped) != nil:
		return "a script that builds the page was stopped"
	case ofKind(events, engine.UncaughtError) != nil:
		return "a script threw before the page was built"
	case timedOut:
		return "" // it may yet come, and Chrome would wait as long
	}
	if text := page.Text(0); text == "" && controls == 0 || isPlaceholder(text) || len(text) <= placeholderBytes && hasEmptyMount(page) {
		return "the page shows next to nothing without its scripts"
	}
	return ""
}

// hasEmptyMount reports whether the element that frameworks build an app in has nothing in it.
func hasEmptyMount(page *snapshot.Page) bool {
	return page.First(0, func(i int32) bool {
		isMount := page.Nodes[i].Tag == "app-root" || slices.Contains([]string{"root", "app", "__next", "__nuxt", "___gatsby"}, page.Attr(i, "id"))
		return isMount && snapshot.IsBlank(page.RawText(i)) && page.First(i, func(j int32) bool { return page.Nodes[j].Kind == engine.ElementNode }) < 0
	}) >= 0
}

// isPlaceholder tells the text that waits for an app from that of a page which is merely small.
func isPlaceholder(text string) bool {
	if len(text) > placeholderBytes {
		return false
	}
	for line := range strings.Lines(strings.ToLower(text)) {
		line = strings.Trim(line, "#-* \n")
		words := strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) })
		has := func(choices ...string) bool {
			return slices.ContainsFunc(choices, func(choice string) bool { return strings.Contains(" "+strings.Join(words, " ")+" ", " "+choice+" ") })
		}
		// In any language, a few words that trail off are all that a waiting page says.
		trailsOff := (strings.HasSuffix(line, "…") || strings.HasSuffix(line, "...")) && len(words) <= 3 && !strings.ContainsAny(strings.TrimRight(line, ".…"), ".!?,:")
		switch {
		case has("please wait"), has("loading") && (len(words) <= 4 || strings.HasSuffix(line, "…") || strings.HasSuffix(line, "...")):
			return true
		case has("javascript") && has("enable", "enabled", "requires", "required", "need", "needs", "disabled", "without", "turn on", "aktivieren", "activer"):
			return true
		case has("not supported", "unsupported") && (has("browser") || len(words) <= 4):
			return true
		case trailsOff && len(text) <= placeholderBytes/4:
			return true
		}
	}
	return false
}
