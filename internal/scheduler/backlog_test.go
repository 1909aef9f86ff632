package scheduler

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kindling/kindling/internal/task"
)

var declined = &task.Error{Message: "declined", Class: task.Declined}

func withBacklog(t *testing.T, tasks int) *script {
	sc := newScript(t, 0, Define{Stage: 1, Tasks: tasks})
	sc.on(Join{Worker: 1, Slots: 1, Backlog: 2}, "")
	sc.on(Submit{1, 1}, "#1 1.0@1") // Nothing is known of its tasks yet.
	return sc
}

func TestQuickTasksAreSentAhead(t *testing.T) {
	sc := withBacklog(t, 100)
	sc.on(Succeeded{Attempt: 1}, "commit #1, #2 1.1@1, #3 1.2@1, #4 1.3@1")
	sc.on(Succeeded{Attempt: 2}, "commit #2, #5 1.4@1")
}

func TestSlowTasksAndShortStagesAreNotSentAhead(t *testing.T) {
	withBacklog(t, 10).on(Succeeded{Attempt: 1}, "commit #1, #2 1.1@1")

	sc := withBacklog(t, 100)
	sc.now = 10 * time.Millisecond
	sc.on(Succeeded{Attempt: 1}, "commit #1, #2 1.1@1")
}

func TestADeclinedTaskCostsNothingAndDoesNotReturnToTheSameQueue(t *testing.T) {
	sc := withBacklog(t, 100)
	sc.on(Succeeded{Attempt: 1}, "commit #1, #2 1.1@1, #3 1.2@1, #4 1.3@1")
	sc.now = 20 * time.Millisecond
	sc.on(Failed{3, declined}, "")
	sc.on(Failed{4, declined}, "")
	st := sc.s.stages[1]
	require.Equal(t, 98, st.queue.waiting)
	require.Empty(t, st.tasks[2].failedOn)
	require.Zero(t, st.tasks[2].setbacks)
}
