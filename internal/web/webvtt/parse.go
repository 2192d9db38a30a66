// Package webvtt reads the captions of https://w3c.github.io/webvtt. It may import ascii, dom and wtf8.
package webvtt

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"wraith/internal/web/ascii"
)

// Cue is https://w3c.github.io/webvtt/#webvtt-cue, without a region.
type Cue struct {
	ID, Text                                  string
	Start, End, Size                          float64
	Line, Position                            *float64 // nil is auto
	PauseOnExit, SnapToLines                  bool
	Vertical, LineAlign, PositionAlign, Align string
}

// NewCue returns a cue with the default settings.
func NewCue(start, end float64, text string) Cue {
	return Cue{Start: start, End: end, Text: text, Size: 100, SnapToLines: true, LineAlign: "start", PositionAlign: "auto", Align: "center"}
}

const timestamp = `(?:(\d+):)?([0-5]\d):([0-5]\d)\.(\d{3})`

var patterns = sync.OnceValue(func() (p struct{ timings, timestamp, number *regexp.Regexp }) {
	p.timings = regexp.MustCompile(`^\s*` + timestamp + `\s*-->\s*` + timestamp + `($|\D.*)`)
	p.timestamp = regexp.MustCompile(`^` + timestamp + `$`)
	p.number = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
	return p
})

// seconds adds up the four groups of a timestamp.
func seconds(groups []string) float64 {
	var parts [4]float64
	for i := range parts {
		parts[i], _ = strconv.ParseFloat(groups[i], 64) // only the hours may be missing
	}
	return parts[0]*3600 + parts[1]*60 + parts[2] + parts[3]/1000
}

// Parse implements https://w3c.github.io/webvtt/#file-parsing. It fails only for a missing signature.
func Parse(text string) (cues []Cue, ok bool) {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\uFFFD").Replace(text), "\n")
	if rest, found := strings.CutPrefix(lines[0], "WEBVTT"); !found || rest != "" && rest[0] != ' ' && rest[0] != '\t' {
		return nil, false
	}
	for i := 1; i < len(lines); i++ {
		timings := patterns().timings.FindStringSubmatch(lines[i])
		if timings == nil {
			continue
		}
		end := i + 1
		for end < len(lines) && lines[end] != "" && !strings.Contains(lines[end], "-->") {
			end++
		}
		cue := NewCue(seconds(timings[1:]), seconds(timings[5:]), strings.Join(lines[i+1:end], "\n"))
		if i > 2 && lines[i-2] == "" && !strings.Contains(lines[i-1], "-->") {
			cue.ID = lines[i-1]
		}
		for setting := range strings.FieldsFuncSeq(timings[9], ascii.IsSpace) {
			cue.apply(setting)
		}
		cues, i = append(cues, cue), end-1
	}
	return cues, true
}

// apply implements https://w3c.github.io/webvtt/#parse-the-webvtt-cue-settings for one setting.
func (c *Cue) apply(setting string) {
	name, value, _ := strings.Cut(setting, ":")
	amount, align, hasAlign := strings.Cut(value, ",")
	digits, hasPercent := strings.CutSuffix(amount, "%")
	number, err := strconv.ParseFloat(digits, 64)
	isNumber := err == nil && patterns().number.MatchString(digits)
	isPercentage := isNumber && hasPercent && digits[0] != '-' && number <= 100
	alignment := func(field *string, keywords ...string) bool {
		if slices.Contains(keywords, align) {
			*field = align
			return true
		}
		return !hasAlign
	}
	switch {
	case name == "vertical" && (value == "rl" || value == "lr"):
		c.Vertical = value
	case name == "align" && slices.Contains([]string{"start", "center", "end", "left", "right"}, value):
		c.Align = value
	case name == "size" && isPercentage && !hasAlign:
		c.Size = number
	case name == "line" && (isPercentage || isNumber && !hasPercent) && alignment(&c.LineAlign, "start", "center", "end"):
		c.Line, c.SnapToLines = &number, !hasPercent
	case name == "position" && isPercentage && alignment(&c.PositionAlign, "line-left", "center", "line-right"):
		c.Position = &number
	}
}
