package rdd

import (
	"cmp"
	"slices"

	"github.com/kindling/kindling/internal/codec"
	"github.com/kindling/kindling/internal/dag"
	"github.com/kindling/kindling/internal/shuffle"
)

// keyed is the input of an operator that needs all the pairs of a key in one partition.
// It is the parent itself if that is laid out right already, and otherwise a shuffle of it.
type keyed[K, V any] struct {
	narrow dag.Node[[]Pair[K, V]]
	wide   dag.Shuffle
}

func (in keyed[K, V]) shuffled() bool { return in.wide != dag.Shuffle{} }

// arrange returns the input that has r's pairs where the layout wants them.
func arrange[K, V any](r RDD[Pair[K, V]], name string, l layout) keyed[K, V] {
	if r.layout.known() && r.layout.equal(l) {
		return keyed[K, V]{narrow: r.node}
	}
	return exchange[K, V](r, name, l, pairMapper[K, V]{r.node, l})
}

// exchange adds a shuffle whose mapper writes records of a K and a V.
func exchange[K, V, T any](r RDD[T], name string, l layout, m dag.Mapper) keyed[K, V] {
	reducers := spec(name, l.partitions)
	s := spec(name, r.Partitions(), keyable[K](), encodable[V]())
	s.Err = cmp.Or(s.Err, reducers.Err)
	return keyed[K, V]{wide: dag.NewShuffle(r.node.Context(), s, reducers.Partitions, m)}
}

// reduceSide adds the operator that reads keyed inputs of a K and a V.
func reduceSide[K, V, T, U any](r RDD[T], name string, l layout, op dag.Operator[[]U], checks ...error) RDD[U] {
	s := spec(name, l.partitions, append(checks, keyable[K](), encodable[V]())...)
	return RDD[U]{dag.New(r.node.Context(), s, op), l}
}

// each hands over a partition as batches of encoded keys and their values. The slices and the keys are reused.
func (in keyed[K, V]) each(t *dag.Task, partition int, each func(keys []string, values []V) error) error {
	if !in.shuffled() {
		pairs := newUnzipper[K, V]()
		err := in.narrow.Compute(t, partition, func(batch []Pair[K, V]) error { return each(pairs.unzip(batch)) })
		return cmp.Or(err, pairs.codec.Err())
	}
	valueCodec, keys, values := codec.Must[V](), make([]string, batchSize), make([]V, batchSize)
	var d codec.Decoder
	return in.wide.Read(t, partition, func(block []byte) (err error) {
		for len(block) > 0 && err == nil {
			var n int
			n, block = valueCodec.DecodeRecords(&d, block, keys, values)
			err = cmp.Or(d.Err, each(keys[:n], values[:n]))
		}
		return err
	})
}

// records hands over a partition with its values encoded too.
func (in keyed[K, V]) records(t *dag.Task, partition int, each func(key, value []byte) error) error {
	if in.shuffled() {
		return in.wide.Read(t, partition, func(block []byte) error { return codec.EachRecord(block, each) })
	}
	return in.each(t, partition, encodeEach[V](each))
}

// encodeEach returns a function that hands the pairs of a batch to each, with their values encoded.
func encodeEach[V any](each func(key, value []byte) error) func(keys []string, values []V) error {
	valueCodec := codec.Must[V]()
	var e codec.Encoder
	return func(keys []string, values []V) (err error) {
		for i := 0; i < len(keys) && err == nil; i++ {
			e.Bytes = e.Bytes[:0]
			if valueCodec.Encode(&e, &values[i]); e.Err != nil {
				return e.Err
			}
			err = each(codec.Bytes(keys[i]), e.Bytes)
		}
		return err
	}
}

// addTo adds a partition to a sorter.
func (in keyed[K, V]) addTo(sorter *shuffle.Sorter, t *dag.Task, partition int) error {
	if in.shuffled() {
		return in.wide.Read(t, partition, sorter.AddBlock)
	}
	return in.records(t, partition, sorter.Add)
}

