package cli

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"wraith"
)

func printNotices(command *cobra.Command, notices []string) {
	for _, notice := range notices {
		command.PrintErrln("wraith:", notice)
	}
}

// printReply writes the result to stdout, and what Wraith has to say about it to stderr.
func printReply(command *cobra.Command, reply wraith.Reply) error {
	printNotices(command, reply.Notices)
	if reply.Data != nil {
		_, err := command.OutOrStdout().Write(reply.Data)
		return err
	}
	_, err := fmt.Fprintln(command.OutOrStdout(), wraith.Reply{Header: reply.Header, Body: reply.Body})
	return err
}

// jsonEncoder leaves <, > and & as they are, since people read the output too.
func jsonEncoder(out io.Writer) *json.Encoder {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder
}
