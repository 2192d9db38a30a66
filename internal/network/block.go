package network

import (
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/csp"
	"wraith/internal/web/mimetype"
	"wraith/internal/web/weburl"
)

// applyPolicy upgrades the current URL if it is that of a secure page's image or the page's Content-Security-Policy
// asks for that, and then holds it against that policy.
func (f *fetch) applyPolicy() error {
	if f.url.Scheme() == "http" && (f.Upgrade || f.Destination == "image" && f.Mode != "cors" && f.isMixedContent()) {
		if upgraded, err := weburl.Parse(csp.Upgraded(f.url.String()), nil); err == nil {
			f.moveTo(upgraded)
		}
	}
	if len(f.Sources) == 0 {
		return nil
	}
	return csp.Check(f.Sources, f.url.String(), f.redirects > 0)
}

func (f *fetch) isMixedContent() bool {
	securePage := strings.HasPrefix(f.Origin, "https:") || strings.HasPrefix(f.TopOrigin, "https:")
	return securePage && !f.topLevel() && !isTrustworthy(f.url)
}

// checkMixedContent implements https://w3c.github.io/webappsec-mixed-content/#should-block-fetch.
func (f *fetch) checkMixedContent() error {
	if !f.isMixedContent() {
		return nil
	}
	return engine.ErrBlocked.With("mixed content: an https page may not load %s", f.where())
}

// checkResourcePolicy implements https://fetch.spec.whatwg.org/#cross-origin-resource-policy-check.
func (f *fetch) checkResourcePolicy(header engine.Header) error {
	policy := header.Get("Cross-Origin-Resource-Policy")
	if policy == "same-origin" && !f.sameOrigin() || policy == "same-site" && !sameSite(f.Origin, f.origin) {
		return engine.ErrBlocked.With("%s forbids its use by %s (Cross-Origin-Resource-Policy: %s)", f.where(), f.Origin, policy)
	}
	return nil
}

// checkType implements https://fetch.spec.whatwg.org/#should-response-to-request-be-blocked-due-to-mime-type?
// and the same for nosniff.
func (f *fetch) checkType(response *Response) error {
	isScript := f.Destination == "script" || f.Destination == "worker"
	if !isScript && f.Destination != "style" || response.Status >= 400 {
		return nil
	}
	parsed, _ := mimetype.Extract(response.Header["Content-Type"])
	options := splitList(response.Header["X-Content-Type-Options"])
	noSniff := len(options) > 0 && strings.EqualFold(options[0], "nosniff")
	blocked := noSniff && parsed.Essence != "text/css"
	if isScript {
		kind, _, _ := strings.Cut(parsed.Essence, "/")
		blocked = noSniff && !parsed.IsJavaScript() || kind == "audio" || kind == "image" || kind == "video" || parsed.Essence == "text/csv"
	}
	if blocked {
		return engine.ErrBlocked.With("%s has the type %q, which is refused for a %s", f.where(), parsed.Essence, f.Destination)
	}
	return nil
}

// checkFraming holds a frame's parent and top-level document against the frame-ancestors directive
// or, without one, against X-Frame-Options.
func (f *fetch) checkFraming(header engine.Header) error {
	if !f.navigates() || f.topLevel() || f.byAgent() {
		return nil
	}
	var policies [][]string
	for _, policy := range splitList(header["Content-Security-Policy"]) {
		for directive := range strings.SplitSeq(strings.ToLower(policy), ";") {
			if words := strings.Fields(directive); len(words) > 0 && words[0] == "frame-ancestors" {
				policies = append(policies, words[1:])
				break
			}
		}
	}
	rule := "frame-ancestors"
	if len(policies) == 0 {
		rule = "X-Frame-Options"
		for _, option := range splitList(header[rule]) {
			switch strings.ToLower(option) {
			case "deny":
				policies = append(policies, nil)
			case "sameorigin":
				policies = append(policies, []string{"'self'"})
			}
		}
	}
	for _, sources := range policies {
		for _, ancestor := range [...]string{f.Origin, f.TopOrigin} {
			// A frame that follows its own link is its requester, and not its ancestor.
			navigatesItself := ancestor == f.origin && ancestor != f.TopOrigin
			if !navigatesItself && !csp.Allows(engine.SourceList{Sources: strings.Join(sources, " "), Self: f.origin}, ancestor, true) {
				return engine.ErrBlocked.With("%s refuses to be shown in a frame of %s (%s); open it in the tab instead", f.where(), ancestor, rule)
			}
		}
	}
	return nil
}
