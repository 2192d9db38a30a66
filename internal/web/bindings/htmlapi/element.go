package htmlapi

import (
	"cmp"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/bindings/domapi"
	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/css"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
	"wraith/internal/web/js"
	"wraith/internal/web/page"
)

// https://html.spec.whatwg.org/multipage/dom.html#htmlelement
var _ = idl.Interface[*dom.Node]("HTMLElement", "Element", htmlElement).Tags(dom.HTML, strings.Fields(`abbr acronym address article aside b basefont bdi bdo big center cite code dd dfn dt em
	figcaption figure footer header hgroup i kbd main mark nav nobr noembed noframes noscript plaintext rb rp rt rtc ruby
	s samp search section small strike strong sub summary sup tt u var wbr`)...)

func htmlElement() members {
	return members{
		idl.ElementConstructor(domapi.ConstructElement),
		texts("title lang accessKey"),
		flags("inert"),
		keywords("dir", "", "", "ltr rtl auto"),
		keywords("enterKeyHint", "", "", "enter done go next previous search send"),
		keywords("inputMode", "", "", "none text tel url email numeric decimal search"),
		idl.Attribute("hidden", hidden, setHidden),
		toggle("translate", "yes", "no", html.Translates),
		toggle("spellcheck", "true", "false", html.ChecksSpelling),
		toggle("draggable", "true", "false", html.Draggable),
		toggle("autocorrect", "on", "off", html.Autocorrects),
		computed("autocapitalize", html.Autocapitalize),
		computed("writingSuggestions", html.WritingSuggestions),
		idl.Attribute("contentEditable", html.ContentEditable, html.SetContentEditable),
		idl.Getter("isContentEditable", html.IsEditable),
		idl.Attribute("innerText", css.InnerText, html.SetInnerText).Args("nullempty"),
		idl.Attribute("outerText", css.InnerText, html.SetOuterText).Args("nullempty"),
		idl.Method("click", html.Click),
		idl.Method("attachInternals", attachInternals),
		idl.Attribute("popover", func(n *dom.Node) (string, bool) { return html.PopoverMode(n), n.HasAttr("popover") },
			nullableSetter("popover")).Args("nullable"),
		idl.Method("showPopover", func(n *dom.Node, options popoverOptions) error { return html.ShowPopover(n, options.Source) }),
		idl.Method("hidePopover", html.HidePopover),
		idl.Method("togglePopover", togglePopover).Args("optional"),
	}
}

var (
	_ = element("HTMLUnknownElement", "", func() members { return members{idl.ElementConstructor(nil)} })
	_ = idl.Interface[*dom.Node]("MathMLElement", "Element", nil)
)

// https://html.spec.whatwg.org/multipage/dom.html#htmlorsvgelement
var _ = idl.Partial(func() members {
	return members{
		idl.Getter("dataset", func(n *dom.Node) *html.Dataset { return &html.Dataset{Element: n} }).SameObject(),
		texts("nonce"),
		flags("autofocus"),
		idl.Attribute("tabIndex", html.TabIndexProperty, integerSetter("tabindex")),
		idl.Method("focus", func(element *dom.Node, options struct{ PreventScroll bool }) {
			if options.PreventScroll {
				page.Focus(element)
			} else {
				page.FocusAndReveal(element)
			}
		}),
		idl.Method("blur", page.Blur),
	}
}, "HTMLElement", "SVGElement", "MathMLElement")

// https://html.spec.whatwg.org/multipage/webappapis.html#globaleventhandlers
var _ = idl.Partial(func() members {
	return members{idl.Handlers(strings.Fields(html.GlobalEvents)...)}
}, "HTMLElement", "SVGElement", "MathMLElement", "Document", "Window")

// https://html.spec.whatwg.org/multipage/webappapis.html#windoweventhandlers
var _ = idl.Partial(func() members {
	window := func(body dom.EventTarget) dom.EventTarget { return html.HandlerTarget(body.(*dom.Node), "load") }
	return members{idl.HandlersOf(window, strings.Fields(html.WindowEvents+" "+html.ForwardedEvents)...)}
}, "HTMLBodyElement", "HTMLFrameSetElement")

// https://html.spec.whatwg.org/multipage/dom.html#domstringmap
var _ = idl.Interface[*html.Dataset]("DOMStringMap", "", func() members {
	return members{
		idl.Named((*html.Dataset).Names, (*html.Dataset).Get, idl.OverrideBuiltIns),
		idl.NamedSetter((*html.Dataset).Set, ""),
		idl.NamedDeleter((*html.Dataset).Delete),
	}
})

// toggle declares a boolean that stands for one of two keywords.
func toggle(name, on, off string, get func(*dom.Node) bool) idl.Member {
	return idl.Attribute(name, get, func(n *dom.Node, value bool) {
		if value {
			n.SetAttr(name, on)
		} else {
			n.SetAttr(name, off)
		}
	})
}

func hidden(n *dom.Node) any {
	if ascii.EqualFold(n.Attr("hidden"), "until-found") {
		return "until-found"
	}
	return n.HasAttr("hidden")
}

func setHidden(r *idl.Realm, n *dom.Node, value js.Value) error {
	switch text, err := r.JS.ToString(value); {
	case ascii.EqualFold(text, "until-found"):
		n.SetAttr("hidden", "until-found")
	case err != nil:
		return err
	case r.JS.ToBool(value):
		n.SetAttr("hidden", "")
	default:
		n.RemoveAttr("hidden")
	}
	return nil
}

type popoverOptions struct {
	Source *dom.Node `idl:"HTMLElement"`
}

