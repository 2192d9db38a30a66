package wraith

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/network/traffic"
	"wraith/internal/snapshot"
	"wraith/internal/web/wtf8"
)

const (
	// listedEvents is how many downloads, tabs or dialogs one reply names.
	listedEvents = 5
	// keptEvents bounds each list of a journal.
	keptEvents = 5000
)

// journal is what a session knows of the events in its tabs.
type journal struct {
	// untold are the events that no reply has told yet.
	untold []engine.Event
	// faults are the first errors, stopped scripts and missing APIs of the current document.
	faults []engine.Event
	// botWall names the service whose check for humans the current document is.
	botWall string
	// remark is what the next reply has to say of how the session was set up.
	remark string
}

// collect takes in the events that the host has received.
func (c *call) collect() {
	j := &c.journal
	for _, event := range c.host.Drain() {
		if event.Kind == engine.Navigated {
			c.newDocument(event.Tab, event.URL)
		}
		switch event.Kind {
		case engine.Downloaded:
		case engine.TabOpened:
			c.tabOpened(event)
		case engine.TabClosed:
			if !slices.Contains(c.tabs, event.Tab) {
				continue
			}
			c.tabClosed(event.Tab)
		case engine.Crashed:
			c.dialog = nil
		default:
			if event.Tab != c.tab {
				continue
			}
		}
		switch event.Kind {
		case engine.Navigated:
			c.navigated = true
			j.forgetDocument()
			continue
		case engine.UncaughtError, engine.ScriptStopped, engine.MissingAPI:
			if len(j.faults) < keptEvents {
				j.faults = append(j.faults, event)
			}
		}
		if len(j.untold) == keptEvents {
			j.untold = j.untold[1:]
		}
		j.untold = append(j.untold, event)
	}
}

// forgetDocument drops what mattered only to the document that the tab has left.
func (j *journal) forgetDocument() {
	j.faults, j.botWall = nil, ""
	j.dropUntoldFaults()
}

func (j *journal) dropUntoldFaults() {
	j.untold = slices.DeleteFunc(j.untold, func(e engine.Event) bool {
		return e.Kind == engine.UncaughtError || e.Kind == engine.MissingAPI || e.Kind == engine.RequestFailed
	})
}

func ofKind(events []engine.Event, kinds ...engine.EventKind) []engine.Event {
	var found []engine.Event
	for _, event := range events {
		if slices.Contains(kinds, event.Kind) {
			found = append(found, event)
		}
	}
	return found
}

// happened reports whether an event of one of these kinds is still to be told.
func (c *call) happened(kinds ...engine.EventKind) bool {
	return ofKind(c.journal.untold, kinds...) != nil
}

// hadSideEffect reports whether the call did something that the page's text does not show.
func (c *call) hadSideEffect() bool {
	return c.dialog != nil || c.happened(engine.Downloaded, engine.TabOpened, engine.FileChooser)
}

func (c *call) notify(format string, args ...any) {
	c.notices = append(c.notices, c.passwords.hide(fmt.Sprintf(format, args...)))
}

// takeNotices returns a line for each thing that the caller should know and has not been told.
func (c *call) takeNotices() []string {
	if d := c.dialog; d != nil {
		prefill := ""
		if d.Default != "" {
			prefill = ", with the text " + quoteBriefly(d.Default)
		}
		c.notify("%s dialog: %s%s. The page waits for browse_dialog", d.Kind, snapshot.Quote(wtf8.Clip(c.passwords.hide(d.Message), 10*quotedBytes)), prefill)
	}
	if c.outcome.TimedOut {
		c.notify("the deadline of %v came while the page was still busy; browse_wait gives it more time", c.browser.timeout(c.ctx))
	}
	if c.valueOnly {
		return c.notices
	}
	if c.journal.remark != "" {
		c.notify("%s", c.journal.remark)
		c.journal.remark = ""
	}
	events := c.journal.untold
	c.journal.untold = nil
	for i := range events {
		events[i].Text = c.passwords.hide(events[i].Text) // before a cut can leave half of one
	}
	for _, kind := range [...]engine.EventKind{
		engine.Crashed, engine.ScriptStopped, engine.LoadFailed, engine.CutShort, engine.Downloaded, engine.TabOpened,
		engine.TabClosed, engine.DialogShown, engine.FormInvalid, engine.FileChooser,
	} {
		found := slices.Compact(ofKind(events, kind))
		for _, event := range found[:min(len(found), listedEvents)] {
			c.notify("%s", c.eventNotice(event))
		}
		if len(found) > listedEvents {
			c.notify("and %d more like that", len(found)-listedEvents)
		}
	}
	c.tellFaults(events)
	if open := c.outcome.Open; len(open) > 0 {
		c.notify("%s still open, not waited for; the first: %s", count(len(open), "request"), briefly(traffic.MaskURLs(open[0])))
	}
	return c.notices
}

