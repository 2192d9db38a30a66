package wraith

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"wraith/internal/engine"
	"wraith/internal/host"
	"wraith/internal/snapshot"
	"wraith/internal/turn"
)

// readGrace is the time that reading a page gets after its call's deadline, to show how far it came.
const readGrace = 5 * time.Second

// Session is one visitor of the web, with its own engine, cookies, storage, tabs and refs. It is safe
// for concurrent use: its calls queue, and never delay those of another session.
type Session struct {
	browser *Browser
	name    string
	choice  string // the engine's name as it was asked for
	host    *host.Host
	profile *profile
	queue   turn.Queue
	life    context.Context // ends with Close
	end     context.CancelFunc

	infoLock sync.Mutex
	info     SessionInfo

	// The rest belongs to the call whose turn it is.

	settings  engine.Settings
	engine    engine.Engine // of the tab in front
	places    map[engine.TabID]*place
	tab       engine.TabID
	tabs      []engine.TabID // the one that was last in front comes last
	refs      snapshot.Refs
	passwords passwords
	exposure  exposure
	dialog    *engine.Dialog
	// latest is the newest capture, and shown the newest that a reply showed.
	latest, shown *snapshot.Page
	// justArrived says that the previous call led to a new page.
	justArrived bool
	parted      parted
	journal     journal
	memory      memory
}

// SessionInfo describes a session.
type SessionInfo struct {
	Name   string
	Active bool
	// Engine is the one that was chosen, and Running the one that has the page now.
	Engine, Running string
	URL, Title      string
}

func (i SessionInfo) String() string {
	line := fmt.Sprintf("%q on %s", i.Name, i.Engine)
	if i.Running != i.Engine {
		line += " (" + i.Running + ")"
	}
	if i.Active {
		line += ", active"
	}
	if i.URL == "" {
		return line + ": no page"
	}
	return fmt.Sprintf("%s: %s (%s)", line, quoteBriefly(i.Title), briefly(i.URL))
}

// Name returns the session's name.
func (s *Session) Name() string { return s.name }

// Info describes the session as its last call left it. It does not wait for one under way.
func (s *Session) Info() SessionInfo {
	s.infoLock.Lock()
	info := s.info
	s.infoLock.Unlock()
	info.Active = s.browser.isActive(s)
	return info
}

// Activate makes this the session that [Browser.Session] returns for the empty name.
func (s *Session) Activate() { s.browser.activate(s) }

// Close stops the call under way, and ends the session. Its cookies and storage last only in a profile.
func (s *Session) Close() error {
	s.browser.remove(s)
	s.end()
	leave, err := s.queue.Enter(context.Background())
	if err != nil {
		return err
	}
	defer leave()
	if s.engine == nil {
		return nil
	}
	err = errors.Join(s.closeEngines(), s.profile.save())
	s.host.Close()
	s.engine, s.latest, s.shown, s.parted = nil, nil, nil, parted{}
	return err
}

// call is a session during one of its calls.
type call struct {
	*Session
	ctx      context.Context
	deadline time.Time
	// page is a capture that still holds, and previous the last one before this call.
	page, previous *snapshot.Page
	outcome        engine.Outcome
	notices        []string
	// navigated says that the tab has shown a new document since the call began.
	navigated bool
	// valueOnly keeps what happened for the next reply, so that this one is just its value.
	valueOnly bool
	// touching names the tool that is putting the agent's code or markup into the page.
	touching string
	// solved says that FlareSolverr has had its turn.
	solved bool
}

