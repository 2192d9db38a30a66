package page

import (
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/ascii"
	"wraith/internal/web/html"
)

// sandbox holds what https://html.spec.whatwg.org/#sandboxing-flag-set forbids.
type sandbox uint16

const (
	noScripts sandbox = 1 << iota
	noOrigin
	noForms
	noPopups
	noModals
	noTopNavigation
	noEscape // by a popup
	noDownloads
	sandboxed // which no keyword lifts
)

// parseSandbox implements https://html.spec.whatwg.org/#parse-a-sandboxing-directive.
func parseSandbox(allowed string) sandbox {
	flags := sandboxed
	allowed = strings.ReplaceAll(allowed, "-by-user-activation", "")
	for bit, keyword := range []string{"scripts", "same-origin", "forms", "popups", "modals", "top-navigation", "popups-to-escape-sandbox", "downloads"} {
		if !html.HasKeyword(allowed, "allow-"+keyword) {
			flags |= 1 << bit
		}
	}
	return flags
}

// sandboxNow returns the flags of a document whose navigation starts now.
func (f *Frame) sandboxNow() sandbox {
	if f.Parent == nil {
		return f.inherited
	}
	flags := f.Parent.Window.sandbox
	if allowed, present := f.Element.LookupAttr("sandbox"); present && f.Element.Is("iframe") {
		flags |= parseSandbox(allowed)
	}
	return flags
}

// sandboxOf reads the directive by which a site shows its users' files without lending them its origin.
func sandboxOf(response *engine.Response) (flags sandbox) {
	for _, policies := range response.Header["Content-Security-Policy"] {
		for directive := range strings.FieldsFuncSeq(policies, func(r rune) bool { return r == ';' || r == ',' }) {
			if words := strings.Fields(directive); len(words) > 0 && ascii.EqualFold(words[0], "sandbox") {
				flags |= parseSandbox(directive)
			}
		}
	}
	return flags
}

// Sandboxed reports whether the document is in any sandbox.
func (w *Window) Sandboxed() bool { return w.sandbox != 0 }
