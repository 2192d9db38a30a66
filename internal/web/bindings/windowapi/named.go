package windowapi

import (
	_ "embed" // for the list of Chrome's globals
	"strings"

	"wraith/internal/web/dom"
	"wraith/internal/web/page"
)

// chromeGlobals lists, a line each, the names of Object.getOwnPropertyNames(window) in Chromium.
//
//go:embed chrome_globals.txt
var chromeGlobals string

// namedObject implements https://html.spec.whatwg.org/#named-access-on-the-window-object. It hears of
// every global that a script misses, and so records those that Chrome would have had.
func namedObject(w *page.Window, name string) (any, bool) {
	if name == "" || !w.Active() {
		return nil, false
	}
	for _, child := range w.Frame.Children() {
		if child.Name == name && (child.Element.Attr("name") == name || child.Window.SameOrigin(w)) {
			return child, true
		}
	}
	root, index := w.Document.Node, namesOf(w)
	if !index.seen[name] {
		switch w.Document.CountID(name) {
		case 0:
			index.noteMiss(w, name)
			return nil, false
		case 1:
			return root.ElementByID(name), true
		}
	}
	matches := root.NamedIn("window", name, func(element *dom.Node) bool { return element.Attr("id") == name || exposedName(element) == name })
	if matches.Item(1) != nil {
		return RealmOf(w).ValueAs("HTMLCollection", matches), true
	}
	return matches.Item(0), matches.Item(0) != nil
}

func exposedName(element *dom.Node) string {
	switch element.HTMLName() {
	case "embed", "form", "img", "object":
		return element.Attr("name")
	}
	return ""
}

// names knows every name that an element of a document has exposed, so that a miss costs no walk.
type names struct {
	dom.Indifferent
	seen, missed map[string]bool
}

func namesOf(w *page.Window) *names {
	return page.Attached(w, func() *names {
		index := &names{seen: map[string]bool{}, missed: map[string]bool{}}
		for element := range w.Document.Node.Elements() {
			index.Inserted(element, nil)
		}
		w.Document.Watch(index)
		return index
	})
}

// Inserted implements dom.Watcher.
func (index *names) Inserted(element, _ *dom.Node) bool {
	if name := exposedName(element); name != "" {
		index.seen[name] = true
	}
	return false
}

// AttributeChanged implements dom.Watcher.
func (index *names) AttributeChanged(element *dom.Node, change dom.AttrChange) {
	if change.Name == "name" {
		index.Inserted(element, nil)
	}
}

// maxMisses bounds the names that are remembered as looked up already.
const maxMisses = 1000

func (index *names) noteMiss(w *page.Window, name string) {
	if index.missed[name] {
		return
	}
	if len(index.missed) < maxMisses {
		index.missed[name] = true
	}
	if strings.Contains(chromeGlobals, "\n"+name+"\n") {
		RealmOf(w).Missing(name)
	}
}
