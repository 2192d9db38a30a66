package htmlapi

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"wraith/internal/web/ascii"
	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
	"wraith/internal/web/js"
	"wraith/internal/web/page"
	"wraith/internal/web/weburl"
	"wraith/internal/web/wtf8"
)

// ofWindow makes a getter of a function of the document's window, with what a document without one gives.
func ofWindow[T any](fallback T, get func(*page.Window) T) func(*dom.Node) T {
	return func(document *dom.Node) T {
		if w := page.WindowOf(document); w != nil {
			return get(w)
		}
		return fallback
	}
}

func linksWith(attribute string, names ...string) func(*dom.Node) *dom.Collection {
	return func(document *dom.Node) *dom.Collection {
		return document.Matching(func(n *dom.Node) bool { return html.Keyword(n.HTMLName(), names...) != "" && n.HasAttr(attribute) })
	}
}

// https://html.spec.whatwg.org/multipage/dom.html#the-document-object
var _ = idl.Partial(func() members {
	type window = *page.Window
	return members{
		idl.Attribute("title", html.Title, html.SetTitle),
		idl.Attribute("body", (*dom.Document).Body, html.SetBody).Args("HTMLElement nullable"),
		idl.Getter("head", (*dom.Document).Head),
		idl.Getter("readyState", ofWindow("complete", func(w window) string { return w.ReadyState })),
		idl.Getter("referrer", ofWindow("", func(w window) string { return w.Referrer })),
		idl.Getter("currentScript", ofWindow(nil, func(w window) *dom.Node { return w.CurrentScript })),
		idl.Getter("lastModified", lastModified),
		idl.Attribute("cookie", cookie, setCookie).Args("usv"),
		idl.Attribute("domain", domain, setDomain).Args("usv"),
		idl.Method("hasFocus", ofWindow(false, window.HasFocus)),
		idl.Getter("hidden", ofWindow(true, window.Hidden)),
		idl.Getter("visibilityState", func(document *dom.Node) string {
			if w := page.WindowOf(document); w != nil && !w.Hidden() {
				return "visible"
			}
			return "hidden"
		}),
		idl.Handlers("readystatechange", "visibilitychange"),

		collection("images", descendants("img")), collection("forms", descendants("form")),
		collection("scripts", descendants("script")), collection("embeds", descendants("embed")),
		collection("links", linksWith("href", "a", "area")), collection("anchors", linksWith("name", "a")),
		collection("applets", func(*dom.Node) *dom.Collection { return dom.StaticCollection(nil) }),
		idl.Getter("plugins", func(r *idl.Realm, document *dom.Node) (js.Value, error) { return r.JS.Get(r.Node(document), "embeds") }),
		idl.Method("getElementsByName", func(document *dom.Node, name string) *dom.Collection {
			return document.Filtered(dom.Filter{Kind: "name", Argument: name, Attribute: "name", Matches: func(n *dom.Node) bool {
				value, present := n.LookupAttr("name")
				return present && value == name && n.Namespace() == dom.HTML
			}})
		}),

		idl.Method("open", openDocument),
		idl.Method("close", func(d *dom.Document) error { return writerOf(d).CloseDocument() }),
		idl.Method("write", func(d *dom.Document, parts ...string) error { return writerOf(d).Write(wtf8.Concat(parts...)) }),
		idl.Method("writeln", func(d *dom.Document, parts ...string) error { return writerOf(d).Write(wtf8.Concat(parts...) + "\n") }),

		idl.Attribute("dir", func(d *dom.Document) string {
			return html.Keyword(attributeOf(d.Element(), "html", "dir"), "ltr", "rtl", "auto")
		}, func(d *dom.Document, value string) { setAttributeOf(d.Element(), "html", "dir", value) }),
		each("fgColor=text linkColor=link vlinkColor=vlink alinkColor=alink bgColor", func(property, attribute string) idl.Member {
			return idl.Attribute(property,
				func(d *dom.Document) string { return attributeOf(d.Body(), "body", attribute) },
				func(d *dom.Document, value string) { setAttributeOf(d.Body(), "body", attribute, value) }).Args("nullempty")
		}),
		// The standard has these do nothing.
		each("clear captureEvents releaseEvents", func(name, _ string) idl.Member { return idl.Method(name, func(*dom.Node) {}) }),
	}
}, "Document")

var _ = idl.Partial(func() members { return members{idl.Getter("activeElement", page.ActiveElement)} }, "Document", "ShadowRoot")

