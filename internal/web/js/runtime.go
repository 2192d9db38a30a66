package js

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// ErrStopped is wrapped by every error that ends a script without the script being able to catch it.
var ErrStopped = errors.New("the script was stopped")

// Why a script was stopped. After ErrBroken the runtime runs nothing more.
var (
	ErrInterrupted error = stopped("it ran for too long")
	ErrMemory      error = stopped("it used too much memory")
	ErrBroken      error = stopped("the script engine failed")
)

type stopped string

func (s stopped) Error() string { return string(s) }
func (s stopped) Unwrap() error { return ErrStopped }

const (
	// stackSlots bounds recursion. A call of a script function takes one slot, and about 6 KB of Go stack.
	stackSlots = 10_000
	// firstCollection is the heap size below which QuickJS does not look for cycles. Its own default
	// of 256 KB has it walk the heap nine times while a page loads.
	firstCollection = 8 << 20
)

// Options configure a Runtime. Every field may be left out.
type Options struct {
	MemoryLimit int64 // in bytes
	// Started is called when a script starts and none was running.
	Started func()
	// Interrupt is asked every few thousand steps whether to stop the running script.
	Interrupt func() bool
	// Stopped is told why a script was stopped, once it has unwound.
	Stopped func(cause error)
	// Panicked is told of a panic in a native function. The script sees an exception.
	Panicked func(report string)
	// Rejected is told of a promise rejected without a handler, and again if it gets one later.
	Rejected func(c *Context, promise, reason Value, handled bool)
}

// Runtime is a heap and a job queue, shared by contexts that can reach each other.
type Runtime struct {
	tls     *libc.TLS
	ptr     uintptr
	arena   arena
	pin     runtime.Pinner // QuickJS holds the Runtime's address
	options Options

	scoped   []Value // what the open scopes own
	hosts    []host
	free     []uint32 // unused indexes of hosts
	refs     []*Ref
	interned map[any]*Ref
	strings  *[256]string // short strings that scripts passed lately
	borrowed string       // a Go string that QuickJS is reading; here it cannot be on a stack that moves
	calls    []*Call      // one for each depth of native call, reused
	joining  []Value      // the arrays that join is at
	sources  map[sourceID]string
	collector
	placeholders placeholders

	natives   int // native functions on the stack
	depth     int // entries into scripts on the stack
	stopping  error
	overLimit bool
	broken    bool
	closed    bool
	closing   bool
}

// NewRuntime returns a runtime, which the caller must Close.
func NewRuntime(options Options) *Runtime {
	tables.once.Do(fillTables)
	r := &Runtime{tls: libc.NewTLS(), options: options, hosts: make([]host, 1, 1024), strings: new([256]string)}
	r.pin.Pin(r)
	r.ptr = lib.XJS_NewRuntime2(r.tls, uintptr(unsafe.Pointer(&tables.allocator)), uintptr(unsafe.Pointer(r)))
	lib.XJS_SetMaxStackSize(r.tls, r.ptr, stackSlots)
	lib.XJS_SetGCThreshold(r.tls, r.ptr, firstCollection)
	lib.XJS_SetInterruptHandler(r.tls, r.ptr, pointer(onPoll), 0)
	lib.XJS_SetHostPromiseRejectionTracker(r.tls, r.ptr, pointer(onRejection), 0)
	lib.XJS_SetModuleLoaderFunc2(r.tls, r.ptr, pointer(onModuleName), pointer(onModuleLoad), 0, 0)
	for i := range tables.classes {
		lib.XJS_NewClass(r.tls, r.ptr, lib.TJSClassID(classPlain+i), uintptr(unsafe.Pointer(&tables.classes[i])))
	}
	r.resetTriggers()
	return r
}

// tables holds the C structures that all runtimes point to.
var tables struct {
	once      sync.Once
	allocator lib.TJSMallocFunctions
	name      [7]byte
	classes   [classEnd - classPlain]lib.TJSClassDef
	exotics   [3]lib.TJSClassExoticMethods
}

func fillTables() {
	tables.allocator = lib.TJSMallocFunctions{
		Fjs_malloc: pointer(arenaMalloc), Fjs_free: pointer(arenaFree),
		Fjs_realloc: pointer(arenaRealloc), Fjs_malloc_usable_size: pointer(arenaUsableSize),
	}
	copy(tables.name[:], "Object")
	for i := range tables.classes {
		tables.classes[i].Fclass_name = uintptr(unsafe.Pointer(&tables.name))
		tables.classes[i].Ffinalizer = pointer(onFinalize)
	}
	tables.exotics = [...]lib.TJSClassExoticMethods{exoticMethods(), forwarderMethods(), accessorMethods()}
	for i, class := range [...]int{classExotic, classForwarder, classAccessor} {
		tables.classes[class-classPlain].Fexotic = uintptr(unsafe.Pointer(&tables.exotics[i]))
	}
	tables.classes[classFunction-classPlain].Fcall = pointer(onCall)
	tables.classes[classAccessor-classPlain].Fcall = pointer(onCall)
	autoInitTable[lib.EJS_AUTOINIT_ID_PROP] = pointer(onLazy)
	hookDates()
	hookRegExps()
	hookArrays()
	hookFunctions()
}

