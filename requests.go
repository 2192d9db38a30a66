package wraith

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/network/traffic"
	"wraith/internal/snapshot"
	"wraith/internal/web/weburl"
	"wraith/internal/web/wtf8"
)

// RequestFilter selects among the session's latest requests. The zero filter selects the current page's.
type RequestFilter struct {
	// URL is a part of the URL, or a pattern in which * stands for any text.
	URL string
	// Kind is "document", "fetch" (which includes XMLHttpRequest), "script", "style", "image", "font" or "iframe".
	Kind string
	// Failed keeps only those that got no response, or an error status.
	Failed bool
	// All adds the requests of earlier pages and other tabs.
	All bool
}

func (c *call) exchanges(filter RequestFilter) []traffic.Exchange {
	all := c.host.Traffic().Exchanges()
	if !filter.All {
		all = slices.DeleteFunc(all, func(e traffic.Exchange) bool { return e.Tab != c.tab })
		all = all[startOfPage(all, c.currentEntry().URL):]
	}
	return slices.DeleteFunc(all, func(e traffic.Exchange) bool {
		return !traffic.Pattern(filter.URL).Matches(c.maskURLs(e.URL)) || filter.Kind != "" && e.Kind != filter.Kind ||
			filter.Failed && e.Failure == "" && e.Status < http.StatusBadRequest
	})
}

// startOfPage returns where the navigation that led to the page began, before its redirects. A later one that
// failed or became a download is no start.
func startOfPage(exchanges []traffic.Exchange, url string) int {
	start, chain := 0, 0
	for i, e := range exchanges {
		if e.Kind != traffic.Document {
			continue
		}
		if !e.Redirected {
			chain = i
		}
		if e.URL == weburl.WithoutFragment(url) || e.IsHTML() && e.Status/100 != 3 {
			start = chain
		}
	}
	return start
}

// Requests lists requests, the oldest first, each with the number that [Session.Response] takes.
func (s *Session) Requests(ctx context.Context, filter RequestFilter, budget Budget) (Reply, error) {
	return s.read(ctx, budget, "network_requests (with the same arguments)", func(c *call) (string, error) {
		var lines []string
		for _, e := range c.exchanges(filter) {
			lines = append(lines, c.exchangeLine(e))
		}
		return strings.Join(append(lines, snapshot.Note(count(len(lines), "request"))), "\n"), nil
	})
}

func (c *call) exchangeLine(e traffic.Exchange) string {
	return fmt.Sprintf("%d. %s %s %s", e.ID, briefly(e.Method), briefly(c.maskURLs(e.URL)), briefly(c.maskURLs(e.Result())))
}

func (c *call) maskURLs(text string) string { return traffic.MaskURLs(c.passwords.hideEver(text)) }

// Response shows one request with its headers and body, and those of its response. Cookies, tokens and
// passwords are masked.
func (s *Session) Response(ctx context.Context, number int, budget Budget) (Reply, error) {
	return s.read(ctx, budget, fmt.Sprintf("network_response id=%d", number), func(c *call) (string, error) {
		all := c.host.Traffic().Exchanges()
		i := slices.IndexFunc(all, func(e traffic.Exchange) bool { return e.ID == number })
		if i < 0 {
			return "", ErrInvalid.With("there is no request %d, or no longer: take a number from network_requests", number)
		}
		e := c.withBody(all[i])
		lines := append([]string{c.exchangeLine(e), snapshot.Note("request")}, c.headerLines(e.Header)...)
		if len(e.Body) > 0 {
			lines = append(lines, "", bodyText(e.Header, e.Body, traffic.MaskRequestBody))
		}
		if e.Status != 0 {
			lines = append(append(lines, snapshot.Note("response")), c.headerLines(e.ResponseHeader)...)
			if e.ResponseBody != nil {
				lines = append(lines, "", bodyText(e.ResponseHeader, e.ResponseBody, func(text string) string {
					return e.MaskResponseBody(c.passwords.hideEver(text))
				}))
			} else if e.Status/100 != 3 {
				lines = append(lines, snapshot.Note("the body was not kept: http_request fetches it again"))
			}
		}
		return c.passwords.hideEver(strings.Join(lines, "\n")), nil
	})
}

// withBody asks the engine for a body that it still holds.
func (c *call) withBody(e traffic.Exchange) traffic.Exchange {
	if e.ResponseBody == nil && e.Load != nil && c.dialog == nil {
		ctx, cancel := c.reading()
		defer cancel()
		e.ResponseBody, _ = e.Load(ctx) // without it, it counts as not kept
	}
	return e
}

func (c *call) headerLines(header engine.Header) (lines []string) {
	for name, values := range header {
		lines = append(lines, snapshot.Disarm(name+": "+snapshot.Words(wtf8.Clip(c.maskURLs(strings.Join(values, ", ")), 3*quotedBytes))))
	}
	slices.Sort(lines)
	return lines
}

func bodyText(header engine.Header, body []byte, mask func(string) string) string {
	text, ok := traffic.Text(header, body)
	if !ok {
		return snapshot.Note(count(len(body), "byte") + " that are not text; http_request can save a response with out")
	}
	if mask != nil {
		text = mask(text)
	}
	return snapshot.Disarm(text)
}

