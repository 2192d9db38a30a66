package js

import (
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// evalGate stands before a context's compiler.
type evalGate struct {
	check   func() error
	compile uintptr
}

type compiler = func(tls *libc.TLS, ctx uintptr, this raw, input uintptr, length lib.Size_t, file uintptr, flags, scope int32) raw

// GuardEval has eval and the Function constructors throw an EvalError whenever check fails.
func (c *Context) GuardEval(check func() error) {
	if c.evalGate == nil {
		c.evalGate = &evalGate{compile: c.state().Feval_internal}
		c.state().Feval_internal = pointer(onCompile)
	}
	c.evalGate.check = check
}

func onCompile(tls *libc.TLS, ctx uintptr, this raw, input uintptr, length lib.Size_t, file uintptr, flags, scope int32) raw {
	c := contextOf(ctx)
	if kind := flags & lib.MJS_EVAL_TYPE_MASK; kind == lib.MJS_EVAL_TYPE_DIRECT || kind == lib.MJS_EVAL_TYPE_INDIRECT {
		if verdict := c.native(func() (Value, error) {
			if err := c.evalGate.check(); err != nil {
				return Undefined, ErrorType(lib.EJS_EVAL_ERROR).With("%v", err)
			}
			return Undefined, nil
		}); verdict.Ftag == lib.EJS_TAG_EXCEPTION {
			return verdict
		}
	}
	return functionAt[compiler](c.evalGate.compile)(tls, ctx, this, input, length, file, flags, scope)
}

// functionAt is the reverse of pointer.
func functionAt[F any](address uintptr) F { return *(*F)(unsafe.Pointer(&address)) }
