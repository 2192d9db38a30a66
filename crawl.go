package wraith

import (
	"cmp"
	"context"
	"errors"
	"math"
	"path/filepath"
	"strings"

	"wraith/internal/crawl"
	"wraith/internal/engine"
	"wraith/internal/extract"
	"wraith/internal/snapshot"
	"wraith/internal/web/weburl"
)

const (
	// DefaultConcurrency is how many pages a crawl reads at once unless it is told otherwise.
	DefaultConcurrency = 8
	maxConcurrency     = 500
	// resultBatch is how many results are held in memory on their way out.
	resultBatch = 50
)

// CrawledPage is a crawl's result for one URL.
type CrawledPage = crawl.Page

// CrawlProgress is how far a crawl is.
type CrawlProgress = crawl.Progress

// CrawlOptions vary a crawl. The zero CrawlOptions read all of the start URL's folder, as robots.txt allows.
// The start URL and the fields up to NoRobots identify a crawl: one that was interrupted is resumed.
type CrawlOptions struct {
	// Name tells apart crawls that are otherwise the same.
	Name string
	// MaxPages and MaxDepth, in links from the start page, are no limit when zero.
	MaxPages, MaxDepth int
	// Include, if given, and Exclude select links. In a pattern * is any text and a last $ the end. One that
	// starts with / matches from the start of the path, and any other anywhere in the URL.
	Include, Exclude []string
	// WholeSite lets the crawl leave the start URL's folder.
	WholeSite, NoSitemaps, NoRobots bool

	Concurrency int
	// Rate is the most pages a second from one host: by default 5, and no limit on loopback.
	Rate float64
	// DatabaseURL names a PostgreSQL database through which any number of processes share the crawl.
	DatabaseURL string
	// Restart drops what is stored of the crawl instead of resuming it.
	Restart bool
	// Resumed is told how far the crawl was, if it is not new. Progress is called several times a second.
	Resumed, Progress func(CrawlProgress)
}

// LimitDepth sets MaxDepth from a number for which zero means the start page alone.
func (o *CrawlOptions) LimitDepth(depth int) {
	if o.MaxDepth = depth; depth == 0 {
		o.MaxPages = 1
	}
}

// Crawl reads the pages of a site, with the session's cookies and beside its own calls. It calls each
// once for every page of the whole crawl, those of earlier runs and other processes included.
func (s *Session) Crawl(ctx context.Context, url string, options CrawlOptions, each func(CrawledPage) error) (CrawlProgress, error) {
	run, err := s.openCrawl(ctx, ctx, []string{url}, true, options)
	if err != nil {
		return CrawlProgress{}, err
	}
	if run.Resumed != nil && options.Resumed != nil {
		options.Resumed(*run.Resumed)
	}
	progress, err := run.run(options.Progress, each)
	return progress, errors.Join(err, run.Close(err == nil))
}

// crawlRun is a crawl with the engines that read for it.
type crawlRun struct {
	*crawl.Crawl
	reader *reader
	stop   func()
}

// openCrawl begins or resumes a crawl, within ctx, that then lasts until life or the session ends.
// Without follow it reads just the URLs.
func (s *Session) openCrawl(ctx, life context.Context, urls []string, follow bool, options CrawlOptions) (*crawlRun, error) {
	switch {
	case options.Concurrency < 0 || options.Concurrency > maxConcurrency:
		return nil, ErrInvalid.With("the concurrency must be from 1 to %d", maxConcurrency)
	case options.MaxPages < 0 || options.MaxDepth < 0 || options.Rate < 0 || math.IsNaN(options.Rate):
		return nil, ErrInvalid.With("a crawl's limits and rate cannot be negative")
	}
	b := s.browser
	config := crawl.Config{
		Plan: crawl.Plan{
			Name: strings.Join([]string{options.Name, s.name, s.choice}, "\n"), MaxPages: options.MaxPages, MaxDepth: options.MaxDepth,
			Include: options.Include, Exclude: options.Exclude, WholeSite: options.WholeSite, NoSitemaps: options.NoSitemaps,
			NoRobots: options.NoRobots, SignedIn: s.host.Traffic().Personal(),
		},
		Dir: filepath.Join(b.dataDir, "crawls"), DatabaseURL: options.DatabaseURL, Restart: options.Restart,
		Concurrency: cmp.Or(options.Concurrency, DefaultConcurrency), Rate: options.Rate, Timeout: b.options.Timeout,
	}
	life, cancel := context.WithCancel(life)
	unhook := context.AfterFunc(s.life, cancel)
	run := &crawlRun{}
	run.stop = func() {
		cancel()
		unhook()
		if run.reader != nil {
			run.reader.close()
		}
	}
	_, err := s.do(ctx, func(c *call) (Reply, error) {
		c.valueOnly, run.reader = true, c.newReader(life, config.Concurrency)
		for _, text := range urls {
			url, err := c.webAddress(text)
			if err != nil {
				return Reply{}, err
			}
			config.URLs = append(config.URLs, url)
		}
		return Reply{}, nil
	})
	if err == nil {
		if follow {
			config.Start, config.URLs = config.URLs[0], nil
		}
		config.Reader = crawlReader{run.reader, config.Start}
		run.Crawl, err = crawl.Open(ctx, config)
	}
	if err != nil {
		run.stop()
		return nil, err
	}
	return run, nil
}

// run works to the crawl's end, and then lets go of the engines. Either function may be nil.
func (r *crawlRun) run(report func(CrawlProgress), each func(CrawledPage) error) (last CrawlProgress, err error) {
	defer r.stop()
	ctx, sent := r.reader.life, 0
	err = r.Run(ctx, func(progress CrawlProgress) error {
		for last = progress; each != nil && sent < progress.Pages; {
			pages, err := r.Pages(context.WithoutCancel(ctx), sent, resultBatch)
			if err != nil || pages == nil {
				return err
			}
			for _, page := range pages {
				if err := cmp.Or(ctx.Err(), each(page)); err != nil {
					return err
				}
			}
			sent += len(pages)
		}
		if report != nil {
			report(progress)
		}
		return nil
	})
	return last, err
}

// crawlReader implements crawl.Reader.
type crawlReader struct {
	*reader
	// start may hold credentials, which are stored nowhere and hold for its origin.
	start *weburl.URL
}

func (r crawlReader) Fetch(ctx context.Context, url *weburl.URL) (*engine.Response, error) {
	if r.start != nil && r.start.Username() != "" && weburl.Origin(url) == weburl.Origin(r.start) {
		url = url.Clone()
		url.SetUsername(weburl.PercentDecode(r.start.Username()))
		url.SetPassword(weburl.PercentDecode(r.start.Password()))
	}
	return r.host.Read(ctx, url.Href(false), "manual")
}

func (r crawlReader) Render(ctx context.Context, response *engine.Response) (page crawl.Page, links []string, err error) {
	v, err := r.render(ctx, response)
	if err != nil {
		return page, nil, r.browser.secrets.HideInError(err)
	}
	hide := r.browser.secrets.Hide
	page = crawl.Page{
		URL: hide(weburl.WithoutAnchor(v.url)), Status: v.status, Title: hide(v.article.Title), Markdown: hide(v.article.String()),
		Error: strings.Join(v.notices(), "; "),
	}
	if v.view != nil {
		page.Title, links = cmp.Or(snapshot.Words(v.view.Title), page.Title), extract.Links(v.view)
	}
	return page, links, nil
}
