// Package scheduler decides which task runs where, and what to do when something fails.
//
// It is a state machine with no I/O, goroutines or clock: [Scheduler.Step] takes the time and an event, and returns
// commands. So a test can play any history of failures in microseconds, and the whole policy is in this package:
//
//	stages.go    which stages are needed, and which of those can run
//	assign.go    which task a free slot gets
//	backlog.go   when tasks are sent before a slot is free
//	attempts.go  what a success or a failure leads to
//	workers.go   heartbeats, lost workers, bad workers
//	drain.go     workers that ask to leave
//
// Three things always hold. At most one attempt of a task counts at a time. No task starts unless every output that
// it reads is committed on a living worker. Every job ends, since each kind of setback is counted against a limit.
package scheduler

import (
	"slices"
	"time"
)

// A Policy holds the scheduler's limits.
type Policy struct {
	Attempts     int           // How often a task may fail by itself.
	Setbacks     int           // How often it may lose its worker or an input.
	Timeout      time.Duration // The silence after which a worker is given up.
	Patience     time.Duration // How long jobs wait when there is no worker.
	AsideTime    time.Duration // How long a bad worker is set aside.
	Speculate    bool
	SlowTask     time.Duration // No task that has run for less is slow.
	LocalityWait time.Duration // The longest that a slot idles so that a task can run near its data.
}

// DefaultPolicy returns the limits for workers that are given up after the given silence.
func DefaultPolicy(timeout time.Duration) Policy {
	return Policy{Attempts: 4, Setbacks: 12, Timeout: timeout, Patience: timeout + 5*time.Second, AsideTime: time.Minute,
		Speculate: true, SlowTask: time.Second, LocalityWait: 3 * time.Second}
}

// A Scheduler holds the state of all of one driver's jobs. It is not safe for concurrent use.
type Scheduler struct {
	policy Policy
	now    time.Duration
	out    []Command

	jobs     []Submit
	stages   map[StageID]*stage
	runnable []*stage // Those that are needed and have their inputs, oldest first.
	released []*stage // Those to look at for freeing, at the end of this step.

	workers  map[WorkerID]*worker
	living   []*worker     // In the order in which they joined.
	idle     []*worker     // Those with a free slot, in the order in which they get a task. It may hold dead ones.
	draining []*worker     // The living ones that have asked to leave.
	usable   int           // The living workers that are not set aside.
	lonely   time.Duration // Since when jobs have had no worker.
	lastLoss error

	attempts    map[AttemptID]*attempt // Those that hold a slot.
	lastAttempt AttemptID
}

// New returns a scheduler with no workers or stages.
func New(policy Policy) *Scheduler {
	return &Scheduler{policy: policy, stages: map[StageID]*stage{}, workers: map[WorkerID]*worker{}, attempts: map[AttemptID]*attempt{}}
}

// Step applies an event that happened at the given time, and returns what to do, in order.
// The slice is valid until the next step.
func (s *Scheduler) Step(now time.Duration, event Event) []Command {
	s.now, s.out = now, s.out[:0]
	if len(s.living) > len(s.draining) || len(s.attempts) > 0 || len(s.jobs) == 0 {
		s.lonely = now
	}
	event.applyTo(s)
	s.freeReleased()
	s.assign()
	return s.out
}

// Knows reports whether a stage is defined.
func (s *Scheduler) Knows(id StageID) bool { return s.stages[id] != nil }

// Needed reports whether a job waits for a stage.
func (s *Scheduler) Needed(id StageID) bool { return s.Knows(id) && s.stages[id].needed }

// Runnable reports whether a stage is needed, and has its inputs.
func (s *Scheduler) Runnable(id StageID) bool { return s.Knows(id) && s.stages[id].runnable }

func (s *Scheduler) emit(c Command) { s.out = append(s.out, c) }

func (Tick) applyTo(s *Scheduler) {
	s.checkWorkers()
	s.dropDrained()
	if s.policy.Speculate {
		s.speculate()
	}
}

func without[T comparable](list []T, item T) []T {
	if i := slices.Index(list, item); i >= 0 {
		return slices.Delete(list, i, i+1)
	}
	return list
}
