// Package tools declares every tool once, a file per group, and calls tools by name for the MCP server and the command
// line. It drives the browser only through the root package, and may also import agent, script, snapshot and footprint.
package tools

import (
	"context"
	"encoding/json"
	"reflect"

	"wraith"
)

// groups lists the tools, in the order in which they are shown. A tool is declared in its group's file.
func groups() []Group {
	return []Group{
		{Name: "navigate", Tools: navigateTools()},
		{Name: "read", Tools: readTools()},
		{Name: "act", Tools: actTools()},
		{Name: "dom", Tools: domTools()},
		{Name: "meta", Tools: metaTools()},
		{Name: "sessions", Tools: sessionTools()},
		{Name: "chrome", Tools: chromeTools()},
		{Name: "visual", Tools: visualTools()},
		{Name: "tabs", Tools: tabTools()},
		{Name: "page", Tools: pageTools()},
		{Name: "network", Tools: networkTools()},
		{Name: "extract", Tools: extractTools()},
		{Name: "cache", Tools: cacheTools()},
		{Name: "search", Tools: webSearchTools()},
		{Name: "crawl", Tools: crawlTools()},
		{Name: "dedup", Tools: dedupTools()},
		{Name: "vault", Tools: vaultTools()},
		{Name: "cookies", Tools: cookieTools()},
		{Name: "identity", Tools: identityTools()},
		{Name: "scripts", Tools: scriptTools()},
		{Name: "workflows", Tools: workflowTools()},
		{Name: "agent", Tools: agentTools()},
	}
}

// Group is a set of tools that --tools and --deny-tools can name.
type Group struct {
	Name  string
	Tools []*Tool
}

// Tool is one entry of the table.
type Tool struct {
	Name        string
	Description string
	// Needs is what an engine must have to serve the tool.
	Needs wraith.Capability

	traits   trait
	keywords string
	input    reflect.Type
	run      func(ctx context.Context, c caller, in any) (Result, error)
}

// trait is a property of a Tool.
type trait uint8

const (
	core     trait = 1 << iota // listed by default
	readOnly                   // changes nothing in the page or on the site
	guarded                    // reachable only when --tools names its group
)

// ReadOnly reports whether the tool leaves the page and the site as they are.
func (t *Tool) ReadOnly() bool { return t.traits&readOnly != 0 }

func (t *Tool) is(traits trait) *Tool {
	t.traits |= traits
	return t
}

func (t *Tool) needs(capability wraith.Capability) *Tool {
	t.Needs = capability
	return t
}

// about adds words that people use for the tool's job and that its description lacks, for tool_search.
func (t *Tool) about(keywords string) *Tool {
	t.keywords = keywords
	return t
}

// Result is a tool's answer.
type Result struct {
	Text string
	// Image is a picture of the type ImageType, if the tool made one.
	Image     []byte
	ImageType string

	// reply is what Text was made from, if a session gave it.
	reply wraith.Reply
}

// output is what a tool's function may return.
type output interface {
	string | wraith.Reply | Result
}

// caller is the context of one call.
type caller struct {
	*Box
	// sessionName is the call's session argument; empty means the active session.
	sessionName string
	// depth counts the tools that this call runs inside of.
	depth int
}

func (c caller) session() (*wraith.Session, error) { return c.browser.Session(c.sessionName) }

// callNested runs a tool on behalf of another, by default in the same session.
func (c caller) callNested(ctx context.Context, name string, arguments json.RawMessage) (Result, error) {
	c.depth++
	return c.call(ctx, name, arguments)
}

// tool declares a tool that works on one session. The fields of In are its arguments: see parameters.
func tool[In any, Out output](name, description string, run func(context.Context, *wraith.Session, In) (Out, error)) *Tool {
	return browserTool(name, description, func(ctx context.Context, c caller, in In) (out Out, err error) {
		session, err := c.session()
		if err != nil {
			return out, err
		}
		return run(ctx, session, in)
	})
}

// browserTool declares a tool that works on the browser as a whole, or on other tools.
func browserTool[In any, Out output](name, description string, run func(context.Context, caller, In) (Out, error)) *Tool {
	return &Tool{
		Name: name, Description: description, input: reflect.TypeFor[In](),
		run: func(ctx context.Context, c caller, in any) (Result, error) {
			out, err := run(ctx, c, *in.(*In))
			if err != nil {
				return Result{}, err
			}
			return c.result(out), nil
		},
	}
}

// none is the input of a tool without arguments.
type none struct{}
