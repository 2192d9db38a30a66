package wraith

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"wraith/internal/engine"
	"wraith/internal/secret"
	"wraith/internal/signin"
	"wraith/internal/snapshot"
	"wraith/internal/vault"
)

// minCodeLife is how long a one-time code must still hold to be worth typing.
const minCodeLife = 2 * time.Second

// VaultFill types a stored "username", "password", "old_password", "token" or "totp" code into a
// field. The entry is that of the field's origin; user chooses among several. The zero Element means
// the field for it in the page's login form.
func (s *Session) VaultFill(ctx context.Context, target Element, field, user string) (Reply, error) {
	if fields := []string{"username", "password", "old_password", "token", "totp"}; !slices.Contains(fields, field) {
		return Reply{}, ErrInvalid.With("unknown field %q: use one of %s", field, strings.Join(fields, ", "))
	}
	return s.act(ctx, func(c *call) (string, error) {
		boxes, err := c.fieldsFor(target, field)
		if err != nil {
			return "", err
		}
		entry, err := c.entryFor(boxes[0], user)
		switch {
		case err != nil:
		case field == "username":
			err = c.fill(boxes[0], entry.User)
		case field == "totp":
			err = c.fillCode(boxes, entry)
		default:
			err = c.fillSecret(boxes[0], entry, field)
		}
		return fmt.Sprintf("Filled %v with the %s of %s", boxes[0], field, entry.Name()), err
	})
}

// fieldsFor returns one field, or the boxes of a code that takes one for each digit.
func (c *call) fieldsFor(target Element, field string) ([]snapshot.Element, error) {
	forms := signin.Read(c.page).Forms
	if target.isZero() {
		for _, form := range forms {
			switch {
			case field == "totp" && form.Code != nil:
				return form.Code, nil
			case field == "username" && form.User.ID != 0:
				return []snapshot.Element{form.User}, nil
			case strings.HasSuffix(field, "password") && form.Password.ID != 0:
				return []snapshot.Element{form.Password}, nil
			}
		}
		return nil, ErrInvalid.With("the page shows no login form with a field for the %s: give ref_id", field)
	}
	e, err := c.resolve(target)
	for _, form := range forms {
		if field == "totp" && slices.ContainsFunc(form.Code, func(box snapshot.Element) bool { return box.ID == e.ID }) {
			return form.Code, nil
		}
	}
	return []snapshot.Element{e}, err
}

// entryFor returns the entry that may be used in a field: one of its frame's origin, where its form posts too.
func (c *call) entryFor(field snapshot.Element, user string) (vault.Entry, error) {
	place := signin.Locate(c.page, field)
	if !strings.HasPrefix(place.Origin, "http") {
		return vault.Entry{}, ErrBlocked.With("%v is in a document that belongs to no site, so no entry of the vault is for it", field)
	}
	entry, err := c.browser.vault.Serving(place.Origin, user)
	if err != nil {
		return vault.Entry{}, err
	}
	for _, destination := range place.Destinations {
		if !entry.Serves(destination) {
			return vault.Entry{}, c.refuse(entry, ErrBlocked.With("the form of %v posts to %s, so it gets nothing of %s. If that is right, a person can run `wraith vault approve %s %[2]s`",
				field, briefly(destination), entry.Name(), entry.Origin))
		}
	}
	return entry, nil
}

// refuse records a refusal in the audit log.
func (c *call) refuse(entry vault.Entry, why error) error {
	_ = c.browser.vault.Record(vault.Record{By: vault.Tool, Action: "refuse", Entry: entry.Name(), Detail: why.Error()}) // the refusal holds either way
	return why
}

