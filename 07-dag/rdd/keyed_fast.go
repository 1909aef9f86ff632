package rdd

import (
	"github.com/kindling/kindling/internal/codec"
	"github.com/kindling/kindling/internal/shuffle"
)

// sendTo returns the function that writes a batch of pairs to a map output. write is the one from routeTo, which it goes
// around if keys are hashed and values need no encoding.
func sendTo[V any](l layout, out *shuffle.Writer, write func(key, value []byte) error) func(keys []string, values []V) error {
	valueCodec, oneByOne := codec.Must[V](), encodeEach[V](write)
	var partitions []int32
	return func(keys []string, values []V) error {
		raw, isRaw := valueCodec.Raw(values)
		if !isRaw || l.scheme != byHash {
			return oneByOne(keys, values)
		}
		routes := partitions[:0]
		for _, key := range keys { // In a loop of their own, the hashes overlap.
			routes = append(routes, int32(codec.Partition(key, l.partitions)))
		}
		partitions = routes
		return out.AddAll(routes, keys, raw)
	}
}
