package function

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The power p/64 is a product of repeated square roots, which math/big gives to any number of digits.
func TestFractionalPowersAreWithinOneRounding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 3000 {
		x, p := math.Exp((random.Float64()-0.5)*[]float64{1e-9, 0.02, 4, 120}[i%4]), 1+random.IntN(640)
		if i%100 == 0 {
			x, p = 1e-310*random.Float64(), 2*random.IntN(25)+1
		}
		root, exact := big.NewFloat(x).SetPrec(200), big.NewFloat(1).SetPrec(200)
		for range 6 {
			root.Sqrt(root)
		}
		for rest := p; rest > 0; rest /= 2 {
			if rest%2 == 1 {
				exact.Mul(exact, root)
			}
			root.Mul(root, root)
		}
		y := float64(p) / 64
		if i%3 == 0 {
			y, exact = -y, exact.Quo(big.NewFloat(1), exact)
		}
		got := power(x, y)
		off, _ := exact.Sub(exact, big.NewFloat(got)).Float64()
		require.Less(t, math.Abs(off)/(math.Nextafter(got, math.Inf(1))-got), 0.52, "pow(%v, %v)", x, y)
	}
}

func TestPowersThatADoubleHoldsAreExact(t *testing.T) {
	for _, c := range [][3]float64{{1.5, 4, 5.0625}, {0.5, -10, 1024}, {0.3, 1, 0.3}, {0.3, 0, 1}, {1, 0.3, 1}, {16, 0.25, 2}, {-2.5, 3, -15.625}, {10, 22, 1e22}, {0, 1.5, 0}} {
		require.Equal(t, c[2], power(c[0], c[1]), "pow(%v, %v)", c[0], c[1])
	}
}

func TestPowersOfTenEqualTheirLiterals(t *testing.T) {
	for n := -100; n <= 100; n++ {
		literal, err := strconv.ParseFloat(fmt.Sprint("1e", n), 64)
		require.NoError(t, err)
		if n != 23 { // It lies exactly halfway between two doubles.
			assert.Equal(t, literal, power(10, float64(n)), "10 to the %d", n)
		}
	}
}
