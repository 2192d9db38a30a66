package html

import (
	"cmp"
	"slices"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
)

// inheritedSwitch reads an attribute of two states from the nearest element that gives it one.
// An empty value is on, and so is having none.
func inheritedSwitch(element *dom.Node, name, on, off string) bool {
	for ; element != nil; element = element.ParentElement() {
		if value, present := element.LookupAttr(name); present && element.Namespace() == dom.HTML {
			if keyword := Keyword(cmp.Or(value, on), on, off); keyword != "" {
				return keyword == on
			}
		}
	}
	return true
}

// Translates is element.translate.
func Translates(element *dom.Node) bool { return inheritedSwitch(element, "translate", "yes", "no") }

// ChecksSpelling is element.spellcheck.
func ChecksSpelling(element *dom.Node) bool {
	return inheritedSwitch(element, "spellcheck", "true", "false")
}

// WritingSuggestions is element.writingSuggestions.
func WritingSuggestions(element *dom.Node) string {
	if inheritedSwitch(element, "writingsuggestions", "true", "false") {
		return "true"
	}
	return "false"
}

// Draggable is element.draggable.
func Draggable(element *dom.Node) bool {
	if keyword := Keyword(element.Attr("draggable"), "true", "false"); keyword != "" {
		return keyword == "true"
	}
	return element.Is("img") || element.Is("a") && element.HasAttr("href")
}

// ownOrFormAttr reads an attribute that a control without it takes from its form.
func ownOrFormAttr(element *dom.Node, name string) string {
	if form := FormOwner(element); form != nil && element.Attr(name) == "" && !element.Is("object") {
		return form.Attr(name)
	}
	return element.Attr(name)
}

// Autocorrects is element.autocorrect.
func Autocorrects(element *dom.Node) bool {
	return Keyword(InputType(element), "url", "email", "password") == "" && !ascii.EqualFold(ownOrFormAttr(element, "autocorrect"), "off")
}

// Autocapitalize is element.autocapitalize.
func Autocapitalize(element *dom.Node) string {
	switch value := ascii.Lower(ownOrFormAttr(element, "autocapitalize")); value {
	case "", "none", "words", "characters":
		return value
	case "off":
		return "none"
	}
	return "sentences"
}

// SetContentEditable sets what ContentEditable returns.
func SetContentEditable(element *dom.Node, value string) error {
	switch keyword := Keyword(value, "true", "false", "plaintext-only", "inherit"); keyword {
	case "":
		return dom.Throw("SyntaxError", "'%s' is not one of 'true', 'false', 'plaintext-only' or 'inherit'.", value)
	case "inherit":
		element.RemoveAttr("contenteditable")
	default:
		element.SetAttr("contenteditable", keyword)
	}
	return nil
}

const (
	autofillFields = `name honorific-prefix given-name additional-name family-name honorific-suffix nickname organization-title
		username new-password current-password one-time-code organization street-address address-line1 address-line2
		address-line3 address-level4 address-level3 address-level2 address-level1 country country-name postal-code cc-name
		cc-given-name cc-additional-name cc-family-name cc-number cc-exp cc-exp-month cc-exp-year cc-csc cc-type
		transaction-currency transaction-amount language bday bday-day bday-month bday-year sex url photo`
	autofillContacts = "tel tel-country-code tel-national tel-area-code tel-local tel-local-prefix tel-local-suffix tel-extension email impp"
)

// Autocomplete is https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#idl-exposed-autofill-value.
func Autocomplete(control *dom.Node) string {
	words := ascii.Fields(ascii.Lower(control.Attr("autocomplete")))
	rest := slices.Clone(words)
	take := func(matches func(last string) bool) bool {
		if len(rest) == 0 || !matches(rest[len(rest)-1]) {
			return false
		}
		rest = rest[:len(rest)-1]
		return true
	}
	oneOf := func(list string) func(string) bool {
		return func(word string) bool { return ascii.HasToken(list, word) }
	}
	if len(words) == 1 && (words[0] == "webauthn" || InputType(control) != "hidden" && oneOf("on off")(words[0])) {
		return words[0]
	}
	if take(oneOf("webauthn")); take(oneOf(autofillContacts)) {
		take(oneOf("home work mobile fax pager"))
	} else if !take(oneOf(autofillFields)) {
		return ""
	}
	take(oneOf("shipping billing"))
	if take(func(word string) bool { return strings.HasPrefix(word, "section-") }); len(rest) > 0 {
		return ""
	}
	return strings.Join(words, " ")
}
