package memory

import (
	"bytes"
	"errors"
	"hash/crc32"
	"sync/atomic"

	"github.com/kindling/kindling/internal/codec"
)

// The sizes at which blocks are cut.
const (
	BlockSize      = 256 << 10
	SpillBlockSize = 64 << 10 // Small, since a merge holds a block of each of many spills.
)

// A Spool is a sequence of blocks that grows at its end. A block is whole chunks, as they were appended.
// Once flushed, a spool may be read by any number of goroutines.
type Spool struct {
	Blocks []Block

	budget    *Budget
	blockSize int
	fits      func(size int) (bool, error) // Reserves memory for a block, or sends it to disk.
	owner     *Share                       // Of a spill.
	pending   []byte
	size      int64
	sum       uint32
	freed     atomic.Bool
}

// Spill returns a spool that keeps its blocks on disk, and is freed at the latest when the task ends.
func (s *Share) Spill() *Spool {
	spill := &Spool{budget: s.Budget, blockSize: SpillBlockSize, owner: s, fits: func(size int) (bool, error) {
		s.spilled += int64(size)
		return false, nil
	}}
	if s.spills == nil {
		s.spills = map[*Spool]bool{}
	}
	s.spills[spill] = true
	return spill
}

// Spool returns a spool that keeps its blocks in memory while they and their like hold under a quarter of the budget.
func (b *Budget) Spool(blockSize int) *Spool {
	return &Spool{budget: b, blockSize: blockSize, fits: func(size int) (bool, error) { return b.reserve(size, b.total/4), nil }}
}

// ErrFull is the error of a cache spool that has no room.
var ErrFull = errors.New("the cache is full")

// CacheSpool returns a spool that may use memory, disk or both. When memory is full, it calls evict until that
// has made room or returns false.
func (b *Budget) CacheSpool(inMemory, onDisk bool, evict func() bool) *Spool {
	return &Spool{budget: b, blockSize: BlockSize, fits: func(size int) (bool, error) {
		for inMemory {
			if b.reserve(size, b.total/2) {
				return true, nil
			}
			inMemory = evict()
		}
		if !onDisk {
			return false, ErrFull
		}
		return false, nil
	}}
}

// Size returns the number of bytes that have been appended and flushed.
func (s *Spool) Size() int64 { return s.size }

// Sum returns the checksum of those bytes.
func (s *Spool) Sum() uint32 { return s.sum }

// Append adds a copy of chunk.
func (s *Spool) Append(chunk []byte) error {
	if len(chunk) >= s.blockSize {
		if err := s.Flush(); err != nil {
			return err
		}
		_, err := s.seal(chunk, false)
		return err
	}
	if err := s.makeRoom(len(chunk)); err != nil {
		return err
	}
	s.pending = append(s.pending, chunk...)
	return nil
}

// AppendRecord adds a key and a value as one chunk.
func (s *Spool) AppendRecord(key, value []byte) error {
	if size := len(key) + len(value) + codec.MaxRecordOverhead; size > cap(s.pending)-len(s.pending) {
		if size >= s.blockSize {
			return s.Append(codec.AppendRecord(make([]byte, 0, size), key, value))
		}
		if err := s.makeRoom(size); err != nil {
			return err
		}
	}
	s.pending = codec.AppendRecord(s.pending, key, value)
	return nil
}

func (s *Spool) makeRoom(size int) error {
	if len(s.pending)+size > s.blockSize {
		taken, err := s.seal(s.pending, true)
		if s.pending = s.pending[:0]; taken {
			s.pending = codec.Uncleared(s.blockSize)[:0]
		}
		if err != nil {
			return err
		}
	}
	if need := len(s.pending) + size; need > cap(s.pending) {
		s.pending = append(codec.Uncleared(min(max(4*need, 256), s.blockSize))[:0], s.pending...)
	}
	return nil
}

// Flush makes a block of the chunks that are pending.
func (s *Spool) Flush() error {
	if s.pending == nil {
		return nil
	}
	_, err := s.seal(s.pending, true)
	s.pending = nil
	return err
}

// seal makes data a block. If it is the spool's own buffer and nearly full, the block may take it rather than a copy.
func (s *Spool) seal(data []byte, own bool) (taken bool, err error) {
	if len(data) == 0 {
		return false, nil
	}
	if len(data) > MaxBlock {
		return false, errors.New("a record is larger than the limit of 1.5 GiB")
	}
	block := Block{size: int32(len(data)), Checksum: Checksum{s.sum, crc32.Update(s.sum, castagnoli(), data)}}
	inMemory, err := s.fits(len(data))
	switch {
	case err != nil:
	case !inMemory:
		err = s.budget.write(&block, data)
	case own && len(data) >= cap(data)-cap(data)/8:
		block.data, taken = data, true
	default:
		block.data = bytes.Clone(data)
	}
	if err == nil {
		s.Blocks, s.size, s.sum = append(s.Blocks, block), s.size+int64(len(data)), block.After
	}
	return taken, err
}

// Each flushes the spool and hands its blocks to each, in order. A block is read-only, and valid until each returns.
func (s *Spool) Each(each func(block []byte) error) error {
	if err := s.Flush(); err != nil {
		return err
	}
	var buffer []byte
	for i := range s.Blocks {
		data, err := s.budget.Read(&s.Blocks[i], &buffer)
		if err != nil {
			return err
		}
		if err := each(data); err != nil {
			return err
		}
	}
	return nil
}

// Free gives back the spool's memory and disk. A reader that is still at it gets the right bytes, or an error.
func (s *Spool) Free() {
	if s.freed.Swap(true) {
		return
	}
	for i := range s.Blocks {
		s.budget.free(&s.Blocks[i])
	}
	if s.owner != nil {
		delete(s.owner.spills, s)
	}
}
