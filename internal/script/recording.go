package script

import (
	"strings"

	"wraith/internal/engine"
)

const (
	maxSteps = 2000
	// A shorter value would turn up in other texts by chance.
	minSoughtBytes = 3
)

// Value is an argument of a recorded call: an Object, a List, or one of the types below.
type Value interface{ write(*writer) string }

type (
	// Object is the arguments of a call, or an object among them.
	Object []Member
	// Member is a member of an Object.
	Member struct {
		Name  string
		Value Value
	}
	// List is an array.
	List []Value
	// Literal is JSON that is written as it is.
	Literal string
	// Text is a string in which the values of variables are looked for.
	Text string
	// Code is a string in which only secrets are, such as a CSS selector.
	Code string
	// Address is a URL. The first one's origin becomes a variable.
	Address string
	// Control names a control by role, name and the text near it.
	Control struct{ Role, Name, Near string }
	// Entry is what was entered in a field, and becomes a variable that is named for the field.
	Entry struct {
		Field, Text string
		Secret      bool
	}
)

// Step is a call that succeeded.
type Step struct {
	Tool      string
	Arguments Object
	// Reads says that the call's reply is part of the workflow's result.
	Reads bool
	// Withheld says that the arguments might hold a secret, so that only a remark is written.
	Withheld bool
}

// Recording is a workflow in the making.
type Recording struct {
	Name string
	// Start is the URL of the page that was open when it began.
	Start string
	Steps []Step
}

// Add appends a step.
func (r *Recording) Add(step Step) error {
	if len(r.Steps) >= maxSteps {
		return engine.ErrLimit.With("the recording has %d steps, which is the most, and lacks this one: call workflow_stop_recording", maxSteps)
	}
	if opens := strings.HasPrefix(step.Tool, "browse_navigate"); r.Steps == nil && !opens && strings.HasPrefix(r.Start, "http") {
		r.Steps = []Step{{Tool: "browse_navigate", Arguments: Object{{"url", Address(r.Start)}}}}
	}
	r.Steps = append(r.Steps, step)
	return nil
}
