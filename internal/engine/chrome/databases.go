package chrome

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/chromedp/cdproto/indexeddb"
	"github.com/chromedp/cdproto/storage"

	"wraith/internal/engine"
	"wraith/internal/engine/chrome/devtools"
	"wraith/internal/web/weburl"
)

// databaseState is how Chrome's IndexedDB stands to the Host's. The visit's lock guards it.
type databaseState struct {
	// revisions are those of the Host that Chrome is up to date with, by origin.
	revisions map[string]uint64
	// changed holds the origins whose databases Chrome has changed since, with those whose records it has.
	changed map[string]map[string]bool
}

func newDatabaseState() databaseState {
	return databaseState{map[string]uint64{}, map[string]map[string]bool{}}
}

func (s databaseState) note(origin string, names ...string) {
	if s.changed[origin] == nil {
		s.changed[origin] = map[string]bool{}
	}
	for _, name := range names {
		s.changed[origin][name] = true
	}
}

func (a *attachment) databaseHandlers() []devtools.Handler {
	return []devtools.Handler{
		devtools.On(storage.IndexedDBListUpdated, func(e *storage.EventIndexedDBListUpdated) { a.databases.note(weburl.OriginOf(e.Origin)) }),
		devtools.On(storage.IndexedDBContentUpdated, func(e *storage.EventIndexedDBContentUpdated) {
			a.databases.note(weburl.OriginOf(e.Origin), e.DatabaseName)
		}),
	}
}

// watchDatabases has Chrome tell of changes to those of a document that is about to load.
func (a *attachment) watchDatabases(url string) {
	if origin := weburl.OriginOf(url); address(origin) != "" {
		devtools.Send(a.session, storage.TrackIndexedDBForOrigin, storage.TrackIndexedDBForOriginParams{Origin: origin})
	}
}

// originIsStale says whether the Host holds localStorage or databases of an origin that Chrome lacks.
func (v *visit) originIsStale(origin string) bool {
	return v.storageIsStale(engine.StorageArea{Origin: origin}) || v.host.DatabaseRevisions()[origin] != v.databases.revisions[origin]
}

// callDatabases calls a function of databases.js, which only the few documents that need it are sent.
func (d *document) callDatabases(ctx context.Context, result any, function string, args ...any) error {
	return d.call(ctx, result, "function (...args) {\n"+script("clone.js", "databases.js")+"\nreturn "+function+"(...args) }", args...)
}

// pushDatabases gives Chrome the Host's databases of an origin, whose empty document the tab shows.
func (t *tab) pushDatabases(ctx context.Context, origin string) error {
	revision, current := t.host.DatabaseRevisions()[origin], false
	t.locked(func() { current, t.databases.revisions[origin] = t.databases.revisions[origin] == revision, revision })
	if current {
		return nil
	}
	return t.onTop(ctx, func(top *document) error {
		for _, database := range t.host.WholeDatabases(origin) {
			if err := top.callDatabases(ctx, nil, "writeDatabase", database); errors.Is(err, engine.ErrScript) {
				t.warnOfDatabase(origin, database.Name+" could not be moved to Chrome: "+err.Error())
			} else if err != nil {
				return err
			}
		}
		return nil
	})
}

func (v *visit) warnOfDatabase(origin, text string) {
	v.host.Report(engine.Event{Kind: engine.Console, Level: "warn", URL: origin, Text: "IndexedDB: " + text})
}

// saveDatabases gives the Host those that Chrome has changed. What fails is tried again by the next call.
func (v *visit) saveDatabases(ctx context.Context, tabs []*tab) {
	var changed map[string]map[string]bool
	v.locked(func() {
		if len(v.dialogs) == 0 {
			changed = maps.Clone(v.databases.changed)
			clear(v.databases.changed)
		}
	})
	for origin, names := range changed {
		err := v.inOrigin(ctx, tabs, origin, func(top *document) error { return v.pullDatabases(ctx, top, origin, names) })
		v.locked(func() {
			if v.databases.revisions[origin] = v.host.DatabaseRevisions()[origin]; err != nil {
				v.databases.note(origin, slices.Collect(maps.Keys(names))...)
			}
		})
	}
}

// inOrigin does work on a top-level document of an origin, in a tab of its own if no other shows one.
func (v *visit) inOrigin(ctx context.Context, tabs []*tab, origin string, work func(*document) error) error {
	for _, t := range tabs {
		var top *document
		v.locked(func() {
			if t.top.origin == origin {
				top = t.top.document
			}
		})
		if top != nil {
			return work(top)
		}
	}
	spare, err := v.openTab(ctx, &tab{})
	if err != nil {
		return err
	}
	defer spare.closeTarget()
	if err := spare.seed(ctx, origin); err != nil {
		return err
	}
	return spare.onTop(ctx, work)
}

func (v *visit) pullDatabases(ctx context.Context, top *document, origin string, written map[string]bool) error {
	var listed []engine.Database
	if err := top.callDatabases(ctx, &listed, "listDatabases"); err != nil {
		return err
	}
	held := map[string]engine.Database{}
	for _, database := range v.host.Databases(origin) {
		held[database.Name] = database
	}
	for _, database := range listed {
		old := held[database.Name]
		if delete(held, database.Name); old.Version == database.Version && !written[database.Name] {
			continue
		}
		if err := top.callDatabases(ctx, &database, "readDatabase", database.Name); err != nil {
			return err
		}
		for i := range database.Stores {
			store := &database.Stores[i]
			store.ID, store.Clear = uint32(i+1), true
			if v.keepWithheld(origin, old, store); !store.AutoIncrement {
				continue
			}
			about, err := devtools.Call(ctx, top.session, indexeddb.GetMetadata, indexeddb.GetMetadataParams{
				SecurityOrigin: origin, DatabaseName: database.Name, ObjectStoreName: store.Name,
			})
			if err != nil {
				return err
			}
			store.LastKey = uint64(max(about.KeyGeneratorValue-1, 0))
		}
		v.host.ChangeDatabase(origin, database)
	}
	for name := range held {
		v.host.ChangeDatabase(origin, engine.Database{Name: name})
	}
	return nil
}

// keepWithheld gives the records whose values Chrome withholds those that the Host has for them.
func (v *visit) keepWithheld(origin string, old engine.Database, store *engine.ObjectStore) {
	withheld := map[string]*engine.Record{}
	for i, record := range store.Records {
		if len(record.Value) == 0 {
			withheld[string(record.Key)] = &store.Records[i]
		}
	}
	for _, before := range old.Stores {
		if before.Name != store.Name || len(withheld) == 0 {
			continue
		}
		for _, record := range v.host.Records(origin, old.Name, before.ID) {
			if missing := withheld[string(record.Key)]; missing != nil {
				missing.Value = record.Value
				delete(withheld, string(record.Key))
			}
		}
	}
	if len(withheld) > 0 {
		v.warnOfDatabase(origin, "the store "+store.Name+" has values that cannot leave Chrome, such as a key that is not extractable")
	}
}
