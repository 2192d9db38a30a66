package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"wraith"
)

// personal is a run of a command that only a person gives.
type personal struct {
	*cobra.Command
	browser *wraith.Browser
	args    []string
}

func (p personal) say(format string, args ...any) { fmt.Fprintf(p.OutOrStdout(), format+"\n", args...) }

// personalCommand declares a command that takes the arguments that its usage names, and may ask for the passphrase.
func personalCommand(config *settings, use, short string, arguments int, run func(personal) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) != arguments {
				return fmt.Errorf("got %d arguments; the usage is: %s", len(args), command.UseLine())
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			config.askForPassphrase(command.Context())
			return config.withBrowser(func(browser *wraith.Browser) error { return run(personal{command, browser, args}) })
		},
	}
}

// parentCommand declares a command that only holds others.
func parentCommand(use, short string, children ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() }}
	parent.AddCommand(children...)
	return parent
}

func (p personal) report(err error, format string, args ...any) error {
	if err == nil {
		p.say(format, args...)
	}
	return err
}

func (p personal) has(flag string) bool {
	set, _ := p.Flags().GetBool(flag) // the command declares it
	return set
}

func printEach[T any](p personal, list func() ([]T, error)) error {
	items, err := list()
	for _, item := range items {
		p.say("%v", item)
	}
	return err
}

// openInput opens a file that a person names, or stdin for "-".
func openInput(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(path)
}
