package htmlapi

import (
	"cmp"

	"wraith/internal/web/ascii"
	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/dom"
	"wraith/internal/web/fileapi"
	"wraith/internal/web/html"
	"wraith/internal/web/js"
)

// https://html.spec.whatwg.org/multipage/forms.html#the-form-element
var _ = element("HTMLFormElement", "form", func() members {
	length := func(form *dom.Node) int { return html.FormElements(form).Length() }
	return members{
		texts("acceptCharset=accept-charset name target rel"), flags("noValidate"), linkRelations(),
		action("action"), keywords("autocomplete", "on", "on", "off"), keywords("method", "get", "get", "post dialog"),
		encoding("enctype", html.URLEncoded), encoding("encoding=enctype", html.URLEncoded),
		idl.Getter("elements", html.FormElements).Returns("HTMLFormControlsCollection").SameObject(),
		idl.Getter("length", length),
		idl.Indexed(length, func(form *dom.Node, index int) *dom.Node { return html.FormElements(form).Item(index) }),
		idl.Named(html.FormNames, func(form *dom.Node, name string) (any, bool) {
			return oneOrRadioList(form, func() []*dom.Node { return html.FormNamedItems(form, name) })
		}, idl.OverrideBuiltIns|idl.Unenumerable),
		idl.Method("submit", html.Submit),
		idl.Method("requestSubmit", html.RequestSubmit).Args("HTMLElement optional nullable"),
		idl.Method("reset", html.Reset),
		idl.Method("checkValidity", html.CheckValidity),
		idl.Method("reportValidity", html.ReportValidity),
	}
})

func action(name string) idl.Member {
	attribute := ascii.Lower(name)
	return computed(name, func(n *dom.Node) string {
		if n.Attr(attribute) == "" {
			return n.Document().URL.Href(false)
		}
		return resolved(n, attribute)
	}).Args("usv")
}

func encoding(name, missing string) idl.Member {
	return keywords(name, missing, html.URLEncoded, html.Multipart+" "+html.TextPlain)
}

// radioList is the controls of a form that share a name.
type radioList struct{ controls *dom.Collection }

var _ = idl.Converter(func(r *idl.Realm, list radioList) js.Value { return r.ValueAs("RadioNodeList", list.controls) })

func oneOrRadioList(form *dom.Node, find func() []*dom.Node) (any, bool) {
	switch found := find(); len(found) {
	case 0:
		return nil, false
	case 1:
		return found[0], true
	}
	return radioList{dom.ListedCollection(form, find)}, true
}

// https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#the-htmlformcontrolscollection-interface
var _ = idl.Interface[*dom.Collection]("HTMLFormControlsCollection", "HTMLCollection", func() members {
	namedItem := func(controls *dom.Collection, name string) (any, bool) {
		return oneOrRadioList(controls.Root, func() []*dom.Node { return html.FormElementsNamed(controls.Root, name) })
	}
	return members{idl.Method("namedItem", namedItem), idl.Named((*dom.Collection).Names, namedItem, idl.Unenumerable)}
})

var _ = idl.Interface[*dom.Collection]("RadioNodeList", "NodeList", func() members {
	first := func(list *dom.Collection, matches func(*dom.Node) bool) *dom.Node {
		return cmp.Or(filter(list.Nodes(), func(n *dom.Node) bool { return html.InputType(n) == "radio" && matches(n) })...)
	}
	return members{idl.Attribute("value",
		func(list *dom.Collection) string {
			if radio := first(list, html.Checked); radio != nil {
				return html.Value(radio)
			}
			return ""
		},
		func(list *dom.Collection, value string) {
			if radio := first(list, func(n *dom.Node) bool { return html.Value(n) == value }); radio != nil {
				html.SetChecked(radio, true)
			}
		})}
})

var _ = idl.Interface[*dom.Event]("SubmitEvent", "Event", func() members { return members{idl.EventMembers[html.Submission]()} })

var _ = idl.Interface[*dom.Event]("FormDataEvent", "Event", func() members {
	type dictionary struct {
		idl.EventInit
		FormData *fileapi.FormData `idl:"FormData required"`
	}
	return members{
		idl.Constructor(func(eventType string, init dictionary) *dom.Event { return init.NewEvent(eventType, init.FormData) }),
		idl.Getter("formData", func(e *dom.Event) any { return e.Data }).SameObject(),
	}
})

// https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#the-constraint-validation-api
var _ = idl.Partial(func() members {
	return members{
		texts("name"),
		idl.Getter("form", html.FormOwner),
		idl.Getter("willValidate", html.WillValidate),
		idl.Getter("validity", func(n *dom.Node) *validityState { return &validityState{control: n} }).SameObject(),
		idl.Getter("validationMessage", html.ValidationMessage),
		idl.Method("checkValidity", html.CheckValidity),
		idl.Method("reportValidity", html.ReportValidity),
		idl.Method("setCustomValidity", html.SetCustomValidity),
	}
}, "HTMLButtonElement", "HTMLFieldSetElement", "HTMLInputElement", "HTMLObjectElement", "HTMLOutputElement", "HTMLSelectElement", "HTMLTextAreaElement")

