package idl

import (
	"errors"
	"fmt"
	"reflect"
	"sync"

	"wraith/internal/web/js"
)

// function is a Go function as scripts call it. Its signature is looked at when it is first needed.
type function struct {
	member   *member
	isSetter bool

	once sync.Once
	*signature
}

type signature struct {
	fault    error
	value    reflect.Value
	receiver reflect.Type // nil if the function takes none
	params   []*parameter
	required int
	returns  *Class
	direct   direct
	raw      rawCall

	wantsRealm, wantsCall, variadic          bool
	hasResult, hasOK, hasError, givesPromise bool
}

// errIgnored ends an assignment quietly, as one of an unknown value to an enumeration is.
var errIgnored = errors.New("the assignment is ignored")

func (f *function) bind() error {
	f.once.Do(func() {
		body := f.member.first
		if f.isSetter {
			body = f.member.second
		}
		if f.signature = (&signature{value: reflect.ValueOf(body)}); f.value.Kind() != reflect.Func {
			f.fault = fmt.Errorf("%T is not a function", body)
			return
		}
		f.fault = errors.Join(f.bindParameters(f.value.Type()), f.bindResults(f.value.Type()))
		if f.fault == nil {
			f.direct, f.raw = directFor(f), rawCallFor(f)
		}
	})
	return f.fault
}

func (f *function) needsReceiver() bool {
	m := f.member
	return m.class != nil && m.class.goType != nil && !m.static && m.kind != kindConstructor
}

func (f *function) bindParameters(t reflect.Type) error {
	first, end := 0, t.NumIn()
	if f.wantsRealm = end > 0 && t.In(0) == reflect.TypeFor[*Realm](); f.wantsRealm {
		first++
	}
	if f.wantsCall = end > first && t.In(end-1) == reflect.TypeFor[*js.Call](); f.wantsCall {
		end--
	}
	if class := f.member.class; f.needsReceiver() && first < end {
		if !isGlobalInterface(class) || t.In(first) == class.goType || t.In(first) == eventTargetType {
			f.receiver = t.In(first)
			first++
		}
	}
	f.variadic, f.required = t.IsVariadic(), f.member.length
	var specs []string
	if f.isSetter || f.member.kind != kindAttribute {
		specs = f.member.args
	}
	if len(specs) > end-first {
		return fmt.Errorf("%d specs for %d arguments", len(specs), end-first)
	}
	for i := first; i < end; i++ {
		goType, words := t.In(i), ""
		rest := f.variadic && i == end-1
		if rest {
			goType = goType.Elem()
		}
		if i-first < len(specs) {
			words = specs[i-first]
		}
		p, err := newParameter(goType, words)
		if err != nil {
			return err
		}
		if f.params = append(f.params, p); !p.optional && !rest {
			f.required = max(f.required, len(f.params))
		}
	}
	if f.member.kind == kindAttribute && len(f.params) != btoi(f.isSetter) && !f.wantsCall {
		return fmt.Errorf("%s has the wrong number of arguments for an accessor", t)
	}
	return nil
}

// isGlobalInterface says whether a class is that of a global object, or a parent that only globals have.
func isGlobalInterface(c *Class) bool { return c.global || c.name == "WorkerGlobalScope" }

func (f *function) bindResults(t reflect.Type) error {
	count := t.NumOut()
	if f.hasError = count > 0 && t.Out(count-1) == reflect.TypeFor[error](); f.hasError {
		count--
	}
	if f.hasOK = count == 2 && t.Out(1).Kind() == reflect.Bool; f.hasOK {
		count--
	}
	if count > 1 {
		return fmt.Errorf("%s has too many results", t)
	}
	f.hasResult = count == 1
	f.givesPromise = f.member.async || f.hasResult && t.Out(0) == reflect.TypeFor[*Promise]()
	if name := f.member.returns; name != "" {
		if f.returns = linked.byName[name]; f.returns == nil {
			return fmt.Errorf("the interface %s is not declared", name)
		}
	}
	return nil
}

