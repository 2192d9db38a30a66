package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"wraith"
)

func crawlCommand(config *settings) *cobra.Command {
	var options wraith.CrawlOptions
	var depth int
	var out crawlOutput
	command := &cobra.Command{
		Use:   "crawl URL",
		Short: "Read a site's pages, and print each as a line of JSON",
		Long: "Read the pages in URL's folder, and print each as a line of JSON: url, status, title, markdown and error.\n" +
			"The same command resumes a crawl that was interrupted, and its output then has all of the pages.",
		Args: oneArgument,
		RunE: func(command *cobra.Command, args []string) error {
			flags := command.Flags()
			if flags.Changed("max-pages") && options.MaxPages == 0 || options.Concurrency == 0 {
				return wraith.ErrInvalid.With("--max-pages and --concurrency must be 1 or more")
			}
			if flags.Changed("max-depth") {
				options.LimitDepth(depth)
			}
			options.DatabaseURL = cmp.Or(options.DatabaseURL, os.Getenv("WRAITH_DATABASE_URL"))
			config.options.ConnectionsPerHost = max(options.Concurrency, 6)
			return config.withBrowser(func(browser *wraith.Browser) error { return runCrawl(command, browser, args[0], options, &out) })
		},
	}
	flags := command.Flags()
	flags.IntVar(&options.MaxPages, "max-pages", 0, "stop after this many pages (default: no limit)")
	flags.IntVar(&depth, "max-depth", 0, "follow at most this many links from URL (default: no limit)")
	flags.IntVar(&options.Concurrency, "concurrency", wraith.DefaultConcurrency, "how many pages to read at once")
	flags.Float64Var(&options.Rate, "rate", 0, "the most pages a second from one host (default 5, and no limit on loopback)")
	flags.StringVar(&out.path, "out", "", "write to this file instead of stdout")
	flags.StringArrayVar(&options.Include, "include", nil, "follow only links that match one such pattern, as in '/docs/*.html$'")
	flags.StringArrayVar(&options.Exclude, "exclude", nil, "follow no link that matches such a pattern")
	flags.BoolVar(&options.WholeSite, "whole-site", false, "also leave URL's folder")
	flags.BoolVar(&options.NoSitemaps, "no-sitemaps", false, "only follow links")
	flags.BoolVar(&options.NoRobots, "no-robots", false, "ignore robots.txt, on a site of your own")
	flags.StringVar(&options.DatabaseURL, "database-url", "", "share the crawl through this PostgreSQL database (or WRAITH_DATABASE_URL)")
	flags.StringVar(&options.Name, "name", "", "tell this crawl apart from another with the same URL and limits")
	flags.BoolVar(&options.Restart, "restart", false, "begin again instead of resuming")
	return command
}

func runCrawl(command *cobra.Command, browser *wraith.Browser, url string, options wraith.CrawlOptions, out *crawlOutput) error {
	session, err := browser.Session("")
	if err != nil {
		return err
	}
	meter, began := newCrawlMeter(options.MaxPages), time.Now()
	out.stdout = command.OutOrStdout()
	options.Progress = func(progress wraith.CrawlProgress) {
		out.flush()
		meter.show(progress)
	}
	options.Resumed = func(p wraith.CrawlProgress) {
		verb := "resuming"
		if p.Finished {
			verb = "printing"
		}
		command.PrintErrf("wraith: %s the crawl of %s, which has %d pages; --restart begins again\n", verb, p.Began.Format(time.DateTime), p.Pages)
	}
	progress, err := session.Crawl(command.Context(), url, options, out.write)
	meter.clear()
	if err = errors.Join(err, out.close()); err != nil {
		if command.Context().Err() != nil {
			command.PrintErrf("wraith: stopped at %d pages; the same command resumes the crawl\n", progress.Pages)
		}
		return err
	}
	summary := fmt.Sprintf("%d pages in %v, %d with an error", progress.Pages, time.Since(began).Round(10*time.Millisecond), progress.Failed)
	if progress.Left > 0 {
		summary += fmt.Sprintf("; --max-pages left %d URLs unread", progress.Left)
	}
	if progress.Disallowed > 0 {
		summary += fmt.Sprintf("; robots.txt disallows %d links", progress.Disallowed)
	}
	command.PrintErrln("wraith:", summary)
	if out.startStatus >= http.StatusBadRequest {
		return exitCode(exitHTTPError)
	}
	return nil
}

// crawlOutput writes the pages. It leaves the file alone until there is one.
type crawlOutput struct {
	path   string
	stdout io.Writer

	file        *os.File
	buffer      *bufio.Writer
	encoder     *json.Encoder
	startStatus int
}

func (o *crawlOutput) write(page wraith.CrawledPage) (err error) {
	if o.encoder == nil {
		to := o.stdout
		if o.path != "" && o.path != "-" {
			if o.file, err = os.Create(o.path); err != nil {
				return fmt.Errorf("--out: %w", err)
			}
			to = o.file
		}
		o.buffer, o.startStatus = bufio.NewWriterSize(to, 64<<10), page.Status
		o.encoder = jsonEncoder(o.buffer)
	}
	return o.encoder.Encode(page)
}

// flush leaves a failure to the next write, or to close.
func (o *crawlOutput) flush() {
	if o.buffer != nil {
		_ = o.buffer.Flush()
	}
}

func (o *crawlOutput) close() (err error) {
	if o.buffer != nil {
		err = o.buffer.Flush()
	}
	if o.file != nil {
		err = cmp.Or(err, o.file.Close())
	}
	return err
}

// crawlMeter shows progress on stderr: as a bar on a terminal, and elsewhere as a line now and then.
type crawlMeter struct {
	bar      *progressbar.ProgressBar
	maxPages int
	lastLine time.Time
}

func newCrawlMeter(maxPages int) *crawlMeter {
	m := &crawlMeter{maxPages: maxPages, lastLine: time.Now()}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		m.bar = progressbar.NewOptions(1, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionShowCount(), progressbar.OptionShowIts(),
			progressbar.OptionSetItsString("pages"), progressbar.OptionSetPredictTime(false))
	}
	return m
}

func (m *crawlMeter) show(p wraith.CrawlProgress) {
	total, remark := p.Pages+p.Left, ""
	if m.maxPages > 0 {
		total = min(total, m.maxPages)
	}
	if p.Paused > time.Second {
		remark = fmt.Sprintf(" (the site has asked for a pause: %v left)", p.Paused.Round(time.Second))
	}
	switch {
	case m.bar != nil && p.Pages < total: // a bar that is full once stays so
		m.bar.ChangeMax(total)
		m.bar.Describe("crawling" + remark)
		_ = m.bar.Set(p.Pages) // a terminal that is gone needs no bar
	case m.bar == nil && time.Since(m.lastLine) > 10*time.Second:
		m.lastLine = time.Now()
		fmt.Fprintf(os.Stderr, "wraith: %d of %d pages%s\n", p.Pages, total, remark)
	}
}

func (m *crawlMeter) clear() {
	if m.bar != nil {
		_ = m.bar.Clear() // as in show
	}
}