// https://html.spec.whatwg.org/multipage/dom.html#dom-document-nameditem
var _ = idl.Partial(func() members {
	return members{idl.Named(func(n *dom.Node) []string { return html.DocumentNames(n.Document()) }, namedItem, idl.OverrideBuiltIns)}
}, "HTMLDocument")

// namedItems is the several elements that share a name on a document.
type namedItems struct{ elements *dom.Collection }

var _ = idl.Converter(func(r *idl.Realm, items namedItems) js.Value { return r.ValueAs("HTMLCollection", items.elements) })

func namedItem(document *dom.Node, name string) (any, bool) {
	items := html.DocumentNamedItems(document.Document(), name)
	switch {
	case items == nil:
		return nil, false
	case items.Length() > 1:
		return namedItems{items}, true
	case items.Item(0).Is("iframe") && page.ContentFrame(items.Item(0)) != nil:
		return page.ContentFrame(items.Item(0)), true
	}
	return items.Item(0), true
}

// attributeOf reads an attribute of an element, if that is there and has a name.
func attributeOf(element *dom.Node, name, attribute string) string {
	if element.Is(name) {
		return element.Attr(attribute)
	}
	return ""
}

func setAttributeOf(element *dom.Node, name, attribute, value string) {
	if element.Is(name) {
		element.SetAttr(attribute, value)
	}
}

func lastModified(r *idl.Realm, document *dom.Node) (string, error) {
	modified, err := http.ParseTime(ofWindow("", func(w *page.Window) string { return w.LastModified })(document))
	if err != nil {
		modified = r.Scope.Loop.Now()
	}
	zone, err := time.LoadLocation(cmp.Or(r.Settings.TimeZone, "Local"))
	if err != nil {
		return "", err
	}
	return modified.In(zone).Format("01/02/2006 15:04:05"), nil
}

// cookieWindow returns nil for a document that has no cookies.
func cookieWindow(document *dom.Node) (*page.Window, error) {
	w := page.WindowOf(document)
	if w != nil && w.Origin == weburl.OpaqueOrigin && weburl.IsHTTP(w.URL()) {
		return nil, dom.Throw("SecurityError", "The document is sandboxed and lacks the 'allow-same-origin' flag.")
	}
	return w, nil
}

func cookie(document *dom.Node) (string, error) {
	w, err := cookieWindow(document)
	if w == nil {
		return "", err
	}
	return w.Cookie(), nil
}

func setCookie(document *dom.Node, value string) error {
	w, err := cookieWindow(document)
	if w != nil {
		w.SetCookie(value)
	}
	return err
}

func domain(r *idl.Realm, document *dom.Node) string {
	w := page.WindowOf(document)
	if w == nil {
		w = r.Global.(*page.Window)
	}
	if w.Origin == weburl.OpaqueOrigin {
		return ""
	}
	_, hostname := weburl.SplitOrigin(w.Origin)
	return hostname
}

// setDomain checks the value and then drops it, as the standard says for an origin-keyed agent cluster.
func setDomain(r *idl.Realm, document *dom.Node, value string) error {
	w, hostname := page.WindowOf(document), domain(r, document)
	if value = ascii.Lower(value); w == nil || w.Sandboxed() || hostname == "" ||
		value != hostname && (!strings.HasSuffix(hostname, "."+value) || len(value) < len(siteHost(w))) {
		return dom.Throw("SecurityError", "'%s' is not a suffix of '%s'.", value, hostname)
	}
	return nil
}

func siteHost(w *page.Window) string {
	_, hostname := weburl.SplitOrigin(weburl.Site(w.Origin))
	return hostname
}

// documentWriter is https://html.spec.whatwg.org/multipage/dynamic-markup-insertion.html#dynamic-markup-insertion.
type documentWriter interface {
	OpenDocument() error
	Write(markup string) error
	CloseDocument() error
}

func writerOf(document *dom.Document) documentWriter {
	if w := page.WindowOf(document.Node); w != nil && w.Active() {
		return w
	}
	return html.WriterOf(document)
}

func openDocument(r *idl.Realm, document *dom.Node, call *js.Call) (js.Value, error) {
	if call.Len() < 3 {
		return r.Node(document), writerOf(document.Document()).OpenDocument()
	}
	w := page.WindowOf(document)
	if w == nil || !w.Active() {
		return js.Undefined, dom.Throw("InvalidAccessError", "The document has no window.")
	}
	return r.JS.Invoke(r.Value(w), "open", call.Args(0)...)
}
