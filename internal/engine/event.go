package engine

// Event is something that happened in a tab, during a call or between calls.
type Event struct {
	Kind   EventKind
	Tab    TabID
	Text   string
	URL    string
	Level  string // of Console: "debug", "log", "info", "warn" or "error"
	Status int
	Node   NodeID
	Opener TabID
}

// EventKind says what an Event tells, and so which of its fields count.
type EventKind uint8

// The kinds of Event.
const (
	Console       EventKind = iota + 1 // Text at Level
	UncaughtError                      // Text, thrown at URL (with line and column)
	ScriptStopped                      // Text says which limit a script ran into
	MissingAPI                         // the page reached for the API named Text, which the engine lacks
	RequestFailed                      // URL gave the error Text or the error Status; not for a tab's own document
	Navigated                          // the top frame shows a new document: URL, Status
	LoadFailed                         // a navigation to URL that the page began failed with Text
	Downloaded                         // URL was saved at the path Text
	TabOpened                          // Tab, at URL; Opener is set if the two can reach each other
	TabClosed                          // Tab
	DialogShown                        // Text, in a dialog that was dismissed unasked
	FormInvalid                        // the control Node stopped a submission, with the message Text
	FileChooser                        // a click opened the file chooser of the input Node
	Crashed                            // Text says how the page's process ended between calls
	NotTaken                           // the page did not accept a drop, or an Upload's click opened no file chooser
	CutShort                           // Text says what is missing from the page, for a limit or a broken connection
)
