package vault

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"wraith/internal/engine"
	"wraith/internal/web/weburl"
)

const (
	maxSecretBytes = 16 << 10
	maxUserBytes   = 320
	maxEntries     = 50_000
	maxUndo        = 1000
)

// Kind is a kind of secret.
type Kind string

// The kinds of secret.
const (
	Password Kind = "password"
	Token    Kind = "token"
	TOTP     Kind = "totp"
)

// Actor is who makes a change. What a Tool replaces or deletes is kept for a Person to restore.
type Actor string

// The actors.
const (
	Person Actor = "person"
	Tool   Actor = "tool"
)

// Entry is what is stored for one user of one origin.
type Entry struct {
	Origin   string `json:"origin"`
	User     string `json:"user"`
	Password string `json:"password,omitempty"`
	// OldPassword is the one before, for the form that changes it.
	OldPassword string `json:"old_password,omitempty"`
	Token       string `json:"token,omitempty"`
	// TOTP is a seed in base32, or an otpauth: URL.
	TOTP string `json:"totp,omitempty"`
	// Chosen are those of the secrets that a model gave, and so knows.
	Chosen []string `json:"chosen,omitempty"`
	// Approved are the other origins that a person has let use the entry.
	Approved []string  `json:"approved,omitempty"`
	Changed  time.Time `json:"changed"`
}

// Serves reports whether the entry may be used at an origin.
func (e *Entry) Serves(origin string) bool {
	return origin == e.Origin || slices.Contains(e.Approved, origin)
}

// Name tells the entry from every other.
func (e *Entry) Name() string { return fmt.Sprintf("%q at %s", e.User, e.Origin) }

// String describes the entry without its secrets.
func (e Entry) String() string {
	var kinds []string
	for _, kind := range [...]Kind{Password, Token, TOTP} {
		if *e.secret(kind) != "" {
			kinds = append(kinds, string(kind))
		}
	}
	line := fmt.Sprintf("%s: %s; changed %s", e.Name(), strings.Join(kinds, ", "), e.Changed.Format(time.DateOnly))
	if len(e.Approved) > 0 {
		line += "; also approved for " + strings.Join(e.Approved, ", ")
	}
	return line
}

// Secret returns the entry's secret of a kind, or "".
func (e *Entry) Secret(kind Kind) string { return *cmp.Or(e.secret(kind), new(string)) }

func (e *Entry) secret(kind Kind) *string {
	switch kind {
	case Password:
		return &e.Password
	case Token:
		return &e.Token
	case TOTP:
		return &e.TOTP
	}
	return nil
}

// set checks a secret and puts it in the entry.
func (e *Entry) set(kind Kind, value string) (err error) {
	switch {
	case e.secret(kind) == nil:
		return engine.ErrInvalid.With("unknown kind %q: use password, token or totp", kind)
	case value == "":
		return engine.ErrInvalid.With("the %s is empty", kind)
	case len(value) > maxSecretBytes:
		return engine.ErrLimit.With("the %s is longer than %d bytes", kind, maxSecretBytes)
	case !utf8.ValidString(value) || strings.ContainsAny(value, "\r\n\x00"):
		return engine.ErrInvalid.With("the %s is not one line of UTF-8 text, so no field could take it", kind)
	case kind == TOTP:
		if value, err = parseSeed(value); err != nil {
			return err
		}
	case kind == Password && value != e.Password:
		e.OldPassword = e.Password
	}
	*e.secret(kind), e.Changed = value, time.Now()
	return nil
}

func (e *Entry) setAs(by Actor, kind Kind, value string) error {
	err := e.set(kind, value)
	if e.Chosen = slices.Clone(e.Chosen); by == Tool {
		e.Chosen = append(e.Chosen, value)
	}
	e.Chosen = slices.DeleteFunc(e.Chosen, func(old string) bool { return old != e.Password && old != e.OldPassword && old != e.Token })
	return err
}

func checkOrigin(origin string) error {
	if url, err := weburl.Parse(origin, nil); err != nil || !weburl.IsHTTP(url) || weburl.Origin(url) != origin {
		return engine.ErrInvalid.With("%q is not an origin, such as https://example.com", origin)
	}
	return nil
}

func checkName(origin, user string) error {
	if len(user) > maxUserBytes || !utf8.ValidString(user) || strings.ContainsFunc(user, unicode.IsControl) {
		return engine.ErrInvalid.With("a user name is one line of at most %d bytes of UTF-8", maxUserBytes)
	}
	return checkOrigin(origin)
}
