package function

import "math"

// floatMod is math.Mod, which takes a step for each bit of the quotient. One fused multiplication gives the same exact
// remainder, provided that the quotient is a whole number that a double holds.
func floatMod(x, y float64) float64 {
	size, unit := math.Abs(x), math.Abs(y)
	quotient := math.Trunc(size / unit)
	if !(quotient < 1<<52 && unit <= math.MaxFloat64) {
		return math.Mod(x, y)
	}
	rest := math.FMA(-quotient, unit, size)
	if rest < 0 { // The division has rounded up to a whole number.
		rest += unit
	}
	return math.Copysign(rest, x)
}
