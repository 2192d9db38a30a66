package host

import (
	"cmp"
	"container/list"
	"maps"
	"slices"
	"sync"

	"wraith/internal/engine"
	"wraith/internal/web/weburl"
)

// Pages meet the standard's quota in their own process, where an exception can be thrown. These hold
// against a process that does not: an area has room for that quota in any script, at three bytes a character.
const (
	maxAreaBytes    = 16 << 20
	maxStorageBytes = 256 << 20
	maxRemovedBytes = 1 << 20
)

type webStorage struct {
	mu    sync.Mutex
	areas map[engine.StorageArea]*area
	size  int
	// removed holds what was removed since a tab last showed a new page, up to maxRemovedBytes.
	removed      []removal
	removedBytes int
}

type removal struct {
	area engine.StorageArea
	item engine.StorageItem
}

type area struct {
	order list.List // of the items, as they were added
	items map[string]*list.Element
	size  int
}

func itemAt(at *list.Element) *engine.StorageItem { return at.Value.(*engine.StorageItem) }

// Storage implements engine.Host. The items come in the order in which they were added.
func (h *Host) Storage(name engine.StorageArea) []engine.StorageItem {
	h.storage.mu.Lock()
	defer h.storage.mu.Unlock()
	found := h.storage.areas[name]
	if found == nil {
		return nil
	}
	items := make([]engine.StorageItem, 0, len(found.items))
	for at := found.order.Front(); at != nil; at = at.Next() {
		items = append(items, *itemAt(at))
	}
	return items
}

// StorageAreas lists the areas that hold anything.
func (h *Host) StorageAreas() []engine.StorageArea {
	h.storage.mu.Lock()
	defer h.storage.mu.Unlock()
	return slices.SortedFunc(maps.Keys(h.storage.areas), func(a, b engine.StorageArea) int {
		return cmp.Or(cmp.Compare(a.Origin, b.Origin), cmp.Compare(a.Tab, b.Tab))
	})
}

// ChangeStorage implements engine.Host. An item that there is no room for is reported on the console.
func (h *Host) ChangeStorage(name engine.StorageArea, change engine.StorageChange) {
	if name.Origin != weburl.OpaqueOrigin && !h.storage.change(name, change) {
		h.Report(engine.Event{
			Kind: engine.Console, Level: "error", Tab: name.Tab, URL: name.Origin,
			Text: "Web storage is full, so this item will not outlive the page: " + change.Key,
		})
	}
}

// copySessionStorage implements https://storage.spec.whatwg.org/#legacy-clone-a-traversable-storage-shed.
func (h *Host) copySessionStorage(from, to engine.TabID) {
	for _, area := range h.StorageAreas() {
		if area.Tab == from {
			for _, item := range h.Storage(area) {
				h.ChangeStorage(engine.StorageArea{Origin: area.Origin, Tab: to}, engine.StorageChange{StorageItem: item})
			}
		}
	}
}

func (s *webStorage) change(name engine.StorageArea, change engine.StorageChange) (fits bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.noteRemovals(name, change)
	if change.Clear {
		s.drop(name)
		return true
	}
	target := s.areas[name]
	if target == nil {
		target = &area{items: map[string]*list.Element{}}
	}
	old, exists := target.items[change.Key]
	growth := 0
	if exists {
		growth -= len(change.Key) + len(itemAt(old).Value)
	}
	if !change.Remove {
		growth += len(change.Key) + len(change.Value)
		if target.size+growth > maxAreaBytes || s.size+growth > maxStorageBytes {
			return false
		}
	}
	switch {
	case change.Remove && exists:
		delete(target.items, change.Key)
		target.order.Remove(old)
	case exists:
		itemAt(old).Value = change.Value
	case !change.Remove:
		target.items[change.Key] = target.order.PushBack(new(change.StorageItem))
	}
	if s.areas == nil {
		s.areas = map[engine.StorageArea]*area{}
	}
	s.areas[name], target.size, s.size = target, target.size+growth, s.size+growth
	if len(target.items) == 0 {
		s.drop(name)
	}
	return true
}

func (s *webStorage) noteRemovals(name engine.StorageArea, change engine.StorageChange) {
	target := s.areas[name]
	note := func(key string) {
		if old, exists := target.items[key]; exists && s.removedBytes+len(key)+len(itemAt(old).Value) <= maxRemovedBytes {
			s.removed = append(s.removed, removal{name, *itemAt(old)})
			s.removedBytes += len(key) + len(itemAt(old).Value) + len(name.Origin)
		}
	}
	switch {
	case target == nil:
	case change.Remove:
		note(change.Key)
	case change.Clear:
		for key := range target.items {
			note(key)
		}
	}
}

func (s *webStorage) takeRemoved() []removal {
	s.mu.Lock()
	defer s.mu.Unlock()
	removed := s.removed
	s.removed, s.removedBytes = nil, 0
	return removed
}

// RestoreRemoved puts back the items that a tab's page has removed, for a second run of its scripts: a
// sign-in's callback takes its state from storage once. undo is for when that run does not happen.
func (h *Host) RestoreRemoved(tab engine.TabID, origin string) (undo func()) {
	var restored []removal
	for _, r := range h.storage.takeRemoved() {
		isBack := slices.ContainsFunc(h.Storage(r.area), func(item engine.StorageItem) bool { return item.Key == r.item.Key })
		if r.area.Origin == origin && (r.area.Tab == 0 || r.area.Tab == tab) && !isBack {
			h.ChangeStorage(r.area, engine.StorageChange{StorageItem: r.item})
			restored = append(restored, r)
		}
	}
	return func() {
		for _, r := range restored {
			h.ChangeStorage(r.area, engine.StorageChange{StorageItem: r.item, Remove: true})
		}
	}
}

func (s *webStorage) drop(name engine.StorageArea) {
	if found := s.areas[name]; found != nil {
		s.size -= found.size
		delete(s.areas, name)
	}
}

func (s *webStorage) forgetTab(tab engine.TabID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name := range s.areas {
		if name.Tab == tab && tab != 0 {
			s.drop(name)
		}
	}
}
