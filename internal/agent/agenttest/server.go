// Package agenttest stands in for a language model in tests: a server that holds requests to a provider's
// documented format, and picks each reply from the page that it was shown. It imports nothing else of Wraith.
package agenttest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const key = "key-for-the-test"

// Reply is what the model does in one turn.
type Reply struct {
	Text, Tool, Arguments string
	Refuse                bool
	// Status, if set, is an error that is answered with Header and Body instead.
	Status int
	Header http.Header
	Body   string
}

// Policy picks a reply from all the text that the model was sent, oldest first.
type Policy func(seen []string) Reply

// Plan follows each policy for one turn, and the last for all further ones.
func Plan(steps ...Policy) Policy {
	turn := -1
	return func(seen []string) Reply {
		turn++
		return steps[min(turn, len(steps)-1)](seen)
	}
}

// Always gives one reply.
func Always(reply Reply) Policy { return func([]string) Reply { return reply } }

// Call calls a tool.
func Call(tool, arguments string) Policy { return Always(Reply{Tool: tool, Arguments: arguments}) }

// Finish reports success only if the latest text shows the proof.
func Finish(proof, answer string) Policy {
	return func(seen []string) Reply {
		if latest := seen[len(seen)-1]; !strings.Contains(latest, proof) {
			return giveUp(fmt.Sprintf("no %q in: %s", proof, latest))
		}
		return Reply{Tool: "finish", Arguments: fmt.Sprintf(`{"success":true,"answer":%q}`, answer)}
	}
}

func giveUp(why string) Reply {
	return Reply{Tool: "finish", Arguments: encode(map[string]any{"success": false, "answer": why})}
}

// Click clicks the newest control with a role and a name.
func Click(role, name string) Policy { return Use("browse_click", role, name, "", "") }

// Fill fills the newest textbox with a name.
func Fill(name, text string) Policy { return Use("browse_fill", "textbox", name, "text", text) }

// Use calls a tool on the newest control with a role and a name, with one more argument if that has a name.
func Use(tool, role, name, argument, value string) Policy {
	control := regexp.MustCompile(`@(e\d+) ` + role + ` ` + regexp.QuoteMeta(strconv.Quote(name)))
	return func(seen []string) Reply {
		for _, text := range slices.Backward(seen) {
			if found := control.FindStringSubmatch(text); found != nil {
				arguments := map[string]any{"ref_id": found[1], argument: value}
				delete(arguments, "")
				return Reply{Tool: tool, Arguments: encode(arguments)}
			}
		}
		return giveUp(fmt.Sprintf("no %s %q in: %s", role, name, seen[len(seen)-1]))
	}
}

func encode(value any) string {
	encoded, _ := json.Marshal(value) // maps of plain values always encode
	return string(encoded)
}

// Provider is the format of an API.
type Provider struct {
	Name, path string
	variables  func(url string) []string
	// read checks a request, and returns its texts and the names of its tools.
	read  func(header http.Header, body []byte) (seen, tools []string, err error)
	write func(reply Reply, id string, tokens int) any
}

// Server is the model.
type Server struct {
	url      string
	provider Provider

	mu       sync.Mutex
	requests []string
}

// Test is what a Server needs of a testing.TB.
type Test interface {
	Errorf(format string, values ...any)
	Cleanup(func())
}

// NewServer serves a model until the test ends. A request that its provider would refuse fails the test.
func NewServer(t Test, provider Provider, policy Policy) *Server {
	s := &Server{provider: provider}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a part of it is refused below
		s.mu.Lock()
		defer s.mu.Unlock()
		s.requests = append(s.requests, string(body))
		seen, tools, err := provider.read(r.Header, body)
		if err != nil || r.Method != http.MethodPost || r.URL.Path != provider.path || r.Header.Get("Authorization") != "Bearer "+key {
			t.Errorf("%s %s is no request for %s: %v", r.Method, r.URL, provider.Name, err)
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		reply := policy(seen)
		if reply.Tool != "" && !slices.Contains(tools, reply.Tool) {
			t.Errorf("the model was not offered %s", reply.Tool)
		}
		if reply.Status == 0 {
			reply.Status, reply.Body = http.StatusOK, encode(provider.write(reply, fmt.Sprint("call_", len(s.requests)), len(body)/4))
		}
		for name, values := range reply.Header {
			w.Header()[name] = values
		}
		w.WriteHeader(reply.Status)
		_, _ = io.WriteString(w, reply.Body)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

// Environment returns the variables that make Wraith use this model and no other.
func (s *Server) Environment() []string {
	return append([]string{"ANTHROPIC_API_KEY=", "OPENAI_API_KEY=", "OPENAI_BASE_URL="}, s.provider.variables(s.url)...)
}

// Requests returns the bodies of the requests so far.
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// LastRequest returns the body of the latest request.
func (s *Server) LastRequest() string {
	requests := s.Requests()
	return requests[len(requests)-1]
}
