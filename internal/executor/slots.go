package executor

import (
	"context"
	"time"

	"github.com/kindling/kindling/internal/task"
)

const (
	// Backlog is how many attempts may wait for each slot of an executor that is behind a connection.
	Backlog = 15

	// An attempt that waits this long is behind one that is not quick after all, and had better run elsewhere.
	longestWait = 20 * time.Millisecond
)

// A gate lets no more attempts run at once than its executor has slots.
type gate struct {
	*Executor
	taken chan struct{}
}

// Run runs an attempt as soon as a slot is free, or else declines it.
func (g *gate) Run(ctx context.Context, a Assignment) (Outcome, error) {
	if !g.enter() {
		return Outcome{Err: &task.Error{Message: "no slot has come free", Class: task.Declined}}, nil
	}
	defer func() { <-g.taken }()
	return g.Executor.Run(ctx, a)
}

// enter takes a slot. One that is free is never refused, however late this goroutine is to look.
func (g *gate) enter() bool {
	select {
	case g.taken <- struct{}{}:
		return true
	default:
	}
	select {
	case g.taken <- struct{}{}:
		return true
	case <-time.After(longestWait):
		return false
	}
}
