package driver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/kindling/kindling/internal/cluster"
	"github.com/kindling/kindling/internal/executor"
	"github.com/kindling/kindling/internal/memory"
	"github.com/kindling/kindling/internal/scheduler"
	"github.com/kindling/kindling/internal/scratch"
	"github.com/kindling/kindling/internal/wire"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A rig is a driver and workers in one process, on real sockets. Its job deals numbers out to reducers, which send
// them to the driver.
type rig struct {
	*testing.T
	maps, reducers, numbers int
	memory                  int64
	policy                  scheduler.Policy
	mapper                  func(t *executor.Task) (shift int)
	reducer                 func(t *executor.Task, fetch func() error) error
	worker                  func(i int, s *executor.Server)

	mu       sync.Mutex
	commands []scheduler.Command
}

func newRig(t *testing.T) *rig {
	return &rig{T: t, maps: 6, reducers: 4, numbers: 500, memory: 64 << 20, policy: scheduler.DefaultPolicy(time.Minute)}
}

func (*rig) Forget(int)                         {}
func (*rig) Lend(string) ([]memory.Block, bool) { return nil, false }

func (r *rig) Run(t *executor.Task, plan []byte) error {
	if string(plan) == "map" {
		out, shift := t.MapOutput(r.reducers), 0
		if r.mapper != nil {
			shift = r.mapper(t)
		}
		for n := t.Partition * r.numbers; n < (t.Partition+1)*r.numbers; n++ {
			if err := out.Append((n+shift)%r.reducers, fmt.Appendf(nil, "%07d ", n)); err != nil {
				return err
			}
		}
		return nil
	}
	fetch := func() error { return t.Fetch(1, t.Partition, t.Send) }
	if r.reducer != nil {
		return r.reducer(t, fetch)
	}
	return fetch()
}

// run runs the job on new workers, and checks that every number has come once.
func (r *rig) run(workers int) (result string, err error) {
	secret, err := cluster.NewSecret("a secret for this one test alone")
	require.NoError(r, err)
	network := cluster.Network{Secret: secret, Protocol: executor.Protocol}
	ctx, cancel := context.WithCancel(r.Context())
	var serving sync.WaitGroup
	defer serving.Wait()
	defer cancel()
	var addresses []string
	for i := range workers {
		listener, err := wire.Listen("0")
		require.NoError(r, err)
		server := executor.Server{Network: network, Slots: 1, Engine: func(string) (executor.Engine, error) { return r, nil }}
		if r.worker != nil {
			r.worker(i, &server)
		}
		addresses = append(addresses, listener.Addr().String())
		serving.Go(func() { server.Serve(ctx, listener) })
	}

	d := New(Config{Policy: r.policy, Budget: memory.NewBudget(1<<30, 1), Observe: func(_ View, c scheduler.Command) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.commands = append(r.commands, c)
	}})
	defer d.Close()
	maps := &Stage{ID: d.NewID(), Name: "map", Tasks: r.maps, Shuffle: true, Plan: []byte("map")}
	reduce := &Stage{ID: d.NewID(), Name: "reduce", Tasks: r.reducers, Parents: []*Stage{maps}, Plan: []byte("reduce")}
	client := executor.Client{Network: network, Timeout: time.Minute, Settings: executor.Settings{Memory: r.memory}}
	require.NoError(r, d.Connect(ctx, client, Fixed(addresses), func(err error) { r.Error(err) }))
	var all strings.Builder
	if _, err := d.Run(ctx, Job{Stage: reduce, Each: func(_ int, block []byte) error { _, err := all.Write(block); return err }}); err != nil {
		return "", err
	}
	numbers := slices.Sorted(strings.FieldsSeq(all.String()))
	require.Len(r, numbers, r.maps*r.numbers)
	require.Len(r, slices.Compact(numbers), r.maps*r.numbers)
	return all.String(), nil
}

func (r *rig) succeeds(workers int) string {
	result, err := r.run(workers)
	require.NoError(r, err)
	return result
}

func seen[C scheduler.Command](r *rig) (found []C) {
	for _, command := range r.commands {
		if c, ok := command.(C); ok {
			found = append(found, c)
		}
	}
	return found
}

// faultyFile is a scratch file that fails in the given ways.
type faultyFile struct {
	*os.File
	write error
	read  func(data []byte) error
}

func (f faultyFile) WriteAt(p []byte, at int64) (int, error) {
	if f.write != nil {
		return 0, f.write
	}
	return f.File.WriteAt(p, at)
}

func (f faultyFile) ReadAt(p []byte, at int64) (int, error) {
	n, err := f.File.ReadAt(p, at)
	return n, errors.Join(err, f.read(p))
}

func (f faultyFile) install(s *executor.Server) {
	s.Budget = func(total int64, slots int) *memory.Budget {
		budget := memory.NewBudget(total, slots)
		budget.UseFile(func() (_ memory.File, err error) {
			file := f
			file.File, err = scratch.File()
			return file, err
		})
		return budget
	}
}

