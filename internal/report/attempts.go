package report

import (
	"github.com/kindling/kindling/internal/driver"
	"github.com/kindling/kindling/internal/executor"
	"github.com/kindling/kindling/internal/scheduler"
	"github.com/kindling/kindling/internal/shuffle"
	"github.com/kindling/kindling/internal/task"
)

// An attempt holds a slot. Its state is Running, unless it has been killed and has not returned yet.
type attempt struct {
	Span
	stage  *stage
	worker *worker
	near   *int // The count of its stage's Locality that it is in.
}

func (a attempt) until(now Millis) Span {
	a.End = now
	return a.Span
}

func (r *Recorder) launch(c scheduler.Launch, of *driver.Stage) {
	s, w := r.defined[c.Stage], r.living[c.Worker]
	a := attempt{stage: s, worker: w, Span: Span{
		Executor: w.ID, Slot: w.takeSlot(), Task: c.Task + 1, Count: 1, Start: r.now(), State: Running,
		Speculative: c.Speculative, Retry: s.tried[c.Task] && !c.Speculative,
	}}
	var wishes []string
	if of.Prefer != nil {
		wishes = of.Prefer(c.Task)
	}
	a.near = r.nearness(&s.Locality, w, wishes)
	r.attempts[c.Attempt] = a
	a.count(+1)
}

// count adds an attempt to its stage's counts, or takes back one that has never started.
func (a attempt) count(n int) {
	s := a.stage
	s.Running, *a.near = s.Running+n, *a.near+n
	switch {
	case a.Speculative:
		s.Speculative += n
	case a.Retry:
		s.Retries += n
	default:
		s.tried[a.Task-1] = n > 0
	}
}

func (r *Recorder) kill(id scheduler.AttemptID) {
	a := r.attempts[id]
	r.end(&a, Killed, Attempts{Killed: 1})
	r.attempts[id] = a
}

// returned ends an attempt. One that has succeeded always commits, unless it has been killed or given up.
func (r *Recorder) returned(id scheduler.AttemptID, outcome *executor.Outcome) {
	a, known := r.release(id)
	if !known {
		return
	}
	if outcome.Err != nil && outcome.Err.Class == task.Declined {
		if a.State != Killed {
			a.count(-1)
		}
		return
	}
	a.worker.learn(outcome.Usage)
	switch {
	case a.State == Killed:
	case outcome.Err != nil:
		r.end(&a, Failed, Attempts{Failed: 1})
		a.stage.fail(Failure{a.Task, a.Executor, a.End, presentable(outcome.Err.Message, longText)})
	default:
		t := Task{Task: a.Task, Executor: a.Executor, Time: r.now() - a.Start, Rows: a.stage.addWork(outcome.Usage), Bytes: bytesOf(outcome)}
		r.end(&a, Done, Attempts{Committed: 1, Time: t.Time, Bytes: t.Bytes})
		a.stage.tasks.add(t)
	}
}

// release frees an attempt's slot.
func (r *Recorder) release(id scheduler.AttemptID) (a attempt, known bool) {
	if a, known = r.attempts[id]; known {
		delete(r.attempts, id)
		a.worker.freeSlot(a.Slot)
	}
	return a, known
}

// end puts an attempt on its stage's timeline, and counts it.
func (r *Recorder) end(a *attempt, state State, counts Attempts) {
	a.State, a.End = state, r.now()
	a.stage.Running--
	a.stage.timeline.add(a.Span)
	for _, sum := range [...]*Attempts{&a.stage.Attempts, &a.worker.Attempts, &r.totals.Attempts} {
		sum.add(counts)
	}
}

func (a *Attempts) add(b Attempts) {
	a.Committed, a.Failed, a.Lost, a.Killed, a.Time = a.Committed+b.Committed, a.Failed+b.Failed, a.Lost+b.Lost, a.Killed+b.Killed, a.Time+b.Time
	a.Input, a.Output, a.Spilled = a.Input+b.Input, a.Output+b.Output, a.Spilled+b.Spilled
	a.ShuffleRead, a.ShuffleWrite = a.ShuffleRead+b.ShuffleRead, a.ShuffleWrite+b.ShuffleWrite
}

func bytesOf(outcome *executor.Outcome) Bytes {
	u := &outcome.Usage
	b := Bytes{Input: u.Input, Output: u.Output, Spilled: u.Spilled, ShuffleRead: outcome.Counters[shuffle.BytesRead]}
	for _, size := range outcome.Sizes {
		b.ShuffleWrite += size
	}
	return b
}

// addWork adds what a task's operators have done, and returns the task's rows.
// A MapReduce task reports no operators: its rows are the lines that it has read.
func (s *stage) addWork(u executor.Usage) (rows int64) {
	if len(u.Operators) != len(s.Operators)+s.Omitted {
		s.Rows += u.Lines
		return u.Lines
	}
	for i := range s.Operators {
		sum, work := &s.Operators[i].Work, u.Operators[i]
		if i >= maxOperators/2 {
			work = u.Operators[i+s.Omitted]
		}
		sum.Computed, sum.Hits, sum.Rows = sum.Computed+work.Computed, sum.Hits+work.Hits, sum.Rows+work.Rows
	}
	for i, d := range s.caches {
		d.Computed, d.Hits = d.Computed+u.Operators[i].Computed, d.Hits+u.Operators[i].Hits
	}
	for _, i := range s.feeders {
		rows += u.Operators[i].Rows
	}
	s.Rows += rows
	return rows
}
