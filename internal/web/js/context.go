package js

import (
	"time"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// Context is a realm: a global object with its own built-ins. It lives while scripts or Go can reach it.
type Context struct {
	// Data is the embedder's.
	Data any
	// Lazy gives the value of a property defined with DefineLazy, at its first use.
	Lazy func(id int) (Value, error)
	// Convert gives the value to throw for an error of the embedder's, or false to throw a plain Error.
	Convert func(err error) (Value, bool)
	// Resolve finds the module that another one imports. All of them are loaded before Module.Run.
	Resolve func(referrer string, request ModuleRequest) (*Module, error)
	// Import serves import(). It settles the promise with the module's namespace.
	Import func(referrer string, request ModuleRequest, promise *Resolver)
	// Now and Zone are what Date reads. Without them it reads the system's.
	Now  func() time.Time
	Zone func() *time.Location

	runtime  *Runtime
	tls      *libc.TLS
	ptr      uintptr
	hold     *Ref // a built-in function, which keeps its realm alive
	global   any
	evalGate *evalGate

	exec, errorConstructor *Ref // the original RegExp.prototype.exec and Error
}

// NewContext returns a context with the standard built-ins.
func (r *Runtime) NewContext() (*Context, error) {
	c, err := r.adopt(lib.XJS_NewContext(r.tls, r.ptr))
	if err != nil {
		return nil, err
	}
	defer r.Leave(r.Enter())
	c.alignErrors()
	c.alignRegExps()
	date, _ := c.GetKey(c.Intrinsic(DatePrototype), KeyConstructor)
	replaceCFunction(date, pointer(onNewDate))
	return c, nil
}

func (r *Runtime) adopt(ptr uintptr) (*Context, error) {
	if ptr == 0 {
		return nil, ErrMemory
	}
	defer r.Leave(r.Enter())
	c := &Context{runtime: r, tls: r.tls, ptr: ptr}
	c.hold = c.Keep(fromRaw(c.state().Ffunction_proto))
	// The way back from C is a host object in a slot that scripts cannot see.
	anchor := c.newHost(classPlain, Null, c)
	if !anchor.IsObject() {
		return nil, ErrMemory
	}
	lib.XJS_SetClassProto(r.tls, ptr, classPlain, anchor.retain())
	c.state().Fuser_opaque = anchor.object().Fu.Fopaque
	lib.XJS_FreeContext(r.tls, ptr)
	return c, nil
}

func contextOf(ctx uintptr) *Context {
	state := at[lib.TJSContext](ctx)
	return runtimeOf(state.Frt).hosts[state.Fuser_opaque].context
}

// Runtime returns the runtime that the context belongs to.
func (c *Context) Runtime() *Runtime { return c.runtime }

// Global returns the global object, which is valid as long as the context.
func (c *Context) Global() Value { return fromRaw(c.state().Fglobal_obj) }

// SetGlobalHost makes the global object stand for a Go value, as a host object does.
func (c *Context) SetGlobalHost(value any) { c.global = value }

// Intrinsic names one of a context's original prototypes.
type Intrinsic int

// The prototypes that an embedder builds on.
const (
	ObjectPrototype   Intrinsic = lib.EJS_CLASS_OBJECT
	ArrayPrototype    Intrinsic = lib.EJS_CLASS_ARRAY
	ErrorPrototype    Intrinsic = lib.EJS_CLASS_ERROR
	FunctionPrototype Intrinsic = lib.EJS_CLASS_BYTECODE_FUNCTION
	IteratorPrototype Intrinsic = lib.EJS_CLASS_ITERATOR
	DatePrototype     Intrinsic = lib.EJS_CLASS_DATE
	NumberPrototype   Intrinsic = lib.EJS_CLASS_NUMBER
	StringPrototype   Intrinsic = lib.EJS_CLASS_STRING
	BigIntPrototype   Intrinsic = lib.EJS_CLASS_BIG_INT
)

// Intrinsic returns an original prototype, which is valid as long as the context.
func (c *Context) Intrinsic(which Intrinsic) Value {
	return fromRaw(*at[raw](c.state().Fclass_proto + uintptr(which)*unsafe.Sizeof(raw{})))
}

// Caller returns the context of the innermost script on the stack, or nil.
func (r *Runtime) Caller() *Context {
	for p := r.state().Fcurrent_stack_frame; p != 0; p = at[lib.TJSStackFrame](p).Fprev_frame {
		if code := frameCode(at[lib.TJSStackFrame](p)); code != nil {
			return contextOf(code.Frealm)
		}
	}
	return nil
}

// result takes over what a QuickJS call returned.
func (c *Context) result(v raw) (Value, error) {
	if v.Ftag == lib.EJS_TAG_EXCEPTION {
		return Undefined, c.caught()
	}
	return c.runtime.own(fromRaw(v)), nil
}

// made takes over the result of a call that fails only for lack of memory, which stops the script.
func (c *Context) made(v raw) Value {
	value, _ := c.result(v)
	return value
}

func (c *Context) status(code int32) (bool, error) {
	if code < 0 {
		return false, c.caught()
	}
	return code > 0, nil
}
