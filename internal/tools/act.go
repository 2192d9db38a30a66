package tools

import (
	"context"
	"fmt"
	"strings"

	"wraith"
)

const maxBatchCalls = 100

type clickInput struct {
	Target
	clickManner
}

type clickManner struct {
	Button    string   `json:"button,omitempty" enum:"left,right,middle"`
	Count     int      `json:"count,omitempty" alias:"click_count"`
	Modifiers []string `json:"modifiers,omitempty" help:"Alt, Control, Meta, Shift"`
}

type textInput struct {
	Target
	Text string `json:"text" alias:"value"`
}

type formField struct {
	RefID    ref    `json:"ref_id,omitempty" alias:"ref"`
	Selector string `json:"selector,omitempty"`
	Value    string `json:"value" alias:"text,checked"`
}

type fillFormInput struct {
	Fields []formField `json:"fields"`
	Submit bool        `json:"submit,omitempty"`
}

type selectInput struct {
	Target
	Value []string `json:"value" alias:"values,option,label" shown:"string" help:"The option's text or value; a list for several"`
}

type keyInput struct {
	Key string `json:"key" help:"Such as Enter, Tab, ArrowDown, Control+a"`
	Target
}

type uploadInput struct {
	Target
	FilePath []string `json:"file_path" alias:"file_paths,path,paths,files" shown:"string" help:"A list for several"`
}

type dialogInput struct {
	Accept bool    `json:"accept"`
	Text   *string `json:"text,omitempty" alias:"prompt_text" help:"The answer to a prompt"`
}

type checkInput struct {
	Target
	Checked *bool `json:"checked,omitempty" alias:"value" help:"Default true"`
}

type batchInput struct {
	Calls []callInput `json:"calls" alias:"steps,actions"`
}

func actTools() []*Tool {
	return []*Tool{
		tool("browse_click", "Click an element. Replies with what changed.",
			func(ctx context.Context, s *wraith.Session, in clickInput) (wraith.Reply, error) {
				return s.ClickWith(ctx, in.Element(), wraith.ClickOptions(in.clickManner))
			}).is(core).about("press tap button link follow double context menu"),

		tool("browse_fill", "Replace the text of a field.",
			func(ctx context.Context, s *wraith.Session, in textInput) (wraith.Reply, error) {
				return s.Fill(ctx, in.Element(), in.Text)
			}).is(core).about("enter input write set clear textbox box value"),

		tool("browse_fill_form", "Fill several fields, then submit if asked. A value is a text, an option, or true/false for a checkbox.",
			func(ctx context.Context, s *wraith.Session, in fillFormInput) (wraith.Reply, error) {
				fields := make([]wraith.Field, len(in.Fields))
				for i, field := range in.Fields {
					fields[i] = wraith.Field{Element: Target{field.RefID, field.Selector}.Element(), Value: field.Value}
				}
				return s.FillForm(ctx, fields, in.Submit)
			}).is(core).about("multiple many whole complete once signup"),

		tool("browse_select", "Choose an option of a select or a custom dropdown.",
			func(ctx context.Context, s *wraith.Session, in selectInput) (wraith.Reply, error) {
				return s.Select(ctx, in.Element(), in.Value...)
			}).is(core).about("pick combobox listbox list drop down menu"),

		tool("browse_key_press", "Press a key, on an element or where the focus is.",
			func(ctx context.Context, s *wraith.Session, in keyInput) (wraith.Reply, error) {
				return s.Press(ctx, in.Element(), in.Key)
			}).is(core).about("keyboard shortcut hotkey hit escape enter ctrl"),

		tool("browse_upload_file", "Give a file to a file input, a button that opens a file chooser, or a drop zone.",
			func(ctx context.Context, s *wraith.Session, in uploadInput) (wraith.Reply, error) {
				return s.Upload(ctx, in.Element(), in.FilePath...)
			}).is(core).about("attach attachment document photo local disk"),

		tool("browse_dialog", "Accept or dismiss the open alert, confirm or prompt.",
			func(ctx context.Context, s *wraith.Session, in dialogInput) (wraith.Reply, error) {
				if in.Accept && in.Text != nil {
					return s.AnswerPrompt(ctx, *in.Text)
				}
				return s.AnswerDialog(ctx, in.Accept)
			}).is(core).about("ok cancel popup confirmation answer"),

		tool("browse_type", "Type text key by key after what a field holds, for suggestions and masks that follow each keystroke.",
			func(ctx context.Context, s *wraith.Session, in textInput) (wraith.Reply, error) {
				return s.Type(ctx, in.Element(), in.Text)
			}).about("autocomplete character letter append slowly keyboard human"),

		tool("browse_check", "Tick or untick a checkbox, a radio button or a switch, whatever its state was.",
			func(ctx context.Context, s *wraith.Session, in checkInput) (wraith.Reply, error) {
				return s.Check(ctx, in.Element(), in.Checked == nil || *in.Checked)
			}).about("uncheck toggle box turn off enable agree"),

		tool("browse_hover", "Move the pointer over an element, to open a menu or a tooltip.",
			func(ctx context.Context, s *wraith.Session, in Target) (wraith.Reply, error) {
				return s.Hover(ctx, in.Element())
			}).about("mouse mouseover cursor reveal"),

		tool("browse_submit_form", "Submit the form that an element is or belongs to. Without an element: the form that has the focus, or the only one.",
			func(ctx context.Context, s *wraith.Session, in Target) (wraith.Reply, error) {
				return s.Submit(ctx, in.Element())
			}).about("send post"),

		browserTool("browse_batch", "Make several tool calls in one, in order, stopping at the first error.", batch).
			about("multiple sequence steps chain actions many together round trip"),

		tool("browse_downloads", "List the files that this session downloaded, with their paths.",
			func(ctx context.Context, s *wraith.Session, _ none) (wraith.Reply, error) {
				return s.Downloads(ctx)
			}).is(readOnly).about("saved export where disk"),
	}
}

func batch(ctx context.Context, c caller, in batchInput) (Result, error) {
	if len(in.Calls) == 0 || len(in.Calls) > maxBatchCalls {
		return Result{}, wraith.ErrInvalid.With("calls must hold from 1 to %d calls, each {name, arguments}", maxBatchCalls)
	}
	var results []Result
	for i, call := range in.Calls {
		result, err := c.callNested(ctx, call.Name, call.Arguments)
		if err != nil {
			return Result{}, fmt.Errorf("%sCall %d of %d (%s) failed, and those after it were not made: %w",
				batchText(in.Calls, results), i+1, len(in.Calls), call.Name, err)
		}
		results = append(results, result)
	}
	all := Result{Text: strings.TrimSuffix(batchText(in.Calls, results), "\n")}
	for _, result := range results {
		if result.Image != nil {
			all.Image, all.ImageType = result.Image, result.ImageType
		}
	}
	return all, nil
}

// batchText joins the replies, without the snapshots of pages that a later call only passed through.
func batchText(calls []callInput, results []Result) string {
	lastPage := 0
	for i, result := range results {
		if result.reply.NewPage {
			lastPage = i
		}
	}
	var out strings.Builder
	for i, result := range results {
		if reply := result.reply; (reply.NewPage || reply.Summary != "" && reply.Header != "") && i < lastPage {
			reply.Body = ""
			result.Text = reply.String()
		}
		fmt.Fprintf(&out, "[call %d: %s]\n%s\n", i+1, calls[i].Name, result.Text)
	}
	return out.String()
}