// Close frees all that the runtime holds. Its Refs then give undefined. While a script is running,
// Close stops it, and the memory is freed when it has unwound.
func (r *Runtime) Close() {
	if r.closed {
		return
	}
	if r.depth > 0 || r.natives > 0 {
		r.closing = true
		r.abandon()
		return
	}
	r.closed = true
	r.abandon()
	for _, ref := range r.refs {
		ref.value, ref.runtime = Undefined, nil
	}
	r.scoped, r.hosts, r.refs, r.interned, r.calls, r.sources = nil, nil, nil, nil, nil, nil
	go r.arena.system.Close() // unmapping takes time that the next page can use
	r.tls.Close()
	r.pin.Unpin()
}

// Closed says whether the runtime was closed. Nothing of it may be used then.
func (r *Runtime) Closed() bool { return r.closed }

// Running says whether a script is on the stack.
func (r *Runtime) Running() bool { return r.depth > 0 }

// HeapSize returns the bytes that the runtime's heap holds.
func (r *Runtime) HeapSize() int64 { return int64(r.state().Fmalloc_ctx.Fmalloc_state.Fmalloc_size) }

// Scope marks where a scope began.
type Scope int

// Enter opens a scope. The values made in it live until Leave.
func (r *Runtime) Enter() Scope { return Scope(len(r.scoped)) }

// Leave ends a scope and those inside it.
func (r *Runtime) Leave(scope Scope) {
	for last := len(r.scoped) - 1; last >= int(scope); last-- {
		v := r.scoped[last]
		r.scoped = r.scoped[:last]
		r.release(v)
	}
}

// own hands a counted reference to the innermost scope.
func (r *Runtime) own(v Value) Value {
	if v.counted() {
		r.scoped = append(r.scoped, v)
	}
	return v
}

func (r *Runtime) release(v Value) {
	switch {
	case v.tag() == tagKey:
		lib.XJS_FreeAtomRT(r.tls, r.ptr, lib.TJSAtom(v.bits))
	case !v.counted():
	case *refCount(uintptr(v.bits)) > 1:
		*refCount(uintptr(v.bits))--
	case !r.broken:
		*refCount(uintptr(v.bits)) = 0
		freeValue(r.tls, r.ptr, v.raw())
	}
}

func runtimeOf(rt uintptr) *Runtime {
	return at[Runtime](at[lib.TJSRuntime](rt).Fmalloc_ctx.Fmalloc_state.Fopaque)
}

// stop makes the running script unwind.
func (r *Runtime) stop(cause error) {
	if r.stopping == nil {
		r.stopping = cause
	}
}

// abandon stops the running script and all later ones.
func (r *Runtime) abandon() { r.broken, r.stopping = true, ErrBroken }

func onPoll(_ *libc.TLS, rt, _ uintptr) int32 {
	r := runtimeOf(rt)
	if r.stopping == nil {
		r.poll()
	}
	return cBool(r.stopping != nil)
}

func (r *Runtime) poll() {
	if r.overLimit {
		r.Collect()
		r.overLimit = false
		// With less than a tenth to spare, the script would do little but collect.
		if limit := r.options.MemoryLimit; r.HeapSize() > limit-limit/10 {
			r.stop(ErrMemory)
		}
	} else if r.due || r.HeapSize() > r.heapTrigger {
		r.collect(!r.due)
	}
	if r.options.Interrupt != nil && r.options.Interrupt() {
		r.stop(ErrInterrupted)
	}
}

// run brackets every entry into QuickJS that starts a script.
func (c *Context) run(enter func() raw) (result Value, err error) {
	r := c.runtime
	if r.depth == 0 && !r.broken {
		r.stopping = nil
		if r.options.Started != nil {
			r.options.Started()
		}
	}
	if r.stopping != nil {
		return Undefined, r.stopping
	}
	if r.tls.StackSlots() >= stackSlots {
		return c.result(throwStackOverflow(r.tls, c.ptr))
	}
	r.depth++
	defer func() {
		if failure := recover(); failure != nil {
			_ = r.panicked(failure) // the caller gets ErrBroken
			r.abandon()
		}
		r.depth--
		if r.stopping == nil {
			return
		}
		result, err = Undefined, r.stopping
		if r.depth == 0 {
			r.unwound()
		}
	}()
	return c.result(enter())
}

func (r *Runtime) unwound() {
	if r.closing {
		r.Close()
		return
	}
	cause := r.stopping
	if !r.broken {
		r.stopping = nil
	}
	if r.options.Stopped != nil {
		r.options.Stopped(cause)
	}
}

// panicked reports a recovered panic. One that went through QuickJS leaves the heap in no state to use.
func (r *Runtime) panicked(failure any) error {
	stack := string(debug.Stack())
	if _, below, found := strings.Cut(stack, "\npanic("); found {
		stack = below
	}
	if unwound, _, _ := strings.Cut(stack, "web/js.(*Context).native("); strings.Contains(unwound, "libquickjs") {
		r.abandon()
	}
	if r.options.Panicked != nil {
		r.options.Panicked(fmt.Sprintf("%v\n%s", failure, stack))
	}
	return fmt.Errorf("internal error: %v", failure)
}

func cBool(b bool) int32 {
	if b {
		return 1
	}
	return 0
}
