package function

import (
	"fmt"
	"math"

	"github.com/kindling/kindling/internal/sql/decimal"
	"github.com/kindling/kindling/internal/sql/expr"
	"github.com/kindling/kindling/internal/sql/types"
)

// arithmetic is an operator on two numbers.
type arithmetic struct {
	// resultType gives the ideal precision and scale for two decimals.
	resultType func(a, b types.Type) (precision, scale int)
	ints       func(r *row, x, y int64) error
	floats     func(x, y float64) float64
	decimals   func(r *row, x, y decimal.Int128) error
	divides    bool // a right operand of 0 is an error
	fast       func(a, b, result types.Type) fastLoop
}

func init() {
	const numeric = "(a number, b number) numeric"
	operators.def("+", "The sum. An integer added to a date counts days.").
		form(numeric, addition.kernel).refine(addition.coerce).
		rows("(a interval, b interval) interval", addIntervals(1)).refine(unifyIntervals).
		rows("(a datetime, b interval|integer) a", move(0, 1)).refine(movedType(0)).
		rows("(a interval|integer, b datetime) b", move(1, 1)).refine(movedType(1)).try("try_add")
	operators.def("-", "The difference. That of two dates or timestamps is an interval.").
		form(numeric, subtraction.kernel).refine(subtraction.coerce).
		rows("(a interval, b interval) interval", addIntervals(-1)).refine(unifyIntervals).
		rows("(a datetime, b datetime) daytime", elapsed).refine(elapsedType).
		rows("(a datetime, b interval|integer) a", move(0, -1)).refine(movedType(0)).try("try_subtract")
	operators.def("*", "The product.").
		form(numeric, multiplication.kernel).refine(multiplication.coerce).
		rows("(a interval, b numeric) interval", scaleInterval(0, false)).typed(widestInterval).
		rows("(a numeric, b interval) interval", scaleInterval(1, false)).typed(widestInterval).try("try_multiply")
	operators.def("/", "The quotient: a decimal if the operands are exact and one is a decimal, otherwise a double.").
		form(numeric, division.kernel).refine(division.coerce).
		rows("(a interval, b numeric) interval", scaleInterval(0, true)).typed(widestInterval).try("try_divide")
	operators.def("% mod", "The remainder, which has the sign of a.").
		form(numeric, remainder.kernel).refine(remainder.coerce).try("try_mod")
	operators.def("div", "The quotient without its fraction.").
		rows("(a number, b number) bigint", wholeQuotient).refine(coerceExact).
		rows("(a yearmonth, b yearmonth) bigint", wholeQuotient).rows("(a daytime, b daytime) bigint", wholeQuotient)
	numbers.def("pmod", "The remainder, moved up by b if it is negative.").
		form(numeric, positiveRemainder.kernel).refine(positiveRemainder.coerce)
	numbers.def("negative", "The value with its sign changed: `-x`.").prints("- %s").rows("(x numeric|interval) x", negate)
	numbers.def("positive", "The value itself: `+x`.").prints("+ %s").
		means("(x numeric|interval) x", func(c *expr.Call) expr.Expr { return c.Args[0] })
	numbers.def("abs", "The magnitude.").rows("(x numeric|yearmonth|daytime) x", func(r *row) error {
		if r.T.IsFloating() {
			return r.putFloat(math.Abs(r.float(0)))
		}
		return r.putExact(r.decimal(0).Abs())
	})
}

var (
	addition = arithmetic{
		resultType: sumType,
		ints:       func(r *row, x, y int64) error { return r.putChecked(wide(x).Add(wide(y))) },
		floats:     func(x, y float64) float64 { return x + y },
		decimals:   addDecimals,
		fast:       func(a, b, result types.Type) fastLoop { return addFast(a, b, result, 1) },
	}
	subtraction = arithmetic{
		resultType: sumType,
		ints:       func(r *row, x, y int64) error { return r.putChecked(wide(x).Sub(wide(y))) },
		floats:     func(x, y float64) float64 { return x - y },
		decimals:   func(r *row, x, y decimal.Int128) error { return addDecimals(r, x, y.Neg()) },
		fast:       func(a, b, result types.Type) fastLoop { return addFast(a, b, result, -1) },
	}
	multiplication = arithmetic{
		resultType: func(a, b types.Type) (int, int) { return a.Precision + b.Precision + 1, a.Scale + b.Scale },
		ints:       func(r *row, x, y int64) error { return r.putChecked(decimal.Mul64(x, y)) },
		floats:     func(x, y float64) float64 { return x * y },
		decimals: func(r *row, x, y decimal.Int128) error {
			return r.putDecimal(decimal.Multiply(x, y, r.scale(0)+r.scale(1)-r.T.Scale))
		},
		fast: multiplyFast,
	}
	division = arithmetic{
		resultType: func(a, b types.Type) (int, int) {
			scale := max(6, a.Scale+b.Precision+1)
			return a.Precision - a.Scale + b.Scale + scale, scale
		},
		floats: func(x, y float64) float64 { return x / y },
		decimals: func(r *row, x, y decimal.Int128) error {
			return r.putDecimal(decimal.Divide(x, y, r.T.Scale-r.scale(0)+r.scale(1)))
		},
		divides: true,
		fast:    divideFast,
	}
	remainder = arithmetic{
		resultType: remainderType,
		ints:       func(r *row, x, y int64) error { return r.putLong(x % y) },
		floats:     floatMod,
		decimals:   func(r *row, x, y decimal.Int128) error { return r.putDecimal(decimalRemainder(r, x, y, false)) },
		divides:    true,
		fast:       remainderFast,
	}
	positiveRemainder = arithmetic{
		resultType: remainderType,
		ints: func(r *row, x, y int64) error {
			if x %= y; x < 0 {
				x = (x + y) % y
			}
			return r.putLong(x)
		},
		floats: func(x, y float64) float64 {
			if x = floatMod(x, y); x < 0 {
				return floatMod(x+y, y)
			}
			return x
		},
		decimals: func(r *row, x, y decimal.Int128) error { return r.putDecimal(decimalRemainder(r, x, y, true)) },
		divides:  true,
	}
)

