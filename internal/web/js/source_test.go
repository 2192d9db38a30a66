package js_test

import (
	"fmt"
	"strings"
	"testing"

	"wraith/internal/web/js"
)

func TestCompiledFunctionsKeepTheirText(t *testing.T) {
	filler := "/* " + strings.Repeat("é😀 ", 5000) + "*/"
	texts := []string{
		"function outer() { return function () { return () => { " + filler + " } } }",
		"async (a, b) => { " + filler + " }",
		"class A extends Object { field = 1; " + filler + " constructor() { super() } }",
		"class { static { " + filler + " } }",
		"x => x",
	}
	c := newContext(t, js.Options{})
	for i, script := range []string{"first", "second"} {
		source := fmt.Sprintf("%s var %s = [%s]", strings.Repeat(" ", i), script, strings.Join(texts, ",\n"))
		bytecode, err := js.Compile(source, "same.js", js.Script, 0)
		if err != nil {
			t.Fatal(err)
		}
		if len(bytecode) > len(filler) {
			t.Errorf("the bytecode has %d bytes, so it holds the functions' texts", len(bytecode))
		}
		code, err := c.Load(bytecode, source)
		if err == nil {
			_, err = c.Run(code)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for i, text := range texts {
		expect(t, c, fmt.Sprintf("first[%d]", i), text)
		expect(t, c, fmt.Sprintf("second[%d]", i), text)
	}
	expect(t, c, "first[0]()()", "() => { "+filler+" }")
	expect(t, c, "/native code/.test(Array)", "true")
}