// release is the one way by which a secret leaves the vault for a site.
func (c *call) release(entry vault.Entry, what, value, origin string) error {
	if value == "" {
		return vault.ErrNoEntry.With("%s has no %s in the vault. A person can add one with `wraith vault add`", entry.Name(), what)
	}
	if err := c.mayReceiveSecret(origin); err != nil {
		return c.refuse(entry, err)
	}
	if err := c.browser.vault.Record(vault.Record{By: vault.Tool, Action: "fill " + what, Entry: entry.Name(), Detail: "at " + origin}); err != nil {
		return err
	}
	c.browser.hide(entry, value)
	c.browser.forwarding.watch(entry, value)
	c.host.MarkPersonal()
	c.profile.noteUse(entry)
	return nil
}

func (c *call) fillSecret(field snapshot.Element, entry vault.Entry, what string) error {
	value := map[string]string{"password": entry.Password, "old_password": entry.OldPassword, "token": entry.Token}[what]
	place := signin.Locate(c.page, field)
	// A capture also calls a field that once was a password field one.
	kind, err := c.query(engine.Query{Kind: engine.Attribute, Target: field.ID, Text: "type"})
	field.Password = field.Password && strings.EqualFold(kind.Text, "password")
	switch err := cmp.Or(err, field.Writable()); {
	case err != nil:
		return err
	// In any other field, the site could be made to publish it.
	case what != "token" && !field.Password:
		return c.refuse(entry, ErrBlocked.With("%v is no password field, and only one of those gets a password", field))
	case !field.Password && !place.TakesToken:
		return c.refuse(entry, ErrBlocked.With("%v is neither a password field nor named for a token or a key, so it gets no token", field))
	}
	if err := c.checkUncovered(field); err != nil {
		return err
	}
	if err := c.release(entry, what, value, place.Origin); err != nil {
		return err
	}
	after, err := c.typeSecret(field, value, place.Origin)
	if after.ID != 0 && heldText(c.page, after) != secret.Mark {
		// Such a remnant is not recognized as the secret, so it must not be sent and echoed.
		_, err = c.executeOn(after, engine.Action{Kind: engine.Fill, Target: after.ID})
		return cmp.Or(err, ErrRefused.With("%v did not take the %s whole, as when it is too long for the field, and was emptied", field, what))
	}
	return err
}

func (c *call) typeSecret(field snapshot.Element, text, origin string) (after snapshot.Element, err error) {
	c.noteSecretIn(origin, field.ID)
	c.passwords.add(field.ID)
	return c.executeOn(field, engine.Action{Kind: engine.Fill, Target: field.ID, Text: text, Origin: origin})
}

// fillCode types the current one-time code into one field, or a digit into each of several.
func (c *call) fillCode(boxes []snapshot.Element, entry vault.Entry) error {
	place := signin.Locate(c.page, boxes[0])
	if err := boxes[0].Writable(); err != nil {
		return err
	}
	if boxes[0].Tag != "input" {
		return c.refuse(entry, ErrBlocked.With("%v is no field of one line, so it gets no code", boxes[0]))
	}
	code, err := c.currentCode(entry)
	if err == nil {
		err = c.release(entry, "totp", code, place.Origin)
	}
	if err != nil {
		return err
	}
	pieces := []string{code}
	if len(boxes) > 1 {
		if pieces = strings.Split(code, ""); len(pieces) != len(boxes) {
			return ErrRefused.With("the page asks for %d digits, and the code of %s has %d", len(boxes), entry.Name(), len(code))
		}
	}
	for i, piece := range pieces {
		if _, err := c.typeSecret(boxes[i], piece, place.Origin); err != nil {
			return err
		}
	}
	return nil
}

// currentCode returns "" for an entry without a seed.
func (c *call) currentCode(entry vault.Entry) (string, error) {
	if entry.TOTP == "" {
		return "", nil
	}
	code, left, err := entry.Code(time.Now())
	if err != nil || left > minCodeLife {
		return code, err
	}
	select {
	case <-c.ctx.Done():
		return "", c.ctx.Err()
	case <-time.After(left):
	}
	c.deadline = c.deadline.Add(left)
	code, _, err = entry.Code(time.Now())
	return code, err
}
