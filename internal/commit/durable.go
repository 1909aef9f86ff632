package commit

import (
	"context"
	"errors"
	"os"
	"sync"

	"golang.org/x/sync/semaphore"
)

type durableFile struct {
	file    *os.File
	finish  func(*os.File) error
	written int64
	started int64 // The disk has been asked to write the bytes before this.
}

func (f *durableFile) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	if f.written += int64(n); f.written-f.started >= 4<<20 { // So that syncing has little left to wait for.
		startWriting(f.file, f.started, f.written-f.started)
		f.started = f.written
	}
	return n, cause(err)
}

func (f *durableFile) Close() error { return cause(f.finish(f.file)) }

func syncAndClose(file *os.File) error { return errors.Join(file.Sync(), file.Close()) }

// mostSyncs bounds the files that are still open after their tasks have closed them.
const mostSyncs = 16

// syncs finishes files in the background, so that a core computes the next part while the disk takes the last.
type syncs struct {
	room   *semaphore.Weighted
	failed sync.Map // From File to error.
}

func (s *syncs) start(f File, finish func() error) {
	_ = s.room.Acquire(context.Background(), 1) // Only a context that ends can fail it.
	go func() {
		defer s.room.Release(1)
		if err := finish(); err != nil {
			s.failed.Store(f, err)
		}
	}()
}

// wait returns when every sync has ended, with the error of the first of the given files that has one.
func (s *syncs) wait(files []File) error {
	_ = s.room.Acquire(context.Background(), mostSyncs)
	defer s.room.Release(mostSyncs)
	for _, f := range files {
		if err, ok := s.failed.Load(f); ok {
			return err.(error)
		}
	}
	return nil
}
