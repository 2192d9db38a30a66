package cli

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"wraith"
)

func navigateCommand(config *settings) *cobra.Command {
	var format string
	var budget budgetFlags
	command := &cobra.Command{
		Use:   "navigate URL",
		Short: "Open a page and print it",
		Args:  oneArgument,
		RunE: func(command *cobra.Command, args []string) error {
			formats := []string{"snapshot", "markdown", "text", "html", "json", "png"}
			if !slices.Contains(formats, format) {
				return wraith.ErrInvalid.With("unknown --format %q: use one of %s", format, strings.Join(formats, ", "))
			}
			return config.withPage(command, args[0], func(ctx context.Context, s *wraith.Session, opened wraith.Reply) error {
				reply, err := readPage(ctx, s, format, budget.value())
				if err != nil {
					return err
				}
				if format == "json" {
					reply.Notices = append(opened.Notices, reply.Notices...)
					return printJSON(command, reply)
				}
				return printReply(command, reply)
			})
		},
	}
	command.Flags().StringVar(&format, "format", "snapshot", "snapshot, markdown, text, html, json or png")
	budget.declare(command)
	return command
}

func readPage(ctx context.Context, s *wraith.Session, format string, budget wraith.Budget) (wraith.Reply, error) {
	switch format {
	case "markdown":
		return s.Extract(ctx, wraith.ExtractOptions{Budget: budget})
	case "text":
		return s.Text(ctx, wraith.Element{}, budget)
	case "html":
		return s.Source(ctx, budget)
	case "png":
		return s.Screenshot(ctx, wraith.ScreenshotOptions{FullPage: true})
	}
	return s.SnapshotOf(ctx, wraith.Element{}, budget)
}

// budgetFlags cut a result, which is whole by default.
type budgetFlags struct{ maxTokens, part uint }

func (b *budgetFlags) declare(command *cobra.Command) {
	command.Flags().UintVar(&b.maxTokens, "max-tokens", 0, "cut the result into parts of about this size (default: whole)")
	command.Flags().UintVar(&b.part, "part", 1, "the part to print")
}

func (b budgetFlags) value() wraith.Budget {
	return wraith.Budget{MaxTokens: int(min(cmp.Or(b.maxTokens, wraith.Whole), wraith.Whole)), Part: int(min(b.part, wraith.Whole))}
}

// withPage opens a URL for a command that nobody can ask, and ends with the exit code of the load.
func (s *settings) withPage(command *cobra.Command, url string, read func(context.Context, *wraith.Session, wraith.Reply) error) error {
	s.options.DismissDialogs = true
	return s.withBrowser(func(browser *wraith.Browser) error {
		session, err := browser.Session("")
		if err != nil {
			return err
		}
		opened, err := session.NavigateWith(command.Context(), url, wraith.NavigateOptions{Format: wraith.None})
		if err != nil {
			return err
		}
		printNotices(command, opened.Notices)
		if err := read(command.Context(), session, opened); err != nil {
			return err
		}
		if code := exitCodeOfLoad(opened); code != 0 {
			return exitCode(code)
		}
		return nil
	})
}

func exitCodeOfLoad(opened wraith.Reply) int {
	switch {
	case opened.BotWall:
		return exitBotWall
	case opened.Status >= http.StatusBadRequest:
		return exitHTTPError
	case opened.TimedOut:
		return exitDeadline
	}
	return 0
}

func printJSON(command *cobra.Command, reply wraith.Reply) error {
	return jsonEncoder(command.OutOrStdout()).Encode(struct {
		URL      string   `json:"url"`
		Title    string   `json:"title"`
		Status   int      `json:"status"`
		Engine   string   `json:"engine"`
		Notices  []string `json:"notices,omitempty"`
		Snapshot string   `json:"snapshot"`
	}{reply.URL, reply.Title, reply.Status, reply.Engine, reply.Notices, reply.Body})
}
