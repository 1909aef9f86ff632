package scheduler

import (
	"container/heap"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/kindling/kindling/internal/task"
)

// A world plays the cluster around a real scheduler, with a clock of its own. All that happens follows from its seed.
type world struct {
	*rand.Rand
	scheduler *Scheduler
	judge     *judge
	now       time.Duration
	agenda    agenda
	machines  []*machine // By WorkerID.
	running   map[AttemptID]*execution
	events    int

	quick    StageID          // It has many tasks, most of which take no time.
	flaky    map[StageID]bool // Its tasks give another output each time.
	poisoned StageID          // Its first task always panics.
	hopeless bool             // Something has been arranged that may fail a job.
}

type machine struct {
	id                 WorkerID
	down, broken, slow bool
	heard              time.Duration // When it last sent a heartbeat.
	cutOffFrom         *machine
	outputs            map[AttemptID]bool
}

type execution struct {
	Run
	inputs []*execution
	sum    uint64
	over   bool
}

const simTimeout = 2 * time.Second

func newWorld(seed uint64) *world {
	w := &world{Rand: rand.New(rand.NewPCG(seed, 1)), scheduler: New(DefaultPolicy(simTimeout)), judge: newJudge(),
		running: map[AttemptID]*execution{}, flaky: map[StageID]bool{}}
	for range 1 + w.IntN(5) {
		w.join()
	}
	stages := 1 + w.IntN(5)
	w.quick = StageID(w.IntN(100))
	for id := range StageID(stages) {
		w.define(id+1, true)
	}
	for id := range JobID(1 + w.IntN(3)) {
		w.after(w.upTo(3*time.Second), func() { w.submit(id, StageID(stages+1)+StageID(id), stages) })
	}
	for range w.IntN(7) {
		w.after(w.upTo(6*time.Second), w.fault)
	}
	if w.IntN(20) == 0 {
		w.poisoned, w.hopeless = StageID(1+w.IntN(stages)), true
	}
	w.tick()
	return w
}

// play runs the history to its end, and returns the first broken rule.
func (w *world) play() error {
	for w.judge.err == nil && (w.now < 6*time.Second || len(w.judge.jobs) > 0) {
		if w.now > time.Hour || w.events > 200_000 {
			return errors.New("a job never ends")
		}
		next := heap.Pop(&w.agenda).(appointment)
		w.now = next.at
		next.do()
	}
	if w.judge.failure != nil && !w.hopeless && w.judge.err == nil {
		return fmt.Errorf("a job failed that could have finished: %w", w.judge.failure)
	}
	return w.judge.err
}

func (w *world) upTo(d time.Duration) time.Duration { return time.Duration(w.Int64N(int64(d))) }

func (w *world) after(d time.Duration, do func()) { heap.Push(&w.agenda, appointment{w.now + d, do}) }

func (w *world) tick() {
	for _, m := range w.machines {
		if !m.down {
			m.heard = w.now
			w.send(Heartbeat{m.id})
		}
	}
	w.send(Tick{})
	for _, m := range w.machines {
		if w.now-m.heard > simTimeout {
			w.judge.check(!w.judge.alive(m.id), "a silent worker is not given up", Drop{Worker: m.id})
		}
	}
	w.after(500*time.Millisecond, w.tick)
}

func (w *world) join() {
	m := &machine{id: WorkerID(len(w.machines)), heard: w.now, outputs: map[AttemptID]bool{}}
	w.machines = append(w.machines, m)
	w.send(Join{m.id, "worker", 1 + w.IntN(3), [3]string{fmt.Sprint("p", m.id), fmt.Sprint("h", m.id/2), ""}, w.IntN(4)})
}

func (w *world) define(id StageID, shuffle bool) {
	e := Define{Stage: id, Name: "stage", Tasks: 1 + w.IntN(6), Shuffle: shuffle}
	if id == w.quick {
		e.Tasks += 2 * longStage
	}
	for parent := StageID(1); parent < id; parent++ {
		if w.judge.stages[parent].Shuffle && w.scheduler.Knows(parent) && w.IntN(2) == 0 {
			e.Parents = append(e.Parents, parent)
		}
	}
	if n := w.IntN(12); n < 3 {
		e.Prefer = func(task int) []string { return []string{fmt.Sprint("p", task%(n+1))} }
	}
	w.flaky[id] = shuffle && w.IntN(4) == 0
	w.send(e)
}

