package wraith

import (
	"strings"
	"sync"

	"wraith/internal/secret"
	"wraith/internal/vault"
)

// forwarding keeps a redirect from taking a secret to an origin that its entry is not for. It is safe for concurrent use.
type forwarding struct {
	mu       sync.Mutex
	released map[releasedKey]releasedSecret
}

type releasedKey struct{ entry, value string }

type releasedSecret struct {
	entry vault.Entry
	finds *secret.Set
}

// watch is told of each secret that leaves the vault.
func (f *forwarding) watch(entry vault.Entry, value string) {
	finds := new(secret.Set)
	finds.Add(value)
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.released == nil {
		f.released = map[releasedKey]releasedSecret{}
	}
	f.released[releasedKey{entry.Name(), value}] = releasedSecret{entry, finds}
}

// checkForward fails if what a redirect carries to an origin holds a secret that may not go there.
func (b *Browser) checkForward(carried, origin string) error {
	entry, found := b.forwarding.barredEntry(carried, origin)
	if !found {
		return nil
	}
	err := ErrBlocked.With("the redirect to %s was not followed: it would get the secret of %s. If that is right, a person can run `wraith vault approve %s %[1]s`",
		origin, entry.Name(), entry.Origin)
	_ = b.vault.Record(vault.Record{By: vault.Tool, Action: "refuse", Entry: entry.Name(), Detail: err.Error()}) // the refusal holds either way
	return err
}

func (f *forwarding) barredEntry(carried, origin string) (vault.Entry, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	// Several entries may have one password.
	allowed := map[string]bool{}
	for key, released := range f.released {
		upgraded := released.entry.Serves(strings.Replace(origin, "https:", "http:", 1))
		allowed[key.value] = allowed[key.value] || upgraded || released.entry.Serves(origin)
	}
	for key, released := range f.released {
		if !allowed[key.value] && released.finds.In(carried) {
			return released.entry, true
		}
	}
	return vault.Entry{}, false
}
