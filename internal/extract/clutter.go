package extract

import (
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/ascii"
)

// kind is what markup says an element is. A later kind outweighs an earlier one.
type kind uint8

const (
	unknown kind = iota
	// trimming stands around an article's text, but may be content elsewhere: bylines, captions, teasers.
	trimming
	// comments are clutter under an article, and content in a thread.
	comments
	// furniture belongs to the site, not to the page.
	furniture
	// landmark is furniture by a tag, role or name that is hardly ever put on content.
	landmark
)

func (p *page) classify() {
	for i := range int32(len(p.Nodes)) {
		if p.Shows(i) {
			p.stats[i].kind = p.kindOf(i)
		}
	}
}

func (p *page) kindOf(i int32) kind {
	node := &p.Nodes[i]
	if node.Kind != engine.ElementNode {
		return unknown
	}
	k := unknown
	switch node.Tag {
	case "html", "body", "main", "code", "pre", "tr", "td", "th", "tbody", "dt", "dd":
		return unknown
	case "nav", "dialog", "select":
		return landmark
	case "iframe":
		return trimming
	case "button":
		if p.Has(i, "aria-expanded") || p.HeadingLevel(p.Parent(i)) > 0 {
			return trimming // the title of a section that folds
		}
		return furniture
	case "aside":
		if role := p.ARIARole(i); role != "note" && role != "doc-footnote" && !hasToken(p.Attr(i, "class"), isNote) {
			return furniture
		}
	case "footer", "header":
		if k = trimming; p.Closest(p.Parent(i), p.isSection) < 0 {
			return landmark
		}
		if p.Closest(i, p.Tagged("blockquote")) >= 0 {
			return unknown
		}
	case "a":
		if strings.HasPrefix(p.Attr(i, "href"), "#") && i < p.title && strings.HasPrefix(letters(p.VisibleText(i)), "skip ") {
			return landmark
		}
	case "noscript":
		if p.stats[i].chars < 2*scantChars && strings.Contains(strings.ToLower(p.VisibleText(i)), "javascript") {
			return furniture
		}
	case "figcaption", "form", "label":
		k = trimming
	}
	switch p.ARIARole(i) {
	case "navigation", "banner", "contentinfo", "complementary", "search", "dialog", "alertdialog", "menu", "menubar", "toolbar", "tooltip":
		return landmark
	case "main":
		return unknown
	}
	named := max(kindOfNames(p.Attr(i, "class")), kindOfNames(p.Attr(i, "itemprop")))
	if byID := kindOfNames(p.Attr(i, "id")); byID > named && !p.isAnchorTarget(i) {
		named = byID
	}
	if named != unknown && named != comments && p.wrapsData(i) {
		return k
	}
	return max(k, named)
}

// wrapsData reports whether an element is mostly a block of code or a table of data, whatever it is called.
func (p *page) wrapsData(i int32) bool {
	data := p.First(i, func(inner int32) bool { return p.Nodes[inner].Tag == "pre" || p.Nodes[inner].Tag == "table" })
	if data < 0 || p.stats[i].linked*4 > p.stats[i].chars {
		return false
	}
	return p.stats[data].chars*2+paragraphChars > p.stats[i].chars && (p.Nodes[data].Tag == "pre" || len(p.Rows(data)) > 2)
}

// isAnchorTarget reports whether an element's id is made from its heading, and so says nothing of its kind.
func (p *page) isAnchorTarget(i int32) bool {
	if p.HeadingLevel(i) > 0 {
		return true
	}
	for child := range p.Children(i) {
		if p.stats[child].chars > 0 {
			sectioning := p.Nodes[i].Tag == "section" || strings.Contains(p.Attr(i, "class"), "sect")
			return sectioning && (p.isHeading(child) || p.stats[child].chars < titleBytes && p.First(child, p.isHeading) >= 0)
		}
	}
	return false
}

func (p *page) isHeading(i int32) bool { return p.HeadingLevel(i) > 0 }

func (p *page) isSection(i int32) bool {
	switch p.Nodes[i].Tag {
	case "article", "section", "main", "blockquote", "li":
		return true
	}
	return p.ARIARole(i) == "main"
}

func isNote(word string) bool {
	switch word {
	case "note", "footnote", "admonition", "callout", "warning", "tip", "caution", "quote", "onebox":
		return true
	}
	return false
}

func kindOfNames(names string) kind {
	k := unknown
	for name := range strings.FieldsSeq(names) {
		if strings.ContainsAny(name, ":[") { // a utility class
			continue
		}
		first, named := true, unknown
		hasToken(name, func(word string) bool {
			switch word {
			case "has", "with", "no", "without", "is", "not", "hljs", "token", "enabled", "disabled", "free", "embed":
				named = unknown // a state of the element, not its kind
				return true
			case "tag", "category", "format":
				if first && len(name) > len(word) {
					return true // what a post is filed under
				}
			}
			first, named = false, max(named, kindOfWord(word))
			return false
		})
		k = max(k, named)
	}
	return k
}

// hasToken reports whether any word of a name such as "postMeta_share-bar" matches, in lower case.
func hasToken(name string, matches func(string) bool) bool {
	start := 0
	for at := 0; at <= len(name); at++ {
		letter := at < len(name) && ascii.IsAlpha(name[at])
		if letter && (at == start || name[at] >= 'a' || name[at-1] < 'a') {
			continue
		}
		// A short word in the middle of letters and digits is a chance part of a hash.
		chance := at-start <= 3 && (start > 0 && ascii.IsAlphanumeric(name[start-1]) || at+1 < len(name) && !letter && ascii.IsAlphanumeric(name[at]) && ascii.IsAlphanumeric(name[at+1]))
		if at > start && !chance && matches(strings.ToLower(name[start:at])) {
			return true
		}
		if start = at; !letter {
			start++
		}
	}
	return false
}

func kindOfWord(word string) kind {
	switch word {
	case "cookie", "cookies", "consent", "gdpr", "onetrust":
		return landmark
	case "nav", "navbar", "navigation", "menu", "submenu", "megamenu", "breadcrumb", "breadcrumbs", "footer", "masthead", "topbar",
		"sidebar", "rail", "pagination", "pager", "skiplink", "skipnav", "toolbar", "navheader", "navfooter", "navbox", "editsection",
		"ad", "ads", "advert", "adverts", "advertisement", "advertising", "adsense", "adsbygoogle", "dfp", "sponsored", "outbrain", "taboola",
		"share", "shares", "sharing", "sharebar", "sharedaddy", "addthis", "social", "socials",
		"related", "relatedposts", "recommended", "recommendations", "recirc", "recirculation", "trending",
		"newsletter", "subscribe", "subscription", "signup", "optin", "popup", "modal", "copyright",
		"screenreader", "sr", "visuallyhidden", "nocontent", "noprint":
		return furniture
	case "comment", "comments", "commentlist", "disqus", "respond", "replies":
		return comments
	case "byline", "author", "authors", "bio", "meta", "metadata", "date", "dateline", "timestamp", "published", "posted", "updated",
		"caption", "credit", "credits", "tags", "categories", "topics", "keywords", "promo", "teaser", "cta", "banner", "popular",
		"gallery", "slideshow", "carousel", "toc", "disclaimer", "disclosure", "btn", "button", "buttons", "prev", "next", "previous",
		"likes", "rating", "print", "login", "paywall", "readmore", "kicker", "eyebrow", "signature":
		return trimming
	}
	return unknown
}
