package value

import (
	"cmp"
	"math"
	"strconv"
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

func formatNumeric(t *Term) string {
	var text string
	switch {
	case math.IsNaN(t.Number):
		text = "NaN"
	case math.IsInf(t.Number, 1):
		text = "infinity"
	case math.IsInf(t.Number, -1):
		text = "-infinity"
	case t.integer && t.Number == float64(int32(t.Number)):
		return strconv.Itoa(int(t.Number))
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
