package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"wraith/internal/dedup"
	"wraith/internal/engine"
	"wraith/internal/web/httprules"
	"wraith/internal/web/weburl"
)

const (
	maxRedirects = 20
	// A host that asks for patience is tried more often than one that fails.
	limitedTries = 8
	failedTries  = 3
	firstBackOff = 250 * time.Millisecond
)

// perform does a task.
func (c *Crawl) perform(ctx context.Context, t task) (result outcome) {
	failure := func(text string) outcome { return outcome{task: t, key: t.Key, page: &Page{URL: t.URL, Error: text}} }
	defer func() {
		if cause := recover(); cause != nil {
			result = failure(fmt.Sprint("the page hit a fault in Wraith: ", cause))
		}
	}()
	url, err := weburl.Parse(t.URL, nil)
	if err != nil {
		return failure(err.Error())
	}
	if t.Sitemap {
		return c.performSitemap(ctx, t, url)
	}
	page, links, err := c.read(ctx, url)
	if err != nil {
		result = failure(err.Error())
		result.page.Status = page.Status
		return result
	}
	return c.outcomeOf(ctx, t, page, links)
}

func (c *Crawl) outcomeOf(ctx context.Context, t task, page Page, links []string) outcome {
	result := outcome{task: t, key: t.Key, page: &page}
	if c.config.Start == nil {
		return result // each URL that was asked for gets its own answer
	}
	if url, err := weburl.Parse(page.URL, nil); err == nil {
		if result.key = dedup.LooseKey(url); t.Key != "" && !c.scope.holds(url) {
			result.key, result.page = t.Key, &Page{URL: t.URL, Status: page.Status, Error: errLeaves(url).Error()}
			return result
		}
	}
	if c.config.MaxDepth == 0 || t.Depth < c.config.MaxDepth {
		result.found = c.admit(ctx, links, t.Depth+1)
	}
	return result
}

func errLeaves(to *weburl.URL) error {
	return engine.ErrBlocked.With("it redirects to %s, which is outside the crawl", to.Href(true))
}

// admit returns the links that the crawl is to follow, less those that this process has lately seen.
func (c *Crawl) admit(ctx context.Context, links []string, depth int) (tasks []task) {
	for _, link := range links {
		if len(link) > maxURLBytes || !c.seen.add(link) {
			continue
		}
		url, err := weburl.Parse(link, nil)
		if err != nil || !c.scope.follows(url) {
			continue
		}
		// Rules that cannot be read now are asked for again with the page, whose result then says so.
		if rules, err := c.robotsOf(ctx, url); err == nil && !rules.allows(url) {
			c.disallowed.Add(1)
			continue
		}
		tasks = append(tasks, task{URL: url.Href(true) + dedup.Route(url), Key: dedup.LooseKey(url), Depth: depth})
	}
	return tasks
}

// read loads and renders a page. Each URL on the way must be in scope, and allowed by robots.txt.
func (c *Crawl) read(ctx context.Context, url *weburl.URL) (page Page, links []string, err error) {
	check := func(hop *weburl.URL) error {
		if c.scope.site != "" && !c.scope.holds(hop) {
			return errLeaves(hop)
		}
		rules, err := c.robotsOf(ctx, hop)
		if err == nil && !rules.allows(hop) {
			return engine.ErrBlocked.With("robots.txt disallows %s; wraith crawl --no-robots is for a site of your own", hop.Href(true))
		}
		return err
	}
	status, err := c.get(ctx, url, check, func(ctx context.Context, response *engine.Response) (err error) {
		page, links, err = c.config.Reader.Render(ctx, response)
		return err
	})
	if err != nil {
		return Page{Status: status}, nil, err
	}
	if page.Status >= http.StatusBadRequest {
		links = nil // an error page that stands at every URL may link relatively, without end
	}
	return page, links, nil
}

// use consumes a response, and closes its body.
type use func(context.Context, *engine.Response) error

// get follows redirects as far as check lets it, and has the last response used. It returns the last status.
func (c *Crawl) get(ctx context.Context, url *weburl.URL, check func(*weburl.URL) error, last use) (status int, err error) {
	for range maxRedirects + 1 {
		if check != nil {
			if err := check(url); err != nil {
				return status, err
			}
		}
		location := ""
		err := c.request(ctx, url, func(ctx context.Context, response *engine.Response) error {
			if status = response.Status; status/100 == 3 && response.Header.Get("Location") != "" {
				location = response.Header.Get("Location")
				return response.Body.Close()
			}
			return last(ctx, response)
		})
		if location == "" {
			return status, err
		}
		if url, err = weburl.Parse(location, url); err != nil || !weburl.IsHTTP(url) {
			return status, engine.ErrBlocked.With("it redirects to what is no http or https URL")
		}
	}
	return status, engine.ErrLimit.With("it redirects more than %d times, probably in a loop", maxRedirects)
}

// request makes one request at the host's pace, and again while the host says "later" or fails in passing.
func (c *Crawl) request(ctx context.Context, url *weburl.URL, then use) error {
	host := c.hosts.of(url)
	for try := 1; ; try++ {
		if err := host.wait(ctx); err != nil {
			return err
		}
		backOff := firstBackOff << (try - 1)
		again, err := c.attempt(ctx, url, func(ctx context.Context, response *engine.Response) (bool, error) {
			status := response.Status
			wait, told := httprules.RetryAfter(response.Header.Get("Retry-After"))
			switch limited := status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable && told; {
			case limited && try < limitedTries:
				if !told {
					wait = 4 * backOff
				}
				host.slowDown(wait)
				backOff = 0
			case status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout && try < failedTries:
			default:
				host.speedUp()
				return false, then(ctx, response)
			}
			return true, response.Body.Close()
		})
		if !again && (try >= failedTries || !errors.Is(err, engine.ErrConnection)) {
			return err
		}
		if err := sleep(ctx, backOff); err != nil {
			return err
		}
	}
}

func (c *Crawl) attempt(ctx context.Context, url *weburl.URL, answer func(context.Context, *engine.Response) (bool, error)) (again bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	response, err := c.config.Reader.Fetch(ctx, url)
	if err == nil {
		again, err = answer(ctx, response)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = engine.ErrTimeout.With("%s did not answer in %v; --timeout gives it longer", url.Host(), c.config.Timeout)
	}
	return again, err
}
