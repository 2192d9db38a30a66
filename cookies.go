package wraith

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wraith/internal/cookiefile"
	"wraith/internal/engine"
	"wraith/internal/host"
	"wraith/internal/network"
	"wraith/internal/snapshot"
	"wraith/internal/usertext"
)

// Cookie is a cookie to set. Its Domain is a host, a URL, or a host after a dot to include subdomains.
type Cookie = engine.Cookie

// cookieHost returns the host in a domain as a person gives it, with its leading dot if it has one.
func cookieHost(domain string) (cookie Cookie, err error) {
	name := domain
	if strings.Contains(domain, "://") {
		if url, err := parseAddress(domain, ""); err == nil {
			name = url.Hostname()
		}
	}
	if !cookiefile.SetDomain(&cookie, name) {
		return cookie, ErrInvalid.With("%q is not a domain: give one such as example.com, or .example.com to include its subdomains", domain)
	}
	return cookie, nil
}

// cookiesOf returns the cookies of a domain and its subdomains, and those that are sent to it. The empty domain has all.
func (c *call) cookiesOf(domain string) ([]Cookie, error) {
	// Chrome may have gained some since the last call.
	if err := c.setCookies(nil); err != nil || domain == "" {
		return c.host.Cookies(), err
	}
	wanted, err := cookieHost(domain)
	return slices.DeleteFunc(c.host.Cookies(), func(cookie Cookie) bool {
		within := strings.HasSuffix("."+cookie.Domain, "."+wanted.Domain)
		return !within && (cookie.HostOnly || !strings.HasSuffix(wanted.Domain, "."+cookie.Domain))
	}), err
}

func (c *call) setCookies(cookies []Cookie) error {
	ctx, cancel := c.reading()
	defer cancel()
	c.host.MarkPersonal()
	return c.engine.SetCookies(ctx, cookies)
}

// Cookies lists the cookies of a domain, or all. The values of HttpOnly cookies are left out.
func (s *Session) Cookies(ctx context.Context, domain string, budget Budget) (Reply, error) {
	return s.read(ctx, budget, strings.TrimSuffix("cookie_get domain="+domain, " domain="), func(c *call) (string, error) {
		cookies, err := c.cookiesOf(domain)
		lines := make([]string, len(cookies))
		for i, cookie := range cookies {
			cookie.Value = s.browser.secrets.Hide(cookie.Value)
			lines[i] = describeCookie(cookie)
		}
		if len(lines) == 0 {
			return snapshot.Note("no cookies"), err
		}
		return strings.Join(lines, "\n"), err
	})
}

func describeCookie(cookie Cookie) string {
	value := snapshot.Quote(cookie.Value)
	if cookie.HTTPOnly {
		value = hiddenPassword + " HttpOnly"
	}
	line := fmt.Sprintf("%s %s = %s", briefly(cookiefile.Domain(cookie)+cookie.Path), briefly(cookie.Name), value)
	if cookie.Secure {
		line += " Secure"
	}
	if cookie.SameSite != "" {
		line += " SameSite=" + cookie.SameSite
	}
	if !cookie.Expires.IsZero() {
		line += " until " + cookie.Expires.UTC().Format(time.RFC3339)
	}
	return line
}

// SetCookie sets a cookie. Without a Domain it is for the current page's host.
func (s *Session) SetCookie(ctx context.Context, cookie Cookie) (Reply, error) {
	return s.do(ctx, func(c *call) (Reply, error) {
		if cookie.Domain == "" {
			if cookie.Domain = c.currentEntry().URL; !strings.HasPrefix(cookie.Domain, "http") {
				return Reply{}, ErrInvalid.With("no site's page is open: give the domain")
			}
		}
		scope, err := cookieHost(cookie.Domain)
		if err != nil {
			return Reply{}, err
		}
		cookie.Domain, cookie.HostOnly, cookie.Path = scope.Domain, scope.HostOnly, cmp.Or(cookie.Path, "/")
		if err := network.CheckCookie(cookie); err != nil {
			return Reply{}, err
		}
		return Reply{Summary: "Set " + describeCookie(cookie)}, c.setCookies([]Cookie{cookie})
	})
}

// DeleteCookies deletes the cookies of a domain that have a name. Either may be empty, for any.
func (s *Session) DeleteCookies(ctx context.Context, domain, name string) (Reply, error) {
	return s.do(ctx, func(c *call) (Reply, error) {
		cookies, err := c.cookiesOf(domain)
		if err != nil {
			return Reply{}, err
		}
		cookies = slices.DeleteFunc(cookies, func(cookie Cookie) bool { return name != "" && cookie.Name != name })
		for i := range cookies {
			cookies[i].Expires = time.Unix(1, 0)
		}
		return Reply{Summary: "Deleted " + count(len(cookies), "cookie")}, c.setCookies(cookies)
	})
}

