// Package task is what surrounds one attempt at one task: its files, its counters, and the catching of its failures.
//
// A worker reads and writes files itself when it sees the very ones that the driver sees. Otherwise the bytes go
// through its connection to the driver, so workers need no shared disk.
package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"github.com/kindling/kindling/internal/commit"
	"github.com/kindling/kindling/internal/split"
)

// Files is how a task reaches input and output.
type Files interface {
	Open(ctx context.Context, file split.File) (split.Reader, error)
	Create(ctx context.Context, output commit.Staging, file commit.File) (io.WriteCloser, error)
}

// A Context is one attempt's view of the world. It ends when the attempt is no longer wanted.
type Context struct {
	context.Context
	Attempt   int64
	Partition int
	Files     Files
	Output    commit.Staging
	Careful   bool          // Hand over lines one at a time, so that a failure can be pinned on one.
	About     func() string // Names what a failure is about, in a task that reads no lines. It may be nil.

	Counters map[string]int64
	Written  []commit.File
	Traffic  Traffic

	failure  error
	open     []*outputFile
	position position
	yielded  atomic.Int64 // When it began, or last let other goroutines run.
}

// EngineCounter starts the name of each counter that is the engine's, not a job's.
const EngineCounter = "kindling."

// Count adds to a counter. Only the counters of attempts that commit are added up.
func (t *Context) Count(name string, n int64) {
	if t.Counters == nil {
		t.Counters = map[string]int64{}
	}
	t.Counters[name] += n
}

// Fail makes the attempt fail, whatever the code between here and [Context.Run] does with err, which it returns.
func (t *Context) Fail(err error) error {
	t.failure = cmp.Or(t.failure, err)
	return err
}

// Failure returns the error that the attempt has been made to fail with, if there is one.
func (t *Context) Failure() error { return t.failure }

// Run runs the attempt's work, and turns however that fails into an Error.
func (t *Context) Run(work func() error) *Error {
	t.yielded.Store(clock())
	done := make(chan error)
	go func() { // A goroutine of its own, since user code may end it.
		err := errors.New("the task called runtime.Goexit")
		defer func() {
			if value := recover(); value != nil {
				err = t.Panicked(value)
			}
			done <- err
		}()
		err = work()
	}()
	err := <-done
	for _, file := range t.open {
		_ = file.Close() // It calls Fail.
	}
	return classify(cmp.Or(t.failure, err))
}

// Open opens an input file.
func (t *Context) Open(file split.File) (split.Reader, error) {
	r, err := t.Files.Open(t, file)
	if err != nil {
		return nil, t.Fail(err)
	}
	return &countedReader{Reader: r, traffic: &t.Traffic}, nil
}

// Create creates a file that appears in the job's output under the given name, if this attempt commits.
func (t *Context) Create(name string) (io.WriteCloser, error) {
	file := commit.File{Attempt: t.Attempt, Serial: len(t.Written), Name: name}
	out := &outputFile{t: t, name: name}
	w, err := t.Files.Create(t, t.Output, file)
	if err != nil {
		return nil, out.check(err)
	}
	out.w, t.Written, t.open = w, append(t.Written, file), append(t.open, out)
	return out, nil
}

// PartName returns the usual name of a partition's file.
func PartName(partition int) string { return fmt.Sprintf("part-%05d", partition) }

// An outputFile fails its attempt if it cannot be written, even if nobody looks at the error.
type outputFile struct {
	t    *Context
	name string
	w    io.WriteCloser // Nil once closed.
}

func (f *outputFile) Write(p []byte) (int, error) {
	if f.w == nil {
		return 0, f.check(os.ErrClosed)
	}
	n, err := f.w.Write(p)
	f.t.Traffic.Written.Add(int64(n))
	return n, f.check(err)
}

func (f *outputFile) Close() error {
	if f.w == nil {
		return nil
	}
	defer func() { f.w = nil }()
	return f.check(f.w.Close())
}

func (f *outputFile) check(err error) error {
	if err == nil {
		return nil
	}
	return f.t.Fail(Retryable(fmt.Errorf("cannot write %s of %s: %w", f.name, f.t.Output.Describe(), err)))
}
