package dag

import (
	"context"
	"runtime"

	"github.com/kindling/kindling/internal/driver"
	"github.com/kindling/kindling/internal/shuffle"
)

// A Mapper is the map side of a shuffle.
type Mapper interface {
	Map(t *Task, partition int, out *shuffle.Writer) error
}

// A Shuffle is a wide dependency, at which one stage ends and the next begins.
// Its outputs serve every later job, until it is released or the program can no longer name it.
type Shuffle struct{ v *vertex }

// NewShuffle adds a shuffle to the graph. spec describes its map side.
func NewShuffle(sc *Context, spec Spec, reducers int, m Mapper) Shuffle {
	v := newVertex(sc, isShuffle, spec, m)
	v.reducers = reducers
	v.whenUnreachable(sc.driver.Release, v.id)
	return Shuffle{v}
}

// Partitions returns the number of reduce partitions.
func (s Shuffle) Partitions() int { return s.v.reducers }

// Read hands any reduce partition to each, as blocks of whole chunks, in the order of the map tasks.
// A block never changes, so each may keep it.
func (s Shuffle) Read(t *Task, partition int, each func(block []byte) error) error {
	return t.Fetch(s.v.id, partition, each)
}

// Sizes holds the bytes in each reduce partition of a shuffle.
type Sizes []int64

// Total returns their sum.
func (s Sizes) Total() (total int64) {
	for _, size := range s {
		total += size
	}
	return total
}

// Run runs the map side now, so that what follows can be planned from its true size.
func (s Shuffle) Run(ctx context.Context) (Sizes, error) {
	defer runtime.KeepAlive(s.v)
	stage, err := s.v.sc.plan(s.v)
	if err != nil {
		return nil, err
	}
	_, err = s.v.sc.submit(ctx, s.v, driver.Job{Stage: stage})
	sizes := make(Sizes, s.v.reducers)
	copy(sizes, s.v.sc.driver.Sizes(stage))
	return sizes, err
}

// Release frees the outputs. If a later job needs them, they are made again.
func (s Shuffle) Release() { s.v.sc.driver.Release(s.v.id) }
