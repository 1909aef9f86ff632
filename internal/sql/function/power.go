package function

import (
	"math"
	"sync"
)

// math.Pow rounds at every step, and so gives 1.9999999999999998 for the cube root of 8. Java's pow is within one
// rounding. This one gets there by working with twice a double's digits.

// double2 is the number high + low, in which low is less than high's last digit.
type double2 struct{ high, low float64 }

func (a double2) plus(b double2) double2 {
	sum := a.high + b.high
	fromB := sum - a.high
	return normalized(sum, (a.high-(sum-fromB))+(b.high-fromB)+a.low+b.low)
}

func (a double2) times(b double2) double2 {
	product := float64(a.high * b.high)
	return normalized(product, math.FMA(a.high, b.high, -product)+a.high*b.low+a.low*b.high)
}

func (a double2) inverse() double2 {
	rough := 1 / a.high
	return normalized(rough, rough*(math.FMA(-rough, a.high, 1)-rough*a.low))
}

func normalized(high, low float64) double2 {
	sum := high + low
	return double2{sum, low - (sum - high)}
}

func power(x, y float64) float64 {
	doublings := math.Abs(float64(int(math.Float64bits(x)>>52)-1023)) + 1 // At most. It is over 1,000 unless x is positive and normal.
	switch {
	case y == 2:
		return x * x
	case y == 0.5:
		return math.Pow(x, y)
	case doublings < 900 && doublings*math.Abs(y) < 900: // which is surely in range
		return ladder().power(x, y)
	case math.IsNaN(y) || math.IsInf(y, 0) && math.Abs(x) == 1:
		return math.NaN()
	}
	rough := math.Pow(x, y)
	if y == 0 || math.Abs(x) == 1 || !(1e-280 < math.Abs(rough) && math.Abs(rough) < 1e280) {
		return rough
	}
	return math.Copysign(ladder().power(math.Abs(x), y), rough)
}

// A rung is a 128th of a doubling. Every number is within half a percent of some power of 2^(1/128), and over so short a
// way, a few terms of a series give a logarithm or an exponential.
const (
	rungs = 128

	// The logarithm of a rung. Its high part is short, so that any count of rungs multiplies it exactly.
	rungHigh = 0x1.62e42fefp-8
	rungLow  = math.Ln2/rungs - rungHigh
)

type rungTables struct {
	down    [rungs + 1]double2 // 2^(-j/128).
	nearest [256]uint8         // The rung nearest to 1 + i/256.
}

var ladder = sync.OnceValue(func() *rungTables {
	t := new(rungTables)
	one, exponent := double2{high: 1}, normalized(-rungHigh, -rungLow)
	step := one
	for n := 12.0; n > 0; n-- { // Taylor's series, from its far end.
		step = one.plus(step.times(exponent).times(double2{high: n}.inverse()))
	}
	t.down[0], t.down[rungs] = one, double2{high: 0.5}
	for j := 1; j < rungs; j++ {
		t.down[j] = t.down[j-1].times(step)
	}
	for i := range t.nearest {
		t.nearest[i] = uint8(math.Round(rungs * math.Log2(1+(float64(i)+0.5)/256)))
	}
	return t
})

// power is for a positive x, and a result that is far from overflow and underflow.
func (t *rungTables) power(x, y float64) float64 {
	log := t.log(x)
	high := float64(log.high * y)
	return t.exp(double2{high, math.FMA(log.high, y, -high) + log.low*y})
}

// log steps down from x to 1 + r, which leaves ln(1 + r) = r - r²/2 + r³/3 - ...
func (t *rungTables) log(x float64) double2 {
	m, doublings := math.Frexp(x)
	m, j := 2*m, int(t.nearest[byte(math.Float64bits(m)>>44)])
	down, n := t.down[j], float64((doublings-1)*rungs+j)
	near := float64(m * down.high)
	r, lost := near-1, math.FMA(m, down.high, -near)+m*down.low
	square := float64(r * r)
	tail := square * r * (1.0/3 - r*(1.0/4) + square*(1.0/5-r*(1.0/6)+square*(1.0/7-r*(1.0/8)+square*(1.0/9))))
	first := normalized(n*rungHigh, r)
	second := normalized(first.high, -square/2) // A large exponent would magnify even this term's rounding.
	return normalized(second.high, first.low+second.low+n*rungLow+lost*(1-r+square)-math.FMA(r, r, -square)/2+tail)
}

// exp takes whole rungs off x, which leaves e^r = 1 + r + r²/2! + ...
func (t *rungTables) exp(x double2) float64 {
	n := math.RoundToEven(x.high * (rungs / math.Ln2))
	r := x.high - n*rungHigh + (x.low - n*rungLow)
	square := r * r
	rest := r + square*(1.0/2+r*(1.0/6)+square*(1.0/24+r*(1.0/120)+square*(1.0/720)))
	doublings := int(n)>>7 + 1
	down := t.down[doublings*rungs-int(n)]
	return (down.high + (down.low + down.high*rest)) * math.Float64frombits(uint64(1023+doublings)<<52)
}
