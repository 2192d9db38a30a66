// Package idl turns tables of Go functions into Web IDL interfaces. It does every conversion,
// receiver check and error once, so that a table holds no logic. It imports js, dom, eventloop, wtf8
// and engine; the packages beside it declare the tables.
//
// # An interface
//
//	// https://dom.spec.whatwg.org/#interface-domtokenlist
//	var _ = idl.Interface[*dom.TokenList]("DOMTokenList", "", func() []idl.Member {
//		return []idl.Member{
//			idl.Attribute("value", (*dom.TokenList).Value, (*dom.TokenList).SetValue),
//			idl.Method("add", (*dom.TokenList).Add),
//			idl.Method("toggle", (*dom.TokenList).Toggle).Args("", "optional"),
//		}
//	})
//
// The table is built, and the interface installed, when a script first names it or meets one of its
// objects. Partial adds members to interfaces that other files declare.
//
// # Functions
//
// A function takes, in this order: a *Realm if it wants one; the receiver; the arguments; a *js.Call
// if it wants them raw. The receiver is the Go value, an exported struct that it embeds, or a Go
// interface that it has; for a node also its *dom.Document, and for an event also its UI or its Data.
// Constructors, statics and namespaces have no receiver, and members of a global may leave it out.
// A function returns nothing, T, (T, bool) with false for null, and may add an error to each.
// A *dom.Exception is thrown as what it names, an error from js as it was caught.
//
//	Go                        Web IDL
//	string, bool, float64     DOMString, boolean, double
//	int, uint32, int16, ...   long, unsigned long, short, ...
//	*string, *int, ...        the same, with nil for null or for no argument
//	*dom.Node, *T             an interface; nil is null
//	struct                    a dictionary; an embedded struct is its parent
//	[]T, ...T, map[string]T   sequence, variadic, record
//	[]byte, Uint8Array        in: a copy of any BufferSource; out: ArrayBuffer, Uint8Array
//	*Callback, *Promise       a callback function, a promise
//	js.Value, *js.Ref         any, until the function returns or for good. See Convert and Unwrap
//
// Member.Args, and the tag `idl:"..."` of a dictionary's field, refine a type with these words:
//
//	optional, =default        the argument may be left out
//	required                  the dictionary member may not
//	nullable                  null and undefined give the zero value
//	Element                   the interface that an object must have
//	open|closed               an enumeration
//	usv, bytes, nullempty     USVString, ByteString, [LegacyNullToEmptyString]
//	unsigned, clamp, enforce  an int is an unsigned long; [Clamp]; [EnforceRange]
//	unrestricted              a float may be infinite or NaN
//	object                    a js.Value must be an object; a *Callback may be any object
//
// A field's name for scripts is its own with a lower-case start, or its tag `js:"name"`.
//
// # Lifetimes
//
// Nothing is traced, pinned or freed: what Go or a script can reach stays alive. A Go value has one
// wrapper. Give its struct a field `Wrapper any` (dom.Listeners has one) if what scripts put on the
// wrapper must last as long as the value.
//
// Calls go through reflection, except for the signatures in direct.go. Add one there if it is hot.
package idl
