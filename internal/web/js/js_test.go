package js_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"wraith/internal/web/js"
)

func newContext(t testing.TB, options js.Options) *js.Context {
	t.Helper()
	r := js.NewRuntime(options)
	t.Cleanup(r.Close)
	c, err := r.NewContext()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func eval(t testing.TB, c *js.Context, source string) string {
	t.Helper()
	defer c.Runtime().Leave(c.Runtime().Enter())
	v, err := c.Eval(source, "test.js")
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	text, err := c.ToString(v)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func expect(t *testing.T, c *js.Context, source, want string) {
	t.Helper()
	if got := eval(t, c, source); got != want {
		t.Errorf("%s = %q, want %q", source, got, want)
	}
}

func expose(c *js.Context, name string, body js.Func) {
	c.Put(c.Global(), name, c.NewFunction(name, 0, body))
}

func TestStringsKeepLoneSurrogates(t *testing.T) {
	c := newContext(t, js.Options{})
	expose(c, "echo", func(call *js.Call) (js.Value, error) {
		text, err := c.ToString(call.Arg(0))
		return c.String(text), err
	})
	expect(t, c, `["", "a\0b", "é", "\ud800x\udc00", "😀", "é".repeat(40) + "x".repeat(9000)].every(s => echo(s) === s)`, "true")
	expect(t, c, `"\ud83d"`, "\xed\xa0\xbd")
}

func TestErrors(t *testing.T) {
	var panics []string
	c := newContext(t, js.Options{Panicked: func(report string) { panics = append(panics, report) }})
	expose(c, "fail", func(*js.Call) (js.Value, error) { return js.Undefined, js.TypeError.With("no") })
	expose(c, "crash", func(*js.Call) (js.Value, error) { panic("bug") })
	expose(c, "relay", func(call *js.Call) (js.Value, error) { return c.Call(call.Arg(0), js.Undefined) })
	eval(t, c, `function caught(f) { try { f() } catch (e) { return e } }`)
	expect(t, c, `caught(fail).stack.split("\n")[0]`, "TypeError: no")
	expect(t, c, `new RangeError("far").stack`, "RangeError: far\n    at <eval> (test.js:1:15)")
	expect(t, c, `caught(() => relay(() => { throw 7 }))`, "7")
	expect(t, c, `caught(function down() { down() }) instanceof RangeError`, "true")
	expect(t, c, `caught(function down() { relay(down) }) instanceof RangeError`, "true")
	expect(t, c, `caught(() => JSON.parse("[".repeat(1e6))) instanceof Error`, "true")
	expect(t, c, `caught(crash)`, "Error: internal error: bug")
	if len(panics) != 1 {
		t.Errorf("panics reported: %q", panics)
	}
}

func TestLimitsStopAScriptAndSpareTheNext(t *testing.T) {
	for source, want := range map[string]error{
		`for (;;) try { for (;;); } catch {}`:                            js.ErrInterrupted,
		`(function again() { Promise.resolve().then(again) })()`:         js.ErrInterrupted,
		`{ const all = []; for (;;) all.push(new Array(1e3).fill()) }`:   js.ErrMemory,
		`{ let s = "x"; for (;;) try { new Uint8Array(1e9) } catch {} }`: js.ErrMemory,
	} {
		var polls int
		var cause error
		c := newContext(t, js.Options{
			MemoryLimit: 16 << 20,
			Started:     func() { polls = 0 },
			Interrupt:   func() bool { polls++; return polls > 20 },
			Stopped:     func(err error) { cause = err },
		})
		_, _ = c.Eval(source, "test.js")
		c.Runtime().RunJobs()
		if !errors.Is(cause, want) {
			t.Errorf("%s: stopped by %v, want %v", source, cause, want)
		}
		expect(t, c, `1 + 1`, "2")
	}
}

func TestLazyProperty(t *testing.T) {
	c := newContext(t, js.Options{})
	made := 0
	c.Lazy = func(id int) (js.Value, error) { made++; return js.Int(id), nil }
	c.DefineLazy(c.Global(), c.Key("Late"), 7, js.Hidden)
	c.DefineLazy(c.Global(), c.Key("Date"), 8, js.Hidden)
	if expect(t, c, `"Late" in globalThis`, "true"); made > 1 {
		t.Errorf("made %d values", made)
	}
	expect(t, c, `[Late, Late, Date, Object.getOwnPropertyDescriptor(globalThis, "Late").writable, Math.max(1, 2)]`, "7,7,8,true,2")
	if made != 2 {
		t.Errorf("made %d values, want 2", made)
	}
}

func TestModules(t *testing.T) {
	c := newContext(t, js.Options{})
	modules := map[string]*js.Module{"data": c.NewValueModule("data", js.Int(40))}
	for name, source := range map[string]string{
		"main": `import n from "data" with {type: "json"}; import {two} from "lib"; globalThis.sum = n + two + (await import("lib")).two`,
		"lib":  `import "main"; export const two = 2`,
	} {
		bytecode, err := js.Compile(source, name, js.ModuleScript, 0)
		if err != nil {
			t.Fatal(err)
		}
		if modules[name], err = c.LoadModule(bytecode, source); err != nil {
			t.Fatal(err)
		}
	}
	if got := modules["main"].Requests(); len(got) != 2 || got[0] != (js.ModuleRequest{Specifier: "data", Type: "json"}) {
		t.Errorf("requests: %v", got)
	}
	c.Resolve = func(_ string, request js.ModuleRequest) (*js.Module, error) { return modules[request.Specifier], nil }
	var waiting *js.Resolver
	c.Import = func(_ string, _ js.ModuleRequest, promise *js.Resolver) { waiting = promise }
	if _, err := modules["main"].Run(); err != nil {
		t.Fatal(err)
	}
	c.Runtime().RunJobs()
	namespace, err := modules["lib"].Namespace()
	if err != nil {
		t.Fatal(err)
	}
	waiting.Resolve(namespace)
	c.Runtime().RunJobs()
	expect(t, c, `sum`, "44")

	_, err = js.Compile("\nlet let", "bad", js.Script, 0)
	if syntax, ok := errors.AsType[*js.CompileError](err); !ok || syntax.Line != 2 {
		t.Errorf("syntax error: %#v", err)
	}
}

func TestBuffers(t *testing.T) {
	c := newContext(t, js.Options{})
	expose(c, "copy", func(call *js.Call) (js.Value, error) {
		data, _ := call.Arg(0).Bytes()
		return c.NewUint8Array(data), nil
	})
	expect(t, c, `copy(new DataView(new Uint8Array([1, 2, 3, 4]).buffer, 1, 2))`, "2,3")
	expect(t, c, `{ const b = new ArrayBuffer(4), v = new Uint8Array(b, 2); b.transfer(); copy(v).length }`, "0")
}

type node struct{ wrapper, listener *js.Ref }

func TestCyclesThroughBothHeapsAreCollected(t *testing.T) {
	c := newContext(t, js.Options{})
	r := c.Runtime()
	var heldByGo *node
	expose(c, "create", func(*js.Call) (js.Value, error) {
		n := new(node)
		n.wrapper = c.Keep(c.NewHostObject(js.Null, n))
		if heldByGo == nil {
			heldByGo = n
		}
		return n.wrapper.Value(), nil
	})
	expose(c, "listen", func(call *js.Call) (js.Value, error) {
		r.Host(call.Arg(0)).(*node).listener = c.Keep(call.Arg(1))
		return js.Undefined, nil
	})
	expose(c, "fire", func(call *js.Call) (js.Value, error) {
		return c.Call(r.Host(call.Arg(0)).(*node).listener.Value(), js.Undefined)
	})
	eval(t, c, `
		function make(answer) { const n = create(); n.mark = answer; listen(n, () => answer() ?? n); return n }
		{ const inner = make(() => "through Go, twice"); globalThis.link = inner; 0 }
		var heldByScript = make(() => "through a script")`)
	eval(t, c, `{ const far = make(() => "far"); link.mark = () => fire(far); delete globalThis.link }`)
	eval(t, c, `for (let i = 0; i < 100000; i++) void make(() => i)`)
	r.Collect()
	if size := r.HeapSize(); size > 2<<20 {
		t.Errorf("the heap holds %d bytes", size)
	}
	c.Put(c.Global(), "first", heldByGo.wrapper.Value())
	expect(t, c, `[fire(first), first.mark(), fire(heldByScript)].join("; ")`, "through Go, twice; far; through a script")
}

func TestAContextThatNobodyReachesIsCollected(t *testing.T) {
	c := newContext(t, js.Options{})
	before := c.Runtime().HeapSize()
	for range 50 {
		other, err := c.Runtime().NewContext()
		if err != nil {
			t.Fatal(err)
		}
		eval(t, other, `var big = "`+strings.Repeat("x", 1e5)+`"`)
	}
	c.Runtime().Collect()
	if grown := c.Runtime().HeapSize() - before; grown > 1<<20 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	runtime.KeepAlive(c)
}

func BenchmarkContext(b *testing.B) {
	for b.Loop() {
		r := js.NewRuntime(js.Options{})
		if _, err := r.NewContext(); err != nil {
			b.Fatal(err)
		}
		r.Close()
	}
}

func BenchmarkGetter(b *testing.B) {
	c := newContext(b, js.Options{})
	getter := c.NewAccessor(&js.Native{Func: func(*js.Call) (js.Value, error) { return js.Int(1), nil }})
	object := c.NewObject()
	c.DefineAccessor(object, c.Key("x"), getter, js.Undefined, js.Configurable)
	loop, _ := c.Eval(`(o, n) => { for (let i = 0; i < n; i++) o.x }`, "")
	if _, err := c.Call(loop, js.Undefined, object, js.Int(b.N)); err != nil {
		b.Fatal(err)
	}
}
