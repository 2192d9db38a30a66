package cli

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"wraith"
	"wraith/internal/tools"
	"wraith/internal/usertext"
)

// maxInputBytes is the most that --input reads, as much as an MCP message may have.
const maxInputBytes = 16 << 20

// callLine is the command line of a call.
type callLine struct {
	callRequest
	settings   *pflag.FlagSet
	tool       *tools.Tool
	flags      map[string][]string
	words      []string
	input      string
	json, help bool
}

func (l *callLine) parse(args []string) (err error) {
	l.Settings = map[string][]string{}
	l.json = slices.Contains(args, "--json") // so that an error in an earlier word has that form too
	for len(args) > 0 && err == nil {
		word := args[0]
		switch args = args[1:]; {
		case word == "--":
			l.words, args = append(l.words, args...), nil
		case word == "-h":
			l.help = true
		case strings.HasPrefix(word, "--"):
			args, err = l.parseFlag(word[2:], args)
		case l.tool == nil:
			l.tool, err = tools.Named(word)
		default:
			l.words = append(l.words, word)
		}
	}
	return err
}

// parseFlag reads one flag, and returns the words after it. A tool's argument goes before a setting of the same name.
func (l *callLine) parseFlag(flag string, rest []string) ([]string, error) {
	name, value, hasValue := strings.Cut(flag, "=")
	setting := l.settings.Lookup(strings.ReplaceAll(name, "_", "-"))
	var argument tools.Flag
	if l.tool != nil {
		argument, _ = l.tool.Flag(name, setting == nil && name != "json" && name != "input")
	}
	switch {
	case argument.Name != "":
	case name == "json":
		return rest, nil
	case name == "help":
		l.help = true
		return rest, nil
	case name == "stop":
		l.Stop = true
		return rest, nil
	case setting == nil && name != "session" && name != "input" && l.tool == nil:
		return nil, wraith.ErrInvalid.With("unknown flag --%s: a tool's arguments come after its name", name)
	case setting == nil && name != "session" && name != "input":
		return nil, wraith.ErrInvalid.With("unknown flag --%s. Usage: %s", name, l.tool.Signature())
	}
	isSwitch := argument.Switch || argument.Name == "" && setting != nil && setting.NoOptDefVal != ""
	switch {
	case hasValue:
	case isSwitch && (len(rest) == 0 || rest[0] != "true" && rest[0] != "false"):
		value = "true"
	case len(rest) == 0:
		return nil, wraith.ErrInvalid.With("--%s needs a value", name)
	default:
		value, rest = rest[0], rest[1:]
	}
	switch {
	case argument.Name != "":
		l.flags[argument.Name] = append(l.flags[argument.Name], value)
	case name == "session":
		l.Session = value
	case name == "input":
		l.input = value
	default:
		l.Settings[setting.Name] = append(l.Settings[setting.Name], value)
	}
	return rest, nil
}

// complete fills in what the request takes from the caller's surroundings.
func (l *callLine) complete(stdin io.Reader) (err error) {
	if l.Folder, err = os.Getwd(); err == nil {
		l.Folder, err = filepath.EvalSymlinks(l.Folder)
	}
	if err != nil {
		return err
	}
	l.settings.VisitAll(func(flag *pflag.Flag) {
		if value := os.Getenv(variableFor(flag)); value != "" && l.Settings[flag.Name] == nil {
			l.Settings[flag.Name] = []string{value}
		}
	})
	for _, name := range [...]string{"allow-dir", "ca-file", "storage-state", "home"} {
		for i, value := range l.Settings[name] {
			l.Settings[name][i] = absolute(l.Folder, value, name == "allow-dir")
		}
	}
	l.Variables = map[string]string{}
	for _, name := range slices.Concat(outsideVariables[:], sessionVariables[:]) {
		if value := os.Getenv(name); value != "" {
			l.Variables[name] = value
		}
	}
	if l.Stop {
		return nil
	}
	input := []byte(l.input)
	if l.input == "-" {
		if input, err = usertext.Read(stdin, "the input", maxInputBytes); err != nil {
			return err
		}
	}
	var named struct{ Session string }
	if json.Unmarshal(input, &named) == nil && named.Session != "" {
		l.Session = named.Session
	}
	l.Tool = l.tool.Name
	l.Arguments, err = l.tool.Arguments(input, l.flags, l.words)
	return err
}

// absolute makes a setting's paths hold in a process that has another working folder.
func absolute(folder, value string, isList bool) string {
	paths := []string{value}
	if isList {
		paths = strings.Split(value, ",")
	}
	for i, path := range paths {
		if path = strings.TrimSpace(path); path != "" && !filepath.IsAbs(path) && path[0] != '~' {
			paths[i] = filepath.Join(folder, path)
		}
	}
	return strings.Join(paths, ",")
}

// completeCall offers a shell the tools, then a tool's arguments and their choices.
func completeCall(command *cobra.Command, args []string, typed string) (offers []cobra.Completion, _ cobra.ShellCompDirective) {
	line := callLine{settings: command.Root().PersistentFlags(), flags: map[string][]string{}}
	_ = line.parse(args) // the line is not finished
	offer := func(word, description string) {
		if strings.HasPrefix(word, typed) {
			offers = append(offers, cobra.CompletionWithDesc(word, description))
		}
	}
	if line.tool == nil {
		for _, tool := range tools.All() {
			offer(tool.Name, tool.Description)
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
	if name, isFlag := strings.CutPrefix(args[len(args)-1], "--"); isFlag {
		if flag, ok := line.tool.Flag(name, true); ok && !flag.Switch {
			for _, choice := range flag.Choices {
				offer(choice, "")
			}
			return offers, cobra.ShellCompDirectiveDefault
		}
	}
	for _, flag := range line.tool.Flags() {
		offer("--"+flag.Name, flag.Help)
	}
	offer("--session", "The session to use")
	offer("--json", "Print the result as JSON")
	return offers, cobra.ShellCompDirectiveNoFileComp
}
