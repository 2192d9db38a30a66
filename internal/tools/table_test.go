package tools

import (
	"context"
	"encoding/json"
	"flag"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"wraith"
	"wraith/internal/footprint"
)

var update = flag.Bool("update", false, "write docs/tools.md")

func TestReference(t *testing.T) {
	const path = "../../docs/tools.md"
	if *update {
		if err := os.WriteFile(path, []byte(Reference()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, err := os.ReadFile(path); err != nil || string(written) != Reference() {
		t.Errorf("docs/tools.md is not current (%v): run go test ./internal/tools -run TestReference -update", err)
	}
}

func TestEveryToolIsDeclaredOnceAndTested(t *testing.T) {
	seen := map[string]bool{}
	var tests strings.Builder
	paths, _ := filepath.Glob("*_test.go")
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		tests.Write(source)
	}
	for _, group := range groups() {
		for _, tool := range group.Tools {
			if seen[tool.Name] || !strings.Contains(tests.String(), `"`+tool.Name+`"`) {
				t.Errorf("%s is declared twice, or no test calls it", tool.Name)
			}
			seen[tool.Name] = true
		}
	}
}

func TestArguments(t *testing.T) {
	type input struct {
		Target
		Text   string   `json:"text" alias:"value"`
		Count  int      `json:"max_count,omitempty"`
		Submit bool     `json:"submit,omitempty"`
		Keys   []string `json:"keys,omitempty"`
		Format string   `json:"format,omitempty" enum:"snapshot,none"`
	}
	want := input{Target: Target{RefID: 3}, Text: "12.50", Count: 2, Submit: true, Keys: []string{"a"}, Format: "none"}
	for _, arguments := range []string{
		`{"session": "s", "ref_id": 3, "text": "12.50", "max_count": 2, "submit": true, "keys": ["a"], "format": "none"}`,
		`{"session": "s", "ref": "@e3 button \"Go\"", "value": 12.50, "maxCount": "2", "submit": "true", "keys": "a", "format": "None", "selector": null}`,
		`"{\"session\": \"s\", \"refId\": \"e3\", \"text\": \"12.50\", \"max_count\": 2.0, \"submit\": 1, \"keys\": \"[\\\"a\\\"]\", \"format\": \"none\", \"selector\": \"\"}"`,
	} {
		var got input
		session, err := decodeArguments(json.RawMessage(arguments), reflect.ValueOf(&got).Elem())
		if err != nil || session != "s" || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %+v in %q, %v", arguments, got, session, err)
		}
	}
	for arguments, want := range map[string]string{
		`{}`:                              "text is missing",
		`[]`:                              "must be a JSON object",
		`{"text": "", "txet": 1}`:         `unknown argument "txet"`,
		`{"text": "a", "value": "b"}`:     "given twice",
		`{"text": ["a"]}`:                 "text must be a single value",
		`{"text": "", "max_count": 1.5}`:  "whole number",
		`{"text": "", "max_count": -1}`:   "whole number",
		`{"text": "", "submit": "maybe"}`: "true or false",
		`{"text": "", "format": "pdf"}`:   "one of snapshot, none",
		`{"text": "", "ref_id": 0}`:       "ref_id must be a ref",
		`{"text": "", "keys": [null]}`:    "keys item 1",
	} {
		_, err := decodeArguments(json.RawMessage(arguments), reflect.ValueOf(&input{}).Elem())
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", arguments, err, want)
		}
	}
}

func TestPanicBecomesAnError(t *testing.T) {
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.DiscardHandler))
	faulty := browserTool("faulty", "", func(context.Context, caller, none) (string, error) { panic("broken") })
	box := &Box{browser: new(wraith.Browser), entries: []entry{{Tool: faulty, access: listed}}, tidier: new(footprint.Tidier)}
	if _, err := box.Call(t.Context(), "faulty", nil); err == nil || !strings.Contains(err.Error(), "broken") {
		t.Errorf("got %v", err)
	}
}
