package script

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"wraith/internal/engine"
)

// variable is an input of a workflow. A secret one has no default in the script.
type variable struct {
	Name   string
	Secret bool
	value  string
}

// writer turns steps into source text.
type writer struct {
	variables []variable
	names     map[string]string // that the user gave to values
	// encodings holds how a URL spelt each secret.
	encodings map[string]string
	// known are the variables that a text may refer to by now: named, entered or secret.
	known []variable
	// taken holds the variables' names, and numbered how many numbers were tried after each base.
	taken    map[string]bool
	numbered map[string]int
}

// Source writes the recording as a script. named gives names to values, which become variables.
func (r *Recording) Source(named map[string]string) (string, error) {
	w := &writer{names: map[string]string{}, encodings: map[string]string{}, taken: map[string]bool{}, numbered: map[string]int{}}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		if !isIdentifier(name) || named[name] == "" {
			return "", engine.ErrInvalid.With("the variable %q needs a value, and a name like %s", name, identifier(name))
		}
		w.names[named[name]] = name
	}
	// The first pass finds the secrets, which must not show even in a step before they were typed.
	r.body(w)
	for _, name := range slices.Sorted(maps.Keys(named)) {
		w.variable(name, named[name], false)
	}
	w.known = slices.DeleteFunc(slices.Clone(w.variables), func(v variable) bool { return !v.Secret && w.names[v.value] == "" })
	body := r.body(w)

	var out strings.Builder
	fmt.Fprintf(&out, "// The workflow %s, as Wraith recorded it. Edit it freely.\nconst v = variables({\n", quote(r.Name))
	for _, v := range w.variables {
		if v.Secret {
			fmt.Fprintf(&out, "  %s: undefined, // a secret: give it with each replay\n", v.Name)
		} else if !slices.ContainsFunc(w.variables, func(other variable) bool { return other.Secret && strings.Contains(v.value, other.value) }) {
			fmt.Fprintf(&out, "  %s: %s,\n", v.Name, quote(v.value))
		} else {
			fmt.Fprintf(&out, "  %s: undefined, // held a secret\n", v.Name)
		}
	}
	out.WriteString("})\n")
	if slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Reads }) {
		body = "const results = []\n\n" + body + "return results\n"
	} else {
		body = "\n" + body
	}
	return out.String() + body, nil
}

func (r *Recording) body(w *writer) string {
	var out strings.Builder
	for _, step := range r.Steps {
		call := step.Tool + "()"
		if len(step.Arguments) > 0 {
			call = step.Tool + "(" + step.Arguments.write(w) + ")"
		}
		if step.Withheld {
			call = "// " + step.Tool + " was called here. Its arguments may be secret, and were not recorded."
		} else if step.Reads {
			call = "results.push(" + call + ")"
		}
		out.WriteString(call + "\n")
	}
	return out.String()
}

// variable returns the expression for the variable that holds a value, and adds one if there is none.
func (w *writer) variable(label, value string, secret bool) string {
	// Two short answers that are alike are so by chance.
	same := func(v variable) bool {
		return v.value == value && (secret || len(value) >= minSoughtBytes || w.names[value] != "" || strings.HasPrefix(v.Name, identifier(label)))
	}
	at := slices.IndexFunc(w.variables, same)
	if at < 0 {
		name := w.freeName(cmp.Or(w.names[value], identifier(label)), w.names[value] != "")
		at, w.variables = len(w.variables), append(w.variables, variable{Name: name, value: value})
	}
	v := &w.variables[at]
	if v.Secret = v.Secret || secret; !slices.Contains(w.known, *v) {
		w.known = append(w.known, *v)
	}
	return "v." + v.Name
}

// freeName takes a name, with a number if that is in use or, unless it is given, kept for a value that the user named.
func (w *writer) freeName(base string, given bool) string {
	name := base
	for w.taken[name] || !given && slices.Contains(slices.Collect(maps.Values(w.names)), name) {
		w.numbered[base]++
		name = base + strconv.Itoa(w.numbered[base]+1)
	}
	w.taken[name] = true
	return name
}

// identifier makes a variable's name of a label.
func identifier(label string) string {
	words := strings.FieldsFunc(label, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := strings.ToLower(strings.Join(words[:min(len(words), 4)], "_"))
	if first, _ := utf8.DecodeRuneInString(name); !unicode.IsLetter(first) {
		return "text" + name
	}
	return name
}

func isIdentifier(name string) bool { return strings.EqualFold(name, identifier(name)) }

func quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}

// spelling is a way in which a variable's value can stand in a text.
type spelling struct {
	text, expression string
	anywhere         bool // and not just as whole words
}

