package scheduler

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kindling/kindling/internal/task"
)

// A script plays events one by one. Workers are numbered from 1, and have one slot.
type script struct {
	*testing.T
	s       *Scheduler
	now     time.Duration
	workers []WorkerID
}

func newScript(t *testing.T, workers int, stages ...Define) *script {
	sc := &script{T: t, s: New(DefaultPolicy(8 * time.Second))}
	for id := range WorkerID(workers) {
		sc.workers = append(sc.workers, id+1)
		sc.on(Join{id + 1, fmt.Sprint("w", id+1), 1, [3]string{fmt.Sprint("p", id+1), fmt.Sprint("h", id/2), fmt.Sprint("r", id/3)}, 0}, "")
	}
	for _, stage := range stages {
		sc.on(stage, "")
	}
	return sc
}

// on checks the commands that an event leads to. "#3 1.0@2" launches attempt 3, of stage 1's task 0, on worker 2.
func (sc *script) on(event Event, want string) {
	sc.Helper()
	var got []string
	for _, command := range sc.s.Step(sc.now, event) {
		switch c := command.(type) {
		case Launch:
			got = append(got, fmt.Sprintf("#%d %d.%d@%d", c.Attempt, c.Stage, c.Task, c.Worker))
		case Kill:
			got = append(got, fmt.Sprint("kill #", c.Attempt))
		case Commit:
			got = append(got, fmt.Sprint("commit #", c.Attempt))
		case Revoke:
			got = append(got, fmt.Sprint("revoke #", c.Attempt))
		case Drop:
			got = append(got, fmt.Sprint("drop ", c.Worker))
		case SetAside:
			got = append(got, fmt.Sprint("aside ", c.Worker))
		case JobDone:
			got = append(got, fmt.Sprint("done: ", c.Err))
		}
	}
	require.Equal(sc, want, strings.Join(got, ", "))
}

// at moves the clock, with a heartbeat from every worker.
func (sc *script) at(now time.Duration, want string) {
	sc.Helper()
	for _, id := range sc.workers {
		sc.s.workers[id].heard = now
	}
	sc.now = now
	sc.on(Tick{}, want)
}

var (
	twoMaps   = Define{Stage: 1, Name: "map", Tasks: 2, Shuffle: true}
	oneReduce = Define{Stage: 2, Name: "reduce", Tasks: 1, Parents: []StageID{1}}
	panicked  = &task.Error{Message: "panic", Class: task.Retry}
)

func TestStage6Step2AStageWaitsForItsParent(t *testing.T) {
	sc := newScript(t, 2, twoMaps, oneReduce, Define{Stage: 3, Tasks: 1, Parents: []StageID{1}})
	sc.on(Submit{1, 2}, "#1 1.0@1, #2 1.1@2")
	sc.on(Succeeded{Attempt: 1}, "commit #1")
	sc.on(Succeeded{Attempt: 2}, "commit #2, #3 2.0@1")
	sc.on(Succeeded{Attempt: 3}, "commit #3, done: <nil>")
	sc.on(Submit{2, 3}, "#4 3.0@2") // The shuffle is reused.
}

func TestStage6Step3ALostWorkerCostsOnlyItsOwnTasks(t *testing.T) {
	sc := newScript(t, 2, twoMaps, oneReduce)
	sc.on(Submit{1, 2}, "#1 1.0@1, #2 1.1@2")
	sc.on(Succeeded{Attempt: 1}, "commit #1")
	sc.on(Succeeded{Attempt: 2}, "commit #2, #3 2.0@1")
	sc.on(Leave{1, errors.New("reset")}, "drop 1, revoke #1, #4 1.0@2")
	sc.on(Succeeded{Attempt: 3}, "") // From beyond the grave.
	sc.on(Succeeded{Attempt: 4}, "commit #4, #5 2.0@2")
}

func TestSilenceIsDeathButALongTaskIsNot(t *testing.T) {
	sc := newScript(t, 2, twoMaps)
	sc.on(Submit{1, 1}, "#1 1.0@1, #2 1.1@2")
	sc.at(time.Hour, "")
	sc.workers = sc.workers[:1]
	sc.at(time.Hour+9*time.Second, "drop 2")
	sc.on(Heartbeat{2}, "")
	sc.on(Join{Worker: 3, Slots: 1}, "#3 1.1@3")
}

func TestFaultEveryWorkerIsGone(t *testing.T) {
	sc := newScript(t, 1, twoMaps)
	sc.on(Submit{1, 1}, "#1 1.0@1")
	sc.on(Leave{1, errors.New("reset")}, "drop 1")
	sc.workers = nil
	sc.at(12*time.Second, "")
	sc.at(14*time.Second, "done: every worker is gone, and none came back within 13s; the last was w1 (reset)")
}

func TestStage6Step5ASlowTaskGetsACopyAndOneOfThemCounts(t *testing.T) {
	sc := newScript(t, 2, twoMaps)
	sc.on(Submit{1, 1}, "#1 1.0@1, #2 1.1@2")
	sc.at(time.Second, "")
	sc.on(Succeeded{Attempt: 1}, "commit #1")
	sc.at(2*time.Second, "")
	sc.at(3*time.Second, "#3 1.1@1")
	sc.on(Succeeded{Attempt: 3}, "kill #2, commit #3, done: <nil>")
	sc.on(Succeeded{Attempt: 2}, "")
}

func TestStage6Step4ATaskGetsFourAttempts(t *testing.T) {
	sc := newScript(t, 2, Define{Stage: 1, Name: "map", Tasks: 1})
	sc.on(Submit{1, 1}, "#1 1.0@1")
	sc.on(Failed{1, panicked}, "#2 1.0@2")
	sc.on(Failed{2, panicked}, "#3 1.0@1")
	sc.on(Failed{3, panicked}, "#4 1.0@2")
	sc.on(Failed{4, panicked}, "done: map task 1 failed 4 times, last on w2: panic")
}

func TestStage6Step2JobsShareTheSlots(t *testing.T) {
	sc := newScript(t, 2, Define{Stage: 1, Tasks: 9}, Define{Stage: 2, Tasks: 9})
	sc.on(Submit{1, 1}, "#1 1.0@1, #2 1.1@2")
	sc.on(Submit{2, 2}, "")
	sc.on(Succeeded{Attempt: 1}, "commit #1, #3 2.0@1")
	sc.on(Cancel{1}, "kill #2, done: the job was cancelled")
}

func TestDelaySchedulingWidensFromProcessToNodeToRackToAny(t *testing.T) {
	sc := newScript(t, 4, Define{Stage: 1, Tasks: 4, Prefer: func(int) []string { return []string{"p1"} }})
	sc.on(Submit{1, 1}, "#1 1.0@1")
	sc.at(200*time.Millisecond, "")
	sc.at(300*time.Millisecond, "#2 1.1@2")
	sc.at(550*time.Millisecond, "#3 1.2@3")
	sc.at(800*time.Millisecond, "#4 1.3@4")
}

func TestAPlaceWithoutAWorkerIsNotWaitedFor(t *testing.T) {
	sc := newScript(t, 1, Define{Stage: 1, Tasks: 1, Prefer: func(int) []string { return []string{"elsewhere"} }})
	sc.on(Submit{1, 1}, "#1 1.0@1")
}
