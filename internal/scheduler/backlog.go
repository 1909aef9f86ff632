package scheduler

import (
	"slices"
	"time"
)

// A task that takes microseconds leaves its slot empty for far longer, while its result travels to the driver and the
// next task travels back. So in a long stage of such tasks, a worker is sent some ahead of time, and they wait there.
//
// The guess can be wrong: the next task may be the one that takes a minute. The worker then declines those behind it,
// which have not started, and they go to other workers.
const (
	quickTask = 5 * time.Millisecond // From its launch to the news of its end.
	longStage = 64                   // Tasks that are still waiting.
)

// hasRoom reports whether a worker can take another attempt: in a free slot, or behind attempts that are about to end.
func (s *Scheduler) hasRoom(w *worker) bool {
	return len(w.running) < w.Slots || len(w.running) < w.Slots+w.Backlog && !slices.ContainsFunc(w.running, s.mayLast)
}

func (s *Scheduler) mayLast(a *attempt) bool {
	st := a.task.stage
	return st.finished == 0 || st.queue.waiting < longStage || max(st.usualTime(), s.now-a.started) > quickTask
}
