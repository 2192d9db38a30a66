package html

import (
	"slices"

	"wraith/internal/web/dom"
)

// https://html.spec.whatwg.org/multipage/dom.html#dom-document-nameditem

// documentNames returns the names, either of which may be empty, that an element has on its document.
func documentNames(element *dom.Node) (id, name string) {
	switch element.HTMLName() {
	case "embed", "form", "iframe":
		return "", element.Attr("name")
	case "img":
		if name = element.Attr("name"); name == "" {
			return "", ""
		}
		fallthrough
	case "object":
		return element.Attr("id"), element.Attr("name")
	}
	return "", ""
}

// noteDocumentNames keeps the tree from being searched at every use of a property of the document.
func noteDocumentNames(element *dom.Node) {
	if id, name := documentNames(element); id != "" || name != "" {
		state := stateOf(element.Document())
		if state.namesSeen == nil {
			state.namesSeen = map[string]bool{}
		}
		state.namesSeen[id], state.namesSeen[name] = true, true
	}
}

// DocumentNames lists the names of the document's named items.
func DocumentNames(document *dom.Document) (names []string) {
	for element := range document.Node.Elements() {
		id, name := documentNames(element)
		for _, each := range [...]string{id, name} {
			if each != "" && !slices.Contains(names, each) {
				names = append(names, each)
			}
		}
	}
	return names
}

// DocumentNamedItems makes the live collection of what document[name] stands for, or returns nil if it is empty.
func DocumentNamedItems(document *dom.Document, wanted string) *dom.Collection {
	if wanted == "" || !stateOf(document).namesSeen[wanted] {
		return nil
	}
	items := document.Node.NamedIn("document", wanted, func(element *dom.Node) bool {
		id, name := documentNames(element)
		return id == wanted || name == wanted
	})
	if items.Item(0) == nil {
		return nil
	}
	return items
}

// SetBody sets document.body.
func SetBody(document *dom.Document, body *dom.Node) (err error) {
	switch old := document.Body(); {
	case !body.Is("body") && !body.Is("frameset"):
		err = dom.Throw("HierarchyRequestError", "The new body must be a <body> or a <frameset>.")
	case old == body:
	case old != nil:
		_, err = old.Parent().ReplaceChild(body, old)
	case document.Element() == nil:
		err = dom.Throw("HierarchyRequestError", "There is no document element.")
	default:
		_, err = document.Element().AppendChild(body)
	}
	return err
}
