package wraith

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
)

const (
	defaultWait = 10 * time.Second
	maxWait     = 5 * time.Minute
)

// Condition is what [Session.Wait] waits for. With neither Selector nor Text it is a pause of Limit.
type Condition struct {
	// Selector must have a visible match, and the page must show Text, in any case.
	Selector, Text string
	// Gone turns both round.
	Gone bool
	// Limit is the longest wait; by default ten seconds.
	Limit time.Duration
}

func (w Condition) String() string {
	var subjects []string
	if w.Selector != "" {
		subjects = append(subjects, "the selector "+w.Selector)
	}
	if w.Text != "" {
		subjects = append(subjects, "the text "+snapshot.Quote(w.Text))
	}
	if w.Gone {
		return strings.Join(subjects, " and ") + " to go"
	}
	return strings.Join(subjects, " and ")
}

// Wait lets the page run until a condition holds, and replies with what changed. It fails with
// [ErrTimeout] if the limit comes first.
func (s *Session) Wait(ctx context.Context, condition Condition) (Reply, error) {
	isPause := condition.Selector == "" && condition.Text == ""
	if isPause && condition.Limit <= 0 {
		return Reply{}, ErrInvalid.With("give a selector or a text to wait for, or ms to pause")
	}
	limit := cmp.Or(condition.Limit, defaultWait)
	return s.wait(ctx, limit, func(c *call) (string, error) {
		if isPause {
			_, err := c.runUntil(limit, func() (bool, error) { return false, nil })
			return fmt.Sprintf("Waited %v", limit), err
		}
		met, err := c.runUntil(limit, func() (bool, error) { return c.holds(condition) })
		if err == nil && !met {
			err = ErrTimeout.With("waited %v in vain for %v: take a snapshot to see the page, or raise ms", limit, condition)
		} else if err == nil && condition.Gone && condition.Selector != "" && c.dialog == nil {
			// The selector is matched on the live page, so the capture may be from before the element went.
			err = c.execute(engine.Action{Kind: engine.Wait, Duration: time.Millisecond})
		}
		return fmt.Sprintf("Waited for %v", condition), err
	})
}

func (c *call) holds(condition Condition) (bool, error) {
	if _, err := c.capture(); err != nil {
		return false, err
	}
	if condition.Text != "" && c.showsText(0, condition.Text) == condition.Gone {
		return false, nil
	}
	if condition.Selector == "" {
		return true, nil
	}
	matches, err := c.match(condition.Selector)
	return slices.ContainsFunc(matches, func(e snapshot.Element) bool { return e.Visible }) != condition.Gone, err
}

// showsText reports whether an element of the capture, or for zero the page, shows a text in any case.
func (c *call) showsText(id engine.NodeID, text string) bool {
	fold := func(text string) string { return strings.ToLower(snapshot.Words(text)) }
	return strings.Contains(fold(c.page.Text(id)), fold(text))
}

// WaitForNavigation lets the page run until it leaves the document or the URL of the previous call.
// It fails with [ErrTimeout] if the limit (by default ten seconds) comes first, unless that call had
// already led to a new page.
func (s *Session) WaitForNavigation(ctx context.Context, limit time.Duration) (Reply, error) {
	limit = cmp.Or(limit, defaultWait)
	return s.wait(ctx, limit, func(c *call) (string, error) {
		from := cmp.Or(c.previous, c.page)
		moved, err := c.runUntil(limit, func() (bool, error) {
			page, err := c.capture()
			return err == nil && (!page.SameDocument(from) || page.View().URL != from.View().URL), err
		})
		switch {
		case err != nil || moved:
			return "The page navigated", err
		case c.justArrived:
			return fmt.Sprintf("No further navigation in %v: the previous call had already led to this page", limit), nil
		}
		return "", ErrTimeout.With("the page did not navigate in %v. An action waits for the navigation that it causes", limit)
	})
}

func (s *Session) wait(ctx context.Context, limit time.Duration, wait func(*call) (summary string, err error)) (Reply, error) {
	if limit < 0 || limit > maxWait {
		return Reply{}, ErrLimit.With("a wait lasts at most %v: wait again after that", maxWait)
	}
	return s.do(ctx, func(c *call) (Reply, error) {
		before, err := c.capture()
		if err != nil {
			return Reply{}, err
		}
		summary, err := wait(c)
		if err != nil {
			return Reply{}, err
		}
		return c.changes(before, summary)
	})
}

// runUntil lets the page run, and asks done after each change, until it says yes or the limit is over.
func (c *call) runUntil(limit time.Duration, done func() (bool, error)) (bool, error) {
	end := time.Now().Add(limit)
	c.deadline = c.deadline.Add(limit)
	for {
		if met, err := done(); met || err != nil {
			return met, err
		}
		if c.dialog != nil {
			return false, ErrDialogOpen.With("the wait ended, since a dialog has stopped the page")
		}
		left := time.Until(end)
		if left <= 0 {
			return false, nil
		}
		if err := c.execute(engine.Action{Kind: engine.Wait, Duration: left}); err != nil {
			return false, err
		}
	}
}
