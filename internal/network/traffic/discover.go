package traffic

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const (
	shapeDepth   = 6
	shapeMembers = 40
	// shapeSamples is how many items of a list are looked at.
	shapeSamples = 50
)

// endpoint is the calls of one method and path, with the path's IDs left out.
type endpoint struct {
	name        string
	calls       int
	last        Exchange
	query       url.Values
	form        url.Values
	sent, reply shape
}

// Discover describes the endpoints among the exchanges that answered a page's call with JSON, in order of first use.
func Discover(exchanges []Exchange) []string {
	var endpoints []*endpoint
	byName := map[string]*endpoint{}
	for _, e := range exchanges {
		var reply, sent any
		address, err := url.Parse(MaskURLs(e.URL))
		if err != nil || e.Kind != Fetch {
			continue
		}
		text, _ := Text(e.ResponseHeader, e.ResponseBody)
		parsed := json.Unmarshal([]byte(text), &reply) == nil
		if !strings.HasSuffix(essenceOf(e.ResponseHeader), "json") && !isComposite(reply) {
			continue
		}
		sentJSON := json.Unmarshal(e.Body, &sent) == nil
		name := e.Method + " " + address.Scheme + "://" + address.Host + template(address.EscapedPath())
		// All of GraphQL has one path.
		if members, ok := sent.(map[string]any); ok && members["query"] != nil && members["operationName"] != nil {
			name += fmt.Sprintf(" operation %q", members["operationName"])
		}
		found := byName[name]
		if found == nil {
			found = &endpoint{name: name, query: url.Values{}, form: url.Values{}}
			byName[name], endpoints = found, append(endpoints, found)
		}
		found.calls, found.last = found.calls+1, e
		maps.Copy(found.query, address.Query())
		if sentJSON {
			found.sent.add(sent, shapeDepth)
		} else if essenceOf(e.Header) == "application/x-www-form-urlencoded" {
			form, _ := url.ParseQuery(string(e.Body)) // what parses is enough
			maps.Copy(found.form, form)
		}
		if parsed {
			found.reply.add(reply, shapeDepth)
		}
	}
	described := make([]string, len(endpoints))
	for i, found := range endpoints {
		described[i] = found.String()
	}
	return described
}

func isComposite(value any) bool {
	_, object := value.(map[string]any)
	_, list := value.([]any)
	return object || list
}

// template replaces the segments of a path that are numbers, UUIDs or hashes.
func template(path string) string {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if segment != "" && strings.Trim(segment, "0123456789") == "" || len(segment) >= 16 && strings.Trim(segment, "0123456789abcdefABCDEF-") == "" {
			segments[i] = "{id}"
		}
	}
	return strings.Join(segments, "/")
}

func (e *endpoint) String() string {
	lines := []string{fmt.Sprintf("%s (calls: %d; the last is request %d, HTTP %d)", e.name, e.calls, e.last.ID, e.last.Status)}
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, "  "+label+": "+text)
		}
	}
	var query, form, headers []string
	for _, name := range slices.Sorted(maps.Keys(e.query)) {
		query = append(query, fmt.Sprintf("%s=%.40q", memberName(name), e.query.Get(name)))
	}
	for _, name := range slices.Sorted(maps.Keys(e.form)) {
		form = append(form, memberName(name))
	}
	for _, name := range slices.Sorted(maps.Keys(e.last.Header)) {
		if isCredential(name) || strings.HasPrefix(name, "X-") {
			headers = append(headers, name)
		}
	}
	add("query", strings.Join(query, ", "))
	add("headers", strings.Join(headers, ", "))
	add("form", strings.Join(form, ", "))
	add("body", e.sent.String())
	add("reply", e.reply.String())
	return strings.Join(lines, "\n")
}

// shape is the union of the types of some JSON values.
type shape struct {
	seen    int
	scalars []string
	objects int
	members map[string]*shape
	items   *shape // nil unless some value was a list
}

func (s *shape) add(value any, depth int) {
	s.seen++
	scalar := "null"
	switch value := value.(type) {
	case map[string]any:
		if s.objects++; s.members == nil {
			s.members = map[string]*shape{}
		}
		for name, member := range value {
			if depth == 0 {
				break
			}
			if template(name) == "{id}" {
				name = "{id}"
			}
			if s.members[name] == nil {
				s.members[name] = &shape{}
			}
			s.members[name].add(member, depth-1)
		}
		return
	case []any:
		if s.items == nil {
			s.items = &shape{}
		}
		for _, item := range value[:min(len(value), shapeSamples, depth*shapeSamples)] {
			s.items.add(item, depth-1)
		}
		return
	case string:
		scalar = "string"
	case float64:
		scalar = "number"
	case bool:
		scalar = "boolean"
	}
	if !slices.Contains(s.scalars, scalar) {
		s.scalars = append(s.scalars, scalar)
	}
}

// String writes the shape much as TypeScript would.
func (s *shape) String() string {
	var kinds []string
	if s.objects > 0 {
		var members []string
		for _, name := range slices.Sorted(maps.Keys(s.members)) {
			if len(members) == shapeMembers {
				members = append(members, "…")
				break
			}
			mark := ": "
			if s.members[name].seen < s.objects {
				mark = "?: "
			}
			members = append(members, memberName(name)+mark+s.members[name].String())
		}
		kinds = append(kinds, "{"+strings.Join(members, ", ")+"}")
	}
	if s.items != nil {
		kinds = append(kinds, "["+s.items.String()+"]")
	}
	return strings.Join(append(kinds, s.scalars...), " | ")
}

func memberName(name string) string {
	if quoted := strconv.Quote(name); len(name) > 60 || len(quoted) != len(name)+2 || strings.ContainsAny(name, " ,:") {
		return fmt.Sprintf("%.60q", name)
	}
	return name
}
