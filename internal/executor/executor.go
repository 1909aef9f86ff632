// Package executor runs one driver's tasks on one worker, and holds what they leave behind for later tasks.
//
// It knows nothing of what a task computes. A stage comes with a plan, as bytes, and an [Engine] gives those their
// meaning: MapReduce in stages 5 and 6, a lineage of operators in stages 7 and 8. An executor is the same whether it
// lives in the driver's own process or behind a connection.
package executor

import (
	"cmp"
	"context"
	"sync"

	"github.com/kindling/kindling/internal/cluster"
	"github.com/kindling/kindling/internal/commit"
	"github.com/kindling/kindling/internal/memory"
	"github.com/kindling/kindling/internal/shuffle"
	"github.com/kindling/kindling/internal/task"
)

// An Engine runs plans. It is safe for concurrent use.
type Engine interface {
	// Run does one task of a plan.
	Run(t *Task, plan []byte) error
	// Forget drops what the engine keeps under an id, such as a cached dataset.
	Forget(id int)
	// Lend returns the blocks that the engine keeps under a name, for another executor.
	Lend(name string) ([]memory.Block, bool)
}

// A Driver is what an executor may ask of its driver.
type Driver interface {
	task.Files
	// Stage returns the stage that a running attempt belongs to.
	Stage(ctx context.Context, attempt int64) (*Stage, error)
	// Result takes a block of an attempt's result.
	Result(ctx context.Context, attempt int64, block []byte) error
	// Blob returns bytes that the driver has broadcast.
	Blob(ctx context.Context, id int) ([]byte, error)
	// Holder returns the executor that keeps a partition. Its token is empty if none does.
	Holder(ctx context.Context, kept Kept) (shuffle.Place, error)
}

// A Stage is what the tasks of a stage have in common.
type Stage struct {
	ID     int
	Plan   []byte
	Inputs map[int]*shuffle.Sources // By the id of the stage that made them.
	Output commit.Staging
	Staged []commit.Staging // All of the driver's, for its workers to remove if it is killed.
}

// An Assignment asks for one attempt at one task.
type Assignment struct {
	Attempt   int64
	Partition int
	Revision  int64 // Names the Stage, which changes when an input moves. An executor asks for each revision once.
	Careful   bool
}

// An Outcome is how an attempt ended.
type Outcome struct {
	Err      *task.Error
	Result   []byte  // Its last block.
	Sizes    []int64 // Of a map output's partitions.
	Checksum uint64  // Of the map output.
	Files    []commit.File
	Counters map[string]int64
	Notes    []Note
	Kept     []Kept // What its executor holds now.
	Usage    Usage
}

// A Note is something that a task tells the driver beside its result.
type Note struct {
	Topic int
	Data  []byte
}

// Kept names a partition that an engine keeps under an id.
type Kept struct{ ID, Partition int }

// A Release frees what an executor holds for a stage or an engine's id.
type Release struct {
	ID      int
	Through int64 // The last attempt that it covers.
}

// An Executor runs tasks within a budget. It is given no more at once than it has slots.
type Executor struct {
	Budget *memory.Budget
	Store  *shuffle.Store
	engine Engine
	driver Driver

	mu     sync.Mutex
	stages map[int64]*Stage // A few recent ones, by revision.
}

// New returns an executor. dial connects to other workers.
func New(engine Engine, driver Driver, budget *memory.Budget, dial func(context.Context, string) (*cluster.Peer, error)) *Executor {
	return &Executor{Budget: budget, Store: shuffle.NewStore(budget, engine.Lend, dial), engine: engine, driver: driver, stages: map[int64]*Stage{}}
}

// Run runs one attempt to its end. The error is always nil: it is there for executors that are behind a connection.
func (e *Executor) Run(ctx context.Context, a Assignment) (Outcome, error) {
	t := &Task{
		Context:  &task.Context{Context: ctx, Attempt: a.Attempt, Partition: a.Partition, Files: e.driver, Careful: a.Careful},
		Memory:   e.Budget.Share(),
		executor: e,
	}
	defer t.Memory.Close()
	var outcome Outcome
	failure := t.Run(func() (err error) {
		if t.stage, err = e.stage(ctx, a); err != nil {
			return task.Retryable(err)
		}
		t.Output = t.stage.Output
		if err = e.engine.Run(t, t.stage.Plan); err == nil && t.output != nil {
			outcome.Sizes, outcome.Checksum, err = t.output.Finish()
		}
		return cmp.Or(err, ctx.Err())
	})
	if failure != nil {
		if t.output != nil {
			t.output.Free()
		}
		return Outcome{Err: failure, Usage: t.usage()}, nil
	}
	if t.output != nil {
		e.Store.Put(t.stage.ID, a.Attempt, t.output)
	}
	outcome.Result, outcome.Files, outcome.Counters, outcome.Notes, outcome.Kept = t.result, t.Written, t.Counters, t.notes, t.kept
	outcome.Usage = t.usage()
	return outcome, nil
}

func (e *Executor) stage(ctx context.Context, a Assignment) (*Stage, error) {
	const remembered = 16
	e.mu.Lock()
	stage := e.stages[a.Revision]
	e.mu.Unlock()
	if stage != nil {
		return stage, nil
	}
	stage, err := e.driver.Stage(ctx, a.Attempt)
	if err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.stages) >= remembered {
		clear(e.stages)
	}
	e.stages[a.Revision] = stage
	return stage, nil
}

// Release frees map outputs, or what the engine keeps.
func (e *Executor) Release(_ context.Context, r Release) error {
	e.Store.Release(r.ID, r.Through)
	e.engine.Forget(r.ID)
	return nil
}

// Close frees everything.
func (e *Executor) Close() {
	e.Store.Close()
	e.Budget.Close()
}
