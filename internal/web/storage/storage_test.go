package storage

import (
	"slices"
	"testing"

	"wraith/internal/engine"
)

type countingHost struct {
	engine.Host
	items []engine.StorageItem
	reads int
}

func (h *countingHost) Storage(engine.StorageArea) []engine.StorageItem {
	h.reads++
	return h.items
}

func (*countingHost) ChangeStorage(engine.StorageArea, engine.StorageChange) {}

func TestChangesFromElsewhereAreReadOnceAtTheNextUse(t *testing.T) {
	host := new(countingHost)
	s := (&Shelf{Host: host}).Open(engine.StorageArea{}, func(Change) {})
	for _, key := range []string{"a", "b"} {
		host.items = append(host.items, engine.StorageItem{Key: key, Value: "1"})
		s.Reread()
	}
	if err := s.SetItem("c", "1"); err != nil || !slices.Equal(s.Keys(), []string{"a", "b", "c"}) || s.size != 6 || host.reads != 1 {
		t.Errorf("%d reads gave %q, of size %d: %v", host.reads, s.Keys(), s.size, err)
	}
}