func (w *world) submit(job JobID, stage StageID, shuffles int) {
	w.define(stage, false)
	w.send(Submit{job, stage})
	switch w.IntN(10) {
	case 0:
		w.after(w.upTo(2*time.Second), func() { w.send(Cancel{job}) })
	case 1:
		w.after(w.upTo(2*time.Second), func() { w.send(Release{StageID(1 + w.IntN(shuffles))}) })
	}
}

func (w *world) fault() {
	m := w.machines[w.IntN(len(w.machines))]
	switch w.IntN(9) {
	case 8: // It drains, and may run out of time.
		w.send(Drain{m.id})
		w.after(w.upTo(3*time.Second), w.join)
		w.after(w.upTo(10*time.Second), func() { w.lose(m) })
	case 0, 1: // It crashes, and its connection says so.
		w.lose(m)
		w.after(w.upTo(time.Second), func() { w.send(Leave{m.id, errors.New("reset")}) })
	case 2, 3: // It freezes, and only its silence tells.
		w.lose(m)
	case 4:
		m.slow = true
	case 5:
		clear(m.outputs)
	case 6:
		m.broken, w.hopeless = true, true
	default:
		m.cutOffFrom, w.hopeless = w.machines[w.IntN(len(w.machines))], true
	}
}

func (w *world) lose(m *machine) {
	if m.down = true; w.IntN(8) == 0 {
		w.hopeless = true
		return
	}
	w.after(w.upTo(3*time.Second), w.join)
}

// send gives the scheduler an event, shows the judge what comes of it, and obeys.
func (w *world) send(event Event) {
	w.events++
	w.judge.event(event)
	for _, command := range w.scheduler.Step(w.now, event) {
		w.judge.command(command, w.running)
		switch c := command.(type) {
		case Launch:
			w.launch(c.Run)
		case Kill:
			if x := w.running[c.Attempt]; w.IntN(2) == 0 { // Otherwise it does not notice, and runs to its end.
				w.after(w.upTo(100*time.Millisecond), func() { w.report(x, Failed{c.Attempt, &task.Error{Message: "cancelled"}}) })
			}
		}
	}
	w.judge.settled()
}

func (w *world) launch(run Run) {
	x := &execution{Run: run, inputs: w.judge.inputs(run.Stage)}
	w.running[run.Attempt] = x
	took := 10*time.Millisecond + w.upTo(600*time.Millisecond)
	if run.Stage == w.quick && w.IntN(100) > 0 {
		took /= 500
	}
	if w.judge.free[run.Worker] < w.judge.backlog[run.Worker] && w.IntN(4) == 0 {
		w.after(20*time.Millisecond, func() { w.report(x, Failed{x.Attempt, declined}) })
		return
	}
	if w.machines[run.Worker].slow {
		took *= 20
	}
	w.after(took, func() { w.report(x, w.outcome(x)) })
}

func (w *world) outcome(x *execution) Event {
	m := w.machines[x.Worker]
	if m.broken || x.Stage == w.poisoned && x.Task == 0 {
		return Failed{x.Attempt, &task.Error{Message: "panic", Class: task.Retry}}
	}
	for _, input := range x.inputs {
		source := w.machines[input.Worker]
		unreachable := source != m && (source.down || source == m.cutOffFrom)
		if unreachable || !source.outputs[input.Attempt] {
			return Failed{x.Attempt, &task.Error{Message: "fetch", Class: task.Rerun, Missing: int64(input.Attempt), Unreachable: unreachable}}
		}
		x.sum = x.sum*31 + input.sum
	}
	if w.flaky[x.Stage] {
		x.sum += w.Uint64()
	}
	m.outputs[x.Attempt] = true
	return Succeeded{x.Attempt, x.sum}
}

// report delivers the end of an attempt: at once, late, twice, or, from a machine that is down, long after or never.
func (w *world) report(x *execution, event Event) {
	if x.over {
		return
	}
	x.over = true
	delay := w.upTo(20 * time.Millisecond)
	if x.Stage == w.quick {
		delay /= 20
	}
	if w.machines[x.Worker].down {
		delay += 2*simTimeout + w.upTo(time.Minute)
	}
	w.after(delay, func() { w.send(event) })
	if w.IntN(8) == 0 {
		w.after(delay+w.upTo(2*time.Second), func() { w.send(event) })
	}
}

type appointment struct {
	at time.Duration
	do func()
}

type agenda []appointment

func (a agenda) Len() int           { return len(a) }
func (a agenda) Less(i, j int) bool { return a[i].at < a[j].at }
func (a agenda) Swap(i, j int)      { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(x any)        { *a = append(*a, x.(appointment)) }

func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}
