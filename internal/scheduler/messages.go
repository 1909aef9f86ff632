package scheduler

import (
	"time"

	"github.com/kindling/kindling/internal/task"
)

// Ids are chosen by the caller, except for attempts. None is used twice.
type (
	// A WorkerID names one life of a worker: one that returns joins under a new id, and its old id stays dead.
	WorkerID int
	// A StageID names a set of like tasks.
	StageID int
	// A JobID names a request to complete a stage.
	JobID int
	// An AttemptID names one run of one task. They count up from 1.
	AttemptID int64
)

// An Event is something that has happened. The scheduler takes events in any order, late or more than once.
type Event interface{ applyTo(s *Scheduler) }

// Define adds a stage, whose parents must be known.
type Define struct {
	Stage   StageID
	Name    string // What its tasks are called in messages: "map", "stage 3".
	Tasks   int
	Parents []StageID // Each task reads the output of every task of these.

	Shuffle bool // Outputs stay on the workers that made them, and are lost with them.
	Once    bool // Tasks have side effects, so no speculative copy is run.

	// Prefer returns the places, as in Join, where a task would best run. It may be nil.
	Prefer func(task int) []string
}

// Submit starts a job, which is done when every task of its stage is.
type Submit struct {
	Job   JobID
	Stage StageID
}

// Cancel gives a job up.
type Cancel struct{ Job JobID }

// Release says that nobody will ask for a stage again without defining it again. It is dropped once no job needs it.
type Release struct{ Stage StageID }

// Join adds a worker.
type Join struct {
	Worker WorkerID
	Name   string
	Slots  int
	Places [3]string // Its process, host and rack. An empty one is left out.

	Backlog int // How many attempts may wait there for a slot.
}

// Heartbeat says that a worker is alive.
type Heartbeat struct{ Worker WorkerID }

// Leave says that a worker's connection has ended.
type Leave struct {
	Worker WorkerID
	Reason error
}

// Succeeded ends an attempt.
type Succeeded struct {
	Attempt  AttemptID
	Checksum uint64 // Of its map output.
}

// Failed ends an attempt.
type Failed struct {
	Attempt AttemptID
	Err     *task.Error
}

// Tick lets time pass.
type Tick struct{}

// A Command is something that the caller must do, or may want to tell.
type Command interface{ command() }

// A Run describes an attempt.
type Run struct {
	Attempt AttemptID
	Stage   StageID
	Task    int
	Worker  WorkerID
}

// Launch starts an attempt.
type Launch struct {
	Run
	Speculative bool
	LastChance  bool // If it fails, so does the job.
}

// Kill stops an attempt. Its slot stays taken until it has ended.
type Kill struct{ Run }

// Commit says that an attempt's output is the one that counts.
type Commit struct {
	Run
	Took time.Duration
}

// Revoke says that a committed attempt no longer counts: its output is lost, or its input has changed.
type Revoke struct{ Run }

// Retry says that an attempt has failed, and that its task will be tried again.
type Retry struct {
	Run
	Err error
}

// Drop gives a worker up. The caller closes its connection.
type Drop struct {
	Worker WorkerID
	Reason error
	Lost   []Run // The attempts that were running there, and the committed ones whose output is needed and gone.
}

// SetAside says that a worker gets no tasks for a while.
type SetAside struct {
	Worker WorkerID
	Reason string
}

// StageStarted says that a stage's inputs are all there, and that its missing tasks can run.
type StageStarted struct {
	Stage   StageID
	Missing int
}

// StageDone says that every task of a stage has committed.
type StageDone struct{ Stage StageID }

// Free says that the outputs of a released stage, up to an attempt, can go. If Forgotten, so has its definition.
type Free struct {
	Stage     StageID
	Through   AttemptID
	Forgotten bool
}

// JobDone ends a job. Err is nil if it succeeded.
type JobDone struct {
	Job JobID
	Err error
}

func (Launch) command()       {}
func (Kill) command()         {}
func (Commit) command()       {}
func (Revoke) command()       {}
func (Retry) command()        {}
func (Drop) command()         {}
func (SetAside) command()     {}
func (StageStarted) command() {}
func (StageDone) command()    {}
func (Free) command()         {}
func (JobDone) command()      {}
