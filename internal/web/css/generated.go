package css

import (
	"wraith/internal/engine"
	"wraith/internal/web/css/value"
	"wraith/internal/web/dom"
)

// Generated returns the text of an element's ::before and ::after, where a person could read it.
func Generated(element *dom.Node) (before, after string) {
	if !Rendered(element) {
		return "", ""
	}
	d := Of(element.Document())
	if own := d.style(element, visibilityTier); own.match.pseudos&(1<<Before|1<<After) == 0 || !takesGeneratedContent(element) {
		return "", ""
	}
	return d.pseudoStyle(element, Before, visibilityTier, false).generatedText(), d.pseudoStyle(element, After, visibilityTier, false).generatedText()
}

// HasVeil reports whether an element's ::before or ::after is spread over a box and takes the pointer, as over a
// form that is busy or a card that is all one link.
func HasVeil(element *dom.Node) bool {
	d := Of(element.Document())
	if !Rendered(element) || d.style(element, visibilityTier).match.pseudos&(1<<Before|1<<After) == 0 || !takesGeneratedContent(element) {
		return false
	}
	return d.pseudoStyle(element, Before, visibilityTier, false).isVeil() || d.pseudoStyle(element, After, visibilityTier, false).isVeil()
}

func (c *Style) isVeil() bool {
	if c == nil || c.Keyword("content") == "none" || c.Keyword("content") == "normal" {
		return false
	}
	s := c.engineStyle()
	spans := func(start, end engine.Length, size string) bool {
		own := &c.Get(size)[0]
		return start.Known && start.Px <= 0 && (end.Known && own.Is("auto") || own.In("%") && own.Number >= 100)
	}
	return (s.Position == "absolute" || s.Position == "fixed") && s.Display != "none" && s.Visibility == "visible" &&
		!s.NoPointerEvents && !s.ScaledAway && spans(s.Left, s.Right, "width") && spans(s.Top, s.Bottom, "height")
}

func takesGeneratedContent(element *dom.Node) bool {
	switch element.HTMLName() {
	case "", "img", "input", "select", "textarea", "iframe", "video", "audio", "canvas", "embed", "br":
		return false
	}
	return true
}

func (c *Style) generatedText() (text string) {
	if c == nil {
		return ""
	}
	parts := c.Get("content").Split("/")
	for _, t := range parts[len(parts)-1] { // the alternative text, if there is one
		switch {
		case t.Kind == value.String:
			text += t.Text
		case t.Is("open-quote"):
			text += c.Quotes()[0]
		case t.Is("close-quote"):
			text += c.Quotes()[1]
		}
	}
	if text == "" {
		return ""
	}
	if s := c.engineStyle(); s.Display == "none" || s.Visibility != "visible" || s.Opacity == 0 || s.FontSize == 0 ||
		s.ClippedAway || s.ScaledAway || s.TransparentText {
		return ""
	}
	return text
}

// Quotes returns pairs of quotation marks, from the outermost in.
func (c *Style) Quotes() (marks []string) {
	switch quotes := c.Get("quotes"); quotes.Keyword() {
	case "auto":
		return []string{"“", "”", "‘", "’"}
	case "none":
		return []string{"", ""}
	default:
		for _, t := range quotes {
			marks = append(marks, t.Text)
		}
		return marks
	}
}
