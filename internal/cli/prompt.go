package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"wraith"
	"wraith/internal/usertext"
)

// maxSecretInput is well above what the vault takes, so that it is the one to refuse.
const maxSecretInput = 1 << 20

func stdinIsTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// promptSecret asks at the terminal, without showing what is typed.
func promptSecret(ctx context.Context, prompt string) (string, error) {
	terminal := int(os.Stdin.Fd())
	state, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	fmt.Fprint(os.Stderr, prompt, ": ")
	defer fmt.Fprintln(os.Stderr)
	var typed []byte
	done := make(chan error, 1)
	go func() {
		var err error
		typed, err = term.ReadPassword(terminal)
		done <- err
	}()
	select {
	case err := <-done:
		return string(typed), err
	case <-ctx.Done():
		_ = term.Restore(terminal, state) // there is nothing else to try
		return "", ctx.Err()
	}
}

// readSecret takes a secret from a prompt or, without a terminal, from stdin less its line end. With
// confirm a person types it twice.
func readSecret(ctx context.Context, name string, confirm bool) (string, error) {
	if !stdinIsTerminal() {
		data, err := usertext.Read(os.Stdin, "the secret", maxSecretInput)
		return strings.TrimRight(string(data), "\r\n"), err
	}
	typed, err := promptSecret(ctx, name)
	if err != nil || !confirm {
		return typed, err
	}
	again, err := promptSecret(ctx, name+", again")
	if err == nil && again != typed {
		err = wraith.ErrInvalid.With("the two differ, so nothing was changed")
	}
	return typed, err
}

// askForPassphrase has a command that a person runs at a terminal ask for the vault's passphrase.
func (s *settings) askForPassphrase(ctx context.Context) {
	if !stdinIsTerminal() {
		return
	}
	s.options.AskPassphrase = func(isNew bool) (string, error) {
		if isNew {
			return readSecret(ctx, "There is no system keyring. A passphrase for the new vault", true)
		}
		return readSecret(ctx, "The vault's passphrase", false)
	}
}
