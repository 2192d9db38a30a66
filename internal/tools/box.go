package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"

	"wraith"
	"wraith/internal/footprint"
)

// maxDepth bounds tools that call tools, such as a batch in a tool_call.
const maxDepth = 4

// Selection says which tools are offered.
type Selection struct {
	// Groups are listed: "core" (the default), "all", or names of groups. When that lists tool_call,
	// the other tools can be reached too, but for the guarded ones.
	Groups []string
	// Deny names tools and groups that no path reaches.
	Deny []string
	// Model is the one that carries out tasks; empty is its provider's default.
	Model string
}

// Box calls the selected tools on one browser. It is safe for concurrent use.
type Box struct {
	browser    *wraith.Browser
	entries    []entry
	model      string
	automation *automation
	tidier     *footprint.Tidier
}

type entry struct {
	*Tool
	group  string
	access access
}

type access uint8

const (
	unselected access = iota
	denied
	reachable
	listed
)

// New returns a Box, or an error if the selection names what does not exist.
func New(browser *wraith.Browser, selection Selection) (*Box, error) {
	box := &Box{browser: browser, model: selection.Model, automation: newAutomation(browser), tidier: new(footprint.Tidier)}
	selected := selection.Groups
	if len(selected) == 0 {
		selected = []string{"core"}
	}
	var groupNames []string
	for _, group := range groups() {
		groupNames = append(groupNames, group.Name)
		named := slices.Contains(selected, group.Name) || slices.Contains(selected, "all")
		for _, t := range group.Tools {
			e := entry{Tool: t, group: group.Name}
			switch {
			case slices.Contains(selection.Deny, t.Name) || slices.Contains(selection.Deny, group.Name):
				e.access = denied
			case named || t.traits&core != 0 && slices.Contains(selected, "core"):
				e.access = listed
			}
			box.entries = append(box.entries, e)
		}
	}
	for _, name := range selected {
		if name != "core" && name != "all" && !slices.Contains(groupNames, name) {
			return nil, wraith.ErrInvalid.With("--tools: there is no group %q: use core, all, %s", name, strings.Join(groupNames, ", "))
		}
	}
	for _, name := range selection.Deny {
		if box.find(name) == nil && !slices.Contains(groupNames, name) {
			return nil, wraith.ErrInvalid.With("--deny-tools: there is no tool or group %q%s", name, box.suggest(name))
		}
	}
	if box.find("tool_call").access == listed {
		for i, e := range box.entries {
			if e.access == unselected && e.traits&guarded == 0 {
				box.entries[i].access = reachable
			}
		}
	}
	return box, nil
}

// Listed returns the tools that a client is shown.
func (b *Box) Listed() []*Tool {
	var tools []*Tool
	for _, e := range b.entries {
		if e.access == listed {
			tools = append(tools, e.Tool)
		}
	}
	return tools
}

// Call runs a tool with arguments in JSON. The message of an error is meant for the model.
func (b *Box) Call(ctx context.Context, name string, arguments json.RawMessage) (Result, error) {
	b.tidier.Begin()
	defer b.tidier.End()
	result, err := caller{Box: b}.call(ctx, name, arguments)
	if err != nil {
		if hint := b.howToCall(err.Error()); hint != "" {
			err = fmt.Errorf("%w\n%s", err, hint)
		}
	}
	return result, err
}

func (c caller) call(ctx context.Context, name string, arguments json.RawMessage) (result Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a tool panicked", "tool", name, "panic", c.browser.HideSecrets(fmt.Sprint(cause)), "stack", string(debug.Stack()))
			err = fmt.Errorf("%s hit a fault in Wraith (%v): take a snapshot to see the page's state", name, cause)
		}
		// Every tool's answer passes here, whoever called it.
		result.Text, err = c.browser.HideSecrets(result.Text), c.browser.HideSecretsInError(err)
	}()
	e := c.find(name)
	switch {
	case e == nil:
		return result, wraith.ErrInvalid.With("there is no tool %q%s", name, c.suggest(name))
	case e.access == denied:
		return result, wraith.ErrBlocked.With("%s is turned off by --deny-tools", name)
	case e.access == unselected:
		return result, wraith.ErrBlocked.With("%s is not offered: it takes a server started with the group %s in --tools", name, e.group)
	case c.depth > maxDepth:
		return result, wraith.ErrLimit.With("tools are nested more than %d deep: call %s directly", maxDepth, name)
	}
	in := reflect.New(e.input)
	session, err := decodeArguments(arguments, in.Elem())
	if err != nil {
		return result, wraith.ErrInvalid.With("%s: %v. Usage: %s", name, err, e.Signature())
	}
	if session != "" {
		c.sessionName = session
	}
	return c.observe(ctx, e, in.Interface())
}

func (b *Box) find(name string) *entry {
	for i := range b.entries {
		if b.entries[i].Name == name {
			return &b.entries[i]
		}
	}
	return nil
}

// suggest returns a clause that names the tool which a wrong name most likely meant.
func (b *Box) suggest(name string) string {
	if found := b.search(name); len(found) > 0 {
		return "; the nearest is " + found[0].Signature()
	}
	return ""
}

func (b *Box) result(out any) Result {
	switch out := out.(type) {
	case string:
		return Result{Text: out}
	case wraith.Reply:
		if hint := b.howToCall(strings.Join(out.Notices, " ")); hint != "" {
			out.Notices = append(out.Notices, hint)
		}
		return Result{Text: out.String(), reply: out}
	}
	return out.(Result)
}

// howToCall shows how to reach the first tool that a message names but the client was not shown.
func (b *Box) howToCall(message string) string {
	for i, word := range strings.FieldsFunc(message, func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') }) {
		// A message that starts with a tool's name is about a call that already reached it.
		if i == 0 || !strings.Contains(word, "_") || strings.HasPrefix(message, word) {
			continue
		}
		if e := b.find(word); e != nil && e.access == reachable {
			return fmt.Sprintf("To call %s, use tool_call with name=%q and arguments={...}", e.Signature(), e.Name)
		}
	}
	return ""
}
