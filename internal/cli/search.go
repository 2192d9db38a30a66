package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"wraith"
)

func searchCommand(config *settings) *cobra.Command {
	var maxResults uint16
	var asJSON bool
	command := &cobra.Command{
		Use:   "search QUERY",
		Short: "Search the web",
		Long:  "Search the web through DuckDuckGo and, where BRAVE_SEARCH_API_KEY or SEARXNG_URL is set, Brave and SearXNG.",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return config.withBrowser(func(browser *wraith.Browser) error {
				results, err := browser.Search(command.Context(), strings.Join(args, " "), int(maxResults))
				switch {
				case err != nil:
					return err
				case !asJSON:
					return printReply(command, results.Reply())
				}
				return jsonEncoder(command.OutOrStdout()).Encode(results)
			})
		},
	}
	command.Flags().Uint16Var(&maxResults, "max-results", 10, "how many results to print, up to 50")
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return command
}
