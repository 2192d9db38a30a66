package layout

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"wraith/internal/web/css"
	"wraith/internal/web/dom"
	"wraith/internal/web/font"
	"wraith/internal/web/html"
)

// Control is a kind of form control that is drawn as a whole. A <button> is not one: it has boxes inside.
type Control uint8

// The kinds of Control.
const (
	NoControl Control = iota
	TextField
	TextArea
	PushButton
	Checkbox
	Radio
	DropDown
	ListBox
	Slider
	ColorWell
	DateField
	FileChooser
	Progress // also <meter>
)

// Control returns the kind of form control that the box is.
func (b *Box) Control() Control {
	if b.Kind != Replaced {
		return NoControl
	}
	switch element := b.Node; element.HTMLName() {
	case "textarea":
		return TextArea
	case "progress", "meter":
		return Progress
	case "select":
		if listRows(element) > 1 || element.HasAttr("multiple") {
			return ListBox
		}
		return DropDown
	case "input":
		return inputControl(html.InputType(element))
	}
	return NoControl
}

func inputControl(inputType string) Control {
	switch inputType {
	case "image":
		return NoControl
	case "button", "submit", "reset":
		return PushButton
	case "checkbox":
		return Checkbox
	case "radio":
		return Radio
	case "range":
		return Slider
	case "color":
		return ColorWell
	case "file":
		return FileChooser
	case "date", "time", "datetime-local", "month", "week":
		return DateField
	}
	return TextField
}

func listRows(list *dom.Node) int {
	if list.HasAttr("multiple") {
		return count(list, "size", 1, 4)
	}
	return count(list, "size", 1, 1)
}

// The measures of Chrome's controls on Linux.
const (
	toggleSize                 = 13
	sliderWidth, sliderHeight  = 129, 16
	scrollbarWidth             = 15
	dropDownStart, dropDownEnd = 4, 16
	optionPadding, groupIndent = 2, 15
	chooserLabel, noFileChosen = "Choose File", "No file chosen"
	chooserCharacters          = 34
)

// datePattern returns what an empty date field shows, and the width of its content in ems.
func datePattern(inputType string) (pattern string, ems float64) {
	switch inputType {
	case "time":
		return "--:-- --", 7.425
	case "datetime-local":
		return "mm/dd/yyyy, --:-- --", 15.475
	case "month":
		return "--------- ----", 11.275
	case "week":
		return "Week --, ----", 10.675
	}
	return "mm/dd/yyyy", 9.025
}

// controlSize returns the size of a control's content box, where style gives none.
func (b *Box) controlSize() Size {
	s, element := b.Style, b.Node
	var width, height float64
	switch b.Control() {
	case TextField:
		average, greatest := s.characterWidths()
		size, spinner := count(element, "size", 1, 20), 0.0
		if digits := digitsOfRange(element); digits > 0 {
			size, spinner = digits, scrollbarWidth
		}
		width, height = math.Ceil(average*float64(size-1)+max(average, greatest))+spinner, b.fieldLineHeight()
	case TextArea:
		average, _ := s.characterWidths()
		width = math.Ceil(average*float64(count(element, "cols", 1, 20))) + scrollbarWidth
		height = s.usedLineHeight() * float64(count(element, "rows", 1, 2))
	case PushButton:
		width, height = s.Font().Width(s.transformed(buttonLabel(element)), s.textSpacing), s.usedLineHeight()
	case Checkbox, Radio:
		if !s.plainControl {
			width, height = toggleSize, toggleSize
		}
	case Slider:
		width, height = sliderWidth, sliderHeight
	case DateField:
		_, ems := datePattern(html.InputType(element))
		width, height = ems*s.Font().Size, b.fieldLineHeight()+2
	case FileChooser:
		button, size := b.chooserButton()
		width = math.Ceil(max(chooserCharacters*s.Font().Width("0", s.textSpacing), size.Width+s.Font().Width(noFileChosen, s.textSpacing)))
		height = size.Height + button.spacing.Margin.Vertical()
	case DropDown:
		if width, height = math.Ceil(b.widestOption()), s.usedLineHeight(); !s.plainControl {
			width, height = width+dropDownStart+dropDownEnd, s.Font().LineHeight()+2
		}
	case ListBox:
		width, height = b.widestOption()+2*optionPadding, b.optionHeight()*float64(listRows(element))
	default:
	}
	return Size{Width: width, Height: height}
}

