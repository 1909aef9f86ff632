package scheduler

import (
	"slices"
	"time"
)

// enqueue makes a task wait for a slot, if it should run and nothing is running it.
func (s *Scheduler) enqueue(t *taskState) {
	if !t.stage.runnable || t.queued || t.committed != nil || len(t.running) > 0 {
		return
	}
	t.queued = true
	if q := &t.stage.queue; len(t.failedOn) > 0 {
		q.choosy = append(q.choosy, t)
	} else {
		q.add(t, s.wishes(t))
	}
}

func (s *Scheduler) markIdle(w *worker) {
	if !w.idle && !w.dead && s.hasRoom(w) {
		w.idle, s.idle = true, append(s.idle, w)
	}
}

// assign gives tasks to free slots. A worker that gets one goes to the back of the line, which spreads them out.
func (s *Scheduler) assign() {
	for passed := 0; passed < len(s.idle) && slices.ContainsFunc(s.runnable, (*stage).hasQueued); {
		w := s.idle[0]
		s.idle, w.idle = s.idle[1:], false
		if t := s.choose(w); t != nil {
			s.launch(t, w)
			passed = 0
		} else if !w.dead {
			passed++
		}
		s.markIdle(w)
	}
}

func (st *stage) hasQueued() bool { return st.queue.waiting > 0 || len(st.queue.choosy) > 0 }

// choose takes a task for a worker from the stage that has the fewest running, so that stages and jobs share the slots.
func (s *Scheduler) choose(w *worker) *taskState {
	if !s.canUse(w) || !s.hasRoom(w) {
		return nil
	}
	slices.SortStableFunc(s.runnable, func(a, b *stage) int { return a.running - b.running })
	for _, st := range s.runnable {
		if t := s.takeChoosy(&st.queue, w); t != nil {
			return t
		}
		if t := s.takeNearest(st, w); t != nil {
			return t
		}
	}
	return nil
}

// takeChoosy takes a retry or a speculative copy that suits the worker.
func (s *Scheduler) takeChoosy(q *queue, w *worker) *taskState {
	q.choosy = slices.DeleteFunc(q.choosy, func(t *taskState) bool { return !t.queued || t.inLine })
	i := slices.IndexFunc(q.choosy, func(t *taskState) bool { return s.suits(t, w) })
	if i < 0 {
		return nil
	}
	t := q.choosy[i]
	q.choosy = slices.Delete(q.choosy, i, i+1)
	return t
}

// suits keeps a copy off the original's worker, and a retry off the workers on which it failed while there are others.
func (s *Scheduler) suits(t *taskState, w *worker) bool {
	if len(t.running) > 0 {
		return t.running[0].worker != w && !slices.Contains(t.failedOn, w)
	}
	untried := func(other *worker) bool { return s.canUse(other) && !slices.Contains(t.failedOn, other) }
	return untried(w) || !slices.ContainsFunc(s.living, untried)
}

// launch starts a new attempt of a task on a worker.
func (s *Scheduler) launch(t *taskState, w *worker) {
	s.lastAttempt++
	a := &attempt{id: s.lastAttempt, task: t, worker: w, started: s.now}
	s.emit(Launch{Run: a.run(), Speculative: len(t.running) > 0, LastChance: len(t.failedOn) == s.policy.Attempts-1})
	s.attempts[a.id], w.running, t.running, t.queued = a, append(w.running, a), append(t.running, a), false
	t.stage.running++
}

// speculate queues a copy of each task that has run twice as long as its stage's usual one, once the stage has no
// other work to give out.
func (s *Scheduler) speculate() {
	for _, w := range s.living {
		for _, a := range w.running {
			t, st := a.task, a.task.stage
			if a.killed || t.queued || len(t.running) > 1 || len(t.failedOn) > 0 || !st.runnable || st.Once || st.finished == 0 || st.queue.waiting > 0 {
				continue
			}
			if s.now-a.started > max(2*st.usualTime(), s.policy.SlowTask) {
				t.queued, st.queue.choosy = true, append(st.queue.choosy, t)
			}
		}
	}
}

func (st *stage) usualTime() time.Duration { return st.took / time.Duration(max(st.finished, 1)) }
