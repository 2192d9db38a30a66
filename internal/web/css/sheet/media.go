package sheet

import (
	"slices"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/syntax"
)

// MediaList is a list of media queries.
//
// https://drafts.csswg.org/mediaqueries-4/
type MediaList []*Condition

// ParseMediaList parses a list of media queries. An invalid one becomes "not all".
func ParseMediaList(text string) MediaList { return parseMediaList(syntax.Parse(text)) }

func parseMediaList(in []syntax.Value) (list MediaList) {
	if len(in) == 0 {
		return nil
	}
	for _, part := range syntax.Split(in, ',') {
		query := parseQuery(part)
		if query == nil {
			query = &Condition{Text: "not all", test: func(*Environment) truth { return no }}
		}
		list = append(list, query)
	}
	return list
}

// Matches reports whether the list is empty, or one of its queries holds.
func (l MediaList) Matches(env *Environment) bool {
	return len(l) == 0 || slices.ContainsFunc(l, func(c *Condition) bool { return c.Holds(env) })
}

func (l MediaList) String() string {
	texts := make([]string, len(l))
	for i, c := range l {
		texts[i] = c.Text
	}
	return strings.Join(texts, ", ")
}

func mediaLeaf(v *syntax.Value) *Condition { return parseFeature(v, mediaFeature) }

func parseQuery(in []syntax.Value) *Condition {
	if c := parseCondition(in, mediaLeaf); c != nil || len(in) == 0 {
		return c
	}
	text, sign := "", truthOf(!in[0].Is("not"))
	if len(in) > 1 && (in[0].Is("not") || in[0].Is("only")) {
		text, in = in[0].Keyword()+" ", in[1:]
	}
	medium := in[0].Keyword()
	if medium == "" || ascii.HasToken("not only and or layer", medium) {
		return nil
	}
	text += syntax.Escape(medium)
	applies := truthOf(medium == "all" || medium == "screen")
	if len(in) == 1 {
		return &Condition{Text: text, test: func(*Environment) truth { return sign * applies }}
	}
	c := parseCondition(in[2:], mediaLeaf)
	if c == nil || !in[1].Is("and") || len(in) > 3 && in[3].Is("or") {
		return nil
	}
	return &Condition{
		Text: strings.TrimPrefix(text+" and "+c.Text, "all and "),
		test: func(env *Environment) truth { return sign * min(applies, c.test(env)) },
	}
}
