package crawl

import (
	"bufio"
	"compress/gzip"
	"context"
	"encoding/xml"
	"io"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"wraith/internal/dedup"
	"wraith/internal/engine"
	"wraith/internal/web/weburl"
)

const (
	// maxSitemapBytes is the limit of https://www.sitemaps.org/protocol.html.
	maxSitemapBytes = 50 << 20
	// maxSitemapNesting lets an index name indexes, as some sites' do against the protocol.
	maxSitemapNesting = 3
	// maxMappedSitemaps bounds the files that Map reads.
	maxMappedSitemaps = 200
)

// sitemapsOf returns the sitemaps that a site's robots.txt names, or else the usual ones.
func (c *Crawl) sitemapsOf(ctx context.Context, url *weburl.URL) (sitemaps []*weburl.URL) {
	names := slices.Compact([]string{"/sitemap.xml", c.scope.folder + "sitemap.xml"})
	if rules, err := c.robotsFile(ctx, url); err == nil && rules.sitemaps != nil {
		names = rules.sitemaps
	}
	return resolveAll(names, url)
}

func resolveAll(names []string, base *weburl.URL) (urls []*weburl.URL) {
	for _, name := range names {
		if url, err := weburl.Parse(name, base); err == nil && weburl.IsHTTP(url) && len(name) <= maxURLBytes {
			urls = append(urls, url)
		}
	}
	return urls
}

func (c *Crawl) sitemapTasks(sitemaps []*weburl.URL, depth int) (tasks []task) {
	for _, url := range sitemaps {
		tasks = append(tasks, task{URL: url.Href(true), Key: "sitemap " + dedup.LooseKey(url), Depth: depth, Sitemap: true})
	}
	return tasks
}

// performSitemap adds no page. Most sites have no sitemap, so one that cannot be read is no failure.
func (c *Crawl) performSitemap(ctx context.Context, t task, url *weburl.URL) outcome {
	pages, sitemaps := c.readSitemap(ctx, url)
	found := c.admit(ctx, pages, 1)
	if t.Depth < maxSitemapNesting {
		found = append(found, c.sitemapTasks(sitemaps, t.Depth+1)...)
	}
	return outcome{task: t, found: found}
}

// readSitemap returns as much of a sitemap as can be read.
func (c *Crawl) readSitemap(ctx context.Context, url *weburl.URL) (pages []string, sitemaps []*weburl.URL) {
	var indexed []string
	_, _ = c.get(ctx, url, c.checkSitemap, func(_ context.Context, response *engine.Response) error {
		defer response.Body.Close()
		if response.Status == http.StatusOK {
			pages, indexed = parseSitemap(response.Body)
		}
		return nil
	})
	return pages, resolveAll(indexed, url)
}

// checkSitemap keeps a public site from sending the crawl to this machine, as its pages could not.
func (c *Crawl) checkSitemap(url *weburl.URL) error {
	if weburl.IsLoopback(url.Hostname()) && !weburl.IsLoopback(c.config.Start.Hostname()) {
		return errLeaves(url)
	}
	return nil
}

// parseSitemap reads a list of pages or an index of sitemaps, as XML or a URL a line, gzipped or not.
func parseSitemap(body io.Reader) (pages, sitemaps []string) {
	in := bufio.NewReader(body)
	if magic, _ := in.Peek(2); string(magic) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(in)
		if err != nil {
			return nil, nil
		}
		in = bufio.NewReader(unzipped)
	}
	start, _ := in.Peek(512)
	limited := io.LimitReader(in, maxSitemapBytes)
	if !strings.Contains(string(start), "<") {
		for lines := bufio.NewScanner(limited); lines.Scan(); {
			pages = append(pages, strings.Trim(lines.Text(), "\uFEFF \t"))
		}
		return pages, nil
	}
	decoder := xml.NewDecoder(limited)
	decoder.Strict, decoder.CharsetReader = false, charset.NewReaderLabel // many leave a & as it is
	for {
		token, err := decoder.Token()
		if err != nil {
			return pages, sitemaps
		}
		var entry struct {
			Location string `xml:"loc"`
		}
		switch element, _ := token.(xml.StartElement); element.Name.Local {
		case "url":
			if decoder.DecodeElement(&entry, &element) == nil {
				pages = append(pages, strings.TrimSpace(entry.Location))
			}
		case "sitemap":
			if decoder.DecodeElement(&entry, &element) == nil {
				sitemaps = append(sitemaps, strings.TrimSpace(entry.Location))
			}
		}
	}
}

// Map returns up to MaxPages of the URLs that a crawl would find on the start page and in the sitemaps,
// and how many sitemaps named some. It stores nothing.
func Map(ctx context.Context, config Config) (urls []string, sitemaps int, err error) {
	c := &Crawl{config: config, scope: scope{plan: config.Plan}}
	page, links, final, err := c.readStart(ctx)
	if err != nil {
		return nil, 0, err
	}
	urls = []string{page.URL}
	known := map[string]bool{dedup.LooseKey(final): true}
	add := func(links []string) {
		for _, t := range c.admit(ctx, links, 0) {
			if !known[t.Key] && len(urls) < config.MaxPages {
				known[t.Key], urls = true, append(urls, t.URL)
			}
		}
	}
	add(links)
	queue := c.sitemapsOf(ctx, final)
	for at := 0; at < min(len(queue), maxMappedSitemaps) && len(urls) < config.MaxPages && ctx.Err() == nil; at++ {
		pages, indexed := c.readSitemap(ctx, queue[at])
		if queue = append(queue, indexed...); pages != nil {
			sitemaps++
		}
		add(pages)
	}
	return urls, sitemaps, nil
}
