package js

import (
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"

	"wraith/internal/web/ascii"
)

// QuickJS takes time quadratic in the size of a character class to compile it, and libraries build dozens
// of patterns from tables of Unicode ranges as they load. So new RegExp puts off compiling such a pattern
// until it is used, and what is compiled is kept for the process's later pages.

const (
	// costlyPattern is the length from which a pattern is worth keeping, as is any that ignores case.
	costlyPattern = 64
	// hugePattern is the length from which one is worth putting off, if it is mostly such ranges.
	hugePattern     = 1024
	maxPatternBytes = 4 << 20
	maxPlaceholders = 256
)

type patternKey struct{ source, flags string }

// compiledPatterns starts afresh when it is full.
var compiledPatterns struct {
	sync.Mutex
	bytecode map[patternKey]string
	size     int
}

func knownPattern(key patternKey) string {
	compiledPatterns.Lock()
	defer compiledPatterns.Unlock()
	return compiledPatterns.bytecode[key]
}

func rememberPattern(key patternKey, bytecode Value) {
	data, _ := stringData(uintptr(bytecode.bits))
	known := &compiledPatterns
	known.Lock()
	defer known.Unlock()
	if known.size += len(key.source) + len(data); known.bytecode == nil || known.size > maxPatternBytes {
		known.bytecode, known.size = map[patternKey]string{}, len(key.source)+len(data)
	}
	known.bytecode[key] = string(data)
}

// placeholders are the bytecode of a runtime's patterns that were put off. They are never freed.
type placeholders struct {
	byKey     map[patternKey]Value
	byAddress map[uintptr]patternKey
}

// skeletonOf returns a pattern with one character in place of each long run of characters beyond ASCII and their ranges.
func skeletonOf(source string) string {
	const longRun = 16
	var skeleton strings.Builder
	for len(source) > 0 {
		end, count := 0, 0
		for size := wideCharacter(source); size > 0; size = wideCharacter(source[end:]) {
			end, count = end+size, count+1
			if strings.HasPrefix(source[end:], "-") && wideCharacter(source[end+1:]) > 0 {
				end++
			}
		}
		switch {
		case count >= longRun:
			skeleton.WriteString("\u0100")
		case count == 0:
			end = min(1+strings.Count(source[:1], `\`), len(source))
			fallthrough
		default:
			skeleton.WriteString(source[:end])
		}
		source = source[end:]
	}
	return skeleton.String()
}

// wideCharacter returns the length of the \uXXXX or of the byte beyond ASCII that text starts with, or zero.
func wideCharacter(text string) int {
	switch {
	case len(text) >= 6 && strings.HasPrefix(text, `\u`) && ascii.IsHex(text[2]) && ascii.IsHex(text[3]) && ascii.IsHex(text[4]) && ascii.IsHex(text[5]):
		return 6
	case text != "" && text[0] >= utf8.RuneSelf:
		return 1
	}
	return 0
}

func (c *Context) compilePattern(key patternKey) (Value, error) {
	if known := knownPattern(key); known != "" {
		address, length := c.runtime.lend(known)
		return c.result(newLatin1String(c.tls, c.ptr, address, int32(length)))
	}
	bytecode, err := c.result(compileRegExp(c.tls, c.ptr, c.String(key.source).raw(), c.String(key.flags).raw()))
	if err == nil {
		rememberPattern(key, bytecode)
	}
	return bytecode, err
}

// bytecodeFor returns a pattern's bytecode or a placeholder: that of the pattern without its long runs of
// ranges, which has the same flags and shows that the rest is well formed.
func (c *Context) bytecodeFor(key patternKey) (Value, error) {
	p := &c.runtime.placeholders
	if len(key.source) < hugePattern || len(p.byKey) == maxPlaceholders || knownPattern(key) != "" {
		return c.compilePattern(key)
	}
	if placeholder, known := p.byKey[key]; known {
		return placeholder, nil
	}
	skeleton := skeletonOf(key.source)
	if len(skeleton) > len(key.source)/2 {
		return c.compilePattern(key)
	}
	placeholder, err := c.compilePattern(patternKey{skeleton, key.flags})
	if err != nil {
		return c.compilePattern(key)
	}
	if p.byKey == nil {
		p.byKey, p.byAddress = map[patternKey]Value{}, map[uintptr]patternKey{}
	}
	p.byKey[key], p.byAddress[uintptr(placeholder.bits)] = placeholder.retained(), key
	return placeholder, nil
}

func regExpState(object Value) *lib.TJSRegExp {
	return (*lib.TJSRegExp)(unsafe.Pointer(&object.object().Fu))
}

// replaceString makes a field of a regular expression hold another flat string.
func (r *Runtime) replaceString(field *uintptr, text Value) {
	r.own(tagged(lib.EJS_TAG_STRING, uint64(*field)))
	*field = uintptr(text.retained().bits)
}

// finishPattern compiles a regular expression that was put off. If that fails it has thrown, and returns false.
func (c *Context) finishPattern(object Value) bool {
	r := c.runtime
	if r.placeholders.byAddress == nil || object.class() != lib.EJS_CLASS_REGEXP {
		return true
	}
	key, putOff := r.placeholders.byAddress[regExpState(object).Fbytecode]
	return !putOff || c.nativeStatus(func() (bool, error) {
		bytecode, err := c.compilePattern(key)
		if err == nil {
			r.replaceString(&regExpState(object).Fbytecode, bytecode)
		}
		return true, err
	}) > 0
}

func onNewRegExp(tls *libc.TLS, ctx uintptr, newTarget raw, argc int32, argv uintptr) raw {
	args := rawValues(argv, 2)
	source, flags := fromRaw(args[0]), fromRaw(args[1])
	if source.class() == lib.EJS_CLASS_REGEXP && flags.IsString() {
		source = tagged(lib.EJS_TAG_STRING, uint64(regExpState(source).Fpattern)) // as split and matchAll make their copies
	}
	if !source.IsString() || !flags.IsString() && !flags.IsUndefined() {
		return regExpConstructor(tls, ctx, newTarget, argc, argv)
	}
	c := contextOf(ctx)
	return c.native(func() (Value, error) {
		flat := c.made(lib.XJS_ToString(tls, ctx, source.raw()))
		var key patternKey
		if key.source, _ = c.ToString(flat); flags.IsString() {
			key.flags, _ = c.ToString(flags)
		}
		if !flat.IsString() || len(key.source) < costlyPattern && !strings.Contains(key.flags, "i") {
			return c.result(regExpConstructor(tls, ctx, newTarget, argc, argv))
		}
		bytecode, err := c.bytecodeFor(key)
		if err != nil {
			return Undefined, err
		}
		empty, size := c.push(Undefined, Undefined)
		defer tls.Free(size)
		object, err := c.result(regExpConstructor(tls, ctx, newTarget, 2, empty))
		if err == nil {
			c.runtime.replaceString(&regExpState(object).Fpattern, flat)
			c.runtime.replaceString(&regExpState(object).Fbytecode, bytecode)
		}
		return object, err
	})
}
