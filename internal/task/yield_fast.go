package task

import (
	"runtime"
	"time"
)

var began = time.Now()

func clock() int64 { return int64(time.Since(began)) }

// Err returns why the attempt is no longer wanted, or nil. Loops ask between batches, so this is also where a task
// gives Go's collector its turn. With a task on every core, a collection that has a millisecond of work would wait ten
// to be scheduled, and until it ends, every store of a pointer is slow.
func (t *Context) Err() error {
	if now := clock(); now-t.yielded.Load() > int64(time.Millisecond) {
		t.yielded.Store(now)
		runtime.Gosched()
	}
	return t.Context.Err()
}
