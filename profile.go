package wraith

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"wraith/internal/engine"
	"wraith/internal/host"
	"wraith/internal/vault"
)

// The kinds of item in a profile. An item's key is its kind and its names, separated by NUL.
const (
	cookieItem   = "cookie"   // domain, path, name, host-only -> storedCookie
	storageItem  = "local"    // origin, key -> value
	databaseItem = "database" // origin, name -> an engine.Database with its records, in JSON
	// entryItem names an entry of the vault that was used. The site may have put its secret in the other items.
	entryItem = "entry" // origin, user
)

// storedCookie is a format on disk, and so apart from engine.Cookie. Its value follows it after a NUL,
// since that need not be UTF-8.
type storedCookie struct {
	Expires  int64  `json:"expires,omitempty"`
	Secure   bool   `json:"secure,omitempty"`
	HTTPOnly bool   `json:"http_only,omitempty"`
	SameSite string `json:"same_site,omitempty"`
}

func itemKey(parts ...string) string { return strings.Join(parts, "\x00") }

// stateOf returns the items for a session's cookies and localStorage.
func stateOf(h *host.Host) map[string]string {
	items := map[string]string{}
	for _, c := range h.Cookies() {
		attributes, _ := json.Marshal(storedCookie{max(c.Expires.Unix(), 0), c.Secure, c.HTTPOnly, c.SameSite}) // plain data always encodes
		items[itemKey(cookieItem, c.Domain, c.Path, c.Name, strconv.FormatBool(c.HostOnly))] = itemKey(string(attributes), c.Value)
	}
	for _, area := range h.StorageAreas() {
		if area.Tab != 0 {
			continue
		}
		for _, item := range h.Storage(area) {
			items[itemKey(storageItem, area.Origin, item.Key)] = item.Value
		}
	}
	return items
}

type databaseItems struct {
	revision uint64
	items    map[string]string
}

// profile keeps a session's state in the vault's folder. A nil profile keeps nothing.
type profile struct {
	name   string
	stored *vault.Profile
	host   *host.Host

	saving sync.Mutex
	// saved is the session's state at the last save. Only what differs from it is written, so what another
	// process has changed meanwhile stays.
	saved map[string]string
	// databases holds the items for each origin's IndexedDB, which are made again only after a change.
	databases map[string]databaseItems

	mu      sync.Mutex
	used    []string // keys of entryItem
	due     bool
	failure error
}

// restore gives a new session what its profile holds. The default session also gets what the Options name.
func (s *Session) restore(options SessionOptions) (err error) {
	if s.name == defaultSession {
		options.Profile = cmp.Or(options.Profile, s.browser.options.Profile)
		options.StorageState = cmp.Or(options.StorageState, s.browser.options.StorageState)
	}
	if options.Profile != "" {
		s.profile, err = s.browser.openProfile(options.Profile, s.host)
	}
	if options.StorageState != "" && err == nil {
		err = s.importStateFile(options.StorageState)
	}
	return err
}

func (b *Browser) openProfile(name string, h *host.Host) (*profile, error) {
	stored, err := b.vault.Profile(name)
	if err != nil {
		return nil, fmt.Errorf("the profile %q is encrypted with the vault's key: %w", name, err)
	}
	items, err := stored.Load()
	if err != nil {
		return nil, err
	}
	var cookies []Cookie
	for _, key := range slices.Sorted(maps.Keys(items)) {
		value := string(items[key])
		switch kind, rest, _ := strings.Cut(key, "\x00"); kind {
		case cookieItem:
			cookies = append(cookies, restoreCookie(rest, value))
		case storageItem:
			origin, name, _ := strings.Cut(rest, "\x00")
			h.ChangeStorage(engine.StorageArea{Origin: origin}, engine.StorageChange{StorageItem: engine.StorageItem{Key: name, Value: value}})
		case databaseItem:
			var database engine.Database
			origin, _, _ := strings.Cut(rest, "\x00")
			_ = json.Unmarshal(items[key], &database) // the file is authenticated
			h.ChangeDatabase(origin, database)
		case entryItem:
			origin, user, _ := strings.Cut(rest, "\x00")
			entry, _ := b.vault.Get(origin, user) // one that is gone has no secrets
			for _, value := range [...]string{entry.Password, entry.OldPassword, entry.Token} {
				b.hide(entry, value)
			}
		}
	}
	h.MarkPersonal()
	h.SetCookies(cookies)
	p := &profile{name: name, stored: stored, host: h, databases: map[string]databaseItems{}}
	p.saved = p.state()
	return p, nil
}

// state returns all that is kept of the session.
func (p *profile) state() map[string]string {
	state := stateOf(p.host)
	for origin, revision := range p.host.DatabaseRevisions() {
		if p.databases[origin].revision != revision {
			items := map[string]string{}
			for _, database := range p.host.WholeDatabases(origin) {
				for _, store := range database.Stores { // so that equal databases give equal items
					slices.SortFunc(store.Records, func(a, b engine.Record) int { return bytes.Compare(a.Key, b.Key) })
				}
				encoded, _ := json.Marshal(database) // plain data always encodes
				items[itemKey(databaseItem, origin, database.Name)] = string(encoded)
			}
			p.databases[origin] = databaseItems{revision, items}
		}
		maps.Copy(state, p.databases[origin].items)
	}
	return state
}

func restoreCookie(key, value string) Cookie {
	names := append(strings.Split(key, "\x00"), "", "", "")
	attributes, value, _ := strings.Cut(value, "\x00")
	var stored storedCookie
	_ = json.Unmarshal([]byte(attributes), &stored) // the file is authenticated
	cookie := Cookie{
		Domain: names[0], Path: names[1], Name: names[2], HostOnly: names[3] == "true", Value: value,
		Secure: stored.Secure, HTTPOnly: stored.HTTPOnly, SameSite: stored.SameSite,
	}
	if stored.Expires != 0 {
		cookie.Expires = time.Unix(stored.Expires, 0)
	}
	return cookie
}

func (p *profile) noteUse(entry vault.Entry) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if key := itemKey(entryItem, entry.Origin, entry.User); !slices.Contains(p.used, key) {
		p.used = append(p.used, key)
	}
}

// saveSoon saves without holding up a reply, and returns why the save before failed, if it did.
func (p *profile) saveSoon() (failure error) {
	if p == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.due {
		p.due = true
		go func() {
			err := p.save()
			p.mu.Lock()
			defer p.mu.Unlock()
			p.failure = err
		}()
	}
	failure, p.failure = p.failure, nil
	return failure
}

func (p *profile) save() error {
	if p == nil {
		return nil
	}
	p.saving.Lock()
	defer p.saving.Unlock()
	p.mu.Lock()
	used := slices.Clone(p.used)
	p.due = false
	p.mu.Unlock()

	state, changes := p.state(), map[string][]byte{}
	for _, key := range used {
		state[key] = ""
	}
	for key, value := range state {
		if old, known := p.saved[key]; !known || old != value {
			changes[key] = append([]byte{}, value...)
		}
	}
	for key := range p.saved {
		if _, kept := state[key]; !kept {
			changes[key] = nil
		}
	}
	if len(changes) == 0 {
		return nil
	}
	if err := p.stored.Update(changes); err != nil {
		return fmt.Errorf("the profile %q was not saved: %w", p.name, err)
	}
	p.saved = state
	return nil
}
