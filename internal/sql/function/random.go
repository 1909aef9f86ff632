package function

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/rand/v2"

	"github.com/kindling/kindling/internal/sql/expr"
	"github.com/kindling/kindling/internal/sql/types"
	"github.com/kindling/kindling/internal/sql/vector"
)

// Random functions are seeded by their seed and the partition, so a task that runs again gives the same values.
// A call without a seed is given one when it is bound. rand and randn follow Spark's generator digit for digit.

func init() {
	numbers.def("rand random", "A random number from 0 up to 1.").volatile().seesNulls().
		stateful("(seed? const integer) double", drawing(func(r *row, g *generator) error { return r.putFloat(g.float()) })).refine(seeded(0))
	numbers.def("randn", "A random number from the standard normal distribution.").volatile().seesNulls().
		stateful("(seed? const integer) double", drawing(func(r *row, g *generator) error { return r.putFloat(g.normal()) })).refine(seeded(0))
	numbers.def("uniform", "A random number from low up to high, of their common type.").volatile().
		means("(low const numeric, high const numeric, seed? const integer) numeric", func(c *expr.Call) expr.Expr {
			low, high := expr.Convert(c.Args[0], types.Double), expr.Convert(c.Args[1], types.Double)
			part := expr.MustResolve("*", expr.MustResolve("-", high, low), expr.MustResolve("rand", c.Args[2]))
			return expr.Convert(expr.MustResolve("+", low, part), c.T)
		}).
		refine(func(c *expr.Call) error {
			c.T, _ = expr.CommonType(c.Args[0].Type(), c.Args[1].Type())
			return seeded(2)(c)
		})
	text.def("randstr", "A random string of digits and letters.").volatile().
		stateful("(length const int, seed? const integer) string", drawing(randomString)).refine(seeded(1))
	others.def("uuid", "A random UUID.").volatile().stateful("(seed? const integer) string", randomUUID).refine(seeded(0))
	arrays.def("shuffle", "The array in a random order.").volatile().
		stateful("(array array<T>, seed? const integer) array<T>", shuffle).refine(seeded(1))
}

// seeded makes sure that the given argument, which is the last, is there.
func seeded(arg int) func(c *expr.Call) error {
	return func(c *expr.Call) error {
		if len(c.Args) == arg {
			c.Args = append(c.Args, expr.BigInt(rand.Int64()))
		}
		return nil
	}
}

func seedOf(site *expr.Site) int64 { return literal(site.Call, len(site.Args)-1).Int }

// generator is an xorshift generator.
type generator struct {
	state    uint64
	spare    float64 // normal numbers come in pairs
	hasSpare bool
}

func drawing(draw func(r *row, g *generator) error) func(*expr.Site) rowFunc {
	return func(site *expr.Site) rowFunc {
		seed := binary.BigEndian.AppendUint64(nil, uint64(seedOf(site)+int64(site.Partition)))
		low := murmur3(seed, 0x3c074a61)
		g := &generator{state: uint64(murmur3(seed, low))<<32 | uint64(uint32(low))}
		return func(r *row) error { return draw(r, g) }
	}
}

func (g *generator) next(width int) uint64 {
	g.state ^= g.state << 21
	g.state ^= g.state >> 35
	g.state ^= g.state << 4
	return g.state & (1<<width - 1)
}

func (g *generator) float() float64 { return float64(g.next(26)<<27+g.next(27)) / (1 << 53) }

// normal uses Marsaglia's polar method.
func (g *generator) normal() float64 {
	if g.hasSpare = !g.hasSpare; !g.hasSpare {
		return g.spare
	}
	for {
		x, y := 2*g.float()-1, 2*g.float()-1
		if s := x*x + y*y; 0 < s && s < 1 {
			factor := math.Sqrt(-2 * math.Log(s) / s)
			g.spare = y * factor
			return x * factor
		}
	}
}

func randomString(r *row, g *generator) error {
	const alphabet = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if r.int(0) < 0 {
		return r.invalid("the length %d is negative", r.int(0))
	} else if err := r.reserve(r.long(0)); err != nil {
		return err
	}
	data := r.out.Data
	for range r.int(0) {
		i := int32(g.next(32)) % int32(len(alphabet))
		data = append(data, alphabet[max(i, -i)])
	}
	return r.putData(data)
}

func source(site *expr.Site) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(seedOf(site)), uint64(site.Partition)))
}

func randomUUID(site *expr.Site) rowFunc {
	random := source(site)
	return func(r *row) error {
		high, low := random.Uint64()&^0xf000|0x4000, random.Uint64()>>2|1<<63 // version 4, variant 1
		var id [16]byte
		binary.BigEndian.PutUint64(id[:], high)
		binary.BigEndian.PutUint64(id[8:], low)
		text := hex.AppendEncode(r.out.Data, id[:4])
		for _, group := range [...][]byte{id[4:6], id[6:8], id[8:10], id[10:]} {
			text = hex.AppendEncode(append(text, '-'), group)
		}
		return r.putData(text)
	}
}

func shuffle(site *expr.Site) rowFunc {
	random := source(site)
	var order []int32
	return func(r *row) error {
		elements, start, end := r.list(0)
		order = vector.Sequence(order, start, end)
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		return r.putRows(elements, order)
	}
}
