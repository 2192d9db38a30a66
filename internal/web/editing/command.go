package editing

import (
	"cmp"
	"strconv"
	"strings"
	"sync"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css"
	"wraith/internal/web/dom"
	"wraith/internal/web/html"
)

// command is one of https://w3c.github.io/editing/docs/execCommand.
type command struct {
	run func(e *Editor, value string) bool
	// state and value are asked only with the selection in an editing host. Either may be nil.
	state func(*edit) bool
	value func(*edit) string
	// anywhere says that it needs no editable selection, and inFields that a text control will do.
	anywhere, inFields bool
}

func formatOf(name string) inlineFormat {
	return map[string]inlineFormat{
		"bold": {"b", "strong"}, "italic": {"i", "em"}, "underline": {"u"}, "strikethrough": {"strike", "s"},
		"subscript": {"sub"}, "superscript": {"sup"},
	}[name]
}

func typing(inputType string) command {
	return command{inFields: true, run: func(e *Editor, value string) bool {
		if inputType != "insertText" {
			value = ""
		}
		return e.perform(inputType, value)
	}}
}

// richText makes a command that a host for plain text refuses.
func richText(inputType string, change func(e *edit, value string)) command {
	return command{run: func(e *Editor, value string) bool {
		root, _ := e.scope()
		return html.ContentEditable(root) != "plaintext-only" && e.apply(inputType, "", func(e *edit) { change(e, value) })
	}}
}

func toggling(inputType, name string) command {
	c := richText(inputType, func(e *edit, _ string) { e.toggleFormat(formatOf(name)) })
	c.state = func(e *edit) bool { return e.hasFormat(formatOf(name)) }
	return c
}

func listing(inputType, name string) command {
	c := richText(inputType, func(e *edit, _ string) { e.toggleList(name) })
	c.state = func(e *edit) bool { return e.closest("ol", "ul").Is(name) }
	return c
}

func (e *edit) computed(property string) string {
	element := e.caret().Node
	if !element.IsElement() {
		element = element.ParentElement()
	}
	return css.StyleOf(element, 0).Get(property).String()
}

func aligning(inputType, side string) command {
	c := richText(inputType, func(e *edit, _ string) {
		e.changeBlocks(func(block *dom.Node) {
			var kept string
			for declaration := range strings.SplitSeq(block.Attr("style"), ";") {
				if declaration = strings.TrimSpace(declaration); declaration != "" && !strings.HasPrefix(declaration, "text-align:") {
					kept += declaration + "; "
				}
			}
			block.SetAttr("style", kept+"text-align: "+side+";")
		})
	})
	c.state = func(e *edit) bool { return strings.Replace(e.computed("text-align"), "start", "left", 1) == side }
	return c
}

// styling sets an attribute of <font> or, where there is none or the page asks for CSS, a property.
func styling(inputType, attribute, property string) command {
	c := richText(inputType, func(e *edit, value string) {
		if attribute == "" || e.styleWithCSS && attribute != "size" {
			e.setInline("span", "style", property+": "+strings.ReplaceAll(value, ";", "")+";")
		} else {
			e.setInline("font", attribute, value)
		}
	})
	c.value = func(e *edit) string { return e.computed(property) }
	if attribute == "size" {
		c.value = func(e *edit) string {
			if font := e.closest("font"); font != nil {
				return cmp.Or(font.Attr("size"), "3")
			}
			return "3"
		}
	}
	return c
}

func setting(set func(e *Editor, value string) bool) command {
	return command{anywhere: true, run: set}
}

func inserting(inputType, name, attribute string) command {
	return richText(inputType, func(e *edit, value string) {
		element := e.newElement(name)
		if attribute != "" {
			element.SetAttr(attribute, value)
		}
		e.insertMarkup(fragmentOf(element))
	})
}

var blockFormats = []string{"address", "blockquote", "dd", "div", "dt", "h1", "h2", "h3", "h4", "h5", "h6", "p", "pre"}

