package cli

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"wraith"
	"wraith/internal/vault"
)

// entryFlags name an entry and one of its secrets.
type entryFlags struct {
	user        string
	totp, token bool
}

func (f *entryFlags) kind() vault.Kind {
	switch {
	case f.totp:
		return vault.TOTP
	case f.token:
		return vault.Token
	}
	return vault.Password
}

// entryCommand declares a command whose first argument is an entry's origin.
func entryCommand(config *settings, use, short string, arguments int, run func(p personal, origin string, f *entryFlags) error) (*cobra.Command, *entryFlags) {
	f := new(entryFlags)
	command := personalCommand(config, use, short, arguments, func(p personal) error {
		origin, err := wraith.ParseOrigin(p.args[0])
		if err != nil {
			return err
		}
		return run(p, origin, f)
	})
	command.Flags().StringVar(&f.user, "user", "", "the user name")
	return command, f
}

func (f *entryFlags) declareKinds(command *cobra.Command) {
	command.Flags().BoolVar(&f.totp, "totp", false, "the secret is a TOTP seed, in base32 or as an otpauth: URL")
	command.Flags().BoolVar(&f.token, "token", false, "the secret is a token")
	command.MarkFlagsMutuallyExclusive("totp", "token")
}

func vaultCommand(config *settings) *cobra.Command {
	add, addFlags := entryCommand(config, "add ORIGIN --user NAME", "Store a secret, which is read from stdin or a prompt", 1, addSecret)
	addFlags.declareKinds(add)
	show, showFlags := entryCommand(config, "show ORIGIN", "Print a password or a token, or with --totp the seed", 1, showSecret)
	showFlags.declareKinds(show)
	show.Flags().Bool("old", false, "print the password before the current one")
	remove, _ := entryCommand(config, "remove ORIGIN", "Delete an entry for good", 1, func(p personal, origin string, f *entryFlags) error {
		entry, err := p.browser.Vault().Delete(vault.Person, origin, f.user)
		return p.report(err, "Removed %s", entry.Name())
	})
	approve, _ := entryCommand(config, "approve ORIGIN OTHER", "Let the entry of ORIGIN be used at the origin OTHER too", 2, approveOrigin)
	undo := personalCommand(config, "undo", "Take back the latest change that a tool made", 0, undoChange)
	undo.Flags().Bool("list", false, "list what can be undone")
	undo.Flags().Bool("forget", false, "accept all changes, and drop the secrets that they replaced")
	passphrase := personalCommand(config, "passphrase", "Set a new passphrase, which is read from stdin or a prompt", 0, changePassphrase)
	passphrase.Flags().Bool("keyring", false, "keep the key in the system keyring instead")
	return parentCommand("vault", "Store the logins that agents may use and never see",
		add, show, remove, approve, undo, passphrase,
		personalCommand(config, "list", "List the entries, without their secrets", 0, func(p personal) error {
			return printEach(p, p.browser.Vault().Entries)
		}),
		personalCommand(config, "audit", "List the uses and changes of the vault", 0, func(p personal) error {
			return printEach(p, p.browser.Vault().Audit)
		}),
		personalCommand(config, "revoke OTHER", "Take back every approval of an origin", 1, revokeOrigin),
		personalCommand(config, "import FILE", "Add the logins in the CSV that Chrome, Firefox or Bitwarden exports; - is stdin", 1, importPasswords),
	)
}

func addSecret(p personal, origin string, f *entryFlags) error {
	if f.user == "" && !f.token {
		return wraith.ErrInvalid.With("say whose it is, with --user NAME")
	}
	value, err := readSecret(p.Context(), fmt.Sprintf("The %s of %q at %s", f.kind(), f.user, origin), false)
	if err != nil {
		return err
	}
	entry, err := p.browser.Vault().Store(vault.Person, origin, f.user, f.kind(), value)
	if code, _, codeErr := entry.Code(time.Now()); f.totp && codeErr == nil && stdinIsTerminal() {
		p.PrintErrln("The code is now", code) // which the site asks for, to confirm the seed
	}
	return p.report(err, "Stored %v", entry)
}

func showSecret(p personal, origin string, f *entryFlags) error {
	entry, err := p.browser.Vault().Get(origin, f.user)
	if err != nil {
		return err
	}
	what, value := string(f.kind()), entry.Secret(f.kind())
	if p.has("old") {
		what, value = "old password", entry.OldPassword
	}
	if value == "" {
		return vault.ErrNoEntry.With("there is no %s in %v", what, entry)
	}
	return p.report(p.browser.Vault().Record(vault.Record{By: vault.Person, Action: "show " + what, Entry: entry.Name()}), "%s", value)
}

func approveOrigin(p personal, origin string, f *entryFlags) error {
	other, err := wraith.ParseOrigin(p.args[1])
	if err != nil {
		return err
	}
	entry, err := p.browser.Vault().Approve(origin, f.user, other)
	return p.report(err, "%s may now use %s", other, entry.Name())
}

func revokeOrigin(p personal) error {
	other, err := wraith.ParseOrigin(p.args[0])
	if err != nil {
		return err
	}
	revoked, err := p.browser.Vault().Revoke(vault.Person, other)
	for _, entry := range revoked {
		p.say("%s may no longer use %s", other, entry.Name())
	}
	if revoked == nil && err == nil {
		return vault.ErrNoEntry.With("no entry is approved for %s", other)
	}
	return err
}

func undoChange(p personal) error {
	switch v := p.browser.Vault(); {
	case p.has("list"):
		return printEach(p, func() ([]vault.Change, error) {
			changes, err := v.Changes()
			slices.Reverse(changes)
			return changes, err
		})
	case p.has("forget"):
		return p.report(v.ForgetChanges(), "Accepted the changes")
	default:
		undone, err := v.Undo()
		return p.report(err, "Undone: %v", undone)
	}
}

func changePassphrase(p personal) error {
	v := p.browser.Vault()
	if _, err := v.Entries(); err != nil { // so that the old passphrase is asked for first
		return err
	}
	if p.has("keyring") {
		return p.report(v.ChangePassphrase(""), "The vault's key is now in the system keyring")
	}
	passphrase, err := readSecret(p.Context(), "The new passphrase", true)
	if err == nil && passphrase == "" {
		err = wraith.ErrInvalid.With("the new passphrase is empty")
	}
	if err != nil {
		return err
	}
	return p.report(v.ChangePassphrase(passphrase), "Changed the passphrase; WRAITH_VAULT_PASSPHRASE now has to hold the new one")
}

func importPasswords(p personal) error {
	file, err := openInput(p.args[0])
	if err != nil {
		return err
	}
	defer file.Close()
	result, err := p.browser.ImportPasswords(file)
	printNotices(p.Command, result.Skipped)
	return p.report(err, "%d added, %d updated, %d unchanged, %d with a remark. The export holds the passwords unencrypted: delete it",
		result.Added, result.Updated, result.Unchanged, len(result.Skipped))
}
