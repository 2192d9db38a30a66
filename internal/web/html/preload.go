package html

import (
	"iter"
	"strings"

	"wraith/internal/web/ascii"
)

// PreloadKind says what a Preload is for.
type PreloadKind uint8

// The kinds of Preload.
const (
	PreloadBase PreloadKind = iota // no resource: the base URL for those that follow
	PreloadScript
	PreloadModule
	PreloadSheet
	PreloadPolicy // no resource: URL is a Content-Security-Policy for those that follow
)

// Preload is a resource that the parser will probably ask for.
type Preload struct {
	Kind PreloadKind
	// URL is as it was written.
	URL string
	// CrossOrigin is "", "anonymous" or "use-credentials".
	CrossOrigin    string
	Integrity      string
	ReferrerPolicy string
	Nonce          string
}

// Preloads scans markup ahead of the parser, for a document that runs scripts or does not.
//
// https://html.spec.whatwg.org/multipage/parsing.html#speculative-html-parsing
func Preloads(markup string, scripting bool) iter.Seq[Preload] {
	return func(yield func(Preload) bool) {
		templates, hasBase := 0, false
		for t := range scanTags(markup, scripting) {
			switch {
			case t.name == "template" && t.kind == startTagToken:
				if _, isShadowRoot := t.attr("shadowrootmode"); templates > 0 || !isShadowRoot {
					templates++
				}
			case t.name == "template":
				templates = max(templates-1, 0)
			case templates == 0 && t.kind == startTagToken:
				preload, ok := preloadOf(&t.token)
				if !ok || preload.Kind == PreloadBase && hasBase ||
					!scripting && (preload.Kind == PreloadScript || preload.Kind == PreloadModule) {
					continue
				}
				hasBase = hasBase || preload.Kind == PreloadBase
				if !yield(preload) {
					return
				}
			}
		}
	}
}

func preloadOf(tag *token) (preload Preload, ok bool) {
	switch tag.name {
	case "base":
		preload.URL, ok = tag.attr("href")
		return preload, ok
	case "meta":
		name, _ := tag.attr("http-equiv")
		preload.URL, _ = tag.attr("content")
		preload.Kind = PreloadPolicy
		return preload, strings.EqualFold(name, "content-security-policy")
	case "script":
		preload.URL, _ = tag.attr("src")
		switch scriptType(tag.attr) {
		case ClassicScript:
			_, onlyWithoutModules := tag.attr("nomodule")
			preload.Kind, ok = PreloadScript, !onlyWithoutModules
		case ModuleScript:
			preload.Kind, ok = PreloadModule, true
		}
	case "link":
		preload.URL, _ = tag.attr("href")
		preload.Kind, ok = linkPreloadKind(tag)
	}
	if !ok || ascii.Trim(preload.URL) == "" {
		return preload, false
	}
	preload.CrossOrigin = corsSetting(tag.attr("crossorigin"))
	preload.Integrity, _ = tag.attr("integrity")
	preload.ReferrerPolicy, _ = tag.attr("referrerpolicy")
	preload.Nonce, _ = tag.attr("nonce")
	return preload, true
}

func linkPreloadKind(link *token) (PreloadKind, bool) {
	rel, _ := link.attr("rel")
	as, _ := link.attr("as")
	_, disabled := link.attr("disabled")
	switch {
	case HasKeyword(rel, "stylesheet"):
		return PreloadSheet, !disabled && !HasKeyword(rel, "alternate")
	case HasKeyword(rel, "modulepreload"):
		return PreloadModule, true
	case strings.EqualFold(as, "style"):
		return PreloadSheet, HasKeyword(rel, "preload")
	}
	return PreloadScript, HasKeyword(rel, "preload") && strings.EqualFold(as, "script")
}

// scanTags yields a tokenizer at each tag of a source, with no tree builder to steer it.
func scanTags(source string, scripting bool) iter.Seq[*tokenizer] {
	return func(yield func(*tokenizer) bool) {
		t := &tokenizer{inputStream: inputStream{src: source, closed: true}}
		for t.pos < len(source) {
			if t.model == markupContent { // Text is of no interest, so its references need no decoding.
				skipped := strings.IndexByte(source[t.pos:], '<')
				if skipped < 0 {
					return
				}
				t.pos += skipped
			}
			t.next()
			// <title/> and <style/> are empty in SVG, the only place where authors write them.
			if t.kind == startTagToken && (!t.selfClosing || t.name == "script") {
				t.model, t.rawName = contentModelOf(t.name, scripting), t.name
			}
			if (t.kind == startTagToken || t.kind == endTagToken) && !yield(t) {
				return
			}
		}
	}
}