// call is the body of every method, getter and setter.
func (f *function) call(call *js.Call) (js.Value, error) {
	if err := f.bind(); err != nil {
		return js.Undefined, err
	}
	r := RealmOf(call.Context)
	mark := r.Agent.beginReactions()
	result, err := f.invoke(r, call)
	r.Agent.endReactions(mark)
	if f.givesPromise && (err != nil || result.Kind() != js.Promise) {
		promise := r.NewPromise()
		promise.Settle(result, err)
		return promise.Value(), nil
	}
	return result, err
}

func (f *function) invoke(r *Realm, call *js.Call) (result js.Value, err error) {
	m := f.member
	var this *wrapper
	if f.needsReceiver() {
		if this, err = r.receiver(call.This, m.class); err != nil {
			return js.Undefined, err
		}
		r = this.realm
	}
	if call.Len() < f.required {
		return js.Undefined, js.TypeError.With("%s: %d argument(s) required, but only %d present.", f.describe(), f.required, call.Len())
	}
	holder := this
	if m.sameObject && !f.isSetter {
		if holder == nil {
			holder = r.global
		}
		if kept := holder.kept(m); kept != nil {
			return kept.Value(), nil
		}
	}
	switch {
	case f.direct != nil:
		result, err = f.invokeDirect(r, this, call)
	case f.raw != nil:
		result, err = f.raw(r, this, call)
	default:
		result, err = f.invokeReflected(r, this, call)
	}
	if err == errIgnored { //nolint:errorlint // never wrapped
		return js.Undefined, nil
	}
	if m.sameObject && !f.isSetter && result.IsObject() {
		holder.same = append(holder.same, sameObject{m, r.JS.Keep(result)})
	}
	return result, err
}

func (f *function) invokeReflected(r *Realm, this *wrapper, call *js.Call) (js.Value, error) {
	in := make([]reflect.Value, 0, 8)
	if f.wantsRealm {
		in = append(in, reflect.ValueOf(r))
	}
	if f.receiver != nil {
		receiver, ok := adapt(this.value, f.receiver)
		if !ok {
			return js.Undefined, errIllegalInvocation()
		}
		in = append(in, receiver)
	}
	count := len(f.params)
	if f.variadic {
		count = max(count-1, call.Len())
	}
	for i := range count {
		p := f.params[min(i, len(f.params)-1)]
		arg := reflect.New(p.goType).Elem()
		if err := p.decode(r, call.Arg(i), arg); err != nil {
			return js.Undefined, f.argumentError(i, err)
		}
		in = append(in, arg)
	}
	if f.wantsCall {
		in = append(in, reflect.ValueOf(call))
	}
	out := f.value.Call(in)
	if f.hasError && !out[len(out)-1].IsNil() {
		return js.Undefined, out[len(out)-1].Interface().(error)
	}
	switch {
	case !f.hasResult:
		return js.Undefined, nil
	case f.hasOK && !out[1].Bool():
		return js.Null, nil
	case f.member.kind == kindConstructor:
		return r.constructed(f.member.class, out[0].Interface(), call.NewTarget)
	}
	return r.encode(out[0], f.returns), nil
}

func (f *function) describe() string {
	m, owner := f.member, ""
	if m.class != nil {
		owner = m.class.name
	}
	switch {
	case m.kind == kindConstructor:
		return fmt.Sprintf("Failed to construct '%s'", owner)
	case f.isSetter:
		return fmt.Sprintf("Failed to set the '%s' property on '%s'", m.name, owner)
	}
	return fmt.Sprintf("Failed to execute '%s' on '%s'", m.name, owner)
}

// argumentError says where a conversion failed. What a script threw meanwhile passes unchanged.
func (f *function) argumentError(index int, err error) error {
	mismatch, ok := errors.AsType[*conversionError](err)
	switch {
	case !ok:
		return err
	case f.isSetter && mismatch.notInEnumeration:
		return errIgnored
	}
	return js.TypeError.With("%s: parameter %d %s.", f.describe(), index+1, mismatch.problem)
}

func errIllegalInvocation() error { return js.TypeError.With("Illegal invocation") }

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}
