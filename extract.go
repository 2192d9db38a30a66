package wraith

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"wraith/internal/engine"
	"wraith/internal/extract"
	"wraith/internal/snapshot"
)

const (
	maxExtractURLs  = 100
	extractParallel = 10
	maxFileBytes    = 128 << 20
	// leastShare is the fewest tokens of a page that are worth showing beside others.
	leastShare = 20
)

// ExtractOptions say what [Session.Extract] reads.
type ExtractOptions struct {
	// URLs are read in parallel instead of the current page, with the session's cookies. They share the budget.
	URLs []string
	// Query keeps only the passages that match it.
	Query string
	Budget
}

// Extract replies with the main content of the page as Markdown.
func (s *Session) Extract(ctx context.Context, options ExtractOptions) (Reply, error) {
	next := "browse_extract"
	if options.Query != "" {
		next += fmt.Sprintf(" query=%q", options.Query)
	}
	if len(options.URLs) > 0 {
		return s.extractURLs(ctx, options, next+" (with the same urls)")
	}
	return s.read(ctx, options.Budget, next, func(c *call) (string, error) {
		return markdownOf(c.page.View(), options.Query), nil
	})
}

func markdownOf(view *engine.View, query string) string { return passagesOf(extract.Main(view), query) }

func passagesOf(article *extract.Article, query string) string {
	if query != "" {
		return article.Passages(query)
	}
	return orNoContent(article.String())
}

func orNoContent(text string) string {
	if strings.TrimSpace(text) == "" {
		return snapshot.Note("the page has no content to read")
	}
	return text
}

func (s *Session) extractURLs(ctx context.Context, options ExtractOptions, next string) (Reply, error) {
	if options.URLs = splitAddresses(options.URLs); options.URLs == nil {
		return Reply{}, ErrInvalid.With("the URLs are empty: give some, or none to read the current page")
	}
	if len(options.URLs) > maxExtractURLs {
		return Reply{}, ErrLimit.With("at most %d URLs are read in one call, not %d: swarm_fan_out takes more", maxExtractURLs, len(options.URLs))
	}
	return s.do(ctx, func(c *call) (Reply, error) {
		key := next + strings.Join(options.URLs, " ")
		if options.Part <= 1 || c.parted.call != key {
			pages, err := c.readAll(options.URLs, options.Query)
			if err != nil {
				return Reply{}, err
			}
			c.parted.call, c.parted.pages = key, pages
		}
		return shareBudget(c.parted.pages, options.Budget, next)
	})
}

// extracted is one page of several.
type extracted struct{ header, markdown string }

// readAll fails only if no URL could be read.
func (c *call) readAll(urls []string, query string) ([]extracted, error) {
	r := c.newReader(c.ctx, min(len(urls), extractParallel))
	defer r.close()
	pages, errs := make([]extracted, len(urls)), make([]error, len(urls))
	var visits errgroup.Group
	visits.SetLimit(extractParallel)
	for i, url := range urls {
		visits.Go(func() error {
			v, err := c.visitWith(r, url)
			if errs[i] = err; err != nil {
				pages[i].header = snapshot.Note(briefly(url) + " was not read: " + err.Error())
				return err
			}
			pages[i].header = v.header()
			if strings.Contains(pages[i].header, v.article.Title) {
				v.article.Title = ""
			}
			pages[i].markdown = passagesOf(v.article, query)
			return nil
		})
	}
	if err := visits.Wait(); !slices.Contains(errs, nil) {
		return nil, fmt.Errorf("no URL could be read: %w", err)
	}
	return pages, nil
}

// visit reads one URL, as a person would type it, and leaves the session's page as it is.
func (c *call) visit(url string) (*visit, error) {
	r := c.newReader(c.ctx, 1)
	defer r.close()
	return c.visitWith(r, url)
}

