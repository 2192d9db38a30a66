package chrome

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/domstorage"
	"github.com/chromedp/cdproto/page"

	"wraith/internal/engine"
	"wraith/internal/engine/chrome/devtools"
	"wraith/internal/web/weburl"
)

// storageHandlers give the Host each change of web storage as it happens.
func (a *attachment) storageHandlers() []devtools.Handler {
	set := func(id *domstorage.StorageID, key, value string) {
		a.storageChanged(id, engine.StorageChange{StorageItem: engine.StorageItem{Key: key, Value: value}})
	}
	return []devtools.Handler{
		devtools.On(domstorage.DomStorageItemAdded, func(e *domstorage.EventDomStorageItemAdded) { set(e.StorageID, e.Key, e.NewValue) }),
		devtools.On(domstorage.DomStorageItemUpdated, func(e *domstorage.EventDomStorageItemUpdated) { set(e.StorageID, e.Key, e.NewValue) }),
		devtools.On(domstorage.DomStorageItemRemoved, func(e *domstorage.EventDomStorageItemRemoved) {
			a.storageChanged(e.StorageID, engine.StorageChange{StorageItem: engine.StorageItem{Key: e.Key}, Remove: true})
		}),
		devtools.On(domstorage.DomStorageItemsCleared, func(e *domstorage.EventDomStorageItemsCleared) {
			a.storageChanged(e.StorageID, engine.StorageChange{Clear: true})
		}),
	}
}

func (t *tab) storageChanged(id *domstorage.StorageID, change engine.StorageChange) {
	// The key of a third party's partition has a "^", and the Host has no place for what is under it.
	if strings.Contains(string(id.StorageKey), "^") {
		return
	}
	area := engine.StorageArea{Origin: id.SecurityOrigin}
	if !id.IsLocalStorage {
		area.Tab = t.id
	}
	if t.seeding[area] {
		return
	}
	if t.storage[area] == nil || change.Clear {
		t.storage[area] = map[string]string{}
	}
	if change.Remove {
		delete(t.storage[area], change.Key)
	} else if !change.Clear {
		t.storage[area][change.Key] = change.Value
	}
	t.host.ChangeStorage(area, change)
}

// pullStorage gives the Host the top document's last changes, whose events may come after the call has ended.
func (t *tab) pullStorage(ctx context.Context) {
	var top *document
	var origin string
	t.locked(func() {
		if origin = t.top.origin; t.id == t.calling && t.parked() == nil && t.top.stage == resting && address(origin) != "" {
			top = t.top.document
		}
	})
	if top == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second) // for a page that does not answer, the events must do
	defer cancel()
	var encoded string
	var areas [2][]engine.StorageItem
	if top.call(ctx, &encoded, "changedStorage") != nil || devtools.Decode([]byte(encoded), &areas) != nil {
		return
	}
	t.locked(func() {
		for i, area := range [...]engine.StorageArea{{Origin: origin}, {Origin: origin, Tab: t.id}} {
			id := &domstorage.StorageID{SecurityOrigin: origin, IsLocalStorage: area.Tab == 0}
			gone := maps.Clone(t.storage[area])
			for _, item := range areas[i] {
				if value, held := gone[item.Key]; !held || value != item.Value {
					t.storageChanged(id, engine.StorageChange{StorageItem: item})
				}
				delete(gone, item.Key)
			}
			for key := range gone {
				t.storageChanged(id, engine.StorageChange{StorageItem: engine.StorageItem{Key: key}, Remove: true})
			}
		}
	})
}

// storageIsStale says whether the Host holds something else for an area than Chrome does.
func (v *visit) storageIsStale(area engine.StorageArea) bool {
	if address(area.Origin) == "" {
		return false
	}
	items, held := v.host.Storage(area), v.storage[area]
	return len(items) != len(held) || slices.ContainsFunc(items, func(item engine.StorageItem) bool {
		value, ok := held[item.Key]
		return !ok || value != item.Value
	})
}

// pushStorage brings the storage of the top document's origin up to date with the Host.
func (t *tab) pushStorage(ctx context.Context) error {
	var top *document
	var stale []engine.StorageArea
	t.locked(func() {
		top = t.top.document
		for _, area := range []engine.StorageArea{{Origin: t.top.origin}, {Origin: t.top.origin, Tab: t.id}} {
			if top != nil && !slices.Contains(stale, area) && t.storageIsStale(area) {
				stale = append(stale, area)
			}
		}
	})
	for _, area := range stale {
		items := t.host.Storage(area)
		t.locked(func() { t.seeding[area] = true })
		err := top.call(ctx, nil, "changeStorage", area.Tab == 0, items)
		t.locked(func() {
			delete(t.seeding, area)
			t.storage[area] = map[string]string{}
			for _, item := range items {
				t.storage[area][item.Key] = item.Value
			}
		})
		if err != nil && !lostDocument(err) {
			return err
		}
	}
	return nil
}

// seed shows an empty document of an origin, with no request, and fills its storage from there.
func (t *tab) seed(ctx context.Context, origin string) error {
	var commits int
	t.locked(func() { t.blank, commits = true, t.commits })
	defer t.locked(func() { t.blank = false })
	// A path of its own keeps the real page from being taken for a reload or a jump within this one.
	if err := devtools.Do(ctx, t.session, page.Navigate, page.NavigateParams{URL: origin + "/.wraith"}); err != nil {
		return err
	}
	err := t.await(ctx, func() (bool, time.Time) {
		return t.commits != commits && t.top.stage == resting && t.top.document != nil, time.Time{}
	})
	if err != nil {
		return err
	}
	if err := t.pushDatabases(ctx, origin); err != nil {
		return err
	}
	return t.pushStorage(ctx)
}

// seedSession fills the storage of a URL's origin, and the tab's sessionStorage for those of its
// history, which only the tab itself can reach.
func (t *tab) seedSession(ctx context.Context, url string, entries []engine.HistoryEntry) error {
	for _, entry := range append(entries, engine.HistoryEntry{URL: url}) {
		origin := weburl.OriginOf(entry.URL)
		var stale bool
		t.locked(func() {
			stale = t.storageIsStale(engine.StorageArea{Origin: origin, Tab: t.id}) ||
				entry.URL == url && t.originIsStale(origin)
		})
		if stale {
			if err := t.seed(ctx, origin); err != nil {
				return err
			}
		}
	}
	return nil
}

// seedElsewhere fills an origin's localStorage and databases from a tab of its own, while a request for it waits.
func (t *tab) seedElsewhere(origin string) {
	ctx, cancel := context.WithTimeout(context.Background(), startLimit)
	defer cancel()
	spare, err := t.openTab(ctx, &tab{})
	if err == nil {
		defer spare.closeTarget()
		err = spare.seed(ctx, origin)
	}
	if err != nil {
		t.host.Report(engine.Event{Kind: engine.RequestFailed, Tab: t.id, URL: origin, Text: "its storage could not be moved to Chrome: " + err.Error()})
	}
}
