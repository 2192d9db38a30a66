package wraith

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
)

// listedElements is the most matches that a query lists and gives refs to.
const listedElements = 1000

// parted is the source of a reply that was cut, so that its later parts come from the same capture
// while the page runs on. It is dropped with the next action.
type parted struct {
	page       *snapshot.Page
	call, text string
	pages      []extracted
}

// Snapshot replies with the first part of the page: its text, and its controls with their refs.
func (s *Session) Snapshot(ctx context.Context) (Reply, error) {
	return s.SnapshotOf(ctx, Element{}, Budget{})
}

// SnapshotOf replies with a part of the snapshot of one element, or of the page.
func (s *Session) SnapshotOf(ctx context.Context, within Element, budget Budget) (Reply, error) {
	return s.do(ctx, func(c *call) (Reply, error) {
		if budget.Part > 1 {
			c.page = c.parted.page
		}
		e, err := c.resolveOrPage(within)
		if err != nil {
			return Reply{}, err
		}
		if e.ID == 0 {
			page, err := c.arrive(c.previous)
			if err != nil {
				return Reply{}, err
			}
			return c.snapshot(page, budget)
		}
		c.parted.page = c.page
		text, err := c.page.Subtree(e.ID, snapshot.Window(budget))
		return pageReply(c.page, text), err
	})
}

func (c *call) snapshot(page *snapshot.Page, budget Budget) (Reply, error) {
	c.shown, c.parted.page = page, page
	text, err := page.Snapshot(snapshot.Window(budget))
	return pageReply(page, text), err
}

// read replies with a part of a text that is made from a capture. next is the call that gives more of it.
func (s *Session) read(ctx context.Context, budget Budget, next string, text func(*call) (string, error)) (Reply, error) {
	return s.do(ctx, func(c *call) (Reply, error) {
		if budget.Part <= 1 || c.parted.call != next {
			if _, err := c.capture(); err != nil {
				return Reply{}, err
			}
			whole, err := text(c)
			if err != nil {
				return Reply{}, err
			}
			c.parted.call, c.parted.text = next, s.browser.secrets.Hide(whole)
		}
		return budget.cut(c.parted.text, next)
	})
}

// callOn returns a call of a tool on an element, as a reply suggests one.
func callOn(tool string, target Element) string {
	switch {
	case target.Ref != 0:
		return fmt.Sprintf("%s ref_id=e%d", tool, target.Ref)
	case target.Selector != "":
		return fmt.Sprintf("%s selector=%q", tool, target.Selector)
	}
	return tool
}

// Find replies with the lines of the whole page that hold a text, in any case, with their refs.
func (s *Session) Find(ctx context.Context, text string, maxTokens int) (Reply, error) {
	return s.do(ctx, func(c *call) (Reply, error) {
		page, err := c.capture()
		if err != nil {
			return Reply{}, err
		}
		found, err := page.Find(text, maxTokens)
		return Reply{Body: found}, err
	})
}

// Text replies with the visible text of an element, or of the page.
func (s *Session) Text(ctx context.Context, target Element, budget Budget) (Reply, error) {
	return s.read(ctx, budget, callOn("dom_get_text", target), func(c *call) (string, error) {
		e, err := c.resolveOrPage(target)
		if err != nil {
			return "", err
		}
		if e.Password {
			return hiddenPassword, nil
		}
		text := c.page.Text(e.ID)
		if text == "" && e.ID != 0 {
			c.notify("%v shows no text; dom_get_html also gives what is hidden", e)
		}
		return text, nil
	})
}

// Links lists the page's visible links with their URLs.
func (s *Session) Links(ctx context.Context, budget Budget) (Reply, error) {
	return s.read(ctx, budget, "browse_links", func(c *call) (string, error) { return c.page.Links(), nil })
}

// Forms lists the page's forms with their fields.
func (s *Session) Forms(ctx context.Context, budget Budget) (Reply, error) {
	return s.read(ctx, budget, "browse_forms", func(c *call) (string, error) { return c.page.Forms(), nil })
}

// Source replies with the HTML of the document as it is now.
func (s *Session) Source(ctx context.Context, budget Budget) (Reply, error) {
	return s.read(ctx, budget, "browse_source", func(c *call) (string, error) {
		source, err := c.source()
		return c.passwords.hide(source), err
	})
}