func TestFaultATaskIsRerun(t *testing.T) {
	want := newRig(t).succeeds(1)
	r := newRig(t)
	var panics atomic.Int32
	r.memory, r.reducer = 1<<10, func(_ *executor.Task, fetch func() error) error {
		if err := fetch(); err != nil || panics.Add(1) > 3 {
			return err
		}
		panic("after sending everything")
	}
	require.Equal(t, want, r.succeeds(3))
	require.Len(t, seen[scheduler.Retry](r), 3)
}

func TestFaultTwoWorkersCannotReachEachOther(t *testing.T) {
	r := newRig(t)
	r.worker = func(_ int, s *executor.Server) {
		s.Network.Connect = func(context.Context, string, time.Duration) (net.Conn, error) { return nil, syscall.EHOSTUNREACH }
	}
	r.succeeds(2)
	require.Regexp(t, `cannot fetch map output from worker-\d: no route to host`, seen[scheduler.Retry](r)[0].Err)
	require.Len(t, seen[scheduler.SetAside](r), 1)
}

func TestFaultOneWorkerFailsEveryTask(t *testing.T) {
	r := newRig(t)
	r.maps, r.memory, r.worker = 40, 1<<10, func(i int, s *executor.Server) {
		if i == 0 {
			faultyFile{write: syscall.ENOSPC}.install(s)
		}
	}
	r.succeeds(2)
	require.Len(t, seen[scheduler.SetAside](r), 1)
}

func TestFaultTheScratchDiskFills(t *testing.T) {
	r := newRig(t)
	r.memory, r.worker = 1<<10, func(_ int, s *executor.Server) { faultyFile{write: syscall.ENOSPC}.install(s) }
	_, err := r.run(2)
	require.Regexp(t, `map task \d failed 4 times, last on worker-\d: spilling to disk: no space left`, err)
}

// damageOnce returns workers on which the third read of a spill goes wrong.
func damageOnce(damage func([]byte) error) func(int, *executor.Server) {
	var reads atomic.Int32
	return func(_ int, s *executor.Server) {
		faultyFile{read: func(data []byte) error {
			if reads.Add(1) == 20 {
				return damage(data)
			}
			return nil
		}}.install(s)
	}
}

func flipABit(data []byte) error { data[0] ^= 1; return nil }

func TestFaultAShuffleBlockIsCutShortOrHasAFlippedBit(t *testing.T) {
	want := newRig(t).succeeds(1)
	for _, damage := range []func([]byte) error{flipABit, func([]byte) error { return io.EOF }} {
		r := newRig(t)
		r.memory, r.worker = 1<<10, damageOnce(damage)
		require.Equal(t, want, r.succeeds(2))
		require.Len(t, seen[scheduler.Commit](r), r.maps+r.reducers+1, "one map task runs again, and nothing else")
	}
}

func TestFaultUserCodeRecoversFromAPanicOrStopsEarly(t *testing.T) {
	r := newRig(t)
	r.memory, r.worker = 1<<10, damageOnce(flipABit)
	r.reducer = func(_ *executor.Task, fetch func() error) error {
		defer func() { _ = recover() }()
		panic(fetch())
	}
	r.succeeds(2)
	require.ErrorContains(t, seen[scheduler.Retry](r)[0].Err, "checksum")
}

func TestFaultUserCodeIsNotDeterministic(t *testing.T) {
	r := newRig(t)
	var runs atomic.Int32
	r.memory, r.worker = 1<<10, damageOnce(flipABit)
	r.mapper = func(*executor.Task) int { return int(runs.Add(1)-1) / r.maps }
	r.succeeds(1)
	require.Greater(t, len(seen[scheduler.Revoke](r)), 1+r.reducers, "reducers that had finished run again")
}

func TestFaultThereAreAThousandByAThousandPartitions(t *testing.T) {
	r := newRig(t)
	r.maps, r.reducers, r.numbers, r.memory = 1000, 1000, 20, 1<<20
	r.succeeds(1)
}

func TestTasksThatWaitBehindASlowOneGoElsewhere(t *testing.T) {
	r := newRig(t)
	r.maps, r.numbers, r.policy.Speculate = 600, 1, false // Copies would rescue them too.
	var started, running, most atomic.Int64
	allStarted := make(chan struct{})
	r.mapper = func(t *executor.Task) int {
		defer running.Add(-1)
		if n := running.Add(1); n > 2 {
			most.Store(n)
		}
		if started.Add(1) == int64(r.maps) {
			close(allStarted)
		}
		if t.Partition == 300 {
			<-allStarted
		}
		return 0
	}
	r.succeeds(2)
	require.Zero(t, most.Load(), "no more tasks run at once than there are slots")
	require.Empty(t, seen[scheduler.Retry](r))
}
