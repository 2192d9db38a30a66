package js

import (
	"strings"
	"unicode/utf8"
	"unsafe"

	lib "modernc.org/libquickjs"

	"wraith/internal/web/wtf8"
)

// lend gives QuickJS the bytes of s, which are not terminated, until the next call of lend.
func (r *Runtime) lend(s string) (uintptr, lib.Size_t) {
	r.borrowed = s
	if s == "" {
		r.borrowed = "\x00"
	}
	return uintptr(unsafe.Pointer(unsafe.StringData(r.borrowed))), lib.Size_t(len(s))
}

// String returns a string from WTF-8 text.
func (c *Context) String(s string) Value {
	address, length := c.runtime.lend(s)
	v := lib.XJS_NewStringLen(c.tls, c.ptr, address, length)
	c.runtime.borrowed = ""
	return c.made(v)
}

// ToString converts as String(v) does, except that a symbol throws. The text is WTF-8.
func (c *Context) ToString(v Value) (string, error) {
	if v.tag() == lib.EJS_TAG_STRING {
		return c.runtime.text(v), nil
	}
	flat := fromRaw(lib.XJS_ToString(c.tls, c.ptr, v.raw()))
	if flat.tag() == lib.EJS_TAG_EXCEPTION {
		return "", c.caught()
	}
	defer c.runtime.release(flat)
	return c.runtime.text(flat), nil
}

// text converts a flat string. Scripts pass the same few names over and over, so short ones are
// remembered, and then cost no allocation.
func (r *Runtime) text(v Value) string {
	latin1, wide := stringData(uintptr(v.bits))
	if wide != nil {
		return wtf8.FromUnits(wide)
	}
	if len(latin1) == 0 {
		return ""
	}
	if len(latin1) > 32 {
		return fromLatin1(latin1)
	}
	hash, seen := uint32(0), byte(0)
	for _, b := range latin1 {
		hash, seen = hash*31+uint32(b), seen|b
	}
	if seen >= utf8.RuneSelf {
		return fromLatin1(latin1)
	}
	slot := &r.strings[byte(hash^hash>>8)]
	if *slot != string(latin1) {
		*slot = string(latin1)
	}
	return *slot
}

func fromLatin1(latin1 []byte) string {
	high := 0
	for _, b := range latin1 {
		high += int(b >> 7)
	}
	if high == 0 {
		return string(latin1)
	}
	var out strings.Builder
	out.Grow(len(latin1) + high)
	for _, b := range latin1 {
		out.WriteRune(rune(b))
	}
	return out.String()
}

// Key names a property. One that a context made is valid until its scope ends.
type Key uint32

// The well-known symbols, and names that QuickJS always has.
const (
	SymbolIterator           Key = lib.EJS_ATOM_Symbol_iterator
	SymbolToStringTag        Key = lib.EJS_ATOM_Symbol_toStringTag
	SymbolToPrimitive        Key = lib.EJS_ATOM_Symbol_toPrimitive
	SymbolHasInstance        Key = lib.EJS_ATOM_Symbol_hasInstance
	SymbolIsConcatSpreadable Key = lib.EJS_ATOM_Symbol_isConcatSpreadable
	SymbolUnscopables        Key = lib.EJS_ATOM_Symbol_unscopables
	KeyLength                Key = lib.EJS_ATOM_length
	KeyName                  Key = lib.EJS_ATOM_name
	KeyPrototype             Key = lib.EJS_ATOM_prototype
	KeyConstructor           Key = lib.EJS_ATOM_constructor
)

const indexKey = 1 << 31

// IndexKey returns the key of an array index below 2³¹.
func IndexKey(index int) Key { return Key(index) | indexKey }

// Index returns the array index that k names, if it names one below 2³¹.
func (k Key) Index() (int, bool) { return int(k &^ indexKey), k&indexKey != 0 }

// Key returns the key for a name.
func (c *Context) Key(name string) Key {
	address, length := c.runtime.lend(name)
	return c.ownKey(lib.XJS_NewAtomLen(c.tls, c.ptr, address, length))
}

func (c *Context) ownKey(atom lib.TJSAtom) Key {
	c.runtime.scoped = append(c.runtime.scoped, tagged(tagKey, uint64(atom)))
	return Key(atom)
}

// KeyValue returns the string or symbol of a key.
func (c *Context) KeyValue(k Key) Value {
	return c.made(lib.XJS_AtomToValue(c.tls, c.ptr, lib.TJSAtom(k)))
}

// KeyString returns the name of a key, and false for a symbol.
func (c *Context) KeyString(k Key) (string, bool) {
	v := c.KeyValue(k)
	if !v.IsString() {
		return "", false
	}
	return c.runtime.text(v), true
}

// terminated copies s to the heap as a C string, which the caller frees with lib.Xjs_free.
func (c *Context) terminated(s string) uintptr {
	address := lib.Xjs_malloc(c.tls, c.ptr, lib.Size_t(len(s)+1))
	if address != 0 {
		out := unsafe.Slice(at[byte](address), len(s)+1)
		out[copy(out, s)] = 0
	}
	return address
}