func (c *call) eventNotice(event engine.Event) string {
	switch event.Kind {
	case engine.LoadFailed:
		return fmt.Sprintf("%s did not load: %s", briefly(event.URL), briefly(event.Text))
	case engine.CutShort:
		if event.URL != "" {
			return briefly(traffic.MaskURLs(event.URL)) + ": " + briefly(event.Text)
		}
	case engine.Downloaded:
		return "downloaded to " + event.Text
	case engine.TabOpened:
		return fmt.Sprintf("a new tab opened at %s; browse_tabs id=%d switches to it", briefly(event.URL), event.Tab)
	case engine.TabClosed:
		return fmt.Sprintf("tab %d closed; tab %d is in front", event.Tab, c.tab)
	case engine.DialogShown:
		return "a dialog was dismissed: " + quoteBriefly(event.Text)
	case engine.FormInvalid:
		return fmt.Sprintf("the form was not sent, as %s is invalid: %s", c.nameOf(event.Node, "a field"), quoteBriefly(event.Text))
	case engine.FileChooser:
		return fmt.Sprintf("a file chooser opened: call browse_upload_file on %s", c.nameOf(event.Node, "the same element"))
	}
	return briefly(event.Text)
}

func (c *call) nameOf(node engine.NodeID, otherwise string) string {
	if c.latest != nil {
		if e, ok := c.latest.Element(node); ok {
			return e.String()
		}
	}
	return otherwise
}

// tellFaults gives the count and the first of the errors and of the failed requests. An API that
// Wraith lacks is named only when the page died of it, since most pages merely test for some.
func (c *call) tellFaults(events []engine.Event) {
	if api := fatalGap(events); api != "" {
		c.notify("a script failed on %s, which Wraith's %s engine lacks: the fault is not the page's. browse_navigate_cdp opens it in Chrome", briefly(api), c.engine.Name())
	}
	if errors := ofKind(events, engine.UncaughtError); errors != nil {
		c.notify("%s; %s", count(len(errors), "uncaught error"), firstOf(errors))
	}
	if failures := ofKind(events, engine.RequestFailed); failures != nil {
		c.notify("%s; %s", count(len(failures), "failed request"), firstOf(failures))
	}
}

func firstOf(events []engine.Event) string {
	first := events[0]
	first.Text, _, _ = strings.Cut(first.Text, "\n")
	if len(events) == 1 {
		return faultText(first, quotedBytes)
	}
	return "the first: " + faultText(first, quotedBytes)
}

// faultText describes an uncaught error, a failed request or a console message.
func faultText(event engine.Event, limit int) string {
	if event.URL = traffic.MaskURLs(event.URL); event.Kind == engine.RequestFailed {
		event.Text = traffic.MaskURLs(event.Text)
	}
	text := snapshot.Quote(wtf8.Clip(event.Text, limit))
	if event.Kind == engine.RequestFailed && event.Status != 0 {
		text = "HTTP " + strconv.Itoa(event.Status)
	}
	if event.URL == "" {
		return text
	}
	return text + " at " + briefly(event.URL)
}

// fatalGap returns an API that the engine lacks and that made a script throw.
func fatalGap(events []engine.Event) string {
	var missing []string
	justMissed := false
	for _, event := range events {
		switch event.Kind {
		case engine.MissingAPI:
			missing, justMissed = append(missing, event.Text), true
		case engine.UncaughtError:
			message, _, _ := strings.Cut(event.Text, "\n")
			words := strings.FieldsFunc(message, func(r rune) bool { return strings.ContainsRune(` .,:'"()`, r) })
			for _, api := range slices.Backward(missing) {
				if slices.Contains(words, api[strings.LastIndexByte(api, '.')+1:]) {
					return api
				}
			}
			// The message of a call on undefined does not say what was undefined.
			if justMissed && isUseOfUndefined(message) {
				return missing[len(missing)-1]
			}
			justMissed = false
		}
	}
	return ""
}

func isUseOfUndefined(message string) bool {
	return strings.Contains(message, "TypeError") && (strings.Contains(message, "not a function") ||
		strings.Contains(message, "not a constructor") || strings.Contains(message, "of undefined"))
}
