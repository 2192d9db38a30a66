package wraith

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"wraith/internal/crawl"
	"wraith/internal/extract"
	"wraith/internal/snapshot"
)

// SiteMap lists up to maxURLs (zero for 1,000) of a site's URLs, from its sitemaps and the links of one page.
func (s *Session) SiteMap(ctx context.Context, url string, include []string, maxURLs int, budget Budget) (Reply, error) {
	const usualURLs, mostURLs = 1000, 50_000
	if maxURLs > mostURLs {
		return Reply{}, ErrLimit.With("at most %d URLs are listed: narrow them with include", mostURLs)
	}
	next := "site_map (with the same arguments)"
	return s.do(ctx, func(c *call) (Reply, error) {
		if key := fmt.Sprint(next, url, include, maxURLs); budget.Part <= 1 || c.parted.call != key {
			start, err := c.webAddress(url)
			if err != nil {
				return Reply{}, err
			}
			r := c.newReader(c.ctx, 1)
			defer r.close()
			ctx, cancel := context.WithDeadline(c.ctx, c.deadline)
			defer cancel()
			plan := crawl.Plan{Start: start, Include: include, WholeSite: true, MaxPages: cmp.Or(max(maxURLs, 0), usualURLs)}
			urls, sitemaps, err := crawl.Map(ctx, crawl.Config{Plan: plan, Reader: crawlReader{r, start}, Timeout: c.browser.timeout(c.ctx)})
			if err != nil {
				return Reply{}, err
			}
			note := fmt.Sprintf("%s, from the page's links and %s", count(len(urls), "URL"), count(sitemaps, "sitemap"))
			if len(urls) == plan.MaxPages {
				note += "; there may be more: raise max_urls"
			} else if ctx.Err() != nil {
				note += "; the deadline came before all sitemaps were read"
			}
			c.parted.call, c.parted.text = key, snapshot.Note(note)+"\n"+strings.Join(urls, "\n")
		}
		return budget.cut(c.parted.text, next)
	})
}

// Fingerprint names the frameworks, the generator and the server that the current page shows signs of.
func (s *Session) Fingerprint(ctx context.Context) (Reply, error) {
	const mostScripts, scriptBytes = 12, 8 << 20
	return s.do(ctx, func(c *call) (Reply, error) {
		v, err := c.load(Origin{})
		if err != nil {
			return Reply{}, err
		}
		source, err := c.source()
		if err != nil {
			return Reply{}, err
		}
		traces := extract.TracesIn(source)
		ctx, cancel := c.reading()
		defer cancel()
		for _, script := range traces.Scripts[:min(len(traces.Scripts), mostScripts)] {
			// A script that cannot be read shows nothing.
			if response, err := c.fetchFor(ctx, cmp.Or(v.view.Nodes[0].Text, v.url), script); err == nil {
				code, _ := io.ReadAll(io.LimitReader(response.Body, scriptBytes))
				if response.Body.Close(); response.Status == http.StatusOK {
					traces.AddCode(string(code))
				}
			}
		}
		lines := traces.Tools()
		for _, generator := range traces.Generators[:min(len(traces.Generators), listedEvents)] {
			lines = append(lines, "generator: "+quoteBriefly(generator))
		}
		if documents := c.host.Traffic().Documents(c.tab); len(documents) > 0 && siteOf(documents[0].URL) == siteOf(v.url) {
			for _, name := range [...]string{"Server", "X-Powered-By", "X-Generator", "Via"} {
				if value := documents[0].ResponseHeader.Get(name); value != "" {
					lines = append(lines, strings.ToLower(name)+": "+quoteBriefly(value))
				}
			}
		}
		return Reply{Header: c.page.Header(), Body: cmp.Or(strings.Join(lines, "\n"), snapshot.Note("the page shows no sign of a framework that Wraith knows"))}, nil
	})
}
