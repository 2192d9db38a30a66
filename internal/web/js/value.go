package js

import (
	"math"
	"unsafe"

	lib "modernc.org/libquickjs"
)

type raw = lib.TJSValue

// Value is a JavaScript value, valid until its scope ends. The zero Value is undefined. Two objects
// are the same object exactly when their Values are equal.
type Value struct {
	bits uint64
	kind int64 // the tag, shifted so that zero is undefined
}

// The values that need no context.
var (
	Undefined = Value{}
	Null      = Value{kind: lib.EJS_TAG_NULL - lib.EJS_TAG_UNDEFINED}
)

// tagKey marks a scope's entry that owns a Key, not a value.
const tagKey = 100

func tagged(tag int64, bits uint64) Value { return Value{bits, tag - lib.EJS_TAG_UNDEFINED} }
func fromRaw(v raw) Value                 { return tagged(v.Ftag, v.Fu.Fuint641) }
func exception() raw                      { return raw{Ftag: lib.EJS_TAG_EXCEPTION} }

func (v Value) raw() raw      { return raw{Fu: lib.TJSValueUnion{Fuint641: v.bits}, Ftag: v.tag()} }
func (v Value) tag() int64    { return v.kind + lib.EJS_TAG_UNDEFINED }
func (v Value) counted() bool { return v.tag() < 0 }

// retain adds a reference, for a receiver that will release it.
func (v Value) retain() raw {
	if v.counted() {
		*refCount(uintptr(v.bits))++
	}
	return v.raw()
}

func (v Value) object() *lib.TJSObject { return at[lib.TJSObject](uintptr(v.bits)) }

func (v Value) class() int {
	if !v.IsObject() {
		return 0
	}
	return int(v.object().Fclass_id)
}

// Bool returns a boolean.
func Bool(b bool) Value { return tagged(lib.EJS_TAG_BOOL, uint64(cBool(b))) }

// Int returns a number.
func Int(n int) Value {
	if int(int32(n)) == n {
		return tagged(lib.EJS_TAG_INT, uint64(uint32(n)))
	}
	return Number(float64(n))
}

// Number returns a number.
func Number(f float64) Value {
	if n := int32(f); math.Float64bits(float64(n)) == math.Float64bits(f) {
		return tagged(lib.EJS_TAG_INT, uint64(uint32(n)))
	}
	return tagged(lib.EJS_TAG_FLOAT64, math.Float64bits(f))
}

// IsUndefined says whether v is undefined.
func (v Value) IsUndefined() bool { return v.kind == 0 }

// IsNull says whether v is null.
func (v Value) IsNull() bool { return v.tag() == lib.EJS_TAG_NULL }

// IsNullish says whether v is null or undefined.
func (v Value) IsNullish() bool { return v.IsUndefined() || v.IsNull() }

// IsBool says whether v is a boolean.
func (v Value) IsBool() bool { return v.tag() == lib.EJS_TAG_BOOL }

// IsNumber says whether v is a number.
func (v Value) IsNumber() bool { return v.tag() == lib.EJS_TAG_INT || v.tag() == lib.EJS_TAG_FLOAT64 }

// IsBigInt says whether v is a BigInt.
func (v Value) IsBigInt() bool {
	return v.tag() == lib.EJS_TAG_BIG_INT || v.tag() == lib.EJS_TAG_SHORT_BIG_INT
}

// IsString says whether v is a string.
func (v Value) IsString() bool {
	return v.tag() == lib.EJS_TAG_STRING || v.tag() == lib.EJS_TAG_STRING_ROPE
}

// IsSymbol says whether v is a symbol.
func (v Value) IsSymbol() bool { return v.tag() == lib.EJS_TAG_SYMBOL }

// IsObject says whether v is an object, which a function is and null is not.
func (v Value) IsObject() bool { return v.tag() == lib.EJS_TAG_OBJECT }

// Kind tells the built-in kinds of object apart, as no script can fake them.
type Kind uint8

// The kinds of value.
const (
	Primitive Kind = iota
	PlainObject
	HostObject
	Array
	Error
	BooleanObject
	NumberObject
	StringObject
	BigIntObject
	Date
	RegExp
	Map
	Set
	Promise
	Proxy
	ArrayBuffer
	TypedArray
	DataView
	OtherObject // a function, a WeakMap, an iterator and so on
)

