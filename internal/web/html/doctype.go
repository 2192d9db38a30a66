package html

import (
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
)

// doctype is a parsed <!DOCTYPE>.
type doctype struct {
	name, publicID, systemID string
	forceQuirks              bool
}

// parseDoctype reads what stands between "<!" and ">".
//
// https://html.spec.whatwg.org/multipage/parsing.html#doctype-state
func parseDoctype(s string) doctype {
	const keywordLength = len("public")
	s = trimLeadingSpace(s[len("doctype"):])
	end := strings.IndexAny(s, ascii.Whitespace)
	if end < 0 {
		end = len(s)
	}
	d := doctype{name: ascii.Lower(s[:end])}
	ok := true
	switch s = trimLeadingSpace(s[end:]); {
	case s == "":
	case ascii.HasPrefixFold(s, "public"):
		if d.publicID, s, ok = cutQuoted(s[keywordLength:]); ok && trimLeadingSpace(s) != "" {
			d.systemID, _, ok = cutQuoted(s)
		}
	case ascii.HasPrefixFold(s, "system"):
		d.systemID, _, ok = cutQuoted(s[keywordLength:])
	default:
		ok = false
	}
	d.forceQuirks = !ok
	return d
}

func cutQuoted(s string) (quoted, rest string, ok bool) {
	if s = trimLeadingSpace(s); s == "" || s[0] != '"' && s[0] != '\'' {
		return "", "", false
	}
	return strings.Cut(s[1:], s[:1])
}

// mode is the table of https://html.spec.whatwg.org/multipage/parsing.html#the-initial-insertion-mode.
func (d doctype) mode() dom.Mode {
	public := ascii.Lower(d.publicID)
	switch public {
	case "-//w3o//dtd w3 html strict 3.0//en//", "-/w3c/dtd html 4.0 transitional/en", "html":
		return dom.Quirks
	}
	if d.forceQuirks || d.name != "html" ||
		ascii.Lower(d.systemID) == "http://www.ibm.com/data/dtd/v11/ibmxhtml1-transitional.dtd" {
		return dom.Quirks
	}
	if public == "" {
		return dom.NoQuirks
	}
	for prefix := range strings.Lines(quirkyPublicIDs) {
		if strings.HasPrefix(public, strings.TrimSuffix(prefix, "\n")) {
			return dom.Quirks
		}
	}
	isLoose := func(version string) bool {
		flavour, ok := strings.CutPrefix(public, "-//w3c//dtd "+version+" ")
		return ok && (strings.HasPrefix(flavour, "frameset//") || strings.HasPrefix(flavour, "transitional//"))
	}
	switch {
	case isLoose("html 4.01") && d.systemID == "":
		return dom.Quirks
	case isLoose("html 4.01"), isLoose("xhtml 1.0"):
		return dom.LimitedQuirks
	}
	return dom.NoQuirks
}

const quirkyPublicIDs = `+//silmaril//dtd html pro v0r11 19970101//
-//advasoft ltd//dtd html 3.0 aswedit + extensions//
-//as//dtd html 3.0 aswedit + extensions//
-//ietf//dtd html 2.0 level 1//
-//ietf//dtd html 2.0 level 2//
-//ietf//dtd html 2.0 strict level 1//
-//ietf//dtd html 2.0 strict level 2//
-//ietf//dtd html 2.0 strict//
-//ietf//dtd html 2.0//
-//ietf//dtd html 2.1e//
-//ietf//dtd html 3.0//
-//ietf//dtd html 3.2 final//
-//ietf//dtd html 3.2//
-//ietf//dtd html 3//
-//ietf//dtd html level 0//
-//ietf//dtd html level 1//
-//ietf//dtd html level 2//
-//ietf//dtd html level 3//
-//ietf//dtd html strict level 0//
-//ietf//dtd html strict level 1//
-//ietf//dtd html strict level 2//
-//ietf//dtd html strict level 3//
-//ietf//dtd html strict//
-//ietf//dtd html//
-//metrius//dtd metrius presentational//
-//microsoft//dtd internet explorer 2.0 html strict//
-//microsoft//dtd internet explorer 2.0 html//
-//microsoft//dtd internet explorer 2.0 tables//
-//microsoft//dtd internet explorer 3.0 html strict//
-//microsoft//dtd internet explorer 3.0 html//
-//microsoft//dtd internet explorer 3.0 tables//
-//netscape comm. corp.//dtd html//
-//netscape comm. corp.//dtd strict html//
-//o'reilly and associates//dtd html 2.0//
-//o'reilly and associates//dtd html extended 1.0//
-//o'reilly and associates//dtd html extended relaxed 1.0//
-//softquad software//dtd hotmetal pro 6.0::19990601::extensions to html 4.0//
-//softquad//dtd hotmetal pro 4.0::19971010::extensions to html 4.0//
-//spyglass//dtd html 2.0 extended//
-//sq//dtd html 2.0 hotmetal + extensions//
-//sun microsystems corp.//dtd hotjava html//
-//sun microsystems corp.//dtd hotjava strict html//
-//w3c//dtd html 3 1995-03-24//
-//w3c//dtd html 3.2 draft//
-//w3c//dtd html 3.2 final//
-//w3c//dtd html 3.2//
-//w3c//dtd html 3.2s draft//
-//w3c//dtd html 4.0 frameset//
-//w3c//dtd html 4.0 transitional//
-//w3c//dtd html experimental 19960712//
-//w3c//dtd html experimental 970421//
-//w3c//dtd w3 html//
-//w3o//dtd w3 html 3.0//
-//webtechs//dtd mozilla html 2.0//
-//webtechs//dtd mozilla html//
`
