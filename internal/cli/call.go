package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"wraith/internal/daemon"
	"wraith/internal/tools"
)

const callHelp = `Call a tool on a session that outlives the command.

  wraith call browse_navigate --url example.com
  wraith call browse_click --ref_id e3
  wraith call fill e4 "some text"        "browse_" and the names of arguments may be left out
  wraith call TOOL --help                a tool's arguments
  wraith call tool_search "drag a card"  find a tool

Each folder has its own default session. A named one is made on first use, and is the same from every folder. A
session keeps the settings of the call that made it. A background process holds the sessions until it has been
idle for half an hour (WRAITH_IDLE), or until --stop.

      --session NAME   use this session
      --json           print the result as a JSON object
      --input JSON     the arguments as a JSON object, or - to read that from stdin
      --stop           end the background process and its sessions
`

// callRequest is what the command asks of the background process.
type callRequest struct {
	Stop      bool
	Folder    string
	Session   string
	Tool      string
	Arguments json.RawMessage
	// Settings holds the values of the flags that the command line or their variables gave.
	Settings map[string][]string
	// Variables holds those of outsideVariables that are set.
	Variables map[string]string
}

// callResult is the answer to a callRequest, and what --json prints.
type callResult struct {
	Text     string   `json:"text,omitempty"`
	Error    string   `json:"error,omitempty"`
	ExitCode int      `json:"exit_code"`
	Image    string   `json:"image,omitempty"`
	URL      string   `json:"url,omitempty"`
	Title    string   `json:"title,omitempty"`
	Status   int      `json:"status,omitempty"`
	Engine   string   `json:"engine,omitempty"`
	Notices  []string `json:"notices,omitempty"`
}

func callCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "call TOOL [--ARG VALUE]...",
		Short:              "Call a tool on a session that outlives the command",
		DisableFlagParsing: true, // the flags depend on the tool
		ValidArgsFunction:  completeCall,
		RunE: func(command *cobra.Command, args []string) error {
			line := callLine{settings: command.Root().PersistentFlags(), flags: map[string][]string{}}
			err := line.parse(args)
			var result callResult
			switch {
			case err != nil:
			case line.help || line.tool == nil && !line.Stop:
				return line.printHelp(command.OutOrStdout())
			default:
				result, err = line.send(command)
			}
			if err != nil && line.json && command.Context().Err() == nil {
				result, err = callResult{Error: err.Error(), ExitCode: exitCodeOf(err)}, nil
			}
			if err != nil {
				return err
			}
			return line.print(command, result)
		},
	}
}

func (l *callLine) send(command *cobra.Command) (result callResult, err error) {
	if err := l.complete(command.InOrStdin()); err != nil {
		return result, err
	}
	socket, err := daemon.SocketFor(strings.Join(l.Settings["home"], ""))
	if err != nil {
		return result, err
	}
	request, err := json.Marshal(l.callRequest)
	if err != nil {
		return result, err
	}
	start := []string{backgroundName, string(socket)}
	if l.Stop {
		start = nil
	}
	answer, err := socket.Call(command.Context(), request, start)
	if errors.Is(err, daemon.ErrNotRunning) {
		return callResult{Text: "No background process was running"}, nil
	} else if err != nil {
		return result, err
	}
	err = json.Unmarshal(answer, &result)
	return result, err
}

func (l *callLine) print(command *cobra.Command, result callResult) (err error) {
	switch out := command.OutOrStdout(); {
	case l.json:
		err = jsonEncoder(out).Encode(result)
	case result.Error != "":
		command.PrintErrln("wraith:", result.Error)
	default:
		_, err = fmt.Fprintln(out, result.Text)
	}
	if err == nil && result.ExitCode != 0 {
		return exitCode(result.ExitCode)
	}
	return err
}

func (l *callLine) printHelp(out io.Writer) error {
	if l.tool == nil {
		_, err := fmt.Fprintf(out, "%s\nTools:\n%s\n\nSettings:\n%s", callHelp, tools.Index(), l.settings.FlagUsages())
		return err
	}
	text := fmt.Sprintf("%s\n\nUsage: wraith call %s\n", l.tool.Description, l.tool.Signature())
	for _, flag := range l.tool.Flags() {
		text += strings.TrimSuffix(fmt.Sprintf("  --%s (%s): %s", flag.Name, flag.Form, flag.Help), ": ") + "\n"
	}
	_, err := io.WriteString(out, text)
	return err
}
