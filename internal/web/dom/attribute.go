package dom

import (
	"slices"

	"wraith/internal/web/ascii"
)

// Attr is an attribute of an element. One without a namespace is written Attr{Name: n, Value: v}.
type Attr struct {
	Name  string // qualified
	Value string
	extra *attrExtra
}

type attrExtra struct {
	name extendedName
	node *Node
}

// NamespacedAttr returns an attribute in a namespace.
func NamespacedAttr(namespace, prefix, local, value string) Attr {
	return attrNamed(extendedName{namespace, prefix, local}, value)
}

func attrNamed(name extendedName, value string) Attr {
	if name.namespace == "" {
		return Attr{Name: name.local, Value: value}
	}
	return Attr{Name: name.qualified(), Value: value, extra: &attrExtra{name: name}}
}

func (a *Attr) fullName() extendedName {
	if a.extra == nil {
		return extendedName{local: a.Name}
	}
	return a.extra.name
}

// Namespace returns the attribute's namespace, with "" for null.
func (a *Attr) Namespace() string {
	if a.extra == nil {
		return ""
	}
	return a.extra.name.namespace
}

// Prefix returns the attribute's prefix, with "" for null.
func (a *Attr) Prefix() string { return a.fullName().prefix }

// LocalName returns the attribute's name without its prefix.
func (a *Attr) LocalName() string { return a.fullName().local }

// Attrs returns the element's attributes, for reading only.
func (n *Node) Attrs() []Attr { return n.attrs }

func (n *Node) attrIndex(name string) int {
	for i := range n.attrs {
		if n.attrs[i].Name == name && n.attrs[i].Namespace() == "" {
			return i
		}
	}
	return -1
}

// AttrIndex implements https://dom.spec.whatwg.org/#concept-element-attributes-get-by-name, with -1 for null.
func (n *Node) AttrIndex(qualified string) int {
	qualified = n.foldAttrName(qualified)
	for i := range n.attrs {
		if n.attrs[i].Name == qualified {
			return i
		}
	}
	return -1
}

// AttrIndexNS returns the index of an attribute by its namespace and local name, or -1.
func (n *Node) AttrIndexNS(namespace, local string) int {
	for i := range n.attrs {
		if name := n.attrs[i].fullName(); name.local == local && name.namespace == namespace {
			return i
		}
	}
	return -1
}

func (n *Node) foldAttrName(name string) string {
	if n.foldsCase() {
		return ascii.Lower(name)
	}
	return name
}

func (n *Node) attrValueAt(index int) (string, bool) {
	if index < 0 {
		return "", false
	}
	return n.attrs[index].Value, true
}

// Attr returns the value of the attribute with exactly that name and no namespace, or "".
func (n *Node) Attr(name string) string {
	value, _ := n.LookupAttr(name)
	return value
}

// LookupAttr is Attr, and also reports whether the attribute is there.
func (n *Node) LookupAttr(name string) (string, bool) { return n.attrValueAt(n.attrIndex(name)) }

// HasAttr reports whether the attribute with exactly that name and no namespace is there.
func (n *Node) HasAttr(name string) bool { return n.attrIndex(name) >= 0 }

// SetAttr implements https://dom.spec.whatwg.org/#concept-element-attributes-set-value.
func (n *Node) SetAttr(name, value string) {
	n.putAttr(n.attrIndex(name), Attr{Name: name, Value: value})
}

// RemoveAttr removes the attribute with exactly that name and no namespace.
func (n *Node) RemoveAttr(name string) { n.RemoveAttrAt(n.attrIndex(name)) }

// SetBoolAttr adds or removes a boolean attribute.
func (n *Node) SetBoolAttr(name string, present bool) {
	if present {
		n.SetAttr(name, "")
	} else {
		n.RemoveAttr(name)
	}
}

// AppendAttrs adds attributes that the element does not have yet. It keeps the slice if it can.
func (n *Node) AppendAttrs(attrs []Attr) {
	if len(n.attrs) > 0 || n.Definition() != nil {
		for _, attr := range attrs {
			n.putAttr(-1, attr)
		}
		return
	}
	n.attrs = slices.Clip(attrs)
	for _, attr := range attrs {
		n.attributeChanged(AttrChange{Attr: attr, Present: true})
	}
}

// putAttr changes the value at index or, if that is negative, appends attr.
func (n *Node) putAttr(index int, attr Attr) {
	if index < 0 {
		n.attrs = append(n.attrs, attr)
		n.attributeChanged(AttrChange{Attr: attr, Present: true})
		return
	}
	old := n.attrs[index].Value
	n.attrs[index].Value = attr.Value
	n.attributeChanged(AttrChange{Attr: n.attrs[index], Present: true, Old: old, WasPresent: true})
}

