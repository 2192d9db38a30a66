package extract

import (
	"strings"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
	"wraith/internal/web/weburl"
)

// Links returns the URLs that a page invites a crawler to, each once. Hidden links count, since menus fold.
func Links(view *engine.View) (links []string) {
	if len(view.Nodes) == 0 {
		return nil
	}
	tree, known := snapshot.Read(view), map[string]bool{}
	for i := range int32(len(view.Nodes)) {
		reference := ""
		switch view.Nodes[i].Tag {
		case "meta":
			if name := strings.ToLower(tree.Attr(i, "name")); (name == "robots" || name == "wraith") && forbidsFollowing(tree.Attr(i, "content")) {
				return nil
			}
		case "a", "area":
			if !forbidsFollowing(tree.Attr(i, "rel")) && !tree.Has(i, "download") {
				reference = tree.Attr(i, "href")
			}
		case "link":
			if tree.Attr(i, "rel") == "next" {
				reference = tree.Attr(i, "href")
			}
		}
		if reference = weburl.WithoutAnchor(reference); reference != "" && !known[reference] {
			known[reference], links = true, append(links, tree.Resolve(i, reference))
		}
	}
	return links
}

func forbidsFollowing(directives string) bool {
	return hasToken(strings.ToLower(strings.ReplaceAll(directives, ":none", "")), func(word string) bool { return word == "nofollow" || word == "none" })
}