func wide(x int64) decimal.Int128 { return decimal.FromInt64(x) }

func (r *row) scale(arg int) int { return r.args[arg].Type.Scale }

// putExact appends an unscaled decimal, an integer or an interval, and fails if it does not fit.
func (r *row) putExact(x decimal.Int128) error {
	if r.T.Kind == types.KindDecimal {
		return r.putDecimal(x, true)
	}
	return r.putChecked(x)
}

func sumType(a, b types.Type) (precision, scale int) {
	scale = max(a.Scale, b.Scale)
	return max(a.Precision-a.Scale, b.Precision-b.Scale) + scale + 1, scale
}

func remainderType(a, b types.Type) (precision, scale int) {
	scale = max(a.Scale, b.Scale)
	return min(a.Precision-a.Scale, b.Precision-b.Scale) + scale, scale
}

// operandTypes returns the types of two operands. Beside a decimal, an integer literal counts as a decimal
// of just its own digits, so that price * 2 does not grow by ten.
func operandTypes(c *expr.Call) (a, b types.Type) {
	beside := func(e, other expr.Expr) types.Type {
		l, ok := e.(*expr.Literal)
		if ok && !l.Null && e.Type().IsInteger() && e.Type().Kind != types.KindTinyInt && other.Type().Kind == types.KindDecimal {
			return types.Decimal(l.Decimal().Digits(), 0)
		}
		return e.Type()
	}
	return beside(c.Args[0], c.Args[1]), beside(c.Args[1], c.Args[0])
}

// coerce converts the operands to their common type. Decimals keep their own, since the kernels align them.
func (op arithmetic) coerce(c *expr.Call) error {
	a, b := operandTypes(c)
	common, _ := expr.CommonType(a, b)
	switch {
	case common.Kind == types.KindString:
		return fmt.Errorf("cannot be applied to %s and %s; cast one to a number", a.SQL(), b.SQL())
	case common.Kind == types.KindDecimal && (op.ints != nil || a.Kind != types.KindNull):
		for i, t := range []*types.Type{&a, &b} {
			if t.Kind == types.KindNull {
				*t, c.Args[i] = common, expr.Convert(c.Args[i], common)
			}
		}
		c.T = types.AdjustedDecimal(op.resultType(a.AsDecimal(), b.AsDecimal()))
		return nil
	}
	if c.T = common; op.ints == nil || common.Kind == types.KindNull {
		c.T = types.Double
	}
	for i, arg := range c.Args {
		if arg.Type().Kind == types.KindString {
			arg = &expr.Cast{Arg: arg, To: common, Implicit: true, Try: isTry(c)}
		}
		c.Args[i] = expr.Convert(arg, c.T)
	}
	return nil
}

func (op arithmetic) kernel(site *expr.Site) expr.Kernel {
	var fast fastLoop
	if op.fast != nil {
		fast = op.fast(site.Args[0].Type(), site.Args[1].Type(), site.T)
	}
	return withFast(fast, loop(site, op.apply))
}

func (op *arithmetic) apply(r *row) error {
	switch {
	case op.divides && r.isZero(1):
		return errDivideByZero
	case r.T.IsFloating():
		return r.putFloat(op.floats(r.float(0), r.float(1)))
	case r.T.IsInteger():
		return op.ints(r, r.long(0), r.long(1))
	}
	return op.decimals(r, r.decimal(0), r.decimal(1))
}

func (r *row) isZero(arg int) bool {
	if r.args[arg].Layout() == types.Floats {
		return r.float(arg) == 0
	}
	return r.decimal(arg).IsZero()
}

func negate(r *row) error {
	switch {
	case r.T.IsFloating():
		return r.putFloat(-r.float(0))
	case r.T.Kind == types.KindCalendar:
		months, days, micros := r.interval(0)
		return r.putCalendar(-months, -days, wide(micros).Neg())
	}
	return r.putExact(r.decimal(0).Neg())
}
