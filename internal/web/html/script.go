package html

import (
	"wraith/internal/web/ascii"
	"wraith/internal/web/dom"
	"wraith/internal/web/mimetype"
)

// ScriptState is the part of a script element's state that parsing and cloning decide.
//
// https://html.spec.whatwg.org/multipage/scripting.html#script-processing-model
type ScriptState struct {
	ParserInserted, AlreadyStarted, ForceAsync bool
	// Line counts the line breaks of the document before the text of the script.
	Line int
}

// IsScript reports whether a node is a script element of HTML or SVG.
func IsScript(node *dom.Node) bool {
	return node.Is("script") || node.Namespace() == dom.SVG && node.LocalName() == "script"
}

// Script returns the state of a script element.
func Script(script *dom.Node) *ScriptState {
	state, ok := script.Behaviour().(*ScriptState)
	if !ok {
		state = &ScriptState{ForceAsync: true}
		script.SetBehaviour(state)
	}
	return state
}

// ScriptType is the type of a script element.
type ScriptType uint8

// The types of script.
const (
	DataBlock ScriptType = iota
	ClassicScript
	ModuleScript
	ImportMap
)

// ScriptTypeOf reads a script element's type and language attributes.
func ScriptTypeOf(script *dom.Node) ScriptType { return scriptType(script.LookupAttr) }

// https://html.spec.whatwg.org/multipage/scripting.html#prepare-the-script-element
func scriptType(attr func(name string) (string, bool)) ScriptType {
	written, hasType := attr("type")
	if language, _ := attr("language"); !hasType && language != "" {
		written = "text/" + language
	}
	switch written = ascii.Lower(written); {
	case written == "", mimetype.Type{Essence: ascii.Trim(written)}.IsJavaScript():
		return ClassicScript
	case written == "module":
		return ModuleScript
	case written == "importmap":
		return ImportMap
	}
	return DataBlock
}

func scriptCloned(original, clone *dom.Node) {
	Script(clone).AlreadyStarted = Script(original).AlreadyStarted
}

func scriptAttributeChanged(script *dom.Node, change dom.AttrChange) {
	if change.Name == "async" && change.Present {
		Script(script).ForceAsync = false
	}
}
