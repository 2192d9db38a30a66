// Package wraith is a web browser for programs and AI agents. It loads pages, runs their JavaScript
// and acts on them without Chrome, and moves to Chrome for a page that needs it.
//
// A [Browser] holds named sessions. A [Session] navigates, reads and acts; each call returns a
// [Reply] that is written for a language model to read, or an error with a [Cause].
//
// The package may import the engines, the host and the readers under internal, and none of its own callers.
package wraith

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/adrg/xdg"

	"wraith/internal/cache"
	"wraith/internal/engine"
	"wraith/internal/flaresolverr"
	"wraith/internal/secret"
	"wraith/internal/store"
	"wraith/internal/vault"
)

const (
	defaultSession = "default"
	defaultTimeout = 20 * time.Second
	maxSessions    = 200
	maxNameBytes   = 64
	maxViewport    = 16384
)

// Options set up a Browser. The zero Options are safe.
type Options struct {
	// Engine is "auto" (the default), "native", "sevro" or "cdp".
	Engine string
	// Timeout is the deadline of one call, by default 20 seconds. A page that is still busy then is
	// shown as far as it came.
	Timeout time.Duration

	// AllowHosts, if any, are the only hosts that may be reached: "host", "host:port" or "*.domain".
	AllowHosts []string
	// AllowPrivate opens private addresses other than loopback.
	AllowPrivate bool
	// NoLoopback closes loopback, but for the hosts in AllowHosts.
	NoLoopback bool
	// AllowDirs are folders whose files may be used, besides the working folder.
	AllowDirs []string
	// CAFile holds certificates to trust, and InsecureHosts are not verified at all.
	CAFile        string
	InsecureHosts []string
	// NoCache turns off the HTTP cache and the bytecode cache, and keeps pages out of the knowledge cache.
	NoCache bool
	// CacheMegabytes caps the knowledge cache, by default at 2,048.
	CacheMegabytes uint32
	// ConnectionsPerHost bounds a session's HTTP/1.1 connections to one host. By default it is a browser's 6.
	ConnectionsPerHost int
	// Search chooses the providers of [Browser.Search].
	Search SearchProviders
	// Home holds all that is stored. By default that goes to the platform's data and cache folders.
	Home string
	// Client keeps what this Browser stores apart from that of others with the same Home, but for the vault.
	Client string
	// MaxSessions is by default 200.
	MaxSessions int

	// Proxy is the URL of an HTTP, HTTPS or SOCKS5 proxy that every connection takes. Without it
	// HTTP_PROXY, HTTPS_PROXY and NO_PROXY hold.
	Proxy string
	// FallbackProxies are tried in order when a connection fails or a site blocks it.
	FallbackProxies []string
	// FlareSolverr is the URL of a service that passes checks for humans.
	FlareSolverr string
	// Identity is "wraith" (the default), or "chrome" to look like that in the TLS hello, headers and navigator.
	Identity string

	// Profile is that of the default session, and StorageState a file of cookies that it starts with.
	Profile, StorageState string
	// VaultPassphrase opens the vault, and protects a new one in the place of the system keyring.
	VaultPassphrase string
	// AskPassphrase, if set, gets one from a person when it is needed: for a new vault, or to open one.
	AskPassphrase func(isNew bool) (string, error)
	// NoVault refuses every use of the vault and of profiles.
	NoVault bool

	// Width and Height are the viewport's, by default 1280 by 720.
	Width, Height int
	UserAgent     string
	// DismissDialogs answers every dialog with Cancel, for a caller that nobody could ask.
	DismissDialogs bool
	// Prestart starts a page process ahead of the first call, for a server.
	Prestart bool

	// ChromeURL is the DevTools URL of a running Chrome to use instead of starting one.
	ChromeURL string
	// ChromeNoSandbox starts Chrome without its sandbox.
	ChromeNoSandbox bool
}

// Browser holds sessions and what they share. It is safe for concurrent use.
type Browser struct {
	options           Options
	settings          engine.Settings
	dataDir, cacheDir string
	folders           *folders
	builtIn           builtInEngines
	chrome            chromeProcess
	vault             *vault.Vault
	solver            *flaresolverr.Client
	store             *store.Store
	knowledge         *cache.Cache
	jobs              jobs
	// secrets are those that have left the vault, which nothing may show.
	secrets    secret.Set
	forwarding forwarding

	mu       sync.Mutex
	sessions []*Session
	active   *Session
	closed   bool
}

