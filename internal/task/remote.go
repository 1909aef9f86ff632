package task

import (
	"context"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/kindling/kindling/internal/cluster"
	"github.com/kindling/kindling/internal/commit"
	"github.com/kindling/kindling/internal/split"
)

// Remote is a worker's side of [Files].
type Remote struct {
	Driver *cluster.Peer
	Direct func(split.File) (split.Reader, error) // Opens a file without the driver. Nil stands for the local disk.

	staged sync.Map // The commit.Staging folders that this worker has heard of.
}

// Open implements Files.
func (r *Remote) Open(ctx context.Context, file split.File) (split.Reader, error) {
	open := r.Direct
	if open == nil {
		open = split.File.Open
	}
	if direct, err := open(file); err == nil {
		return direct, nil
	}
	return file.Guard(remoteReader{ctx, r.Driver, file}), nil
}

type remoteReader struct {
	ctx    context.Context
	driver *cluster.Peer
	file   split.File
}

func (r remoteReader) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		data, err := readMethod.Call(r.ctx, r.driver, readRequest{r.file, offset + int64(n), len(p) - n})
		if err != nil {
			return n, err
		}
		if len(data) == 0 {
			return n, io.EOF
		}
		n += copy(p[n:], data)
	}
	return n, nil
}

func (remoteReader) Close() error { return nil }

// Create implements Files.
func (r *Remote) Create(ctx context.Context, staging commit.Staging, file commit.File) (io.WriteCloser, error) {
	switch {
	case !staging.Writable():
		return &remoteWriter{ctx, r.Driver, writeRequest{Output: staging, File: file}}, nil
	case !r.Driver.Nearby():
		return staging.Create(file)
	}
	return staging.CreateNear(file, func() error {
		_, err := adoptMethod.Call(ctx, r.Driver, adoptRequest{staging, file, hostname()})
		return err
	})
}

type remoteWriter struct {
	ctx     context.Context
	driver  *cluster.Peer
	request writeRequest
}

func (w *remoteWriter) Write(p []byte) (int, error) {
	for piece := range slices.Chunk(p, transferSize) {
		request := w.request
		request.Data = piece
		if _, err := writeMethod.Await(w.ctx, w.driver, request); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

func (w *remoteWriter) Close() error {
	w.request.Last = true
	_, err := writeMethod.Await(w.ctx, w.driver, w.request)
	return err
}

// Watch notes staging folders that the driver would leave behind if it were killed.
func (r *Remote) Watch(folders ...commit.Staging) {
	for _, staging := range folders {
		r.staged.Store(staging, true)
	}
}

// Sweep removes the watched folders, if the driver is dead. Call it when the connection has ended.
func (r *Remote) Sweep() {
	for staging := range r.staged.Range {
		// A dying process may close its sockets a moment before it gives up its locks.
		for try := 0; !staging.(commit.Staging).Sweep() && try < 10; try++ {
			time.Sleep(20 * time.Millisecond)
		}
	}
}