func (w *writer) spellings(onlySecrets, inURL bool) (all []spelling) {
	for _, v := range w.known {
		if !v.Secret && (onlySecrets || len(v.value) < minSoughtBytes && w.names[v.value] == "") {
			continue
		}
		anywhere := v.Secret && len(v.value) >= minSoughtBytes
		if !inURL || strings.Contains(v.value, "://") {
			all = append(all, spelling{v.value, "v." + v.Name, anywhere})
			continue
		}
		for _, text := range []string{v.value, url.QueryEscape(v.value), url.PathEscape(v.value), cmp.Or(w.encodings[v.value], v.value)} {
			all = append(all, spelling{text, "encodeURIComponent(v." + v.Name + ")", anywhere})
		}
	}
	slices.SortStableFunc(all, func(a, b spelling) int { return cmp.Compare(len(b.text), len(a.text)) })
	return all
}

// join returns the terms of an expression for a text, with variables in place of their values.
func join(text string, spellings []spelling) (terms []string) {
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	start := 0
	for at := 0; at < len(text); at++ {
		found := slices.IndexFunc(spellings, func(s spelling) bool {
			rest, ok := strings.CutPrefix(text[at:], s.text)
			return ok && (s.anywhere || !inWord(utf8.DecodeLastRuneInString(text[:at])) && !inWord(utf8.DecodeRuneInString(rest)))
		})
		if found < 0 {
			continue
		}
		if start < at {
			terms = append(terms, quote(text[start:at]))
		}
		terms, start = append(terms, spellings[found].expression), at+len(spellings[found].text)
		at = start - 1
	}
	if start < len(text) || text == "" {
		terms = append(terms, quote(text[start:]))
	}
	return terms
}

func sum(terms ...[]string) string { return strings.Join(slices.Concat(terms...), " + ") }

func (l Literal) write(*writer) string { return string(l) }

func (t Text) write(w *writer) string { return sum(join(string(t), w.spellings(false, false))) }

func (c Code) write(w *writer) string { return sum(join(string(c), w.spellings(true, false))) }

func (e Entry) write(w *writer) string {
	if e.Text == "" {
		return `""`
	}
	return w.variable(e.Field, e.Text, e.Secret)
}

// namesSecret reports whether a parameter of a URL is called as those are that let their bearer in.
func namesSecret(name string) bool {
	found, _ := regexp.MatchString(`(?i)token|secret|passw|signature|credential|api.?key|^(key|sig|auth|jwt|otp|pwd)$`, name) // a constant
	return found
}

func (w *writer) addSecret(name, value, encoded string) {
	w.variable(name, value, true)
	w.encodings[value] = encoded
}

func (a Address) write(w *writer) string {
	parsed, err := url.Parse(string(a))
	if err != nil || parsed.Host == "" {
		return Code(a).write(w)
	}
	for _, parameters := range []string{parsed.RawQuery, parsed.Fragment} {
		for pair := range strings.SplitSeq(parameters, "&") {
			name, encoded, _ := strings.Cut(pair, "=")
			if value, err := url.QueryUnescape(encoded); err == nil && value != "" && namesSecret(name) {
				w.addSecret(name, value, encoded)
			}
		}
	}
	if password, ok := parsed.User.Password(); ok && password != "" {
		w.variable("password", password, true)
		return sum(join(string(a), w.spellings(true, true)))
	}
	origin := parsed.Scheme + "://" + parsed.Host
	rest, ok := strings.CutPrefix(string(a), origin)
	if !ok {
		return sum(join(string(a), w.spellings(true, true)))
	}
	terms := []string{w.variable("site", origin, false)}
	// A path holds what was typed only by chance, unless the user named it.
	path, query, hasQuery := strings.Cut(rest, "?")
	named := slices.DeleteFunc(w.spellings(false, true), func(s spelling) bool { return !s.anywhere && w.names[s.text] == "" })
	if path != "" {
		terms = append(terms, join(path, named)...)
	}
	if hasQuery {
		terms = append(terms, join("?"+query, w.spellings(false, true))...)
	}
	return sum(terms)
}

func (c Control) write(w *writer) string {
	name := Text(c.Name).write(w)
	// A field's label, or a button whose whole name was typed, is no echo of the input.
	if strings.HasSuffix(c.Role, "box") && c.Role != "checkbox" || c.Role == "button" && !strings.Contains(name, `"`) {
		name = Code(c.Name).write(w)
	}
	if c.Near != "" {
		name += ", " + Text(c.Near).write(w)
	}
	return fmt.Sprintf("by(%s, %s)", quote(c.Role), name)
}

func (o Object) write(w *writer) string {
	members := make([]string, len(o))
	for i, member := range o {
		name := member.Name
		if !isIdentifier(name) {
			name = quote(name)
		}
		members[i] = name + ": " + member.Value.write(w)
	}
	return "{ " + strings.Join(members, ", ") + " }"
}

func (l List) write(w *writer) string {
	items := make([]string, len(l))
	for i, item := range l {
		items[i] = item.write(w)
	}
	return "[" + strings.Join(items, ", ") + "]"
}
