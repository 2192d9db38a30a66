package engine

import (
	"context"
	"io"
	"time"
)

// Host owns all that outlives a page, and is a page's only way to the outside. It is safe for
// concurrent use. Methods without a result do not wait, and take effect in the order of their calls.
type Host interface {
	// Fetch applies the address policy, cookies, CORS and the cache, and follows redirects. It returns
	// at the response's head; the caller closes the body. Cancelling ctx also ends the body.
	Fetch(ctx context.Context, request *Request) (*Response, error)
	// Download saves a file that a page made, and reports it.
	Download(tab TabID, name string, data []byte)

	// DocumentCookie and SetDocumentCookie are document.cookie, for a document at url under the
	// top-level document of topOrigin.
	DocumentCookie(url, topOrigin string) string
	SetDocumentCookie(url, topOrigin, cookie string)
	SetCookies(cookies []Cookie)

	Storage(area StorageArea) []StorageItem
	ChangeStorage(area StorageArea, change StorageChange)
	DatabaseHost

	// Code returns the bytecode saved for a Response.CodeKey, or nil.
	Code(key string) []byte
	SaveCode(key string, code []byte)

	History(tab TabID) History
	SetHistory(tab TabID, history History)
	// NewTab returns the ID for a tab that a page opens.
	NewTab() TabID
	// Commit is asked before a tab's top frame shows a response. When it returns false the host has
	// taken the navigation, with its response, for another process, and the engine does nothing more.
	// pinned says that the tab has an opener or a popup that must stay in reach.
	Commit(tab TabID, navigation Navigation, pinned bool) bool

	Report(event Event)
}

// Cookie is a cookie with all that a browser stores of it.
type Cookie struct {
	Name, Value  string
	Domain, Path string
	Expires      time.Time // zero for a session cookie
	HostOnly     bool
	Secure       bool
	HTTPOnly     bool
	SameSite     string // "Strict", "Lax", "None", or empty when not given
}

// StorageArea names an origin's localStorage or, with a Tab, its sessionStorage there.
type StorageArea struct {
	Origin string
	Tab    TabID
}

// StorageItem is one entry of a StorageArea.
type StorageItem struct{ Key, Value string }

// StorageChange sets an item, removes it, or clears its area.
type StorageChange struct {
	StorageItem
	Remove, Clear bool
}

// History is the session history of a tab's top frame.
type History struct {
	Entries []HistoryEntry
	Index   int
}

// HistoryEntry is one step of a History.
type HistoryEntry struct {
	URL, Title string
	// State is the serialized history.state, or nil.
	State []byte
	// Document is equal for entries that share a document.
	Document uint64
	// Posted marks the answer to a POST, which is never sent again without being asked for.
	Posted bool
	// Scroll is where the viewport was when the entry was left, if that is known.
	Scroll *ScrollPosition
	// ManualScroll says that the page restores that itself.
	ManualScroll bool
}

// Request is a request in the terms of https://fetch.spec.whatwg.org/#requests. Its strings take the
// values of that standard, and an empty one is the standard's default.
type Request struct {
	Tab    TabID
	URL    string
	Method string
	Header Header
	Body   []byte

	Mode        string // "navigate", "cors", "same-origin", "websocket", "no-cors" (default)
	Destination string // "document", "iframe", "script", "style", "image", "font", "worker"; empty for fetch and XHR
	Credentials string // "omit", "include", "same-origin" (default)
	Redirect    string // "error", "manual", "follow" (default)
	Cache       string // "no-store", "reload", "no-cache", "force-cache", "only-if-cached"
	Integrity   string

	// Origin is that of the document that asks, "null" if opaque. It is empty when the agent asks.
	Origin string
	// TopOrigin is that of the tab's top-level document, which decides what is same-site.
	TopOrigin      string
	Referrer       string
	ReferrerPolicy string
	// Download makes a navigation a download, as a link's attribute does, under DownloadName if given.
	Download     bool
	DownloadName string
	// Sources are what the requester's Content-Security-Policy asks of the URL, and of each that it redirects to.
	Sources []SourceList
	// Upgrade says that the policy has those URLs fetched by https in place of http.
	Upgrade bool
}

// SourceList is a directive of a Content-Security-Policy, with the origin that its 'self' means.
type SourceList struct{ Directive, Sources, Self string }

// Header holds header fields under their canonical names. It converts to and from http.Header.
type Header map[string][]string

// Get returns the first value of a field, whose name must be canonical.
func (h Header) Get(name string) string {
	if values := h[name]; len(values) > 0 {
		return values[0]
	}
	return ""
}

// Response is a response as far as its requester may see it: never with Set-Cookie, and opaque
// where the standard says so, except that scripts, sheets and images keep their status and body.
type Response struct {
	URL        string // after redirects, with the fragment that applies
	Status     int
	StatusText string
	Header     Header
	Body       io.ReadCloser // without its content coding; never nil. That of a WebSocket is an io.Writer too: an empty write is its last
	Type       string        // "basic", "cors", "opaque", "opaqueredirect"
	Redirected bool
	// Posted says that the last request of the chain was a POST.
	Posted bool
	// Downloaded says that a navigation became a download, which the host saved and reported.
	Downloaded bool
	// CodeKey is set on a script whose bytecode may be cached.
	CodeKey string
}
