package layout

import (
	"strings"

	"wraith/internal/web/css"
	"wraith/internal/web/html"
)

// label is a line of text that a control or a broken image shows.
type label struct {
	text  string
	style *Style
	// at is the start of its baseline, from the corner of the content box.
	at Point
}

func (b *Box) alignedLabel(text string, s *Style, room Rect) label {
	l := label{text, s, Point{room.X, room.Y + centredBaseline(s, room.Height)}}
	free := room.Width - s.Font().Width(text, s.textSpacing)
	switch align := b.Style.textAlign; {
	case strings.HasSuffix(align, "center"):
		l.at.X += max(0, free) / 2
	case strings.HasSuffix(align, "right"), align == "end" && !b.Style.rightToLeft, align == "start" && b.Style.rightToLeft:
		l.at.X += max(0, free)
	}
	return l
}

// maxLabel is how many bytes of a line are drawn, which is more than any screen shows.
const maxLabel = 4096

// labels returns the text that a replaced box shows now. It is not part of layout, so typing lays nothing out.
func (b *Box) labels() []label {
	s, element := b.Style, b.Node
	room := Rect{0, 0, b.ContentBox().Width, b.ContentBox().Height}
	switch b.Control() {
	case TextField:
		text, style := b.fieldText()
		return []label{b.alignedLabel(text[:min(len(text), maxLabel)], style, room)}
	case TextArea:
		return b.wrappedLabels(room)
	case PushButton:
		return []label{b.alignedLabel(s.transformed(buttonLabel(element)), s, room)}
	case DateField:
		text := html.Value(element)
		if text == "" {
			text, _ = datePattern(html.InputType(element))
		} else if parts := strings.Split(text, "-"); html.InputType(element) == "date" {
			text = parts[1] + "/" + parts[2] + "/" + parts[0]
		}
		return []label{b.alignedLabel(text, s, room.Inset(Edges{Left: 1}))}
	case DropDown:
		if !s.plainControl {
			room = room.Inset(Edges{Left: dropDownStart, Right: dropDownEnd})
		}
		for _, option := range html.SelectedOptions(element) {
			return []label{b.alignedLabel(s.transformed(optionLabel(option)), s, room)}
		}
	case ListBox:
		return b.optionLabels(room)
	case FileChooser:
		button, size := b.chooserButton()
		name := noFileChosen
		if value := html.Value(element); value != "" {
			name = value[strings.LastIndexByte(value, '\\')+1:]
		}
		margin := button.spacing.Margin
		return []label{
			{chooserLabel, button, Point{margin.Left + button.spacing.Frame().Left, centredBaseline(button, room.Height)}},
			{name, s, Point{size.Width + margin.Horizontal(), centredBaseline(s, room.Height)}},
		}
	case NoControl:
		if s.tree.showsAltText(b) {
			return b.altText(room.Width + slack)
		}
	default:
	}
	return nil
}

func (b *Box) fieldText() (string, *Style) {
	text := html.Value(b.Node)
	switch {
	case text == "":
		return b.Node.Attr("placeholder"), b.Style.tree.style(css.StyleOf(b.Node, css.Placeholder))
	case b.Node.Is("input") && html.InputType(b.Node) == "password" || b.Style.CSS.Keyword("-webkit-text-security") != "none":
		return strings.Repeat("•", len([]rune(text))), b.Style
	}
	return b.Style.transformed(text), b.Style
}

func (b *Box) optionLabels(room Rect) (labels []label) {
	height := b.optionHeight()
	for i, option := range html.Options(b.Node) {
		y := float64(i) * height
		if y >= room.Height {
			break
		}
		labels = append(labels, label{optionLabel(option), b.Style, Point{optionPadding, y + b.Style.Font().Ascent}})
	}
	return labels
}

// wrappedLabels returns the lines of a <textarea>, as far as they show in room.
func (b *Box) wrappedLabels(room Rect) []label {
	text, s := b.fieldText()
	return wrapLabels(text, s, room, 0)
}

// wrapLabels breaks a text at its spaces, as far as it shows in room.
func wrapLabels(text string, s *Style, room Rect, indent float64) (labels []label) {
	above, below := s.leaded()
	add := func(line string) {
		labels = append(labels, label{line[:min(len(line), maxLabel)], s, Point{indent, float64(len(labels))*(above+below) + above}})
		indent = 0
	}
	for paragraph := range strings.SplitSeq(text, "\n") {
		start, end, x := 0, 0, indent
		for word := range strings.SplitAfterSeq(paragraph, " ") {
			if float64(len(labels))*(above+below) >= room.Height {
				return labels
			}
			if s.wraps && end > start && x+s.Font().Width(strings.TrimSuffix(word, " "), s.textSpacing) > room.Width {
				add(paragraph[start:end])
				start, x = end, 0
			}
			end, x = end+len(word), x+s.Font().Width(word, s.textSpacing)
		}
		add(paragraph[start:])
	}
	return labels
}
