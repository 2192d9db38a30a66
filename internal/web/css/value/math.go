package value

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"wraith/internal/web/ascii"
	"wraith/internal/web/css/syntax"
)

// A math function is a tree of Math terms over Numeric leaves. Besides the named functions, Text may be
// "+" (a sum), "*" (a product) or "/" (one divided by its argument). The root is never an operator.

func number(n float64) Term { return Term{Kind: Numeric, Number: n} }

func operation(name string, args ...Term) Term { return Term{Kind: Math, Text: name, Args: args} }

// mathParser parses math functions in a place where percentages stand for the dimension percent.
type mathParser struct{ percent Dimension }

// parse parses a math function. Its dimension is NoDimension if v is none, or is invalid.
func (p mathParser) parse(v *syntax.Value) (Term, Dimension) {
	t, dimension := p.function(v)
	if dimension == NoDimension {
		return t, dimension
	}
	if t = simplify(t, canonical); t.Kind == Numeric || isOperator(t.Text) {
		t = operation("calc", t)
	}
	return t, dimension
}

func isOperator(name string) bool { return name == "+" || name == "*" || name == "/" }

func (p mathParser) function(v *syntax.Value) (Term, Dimension) {
	t := operation(strings.TrimPrefix(ascii.Lower(v.Text), "-webkit-"))
	parts := syntax.Split(v.Children, ',')
	if first := parts[0]; t.Text == "round" && len(first) == 1 && ascii.HasToken("nearest up down to-zero", first[0].Keyword()) {
		t.Args, parts = Word(first[0].Keyword()), parts[1:]
	}
	fewest, most, takes, gives := signature(t.Text)
	if len(parts) < fewest || len(parts) > most {
		return t, NoDimension
	}
	var dimension Dimension
	for i, part := range parts {
		arg, d := p.sum(part)
		if d == NoDimension || i > 0 && d != dimension || takes != NoDimension && d != takes && d != Scalar {
			return t, NoDimension
		}
		t.Args, dimension = append(t.Args, arg), d
	}
	return t, cmp.Or(gives, dimension)
}

// signature describes a math function. NoDimension stands for any dimension, and for that of the arguments.
func signature(name string) (fewest, most int, takes, gives Dimension) {
	switch name {
	case "calc", "abs":
		return 1, 1, NoDimension, NoDimension
	case "min", "max", "hypot":
		return 1, math.MaxInt, NoDimension, NoDimension
	case "clamp":
		return 3, 3, NoDimension, NoDimension
	case "round":
		return 1, 2, NoDimension, NoDimension
	case "mod", "rem":
		return 2, 2, NoDimension, NoDimension
	case "sign":
		return 1, 1, NoDimension, Scalar
	case "sin", "cos", "tan":
		return 1, 1, Angle, Scalar
	case "asin", "acos", "atan":
		return 1, 1, Scalar, Angle
	case "atan2":
		return 2, 2, NoDimension, Angle
	case "sqrt", "exp":
		return 1, 1, Scalar, Scalar
	case "log":
		return 1, 2, Scalar, Scalar
	case "pow":
		return 2, 2, Scalar, Scalar
	}
	return 1, 0, NoDimension, NoDimension
}

func (p mathParser) sum(in []syntax.Value) (Term, Dimension) {
	sum := operation("+")
	var dimension Dimension
	for start, i := 0, 0; i <= len(in); i++ {
		if i < len(in) && !in[i].IsDelim('+') && !in[i].IsDelim('-') {
			continue
		}
		t, d := p.product(in[start:i])
		spaced := start == 0 || start < i && in[start-1].SpaceBefore && in[start].SpaceBefore
		if d == NoDimension || !spaced || start > 0 && d != dimension {
			return sum, NoDimension
		}
		if start > 0 && in[start-1].IsDelim('-') {
			t = operation("*", number(-1), t)
		}
		sum.Args, dimension, start = append(sum.Args, t), d, i+1
	}
	return sum, dimension
}

func (p mathParser) product(in []syntax.Value) (Term, Dimension) {
	if len(in)%2 == 0 {
		return Term{}, NoDimension
	}
	first, dimension := p.operand(&in[0])
	product := operation("*", first)
	for i := 1; i < len(in) && dimension != NoDimension; i += 2 {
		t, d := p.operand(&in[i+1])
		times, over := in[i].IsDelim('*'), in[i].IsDelim('/')
		switch {
		case (times || over) && d == Scalar:
		case times && dimension == Scalar:
			dimension = d
		case over && d == dimension:
			dimension = Scalar
		default:
			dimension = NoDimension
		}
		if over {
			t = operation("/", t)
		}
		product.Args = append(product.Args, t)
	}
	return product, dimension
}

func (p mathParser) operand(v *syntax.Value) (Term, Dimension) {
	switch v.Kind {
	case syntax.Parens:
		return p.sum(v.Children)
	case syntax.Function:
		return p.function(v)
	case syntax.Ident:
		i := syntax.WordIndex("pi e infinity -infinity nan", v.Keyword())
		if i < 0 {
			return Term{}, NoDimension
		}
		return number([...]float64{math.Pi, math.E, math.Inf(1), math.Inf(-1), math.NaN()}[i]), Scalar
	default:
		t, dimension := literal(v)
		if dimension == Percent {
			dimension = p.percent
		}
		return t, dimension
	}
}

func literal(v *syntax.Value) (Term, Dimension) {
	t := number(v.Number)
	switch v.Kind {
	case syntax.Number:
	case syntax.Percentage:
		t.Text = "%"
	case syntax.Dimension:
		t.Text = ascii.Lower(v.Text)
	default:
		return t, NoDimension
	}
	return t, DimensionOf(t.Text)
}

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
		t.Number = math.Floor(t.Number + 0.5)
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

func formatNumeric(t *Term) string {
	var text string
	switch {
	case math.IsNaN(t.Number):
		text = "NaN"
	case math.IsInf(t.Number, 1):
		text = "infinity"
	case math.IsInf(t.Number, -1):
		text = "-infinity"
	default:
		return syntax.FormatNumber(t.Number) + t.Text
	}
	if t.Text != "" {
		text += " * 1" + t.Text
	}
	return text
}

// https://drafts.csswg.org/css-values-4/#serialize-a-calculation-tree
func formatMath(t *Term) string {
	if t.Text == "/" {
		return "(1 / " + t.Args[0].String() + ")"
	}
	text := ""
	for i, arg := range t.Args {
		joint := " " + t.Text + " "
		switch {
		case !isOperator(t.Text):
			joint = ", "
		case i > 0 && t.Text == "+" && arg.Kind == Numeric && arg.Number < 0:
			joint, arg.Number = " - ", -arg.Number
		case i > 0 && t.Text == "*" && arg.Kind == Math && arg.Text == "/":
			joint, arg = " / ", arg.Args[0]
		}
		operand := arg.String()
		if !isOperator(t.Text) && arg.Kind == Math && isOperator(arg.Text) {
			operand = operand[1 : len(operand)-1]
		}
		if i > 0 {
			text += joint
		}
		text += operand
	}
	if isOperator(t.Text) {
		return "(" + text + ")"
	}
	return t.Text + "(" + text + ")"
}
