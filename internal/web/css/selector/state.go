package selector

import (
	"slices"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
)

// state is a pseudo-class without arguments. One with neither a flag nor a test never matches.
type state struct {
	name string
	flag dom.State
	test func(*dom.Node) bool
	// attribute, if set, is one that the element must have, and all that test depends on.
	attribute string
	// ofControls says that only what isControl can match, so that no other element need be watched.
	ofControls bool
	depends    dependence
}

// dependence says what a test looks at. Whether a control is disabled counts as its own: see ReachesFar.
type dependence uint8

const (
	onAnything dependence = iota
	onItself              // and its descendants
	onItsGroup            // if it is a radio button, a form or a fieldset, and else on itself
)

var states = [...]state{
	{name: "hover", flag: dom.Hovered},
	{name: "active", flag: dom.Active},
	{name: "focus", flag: dom.Focused},
	{name: "focus-visible", flag: dom.FocusVisible},
	{name: "focus-within", flag: dom.FocusWithin},
	{name: "target", flag: dom.Targeted},
	{name: "modal", flag: dom.Modal},
	{name: "popover-open", flag: dom.PopoverOpen},
	{name: "link", test: isLink, attribute: "href"},
	{name: "any-link", test: isLink, attribute: "href"},
	{name: "-webkit-any-link", test: isLink, attribute: "href"},
	{name: "open", test: isOpen, attribute: "open"},
	{name: "defined", test: (*dom.Node).IsDefined, depends: onItself},
	{name: "read-write", test: html.MatchesReadWrite},
	{name: "read-only", test: func(e *dom.Node) bool { return e.Namespace() == dom.HTML && !html.MatchesReadWrite(e) }},
	{name: "checked", test: html.MatchesChecked, ofControls: true, depends: onItself},
	{name: "disabled", test: html.MatchesDisabled, ofControls: true, depends: onItself},
	{name: "enabled", test: html.MatchesEnabled, ofControls: true, depends: onItself},
	{name: "indeterminate", test: html.MatchesIndeterminate, ofControls: true, depends: onItsGroup},
	{name: "default", test: html.MatchesDefault, ofControls: true},
	{name: "required", test: html.MatchesRequired, ofControls: true, depends: onItself},
	{name: "optional", test: html.MatchesOptional, ofControls: true, depends: onItself},
	{name: "valid", test: html.MatchesValid, ofControls: true, depends: onItsGroup},
	{name: "invalid", test: html.MatchesInvalid, ofControls: true, depends: onItsGroup},
	{name: "user-valid", test: html.MatchesUserValid, ofControls: true, depends: onItsGroup},
	{name: "user-invalid", test: html.MatchesUserInvalid, ofControls: true, depends: onItsGroup},
	{name: "in-range", test: html.MatchesInRange, ofControls: true, depends: onItself},
	{name: "out-of-range", test: html.MatchesOutOfRange, ofControls: true, depends: onItself},
	{name: "placeholder-shown", test: html.MatchesPlaceholderShown, ofControls: true, depends: onItself},
}

// neverStates are valid, but Wraith has no history to show, no autofill, no full screen and no scrollbar parts.
const neverStates = "visited autofill -webkit-autofill fullscreen -webkit-full-screen picture-in-picture current past " +
	"future xr-overlay active-view-transition -webkit-drag -webkit-full-page-media window-inactive horizontal vertical " +
	"decrement increment start end double-button single-button no-button corner-present"

func stateNamed(name string) *state {
	for i := range states {
		if states[i].name == name {
			return &states[i]
		}
	}
	if ascii.HasToken(neverStates, name) {
		return &state{name: name}
	}
	return nil
}

func isLink(element *dom.Node) bool {
	if element.Namespace() == dom.SVG && element.LocalName() == "a" {
		return element.HasAttr("href") || element.AttrIndexNS(dom.XLinkNamespace, "href") >= 0
	}
	return (element.Is("a") || element.Is("area")) && element.HasAttr("href")
}

func isControl(element *dom.Node) bool {
	switch name := element.HTMLName(); name {
	case "input", "button", "select", "textarea", "option", "optgroup", "fieldset", "form", "progress":
		return true
	default:
		return strings.Contains(name, "-")
	}
}

func isOpen(element *dom.Node) bool {
	return (element.Is("details") || element.Is("dialog")) && element.HasAttr("open")
}

// matchesByArgument answers :dir(), :state() and :lang().
func (s *simple) matchesByArgument(element *dom.Node) bool {
	if s.kind == kindDir {
		return ascii.EqualFold(s.words[0], html.Direction(element))
	}
	if s.kind == kindCustomState {
		return html.HasCustomState(element, s.words[0])
	}
	tag := ascii.Lower(html.Language(element))
	return slices.ContainsFunc(s.words, func(wanted string) bool { return inLanguageRange(tag, wanted) })
}

// inLanguageRange implements the extended filtering of RFC 4647, section 3.3.2.
func inLanguageRange(tag, wanted string) bool {
	if tag == "" {
		return wanted == ""
	}
	have, want := strings.Split(tag, "-"), strings.Split(wanted, "-")
	if want[0] != "*" && want[0] != have[0] {
		return false
	}
	for _, subtag := range want[1:] {
		for found := subtag == "*"; !found; {
			if have = have[1:]; len(have) == 0 || len(have[0]) == 1 && have[0] != subtag {
				return false
			}
			found = have[0] == subtag
		}
	}
	return true
}