var _ = idl.Partial(func() members { return members{idl.Getter("labels", html.Labels)} },
	"HTMLButtonElement", "HTMLInputElement", "HTMLMeterElement", "HTMLOutputElement", "HTMLProgressElement", "HTMLSelectElement", "HTMLTextAreaElement")

type validityState struct {
	control *dom.Node
	Wrapper any
}

// validityFlags are the names of the bits of html.Validity, in order.
var validityFlags = [...]string{
	"customError", "badInput", "valueMissing", "typeMismatch", "patternMismatch", "tooLong", "tooShort",
	"rangeUnderflow", "rangeOverflow", "stepMismatch",
}

var _ = idl.Interface[*validityState]("ValidityState", "", func() members {
	table := members{idl.Getter("valid", func(s *validityState) bool { return html.ValidityOf(s.control) == 0 })}
	for bit, name := range validityFlags {
		table = append(table, idl.Getter(name, func(s *validityState) bool { return html.ValidityOf(s.control)&(1<<bit) != 0 }))
	}
	return table
})

// localNameAsType declares the type of a control that has only one.
func localNameAsType() idl.Member { return idl.Getter("type", (*dom.Node).LocalName) }

// formOf declares the form of an element that stands for a control, which may be nil.
func formOf(control func(*dom.Node) *dom.Node) idl.Member {
	return idl.Getter("form", func(n *dom.Node) *dom.Node {
		if n = control(n); n != nil {
			return html.FormOwner(n)
		}
		return nil
	})
}

// https://html.spec.whatwg.org/multipage/form-elements.html
var (
	_ = element("HTMLLabelElement", "label", func() members {
		return members{texts("htmlFor=for"), idl.Getter("control", html.LabeledControl), formOf(html.LabeledControl)}
	})
	_ = element("HTMLFieldSetElement", "fieldset", func() members {
		return members{flags("disabled"), localNameAsType(), collection("elements", html.FieldsetElements)}
	})
	_ = element("HTMLLegendElement", "legend", func() members {
		return members{texts("align"), formOf(func(legend *dom.Node) *dom.Node {
			return cmp.Or(filter([]*dom.Node{legend.Parent()}, func(parent *dom.Node) bool { return parent.Is("fieldset") })...)
		})}
	})
	_ = element("HTMLButtonElement", "button", func() members {
		return members{
			texts("value"), computed("type", html.ButtonType), computed("command", html.ButtonCommand),
			elementReference("commandForElement", "commandfor"),
		}
	})
	_ = element("HTMLOutputElement", "output", func() members {
		return members{
			tokens("htmlFor=for"), localNameAsType(), idl.Attribute("value", html.Value, html.SetValue),
			idl.Attribute("defaultValue", html.OutputDefault, html.SetOutputDefault),
		}
	})
	_ = element("HTMLProgressElement", "progress", func() members {
		return members{
			double("value", func(n *dom.Node) float64 { return html.ProgressOf(n).Value }),
			idl.Attribute("max", func(n *dom.Node) float64 { return html.ProgressOf(n).Max }, func(n *dom.Node, most float64) {
				if most > 0 {
					n.SetAttr("max", html.FormatFloat(most))
				}
			}),
			idl.Getter("position", func(n *dom.Node) float64 { return html.ProgressOf(n).Position }),
		}
	})
	_ = element("HTMLMeterElement", "meter", func() members {
		return members{
			double("value", func(n *dom.Node) float64 { return html.MeterOf(n).Value }),
			double("min", func(n *dom.Node) float64 { return html.MeterOf(n).Min }),
			double("max", func(n *dom.Node) float64 { return html.MeterOf(n).Max }),
			double("low", func(n *dom.Node) float64 { return html.MeterOf(n).Low }),
			double("high", func(n *dom.Node) float64 { return html.MeterOf(n).High }),
			double("optimum", func(n *dom.Node) float64 { return html.MeterOf(n).Optimum }),
		}
	})
)

// What buttons and inputs share as submitters and as invokers of popovers.
var _ = idl.Partial(func() members {
	return members{
		flags("disabled formNoValidate"), texts("formTarget"), action("formAction"), encoding("formEnctype", ""),
		keywords("formMethod", "", "get", "post dialog"),
		elementReference("popoverTargetElement", "popovertarget"), keywords("popoverTargetAction", "toggle", "toggle", "show hide"),
	}
}, "HTMLButtonElement", "HTMLInputElement")
