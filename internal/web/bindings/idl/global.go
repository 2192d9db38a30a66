package idl

import (
	"sync"

	"wraith/internal/web/js"
)

// global is a name on global objects that is not an interface's.
type global struct {
	name     string
	value    lazy
	exposure *Exposure
}

// Factory declares a second constructor for an interface, as Image is for HTMLImageElement.
func Factory(name, interfaceName string, construct func() Member) struct{} {
	exposure := Windows
	declared.globals = append(declared.globals, global{name, &factory{name, interfaceName, construct}, &exposure})
	return struct{}{}
}

type factory struct {
	name, interfaceName string
	construct           func() Member
}

func (f *factory) make(r *Realm) (js.Value, error) {
	declaration := f.construct()
	body := newMember(linked.byName[f.interfaceName], &declaration).get
	err := body.bind()
	constructor := r.JS.NewConstructor(&js.Native{Name: f.name, Length: body.required, Func: func(call *js.Call) (js.Value, error) {
		if call.NewTarget.IsUndefined() {
			return js.Undefined, js.TypeError.With("Failed to construct '%s': Please use the 'new' operator.", f.name)
		}
		return body.call(call)
	}}, r.Prototype(f.interfaceName))
	r.JS.Define(r.Prototype(f.interfaceName), js.KeyConstructor, r.Constructor(f.interfaceName), js.Hidden)
	return constructor, err
}

type patch struct {
	target  js.Intrinsic
	members func() []*member
}

// Patch adds members to a built-in prototype, or replaces them; static ones go to its constructor.
// They have no receiver: take the *js.Call.
func Patch(target js.Intrinsic, members func() []Member) struct{} {
	declared.patches = append(declared.patches, &patch{target, looseMembers(members)})
	return struct{}{}
}

// looseMembers builds, once, a table that belongs to no class.
func looseMembers(members func() []Member) func() []*member {
	return sync.OnceValue(func() []*member {
		var t table
		if members != nil {
			t.add(nil, members())
		}
		return t.members
	})
}

// Library is JavaScript of our own, which runs in a realm when one of its exports is first used.
type Library struct {
	source   func() string
	code     func() ([]byte, error)
	natives  func() []*member
	exposure Exposure
}

// Script declares a Library, and those of its exports that are globals. The source is a function
// expression, which gets an object with the natives and returns an object with the exports. It must
// not refer to its own exports as globals, nor assign to any global.
func Script(name string, source func() string, natives func() []Member, globals ...string) *Library {
	compile := func() ([]byte, error) { return js.Compile(source(), InternalScheme+name, js.Script, 0) }
	library := &Library{source, sync.OnceValues(compile), looseMembers(natives), Windows}
	for _, export := range globals {
		declared.globals = append(declared.globals, global{export, libraryExport{library, export}, &library.exposure})
	}
	return library
}

// InWorkers gives workers the library's globals too.
func (l *Library) InWorkers() *Library { l.exposure |= Workers; return l }

// Loaded says whether the library has run in a realm. If not, none of its objects exist there.
func (l *Library) Loaded(r *Realm) bool { return r.libraries[l] != nil }

// Export returns one of the library's exports.
func (l *Library) Export(r *Realm, name string) (js.Value, error) {
	exports, started := r.libraries[l]
	if !started {
		r.libraries[l] = nil
		object, err := l.run(r)
		if err != nil {
			delete(r.libraries, l)
			return js.Undefined, err
		}
		exports = r.JS.Keep(object)
		r.libraries[l] = exports
	}
	return r.JS.Get(exports.Value(), name)
}

func (l *Library) run(r *Realm) (js.Value, error) {
	bytecode, err := l.code()
	if err != nil {
		return js.Undefined, err
	}
	code, err := r.JS.Load(bytecode, l.source())
	if err != nil {
		return js.Undefined, err
	}
	function, err := r.JS.Run(code)
	if err != nil {
		return js.Undefined, err
	}
	natives := r.JS.NewObjectFrom(js.Null)
	r.defineMembers(l.natives(), natives, natives)
	return r.JS.Call(function, js.Undefined, natives)
}

// InternalScheme starts the file name of our own scripts in stack traces.
const InternalScheme = "wraith:"

// Call calls an exported function, with arguments converted by Realm.Value.
func (l *Library) Call(r *Realm, name string, args ...any) (js.Value, error) {
	function, err := l.Export(r, name)
	if err != nil {
		return js.Undefined, err
	}
	return r.JS.Call(function, js.Undefined, r.values(args)...)
}

// Member declares a property whose value is an export.
func (l *Library) Member(name, export string) Member {
	return Lazy(name, libraryExport{l, export}.make)
}

type libraryExport struct {
	library *Library
	name    string
}

func (e libraryExport) make(r *Realm) (js.Value, error) { return e.library.Export(r, e.name) }
