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
	select {
	case g.taken <- struct{}{}:
		defer func() { <-g.taken }()
		return g.Executor.Run(ctx, a)
	case <-time.After(longestWait):
		return Outcome{Err: &task.Error{Message: "no slot has come free", Class: task.Declined}}, nil
	}
}