func (c *call) exportState() (cookiefile.State, error) {
	cookies, err := c.cookiesOf("")
	state := cookiefile.State{Cookies: cookies}
	for _, area := range c.host.StorageAreas() {
		if area.Tab == 0 {
			state.Origins = append(state.Origins, cookiefile.Origin{Origin: area.Origin, Items: c.host.Storage(area)})
		}
	}
	return state, err
}

func encodeState(state cookiefile.State, netscape bool) []byte {
	if netscape {
		return state.Netscape()
	}
	return state.JSON()
}

// ExportCookies replies in Data with all cookies, HttpOnly ones too, as Netscape's cookies.txt, or with
// localStorage as Playwright's storage state. It is for a person, and never for a model.
func (s *Session) ExportCookies(ctx context.Context, netscape bool) (Reply, error) {
	return s.do(ctx, func(c *call) (Reply, error) {
		state, err := c.exportState()
		return Reply{Data: encodeState(state, netscape)}, err
	})
}

// SaveCookies is ExportCookies without HttpOnly cookies, into a new file in an allowed folder. A path
// that ends in .txt gets Netscape's format.
func (s *Session) SaveCookies(ctx context.Context, path string) (Reply, error) {
	return s.do(ctx, func(c *call) (Reply, error) {
		state, err := c.exportState()
		if err != nil {
			return Reply{}, err
		}
		all := len(state.Cookies)
		state.Cookies = slices.DeleteFunc(state.Cookies, func(cookie Cookie) bool { return cookie.HTTPOnly })
		path, err := s.browser.folders.create(ctx, path, bytes.NewReader(encodeState(state, strings.EqualFold(filepath.Ext(path), ".txt"))))
		if left := all - len(state.Cookies); left > 0 && err == nil {
			c.notify("left out: %s. A session with a profile keeps those, and a person can export them with `wraith profile export`", count(left, "HttpOnly cookie"))
		}
		return Reply{Summary: fmt.Sprintf("Saved %s at %s", count(len(state.Cookies), "cookie"), path)}, err
	})
}

// LoadCookies is ImportCookies for a file in an allowed folder.
func (s *Session) LoadCookies(ctx context.Context, path string) (Reply, error) {
	files, err := s.browser.folders.read(ctx, []string{path})
	if err != nil {
		return Reply{}, err
	}
	return s.ImportCookies(ctx, bytes.NewReader(files[0].Data))
}

// ImportCookies adds what Playwright's storage state or Netscape's cookies.txt holds.
func (s *Session) ImportCookies(ctx context.Context, file io.Reader) (Reply, error) {
	return s.do(ctx, func(c *call) (Reply, error) {
		loaded, lost, err := importState(c.host, file)
		if err == nil {
			err = c.setCookies(nil)
		}
		if err == nil && c.dialog == nil {
			err = c.executeInAllTabs(engine.Action{Kind: engine.RereadStorage})
		}
		return Reply{Summary: loaded + lost}, err
	})
}

// importStateFile has the session's first reply say what could not be loaded.
func (s *Session) importStateFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return ErrInvalid.With("--storage-state: %v", err)
	}
	defer file.Close()
	loaded, lost, err := importState(s.host, file)
	if err != nil {
		return ErrInvalid.With("--storage-state: %v", err)
	}
	if lost != "" {
		s.journal.remark = "--storage-state: " + loaded + lost
	}
	return nil
}

// importState returns a sentence on what it loaded, and the clauses that go on to say what it did not.
func importState(h *host.Host, file io.Reader) (loaded, lost string, err error) {
	text, err := usertext.Read(file, "the file", maxImportBytes)
	if err != nil {
		return "", "", err
	}
	state, err := cookiefile.Parse(text)
	if err != nil {
		return "", "", err
	}
	var live []Cookie
	var remarks []string
	expired := 0
	for _, cookie := range state.Cookies {
		if !cookie.Expires.IsZero() && cookie.Expires.Before(time.Now()) {
			expired++
		} else if err := network.CheckCookie(cookie); err != nil {
			remarks = append(remarks, err.Error())
		} else {
			live = append(live, cookie)
		}
	}
	h.MarkPersonal()
	h.SetCookies(live)
	items := 0
	for _, origin := range state.Origins {
		for _, item := range origin.Items {
			h.ChangeStorage(engine.StorageArea{Origin: origin.Origin}, engine.StorageChange{StorageItem: item})
		}
		items += len(origin.Items)
	}
	loaded = fmt.Sprintf("Loaded %s and %s", count(len(live), "cookie"), count(items, "localStorage item"))
	if expired > 0 {
		lost += fmt.Sprintf("; %d more had expired", expired)
	}
	if remarks != nil {
		lost += fmt.Sprintf("; %d more were left out, the first since %s", len(remarks), remarks[0])
	}
	if state.Databases > 0 {
		lost += "; the file's IndexedDB is not read"
	}
	return loaded, lost, nil
}
