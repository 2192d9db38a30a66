package idl

import (
	"reflect"

	"wraith/internal/web/dom"
	"wraith/internal/web/js"
)

// scalar is a converted argument of a direct call. Its parameter's type decides which field counts.
type scalar struct {
	text   string
	node   *dom.Node
	number int
	flag   bool
}

// direct calls a function of a known signature without reflection.
type direct func(r *Realm, this any, a, b scalar) (js.Value, error)

func (f *function) invokeDirect(r *Realm, this *wrapper, call *js.Call) (js.Value, error) {
	var args [2]scalar
	for i, p := range f.params {
		var err error
		if args[i], err = p.scalar(r, call.Arg(i)); err != nil {
			return js.Undefined, f.argumentError(i, err)
		}
	}
	return f.direct(r, this.value, args[0], args[1])
}

func (p *parameter) scalar(r *Realm, v js.Value) (s scalar, err error) {
	if p.absent(v) {
		return p.fallback, nil
	}
	switch p.kind {
	case reflect.String:
		s.text, err = p.text(r, v)
	case reflect.Bool:
		s.flag = r.JS.ToBool(v)
	case reflect.Int:
		var n int64
		n, err = p.integer(r, v)
		s.number = int(n)
	default:
		var value any
		value, err = p.object(r, v)
		s.node, _ = value.(*dom.Node)
	}
	return s, err
}

// directFor returns the direct call for the signatures that pages use most, and nil for any other.
func directFor(f *function) direct {
	if f.receiver == nil || f.returns != nil {
		return nil
	}
	switch f.member.class.goType {
	case nodeType:
		if d := directOnNode(f.value.Interface()); d != nil {
			return d
		}
		return directOnDocument(f.value.Interface())
	case reflect.TypeFor[*dom.Event]():
		return directOnEvent(f.value.Interface())
	}
	if body, ok := f.value.Interface().(func(*dom.Collection) int); ok && f.member.class.goType == f.receiver {
		return func(_ *Realm, this any, _, _ scalar) (js.Value, error) {
			return js.Int(body(this.(*dom.Collection))), nil
		}
	}
	return nil
}

// rawCall calls a function that takes its arguments raw and gives a js.Value, without reflection.
type rawCall func(r *Realm, this *wrapper, call *js.Call) (js.Value, error)

func rawCallFor(f *function) rawCall {
	if f.member.kind == kindConstructor {
		return nil
	}
	switch body := f.value.Interface().(type) {
	case func(*Realm, *js.Call) (js.Value, error):
		return func(r *Realm, _ *wrapper, call *js.Call) (js.Value, error) { return body(r, call) }
	case func(*Realm, dom.EventTarget, *js.Call) (js.Value, error):
		if f.receiver != nil {
			return func(r *Realm, this *wrapper, call *js.Call) (js.Value, error) {
				return body(r, this.value.(dom.EventTarget), call)
			}
		}
	case func(*Realm, *dom.Node, *js.Call) (js.Value, error):
		if f.receiver != nil && f.member.class.goType == nodeType {
			return func(r *Realm, this *wrapper, call *js.Call) (js.Value, error) {
				return body(r, this.value.(*dom.Node), call)
			}
		}
	}
	return nil
}