// pairMapper is the map side of a shuffle that moves every pair.
type pairMapper[K, V any] struct {
	parent dag.Node[[]Pair[K, V]]
	layout layout
}

func (m pairMapper[K, V]) Map(t *dag.Task, partition int, out *shuffle.Writer) error {
	write, err := routeTo[K](t, m.layout, partition, out)
	if err != nil {
		return err
	}
	return keyed[K, V]{narrow: m.parent}.each(t, partition, sendTo[V](m.layout, out, write))
}

// routeTo returns the function that writes a record to its partition of a map output.
func routeTo[K any](t *dag.Task, l layout, partition int, out *shuffle.Writer) (func(key, value []byte) error, error) {
	route, err := router[K](t, l, partition)
	return func(key, value []byte) error { return out.Add(route(codec.View(key)), key, value) }, err
}

// An unzipper takes batches of pairs apart, into encoded keys and values.
type unzipper[K, V any] struct {
	codec  *codec.Keys[K]
	keys   []K
	values []V
}

func newUnzipper[K, V any]() *unzipper[K, V] { return &unzipper[K, V]{codec: keysOf[K]()} }

func (u *unzipper[K, V]) unzip(batch []Pair[K, V]) ([]string, []V) {
	u.keys, u.values = slices.Grow(u.keys[:0], len(batch)), slices.Grow(u.values[:0], len(batch))
	keys, values := u.keys[:len(batch)], u.values[:len(batch)]
	for i := range batch {
		keys[i], values[i] = batch[i].Key, batch[i].Value
	}
	return u.codec.EncodeAll(keys), values
}

// decodePairs calls produce with a function that takes encoded records, and emits those as pairs.
func decodePairs[K, V any](t *dag.Task, emit func([]Pair[K, V]) error, produce func(add func(key, value []byte) error) error) error {
	keys, values, out := keysOf[K](), codec.Must[V](), &batcher[Pair[K, V]]{t: t, emit: emit}
	var d codec.Decoder
	var pair Pair[K, V]
	err := produce(func(key, value []byte) error {
		pair.Key, d.Bytes = keys.Decode(key), value
		values.Decode(&d, &pair.Value)
		out.add(pair)
		return out.err
	})
	if err = cmp.Or(err, keys.Err(), d.Err); err != nil {
		return err
	}
	return out.flush()
}

// PartitionBy moves each pair to the partition of its key.
func PartitionBy[K comparable, V any](r RDD[Pair[K, V]], by Partitioner[K]) RDD[Pair[K, V]] {
	l := chooseLayout([]Partitioner[K]{by}, r.shape())
	return reduceSide[K, V](r, "PartitionBy", l, dag.Operator[[]Pair[K, V]](movedOp[K, V]{arrange(r, "PartitionBy", l)}))
}

type movedOp[K, V any] struct{ in keyed[K, V] }

func (op movedOp[K, V]) Compute(t *dag.Task, partition int, emit func([]Pair[K, V]) error) error {
	if !op.in.shuffled() {
		return op.in.narrow.Compute(t, partition, emit)
	}
	return decodePairs(t, emit, func(add func(key, value []byte) error) error { return op.in.records(t, partition, add) })
}

// Repartition deals the records out to n partitions of about equal size, through a shuffle.
func Repartition[T any](r RDD[T], n int) RDD[T] {
	l := layout{scheme: inTurn, partitions: n}
	in := arrange(derive(r, "Deal", keylessOp[T]{r.node}), "Repartition", l)
	return Values(reduceSide[struct{}, T](r, "Repartition", l, dag.Operator[[]Pair[struct{}, T]](movedOp[struct{}, T]{in})))
}

type keylessOp[T any] struct{ parent dag.Node[[]T] }

func (op keylessOp[T]) Compute(t *dag.Task, partition int, emit func([]Pair[struct{}, T]) error) error {
	return keyByOp[T, struct{}]{op.parent, func(T) struct{} { return struct{}{} }}.Compute(t, partition, emit)
}
