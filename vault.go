package wraith

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"wraith/internal/usertext"
	"wraith/internal/vault"
	"wraith/internal/web/weburl"
)

const maxImportBytes = 64 << 20

// Vault stores passwords, tokens and TOTP seeds. Its methods reveal secrets, and are for a person
// or their program; what a model may do is on [Browser] and [Session].
type Vault = vault.Vault

func newVault(dir string, options Options) *Vault {
	config := vault.Config{Dir: dir, Passphrase: options.VaultPassphrase, Ask: options.AskPassphrase}
	if options.NoVault {
		config.Refusal = ErrBlocked.With("this server listens beyond loopback, and so keeps its vault and profiles closed; its owner can open them with --allow-vault")
	}
	return vault.New(config)
}

// Vault returns the browser's vault.
func (b *Browser) Vault() *Vault { return b.vault }

// ParseOrigin returns the origin of a URL or a host as people type one: "https://example.com".
func ParseOrigin(address string) (string, error) {
	url, err := parseAddress(address, "")
	if err != nil || !weburl.IsHTTP(url) || strings.Contains(url.Hostname(), "*") {
		return "", ErrInvalid.With("%q is not a site's address: give one such as example.com or https://example.com:8443", address)
	}
	return weburl.Origin(url), nil
}

// ImportPasswords adds to the vault the logins in the CSV that Chrome, Firefox or Bitwarden exports.
func (b *Browser) ImportPasswords(export io.Reader) (vault.Imported, error) {
	text, err := usertext.Read(export, "the file", maxImportBytes)
	if err != nil {
		return vault.Imported{}, err
	}
	return b.vault.Import(text, ParseOrigin)
}

// Credential names a secret in the vault.
type Credential struct {
	// Site is an origin, a URL or a host. User may be empty where the origin has one entry.
	Site, User string
	// Kind is "password" (the default), "token" or "totp".
	Kind string
}

func (c Credential) kind() vault.Kind {
	if c.Kind == "" {
		return vault.Password
	}
	return vault.Kind(c.Kind)
}

// onEntry runs an operation of the vault on a credential's origin, and describes the entry by a format.
func (b *Browser) onEntry(credential Credential, format string, operation func(origin string) (vault.Entry, error)) (string, error) {
	origin, err := ParseOrigin(credential.Site)
	if err != nil {
		return "", err
	}
	entry, err := operation(origin)
	return fmt.Sprintf(format, entry, entry.Name()), err
}

// hide has one of an entry's secrets hidden from now on.
func (b *Browser) hide(entry vault.Entry, value string) {
	if slices.Contains(entry.Chosen, value) {
		b.secrets.AddChosen(value)
	} else {
		b.secrets.Add(value)
	}
}

// StoreSecret puts a secret into the vault on a model's behalf, so a person can undo it.
func (b *Browser) StoreSecret(credential Credential, value string) (string, error) {
	return b.onEntry(credential, "Stored %[1]v", func(origin string) (vault.Entry, error) {
		return b.vault.Store(vault.Tool, origin, credential.User, credential.kind(), value)
	})
}

// RotateSecret is StoreSecret for an entry that exists. Without a value it makes a random password.
func (b *Browser) RotateSecret(credential Credential, value string) (string, error) {
	format := "Replaced the " + string(credential.kind()) + " of %[2]s in the vault, not at the site. A person can restore it with `wraith vault undo`"
	if credential.kind() == vault.Password {
		format += ". To change it at the site, use vault_fill with old_password and password"
	}
	return b.onEntry(credential, format, func(origin string) (vault.Entry, error) {
		return b.vault.Rotate(vault.Tool, origin, credential.User, credential.kind(), value)
	})
}

// DeleteSecrets deletes an entry on a model's behalf, so a person can undo it.
func (b *Browser) DeleteSecrets(credential Credential) (string, error) {
	return b.onEntry(credential, "Deleted %[2]s. A person can restore it with `wraith vault undo`", func(origin string) (vault.Entry, error) {
		return b.vault.Delete(vault.Tool, origin, credential.User)
	})
}

// DescribeEntry describes an entry without its secrets.
func (b *Browser) DescribeEntry(credential Credential) (string, error) {
	return b.onEntry(credential, "%[1]v", func(origin string) (vault.Entry, error) { return b.vault.Serving(origin, credential.User) })
}

// ListEntries describes the entries whose origin or user has a text, without their secrets.
func (b *Browser) ListEntries(filter string, budget Budget) (Reply, error) {
	entries, err := b.vault.Entries()
	return listMatching(entries, filter, "entry", budget, "browse_vault_list", err)
}

// Audit lists the uses and changes of the vault that have a text, the latest first.
func (b *Browser) Audit(filter string, budget Budget) (Reply, error) {
	records, err := b.vault.Audit()
	slices.Reverse(records)
	return listMatching(records, filter, "line", budget, "browse_vault_audit", err)
}

func listMatching[T fmt.Stringer](items []T, filter, noun string, budget Budget, tool string, err error) (Reply, error) {
	var lines []string
	for _, item := range items {
		if line := item.String(); strings.Contains(strings.ToLower(line), strings.ToLower(filter)) {
			lines = append(lines, line)
		}
	}
	if err != nil || lines == nil {
		return Reply{Notices: []string{"the vault has no such " + noun}}, err
	}
	return budget.cut(strings.Join(lines, "\n"), tool)
}

// CheckApproval says whether an entry may be used at a URL or, without one, at the current page.
func (s *Session) CheckApproval(ctx context.Context, credential Credential, url string) (Reply, error) {
	return s.do(ctx, func(c *call) (Reply, error) {
		at, err := ParseOrigin(cmp.Or(url, c.currentEntry().URL))
		if err != nil {
			return Reply{}, err
		}
		serves := false
		credential.Site = cmp.Or(credential.Site, at)
		name, err := s.browser.onEntry(credential, "%[2]s", func(origin string) (vault.Entry, error) {
			entry, err := s.browser.vault.Serving(origin, credential.User)
			serves = entry.Serves(at)
			return entry, err
		})
		if serves {
			return Reply{Body: fmt.Sprintf("Approved: %s may be used at %s", name, at)}, err
		}
		return Reply{Body: fmt.Sprintf("Not approved: %s may not be used at %s. Only a person can allow that, with `wraith vault approve`", name, at)}, err
	})
}

// RevokeApprovals takes back what a person has approved for an origin. Its own entries stay.
func (b *Browser) RevokeApprovals(site string) (string, error) {
	origin, err := ParseOrigin(site)
	if err != nil {
		return "", err
	}
	revoked, err := b.vault.Revoke(vault.Tool, origin)
	if revoked == nil {
		return "No entry of another origin was approved for " + origin + ". browse_vault_delete removes its own", err
	}
	names := make([]string, len(revoked))
	for i := range revoked {
		names[i] = revoked[i].Name()
	}
	return origin + " may no longer use " + strings.Join(names, ", "), err
}
