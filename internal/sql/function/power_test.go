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
		root := big.NewFloat(x).SetPrec(200)
		for range 6 {
			root.Sqrt(root)
		}
		y, exact := float64(p)/64, exactPower(root, p)
		if i%3 == 0 {
			y, exact = -y, exact.Quo(big.NewFloat(1), exact)
		}
		require.Less(t, placesOff(power(x, y), exact), 0.52, "pow(%v, %v)", x, y)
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

// An error in the logarithm grows with the exponent, which is largest for a base near 1.
func TestLargePowersAreWithinOneRounding(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 5000 {
		most := []int{1e2, 1e3, 1e4, 1e5, 1e6}[i%5]
		x, n := math.Exp((2*random.Float64()-1)*600/float64(most)), 1+random.IntN(most)
		require.Less(t, placesOff(power(x, float64(n)), exactPower(big.NewFloat(x).SetPrec(200), n)), 0.52, "pow(%v, %v)", x, n)
	}
}

func exactPower(x *big.Float, n int) *big.Float {
	product := big.NewFloat(1).SetPrec(x.Prec())
	for ; n > 0; n /= 2 {
		if n%2 == 1 {
			product.Mul(product, x)
		}
		x.Mul(x, x)
	}
	return product
}

// placesOff returns the error of got in units of its last place.
func placesOff(got float64, exact *big.Float) float64 {
	off, _ := exact.Sub(exact, big.NewFloat(got)).Float64()
	return math.Abs(off) / (math.Nextafter(got, math.Inf(1)) - got)
}