// digitsOfRange returns how long a number field's value can be, which Chrome sizes it for, or zero if that is open.
func digitsOfRange(input *dom.Node) int {
	if html.InputType(input) != "number" || input.Attr("step") == "any" {
		return 0
	}
	whole, fraction := 0, 0
	for _, text := range [...]string{input.Attr("min"), input.Attr("max"), cmp.Or(input.Attr("step"), "1")} {
		number, ok := html.ParseFloat(text)
		if !ok {
			return 0
		}
		before, after, _ := strings.Cut(strconv.FormatFloat(number, 'f', -1, 64), ".")
		whole, fraction = max(whole, len(before)), max(fraction, len(after))
	}
	return whole + fraction + min(fraction, 1)
}

// characterWidths follows Chrome, which distrusts what some of Apple's families say, installed or not.
func (s *textStyle) characterWidths() (average, greatest float64) {
	switch append(slices.Clip(s.description.Families), "")[0] {
	case "Courier", "Geneva", "Gill Sans", "Helvetica", "Hoefler Text", "Lucida Grande", "Monaco", "Osaka", "Times":
		return s.Font().Width("0", font.Spacing{}), 0
	}
	return s.Font().CharacterWidths()
}

func (b *Box) fieldLineHeight() float64 {
	return max(b.Style.usedLineHeight(), b.Style.Font().LineHeight())
}

func (b *Box) optionHeight() float64 {
	return max(1.2*b.Style.description.Size, b.Style.Font().LineHeight()) + 1
}

func optionLabel(option *dom.Node) string {
	if label := option.Attr("label"); label != "" {
		return label
	}
	return html.OptionText(option)
}

func (b *Box) widestOption() (widest float64) {
	s := b.Style
	for _, option := range html.Options(b.Node) {
		width := s.Font().Width(s.transformed(optionLabel(option)), s.textSpacing)
		if option.Parent().Is("optgroup") {
			width += groupIndent
		}
		widest = max(widest, width)
	}
	return widest
}

func buttonLabel(input *dom.Node) string {
	label, present := input.LookupAttr("value")
	switch inputType := html.InputType(input); {
	case present:
	case inputType == "submit":
		return "Submit"
	case inputType == "reset":
		return "Reset"
	}
	return label
}

// chooserButton returns the style and the border box of the button in a file input.
func (b *Box) chooserButton() (*Style, Size) {
	s := b.Style.tree.style(css.StyleOf(b.Node, css.FileSelectorButton))
	frame := s.spacing.Frame()
	return s, Size{Width: s.Font().Width(chooserLabel, s.textSpacing) + frame.Horizontal(), Height: s.usedLineHeight() + frame.Vertical()}
}

// centredBaseline returns that of one line of a style's text in the middle of a height.
func centredBaseline(s *Style, height float64) float64 {
	f := s.Font()
	return math.Floor((height-f.Ascent-f.Descent)/2) + f.Ascent
}

func (b *Box) controlBaseline(control Control, top, height float64) baselines {
	switch control {
	case TextField, PushButton, DropDown, DateField, FileChooser:
		return oneBaseline(top + centredBaseline(b.Style, height))
	case Checkbox, Radio, Slider:
		return oneBaseline(top + height + b.Frame().Bottom)
	case ColorWell:
		return oneBaseline(top + height - 4)
	default:
		return baselines{}
	}
}
