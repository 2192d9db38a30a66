// Package extract turns an engine's View into what is worth reading: the main content as Markdown or text, tables as
// records, and metadata. It reads PDF files and feeds too. It imports engine, snapshot, web/ascii and web/weburl.
package extract

import (
	"strings"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
)

// Article is the content of a page or file.
type Article struct {
	URL, Title, Author string
	// Date is the day of publication, as YYYY-MM-DD.
	Date string
	// Markdown is the content, without the title.
	Markdown string
	IsFeed   bool

	// text makes the plain text, which most callers never need. It is nil when that is the Markdown.
	text func() string
	// verbatim marks a text or JSON document, which has no title of its own.
	verbatim bool
}

// Main returns the main content of a page, without its navigation, adverts and the like.
func Main(view *engine.View) *Article {
	return read(view, (*page).mainContent)
}

// Whole returns all that a page shows.
func Whole(view *engine.View) *Article {
	return read(view, func(*page) int32 { return 0 })
}

func read(view *engine.View, choose func(*page) int32) *Article {
	tree := snapshot.ReadUnfolded(view)
	if view.PlainText || len(view.Nodes) == 0 {
		if feed := feedIn(view.URL, tree.PlainText()); feed != nil {
			return feed
		}
		text := snapshot.Disarm(string(snapshot.AppendVerbatim(nil, tree.PlainText())))
		return &Article{URL: view.URL, Markdown: text, verbatim: true}
	}
	p := newPage(tree)
	root := choose(p)
	return &Article{
		URL: view.URL, Title: p.meta.Title, Author: p.meta.Author, Date: p.meta.Published,
		Markdown: p.render(root, false),
		text:     func() string { return p.render(root, true) },
	}
}

// Text returns the content as plain text, without the title.
func (a *Article) Text() string {
	if a.text == nil {
		return a.Markdown
	}
	return a.text()
}

// String returns the title, author, date and content as one Markdown document.
func (a *Article) String() string { return a.head() + a.Markdown }

func (a *Article) head() string {
	if a.verbatim {
		return ""
	}
	head := ""
	if a.Title != "" {
		head = "# " + escapeInline(a.Title) + "\n\n"
	}
	head += byline(a.Author, a.Date)
	if head = snapshot.Disarm(strings.TrimSpace(head)); head == "" || a.Markdown == "" {
		return head
	}
	return head + "\n\n"
}

func byline(author, day string) string {
	if author == "" {
		return day
	}
	return strings.TrimSuffix("By "+escapeInline(author)+", "+day, ", ")
}
