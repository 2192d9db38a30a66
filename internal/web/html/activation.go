package html

import (
	"cmp"
	"slices"

	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
	"wraith/internal/web/weburl"
)

// Click is element.click.
func Click(element *dom.Node) { simulateClick(element, false) }

// ClickAsUser fires the click that Enter or the space bar stands for.
func ClickAsUser(element *dom.Node) { simulateClick(element, true) }

// simulateClick fires the click that a script, a label or a key stands for.
func simulateClick(element *dom.Node, trusted bool) {
	state := stateOf(element.Document())
	if isSubmittable(element) && Disabled(element) || slices.Contains(state.clicking, element) {
		return
	}
	state.clicking = append(state.clicking, element)
	dom.Dispatch(element, &dom.Event{
		Type: "click", Interface: "PointerEvent", Bubbles: true, Cancelable: true, Composed: true, Trusted: trusted,
		UI: &dom.UIEvent{View: element.Document().Window, PointerID: -1},
	})
	state.clicking = without(state.clicking, element)
}

// LinkAddress returns the href of an <a> or <area> of HTML, or an <a> of SVG, as it is written.
func LinkAddress(element *dom.Node) (href string, isLink bool) {
	if isSVG(element, "a") && !element.HasAttr("href") {
		return element.GetAttributeNS(dom.XLinkNamespace, "href")
	}
	if element.Is("a") || element.Is("area") || isSVG(element, "a") {
		return element.LookupAttr("href")
	}
	return "", false
}

// https://html.spec.whatwg.org/multipage/links.html#following-hyperlinks-2
func activateLink(link *dom.Node, click *dom.Event) {
	href, isLink := LinkAddress(link)
	host := hostOf(link)
	if !isLink || host == nil || IsEditable(link) || link.Is("area") && !link.IsConnected() {
		return
	}
	url, err := ParseURL(link.Document(), href)
	if err != nil {
		return
	}
	target := link.Attr("target")
	if ui := click.UI; ui != nil && (ui.CtrlKey || ui.MetaKey || ui.ShiftKey) {
		target = "_blank"
	}
	navigation := newNavigation(link, url, target)
	navigation.ReferrerPolicy = ascii.Lower(link.Attr("referrerpolicy"))
	navigation.DownloadName, navigation.Download = link.LookupAttr("download")
	host.Navigate(navigation)
}

func newNavigation(source *dom.Node, url *weburl.URL, target string) Navigation {
	rel := source.Attr("rel")
	if target == "" {
		target = baseAttribute(source.Document(), "target")
	}
	noReferrer := HasKeyword(rel, "noreferrer")
	return Navigation{
		Source: source, URL: url, Target: target, NoReferrer: noReferrer,
		NoOpener: noReferrer || HasKeyword(rel, "noopener") || ascii.EqualFold(target, "_blank") && !HasKeyword(rel, "opener"),
	}
}

// https://html.spec.whatwg.org/multipage/dom.html#interactive-content
func isInteractive(element *dom.Node) bool {
	switch element.HTMLName() {
	case "button", "details", "embed", "iframe", "label", "select", "textarea":
		return true
	case "a":
		return element.HasAttr("href")
	case "audio", "video":
		return element.HasAttr("controls")
	case "img":
		return element.HasAttr("usemap")
	}
	return element.Is("input") && InputType(element) != "hidden"
}

// clickedThrough reports whether a click reached an element by way of something that matches.
func clickedThrough(element *dom.Node, click *dom.Event, matches func(*dom.Node) bool) bool {
	node, _ := click.Target().(*dom.Node)
	if !containsFlat(element, node) {
		return false
	}
	for node != element && !matches(node) {
		node = node.FlatParent()
	}
	return node != element
}

func activateLabel(label *dom.Node, click *dom.Event) {
	control := LabeledControl(label)
	if control == nil || clickedThrough(label, click, func(node *dom.Node) bool { return node == control || isInteractive(node) }) {
		return
	}
	focus(control)
	simulateClick(control, click.Trusted)
}

// https://html.spec.whatwg.org/multipage/form-elements.html#the-button-element:activation-behaviour
func activateButton(button *dom.Node, click *dom.Event) {
	if Disabled(button) {
		return
	}
	form, kind := FormOwner(button), cmp.Or(InputType(button), ButtonType(button))
	switch target := AttrElement(button, "commandfor"); {
	case form != nil && IsSubmitButton(button):
		submitWithEvent(form, button)
	case form != nil && kind == "reset":
		Reset(form)
	case form != nil && !ascii.EqualFold(button.Attr("type"), "button"):
	case target != nil && button.Is("button"):
		runCommand(button, target)
	default:
		activatePopoverTarget(button, click)
	}
}

// https://html.spec.whatwg.org/multipage/input.html#input-activation-behavior
func activateInput(input *dom.Node, click *dom.Event) {
	switch inputType := InputType(input); {
	case isCheckable(inputType):
		if input.IsConnected() && fieldOf(input).toggledByClick {
			fireInputAndChange(input)
		}
	case isButtonType(inputType):
		activateButton(input, click)
	case inputType == "file" && !Disabled(input) && hostOf(input) != nil:
		hostOf(input).ChooseFiles(input)
	}
}

// Command is the Event.Data of a CommandEvent.
type Command struct {
	Command string
	Source  *dom.Node `idl:"Element nullable"`
}

// ButtonCommand is button.command.
func ButtonCommand(button *dom.Node) string {
	command := button.Attr("command")
	if len(command) >= 2 && command[:2] == "--" {
		return command
	}
	return Keyword(command, "toggle-popover", "show-popover", "hide-popover", "close", "request-close", "show-modal")
}

func runCommand(button, target *dom.Node) {
	command := ButtonCommand(button)
	forDialog := command == "close" || command == "request-close" || command == "show-modal"
	if command == "" || forDialog && !target.Is("dialog") || command[0] != '-' && target.Namespace() != dom.HTML {
		return
	}
	event := dom.Event{Type: "command", Interface: "CommandEvent", Cancelable: true, Composed: true, Data: Command{command, button}}
	if !fire(target, event) || !target.IsConnected() {
		return
	}
	var result *string
	if value, ok := button.LookupAttr("value"); ok {
		result = &value
	}
	switch command {
	case "toggle-popover", "show-popover", "hide-popover":
		invokePopover(target, button, command[:len(command)-len("-popover")])
	case "close":
		closeDialog(target, result, button)
	case "request-close":
		requestDialogClose(target, result, button)
	case "show-modal":
		_ = showModal(target, button) // A button does nothing where a script would get an error.
	}
}

// ShowPicker is showPicker. Of the pickers only that for files shows; the others' values are set directly.
func ShowPicker(control *dom.Node, activated bool) error {
	switch {
	case Disabled(control) || control.HasAttr("readonly") && isFieldType(InputType(control)):
		return dom.Throw("InvalidStateError", "showPicker() cannot be used on immutable controls.")
	case !activated:
		return dom.Throw("NotAllowedError", "showPicker() requires a user gesture.")
	case InputType(control) == "file":
		hostOf(control).ChooseFiles(control)
	}
	return nil
}
