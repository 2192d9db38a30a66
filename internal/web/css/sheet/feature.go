package sheet

import (
	"math"
	"slices"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/syntax"
	"wraith/internal/web/css/value"
)

// feature is the state of a media or container feature: a quantity, or one of some keywords.
type feature struct {
	unit     string // of a quantity: "px", "dppx", "/" for a ratio, or "" for a number
	quantity float64
	keywords string
	keyword  string
}

func orientation(size value.Size) feature {
	f := feature{keywords: "portrait landscape", keyword: "landscape"}
	if size.Height >= size.Width {
		f.keyword = "portrait"
	}
	return f
}

func containerFeature(name string, env *Environment) (feature, bool) {
	switch name {
	case "width", "inline-size":
		return feature{unit: "px", quantity: env.Size.Width}, true
	case "height", "block-size":
		return feature{unit: "px", quantity: env.Size.Height}, true
	case "aspect-ratio":
		return feature{unit: "/", quantity: env.Size.Width / env.Size.Height}, true
	}
	return orientation(env.Size), name == "orientation"
}

// mediaFeature describes a desktop browser with a mouse, whose screen is as large as its viewport.
func mediaFeature(name string, env *Environment) (feature, bool) {
	keywords := "" // the first is the one that holds
	switch name {
	case "width", "height", "aspect-ratio", "device-width", "device-height", "device-aspect-ratio", "orientation":
		return containerFeature(strings.TrimPrefix(name, "device-"), env)
	case "resolution":
		return feature{unit: "dppx", quantity: 1}, true
	case "-webkit-device-pixel-ratio", "-webkit-transform-3d":
		return feature{quantity: 1}, true
	case "color":
		return feature{quantity: 8}, true
	case "color-index", "monochrome", "grid":
		return feature{}, true
	case "hover", "any-hover":
		keywords = "hover none"
	case "pointer", "any-pointer":
		keywords = "fine coarse none"
	case "prefers-color-scheme":
		if keywords = "light dark"; env.Dark {
			keywords = "dark light"
		}
	case "scripting":
		if keywords = "none initial-only enabled"; env.Scripting {
			keywords = "enabled initial-only none"
		}
	case "prefers-reduced-motion", "prefers-reduced-transparency":
		keywords = "no-preference reduce"
	case "prefers-contrast":
		keywords = "no-preference more less custom"
	case "forced-colors":
		keywords = "none active"
	case "color-gamut":
		keywords = "srgb p3 rec2020"
	case "dynamic-range":
		keywords = "standard high"
	case "display-mode":
		keywords = "browser fullscreen standalone minimal-ui picture-in-picture window-controls-overlay"
	case "update":
		keywords = "fast slow none"
	case "overflow-block", "overflow-inline":
		keywords = "scroll paged none"
	}
	keyword, _ := syntax.NextWord(keywords)
	return feature{keywords: keywords, keyword: keyword}, keywords != ""
}

type features func(name string, env *Environment) (feature, bool)

// https://drafts.csswg.org/mediaqueries-4/#mq-features
func parseFeature(v *syntax.Value, lookup features) *Condition {
	in := v.Children
	if v.Kind != syntax.Parens || len(in) == 0 {
		return nil
	}
	name := in[0].Keyword()
	f, known := lookup(name, new(Environment))
	switch {
	case len(in) == 1 && known:
		return &Condition{Text: "(" + name + ")", test: func(env *Environment) truth {
			f, _ := lookup(name, env)
			return truthOf(f.quantity != 0 || f.keyword != "" && f.keyword != "none" && f.keyword != "no-preference")
		}}
	case len(in) < 3:
		return nil
	case !in[1].IsDelim(':'):
		return parseRange(in, lookup)
	case len(in) == 3 && ascii.HasToken(f.keywords, in[2].Keyword()):
		return &Condition{Text: "(" + name + ": " + in[2].Keyword() + ")", test: func(env *Environment) truth {
			f, _ := lookup(name, env)
			return truthOf(in[2].Is(f.keyword))
		}}
	}
	base, operator := name, "="
	if before, after, found := strings.Cut(name, "min-"); found && (before == "" || before == "-webkit-") {
		base, operator = before+after, ">="
	} else if before, after, found := strings.Cut(name, "max-"); found && (before == "" || before == "-webkit-") {
		base, operator = before+after, "<="
	}
	c := comparison(base, operator, in[2:], lookup)
	if c != nil {
		c.Text = "(" + name + ": " + c.Text + ")"
	}
	return c
}

// comparison compares a feature with an operand. Its Text is the operand's.
func comparison(name, operator string, in []syntax.Value, lookup features) *Condition {
	f, known := lookup(name, new(Environment))
	definition := "<number>"
	switch f.unit {
	case "px":
		definition = "<length>"
	case "dppx":
		definition = "<resolution+>"
	case "/":
		definition = "<ratio>"
	}
	operand, ok := value.Compile(definition, nil).Parse(in, false)
	if !ok || !known || f.keywords != "" {
		return nil
	}
	return &Condition{Text: operand.String(), test: func(env *Environment) truth {
		f, _ := lookup(name, env)
		computed := env.Units.Compute(operand)
		limit := computed[0].Number
		if len(computed) == 3 {
			limit /= computed[2].Number
		}
		if math.Abs(f.quantity-limit) < 1e-6 {
			return truthOf(strings.HasSuffix(operator, "="))
		}
		return truthOf(f.quantity < limit && operator[0] == '<' || f.quantity > limit && operator[0] == '>')
	}}
}

func parseRange(in []syntax.Value, lookup features) *Condition {
	sides, operators := [][]syntax.Value{nil}, []string(nil)
	for i, v := range in {
		last := len(sides) - 1
		switch {
		case v.IsDelim('=') && i > 0 && sides[last] == nil && !v.SpaceBefore && (in[i-1].IsDelim('<') || in[i-1].IsDelim('>')):
			operators[last-1] += "="
		case v.IsDelim('<') || v.IsDelim('>') || v.IsDelim('='):
			sides, operators = append(sides, nil), append(operators, v.Text)
		default:
			sides[last] = append(sides[last], v)
		}
	}
	at := slices.IndexFunc(sides, func(side []syntax.Value) bool { return len(side) == 1 && side[0].Kind == syntax.Ident })
	between := len(sides) == 3 && at == 1 && operators[0][0] == operators[1][0] && operators[0] != "="
	if at < 0 || len(sides) != 2 && !between {
		return nil
	}
	name := sides[at][0].Keyword()
	text := name
	var tests []*Condition
	for i, operator := range operators {
		var c *Condition
		if i < at {
			if c = comparison(name, strings.NewReplacer("<", ">", ">", "<").Replace(operator), sides[i], lookup); c != nil {
				text = c.Text + " " + operator + " " + text
			}
		} else if c = comparison(name, operator, sides[i+1], lookup); c != nil {
			text += " " + operator + " " + c.Text
		}
		if tests = append(tests, c); c == nil {
			return nil
		}
	}
	return &Condition{Text: "(" + text + ")", test: func(env *Environment) truth {
		return min(tests[0].test(env), tests[len(tests)-1].test(env))
	}}
}
