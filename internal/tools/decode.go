package tools

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

const sessionArgument = "session"

// decodeArguments fills a tool's input, and returns the session argument. It takes the forms that
// models send where their meaning is plain (a number in quotes, one value for a list, JSON in a
// string, camelCase, null for absent), and refuses any name that it does not know.
func decodeArguments(arguments json.RawMessage, in reflect.Value) (session string, err error) {
	members, err := decodeObject(arguments)
	if err != nil {
		return "", fmt.Errorf("the arguments %w", err)
	}
	if raw, ok := members[sessionArgument]; ok {
		delete(members, sessionArgument)
		if err := decodeValue(raw, reflect.ValueOf(&session).Elem()); err != nil {
			return "", fmt.Errorf("%s %w", sessionArgument, err)
		}
	}
	return session, decodeStruct(members, in)
}

// decodeObject returns the members of an object that are not null.
func decodeObject(raw json.RawMessage) (members map[string]json.RawMessage, err error) {
	raw = unwrap(raw, '{')
	if len(raw) == 0 || string(raw) == `""` {
		return nil, nil
	}
	if err := json.Unmarshal(raw, &members); err != nil {
		if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("must be a JSON object, and is not valid JSON at byte %d", broken.Offset)
		}
		return nil, errors.New("must be a JSON object")
	}
	maps.DeleteFunc(members, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	return members, nil
}

// unwrap returns the object or array, by its opening bracket, that a JSON string holds; else raw.
func unwrap(raw json.RawMessage, bracket byte) json.RawMessage {
	var text string
	if len(raw) > 0 && raw[0] == '"' && json.Unmarshal(raw, &text) == nil {
		if inner := bytes.TrimSpace([]byte(text)); len(inner) > 0 && inner[0] == bracket && json.Valid(inner) {
			return inner
		}
	}
	return raw
}

func decodeStruct(members map[string]json.RawMessage, into reflect.Value) error {
	known := parameters(into.Type())
	given := make([]bool, len(known))
	for _, name := range slices.Sorted(maps.Keys(members)) {
		i := slices.IndexFunc(known, func(p parameter) bool { return p.answersTo(name) })
		if i < 0 {
			return fmt.Errorf("unknown argument %q", name)
		}
		p, raw := known[i], members[name]
		if given[i] {
			return fmt.Errorf("%s is given twice", p.name)
		}
		given[i] = true
		// Models that must fill in every argument send an empty string for those that they do not want.
		if !p.required && string(raw) == `""` && !p.holdsText() {
			continue
		}
		if err := p.decode(raw, into.FieldByIndex(p.field.Index)); err != nil {
			return fmt.Errorf("%s %w", p.name, err)
		}
	}
	for i, p := range known {
		if p.required && !given[i] {
			return fmt.Errorf("%s is missing", p.name)
		}
	}
	return nil
}

func (p parameter) answersTo(name string) bool {
	same := func(known string) bool { return strings.EqualFold(withoutSeparators(known), withoutSeparators(name)) }
	return same(p.name) || slices.ContainsFunc(p.aliases, same)
}

func withoutSeparators(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", "")
}

func (p parameter) holdsText() bool { return p.field.Type == reflect.TypeFor[*string]() }

func (p parameter) decode(raw json.RawMessage, into reflect.Value) error {
	if err := decodeValue(raw, into); err != nil || len(p.enum) == 0 {
		return err
	}
	for _, allowed := range p.enum {
		if strings.EqualFold(allowed, strings.TrimSpace(into.String())) {
			into.SetString(allowed)
			return nil
		}
	}
	return fmt.Errorf("must be one of %s, not %q", strings.Join(p.enum, ", "), into.String())
}

func readsText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

func decodeValue(raw json.RawMessage, into reflect.Value) error {
	switch t := into.Type(); {
	case t == reflect.TypeFor[json.RawMessage]():
		into.SetBytes(raw)
		return nil
	case t == reflect.TypeFor[textOrJSON]():
		return json.Unmarshal(raw, into.Addr().Interface())
	case readsText(t):
	case t.Kind() == reflect.Pointer:
		into.Set(reflect.New(t.Elem()))
		return decodeValue(raw, into.Elem())
	case t.Kind() == reflect.Slice:
		return decodeList(raw, into)
	case t.Kind() == reflect.Struct:
		members, err := decodeObject(raw)
		if err != nil {
			return err
		}
		return decodeStruct(members, into)
	case t.Kind() == reflect.Map:
		return decodeMap(raw, into)
	}
	return decodeScalar(raw, into)
}

func decodeList(raw json.RawMessage, into reflect.Value) error {
	var items []json.RawMessage
	if json.Unmarshal(unwrap(raw, '['), &items) != nil {
		items = []json.RawMessage{raw}
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		if err := decodeValue(item, into.Index(i)); err != nil {
			return fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return nil
}

func decodeMap(raw json.RawMessage, into reflect.Value) error {
	members, err := decodeObject(raw)
	if err != nil {
		return err
	}
	into.Set(reflect.MakeMap(into.Type()))
	for name, member := range members {
		value := reflect.New(into.Type().Elem()).Elem()
		if err := decodeValue(member, value); err != nil {
			return fmt.Errorf("%q %w", name, err)
		}
		into.SetMapIndex(reflect.ValueOf(name), value)
	}
	return nil
}

// decodeScalar never repeats a value in an error, since it may be a password.
func decodeScalar(raw json.RawMessage, into reflect.Value) error {
	text := string(raw)
	switch raw[0] {
	case '{', '[':
		return errors.New("must be a single value, not a list or an object")
	case 'n':
		return errors.New("must not be null")
	case '"':
		if err := json.Unmarshal(raw, &text); err != nil {
			return err
		}
	}
	if reader, ok := into.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return reader.UnmarshalText([]byte(text))
	}
	switch into.Kind() {
	case reflect.Bool:
		value, err := strconv.ParseBool(strings.TrimSpace(text))
		if err != nil {
			return errors.New("must be true or false")
		}
		into.SetBool(value)
	case reflect.Int:
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || value != math.Trunc(value) || value < 0 || value > math.MaxInt32 {
			return fmt.Errorf("must be a whole number from 0 to %d", math.MaxInt32)
		}
		into.SetInt(int64(value))
	case reflect.Float64:
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return errors.New("must be a number")
		}
		into.SetFloat(value)
	default:
		into.SetString(text)
	}
	return nil
}
