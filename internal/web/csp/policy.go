// Package csp is https://w3c.github.io/webappsec-csp/: it reads policies, and says what they allow. Subresource integrity
// is here too, since it names content by the same digests. It imports engine, ascii and weburl.
package csp

import (
	"slices"
	"strings"
	"unicode"

	"wraith/internal/engine"
	"wraith/internal/web/ascii"
)

// Header is the name of the header, and of the http-equiv, that gives policies.
const Header = "Content-Security-Policy"

// Policy is one policy. It never changes.
type Policy struct {
	Text string
	// self is the origin that 'self' means.
	self       string
	directives map[string]string
}

// List holds the policies of a document or a worker. A thing must be allowed by each.
type List []*Policy

// Parse implements https://w3c.github.io/webappsec-csp/#parse-response-csp, for the values of a header from an origin.
func Parse(self string, values ...string) (list List) {
	for _, value := range values {
		for text := range strings.SplitSeq(value, ",") {
			p := &Policy{Text: ascii.Trim(text), self: self, directives: map[string]string{}}
			for directive := range strings.SplitSeq(text, ";") {
				if words := ascii.Fields(directive); len(words) > 0 && !strings.ContainsFunc(directive, isBeyondASCII) {
					if _, repeated := p.directives[ascii.Lower(words[0])]; !repeated {
						p.directives[ascii.Lower(words[0])] = strings.Join(words[1:], " ")
					}
				}
			}
			if len(p.directives) > 0 {
				list = append(list, p)
			}
		}
	}
	return list
}

func isBeyondASCII(r rune) bool { return r > unicode.MaxASCII }

// Upgrades reports whether a policy from an https origin has upgrade-insecure-requests. On an http page it would
// only break what works.
func (l List) Upgrades() bool {
	return slices.ContainsFunc(l, func(p *Policy) bool {
		_, has := p.directives["upgrade-insecure-requests"]
		return has && strings.HasPrefix(p.self, "https:")
	})
}

// fallbacks implements https://w3c.github.io/webappsec-csp/#directive-fallback-list.
func fallbacks(directive string) []string {
	switch directive {
	case "script-src-elem", "script-src-attr":
		return []string{directive, "script-src", "default-src"}
	case "style-src-elem":
		return []string{directive, "style-src", "default-src"}
	case "worker-src":
		return []string{directive, "child-src", "script-src", "default-src"}
	case "frame-src":
		return []string{directive, "child-src", "default-src"}
	case "form-action", "base-uri", "frame-ancestors":
		return []string{directive}
	}
	return []string{directive, "default-src"}
}

// DirectiveFor implements https://w3c.github.io/webappsec-csp/#effective-directive-for-a-request, but for navigations.
func DirectiveFor(destination string) string {
	switch destination {
	case "script", "style":
		return destination + "-src-elem"
	case "image":
		return "img-src"
	case "font", "worker":
		return destination + "-src"
	case "track":
		return "media-src"
	}
	return "connect-src"
}

// rule returns the source list that decides for a directive.
func (p *Policy) rule(directive string) (engine.SourceList, bool) {
	for _, name := range fallbacks(directive) {
		if sources, has := p.directives[name]; has {
			return engine.SourceList{Directive: name, Sources: sources, Self: p.self}, true
		}
	}
	return engine.SourceList{}, false
}

// Violation is something that a policy forbids.
type Violation struct {
	Policy *Policy
	// Directive is the effective one, and Rule what stood for it.
	Directive string
	Rule      engine.SourceList
}

func (l List) firstViolation(directive string, allows func(engine.SourceList) bool) *Violation {
	for _, p := range l {
		if rule, has := p.rule(directive); has && !allows(rule) {
			return &Violation{p, directive, rule}
		}
	}
	return nil
}

// CheckEval says whether text may be compiled as code.
func (l List) CheckEval() *Violation {
	return l.firstViolation("script-src", func(rule engine.SourceList) bool { return hasKeyword(rule, "'unsafe-eval'") })
}

// Inline is a kind of script that stands in a document.
type Inline uint8

// The kinds of Inline.
const (
	ScriptElement Inline = iota
	Handler
	ScriptURL
)