// RemoveAttrAt removes the attribute at an index; at a negative one it does nothing.
func (n *Node) RemoveAttrAt(index int) {
	if index < 0 {
		return
	}
	attr := n.attrs[index]
	attr.releaseNode()
	n.attrs = slices.Delete(n.attrs, index, index+1)
	old := attr.Value
	attr.Value = ""
	n.attributeChanged(AttrChange{Attr: attr, Old: old, WasPresent: true})
}

// AttrChange describes how an attribute changed. Its Value is the new one.
type AttrChange struct {
	Attr
	Old                 string
	Present, WasPresent bool
}

// attributeChanged implements https://dom.spec.whatwg.org/#handle-attribute-changes.
func (n *Node) attributeChanged(change AttrChange) {
	doc := n.doc
	doc.changes++
	doc.version++
	n.tellFollowers(func(c *Collection, element *Node) { c.attributeChanged(element, change.Name) })
	if doc.observed {
		n.queueRecord(MutationRecord{
			Type: "attributes", AttributeName: change.LocalName(), AttributeNamespace: change.Namespace(),
			OldValue: change.Old, HasOldValue: change.WasPresent,
		})
	}
	if definition := n.Definition(); definition != nil {
		definition.AttributeChanged(n, change)
	}
	if change.Namespace() == "" {
		switch change.Name {
		case "id":
			if doc.ids != nil && n.InDocumentTree() {
				doc.forgetID(change.Old)
				doc.noteID(change.Value, n)
			}
		case "slot":
			n.parent.lightChildrenChanged()
		case "name":
			n.slotChanged(n)
		}
	}
	for _, watcher := range doc.watchers {
		watcher.AttributeChanged(n, change)
	}
}

// GetAttribute is Element.getAttribute.
func (n *Node) GetAttribute(qualified string) (string, bool) {
	return n.attrValueAt(n.AttrIndex(qualified))
}

// GetAttributeNS is Element.getAttributeNS.
func (n *Node) GetAttributeNS(namespace, local string) (string, bool) {
	return n.attrValueAt(n.AttrIndexNS(namespace, local))
}

// HasAttribute is Element.hasAttribute.
func (n *Node) HasAttribute(qualified string) bool { return n.AttrIndex(qualified) >= 0 }

// SetAttribute is Element.setAttribute.
func (n *Node) SetAttribute(qualified, value string) error {
	if !ValidAttributeName(qualified) {
		return invalidName(qualified)
	}
	qualified = n.foldAttrName(qualified)
	n.putAttr(n.AttrIndex(qualified), Attr{Name: qualified, Value: value})
	return nil
}

// SetAttributeNS is Element.setAttributeNS.
func (n *Node) SetAttributeNS(namespace, qualified, value string) error {
	name, err := validateAndExtract(namespace, qualified, ValidAttributeName)
	if err == nil {
		n.putAttr(n.AttrIndexNS(namespace, name.local), attrNamed(name, value))
	}
	return err
}

// RemoveAttribute is Element.removeAttribute.
func (n *Node) RemoveAttribute(qualified string) { n.RemoveAttrAt(n.AttrIndex(qualified)) }

// RemoveAttributeNS is Element.removeAttributeNS.
func (n *Node) RemoveAttributeNS(namespace, local string) {
	n.RemoveAttrAt(n.AttrIndexNS(namespace, local))
}

// ToggleAttribute is Element.toggleAttribute; force may be nil.
func (n *Node) ToggleAttribute(qualified string, force *bool) (bool, error) {
	if !ValidAttributeName(qualified) {
		return false, invalidName(qualified)
	}
	index := n.AttrIndex(qualified)
	present := index < 0
	if force != nil {
		present = *force
	}
	if !present {
		n.RemoveAttrAt(index)
	} else if index < 0 {
		n.putAttr(-1, Attr{Name: n.foldAttrName(qualified)})
	}
	return present, nil
}

// AttributeNames is Element.getAttributeNames.
func (n *Node) AttributeNames() []string {
	names := make([]string, len(n.attrs))
	for i := range n.attrs {
		names[i] = n.attrs[i].Name
	}
	return names
}

// HasClass reports whether the element has a class, in any case if its document is in quirks mode.
func (n *Node) HasClass(class string) bool {
	if n.doc.Mode == Quirks {
		return ascii.HasToken(ascii.Lower(n.Attr("class")), ascii.Lower(class))
	}
	return ascii.HasToken(n.Attr("class"), class)
}