func (c *call) visitWith(r *reader, text string) (*visit, error) {
	url, err := parseAddress(text, c.currentEntry().URL)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithDeadline(c.ctx, c.deadline)
	defer cancel()
	v, err := r.read(ctx, url.Href(false))
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrTimeout.With("the call's deadline of %v came first", c.browser.timeout(c.ctx))
	}
	return v, err
}

// header returns the line that names the page, and those that say what is wrong with it.
func (v *visit) header() string {
	header := snapshot.Header(cmp.Or(v.view, &engine.View{URL: v.url, Title: v.article.Title}))
	for _, note := range v.notices() {
		header += "\n" + snapshot.Note(note)
	}
	return header
}

func (v *visit) notices() []string {
	return slices.DeleteFunc([]string{snapshot.StatusNote(v.status), v.trouble}, func(note string) bool { return note == "" })
}

// shareBudget gives each page an equal share, and what short pages leave over to the long ones.
func shareBudget(pages []extracted, budget Budget, next string) (Reply, error) {
	// The tokens of the line that says which part of a page this is, and of the last line.
	const markTokens, footTokens = 8, 25
	total := cmp.Or(max(budget.MaxTokens, 0), snapshot.DefaultMaxTokens)
	room, needs := total-footTokens-snapshot.Tokens(next), make([]int, len(pages))
	for i, page := range pages {
		room, needs[i] = room-snapshot.Tokens(page.header)-markTokens, snapshot.Tokens(page.markdown)
	}
	if lacking := leastShare*len(pages) - room; lacking > 0 {
		return Reply{}, ErrLimit.With("%s do not fit in %d tokens: give max_tokens=%d or more", count(len(pages), "page"), total, total+lacking)
	}
	slices.Sort(needs)
	for len(needs) > 1 && needs[0] < room/len(needs) {
		room, needs = room-needs[0], needs[1:]
	}
	number, most := max(budget.Part, 1), 1
	var shown []string
	for _, page := range pages {
		parts := snapshot.Parts(page.markdown, room/len(needs))
		if most = max(most, len(parts)); number > len(parts) {
			continue
		}
		text := strings.TrimSpace(page.header + "\n" + parts[number-1])
		if len(parts) > 1 && len(pages) > 1 {
			text += "\n" + snapshot.Note(fmt.Sprintf("%d of %d", number, len(parts)))
		}
		shown = append(shown, text)
	}
	if shown == nil {
		return Reply{}, ErrInvalid.With("there is no part %d: the parts are 1 to %d", number, most)
	}
	body := strings.Join(shown, "\n\n")
	if most > 1 {
		body += "\n" + snapshot.Note(fmt.Sprintf("part %d of %d", number, most)+budget.nextPart(next, number < most))
	}
	return Reply{Body: body}, nil
}

// nextPart returns the clause that says how a call gives the following part, if there is one.
func (b Budget) nextPart(call string, exists bool) string {
	if !exists {
		return ""
	}
	clause := fmt.Sprintf(": %s part=%d", call, max(b.Part, 1)+1)
	if b.MaxTokens > 0 {
		clause += fmt.Sprintf(" max_tokens=%d", b.MaxTokens)
	}
	return clause
}

// showPDF makes a PDF that a navigation has downloaded the tab's document, as Markdown.
func (c *call) showPDF() error {
	downloads := ofKind(c.journal.untold, engine.Downloaded)
	last := downloads[len(downloads)-1]
	file, err := os.Open(last.Text)
	if err != nil {
		return nil // the reply tells of the download
	}
	defer file.Close()
	data, err := readBody(&engine.Response{Body: io.NopCloser(io.LimitReader(file, maxFileBytes))}, false)
	if err != nil || last.URL == "" {
		return nil
	}
	article, err := extract.PDF(last.URL, data)
	if err != nil {
		c.notify("%v", err)
		return nil
	}
	return c.navigate(c.engine, madeUp(last.URL, "text/markdown;charset=utf-8", []byte(article.String())))
}