// do runs work in the session's turn, and completes its reply or error with what happened meanwhile.
func (s *Session) do(ctx context.Context, work func(*call) (Reply, error)) (reply Reply, err error) {
	defer func() { reply, err = s.browser.hideInReply(reply), s.browser.HideSecretsInError(err) }()
	turnCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	leave, err := s.queue.Enter(turnCtx)
	if err != nil {
		return Reply{}, s.interruption(ctx, err)
	}
	defer leave()
	if err := s.life.Err(); err != nil {
		return Reply{}, s.interruption(ctx, err)
	}
	c := &call{Session: s, ctx: turnCtx, deadline: time.Now().Add(s.browser.timeout(ctx)), previous: s.latest}
	c.collect()
	c.navigated = false
	reply, err = work(c)
	c.collect()
	if err := s.profile.saveSoon(); err != nil {
		c.notify("%v", err)
	}
	c.remember()
	c.justArrived = reply.NewPage
	c.describePage(&reply)
	if err != nil {
		if turnCtx.Err() != nil || errors.Is(err, context.DeadlineExceeded) {
			return Reply{}, s.interruption(ctx, err)
		}
		c.valueOnly = false
		if notices := c.takeNotices(); len(notices) > 0 {
			err = fmt.Errorf("%w\n%v", err, Reply{Notices: notices})
		}
		return Reply{}, err
	}
	reply.Notices, reply.TimedOut = c.takeNotices(), c.outcome.TimedOut
	return reply, nil
}

// interruption explains a call that was ended from outside.
func (s *Session) interruption(ctx context.Context, err error) error {
	switch {
	case s.life.Err() != nil:
		return ErrClosed.With("the session %q is closed", s.name)
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("%w: %w", ErrTimeout, ctx.Err())
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, ErrTimeout):
		return err
	}
	return ErrTimeout.With("the page did not answer in %v: try again, or raise --timeout", s.browser.timeout(ctx))
}

func (c *call) describePage(reply *Reply) {
	reply.Engine = c.engine.Name()
	if c.latest != nil {
		view := c.latest.View()
		reply.URL, reply.Title, reply.Status = view.URL, view.Title, view.Status
		reply.BotWall = c.journal.botWall != ""
	}
	c.infoLock.Lock()
	defer c.infoLock.Unlock()
	c.info.Running, c.info.URL, c.info.Title = reply.Engine, reply.URL, reply.Title
}

// run makes a call of the engine that lets the page run.
func (c *call) run(engineCall func(context.Context) (engine.Outcome, error)) error {
	ctx, cancel := context.WithDeadline(c.ctx, c.deadline)
	defer cancel()
	outcome, err := engineCall(ctx)
	c.page, c.parted = nil, parted{}
	if err == nil {
		c.outcome, c.dialog = outcome, outcome.Dialog
	}
	c.collect()
	return cmp.Or(err, c.ctx.Err())
}

func (c *call) execute(action engine.Action) error {
	if err := c.checkAction(action); err != nil {
		return err
	}
	c.noteAction(action)
	if !slices.Contains([]engine.ActionKind{engine.Wait, engine.Scroll, engine.ScrollTo, engine.Hover, engine.AnswerDialog, engine.RereadStorage}, action.Kind) {
		c.host.Traffic().DropAnswers(c.tab) // what an action makes the page send is no repeat of its first run
	}
	return c.run(func(ctx context.Context) (engine.Outcome, error) { return c.engine.Execute(ctx, c.tab, action) })
}

// reading returns the context for a call of the engine that only reads.
func (c *call) reading() (context.Context, context.CancelFunc) {
	return context.WithTimeout(c.ctx, max(time.Until(c.deadline), readGrace))
}

func (c *call) query(query engine.Query) (engine.Answer, error) {
	if err := c.checkQuery(query); err != nil {
		return engine.Answer{}, err
	}
	ctx, cancel := c.reading()
	defer cancel()
	return c.engine.Query(ctx, c.tab, query)
}

// capture returns the page as it is now. It asks the engine once for each time that the page has run.
func (c *call) capture() (*snapshot.Page, error) {
	if c.page != nil {
		return c.page, nil
	}
	ctx, cancel := c.reading()
	defer cancel()
	view, err := c.engine.Snapshot(ctx, c.tab)
	if err != nil {
		return nil, err
	}
	// An engine may hand out the same View for as long as it holds.
	if c.latest == nil || c.latest.View() != view {
		c.passwords.observe(view)
		c.latest = snapshot.Capture(view, c.tab, &c.refs)
	}
	c.page, c.dialog = c.latest, view.Dialog
	return c.page, nil
}
