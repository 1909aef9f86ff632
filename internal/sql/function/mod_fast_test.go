package function

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/kindling/kindling/internal/testkit/seeded"
)

func TestFloatModEqualsMathMod(t *testing.T) {
	same := func(t require.TestingT, x, y float64) {
		require.Equal(t, fmt.Sprint(math.Mod(x, y)), fmt.Sprint(floatMod(x, y)), "%v %% %v", x, y)
	}
	edges := []float64{0, math.Copysign(0, -1), 0.1, -0.3, 1, 3, 5e-324, 1 << 53, math.MaxFloat64, math.Inf(-1), math.NaN()}
	for _, x := range edges {
		for _, y := range edges {
			same(t, x, y)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		y := rapid.Float64().Draw(t, "y")
		multiple := y * float64(rapid.Int64Range(-1<<53, 1<<53).Draw(t, "quotient"))
		for _, x := range []float64{rapid.Float64().Draw(t, "x"), multiple, math.Nextafter(multiple, 0)} {
			same(t, x, y)
		}
	})
}
