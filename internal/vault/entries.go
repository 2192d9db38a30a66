package vault

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"wraith/internal/engine"
)

// Entries returns all entries, with their secrets, by origin and user.
func (v *Vault) Entries() ([]Entry, error) {
	c, err := v.read()
	if err != nil {
		return nil, err
	}
	return c.Entries, nil
}

// Get returns a user's entry at an origin. Without a user it is the origin's only entry.
func (v *Vault) Get(origin, user string) (Entry, error) {
	c, err := v.read()
	if err != nil {
		return Entry{}, err
	}
	e, err := c.find(origin, user)
	if err != nil {
		return Entry{}, err
	}
	return *e, nil
}

// Serving is Get among the entries that may be used at an origin, its own and approved ones.
func (v *Vault) Serving(origin, user string) (Entry, error) {
	c, err := v.read()
	if err != nil {
		return Entry{}, err
	}
	e, err := c.find(origin, user)
	if err != nil {
		e, err = c.choose(origin, user, func(e *Entry) bool { return e.Serves(origin) })
	}
	if err != nil {
		return Entry{}, err
	}
	return *e, nil
}

// ErrNoEntry is the cause of a failure to find an entry.
const ErrNoEntry engine.Cause = "no entry in the vault"

func (c *contents) find(origin, user string) (*Entry, error) {
	return c.choose(origin, user, func(e *Entry) bool { return e.Origin == origin })
}

func (c *contents) choose(origin, user string, isCandidate func(*Entry) bool) (*Entry, error) {
	var names []string
	var found []*Entry
	for i := range c.Entries {
		if e := &c.Entries[i]; isCandidate(e) {
			if names = append(names, e.Name()); e.User == user && e.Origin == origin && user != "" {
				return e, nil
			}
			if user == "" || strings.EqualFold(e.User, user) {
				found = append(found, e)
			}
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, engine.ErrInvalid.With("the vault has several entries for %s, so name the user: %s", origin, strings.Join(names, ", "))
	case names != nil:
		return nil, ErrNoEntry.With("the vault has no entry for %q at %s, only %s", user, origin, strings.Join(names, ", "))
	}
	return nil, ErrNoEntry.With("the vault has no entry for %s. A person can add one with `wraith vault add %[1]s --user NAME`, "+
		"or let another origin's entry be used there with `wraith vault approve`", origin)
}

func compareEntries(a, b Entry) int {
	return cmp.Or(cmp.Compare(a.Origin, b.Origin), cmp.Compare(a.User, b.User))
}

// place returns the entry of exactly this name, which it adds if need be.
func (c *contents) place(origin, user string) (e *Entry, existed bool, err error) {
	i, existed := slices.BinarySearchFunc(c.Entries, Entry{Origin: origin, User: user}, compareEntries)
	if !existed {
		if err := checkName(origin, user); err != nil {
			return nil, false, err
		}
		if len(c.Entries) >= maxEntries {
			return nil, false, engine.ErrLimit.With("the vault holds its limit of %d entries: remove some", maxEntries)
		}
		c.Entries = slices.Insert(c.Entries, i, Entry{Origin: origin, User: user})
	}
	return &c.Entries[i], existed, nil
}

// edit changes the entry that pick returns, and records that. It returns the entry as it is then.
func (v *Vault) edit(by Actor, action string, pick func(*contents) (*Entry, bool, error), edit func(*contents, *Entry) error) (after Entry, err error) {
	err = v.change(func(c *contents) error {
		e, existed, err := pick(c)
		if err != nil {
			return err
		}
		if by == Tool && existed {
			// Dropping the oldest would let a tool push a real secret out.
			if len(c.Undo) >= maxUndo {
				return engine.ErrLimit.With("tools have made %d changes that a person has not reviewed: `wraith vault undo --forget` accepts them", maxUndo)
			}
			c.Undo = append(c.Undo, Change{Time: time.Now(), Action: action, Before: *e})
		}
		after = *e
		if err := edit(c, &after); err != nil {
			return err
		}
		if *e = after; after.Password == "" && after.Token == "" && after.TOTP == "" {
			c.Entries = slices.DeleteFunc(c.Entries, func(other Entry) bool { return compareEntries(other, after) == 0 })
		}
		return nil
	})
	if err != nil {
		return Entry{}, err
	}
	return after, v.Record(Record{By: by, Action: action, Entry: after.Name()})
}

func existing(origin, user string) func(*contents) (*Entry, bool, error) {
	return func(c *contents) (*Entry, bool, error) {
		e, err := c.find(origin, user)
		return e, true, err
	}
}

// Store sets one secret of a user at an origin, such as "https://example.com".
func (v *Vault) Store(by Actor, origin, user string, kind Kind, value string) (Entry, error) {
	return v.edit(by, "store "+string(kind), func(c *contents) (*Entry, bool, error) { return c.place(origin, user) },
		func(_ *contents, e *Entry) error { return e.setAs(by, kind, value) })
}

// Rotate is Store for an entry that exists. Without a value it makes a random password.
func (v *Vault) Rotate(by Actor, origin, user string, kind Kind, value string) (Entry, error) {
	chooser := by
	if value == "" && kind == Password {
		value, chooser = rand.Text()[:12]+"-"+strings.ToLower(rand.Text()[:10])+"7", Person // sites ask for each class of character
	}
	return v.edit(by, "rotate "+string(kind), existing(origin, user), func(_ *contents, e *Entry) error { return e.setAs(chooser, kind, value) })
}

// Delete removes an entry. When a person does, no earlier form of it is kept either.
func (v *Vault) Delete(by Actor, origin, user string) (Entry, error) {
	return v.edit(by, "delete", existing(origin, user), func(c *contents, e *Entry) error {
		if *e = (Entry{Origin: e.Origin, User: e.User}); by == Person {
			c.Undo = slices.DeleteFunc(c.Undo, func(change Change) bool { return compareEntries(change.Before, *e) == 0 })
		}
		return nil
	})
}

// Approve lets an entry be used at another origin too. Only a person may ask for that.
func (v *Vault) Approve(origin, user, other string) (Entry, error) {
	return v.edit(Person, "approve "+other, existing(origin, user), func(_ *contents, e *Entry) error {
		if !e.Serves(other) {
			e.Approved = append(e.Approved, other)
		}
		return checkOrigin(other)
	})
}

// Revoke takes back every approval of an origin, and returns the entries that had one.
func (v *Vault) Revoke(by Actor, other string) (revoked []Entry, err error) {
	entries, err := v.Entries()
	for _, entry := range entries {
		if !slices.Contains(entry.Approved, other) {
			continue
		}
		pick := func(c *contents) (*Entry, bool, error) { return c.place(entry.Origin, entry.User) }
		entry, err = v.edit(by, "revoke "+other, pick, func(_ *contents, e *Entry) error {
			e.Approved = slices.DeleteFunc(slices.Clone(e.Approved), func(origin string) bool { return origin == other })
			return nil
		})
		if err != nil {
			break
		}
		revoked = append(revoked, entry)
	}
	return revoked, err
}
