//go:build !race

package memory

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"

	"github.com/kindling/kindling/internal/codec"
)

// preferHugePages asks Linux to back the heap with pages of 2 MiB rather than 4 KiB. A job then takes one fault where it
// took 512, and a lookup in a large hash table seldom misses in the processor's table of pages as well as in its cache.
//
// The advice holds for a range of addresses. So this takes a range from Go's allocator, without touching it, and gives it
// back to be the heap. That takes a few milliseconds, so it waits until a job has proved longer than that. A small budget
// cannot afford the rounding up.
func preferHugePages(budget int64) {
	if budget < 1<<30 {
		return
	}
	time.AfterFunc(100*time.Millisecond, func() { adviseHugePages(int(min(budget/2, 2<<30))) })
}

func adviseHugePages(size int) {
	_ = unix.Madvise(codec.Uncleared(size), unix.MADV_HUGEPAGE) // It is only advice.
	runtime.GC()
}