func directOnNode(body any) direct {
	type node = *dom.Node
	switch body := body.(type) {
	case func(node):
		return func(_ *Realm, n any, _, _ scalar) (js.Value, error) { body(n.(node)); return js.Undefined, nil }
	case func(node) string:
		return func(r *Realm, n any, _, _ scalar) (js.Value, error) { return r.JS.String(body(n.(node))), nil }
	case func(node) (string, bool):
		return func(r *Realm, n any, _, _ scalar) (js.Value, error) { return r.textOrNull(body(n.(node))) }
	case func(node) bool:
		return func(_ *Realm, n any, _, _ scalar) (js.Value, error) { return js.Bool(body(n.(node))), nil }
	case func(node) int:
		return func(_ *Realm, n any, _, _ scalar) (js.Value, error) { return js.Int(body(n.(node))), nil }
	case func(node) node:
		return func(r *Realm, n any, _, _ scalar) (js.Value, error) { return r.Node(body(n.(node))), nil }
	case func(node, bool):
		return func(_ *Realm, n any, a, _ scalar) (js.Value, error) { body(n.(node), a.flag); return js.Undefined, nil }
	case func(node, bool) (node, error):
		return func(r *Realm, n any, a, _ scalar) (js.Value, error) { return r.nodeOrError(body(n.(node), a.flag)) }
	case func(node, string):
		return func(_ *Realm, n any, a, _ scalar) (js.Value, error) { body(n.(node), a.text); return js.Undefined, nil }
	case func(node, string) error:
		return func(_ *Realm, n any, a, _ scalar) (js.Value, error) { return js.Undefined, body(n.(node), a.text) }
	case func(node, string) bool:
		return func(_ *Realm, n any, a, _ scalar) (js.Value, error) { return js.Bool(body(n.(node), a.text)), nil }
	case func(node, string) (bool, error):
		return func(_ *Realm, n any, a, _ scalar) (js.Value, error) {
			answer, err := body(n.(node), a.text)
			return js.Bool(answer), err
		}
	case func(node, string) (string, bool):
		return func(r *Realm, n any, a, _ scalar) (js.Value, error) { return r.textOrNull(body(n.(node), a.text)) }
	case func(node, string) node:
		return func(r *Realm, n any, a, _ scalar) (js.Value, error) { return r.Node(body(n.(node), a.text)), nil }
	case func(node, string) (node, error):
		return func(r *Realm, n any, a, _ scalar) (js.Value, error) { return r.nodeOrError(body(n.(node), a.text)) }
	case func(node, string, string) error:
		return func(_ *Realm, n any, a, b scalar) (js.Value, error) {
			return js.Undefined, body(n.(node), a.text, b.text)
		}
	case func(node, node) bool:
		return func(_ *Realm, n any, a, _ scalar) (js.Value, error) { return js.Bool(body(n.(node), a.node)), nil }
	case func(node, node) (node, error):
		return func(r *Realm, n any, a, _ scalar) (js.Value, error) { return r.nodeOrError(body(n.(node), a.node)) }
	case func(node, node, node) (node, error):
		return func(r *Realm, n any, a, b scalar) (js.Value, error) {
			return r.nodeOrError(body(n.(node), a.node, b.node))
		}
	}
	return nil
}

func directOnDocument(body any) direct {
	type document = *dom.Document
	switch body := body.(type) {
	case func(document) *dom.Node:
		return func(r *Realm, n any, _, _ scalar) (js.Value, error) {
			return r.Node(body(n.(*dom.Node).Document())), nil
		}
	case func(document, string) *dom.Node:
		return func(r *Realm, n any, a, _ scalar) (js.Value, error) {
			return r.Node(body(n.(*dom.Node).Document(), a.text)), nil
		}
	}
	return nil
}

func directOnEvent(body any) direct {
	type event = *dom.Event
	switch body := body.(type) {
	case func(event) string:
		return func(r *Realm, e any, _, _ scalar) (js.Value, error) { return r.JS.String(body(e.(event))), nil }
	case func(event) bool:
		return func(_ *Realm, e any, _, _ scalar) (js.Value, error) { return js.Bool(body(e.(event))), nil }
	case func(event) dom.EventTarget:
		return func(r *Realm, e any, _, _ scalar) (js.Value, error) { return r.Value(body(e.(event))), nil }
	}
	return nil
}

func (r *Realm) textOrNull(text string, ok bool) (js.Value, error) {
	if !ok {
		return js.Null, nil
	}
	return r.JS.String(text), nil
}

func (r *Realm) nodeOrError(n *dom.Node, err error) (js.Value, error) {
	if err != nil {
		return js.Undefined, err
	}
	return r.Node(n), nil
}
