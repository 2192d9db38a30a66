package idl

import (
	"reflect"

	"wraith/internal/web/dom"
	"wraith/internal/web/js"
)

type memberKind uint8

const (
	kindMethod memberKind = iota
	kindAttribute
	kindValue
	kindConstructor
	kindGroup
	kindTrait // it changes the class, not its prototype
)

// Member is one line of a table. Its methods return a refined copy.
type Member struct {
	kind          memberKind
	name          string
	first, second any // a method or getter, and a setter
	args          []string
	returns       string
	forwards      string
	symbol        js.Key
	length        int
	value         func(*Realm) (js.Value, error)
	flags         js.Flags
	group         []Member
	trait         func(*table)

	static, sameObject, replaceable, unforgeable, unscopable, async, constant bool
}

// Method declares an operation.
func Method(name string, function any) Member {
	return Member{kind: kindMethod, name: name, first: function}
}

// Getter declares a read-only attribute.
func Getter(name string, get any) Member { return Attribute(name, get, nil) }

// Attribute declares an attribute. Args refines the setter's argument.
func Attribute(name string, get, set any) Member {
	return Member{kind: kindAttribute, name: name, first: get, second: set}
}

// Reflected declares a string attribute that reflects a content attribute.
func Reflected(name, attribute string) Member {
	return Attribute(name,
		func(n *dom.Node) string { return n.Attr(attribute) },
		func(n *dom.Node, value string) { n.SetAttr(attribute, value) })
}

// Constant declares a constant.
func Constant(name string, value int) Member {
	m := Lazy(name, func(*Realm) (js.Value, error) { return js.Int(value), nil })
	m.flags, m.constant = js.Enumerable, true
	return m
}

// Constants declares constants whose values count up from first.
func Constants(first int, names ...string) Member {
	members := make([]Member, len(names))
	for i, name := range names {
		members[i] = Constant(name, first+i)
	}
	return Group(members...)
}

// Lazy declares a data property whose value is made at its first use in a realm.
func Lazy(name string, value func(*Realm) (js.Value, error)) Member {
	return Member{kind: kindValue, name: name, value: value, flags: js.Ordinary}
}

// Constructor declares the constructor. It returns the Go value, or a js.Value that is complete.
func Constructor(function any) Member { return Member{kind: kindConstructor, first: function} }

// ElementConstructor declares the constructor of an interface and of all that extend it.
func ElementConstructor(construct func(r *Realm, class *Class, newTarget js.Value) (js.Value, error)) Member {
	return trait(func(t *table) { t.constructElement = construct })
}

// Group makes one line of several.
func Group(members ...Member) Member { return Member{kind: kindGroup, group: members} }

// Fields declares a read-only attribute for each exported field of the struct that the receiver T
// is or points to.
func Fields[T any]() Member { return FieldsOf(func(this T) T { return this }) }

// FieldsOf is Fields for a struct that is derived from the receiver.
func FieldsOf[R, T any](derive func(R) T) Member {
	structure := reflect.TypeFor[T]()
	if structure.Kind() == reflect.Pointer {
		structure = structure.Elem()
	}
	var members []Member
	for _, f := range fieldsOf(structure) {
		members = append(members, Getter(f.name, func(this R) any {
			return reflect.Indirect(reflect.ValueOf(derive(this))).FieldByIndex(f.index).Interface()
		}))
	}
	return Group(members...)
}

// Args refines the types of the arguments, in order, with the words that the package comment lists.
func (m Member) Args(specs ...string) Member { m.args = specs; return m }

// Length sets how many arguments a function that takes them raw requires.
func (m Member) Length(required int) Member { m.length = required; return m }

// Returns names the interface of the result, where its Go type has several.
func (m Member) Returns(name string) Member { m.returns = name; return m }

// Static puts the member on the constructor.
func (m Member) Static() Member { m.static = true; return m }

// Symbol puts a method under a well-known symbol. Its name is then only the function's.
func (m Member) Symbol(key js.Key) Member { m.symbol = key; return m }

// SameObject calls a getter only until it gives an object, and gives that object from then on.
func (m Member) SameObject() Member { m.sameObject = true; return m }

// PutForwards makes an assignment to a read-only attribute one to a property of its value.
func (m Member) PutForwards(name string) Member { m.forwards = name; return m }

// Replaceable lets an assignment replace a read-only attribute with an ordinary property.
func (m Member) Replaceable() Member { m.replaceable = true; return m }

// Unforgeable makes the member a fixed property of each object.
func (m Member) Unforgeable() Member { m.unforgeable = true; return m }

// Unscopable hides the member from with statements and event handler attributes.
func (m Member) Unscopable() Member { m.unscopable = true; return m }

// Async turns the result into a promise, and any error into its rejection. A function that returns a
// *Promise is Async without saying so.
func (m Member) Async() Member { m.async = true; return m }

// member is a Member of one class, ready to be installed in any realm.
type member struct {
	Member
	class          *Class
	get, set       *function // get is also a method's or a constructor's function
	getter, setter js.Native
}

// table is what a class's tables come to.
type table struct {
	members          []*member
	constructor      *member
	constructElement func(*Realm, *Class, js.Value) (js.Value, error)
	unforgeables     []*member // with those of the ancestors
	properties
}

func (c *Class) built() *table {
	c.once.Do(func() {
		if parent := c.parent(); parent != nil {
			inherited := parent.built()
			c.constructElement, c.properties = inherited.constructElement, inherited.properties
			c.unforgeables = append(c.unforgeables, inherited.unforgeables...)
		}
		for _, members := range c.tables {
			c.add(c, members())
		}
	})
	return &c.table
}

func (t *table) add(c *Class, members []Member) {
	for i := range members {
		switch declaration := &members[i]; declaration.kind {
		case kindGroup:
			t.add(c, declaration.group)
		case kindTrait:
			declaration.trait(t)
		default:
			m := newMember(c, declaration)
			t.members = append(t.members, m)
			if m.kind == kindConstructor {
				t.constructor = m
			} else if m.unforgeable && !c.global {
				t.unforgeables = append(t.unforgeables, m)
			}
		}
	}
}

func newMember(c *Class, declaration *Member) *member {
	m := &member{Member: *declaration, class: c}
	switch m.kind {
	case kindMethod, kindConstructor:
		m.get = &function{member: m}
	case kindAttribute:
		m.get = &function{member: m}
		m.getter = js.Native{Name: "get " + m.name, Func: m.get.call}
		m.setter = js.Native{Length: 1}
		switch {
		case m.second != nil:
			m.set = &function{member: m, isSetter: true}
			m.setter.Func = m.set.call
		case m.forwards != "":
			m.setter.Func = m.forward
		case m.replaceable:
			m.setter.Func = m.replace
		}
		if m.setter.Func != nil {
			m.setter.Name = "set " + m.name
		}
	default:
	}
	return m
}

func (m *member) forward(call *js.Call) (js.Value, error) {
	target, err := m.get.call(call)
	if err == nil && !target.IsObject() {
		err = js.TypeError.With("'%s' is not an object", m.name)
	}
	if err != nil {
		return js.Undefined, err
	}
	return js.Undefined, call.Context.Set(target, m.forwards, call.Arg(0))
}

func (m *member) replace(call *js.Call) (js.Value, error) {
	this, err := RealmOf(call.Context).receiver(call.This, m.class)
	if err == nil {
		call.Context.Put(this.ref.Value(), m.name, call.Arg(0))
	}
	return js.Undefined, err
}
