package rdd

import (
	"math"
	"slices"
	"unsafe"

	"github.com/kindling/kindling/internal/codec"
	"github.com/kindling/kindling/internal/table"
)

// A map task whose keys hardly repeat gains nothing by combining: each pair pays for a miss in a large table, and is
// shuffled all the same. So the task tries its table on some pairs. If most have new keys, it sends the next ones straight
// on, and then makes a longer trial, in case keys repeat at a greater distance.
//
// Trials end after fixed counts of pairs, whatever the batches, so that float sums round alike on every run.
const (
	firstTrial   = 1 << 15
	passedFactor = 16 // A failed trial is followed by so many times its pairs.
	trialGrowth  = 4
)

// whileItPays returns a function that hands pairs to combine, which adds them to the combiner, or else sends them as they are.
func whileItPays[V, C any](combiner *table.Combiner[V, C], create func(V) C, combine func([]string, []V) error,
	write func(key, value []byte) error, send func([]string, []C) error) func([]string, []V) error {
	var partials []C
	if !codec.Must[C]().Flat() || unsafe.Sizeof(partials[0]) > 64 { // Too costly to shuffle for every pair.
		return combine
	}
	pass := func(keys []string, values []V) error {
		partials = slices.Grow(partials[:0], len(values))
		created := partials[:len(values)]
		for i, value := range values {
			created[i] = create(value)
		}
		return send(keys, created)
	}
	take, passing, trial, left := combine, false, firstTrial, firstTrial
	return func(keys []string, values []V) (err error) {
		for len(keys) > 0 && err == nil {
			n := min(len(keys), left)
			err = take(keys[:n], values[:n])
			keys, values, left = keys[n:], values[n:], left-n
			switch {
			case left > 0 || err != nil:
			case passing:
				trial *= trialGrowth
				take, passing, left = combine, false, trial
			case 2*combiner.Len() > trial:
				take, passing, left, err = pass, true, passedFactor*trial, combiner.Drain(write)
			default:
				left = math.MaxInt
			}
		}
		return err
	}
}
