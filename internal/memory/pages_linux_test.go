//go:build !race

package memory

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

var garbage []byte

// Go clears the whole of a new slice if any of its pages has been used before.
func TestAskingForHugePagesTouchesNoMemory(t *testing.T) {
	peakKiB := func() int64 {
		var usage unix.Rusage
		require.NoError(t, unix.Getrusage(unix.RUSAGE_SELF, &usage))
		return usage.Maxrss
	}
	garbage = make([]byte, 32<<20)
	garbage = nil
	runtime.GC()
	before := peakKiB()
	adviseHugePages(1 << 30)
	require.Less(t, peakKiB()-before, int64(100<<10))
}
