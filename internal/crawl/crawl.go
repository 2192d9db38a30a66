// Package crawl reads a site, or a list of URLs, page by page. Its state is in a database, so that a
// crawl survives its process and, on PostgreSQL, is shared by many.
//
// River hands the URLs out, each at least once. That each page is in the result exactly once rests on
// ledger.go, which commits a page and its links together and ignores a second attempt.
//
// It is handed a Reader, and imports only engine, store, dedup, web/httprules and web/weburl.
package crawl

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"wraith/internal/dedup"
	"wraith/internal/engine"
	"wraith/internal/store"
	"wraith/internal/web/weburl"
)

// Reader loads pages for a crawl. It is used by many goroutines at once.
type Reader interface {
	// Fetch makes one request, and follows no redirect.
	Fetch(ctx context.Context, url *weburl.URL) (*engine.Response, error)
	// Render makes a page of a response, and closes its body. It returns the page's links too.
	Render(ctx context.Context, response *engine.Response) (Page, []string, error)
}

// Page is the result for one URL.
type Page struct {
	URL      string `json:"url"`
	Status   int    `json:"status"`
	Title    string `json:"title"`
	Markdown string `json:"markdown"`
	// Error says why the page is missing or incomplete.
	Error string `json:"error,omitempty"`
}

// Plan says which pages a crawl reads. Crawls with equal plans are the same crawl.
type Plan struct {
	Name string
	// Start is the page whose links are followed. Without it, just URLs are read.
	Start *weburl.URL   `json:"-"`
	URLs  []*weburl.URL `json:"-"`
	// MaxPages and MaxDepth are no limit when zero. The start page has depth zero.
	MaxPages, MaxDepth int
	// Include and Exclude are patterns in which * stands for any text.
	Include, Exclude []string
	// WholeSite lets the crawl leave the start URL's folder.
	WholeSite  bool
	NoSitemaps bool
	// NoRobots ignores robots.txt.
	NoRobots bool
	// SignedIn keeps the crawl from links that would end the session.
	SignedIn bool
}

// ID returns the name under which the crawl is stored.
func (p Plan) ID() string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(p) // plain data always encodes
	for _, url := range append(p.URLs[:len(p.URLs):len(p.URLs)], p.Start) {
		if url != nil {
			fmt.Fprintln(hash, dedup.Key(url), folderOf(url))
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

// Config says how this process works on a crawl.
type Config struct {
	Plan
	Reader Reader
	// Dir holds an SQLite file for each crawl, unless DatabaseURL names a PostgreSQL database.
	Dir, DatabaseURL string
	Concurrency      int
	// Rate is the most pages a second from one host. Zero means DefaultRate, and no limit on loopback.
	Rate float64
	// Timeout bounds each request with its rendering.
	Timeout time.Duration
	// Restart drops what an earlier run has stored.
	Restart bool
}

// Crawl is this process's part in a crawl. Its Progress and Pages may be called while it runs.
type Crawl struct {
	// Resumed is how far the crawl was before this process joined it, or nil for a new one.
	Resumed *Progress

	config Config
	id     string
	db     *database
	queue  *queue
	scope  scope
	hosts  hosts
	seen   seen
	// disallowed counts the links that robots.txt kept this process from.
	disallowed atomic.Int64
}

// Open finds a crawl in its database, or begins it. It fails if a new crawl's start page cannot be loaded.
func Open(ctx context.Context, config Config) (*Crawl, error) {
	c := &Crawl{config: config, id: config.ID(), scope: scope{plan: config.Plan}}
	c.hosts.rate = config.Rate
	var err error
	if config.DatabaseURL == "" {
		c.db, err = openSQLite(ctx, config.Dir, c.id)
	} else {
		c.db, err = openPostgres(ctx, config.DatabaseURL)
	}
	if err != nil {
		return nil, err
	}
	if c.queue, err = newQueue(c); err == nil {
		err = c.db.exclusively(ctx, c.id, func() error { return c.resumeOrBegin(ctx) })
	}
	if err != nil {
		return nil, errors.Join(err, c.db.close(c.Resumed == nil && ctx.Err() == nil))
	}
	return c, nil
}

func (c *Crawl) resumeOrBegin(ctx context.Context) error {
	if c.config.Restart {
		if err := store.Transact(ctx, c.db.DB, func(tx *sql.Tx) error { return c.erase(ctx, tx) }); err != nil {
			return err
		}
	}
	c.Resumed = new(Progress) // so that a failure to read the file does not remove it
	err := c.db.QueryRowContext(ctx, "SELECT site, folder FROM crawl WHERE id = $1", c.id).Scan(&c.scope.site, &c.scope.folder)
	if err == nil {
		*c.Resumed, err = c.Progress(ctx)
	}
	if !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	c.Resumed = nil
	first, err := c.firstOutcome(ctx)
	if err != nil {
		return err
	}
	level := int64(math.MaxInt32)
	if c.config.MaxDepth > 0 {
		level = 0
	}
	return store.Transact(ctx, c.db.DB, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "INSERT INTO crawl (id, began, site, folder, level) VALUES ($1, $2, $3, $4, $5)",
			c.id, time.Now().UnixMilli(), c.scope.site, c.scope.folder, level)
		if err == nil {
			_, err = c.record(ctx, tx, []outcome{first})
		}
		return err
	})
}

