package js

import (
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// This file holds all that relies on more of QuickJS than its public header. Check it against
// quickjs.c whenever libquickjs is updated.

//go:linkname markChildren modernc.org/libquickjs._mark_children
func markChildren(tls *libc.TLS, rt, object, visit uintptr)

//go:linkname defineAutoInit modernc.org/libquickjs._JS_DefineAutoInitProperty
func defineAutoInit(tls *libc.TLS, ctx uintptr, object raw, key lib.TJSAtom, kind lib.TJSAutoInitIDEnum, opaque uintptr, flags int32) int32

//go:linkname instantiateListItem modernc.org/libquickjs._JS_InstantiateFunctionListItem2
func instantiateListItem(tls *libc.TLS, ctx, object uintptr, key lib.TJSAtom, opaque uintptr) raw

//go:linkname autoInitTable modernc.org/libquickjs._js_autoinit_func_table
var autoInitTable [3]uintptr

//go:linkname buildBacktrace modernc.org/libquickjs._build_backtrace
func buildBacktrace(tls *libc.TLS, ctx uintptr, object raw, file uintptr, line, column, flags int32)

//go:linkname errorConstructor modernc.org/libquickjs._js_error_constructor
func errorConstructor(tls *libc.TLS, ctx uintptr, newTarget raw, argc int32, argv uintptr, magic int32) raw

//go:linkname dynamicImportJob modernc.org/libquickjs._js_dynamic_import_job
func dynamicImportJob(tls *libc.TLS, ctx uintptr, argc int32, argv uintptr) raw

//go:linkname promiseResolve modernc.org/libquickjs._js_promise_resolve
func promiseResolve(tls *libc.TLS, ctx uintptr, constructor raw, argc int32, argv uintptr, reject int32) raw

//go:linkname performPromiseThen modernc.org/libquickjs._perform_promise_then
func performPromiseThen(tls *libc.TLS, ctx uintptr, promise raw, handlers, resolvers uintptr) int32

//go:linkname freeValue modernc.org/libquickjs.x__JS_FreeValueRT
func freeValue(tls *libc.TLS, rt uintptr, v raw)

// Unlike JS_ResolveModule, this does not free other modules on failure.
//
//go:linkname resolveModule modernc.org/libquickjs._js_resolve_module
func resolveModule(tls *libc.TLS, ctx, module uintptr) int32

//go:linkname functionRealm modernc.org/libquickjs._JS_GetFunctionRealm
func functionRealm(tls *libc.TLS, ctx uintptr, function raw) uintptr

//go:linkname throwInterrupted modernc.org/libquickjs._JS_ThrowInterrupted
func throwInterrupted(tls *libc.TLS, ctx uintptr)

//go:linkname throwStackOverflow modernc.org/libquickjs._JS_ThrowStackOverflow
func throwStackOverflow(tls *libc.TLS, ctx uintptr) raw

//go:linkname dateStatics modernc.org/libquickjs._js_date_funcs
var dateStatics [3]lib.TJSCFunctionListEntry

//go:linkname dateMethods modernc.org/libquickjs._js_date_proto_funcs
var dateMethods [47]lib.TJSCFunctionListEntry

//go:linkname regExpMethods modernc.org/libquickjs._js_regexp_proto_funcs
var regExpMethods [19]lib.TJSCFunctionListEntry

//go:linkname dateConstructor modernc.org/libquickjs._js_date_constructor
func dateConstructor(tls *libc.TLS, ctx uintptr, this raw, argc int32, argv uintptr) raw

//go:linkname dateNow modernc.org/libquickjs._js_Date_now
func dateNow(tls *libc.TLS, ctx uintptr, this raw, argc int32, argv uintptr) raw

//go:linkname dateParse modernc.org/libquickjs._js_Date_parse
func dateParse(tls *libc.TLS, ctx uintptr, this raw, argc int32, argv uintptr) raw

//go:linkname dateUTC modernc.org/libquickjs._js_Date_UTC
func dateUTC(tls *libc.TLS, ctx uintptr, this raw, argc int32, argv uintptr) raw

//go:linkname dateZoneOffset modernc.org/libquickjs._js_date_getTimezoneOffset
func dateZoneOffset(tls *libc.TLS, ctx uintptr, this raw, argc int32, argv uintptr) raw

//go:linkname dateSetYear modernc.org/libquickjs._js_date_setYear
func dateSetYear(tls *libc.TLS, ctx uintptr, this raw, argc int32, argv uintptr) raw

//go:linkname getDateField modernc.org/libquickjs._get_date_field
func getDateField(tls *libc.TLS, ctx uintptr, this raw, argc int32, argv uintptr, magic int32) raw

//go:linkname setDateField modernc.org/libquickjs._set_date_field
func setDateField(tls *libc.TLS, ctx uintptr, this raw, argc int32, argv uintptr, magic int32) raw

//go:linkname getDateString modernc.org/libquickjs._get_date_string
func getDateString(tls *libc.TLS, ctx uintptr, this raw, argc int32, argv uintptr, magic int32) raw

//go:linkname regExpExec modernc.org/libquickjs._js_regexp_exec
func regExpExec(tls *libc.TLS, ctx uintptr, this raw, argc int32, argv uintptr) raw

//go:linkname regExpReplace modernc.org/libquickjs._js_regexp_Symbol_replace
func regExpReplace(tls *libc.TLS, ctx uintptr, this raw, argc int32, argv uintptr) raw

//go:linkname parseISODate modernc.org/libquickjs._js_date_parse_isostring
func parseISODate(tls *libc.TLS, text, fields, isLocal uintptr) int32

//go:linkname parseOtherDate modernc.org/libquickjs._js_date_parse_otherstring
func parseOtherDate(tls *libc.TLS, text, fields, isLocal uintptr) int32

//go:linkname toPrimitive modernc.org/libquickjs._JS_ToPrimitive
func toPrimitive(tls *libc.TLS, ctx uintptr, v raw, hint int32) raw

//go:linkname regExpConstructor modernc.org/libquickjs._js_regexp_constructor
func regExpConstructor(tls *libc.TLS, ctx uintptr, newTarget raw, argc int32, argv uintptr) raw

//go:linkname compileRegExp modernc.org/libquickjs._js_compile_regexp
func compileRegExp(tls *libc.TLS, ctx uintptr, source, flags raw) raw

//go:linkname newLatin1String modernc.org/libquickjs._js_new_string8_len
func newLatin1String(tls *libc.TLS, ctx, data uintptr, length int32) raw

//go:linkname arrayMethods modernc.org/libquickjs._js_array_proto_funcs
var arrayMethods [40]lib.TJSCFunctionListEntry

//go:linkname arrayJoin modernc.org/libquickjs._js_array_join
func arrayJoin(tls *libc.TLS, ctx uintptr, this raw, argc int32, argv uintptr, magic int32) raw

//go:linkname functionMethods modernc.org/libquickjs._js_function_proto_funcs
var functionMethods [8]lib.TJSCFunctionListEntry

//go:linkname functionToString modernc.org/libquickjs._js_function_toString
func functionToString(tls *libc.TLS, ctx uintptr, this raw, argc int32, argv uintptr) raw

//go:linkname resizeAtomHash modernc.org/libquickjs._JS_ResizeAtomHash
func resizeAtomHash(tls *libc.TLS, rt uintptr, size int32) int32

// at views memory that Go does not manage, or a Go object that is kept alive elsewhere.
func at[T any](address uintptr) *T { return (*T)(unsafe.Add(nil, address)) }

// pointer makes a C function pointer. f must be a top-level function: nothing keeps a closure alive.
func pointer[F any](f F) uintptr { return *(*uintptr)(unsafe.Pointer(&f)) }

// sameFunction compares two C function pointers by the code that they lead to.
func sameFunction(a, b uintptr) bool { return *at[uintptr](a) == *at[uintptr](b) }

// refCount locates the count of anything that QuickJS allocated.
func refCount(address uintptr) *int32 { return at[int32](address - 4) }

// stringData returns the characters of a flat string, in one of its two forms.
func stringData(address uintptr) (latin1 []byte, utf16 []uint16) {
	const wide = 1 << 31
	head, data := *at[uint32](address), address+unsafe.Sizeof(lib.TJSString{})
	if head&wide != 0 {
		return nil, unsafe.Slice(at[uint16](data), head&^wide)
	}
	return unsafe.Slice(at[byte](data), head), nil
}

// replaceCFunction changes the code behind a built-in function, which keeps its identity.
func replaceCFunction(function Value, code uintptr) {
	unsafe.SliceData(function.object().Fu.Fcfunc[:]).Fc_function.Fgeneric = code
}

// replaceListed changes the code behind a built-in function in all contexts to come.
func replaceListed(table []lib.TJSCFunctionListEntry, old, code uintptr) {
	for i := range table {
		if function := &table[i].Fu.Ffunc1.Fcfunc.Fgeneric; table[i].Fdef_type == lib.MJS_DEF_CFUNC && sameFunction(*function, old) {
			*function = code
		}
	}
}

// zonelessDate returns what puts a date's text in UTC if it is in local time, and otherwise "".
func zonelessDate(c *Context, text string) string {
	const fieldsSize = 9 * 4
	fields, source := c.tls.Alloc(fieldsSize+4), c.terminated(text)
	defer c.tls.Free(fieldsSize + 4)
	defer lib.Xjs_free(c.tls, c.ptr, source)
	isLocal, suffix := fields+fieldsSize, ""
	switch {
	case source == 0:
	case parseISODate(c.tls, source, fields, isLocal) != 0:
		suffix = "Z"
	case parseOtherDate(c.tls, source, fields, isLocal) != 0:
		suffix = " Z"
	}
	if *at[int32](isLocal) == 0 {
		return ""
	}
	return suffix
}

// frameCode returns the bytecode that a stack frame runs, or nil for a built-in function.
func frameCode(frame *lib.TJSStackFrame) *lib.TJSFunctionBytecode {
	return functionCode(fromRaw(frame.Fcur_func))
}

// functionCode returns the bytecode of a script's function, or nil for any other value.
func functionCode(function Value) *lib.TJSFunctionBytecode {
	switch function.class() {
	case lib.EJS_CLASS_BYTECODE_FUNCTION, lib.EJS_CLASS_GENERATOR_FUNCTION,
		lib.EJS_CLASS_ASYNC_FUNCTION, lib.EJS_CLASS_ASYNC_GENERATOR_FUNCTION:
		return at[lib.TJSFunctionBytecode](function.object().Fu.Fopaque)
	}
	return nil
}

// nextJob returns the job that would run next, or nil.
func (r *Runtime) nextJob() *lib.TJSJobEntry {
	list := &r.state().Fjob_list
	if list.Fnext == uintptr(unsafe.Pointer(list)) {
		return nil
	}
	return at[lib.TJSJobEntry](list.Fnext)
}

// eachObject visits all that QuickJS's cycle collector tracks.
func (r *Runtime) eachObject(visit func(address uintptr)) {
	list := &r.state().Fgc_obj_list
	for p := list.Fnext; p != uintptr(unsafe.Pointer(list)); p = at[lib.Tlist_head](p).Fnext {
		visit(p)
	}
}

// hostIndex returns the index in Runtime.hosts of something that the cycle collector tracks, or zero.
func hostIndex(address uintptr) uintptr {
	const typeMask = 0x7f
	if *at[byte](address - 5)&typeMask != lib.EJS_GC_OBJ_TYPE_JS_OBJECT {
		return 0
	}
	if object := at[lib.TJSObject](address); object.Fclass_id >= classPlain {
		return object.Fu.Fopaque
	}
	return 0
}

// globalHost finds the Go value of a global object, which has no field to hold it.
func (r *Runtime) globalHost(global Value) any {
	list := &r.state().Fcontext_list
	for p := list.Fnext; p != uintptr(unsafe.Pointer(list)); p = at[lib.Tlist_head](p).Fnext {
		if ctx := p - unsafe.Offsetof(lib.TJSContext{}.Flink); fromRaw(at[lib.TJSContext](ctx).Fglobal_obj) == global {
			if c := contextOf(ctx); c != nil {
				return c.global
			}
		}
	}
	return nil
}

func (r *Runtime) state() *lib.TJSRuntime { return at[lib.TJSRuntime](r.ptr) }
func (c *Context) state() *lib.TJSContext { return at[lib.TJSContext](c.ptr) }

// exchangeObjects swaps what two objects are, and leaves them their addresses and references.
func exchangeObjects(first, second Value) {
	a, b := first.object(), second.object()
	*a, *b = *b, *a
	a.Fheader, b.Fheader = b.Fheader, a.Fheader
	a.Fweakref_count, b.Fweakref_count = b.Fweakref_count, a.Fweakref_count
}

//go:linkname findOwnProperty modernc.org/libquickjs._find_own_property1
func findOwnProperty(tls *libc.TLS, object uintptr, key lib.TJSAtom) uintptr

//go:linkname updatePropertyFlags modernc.org/libquickjs._js_update_property_flags
func updatePropertyFlags(tls *libc.TLS, ctx, object, entry uintptr, flags int32) int32

// makeConfigurable does to an own property what no script can, and reports whether there is one.
func makeConfigurable(c *Context, object Value, key Key) bool {
	const flagsShift = 26
	entry := c.tls.Alloc(8)
	defer c.tls.Free(8)
	found := findOwnProperty(c.tls, uintptr(object.bits), lib.TJSAtom(key))
	*at[uintptr](entry) = found
	return found != 0 &&
		updatePropertyFlags(c.tls, c.ptr, uintptr(object.bits), entry, int32(*at[uint32](found)>>flagsShift)|int32(Configurable)) == 0
}
