package engine

import "time"

// Action is one thing that a person does to a page. What the View already tells (the target is
// hidden, disabled or read-only; which option a text means) is the caller's to check, once for all
// engines. An engine refuses only what it alone knows, with ErrGone or ErrRefused.
type Action struct {
	Kind   ActionKind
	Target NodeID
	// Destination is where a Drag ends.
	Destination NodeID

	Text string
	Name string
	// Origin marks the Text of a Fill as a secret, for Target alone and only in a document of that origin.
	Origin string
	// Editor says that Target takes the keys for an editor that draws its own text. Fill, Type and Press then leave the
	// field's caret alone, and Fill pastes at it.
	Editor    bool
	Button    Button
	Count     int // of clicks; zero is one
	Modifiers Modifiers
	Key       Key
	Options   []NodeID
	Files     []File
	Accept    bool
	X, Y      float64
	Duration  time.Duration
	Settings  *Settings
}

// ActionKind says what an Action does, and so which of its fields count.
type ActionKind uint8

// The kinds of Action.
const (
	Click         ActionKind = iota + 1 // Target, with Button, Count and Modifiers
	Hover                               // Target
	Fill                                // replace what Target holds with Text, as one edit
	Type                                // add Text to Target or the focused element, key by key
	Select                              // make Options the chosen ones of the <select> Target
	Press                               // Key, on Target or the focused element
	Upload                              // give Files to Target, or to the file chooser that a click on it opens
	Submit                              // the form that Target is or belongs to
	Focus                               // Target
	SetAttribute                        // Name to Text on Target
	AnswerDialog                        // Accept, with Text for a prompt
	Wait                                // run in real time until the page changes or Duration is over, then settle
	Scroll                              // what a wheel over Target, or over the page, would, by X and Y pixels
	ScrollTo                            // Target into the middle of the view or, without one, the page to X and Y
	ClickAt                             // the point X, Y of the viewport, with Button, Count and Modifiers
	Drag                                // Target onto Destination or, without one, by X and Y pixels
	CloseTab                            // without asking the page or telling the Host, which may keep the tab for another engine
	Emulate                             // make Settings hold for the tab, and for those that are opened later
	RereadStorage                       // take in the changes that others have made to the Host's web storage
	DropFiles                           // Files on Target, as from a file manager
)

// Button is a mouse button, numbered as in MouseEvent.button.
type Button uint8

// The mouse buttons.
const (
	LeftButton Button = iota
	MiddleButton
	RightButton
)

// File is a file that a person chose.
type File struct {
	Name     string
	Type     string
	Modified time.Time
	Data     []byte
}

// Query is a question about a page.
type Query struct {
	Kind   QueryKind
	Target NodeID
	Text   string
	Nodes  []NodeID
	X, Y   float64
}

// QueryKind says what a Query asks, and which field of the Answer it fills.
type QueryKind uint8

// The kinds of Query.
const (
	// MatchSelector fills Nodes with the elements that match the CSS selector Text in any frame or
	// shadow tree of the tab.
	MatchSelector QueryKind = iota + 1
	// OuterHTML fills Text with the serialization of Target.
	OuterHTML
	// Attribute fills Text and Found with Target's attribute named Text.
	Attribute
	// Boxes fills Boxes with the border box of each of Nodes, in the tab's viewport and through frames, and
	// Scroll with the page's position. It scrolls nothing. A node that is gone or has no box gets a zero Box.
	Boxes
	// ComputedStyle fills Values with what getComputedStyle gives Target for the properties that Text lists,
	// separated by spaces.
	ComputedStyle
	// ElementAt fills Nodes with the element that the pointer would reach at the point X, Y of the viewport,
	// through frames and shadow trees, or with none.
	ElementAt
)

// Answer is the reply to a Query.
type Answer struct {
	Nodes  []NodeID
	Text   string
	Found  bool
	Boxes  []Box
	Values []string
	Scroll ScrollPosition
}

// Box is where an element is, in CSS pixels.
type Box struct {
	X, Y, Width, Height float64
	// Reachable says that the pointer can reach the element as the page is scrolled now: some of it is in view,
	// and not covered.
	Reachable bool
}

// ScrollPosition says how far a page or an element is scrolled, and how far it could be, in CSS pixels from its
// top left corner.
type ScrollPosition struct {
	Element          NodeID // zero for the tab's page
	X, Y, MaxX, MaxY float64
	// LockedX and LockedY say that the overflow is hidden, so that no wheel moves it that way.
	LockedX, LockedY bool
	// Taken says that a script cancelled the action's wheel event.
	Taken bool
}
