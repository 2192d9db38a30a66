package value

import (
	"cmp"
	"math"
	"slices"

	"wraith/internal/web/css/syntax"
)

// reduce simplifies a math function, to a plain number within the range of its place if it can.
func reduce(root *Term, leaf func(Term) Term) Term {
	t := simplify(*root, leaf)
	if t.Kind == Math {
		if isOperator(t.Text) {
			t = operation("calc", t)
		}
		t.nonNegative, t.integer = root.nonNegative, root.integer
		return t
	}
	if math.IsNaN(t.Number) || root.nonNegative && t.Number < 0 {
		t.Number = 0
	}
	if root.integer {
		t.Number, t.integer = math.Floor(t.Number+0.5), true
	}
	t.Number = max(-largest, min(t.Number, largest))
	return t
}

// largest is what an infinite result becomes: Chrome's greatest length.
const largest = 1<<25 - 4

// https://drafts.csswg.org/css-values-4/#simplify-a-calculation-tree
func simplify(t Term, leaf func(Term) Term) Term {
	if t.Kind == Numeric {
		return leaf(t)
	} else if t.Kind != Math {
		return t
	}
	var args List
	for _, arg := range t.Args {
		if arg = simplify(arg, leaf); arg.Kind == Math && arg.Text == t.Text && (t.Text == "+" || t.Text == "*") {
			args = append(args, arg.Args...)
		} else {
			args = append(args, arg)
		}
	}
	switch t.Text {
	case "calc":
		return args[0]
	case "+":
		return simplifySum(args)
	case "*":
		return simplifyProduct(args)
	case "/":
		if args[0].In("") {
			return number(1 / args[0].Number)
		}
	default:
		if result, ok := evaluate(t.Text, args); ok {
			return result
		}
	}
	return operation(t.Text, args...)
}

func simplifySum(args List) Term {
	var terms List
	for _, arg := range args {
		if i := slices.IndexFunc(terms, func(t Term) bool { return arg.Kind == Numeric && t.In(arg.Text) }); i >= 0 {
			terms[i].Number += arg.Number
		} else {
			terms = append(terms, arg)
		}
	}
	if len(terms) == 1 {
		return terms[0]
	}
	slices.SortStableFunc(terms, func(a, b Term) int {
		if a.Kind == Numeric && b.Kind == Numeric {
			return cmp.Compare(a.Text, b.Text)
		}
		return cmp.Compare(a.Kind, b.Kind)
	})
	return operation("+", terms...)
}

func simplifyProduct(args List) Term {
	factor := number(1)
	var rest List
	for _, arg := range args {
		switch {
		case arg.In("") || arg.Kind == Numeric && factor.Text == "":
			factor.Number *= arg.Number
			factor.Text += arg.Text
		case arg.Kind == Math && arg.Text == "/" && arg.Args[0].In(factor.Text):
			factor = number(factor.Number / arg.Args[0].Number)
		default:
			rest = append(rest, arg)
		}
	}
	switch {
	case len(rest) == 0:
		return factor
	case factor.In("") && factor.Number == 1 && len(rest) == 1:
		return rest[0]
	case factor.In("") && len(rest) == 1 && rest[0].Text == "+":
		var scaled List
		for _, arg := range rest[0].Args {
			scaled = append(scaled, simplifyProduct(List{factor, arg}))
		}
		return operation("+", scaled...)
	}
	return operation("*", append(List{factor}, rest...)...)
}

// evaluate applies a named function, if its arguments are plain numbers of one unit.
func evaluate(name string, args List) (Term, bool) {
	strategy := ""
	if args[0].Kind == Keyword {
		strategy, args = args[0].Text, args[1:]
	}
	result := args[0]
	numbers := make([]float64, len(args))
	for i := range args {
		if !args[i].In(result.Text) {
			return result, false
		}
		numbers[i] = args[i].Number
	}
	_, _, takes, gives := signature(name)
	if _, relative := new(Context).relativeUnit(result.Text); relative && gives != NoDimension {
		return result, false
	}
	if takes == Angle && result.Text == "deg" {
		numbers[0] *= math.Pi / 180
	}
	result.Number = apply(name, strategy, numbers)
	switch gives {
	case Angle:
		result.Number, result.Text = result.Number*180/math.Pi, "deg"
	case Scalar:
		result.Text = ""
	default:
	}
	return result, true
}

func apply(name, strategy string, args []float64) float64 {
	a, b := args[0], 1.0
	if len(args) > 1 {
		b = args[1]
	}
	switch name {
	case "min":
		return slices.Min(args)
	case "max":
		return slices.Max(args)
	case "clamp":
		return max(a, min(b, args[2]))
	case "hypot":
		for _, n := range args[1:] {
			a = math.Hypot(a, n)
		}
		return math.Abs(a)
	case "round":
		return round(strategy, a/math.Abs(b)) * math.Abs(b)
	case "mod":
		return a - b*math.Floor(a/b)
	case "rem":
		return math.Mod(a, b)
	case "sign":
		return float64(cmp.Compare(a, 0))
	case "atan2":
		return math.Atan2(a, b)
	case "pow":
		return math.Pow(a, b)
	case "log":
		if len(args) > 1 {
			return math.Log(a) / math.Log(b)
		}
		return math.Log(a)
	}
	unary := [...]func(float64) float64{math.Abs, math.Sin, math.Cos, math.Tan, math.Asin, math.Acos, math.Atan, math.Sqrt, math.Exp}
	return unary[syntax.WordIndex("abs sin cos tan asin acos atan sqrt exp", name)](a)
}

func round(strategy string, n float64) float64 {
	switch strategy {
	case "up":
		return math.Ceil(n)
	case "down":
		return math.Floor(n)
	case "to-zero":
		return math.Trunc(n)
	}
	return math.Floor(n + 0.5)
}
