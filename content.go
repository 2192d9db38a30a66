package wraith

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"io"
	"os"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/extract"
	"wraith/internal/snapshot"
	"wraith/internal/web/weburl"
)

// Origin says what is read. The zero Origin is the current page.
type Origin struct {
	// URL is loaded aside from the current page. With HTML it is only what links are relative to.
	URL string
	// HTML is read as it is, without a request or a script.
	HTML string
}

// readFrom replies with a part of the text that is made of an origin.
func (s *Session) readFrom(ctx context.Context, from Origin, budget Budget, tool string, text func(*call, *visit) (string, error)) (Reply, error) {
	if from.URL != "" {
		tool += fmt.Sprintf(" url=%q", briefly(from.URL))
	}
	if from.HTML != "" {
		tool += " (with the same html)"
	}
	return s.do(ctx, func(c *call) (Reply, error) {
		if key := fmt.Sprint(tool, maphash.Comparable(hashSeed, from)); budget.Part <= 1 || c.parted.call != key {
			v, err := c.load(from)
			if err != nil {
				return Reply{}, err
			}
			whole, err := text(c, v)
			if err != nil {
				return Reply{}, err
			}
			c.notices = append(c.notices, v.notices()...)
			c.parted.call, c.parted.text = key, c.browser.secrets.Hide(whole)
		}
		return budget.cut(c.parted.text, tool)
	})
}

var hashSeed = maphash.MakeSeed()

// load returns an origin as a visit, whose article is nil if it has a view and none was needed yet.
func (c *call) load(from Origin) (*visit, error) {
	switch {
	case from.HTML != "":
		if from.URL != "" {
			url, err := parseAddress(from.URL, c.currentEntry().URL)
			if err != nil {
				return nil, err
			}
			from.URL = url.Href(false)
		}
		view, err := c.browser.viewOf(c.ctx, []byte(from.HTML), "text/html;charset=utf-8", from.URL)
		return &visit{view: view}, err
	case from.URL != "":
		return c.visit(from.URL)
	case len(c.host.History(c.tab).Entries) == 0:
		return nil, errNoPage()
	}
	page, err := c.capture()
	if err != nil {
		return nil, err
	}
	return &visit{url: page.View().URL, status: page.View().Status, view: page.View()}, nil
}

func (v *visit) main() *extract.Article {
	if v.article == nil {
		v.article = extract.Main(v.view)
	}
	return v.article
}

func (v *visit) whole() *extract.Article {
	if v.view == nil {
		return v.article
	}
	return extract.Whole(v.view)
}

// Article replies with the main content as Markdown, under its title, author and date.
func (s *Session) Article(ctx context.Context, from Origin, budget Budget) (Reply, error) {
	return s.readFrom(ctx, from, budget, "extract_article", func(_ *call, v *visit) (string, error) { return passagesOf(v.main(), ""), nil })
}

// Markdown replies with all that a page shows, menus included, as Markdown.
func (s *Session) Markdown(ctx context.Context, from Origin, budget Budget) (Reply, error) {
	return s.readFrom(ctx, from, budget, "extract_markdown", func(_ *call, v *visit) (string, error) { return passagesOf(v.whole(), ""), nil })
}

// PlainText replies with the title and the main content, without markup.
func (s *Session) PlainText(ctx context.Context, from Origin, budget Budget) (Reply, error) {
	return s.readFrom(ctx, from, budget, "extract_plain_text", func(_ *call, v *visit) (string, error) {
		return orNoContent(strings.TrimSpace(snapshot.Disarm(v.main().Title) + "\n\n" + v.main().Text())), nil
	})
}

// Metadata replies with what a page says about itself, as JSON.
func (s *Session) Metadata(ctx context.Context, from Origin, budget Budget) (Reply, error) {
	return s.readFrom(ctx, from, budget, "extract_metadata", func(_ *call, v *visit) (string, error) {
		var meta extract.Meta
		if v.view != nil {
			meta = extract.Metadata(v.view)
		} else {
			meta = extract.Meta{URL: v.url, Title: v.article.Title, Author: v.article.Author, Published: v.article.Date}
		}
		var out strings.Builder
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		err := encoder.Encode(meta)
		return snapshot.Disarm(strings.TrimSpace(out.String())), err
	})
}

