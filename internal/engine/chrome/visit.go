package chrome

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"wraith/internal/engine"
	"wraith/internal/engine/chrome/devtools"
	"wraith/internal/engine/chrome/process"
	"wraith/internal/engine/chrome/proxy"
)

// cleanupLimit bounds what must be done even after a call's deadline.
const cleanupLimit = 3 * time.Second

// visit is one browser context, from its creation to its end or Chrome's.
type visit struct {
	chrome    *instance
	root      devtools.Session
	context   cdp.BrowserContextID
	host      Host
	userAgent string
	settings  engine.Settings
	proxy     *proxy.Proxy
	dir       string // for downloads and uploads

	hostCookies, chromeCookies cookieJar  // as they were at the last sync
	opens                      sync.Mutex // held while a tab is being opened

	// lock guards the rest, and all tabs and frames. Event handlers run with it held.
	lock                  monitor
	tabs                  map[engine.TabID]*tab
	frames                map[cdp.FrameID]*frame
	targets               map[target.SessionID]*attachment
	requests              map[network.RequestID]*request
	records               map[network.RequestID][]recorded
	downloads             map[string]*download
	storage               map[engine.StorageArea]map[string]string // what Chrome holds
	seeding               map[engine.StorageArea]bool              // the areas whose changes are our own
	databases             databaseState
	opened                map[string]bool // the addresses that the agent itself navigated to
	opening               *tab
	dialogs               []dialog
	began                 time.Time // the start of the last call that ran the page
	popupDue, downloadDue time.Time // until when one that a page asked for is awaited
	lastDownload          time.Time // when the latest began
	popupURL              string
	calling               engine.TabID
	activity              int // counts requests and navigations, to tell whether any came between two looks
	interrupt             context.CancelCauseFunc
}

// monitor is a mutex that wakes those who wait for what it guards.
type monitor struct {
	sync.Mutex
	changed chan struct{}
}

func (m *monitor) Unlock() {
	if m.changed != nil {
		close(m.changed)
		m.changed = nil
	}
	m.Mutex.Unlock()
}

// locked runs f with the lock held.
func (v *visit) locked(f func()) {
	v.lock.Lock()
	defer v.lock.Unlock()
	f()
}

// await returns once check, which runs locked, is done. It runs again after each event, and at the
// time that it names.
func (v *visit) await(ctx context.Context, check func() (done bool, again time.Time)) error {
	for {
		v.lock.Lock()
		done, again := check()
		if v.lock.changed == nil {
			v.lock.changed = make(chan struct{})
		}
		changed := v.lock.changed
		v.lock.Mutex.Unlock() // nothing changed, so nobody is woken
		if done {
			return nil
		}
		var due <-chan time.Time
		if !again.IsZero() {
			due = time.After(time.Until(again))
		}
		select {
		case <-changed:
		case <-due:
		case <-v.chrome.conn.Done():
			return devtools.ErrClosed
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func newVisit(ctx context.Context, chrome *instance, host Host, settings engine.Settings) (*visit, error) {
	v := &visit{
		chrome: chrome, root: chrome.conn.Browser(), host: host, settings: settings,
		userAgent: userAgentFor(settings, chrome.version.UserAgent),
		records:   map[network.RequestID][]recorded{},
		tabs:      map[engine.TabID]*tab{},
		frames:    map[cdp.FrameID]*frame{},
		targets:   map[target.SessionID]*attachment{},
		requests:  map[network.RequestID]*request{},
		downloads: map[string]*download{},
		storage:   map[engine.StorageArea]map[string]string{},
		seeding:   map[engine.StorageArea]bool{},
		databases: newDatabaseState(),
		opened:    map[string]bool{},
	}
	var err error
	if v.proxy, err = proxy.Start(host, chrome.identity); err != nil {
		return nil, err
	}
	if v.dir, err = process.NewDir(); err != nil {
		return nil, errors.Join(err, v.proxy.Close())
	}
	created, err := devtools.Call(ctx, v.root, target.CreateBrowserContext, target.CreateBrowserContextParams{
		DisposeOnDetach: new(true), ProxyServer: v.proxy.URL(), ProxyBypassList: "<-loopback>",
	})
	if err != nil {
		return nil, errors.Join(err, v.proxy.Close(), os.RemoveAll(v.dir))
	}
	v.context = created.BrowserContextID
	v.configure(settings)
	chrome.mu.Lock()
	chrome.visits[v.context] = v
	chrome.mu.Unlock()
	devtools.Send(v.root, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllowAndName, BrowserContextID: v.context,
		DownloadPath: filepath.Join(v.dir, "downloads"), EventsEnabled: new(true),
	})
	return v, nil
}

func (v *visit) close() error {
	ctx, cancel := context.WithTimeout(context.Background(), cleanupLimit)
	defer cancel()
	v.writeBack(ctx)
	v.chrome.mu.Lock()
	delete(v.chrome.visits, v.context)
	v.chrome.mu.Unlock()
	v.locked(func() {
		for _, attached := range v.targets {
			attached.session.Forget()
		}
	})
	devtools.Send(v.root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: v.context})
	return errors.Join(v.proxy.Close(), os.RemoveAll(v.dir))
}

// call does work on a tab, which it opens if need be, under a context that events can interrupt.
func (v *visit) call(ctx context.Context, id engine.TabID, work func(context.Context, *tab) error) error {
	ctx, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	var t *tab
	var parked error
	v.locked(func() { t, parked, v.calling, v.interrupt = v.tabs[id], v.parked(), id, interrupt })
	defer v.locked(func() { v.interrupt = nil })
	if parked != nil {
		return parked
	}
	if t == nil {
		var err error
		if t, err = v.openTab(ctx, &tab{id: id}); err != nil {
			return err
		}
	}
	go t.stopEndlessScripts(ctx)
	err := work(ctx, t)
	// Chrome may refuse a command before it says why.
	if cause := context.Cause(ctx); err != nil && errors.Is(cause, engine.ErrCrashed) {
		return cause
	}
	return err
}

// writeBack gives the Host what Chrome has gained.
func (v *visit) writeBack(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupLimit)
	defer cancel()
	var tabs []*tab
	v.locked(func() {
		for _, t := range v.tabs {
			tabs = append(tabs, t)
		}
	})
	var group sync.WaitGroup
	for _, t := range tabs {
		group.Go(func() { t.saveHistory(ctx) })
		group.Go(func() { t.pullStorage(ctx) })
	}
	_ = v.syncCookies(ctx) // what fails now is tried again by the next call
	v.saveDatabases(ctx, tabs)
	group.Wait()
}