func togglePopover(r *idl.Realm, n *dom.Node, argument js.Value) (bool, error) {
	if !argument.IsObject() && !argument.IsNullish() {
		return html.TogglePopover(n, new(r.JS.ToBool(argument)), nil)
	}
	options, err := idl.Convert[struct {
		Force  *bool
		Source *dom.Node `idl:"HTMLElement"`
	}](r, argument, "")
	if err != nil {
		return false, err
	}
	return html.TogglePopover(n, options.Force, options.Source)
}

// The properties of https://w3c.github.io/aria/#ARIAMixin, without their prefix and suffix.
const (
	ariaTexts = `Atomic AutoComplete BrailleLabel BrailleRoleDescription Busy Checked ColCount ColIndex ColIndexText ColSpan
		Current Description Disabled Expanded HasPopup Hidden Invalid KeyShortcuts Label Level Live Modal MultiLine
		MultiSelectable Orientation Placeholder PosInSet Pressed ReadOnly Relevant Required RoleDescription RowCount
		RowIndex RowIndexText RowSpan Selected SetSize Sort ValueMax ValueMin ValueNow ValueText`
	ariaLists = "Controls DescribedBy Details ErrorMessage FlowTo LabelledBy Owns"
)

// ariaMixin declares the ARIA properties, given how to declare a string, an element and a list of elements.
func ariaMixin(text, one, several func(property, attribute string) idl.Member) idl.Member {
	group := func(names, suffix string, declare func(property, attribute string) idl.Member) idl.Member {
		return each(names, func(name, lower string) idl.Member { return declare("aria"+name+suffix, "aria-"+lower) })
	}
	return idl.Group(text("role", "role"), group(ariaTexts, "", text), group("ActiveDescendant", "Element", one), group(ariaLists, "Elements", several))
}

var _ = idl.Partial(func() members {
	text := func(property, attribute string) idl.Member {
		return idl.Attribute(property, func(n *dom.Node) (string, bool) { return n.LookupAttr(attribute) }, nullableSetter(attribute)).Args("nullable")
	}
	return members{ariaMixin(text, elementReference, elementReferences)}
}, "Element")

// https://html.spec.whatwg.org/multipage/interaction.html#the-toggleevent-interface
var _ = idl.Interface[*dom.Event]("ToggleEvent", "Event", func() members { return members{idl.EventMembers[html.Toggle]()} })

// https://html.spec.whatwg.org/multipage/interaction.html#the-commandevent-interface
var _ = idl.Interface[*dom.Event]("CommandEvent", "Event", func() members { return members{idl.EventMembers[html.Command]()} })

// https://html.spec.whatwg.org/multipage/scripting.html#the-slot-element
var _ = element("HTMLSlotElement", "slot", func() members {
	type options struct{ Flatten bool }
	assigned := func(slot *dom.Node, o options) []*dom.Node {
		if o.Flatten {
			return slot.FlattenedNodes()
		}
		return slot.AssignedNodes()
	}
	return members{
		texts("name"),
		idl.Method("assignedNodes", assigned),
		idl.Method("assignedElements", func(slot *dom.Node, o options) []*dom.Node { return filter(assigned(slot, o), (*dom.Node).IsElement) }),
		idl.Method("assign", func(slot *dom.Node, nodes ...*dom.Node) error {
			if len(filter(nodes, func(n *dom.Node) bool { return n.IsElement() || n.IsText() })) < len(nodes) {
				return dom.Throw("TypeError", "Only elements and text can be assigned to a slot.")
			}
			slot.Assign(nodes...)
			return nil
		}),
	}
})

func filter(nodes []*dom.Node, keep func(*dom.Node) bool) (kept []*dom.Node) {
	for _, node := range nodes {
		if keep(node) {
			kept = append(kept, node)
		}
	}
	return kept
}

// https://html.spec.whatwg.org/multipage/scripting.html#the-template-element
var _ = element("HTMLTemplateElement", "template", func() members {
	return members{
		idl.Getter("content", (*dom.Node).Content),
		keywords("shadowRootMode", "", "", "open closed"),
		flags("shadowRootDelegatesFocus shadowRootClonable shadowRootSerializable"),
	}
})

// https://html.spec.whatwg.org/multipage/scripting.html#the-script-element
var _ = element("HTMLScriptElement", "script", func() members {
	return members{
		urls("src"), texts("type integrity charset event htmlFor=for"), flags("noModule defer"),
		crossOrigin(), referrerPolicy(), fetchPriority(), tokens("blocking", "render"), childText("text"),
		idl.Attribute("async",
			func(n *dom.Node) bool { return html.Script(n).ForceAsync || n.HasAttr("async") },
			func(n *dom.Node, on bool) {
				html.Script(n).ForceAsync = false
				n.SetBoolAttr("async", on)
			}),
		idl.Method("supports", func(kind string) bool { return kind == "classic" || kind == "module" || kind == "importmap" }).Static(),
	}
})

func childText(name string) idl.Member {
	return idl.Attribute(name, (*dom.Node).ChildText, (*dom.Node).SetTextContent)
}

// https://html.spec.whatwg.org/multipage/interactive-elements.html#the-dialog-element
var _ = element("HTMLDialogElement", "dialog", func() members {
	return members{
		flags("open"),
		idl.Attribute("returnValue", html.ReturnValue, html.SetReturnValue),
		computed("closedBy", html.ClosedBy),
		idl.Method("show", html.ShowDialog),
		idl.Method("showModal", html.ShowModal),
		idl.Method("close", html.CloseDialog).Args("optional"),
		idl.Method("requestClose", html.RequestDialogClose).Args("optional"),
	}
})

// https://html.spec.whatwg.org/multipage/semantics.html#the-base-element
var _ = element("HTMLBaseElement", "base", func() members {
	return members{texts("target"), computed("href", func(n *dom.Node) string { return cmp.Or(html.BaseHref(n), n.Attr("href")) }).Args("usv")}
})
