package wraith

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"wraith/internal/engine"
	"wraith/internal/extract"
	"wraith/internal/snapshot"
)

// Status waits for the job's end for at most a time, and replies with how far it is.
func (j *Job) Status(ctx context.Context, wait time.Duration) (Reply, error) {
	j.wait(ctx, wait)
	ended := j.hasEnded()
	p, err := j.run.Progress(context.WithoutCancel(ctx))
	if err != nil {
		return Reply{}, err
	}
	reply, state := Reply{}, "is running"
	note := func(format string, args ...any) { reply.Notices = append(reply.Notices, fmt.Sprintf(format, args...)) }
	switch {
	case !ended:
		note("crawl_status id=%d wait_ms=20000 waits for its end", j.ID)
	case errors.Is(j.err, context.Canceled):
		state = "was cancelled"
	case j.err != nil:
		state = "failed"
		note("%v", j.err)
	default:
		state = "is finished"
	}
	reply.Summary = fmt.Sprintf("Job %d (%s) %s: %s read, %d of them failed, %d left", j.ID, j.what, state, count(p.Pages, "page"), p.Failed, p.Left)
	if p.Finished && p.Left > 0 {
		note("it stopped at max_pages")
	}
	if p.Disallowed > 0 {
		note("robots.txt disallows %s", count(p.Disallowed, "link"))
	}
	if p.Paused > time.Second && !ended {
		note("the site has asked for a pause, of which %s are left", roughly(p.Paused))
	}
	if ended && j.path != "" {
		note("written to %s", j.path)
	}
	note("swarm_collect id=%d gives the pages", j.ID)
	return reply, nil
}

// Collect replies with a part of the pages that have been read, or of their passages that match a query.
func (j *Job) Collect(ctx context.Context, query string, budget Budget) (Reply, error) {
	const frameTokens = 60
	j.mu.Lock()
	defer j.mu.Unlock()
	ctx, ended := context.WithoutCancel(ctx), j.hasEnded()
	progress, err := j.run.Progress(ctx)
	if err != nil {
		return Reply{}, err
	}
	tokens := max(cmp.Or(max(budget.MaxTokens, 0), snapshot.DefaultMaxTokens)-frameTokens, 2*frameTokens)
	if key := fmt.Sprint(tokens, query); key != j.parted {
		j.parted, j.starts = key, []resultPlace{{}}
	}
	number := max(budget.Part, 1)
	for at := min(number, len(j.starts)); ; at++ {
		text, end, err := j.part(ctx, j.starts[at-1], query, tokens)
		if err != nil {
			return Reply{}, err
		}
		more := end.page < progress.Pages || !ended
		if at == len(j.starts) && text != "" {
			j.starts = append(j.starts, end)
		} else if text != "" && j.starts[at] != end { // the part has grown since
			j.starts = append(j.starts[:at], end)
		}
		if at < number && (text == "" || !more) {
			return Reply{}, ErrInvalid.With("there is no part %d: the parts are 1 to %d", number, at)
		} else if at < number {
			continue
		}
		foot := fmt.Sprintf("part %d, up to page %d of %d", number, end.page+min(end.part, 1), max(progress.Pages, end.page))
		if !ended {
			foot += " so far"
		}
		if query != "" {
			foot += ", only the passages that match"
		}
		return Reply{Body: text + snapshot.Note(foot+budget.nextPart(fmt.Sprintf("swarm_collect id=%d", j.ID), more && text != ""))}, nil
	}
}

// part returns as much of the results from a place on as fits in so many tokens, and where the rest starts.
func (j *Job) part(ctx context.Context, at resultPlace, query string, tokens int) (string, resultPlace, error) {
	var out strings.Builder
	for room := tokens; ; {
		pages, err := j.run.Pages(ctx, at.page, resultBatch)
		if pages == nil {
			return out.String(), at, err
		}
		for _, page := range pages {
			header, markdown := headerOf(page.Title, page.URL), page.Markdown
			if page.Error != "" {
				header += "\n" + snapshot.Note(briefly(page.Error))
			}
			var parts []string
			if query != "" {
				markdown = extract.Matching(markdown, query)
			}
			if markdown != "" || query == "" {
				parts = snapshot.Parts(markdown, max(tokens-snapshot.Tokens(header)-2, leastShare))
			}
			for ; at.part < len(parts); at.part++ {
				text := strings.TrimSpace(header+"\n"+parts[at.part]) + "\n\n"
				if room -= snapshot.Tokens(text); room < 0 && out.Len() > 0 {
					return out.String(), at, nil
				}
				out.WriteString(text)
			}
			at = resultPlace{page: at.page + 1}
		}
	}
}

func headerOf(title, url string) string { return snapshot.Header(&engine.View{Title: title, URL: url}) }
