package cookiefile

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"strconv"
	"strings"

	"wraith/internal/engine"
)

// The format is that of https://curl.se/docs/http-cookies.html.

const httpOnlyPrefix = "#HttpOnly_"

func parseNetscape(text []byte) (state State, err error) {
	lines := strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(string(text))
	for i, line := range strings.Split(lines, "\n") {
		line, httpOnly := strings.CutPrefix(unquote(strings.TrimLeft(line, " \t")), httpOnlyPrefix)
		if strings.TrimSpace(line) == "" || line[0] == '#' {
			continue
		}
		cookie, fault := parseLine(line)
		if fault != "" {
			return State{}, engine.ErrInvalid.With("line %d is no cookie: %s. A line of cookies.txt has domain, subdomains, path, secure, expiry, name and value, "+
				"separated by tabs; the other format is Playwright's storage state. Nothing was loaded", i+1, fault)
		}
		cookie.HTTPOnly = httpOnly
		state.Cookies = append(state.Cookies, cookie)
	}
	return state, nil
}

// unquote undoes a spreadsheet's quotes around every field. A value's own quotes never start a line.
func unquote(line string) string {
	reader := csv.NewReader(strings.NewReader(line))
	if reader.Comma = '\t'; strings.HasPrefix(line, `"`) {
		if fields, err := reader.Read(); err == nil {
			return strings.Join(fields, "\t")
		}
	}
	return line
}

func parseLine(line string) (cookie engine.Cookie, fault string) {
	fields := strings.Split(strings.TrimRight(line, " \t"), "\t")
	if len(fields) == 1 { // an editor has turned the tabs into spaces
		fields = nil
		for rest := strings.TrimSpace(line); rest != ""; rest = strings.TrimLeft(rest, " ") {
			field := rest
			if rest = ""; len(fields) < 6 {
				field, rest, _ = strings.Cut(field, " ")
			}
			fields = append(fields, field)
		}
	}
	if len(fields) == 6 {
		fields = append(fields, "")
	}
	if len(fields) != 7 {
		return cookie, fmt.Sprintf("it needs 7 fields, and has %d", len(fields))
	}
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
	}
	shared, sharedErr := strconv.ParseBool(fields[1])
	secure, secureErr := strconv.ParseBool(fields[3])
	seconds, err := strconv.ParseFloat(fields[4], 64)
	switch {
	case !SetDomain(&cookie, fields[0]):
		return cookie, "its first field is no domain"
	case sharedErr != nil || secureErr != nil:
		return cookie, "its second and fourth fields must be TRUE or FALSE"
	case fields[4] != "" && (err != nil || math.IsNaN(seconds)):
		return cookie, "its expiry is not a number of seconds"
	case !strings.HasPrefix(fields[2], "/"):
		return cookie, "its path does not start with /"
	}
	if shared {
		SetDomain(&cookie, "."+cookie.Domain)
	}
	cookie.Path, cookie.Secure, cookie.Expires, cookie.Name, cookie.Value = fields[2], secure, expiry(seconds), fields[5], fields[6]
	return cookie, ""
}

// Netscape returns the cookies as cookies.txt, which has no place for SameSite or storage.
func (s State) Netscape() []byte {
	out := bytes.NewBufferString("# Netscape HTTP Cookie File\n")
	flag := func(set bool) string { return strings.ToUpper(strconv.FormatBool(set)) }
	for _, c := range s.Cookies {
		if c.HTTPOnly {
			out.WriteString(httpOnlyPrefix)
		}
		fmt.Fprintf(out, "%s\t%s\t%s\t%s\t%d\t%s\t%s\n", Domain(c), flag(!c.HostOnly), c.Path, flag(c.Secure), max(c.Expires.Unix(), 0), c.Name, c.Value)
	}
	return out.Bytes()
}