// Kind returns the kind of v.
func (v Value) Kind() Kind {
	switch class := v.class(); class {
	case 0:
		return Primitive
	case lib.EJS_CLASS_OBJECT:
		return PlainObject
	case classPlain, classExotic, classForwarder, lib.EJS_CLASS_GLOBAL_OBJECT:
		return HostObject
	case lib.EJS_CLASS_ARRAY:
		return Array
	case lib.EJS_CLASS_ERROR:
		return Error
	case lib.EJS_CLASS_BOOLEAN:
		return BooleanObject
	case lib.EJS_CLASS_NUMBER:
		return NumberObject
	case lib.EJS_CLASS_STRING:
		return StringObject
	case lib.EJS_CLASS_BIG_INT:
		return BigIntObject
	case lib.EJS_CLASS_DATE:
		return Date
	case lib.EJS_CLASS_REGEXP:
		return RegExp
	case lib.EJS_CLASS_MAP:
		return Map
	case lib.EJS_CLASS_SET:
		return Set
	case lib.EJS_CLASS_PROMISE:
		return Promise
	case lib.EJS_CLASS_PROXY:
		return Proxy
	case lib.EJS_CLASS_ARRAY_BUFFER, lib.EJS_CLASS_SHARED_ARRAY_BUFFER:
		return ArrayBuffer
	case lib.EJS_CLASS_DATAVIEW:
		return DataView
	default:
		if class >= lib.EJS_CLASS_UINT8C_ARRAY && class <= lib.EJS_CLASS_FLOAT64_ARRAY {
			return TypedArray
		}
		return OtherObject
	}
}

// IsFunction says whether v can be called.
func (c *Context) IsFunction(v Value) bool {
	return v.class() == lib.EJS_CLASS_BYTECODE_FUNCTION || lib.XJS_IsFunction(c.tls, c.ptr, v.raw()) != 0
}

// IsConstructor says whether v can be called with new.
func (c *Context) IsConstructor(v Value) bool {
	return lib.XJS_IsConstructor(c.tls, c.ptr, v.raw()) != 0
}

// SameValue is Object.is.
func (c *Context) SameValue(a, b Value) bool {
	return lib.XJS_SameValue(c.tls, c.ptr, a.raw(), b.raw()) != 0
}

// ToBool converts as an if statement does.
func (c *Context) ToBool(v Value) bool {
	if v.IsBool() {
		return uint32(v.bits) != 0
	}
	return lib.XJS_ToBool(c.tls, c.ptr, v.raw()) > 0
}

// ToNumber converts as unary plus does.
func (c *Context) ToNumber(v Value) (float64, error) {
	switch v.tag() {
	case lib.EJS_TAG_INT:
		return float64(int32(v.bits)), nil
	case lib.EJS_TAG_FLOAT64:
		return math.Float64frombits(v.bits), nil
	}
	out := c.tls.Alloc(8)
	defer c.tls.Free(8)
	if lib.XJS_ToFloat64(c.tls, c.ptr, out, v.raw()) < 0 {
		return 0, c.caught()
	}
	return *at[float64](out), nil
}

// NewDate returns a Date for a number of milliseconds since 1970.
func (c *Context) NewDate(milliseconds float64) Value {
	return c.made(lib.XJS_NewDate(c.tls, c.ptr, milliseconds))
}

// Unbox returns the primitive inside a Date or a Boolean, Number, String or BigInt object.
func (c *Context) Unbox(v Value) Value {
	switch v.Kind() {
	case Date, BooleanObject, NumberObject, StringObject, BigIntObject:
		return c.runtime.own(fromRaw((*(*raw)(unsafe.Pointer(&v.object().Fu))))).retained()
	default:
		return Undefined
	}
}

func (v Value) retained() Value { return fromRaw(v.retain()) }

// push copies values to where QuickJS can read them. The caller pops them with c.tls.Free.
func (c *Context) push(values ...Value) (address uintptr, size int) {
	size = max(len(values), 1) * int(unsafe.Sizeof(raw{}))
	address = c.tls.Alloc(size)
	out := rawValues(address, len(values))
	for i, v := range values {
		out[i] = v.raw()
	}
	return address, size
}

func rawValues(address uintptr, count int) []raw {
	if count == 0 {
		return nil
	}
	return unsafe.Slice(at[raw](address), count)
}
