package js

import (
	"strings"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// Module is a module of one context.
type Module struct {
	context *Context
	ref     *Ref
}

// ModuleRequest is what an import asks for.
type ModuleRequest struct {
	Specifier string
	Type      string // the import attribute of that name
}

// LoadModule reads a module's bytecode. Its name is the referrer of its imports.
func (c *Context) LoadModule(bytecode []byte, source string) (*Module, error) {
	defer c.runtime.Leave(c.runtime.Enter())
	code, err := c.Load(bytecode, source)
	if err != nil {
		return nil, err
	}
	if code.value.tag() != lib.EJS_TAG_MODULE {
		return nil, TypeError.With("the bytecode is not a module's")
	}
	return &Module{c, c.Keep(code.value)}, nil
}

// NewValueModule returns a module whose default export is v, as a JSON module is.
func (c *Context) NewValueModule(name string, v Value) *Module {
	m := c.newModule(name)
	if m != nil {
		address, _ := c.runtime.lend("default\x00")
		lib.XJS_AddModuleExport(c.tls, c.ptr, m.address(), address)
		lib.XJS_SetModulePrivateValue(c.tls, c.ptr, m.address(), v.retain())
	}
	return m
}

func (c *Context) newModule(name string) *Module {
	address, _ := c.runtime.lend(name + "\x00")
	module := lib.XJS_NewCModule(c.tls, c.ptr, address, pointer(onValueModule))
	if module == 0 {
		return nil
	}
	return &Module{c, c.Keep(tagged(lib.EJS_TAG_MODULE, uint64(module)))}
}

func onValueModule(tls *libc.TLS, ctx, module uintptr) int32 {
	address, _ := contextOf(ctx).runtime.lend("default\x00")
	return lib.XJS_SetModuleExport(tls, ctx, module, address, lib.XJS_GetModulePrivateValue(tls, ctx, module))
}

func (m *Module) address() uintptr { return uintptr(m.ref.value.bits) }

// Requests returns what the module imports.
func (m *Module) Requests() []ModuleRequest {
	c, state := m.context, at[lib.TJSModuleDef](m.address())
	defer c.runtime.Leave(c.runtime.Enter())
	requests := make([]ModuleRequest, state.Freq_module_entries_count)
	for i, entry := range unsafe.Slice(at[lib.TJSReqModuleEntry](state.Freq_module_entries), len(requests)) {
		specifier, _ := c.KeyString(Key(entry.Fmodule_name))
		requests[i] = c.moduleRequest(specifier, entry.Fattributes)
	}
	return requests
}

func (c *Context) moduleRequest(specifier string, attributes raw) ModuleRequest {
	request := ModuleRequest{Specifier: specifier}
	if object := fromRaw(attributes); object.IsObject() {
		request.Type = c.plainString(object, c.Key("type"))
	}
	return request
}

// Meta returns the module's import.meta.
func (m *Module) Meta() Value {
	return m.context.made(lib.XJS_GetImportMeta(m.context.tls, m.context.ptr, m.address()))
}

// Run links the module through Context.Resolve and evaluates it, once. It returns a promise of the end.
func (m *Module) Run() (Value, error) {
	c := m.context
	return c.run(func() raw {
		if resolveModule(c.tls, c.ptr, m.address()) < 0 {
			return exception()
		}
		return lib.XJS_EvalFunction(c.tls, c.ptr, m.ref.value.retain())
	})
}

// Namespace returns the exports of a module that has run.
func (m *Module) Namespace() (Value, error) {
	return m.context.result(lib.XJS_GetModuleNamespace(m.context.tls, m.context.ptr, m.address()))
}

// onModuleName joins referrer and specifier into a name that no module has, so that QuickJS always
// asks onModuleLoad, which also sees the import's attributes.
func onModuleName(_ *libc.TLS, ctx, referrer, specifier, _ uintptr) uintptr {
	return contextOf(ctx).terminated(libc.GoString(referrer) + "\n" + libc.GoString(specifier))
}

func onModuleLoad(_ *libc.TLS, ctx, name, _ uintptr, attributes raw) (address uintptr) {
	c := contextOf(ctx)
	c.native(func() (Value, error) {
		referrer, specifier, _ := strings.Cut(libc.GoString(name), "\n")
		m, err := c.Resolve(referrer, c.moduleRequest(specifier, attributes))
		if err == nil {
			address = m.address()
		}
		return Undefined, err
	})
	return address
}

// onImport takes the place of QuickJS's job for import(), and has its arguments.
func onImport(_ *libc.TLS, ctx uintptr, argc int32, argv uintptr) raw {
	c, args := contextOf(ctx), rawValues(argv, int(argc))
	return c.native(func() (Value, error) {
		promise := &Resolver{c, c.Keep(fromRaw(args[0])), c.Keep(fromRaw(args[1]))}
		referrer, _ := c.ToString(fromRaw(args[2]))
		specifier, _ := c.ToString(fromRaw(args[3])) // both are primitives
		if c.Import == nil {
			promise.Reject(TypeError.With("import() cannot be used here"))
		} else {
			c.Import(referrer, c.moduleRequest(specifier, args[4]), promise)
		}
		return Undefined, nil
	})
}
