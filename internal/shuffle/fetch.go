package shuffle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/kindling/kindling/internal/cluster"
	"github.com/kindling/kindling/internal/memory"
	"github.com/kindling/kindling/internal/task"
)

// window is how many map outputs a reader asks for at once, and so bounds the workers whose answers it holds.
const window = 32

// fetchSize returns how much to ask of one worker at once, so that two answers from each take an eighth of the share.
func fetchSize(share *memory.Share, from *Sources) int {
	return int(min(share.Limit()/16/int64(min(len(from.Places)+1, window)), 1<<20-memory.BlockSize)) + 1
}

// Read hands one partition of every map output to each, block by block, in the order of the map tasks.
// A block never changes, so each may keep it. An output that cannot be had fails the task for good.
func (s *Store) Read(t *task.Context, share *memory.Share, from *Sources, partition int, each func(block []byte) error) error {
	r := reader{store: s, t: t, partition: partition, bytes: fetchSize(share, from)}
	for outputs := range slices.Chunk(from.Outputs, window) {
		streams := map[int]*stream{}
		for _, output := range outputs {
			if streams[output.Place] == nil {
				streams[output.Place] = &stream{place: from.Places[output.Place]}
			}
			streams[output.Place].attempts = append(streams[output.Place].attempts, output.Attempt)
		}
		for _, output := range outputs {
			if err := r.readOutput(streams[output.Place], each); err != nil {
				return err
			}
		}
	}
	return nil
}

// Borrow hands each the blocks that another worker lends under a name. Unlike Read, it may fail without harm.
func (s *Store) Borrow(t *task.Context, from Place, name string, each func(block []byte) error) error {
	if from.Token == s.Token {
		return errGone
	}
	r := reader{store: s, t: t, name: name, bytes: memory.BlockSize}
	for lent := (&stream{place: from, attempts: []int64{0}}); ; lent.taken++ {
		block, err := r.remoteBlock(lent)
		if err != nil || block == nil {
			return err
		}
		if err := each(block); err != nil {
			return err
		}
	}
}

type reader struct {
	name      string
	store     *Store
	t         *task.Context
	partition int
	bytes     int // How much to ask for at once.
}

// A stream is the outputs that a reader still wants from one worker.
type stream struct {
	place    Place
	attempts []int64
	taken    int           // The blocks of the first attempt that have been read.
	pieces   []piece       // Fetched and not yet read.
	coming   <-chan answer // The pieces after those, if they have been asked for.
}

// readOutput reads the first output of a stream.
func (r *reader) readOutput(s *stream, each func(block []byte) error) error {
	next := r.remoteBlock
	if s.place.Token == r.store.Token {
		next = r.localBlock
	}
	for s.taken = 0; ; s.taken++ {
		block, err := next(s)
		if err := r.check(s, err); err != nil {
			return err
		}
		if block == nil {
			s.attempts = s.attempts[1:]
			return nil
		}
		r.t.Count(BytesRead, int64(len(block)))
		if err := each(block); err != nil {
			return err
		}
	}
}

// check fails the task if it has been cancelled, or if err says that the stream's first output cannot be had.
func (r *reader) check(s *stream, err error) error {
	if cancelled := r.t.Err(); cancelled != nil {
		return r.t.Fail(cancelled)
	}
	if err == nil {
		return nil
	}
	return r.t.Fail(&task.Error{
		Message: fmt.Sprintf("cannot fetch map output from %s: %v", s.place.Name, err),
		Class:   task.Rerun, Missing: s.attempts[0], Unreachable: errors.As(err, new(linkError)),
	})
}

// BytesRead is the counter of the bytes that tasks have read from shuffles.
const BytesRead = task.EngineCounter + "shuffle.read"

// localBlock returns the next block of the stream's first output, which this worker holds, or nil at its end.
func (r *reader) localBlock(s *stream) ([]byte, error) {
	blocks, err := r.store.blocks(s.attempts[0], r.partition, "")
	if err != nil || s.taken == len(blocks) {
		return nil, err
	}
	return r.store.budget.Read(&blocks[s.taken], new([]byte))
}

// A linkError says that a worker's outputs are out of reach, all of them.
type linkError struct{ error }

// remoteBlock is localBlock for an output on another worker. It asks for many pieces at once, and checks each.
func (r *reader) remoteBlock(s *stream) (block []byte, err error) {
	for len(s.pieces) == 0 {
		if err := r.refill(s); err != nil {
			return nil, linkError{err}
		}
	}
	p := s.pieces[0]
	switch s.pieces, block = s.pieces[1:], p.Data; {
	case p.Failure != "":
		return nil, errors.New(p.Failure)
	case p.End:
		return nil, nil
	case len(block) < p.Size:
		if block, err = memory.Decompress(block, p.Size, new([]byte)); err != nil {
			return nil, err
		}
	}
	return block, p.Checksum.Verify(block)
}

// A link is the connection to another worker, which all of a store's readers share.
type link struct {
	address string
	mu      sync.Mutex
	peer    *cluster.Peer
	err     error     // Of the last dial,
	failed  time.Time // which readers that were waiting for it take as their own.
}

func (s *Store) link(place Place) *link {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.links[place] == nil {
		s.links[place] = &link{address: place.Address}
	}
	return s.links[place]
}

func (l *link) connect(ctx context.Context, s *Store) (*cluster.Peer, error) {
	asked := time.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.peer != nil && l.peer.Context().Err() == nil {
		return l.peer, nil
	}
	if l.failed.After(asked) {
		return nil, l.err
	}
	if l.peer, l.err = s.dial(ctx, l.address); l.err != nil && ctx.Err() == nil {
		l.failed = time.Now()
	}
	return l.peer, l.err
}

func (l *link) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.peer != nil {
		l.peer.Close()
	}
}
