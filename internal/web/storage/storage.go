// Package storage is https://html.spec.whatwg.org/#webstorage. Pages read a copy of each area, and every change is
// written through to the host. It may import dom, wtf8 and engine.
package storage

import (
	"slices"

	"wraith/internal/engine"
	"wraith/internal/web/dom"
	"wraith/internal/web/wtf8"
)

// Quota is the size of an area's keys and values, in UTF-16 units.
const Quota = 5 << 20

// Shelf holds the copies of areas that the pages of one process share.
type Shelf struct {
	Host  engine.Host
	areas map[engine.StorageArea]*area
}

type area struct {
	keys   []string
	values map[string]string // nil until the area is read
	size   int
	users  int
}

// Change is the Event.Data of a StorageEvent.
type Change struct {
	Key, OldValue, NewValue *string  `idl:"nullable"`
	URL                     string   `idl:"usv"`
	Storage                 *Storage `js:"storageArea" idl:"nullable"`
}

// Storage is one document's localStorage or sessionStorage.
type Storage struct {
	*area
	// Wrapper belongs to the bindings.
	Wrapper   any
	shelf     *Shelf
	name      engine.StorageArea
	broadcast func(Change)
}

// Open returns a Storage, which tells broadcast of the changes made through it. It reads the area anew, since
// another process or a tool may have changed it.
func (s *Shelf) Open(name engine.StorageArea, broadcast func(Change)) *Storage {
	if s.areas == nil {
		s.areas = map[engine.StorageArea]*area{}
	}
	if s.areas[name] == nil {
		s.areas[name] = &area{}
	}
	opened := &Storage{area: s.areas[name], shelf: s, name: name, broadcast: broadcast}
	opened.users++
	opened.Reread()
	return opened
}

// Reread has the copy replaced by what the host holds, when it is next used.
func (s *Storage) Reread() { s.keys, s.values, s.size = nil, nil, 0 }

func (s *Storage) load() {
	if s.values != nil {
		return
	}
	s.values = map[string]string{}
	for _, item := range s.shelf.Host.Storage(s.name) {
		s.keys, s.values[item.Key] = append(s.keys, item.Key), item.Value
		s.size += wtf8.Len(item.Key) + wtf8.Len(item.Value)
	}
}

// Close lets the copy go, once no document uses it.
func (s *Storage) Close() {
	if s.users--; s.users == 0 {
		delete(s.shelf.areas, s.name)
	}
}

// Keys returns the keys, for reading only.
func (s *Storage) Keys() []string {
	s.load()
	return s.keys
}

// Length returns the number of items.
func (s *Storage) Length() int { return len(s.Keys()) }

// Key returns a key, or nil past the last.
func (s *Storage) Key(index uint32) *string {
	if int(index) >= s.Length() {
		return nil
	}
	return new(s.keys[index])
}

// GetItem returns a value, or nil.
func (s *Storage) GetItem(key string) *string {
	s.load()
	if value, ok := s.values[key]; ok {
		return &value
	}
	return nil
}

// SetItem sets a value, if the quota allows it.
func (s *Storage) SetItem(key, value string) error {
	old := s.GetItem(key)
	size := s.size + wtf8.Len(value)
	switch {
	case old == nil:
		size += wtf8.Len(key)
	case *old == value:
		return nil
	default:
		size -= wtf8.Len(*old)
	}
	if size > Quota && size > s.size {
		return dom.Throw("QuotaExceededError", "Setting the value of '%.100s' exceeded the quota.", key)
	}
	if old == nil {
		s.keys = append(s.keys, key)
	}
	s.values[key], s.size = value, size
	s.commit(engine.StorageChange{StorageItem: engine.StorageItem{Key: key, Value: value}}, Change{Key: &key, OldValue: old, NewValue: &value})
	return nil
}

// RemoveItem removes an item, if there is one.
func (s *Storage) RemoveItem(key string) {
	if old := s.GetItem(key); old != nil {
		delete(s.values, key)
		at := slices.Index(s.keys, key)
		s.keys, s.size = slices.Delete(s.keys, at, at+1), s.size-wtf8.Len(key)-wtf8.Len(*old)
		s.commit(engine.StorageChange{StorageItem: engine.StorageItem{Key: key}, Remove: true}, Change{Key: &key, OldValue: old})
	}
}

// Clear removes all items.
func (s *Storage) Clear() {
	if s.Length() > 0 {
		s.keys, s.values, s.size = nil, map[string]string{}, 0
		s.commit(engine.StorageChange{Clear: true}, Change{})
	}
}

func (s *Storage) commit(write engine.StorageChange, change Change) {
	s.shelf.Host.ChangeStorage(s.name, write)
	s.broadcast(change)
}
