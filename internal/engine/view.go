package engine

// View is a tab's flat tree, through frames and shadow trees. Every engine yields the same one, and
// all that an agent reads is derived from it.
type View struct {
	URL, Title string
	Status     int
	// PlainText says that the document wraps a text or JSON response, which is shown as it is.
	PlainText bool
	// HasScripts says that some document of the tab has a script element that a browser would run.
	HasScripts bool
	// Width and Height are the viewport's.
	Width, Height int
	// Dialog is the dialog that parks the page, if any.
	Dialog *Dialog

	// Nodes is in tree order, and starts with the top document. A frame's document is the only child
	// of its element. Left out are comments, <style>, <template>, <noscript> when scripts run, and
	// scripts other than JSON-LD or those that hold elements. Subtrees that are not rendered stay, since
	// they can name a control.
	Nodes []Node
	// Styles is indexed by Node.Style. Styles[0] has Display "none", and stands for every node that
	// is not rendered: inside display: none or content-visibility: hidden. What a closed <details>
	// holds has the styles that it would have if that were open.
	Styles []Style
}

// Node is a node of a View.
type Node struct {
	ID NodeID
	// End is the index after the node's last descendant, and so that of its next sibling.
	End int32
	// Style is an element's own, and a text's parent's.
	Style int32
	Kind  NodeKind
	Flags NodeFlags
	// Tag is an element's local name.
	Tag string
	// Text is the data of a text, the current value of an <input> or <textarea> (file names, for a file
	// input), or the base URL of a document.
	Text  string
	Attrs []Attr
}

// OriginAttr is the one attribute of a document: its origin, or "null".
const OriginAttr = "origin"

// NodeKind is the type of a Node.
type NodeKind uint8

// The kinds of Node.
const (
	ElementNode NodeKind = iota
	TextNode
	DocumentNode
)

// NodeFlags is the state of an element that its attributes do not show.
type NodeFlags uint16

// The NodeFlags.
const (
	Checked       NodeFlags = 1 << iota // a checkbox or radio button, or a selected <option>
	Indeterminate                       // a checkbox
	ClickListener                       // has its own listener for click, mousedown or mouseup
	Focused
	Modal     // a <dialog> opened by showModal
	TreeScope // a shadow host or <slot>: ids inside may repeat those outside
	Generated // a text that is the content of ::before or ::after
)

// Attr is an attribute, under its qualified name.
type Attr struct{ Name, Value string }

// Attr returns the value of an attribute, and whether the node has it.
func (n *Node) Attr(name string) (string, bool) {
	for i := range n.Attrs {
		if n.Attrs[i].Name == name {
			return n.Attrs[i].Value, true
		}
	}
	return "", false
}

// Style holds the computed properties that decide whether and how content is read. It is comparable,
// so that equal styles are stored once. Keywords are spelt as getComputedStyle spells them.
type Style struct {
	Display       string
	Visibility    string
	Position      string
	WhiteSpace    string // white-space-collapse: "collapse", "preserve", "preserve-breaks", "break-spaces"
	TextTransform string
	Opacity       float32
	FontSize      float32

	Left, Top, Right, Bottom Length
	Width, Height            Length // no larger than max-width and max-height, no smaller than their minimums; unknown where flex-grow opens a clipping sliver
	TextIndent               Length
	MarginLeft, MarginTop    Length
	// TranslateX and TranslateY come from transform and translate. What those give as a share of the box's own
	// size is apart, in SlideX and SlideY: 1 for 100%.
	TranslateX, TranslateY Length
	SlideX, SlideY         float32

	ClipsX, ClipsY  bool // overflow is not visible on that axis
	ClippedAway     bool // clip or clip-path leaves a pixel or less
	ScaledAway      bool // transform or scale leaves no area
	TransparentText bool // color is transparent, and no background is clipped to the text
	Fades           bool // a transition or an animation can change opacity
	Pointer         bool // cursor: pointer
	NoPointerEvents bool
}

// Length is a number of CSS pixels, when that is known. The zero Length is auto, or needs layout.
type Length struct {
	Px    float32
	Known bool
}