var commands = sync.OnceValue(func() map[string]command {
	formatBlock := richText("", func(e *edit, value string) {
		if name := html.Keyword(strings.Trim(value, "<>"), blockFormats...); name != "" {
			e.formatBlock(name)
		}
	})
	formatBlock.value = func(e *edit) string {
		if block := e.closest(blockFormats...); block != nil {
			return block.LocalName()
		}
		return ""
	}
	return map[string]command{
		"inserttext": typing("insertText"), "insertparagraph": typing("insertParagraph"), "insertlinebreak": typing("insertLineBreak"),
		"delete": typing("deleteContentBackward"), "forwarddelete": typing("deleteContentForward"),
		"undo": typing("historyUndo"), "redo": typing("historyRedo"),
		"inserthtml":  {inFields: true, run: insertHTML},
		"insertimage": inserting("", "img", "src"), "inserthorizontalrule": inserting("insertHorizontalRule", "hr", ""),

		"bold": toggling("formatBold", "bold"), "italic": toggling("formatItalic", "italic"),
		"underline": toggling("formatUnderline", "underline"), "strikethrough": toggling("formatStrikeThrough", "strikethrough"),
		"subscript": toggling("formatSubscript", "subscript"), "superscript": toggling("formatSuperscript", "superscript"),
		"forecolor": styling("formatFontColor", "color", "color"), "fontname": styling("formatFontName", "face", "font-family"),
		"backcolor": styling("formatBackColor", "", "background-color"), "hilitecolor": styling("formatBackColor", "", "background-color"),
		"fontsize":   styling("", "size", "font-size"),
		"createlink": richText("insertLink", func(e *edit, url string) { e.setInline("a", "href", url) }),
		"unlink": richText("", func(e *edit, _ string) {
			if link := e.closest("a"); link != nil && e.place.Collapsed() {
				e.place.Set(dom.Point{Node: link}, endOf(link))
			}
			e.unwrapSelected("a")
		}),
		"removeformat": richText("formatRemove", func(e *edit, _ string) {
			e.unwrapSelected("b", "big", "code", "em", "font", "i", "s", "small", "span", "strike", "strong", "sub", "sup", "u")
		}),

		"formatblock":       formatBlock,
		"insertorderedlist": listing("insertOrderedList", "ol"), "insertunorderedlist": listing("insertUnorderedList", "ul"),
		"indent":      richText("formatIndent", func(e *edit, _ string) { e.changeBlocks(e.indent) }),
		"outdent":     richText("formatOutdent", func(e *edit, _ string) { e.changeBlocks(e.outdent) }),
		"justifyleft": aligning("formatJustifyLeft", "left"), "justifyright": aligning("formatJustifyRight", "right"),
		"justifycenter": aligning("formatJustifyCenter", "center"), "justifyfull": aligning("formatJustifyFull", "justify"),

		"selectall": setting(func(e *Editor, _ string) bool { e.SelectAll(); return true }),
		"copy":      setting(func(e *Editor, _ string) bool { e.Copy(false); return true }),
		"cut":       setting(func(e *Editor, _ string) bool { e.Copy(true); return true }),
		"stylewithcss": setting(func(e *Editor, value string) bool {
			e.styleWithCSS = !ascii.EqualFold(value, "false")
			return true
		}),
		"defaultparagraphseparator": setting(func(e *Editor, value string) bool {
			name := html.Keyword(value, "p", "div")
			e.separator = cmp.Or(name, e.separator)
			return name != ""
		}),
	}
})

func insertHTML(e *Editor, markup string) bool {
	fragment := html.ParseFragment(e.document.NewElement(dom.HTML, "div"), markup, html.FragmentOptions{})
	if edit := e.begin(); edit == nil || html.ContentEditable(edit.root) == "plaintext-only" {
		return e.perform("insertText", fragment.TextContent())
	}
	return e.apply("", "", func(e *edit) { e.insertMarkup(fragment) })
}

// Supports is queryCommandSupported.
func Supports(name string) bool { return commands()[ascii.Lower(name)].run != nil }

// Execute is execCommand. A command that an event of another one asks for is refused.
func (e *Editor) Execute(name, value string) bool {
	if !e.Enabled(name) || e.executing {
		return false
	}
	e.executing = true
	defer func() { e.executing = false }()
	return commands()[ascii.Lower(name)].run(e, value)
}

// Enabled is queryCommandEnabled.
func (e *Editor) Enabled(name string) bool {
	name = ascii.Lower(name)
	if name == "undo" && len(e.done) == 0 || name == "redo" && len(e.undone) == 0 {
		return false
	}
	c, field := commands()[name], e.field()
	return c.anywhere || c.run != nil && (e.begin() != nil || c.inFields && field != nil && html.MatchesReadWrite(field))
}

// State is queryCommandState.
func (e *Editor) State(name string) bool {
	if ascii.EqualFold(name, "stylewithcss") {
		return e.styleWithCSS
	}
	state, edit := commands()[ascii.Lower(name)].state, e.begin()
	return state != nil && edit != nil && state(edit)
}

// Mixed is queryCommandIndeterm: some of the selection has a format, and some has not.
func (e *Editor) Mixed(name string) bool {
	format, edit := formatOf(ascii.Lower(name)), e.begin()
	if format == nil || edit == nil || edit.hasFormat(format) {
		return false
	}
	for _, text := range edit.touchedTexts() {
		if edit.closestTo(text, format...) != nil {
			return true
		}
	}
	return false
}

// Value is queryCommandValue.
func (e *Editor) Value(name string) string {
	switch c, edit := commands()[ascii.Lower(name)], e.begin(); {
	case ascii.EqualFold(name, "defaultparagraphseparator"):
		return e.separator
	case c.value != nil && edit != nil:
		return c.value(edit)
	case c.state != nil:
		return strconv.FormatBool(e.State(name))
	}
	return ""
}
