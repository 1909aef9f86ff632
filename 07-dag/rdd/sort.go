package rdd

import (
	"cmp"
	"iter"

	"github.com/kindling/kindling/internal/codec"
	"github.com/kindling/kindling/internal/dag"
	"github.com/kindling/kindling/internal/shuffle"
)

// Sort holds the optional settings of a sort.
type Sort struct {
	Descending bool
	Partitions int // By default, as many as the input has.
}

// SortByKey sorts pairs by key, across partitions. It is stable. A stage of its own samples the keys first, to cut them
// into ranges of about equal size; the result keeps those as its partitioner.
func SortByKey[K comparable, V any](r RDD[Pair[K, V]], options ...Sort) RDD[Pair[K, V]] {
	return sortByKey(r, last(options))
}

// SortBy sorts records by f of each, as SortByKey does. The key may also be a slice, or hold one.
func SortBy[T, K any](r RDD[T], f func(T) K, options ...Sort) RDD[T] {
	return Values(sortByKey(KeyBy(r, f), last(options)))
}

func sortByKey[K, V any](r RDD[Pair[K, V]], options Sort) RDD[Pair[K, V]] {
	l := layout{scheme: byRange, partitions: cmp.Or(options.Partitions, r.Partitions()), descending: options.Descending}
	if old := r.layout; old.scheme == byRange && old.partitions == l.partitions && old.descending == l.descending {
		l = old
	} else if l.partitions > 1 {
		sampler := keySampler[K, V]{r.node, max(samplesForEachRange*l.partitions/r.Partitions(), 16)}
		l.samples = dag.NewShuffle(r.node.Context(), spec("SampleKeys", r.Partitions(), keyable[K]()), 1, sampler)
	}
	return sortWithin(r, "SortByKey", l, options.Descending)
}

// RepartitionAndSortWithinPartitions is PartitionBy that also sorts each partition by key. It is stable.
func RepartitionAndSortWithinPartitions[K comparable, V any](r RDD[Pair[K, V]], by Partitioner[K]) RDD[Pair[K, V]] {
	return sortWithin(r, "RepartitionAndSortWithinPartitions", chooseLayout([]Partitioner[K]{by}, r.shape()), false)
}

func sortWithin[K, V any](r RDD[Pair[K, V]], name string, l layout, descending bool) RDD[Pair[K, V]] {
	return reduceSide[K, V](r, name, l, dag.Operator[[]Pair[K, V]](sortOp[K, V]{arrange(r, name, l), descending}))
}

type sortOp[K, V any] struct {
	in         keyed[K, V]
	descending bool
}

func (op sortOp[K, V]) Compute(t *dag.Task, partition int, emit func([]Pair[K, V]) error) error {
	sorter := shuffle.NewSorter(t.Memory)
	defer sorter.Close()
	if op.descending {
		add, sorted := reversed(sorter)
		if err := op.in.records(t, partition, add); err != nil {
			return err
		}
		return decodePairs(t, emit, sorted)
	}
	if err := op.in.addTo(sorter, t, partition); err != nil {
		return err
	}
	return decodePairs(t, emit, sorter.Each)
}

// reversed makes a sorter sort downwards, by flipping every bit of its keys. Each is first given an end mark,
// so that it sorts after the longer keys that start with it.
func reversed(sorter *shuffle.Sorter) (add func(key, value []byte) error, each func(func(key, value []byte) error) error) {
	marks := keysOf[string]()
	var buffer []byte
	flip := func() []byte {
		for i := range buffer {
			buffer[i] = ^buffer[i]
		}
		return buffer
	}
	add = func(key, value []byte) error {
		buffer = marks.AppendDelimited(buffer[:0], codec.View(key))
		return sorter.Add(flip(), value)
	}
	each = func(yield func(key, value []byte) error) error {
		return sorter.Each(func(flipped, value []byte) error {
			buffer = append(buffer[:0], flipped...)
			key, _ := marks.CutDelimited(flip())
			return yield(codec.Bytes(key), value)
		})
	}
	return add, each
}

// MapGroups calls f with each key and its values, which stream from disk if they must, and can be read once.
// The keys of a partition come sorted.
func MapGroups[K comparable, V, U any](r RDD[Pair[K, V]], f func(key K, values iter.Seq[V]) U, by ...Partitioner[K]) RDD[Pair[K, U]] {
	l := chooseLayout(by, r.shape())
	return reduceSide[K, V](r, "MapGroups", l, dag.Operator[[]Pair[K, U]](groupsOp[K, V, U]{arrange(r, "MapGroups", l), f}))
}

type groupsOp[K comparable, V, U any] struct {
	in keyed[K, V]
	f  func(K, iter.Seq[V]) U
}

func (op groupsOp[K, V, U]) Compute(t *dag.Task, partition int, emit func([]Pair[K, U]) error) error {
	sorter := shuffle.NewSorter(t.Memory)
	defer sorter.Close()
	if err := op.in.addTo(sorter, t, partition); err != nil {
		return err
	}
	sorted, err := sorter.Sorted()
	if err != nil {
		return err
	}
	keys, out := keysOf[K](), &batcher[Pair[K, U]]{t: t, emit: emit}
	err = codec.Must[V]().Groups(t, sorted, func(key []byte) int { return len(key) }, func(encoded []byte, values iter.Seq[V]) error {
		key := keys.Decode(encoded)
		out.add(Pair[K, U]{key, op.f(key, values)})
		return out.err
	})
	return cmp.Or(err, out.flush())
}
