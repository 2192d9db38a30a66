// Package host is the engine.Host of one session: it owns all that outlives a page, and is a page's only way to the
// outside. It may import engine, network, secret and the packages of web/ that only parse.
package host

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"wraith/internal/engine"
	"wraith/internal/network"
	"wraith/internal/secret"
)

// Config holds a Host's settings. Its folders are made when first written to.
type Config struct {
	Network network.Config
	// DownloadDir receives downloads. Without it they are refused.
	DownloadDir string
	// CodeDir holds the bytecode cache, which Hosts and processes may share. Without it, or with
	// Network.NoCache, there is none.
	CodeDir string
	// Secrets are kept out of events, downloads and the bytecode cache.
	Secrets *secret.Set
}

// Host implements engine.Host.
type Host struct {
	network   *network.Client
	secrets   *secret.Set
	code      *codeCache
	downloads downloadFolder
	storage   *webStorage
	databases *databases
	events    eventLog
	// parent is set on a side Host, and sideTabCount counts the tabs of all of a Host's sides.
	parent       *Host
	sideTabCount atomic.Uint32

	mu        sync.Mutex
	lastTab   engine.TabID
	sideTabs  []engine.TabID
	histories map[engine.TabID]engine.History
	documents map[engine.TabID]*document
}

var _ engine.Host = (*Host)(nil)

// document is a tab's last top-level response.
type document struct {
	head     engine.Response
	body     []byte
	complete bool
}

// New returns a Host with nothing stored, or an error that names the setting at fault.
func New(config Config) (*Host, error) {
	client, err := network.New(config.Network)
	if err != nil {
		return nil, err
	}
	h := &Host{
		network:   client,
		secrets:   config.Secrets,
		code:      new(codeCache),
		storage:   new(webStorage),
		databases: new(databases),
		lastTab:   engine.FirstTab,
		histories: map[engine.TabID]engine.History{},
		documents: map[engine.TabID]*document{},
	}
	h.downloads.path = config.DownloadDir
	if !config.Network.NoCache {
		h.code.path = config.CodeDir
	}
	return h, nil
}

// Network returns the session's client, with its cookie jar and its dialer.
func (h *Host) Network() *network.Client { return h.network }

// Close waits for the bytecode that is being written, and drops the connections.
func (h *Host) Close() {
	h.code.flush()
	h.network.Close()
}

// Fetch implements engine.Host.
func (h *Host) Fetch(ctx context.Context, request *engine.Request) (*engine.Response, error) {
	response, err := h.network.Fetch(ctx, request)
	if err != nil {
		return nil, err
	}
	switch {
	case request.Mode == "navigate":
		err = h.receiveNavigation(request, response)
	case request.Destination == "script" || request.Destination == "worker":
		err = h.code.assignKey(request, response, h.secrets)
	}
	if err != nil {
		return nil, err
	}
	return &response.Response, nil
}

func (h *Host) receiveNavigation(request *engine.Request, response *network.Response) error {
	if response.Status == http.StatusNoContent || response.Status == http.StatusResetContent {
		return nil
	}
	// The page stays, with what was typed in it.
	if request.Download && response.Status >= http.StatusBadRequest {
		response.Body.Close()
		return engine.ErrRefused.With("the download failed with HTTP error %d", response.Status)
	}
	switch handlingOf(request, response) {
	case save:
		return h.saveResponse(request, response)
	case showNothing:
		response.Body.Close()
		response.Body = network.NewMemoryBody(nil)
		response.Header["Content-Type"] = []string{"text/html;charset=utf-8"}
	}
	if request.Destination != "iframe" {
		h.keepDocument(request.Tab, response)
	}
	return nil
}

func (h *Host) keepDocument(tab engine.TabID, response *network.Response) {
	kept := &document{head: response.Response}
	kept.head.Body, kept.head.Header = nil, engine.Header(http.Header(response.Header).Clone())
	delete(kept.head.Header, "Content-Encoding")
	delete(kept.head.Header, "Content-Length")
	h.mu.Lock()
	h.documents[tab] = kept
	h.mu.Unlock()
	response.Received(func(body []byte) {
		h.mu.Lock()
		defer h.mu.Unlock()
		kept.body, kept.complete = body, true
	})
}

// LastResponse returns the last response that a tab's top frame received, so that another engine can
// show it without a second request. It is nil unless the whole body was read and is small enough to keep.
func (h *Host) LastResponse(tab engine.TabID) *engine.Response {
	h.mu.Lock()
	defer h.mu.Unlock()
	kept := h.documents[tab]
	if kept == nil || !kept.complete {
		return nil
	}
	response := kept.head
	response.Header, response.Body = engine.Header(http.Header(response.Header).Clone()), network.NewMemoryBody(kept.body)
	return &response
}

// DocumentCookie implements engine.Host.
func (h *Host) DocumentCookie(url, topOrigin string) string {
	return h.network.Cookies.DocumentCookie(url, topOrigin)
}

// SetDocumentCookie implements engine.Host.
func (h *Host) SetDocumentCookie(url, topOrigin, cookie string) {
	h.network.Cookies.SetDocumentCookie(url, topOrigin, cookie)
}

// Cookies returns all of the session's cookies.
func (h *Host) Cookies() []engine.Cookie { return h.network.Cookies.All() }

// SetCookies implements engine.Host.
func (h *Host) SetCookies(cookies []engine.Cookie) { h.network.Cookies.Set(cookies) }

// History implements engine.Host.
func (h *Host) History(tab engine.TabID) engine.History {
	h.mu.Lock()
	defer h.mu.Unlock()
	history := h.histories[tab]
	history.Entries = slices.Clone(history.Entries)
	return history
}

// SetHistory implements engine.Host. It ignores a history whose Index is not among its entries.
func (h *Host) SetHistory(tab engine.TabID, history engine.History) {
	if history.Index < 0 || history.Index >= max(len(history.Entries), 1) {
		return
	}
	history.Entries = slices.Clone(history.Entries)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.histories[tab] = history
}

// NewTab implements engine.Host.
func (h *Host) NewTab() engine.TabID {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.parent != nil {
		return h.newSideTab()
	}
	h.lastTab++
	return h.lastTab
}

// Commit implements engine.Host. Only a worker's own host ever takes a navigation away.
func (*Host) Commit(engine.TabID, engine.Navigation, bool) bool { return true }

func (h *Host) forgetTab(tab engine.TabID) {
	h.storage.forgetTab(tab)
	h.network.Traffic.ForgetTab(tab)
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.histories, tab)
	delete(h.documents, tab)
}