// New returns a Browser. It starts no process and opens no connection until a session needs one.
func New(options Options) (b *Browser, err error) {
	if options.Engine, err = ParseEngine(options.Engine); err != nil {
		return nil, err
	}
	if options.Timeout <= 0 {
		options.Timeout = defaultTimeout
	}
	if min(options.Width, options.Height) < 0 || max(options.Width, options.Height) > maxViewport {
		return nil, ErrInvalid.With("--viewport: each side must be from 1 to %d pixels", maxViewport)
	}
	b = &Browser{options: options, settings: engine.DefaultSettings()}
	b.settings.Width, b.settings.Height = cmp.Or(options.Width, b.settings.Width), cmp.Or(options.Height, b.settings.Height)
	if err := applyIdentity(options.Identity, &b.settings); err != nil {
		return nil, fmt.Errorf("--identity: %w", err)
	}
	b.settings.UserAgent = cmp.Or(options.UserAgent, b.settings.UserAgent)
	b.settings.DismissDialogs = options.DismissDialogs
	b.dataDir, b.cacheDir = filepath.Join(xdg.DataHome, "wraith"), filepath.Join(xdg.CacheHome, "wraith")
	if options.Home != "" {
		b.dataDir = realPath(options.Home)
		b.cacheDir = filepath.Join(b.dataDir, "cache")
	}
	b.vault = newVault(filepath.Join(b.dataDir, "vault"), options)
	private := []string{b.dataDir, b.cacheDir}
	if options.Client != "" {
		own := filepath.Join("clients", fmt.Sprintf("%.12x", sha256.Sum256([]byte(options.Client))))
		b.dataDir, b.cacheDir = filepath.Join(b.dataDir, own), filepath.Join(b.cacheDir, own)
	}
	if b.folders, err = newFolders(options.AllowDirs, filepath.Join(b.dataDir, "downloads"), private...); err != nil {
		return nil, err
	}
	b.folders.secrets = &b.secrets
	b.store = store.New(filepath.Join(b.dataDir, "wraith.db"))
	b.knowledge = cache.New(b.store, filepath.Join(b.cacheDir, "pages"), cmp.Or(int64(options.CacheMegabytes)<<20, cache.DefaultMaxBytes))
	if options.FlareSolverr != "" {
		if b.solver, err = flaresolverr.New(options.FlareSolverr); err != nil {
			return nil, err
		}
	}
	b.chrome = newChrome(options, false)
	// Making the first session checks the remaining options.
	if _, err := b.Session(""); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	if options.Prestart && (options.Engine == engineAuto || options.Engine == engineSevro) {
		b.builtIn.warm()
	}
	return b, nil
}

// SessionOptions set up a Session.
type SessionOptions struct {
	Name string
	// Engine is by default the Browser's.
	Engine string
	// Profile keeps the session's cookies and storage across restarts, encrypted with the vault's key.
	Profile string
	// StorageState is a file of cookies that the session starts with.
	StorageState string
}

// NewSession adds a session that shares no cookie, storage or cache with another.
func (b *Browser) NewSession(options SessionOptions) (*Session, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.addSession(options)
}

