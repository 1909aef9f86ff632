package scheduler

import (
	"errors"
	"fmt"
	"slices"
)

// A judge keeps its own books from the events and commands alone, and holds the scheduler to its rules.
type judge struct {
	stages    map[StageID]Define
	committed map[StageID][]*execution
	jobs      map[JobID]StageID
	free      map[WorkerID]int // The slots of each worker that has not been dropped.
	backlog   map[WorkerID]int // How many of those are places to wait.
	draining  []WorkerID
	holding   map[AttemptID]Run
	mayCommit map[AttemptID]bool // It has been launched, and neither killed nor failed.
	current   Event

	err     error // The first broken rule.
	failure error // Of a job.
}

func newJudge() *judge {
	return &judge{stages: map[StageID]Define{}, committed: map[StageID][]*execution{}, jobs: map[JobID]StageID{},
		free: map[WorkerID]int{}, backlog: map[WorkerID]int{}, holding: map[AttemptID]Run{}, mayCommit: map[AttemptID]bool{}}
}

func (j *judge) check(ok bool, rule string, about Command) {
	if !ok && j.err == nil {
		j.err = fmt.Errorf("%s: %T%+[2]v after %T%+[3]v", rule, about, j.current)
	}
}

func (j *judge) event(event Event) {
	switch j.current = event; e := event.(type) {
	case Define:
		j.stages[e.Stage], j.committed[e.Stage] = e, make([]*execution, e.Tasks)
	case Submit:
		j.jobs[e.Job] = e.Stage
	case Join:
		j.free[e.Worker], j.backlog[e.Worker] = e.Slots+e.Backlog, e.Backlog
	case Drain:
		j.draining = append(j.draining, e.Worker)
	case Succeeded:
		j.vacate(e.Attempt)
	case Failed:
		j.vacate(e.Attempt)
	}
}

func (j *judge) vacate(id AttemptID) {
	if run, ok := j.holding[id]; ok && j.alive(run.Worker) {
		j.free[run.Worker]++
	}
	delete(j.holding, id)
}

func (j *judge) alive(id WorkerID) bool {
	_, ok := j.free[id]
	return ok
}

// mayQueue reports whether all that a worker holds is of long stages, so that more may wait there.
func (j *judge) mayQueue(id WorkerID) bool {
	for _, run := range j.holding {
		if run.Worker == id && j.stages[run.Stage].Tasks < longStage {
			return false
		}
	}
	return j.free[id] > 0
}

func (j *judge) inputs(stage StageID) (inputs []*execution) {
	for _, parent := range j.stages[stage].Parents {
		inputs = append(inputs, j.committed[parent]...)
	}
	return inputs
}

func (j *judge) command(command Command, executions map[AttemptID]*execution) {
	switch c := command.(type) {
	case Launch:
		j.check(j.free[c.Worker] > j.backlog[c.Worker] || j.mayQueue(c.Worker), "a task starts where no slot is free", c)
		j.check(j.committed[c.Stage][c.Task] == nil, "a task starts that is done", c)
		j.check(!slices.Contains(j.draining, c.Worker), "a task starts on a draining worker", c)
		j.check(len(j.jobs) > 0, "a task starts that no job needs", c)
		for _, input := range j.inputs(c.Stage) {
			j.check(input != nil && j.alive(input.Worker), "a task starts without its inputs", c)
		}
		j.free[c.Worker]--
		j.holding[c.Attempt], j.mayCommit[c.Attempt] = c.Run, true
	case Kill:
		delete(j.mayCommit, c.Attempt)
	case Commit:
		succeeded, _ := j.current.(Succeeded)
		j.check(j.committed[c.Stage][c.Task] == nil, "two attempts commit for one task", c)
		j.check(succeeded.Attempt == c.Attempt && j.mayCommit[c.Attempt] && j.alive(c.Worker), "an attempt commits that may not", c)
		j.committed[c.Stage][c.Task] = executions[c.Attempt]
		delete(j.mayCommit, c.Attempt)
	case Revoke:
		j.check(j.committed[c.Stage][c.Task] == executions[c.Attempt], "an attempt is revoked that has not committed", c)
		j.committed[c.Stage][c.Task] = nil
	case Drop:
		j.check(!errors.Is(c.Reason, ErrDrained) || len(c.Lost) == 0, "draining loses work", c)
		delete(j.free, c.Worker)
	case JobDone:
		j.jobDone(c)
	}
}

func (j *judge) jobDone(c JobDone) {
	stage, ok := j.jobs[c.Job]
	j.check(ok, "a job ends twice", c)
	if delete(j.jobs, c.Job); c.Err == nil {
		j.check(!slices.Contains(j.committed[stage], nil), "a job succeeds with a task missing", c)
	} else if !errors.Is(c.Err, ErrCancelled) {
		j.failure = c.Err
	}
}

// settled checks, after each step, that no committed task has read another version of an output than the one that
// counts now.
func (j *judge) settled() {
	if _, committing := j.current.(Succeeded); !committing {
		return
	}
	for _, tasks := range j.committed {
		for _, x := range tasks {
			for i := 0; x != nil && i < len(x.inputs); i++ {
				read := x.inputs[i]
				if now := j.committed[read.Stage][read.Task]; now != nil && now.sum != read.sum {
					j.check(false, "a task has read a version that has been replaced", Commit{Run: x.Run})
				}
			}
		}
	}
}