// ReadPDF replies with the text of a PDF as Markdown. It is at a URL, or in a file that tools may use.
func (s *Session) ReadPDF(ctx context.Context, place string, budget Budget) (Reply, error) {
	next := fmt.Sprintf("extract_pdf url=%q", place)
	if _, err := os.Stat(s.browser.folders.resolve(ctx, place)); err != nil {
		if first, _, _ := strings.Cut(place, "/"); strings.HasSuffix(strings.ToLower(first), ".pdf") && !strings.Contains(first, ":") {
			return Reply{}, ErrInvalid.With("there is no file %s: check the path, or give a URL that starts with https://", s.browser.folders.resolve(ctx, place))
		}
		return s.readFrom(ctx, Origin{URL: cmp.Or(place, " ")}, budget, "extract_pdf", func(_ *call, v *visit) (string, error) {
			if v.view != nil || v.article.IsFeed || v.article.Markdown == "" {
				return "", ErrInvalid.With("%s answered with HTTP %d and no PDF: browse_extract reads a page", briefly(v.url), v.status)
			}
			return v.article.String(), nil
		})
	}
	return s.read(ctx, budget, next, func(c *call) (string, error) {
		file, err := c.browser.folders.readOne(c.ctx, place, maxFileBytes)
		if err != nil {
			return "", err
		}
		article, err := extract.PDF("", file.Data)
		if err != nil {
			return "", err
		}
		return article.String(), nil
	})
}

// Feed replies with the entries of an RSS, Atom or JSON feed: the one at a URL, or the first that the
// page there, or the current one, names.
func (s *Session) Feed(ctx context.Context, url string, budget Budget) (Reply, error) {
	return s.readFrom(ctx, Origin{URL: url}, budget, "extract_feed", func(c *call, v *visit) (text string, err error) {
		if !v.main().IsFeed && v.view != nil {
			if feeds := extract.Metadata(v.view).Feeds; len(feeds) > 0 {
				if v, err = c.visitFrom(v.url, feeds[0]); err != nil {
					return "", err
				}
			}
		}
		if !v.main().IsFeed {
			return "", ErrInvalid.With("%s (HTTP %d) is no RSS, Atom or JSON feed, and names none: give the feed's own URL", briefly(v.url), v.status)
		}
		return v.main().String(), nil
	})
}

// visitFrom reads a URL that a page named, with no more reach than that page has.
func (c *call) visitFrom(page, url string) (*visit, error) {
	ctx, cancel := context.WithDeadline(c.ctx, c.deadline)
	defer cancel()
	response, err := c.fetchFor(ctx, page, url)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	return &visit{url: response.URL, status: response.Status, article: cmp.Or(extract.FeedIn(response.URL, data), new(extract.Article))}, err
}

func (c *call) fetchFor(ctx context.Context, page, url string) (*engine.Response, error) {
	base, err := weburl.Parse(page, nil)
	if err != nil {
		return nil, err
	}
	target, err := weburl.Parse(url, base)
	if err != nil {
		return nil, ErrInvalid.With("the page names %s, which is no URL", quoteBriefly(url))
	}
	return c.host.ReadFor(ctx, weburl.Origin(base), target.Href(true))
}

// webAddress reads an http(s) URL as a person would type it. The empty one is the current page's.
func (c *call) webAddress(text string) (*weburl.URL, error) {
	current := c.currentEntry().URL
	if text == "" && current == "about:blank" {
		return nil, ErrInvalid.With("give a url, or open a page first")
	}
	return parseWebAddress(cmp.Or(text, current), current)
}

func parseWebAddress(text, current string) (*weburl.URL, error) {
	url, err := parseAddress(text, current)
	if err == nil && !weburl.IsHTTP(url) {
		return nil, ErrInvalid.With("%s is no http or https URL", briefly(text))
	}
	return url, err
}