func (c *call) source() (string, error) {
	ctx, cancel := c.reading()
	defer cancel()
	return c.engine.Source(ctx, c.tab)
}

// HTML replies with the outer HTML of an element.
func (s *Session) HTML(ctx context.Context, target Element, budget Budget) (Reply, error) {
	return s.read(ctx, budget, callOn("dom_get_html", target), func(c *call) (string, error) {
		e, err := c.resolve(target)
		if err != nil {
			return "", err
		}
		answer, err := c.query(engine.Query{Kind: engine.OuterHTML, Target: e.ID})
		return c.passwords.hide(answer.Text), err
	})
}

// Attribute replies with the value of an element's attribute, or with a notice that it has none.
func (s *Session) Attribute(ctx context.Context, target Element, name string, budget Budget) (Reply, error) {
	next := fmt.Sprintf("%s name=%q", callOn("dom_get_attribute", target), name)
	return s.read(ctx, budget, next, func(c *call) (string, error) {
		e, err := c.resolve(target)
		if err != nil {
			return "", err
		}
		c.valueOnly = true
		answer, err := c.query(engine.Query{Kind: engine.Attribute, Target: e.ID, Text: name})
		if err == nil && !answer.Found {
			c.notify("%v has no attribute %s", e, snapshot.Quote(name))
		} else if err == nil && answer.Text == "" {
			c.notify("the attribute is there, and empty")
		}
		return c.passwords.hide(answer.Text), err
	})
}

// Query lists the elements that match a selector, hidden ones too, each with a ref.
func (s *Session) Query(ctx context.Context, selector string, budget Budget) (Reply, error) {
	return s.read(ctx, budget, callOn("dom_query_selector", CSS(selector)), func(c *call) (string, error) {
		matches, err := c.match(selector)
		var out strings.Builder
		for _, e := range matches[:min(len(matches), listedElements)] {
			out.WriteString(e.String())
			if !e.Visible {
				out.WriteString(" hidden")
			}
			out.WriteByte('\n')
		}
		total := count(len(matches), "element")
		if len(matches) > listedElements {
			total += fmt.Sprintf(", of which the first %d are listed: narrow the selector", listedElements)
		}
		return out.String() + snapshot.Note(total), err
	})
}

// Console lists the document's console messages, uncaught errors and failed requests, from a level
// up: "debug", "info" (the default), "warn" or "error".
func (s *Session) Console(ctx context.Context, level string, budget Budget) (Reply, error) {
	levels := []string{"debug", "info", "warn", "error"}
	if level == "" {
		level = "info"
	}
	lowest := slices.Index(levels, level)
	if lowest < 0 {
		return Reply{}, ErrInvalid.With("unknown level %q: use one of %s", level, strings.Join(levels, ", "))
	}
	return s.read(ctx, budget, "browse_console level="+level, func(c *call) (string, error) {
		var lines []string
		for _, event := range c.host.Console() {
			label, rank := "error", "error"
			switch event.Kind {
			case engine.Console:
				label, rank = event.Level, strings.Replace(event.Level, "log", "info", 1)
			case engine.UncaughtError:
				label = "uncaught error"
			case engine.RequestFailed:
				label = "failed request"
			case engine.ScriptStopped:
				label = "stopped script"
			case engine.MissingAPI:
				label, rank = "missing in Wraith", "info"
			}
			if event.Tab == c.tab && slices.Index(levels, rank) >= lowest {
				event.Text = c.passwords.hide(event.Text)
				lines = append(lines, label+": "+faultText(event, 10*quotedBytes))
			}
		}
		c.journal.dropUntoldFaults()
		if lines == nil {
			return snapshot.Note("no messages at level " + level + " or above"), nil
		}
		return strings.Join(lines, "\n"), nil
	})
}

// Downloads lists the files that the session has downloaded.
func (s *Session) Downloads(ctx context.Context) (Reply, error) {
	return s.do(ctx, func(c *call) (Reply, error) {
		var lines []string
		for _, download := range c.host.Downloads() {
			lines = append(lines, fmt.Sprintf("%s (%s) from %s", download.Path, count(int(download.Size), "byte"), briefly(c.maskURLs(download.URL))))
		}
		if lines == nil {
			c.notify("nothing was downloaded")
		}
		return Reply{Body: strings.Join(lines, "\n")}, nil
	})
}
