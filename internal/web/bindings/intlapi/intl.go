// Package intlapi binds https://tc39.es/ecma402/: Intl, and the built-ins' methods that know of locales. It may import
// idl, js, intl and wtf8.
package intlapi

import (
	"cmp"

	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/intl"
	"wraith/internal/web/js"
)

// https://tc39.es/ecma402/#intl-object
var _ = idl.Namespace("Intl", func() []idl.Member {
	members := []idl.Member{
		idl.Method("getCanonicalLocales", withLocales(intl.CanonicalLocales)).Args("optional"),
		idl.Method("supportedValuesOf", intl.SupportedValuesOf),
	}
	for _, name := range []string{
		"Collator", "DateTimeFormat", "NumberFormat", "DisplayNames", "ListFormat", "Locale", "PluralRules", "RelativeTimeFormat", "Segmenter",
	} {
		members = append(members, idl.Lazy(name, func(r *idl.Realm) (js.Value, error) { return constructor(r, name), nil }))
	}
	return members
}).InWorkers()

// constructor stands in front of an interface, since the oldest three may be called without new.
func constructor(r *idl.Realm, name string) js.Value {
	c, full := r.JS, "Intl."+name
	front := c.NewConstructor(&js.Native{Name: name, Func: func(call *js.Call) (js.Value, error) {
		inner := r.Constructor(full)
		if call.NewTarget.IsUndefined() && name != "Collator" && name != "DateTimeFormat" && name != "NumberFormat" {
			return js.Undefined, js.TypeError.With("Constructor %s requires 'new'", full)
		}
		return c.ConstructAs(inner, cmp.Or(call.NewTarget, inner), call.Args(0)...)
	}}, r.Prototype(full))
	if name != "Locale" {
		c.Define(front, c.Key("supportedLocalesOf"), c.NewFunction("supportedLocalesOf", 1, func(call *js.Call) (js.Value, error) {
			tags, err := withLocales(intl.SupportedLocales)(r, call.Arg(0))
			return r.Value(tags), err
		}), js.Hidden)
	}
	return front
}

func withLocales(filter func([]string) ([]string, error)) func(*idl.Realm, js.Value) ([]string, error) {
	return func(r *idl.Realm, locales js.Value) ([]string, error) {
		tags, err := localeList(r, locales)
		if err != nil {
			return nil, err
		}
		return filter(tags)
	}
}

// localeList reads the argument of https://tc39.es/ecma402/#sec-canonicalizelocalelist.
func localeList(r *idl.Realm, locales js.Value) ([]string, error) {
	_, isLocale := idl.Unwrap[*intl.Locale](r, locales)
	switch {
	case locales.IsNull():
		return nil, js.TypeError.With("Incorrect locale information provided")
	case locales.IsString() || isLocale:
		tag, err := r.JS.ToString(locales)
		return []string{tag}, err
	case locales.Kind() != js.Array:
		return nil, nil
	}
	var tags []string
	for item, err := range r.JS.Iterate(locales) {
		if err == nil && !item.IsString() && !item.IsObject() {
			err = js.TypeError.With("Language ID should be string or object.")
		}
		if err != nil {
			return nil, err
		}
		tag, err := r.JS.ToString(item)
		if err != nil {
			return nil, err
		}
		tags = append(tags, tag)
	}
	return tags, nil
}

// optionReader keeps the first error that a script's options throw.
type optionReader struct {
	c       *js.Context
	options js.Value
	err     error
}

func (o *optionReader) get(name string) any {
	if o.options.IsNull() {
		o.err = js.TypeError.With("Cannot convert null to object")
	}
	if o.err != nil || !o.options.IsObject() {
		return nil
	}
	var v js.Value
	var option any
	switch v, o.err = o.c.Get(o.options, name); {
	case v.IsUndefined():
	case v.IsBool():
		option = o.c.ToBool(v)
	case v.IsNumber():
		option, o.err = o.c.ToNumber(v)
	default:
		option, o.err = o.c.ToString(v)
	}
	return option
}

// build calls one of the constructors of package intl with a script's arguments.
func build[T any](r *idl.Realm, create func(intl.Request) (T, error), locales, options js.Value) (made T, err error) {
	reader := &optionReader{c: r.JS, options: options}
	request := intl.Request{Options: reader.get, DefaultLocale: r.Settings.Locale, DefaultZone: r.Settings.TimeZone}
	if request.Locales, err = localeList(r, locales); err == nil {
		made, err = create(request)
	}
	return made, cmp.Or(reader.err, err)
}

// service declares one of Intl's constructors, with resolvedOptions.
func service[T any](name string, create func(intl.Request) (T, error), members func() []idl.Member) *idl.Class {
	return idl.Interface[T](name, "", func() []idl.Member {
		return append(members(),
			idl.Constructor(func(r *idl.Realm, locales, options js.Value) (T, error) { return build(r, create, locales, options) }).
				Args("optional", "optional"),
			idl.Method("resolvedOptions", func(r *idl.Realm, resolved *intl.Resolved) js.Value {
				object := r.JS.NewObject()
				for _, setting := range resolved.ResolvedOptions() {
					r.JS.Put(object, setting.Name, r.Value(setting.Value))
				}
				return object
			}))
	}).Exposed(0)
}

// https://tc39.es/ecma402/#locale-objects
var _ = idl.Interface[*intl.Locale]("Intl.Locale", "", func() []idl.Member {
	type locale = *intl.Locale
	part := func(name string, get func(locale) string) idl.Member {
		return idl.Getter(name, func(l locale) any {
			if text := get(l); text != "" {
				return text
			}
			return js.Undefined
		})
	}
	keyword := func(name, key string) idl.Member { return part(name, func(l locale) string { return l.Keyword(key) }) }
	return []idl.Member{
		idl.Constructor(func(r *idl.Realm, tag, options js.Value) (locale, error) {
			text, err := r.JS.ToString(tag)
			if err != nil || !tag.IsString() && !tag.IsObject() {
				return nil, cmp.Or(err, js.TypeError.With("First argument to Intl.Locale constructor can't be empty or missing"))
			}
			reader := &optionReader{c: r.JS, options: options}
			l, err := intl.NewLocale(text, reader.get)
			return l, cmp.Or(reader.err, err)
		}).Args("", "optional"),
		part("baseName", locale.BaseName),
		part("language", func(l locale) string { return l.Language }),
		part("script", func(l locale) string { return l.Script }),
		part("region", func(l locale) string { return l.Region }),
		keyword("calendar", "ca"), keyword("caseFirst", "kf"), keyword("collation", "co"),
		keyword("hourCycle", "hc"), keyword("numberingSystem", "nu"),
		idl.Getter("numeric", func(l locale) bool { return l.Keyword("kn") == "true" }),
		idl.Method("maximize", locale.Maximize),
		idl.Method("minimize", locale.Minimize),
		idl.Method("toString", locale.String),
		idl.Method("getTextInfo", func(l locale) map[string]string { return map[string]string{"direction": l.Direction()} }),
		idl.Method("getWeekInfo", func(l locale) map[string]any {
			firstDay, weekend := l.WeekInfo()
			return map[string]any{"firstDay": firstDay, "weekend": weekend}
		}),
	}
}).Exposed(0)
