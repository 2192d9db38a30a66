package css

import (
	"strings"
	"testing"

	"wraith/internal/web/css/property"
	"wraith/internal/web/css/selector"
	"wraith/internal/web/css/sheet"
)

const fuzzBody = `<div id=a class="x y" title=3 lang=en><p>b<input checked></p><ul><li></li><li part=p></li></ul></div>`

// FuzzSheet parses a sheet, serializes it, and resolves every property with it.
func FuzzSheet(f *testing.F) {
	for _, seed := range []string{
		`@import url(a.css) layer(x) supports(top: 0) print; @namespace s "u"; s|a, p:not(.x) > * { top: calc(1px + 2% * 3) !important }`,
		`@media (1px < width <= 9in) and (hover) { .x { & p { font: italic 2em/1.5 a, serif; --v: {a} } color: var(--v, red) } }`,
		`@keyframes k { from, 50% { opacity: 0 } to { transform: rotate(1turn) } } p { animation: k 1s forwards; transition: all 1s }`,
		`#a { background: linear-gradient(to top, red 0 1px, color-mix(in oklch, red, blue)), url(a) 1px 2px / cover; grid: "a b" 1fr / auto }`,
		`@container n (width > 1px) { p { inset: 1cqw } } @scope (.x) to (ul) { p { border: thin solid } } @layer a.b, c;`,
		`@property --p { syntax: "<length>+"; inherits: true; initial-value: 1px } p::before { content: attr(title) counter(a); box-shadow: 0 0 red inset }`,
		`@font-face { font-family: a; src: url(b) format("woff") } @page a:first { size: a4; @top-left { top: 0 } } p { color: rgb(from red r g b / 50%) }`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, rule := range sheet.Editable(text, false).Rules {
			if rule.Kind != sheet.NestedDeclarations && rule.String() == "" {
				t.Errorf("a rule of %q has no text", text)
			}
		}
		doc := open("<!doctype html><style>"+strings.ReplaceAll(text, "</", "")+"</style>"+fuzzBody, nil)
		for element := range doc.Node.Elements() {
			Visibility(element)
			Generated(element)
			style := StyleOf(element, Self)
			for p := range style.Declared() {
				if len(style.Resolved(p)) == 0 {
					t.Errorf("%s has no value with %q", p.Name, text)
				}
			}
		}
	})
}

// FuzzValue gives a value to every property. What one accepts, it must accept again as serialized.
func FuzzValue(f *testing.F) {
	for _, seed := range []string{"1px solid red", "min(1px, 2em) / 3", "url(a) no-repeat left 1px top", "a 1s ease-in, b", `"a" [b] repeat(2, 1fr)`, "1000000", "99999999999"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, p := range property.All() {
			list := property.Declarations(p.Parse(text, false))
			if serialized := list.Get(p.Name); serialized != "" && p.Parse(serialized, false) == nil {
				t.Errorf("%s: %q serializes as %q, which is invalid", p.Name, text, serialized)
			}
		}
	})
}

// FuzzSelector checks that a selector matches as its serialization does.
func FuzzSelector(f *testing.F) {
	for _, seed := range []string{
		`div#a.x[title^="3" i] > p + ul li:nth-child(2n+1 of [part])`, `:is(p, ul):has(> input:checked, ~ *):not(:lang(de))`,
		`*|li:last-of-type::before, :host(.x) ::slotted(p), ::part(p):hover`, `.\31 \ a:dir(ltr):where()`,
	} {
		f.Add(seed)
	}
	doc := open("<!doctype html>"+fuzzBody, nil)
	f.Fuzz(func(t *testing.T, text string) {
		list, ok := selector.Parse(text, selector.Context{})
		if !ok {
			return
		}
		found, _ := selector.QueryAll(doc.Node, text)
		if again, err := selector.QueryAll(doc.Node, list.String()); err != nil || len(again) != len(found) {
			t.Errorf("%q finds %d, but as %q it finds %d (%v)", text, len(found), list, len(again), err)
		}
	})
}
