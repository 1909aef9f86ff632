package rdd

import (
	"github.com/kindling/kindling/internal/codec"
	"github.com/kindling/kindling/internal/dag"
	"github.com/kindling/kindling/internal/shuffle"
	"github.com/kindling/kindling/internal/table"
)

// ReduceByKey merges the values of each key with f, which must be associative and may change its first argument.
// Each map task merges its own values first, unless its keys hardly repeat, so that few values are shuffled.
//
// As with every operator that groups, the keys of a partition come in the order in which they first appear.
func ReduceByKey[K comparable, V any](r RDD[Pair[K, V]], f func(V, V) V, by ...Partitioner[K]) RDD[Pair[K, V]] {
	return combineByKey(r, "ReduceByKey", reducing[V]{f}, true, by)
}

// FoldByKey is ReduceByKey that starts each key, in each map task, from a copy of zero.
func FoldByKey[K comparable, V any](r RDD[Pair[K, V]], zero V, f func(V, V) V, by ...Partitioner[K]) RDD[Pair[K, V]] {
	return combineByKey(r, "FoldByKey", aggregating[V, V]{zero, f, f}, true, by)
}

// AggregateByKey folds the values of each key into a copy of zero with add, and joins the results of different
// map tasks with merge. Both may change their first argument.
func AggregateByKey[K comparable, V, C any](r RDD[Pair[K, V]], zero C, add func(C, V) C, merge func(C, C) C, by ...Partitioner[K]) RDD[Pair[K, C]] {
	return combineByKey(r, "AggregateByKey", aggregating[V, C]{zero, add, merge}, true, by)
}

// CombineByKey is AggregateByKey that starts from create of a key's first value.
func CombineByKey[K comparable, V, C any](r RDD[Pair[K, V]], create func(V) C, add func(C, V) C, merge func(C, C) C, by ...Partitioner[K]) RDD[Pair[K, C]] {
	return combineByKey(r, "CombineByKey", folds[V, C]{create, add, merge}, true, by)
}

// GroupByKey gathers the values of each key, in their order. Every value is shuffled, and one key's must fit in memory:
// prefer [ReduceByKey] to sum them up, and [MapGroups] if they may not fit.
func GroupByKey[K comparable, V any](r RDD[Pair[K, V]], by ...Partitioner[K]) RDD[Pair[K, []V]] {
	return combineByKey(r, "GroupByKey", grouping[V]{}, false, by)
}

// GroupBy gathers the records for which f gives the same key.
func GroupBy[T any, K comparable](r RDD[T], f func(T) K, by ...Partitioner[K]) RDD[Pair[K, []T]] {
	return GroupByKey(KeyBy(r, f), by...)
}

// Distinct returns each record once.
func Distinct[T comparable](r RDD[T], by ...Partitioner[T]) RDD[T] { return Keys(distinctKeys(r, by)) }

func distinctKeys[T comparable](r RDD[T], by []Partitioner[T]) RDD[Pair[T, struct{}]] {
	return combineByKey(asKeys(r, struct{}{}), "Distinct", reducing[struct{}]{keepFirst}, true, by)
}

func keepFirst(a, _ struct{}) struct{} { return a }

// A folder is a way to combine values that can be sent. In a task, it gives the functions that do it.
type folder[V, C any] interface{ folds() folds[V, C] }

type folds[V, C any] struct {
	create func(V) C
	add    func(C, V) C
	merge  func(C, C) C
}

func (f folds[V, C]) folds() folds[V, C] { return f }

type reducing[V any] struct{ f func(V, V) V }

func (r reducing[V]) folds() folds[V, V] { return folds[V, V]{func(v V) V { return v }, r.f, r.f} }

type aggregating[V, C any] struct {
	zero  C
	add   func(C, V) C
	merge func(C, C) C
}

func (a aggregating[V, C]) folds() folds[V, C] {
	copier := codec.Must[C]().Copier()
	return folds[V, C]{func(v V) C { return a.add(copier.Copy(a.zero), v) }, a.add, a.merge}
}

type grouping[V any] struct{}

func (grouping[V]) folds() folds[V, []V] {
	return folds[V, []V]{create: func(v V) []V { return []V{v} }, add: func(group []V, v V) []V { return append(group, v) }}
}

// merging combines the partial results of another folder.
type merging[V, C any] struct{ of folder[V, C] }

func (m merging[V, C]) folds() folds[C, C] { return reducing[C]{m.of.folds().merge}.folds() }

func combineByKey[K comparable, V, C any](r RDD[Pair[K, V]], name string, f folder[V, C], onMapSide bool, by []Partitioner[K]) RDD[Pair[K, C]] {
	l := chooseLayout(by, r.shape())
	if !onMapSide || r.layout.equal(l) {
		op := combineOp[K, V, C]{arrange(r, name, l), f}
		return reduceSide[K, V](r, name, l, dag.Operator[[]Pair[K, C]](op), encodable[C]())
	}
	op := combineOp[K, C, C]{exchange[K, C](r, name, l, combineMapper[K, V, C]{r.node, l, f}), merging[V, C]{f}}
	return reduceSide[K, C](r, name, l, dag.Operator[[]Pair[K, C]](op))
}

// combineMapper is the map side of a shuffle that combines first. When its table is full, it writes it out and goes on.
type combineMapper[K comparable, V, C any] struct {
	parent dag.Node[[]Pair[K, V]]
	layout layout
	folder folder[V, C]
}

func (m combineMapper[K, V, C]) Map(t *dag.Task, partition int, out *shuffle.Writer) error {
	write, err := routeTo[K](t, m.layout, partition, out)
	if err != nil {
		return err
	}
	f, account := m.folder.folds(), t.Memory.Account()
	defer account.Close()
	combiner := table.NewCombiner(codec.Must[C](), f.create, f.add)
	combine := func(keys []string, values []V) error {
		combiner.Add(keys, values)
		return combiner.DrainIfFull(account.Resize, write)
	}
	in := keyed[K, V]{narrow: m.parent}
	if err := in.each(t, partition, whileItPays(combiner, f.create, combine, write, sendTo[C](m.layout, out, write))); err != nil {
		return err
	}
	return combiner.Drain(write)
}

type combineOp[K comparable, V, C any] struct {
	in     keyed[K, V]
	folder folder[V, C]
}

func (op combineOp[K, V, C]) Compute(t *dag.Task, partition int, emit func([]Pair[K, C]) error) error {
	return aggregate(t, op.folder.folds(), emit, func(add func([]string, []V) error) error { return op.in.each(t, partition, add) })
}
