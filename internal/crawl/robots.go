package crawl

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"wraith/internal/engine"
	"wraith/internal/web/weburl"
)

const (
	// robotName is the product token that robots.txt can address.
	robotName      = "wraith"
	maxRobotsBytes = 512 << 10
	// RFC 9309 lets rules be kept for a day. A failure is kept only so that it is not repeated for each link.
	robotsLifetime        = 24 * time.Hour
	robotsFailureLifetime = 30 * time.Second
)

// robots is what a robots.txt says to us. The zero value allows everything.
type robots struct {
	rules    []rule
	delay    time.Duration
	sitemaps []string
}

type rule struct {
	pattern string
	allow   bool
}

// parseRobots implements RFC 9309, which has a line that cannot be read skipped and the rest obeyed.
func parseRobots(text string) *robots {
	var ours, anyones robots
	var sitemaps []string
	var groups []*robots // those that the lines now speak to
	addressed, inRules := false, false
	for _, line := range strings.FieldsFunc(strings.TrimPrefix(text, "\uFEFF"), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		name, value, _ := strings.Cut(line, ":")
		name, value = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(value)
		switch name {
		case "user-agent":
			if inRules {
				groups, inRules = nil, false
			}
			if token, _, _ := strings.Cut(value, "/"); strings.EqualFold(token, robotName) {
				groups, addressed = append(groups[:min(len(groups), 1)], &ours), true
			} else if value == "*" && len(groups) < 2 {
				groups = append(groups, &anyones)
			}
		case "allow", "disallow":
			inRules = true
			for _, group := range groups {
				if value != "" {
					group.rules = append(group.rules, rule{decodePath(value), name == "allow"})
				}
			}
		case "crawl-delay":
			inRules = true
			for _, group := range groups {
				if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
					group.delay = time.Duration(min(seconds, longestGap.Seconds()) * float64(time.Second))
				}
			}
		case "sitemap":
			sitemaps = append(sitemaps, value)
		}
	}
	if !addressed {
		ours = anyones
	}
	ours.sitemaps = sitemaps
	return &ours
}

// decodePath makes two spellings of a path equal. An escaped slash or star stays apart from a plain one.
func decodePath(path string) string {
	if !strings.Contains(path, "%") {
		return path
	}
	return weburl.PercentDecode(strings.NewReplacer("%2F", "%252F", "%2f", "%252F", "%2A", "%252A", "%2a", "%252A").Replace(path))
}

// allows follows the longest rule that matches, and of two as long the one that allows.
func (r *robots) allows(url *weburl.URL) bool {
	path, best := decodePath(url.Pathname()+url.Search()), rule{allow: true}
	for _, candidate := range r.rules {
		if longer := len(candidate.pattern) - len(best.pattern); (longer > 0 || longer == 0 && candidate.allow) && matchesStart(candidate.pattern, path) {
			best = candidate
		}
	}
	return best.allow
}

// matchesStart reports whether a text starts as a pattern says, in which * is any text and a last $ the end.
func matchesStart(pattern, text string) bool {
	pattern, anchored := strings.CutSuffix(pattern, "$")
	if !anchored {
		pattern += "*"
	}
	return weburl.MatchesWildcards(pattern, text)
}

// robotsSlot holds an origin's rules, or why they could not be read.
type robotsSlot struct {
	mu      sync.Mutex
	rules   *robots
	err     error
	expires time.Time
}

// robotsOf returns the rules that hold for a URL.
func (c *Crawl) robotsOf(ctx context.Context, url *weburl.URL) (*robots, error) {
	if c.config.NoRobots {
		return new(robots), nil
	}
	return c.robotsFile(ctx, url)
}

func (c *Crawl) robotsFile(ctx context.Context, url *weburl.URL) (*robots, error) {
	h, origin := &c.hosts, weburl.Origin(url)
	h.mu.Lock()
	if h.robots == nil {
		h.robots = map[string]*robotsSlot{}
	}
	if h.robots[origin] == nil {
		h.robots[origin] = new(robotsSlot)
	}
	slot := h.robots[origin]
	h.mu.Unlock()

	slot.mu.Lock()
	defer slot.mu.Unlock()
	if time.Now().Before(slot.expires) {
		return slot.rules, slot.err
	}
	rules, err := c.fetchRobots(ctx, origin)
	switch slot.expires = time.Now().Add(robotsFailureLifetime); {
	case err == nil:
		slot.rules, slot.err, slot.expires = rules, nil, time.Now().Add(robotsLifetime)
		if !c.config.NoRobots {
			h.of(url).atLeast(rules.delay)
		}
	case slot.rules == nil:
		slot.err = err
	}
	return slot.rules, slot.err
}

func (c *Crawl) fetchRobots(ctx context.Context, origin string) (*robots, error) {
	url, err := weburl.Parse(origin+"/robots.txt", nil)
	if err != nil {
		return nil, err
	}
	rules := new(robots)
	status, err := c.get(ctx, url, nil, func(_ context.Context, response *engine.Response) error {
		defer response.Body.Close()
		switch status := response.Status; {
		case status >= http.StatusInternalServerError || status == http.StatusTooManyRequests:
			return engine.ErrRefused.With("%s answers HTTP %d, which means that nothing may be crawled for now; wraith crawl --no-robots is for a site of your own", url.Href(true), status)
		case status >= http.StatusMultipleChoices:
			return nil
		}
		text, err := io.ReadAll(io.LimitReader(response.Body, maxRobotsBytes))
		rules = parseRobots(string(text))
		return err
	})
	if status/100 == 3 && (errors.Is(err, engine.ErrBlocked) || errors.Is(err, engine.ErrLimit)) {
		return rules, nil // a redirect that leads nowhere counts as no file
	}
	return rules, err
}
