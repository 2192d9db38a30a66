package wraith

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"wraith/internal/crawl"
)

const (
	// maxJobs is how many crawls a browser keeps, running or for their results.
	maxJobs    = 10
	maxFanOut  = 10_000
	startGrace = time.Second
)

// Job is a crawl, or the reading of a list of URLs, that runs in the background. Its results are kept
// until the browser closes or needs the place for another.
type Job struct {
	// ID numbers the browser's jobs from 1.
	ID int

	run    *crawlRun
	key    string
	what   string
	cancel context.CancelFunc
	// ended is closed once err and path are set.
	ended chan struct{}
	err   error
	path  string

	mu sync.Mutex
	// starts says where each part of the results begins, for the query and budget in parted.
	starts []resultPlace
	parted string
}

// resultPlace is a page of a job's results, and a part of that page.
type resultPlace struct{ page, part int }

type jobs struct {
	mu     sync.Mutex // held while a job starts
	all    []*Job
	lastID int
}

// StartCrawl begins a crawl in the background, or resumes one that was cancelled. Its pages go to the
// new file out, if that is named, as JSON Lines.
func (s *Session) StartCrawl(ctx context.Context, url string, options CrawlOptions, out string) (*Job, error) {
	job, err := s.startJob(ctx, []string{url}, true, options, out)
	if err == nil {
		job.wait(ctx, startGrace)
	}
	return job, err
}

// FanOut reads URLs in parallel in the background, and waits for them for as long as one call may take.
func (s *Session) FanOut(ctx context.Context, urls []string, concurrency int, out string) (*Job, error) {
	if urls = splitAddresses(urls); len(urls) == 0 || len(urls) > maxFanOut {
		return nil, ErrInvalid.With("give from 1 to %d urls", maxFanOut)
	}
	// robots.txt is for crawlers that choose their own URLs.
	job, err := s.startJob(ctx, urls, false, CrawlOptions{Concurrency: concurrency, NoRobots: true}, out)
	if err == nil {
		job.wait(ctx, s.browser.timeout(ctx))
	}
	return job, err
}

func (s *Session) startJob(ctx context.Context, urls []string, follow bool, options CrawlOptions, out string) (_ *Job, err error) {
	list := &s.browser.jobs
	list.mu.Lock()
	defer list.mu.Unlock()
	options.Name, options.Resumed, options.Progress = "job", nil, nil
	job := &Job{key: fmt.Sprint(s.name, urls, follow, options), what: count(len(urls), "URL"), ended: make(chan struct{})}
	if follow {
		job.what = "crawl of " + briefly(cmp.Or(urls[0], s.Info().URL))
	}
	if err := list.makeRoom(job.key); err != nil {
		return nil, err
	}
	life, cancel := context.WithCancel(context.Background())
	job.run, err = s.openCrawl(ctx, life, urls, follow, options)
	if errors.Is(err, crawl.ErrRunning) { // in another process
		options.Name = rand.Text()
		job.run, err = s.openCrawl(ctx, life, urls, follow, options)
	} else if err == nil && job.run.Resumed != nil && job.run.Resumed.Finished { // what is left of a process that was killed
		job.run.stop()
		if options.Restart, err = true, job.run.Close(true); err == nil {
			job.run, err = s.openCrawl(ctx, life, urls, follow, options)
		}
	}
	if err != nil {
		cancel()
		return nil, err
	}
	var each func(CrawledPage) error
	finish := func() (string, error) { return "", nil }
	if out != "" {
		file, closeFile, err := s.browser.folders.stream(ctx, out)
		if err != nil {
			cancel()
			job.run.stop()
			return nil, errors.Join(err, job.run.Close(job.run.Resumed == nil))
		}
		encoder := json.NewEncoder(file)
		encoder.SetEscapeHTML(false)
		each, finish = func(page CrawledPage) error { return encoder.Encode(page) }, closeFile
	}
	list.lastID++
	job.ID, job.cancel, list.all = list.lastID, cancel, append(list.all, job)
	go func() {
		defer close(job.ended)
		_, runErr := job.run.run(nil, each)
		path, err := finish()
		job.path, job.err = path, cmp.Or(err, runErr)
	}()
	return job, nil
}

// makeRoom drops an earlier job with the same key, and the oldest that has ended if there are too many.
func (l *jobs) makeRoom(key string) error {
	at := slices.IndexFunc(l.all, func(j *Job) bool { return j.key == key })
	switch {
	case at >= 0 && !l.all[at].hasEnded():
		return ErrRefused.With("job %d is doing just that: crawl_status says how far it is", l.all[at].ID)
	case at < 0 && len(l.all) < maxJobs:
		return nil
	case at < 0:
		if at = slices.IndexFunc(l.all, (*Job).hasEnded); at < 0 {
			return ErrLimit.With("%d jobs are running, which is the most: wait, or end one with crawl_cancel", maxJobs)
		}
	}
	job := l.all[at]
	l.all = slices.Delete(l.all, at, at+1)
	return job.close()
}

func (l *jobs) close() (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, job := range l.all {
		err = errors.Join(err, job.close())
	}
	l.all = nil
	return err
}

func (j *Job) close() error {
	j.Cancel()
	return j.run.Close(j.err == nil)
}

// Job returns the job with an ID, or the latest for zero.
func (b *Browser) Job(id int) (*Job, error) {
	b.jobs.mu.Lock()
	defer b.jobs.mu.Unlock()
	var ids []int
	for _, job := range slices.Backward(b.jobs.all) {
		if ids = append(ids, job.ID); id == 0 || job.ID == id {
			return job, nil
		}
	}
	if ids == nil {
		return nil, ErrGone.With("there is no job: crawl_start and swarm_fan_out begin one")
	}
	return nil, ErrGone.With("there is no job %d, only %v", id, ids)
}

// HasRunningJob reports whether a job is still at work.
func (b *Browser) HasRunningJob() bool {
	b.jobs.mu.Lock()
	defer b.jobs.mu.Unlock()
	return slices.ContainsFunc(b.jobs.all, func(j *Job) bool { return !j.hasEnded() })
}

func (j *Job) hasEnded() bool {
	select {
	case <-j.ended:
		return true
	default:
		return false
	}
}

func (j *Job) wait(ctx context.Context, limit time.Duration) {
	select {
	case <-j.ended:
	case <-time.After(min(limit, maxWait)):
	case <-ctx.Done():
	}
}

// Cancel stops the job, and keeps what it has read.
func (j *Job) Cancel() {
	j.cancel()
	<-j.ended
}