// CheckInline implements https://w3c.github.io/webappsec-csp/#match-element-to-source-list.
func (l List) CheckInline(kind Inline, source string, element Element) *Violation {
	directive := "script-src-elem"
	if kind == Handler {
		directive = "script-src-attr"
	}
	return l.firstViolation(directive, func(rule engine.SourceList) bool {
		strict := hasKeyword(rule, "'strict-dynamic'")
		switch {
		case hasKeyword(rule, "'unsafe-inline'") && !strict && !hasSource(rule, isNonceOrHash):
			return true
		case kind == ScriptElement && (hasNonce(rule, element.Nonce) || strict && !element.FromParser):
			return true
		}
		return (kind == ScriptElement || hasKeyword(rule, "'unsafe-hashes'")) && hasSource(rule, func(expression string) bool {
			algorithm, digest := cutQuoted(expression)
			return digest != "" && sameDigest(digest, digestOf(algorithm, []byte(source)))
		})
	})
}

// Element is what a policy asks of the element behind a script or a sheet.
type Element struct {
	Nonce, Integrity string
	FromParser       bool
}

// Pass has a bit for each policy of a List that allows a request whatever its URL.
type Pass uint64

// PassFor finds the policies that a nonce, a hash or 'strict-dynamic' satisfies.
func (l List) PassFor(directive string, element Element) (pass Pass) {
	for i, p := range l {
		rule, _ := p.rule(directive)
		if hasNonce(rule, element.Nonce) || isForScripts(directive) &&
			(hasHashes(rule, element.Integrity) || !element.FromParser && hasKeyword(rule, "'strict-dynamic'")) {
			pass |= 1 << i
		}
	}
	return pass
}

func isForScripts(directive string) bool {
	return directive == "script-src-elem" || directive == "worker-src"
}

// Rules returns what the URLs of a request must match, and with its first URL, any violation.
func (l List) Rules(directive string, pass Pass, url string) (rules []engine.SourceList, first *Violation) {
	rules = []engine.SourceList{}
	for i, p := range l {
		rule, has := p.rule(directive)
		if !has || pass&(1<<i) != 0 {
			continue
		}
		if isForScripts(directive) && hasKeyword(rule, "'strict-dynamic'") {
			rule.Sources = "'strict-dynamic'" // which sets the hosts aside
		}
		if rules = append(rules, rule); first == nil && !Allows(rule, url, false) {
			first = &Violation{p, directive, rule}
		}
	}
	return rules, first
}

func hasSource(rule engine.SourceList, matches func(expression string) bool) bool {
	for expression := range strings.FieldsSeq(rule.Sources) {
		if matches(expression) {
			return true
		}
	}
	return false
}

func hasKeyword(rule engine.SourceList, keyword string) bool {
	return hasSource(rule, func(expression string) bool { return ascii.EqualFold(expression, keyword) })
}

// cutQuoted splits an expression such as 'nonce-abc' or 'sha256-abc'.
func cutQuoted(expression string) (kind, value string) {
	if len(expression) < 2 || expression[0] != '\'' || expression[len(expression)-1] != '\'' {
		return "", ""
	}
	kind, value, _ = strings.Cut(expression[1:len(expression)-1], "-")
	if strings.ContainsFunc(strings.TrimRight(value, "="), func(r rune) bool {
		return r > 'z' || !ascii.IsAlphanumeric(byte(r)) && !strings.ContainsRune("+/-_", r)
	}) {
		return "", ""
	}
	return ascii.Lower(kind), value
}

func isNonceOrHash(expression string) bool {
	kind, value := cutQuoted(expression)
	return value != "" && (kind == "nonce" || isHashName(kind))
}

func hasNonce(rule engine.SourceList, nonce string) bool {
	return nonce != "" && hasSource(rule, func(expression string) bool {
		kind, value := cutQuoted(expression)
		return kind == "nonce" && value == nonce
	})
}

// hasHashes implements https://w3c.github.io/webappsec-csp/#match-integrity-metadata-to-source-list.
func hasHashes(rule engine.SourceList, integrity string) bool {
	hashes := slices.DeleteFunc(ascii.Fields(integrity), func(hash string) bool {
		algorithm, _, _ := strings.Cut(hash, "-")
		return !isHashName(algorithm)
	})
	return len(hashes) > 0 && !slices.ContainsFunc(hashes, func(hash string) bool {
		hash, _, _ = strings.Cut(hash, "?")
		algorithm, digest, _ := strings.Cut(hash, "-")
		return !hasSource(rule, func(expression string) bool {
			kind, value := cutQuoted(expression)
			return kind == algorithm && sameDigest(value, digest)
		})
	})
}