// Endpoints describes the JSON endpoints that pages called: their parameters, and the shapes of their replies.
func (s *Session) Endpoints(ctx context.Context, filter RequestFilter, budget Budget) (Reply, error) {
	return s.read(ctx, budget, "network_discover (with the same arguments)", func(c *call) (string, error) {
		found := traffic.Discover(c.exchanges(filter))
		if len(found) == 0 {
			return snapshot.Note("no JSON endpoint was called: use the page first, or give all=true for earlier pages"), nil
		}
		return snapshot.Disarm(c.passwords.hideEver(strings.Join(found, "\n"))), nil
	})
}

// SaveHAR writes requests as HAR 1.2 to a new file in an allowed folder, or with an empty path among the downloads.
func (s *Session) SaveHAR(ctx context.Context, path string, filter RequestFilter) (Reply, error) {
	return s.do(ctx, func(c *call) (Reply, error) {
		exchanges := c.exchanges(filter)
		for i, e := range exchanges {
			exchanges[i] = c.withBody(e)
		}
		archive, err := traffic.HAR(exchanges, Version(), c.passwords.hideEver)
		if err != nil {
			return Reply{}, err
		}
		path, err = s.browser.folders.createOrDownload(ctx, path, "requests", ".har", archive)
		return Reply{Summary: fmt.Sprintf("Saved %s at %s", count(len(exchanges), "request"), path)}, err
	})
}

// HTTPRequest is a request that no page makes.
type HTTPRequest struct {
	URL    string
	Method string // by default GET, or POST with a Body
	Header map[string]string
	// Body is sent as JSON if it is that and as a form otherwise, unless Header has a Content-Type.
	Body string
	// Out names a new file in an allowed folder that gets the response's body instead of the reply.
	Out       string
	MaxTokens int
}

// Request sends one request with the session's cookies, and follows its redirects. The page stays as it is. An
// HTTP error is no failure: [Reply.Status] tells.
func (s *Session) Request(ctx context.Context, request HTTPRequest) (Reply, error) {
	var response *engine.Response
	reply, err := s.do(ctx, func(c *call) (Reply, error) {
		asked, err := request.toEngine(c.currentEntry().URL)
		if err != nil {
			return Reply{}, err
		}
		asked.Tab = c.tab
		ctx, cancel := context.WithDeadline(c.ctx, c.deadline)
		defer cancel()
		if response, err = c.host.Fetch(ctx, asked); err != nil {
			return Reply{}, err
		}
		defer response.Body.Close()
		reply := Reply{Summary: fmt.Sprintf("HTTP %d %s from %s", response.Status, http.StatusText(response.Status), briefly(response.URL))}
		if request.Out != "" {
			path, err := s.browser.folders.create(ctx, request.Out, response.Body)
			if err != nil {
				return Reply{}, fmt.Errorf("%s, but: %w", reply.Summary, err)
			}
			reply.Summary += "; saved at " + path
			return reply, nil
		}
		body, err := io.ReadAll(response.Body)
		if err != nil {
			return Reply{}, err
		}
		reply.Body, err = c.firstPartOf(c.passwords.hideEver(bodyText(response.Header, body, nil)), request.MaxTokens)
		if kind := response.Header.Get("Content-Type"); kind != "" {
			reply.Summary += ", " + briefly(kind)
		}
		return reply, err
	})
	if err == nil {
		reply.URL, reply.Title, reply.Status = response.URL, "", response.Status
	}
	return reply, err
}

// firstPartOf cuts the body of the session's own last request. The rest comes from the record, so that nothing is sent twice.
func (c *call) firstPartOf(text string, maxTokens int) (string, error) {
	part, err := Budget{MaxTokens: maxTokens}.cut(text, "")
	if err != nil || part.Body == text {
		return text, err
	}
	number := 0
	for _, e := range c.host.Traffic().Exchanges() {
		if e.Kind == traffic.Direct {
			number = e.ID
		}
	}
	return part.Body[:strings.LastIndexByte(part.Body, '\n')+1] + snapshot.Note(fmt.Sprintf("cut: network_response id=%d gives all of it, in parts", number)), nil
}

func (r HTTPRequest) toEngine(current string) (*engine.Request, error) {
	url, err := parseAddress(r.URL, current)
	if err != nil {
		return nil, err
	}
	if !weburl.IsHTTP(url) {
		return nil, ErrInvalid.With("only http and https URLs can be requested")
	}
	header, err := traffic.ParseHeader(r.Header)
	if err != nil {
		return nil, err
	}
	method := strings.ToUpper(strings.TrimSpace(r.Method))
	if r.Body != "" {
		if method = cmp.Or(method, http.MethodPost); method == http.MethodGet || method == http.MethodHead {
			return nil, ErrInvalid.With("a %s request has no body: put the values in the URL, or choose another method", method)
		}
		if header["Content-Type"] == nil {
			header["Content-Type"] = []string{"application/x-www-form-urlencoded"}
			if isJSON(r.Body) {
				header["Content-Type"][0] = "application/json"
			}
		}
	}
	return &engine.Request{URL: url.Href(true), Method: method, Header: header, Body: []byte(r.Body), Mode: "cors", Credentials: "include"}, nil
}

func isJSON(text string) bool {
	text = strings.TrimSpace(text)
	return text != "" && (text[0] == '{' || text[0] == '[') && json.Valid([]byte(text))
}
