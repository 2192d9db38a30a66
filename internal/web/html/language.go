package html

import (
	"cmp"

	"golang.org/x/text/unicode/bidi"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
)

// Language is https://html.spec.whatwg.org/multipage/dom.html#language, with "" for unknown.
func Language(element *dom.Node) string {
	for node := element; node != nil; node = node.ParentOrHost() {
		if language, ok := node.GetAttributeNS(dom.XMLNamespace, "lang"); ok {
			return language
		}
		if language, ok := node.LookupAttr("lang"); ok && (node.Namespace() == dom.HTML || node.Namespace() == dom.SVG) {
			return language
		}
	}
	if head := element.Document().Head(); head != nil {
		for meta := range head.Children() {
			if meta.Is("meta") && ascii.EqualFold(meta.Attr("http-equiv"), "content-language") {
				return ascii.Trim(meta.Attr("content"))
			}
		}
	}
	return ""
}

func dirAttribute(element *dom.Node) string {
	if element.Namespace() != dom.HTML {
		return ""
	}
	return Keyword(element.Attr("dir"), "ltr", "rtl", "auto")
}

// Direction is "ltr" or "rtl". https://html.spec.whatwg.org/multipage/dom.html#the-directionality
func Direction(element *dom.Node) string {
	for node := element; node != nil; node = node.ParentOrHost() {
		switch dir := dirAttribute(node); {
		case dir == "ltr", dir == "rtl":
			return dir
		case dir == "auto", node.Is("bdi"):
			return cmp.Or(autoDirection(node), "ltr")
		case InputType(node) == "tel":
			return "ltr"
		}
	}
	return "ltr"
}

// hasDirectionalValue is https://html.spec.whatwg.org/multipage/dom.html#auto-directionality-form-associated-elements.
func hasDirectionalValue(element *dom.Node) bool {
	inputType := InputType(element)
	return element.Is("textarea") || isTextType(inputType) || inputType == "hidden" || isButtonType(inputType) && inputType != "image"
}

func autoDirection(element *dom.Node) (direction string) {
	if hasDirectionalValue(element) {
		return textDirection(Value(element))
	}
	if assigned := element.AssignedNodes(); len(assigned) > 0 {
		for _, node := range assigned {
			direction = cmp.Or(direction, contentDirection(node))
		}
		return direction
	}
	return childrenDirection(element)
}

func childrenDirection(element *dom.Node) string {
	for child := range element.Children() {
		if direction := contentDirection(child); direction != "" {
			return direction
		}
	}
	return ""
}

// contentDirection is the direction that a node lends an ancestor, if any.
func contentDirection(node *dom.Node) string {
	switch {
	case node.IsText():
		return textDirection(node.Data())
	case dirAttribute(node) != "", named("bdi", "script", "style", "textarea")(node):
		return ""
	case node.Is("slot") && node.InShadowTree():
		return Direction(node.Root().Host())
	}
	return childrenDirection(node)
}

func textDirection(text string) string {
	for _, r := range text {
		switch properties, _ := bidi.LookupRune(r); properties.Class() {
		case bidi.L:
			return "ltr"
		case bidi.R, bidi.AL:
			return "rtl"
		}
	}
	return ""
}
