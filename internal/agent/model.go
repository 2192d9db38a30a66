package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"wraith/internal/engine"
	"wraith/internal/web/httprules"
)

const (
	defaultAnthropicModel = "claude-sonnet-5-6"
	defaultOpenAIModel    = "gpt-5.4"
	maxResponseBytes      = 16 << 20

	// The providers' own clients back off like this.
	maxRetries             = 4
	firstDelay, maxBackOff = 500 * time.Millisecond, 8 * time.Second
	// maxRetryAfter is the longest wait that is worth making for one step.
	maxRetryAfter = time.Minute
)

// Model is a language model behind one of the two APIs.
type Model struct {
	Name string
	// Sees says that the model is known to take pictures.
	Sees bool

	url     string
	header  http.Header
	client  *http.Client
	dialect func(model *Model, tools []Tool) conversation
}

// conversation is an exchange with a model. It only grows, so that providers can cache its start and
// check the reasoning that they signed.
type conversation interface {
	say(text string)
	report(results []result)
	// request returns the body to send, and receive adds the response to the conversation.
	request() any
	receive(body []byte) (turn, error)
}

// turn is one reply of the model.
type turn struct {
	text    string
	calls   []call
	tokens  int
	refused bool
	cut     bool // it ran out of room
}

type call struct {
	id, tool  string
	arguments json.RawMessage // as the model wrote them, so perhaps not JSON
}

type result struct {
	Observation
	id     string
	failed bool
}

// FromEnvironment returns the named model, or with no name the default of the provider that has a key.
func FromEnvironment(name string, client *http.Client) (*Model, error) {
	variable := func(name string) string { return strings.TrimSpace(os.Getenv(name)) }
	anthropicKey, openAIKey, openAIURL := variable("ANTHROPIC_API_KEY"), variable("OPENAI_API_KEY"), variable("OPENAI_BASE_URL")
	m := &Model{client: client, header: http.Header{"Content-Type": {"application/json"}}}
	var base, path, key string
	switch {
	case anthropicKey != "" && (name == "" || strings.HasPrefix(name, "claude") || openAIKey == "" && openAIURL == ""):
		m.Name, m.Sees, m.dialect = cmp.Or(name, defaultAnthropicModel), true, newAnthropic
		base, path, key = cmp.Or(variable("ANTHROPIC_BASE_URL"), "https://api.anthropic.com"), "/v1/messages", anthropicKey
		m.header.Set("Anthropic-Version", anthropicVersion)
	case openAIKey != "" || openAIURL != "":
		m.Name, m.Sees, m.dialect = cmp.Or(name, defaultOpenAIModel), openAIURL == "", newOpenAI
		base, path, key = cmp.Or(openAIURL, "https://api.openai.com/v1"), "/chat/completions", openAIKey
	default:
		return nil, engine.ErrInvalid.With("a task needs a model: set ANTHROPIC_API_KEY or OPENAI_API_KEY, or OPENAI_BASE_URL for a server such as Ollama")
	}
	if !strings.HasPrefix(base, "http://") && !strings.HasPrefix(base, "https://") {
		return nil, engine.ErrInvalid.With("the model's base URL %q must start with http:// or https://", base)
	}
	if m.url = strings.TrimRight(base, "/") + path; key != "" {
		m.header.Set("Authorization", "Bearer "+key)
	}
	return m, nil
}

// ask sends the conversation, again if the provider says so, and returns the model's turn.
func (m *Model) ask(ctx context.Context, c conversation, progress func(string)) (turn, error) {
	request, err := json.Marshal(c.request())
	if err != nil {
		return turn{}, err
	}
	for attempt := 0; ; attempt++ {
		body, err := m.post(ctx, request)
		if err == nil {
			t, err := c.receive(body)
			if err != nil {
				return t, fmt.Errorf("the model's reply makes no sense: %w", err)
			}
			return t, nil
		}
		delay := time.Duration(float64(min(firstDelay<<attempt, maxBackOff)) * (1 - rand.Float64()/4))
		refusal, answered := errors.AsType[*statusError](err)
		if answered {
			delay = cmp.Or(refusal.retryAfter, delay)
		}
		if ctx.Err() != nil || attempt == maxRetries || answered && !refusal.passing || delay > maxRetryAfter {
			return turn{}, err
		}
		progress(fmt.Sprintf("%v; trying again in %v", err, delay.Round(time.Millisecond)))
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return turn{}, err
		}
	}
}

func (m *Model) post(ctx context.Context, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = m.header
	response, err := m.client.Do(request)
	if err != nil {
		return nil, engine.ErrConnection.With("the model cannot be reached: %v", err)
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxResponseBytes))
	if err == nil && response.StatusCode != http.StatusOK {
		return nil, m.statusError(response, body)
	}
	return body, err
}

// statusError is a provider's answer with an error status.
type statusError struct {
	message    string
	passing    bool
	retryAfter time.Duration
}

func (e *statusError) Error() string { return e.message }

func (m *Model) statusError(response *http.Response, body []byte) *statusError {
	var parsed struct {
		Error struct{ Message, Type string }
	}
	_ = json.Unmarshal(body, &parsed) // a body of another form is shown as it is
	status, header := response.StatusCode, response.Header
	e := &statusError{
		message: fmt.Sprintf("the model %s answered %d: %.300s", m.Name, status, cmp.Or(parsed.Error.Message, strings.TrimSpace(string(body)))),
		passing: status == http.StatusRequestTimeout || status == http.StatusConflict || status >= http.StatusInternalServerError ||
			status == http.StatusTooManyRequests && parsed.Error.Type != "insufficient_quota",
	}
	if key := strings.TrimPrefix(m.header.Get("Authorization"), "Bearer "); len(key) > 8 {
		e.message = strings.ReplaceAll(e.message, key, "[secret]")
	}
	if status == http.StatusNotFound {
		e.message += " (choose a model with --model)"
	}
	if told, err := strconv.ParseBool(header.Get("X-Should-Retry")); err == nil {
		e.passing = told
	}
	if wait, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms"); err == nil {
		e.retryAfter = wait
	} else if wait, told := httprules.RetryAfter(header.Get("Retry-After")); told {
		e.retryAfter = wait
	}
	e.retryAfter = max(e.retryAfter, 0)
	return e
}