func (c *Crawl) firstOutcome(ctx context.Context) (first outcome, err error) {
	if c.config.Start == nil {
		for _, url := range c.config.URLs {
			first.found = append(first.found, task{URL: url.Href(false), Key: dedup.Key(url)})
		}
		return first, nil
	}
	page, links, final, err := c.readStart(ctx)
	if err != nil {
		return first, err
	}
	first = c.outcomeOf(ctx, task{}, page, links)
	if !c.config.NoSitemaps && c.config.MaxDepth == 0 {
		first.found = append(first.found, c.sitemapTasks(c.sitemapsOf(ctx, final), 1)...)
	}
	return first, ctx.Err()
}

// readStart reads the start page, whose redirects decide the crawl's site and folder.
func (c *Crawl) readStart(ctx context.Context) (page Page, links []string, final *weburl.URL, err error) {
	if page, links, err = c.read(ctx, c.config.Start); err != nil {
		return page, nil, nil, err
	}
	if final, err = weburl.Parse(page.URL, nil); err == nil {
		c.scope.settle(c.config.Start, final)
	}
	return page, links, final, err
}

// Progress is how far a crawl is, over all of its processes.
type Progress struct {
	Began time.Time
	// Pages counts the results, of which Failed have an error.
	Pages, Failed int
	// Left counts the URLs that are known and not read. Those of a finished crawl are beyond MaxPages.
	Left     int
	Finished bool
	// Disallowed counts the links that robots.txt kept this process from.
	Disallowed int
	// Paused is how much longer this process waits because a host asked it to.
	Paused time.Duration
}

// Progress returns how far the crawl is.
func (c *Crawl) Progress(ctx context.Context) (Progress, error) {
	p := Progress{Disallowed: int(c.disallowed.Load()), Paused: c.hosts.pause()}
	var began int64
	err := c.db.QueryRowContext(ctx, "SELECT began, pages, failed, waiting + queued, queued = 0 FROM crawl WHERE id = $1", c.id).
		Scan(&began, &p.Pages, &p.Failed, &p.Left, &p.Finished)
	p.Began = time.UnixMilli(began)
	return p, err
}

// Pages returns up to limit results, after skipping some. Their order never changes.
func (c *Crawl) Pages(ctx context.Context, skip, limit int) ([]Page, error) {
	return store.Select(ctx, c.db, func(p *Page) []any { return []any{&p.URL, &p.Status, &p.Title, &p.Markdown, &p.Error} },
		"SELECT url, status, title, markdown, error FROM crawl_page WHERE crawl = $1 AND number > $2 ORDER BY number LIMIT $3", c.id, skip, limit)
}

// Run works on the crawl until it is finished or ctx ends. It calls report several times a second and
// at the end, and stops at an error from it.
func (c *Crawl) Run(ctx context.Context, report func(Progress) error) error {
	const reportInterval = 100 * time.Millisecond
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	stop, err := c.queue.start(ctx, fail)
	if err != nil {
		return err
	}
	defer stop()
	tick := time.NewTicker(reportInterval)
	defer tick.Stop()
	for began := (time.Time{}); ; {
		progress, err := c.Progress(ctx)
		if errors.Is(err, sql.ErrNoRows) || err == nil && !began.IsZero() && !began.Equal(progress.Began) {
			return engine.ErrGone.With("another process has restarted the crawl: run the command again to join it")
		}
		if began = progress.Began; err == nil {
			err = report(progress)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil || progress.Finished {
			return err
		}
		select {
		case <-tick.C:
		case <-c.queue.drained:
		case <-ctx.Done():
		}
	}
}

// Close lets go of the database. With discard an SQLite file is removed; without, the crawl can be
// resumed. A crawl on PostgreSQL always stays, for the processes that share it.
func (c *Crawl) Close(discard bool) error { return c.db.close(discard) }
