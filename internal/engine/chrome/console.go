package chrome

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"wraith/internal/engine"
	"wraith/internal/engine/chrome/devtools"
)

func (a *attachment) consoleHandlers() []devtools.Handler {
	return []devtools.Handler{
		devtools.On(runtime.ConsoleAPICalled, a.logged),
		devtools.On(runtime.ExceptionThrown, func(e *runtime.EventExceptionThrown) {
			details := e.ExceptionDetails
			event := engine.Event{Kind: engine.UncaughtError, Text: exceptionText(details)}
			if details.URL != "" {
				event.URL = fmt.Sprintf("%s:%d:%d", details.URL, details.LineNumber+1, details.ColumnNumber+1)
			}
			a.report(event)
		}),
		devtools.On(runtime.BindingCalled, func(event *runtime.EventBindingCalled) {
			if event.Name == downloadBinding {
				a.downloadAsked()
			} else {
				a.formInvalid(event)
			}
		}),
	}
}

func (a *attachment) logged(event *runtime.EventConsoleAPICalled) {
	level := "log"
	switch event.Type {
	case "debug", "info", "error":
		level = string(event.Type)
	case "warning":
		level = "warn"
	case "assert":
		level = "error"
	case "clear", "endGroup":
		return
	}
	a.report(engine.Event{Kind: engine.Console, Level: level, Text: formatLog(event.Args)})
	// Chrome would keep every logged object alive.
	if a.logs++; a.logs%100 == 0 {
		devtools.Send(a.session, runtime.DiscardConsoleEntries, cdp.Empty{})
	}
}

// formatLog is https://console.spec.whatwg.org/#formatter, for arguments that Chrome has converted.
func formatLog(args []*runtime.RemoteObject) string {
	var text strings.Builder
	if len(args) > 0 {
		format := valueText(args[0])
		isString := args[0].Type == "string"
		for args = args[1:]; isString && len(args) > 0; {
			before, after, found := strings.Cut(format, "%")
			if !found || after == "" {
				break
			}
			text.WriteString(before)
			format = after[1:]
			switch after[0] {
			case 's', 'd', 'i', 'f', 'o', 'O':
				text.WriteString(valueText(args[0]))
				args = args[1:]
			case 'c':
				args = args[1:]
			default:
				text.WriteByte('%')
				format = after
			}
		}
		text.WriteString(format)
	}
	for _, arg := range args {
		text.WriteString(" " + valueText(arg))
	}
	return text.String()
}

func valueText(value *runtime.RemoteObject) string {
	var text string
	switch {
	case value.Type == "string" && devtools.Decode(value.Value, &text) == nil:
		return text
	case value.Subtype == "error":
		text, _, _ = strings.Cut(value.Description, "\n    at ")
		return text
	case value.Preview != nil && (value.Subtype == "" || value.Subtype == "array"):
		return previewText(value.Preview)
	}
	return cmp.Or(string(value.Value), value.Description, string(value.Type))
}

func previewText(preview *runtime.ObjectPreview) string {
	var items []string
	for _, property := range preview.Properties {
		item := property.Value
		if property.Type == "string" {
			item = strconv.Quote(item)
		}
		if preview.Subtype != "array" {
			item = property.Name + ": " + item
		}
		items = append(items, item)
	}
	if preview.Overflow {
		items = append(items, "…")
	}
	if preview.Subtype == "array" {
		return "[" + strings.Join(items, ", ") + "]"
	}
	return "{" + strings.Join(items, ", ") + "}"
}

func exceptionText(details *runtime.ExceptionDetails) string {
	if details.Exception == nil {
		return details.Text
	}
	return valueText(details.Exception)
}

// formInvalid hears from scripts/act.js of a control that stopped a submission.
func (a *attachment) formInvalid(event *runtime.EventBindingCalled) {
	number, message, _ := strings.Cut(event.Payload, " ")
	local, _ := strconv.ParseUint(number, 10, 32)
	for _, f := range a.top.all() {
		if d := f.document; d != nil && d.session == a.session && d.id == event.ExecutionContextID {
			a.report(engine.Event{Kind: engine.FormInvalid, Node: d.nodeID(uint32(local)), Text: message})
		}
	}
}
