package extract

import (
	"path"
	"slices"
	"strings"

	"wraith/internal/web/weburl"
)

// isThread reports whether the page is a discussion, where every post is content.
func (p *page) isThread(declaresArticle bool) bool {
	if p.typed("DiscussionForumPosting", "QAPage") != nil {
		return true
	}
	address := weburl.WithoutFragment(p.View.URL)
	return hasToken(address[:max(strings.LastIndexByte(strings.TrimSuffix(address, "/"), '/'), 0)], isForumWord) ||
		!declaresArticle && p.hintsAtThread(address) ||
		p.First(0, func(i int32) bool {
			kind := p.Attr(i, "itemtype")
			return strings.HasSuffix(kind, "DiscussionForumPosting") || strings.HasSuffix(kind, "QAPage")
		}) >= 0
}

// hintsAtThread looks for weaker signs: the name of the script or folder that shows the page, and the site's name in its title.
func (p *page) hintsAtThread(address string) bool {
	address, _, _ = strings.Cut(address, "?")
	script, _, _ := strings.Cut(path.Base(address), ".")
	names := []string{"thread", "showthread", "topic", "viewtopic", "question", "questions", "discussion"}
	words := Terms(p.View.Title)
	return slices.Contains(names, script) || slices.Contains(names, path.Base(path.Dir(address))) || strings.Contains(address, "/questions/") ||
		len(words) > 0 && strings.HasSuffix(strings.TrimSuffix(words[len(words)-1], "s"), "forum")
}

func isForumWord(word string) bool {
	return strings.HasSuffix(word, "forum") || word == "forums" || word == "thread" || word == "threads" || word == "discussions" || word == "comments"
}

// isSeries reports whether an element holds several comments, however short, and so is more than a count or a link to them.
func (p *page) isSeries(root int32) bool {
	seen := map[string]bool{}
	return p.First(root, func(i int32) bool {
		s, class := p.stats[i], p.Attr(i, "class")
		if i == root || s.kind != comments || s.chars <= 2*s.linked || class == "" || !p.isBlock(i) {
			return false
		}
		again := seen[class]
		seen[class] = true
		return again
	}) >= 0
}

// buyButton returns the first control after the title that puts something in a basket, or -1. It tells
// a product's page where no metadata does.
func (p *page) buyButton() int32 {
	const labelChars = 40
	scope := p.scope()
	for i := max(scope, p.title); i < p.Nodes[scope].End; i++ {
		switch node, s := &p.Nodes[i], p.stats[i]; {
		case s.kind == landmark:
			i = node.End - 1
		case node.Tag == "input" && p.Visible(i) && isBuyLabel(p.Attr(i, "value")),
			(node.Tag == "button" || node.Tag == "a") && s.chars > 0 && s.chars < labelChars && isBuyLabel(p.VisibleText(i)):
			return i
		}
	}
	return -1
}

func isBuyLabel(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{
		"to cart", "to basket", "to bag", "to trolley", "in den warenkorb", "au panier", "al carrito", "a la cesta", "al carrello", "ao carrinho",
		"in winkelwagen", "i varukorg", "i handlekurv", "do koszyka", "в корзину", "カートに", "加入购物车", "장바구니 담기",
	}, func(label string) bool { return strings.Contains(text, label) })
}