func (b *Browser) addSession(options SessionOptions) (*Session, error) {
	name := options.Name
	switch {
	case b.closed:
		return nil, ErrClosed.With("the browser is closed")
	case strings.TrimSpace(name) == "" || len(name) > maxNameBytes || strings.ContainsFunc(name, unicode.IsControl):
		return nil, ErrInvalid.With("a session's name is one line of 1 to %d bytes", maxNameBytes)
	case b.find(name) != nil:
		return nil, ErrInvalid.With("the session %q exists: use it, close it first, or choose another name", name)
	case len(b.sessions) >= cmp.Or(b.options.MaxSessions, maxSessions):
		return nil, ErrLimit.With("%d sessions are open, which is the most: close one with browse_session_close", len(b.sessions))
	}
	choice, err := ParseEngine(cmp.Or(options.Engine, b.options.Engine))
	if err != nil {
		return nil, err
	}
	s := &Session{browser: b, name: name, choice: choice, settings: b.settings, tab: engine.FirstTab, tabs: []engine.TabID{engine.FirstTab}}
	if s.host, err = b.newHost(); err != nil {
		return nil, err
	}
	if err = s.restore(options); err == nil {
		s.engine, err = b.newEngine(choice, s.host, b.settings)
	}
	if err != nil {
		s.host.Close()
		return nil, err
	}
	s.places = map[engine.TabID]*place{s.tab: {engine: s.engine}}
	s.passwords.secrets = &b.secrets
	s.life, s.end = context.WithCancel(context.Background())
	s.info = SessionInfo{Name: name, Engine: choice, Running: s.engine.Name()}
	b.sessions = append(b.sessions, s)
	return s, nil
}

// Session returns the session with a name, or the active one for the empty name. That is "default"
// until another is activated, and again once that one is closed.
func (b *Browser) Session(name string) (s *Session, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if name == "" && b.active != nil {
		return b.active, nil
	}
	name = cmp.Or(name, defaultSession)
	if s := b.find(name); s != nil {
		return s, nil
	}
	if name == defaultSession || b.closed {
		return b.addSession(SessionOptions{Name: name})
	}
	var names []string
	for _, s := range b.sessions {
		names = append(names, s.name)
	}
	return nil, ErrNoSession.With("there is no session %q, only %q: browse_session_switch creates it when given an engine_type, such as auto", name, names)
}

func (b *Browser) find(name string) *Session {
	if i := slices.IndexFunc(b.sessions, func(s *Session) bool { return s.name == name }); i >= 0 {
		return b.sessions[i]
	}
	return nil
}

// Sessions returns the open sessions, the oldest first.
func (b *Browser) Sessions() []*Session {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.sessions)
}

func (b *Browser) isActive(s *Session) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.active == s || b.active == nil && s.name == defaultSession
}

func (b *Browser) activate(s *Session) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if slices.Contains(b.sessions, s) {
		b.active = s
	}
}

func (b *Browser) remove(s *Session) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sessions = slices.DeleteFunc(b.sessions, func(other *Session) bool { return other == s })
	if b.active == s {
		b.active = nil
	}
}

// Close ends every session and every process that the browser started.
func (b *Browser) Close() error {
	b.mu.Lock()
	b.closed = true
	b.mu.Unlock()
	jobsErr := b.jobs.close()
	sessions := b.Sessions()
	errs := make([]error, len(sessions))
	var closing sync.WaitGroup
	for i, s := range sessions {
		closing.Go(func() { errs[i] = s.Close() })
	}
	closing.Wait()
	_ = b.knowledge.Flush() // the pages were read, whether or not they can be kept
	return errors.Join(errors.Join(errs...), jobsErr, b.builtIn.close(), b.chrome.close(), b.store.Close())
}

// Describe lists the settings that hold, a line each under the name of its flag.
func (b *Browser) Describe(ctx context.Context) string {
	o := b.options
	orNone := func(values ...string) string { return cmp.Or(strings.Join(values, ", "), "none") }
	return strings.Join([]string{
		"version: " + Version(),
		"engine: " + o.Engine,
		"timeout: " + o.Timeout.String(),
		fmt.Sprintf("viewport: %dx%d", b.settings.Width, b.settings.Height),
		"user-agent: " + b.settings.UserAgent,
		"allow-host: " + cmp.Or(strings.Join(o.AllowHosts, ", "), "any public host, and loopback"),
		fmt.Sprint("allow-private: ", o.AllowPrivate),
		"allow-dir: " + orNone(b.folders.allowed(ctx)...),
		"downloads: " + b.folders.downloads,
		"ca-file: " + orNone(o.CAFile),
		"insecure-host: " + orNone(o.InsecureHosts...),
		"identity: " + identityOf(b.settings),
		"profile: " + orNone(o.Profile),
		fmt.Sprint("no-cache: ", o.NoCache),
		fmt.Sprint("chrome-no-sandbox: ", o.ChromeNoSandbox),
	}, "\n")
}
