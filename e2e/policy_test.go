package e2e

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"wraith/internal/testkit"
)

func hashOf(source string) string {
	return "sha256-" + base64.StdEncoding.EncodeToString(new(sha256.Sum256([]byte(source)))[:])
}

// policyProbe tries every way to run a script or reach another origin, and notes those that work.
const policyProbe = `<script nonce=yes>
ran = new Set; note = name => ran.add(name); onmessage = event => note(event.data)
document.addEventListener('securitypolicyviolation', event => event.blockedURI == 'inline' && note('told'))</script>
<base href=$OTHER/>
<script>note('inline')</script><script>note('hashed')</script><script nonce=no>note('guessed')</script>
<script nonce=yes title="<script">note('dangling')</script>
<script src=$SELF/self.js></script><script src=$OTHER/other.js></script><script src=$SELF/away></script>
<script nonce=yes type=module src=$OTHER/module.js></script><script src=$OTHER/pinned.js crossorigin integrity=PINNED></script>
<button id=b onclick="note('handler')"></button><a id=a href="javascript:void note('url')"></a>
<iframe srcdoc="<script>parent.note('srcdoc')</script>"></iframe><iframe src=$OTHER/frame.html></iframe>
<iframe name=sink></iframe><form id=f target=sink action=$SELF/form.html></form>
<script nonce=yes>
const attempt = async (name, steps) => { try { await steps(); note(name) } catch {} }
if (document.baseURI != location.href) note('base')
b.click(); a.click(); f.submit()
attempt('eval', () => eval('1')); attempt('function', () => Function('1')); setTimeout("note('timer')")
attempt('fetch', () => fetch('$SELF/echo')); attempt('cors', () => fetch('$OTHER/echo'))
attempt('import', () => import('$OTHER/empty.js'))
attempt('worker', () => new Promise((resolve, reject) =>
  Object.assign(new Worker(URL.createObjectURL(new Blob(['postMessage(1)']))), {onmessage: resolve, onerror: reject})))
document.head.append(Object.assign(document.createElement('script'), {src: '$OTHER/added.js'}))
</script>`

func TestContentSecurityPolicy(t *testing.T) {
	const pinned = "note('pinned')\n"
	policies := []struct{ policy, allows string }{
		{"img-src 'none'", "added away base cors dangling eval fetch form frame function guessed handler hashed import imported inline other pinned self srcdoc timer url worker"},
		{"default-src 'self' 'nonce-yes' 'unsafe-inline'; base-uri 'self'", "fetch form import imported self told"},
		{"script-src 'nonce-yes' 'strict-dynamic' 'self'; form-action 'none'; connect-src $OTHER", "added base cors frame import imported told worker"},
		{fmt.Sprintf("script-src 'nonce-yes' 'unsafe-eval' 'unsafe-hashes' '%s' '%s' '%s'; frame-src 'self'", hashOf("note('hashed')"), hashOf("note('handler')"), hashOf(pinned)),
			"base cors eval fetch form function handler hashed import imported pinned timer told"},
		{"script-src 'unsafe-inline' $SELF/self.js $SELF/away, default-src * 'unsafe-inline'", "base cors dangling fetch form frame guessed handler hashed inline self srcdoc url"},
	}
	const script = "HTTP 200\nContent-Type: text/javascript\nAccess-Control-Allow-Origin: *\n\n"
	archive := "-- away --\nHTTP 302\nLocation: $OTHER/away.js\n\n-- module.js --\n" + script + "import './imported.js'\n-- empty.js --\n" + script + "0\n"
	for name := range strings.FieldsSeq("self other away pinned added imported") {
		archive += fmt.Sprintf("-- %s.js --\n%snote('%[1]s')\n", name, script)
	}
	for name := range strings.FieldsSeq("frame form") {
		archive += fmt.Sprintf("-- %s.html --\n<script>parent.postMessage('%[1]s', '*')</script>\n", name)
	}
	probe := strings.Replace(policyProbe, "PINNED", hashOf(pinned), 1)
	for i, p := range policies {
		archive += fmt.Sprintf("-- header%d --\nHTTP 200\nContent-Type: text/html\nContent-Security-Policy: %s\n\n%s\n", i, p.policy, probe)
		archive += fmt.Sprintf("-- meta%d.html --\n<meta http-equiv=Content-Security-Policy content=%q>%s\n", i, p.policy, probe)
	}
	testkit.OnEngines(t, testkit.ScriptEngines, func(t *testing.T, engine string) {
		c, site := testkit.Serve(t, engine), testkit.NewSite(t, archive)
		for i, p := range policies {
			for _, path := range []string{"/header%d", "/meta%d.html"} {
				c.Open(site.URL + fmt.Sprintf(path, i))
				// Under load, Chrome's frames and workers may answer after the page has settled.
				code := fmt.Sprintf(`eval('1'); for (let i = 0; i < 200 && ran.size < %d; i++) await new Promise(go => setTimeout(go, 25))
					;[...ran].sort().join(' ')`, len(strings.Fields(p.allows)))
				if got := evaluate(c, code); got != p.allows {
					t.Errorf(path+": %s allowed\n%s, not\n%s", i, p.policy, got, p.allows)
				}
			}
		}
	})
}

func TestAnImportHasTheNonceOfItsScript(t *testing.T) {
	const script = "HTTP 200\nContent-Type: text/javascript\nAccess-Control-Allow-Origin: *\n\n"
	onPage(t, `
-- index.html --
<meta http-equiv=Content-Security-Policy content="script-src 'self' 'nonce-yes'">
<script nonce=yes src=with.js></script><script src=without.js></script>
-- with.js --
first = import('$OTHER/a.js').then(a => a.next())
-- without.js --
second = import('$OTHER/c.js')
-- a.js --
`+script+"export const next = () => import('./b.js')\n-- b.js --\n"+script+"0\n-- c.js --\n"+script+"0\n", func(t *testing.T, c *testkit.Client) {
		testkit.Has(t, evaluate(c, "(await Promise.allSettled([first, second])).map(each => each.status).join()"), "fulfilled,rejected")
	})
}
