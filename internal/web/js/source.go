package js

import (
	"crypto/sha256"
	"encoding/binary"
	"strings"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// QuickJS gives each function a copy of its text for toString, so a bundle's text is there once for each
// level of nesting, and makes up four fifths of its bytecode. Compile puts an excerpt in place of the copy.

// leastExcerpted is the size of source below which the copies cost less than keeping it for the runtime's life.
const leastExcerpted = 16 << 10

// sourceID names a source text in a runtime. Bytecode starts with that of the text that its excerpts need, or zero.
type sourceID uint64

const sourceIDSize = 8

// excerpt is a part of a source text.
type excerpt struct {
	_             byte // zero, with which no function's text starts
	source        sourceID
	start, length int
}

// excerpter replaces the texts of one script's functions.
type excerpter struct {
	context *Context
	text    string
	id      sourceID // zero until a function has an excerpt
}

func (e *excerpter) replaceText(function *lib.TJSFunctionDef) {
	const size = unsafe.Sizeof(excerpt{})
	length := int(function.Fsource_len)
	if len(e.text) < leastExcerpted || length <= 2*int(size) {
		return
	}
	// A function's text starts at its position, and a class's at or before that of its constructor.
	// Any place that has the same text will do.
	own, start := unsafe.String(at[byte](function.Fsource), length), int(function.Fsource_pos)
	for earliest := max(0, start-length); !strings.HasPrefix(e.text[start:], own); start-- {
		if start == earliest {
			return
		}
	}
	c := e.context
	block := lib.Xjs_mallocz(c.tls, c.ptr, lib.Size_t(size))
	if block == 0 {
		return
	}
	if e.id == 0 {
		sum := sha256.Sum256(unsafe.Slice(unsafe.StringData(e.text), len(e.text)))
		e.id = sourceID(binary.LittleEndian.Uint64(sum[:]) | 1)
	}
	*at[excerpt](block) = excerpt{source: e.id, start: start, length: length}
	lib.Xjs_free(c.tls, c.ptr, function.Fsource)
	function.Fsource, function.Fsource_len = block, int32(size)
}

func (r *Runtime) keepSource(id sourceID, text string) {
	if r.sources == nil {
		r.sources = map[sourceID]string{}
	}
	r.sources[id] = text
}

func hookFunctions() {
	replaceListed(functionMethods[:], pointer(functionToString), pointer(onFunctionToString))
}

func onFunctionToString(tls *libc.TLS, ctx uintptr, this raw, argc int32, argv uintptr) raw {
	code := functionCode(fromRaw(this))
	if code == nil || code.Fdebug.Fsource == 0 || *at[byte](code.Fdebug.Fsource) != 0 {
		return functionToString(tls, ctx, this, argc, argv)
	}
	c, part := contextOf(ctx), at[excerpt](code.Fdebug.Fsource)
	return c.native(func() (Value, error) { return c.String(c.runtime.sources[part.source][part.start:][:part.length]), nil })
}
