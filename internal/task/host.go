package task

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/kindling/kindling/internal/cluster"
	"github.com/kindling/kindling/internal/commit"
	"github.com/kindling/kindling/internal/split"
)

// An Opener opens input files.
type Opener interface {
	Open(split.File) (split.Reader, error)
}

// An Output takes the files of a job's attempts.
type Output interface {
	// Staging names the output. A worker that finds a folder of this name writes there itself.
	Staging() commit.Staging
	// Create creates an attempt's file, on the driver.
	Create(ctx context.Context, file commit.File) (io.WriteCloser, error)
}

// A Host is the driver's side of [Files]. It reaches the inputs and outputs of the driver's jobs, and no others.
type Host struct {
	Inputs  Opener
	outputs sync.Map // From commit.Staging to Output.
}

// Offer lets tasks write to an output, until withdraw is called.
func (h *Host) Offer(output Output) (withdraw func()) {
	h.outputs.Store(output.Staging(), output)
	return func() { h.outputs.Delete(output.Staging()) }
}

// Offered returns the staging folders of the outputs that are being written.
func (h *Host) Offered() (folders []commit.Staging) {
	for staging := range h.outputs.Range {
		folders = append(folders, staging.(commit.Staging))
	}
	return folders
}

// Open implements Files.
func (h *Host) Open(_ context.Context, file split.File) (split.Reader, error) {
	return h.Inputs.Open(file)
}

// Create implements Files.
func (h *Host) Create(ctx context.Context, staging commit.Staging, file commit.File) (io.WriteCloser, error) {
	output, ok := h.outputs.Load(staging)
	if !ok {
		return nil, errors.New("the job has no such output")
	}
	return output.(Output).Create(ctx, file)
}

// transferSize is the most of a file that one call carries.
const transferSize = 1 << 20

type readRequest struct {
	File   split.File
	Offset int64
	Length int
}

type writeRequest struct {
	Output commit.Staging
	File   commit.File
	Data   []byte
	Last   bool
}

type adoptRequest struct {
	Output commit.Staging
	File   commit.File
	Host   string // A tunnel makes a worker on another machine seem near.
}

func hostname() string {
	name, _ := os.Hostname() // If neither side knows, the loopback address decides.
	return name
}

const (
	adoptMethod = cluster.Method[adoptRequest, cluster.None]("adopt")
	readMethod  = cluster.Method[readRequest, []byte]("read")
	writeMethod = cluster.Method[writeRequest, cluster.None]("write")
)

// Serve answers a worker's [Remote].
func (h *Host) Serve(peer *cluster.Peer, handlers cluster.Handlers) {
	readMethod.Handle(handlers, func(_ context.Context, r readRequest) ([]byte, error) {
		file, err := h.Inputs.Open(r.File)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		data := make([]byte, min(max(r.Length, 0), transferSize))
		n, err := file.ReadAt(data, r.Offset)
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return data[:n], err
	})

	adoptMethod.Handle(handlers, func(_ context.Context, r adoptRequest) (cluster.None, error) {
		output, _ := h.outputs.Load(r.Output)
		if folder, ok := output.(interface{ Adopt(commit.File) error }); ok && r.Host == hostname() {
			return cluster.None{}, folder.Adopt(r.File)
		}
		return cluster.None{}, errors.New("the driver cannot sync that file")
	})

	var writing sync.Map // From commit.File to io.WriteCloser. Whoever takes one out closes it.
	context.AfterFunc(peer.Context(), func() {
		for file := range writing.Range {
			if w, ok := writing.LoadAndDelete(file); ok {
				w.(io.Closer).Close()
			}
		}
	})
	writeMethod.Handle(handlers, func(_ context.Context, r writeRequest) (_ cluster.None, err error) {
		held, _ := writing.LoadAndDelete(r.File)
		w, ok := held.(io.WriteCloser)
		if !ok {
			if w, err = h.Create(peer.Context(), r.Output, r.File); err != nil {
				return cluster.None{}, err
			}
		}
		if _, err = w.Write(r.Data); err != nil || r.Last || peer.Context().Err() != nil {
			return cluster.None{}, cmp.Or(err, w.Close())
		}
		writing.Store(r.File, w)
		return cluster.None{}, nil
	})
}
