package tools_test

import (
	"testing"

	. "wraith/internal/testkit"
)

func TestTypingIntoEditors(t *testing.T) {
	OnEngines(t, ScriptEngines, func(t *testing.T, engine string) {
		c, _ := Visit(t, engine, `<iframe srcdoc="<body contenteditable aria-label=Framed><p><br></p></body>"></iframe>
			<div contenteditable aria-label=Plain id=plain><p>Old <b>text</b></p></div>`)
		Has(t, c.Call("browse_type", Args{"ref_id": c.Ref("Framed"), "text": "Ahoy"}), "Ahoy")
		c.Click("Plain")
		c.Click("Framed")
		Has(t, c.Call("browse_type", Args{"text": "!"}), `Typed into @e1 textbox "Framed"`)
		c.Fill("Plain", "New")
		Has(t, c.Call("browse_eval_js", Args{"code": "[plain.textContent]"}), `["New"]`)
		c.Fill("Plain", "")
		Has(t, c.Call("browse_eval_js", Args{"code": "[plain.textContent]"}), `[""]`)
	})
}
