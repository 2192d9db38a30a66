package tools

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"wraith"
)

// Named returns the tool with a name, whatever the selection. A shell may leave out "browse_", and write - for _.
func Named(name string) (*Tool, error) {
	box, name := everything(), strings.ReplaceAll(name, "-", "_")
	for _, candidate := range [...]string{name, "browse_" + name} {
		if e := box.find(candidate); e != nil {
			return e.Tool, nil
		}
	}
	return nil, wraith.ErrInvalid.With("there is no tool %q%s", name, box.suggest(name))
}

func everything() *Box {
	box := &Box{}
	for _, group := range groups() {
		for _, t := range group.Tools {
			box.entries = append(box.entries, entry{Tool: t, group: group.Name, access: listed})
		}
	}
	return box
}

// All returns every tool.
func All() []*Tool { return everything().Listed() }

// Index names every tool, a line for each group.
func Index() string { return everything().index() }

// Reselect returns a Box with the same browser, scripts and recordings for one call from a shell. It lists all that
// can be reached, since a shell needs no tool_call.
func (b *Box) Reselect(selection Selection) (*Box, error) {
	box, err := New(b.browser, selection)
	if err != nil {
		return nil, err
	}
	box.automation, box.tidier = b.automation, b.tidier
	for i, e := range box.entries {
		if e.access == reachable {
			box.entries[i].access = listed
		}
	}
	return box, nil
}

// Reply returns what the result was made from, if a session gave it.
func (r Result) Reply() wraith.Reply { return r.reply }

// Flag is an argument of a tool as a command line takes it.
type Flag struct {
	Name, Help, Form string
	Choices          []string
	// Switch says that it needs no value.
	Switch bool
}

// Flags returns the tool's arguments.
func (t *Tool) Flags() []Flag {
	var flags []Flag
	for _, p := range parameters(t.input) {
		flags = append(flags, p.flag())
	}
	return flags
}

func (p parameter) flag() Flag {
	return Flag{Name: p.name, Help: p.help, Form: p.form(), Choices: p.enum, Switch: p.schema().Type == "boolean"}
}

// Flag returns the argument that a flag means. An alias counts only if asked for, so that a setting can go before it.
func (t *Tool) Flag(name string, orAlias bool) (Flag, bool) {
	for _, p := range parameters(t.input) {
		if !orAlias {
			p.aliases = nil
		}
		if p.answersTo(name) {
			return p.flag(), true
		}
	}
	return Flag{}, false
}

// Arguments makes a call's JSON from the values of flags, by their names, and from bare words. Those fill the
// arguments in order, or only the required ones if they are just enough for that. Given is JSON to start from.
func (t *Tool) Arguments(given json.RawMessage, flags map[string][]string, words []string) (json.RawMessage, error) {
	members, err := decodeObject(given)
	if err != nil {
		return nil, wraith.ErrInvalid.With("the input %v", err)
	}
	all := parameters(t.input)
	open := slices.DeleteFunc(slices.Clone(all), func(p parameter) bool {
		// An element is named in one way only, and by a word only as a ref.
		return flags[p.name] != nil || members[p.name] != nil || p.name == "ref_id" && flags["selector"] != nil ||
			p.name == "selector" && !p.required || !p.required && p.field.Type.Kind() == reflect.Bool
	})
	if required := slices.DeleteFunc(slices.Clone(open), func(p parameter) bool { return !p.required }); len(required) == len(words) {
		open = required
	} else if i := slices.IndexFunc(open, func(p parameter) bool { return p.name == "ref_id" }); i > 0 && len(words) == 1 && strings.ContainsAny(words[0][:min(1, len(words[0]))], "@e") {
		open = open[i:]
	}
	arguments := map[string]any{}
	for name, value := range members {
		arguments[name] = value
	}
	for i, word := range words {
		// A list takes all the words that are left.
		if i >= len(open) || i > 0 && open[i-1].isList() {
			last := slices.IndexFunc(open, parameter.isList)
			if last < 0 {
				return nil, wraith.ErrInvalid.With("too many words for %s: quote a text with spaces, and name arguments as --NAME VALUE", t.Signature())
			}
			flags[open[last].name] = append(flags[open[last].name], words[i:]...)
			break
		}
		flags[open[i].name] = []string{word}
	}
	for _, p := range all {
		switch values := flags[p.name]; {
		case len(values) == 1:
			arguments[p.name] = values[0] // decoding reads numbers, lists and objects from a text
		case len(values) > 1 && !p.isList():
			return nil, wraith.ErrInvalid.With("--%s is given twice", p.name)
		case len(values) > 1:
			arguments[p.name] = values
		}
	}
	encoded, err := json.Marshal(arguments)
	if err != nil {
		return nil, fmt.Errorf("encoding the arguments: %w", err)
	}
	return encoded, nil
}

func (p parameter) isList() bool { return schemaOf(p.field.Type).Type == "array" }
