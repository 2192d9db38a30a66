// Package dedup tells when two URLs mean one page, and keeps a lasting record of the URLs that were dealt with. It imports
// store, web/ascii and web/weburl.
package dedup

import (
	"context"
	"database/sql"
	"time"

	"wraith/internal/store"
	"wraith/internal/web/weburl"
)

// Tracker is one list of URLs in a store.
type Tracker struct {
	Store *store.Store
	// Scope names the list.
	Scope string
}

// Entry is what was recorded of a URL.
type Entry struct {
	URL, Note  string
	recordedAt int64
	// Repeats counts the later attempts to record it.
	Repeats int
}

// Recorded returns the time of the first attempt.
func (e Entry) Recorded() time.Time { return time.UnixMilli(e.recordedAt) }

const entryColumns = "url, note, recorded_at, repeats"

func (e *Entry) fields() []any { return []any{&e.URL, &e.Note, &e.recordedAt, &e.Repeats} }

// Record adds a URL, and returns its entry. However many processes race, one alone gets Repeats zero.
func (t Tracker) Record(ctx context.Context, url *weburl.URL, note string) (entry Entry, err error) {
	// Once begun it ends, so that a caller is never recorded as the first without being told.
	ctx = context.WithoutCancel(ctx)
	bare := url.Clone()
	bare.SetUsername("")
	bare.SetPassword("")
	err = t.Store.Write(ctx, func(tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, `INSERT INTO dedup (scope, key, url, note, recorded_at) VALUES (?, ?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET repeats = repeats + 1 RETURNING `+entryColumns,
			t.Scope, Key(url), bare.Href(false), note, time.Now().UnixMilli()).Scan(entry.fields()...)
	})
	return entry, err
}

// Check returns a URL's entry, or nil.
func (t Tracker) Check(ctx context.Context, url *weburl.URL) (*Entry, error) {
	db, err := t.Store.DB(ctx)
	if err != nil {
		return nil, err
	}
	found, err := store.Select(ctx, db, (*Entry).fields, "SELECT "+entryColumns+" FROM dedup WHERE scope = ? AND key = ?", t.Scope, Key(url))
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// Stats sums a list up.
type Stats struct {
	URLs, Repeats int
	Latest        []Entry
}

// Stats counts the entries, and returns up to so many of the latest.
func (t Tracker) Stats(ctx context.Context, latest int) (stats Stats, err error) {
	db, err := t.Store.DB(ctx)
	if err != nil {
		return stats, err
	}
	err = db.QueryRowContext(ctx, "SELECT count(*), coalesce(sum(repeats), 0) FROM dedup WHERE scope = ?", t.Scope).Scan(&stats.URLs, &stats.Repeats)
	if err == nil {
		stats.Latest, err = store.Select(ctx, db, (*Entry).fields,
			"SELECT "+entryColumns+" FROM dedup WHERE scope = ? ORDER BY recorded_at DESC LIMIT ?", t.Scope, latest)
	}
	return stats, err
}
