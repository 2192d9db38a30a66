package js

import (
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// Like internals.go, this file relies on more of QuickJS than its public header.

//go:linkname parseInit modernc.org/libquickjs._js_parse_init
func parseInit(tls *libc.TLS, ctx, state, input uintptr, length lib.Size_t, file uintptr)

//go:linkname newModuleDef modernc.org/libquickjs._js_new_module_def
func newModuleDef(tls *libc.TLS, ctx uintptr, name lib.TJSAtom) uintptr

//go:linkname newFunctionDef modernc.org/libquickjs._js_new_function_def
func newFunctionDef(tls *libc.TLS, ctx, parent uintptr, isEval, isExpression int32, file, source, lines uintptr) uintptr

//go:linkname pushScope modernc.org/libquickjs._push_scope
func pushScope(tls *libc.TLS, state uintptr) int32

//go:linkname parseProgram modernc.org/libquickjs._js_parse_program
func parseProgram(tls *libc.TLS, state uintptr) int32

//go:linkname createFunction modernc.org/libquickjs._js_create_function
func createFunction(tls *libc.TLS, ctx, definition uintptr) raw

// parseAlone takes the steps of QuickJS's __JS_EvalInternal for a script or module that is only to be saved,
// in order to call prepareFunctions between its two passes. It frees nothing: its runtime is about to close.
func (c *Context) parseAlone(source, name string, goal Goal) (Code, sourceID, error) {
	texts := excerpter{context: c, text: source}
	v, err := c.run(func() raw {
		text, file := c.terminated(source), c.terminated(name)
		address := lib.Xjs_mallocz(c.tls, c.ptr, lib.Size_t(unsafe.Sizeof(lib.TJSParseState{})))
		if text == 0 || file == 0 || address == 0 {
			return exception()
		}
		state := at[lib.TJSParseState](address)
		parseInit(c.tls, c.ptr, address, text, lib.Size_t(len(source)), file)
		if len(source) >= 2 && source[:2] == "#!" {
			*at[[2]byte](text) = [2]byte{'/', '/'}
		}
		root := newFunctionDef(c.tls, c.ptr, 0, 1, 0, file, text, address+unsafe.Offsetof(state.Fget_line_col_cache))
		if root == 0 {
			return exception()
		}
		definition := at[lib.TJSFunctionDef](root)
		state.Fcur_func, state.Fallow_html_comments = root, 1
		definition.Feval_type, definition.Ffunc_name = int32(goal), lib.EJS_ATOM__eval_
		definition.Fhas_this_binding, definition.Farguments_allowed = 1, 1
		if goal == ModuleScript {
			if definition.Fmodule = newModuleDef(c.tls, c.ptr, lib.XJS_NewAtom(c.tls, c.ptr, file)); definition.Fmodule == 0 {
				return exception()
			}
			state.Fis_module, state.Fallow_html_comments = 1, 0
			definition.Fjs_mode, definition.Fin_function_body = lib.MJS_MODE_STRICT, 1
			*byteAfter(&definition.Fin_function_body) = lib.EJS_FUNC_ASYNC // func_kind
		}
		pushScope(c.tls, address)
		if definition.Fbody_scope = definition.Fscope_level; parseProgram(c.tls, address) != 0 {
			return exception()
		}
		prepareFunctions(root, &texts)
		module, hasAwait := definition.Fmodule, definition.Fhas_await
		function := createFunction(c.tls, c.ptr, root)
		if module == 0 || function.Ftag == lib.EJS_TAG_EXCEPTION {
			return function
		}
		m := at[lib.TJSModuleDef](module)
		m.Ffunc_obj, *byteAfter(&m.Finit_func) = function, byte(hasAwait) // has_tla
		return tagged(lib.EJS_TAG_MODULE, uint64(module)).retain()
	})
	return Code{v}, texts.id, err
}

// byteAfter locates an eight-bit field, which has no name of its own in Go, by the field before it.
func byteAfter[T any](field *T) *byte {
	return (*byte)(unsafe.Add(unsafe.Pointer(field), unsafe.Sizeof(*field)))
}

// prepareFunctions replaces the texts of the functions within one. It also gives those that the parser makes up, such
// as a class's field initializer, the position of their neighbour. QuickJS puts them at the start of the file, and
// counts its way there and back for their line numbers, which is half the time that a large bundle takes to compile.
func prepareFunctions(address uintptr, texts *excerpter) {
	parent := at[lib.TJSFunctionDef](address)
	position, list := parent.Fsource_pos, address+unsafe.Offsetof(parent.Fchild_list)
	for link := parent.Fchild_list.Fnext; link != list; link = at[lib.Tlist_head](link).Fnext {
		child := link - unsafe.Offsetof(parent.Flink)
		definition := at[lib.TJSFunctionDef](child)
		if definition.Fsource_pos == 0 {
			definition.Fsource_pos = position
		}
		position = definition.Fsource_pos
		texts.replaceText(definition)
		prepareFunctions(child, texts)
	}
}
