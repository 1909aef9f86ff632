package scheduler

import (
	"fmt"
	"slices"
	"time"

	"github.com/kindling/kindling/internal/task"
)

type attempt struct {
	id      AttemptID
	task    *taskState
	worker  *worker
	started time.Duration
	killed  bool // Whatever it reports is ignored.
}

func (a *attempt) run() Run { return Run{a.id, a.task.stage.Stage, a.task.index, a.worker.Worker} }

func (t *taskState) String() string { return fmt.Sprintf("%s task %d", t.stage.Name, t.index+1) }

// end frees an attempt's slot. It returns the attempt, or nil if news of it is stale.
func (s *Scheduler) end(id AttemptID) *attempt {
	a := s.attempts[id]
	if a == nil {
		return nil
	}
	delete(s.attempts, id)
	a.worker.running = without(a.worker.running, a)
	s.markIdle(a.worker)
	if a.killed {
		return nil
	}
	a.task.running = without(a.task.running, a)
	a.task.stage.running--
	return a
}

func (s *Scheduler) killAll(t *taskState) {
	for _, a := range t.running {
		a.killed = true
		t.stage.running--
		s.emit(Kill{a.run()})
	}
	t.running = nil
}

// The first attempt to succeed commits, and any other is killed.
func (e Succeeded) applyTo(s *Scheduler) {
	a := s.end(e.Attempt)
	if a == nil {
		return
	}
	t, st := a.task, a.task.stage
	s.killAll(t)
	s.blame(t, a.worker)
	if t.summed && t.checksum != e.Checksum {
		s.rerunReaders(st)
	}
	t.committed, t.queued, t.summed, t.checksum = a, false, true, e.Checksum
	st.finished, st.took = st.finished+1, st.took+s.now-a.started
	s.emit(Commit{a.run(), s.now - a.started})
	s.changeMissing(st, -1)
}

// rerunReaders undoes every task that has read a stage, when an output of that stage has come out differently the
// second time. Otherwise some readers would have seen one version and some the other, and rows would be lost or doubled.
func (s *Scheduler) rerunReaders(st *stage) {
	for _, child := range st.children {
		for i := range child.tasks {
			s.killAll(&child.tasks[i])
			s.revoke(&child.tasks[i])
		}
	}
}

// revoke makes a task missing again.
func (s *Scheduler) revoke(t *taskState) {
	if t.committed == nil {
		return
	}
	s.emit(Revoke{t.committed.run()})
	t.committed = nil
	s.changeMissing(t.stage, +1)
	s.enqueue(t)
}

// What a failure leads to depends on its class: the end of the job, another attempt, or a rerun of a parent's task.
func (e Failed) applyTo(s *Scheduler) {
	a := s.end(e.Attempt)
	if a == nil {
		return
	}
	t := a.task
	switch e.Err.Class {
	case task.Stop:
		s.failJobs(t.stage, e.Err)
	case task.Retry:
		if t.failedOn = append(t.failedOn, a.worker); len(t.failedOn) >= s.policy.Attempts {
			s.failJobs(t.stage, fmt.Errorf("%v failed %d times, last on %s: %w", t, len(t.failedOn), a.worker.Name, e.Err))
			return
		}
		s.emit(Retry{a.run(), e.Err})
	case task.Rerun:
		s.emit(Retry{a.run(), e.Err})
		s.fetchFailed(a, e.Err)
	case task.Declined: // Nothing has gone wrong.
	}
	s.enqueue(t)
}

// fetchFailed revokes the output that an attempt could not read, so that its task runs again first.
func (s *Scheduler) fetchFailed(reader *attempt, err *task.Error) {
	for _, parent := range reader.task.stage.parents {
		i := slices.IndexFunc(parent.tasks, func(t taskState) bool { return t.committed != nil && t.committed.id == AttemptID(err.Missing) })
		if i < 0 {
			continue // If it is in no parent, it has been revoked already.
		}
		source := parent.tasks[i].committed.worker
		s.revoke(&parent.tasks[i])
		if s.complain(source); err.Unreachable || source.complaints >= tolerance {
			s.revokeOutputs(source) // Finding them missing one by one would use up the reader's setbacks.
		}
		s.setBack(reader.task, fmt.Errorf("%s %w", reader.worker.Name, err))
		return
	}
}

// setBack counts a loss that is no fault of the task's, as far as anyone can tell. Past the limit it may well be.
func (s *Scheduler) setBack(t *taskState, reason error) {
	if t.setbacks++; t.setbacks >= s.policy.Setbacks {
		s.failJobs(t.stage, fmt.Errorf("%v was given up after %d setbacks; the last: %w", t, t.setbacks, reason))
	}
}
