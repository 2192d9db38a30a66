package tools_test

import (
	"testing"

	. "wraith/internal/testkit"
)

// codeEditor keeps its text and its caret to itself, and indents what is typed.
const codeEditor = `<textarea id=keys aria-label=Code spellcheck=false autocapitalize=off style="width: 1px; height: 1px">ol</textarea><pre id=shown>old</pre>
	<script>
	let from = 0, to = 0
	const put = text => { shown.textContent = shown.textContent.slice(0, from) + text + shown.textContent.slice(to); from = to = from + text.length }
	keys.onkeydown = e => {
		if (e.ctrlKey && e.key === 'a') from = 0, to = shown.textContent.length
		else if (e.key === 'ArrowRight') from = to
		else if (e.key === 'Delete') put('')
		else return
		e.preventDefault()
	}
	keys.onbeforeinput = e => { e.preventDefault(); put(e.data.replaceAll('\n', '\n  ')) }
	keys.onpaste = e => { e.preventDefault(); put(e.clipboardData.getData('text/plain')) }
	</script>`

func TestWidgetsThatKeepTheirValueInAScript(t *testing.T) {
	OnEngines(t, ScriptEngines, func(t *testing.T, engine string) {
		c, _ := Visit(t, engine, codeEditor+`
			<div role=slider tabindex=0 aria-label=Depth aria-valuenow=0 onkeydown="event.preventDefault();
				this.ariaValueNow = Math.min(50, +this.ariaValueNow + { PageUp: 10, PageDown: -10, ArrowUp: 1, ArrowDown: -1, ArrowRight: 1 }[event.key])">o</div>
			<div role=combobox onmousedown="quays.hidden = false"><input role=combobox aria-label=Quay aria-controls=quays style="pointer-events: none"></div>
			<div role=listbox id=quays hidden><div role=option onclick="quays.textContent = 'Moored'">South</div></div>`)
		holds := func(want string) {
			t.Helper()
			Has(t, c.Call("browse_eval_js", Args{"code": "[shown.textContent]"}), want)
		}
		c.Call("browse_type", Args{"ref_id": c.Ref("Code"), "text": "er"})
		holds(`["older"]`)
		c.Fill("Code", "a\nb")
		holds(`["a\nb"]`)
		c.Fill("Code", "")
		holds(`[""]`)

		Has(t, c.Fill("Depth", "27"), `= "27"`)
		Has(t, c.Refused("browse_fill", Args{"ref_id": c.Ref("Depth"), "text": "70"}), "does not go to 70, and now stands at 50")
		Has(t, c.Call("browse_select", Args{"ref_id": c.Ref("Quay"), "value": "South"}), "Moored")
	})
}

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
