package js

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	lib "modernc.org/libquickjs"
)

// Goal says how source text is read.
type Goal int32

// The goals.
const (
	Script Goal = lib.MJS_EVAL_TYPE_GLOBAL
	// AsyncScript is a script that may use await. It gives a promise of {value}.
	AsyncScript  Goal = lib.MJS_EVAL_TYPE_GLOBAL | lib.MJS_EVAL_FLAG_ASYNC
	ModuleScript Goal = lib.MJS_EVAL_TYPE_MODULE
)

// Eval runs a script. The name is what stack traces show, and what import() resolves against.
func (c *Context) Eval(source, name string) (Value, error) {
	code, err := c.Parse(source, name, Script)
	if err != nil {
		return Undefined, err
	}
	return c.Run(code)
}

// Code is a compiled script, valid until its scope ends.
type Code struct{ value Value }

// Parse compiles a script for this context. For a module, use Compile and LoadModule.
func (c *Context) Parse(source, name string, goal Goal) (Code, error) {
	v, err := c.run(func() raw {
		text, file := c.terminated(source), c.terminated(name)
		defer lib.Xjs_free(c.tls, c.ptr, text)
		defer lib.Xjs_free(c.tls, c.ptr, file)
		if text == 0 || file == 0 {
			return exception()
		}
		return lib.XJS_Eval(c.tls, c.ptr, text, lib.Size_t(len(source)), file, int32(goal)|lib.MJS_EVAL_FLAG_COMPILE_ONLY)
	})
	return Code{v}, err
}

// Run runs a compiled script, and returns its completion value.
func (c *Context) Run(code Code) (Value, error) {
	return c.run(func() raw { return lib.XJS_EvalFunction(c.tls, c.ptr, code.value.retain()) })
}

// Load reads the bytecode that Compile made of a source. QuickJS does not check it, so it must come from this build.
func (c *Context) Load(bytecode []byte, source string) (Code, error) {
	if id := sourceID(binary.LittleEndian.Uint64(bytecode)); id != 0 {
		c.runtime.keepSource(id, source)
	}
	bytecode = bytecode[sourceIDSize:]
	c.runtime.makeRoomFor(source)
	v, err := c.run(func() raw {
		address, length := c.runtime.lend(unsafe.String(unsafe.SliceData(bytecode), len(bytecode)))
		defer c.runtime.lend("")
		return lib.XJS_ReadObject(c.tls, c.ptr, address, length, lib.MJS_READ_OBJ_BYTECODE)
	})
	return Code{v}, err
}

// makeRoomFor prepares for what a large script brings. Its names would crowd QuickJS's table, which grows only at two
// to a slot, and the objects that it makes as it starts would be searched for cycles over and over, in vain.
func (r *Runtime) makeRoomFor(source string) {
	const bytesPerSlot, heapPerByte, mostHeap = 25, 20, 48 << 20
	state := r.state()
	if slots := int32(1) << bits.Len(uint(len(source)/bytesPerSlot)); slots > state.Fatom_hash_size && !r.broken {
		resizeAtomHash(r.tls, r.ptr, slots) // without the memory, the old table serves
	}
	if expected := lib.Size_t(min(r.HeapSize()+heapPerByte*int64(len(source)), mostHeap)); expected > state.Fmalloc_gc_threshold {
		lib.XJS_SetGCThreshold(r.tls, r.ptr, expected)
	}
}

func (c *Context) save(code Code, source sourceID) ([]byte, error) {
	out := c.tls.Alloc(8)
	defer c.tls.Free(8)
	data := lib.XJS_WriteObject(c.tls, c.ptr, out, code.value.raw(), lib.MJS_WRITE_OBJ_BYTECODE)
	if data == 0 {
		return nil, c.caught()
	}
	defer lib.Xjs_free(c.tls, c.ptr, data)
	return append(binary.LittleEndian.AppendUint64(nil, uint64(source)), unsafe.Slice(at[byte](data), *at[lib.Size_t](out))...), nil
}

// CompileError is a script's syntax error, apart from any runtime.
type CompileError struct {
	Message, File string
	Line, Column  int
}

func (e *CompileError) Error() string { return e.Message }

// Unwrap makes scripts see a SyntaxError.
func (e *CompileError) Unwrap() error { return &typedError{SyntaxError, e.Message} }

// Compile turns a Script or a ModuleScript into bytecode in a runtime of its own, so any goroutine may call it.
func Compile(source, name string, goal Goal, memoryLimit int64) ([]byte, error) {
	r := NewRuntime(Options{MemoryLimit: memoryLimit})
	defer r.Close()
	// Nothing here becomes garbage in a cycle.
	lib.XJS_SetGCThreshold(r.tls, r.ptr, ^lib.Size_t(0))
	r.makeRoomFor(source)
	c, err := r.adopt(lib.XJS_NewContextRaw(r.tls, r.ptr))
	if err != nil {
		return nil, err
	}
	lib.XJS_AddIntrinsicEval(c.tls, c.ptr)
	lib.XJS_AddIntrinsicRegExpCompiler(c.tls, c.ptr)
	code, id, err := c.parseAlone(source, name, goal)
	if thrown, ok := err.(*Exception); ok { //nolint:errorlint // parseAlone wraps nothing
		object := thrown.Value()
		number := func(key Key) int {
			v, _ := c.GetKey(object, key)
			return int(int32(v.bits))
		}
		return nil, &CompileError{c.plainString(object, lib.EJS_ATOM_message), name, number(lib.EJS_ATOM_lineNumber), number(lib.EJS_ATOM_columnNumber)}
	}
	if err != nil {
		return nil, err
	}
	return c.save(code, id)
}
